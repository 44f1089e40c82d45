//! Scores a background or an order by trial solves with the authored weights.

use crate::grid::{BLOCK_SIDE, Chunk, PASSES};
use crate::rules::{Background, Choice, Compiled, Component, ComponentWeights, Order, Strategy};
use crate::solve::cpu::{Block, Report, Sources, Task};

/// Trials keep their own budget, so that a pack's `rounds` cannot change its background.
const ROUNDS: u32 = 600;
/// What a round costs beyond its visits, in visits.
const ROUND_COST: u64 = 100;

pub(super) struct Trial<'a> {
    pub rules: &'a Compiled,
    pub component: &'a Component,
    pub weights: &'a ComponentWeights,
}

impl Trial<'_> {
    fn solve(&self, strategy: &Strategy, sources: &Sources) -> (Block, Report) {
        let mut block = Block::new(self.rules);
        let report = Task { component: self.component, strategy, weights: self.weights, sources, key: 0 }
            .solve(&mut block, &mut ());
        (block, report)
    }

    /// How many classes a block places inside a ring of this background: zero if it changes nothing.
    pub fn freedom(&self, background: &Background) -> usize {
        let ladder = vec![Order::Scatter, Order::Sweep, Order::Lattice];
        let sources = Sources { chunk: Chunk::new(0, 0), blocks: [None; 9] };
        // Equal weights, or a rare tile would look like an impossible one.
        let choices = vec![Choice { weight: 1, halvings: 0 }; self.weights.choices.len()];
        let even = Trial { weights: &ComponentWeights { choices, ..self.weights.clone() }, ..*self };
        let (block, _) = even.solve(&Strategy { background: background.clone(), ladder, rounds: ROUNDS }, &sources);
        let (mut placed, mut changed) = (vec![false; self.component.bits()], false);
        for (layer, slice) in self.component.slices.iter().enumerate() {
            for (index, &class) in block.classes[slice.plane].iter().enumerate() {
                let cell =
                    sources.chunk.block_origin().offset((index % BLOCK_SIDE) as i32, (index / BLOCK_SIDE) as i32);
                changed |= class != background.at(cell)[layer];
                placed[slice.bits.start + usize::from(class)] = true;
            }
        }
        placed.iter().filter(|&&placed| placed && changed).count()
    }

    /// The work for a block of each pass, side by side. A failure is dear by the rounds that it wastes.
    pub fn cost(&self, background: &Background, order: Order) -> u64 {
        let strategy = Strategy { background: background.clone(), ladder: vec![order], rounds: ROUNDS };
        let (mut solved, mut cost) = (Vec::<(Chunk, Block)>::new(), 0);
        for chunk in (0..PASSES as i32).map(|pass| Chunk::new(pass % 2, pass / 2)) {
            let earlier = |wanted| solved.iter().find(|(chunk, _)| *chunk == wanted).map(|(_, block)| block);
            let (block, report) = self.solve(&strategy, &Sources { chunk, blocks: chunk.neighbourhood().map(earlier) });
            cost +=
                (u64::from(report.visits) + ROUND_COST * u64::from(report.rounds)) * if report.solved { 1 } else { 4 };
            solved.push((chunk, block));
        }
        cost
    }
}
