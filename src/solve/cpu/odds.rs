//! Weighs the candidates of a cell, to draw one or to rank the cell. `shaders/solve/collapse.wgsl` is the twin.
//!
//! The rounding of a draw's running total is part of the result.

use super::domain::{self, Domain};
use crate::fields::{BlockZones, ZONE_STRIDE};
use crate::rules::{Choice, Component, ComponentWeights};
use crate::simd::count_at_most;
use crate::solve::log_64ths;

/// The entries of a cache at first. Setting up more would cost an easy block more than it gains.
const FIRST_ENTRIES: usize = 64;
const MOST_ENTRIES: usize = 4096;
/// A draw among at most this many candidates needs no loop.
const LISTED: usize = 8;
const UNRANKED: u16 = u16::MAX;

#[inline(always)]
fn halved(weight: u32, times: u32) -> u32 {
    weight >> times.min(31)
}

/// The choices of the zones at a cell's four corners.
struct CornerChoices<'a>([&'a [Choice]; 4]);

impl<'a> CornerChoices<'a> {
    #[inline(always)]
    fn new(all: &'a [Choice], bits: usize, zones: [u16; 4]) -> Self {
        let of = |corner: usize| &all[usize::from(zones[corner]) * bits..][..bits];
        Self([of(0), of(1), of(2), of(3)])
    }

    #[inline(always)]
    fn halvings(&self, bit: usize) -> u32 {
        (0..4).map(|corner| self.0[corner][bit].halvings >> (8 * corner) & 0xff).sum()
    }

    /// Halvings count from the `fewest` that any candidate has, so one always keeps its whole weight.
    #[inline(always)]
    fn weight(&self, bit: usize, fewest: u32) -> u32 {
        halved(self.0[0][bit].weight, self.halvings(bit) - fewest)
    }
}

/// The weights of some candidates between four zones.
#[derive(Clone, Copy)]
struct Odds<const W: usize> {
    candidates: Domain<W>,
    zones: u64,
    fewest: u32,
    total: u32,
    rank: u16,
    /// Those that have weight, each with the sum before it, if `is_listed`.
    classes: [u16; LISTED],
    sums: [u32; LISTED],
    is_listed: bool,
}

impl<const W: usize> Odds<W> {
    const EMPTY: Self = Self {
        candidates: [0; W],
        zones: 0,
        fewest: u32::MAX,
        total: 0,
        rank: UNRANKED,
        classes: [0; _],
        sums: [u32::MAX; _],
        is_listed: false,
    };

    #[inline(always)]
    fn new(candidates: &Domain<W>, zones: u64, choices: &CornerChoices) -> Self {
        let mut odds = Self { candidates: *candidates, zones, ..Self::EMPTY };
        for bit in domain::bits(candidates) {
            let fewest = odds.fewest.min(choices.halvings(bit));
            odds.total = halved(odds.total, odds.fewest - fewest) + choices.weight(bit, fewest);
            odds.fewest = fewest;
        }
        odds
    }

    /// The rank is a logarithm of the entropy, so that the tiny entropies of rare tiles still differ in 11 bits.
    #[inline(always)]
    fn find_rank(&mut self, choices: &CornerChoices) {
        // This keeps the sum within 32 bits.
        let (total, shift) = (self.total, self.total.ilog2().saturating_sub(18));
        let mut sum = 0;
        for bit in domain::bits(&self.candidates) {
            let weight = choices.weight(bit, self.fewest);
            sum += (weight >> shift) * (log_64ths(total) - log_64ths(weight.clamp(1, total)));
        }
        self.rank = log_64ths(sum / (total >> (shift + 8)).max(1) + 1) as u16;
    }

    /// Rounding can leave the sum a little short of `total`; the last class with weight takes the rest.
    /// It lists the candidates on the way, if they are few.
    #[inline(always)]
    fn search(&mut self, choices: &CornerChoices, target: u32) -> usize {
        let (mut sum, mut chosen, mut count) = (0, 0, 0);
        let (mut classes, mut sums) = ([0; LISTED + 1], [u32::MAX; LISTED + 1]);
        for bit in domain::bits(&self.candidates) {
            let weight = choices.weight(bit, self.fewest);
            chosen = if weight > 0 && sum <= target { bit } else { chosen };
            classes[count.min(LISTED)] = bit as u16;
            sums[count.min(LISTED)] = if weight > 0 { sum } else { u32::MAX };
            count += usize::from(weight > 0);
            sum += weight;
        }
        self.classes.copy_from_slice(&classes[..LISTED]);
        self.sums.copy_from_slice(&sums[..LISTED]);
        self.is_listed = count <= LISTED;
        chosen
    }
}

/// Remembers the latest odds, since many cells of a block have the same.
pub(super) struct OddsCache<'a, const W: usize> {
    choices: &'a [Choice],
    bits: usize,
    zones: &'a BlockZones,
    /// See [`ComponentWeights::cornered`].
    cornered: Domain<W>,
    /// Empty until a cell is open.
    entries: Vec<Odds<W>>,
    /// Since it last grew.
    misses: usize,
}

impl<'a, const W: usize> OddsCache<'a, W> {
    pub fn new(component: &Component, weights: &'a ComponentWeights, zones: &'a BlockZones) -> Self {
        let cornered = std::array::from_fn(|word| weights.cornered[word]);
        Self { choices: &weights.choices, bits: component.bits(), zones, cornered, entries: Vec::new(), misses: 0 }
    }

    /// The odds in a cell, and a way to its choices.
    #[inline(always)]
    fn find(&mut self, candidates: &Domain<W>, x: usize, y: usize) -> (&mut Odds<W>, impl Fn() -> CornerChoices<'a>) {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        if self.misses >= 2 * self.entries.len() && self.entries.len() < MOST_ENTRIES {
            self.grow();
        }
        let corners = &self.zones[y * ZONE_STRIDE + x..][..ZONE_STRIDE + 2];
        let corners = match domain::same(&domain::both(*candidates, self.cornered), &[0; W]) {
            true => [corners[0]; 4],
            false => [corners[0], corners[1], corners[ZONE_STRIDE], corners[ZONE_STRIDE + 1]],
        };
        let (zones, all, bits) = (bytemuck::cast::<_, u64>(corners), self.choices, self.bits);
        let choices = move || CornerChoices::new(all, bits, corners);
        let hash = (domain::digest(candidates) ^ zones.wrapping_mul(SPREAD)).wrapping_mul(SPREAD);
        let index = (hash >> (64 - MOST_ENTRIES.ilog2())) as usize & (self.entries.len() - 1);
        let odds = &mut self.entries[index];
        if odds.zones != zones || !domain::same(&odds.candidates, candidates) {
            *odds = Odds::new(candidates, zones, &choices());
            self.misses += 1;
        }
        (odds, choices)
    }

    /// Copies of the old entries fill it, so each is still where its hash leads.
    #[cold]
    fn grow(&mut self) {
        self.entries = if self.entries.is_empty() { vec![Odds::EMPTY; FIRST_ENTRIES] } else { self.entries.repeat(4) };
        self.misses = 0;
    }

    /// Ranks a cell by the weighted entropy of some candidates.
    #[inline(always)]
    pub fn rank(&mut self, candidates: &Domain<W>, x: usize, y: usize) -> u16 {
        let (odds, choices) = self.find(candidates, x, y);
        if odds.rank == UNRANKED {
            odds.find_rank(&choices());
        }
        odds.rank
    }

    /// Draws one of some candidates by weight.
    #[inline(always)]
    pub fn choose(&mut self, candidates: &Domain<W>, x: usize, y: usize, random: u32) -> usize {
        let (odds, choices) = self.find(candidates, x, y);
        let target = random % odds.total;
        if !odds.is_listed {
            return odds.search(&choices(), target);
        }
        // The first sum is 0.
        odds.classes[(count_at_most(&odds.sums, target) - 1) % LISTED].into()
    }
}
