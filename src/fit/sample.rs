//! Solves a square of chunks within a budget of work, so that an importer can see what its pack makes.

use std::sync::Arc;

use super::budget::Budget;
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Chunk};
use crate::rules::Compiled;
use crate::solve::Settings;
use crate::solve::cpu::{Block, Sources, compose, solve_block, zoned_block};

pub(crate) struct Sample {
    /// In cells.
    pub side: usize,
    /// For each layer, tile ids row by row.
    pub planes: Vec<Vec<u16>>,
    /// The share of its blocks that fell back, as all do once the budget is spent.
    pub fallback: f64,
    /// About a nanosecond each.
    pub work: u64,
}

impl Sample {
    /// It has `chunks` a side. Blocks beyond are left as the background, where that does no harm.
    pub fn new(rules: &Arc<Compiled>, seed: u64, chunks: usize, most_work: u64) -> Self {
        let settings = Settings::by_default(rules, seed.into());
        let widest = rules.components.iter().max_by_key(|component| component.bits());
        let mut budget = widest.map(|component| Budget::new(component, component.strategy.most_pushed, most_work));
        let mut all =
            Vec::from_iter((0..chunks * chunks).map(|at| Chunk::new((at % chunks) as i32, (at / chunks) as i32)));
        let own = all.clone();
        // A block counts on earlier ones to have mended the land around its fixed tiles.
        let mut next = 0;
        while let Some(&chunk) = all.get(next).filter(|_| rules.fixes_tiles()) {
            let earlier =
                chunk.neighbourhood().into_iter().filter(|other| other.pass() < chunk.pass() && !all.contains(other));
            all.extend(Vec::from_iter(earlier));
            next += 1;
        }
        all.sort_by_key(|chunk| chunk.pass());

        let (mut blocks, mut failures) = (rustc_hash::FxHashMap::<Chunk, Block>::default(), 0);
        for &chunk in &all {
            let mut block = zoned_block(&settings, chunk);
            let sources = sources(&blocks, chunk, |pass| pass < chunk.pass());
            let report = budget.as_mut().map(|budget| solve_block(&settings, &sources, &mut block, budget));
            failures += u32::from(report.is_some_and(|report| !report.solved));
            blocks.insert(chunk, block);
        }
        let (side, row) = (chunks * CHUNK_SIDE as usize, CHUNK_SIDE as usize);
        let mut planes = vec![vec![0; side * side]; rules.layers.len()];
        for chunk in own {
            let tiles = compose(&settings, &sources(&blocks, chunk, |pass| pass >= chunk.pass()));
            for (plane, own) in planes.iter_mut().zip(tiles.chunks(CHUNK_CELLS)) {
                for (y, own) in (chunk.origin().y as usize..).zip(own.chunks(row)) {
                    plane[y * side + chunk.origin().x as usize..][..row].copy_from_slice(own);
                }
            }
        }
        let work = budget.map_or(0, |budget| budget.spent);
        Self { side, planes, fallback: f64::from(failures) / all.len() as f64, work }
    }
}

fn sources(blocks: &rustc_hash::FxHashMap<Chunk, Block>, chunk: Chunk, reads: impl Fn(usize) -> bool) -> Sources<'_> {
    Sources { chunk, blocks: chunk.neighbourhood().map(|other| blocks.get(&other).filter(|_| reads(other.pass()))) }
}
