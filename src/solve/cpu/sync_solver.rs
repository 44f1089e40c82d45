//! Solves single chunks, without their pins, on the caller's thread. Pins and the debug overlay use it whichever solver
//! the world has, since both give the same bytes.

use std::num::NonZero;
use std::sync::Arc;

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::{Block, Report, Sources, StageObserver, compose, solve_block, zoned_block};
use crate::grid::Chunk;
use crate::solve::Settings;

const KEPT: NonZero<usize> = NonZero::new(256).unwrap();

#[derive(Clone)]
pub(crate) struct SyncSolver {
    pub settings: Arc<Settings>,
    blocks: LruCache<Chunk, Arc<Block>, FxBuildHasher>,
    chunks: LruCache<Chunk, Arc<[u16]>, FxBuildHasher>,
}

impl SyncSolver {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self {
            settings,
            blocks: LruCache::with_hasher(KEPT, FxBuildHasher),
            chunks: LruCache::with_hasher(KEPT, FxBuildHasher),
        }
    }

    /// In the form of [`ChunkTiles`](crate::solve::ChunkTiles).
    pub fn tiles(&mut self, chunk: Chunk) -> Arc<[u16]> {
        self.chunks.get(&chunk).cloned().unwrap_or_else(|| {
            let tiles: Arc<[u16]> = self.with_sources(chunk, |pass| pass >= chunk.pass(), compose).into();
            self.chunks.put(chunk, tiles.clone());
            tiles
        })
    }

    /// Solves a chunk's block afresh, with `observer` looking on.
    pub fn solve(&mut self, chunk: Chunk, observer: &mut impl StageObserver) -> (Arc<Block>, Report) {
        let mut block = zoned_block(&self.settings, chunk);
        let solve = |settings: &Settings, sources: &Sources| solve_block(settings, sources, &mut block, observer);
        let report = self.with_sources(chunk, |pass| pass < chunk.pass(), solve);
        let block = Arc::new(block);
        self.blocks.put(chunk, block.clone());
        (block, report)
    }

    /// Solves a chunk's block afresh, and counts all its rounds and repairs.
    #[cfg(feature = "viewer")]
    pub fn report(&mut self, chunk: Chunk) -> Report {
        self.solve(chunk, &mut super::task::Onlooker).1
    }

    fn block(&mut self, chunk: Chunk) -> Arc<Block> {
        self.blocks.get(&chunk).cloned().unwrap_or_else(|| self.solve(chunk, &mut ()).0)
    }

    fn with_sources<T>(
        &mut self,
        chunk: Chunk,
        reads: impl Fn(usize) -> bool,
        work: impl FnOnce(&Settings, &Sources) -> T,
    ) -> T {
        let blocks = chunk.neighbourhood().map(|neighbour| reads(neighbour.pass()).then(|| self.block(neighbour)));
        work(&self.settings, &Sources { chunk, blocks: blocks.each_ref().map(Option::as_deref) })
    }
}
