//! A rectangle of cells that are copied from the example, and what it costs. Its opposite edges are neighbours.
//!
//! A window costs by how far its count is from the example's share of it, and a seam by how much it shows.

use super::seams::{Seam, Seams};
use super::source::{NONE, Source};

/// What a seam costs that is not painted in the example.
const UNPAINTED: f32 = 1.5;
/// What a window costs that the example lacks, for each bit of surprise, and the most for one that it has.
const SURPRISE: f32 = 1.25;
const MOST_SURPLUS: f32 = 6.0;
/// A window that is wanted less often than this may stray as far as one that is.
const FEW: f32 = 2.0;
/// Among the 3×3 cells around one: those on its sides, and the first cells of the windows that it is in.
const BESIDE: [usize; 4] = [1, 5, 7, 3];
const WINDOWS: [usize; 4] = [0, 1, 3, 4];

#[derive(Clone, Copy)]
struct Cell {
    /// The example's cell that it is a copy of.
    from: u32,
    stack: u32,
    /// The one that it begins.
    window: u32,
    /// To the east and the south.
    seams: [Seam; 2],
}

#[derive(Clone, Copy)]
struct Tally {
    /// How many more there are than wanted.
    surplus: f32,
    /// Common windows may stray further.
    weight: f32,
}

/// What a cell and its surroundings were.
struct Change {
    cell: usize,
    from: u32,
    windows: [u32; 4],
    seams: [Seam; 4],
}

pub(super) struct Canvas<'a> {
    pub source: &'a Source,
    seams: &'a Seams<'a>,
    cells: Vec<Cell>,
    around: Vec<[u32; 9]>,
    tallies: Vec<Tally>,
    lacking: f32,
    /// What a seam adds if it is torn.
    pub tear: f32,
    changes: Vec<Change>,
}

pub(super) fn step(size: [usize; 2], cell: usize, by: [i32; 2]) -> usize {
    let along = |at: usize, axis: usize| (at as i32 + by[axis]).rem_euclid(size[axis] as i32) as usize;
    along(cell / size[0], 1) * size[0] + along(cell % size[0], 0)
}

impl<'a> Canvas<'a> {
    pub fn new(
        source: &'a Source,
        seams: &'a Seams<'a>,
        size: [usize; 2],
        from: &[u32],
        shares: &[f32],
        tear: f32,
    ) -> Self {
        let cell =
            |&from: &u32| Cell { from, stack: source.stacks[from as usize], window: NONE, seams: [Seam::PAINTED; 2] };
        let around = |cell| std::array::from_fn(|at| step(size, cell, [at as i32 % 3 - 1, at as i32 / 3 - 1]) as u32);
        let tally = |wanted: f32| Tally { surplus: -wanted, weight: 1.0 / (wanted + FEW) };
        let mut canvas = Self {
            source,
            seams,
            cells: from.iter().map(cell).collect(),
            around: (0..from.len()).map(around).collect(),
            tallies: shares.iter().map(|share| tally(share * from.len() as f32)).collect(),
            lacking: SURPRISE * (source.surprise() as f32 - 0.75),
            tear,
            changes: Vec::new(),
        };
        (0..from.len()).for_each(|cell| _ = canvas.rejoin(cell));
        canvas
    }

    pub fn into_copies(self) -> Vec<u32> {
        self.cells.into_iter().map(|cell| cell.from).collect()
    }

    #[inline]
    pub fn cost(&self, seam: Seam) -> f32 {
        if seam == Seam::PAINTED { 0.0 } else { UNPAINTED + self.tear * seam.shows() }
    }

    pub fn stack(&self, cell: usize) -> u32 {
        self.cells[cell].stack
    }

    pub fn window(&self, cell: usize) -> u32 {
        self.cells[cell].window
    }

    pub fn beside(&self, cell: usize, side: usize) -> usize {
        self.around[cell][BESIDE[side]] as usize
    }

    /// The cell that holds the seam on a side, and its axis.
    #[inline]
    fn holder(&self, cell: usize, side: usize) -> (usize, usize) {
        if side == 1 || side == 2 { (cell, side - 1) } else { (self.beside(cell, side), 1 - side / 3) }
    }

    #[inline]
    pub fn seam(&self, cell: usize, side: usize) -> Seam {
        let (holder, axis) = self.holder(cell, side);
        self.cells[holder].seams[axis]
    }

    /// Whether the example lacks a window across a side.
    pub fn is_odd(&self, cell: usize, side: usize) -> bool {
        self.window(self.around[cell][[0, 1, 3, 0][side]] as usize) == NONE
    }

    /// About what one more of a window would cost.
    pub fn surplus(&self, window: u32) -> f32 {
        self.tallies.get(window as usize).map_or(self.lacking, |tally| 2.0 * tally.surplus * tally.weight)
    }

    /// Counts a window once more or once less. Returns what that adds to the cost.
    #[inline]
    fn count(&mut self, window: u32, by: f32) -> f32 {
        let Some(tally) = self.tallies.get_mut(window as usize) else { return by * self.lacking };
        tally.surplus += by;
        by * ((2.0 * tally.surplus - by) * tally.weight).min(MOST_SURPLUS)
    }

    /// Finds the seams and windows of a cell anew. Returns what that adds to the cost.
    #[inline]
    fn rejoin(&mut self, cell: usize) -> f32 {
        let (around, mut added) = (self.around[cell], 0.0);
        let stacks: [u32; 9] = std::array::from_fn(|at| self.cells[around[at] as usize].stack);
        for (side, at) in BESIDE.into_iter().enumerate() {
            let (holder, axis) = self.holder(cell, side);
            let seam = self.seams.between(stacks[at.min(4)], stacks[at.max(4)], axis);
            let before = std::mem::replace(&mut self.cells[holder].seams[axis], seam);
            added += self.cost(seam) - self.cost(before);
        }
        for at in WINDOWS {
            let first = around[at] as usize;
            let window = match self.cells[first].seams {
                [Seam::PAINTED, Seam::PAINTED] => {
                    self.source.window_of([stacks[at], stacks[at + 1], stacks[at + 3], stacks[at + 4]])
                }
                _ => NONE,
            };
            let before = std::mem::replace(&mut self.cells[first].window, window);
            if before != window {
                added += self.count(before, -1.0) + self.count(window, 1.0);
            }
        }
        added
    }

    /// Returns what that adds to the cost, or `None` if the cell has the same stack as before.
    #[inline]
    pub fn copy(&mut self, cell: usize, from: u32) -> Option<f32> {
        let stack = Some(self.source.stacks[from as usize]).filter(|&stack| stack != self.stack(cell))?;
        self.changes.push(Change {
            cell,
            from: self.cells[cell].from,
            windows: std::array::from_fn(|at| self.window(self.around[cell][WINDOWS[at]] as usize)),
            seams: std::array::from_fn(|side| self.seam(cell, side)),
        });
        (self.cells[cell].from, self.cells[cell].stack) = (from, stack);
        Some(self.rejoin(cell))
    }

    /// Takes back all but the first changes since the last call.
    pub fn keep(&mut self, count: usize) {
        while self.changes.len() > count
            && let Some(Change { cell, from, windows, seams }) = self.changes.pop()
        {
            (self.cells[cell].from, self.cells[cell].stack) = (from, self.source.stacks[from as usize]);
            for at in 0..4 {
                let (holder, axis) = self.holder(cell, at);
                self.cells[holder].seams[axis] = seams[at];
                let first = self.around[cell][WINDOWS[at]] as usize;
                let later = std::mem::replace(&mut self.cells[first].window, windows[at]);
                if later != windows[at] {
                    self.count(later, -1.0);
                    self.count(windows[at], 1.0);
                }
            }
        }
        self.changes.clear();
    }
}
