//! Samples smooth noise at many cells at once, in vector code.

use crate::fields::wiggle;
use crate::grid::Cell;

const LANES: usize = 16;

/// No [`wiggle`] lies further from 0. Its gradients add at most 1.5 and its values 0.5, before rounding.
pub(super) const MOST_WIGGLE: f64 = 2.1;

fn batch(shift: u32, key: u32, cells: &[Cell; LANES]) -> [f64; LANES] {
    crate::simd::dispatch(
        #[inline(always)]
        || {
            let mut values = [0.0; LANES];
            for lane in 0..LANES {
                values[lane] = wiggle(shift, key, cells[lane]);
            }
            values
        },
    )
}

/// The [`wiggle`] at each of `count` cells.
#[inline(always)]
pub(super) fn wiggles(shift: u32, key: u32, count: usize, cell: impl Fn(usize) -> Cell) -> impl Iterator<Item = f64> {
    let mut values = [0.0; LANES];
    (0..count).map(move |index| {
        if index % LANES == 0 {
            values = batch(shift, key, &std::array::from_fn(|lane| cell((index + lane).min(count - 1))));
        }
        values[index % LANES]
    })
}
