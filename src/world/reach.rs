//! Works out which chunks a change of paint has reached, with nothing solved.
//!
//! A dab can move a river far away, so no distance is safe. But a block comes out the same if its own inputs do, and
//! those of the blocks that it reads. Landmarks are planned under both paintings to tell.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::fields::{BLOCK_SPAN, Dab, Lattice};
use crate::grid::{Cell, Chunk};
use crate::solve::{Job, NO_SLOT, Settings};

/// Two settings that differ only in their dabs and routes.
pub(super) struct Reach {
    settings: [Arc<Settings>; 2],
    /// The middle and the reach of each dab that only one of them has.
    dabs: Vec<(Cell, u32)>,
    /// Whether each block that was looked at may differ.
    blocks: FxHashMap<Chunk, bool>,
}

impl Reach {
    pub fn new(before: &Arc<Settings>, after: &Arc<Settings>) -> Self {
        let lists = [before, after].map(|own| &own.painting.dabs);
        let shared = lists[0].iter().zip(lists[1]).take_while(|(a, b)| a == b).count();
        let dabs = lists.iter().flat_map(|own| &own[shared..]).map(|dab: &Dab| (dab.centre, dab.reach_cells()));
        Self { dabs: dabs.collect(), settings: [before.clone(), after.clone()], blocks: FxHashMap::default() }
    }

    /// Cells from a chunk's block to the nearest dab, which is 0 if they touch.
    pub fn distance(&self, chunk: Chunk) -> u32 {
        let half = BLOCK_SPAN.div_ceil(2);
        let middle = chunk.block_origin().offset(half as i32, half as i32);
        let gaps = self.dabs.iter().map(|&(centre, reach)| centre.distance(middle).saturating_sub(reach + half));
        gaps.min().unwrap_or(u32::MAX)
    }

    /// Whether a chunk may have other tiles, pins aside.
    pub fn has(&mut self, chunk: Chunk) -> bool {
        chunk.neighbourhood().into_iter().any(|block| block.pass() >= chunk.pass() && self.has_block(block))
    }

    fn has_block(&mut self, chunk: Chunk) -> bool {
        if let Some(&known) = self.blocks.get(&chunk) {
            return known;
        }
        let differs = self.distance(chunk) == 0
            || chunk.neighbourhood().into_iter().any(|source| source.pass() < chunk.pass() && self.has_block(source))
            || landmarks(&self.settings[0], chunk) != landmarks(&self.settings[1], chunk);
        self.blocks.insert(chunk, differs);
        differs
    }
}

/// A block's stamps and fixed tiles, as a solver gets them.
fn landmarks(settings: &Settings, chunk: Chunk) -> ([u32; 2], Vec<i32>) {
    let (mut job, mut lattice) = (Job::new(chunk, NO_SLOT, [NO_SLOT; 9]), Lattice::default());
    settings.with_landmarks(|landmarks| job.add_landmarks(landmarks, &mut lattice));
    ([job.stamps, job.fixed_tiles], lattice.values)
}
