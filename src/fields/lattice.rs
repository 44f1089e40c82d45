//! Samples the longest waves, which are Perlin noise, as integers on a coarse lattice. This runs on the CPU for both
//! solvers.
//!
//! Long waves are those of 1,024 cells or more, and are sampled every 256 cells. The warp's long octaves move where
//! they are sampled, and its short ones where `sample` does.

use bytemuck::{Pod, Zeroable};
use noise::core::perlin::perlin_2d;
use noise::math::vectors::Vector2;
use noise::permutationtable::NoiseHasher;
use rustc_hash::FxHashMap;

use super::{Fields, ONE, wave_key};
use crate::grid::Cell;
use crate::hash::{fold, mix};
use crate::rules::{LONG_WAVE_SHIFT, NoiseWave};

/// log₂ of the cells between lattice points: four to the shortest long wave.
pub(crate) const LATTICE_SHIFT: u32 = LONG_WAVE_SHIFT - 2;

/// Stands in for the `noise` crate's own table, which repeats every 256 waves.
#[derive(Clone, Debug)]
struct Endless(u32);

impl NoiseHasher for Endless {
    fn hash(&self, coordinates: &[isize]) -> usize {
        coordinates.iter().fold(self.0, |key, &coordinate| fold(key, coordinate as u32)) as usize
    }
}

/// The mean of Perlin noise's absolute value, which keeps ridges from raising a field on the whole.
const MEAN_FOLD: f64 = 0.28;

/// How far the spawn changes the fields, in cells.
const LIFT_RADIUS: f64 = 512.0;

/// A sum of long waves: one field's, or the warp's along one axis.
#[derive(Clone, Debug)]
pub(super) struct LongWaves {
    offset: f64,
    /// Added at the origin, and less and less out to [`LIFT_RADIUS`].
    pub lift: f64,
    octaves: Vec<(Endless, NoiseWave)>,
}

impl LongWaves {
    pub fn new(key: u32, offset: f64, waves: &[NoiseWave]) -> Self {
        let long = waves.iter().filter(|wave| wave.shift >= LONG_WAVE_SHIFT);
        Self { offset, lift: 0.0, octaves: long.map(|wave| (Endless(wave_key(key, wave)), *wave)).collect() }
    }

    fn at(&self, [x, y]: [f64; 2]) -> f64 {
        let near = (1.0 - (x * x + y * y) / (LIFT_RADIUS * LIFT_RADIUS)).max(0.0);
        self.octaves.iter().fold(self.offset + self.lift * near * near, |sum, (hasher, wave)| {
            // Perlin noise has its ridges along the axes, so each octave is turned by a 3-4-5 triangle,
            // mirrored at random. All octaves are zero at the origin, so a preset's offsets hold there.
            let [u, v] = [0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x];
            let [u, v] = if mix(hasher.0) & 1 == 0 { [u, v] } else { [0.6 * x + 0.8 * y, 0.6 * y - 0.8 * x] };
            let length = f64::from(1 << wave.shift);
            let noise = perlin_2d(Vector2::new(u / length, v / length), hasher);
            let ridge = 2.0 * (MEAN_FOLD - noise.abs()) * (2.0 * sum).clamp(0.0, 1.0);
            sum + wave.amplitude * if wave.ridged { ridge } else { noise }
        })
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

    /// Stores other data of a job beside the windows, and returns where it starts.
    pub fn attach<T: Pod>(&mut self, data: &[T]) -> u32 {
        let start = self.values.len();
        let (words, rest) = bytemuck::cast_slice::<_, u8>(data).as_chunks();
        self.values.extend(words.iter().map(|&word| i32::from_ne_bytes(word)));
        if !rest.is_empty() {
            self.values.push(i32::from_ne_bytes(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))));
        }
        start as u32
    }

    /// What was attached at `start`, unless that lies past the end.
    pub fn attached<T: Pod>(&self, start: u32) -> Option<&T> {
        let bytes: &[u8] = bytemuck::cast_slice(self.values.get(start as usize..)?);
        Some(bytemuck::from_bytes(bytes.get(..size_of::<T>())?))
    }

    /// A window for the cells from `first` to `span_cells` further, on both axes.
    pub fn cover(&mut self, fields: &Fields, first: Cell, span_cells: u32, shift: u32) -> Window {
        let side = Self::side(span_cells, shift);
        let window = Window { x: first.x >> shift, y: first.y >> shift, shift, side, start: 0 };
        let start = *self.starts.entry(window).or_insert_with(|| {
            let start = self.values.len() as u32;
            let cells = |first: i32, index: u32| (f64::from(first) + f64::from(index) - 0.5) * f64::from(1 << shift);
            let warped = |i: u32| {
                let point = fields.grid.unslanted([cells(window.x, i % side), cells(window.y, i / side)]);
                [0, 1].map(|axis| point[axis] + fields.long_warp[axis].at(point))
            };
            let points: Vec<_> = (0..side * side).map(warped).collect();
            for waves in &fields.long_waves {
                let values = points.iter().map(|&point| waves.at(point).clamp(-1.99, 1.99));
                self.values.extend(values.map(|value| (value * f64::from(ONE)).round() as i32));
            }
            start
        });
        Window { start, ..window }
    }
}
