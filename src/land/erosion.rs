//! Cuts gullies that run down a slope, and fork.
//!
//! Running water over the land would make a place depend on all that lies above it. So each octave is Gabor noise whose
//! stripes run downhill, and the flanks of its gullies steer the next, finer one.

use crate::hash::{fold, fold_xy};
use crate::landmarks::Point;

/// The cells from one gully to the next, in the first octave.
pub(super) const LONGEST_GULLY: f64 = 128.0;
/// A ridge's height, as a share of the gullies' spacing times the slope.
const DEPTH: f64 = 0.13;
/// Steeper slopes get no deeper gullies.
const STEEPEST: f64 = 0.6;
/// How far the stripes around a point reach, in spacings. It and the points' jitter add up to 1.5.
const KERNEL: f64 = 1.25;
const JITTER: f64 = 0.25;
/// How much a gully's flank turns the next octave.
const FORKING: f64 = 0.9;

/// What they add to the height at a point, in cells. None is less than `shortest` cells from the next.
pub(super) fn gullies(key: u32, at: Point, mut slope: Point, shortest: f64) -> f64 {
    let steepness = slope.length().min(STEEPEST);
    let (mut sum, mut spacing) = (0.0, LONGEST_GULLY);
    while spacing >= shortest {
        // On a summit or a saddle the slope has no direction, so the stripes widen into nothing.
        let across = slope.across() * (1.0 / (slope.length() + 0.02));
        let [height, rise] = stripes(fold(key, spacing as u32), at * (1.0 / spacing), across);
        sum += height * DEPTH * steepness * spacing;
        slope = slope + across * (rise * FORKING * steepness);
        spacing /= 2.0;
    }
    sum
}

/// From -1 to 1: their height, and its rise along `across`.
fn stripes(key: u32, at: Point, across: Point) -> [f64; 2] {
    let nearest = at.corner();
    let (mut height, mut rise, mut total) = (0.0, 0.0, 0.0);
    for index in 0..9 {
        let cell = nearest.offset(index % 3 - 1, index / 3 - 1);
        let offset = at - Point::from(cell) - Point::random(fold_xy(key, cell.x, cell.y)) * JITTER;
        let near = (1.0 - offset.dot(offset) / (KERNEL * KERNEL)).max(0.0);
        let (weight, phase) = (near * near * near, offset.dot(across));
        height += weight * wave(phase);
        rise += weight * wave(phase + 0.25);
        total += weight;
    }
    [height / total, rise / total]
}

/// Like the cosine of so many turns, with sharper crests and troughs.
fn wave(turns: f64) -> f64 {
    let ramp = (turns - turns.floor() - 0.5).abs() * 4.0 - 1.0;
    ramp * (1.25 - 0.25 * ramp * ramp)
}
