//! Finds the ground that the tiles of a Wang set are drawn on.

use crate::grid::Grid;
use crate::import::base::{self, OPAQUE_ENOUGH};
use crate::import::edges;
use crate::import::edges::swatch::corner;
use crate::import::tiled::File;
use crate::import::wang_layer::{Layer, side};

/// Its colour, or `None` if that is transparent.
///
/// A border often runs along the tiles' sides, so this is their median, and the tips of a patch count too.
pub(super) fn color(file: &File, shape: Grid, layer: &Layer) -> Option<[f64; 4]> {
    let (mut sides, mut tips) = (Vec::new(), Vec::new());
    for (tile, labels) in base::unflipped(layer) {
        for at in (0..4).filter(|&at| side(labels, at) == [0; 3]) {
            sides.extend(base::samples(file, shape, tile, Some(at)));
            if side(labels, (at + 1) % 4) == [0; 3] && !shape.is_isometric() {
                let swatch = edges::swatch_of(&file.tilesets[tile.tileset], tile.id);
                tips.extend(swatch.map(|swatch| swatch.mean(corner(at, 1))[3]));
            }
        }
    }
    let is_cut_out = 2 * tips.iter().filter(|&&opacity| opacity < 128).count() > tips.len();
    (!is_cut_out && base::mean(&sides)[3] >= OPAQUE_ENOUGH).then(|| {
        std::array::from_fn(|channel| {
            sides.sort_by(|a, b| a[channel].total_cmp(&b[channel]));
            sides[sides.len() / 2][channel]
        })
    })
}
