//! The continent scale: Perlin noise in, windows of integer samples on a coarse lattice out.
//! This runs on the CPU for both solvers.

use bytemuck::{Pod, Zeroable};
use noise::core::perlin::perlin_2d;
use noise::math::vectors::Vector2;
use noise::permutationtable::NoiseHasher;
use rustc_hash::FxHashMap;

use super::{Fields, ONE};
use crate::grid::Cell;
use crate::hash::{fold, mix};

/// log₂ of the cells between lattice points.
pub(crate) const LATTICE_SHIFT: u32 = 8;

/// Stands in for the `noise` crate's own table, which repeats every 256 waves.
#[derive(Debug)]
struct Endless(u32);

impl NoiseHasher for Endless {
    fn hash(&self, coordinates: &[isize]) -> usize {
        coordinates.iter().fold(self.0, |key, &coordinate| fold(key, coordinate as u32)) as usize
    }
}

/// One field's long waves.
#[derive(Debug)]
pub(super) struct LongWaves {
    offset: f64,
    /// Hasher, waves per cell, amplitude.
    octaves: Vec<(Endless, f64, f64)>,
}

impl LongWaves {
    pub fn new(key: u32, offset: f64, octaves: &[(u32, f64)]) -> Self {
        let octave =
            |&(shift, amplitude): &(u32, f64)| (Endless(fold(key, shift)), 1.0 / f64::from(1 << shift), amplitude);
        Self { offset, octaves: octaves.iter().map(octave).collect() }
    }

    fn at(&self, x: f64, y: f64) -> i32 {
        let wave = |(hasher, frequency, amplitude): &(Endless, f64, f64)| {
            // Perlin noise has its ridges along the axes, so each octave is turned by a 3-4-5 triangle,
            // mirrored at random. All octaves are zero at the origin, so a preset's offsets hold there.
            let [u, v] = [0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x];
            let [u, v] = if mix(hasher.0) & 1 == 0 { [u, v] } else { [0.6 * x + 0.8 * y, 0.6 * y - 0.8 * x] };
            perlin_2d(Vector2::new(u * frequency, v * frequency), hasher) * amplitude
        };
        let value = self.octaves.iter().map(wave).fold(self.offset, |sum, wave| sum + wave);
        (value.clamp(-1.99, 1.99) * f64::from(ONE)).round() as i32
    }
}

/// A square of lattice points within [`Lattice::values`]: field by field, then row by row.
/// Point `i` lies at `i - 0.5` spacings, so the cells of interval `i` blend points `i` to `i + 2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Window {
    /// The first point's indices.
    pub x: i32,
    pub y: i32,
    /// log₂ of the spacing in cells.
    pub shift: u32,
    pub side: u32,
    pub start: u32,
}

/// The windows that one batch of work needs. Nearby jobs share one.
#[derive(Debug, Default)]
pub(crate) struct Lattice {
    pub values: Vec<i32>,
    starts: FxHashMap<Window, u32>,
}

impl Lattice {
    /// The side of a window that serves any square of `span_cells`.
    pub const fn side(span_cells: u32, shift: u32) -> u32 {
        span_cells.div_ceil(1 << shift) + 3
    }

    /// A window for the cells from `first` to `span_cells` further, on both axes.
    pub fn cover(&mut self, fields: &Fields, first: Cell, span_cells: u32, shift: u32) -> Window {
        let side = Self::side(span_cells, shift);
        let window = Window { x: first.x >> shift, y: first.y >> shift, shift, side, start: 0 };
        let start = *self.starts.entry(window).or_insert_with(|| {
            let start = self.values.len() as u32;
            let cells = |first: i32, index: u32| (f64::from(first) + f64::from(index) - 0.5) * f64::from(1 << shift);
            for waves in &fields.long_waves {
                self.values
                    .extend((0..side * side).map(|i| waves.at(cells(window.x, i % side), cells(window.y, i / side))));
            }
            start
        });
        Window { start, ..window }
    }
}
