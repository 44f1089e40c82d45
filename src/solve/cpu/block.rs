//! Solves one component of one block. `shaders/solve/block.wgsl` is the twin.
//!
//! Every random number is a hash. A block's key is the seed's `solve` stream, folded with the component's index and
//! the chunk. An attempt folds its number into that, a round its own into the attempt's, and a draw its cell and layer
//! into the round's. An attempt starts with the ring narrowing the edge, and with every cell pending.

use super::domain::{self, Domain, Layout, Table};
use super::{Block, Sources};
use crate::fields::BlockZones;
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE};
use crate::hash::{fold, fold_xy};
use crate::landmarks::FixedTiles;
use crate::rules::{Component, ComponentWeights, Order, Strategy};
use crate::simd::dispatch;
use crate::solve::{SECTORS, WEIGHTLESS_REPAIR_PERIOD};

/// Domains are stored inside a border of empty ones, which nothing can narrow.
pub(super) const STRIDE: usize = BLOCK_SIDE + 2;
/// Room for any row and column that a bit scan can name, so that indexing needs no checks.
const STORED: usize = STRIDE * 67;
/// The bits of a row that are cells. Bit `x + 1` is column `x`.
pub(super) const ROW: u64 = ((1 << BLOCK_SIDE) - 1) << 1;

/// A bit for each cell. Entry `y + 1` is row `y`.
pub(super) type Rows = [u64; 66];

/// Where a cell's domain is stored.
#[inline(always)]
pub(super) fn place(x: usize, y: usize) -> usize {
    (y + 1) * STRIDE + x + 1
}

/// The position of each set bit, in rising order.
#[inline(always)]
pub(super) fn bits(mut rest: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (rest != 0).then_some(rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        bit
    })
}

/// A part of the work on a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Fields,
    Reset,
    Propagate,
    Collapse,
    Store,
    Compose,
}

/// Is told as each stage begins.
pub(crate) trait StageObserver {
    fn enter(&mut self, _stage: Stage) {}

    /// Is asked before each round. With `false`, the block falls back. Only trials may refuse.
    fn allows_round(&mut self, _so_far: &Report) -> bool {
        true
    }

    /// Is shown the domain at any x and y: as an attempt starts, which is round 0, and as each round has propagated.
    fn watch<'a>(&mut self, _component: &Component, _round: u32, _domain: impl Fn(usize, usize) -> &'a [u32]) {}
}

impl StageObserver for () {}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Report {
    /// False if every attempt failed, and the block kept what was there before.
    pub solved: bool,
    pub rounds: u32,
    pub repairs: u32,
    /// Cells whose domain was pushed to their neighbours.
    pub visits: u32,
}

pub(crate) struct Task<'a> {
    /// For each tile, its position among the classes of its layer.
    pub tile_classes: &'a [u16],
    pub component: &'a Component,
    pub strategy: &'a Strategy,
    pub weights: &'a ComponentWeights,
    pub sources: &'a Sources<'a>,
    /// From the seed and the component.
    pub key: u32,
}

impl Task<'_> {
    /// Fills in this component's planes of `block`.
    pub fn solve(&self, block: &mut Block, observer: &mut impl StageObserver) -> Report {
        match self.component.words {
            1 => self.solve_in::<1>(block, observer),
            2 => self.solve_in::<2>(block, observer),
            4 => self.solve_in::<4>(block, observer),
            8 => self.solve_in::<8>(block, observer),
            16 => self.solve_in::<16>(block, observer),
            _ => self.solve_in::<32>(block, observer),
        }
    }

    fn solve_in<const W: usize>(&self, block: &mut Block, observer: &mut impl StageObserver) -> Report {
        observer.enter(Stage::Reset);
        #[expect(clippy::useless_vec, reason = "wide domains are too large for a thread's stack")]
        let mut domains = vec![[0; W]; STORED];
        let mut wave = Wave::new(self, &block.zones, &block.fixed, &mut domains.as_chunks_mut().0[0]);
        let block_key = fold_xy(self.key, self.sources.chunk.x, self.sources.chunk.y);
        let solved = self.strategy.ladder.iter().enumerate().any(|(attempt, &order)| {
            wave.attempt(fold(block_key, attempt as u32), order, attempt < self.strategy.strict_attempts(), observer)
        });
        observer.enter(Stage::Store);
        for (layer, slice) in self.component.slices.iter().enumerate() {
            let plane = &mut block.classes[slice.plane];
            if solved {
                wave.store(layer, plane);
            } else {
                *plane = std::array::from_fn(|cell| {
                    self.before((cell % BLOCK_SIDE) as i32, (cell / BLOCK_SIDE) as i32)(layer)
                });
            }
        }
        Report { solved, ..wave.report }
    }

    /// The class in each layer of a cell before this block: an earlier block's, or else the background's.
    #[inline(always)]
    pub(super) fn before(&self, x: i32, y: i32) -> impl Fn(usize) -> u16 {
        let cover = self
            .sources
            .cover(x, y)
            .ok_or_else(|| self.strategy.background.at(self.sources.chunk.block_origin().offset(x, y)));
        move |layer| match cover {
            Ok((block, cell)) => block.classes[self.component.slices[layer].plane][cell],
            Err(background) => background[layer],
        }
    }
}

/// The state of a block that is being solved.
pub(super) struct Wave<'a, const W: usize> {
    pub task: &'a Task<'a>,
    pub zones: &'a BlockZones,
    pub fixed: &'a FixedTiles,
    pub layout: Layout<W>,
    /// Each layer's bits.
    pub layers: Vec<Domain<W>>,
    pub fan: Table<'a, W, 4>,
    /// The outward channels after the fan.
    pub others: Vec<([i32; 2], Table<'a, W, 1>)>,
    pub inward: Vec<Table<'a, W, 1>>,
    pub domains: &'a mut [Domain<W>; STORED],
    /// Cells whose domain has changed since their last visit.
    pub pending: Rows,
    /// A bit for each entry of `pending` that may not be empty.
    pub busy_rows: u64,
    /// Cells that had a choice left at their last visit.
    pub open: Rows,
    pub dead: Rows,
    pub any_dead: bool,
    /// Repairs so far in each sector.
    pub strikes: [u32; SECTORS],
    pub report: Report,
}

impl<'a, const W: usize> Wave<'a, W> {
    fn new(task: &'a Task, zones: &'a BlockZones, fixed: &'a FixedTiles, domains: &'a mut [Domain<W>; STORED]) -> Self {
        let component = task.component;
        Self {
            task,
            zones,
            fixed,
            layout: Layout::new(component),
            layers: component.slices.iter().map(|slice| domain::from_bits(slice.bits.clone())).collect(),
            fan: Table::new(&component.fan_table),
            others: component.outward[4..].iter().map(|channel| (channel.offset, Table::new(&channel.table))).collect(),
            inward: component.inward.iter().map(|channel| Table::new(&channel.table)).collect(),
            domains,
            pending: [0; _],
            busy_rows: 0,
            open: [0; _],
            dead: [0; _],
            any_dead: false,
            strikes: [0; SECTORS],
            report: Report::default(),
        }
    }

    fn attempt(&mut self, key: u32, order: Order, strict: bool, observer: &mut impl StageObserver) -> bool {
        observer.enter(Stage::Reset);
        dispatch(
            #[inline(always)]
            || self.start(strict),
        );
        observer.watch(self.task.component, 0, |x, y| &self.domains[place(x, y)]);
        let mut collapses = 0;
        for round in 0..self.task.strategy.rounds {
            if !observer.allows_round(&self.report) {
                return false;
            }
            self.report.rounds += 1;
            observer.enter(Stage::Propagate);
            self.propagate();
            observer.watch(self.task.component, round + 1, |x, y| &self.domains[place(x, y)]);
            if self.any_dead {
                observer.enter(Stage::Reset);
                self.repair(strict && !(round + 1 - collapses).is_multiple_of(WEIGHTLESS_REPAIR_PERIOD));
            } else if self.open.iter().fold(0, |any, row| any | row) == 0 {
                return true;
            } else {
                observer.enter(Stage::Collapse);
                dispatch(
                    #[inline(always)]
                    || self.collapse(order, key, fold(key, round), collapses),
                );
                collapses += 1;
            }
        }
        false
    }

    fn store(&self, layer: usize, plane: &mut [u16; BLOCK_CELLS]) {
        let (mask, first) = (self.layers[layer], self.task.component.slices[layer].bits.start);
        for (y, row) in plane.as_chunks_mut::<BLOCK_SIDE>().0.iter_mut().enumerate() {
            let domains = &self.domains[place(0, y)..][..BLOCK_SIDE];
            *row = std::array::from_fn(|x| (domain::first(&domain::both(domains[x], mask)) - first) as u16);
        }
    }
}
