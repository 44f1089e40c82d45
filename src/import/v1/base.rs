//! Chooses what generator 1 lays beneath the empty or transparent places of a Wang set.

use crate::grid::Grid;
use crate::import::base::{self, Base, NEUTRAL, OPAQUE_ENOUGH};
use crate::import::tiled::{File, Placed};
use crate::import::wang_layer::Layer;

/// `None` if the layer hides whatever is beneath it. `others` are the Wang sets that are not in use.
pub(super) fn choose(file: &File, shape: Grid, layer: &Layer, others: &[Layer]) -> Option<Base> {
    if base::needs_none(file, shape, layer) {
        return None;
    }
    let is_opaque = |tile: &Placed| base::is_opaque(file, shape, *tile);
    let mut grounds = base::grounds(file, shape, layer, others).filter(is_opaque);
    let edge = base::side_color(file, shape, layer, [0; 3]).unwrap_or_default();
    if edge[3] < OPAQUE_ENOUGH {
        return Some(grounds.next().map_or(Base::Color(NEUTRAL), Base::tile));
    }
    // The tiles are drawn on some ground, and the empty ones have to match it.
    let any = base::candidates(file, layer).filter(is_opaque);
    let tile = base::nearest(file, shape, edge, grounds).or_else(|| base::nearest(file, shape, edge, any));
    Some(tile.map_or(Base::color(edge), Base::tile))
}
