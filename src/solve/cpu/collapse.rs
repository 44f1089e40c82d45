//! Chooses cells and decides their tiles. `shaders/solve/collapse.wgsl` is the twin.
//!
//! `lattice` takes the same place in every sector, `scatter` each sector's cell with the fewest classes, and `sweep`
//! the open cells with the least `x + 4 * y`. `grow` spreads from what is decided, as textbook Wave Function Collapse does,
//! so that no cell is forced by distant choices. The rounding of a draw's running total is part of the result.

use super::block::{ROW, Wave, bits, place};
use super::domain::{self, Domain, both};
use crate::fields::ZONE_STRIDE;
use crate::grid::BLOCK_SIDE;
use crate::hash::fold;
use crate::rules::{Choice, Order};
use crate::solve::{SCATTER_GAP, SECTOR_SIDE, SECTORS, SECTORS_ACROSS, log_64ths};

const NO_OFFER: u32 = u32::MAX;

/// The place in every sector that a lattice round collapses. Successive places lie far apart,
/// and the first four fix every corner of a terrain.
fn lattice_place(attempt_key: u32, collapses: u32) -> (usize, usize) {
    let (coarse, fine) = (collapses & 3, collapses >> 2 & 3);
    let x = ((coarse ^ coarse >> 1) & 1) * 2 + ((fine ^ fine >> 1) & 1);
    let y = (coarse & 1) * 2 + (fine & 1);
    (((x + (attempt_key & 3)) & 3) as usize, ((y + (attempt_key >> 2 & 3)) & 3) as usize)
}

/// The cell that `grow` starts from where no earlier block lies around: one of the 16×16 in the middle.
fn grow_start(attempt_key: u32) -> (usize, usize) {
    (12 + (attempt_key & 15) as usize, 12 + (attempt_key >> 4 & 15) as usize)
}

/// The further cells that `grow` starts from if it has many starts: one in every eighth sector, on average.
fn many_starts(attempt_key: u32) -> impl Iterator<Item = (usize, usize)> {
    let hashes = (0..SECTORS).map(move |sector| (sector, fold(!attempt_key, sector as u32)));
    hashes.filter(|(_, hash)| hash >> 4 & 7 == 0).map(|(sector, hash)| offered_cell(sector, hash))
}

#[inline(always)]
fn halved(weight: u32, times: u32) -> u32 {
    weight >> times.min(31)
}

/// The choices of the zones at a cell's four corners.
struct CornerChoices<'a>([&'a [Choice]; 4]);

/// The weights of some candidates. Halvings count from the fewest that any has, so one always keeps its whole weight.
struct Tally {
    fewest: u32,
    total: u32,
}

impl CornerChoices<'_> {
    #[inline(always)]
    fn weight(&self, bit: usize) -> u32 {
        self.0[0][bit].weight
    }

    #[inline(always)]
    fn halvings(&self, bit: usize) -> u32 {
        (0..4).map(|corner| self.0[corner][bit].halvings >> (8 * corner) & 0xff).sum()
    }

    #[inline(always)]
    fn tally<const W: usize>(&self, candidates: &Domain<W>) -> Tally {
        let mut tally = Tally { fewest: u32::MAX, total: 0 };
        domain::each(candidates, |bit| {
            let own = self.halvings(bit);
            let fewest = tally.fewest.min(own);
            let weight = halved(self.weight(bit), own - fewest);
            tally = Tally { fewest, total: halved(tally.total, tally.fewest - fewest) + weight };
        });
        tally
    }
}

/// Enters a cell's offer for its sector. The least rank wins, then the hash. The low bits name the cell, and make every
/// offer of a sector distinct.
#[inline(always)]
fn make_offer(offers: &mut [u32; SECTORS], x: usize, y: usize, rank: u32, round_key: u32) {
    let sector = y / SECTOR_SIDE * SECTORS_ACROSS + x / SECTOR_SIDE;
    let tie = fold(!round_key, (y * BLOCK_SIDE + x) as u32) >> 15 << 4;
    let offer = rank << 21 | tie | (y % SECTOR_SIDE * SECTOR_SIDE + x % SECTOR_SIDE) as u32;
    offers[sector] = offers[sector].min(offer);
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
            Order::Grow => self.grow(attempt_key, round_key),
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
        let mut offers = [NO_OFFER; SECTORS];
        for y in 0..BLOCK_SIDE {
            for x in bits(self.open[y + 1] >> 1) {
                make_offer(&mut offers, x, y, domain::count(&self.domains[place(x, y)]), round_key);
            }
        }
        self.take_offers(&offers, round_key);
    }

    /// The ring counts as decided where earlier blocks made it. Growing from the background would spread its terrain
    /// over the world.
    #[inline(always)]
    fn grow(&mut self, attempt_key: u32, round_key: u32) {
        let chunk = self.task.sources.chunk;
        let ring_columns = if chunk.x & 1 == 1 { 1 | 2 << BLOCK_SIDE } else { 0 };
        let ring_row = if chunk.y & 1 == 1 { ROW } else { 0 };
        let decided = |row: usize| if (1..=BLOCK_SIDE).contains(&row) { !self.open[row] & ROW } else { ring_row };
        let mut starts = [0; BLOCK_SIDE];
        let further = self.task.strategy.has_many_starts.then(|| many_starts(attempt_key)).into_iter().flatten();
        for (x, y) in further.chain((chunk.pass() == 0).then(|| grow_start(attempt_key))) {
            starts[y] |= 2_u64 << x;
        }
        let mut offers = [NO_OFFER; SECTORS];
        for (y, start) in starts.into_iter().enumerate() {
            let own = decided(y + 1) | ring_columns;
            let beside = decided(y) | decided(y + 2) | own << 1 | own >> 1 | start;
            for x in bits((self.open[y + 1] & beside) >> 1) {
                make_offer(&mut offers, x, y, self.entropy(x, y), round_key);
            }
        }
        self.take_offers(&offers, round_key);
    }

    /// Ranks an open cell by the weighted entropy of its lowest open layer. The rank is a logarithm, so that the tiny
    /// entropies of rare tiles still differ in 11 bits.
    #[inline(always)]
    fn entropy(&self, x: usize, y: usize) -> u32 {
        let mut layers = self.layers.iter().map(|&mask| both(self.domains[place(x, y)], mask));
        let Some(candidates) = layers.find(|candidates| domain::count(candidates) > 1) else { return 0 };
        let choices = self.corner_choices(x, y);
        let Tally { fewest, total } = choices.tally(&candidates);
        // This keeps the sum within 32 bits.
        let shift = total.ilog2().saturating_sub(18);
        let mut sum = 0;
        domain::each(&candidates, |bit| {
            let weight = halved(choices.weight(bit), choices.halvings(bit) - fewest);
            sum += (weight >> shift) * (log_64ths(total) - log_64ths(weight.clamp(1, total)));
        });
        log_64ths(sum / (total >> (shift + 8)).max(1) + 1)
    }

    /// Decides each offered cell that has no better one near it.
    #[inline(always)]
    fn take_offers(&mut self, offers: &[u32; SECTORS], round_key: u32) {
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

    #[inline(always)]
    fn corner_choices(&self, x: usize, y: usize) -> CornerChoices<'_> {
        let bits = self.task.component.bits();
        CornerChoices([0, 1, ZONE_STRIDE, ZONE_STRIDE + 1].map(|corner| {
            &self.task.weights.choices[usize::from(self.zones[y * ZONE_STRIDE + x + corner]) * bits..][..bits]
        }))
    }

    /// Draws one of `candidates` by weight.
    #[inline(always)]
    fn choose(&self, candidates: &Domain<W>, x: usize, y: usize, random: u32) -> usize {
        let choices = self.corner_choices(x, y);
        let Tally { fewest, total } = choices.tally(candidates);
        // Rounding can leave the sum below a little short of `total`; the last class with weight takes the rest.
        let (target, mut sum, mut chosen) = (random % total, 0, 0);
        domain::each(candidates, |bit| {
            let weight = halved(choices.weight(bit), choices.halvings(bit) - fewest);
            chosen = if weight > 0 && sum <= target { bit } else { chosen };
            sum += weight;
        });
        chosen
    }
}
