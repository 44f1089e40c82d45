//! Sorts the colours of Wang sets into ground and overlays, for a pack that extends their file.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::base;
use super::draft::Names;
use super::tiled::File;
use super::wang_layer::Layer;
use crate::grid::Grid;

/// The colour that shows nothing, if the layer has one with others that border on it.
pub(super) fn blank(file: &File, shape: Grid, layer: &Layer) -> Option<u8> {
    (0..layer.colors.len() as u8)
        .find(|&color| base::is_transparent(file, shape, layer, color) && family(layer, color).len() > 1)
}

/// A colour, and all that tiles lead to from it.
fn family(layer: &Layer, color: u8) -> BTreeSet<u8> {
    let mixes: BTreeSet<_> = layer.tiles.iter().map(|tile| layer.colors_of(tile.labels)).collect();
    let mut family = BTreeSet::from([color]);
    while let Some(mix) = mixes.iter().find(|mix| !mix.is_disjoint(&family) && !mix.is_subset(&family)) {
        family.extend(mix);
    }
    family
}

/// Takes the colours that lie on a blank one out of a layer that also has ground, and gives them a layer of their own.
pub(super) fn split<'a>(file: &File, shape: Grid, layer: &mut Layer<'a>, names: &mut Names) -> Option<Layer<'a>> {
    let family = family(layer, blank(file, shape, layer).filter(|_| layer.has_corners)?);
    let (above, ground): (Vec<_>, Vec<_>) =
        layer.tiles.iter().cloned().partition(|tile| layer.colors_of(tile.labels).is_subset(&family));
    if ground.is_empty() {
        return None;
    }
    layer.tiles = ground;
    Some(Layer { name: names.unique(&format!("{}_overlay", layer.name)), tiles: above, ..layer.clone() })
}

/// The colour that touches most others. Land comes before water.
pub(super) fn main_color(file: &File, shape: Grid, layer: &Layer) -> u8 {
    let partners = |color: u8| {
        let mixes = layer.tiles.iter().map(|tile| layer.colors_of(tile.labels)).filter(|mix| mix.contains(&color));
        mixes.flatten().collect::<BTreeSet<_>>().len()
    };
    let colors = (0..layer.colors.len() as u8).filter(|&color| layer.full_tile(color).is_some());
    let rank = |&color: &u8| {
        (family(layer, color).len(), !base::is_watery(file, shape, layer, color), partners(color), Reverse(color))
    };
    blank(file, shape, layer).or(colors.max_by_key(rank)).unwrap_or(0)
}
