//! Rasterises strokes into the stamp on each corner of a block.

use std::ops::Range;
use std::sync::Arc;

use super::{Course, Extent, LandmarkPlanner, Point, Square, Stroke};
use crate::fields::{BlockStamps, NO_STAMP, ZONE_STRIDE};
use crate::grid::{BLOCK_SIDE, CHUNK_SIDE, Chunk};

/// Blocks share the search for strokes with the others of their patch, whose side is this many cells.
const PATCH_SIDE: f64 = 4.0 * CHUNK_SIDE as f64;
/// The corners of a row that are measured at once.
const LANES: usize = 8;

/// For each corner of a block, a bit for each stamp on it. The last lanes may run past its end.
type Laid = [u32; size_of::<BlockStamps>() + LANES];

impl Stroke {
    /// The columns and rows of a square grid whose points may lie within `reach`. The grid starts at `first`, and has
    /// `side` points `step` apart on each axis.
    #[inline(always)]
    fn spans(&self, reach: f64, first: Point, step: f64, side: usize) -> [Range<usize>; 2] {
        let Extent { low, high } = self.extent().grown(reach);
        let span = |low: f64, high: f64| (low / step).ceil() as usize..((high / step + 1.0) as usize).min(side);
        [span(low.x - first.x, high.x - first.x), span(low.y - first.y, high.y - first.y)]
    }

    /// Calls `visit` with the column, row and distance of each of those points.
    #[cfg(feature = "render")]
    #[inline(always)]
    pub fn trace(&self, reach: f64, first: Point, step: f64, side: usize, mut visit: impl FnMut(usize, usize, f64)) {
        let [columns, rows] = self.spans(reach, first, step, side);
        for row in rows {
            for column in columns.clone() {
                visit(column, row, self.distance(first + Point::new(column as f64, row as f64) * step));
            }
        }
    }

    /// Lays its bands on some corners of the block that starts at `first`.
    #[inline(always)]
    fn lay(self, bands: &[(usize, f64)], first: Point, [columns, rows]: [Range<usize>; 2], laid: &mut Laid) {
        for column in columns.clone().step_by(LANES) {
            let (mut xs, mut is_within) = ([0.0; LANES], [0; LANES]);
            for lane in 0..LANES {
                xs[lane] = first.x + f64::from((column + lane) as i32);
                is_within[lane] = if column + lane < columns.end { u32::MAX } else { 0 };
            }
            for row in rows.clone() {
                let y = first.y + f64::from(row as i32);
                let (mut distances, mut bits) = ([0.0; LANES], [0; LANES]);
                for lane in 0..LANES {
                    distances[lane] = self.distance(Point::new(xs[lane], y));
                }
                for &(stamp, reach) in bands {
                    for lane in 0..LANES {
                        bits[lane] |= if distances[lane] <= reach { 1_u64 << stamp } else { 0 };
                    }
                }
                let corners = &mut laid[row * ZONE_STRIDE + column..][..LANES];
                for lane in 0..LANES {
                    corners[lane] |= bits[lane] as u32 & is_within[lane];
                }
            }
        }
    }
}

impl LandmarkPlanner<'_> {
    /// `None` if no landmark comes near. Where several lay a stamp, the first counts.
    pub(super) fn block_stamps(&mut self, chunk: Chunk) -> Option<BlockStamps> {
        let mut stamps = self.connectivity_stamps(chunk.block_origin());
        self.lay_strokes(chunk, &mut stamps);
        self.lay_rectangles(chunk, &mut stamps);
        stamps
    }

    /// The strokes that matter within a block's side of a point.
    pub(super) fn strokes_around(&mut self, point: Point) -> Arc<Course> {
        let square = Square::of(point, PATCH_SIDE);
        let area = square.extent(PATCH_SIDE).grown(BLOCK_SIDE as f64);
        let shared = |own: &mut Self| own.cache.patches.recall(square, || Arc::new(Course::new(own.strokes(area))));
        self.noted(|notes| &mut notes.patches, square, shared)
    }

    fn lay_strokes(&mut self, chunk: Chunk, stamps: &mut Option<BlockStamps>) {
        if self.rules.stamps.is_empty() {
            return;
        }
        let (first, patch) = (Point::from(chunk.block_origin()), self.strokes_around(chunk.origin().into()));
        let block = Extent::between(first, first + Point::new(BLOCK_SIDE as f64, BLOCK_SIDE as f64));
        crate::simd::dispatch(
            #[inline(always)]
            || {
                let mut laid = None;
                let (mut top, mut bottom) = (BLOCK_SIDE, 0);
                patch.within(
                    block.grown(self.widest_reach() + 1.0),
                    #[inline(always)]
                    |stroke| {
                        let reach = self.reach(stroke.kind);
                        if stroke.extent().grown(reach).touches(block) {
                            let spans = stroke.spans(reach, first, 1.0, BLOCK_SIDE + 1);
                            (top, bottom) = (top.min(spans[1].start), bottom.max(spans[1].end));
                            stroke.lay(self.bands(stroke.kind), first, spans, laid.get_or_insert([0; _]));
                        }
                    },
                );
                if let Some(laid) = &mut laid {
                    let corners = top.min(bottom) * ZONE_STRIDE..bottom * ZONE_STRIDE;
                    self.choose_stamps(&mut laid[corners.clone()], &mut stamps.get_or_insert([NO_STAMP; _])[corners]);
                }
            },
        );
    }

    /// Gives each corner that has no stamp yet the first of those that lie on it.
    #[inline(always)]
    fn choose_stamps(&self, laid: &mut [u32], stamps: &mut [u8]) {
        for (index, stamp) in self.rules.stamps.iter().enumerate() {
            let over = stamp.over;
            if over != 0 {
                for bits in &mut *laid {
                    *bits |= u32::from(*bits & over == over) << index;
                }
            }
        }
        for (stamp, &bits) in stamps.iter_mut().zip(&*laid) {
            let first = if bits == 0 { NO_STAMP } else { bits.trailing_zeros() as u8 };
            *stamp = if *stamp == NO_STAMP { first } else { *stamp };
        }
    }
}
