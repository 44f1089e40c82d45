//! Chooses the levels to learn from. A game's houses and caves are levels too, and do not belong in its overworld.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::levels::Found;
use super::painter::{Mark, Painter};
use crate::import::draft::Place;
use crate::pack::{PackError, Problem, suggest};

/// A level is like others if they have this share of what it is painted with.
const ALIKE: f64 = 0.4;
/// Any further level goes with the last group.
const MOST_GROUPS: usize = 16;
const MOST_NAMED: usize = 5;

/// How often each tile is painted.
#[derive(Default)]
struct Tally(FxHashMap<Mark, usize>);

impl Tally {
    fn add(&mut self, counts: impl Iterator<Item = (Mark, usize)>) {
        for (mark, count) in counts {
            *self.0.entry(mark).or_default() += count;
        }
    }

    /// The tiles but for the commonest, which is often just a backdrop.
    fn detail(&self) -> usize {
        self.0.values().sum::<usize>() - self.0.values().max().unwrap_or(&0)
    }

    fn is_like(&self, group: &Self) -> bool {
        let shared: usize = self.0.iter().filter(|(mark, _)| group.0.contains_key(mark)).map(|(_, count)| count).sum();
        shared as f64 >= ALIKE * self.0.values().sum::<usize>() as f64
    }
}

/// Keeps the group of levels with the same tiles that has most to learn from.
pub(super) fn keep_alike(levels: &mut Vec<Found>, painter: &Painter, notes: &mut Vec<Problem>) {
    let tally = |level: &Found| {
        let mut tally = Tally::default();
        tally.add(level.layers.iter().flat_map(|(layer, _)| painter.marks(layer)).map(|mark| (mark, 1)));
        tally
    };
    let mut tallies = Vec::from_iter(levels.iter().map(tally).enumerate());
    tallies.sort_by_cached_key(|(_, tally)| Reverse(tally.detail()));
    let mut groups = Vec::<Tally>::new();
    let mut group_of = vec![0; levels.len()];
    for (level, tally) in tallies {
        let group = groups.iter().position(|group| tally.is_like(group)).unwrap_or(groups.len().min(MOST_GROUPS - 1));
        groups.resize_with(groups.len().max(group + 1), Tally::default);
        groups[group].add(tally.0.into_iter());
        group_of[level] = group;
    }
    let best = (0..groups.len()).min_by_key(|&group| Reverse(groups[group].detail()));
    let mut group_of = group_of.into_iter();
    let others = Vec::from_iter(levels.extract_if(.., |_| group_of.next() != best));
    if let Some(first) = others.first() {
        let message = format!("the world is like {}, and not like {}, with other tiles", names(levels), names(&others));
        notes.push(first.place.problem(message, "choose levels with --subset A,B"));
    }
}

fn names(levels: &[Found]) -> String {
    let named = Vec::from_iter(levels.iter().take(MOST_NAMED).map(|level| format!("`{}`", level.name))).join(", ");
    match levels.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

pub(super) fn keep_named(levels: &mut Vec<Found>, wanted: &str, root: &Place) -> Result<(), PackError> {
    let wanted = BTreeSet::from_iter(wanted.split(',').map(str::trim));
    let known = BTreeSet::from_iter(levels.iter().map(|level| level.name.as_str()));
    if let Some(unknown) = wanted.difference(&known).next() {
        let fix = suggest(unknown, known.iter().copied());
        return Err(root.error(format!("there is no level `{unknown}` with visible tiles"), fix));
    }
    levels.retain(|level| wanted.contains(level.name.as_str()));
    Ok(())
}
