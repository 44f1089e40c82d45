//! Finds the lines that the tiles of an edge set can draw.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::import::wang_layer::{Layer, Tile};

/// A tile's shape is the sum of the sides that a line crosses: north 1, east 2, south 4, west 8.
const STRAIGHTS: [u8; 2] = [5, 10];
const BENDS: [u8; 4] = [3, 6, 9, 12];
const CROSSING: u8 = 15;

/// The tiles of one colour.
pub(super) struct Line {
    pub color: u8,
    /// A bit for each shape that has a tile.
    shapes: u16,
    /// Patterns for the names of its tiles.
    pub names: BTreeSet<String>,
    /// The factors that ask for sparse, mostly straight lines, by the name of a tile or a pattern.
    pub factors: BTreeMap<String, f64>,
}

impl Line {
    fn has(&self, shapes: impl IntoIterator<Item = u8>) -> bool {
        shapes.into_iter().all(|shape| self.shapes >> shape & 1 != 0)
    }

    pub fn can_form_grid(&self) -> bool {
        self.has(STRAIGHTS) && self.has([CROSSING])
    }

    pub fn can_bend(&self) -> bool {
        self.has(BENDS)
    }

    pub fn is_complete(&self) -> bool {
        self.has(1..=CROSSING)
    }
}

/// The shape of a colour in a tile, if its other sides are all `ground`.
fn shape(tile: &Tile, ground: u8, color: u8) -> Option<u8> {
    let edges = (0..4).map(|at| (at, tile.labels[2 * at]));
    edges.map(|(at, own)| (own == color || own == ground).then_some(u8::from(own == color) << at)).sum()
}

/// The lines on a colour.
pub(super) fn on(layer: &Layer, ground: u8) -> Vec<Line> {
    let line = |color: u8| {
        let mut line = Line { color, shapes: 0, names: BTreeSet::new(), factors: BTreeMap::new() };
        for tile in &layer.tiles {
            let Some(shape) = shape(tile, ground, color).filter(|&shape| shape != 0) else { continue };
            let pattern = format!("{}_*", layer.kind(tile.labels));
            let factor = match shape.count_ones() {
                1 => 0.0,
                2 if STRAIGHTS.contains(&shape) => 0.3,
                2 => 0.025,
                _ => 0.0025,
            };
            line.shapes |= 1 << shape;
            // Only on nothing does a tile's name tell its shape.
            line.factors.insert(if ground == 0 { pattern.clone() } else { tile.name.clone() }, factor);
            line.names.insert(pattern);
        }
        line
    };
    (1..layer.colors.len() as u8).filter(|&color| color != ground).map(line).filter(|line| line.shapes != 0).collect()
}

/// The colour around the lines: `empty`, or else the one on which most can be drawn.
pub(super) fn ground(layer: &Layer, is_road: impl Fn(u8) -> bool) -> Option<u8> {
    let plain = (0..layer.colors.len() as u8).filter(|&color| layer.full_tile(color).is_some());
    plain.max_by_key(|&color| (color == 0, !is_road(color), on(layer, color).len(), Reverse(color)))
}
