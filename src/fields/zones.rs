//! Finds the zone at each corner of a block, from its fields and planned stamps. `shaders/solve/zones.wgsl` is the
//! twin.
//!
//! The first stamp whose `when` fits competes with the one that landmarks lay. Touches of paint apply before slopes.

use super::painting::{NO_BIOME, touched};
use super::sample::{NODE_STEP, add_wave, long_wave, slope, unslanted};
use super::{Fields, LEVELS, ONE, Window};
use crate::grid::{BLOCK_SIDE, Cell};
use crate::hash::{SPREAD, fold_xy};
use crate::rules::MAX_FIELDS;

/// Entries in a row of [`BlockZones`]: the corners along a side, rounded up to whole nodes.
pub(crate) const ZONE_STRIDE: usize = BLOCK_SIDE + NODE_STEP;
/// How far a block samples its fields from its top left corner: one node past its last, for slopes.
pub(crate) const BLOCK_SPAN: u32 = ZONE_STRIDE as u32;
/// Nodes along that span.
const NODES: usize = ZONE_STRIDE / NODE_STEP + 1;
/// The corners of a row, rounded up to whole vectors.
const PADDED_ROW: usize = ZONE_STRIDE.next_multiple_of(16);
pub(crate) const NO_STAMP: u8 = u8::MAX;

/// The zone at each corner of a block's cells.
pub(crate) type BlockZones = [u16; ZONE_STRIDE * ZONE_STRIDE];
/// The stamp that landmarks lay on each of those corners.
pub(crate) type BlockStamps = [u8; ZONE_STRIDE * ZONE_STRIDE];

type Nodes = [i32; NODES * NODES];

/// What a user has painted on a block.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct BlockPaint {
    /// For each field.
    touches: [Nodes; MAX_FIELDS],
    /// On each corner.
    biomes: [u8; ZONE_STRIDE * ZONE_STRIDE],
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
    /// `bits` are the biomes and stamps that fit the fields.
    #[inline(always)]
    fn zone(&self, bits: u64, planned: u8) -> u16 {
        let stamp = bits.leading_zeros().min(planned.into());
        let first = if stamp < self.table.stamp_count { (stamp + 1) * self.table.biome_rows } else { 0 };
        (first + bits.trailing_zeros()) as u16
    }

    /// The biome at a corner, whose fields `value` gives.
    pub(super) fn biome(&self, corner: Cell, mut value: impl FnMut(usize) -> i32) -> usize {
        if let Some(painted) = self.coat.biome(corner) {
            return painted.into();
        }
        let hash = fold_xy(self.table.blend_key, corner.x, corner.y);
        let mut bits = self.candidates() & u64::MAX >> (64 - self.table.biome_rows);
        for (field, levels) in self.fitting.chunks(LEVELS).enumerate() {
            if bits.count_ones() > 1 {
                bits &= levels[level(value(field) + jitter(hash, field, self.table.blends[field])) as usize];
            }
        }
        bits.trailing_zeros() as usize
    }

    fn candidates(&self) -> u64 {
        u64::from(self.table.candidates[1]) << 32 | u64::from(self.table.candidates[0])
    }

    /// In rising order: every biome alone, and the zones that some random values of the fields give.
    #[cfg(feature = "render")]
    pub fn likely_zones(&self) -> Vec<u16> {
        const SAMPLES: i32 = 20_000;
        let sample = |index: i32| {
            let masks = (0..)
                .zip(self.fitting.chunks(LEVELS))
                .map(|(field, levels)| levels[fold_xy(0, index, field) as usize % LEVELS]);
            self.zone(masks.fold(self.candidates(), |bits, mask| bits & mask), NO_STAMP)
        };
        let biomes = (0..self.table.biome_rows as u16).filter(|biome| self.candidates() >> biome & 1 != 0);
        biomes.chain((0..SAMPLES).map(sample)).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// `None` if nothing is painted near the block whose top left cell is `origin`.
    pub fn block_paint(&self, origin: Cell) -> Option<BlockPaint> {
        let corner = |index: usize| origin.offset((index % ZONE_STRIDE) as i32, (index / ZONE_STRIDE) as i32);
        self.coat.reaches(origin, BLOCK_SPAN as i32).then(|| {
            let (mut touches, own) =
                ([[0; _]; MAX_FIELDS], self.coat.touches(self.count(), origin, NODE_STEP as i32, NODES as i32));
            touches.as_flattened_mut()[..own.len()].copy_from_slice(&own);
            BlockPaint {
                touches,
                biomes: std::array::from_fn(|index| self.coat.biome(corner(index)).unwrap_or(NO_BIOME)),
            }
        })
    }

    /// Fills in the block whose top left cell is `origin`.
    pub fn block_zones(
        &self,
        lattice: &[i32],
        window: &Window,
        stamps: Option<&BlockStamps>,
        paint: Option<&BlockPaint>,
        origin: Cell,
        zones: &mut BlockZones,
    ) {
        crate::simd::dispatch(
            #[inline(always)]
            || {
                let nodes = self.sample_nodes(lattice, window, paint, origin);
                for (y, row) in zones.chunks_mut(ZONE_STRIDE).enumerate().take(BLOCK_SIDE + 1) {
                    let planned = stamps.map_or(&[NO_STAMP; ZONE_STRIDE][..], |stamps| &stamps[y * ZONE_STRIDE..]);
                    let mut fitting = self.row_fitting(&nodes, origin, y);
                    for (bits, &biome) in
                        fitting.iter_mut().zip(paint.map_or(&[][..], |paint| &paint.biomes[y * ZONE_STRIDE..]))
                    {
                        *bits = if biome == NO_BIOME { *bits } else { 1 << biome };
                    }
                    for ((zone, bits), &planned) in row.iter_mut().zip(&fitting[..=BLOCK_SIDE]).zip(planned) {
                        *zone = self.zone(*bits, planned);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn sample_nodes(
        &self,
        lattice: &[i32],
        window: &Window,
        paint: Option<&BlockPaint>,
        origin: Cell,
    ) -> [Nodes; MAX_FIELDS] {
        let mut xs: Nodes = std::array::from_fn(|node| origin.x + (node % NODES * NODE_STEP) as i32);
        let mut ys: Nodes = std::array::from_fn(|node| origin.y + (node / NODES * NODE_STEP) as i32);
        let (mut nodes, mut warp) = ([[0; _]; MAX_FIELDS], [[0; _]; 2]);
        for (field, values) in nodes.iter_mut().enumerate().take(self.count()) {
            for (node, value) in values.iter_mut().enumerate() {
                *value = long_wave(lattice, window, field, xs[node], ys[node]);
            }
        }
        xs.iter_mut().zip(&mut ys).for_each(|(x, y)| (*x, *y) = unslanted(self.table.slant, *x, *y));
        add_waves(&mut warp, self.warp_octaves(), &xs, &ys);
        for node in 0..NODES * NODES {
            (xs[node], ys[node]) = (xs[node] + (warp[0][node] >> 8), ys[node] + (warp[1][node] >> 8));
        }
        add_waves(&mut nodes, &self.table.octaves[self.octave_range(0..MAX_FIELDS)], &xs, &ys);
        for (value, &touch) in
            nodes.as_flattened_mut().iter_mut().zip(paint.map_or(&[][..], |paint| paint.touches.as_flattened()))
        {
            *value = touched(*value, touch);
        }
        for (field, source) in (0..self.count()).filter_map(|field| Some((field, self.slope_source(field)?))) {
            let source = nodes[source];
            for node in 0..NODES * (NODES - 1) {
                nodes[field][node] += slope(source[node], source[node + 1], source[node + NODES]);
            }
        }
        nodes
    }

    /// Plain loops over padded rows, which the compiler turns into vector code.
    #[inline(always)]
    fn row_fitting(&self, nodes: &[Nodes], origin: Cell, y: usize) -> [u64; PADDED_ROW] {
        let (mut hashes, mut fitting) = ([0; PADDED_ROW], [self.candidates(); PADDED_ROW]);
        for (x, hash) in hashes.iter_mut().enumerate() {
            *hash = fold_xy(self.table.blend_key, origin.x + x as i32, origin.y + y as i32);
        }
        let (above, below, ty) = (y / NODE_STEP, y.div_ceil(NODE_STEP), (y % NODE_STEP) as i32);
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
        fitting
    }
}

#[inline(always)]
fn add_waves(sums: &mut [Nodes], octaves: &[super::Octave], xs: &Nodes, ys: &Nodes) {
    for &octave in octaves {
        for (node, value) in sums[octave.field as usize].iter_mut().enumerate() {
            *value = add_wave(*value, &octave, xs[node], ys[node]);
        }
    }
}
