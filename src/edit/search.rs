//! Searches for legal tiles around a pin, and keeps as many of the old ones as it can.
//!
//! This is a depth-first search that keeps every link consistent. A *slot* is one layer of one cell.
//!
//! It heeds every link as authored, those of layers that follow included. `drift` counts on what it reads of the ring,
//! and on the order of its first attempt.

use fixedbitset::Block as Word;

use super::Column;
use super::replacement::pick;
use crate::grid::Cell;
use crate::hash::{fold, fold_xy};
use crate::rules::{KindLink, Kinds, TileId};
use crate::solve::Settings;

const WORD_BITS: usize = Word::BITS as usize;
/// The first attempt keeps old tiles from the rim inward, which changes the fewest. The others grow outward from the pin.
const ATTEMPTS: u32 = 4;
/// The choices that one attempt may take back.
const MOST_RETREATS: u32 = 400;

/// A tile that has to stand in a layer of a cell. It can be placed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    pub cell: Cell,
    pub layer: usize,
    pub tile: TileId,
}

pub(super) struct Solution {
    pub changes: Vec<(Cell, Column)>,
    /// The attempt that found it, from 0.
    pub attempt: u32,
}

pub(super) enum Failure {
    /// The links rule out the demand before any choice is made.
    Impossible,
    /// No attempt found a way.
    GaveUp,
}

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    /// Row by row.
    place: usize,
    layer: usize,
}

/// The cells within a radius of a demand, and a fixed ring around them.
pub(super) struct Square<'a> {
    settings: &'a Settings,
    kinds: &'a Kinds,
    demand: Demand,
    radius: u32,
    side: usize,
    old: Vec<Column>,
    /// Where each layer's words start among those of a cell, and lastly their number.
    starts: Vec<usize>,
    domains: Vec<Word>,
    /// Each word of `domains` that has changed, with what it was before.
    trail: Vec<(usize, Word)>,
    pending: std::collections::VecDeque<Slot>,
}

fn ones(words: &[Word]) -> impl Iterator<Item = usize> + Clone {
    words.iter().enumerate().flat_map(|(at, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| at * WORD_BITS + rest.trailing_zeros() as usize)
    })
}

impl<'a> Square<'a> {
    pub fn new(settings: &'a Settings, demand: Demand, radius: u32, column: impl FnMut(Cell) -> Column) -> Self {
        let (kinds, mut starts) = (settings.rules.kinds(), vec![0]);
        for layer in &kinds.layers {
            starts.push(starts[starts.len() - 1] + layer.members.len().div_ceil(WORD_BITS));
        }
        let side = 2 * radius as usize + 3;
        let domains = vec![0; side * side * starts[kinds.layers.len()]];
        let mut square = Self {
            settings,
            kinds,
            demand,
            radius,
            side,
            old: Vec::new(),
            starts,
            domains,
            trail: Vec::new(),
            pending: Default::default(),
        };
        square.old = (0..side * side).map(|place| square.cell(place)).map(column).collect();
        square
    }

    fn cell(&self, place: usize) -> Cell {
        let [x, y] = [place % self.side, place / self.side].map(|at| at as i32 - self.radius as i32 - 1);
        self.demand.cell.offset(x, y)
    }

    fn slot_of(&self, demand: Demand) -> Slot {
        let first = self.cell(0);
        Slot {
            place: (demand.cell.y - first.y) as usize * self.side + (demand.cell.x - first.x) as usize,
            layer: demand.layer,
        }
    }

    fn distance(&self, place: usize) -> u32 {
        self.cell(place).distance(self.demand.cell)
    }

    fn words(&self, slot: Slot) -> std::ops::Range<usize> {
        let first = slot.place * self.starts[self.kinds.layers.len()];
        first + self.starts[slot.layer]..first + self.starts[slot.layer + 1]
    }

    fn kind(&self, tile: TileId) -> usize {
        self.kinds.of_tile[tile.index()].map_or(0, |(kind, _)| kind)
    }

    fn old_tile(&self, slot: Slot) -> TileId {
        TileId(self.old[slot.place][slot.layer])
    }

    fn allows(&self, slot: Slot, tile: TileId) -> bool {
        let kind = self.kind(tile);
        self.domains[self.words(slot).start + kind / WORD_BITS] >> (kind % WORD_BITS) & 1 != 0
    }

    /// Takes the bits of `lost(word)` from each word of a domain. Returns whether any kind is left.
    fn narrow(&mut self, slot: Slot, lost: impl Fn(usize) -> Word) -> bool {
        let before = self.trail.len();
        for (word, at) in self.words(slot).enumerate() {
            if self.domains[at] & lost(word) != 0 {
                self.trail.push((at, self.domains[at]));
                self.domains[at] &= !lost(word);
            }
        }
        self.pending.extend((self.trail.len() > before).then_some(slot));
        self.domains[self.words(slot)].iter().any(|&word| word != 0)
    }

    /// Leaves only a tile's kind in a slot or, with `keeps` false, all the others.
    fn decide(&mut self, slot: Slot, tile: TileId, keeps: bool) -> bool {
        let kind = self.kind(tile);
        let own = |word| Word::from(word == kind / WORD_BITS) << (kind % WORD_BITS);
        self.narrow(slot, |word| if keeps { !own(word) } else { own(word) })
    }

    /// A link that only pins heed stays broken where it already was, unless that is at the pin itself.
    fn is_excused(&self, link: &KindLink, from: Slot, to: Slot) -> bool {
        ![from, to].contains(&self.slot_of(self.demand))
            && !link.allowed[self.kind(self.old_tile(from))][self.kind(self.old_tile(to))]
    }

    /// Returns false at a contradiction.
    fn propagate(&mut self) -> bool {
        let (kinds, mut lost) = (self.kinds, Vec::new());
        while let Some(slot) = self.pending.pop_front() {
            let (column, row) = (slot.place % self.side, slot.place / self.side);
            let bytes = self.domains[self.words(slot).start].to_le_bytes();
            for link in &kinds.layers[slot.layer].links {
                let x = column.wrapping_add_signed(link.offset[0] as isize);
                let y = row.wrapping_add_signed(link.offset[1] as isize);
                let target = Slot { place: y.wrapping_mul(self.side).wrapping_add(x), layer: link.to };
                if x.max(y) >= self.side || !link.is_rule && self.is_excused(link, slot, target) {
                    continue;
                }
                if !link.by_bytes.is_empty() {
                    let support =
                        link.by_bytes.iter().zip(bytes).fold(0, |sum, (table, byte)| sum | table[usize::from(byte)]);
                    if self.domains[self.words(target).start] & !support != 0 && !self.narrow(target, |_| !support) {
                        return false;
                    }
                    continue;
                }
                lost.clear();
                lost.extend_from_slice(&self.domains[self.words(target)]);
                let is_supported = ones(&self.domains[self.words(slot)]).any(|kind| {
                    lost.iter_mut().zip(link.allowed[kind].as_slice()).for_each(|(lost, allowed)| *lost &= !allowed);
                    lost.iter().all(|&word| word == 0)
                });
                if !is_supported && !self.narrow(target, |word| lost[word]) {
                    return false;
                }
            }
        }
        true
    }

    fn retreat(&mut self, mark: usize) {
        self.pending.clear();
        self.trail.drain(mark..).rev().for_each(|(at, word)| self.domains[at] = word);
    }

    /// The tile that a slot gets: its old one if that is still possible.
    fn best(&self, slot: Slot, attempt: u32) -> TileId {
        let (old, Cell { x, y }) = (self.old_tile(slot), self.cell(slot.place));
        let members = &self.kinds.layers[slot.layer].members;
        let candidates = ones(&self.domains[self.words(slot)]).flat_map(|kind| &members[kind]).copied();
        let random = fold(fold_xy(!self.settings.fields.table.solve_key, x, y), attempt << 8 | slot.layer as u32);
        let zone = self.old[slot.place][self.kinds.layers.len()];
        if self.allows(slot, old) { old } else { pick(self.settings, slot.layer, zone, old, candidates, random) }
    }

    /// Decides the slots of `steps` in turn. A step that is marked only keeps an old tile, if it can.
    fn search(&mut self, steps: &[(Slot, bool)], attempt: u32) -> bool {
        let (mut choices, mut step, mut retreats) = (Vec::new(), 0, 0);
        while let Some(&(slot, only_keeps)) = steps.get(step) {
            if ones(&self.domains[self.words(slot)]).nth(1).is_none()
                || only_keeps && !self.allows(slot, self.old_tile(slot))
            {
                step += 1;
                continue;
            }
            let tile = self.best(slot, attempt);
            choices.push((step, self.trail.len(), tile));
            let mut is_sound = self.decide(slot, tile, true) && self.propagate();
            while !is_sound {
                let Some((at, mark, tile)) = choices.pop().filter(|_| retreats < MOST_RETREATS) else { return false };
                self.retreat(mark);
                (step, retreats) = (at, retreats + 1);
                is_sound = self.decide(steps[at].0, tile, false) && self.propagate();
            }
        }
        true
    }

    /// The tiles of `held` lie within the radius. They already stand, and stay.
    pub fn solve(mut self, held: &[Demand]) -> Result<Solution, Failure> {
        let layers = self.kinds.layers.len();
        let mut places: Vec<_> = (0..self.old.len()).collect();
        places.sort_by_key(|&place| self.distance(place));
        let slots: Vec<_> =
            places.iter().flat_map(|&place| (0..layers).map(move |layer| Slot { place, layer })).collect();
        let (free, ring) = slots.split_at((self.side - 2).pow(2) * layers);
        for &slot in &slots {
            let count = self.kinds.layers[slot.layer].members.len();
            for (word, at) in self.words(slot).enumerate() {
                self.domains[at] = Word::MAX >> (WORD_BITS * (word + 1)).saturating_sub(count);
            }
        }
        let mut fixed: Vec<_> = held.iter().chain([&self.demand]).map(|own| (self.slot_of(*own), own.tile)).collect();
        fixed.extend(ring.iter().map(|&slot| (slot, self.old_tile(slot))));
        if !(fixed.into_iter().all(|(slot, tile)| self.decide(slot, tile, true)) && self.propagate()) {
            return Err(Failure::Impossible);
        }
        // What a tile needs from beneath may be missing even from a whole layer, which nothing above has checked.
        self.pending.extend(free);
        if !self.propagate() {
            return Err(Failure::Impossible);
        }

        let mut keeps: Vec<_> = free.iter().rev().map(|&slot| (slot, true)).collect();
        keeps.sort_by_key(|(slot, _)| slot.layer);
        let (mark, steps) = (self.trail.len(), [keeps, free.iter().map(|&slot| (slot, false)).collect()].concat());
        let attempt = (0..ATTEMPTS).find(|&attempt| {
            self.retreat(mark);
            self.search(&steps[if attempt == 0 { 0 } else { free.len() }..], attempt)
        });
        let attempt = attempt.ok_or(Failure::GaveUp)?;
        let (mut new, own) = (self.old.clone(), self.slot_of(self.demand));
        for &slot in free {
            new[slot.place][slot.layer] = if slot == own { self.demand.tile } else { self.best(slot, attempt) }.0;
        }
        let changed = new.into_iter().enumerate().filter(|(place, column)| *column != self.old[*place]);
        Ok(Solution { changes: changed.map(|(place, column)| (self.cell(place), column)).collect(), attempt })
    }
}
