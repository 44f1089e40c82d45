//! Decides which cells get their starting domains back, and what those hold. `shaders/solve/repair.wgsl` is the twin.

use super::cells::{ROW, Rows};
use crate::grid::{BLOCK_SIDE, Chunk, MARGIN};
use crate::solve::{MAX_REPAIR_RADIUS, SECTOR_SIDE, SECTORS, SECTORS_ACROSS, WEIGHTLESS_REPAIR_PERIOD};

const EDGE: usize = MARGIN as usize;
const LAST: usize = BLOCK_SIDE - 1;

/// What the cells that are reset start from.
#[derive(Clone, Copy)]
pub(super) struct Reset {
    /// Only the classes that the zones at their corners want, and not all that stamps allow.
    pub is_strict: bool,
    /// Without the classes whose weight is 0, in each cell that has others in every layer.
    pub avoids_weightless: bool,
}

/// Whether the repair of this round brings back the classes whose weight is 0.
pub(super) fn frees_weightless(round: u32, collapses: u32) -> bool {
    (round + 1 - collapses).is_multiple_of(WEIGHTLESS_REPAIR_PERIOD)
}

/// The cells of a row that lie in a margin which faces the background. A later pass solves those again.
/// Stamps and fixed tiles are waived there, since the background knows nothing of them, and weightless classes stay,
/// since it may take them to reach it.
#[inline(always)]
pub(super) fn facing_background(chunk: Chunk, y: usize) -> u64 {
    const SIDE_MARGINS: u64 = ROW & !(ROW >> (2 * EDGE) << EDGE);
    match (chunk.x & 1 == 0, chunk.y & 1 == 0 && SIDE_MARGINS >> y & 1 != 0) {
        (_, true) => ROW,
        (true, false) => SIDE_MARGINS,
        (false, false) => 0,
    }
}

/// What one round of repair frees.
pub(super) struct Freed {
    pub reset: Rows,
    /// Those, and the cells just outside, which must narrow them again.
    pub woken: Rows,
    /// The sectors that had a dead cell.
    pub repairs: u32,
}

impl Freed {
    /// A box around each sector's dead cells, which grows with its `strikes`: the repairs that it has had.
    pub fn around(dead: &Rows, strikes: &mut [u32; SECTORS]) -> Self {
        let mut freed = Self { reset: [0; _], woken: [0; _], repairs: 0 };
        for top in (0..BLOCK_SIDE).step_by(SECTOR_SIDE) {
            let band = &dead[top..][..SECTOR_SIDE];
            let mut columns = band.iter().fold(0, |any, row| any | row);
            while columns != 0 {
                let left = columns.trailing_zeros() as usize / SECTOR_SIDE * SECTOR_SIDE;
                let xs = columns & 0xf << left;
                let ys = (0..SECTOR_SIDE).fold(0_u64, |ys, y| ys | u64::from(band[y] & xs != 0) << (top + y));
                let strikes = &mut strikes[top / SECTOR_SIDE * SECTORS_ACROSS + left / SECTOR_SIDE];
                let radius = (*strikes % MAX_REPAIR_RADIUS + 1) as usize;
                *strikes += 1;
                mark(&mut freed.reset, xs, ys, radius);
                mark(&mut freed.woken, xs, ys, radius + 1);
                columns &= !xs;
                freed.repairs += 1;
            }
        }
        freed
    }
}

/// Marks the box around the columns `xs` and the rows `ys`, grown by `radius`.
fn mark(cells: &mut Rows, xs: u64, ys: u64, radius: usize) {
    let span = |bits: u64| {
        ((bits.trailing_zeros() as usize).saturating_sub(radius), (bits.ilog2() as usize + radius).min(LAST))
    };
    let ((left, right), (top, bottom)) = (span(xs), span(ys));
    cells[top..=bottom].iter_mut().for_each(|row| *row |= (2 << right) - (1 << left));
}
