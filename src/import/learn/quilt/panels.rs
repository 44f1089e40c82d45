//! Makes large panels that fit together by the colours of their corners.
//!
//! First comes a base, which fits itself on all sides. Each colour is a reworking of the base's middle, and lies on a
//! corner. Between two corners, a diamond around the edge is reworked. Last comes each panel, within its rim. So only
//! what two panels must share is the same in both.

use rayon::prelude::*;

use super::anneal::Annealer;
use super::canvas::{Canvas, step};
use super::dice::Dice;
use super::seams::Seams;
use super::source::Source;
use crate::hash::{fold, fold_xy};
use crate::import::learn::looks::Look;
use crate::rules::MAX_PANEL_SIDE;

const COLORS: usize = 2;
/// A panel's side is the first multiple of the example's that reaches this.
const LEAST_SIDE: usize = 56;
/// There are as many panels for each set of corners as have this many cells in all, up to the second number.
const CELLS: (usize, usize) = (200_000, 3);
/// For the base, for each corner, for each edge, and for all panels together.
const WORK: [usize; 4] = [6_000_000, 1_000_000, 500_000, 10_000_000];
/// The ways to a base, each with its start and the cost of a torn seam. Where tears cost much, what runs off the
/// example's edge is lost. They are tried in turn, until one reaches [`ALIKE`].
const BASES: [(Start, f32); 5] =
    [(Start::Bricks, 50.0), (Start::Tiled, 50.0), (Start::Bricks, 16.0), (Start::Tiled, 16.0), (Start::Tiled, 5.0)];
const ALIKE: f64 = 0.75;
/// The bonus for a base that does not start from the example's layout.
const NEW_LAYOUT: f64 = 0.05;
/// In cells a side.
const BRICK: usize = 20;
/// What a score loses if every cell has a torn seam.
pub(in crate::import::learn) const TORN: f64 = 10.0;
/// How much the mix of windows differs between panels.
const VARIETY: f32 = 0.8;
/// A copy is large if it spans this many cells, and a stack is rare if it has up to this many.
const LARGE: usize = 10;
const RARE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// Squares from anywhere in the example, in staggered rows.
    Bricks,
    /// The example over and over, or its middle.
    Tiled,
}

pub(super) struct Panels {
    pub size: [usize; 2],
    /// Each with the colours of its corners, and row by row the example's cells that it copies.
    pub all: Vec<([usize; 4], Vec<u32>)>,
    /// How much their seams show, for each cell.
    pub torn: f64,
}

impl Panels {
    /// The share of their rare cells that are part of a large copy of the example.
    pub fn copied(&self, source: &Source) -> f64 {
        let is_rare = |cell: u32| source.places[source.stacks[cell as usize] as usize].len() <= RARE;
        let mut counts = [0.0; 2];
        for (_, panel) in &self.all {
            for (step, there) in [(LARGE, LARGE), (LARGE * self.size[0], LARGE * source.size[0])] {
                for (&a, &b) in panel.iter().zip(&panel[step..]).filter(|&(&a, &b)| is_rare(a) && is_rare(b)) {
                    counts[usize::from(a + there as u32 == b)] += 1.0;
                }
            }
        }
        counts[1] / (counts[0] + counts[1] + 1.0)
    }
}

/// A canvas to anneal, with all that chance decides about it. So any number can run at once.
struct Job {
    /// Row by row, the example's cells that it starts with.
    from: Vec<u32>,
    shares: Vec<f32>,
    key: u32,
    tear: f32,
}

struct Maker<'a> {
    source: &'a Source,
    seams: Seams<'a>,
    size: [usize; 2],
}

impl Maker<'_> {
    fn job(&self, from: impl Fn([usize; 2]) -> u32, variety: f32, tear: f32, dice: &mut Dice) -> Job {
        let [width, height] = self.size;
        let from = Vec::from_iter((0..width * height).map(|cell| from([cell % width, cell / width])));
        Job { from, shares: self.source.shares(variety, dice), key: dice.roll(), tear }
    }

    fn anneal(&self, job: &Job, is_free: impl Fn([usize; 2]) -> bool, work: usize) -> Vec<u32> {
        let canvas = Canvas::new(self.source, &self.seams, self.size, &job.from, &job.shares, job.tear);
        Annealer::new(canvas, self.size, is_free, Dice::new(job.key)).run(if cfg!(fuzzing) { work / 200 } else { work })
    }

    /// `work` is for each job.
    fn run(&self, jobs: &[Job], is_free: impl Fn([usize; 2]) -> bool + Sync, work: usize) -> Vec<Vec<u32>> {
        jobs.par_iter().map(|job| self.anneal(job, &is_free, work)).collect()
    }

    fn first_cell(&self, start: Start, key: u32, [x, y]: [usize; 2]) -> Option<u32> {
        let (source, size) = (self.source, self.size);
        let at = [(x + y / BRICK * (BRICK * 3 / 7)) % size[0], y];
        let key = fold_xy(key, (at[0] / BRICK) as i32, (y / BRICK) as i32);
        let along = |axis: usize, side: usize| match start {
            Start::Bricks => at[axis] % BRICK + fold(key, axis as u32) as usize % (side.saturating_sub(BRICK) + 1),
            Start::Tiled => [x, y][axis] + side.saturating_sub(size[axis]) / 2,
        };
        source.cell([0, 1].map(|axis| (along(axis, source.size[axis]) % source.size[axis]) as i32))
    }

    /// With the cost of a torn seam that gave it.
    fn base(&self, dice: &mut Dice) -> (Vec<u32>, f32) {
        let plain = self.source.plain();
        let jobs = BASES.map(|(start, tear)| {
            let key = dice.roll();
            (self.job(|at| self.first_cell(start, key, at).unwrap_or(plain), 0.0, tear, dice), dice.clone())
        });
        // As many run at once as there are threads, which has no bearing on the result.
        let anneal = |jobs: &[(Job, Dice)]| {
            Vec::from_par_iter(jobs.par_iter().map(|(job, _)| self.anneal(job, |_| true, WORK[0])))
        };
        let bases = jobs.chunks(rayon::current_num_threads()).flat_map(anneal);
        let mut best = (f64::NEG_INFINITY, 0.0, Vec::new());
        for ((base, (start, tear)), (_, later)) in bases.zip(BASES).zip(&jobs) {
            let likeness = self.source.likeness(&base, self.size[0]) - TORN * self.torn(&base, true);
            let score = likeness + if start == Start::Bricks { NEW_LAYOUT } else { 0.0 };
            if score > best.0 {
                best = (score, tear, base);
            }
            dice.clone_from(later);
            if likeness >= ALIKE {
                break;
            }
        }
        (best.2, best.1)
    }

    /// How much the seams show, for each cell. Only in the base are opposite edges neighbours.
    fn torn(&self, copies: &[u32], wraps: bool) -> f64 {
        let (size, stack) = (self.size, |cell: usize| self.source.stacks[copies[cell] as usize]);
        let pairs = |cell| [(cell, step(size, cell, [1, 0]), 0), (cell, step(size, cell, [0, 1]), 1)];
        let seams = (0..copies.len()).flat_map(pairs).filter(|(a, b, _)| wraps || a < b);
        let shown = seams.map(|(a, b, axis)| f64::from(self.seams.between(stack(a), stack(b), axis).shows()));
        shown.sum::<f64>() / copies.len() as f64
    }
}

/// `None` if the example has no window.
pub(super) fn make(source: &Source, looks: &[Look]) -> Option<Panels> {
    source.firsts.first()?;
    let size = source.size.map(|side| (LEAST_SIDE.div_ceil(side) * side).min(MAX_PANEL_SIDE));
    let mut dice = Dice::new(0);
    let maker = Maker { source, seams: Seams::new(source, looks, &mut dice), size };

    let index = |[x, y]: [usize; 2]| y * size[0] + x;
    // Half a panel further along an axis: whether that is in the next canvas, and where.
    let shifted = |mut at: [usize; 2], axis: usize| {
        let further = at[axis] + size[axis] / 2;
        at[axis] = further % size[axis];
        (further / size[axis], at)
    };
    // In halves of cells, and scaled by the other side, so that both axes compare.
    let off_middle = |at: [usize; 2], axis: usize| (2 * at[axis] + 1).abs_diff(size[axis]) * size[1 - axis];
    let is_within_rim = |at: [usize; 2]| (0..2).all(|axis| (1..size[axis] - 1).contains(&at[axis]));
    let is_in_diamond = |at| off_middle(at, 0) + off_middle(at, 1) + 4 * (size[0] + size[1]) < size[0] * size[1];

    let (base, tear) = maker.base(&mut dice);
    let mut job = |from: &dyn Fn([usize; 2]) -> u32| maker.job(from, VARIETY, tear, &mut dice);
    let corners = maker.run(&[(); COLORS].map(|()| job(&|at| base[index(at)])), is_within_rim, WORK[1]);
    // By its axis, and then the colours of its ends.
    let edge = |number: usize| {
        job(&|at| {
            let (end, at) = shifted(at, number / COLORS.pow(2));
            corners[[number, number / COLORS][end] % COLORS][index(at)]
        })
    };
    let edges = maker.run(&Vec::from_iter((0..2 * COLORS.pow(2)).map(edge)), is_in_diamond, WORK[2]);
    let sets = COLORS.pow(4);
    let count = sets * (CELLS.0 / (sets * size[0] * size[1])).clamp(1, CELLS.1);
    let colors = |number: usize| [0, 1, 2, 3].map(|corner| number / COLORS.pow(corner) % COLORS);
    let panel = |number: usize| {
        job(&|at| {
            let axis = usize::from(off_middle(at, 0) > off_middle(at, 1));
            let (far, at) = shifted(at, 1 - axis);
            let [a, b] = [[[0, 1], [2, 3]], [[0, 2], [1, 3]]][axis][far].map(|corner| colors(number)[corner]);
            edges[(axis * COLORS + b) * COLORS + a][index(at)]
        })
    };
    let panels = maker.run(&Vec::from_iter((0..count).map(panel)), is_within_rim, WORK[3] / count);
    let all = Vec::from_iter((0..count).map(colors).zip(panels));
    let torn = all.iter().map(|(_, panel)| maker.torn(panel, false)).sum::<f64>() / count as f64;
    Some(Panels { size, all, torn })
}
