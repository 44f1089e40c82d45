//! Finds the tiles of a layer that are variants of each other, and those that fill areas.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::example::{EMPTY, Frame, Layer, SIDES};

/// How far apart the mean colours of variants may be, and those of the tiles of a pattern that repeats.
const ALIKE: f32 = 36.0;
const ALIKE_IN_PATTERN: f32 = 16.0;
const LONGEST_PERIOD: usize = 4;
const LEAST_AREA_CELLS: usize = 9;

/// A kind is a tile with its variants, and is known by the commonest of them.
#[derive(Clone)]
pub(super) struct Kinds {
    /// For each tile.
    pub of: Vec<usize>,
    /// For each kind that fills areas, alone or in a pattern with others: the first kind of those.
    pub areas: Vec<Option<usize>>,
}

impl Kinds {
    /// Each tile on its own.
    pub fn apart(layer: &Layer) -> Self {
        Self { of: (0..layer.tiles.len()).collect(), areas: vec![None; layer.tiles.len()] }
    }

    pub fn new(frame: &Frame, layer: &Layer) -> Self {
        let mut kinds = Self::apart(layer);
        kinds.merge_variants(frame, layer);
        kinds.find_areas(frame, layer);
        kinds
    }

    /// A tile that has itself as a neighbour takes in those that are strewn among it.
    fn merge_variants(&mut self, frame: &Frame, layer: &Layer) {
        // For each tile and each of its neighbours, how often that lies on each side.
        let mut neighbours = vec![BTreeMap::<usize, [usize; 4]>::new(); layer.tiles.len()];
        for cell in frame.cells() {
            for (side, other) in (0..4).filter_map(|side| Some((side, frame.step(cell, SIDES[side])?))) {
                neighbours[layer.cells[cell]].entry(layer.cells[other]).or_default()[side] += 1;
            }
        }
        let mut order = Vec::from_iter((0..layer.tiles.len()).filter(|&tile| tile != EMPTY));
        order.sort_by_key(|&tile| Reverse(layer.tiles[tile].count));
        for (rank, &host) in order.iter().enumerate() {
            let own = neighbours[host].get(&host).copied().unwrap_or_default();
            if self.of[host] != host || own.contains(&0) {
                continue;
            }
            let mut within: usize = own.iter().sum();
            loop {
                let before = within;
                for &guest in &order[rank + 1..] {
                    let hosts = neighbours[guest].iter().filter(|(other, _)| self.of[**other] == host);
                    let sides: [usize; 4] = std::array::from_fn(|side| hosts.clone().map(|(_, own)| own[side]).sum());
                    let alone = neighbours[guest].get(&guest).map_or(0, |own| own.iter().sum());
                    let (mixed, all) =
                        (sides.iter().sum::<usize>(), neighbours[guest].values().flatten().sum::<usize>());
                    // Tiles that are mixed at random meet as often as the mean of how often each meets itself.
                    let is_mixed = !sides.contains(&0) && 4 * mixed * mixed >= within * alone;
                    let is_strewn = 2 * mixed >= all && 10 * alone <= 3 * all;
                    if self.of[guest] == guest
                        && is_mixed
                        && (is_strewn || layer.tiles[guest].look.apart(&layer.tiles[host].look) < ALIKE)
                    {
                        self.of[guest] = host;
                        within += 2 * mixed + alone;
                    }
                }
                if within == before {
                    break;
                }
            }
        }
    }

    fn find_areas(&mut self, frame: &Frame, layer: &Layer) {
        let kind = |cell: usize| self.of[layer.cells[cell]];
        let (mut firsts, mut is_filled) = (Vec::from_iter(0..self.of.len()), vec![false; layer.cells.len()]);
        for period in 1..=LONGEST_PERIOD {
            let side = 2 * period;
            for cell in frame.cells() {
                let is_repeated = |by| frame.step(cell, by).is_some_and(|other| kind(other) == kind(cell));
                if period > 1 && is_filled[cell] || !is_repeated([period as i32, 0]) || !is_repeated([0, period as i32])
                {
                    continue;
                }
                let Some(window) = frame.window(cell, side) else { continue };
                let repeats = |(at, &own): (usize, &usize)| {
                    kind(own) == kind(window[at / side % period * side + at % side % period])
                        && layer.tiles[kind(own)].look.apart(&layer.tiles[kind(cell)].look) < ALIKE_IN_PATTERN
                };
                if window.iter().enumerate().all(repeats) {
                    for &own in &window {
                        is_filled[own] = true;
                        let [from, to] = [firsts[kind(own)], firsts[kind(cell)]];
                        if from != to {
                            firsts.iter_mut().filter(|first| **first == from).for_each(|first| *first = to);
                        }
                    }
                }
            }
        }
        let mut counts = vec![[0; 2]; self.of.len()];
        for cell in frame.cells() {
            counts[firsts[kind(cell)]][usize::from(is_filled[cell])] += 1;
        }
        let is_area = |&first: &usize| counts[first][1] >= LEAST_AREA_CELLS && 2 * counts[first][1] >= counts[first][0];
        self.areas = firsts.iter().map(|&first| Some(first).filter(is_area)).collect();
    }

    /// The area that a tile belongs to.
    pub fn area_of(&self, tile: usize) -> Option<usize> {
        self.areas[self.of[tile]]
    }
}
