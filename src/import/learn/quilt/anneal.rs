//! Pastes patches of the example over a canvas, and keeps those that make it cheaper, or at first not much dearer.
//!
//! A patch grows from one cell across every seam that would show, until it meets cells that suit it all around. So it
//! takes a house whole, and moves a wall together with the corners at its ends.

use super::canvas::{Canvas, step};
use super::dice::Dice;
use super::seams::Seam;
use crate::import::learn::example::SIDES;

/// A patch may grow to the first of these, times a power of two below the second.
const SIZES: (usize, usize) = (8, 9);
/// How far from its first cell a patch is lined up with the canvas, and the most that it takes in whatever the seams.
const REACH: usize = 4;
/// What a patch may cost at first, in tears: for each cell that it changes, in all for that, and for each halving of its chance.
const HEAT: [f32; 3] = [0.04, 2.5, 0.07];
/// The share of the work that is done without heat.
const COLD: f32 = 0.25;
/// A patch is given up when the seams that it cannot cross cost this many tears more than its size.
const STUCK: f32 = 4.0;
/// The cells that are looked at for a stack, and at most for a window that is too common or too rare.
const LOOKS: [usize; 2] = [40, 4];

pub(super) struct Annealer<'a> {
    canvas: Canvas<'a>,
    size: [usize; 2],
    dice: Dice,
    /// The cells that may change.
    free: Vec<usize>,
    /// For each cell, the last patch that reached it. The others are past all patches.
    reached: Vec<u32>,
    patches: u32,
    /// The cells of the present patch, each with its place in the example.
    queue: Vec<(usize, u32, [i32; 2])>,
}

/// A cell of the canvas, and the place in the example to copy there.
type Start = (usize, [i32; 2]);

impl<'a> Annealer<'a> {
    pub fn new(canvas: Canvas<'a>, size: [usize; 2], is_free: impl Fn([usize; 2]) -> bool, dice: Dice) -> Self {
        let cells = 0..size[0] * size[1];
        let is_free = |&cell: &usize| is_free([cell % size[0], cell / size[0]]);
        let reached = cells.clone().map(|cell| if is_free(&cell) { 0 } else { u32::MAX }).collect();
        Self { canvas, size, dice, free: cells.filter(is_free).collect(), reached, patches: 0, queue: Vec::new() }
    }

    /// `work` is about the number of cells that are copied.
    pub fn run(mut self, work: usize) -> Vec<u32> {
        let (mut done, mut torn, mut next_search) = (0, Vec::new(), 0);
        while done < work {
            if done >= next_search {
                let sides = self.free.iter().flat_map(|&cell| (0..4).map(move |side| (cell, side)));
                torn = sides.filter(|&(cell, side)| self.canvas.seam(cell, side) >= Seam::FAINT).collect();
                next_search = done + 4 * self.reached.len();
            }
            let start = match self.dice.below(10) {
                0..3 if !torn.is_empty() => self.mend(&torn),
                0..7 => self.thin_out(),
                _ => self.add(),
            };
            let heat = self.canvas.tear * (1.0 - done as f32 / work as f32 / (1.0 - COLD)).max(0.0);
            done += 4 + start.map_or(0, |start| self.paste(start, heat));
        }
        self.canvas.into_copies()
    }

    fn near(&mut self) -> [i32; 2] {
        let reach = 1 + self.dice.below(REACH);
        [(); 2].map(|()| self.dice.below(2 * reach + 1) as i32 - reach as i32)
    }

    /// From some place of the example that has the same stack a step away.
    fn lined_up(&mut self, cell: usize, by: [i32; 2]) -> Option<Start> {
        let source = self.canvas.source;
        let [x, y] = source.xy(self.dice.pick(&source.places[self.canvas.stack(step(self.size, cell, by)) as usize]));
        Some((cell, [x - by[0], y - by[1]]))
    }

    fn mend(&mut self, torn: &[(usize, usize)]) -> Option<Start> {
        let (cell, side) = self.dice.pick(torn);
        let by = if self.dice.below(2) == 0 { SIDES[side] } else { self.near() };
        self.lined_up(cell, by)
    }

    fn thin_out(&mut self) -> Option<Start> {
        let cells = (0..=self.dice.below(LOOKS[1])).map(|_| self.dice.pick(&self.free));
        let surplus = |cell: usize| self.canvas.surplus(self.canvas.window(cell));
        let (cell, by) = (cells.max_by(|&a, &b| surplus(a).total_cmp(&surplus(b)))?, self.near());
        self.lined_up(cell, by)
    }

    fn add(&mut self) -> Option<Start> {
        let (source, [dx, dy]) = (self.canvas.source, self.near());
        let surplus = |cell: u32| self.canvas.surplus(source.windows[cell as usize]);
        let cells = (0..LOOKS[1]).map(|_| self.dice.pick(&source.firsts));
        let [x, y] = source.xy(cells.min_by(|&a, &b| surplus(a).total_cmp(&surplus(b)))?);
        let stack = source.stacks[source.cell([x + dx, y + dy])? as usize];
        let same = (0..LOOKS[0]).map(|_| self.dice.pick(&self.free)).find(|&cell| self.canvas.stack(cell) == stack);
        Some((step(self.size, same.unwrap_or_else(|| self.dice.pick(&self.free)), [-dx, -dy]), [x, y]))
    }

    /// Takes a cell into the patch, unless it is fixed or the example ends there.
    #[inline]
    fn reach(&mut self, cell: usize, at: [i32; 2]) -> bool {
        let from = self.canvas.source.cell(at).filter(|_| self.reached[cell] < self.patches);
        if let Some(from) = from {
            self.reached[cell] = self.patches;
            self.queue.push((cell, from, at));
        }
        from.is_some()
    }

    /// Grows a patch, and keeps it as far as it was best. Returns how many cells it grew to.
    fn paste(&mut self, (first, origin): Start, heat: f32) -> usize {
        let most = SIZES.0 << self.dice.below(SIZES.1);
        let core = if most >= 8 * REACH * REACH && self.dice.below(3) == 0 { 1 + self.dice.below(REACH) } else { 0 };
        let (crossed, is_strict) = self.dice.pick(&[(Seam::FAINT, false), (Seam::HIDDEN, false), (Seam::HIDDEN, true)]);
        let mut best = (heat * HEAT[2] * (self.dice.roll().leading_zeros() as f32 + 0.5), 0);
        let (mut grown, mut changed, mut added, mut stuck) = (0, 0, 0.0, 0.0);
        self.patches += 1;
        self.queue.clear();
        self.reach(first, origin);
        while grown < most.min(self.queue.len()) && stuck <= STUCK * self.canvas.tear + changed as f32 {
            let (cell, from, at) = self.queue[grown];
            let before: [Seam; 4] = std::array::from_fn(|side| self.canvas.seam(cell, side));
            grown += 1;
            if let Some(more) = self.canvas.copy(cell, from) {
                (changed, added) = (changed + 1, added + more);
                let net = added - heat * (HEAT[0] * changed as f32).min(HEAT[1]);
                if net < best.0 {
                    best = (net, changed);
                }
            }
            for (side, [dx, dy]) in SIDES.into_iter().enumerate() {
                let (other, to) = (self.canvas.beside(cell, side), [at[0] + dx, at[1] + dy]);
                if self.reached[other] == self.patches {
                    continue;
                }
                let seam = self.canvas.seam(cell, side);
                let is_core = to[0].abs_diff(origin[0]).max(to[1].abs_diff(origin[1])) as usize <= core;
                if (seam >= crossed || is_core || is_strict && self.canvas.is_odd(cell, side)) && !self.reach(other, to)
                {
                    stuck += self.canvas.cost(seam) - self.canvas.cost(before[side]);
                }
            }
        }
        self.canvas.keep(best.1);
        grown
    }
}
