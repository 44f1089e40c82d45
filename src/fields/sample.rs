//! Lattice windows in, field values and biomes out. `shaders/fields/sample.wgsl` is the twin.

use super::{Fields, LEVELS, ONE, Octave, Window};
use crate::grid::{BLOCK_SIDE, Cell};
use crate::hash::{SPREAD, fold, fold_xy};
use crate::rules::MAX_FIELDS;

/// Fields are sampled at nodes this many cells apart, and are linear between them.
pub(crate) const NODE_STEP: usize = 4;
/// Nodes along a block's side.
const NODES: usize = BLOCK_SIDE / NODE_STEP + 1;
/// Bytes in a row of [`BlockBiomes`]: the corners along a side, rounded up to whole words.
pub(crate) const BIOME_STRIDE: usize = NODES * NODE_STEP;

/// The nodes of a block, and the corners of a row, rounded up to whole vectors.
const PADDED_NODES: usize = (NODES * NODES).next_multiple_of(16);
const PADDED_ROW: usize = BIOME_STRIDE.next_multiple_of(16);

/// The biome at each corner of a block's cells.
pub(crate) type BlockBiomes = [u8; BIOME_STRIDE * BIOME_STRIDE];

/// Quadratic B-spline weights that add up to 8192. Unlike straight lines, they leave no creases.
#[inline(always)]
fn spline(coordinate: i32, shift: u32) -> [i32; 3] {
    let t = ((coordinate & ((1 << shift) - 1)) << 8) >> shift;
    let (before, after) = (((256 - t) * (256 - t)) >> 4, (t * t) >> 4);
    [before, 8192 - before - after, after]
}

#[inline(always)]
fn long_wave(lattice: &[i32], window: &Window, field: usize, x: i32, y: i32) -> i32 {
    let side = window.side as usize;
    let (column, row) = (((x >> window.shift) - window.x) as usize, ((y >> window.shift) - window.y) as usize);
    let first = window.start as usize + (field * side + row) * side + column;
    let blend = |values: [i32; 3], weights: [i32; 3]| {
        (values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2]) >> 13
    };
    let across = spline(x, window.shift);
    let rows = [0, side, 2 * side].map(|row| blend([0, 1, 2].map(|column| lattice[first + row + column]), across));
    blend(rows, spline(y, window.shift))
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

/// Gradient noise plus a value at each lattice point, which keeps it from being zero on a grid.
#[inline(always)]
fn short_wave(&Octave { shift, amplitude, key, .. }: &Octave, x: i32, y: i32) -> i32 {
    let (x, y) = (x + (key & 511) as i32, y + (key >> 23) as i32);
    let (column, row) = (x >> shift, y >> shift);
    let (fx, fy) = ((x & ((1 << shift) - 1)) << (12 - shift), (y & ((1 << shift) - 1)) << (12 - shift));
    let (above, below) = (wave_across(key, column, row, fx, fy), wave_across(key, column, row + 1, fx, fy - 4096));
    (eased_lerp(above, below, fy) * amplitude) >> 8
}

/// The jitter of one field at a corner whose hash is `h`.
#[inline(always)]
fn jitter(h: u32, field: usize, blend: i32) -> i32 {
    ((h.wrapping_mul(SPREAD.wrapping_mul(2 * field as u32 + 1)) as i32 >> 16) * blend) >> 14
}

#[inline(always)]
fn level(value: i32) -> i32 {
    ((value + ONE) >> 6).clamp(0, LEVELS as i32 - 1)
}

impl Fields {
    /// The short waves, field by field.
    pub fn octaves(&self) -> &[Octave] {
        &self.table.octaves[..self.table.octave_count as usize]
    }

    /// One field at the top left corner of a cell that `window` covers.
    #[cfg(feature = "art")]
    pub fn value(&self, lattice: &[i32], window: &Window, field: usize, Cell { x, y }: Cell) -> i32 {
        let short = self.octaves().iter().filter(|octave| octave.field as usize == field);
        short.fold(long_wave(lattice, window, field, x, y), |sum, octave| sum + short_wave(octave, x, y))
    }

    /// Fills in the block whose top left cell is `origin`.
    pub fn block_biomes(&self, lattice: &[i32], window: &Window, origin: Cell, biomes: &mut BlockBiomes) {
        if self.count() == 0 {
            return biomes.fill(0);
        }
        crate::simd::dispatch(
            #[inline(always)]
            || self.sample_block(lattice, window, origin, biomes),
        );
    }

    #[inline(always)]
    fn sample_block(&self, lattice: &[i32], window: &Window, origin: Cell, biomes: &mut BlockBiomes) {
        let (mut xs, mut ys) = ([0; PADDED_NODES], [0; PADDED_NODES]);
        for node in 0..NODES * NODES {
            (xs[node], ys[node]) =
                (origin.x + (node % NODES * NODE_STEP) as i32, origin.y + (node / NODES * NODE_STEP) as i32);
        }
        let mut nodes = [[0; PADDED_NODES]; MAX_FIELDS];
        for (field, values) in nodes.iter_mut().enumerate().take(self.count()) {
            for node in 0..NODES * NODES {
                values[node] = long_wave(lattice, window, field, xs[node], ys[node]);
            }
        }
        for &octave in self.octaves() {
            for (node, value) in nodes[octave.field as usize].iter_mut().enumerate() {
                *value += short_wave(&octave, xs[node], ys[node]);
            }
        }
        for (y, row) in biomes.chunks_mut(BIOME_STRIDE).enumerate().take(BLOCK_SIDE + 1) {
            self.row_biomes(&nodes, origin, y, row);
        }
    }

    /// Plain loops over padded rows, which the compiler turns into vector code.
    #[inline(always)]
    fn row_biomes(&self, nodes: &[[i32; PADDED_NODES]], origin: Cell, y: usize, row: &mut [u8]) {
        let (mut hashes, mut fitting) = ([0; PADDED_ROW], [u64::MAX; PADDED_ROW]);
        for (x, hash) in hashes.iter_mut().enumerate() {
            *hash = fold_xy(self.table.blend_key, origin.x + x as i32, origin.y + y as i32);
        }
        let (above, below, ty) = (y / NODE_STEP, (y / NODE_STEP + 1).min(NODES - 1), (y % NODE_STEP) as i32);
        for (field, levels) in self.fitting.as_chunks::<LEVELS>().0.iter().enumerate() {
            // The nodes past the row's last belong to the next, and only reach corners that nothing reads.
            let mut columns = [0; PADDED_ROW / NODE_STEP + 1];
            for (node, column) in columns.iter_mut().enumerate() {
                *column = nodes[field][above * NODES + node] * (4 - ty) + nodes[field][below * NODES + node] * ty;
            }
            let mut values = [0; PADDED_ROW];
            for (node, four) in values.as_chunks_mut::<NODE_STEP>().0.iter_mut().enumerate() {
                for (tx, value) in (0..).zip(four) {
                    *value = (columns[node] * (4 - tx) + columns[node + 1] * tx) >> 4;
                }
            }
            for (value, hash) in values.iter_mut().zip(hashes) {
                *value = level(*value + jitter(hash, field, self.table.blends[field]));
            }
            for (bits, &level) in fitting.iter_mut().zip(&values[..=BLOCK_SIDE]) {
                *bits &= levels[level as usize % LEVELS];
            }
        }
        row.iter_mut().zip(&fitting[..=BLOCK_SIDE]).for_each(|(biome, bits)| *biome = bits.trailing_zeros() as u8);
    }
}
