//! Decides the cells of one `lattice` round in the planes, by the draws of `cpu::collapse`.

use super::plane::{EMPTY, PAIRS, combine, is_empty, planes_in};
use super::state::Planes;
use crate::grid::BLOCK_SIDE;
use crate::hash::fold;
use crate::simd::{dispatch, transposed};
use crate::solve::cpu::cells::{ROW, bits, lattice_place};
use crate::solve::cpu::domain::Domain;
use crate::solve::{SECTOR_SIDE, SECTORS_ACROSS};

/// The first cell of each sector in a row.
const SECTOR_STARTS: u64 = ROW / 15;

#[inline(always)]
fn domain_of<const W: usize>(classes: u64) -> Domain<W> {
    let mut domain = [0; W];
    domain[W - 1] = (classes >> 32) as u32;
    domain[0] = classes as u32;
    domain
}

impl<const W: usize> Planes<'_, W> {
    /// If no cell is open, it leaves no layer `undecided`.
    pub(super) fn collapse(&mut self, attempt_key: u32, round: u32, collapses: u32) {
        dispatch(
            #[inline(always)]
            || {
                let (left, top) = lattice_place(attempt_key, collapses);
                let shade = (left ^ top) & 1;
                let (mut open, mut picks) = ([EMPTY; 2], [0; 64]);
                for (open, &layer) in open.iter_mut().zip(&self.rules.layers) {
                    let classes = self.present & self.undecided & layer;
                    for (shade, open) in open.iter_mut().enumerate() {
                        let (planes, mut any, mut two) = (planes_in(&mut self.lines), [0; PAIRS], [0; PAIRS]);
                        for class in bits(classes) {
                            let half = &planes[class][shade];
                            two = combine(two, &combine(any, half, |any, own| any & own), |two, more| two | more);
                            any = combine(any, half, |any, own| any | own);
                        }
                        *open = two;
                    }
                    if open.iter().all(is_empty) {
                        self.undecided &= !layer;
                    }
                }
                for y in (top..BLOCK_SIDE).step_by(SECTOR_SIDE) {
                    let chosen = [0, 1].map(|layer| open[layer][shade][y / 2] >> left & SECTOR_STARTS);
                    if chosen != [0, 0] {
                        self.pending[shade] |= self.decide_row(left, y, chosen, fold(attempt_key, round), &mut picks);
                    }
                }
            },
        );
    }

    /// `chosen` has the cells of each layer, counted from `left`. Returns the classes that any has lost.
    /// `picks` is scratch space, which is all zeros before and after.
    #[inline(always)]
    fn decide_row(&mut self, left: usize, y: usize, chosen: [u64; 2], round_key: u32, picks: &mut [u64; 64]) -> u64 {
        let (planes, shade) = (planes_in(&mut self.lines), (left ^ y) & 1);
        let mut layers = [0; 2];
        for (index, &layer) in self.rules.layers.iter().enumerate() {
            layers[index] = if chosen[index] == 0 { 0 } else { layer };
        }
        let classes = bits(self.present & (layers[0] | layers[1]));
        let rows = classes.map(|class| (class, planes[class][shade][y / 2] >> left));
        let mut domains: [u64; SECTORS_ACROSS.next_multiple_of(4)] = transposed(rows, SECTOR_SIDE);
        let mut lost = 0;
        for (index, layer) in layers.into_iter().enumerate() {
            let mut drawn = 0;
            for start in bits(chosen[index]) {
                let (x, domain) = (left + start, &mut domains[start / SECTOR_SIDE]);
                let candidates = *domain & layer;
                if candidates.count_ones() < 2 {
                    continue;
                }
                let random = fold(round_key, ((y * BLOCK_SIDE + x) * 16 + index) as u32);
                let class = self.odds.choose(&domain_of(candidates), x, y, random) % 64;
                picks[class] |= 1 << x;
                drawn |= 1 << x;
                if index == 0 && chosen[1] >> start & 1 != 0 {
                    *domain = self.rules.narrowed(*domain & !layer | 1 << class);
                }
            }
            for class in bits(self.present & layer) {
                let word = &mut planes[class][shade][y / 2];
                let picked = std::mem::take(&mut picks[class]);
                lost |= u64::from(*word & drawn != picked) << class;
                *word = *word & !drawn | picked;
            }
        }
        lost
    }
}
