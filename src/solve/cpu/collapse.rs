//! Chooses cells and decides their tiles. `shaders/solve/collapse.wgsl` is the twin.
//!
//! `lattice` takes the same place in every sector, `scatter` each sector's cell with the fewest classes, and `sweep`
//! the open cells with the least `x + 4 * y`. The rounding of a draw's running total is part of the result.

use super::block::{Wave, bits, place};
use super::domain::{self, Domain, both};
use crate::fields::ZONE_STRIDE;
use crate::grid::BLOCK_SIDE;
use crate::hash::fold;
use crate::rules::{Choice, Order};
use crate::solve::{SCATTER_GAP, SECTOR_SIDE, SECTORS, SECTORS_ACROSS};

const NO_OFFER: u32 = u32::MAX;

/// The place in every sector that a lattice round collapses. Successive places lie far apart,
/// and the first four fix every corner of a terrain.
fn lattice_place(attempt_key: u32, collapses: u32) -> (usize, usize) {
    let (coarse, fine) = (collapses & 3, collapses >> 2 & 3);
    let x = ((coarse ^ coarse >> 1) & 1) * 2 + ((fine ^ fine >> 1) & 1);
    let y = (coarse & 1) * 2 + (fine & 1);
    (((x + (attempt_key & 3)) & 3) as usize, ((y + (attempt_key >> 2 & 3)) & 3) as usize)
}

/// The cell that an offer names.
fn offered_cell(sector: usize, offer: u32) -> (usize, usize) {
    let within = offer as usize & 15;
    (
        sector % SECTORS_ACROSS * SECTOR_SIDE + within % SECTOR_SIDE,
        sector / SECTORS_ACROSS * SECTOR_SIDE + within / SECTOR_SIDE,
    )
}

impl<const W: usize> Wave<'_, W> {
    #[inline(always)]
    pub(super) fn collapse(&mut self, order: Order, attempt_key: u32, round_key: u32, collapses: u32) {
        match order {
            Order::Lattice => {
                let (left, top) = lattice_place(attempt_key, collapses);
                for y in (top..BLOCK_SIDE).step_by(SECTOR_SIDE) {
                    self.decide_row(y, self.open[y + 1] >> 1 & 0x11_1111_1111 << left, round_key);
                }
            }
            Order::Scatter => self.scatter(round_key),
            Order::Sweep => {
                let key = |y: usize| {
                    (self.open[y + 1] != 0).then(|| self.open[y + 1].trailing_zeros() as usize - 1 + SECTOR_SIDE * y)
                };
                let front = (0..BLOCK_SIDE).filter_map(key).min().unwrap_or(0);
                for y in (front.saturating_sub(BLOCK_SIDE) / SECTOR_SIDE..=front / SECTOR_SIDE)
                    .take_while(|&y| y < BLOCK_SIDE)
                {
                    self.decide_row(y, self.open[y + 1] >> 1 & 1 << (front - SECTOR_SIDE * y), round_key);
                }
            }
        }
    }

    #[inline(always)]
    fn scatter(&mut self, round_key: u32) {
        // Fewest classes first, then by hash; the low bits name the cell, and make every offer distinct.
        let mut offers = [NO_OFFER; SECTORS];
        for y in 0..BLOCK_SIDE {
            for x in bits(self.open[y + 1] >> 1) {
                let sector = y / SECTOR_SIDE * SECTORS_ACROSS + x / SECTOR_SIDE;
                let tie = fold(!round_key, (y * BLOCK_SIDE + x) as u32) >> 15 << 4;
                let offer = domain::count(&self.domains[place(x, y)]) << 21
                    | tie
                    | (y % SECTOR_SIDE * SECTOR_SIDE + x % SECTOR_SIDE) as u32;
                offers[sector] = offers[sector].min(offer);
            }
        }
        for (sector, &offer) in offers.iter().enumerate().filter(|(_, offer)| **offer != NO_OFFER) {
            let (x, y) = offered_cell(sector, offer);
            let near = |v: usize| {
                [v.saturating_sub(SCATTER_GAP), (v + SCATTER_GAP).min(BLOCK_SIDE - 1)].map(|v| v / SECTOR_SIDE)
            };
            let rivals = near(y).into_iter().flat_map(|row| near(x).map(|column| row * SECTORS_ACROSS + column));
            let beaten = rivals.filter(|&rival| offers[rival] < offer).any(|rival| {
                let (rival_x, rival_y) = offered_cell(rival, offers[rival]);
                rival_x.abs_diff(x).max(rival_y.abs_diff(y)) <= SCATTER_GAP
            });
            self.decide_row(y, u64::from(!beaten) << x, round_key);
        }
    }

    /// Decides the cells of a row whose columns are the bits of `xs`.
    #[inline(always)]
    fn decide_row(&mut self, y: usize, xs: u64, round_key: u32) {
        for x in bits(xs) {
            self.domains[place(x, y)] = self.decide(x, y, round_key);
        }
        self.pending[y + 1] |= xs << 1;
        self.busy_rows |= u64::from(xs != 0) << (y + 1);
    }

    /// Leaves one class in each layer of a cell, from the bottom up.
    #[inline(always)]
    fn decide(&self, x: usize, y: usize, round_key: u32) -> Domain<W> {
        let mut domain = self.domains[place(x, y)];
        for (layer, &mask) in self.layers.iter().enumerate() {
            let candidates = both(domain, mask);
            if domain::count(&candidates) < 2 {
                continue;
            }
            let chosen = self.choose(&candidates, x, y, fold(round_key, ((y * BLOCK_SIDE + x) * 16 + layer) as u32));
            domain = std::array::from_fn(|word| {
                domain[word] & !mask[word] | u32::from(chosen / 32 == word) << (chosen % 32)
            });
            if layer + 1 < self.layers.len() {
                domain = self.close(domain);
            }
        }
        domain
    }

    /// Draws one of `candidates` by weight. Halvings count from the fewest that any candidate has,
    /// so some candidate always keeps its whole weight.
    #[inline(always)]
    fn choose(&self, candidates: &Domain<W>, x: usize, y: usize, random: u32) -> usize {
        let bits = self.task.component.bits();
        let rows: [&[Choice]; 4] = [0, 1, ZONE_STRIDE, ZONE_STRIDE + 1].map(|corner| {
            &self.task.weights.choices[usize::from(self.zones[y * ZONE_STRIDE + x + corner]) * bits..][..bits]
        });
        let halvings = |bit: usize| (0..4).map(|corner| rows[corner][bit].halvings >> (8 * corner) & 0xff).sum::<u32>();
        let halved = |weight: u32, times: u32| weight >> times.min(31);

        let (mut fewest, mut total) = (u32::MAX, 0);
        domain::each(candidates, |bit| {
            let (own, before) = (halvings(bit), fewest);
            fewest = before.min(own);
            total = halved(total, before - fewest) + halved(rows[0][bit].weight, own - fewest);
        });
        // Rounding can leave the sum below a little short of `total`; the last class with weight takes the rest.
        let (target, mut sum, mut chosen) = (random % total, 0, 0);
        domain::each(candidates, |bit| {
            let weight = halved(rows[0][bit].weight, halvings(bit) - fewest);
            chosen = if weight > 0 && sum <= target { bit } else { chosen };
            sum += weight;
        });
        chosen
    }
}
