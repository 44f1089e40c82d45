//! Draws the plans of towns and of closed loops, as the shapes of lines. The same kit always gets the same plans.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::outline::Outline;
use crate::hash::fold;

/// A column and a row.
pub(super) type Spot = [i32; 2];

/// The cells from one street to the next, across and down. Blocks are shallow, so that every house has a street.
const PITCHES: [&[i32]; 2] = [&[4, 5, 6], &[3, 3, 4]];
/// Of ten streets between two blocks, this many are left out.
const MERGED_IN_TEN: i32 = 2;

pub(super) struct Dice(pub u32);

impl Dice {
    pub fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0 = fold(self.0, 1);
        range.start() + (self.0 % (range.end() - range.start() + 1) as u32) as i32
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> &'a T {
        &among[self.roll(0..=among.len() as i32 - 1) as usize]
    }
}

pub(super) fn moved([x, y]: Spot, [dx, dy]: Spot, times: i32) -> Spot {
    [x + dx * times, y + dy * times]
}

/// The shape of a line in each of its cells.
#[derive(Clone)]
pub(super) struct Drawing {
    outline: Outline,
    pub shapes: BTreeMap<Spot, u8>,
}

impl Drawing {
    pub fn new(outline: Outline) -> Self {
        Self { outline, shapes: BTreeMap::new() }
    }

    /// Draws a straight line, or takes it away where it was drawn before.
    fn toggle(&mut self, from: Spot, step: Spot, length: i32) {
        let side = self.outline.steps().iter().position(|&own| own == step).unwrap_or_default();
        for along in 0..length {
            for (cell, side) in [(along, side), (along + 1, self.outline.opposite(side))] {
                *self.shapes.entry(moved(from, step, cell)).or_default() ^= 1 << side;
            }
        }
        self.shapes.retain(|_, shape| *shape != 0);
    }

    /// Streets from the origin, each of a length in `lengths`. Two of them lie in line, where roads can come in.
    pub fn star(outline: Outline, dice: &mut Dice, lengths: RangeInclusive<i32>) -> Self {
        let mut drawing = Self::new(outline);
        let main = *dice.pick(&[[1, 0], [0, 1]]);
        for &step in outline.steps() {
            if step == main || step == main.map(|along| -along) || dice.roll(1..=outline.sides() as i32) <= 2 {
                drawing.toggle([0, 0], step, dice.roll(lengths.clone()));
            }
        }
        drawing
    }

    /// Streets from the origin along both axes, each to two cells past the last of a loop around that.
    pub fn through(ring: &Self) -> Self {
        let mut drawing = Self::new(ring.outline);
        for step in [[0, -1], [1, 0], [0, 1], [-1, 0]] {
            let last = (0..64).rfind(|&along| ring.shapes.contains_key(&moved([0, 0], step, along)));
            drawing.toggle([0, 0], step, last.unwrap_or(0) + 2);
        }
        drawing
    }
}

/// Some blocks of a lattice of streets.
pub(super) struct Blocks {
    /// Where the lines lie, on each axis.
    lines: [Vec<i32>; 2],
    /// Each by the lines at its top left.
    all: BTreeSet<[usize; 2]>,
}

impl Blocks {
    /// A rectangle of this many, with its top left at the origin.
    pub fn rectangle(dice: &mut Dice, counts: [usize; 2]) -> Self {
        let lines = [0, 1].map(|axis| {
            let next = |&at: &i32| Some(at + dice.pick(PITCHES[axis]));
            std::iter::successors(Some(0), next).take(counts[axis] + 1).collect()
        });
        Self { lines, all: (0..counts[0]).flat_map(|x| (0..counts[1]).map(move |y| [x, y])).collect() }
    }

    /// The same with a ragged outline, in one piece and without holes, and with the origin in its middle block.
    pub fn patch(dice: &mut Dice, counts: [usize; 2]) -> Self {
        let mut blocks = Self::rectangle(dice, counts);
        let middle = counts.map(|count| count / 2);
        for row in 0..counts[1] {
            let most = row.abs_diff(middle[1]).div_ceil(2) as i32;
            let [left, right] = [0, 1].map(|_| dice.roll(most / 2..=most) as usize);
            blocks.all.retain(|&[x, y]| y != row || x == middle[0] || x >= left && x + right < counts[0]);
        }
        for (lines, middle) in blocks.lines.iter_mut().zip(middle) {
            let origin = lines[middle] + 2;
            lines.iter_mut().for_each(|line| *line -= origin);
        }
        blocks
    }

    fn corner(&self, [x, y]: [usize; 2]) -> Spot {
        [self.lines[0][x], self.lines[1][y]]
    }

    /// Draws, or takes away, the street from a crossing to the next along an axis.
    fn toggle(&self, drawing: &mut Drawing, crossing: [usize; 2], axis: usize) {
        let length = self.lines[axis][crossing[axis] + 1] - self.lines[axis][crossing[axis]];
        drawing.toggle(self.corner(crossing), [[1, 0], [0, 1]][axis], length);
    }

    /// The four streets around a block.
    fn around([x, y]: [usize; 2]) -> [([usize; 2], usize); 4] {
        [([x, y], 0), ([x, y], 1), ([x, y + 1], 0), ([x + 1, y], 1)]
    }

    /// The cells within each block.
    pub fn insides(&self) -> impl Iterator<Item = Vec<Spot>> {
        self.all.iter().map(|&[x, y]| {
            let ([left, top], [right, bottom]) = (self.corner([x, y]), self.corner([x + 1, y + 1]));
            (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])).collect()
        })
    }

    /// The loop around them all.
    pub fn rim(&self, outline: Outline) -> Drawing {
        let mut drawing = Drawing::new(outline);
        for (crossing, axis) in self.all.iter().flat_map(|&block| Self::around(block)) {
            self.toggle(&mut drawing, crossing, axis);
        }
        drawing
    }

    /// Their streets, all connected and without dead ends. If they `lead_out`, each line goes on for a cell past the rim.
    pub fn streets(&self, outline: Outline, dice: &mut Dice, lead_out: bool) -> Drawing {
        let mut drawing = Drawing::new(outline);
        for (crossing, axis) in BTreeSet::from_iter(self.all.iter().flat_map(|&block| Self::around(block))) {
            self.toggle(&mut drawing, crossing, axis);
        }
        // Taking a street from between two blocks that are still apart cannot cut the network.
        let mut merged = BTreeMap::from_iter(self.all.iter().map(|&block| (block, block)));
        for (block @ [x, y], axis) in self.all.iter().flat_map(|&block| [(block, 0), (block, 1)]) {
            let (before, end) =
                if axis == 0 { ([x, y.wrapping_sub(1)], [x + 1, y]) } else { ([x.wrapping_sub(1), y], [x, y + 1]) };
            let Some(&other) = merged.get(&before).filter(|_| dice.roll(1..=10) <= MERGED_IN_TEN) else { continue };
            let own = merged[&block];
            if own != other && [block, end].iter().all(|&end| drawing.shapes[&self.corner(end)].count_ones() > 2) {
                self.toggle(&mut drawing, block, axis);
                merged.values_mut().filter(|group| **group == own).for_each(|group| *group = other);
            }
        }
        if lead_out {
            let [columns, rows] = &self.lines;
            let [right, bottom] = self.corner([columns.len() - 1, rows.len() - 1]);
            let across = rows.iter().flat_map(|&y| [([0, y], [-1, 0]), ([right, y], [1, 0])]);
            let down = columns.iter().flat_map(|&x| [([x, 0], [0, -1]), ([x, bottom], [0, 1])]);
            for (from, step) in across.chain(down) {
                drawing.toggle(from, step, 2);
                drawing.shapes.remove(&moved(from, step, 2));
            }
        }
        drawing
    }
}
