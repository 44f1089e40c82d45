//! Searches for backgrounds: small tilings that repeat legally.

use std::cmp::Reverse;

use crate::rules::{Background, Channel, Component, ComponentWeights, MAX_PERIOD};

const MOST_CANDIDATES: usize = 16;
/// Single cells may fill half the list, leaving room for patterns with more life in them.
const MOST_OF_ONE_CELL: usize = 8;
const MOST_OF_ONE_PERIOD: usize = 2;
/// Guesses for one period, so that a hopeless search ends.
const MOST_GUESSES: usize = 2000;

/// Small periods first, and within one the heaviest classes first.
pub(super) fn candidates(component: &Component, weights: &ComponentWeights) -> Vec<Background> {
    let mut periods: Vec<_> =
        (1..=MAX_PERIOD).flat_map(|height| (1..=MAX_PERIOD).map(move |width| [width, height])).collect();
    periods.sort_by_key(|[width, height]| (*width.max(height), width * height));
    let mut found = Vec::new();
    for period in periods {
        // Long periods are a last resort.
        if found.len() >= MOST_CANDIDATES || (period[0].max(period[1]) > 4 && !found.is_empty()) {
            break;
        }
        let most = found.len() + if period == [1, 1] { MOST_OF_ONE_CELL } else { MOST_OF_ONE_PERIOD };
        let mut search = Search { component, weights, period, guesses: 0, most, found: &mut found };
        search.descend(component.mask(0..component.bits()).repeat(period[0] * period[1]));
    }
    found
}

/// Whether it has a class for each layer of each cell, and repeats by the component's rules.
#[cfg(feature = "save")]
pub(super) fn is_legal(component: &Component, background: &Background) -> bool {
    let (Background { period, classes }, slices) = (background, &component.slices);
    let is_whole = period.iter().all(|side| (1..=crate::rules::MAX_NAMED_PERIOD).contains(side))
        && classes.len() == period[0] * period[1] * slices.len()
        && classes.iter().zip(slices.iter().cycle()).all(|(&class, slice)| usize::from(class) < slice.bits.len());
    let domain = |cell| {
        component.mask(background.at(cell).iter().zip(slices).map(|(&class, own)| own.bits.start + usize::from(class)))
    };
    let mut cells =
        (0..period[1]).flat_map(|y| (0..period[0]).map(move |x| crate::grid::Cell::new(x as i32, y as i32)));
    is_whole
        && cells.all(|cell| {
            component.outward.iter().chain(&component.inward).all(|channel| {
                let beside = domain(cell.offset(channel.offset[0], channel.offset[1]));
                beside.iter().zip(support(channel, &domain(cell))).all(|(word, allowed)| word & !allowed == 0)
            })
        })
}

/// Backtracking on a torus.
struct Search<'a> {
    component: &'a Component,
    weights: &'a ComponentWeights,
    period: [usize; 2],
    guesses: usize,
    most: usize,
    found: &'a mut Vec<Background>,
}

impl Search<'_> {
    /// `domains` holds each cell's words, one cell after another.
    fn descend(&mut self, mut domains: Vec<u32>) {
        self.propagate(&mut domains);
        let Component { words, slices, .. } = self.component;
        let mut options = Vec::new();
        for (cell, domain) in domains.chunks(*words).enumerate() {
            for slice in slices {
                let bits: Vec<_> = slice.bits.clone().filter(|bit| domain[bit / 32] >> (bit % 32) & 1 != 0).collect();
                if bits.is_empty() {
                    return;
                }
                options.push((cell, slice, bits));
            }
        }
        let Some((cell, slice, bits)) = options.iter_mut().find(|(_, _, bits)| bits.len() > 1) else {
            let classes = options.iter().map(|(_, slice, bits)| (bits[0] - slice.bits.start) as u16).collect();
            return self.keep(Background { period: self.period, classes });
        };
        bits.sort_by_key(|&bit| (self.weights.choices[bit].halvings, Reverse(self.weights.choices[bit].weight)));
        for &chosen in bits.iter() {
            if self.found.len() >= self.most || self.guesses >= MOST_GUESSES {
                return;
            }
            self.guesses += 1;
            let mut guess = domains.clone();
            slice
                .bits
                .clone()
                .filter(|&bit| bit != chosen)
                .for_each(|bit| guess[*cell * words + bit / 32] &= !(1 << (bit % 32)));
            self.descend(guess);
        }
    }

    /// Keeps a tiling unless a shorter period gives the same one.
    fn keep(&mut self, background: Background) {
        let [width, height] = self.period.map(|side| side as i32);
        let cells = || (0..height).flat_map(|y| (0..width).map(move |x| crate::grid::Cell::new(x, y)));
        let mut shifts = (1..width).map(|dx| (dx, 0)).chain((1..height).map(|dy| (0, dy)));
        if !shifts.any(|(dx, dy)| cells().all(|cell| background.at(cell) == background.at(cell.offset(dx, dy)))) {
            self.found.push(background);
        }
    }

    fn propagate(&self, domains: &mut [u32]) {
        let ([width, height], words) = (self.period, self.component.words);
        let mut pending: Vec<_> = (0..width * height).collect();
        while let Some(cell) = pending.pop() {
            for channel in self.component.outward.iter().chain(&self.component.inward) {
                let step = |from: usize, by: i32, side: usize| (from as i32 + by).rem_euclid(side as i32) as usize;
                let target = step(cell / width, channel.offset[1], height) * width
                    + step(cell % width, channel.offset[0], width);
                let support = support(channel, &domains[cell * words..][..words]);
                for (word, allowed) in domains[target * words..].iter_mut().zip(support) {
                    if *word & !allowed != 0 && !pending.contains(&target) {
                        pending.push(target);
                    }
                    *word &= allowed;
                }
            }
        }
    }
}

fn support(channel: &Channel, domain: &[u32]) -> Vec<u32> {
    let mut support = channel.untouched.clone();
    for (byte, value) in domain.iter().flat_map(|word| word.to_le_bytes()).enumerate().filter(|(_, value)| *value != 0)
    {
        let entry = &channel.table[(byte * 256 + usize::from(value)) * domain.len()..];
        support.iter_mut().zip(entry).for_each(|(sum, bits)| *sum |= bits);
    }
    support
}
