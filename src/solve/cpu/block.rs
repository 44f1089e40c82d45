//! Solves one component of one block. `shaders/solve/block.wgsl` is the twin.
//!
//! Every random number is a hash. A block's key is the seed's `solve` stream, folded with the component's index and
//! the chunk. An attempt folds its number into that, a round its own into the attempt's, and a draw its cell and layer
//! into the round's. An attempt starts with the ring narrowing the edge, and with every cell pending.

use bytemuck::Zeroable;

use super::Block;
use super::cells::{List, PLACES, Rows, STORED, bits, place};
use super::domain::{self, Domain, Fan, Layout, Table};
use super::freeing::frees_weightless;
use super::odds::OddsCache;
use super::planes::Planes;
use super::ring::Rim;
use super::task::{Report, Stage, StageObserver, Task};
use super::zone_masks::Corners;
use crate::fields::{BlockZones, ZONE_STRIDE};
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE};
use crate::hash::{fold, fold_xy};
use crate::landmarks::FixedTiles;
use crate::rules::{CacheLine, Order, Slice};
use crate::simd::{bit_of_each, dispatch, mask};
use crate::solve::SECTORS;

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
        let rim = Rim::new(self.component, self.sources, &self.strategy.background);
        let block_key = fold_xy(self.key, self.sources.chunk.x, self.sources.chunk.y);
        let mut failed = 0;
        if let Some(zones) = self.zone_masks.map(|masks| masks.merged(&self.weights.alike)) {
            if let Some(domain) = self.foregone(block, &zones, &rim) {
                for slice in &self.component.slices {
                    let bit = domain::only(&domain::both(domain, domain::from_bits(slice.bits.clone())));
                    block.classes[slice.plane].fill((bit - slice.bits.start) as u16);
                }
                return Report { solved: true, ..Report::default() };
            }
            if let Some(mut planes) = Planes::new(self, &block.zones, &zones, &block.fixed, &rim) {
                if planes.attempt(fold(block_key, 0), observer) {
                    observer.enter(Stage::Store);
                    planes.store(&mut block.classes);
                    return Report { solved: true, ..Report::default() };
                }
                failed = 1;
            }
        }
        let mut lines = vec![CacheLine::zeroed(); (STORED * W).div_ceil(16)];
        let domains = &mut bytemuck::cast_slice_mut::<_, Domain<W>>(&mut lines).as_chunks_mut().0[0];
        let mut wave = Wave::new(self, block, &rim, domains);
        let solved = self.strategy.ladder.iter().enumerate().skip(failed).any(|(attempt, &order)| {
            wave.most_pushed = self.strategy.most_pushed.filter(|_| attempt == 0).unwrap_or(u32::MAX);
            wave.attempt(fold(block_key, attempt as u32), order, attempt < self.strategy.strict_attempts(), observer)
        });
        observer.enter(Stage::Store);
        let report = Report { solved, ..wave.report };
        for (layer, slice) in self.component.slices.iter().enumerate() {
            let plane = &mut block.classes[slice.plane];
            if solved {
                store(domains, slice, plane);
            } else {
                for (y, row) in (0..).zip(plane.as_chunks_mut::<BLOCK_SIDE>().0) {
                    self.sources.classes_before(&self.strategy.background, (layer, slice), [0, y], [1, 0], row);
                }
            }
        }
        report
    }

    /// The domain of every cell, if the zones want one class in each layer throughout, and that fits itself and the ring.
    fn foregone<const W: usize>(&self, block: &Block, zones: &[(u16, Corners)], rim: &Rim<W>) -> Option<Domain<W>> {
        let component = self.component;
        let is_uniform =
            zones.len() == 1 && component.slices.iter().all(|slice| block.fixed.plane(slice.layer).is_none());
        if !is_uniform || self.strategy.rounds == 0 || self.strategy.ladder.is_empty() {
            return None;
        }
        let wanted: &[[Domain<W>; 4]] = bytemuck::cast_slice(&self.weights.wanted);
        let (domain, layout) =
            (wanted[usize::from(block.zones[0])].into_iter().reduce(domain::both)?, Layout::new(component));
        let is_allowed = |allowed: Domain<W>| domain::same(&domain::both(domain, allowed), &domain);
        let mut channels = component.outward.iter().chain(&component.inward);
        (!layout.is_dead(&domain)
            && !layout.is_open(&domain)
            && is_allowed(rim.0.as_flattened().iter().copied().reduce(domain::both)?)
            && channels.all(|channel| is_allowed(Table::new(&channel.table).support(&domain))))
        .then_some(domain)
    }
}

/// In [`Wave::states`]: the cell is in a queue, because its domain has changed since its last visit.
pub(super) const PENDING: u8 = 1;
/// It had a choice left at its last visit.
pub(super) const OPEN: u8 = 2;
/// Its entry in [`Wave::ranks`] is that of its present domain.
pub(super) const RANKED: u8 = 4;

/// The state of a block that is being solved.
pub(super) struct Wave<'a, const W: usize> {
    pub task: &'a Task<'a>,
    pub zones: &'a BlockZones,
    /// The cells whose zones want or allow something else than those of the cell to their left.
    pub breaks: Rows,
    pub fixed: &'a FixedTiles,
    /// What the ring allows in each cell of the edge.
    pub rim: &'a Rim<W>,
    pub layout: Layout<W>,
    /// Each layer's bits.
    pub layers: Vec<Domain<W>>,
    pub fan: Fan<'a, W>,
    /// The outward channels after the fan.
    pub others: Vec<([i32; 2], Table<'a, W>)>,
    pub inward: Vec<Table<'a, W>>,
    pub domains: &'a mut [Domain<W>; STORED],
    pub states: [u8; STORED],
    /// For each shade, the places of its pending cells.
    pub queues: [List; 4],
    /// The cells that were open when propagation last ended with none dead.
    pub open: Rows,
    pub dead: Rows,
    pub any_dead: bool,
    /// What `grow` has made of each cell.
    pub ranks: [u16; PLACES],
    /// Where `grow` starts in this attempt.
    pub starts: Rows,
    pub odds: OddsCache<'a, W>,
    /// For any passing use.
    pub lists: [List; 2],
    pub shades: usize,
    /// In this attempt, a cell with more classes narrows no neighbour.
    pub most_pushed: u32,
    /// Repairs so far in each sector.
    pub strikes: [u32; SECTORS],
    pub report: Report,
}

impl<'a, const W: usize> Wave<'a, W> {
    #[inline(always)]
    fn new(task: &'a Task, block: &'a Block, rim: &'a Rim<W>, domains: &'a mut [Domain<W>; STORED]) -> Self {
        let component = task.component;
        Self {
            task,
            zones: &block.zones,
            breaks: breaks(&block.zones, &task.weights.alike),
            fixed: &block.fixed,
            rim,
            layout: Layout::new(component),
            layers: component.slices.iter().map(|slice| domain::from_bits(slice.bits.clone())).collect(),
            fan: Fan::new(component),
            others: component.outward[4..].iter().map(|channel| (channel.offset, Table::new(&channel.table))).collect(),
            inward: component.inward.iter().map(|channel| Table::new(&channel.table)).collect(),
            domains,
            states: [0; _],
            queues: std::array::from_fn(|_| List::new()),
            open: [0; _],
            dead: [0; _],
            any_dead: false,
            ranks: [0; _],
            starts: [0; _],
            odds: OddsCache::new(component, task.weights, &block.zones),
            lists: std::array::from_fn(|_| List::new()),
            shades: component.shades(),
            most_pushed: u32::MAX,
            strikes: [0; SECTORS],
            report: Report::default(),
        }
    }

    fn attempt(&mut self, key: u32, order: Order, strict: bool, observer: &mut impl StageObserver) -> bool {
        observer.enter(Stage::Reset);
        self.start(strict);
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
                self.repair(strict && !frees_weightless(round, collapses));
            } else if !self.find_open() {
                return true;
            } else {
                observer.enter(Stage::Collapse);
                self.collapse(order, key, fold(key, round), collapses);
                collapses += 1;
            }
        }
        false
    }

    /// Fills in `open`, and says whether any cell is.
    fn find_open(&mut self) -> bool {
        for y in 0..BLOCK_SIDE {
            self.open[y] = bit_of_each(&self.states[place(0, y)..][..BLOCK_SIDE], OPEN);
        }
        self.open.iter().any(|&row| row != 0)
    }
}

/// See [`Wave::breaks`]. Each row's first cell is among them.
fn breaks(zones: &BlockZones, alike: &[u16]) -> Rows {
    dispatch(
        #[inline(always)]
        || {
            let mut changes = [0; BLOCK_SIDE + 1];
            for (changes, row) in changes.iter_mut().zip(zones.as_chunks::<ZONE_STRIDE>().0) {
                for x in bits(mask::<BLOCK_SIDE>(|x| row[x] != row[x + 1])) {
                    *changes |= u64::from(alike[usize::from(row[x])] != alike[usize::from(row[x + 1])]) << x;
                }
            }
            // A change between two corners sets apart the cell between them, and the next.
            std::array::from_fn(|y| {
                let changes = changes[y] | changes[y + 1];
                changes | changes << 1 | 1
            })
        },
    )
}

/// Writes the class that each cell has left in one layer.
fn store<const W: usize>(domains: &[Domain<W>; STORED], slice: &Slice, plane: &mut [u16; BLOCK_CELLS]) {
    let (own, first) = (domain::from_bits(slice.bits.clone()), slice.bits.start);
    dispatch(
        #[inline(always)]
        || {
            for (y, row) in plane.as_chunks_mut::<BLOCK_SIDE>().0.iter_mut().enumerate() {
                let domains = &domains[place(0, y)..][..BLOCK_SIDE];
                for (class, &domain) in row.iter_mut().zip(domains) {
                    *class = (domain::only(&domain::both(domain, own)) - first) as u16;
                }
            }
        },
    );
}
