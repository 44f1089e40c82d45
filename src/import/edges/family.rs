//! Picks, from the tiles that could show each pattern of two terrains, one for each so that their edges agree.

use super::swatch::{Rgba, SIDE, Swatch, average, seam};

/// How many tiles are tried for each pattern.
const MOST_CANDIDATES: usize = 24;
/// A family is drawn together, so each cell away from it counts against a tile, up to [`FAR`].
const COST_PER_CELL: u32 = 3;
const FAR: u32 = 8;

/// A tile that could show a pattern.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub tile: &'a Swatch,
    /// A bit for each corner, or for each side.
    pub pattern: usize,
    /// How far it is from the grounds that it should continue.
    pub cost: u32,
    /// What crosses each side, unless only ground does. Facing sides with the same crossing must agree.
    pub crossings: [Option<bool>; 4],
}

pub(super) struct Family<'a> {
    pub members: Vec<Candidate<'a>>,
    /// The members' average.
    pub cost: u32,
}

impl Family<'_> {
    /// Higher is better.
    pub fn merit(&self) -> i64 {
        4 * self.members.len() as i64 - i64::from(self.cost)
    }
}

struct Entry<'a> {
    candidate: Candidate<'a>,
    edges: [[Rgba; SIDE]; 4],
}

impl Entry<'_> {
    /// The worst of the seams that two tiles could have, if they could have any.
    fn seam(&self, other: &Self) -> Option<u32> {
        let crossings = self.candidate.crossings;
        let meets = |&side: &usize| crossings[side].is_some() && crossings[side] == other.candidate.crossings[side ^ 2];
        (0..4).filter(meets).map(|side| seam(&self.edges[side], &other.edges[side ^ 2])).max()
    }
}

/// The best family that has all the patterns of some list in `needed`, and no seam past `tolerance`.
pub(super) fn best<'a>(mut candidates: Vec<Candidate<'a>>, needed: &[&[usize]], tolerance: u32) -> Option<Family<'a>> {
    let suffices = |tiles: &[Candidate]| {
        needed.iter().any(|list| list.iter().all(|&pattern| tiles.iter().any(|tile| tile.pattern == pattern)))
    };
    if !suffices(&candidates) {
        return None;
    }
    candidates.sort_by_key(|candidate| candidate.cost);
    let mut counts = [0; 16];
    let mut entries = Vec::new();
    for candidate in candidates {
        let entry = Entry { candidate, edges: [0, 1, 2, 3].map(|side| candidate.tile.edge(side)) };
        if counts[candidate.pattern] < MOST_CANDIDATES && entry.seam(&entry).is_none_or(|own| own <= tolerance) {
            counts[candidate.pattern] += 1;
            entries.push(entry);
        }
    }
    let seeds = entries.iter().rev().filter(|entry| entry.candidate.pattern == needed[0][0]);
    let families = seeds.map(|seed| grow(seed, &entries, tolerance));
    families.filter(|family| suffices(&family.members)).max_by_key(Family::merit)
}

/// Adds the tile that fits best, until none fits.
fn grow<'a>(seed: &Entry<'a>, entries: &[Entry<'a>], tolerance: u32) -> Family<'a> {
    struct Open<'b, 'a> {
        entry: &'b Entry<'a>,
        /// Its worst with any member.
        seam: Option<u32>,
        /// To the nearest member.
        cells: u32,
    }
    let mut open = Vec::from_iter(entries.iter().map(|entry| Open { entry, seam: None, cells: FAR }));
    let mut members = Vec::new();
    let mut next = Some((seed, seed.candidate.cost));
    while let Some((newest, cost)) = next {
        members.push(Candidate { cost, ..newest.candidate });
        open.retain_mut(|own| {
            let [a, b] = [own.entry, newest].map(|entry| entry.candidate.tile.cell);
            own.cells = own.cells.min(a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]));
            own.seam = own.seam.max(own.entry.seam(newest));
            own.entry.candidate.pattern != newest.candidate.pattern && own.seam.is_none_or(|seam| seam <= tolerance)
        });
        let cost = |own: &Open| Some(own.entry.candidate.cost + own.seam? / 2 + COST_PER_CELL * own.cells);
        next = open.iter().filter_map(|own| Some((own.entry, cost(own)?))).min_by_key(|&(_, cost)| cost);
    }
    Family { cost: average(members.iter().map(|member| member.cost)), members }
}
