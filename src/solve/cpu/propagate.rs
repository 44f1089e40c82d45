//! Narrows domains until they support each other. `shaders/solve/propagate.wgsl` is the twin.
//!
//! Shades take turns. In a shade's turn, each of its pending cells applies the links between its
//! own layers and then, unless it is dead, narrows its neighbours. Cells of one shade are never
//! neighbours, so the order within a turn cannot matter.
//!
//! A neighbour that changes becomes pending. With three layers or more, so does a living cell that changed itself.
//!
//! In a block's first attempt, a cell with more classes than its strategy's `most_pushed` narrows no neighbour yet.

use pulp::{Simd, WithSimd};

use super::block::{OPEN, PENDING, Wave};
use super::cells::{PLACES, ROW, Rows, STRIDE, cell_at, place};
use super::domain::{self, Domain, Table, both, narrow, same};
use crate::grid::BLOCK_SIDE;
use crate::rules::FAN;
use crate::simd::{dispatch, dispatch_with, mask};

/// A cell's shade or, for an offset, the bits in which the shades at its two ends differ.
#[inline(always)]
fn shade_of(x: usize, y: usize, shades: usize) -> usize {
    if shades == 2 { (x ^ y) & 1 } else { (x & 1) + 2 * (y & 1) }
}

/// Applies the links between a cell's own layers, once.
#[inline(always)]
pub(super) fn close<const W: usize>(inward: &[Table<W>], domain: Domain<W>) -> Domain<W> {
    let mut closed = domain;
    for table in inward {
        closed = both(closed, table.support(&domain));
    }
    closed
}

/// Takes turns until no cell is pending.
struct Turns<'w, 'a, const W: usize>(&'w mut Wave<'a, W>);

impl<const W: usize> WithSimd for Turns<'_, '_, W> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let wave = self.0;
        let is_simple = wave.others.is_empty() && wave.inward.len() <= 1 && wave.task.component.closes_at_once();
        let mut shade = 0;
        while wave.queues.iter().any(|queue| queue.len > 0) {
            match (is_simple, wave.inward.first()) {
                (true, None) => wave.simple_turn(simd, shade, None),
                (true, Some(&inward)) => wave.simple_turn(simd, shade, Some(inward)),
                (false, _) => wave.turn(simd, shade),
            }
            shade = (shade + 1) & (wave.shades - 1);
        }
    }
}

impl<const W: usize> Wave<'_, W> {
    pub(super) fn propagate(&mut self) {
        dispatch_with(Turns(self));
    }

    /// Makes some cells pending.
    pub(super) fn wake(&mut self, cells: &Rows) {
        dispatch(
            #[inline(always)]
            || {
                self.lists[0].list(cells);
                for index in 0..self.lists[0].len {
                    self.wake_one(self.lists[0].get(index));
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn wake_one(&mut self, place: usize) {
        let (x, y) = cell_at(place);
        self.queue_if(place, shade_of(x, y, self.shades), true);
    }

    /// Returns the cells that need a first visit. That spares each whose domain supports itself on every side, and is
    /// also its neighbours'. Most cells start that way, inside a biome. Generator 1 counts visits, so this is part of it.
    pub(super) fn settle(&mut self) -> Rows {
        let mut unsettled = [ROW; _];
        if !self.others.is_empty() {
            return unsettled;
        }
        dispatch(
            #[inline(always)]
            || {
                let mut known = ([0; W], false, 0);
                let mut as_above = 0;
                for (y, unsettled) in unsettled[..BLOCK_SIDE - 1].iter_mut().enumerate() {
                    let row = &self.domains[place(0, y)..][..STRIDE + BLOCK_SIDE];
                    let as_right = mask::<BLOCK_SIDE>(|x| same(&row[x], &row[x + 1]));
                    let as_below = mask::<BLOCK_SIDE>(|x| same(&row[x], &row[x + STRIDE]));
                    let mut alike = as_right & as_right << 1 & as_above & as_below;
                    as_above = as_below;
                    while alike != 0 {
                        // Adding the lowest bit clears the run that it starts.
                        let run = alike & !(alike + (alike & alike.wrapping_neg()));
                        let (x, length) = (run.trailing_zeros() as usize, run.count_ones() as usize);
                        let domain = row[x];
                        if !same(&domain, &known.0) {
                            known =
                                (domain, self.supports_itself(&domain), u8::from(self.layout.is_open(&domain)) * OPEN);
                        }
                        if let (_, true, state) = known {
                            *unsettled &= !run;
                            if state != 0 {
                                self.states[place(x, y)..][..length].fill(state);
                            }
                        }
                        alike &= !run;
                    }
                }
            },
        );
        unsettled
    }

    fn supports_itself(&self, domain: &Domain<W>) -> bool {
        let narrowed = self.fan.support(pulp::Scalar, domain).into_iter().fold(close(&self.inward, *domain), both);
        same(domain, &narrowed) && !self.layout.is_dead(domain)
    }

    /// A turn where there are two shades and at most two layers, which is most of the solver's time.
    #[inline(always)]
    fn simple_turn(&mut self, simd: impl Simd, shade: usize, inward: Option<Table<W>>) {
        let [even, odd, ..] = &mut self.queues;
        let (own, next) = if shade == 0 { (even, odd) } else { (odd, even) };
        let (domains, states) = (&mut *self.domains, &mut self.states);
        let (fan, layout, most_pushed) = (self.fan, self.layout, self.most_pushed);
        let (visits, mut queued) = (std::mem::take(&mut own.len), next.len);
        for index in 0..visits {
            let above = own.get(index).wrapping_sub(STRIDE) % PLACES;
            let place = above + STRIDE;
            if let Some(inward) = inward {
                domains[place] = both(domains[place], inward.support(&domains[place]));
            }
            let domain = domains[place];
            if layout.is_dead(&domain) {
                let (x, y) = cell_at(place);
                states[place] = 0;
                self.dead[y] |= 1 << x;
                self.any_dead = true;
                continue;
            }
            states[place] = u8::from(layout.is_open(&domain)) * OPEN;
            if W > 2 && domain::count(&domain) > most_pushed {
                continue;
            }
            let supports = fan.support(simd, &domain);
            let neighbours = [place + 1, place - 1, place + STRIDE, above];
            // Half of all visits change nothing, which is quick to tell where a domain is a word.
            if W == 1 && (0..4).fold(0, |lost, side| lost | domains[neighbours[side]][0] & !supports[side][0]) == 0 {
                continue;
            }
            for (side, neighbour) in neighbours.into_iter().enumerate() {
                let has_changed = u8::from(narrow(simd, &mut domains[neighbour], &supports[side])) * PENDING;
                let state = states[neighbour];
                states[neighbour] = state | has_changed;
                next.set(queued, neighbour);
                queued += usize::from(has_changed & !state);
            }
        }
        next.len = queued;
        self.report.visits += visits as u32;
    }

    /// The same for any component.
    #[inline(always)]
    fn turn(&mut self, simd: impl Simd, shade: usize) {
        let closes_at_once = self.task.component.closes_at_once();
        // A cell that wakes itself takes a place in the queue that has been read.
        let visits = std::mem::take(&mut self.queues[shade].len);
        for index in 0..visits {
            let place = self.queues[shade].get(index);
            let before = self.domains[place];
            let domain = close(&self.inward, before);
            self.domains[place] = domain;
            if self.layout.is_dead(&domain) {
                let (x, y) = cell_at(place);
                self.states[place] = 0;
                self.dead[y] |= 1 << x;
                self.any_dead = true;
                continue;
            }
            self.states[place] = u8::from(self.layout.is_open(&domain)) * OPEN;
            self.queue_if(place, shade, !closes_at_once && !same(&before, &domain));
            if W > 2 && domain::count(&domain) > self.most_pushed {
                continue;
            }
            let supports = self.fan.support(simd, &domain);
            for (side, offset) in FAN.into_iter().enumerate() {
                self.push(simd, place, shade, offset, &supports[side]);
            }
            for other in 0..self.others.len() {
                let (offset, table) = self.others[other];
                self.push(simd, place, shade, offset, &table.support(&domain));
            }
        }
        self.report.visits += visits as u32;
    }

    #[inline(always)]
    fn push(&mut self, simd: impl Simd, from: usize, shade: usize, [dx, dy]: [i32; 2], support: &Domain<W>) {
        let place = from.wrapping_add_signed((dy * STRIDE as i32 + dx) as isize);
        let has_changed = narrow(simd, &mut self.domains[place], support);
        self.queue_if(place, shade ^ shade_of(dx as usize, dy as usize, self.shades), has_changed);
    }

    #[inline(always)]
    fn queue_if(&mut self, place: usize, shade: usize, has_changed: bool) {
        self.queues[shade % 4].push_if(place, has_changed & (self.states[place] & PENDING == 0));
        self.states[place] |= u8::from(has_changed) * PENDING;
    }
}
