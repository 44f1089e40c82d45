//! Adds up the waves of a field at a point. `shaders/fields/sample.wgsl` is the twin.
//!
//! A ridge is its wave's mean absolute value less its absolute value, scaled by twice the sum so far, clamped from 0
//! to 1. A long ridge sees only the long waves. A slope is the larger difference plus half the smaller. The rows of a
//! slanted grid are 7/8 of a cell apart, which is exact in integers.

use super::{Octave, Window};
use crate::grid::Cell;
use crate::hash::fold;

/// Fields are sampled at nodes this many cells apart, and are linear between them.
pub(crate) const NODE_STEP: usize = 4;
/// The mean of [`short_wave`]'s absolute value, which keeps ridges from raising a field on the whole.
pub(super) const MEAN_FOLD: i32 = 1000;
/// A slope is the rise over this many nodes, which is 100 cells.
pub(super) const SLOPE_NODES: i32 = 25;

/// Quadratic B-spline weights that add up to 8192. Unlike straight lines, they leave no creases.
#[inline(always)]
fn spline(coordinate: i32, shift: u32) -> [i32; 3] {
    let t = ((coordinate & ((1 << shift) - 1)) << 8) >> shift;
    let (before, after) = (((256 - t) * (256 - t)) >> 4, (t * t) >> 4);
    [before, 8192 - before - after, after]
}

#[inline(always)]
fn blend(values: [i32; 3], weights: [i32; 3]) -> i32 {
    (values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2]) >> 13
}

#[inline(always)]
pub(super) fn long_wave(lattice: &[i32], window: &Window, field: usize, x: i32, y: i32) -> i32 {
    let side = window.side as usize;
    let (column, row) = (((x >> window.shift) - window.x) as usize, ((y >> window.shift) - window.y) as usize);
    let first = window.start as usize + (field * side + row) * side + column;
    let across = spline(x, window.shift);
    let rows = [0, side, 2 * side].map(|row| blend([0, 1, 2].map(|column| lattice[first + row + column]), across));
    blend(rows, spline(y, window.shift))
}

/// [`long_wave`] at `N`×`N` nodes from `first` on, row by row. They share the blends along each row of the window.
pub(super) fn long_wave_grid<const N: usize>(
    lattice: &[i32],
    window: &Window,
    field: usize,
    first: Cell,
    values: &mut [i32],
) {
    let side = window.side as usize;
    let points = &lattice[window.start as usize + field * side * side..][..side * side];
    let along = |first: i32, node: usize, window_first: i32| {
        let at = first + (node * NODE_STEP) as i32;
        (((at >> window.shift) - window_first) as usize, spline(at, window.shift))
    };
    let columns: [_; N] = std::array::from_fn(|node| along(first.x, node, window.x));
    let across = |row: &[i32]| columns.map(|(at, weights)| blend([row[at], row[at + 1], row[at + 2]], weights));
    let rows = Vec::from_iter(points.chunks(side).map(across));
    for (node, values) in values.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let (at, weights) = along(first.y, node, window.y);
        let [above, middle, below] = [&rows[at], &rows[at + 1], &rows[at + 2]];
        *values = std::array::from_fn(|x| blend([above[x], middle[x], below[x]], weights));
    }
}

#[inline(always)]
fn wave_corner(row_key: u32, column: i32, dx: i32, dy: i32) -> i32 {
    let h = fold(row_key, column as u32) as i32;
    ((((h << 24 >> 24) * dx + (h << 16 >> 24) * dy) * 3) >> 8) + (h >> 24) * 16
}

#[inline(always)]
fn eased_lerp(a: i32, b: i32, t: i32) -> i32 {
    let eased = (((t * t) >> 12) * (3 * 4096 - 2 * t)) >> 12;
    a + (((b - a) * eased) >> 12)
}

#[inline(always)]
fn wave_across(key: u32, column: i32, row: i32, fx: i32, dy: i32) -> i32 {
    let row_key = fold(key, row as u32);
    eased_lerp(wave_corner(row_key, column, fx, dy), wave_corner(row_key, column + 1, fx - 4096, dy), fx)
}

/// Gradient noise plus a value at each lattice point, which keeps it from being zero on a grid. 4096 is 1.
#[inline(always)]
fn short_wave(shift: u32, key: u32, x: i32, y: i32) -> i32 {
    let (x, y) = (x + (key & 511) as i32, y + (key >> 23) as i32);
    let (column, row) = (x >> shift, y >> shift);
    let (fx, fy) = ((x & ((1 << shift) - 1)) << (12 - shift), (y & ((1 << shift) - 1)) << (12 - shift));
    let (above, below) = (wave_across(key, column, row, fx, fy), wave_across(key, column, row + 1, fx, fy - 4096));
    eased_lerp(above, below, fy)
}

/// Where waves are sampled for a cell, so that they do not slant with a hex or triangle grid. See `Grid::upright`.
#[inline(always)]
pub(super) fn unslanted([along_x, along_y]: [i32; 2], x: i32, y: i32) -> (i32, i32) {
    (x + (y >> 1) * along_x - (x >> 3) * along_y, y + (x >> 1) * along_y - (y >> 3) * along_x)
}

/// `value` with one more wave on it.
#[inline(always)]
pub(super) fn add_wave(value: i32, octave: &Octave, x: i32, y: i32) -> i32 {
    let wave = short_wave(octave.shift, octave.key, x, y);
    let ridge = ((MEAN_FOLD - wave.abs()) * (value >> 7).clamp(0, 256)) >> 7;
    value + ((if octave.ridged != 0 { ridge } else { wave } * octave.amplitude) >> 8)
}

/// The steepness of a field, from a node and those to its right and below. It is within 12% of the exact length.
#[inline(always)]
pub(super) fn slope(here: i32, right: i32, below: i32) -> i32 {
    let (across, down) = ((right - here).abs(), (below - here).abs());
    (across.max(down) + (across.min(down) >> 1)) * SLOPE_NODES
}

/// Smooth noise of its own, from about -1 to 1, with a wavelength of 2 to the `shift` cells.
#[inline(always)]
pub(crate) fn wiggle(shift: u32, key: u32, cell: Cell) -> f64 {
    f64::from(short_wave(shift, key, cell.x, cell.y)) / 4096.0
}
