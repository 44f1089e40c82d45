//! Rasterises strokes into the stamp on each corner of a block.

use super::{Course, Extent, LandmarkPlanner, Point, Square, Stroke};
use crate::fields::{BlockStamps, NO_STAMP, ZONE_STRIDE};
use crate::grid::{BLOCK_SIDE, CHUNK_SIDE, Chunk};

/// Blocks share the search for strokes with the others of their patch, whose side is this many cells.
const PATCH_SIDE: f64 = 4.0 * CHUNK_SIDE as f64;

impl Stroke {
    /// Calls `visit` with the column, row and distance of each point of a square grid that may lie
    /// within `reach`. The grid starts at `first`, and has `side` points `step` apart on each axis.
    #[inline(always)]
    pub fn trace(&self, reach: f64, first: Point, step: f64, side: usize, mut visit: impl FnMut(usize, usize, f64)) {
        let Extent { low, high } = self.extent().grown(reach);
        let span = |low: f64, high: f64| (low / step).ceil() as usize..((high / step + 1.0) as usize).min(side);
        for row in span(low.y - first.y, high.y - first.y) {
            for column in span(low.x - first.x, high.x - first.x) {
                visit(column, row, self.distance(first + Point::new(column as f64, row as f64) * step));
            }
        }
    }
}

impl LandmarkPlanner<'_> {
    /// `None` if no landmark comes near.
    pub(super) fn block_stamps(&mut self, chunk: Chunk) -> Option<BlockStamps> {
        let all =
            [self.connectivity_stamps(chunk.block_origin()), self.stroke_stamps(chunk), self.rectangle_stamps(chunk)];
        all.into_iter().flatten().reduce(|first, second| {
            std::array::from_fn(|corner| if first[corner] == NO_STAMP { second[corner] } else { first[corner] })
        })
    }

    /// The strokes that matter within a block's side of a point.
    pub(super) fn strokes_around(&mut self, point: Point) -> Course {
        let square = Square::of(point, PATCH_SIDE);
        let area = square.extent(PATCH_SIDE).grown(BLOCK_SIDE as f64);
        let shared = |own: &mut Self| own.cache.patches.recall(square, || Course::new(own.strokes(area)));
        self.noted(|notes| &mut notes.patches, square, shared)
    }

    fn stroke_stamps(&mut self, chunk: Chunk) -> Option<BlockStamps> {
        if self.rules.stamps.is_empty() {
            return None;
        }
        let (first, patch) = (Point::from(chunk.block_origin()), self.strokes_around(chunk.origin().into()));
        let block = Extent::between(first, first + Point::new(BLOCK_SIDE as f64, BLOCK_SIDE as f64));
        let mut near = patch
            .strokes
            .iter()
            .filter(|stroke| stroke.extent().grown(self.reach(stroke.kind)).touches(block))
            .peekable();
        near.peek()?;
        let mut laid = [0_u32; _];
        for stroke in near {
            let bands = self.bands(stroke.kind);
            stroke.trace(self.reach(stroke.kind), first, 1.0, BLOCK_SIDE + 1, |x, y, distance| {
                for &(stamp, reach) in bands {
                    laid[y * ZONE_STRIDE + x] |= u32::from(distance <= reach) << stamp;
                }
            });
        }
        for (index, stamp) in self.rules.stamps.iter().enumerate().filter(|(_, stamp)| stamp.over != 0) {
            laid.iter_mut().for_each(|bits| *bits |= u32::from(*bits & stamp.over == stamp.over) << index);
        }
        Some(laid.map(|bits| if bits == 0 { NO_STAMP } else { bits.trailing_zeros() as u8 }))
    }
}
