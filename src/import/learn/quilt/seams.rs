//! Judges how much the seam between two stacks would show.
//!
//! A stack may take the place of one that is painted there, as far as the sides that face the seam look the same.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::dice::Dice;
use super::source::Source;
use crate::import::learn::example::SIDES;
use crate::import::learn::looks::Look;

/// Sides that differ by this share of the example's usual difference look the same, and by this share not at all.
const ALIKE: [f32; 2] = [0.045, 0.3];
/// That usual difference is the median of this many, and at least this.
const SAMPLES: usize = 512;
const LEAST_CONTRAST: f32 = 12.0;

/// From [`PAINTED`](Self::PAINTED) up to [`TORN`](Self::TORN).
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Seam(u8);

impl Seam {
    pub const PAINTED: Self = Self(1);
    pub const HIDDEN: Self = Self(2);
    pub const FAINT: Self = Self(12);
    pub const TORN: Self = Self(102);

    /// From 0 to 1.
    pub fn shows(self) -> f32 {
        f32::from(self.0.saturating_sub(Self::HIDDEN.0)) / f32::from(Self::TORN.0 - Self::HIDDEN.0)
    }
}

#[derive(Clone, Default)]
struct Side {
    partners: Vec<u32>,
    /// Whether it is ever the example's edge.
    is_edge: bool,
}

pub(super) struct Seams<'a> {
    looks: &'a [Look],
    sides: Vec<[Side; 4]>,
    contrast: f32,
    /// For each pair and axis, or 0 until it is asked for.
    known: Vec<AtomicU8>,
}

impl<'a> Seams<'a> {
    pub fn new(source: &Source, looks: &'a [Look], dice: &mut Dice) -> Self {
        let count = source.places.len();
        let mut apart =
            Vec::from_iter((0..SAMPLES).map(|at| looks[dice.below(count)].apart_at(&looks[dice.below(count)], at % 4)));
        apart.sort_by(f32::total_cmp);
        let mut seams = Self {
            looks,
            sides: vec![Default::default(); count],
            contrast: apart[SAMPLES / 2].max(LEAST_CONTRAST),
            known: (0..2 * count * count).map(|_| AtomicU8::new(0)).collect(),
        };
        for (stack, cell) in (0..count).flat_map(|stack| source.places[stack].iter().map(move |&cell| (stack, cell))) {
            let [x, y] = source.xy(cell);
            for (side, [dx, dy]) in seams.sides[stack].iter_mut().zip(SIDES) {
                match source.cell([x + dx, y + dy]).map(|other| source.stacks[other as usize]) {
                    Some(other) if side.partners.contains(&other) => {}
                    Some(other) => side.partners.push(other),
                    None => side.is_edge = true,
                }
            }
        }
        seams
    }

    /// With `second` to the east of `first`, or to its south.
    #[inline]
    pub fn between(&self, first: u32, second: u32, axis: usize) -> Seam {
        let known = &self.known[2 * (first as usize * self.sides.len() + second as usize) + axis];
        if known.load(Relaxed) == 0 {
            known.store(self.judge(first as usize, second as usize, 1 + axis).0, Relaxed);
        }
        Seam(known.load(Relaxed))
    }

    #[cold]
    fn judge(&self, first: usize, second: usize, side: usize) -> Seam {
        let ways = [(first, second, side), (second, first, (side + 2) % 4)];
        if self.sides[first][side].partners.contains(&(second as u32)) {
            return Seam::PAINTED;
        }
        let [one, other] = ways.map(|(own, other, side)| {
            let (Side { partners, is_edge }, other) = (&self.sides[own][side], &self.looks[other]);
            // What lies past the edge is unknown, but would carry on this side.
            let carried_on = if *is_edge { self.looks[own].step_to(other, side) } else { f32::INFINITY };
            let apart = partners.iter().map(|&partner| self.looks[partner as usize].apart_at(other, (side + 2) % 4));
            apart.fold(carried_on, f32::min)
        });
        let shows = ((one.max(other) / self.contrast - ALIKE[0]) / (ALIKE[1] - ALIKE[0])).clamp(0.0, 1.0);
        Seam(Seam::HIDDEN.0 + (shows * f32::from(Seam::TORN.0 - Seam::HIDDEN.0)) as u8)
    }
}
