//! Chooses the cells on which the tiles of a scattered layer may stand.

use crate::grid::Cell;
use crate::hash::fold_xy;

/// The pattern repeats after this many cells. What stands on it does not, so no repeat shows.
pub(crate) const SPOT_PERIOD: usize = 128;

/// Blue noise that has no room for one more spot. Each seed shifts it.
#[derive(Debug)]
pub(crate) struct Spots {
    /// Bit `x` of each is column `x`.
    pub rows: [u128; SPOT_PERIOD],
}

impl Spots {
    /// No two spots lie at one of the `crowding` offsets.
    pub(super) fn new(crowding: &[[i32; 2]]) -> Self {
        let side = SPOT_PERIOD as i32;
        let mut cells: Vec<_> = (0..side).flat_map(|y| (0..side).map(move |x| (fold_xy(0, x, y), x, y))).collect();
        cells.sort_unstable();
        let mut rows = [0_u128; SPOT_PERIOD];
        for (_, x, y) in cells {
            let is_taken =
                |[dx, dy]: &[i32; 2]| rows[((y + dy) & (side - 1)) as usize] >> ((x + dx) & (side - 1)) & 1 != 0;
            if !crowding.iter().any(is_taken) {
                rows[y as usize] |= 1 << x;
            }
        }
        Self { rows }
    }

    /// The share of all cells that are spots.
    pub fn share(&self) -> f64 {
        f64::from(self.rows.iter().map(|row| row.count_ones()).sum::<u32>()) / SPOT_PERIOD.pow(2) as f64
    }

    /// A bit for each of 32 cells in a row. `shaders/solve/compose.wgsl` has the twin.
    #[inline(always)]
    pub fn row(&self, key: u32, first: Cell) -> u32 {
        let row = self.rows[(first.y as u32).wrapping_add(key >> 8) as usize % SPOT_PERIOD];
        row.rotate_right((first.x as u32).wrapping_add(key)) as u32
    }
}
