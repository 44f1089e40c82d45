//! Decides which pictures some cells show, in which order and where. Painting and draw lists both follow it.

use std::ops::Range;

use super::Art;
use super::jitter::Pose;
use crate::appearance::Jitter;
use crate::grid::Cell;
use crate::solve::Settings;

/// Some layers whose pictures are drawn cell by cell: either their ground, or what stands upright.
pub(crate) struct Pass {
    pub layers: Range<usize>,
    pub upright: bool,
}

impl Pass {
    /// The ground, and then all that is upright: together, or else `layer_by_layer`.
    pub fn all(layers: usize, layer_by_layer: bool) -> impl Iterator<Item = Self> {
        let together = if layer_by_layer { 1 } else { layers };
        let upright =
            (0..layers).step_by(together).map(move |first| Self { layers: first..first + together, upright: true });
        [Self { layers: 0..layers, upright: false }].into_iter().chain(upright)
    }
}

/// One picture in one cell.
pub(crate) struct Shown {
    pub cell: Cell,
    pub layer: usize,
    /// Within [`Art::variants`].
    pub variant: usize,
    pub pose: Pose,
}

impl Art {
    /// Visits the pictures that a pass draws in a cell, from the bottom up. `plane` gives the cell's tile in a layer,
    /// or past the last layer its zone.
    pub fn show(
        &self,
        settings: &Settings,
        pass: &Pass,
        (cell, plane): (Cell, impl Fn(usize) -> u16),
        jittered: bool,
        mut visit: impl FnMut(Shown),
    ) {
        let skin_table = self.skin_table(settings, plane(settings.rules.layers.len()));
        for layer in pass.layers.clone() {
            let own = &self.tiles[skin_table + usize::from(plane(layer))];
            let both = own.underlay.map(|id| &self.tiles[id]).into_iter().chain([own]);
            for tile in both.filter(|tile| tile.upright == pass.upright && !tile.variants.is_empty()) {
                let hash = Self::hash(settings, layer, cell);
                let Some(variant) = tile.variant(hash) else { continue };
                let jitter = if jittered { self.appearance.layers[layer].jitter } else { Jitter::default() };
                let jitter = if tile.upright { jitter } else { Jitter { tint: jitter.tint, ..Jitter::default() } };
                visit(Shown { cell, layer, variant, pose: Pose::new(jitter, hash) });
            }
        }
    }

    /// Upright tiles are sorted by row across all layers, which in Tiled only objects can be. That needs rows that run
    /// straight across.
    pub fn has_objects(&self) -> bool {
        !self.appearance.layer_by_layer && self.shape.steps()[0][1] == 0.0
    }

    /// Whether each upright layer is drawn whole. A `flat` picture is drawn as Tiled would.
    pub fn is_layer_by_layer(&self, flat: bool) -> bool {
        if flat { !self.has_objects() } else { self.appearance.layer_by_layer }
    }
}
