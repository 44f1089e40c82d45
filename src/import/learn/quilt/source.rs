//! The example as quilting sees it: a stack in each cell, and the 2×2 windows that those form.

use rustc_hash::FxHashMap;

use super::dice::Dice;
use crate::import::learn::example::Frame;

/// Stacks past this many are left out, since a table holds every pair.
const MOST_STACKS: usize = 4096;
/// In place of a stack or a window.
pub(super) const NONE: u32 = u32::MAX;
/// Parts of the example of this side count more in one canvas and less in another.
const PART: usize = 8;

pub(super) struct Source {
    pub size: [usize; 2],
    /// For each cell.
    pub stacks: Vec<u32>,
    /// For each cell, the window that has it at its top left.
    pub windows: Vec<u32>,
    /// The cells that begin a window.
    pub firsts: Vec<u32>,
    /// The cells of each stack.
    pub places: Vec<Vec<u32>>,
    /// How much each cell counts.
    weights: Vec<f32>,
    numbers: FxHashMap<u64, u32>,
}

fn key(stacks: [u32; 4]) -> u64 {
    stacks.into_iter().fold(0, |key, stack| key << 16 | u64::from(stack))
}

impl Source {
    pub fn new(frame: &Frame, stacks: &[usize], weights: Vec<f32>) -> Self {
        let mut source = Self {
            size: frame.size,
            stacks: vec![NONE; stacks.len()],
            windows: vec![NONE; stacks.len()],
            firsts: Vec::new(),
            places: vec![Vec::new(); stacks.iter().max().map_or(0, |last| last + 1).min(MOST_STACKS)],
            weights,
            numbers: FxHashMap::default(),
        };
        for cell in frame.cells().filter(|&cell| stacks[cell] < MOST_STACKS) {
            source.stacks[cell] = stacks[cell] as u32;
            source.places[stacks[cell]].push(cell as u32);
        }
        for (cell, window) in frame.cells().filter_map(|cell| Some((cell, frame.window(cell, 2)?))) {
            let (own, next) = ([0, 1, 2, 3].map(|at| source.stacks[window[at]]), source.numbers.len() as u32);
            if !own.contains(&NONE) {
                source.windows[cell] = *source.numbers.entry(key(own)).or_insert(next);
                source.firsts.push(cell as u32);
            }
        }
        source
    }

    /// A cell of the commonest stack.
    pub fn plain(&self) -> u32 {
        self.places.iter().max_by_key(|cells| cells.len()).and_then(|cells| cells.first()).copied().unwrap_or(0)
    }

    pub fn xy(&self, cell: u32) -> [i32; 2] {
        [cell % self.size[0] as u32, cell / self.size[0] as u32].map(|at| at as i32)
    }

    #[inline]
    pub fn cell(&self, [x, y]: [i32; 2]) -> Option<u32> {
        let is_inside = (x as usize) < self.size[0] && (y as usize) < self.size[1];
        is_inside.then(|| y as u32 * self.size[0] as u32 + x as u32).filter(|&cell| self.stacks[cell as usize] != NONE)
    }

    #[inline]
    pub fn window_of(&self, stacks: [u32; 4]) -> u32 {
        self.numbers.get(&key(stacks)).copied().unwrap_or(NONE)
    }

    /// Those of the windows, as though parts of the example were larger or smaller by up to about `variety` times.
    pub fn shares(&self, variety: f32, dice: &mut Dice) -> Vec<f32> {
        let (parts, shift) = (self.size.map(|side| side / PART + 2), [(); 2].map(|()| dice.below(PART)));
        let factor = |unit: f32| 1.0 - variety + variety * 3.0 * unit * unit;
        let factors = Vec::from_iter((0..parts[0] * parts[1]).map(|_| factor(dice.unit())));
        let mut shares = vec![0.0; self.numbers.len()];
        for &cell in &self.firsts {
            let [x, y] = [0, 1].map(|axis| (self.xy(cell)[axis] as usize + shift[axis]) / PART);
            shares[self.windows[cell as usize] as usize] += self.weights[cell as usize] * factors[y * parts[0] + x];
        }
        let total: f32 = shares.iter().sum();
        shares.into_iter().map(|share| share / total).collect()
    }

    /// The common part of its mix of windows and that of some copied cells, without its commonest.
    pub fn likeness(&self, copies: &[u32], width: usize) -> f64 {
        let mut left = self.shares(0.0, &mut Dice::new(0));
        left.iter_mut().max_by(|a, b| a.total_cmp(b)).into_iter().for_each(|share| *share = 0.0);
        let wanted: f32 = left.iter().sum();
        for cell in 0..copies.len() {
            let stack = |step: usize| self.stacks[copies[(cell + step) % copies.len()] as usize];
            if let Some(left) = left.get_mut(self.window_of([0, 1, width, width + 1].map(stack)) as usize) {
                *left = (*left - 1.0 / copies.len() as f32).max(0.0);
            }
        }
        1.0 - f64::from(left.iter().sum::<f32>() / wanted.max(f32::MIN_POSITIVE))
    }

    /// In bits, how odd a window is that the example lacks. The more of its own occur just once, the more it may lack.
    pub fn surprise(&self) -> u32 {
        let mut counts = vec![0_usize; self.numbers.len()];
        self.firsts.iter().for_each(|&cell| counts[self.windows[cell as usize] as usize] += 1);
        let busy = self.firsts.len() - counts.iter().max().unwrap_or(&0);
        (busy / (1 + counts.iter().filter(|&&count| count == 1).count())).max(2).ilog2()
    }
}
