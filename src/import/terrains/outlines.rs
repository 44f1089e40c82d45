//! Finds the outlines that the tiles of a Wang set can draw between two colours.

use std::collections::BTreeMap;

use super::repair::{seam, usual_midpoints};
use crate::import::wang_layer::Layer;

/// A tile's shape is the sum of the corners that a colour has: top left 1, top right 2, bottom left 4, bottom right 8.
const SIDES: [u8; 4] = [3, 5, 10, 12];
/// At the top left, top right, bottom left and bottom right of a patch.
const OUTER_CORNERS: [u8; 4] = [8, 4, 2, 1];
const INNER_CORNERS: [u8; 4] = [14, 13, 11, 7];

/// For two colours that touch, the outer first: a bit for each shape of the inner that has a tile.
pub(super) struct Outlines(BTreeMap<[u8; 2], u16>);

impl Outlines {
    /// In a mixed set, only tiles with the usual midpoints count, since only those surely fit each other.
    pub fn new(layer: &Layer) -> Self {
        let usual = usual_midpoints(layer.tiles.iter().map(|tile| tile.labels), |_| true);
        let mut shapes = BTreeMap::new();
        for labels in layer.tiles.iter().map(|tile| tile.labels) {
            let [a, b] = Vec::from_iter(layer.colors_of(labels))[..] else { continue };
            let is_usual = |at: usize| match seam(labels, at) {
                (_, [start, end]) if start == end && layer.has_edges => labels[2 * at] == start,
                own => usual.get(&own) == Some(&labels[2 * at]),
            };
            for pair @ [_, inner] in [[a, b], [b, a]] {
                let shape: u8 = (0..).zip([7, 1, 5, 3]).map(|(bit, at)| u8::from(labels[at] == inner) << bit).sum();
                *shapes.entry(pair).or_default() |= u16::from((0..4).all(is_usual)) << shape;
            }
        }
        Self(shapes)
    }

    /// The colours that touch one, in rising order.
    pub fn partners(&self, color: u8) -> impl Iterator<Item = u8> {
        self.0.range([color, 0]..=[color, u8::MAX]).map(|(&[_, other], _)| other)
    }

    /// `None` unless `inner` can form a rectangle in `outer`. Otherwise, for each corner, whether it can go in steps.
    pub fn rectangle(&self, outer: u8, inner: u8) -> Option<[bool; 4]> {
        let shapes = self.0.get(&[outer, inner])?;
        let has = |shape: u8| shapes >> shape & 1 != 0;
        SIDES.into_iter().chain(OUTER_CORNERS).all(has).then(|| INNER_CORNERS.map(has))
    }

    /// Whether the outline between two colours can go any way.
    pub fn is_free(&self, a: u8, b: u8) -> bool {
        self.rectangle(a, b) == Some([true; 4])
    }
}
