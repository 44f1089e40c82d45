//! A set of a block's cells, with the two shades apart.
//!
//! A word has the cells of one shade in two rows, each at the bit of its column. So a turn reads half of a plane.

use crate::grid::BLOCK_SIDE;
use crate::rules::CacheLine;
use crate::simd::are_zero;
use crate::solve::cpu::cells::{ROW, Rows, bits};

/// The pairs of rows in a block.
pub(super) const PAIRS: usize = BLOCK_SIDE / 2;
/// For each shade, its columns in the upper row of a pair.
pub(super) const UPPER: [u64; 2] = [ROW / 3, ROW / 3 * 2];

/// The cells of one shade.
pub(super) type Half = [u64; PAIRS];
pub(super) type Plane = [Half; 2];

pub(super) const EMPTY: Plane = [[0; _]; _];

/// Planes are kept in cache lines only so that they are aligned.
#[inline(always)]
pub(super) fn planes_in(lines: &mut [CacheLine]) -> &mut [Plane] {
    bytemuck::cast_slice_mut(lines)
}

#[inline(always)]
pub(super) fn of_rows(row: impl Fn(usize) -> u64) -> Plane {
    let [mut even, mut odd] = EMPTY;
    for pair in 0..PAIRS {
        let (upper, lower) = (row(2 * pair), row(2 * pair + 1));
        even[pair] = upper & UPPER[0] | lower & UPPER[1];
        odd[pair] = upper & UPPER[1] | lower & UPPER[0];
    }
    [even, odd]
}

#[inline(always)]
pub(super) fn to_rows(plane: &Plane) -> Rows {
    let mut rows = [0; _];
    for pair in 0..PAIRS {
        rows[2 * pair] = plane[0][pair] & UPPER[0] | plane[1][pair] & UPPER[1];
        rows[2 * pair + 1] = plane[0][pair] & UPPER[1] | plane[1][pair] & UPPER[0];
    }
    rows
}

#[inline(always)]
pub(super) fn combine(mut half: Half, other: &Half, with: impl Fn(u64, u64) -> u64) -> Half {
    for pair in 0..PAIRS {
        half[pair] = with(half[pair], other[pair]);
    }
    half
}

#[inline(always)]
pub(super) fn is_empty(half: &Half) -> bool {
    are_zero(half)
}

/// The cells of one shade that may have any of some classes.
#[inline(always)]
pub(super) fn union(planes: &[Plane], classes: u64, shade: usize) -> Half {
    let mut classes = bits(classes);
    let Some(first) = classes.next() else { return [0; PAIRS] };
    let mut union = planes[first][shade % 2];
    for class in classes {
        union = combine(union, &planes[class][shade % 2], |any, own| any | own);
    }
    union
}

/// Takes some classes from some cells of one shade.
#[inline(always)]
pub(super) fn remove(planes: &mut [Plane], classes: u64, shade: usize, cells: Half) {
    for class in bits(classes) {
        let half = &mut planes[class][shade % 2];
        *half = combine(*half, &cells, |own, lost| own & !lost);
    }
}
