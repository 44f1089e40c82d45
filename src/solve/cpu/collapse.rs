//! Chooses cells and decides their tiles. `shaders/solve/collapse.wgsl` is the twin.
//!
//! `lattice` takes the same place in every sector, `scatter` each sector's cell with the fewest classes, and `sweep`
//! the open cells with the least `x + 4 * y`. `grow` spreads from what is decided, as textbook Wave Function Collapse does,
//! so that no cell is forced by distant choices.

use super::block::{RANKED, Wave};
use super::cells::{ROW, cell_at, lattice_place, place};
use super::domain::{self, both};
use super::propagate::close;
use crate::grid::BLOCK_SIDE;
use crate::hash::fold;
use crate::rules::Order;
use crate::simd::dispatch;
use crate::solve::{SCATTER_GAP, SECTOR_SIDE, SECTORS, SECTORS_ACROSS};

const NO_OFFER: u32 = u32::MAX;
/// What a round uses each of [`Wave::lists`] for.
const OFFERED: usize = 0;
const CHOSEN: usize = 1;

/// The cell that `grow` starts from where no earlier block lies around: one of the 16×16 in the middle.
fn grow_start(attempt_key: u32) -> (usize, usize) {
    (12 + (attempt_key & 15) as usize, 12 + (attempt_key >> 4 & 15) as usize)
}

/// The further cells that `grow` starts from if it has many starts: one in every eighth sector, on average.
fn many_starts(attempt_key: u32) -> impl Iterator<Item = (usize, usize)> {
    let hashes = (0..SECTORS).map(move |sector| (sector, fold(!attempt_key, sector as u32)));
    hashes.filter(|(_, hash)| hash >> 4 & 7 == 0).map(|(sector, hash)| offered_cell(sector, hash))
}

/// A cell's offer for its sector. The least rank wins, then the hash. The low bits name the cell, and make every offer
/// of a sector distinct.
#[inline(always)]
fn make_offer(x: usize, y: usize, rank: u32, round_key: u32) -> u32 {
    let tie = fold(!round_key, (y * BLOCK_SIDE + x) as u32) >> 15 << 4;
    rank << 21 | tie | (y % SECTOR_SIDE * SECTOR_SIDE + x % SECTOR_SIDE) as u32
}

#[inline(always)]
fn sector_of(x: usize, y: usize) -> usize {
    y / SECTOR_SIDE * SECTORS_ACROSS + x / SECTOR_SIDE
}

/// The cell that an offer names.
#[inline(always)]
fn offered_cell(sector: usize, offer: u32) -> (usize, usize) {
    let within = offer as usize & 15;
    (
        sector % SECTORS_ACROSS * SECTOR_SIDE + within % SECTOR_SIDE,
        sector / SECTORS_ACROSS * SECTOR_SIDE + within / SECTOR_SIDE,
    )
}

impl<const W: usize> Wave<'_, W> {
    pub(super) fn collapse(&mut self, order: Order, attempt_key: u32, round_key: u32, collapses: u32) {
        dispatch(
            #[inline(always)]
            || {
                // Each of these lists the chosen cells.
                match order {
                    Order::Lattice => self.lattice(attempt_key, collapses),
                    Order::Sweep => self.sweep(),
                    Order::Scatter => self.scatter(round_key),
                    Order::Grow => self.grow(attempt_key, round_key, collapses),
                }
                for index in 0..self.lists[CHOSEN].len {
                    let place = self.lists[CHOSEN].get(index);
                    self.decide(place, round_key);
                    self.wake_one(place);
                }
            },
        );
    }

    #[inline(always)]
    fn lattice(&mut self, attempt_key: u32, collapses: u32) {
        let ((left, top), mut len) = (lattice_place(attempt_key, collapses), 0);
        for y in (top..BLOCK_SIDE).step_by(SECTOR_SIDE).filter(|&y| self.open[y] != 0) {
            let (open, first) = (self.open[y] >> left, place(left, y));
            for x in (0..SECTORS_ACROSS).map(|sector| sector * SECTOR_SIDE) {
                self.lists[CHOSEN].set(len, first + x);
                len += (open >> x & 1) as usize;
            }
        }
        self.lists[CHOSEN].len = len;
    }

    #[inline(always)]
    fn sweep(&mut self) {
        let key = |y: usize| (self.open[y] != 0).then(|| self.open[y].trailing_zeros() as usize + SECTOR_SIDE * y);
        let front = (0..BLOCK_SIDE).filter_map(key).min().unwrap_or(0);
        self.lists[CHOSEN].len = 0;
        for y in front.saturating_sub(BLOCK_SIDE) / SECTOR_SIDE..=(front / SECTOR_SIDE).min(BLOCK_SIDE - 1) {
            let x = front - SECTOR_SIDE * y;
            self.lists[CHOSEN].push_if(place(x, y), self.open[y] >> x & 1 != 0);
        }
    }

    #[inline(always)]
    fn scatter(&mut self, round_key: u32) {
        self.lists[OFFERED].list(&self.open);
        for index in 0..self.lists[OFFERED].len {
            let place = self.lists[OFFERED].get(index);
            self.ranks[place] = domain::count(&self.domains[place]) as u16;
        }
        self.take_offers(round_key);
    }

    /// The ring counts as decided where earlier blocks made it. Growing from the background would spread its terrain
    /// over the world.
    #[inline(always)]
    fn grow(&mut self, attempt_key: u32, round_key: u32, collapses: u32) {
        let chunk = self.task.sources.chunk;
        if collapses == 0 {
            self.starts = [if chunk.x & 1 == 1 { 1 | 1 << (BLOCK_SIDE - 1) } else { 0 }; _];
            if chunk.y & 1 == 1 {
                self.starts[0] = ROW;
                self.starts[BLOCK_SIDE - 1] = ROW;
            }
            let further = self.task.strategy.has_many_starts.then(|| many_starts(attempt_key)).into_iter().flatten();
            for (x, y) in further.chain((chunk.pass() == 0).then(|| grow_start(attempt_key))) {
                self.starts[y] |= 1 << x;
            }
        }
        let (mut decided, mut front) = ([0; BLOCK_SIDE + 2], [0; BLOCK_SIDE]);
        for y in 0..BLOCK_SIDE {
            decided[y + 1] = !self.open[y] & ROW;
        }
        for y in 0..BLOCK_SIDE {
            let beside = decided[y] | decided[y + 2] | decided[y + 1] << 1 | decided[y + 1] >> 1;
            front[y] = self.open[y] & (beside | self.starts[y]);
        }
        let [offered, unranked] = &mut self.lists;
        offered.list(&front);
        let mut count = 0;
        for place in (0..offered.len).map(|index| offered.get(index)) {
            unranked.set(count, place);
            count += usize::from(self.states[place] & RANKED == 0);
        }
        for place in (0..count).map(|index| unranked.get(index)) {
            // A cell is ranked by its lowest open layer.
            let ((x, y), mut candidates) = (cell_at(place), self.domains[place]);
            for &mask in &self.layers {
                candidates = both(self.domains[place], mask);
                if domain::count(&candidates) > 1 {
                    break;
                }
            }
            self.ranks[place] = self.odds.rank(&candidates, x, y);
            self.states[place] |= RANKED;
        }
        self.take_offers(round_key);
    }

    /// Chooses the best of each sector's offered cells, by their ranks, unless a better one lies near it.
    #[inline(always)]
    fn take_offers(&mut self, round_key: u32) {
        let [offered, chosen] = &mut self.lists;
        let mut offers = [NO_OFFER; SECTORS.next_power_of_two()];
        for place in (0..offered.len).map(|index| offered.get(index)) {
            let (x, y) = cell_at(place);
            let best = &mut offers[sector_of(x, y) % SECTORS.next_power_of_two()];
            *best = make_offer(x, y, self.ranks[place].into(), round_key).min(*best);
        }
        // The list's cells have had their say, so it now takes the sectors.
        let (sectors, mut count, mut len) = (offered, 0, 0);
        for (sector, &offer) in offers[..SECTORS].iter().enumerate() {
            sectors.set(count, sector);
            count += usize::from(offer != NO_OFFER);
        }
        for sector in (0..count).map(|index| sectors.get(index)) {
            let (x, y) = offered_cell(sector, offers[sector]);
            // Along each axis, the gap reaches into just one other sector, unless the block ends there.
            let other = |v: usize| {
                if v % SECTOR_SIDE < SCATTER_GAP {
                    v.saturating_sub(SCATTER_GAP)
                } else {
                    (v + SCATTER_GAP).min(BLOCK_SIDE - 1)
                }
            };
            let beats = |other_x: usize, other_y: usize| {
                let rival = offers[sector_of(other_x, other_y) % SECTORS.next_power_of_two()];
                let rival_x = other_x / SECTOR_SIDE * SECTOR_SIDE + rival as usize % SECTOR_SIDE;
                let rival_y = other_y / SECTOR_SIDE * SECTOR_SIDE + rival as usize / SECTOR_SIDE % SECTOR_SIDE;
                (rival < offers[sector]) & (rival_x.abs_diff(x) <= SCATTER_GAP) & (rival_y.abs_diff(y) <= SCATTER_GAP)
            };
            chosen.set(len, place(x, y));
            len += usize::from(!(beats(other(x), y) | beats(x, other(y)) | beats(other(x), other(y))));
        }
        chosen.len = len;
    }

    /// Leaves one class in each layer of a cell, from the bottom up.
    #[inline(always)]
    fn decide(&mut self, place: usize, round_key: u32) {
        let (mut domain, (x, y)) = (self.domains[place], cell_at(place));
        for (layer, &mask) in self.layers.iter().enumerate() {
            let candidates = both(domain, mask);
            if domain::count(&candidates) < 2 {
                continue;
            }
            let chosen =
                self.odds.choose(&candidates, x, y, fold(round_key, ((y * BLOCK_SIDE + x) * 16 + layer) as u32));
            for word in 0..W {
                domain[word] = domain[word] & !mask[word] | u32::from(chosen / 32 == word) << (chosen % 32);
            }
            if layer + 1 < self.layers.len() {
                domain = close(&self.inward, domain);
            }
        }
        self.domains[place] = domain;
    }
}

const _: () = assert!(2 * SCATTER_GAP == SECTOR_SIDE);
