//! Finds the zone at each corner of a block, from its fields and planned stamps. `shaders/solve/zones.wgsl` is the
//! twin.
//!
//! The first stamp whose `when` fits competes with the one that landmarks lay. Touches of paint apply before slopes.

use super::block_levels::{BLOCK_SPAN, BlockLevels, CORNERS, NODES, Nodes, ZONE_STRIDE, jitter, level};
use super::painting::NO_BIOME;
use super::sample::NODE_STEP;
use super::{Choice, Fields, LEVELS, Span, Window};
use crate::grid::Cell;
use crate::hash::fold_xy;
use crate::rules::MAX_FIELDS;
use crate::simd::dispatch;

pub(crate) const NO_STAMP: u8 = u8::MAX;
/// Above the index of any biome or stamp.
const UNCHOSEN: i16 = i16::MAX;

/// The zone at each corner of a block's cells.
pub(crate) type BlockZones = [u16; ZONE_STRIDE * ZONE_STRIDE];
/// The stamp that landmarks lay on each of those corners.
pub(crate) type BlockStamps = [u8; ZONE_STRIDE * ZONE_STRIDE];

/// What a user has painted on a block.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct BlockPaint {
    /// For each field.
    touches: [Nodes; MAX_FIELDS],
    /// On each corner.
    biomes: [u8; ZONE_STRIDE * ZONE_STRIDE],
}

impl Fields {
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

    /// The zone at a corner whose fields `value` gives, if no landmark lies there.
    #[cfg(feature = "mesh")]
    pub(super) fn zone(&self, corner: Cell, mut value: impl FnMut(usize) -> i32) -> u16 {
        let masks = self.fitting.chunks(LEVELS).enumerate().map(|(field, levels)| levels[level(value(field)) as usize]);
        self.coat.biome(corner).map_or_else(|| self.zone_of(masks), u16::from)
    }

    /// From a mask of each field.
    #[cfg(feature = "mesh")]
    fn zone_of(&self, masks: impl Iterator<Item = u64>) -> u16 {
        let bits = masks.fold(self.candidates(), |bits, mask| bits & mask);
        let row = if bits.leading_zeros() < self.table.stamp_count { bits.leading_zeros() + 1 } else { 0 };
        (row * self.table.biome_rows + bits.trailing_zeros()) as u16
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
            self.zone_of(masks)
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
        let mut levels = BlockLevels::new(self, lattice, window, paint.map(|paint| &paint.touches), origin);
        let [mut biomes, mut laid] = [[UNCHOSEN; _]; 2];
        dispatch(
            #[inline(always)]
            || {
                for (choices, chosen) in self.choices.iter().zip([&mut biomes, &mut laid]) {
                    choose(choices, &mut levels, chosen);
                }
                for (corner, &painted) in paint.iter().flat_map(|paint| &paint.biomes).take(CORNERS).enumerate() {
                    if painted != NO_BIOME {
                        biomes[corner] = painted.into();
                        laid[corner] = UNCHOSEN;
                    }
                }
                let planned = stamps.unwrap_or(&[NO_STAMP; _]);
                let [stamp_count, biome_rows] = [self.table.stamp_count, self.table.biome_rows].map(|n| n as i16);
                for corner in 0..CORNERS {
                    let stamp = laid[corner].min(planned[corner].into());
                    let row = if stamp < stamp_count { stamp + 1 } else { 0 };
                    zones[corner] = (row * biome_rows + biomes[corner]) as u16;
                }
            },
        );
    }
}

/// Gives each corner the first choice that fits it. Most fit all of a block or none, which its extremes tell.
#[inline(always)]
fn choose(choices: &[Choice], levels: &mut BlockLevels, chosen: &mut [i16; CORNERS]) {
    for choice in choices {
        let misses = |levels: &mut BlockLevels, span: &Span| {
            let [lowest, highest] = levels.extremes(span.field);
            highest < span.first || lowest > span.last
        };
        // A field that is already sampled may spare sampling another.
        if choice.spans.iter().any(|span| levels.is_sampled(span.field) && misses(levels, span))
            || choice.spans.iter().any(|span| misses(levels, span))
        {
            continue;
        }
        let (mut own, mut fits_all) = ([choice.index; CORNERS], true);
        for span in &choice.spans {
            let [lowest, highest] = levels.extremes(span.field);
            if lowest < span.first || highest > span.last {
                fits_all = false;
                for (own, &level) in own.iter_mut().zip(levels.at_corners(span.field)) {
                    *own = if (span.first <= level) & (level <= span.last) { *own } else { UNCHOSEN };
                }
            }
        }
        for (chosen, own) in chosen.iter_mut().zip(&own) {
            *chosen = (*chosen).min(*own);
        }
        if fits_all {
            return;
        }
    }
}
