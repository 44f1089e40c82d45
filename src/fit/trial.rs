//! Solves trial blocks, with a fixed key and no clock.

use crate::grid::{BLOCK_SIDE, Chunk, PASSES};
use crate::rules::{Background, Choice, Compiled, Component, ComponentWeights, Order, Strategy};
use crate::solve::cpu::{Block, Report, Sources, StageObserver, Task};

/// Trials keep their own limit, so that a pack's `rounds` cannot change its background.
const ROUNDS: u32 = 600;
/// Positions in the ranking of orders, for each attempt. The orders fail on different blocks, so
/// all get a turn, both before and after the biomes' wishes are relaxed halfway.
const LADDER: [usize; 12] = [0, 1, 0, 2, 1, 0, 0, 1, 2, 0, 1, 0];

/// The attempts for three orders, the best first.
pub(super) fn ladder(ranking: [Order; 3]) -> Vec<Order> {
    LADDER.map(|rank| ranking[rank]).into()
}

/// The chunk that stands for a pass in a trial.
pub(super) fn chunk_of(pass: usize) -> Chunk {
    Chunk::new(pass as i32 % 2, pass as i32 / 2)
}

pub(super) struct Trial<'a> {
    pub rules: &'a Compiled,
    pub component: &'a Component,
    pub weights: &'a ComponentWeights,
    pub has_many_starts: bool,
    pub most_pushed: Option<u32>,
}

impl Trial<'_> {
    fn solve(
        &self,
        background: &Background,
        ladder: Vec<Order>,
        sources: &Sources,
        block: &mut Block,
        observer: &mut impl StageObserver,
    ) -> Report {
        let strategy = &Strategy {
            background: background.clone(),
            ladder,
            plain_ladder: Vec::new(),
            has_many_starts: self.has_many_starts,
            most_pushed: self.most_pushed,
            rounds: ROUNDS,
        };
        Task {
            tile_classes: &self.rules.tile_classes,
            component: self.component,
            strategy,
            weights: self.weights,
            sources,
            zone_masks: None,
            key: 0,
        }
        .solve(block, observer)
    }

    /// Solves a block of each pass, side by side, in one attempt each. The blocks come with their zones.
    pub fn solve_passes(
        &self,
        background: &Background,
        order: Order,
        mut blocks: [Block; PASSES],
        observer: &mut impl StageObserver,
    ) -> ([Block; PASSES], [Report; PASSES]) {
        let mut reports = [Report::default(); PASSES];
        for (pass, report) in reports.iter_mut().enumerate() {
            let (solved, rest) = blocks.split_at_mut(pass);
            let earlier = |wanted| (0..pass).find(|&own| chunk_of(own) == wanted).map(|own| &solved[own]);
            let sources = Sources { chunk: chunk_of(pass), blocks: chunk_of(pass).neighbourhood().map(earlier) };
            *report = self.solve(background, vec![order], &sources, &mut rest[0], observer);
        }
        (blocks, reports)
    }

    /// How many classes a block places inside a ring of this background: zero if it changes nothing.
    pub fn freedom(&self, background: &Background, observer: &mut impl StageObserver) -> usize {
        let ladder = vec![Order::Scatter, Order::Sweep, Order::Lattice];
        let sources = Sources { chunk: Chunk::new(0, 0), blocks: [None; 9] };
        // Equal weights, or a rare tile would look like an impossible one.
        let choices = vec![Choice { weight: 1, halvings: 0 }; self.weights.choices.len()];
        let even = Trial { weights: &ComponentWeights { choices, ..self.weights.clone() }, ..*self };
        let mut block = Block::new(self.rules);
        even.solve(background, ladder, &sources, &mut block, observer);
        let mut placed = vec![false; self.component.bits()];
        for slice in &self.component.slices {
            for &class in &block.classes[slice.plane] {
                placed[slice.bits.start + usize::from(class)] = true;
            }
        }
        if self.has_changed(background, sources.chunk, &block) { placed.iter().filter(|&&is| is).count() } else { 0 }
    }

    /// Whether a chunk's block has anything but the background.
    pub fn has_changed(&self, background: &Background, chunk: Chunk, block: &Block) -> bool {
        let cell = |index: usize| chunk.block_origin().offset((index % BLOCK_SIDE) as i32, (index / BLOCK_SIDE) as i32);
        self.component.slices.iter().enumerate().any(|(layer, slice)| {
            block.classes[slice.plane]
                .iter()
                .enumerate()
                .any(|(index, &class)| class != background.at(cell(index))[layer])
        })
    }
}
