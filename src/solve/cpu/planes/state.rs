//! Holds a block's planes, and takes them through the rounds of an attempt.

use bytemuck::Zeroable;

use super::plane::{EMPTY, Plane, is_empty, planes_in, to_rows, union};
use crate::fields::BlockZones;
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE};
use crate::landmarks::FixedTiles;
use crate::rules::{CacheLine, Order, PlaneRules};
use crate::simd::dispatch;
use crate::solve::SECTORS;
use crate::solve::cpu::cells::{ROW, bits};
use crate::solve::cpu::freeing::{Freed, Reset, frees_weightless};
use crate::solve::cpu::odds::OddsCache;
use crate::solve::cpu::ring::Rim;
use crate::solve::cpu::task::{Stage, StageObserver, Task};
use crate::solve::cpu::zone_masks::Corners;

/// Each `u64` here has a bit for each class.
pub(in crate::solve::cpu) struct Planes<'a, const W: usize> {
    pub(super) task: &'a Task<'a>,
    pub(super) rules: &'a PlaneRules,
    pub(super) zones: &'a [(u16, Corners)],
    pub(super) fixed: &'a FixedTiles,
    pub(super) rim: &'a Rim<W>,
    pub(super) odds: OddsCache<'a, W>,
    /// For each class, the cells that may have it. See [`planes_in`].
    pub(super) lines: Vec<CacheLine>,
    /// The planes of all other classes are empty.
    pub(super) present: u64,
    /// For each shade, the classes that some cell may have lost since its last turn.
    pub(super) pending: [u64; 2],
    /// The layers that may have a choice left in some cell.
    pub(super) undecided: u64,
    pub(super) dead: Plane,
}

/// The classes of a domain.
#[inline(always)]
pub(super) fn classes_of(domain: &[u32]) -> u64 {
    u64::from(domain[0]) | if domain.len() > 1 { u64::from(domain[1]) << 32 } else { 0 }
}

/// Each bit of a byte as a number of its own.
static SPREAD: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
    while at < 8 * 256 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as u16;
        at += 1;
    }
    table
};

impl<'a, const W: usize> Planes<'a, W> {
    /// `None` unless planes suit the task's first attempt.
    pub fn new(
        task: &'a Task,
        zone_ids: &'a BlockZones,
        zones: &'a [(u16, Corners)],
        fixed: &'a FixedTiles,
        rim: &'a Rim<W>,
    ) -> Option<Self> {
        if W > 2 || task.strategy.ladder.first() != Some(&Order::Lattice) {
            return None;
        }
        Some(Self {
            task,
            rules: task.component.plane_rules.as_ref()?,
            zones,
            fixed,
            rim,
            odds: OddsCache::new(task.component, task.weights, zone_ids),
            lines: vec![CacheLine::zeroed(); task.component.bits() * size_of::<Plane>() / size_of::<CacheLine>()],
            present: 0,
            pending: [0; _],
            undecided: 0,
            dead: EMPTY,
        })
    }

    /// Whether it succeeds.
    pub fn attempt(&mut self, key: u32, observer: &mut impl StageObserver) -> bool {
        self.reset(&[ROW; _], Reset { is_strict: true, avoids_weightless: true });
        let (mut collapses, mut strikes) = (0, [0; SECTORS]);
        for round in 0..self.task.strategy.rounds {
            observer.enter(Stage::Propagate);
            self.propagate();
            if !self.dead.iter().all(is_empty) {
                observer.enter(Stage::Reset);
                let reset = Reset { is_strict: false, avoids_weightless: !frees_weightless(round, collapses) };
                self.reset(&Freed::around(&to_rows(&self.dead), &mut strikes).reset, reset);
                continue;
            }
            observer.enter(Stage::Collapse);
            self.collapse(key, round, collapses);
            if self.undecided == 0 {
                return true;
            }
            collapses += 1;
        }
        false
    }

    /// Writes the class that each cell has left in each layer, a binary digit at a time.
    pub fn store(&mut self, classes: &mut [[u16; BLOCK_CELLS]]) {
        let planes = planes_in(&mut self.lines);
        dispatch(
            #[inline(always)]
            || {
                for (slice, &layer) in self.task.component.slices.iter().zip(&self.rules.layers) {
                    let numbers = &mut classes[slice.plane];
                    numbers.fill(0);
                    for digit in (0..=slice.bits.len().ilog2()).rev() {
                        let has_digit = |class: &usize| (class - slice.bits.start) >> digit & 1 != 0;
                        let ones =
                            bits(self.present & layer).filter(has_digit).fold(0, |ones, class| ones | 1 << class);
                        if ones == 0 {
                            continue;
                        }
                        let ones = to_rows(&[union(planes, ones, 0), union(planes, ones, 1)]);
                        for (y, row) in numbers.as_chunks_mut::<BLOCK_SIDE>().0.iter_mut().enumerate() {
                            for (eight, byte) in row.as_chunks_mut::<8>().0.iter_mut().zip(ones[y].to_le_bytes()) {
                                let spread = SPREAD[usize::from(byte)];
                                for x in 0..8 {
                                    eight[x] |= spread[x] << digit;
                                }
                            }
                        }
                    }
                }
            },
        );
    }
}
