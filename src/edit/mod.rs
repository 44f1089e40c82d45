//! Makes a generated world satisfy a set of pins, with as few changes as it can.
//!
//! The four passes run a second time, over finished tiles, and only for chunks that have pins. Each
//! such chunk gets a *patch*, which depends on its own pins and on its neighbours' patches of lower
//! passes. This runs on the CPU for both solvers.

mod drift;
mod misfit;
mod overlay;
mod patch;
mod pins;
mod replacement;
mod search;
mod work;

use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::Arc;

use lru::LruCache;
pub(crate) use misfit::conflict;
pub use misfit::{Edit, Misfit};
pub(crate) use patch::Patch;
pub use pins::Pin;
pub(crate) use pins::Pins;
use rustc_hash::FxBuildHasher;
use work::Work;

use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Chunk};
use crate::rules::MAX_LAYERS;
use crate::solve::cpu::SyncSolver;
use crate::solve::{ChunkTiles, Settings};

/// A cell further than this from every pin, on either axis, is as it was generated.
pub const PIN_REACH: u32 = CHUNK_SIDE as u32 / 2 - 1;
const KEPT_PATCHES: NonZero<usize> = NonZero::new(1024).unwrap();

/// A cell's tile in each layer, then its zone.
type Column = [u16; MAX_LAYERS + 1];

/// Works out patches for one world's settings, and remembers the latest.
#[derive(Clone)]
pub(crate) struct PinSolver {
    sync_solver: SyncSolver,
    patches: LruCache<Chunk, Arc<Patch>, FxBuildHasher>,
}

impl PinSolver {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { sync_solver: SyncSolver::new(settings), patches: LruCache::with_hasher(KEPT_PATCHES, FxBuildHasher) }
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.sync_solver.settings
    }

    /// The chunks whose patches may change with the pins of `changed`, those included.
    pub fn dependents(pins: &Pins, changed: impl Iterator<Item = Chunk>) -> BTreeSet<Chunk> {
        let (mut all, mut next) = (BTreeSet::new(), Vec::from_iter(changed));
        while let Some(chunk) = next.pop() {
            if all.insert(chunk) {
                next.extend(pins.around(chunk).filter(|other| other.pass() > chunk.pass()));
            }
        }
        all
    }

    /// Makes patches again after a change of pins, and returns them in the same order. `old` has those of all the
    /// [`dependents`](Self::dependents) of the change.
    pub fn revise(&mut self, pins: &Pins, old: &[Arc<Patch>]) -> Vec<Arc<Patch>> {
        let mut patches = old.to_vec();
        let mut by_pass: Vec<_> = patches.iter_mut().collect();
        by_pass.sort_by_key(|patch| patch.chunk.pass());
        for patch in by_pass {
            *patch = self.make(pins, patch.chunk, Some(patch));
        }
        patches
    }

    /// Whether pins change anything in a chunk.
    pub fn alters(&mut self, pins: &Pins, chunk: Chunk) -> bool {
        self.patches_around(pins, chunk, |_| true)
            .iter()
            .any(|patch| patch.cells.iter().any(|(cell, _)| cell.chunk() == chunk))
    }

    /// A chunk's final tiles.
    pub fn tiles(&mut self, pins: &Pins, chunk: Chunk) -> ChunkTiles {
        let mut tiles = ChunkTiles::from(&*self.sync_solver.tiles(chunk));
        for patch in self.patches_around(pins, chunk, |_| true) {
            for (cell, column) in patch.cells.iter().filter(|(cell, _)| cell.chunk() == chunk) {
                tiles
                    .chunks_mut(CHUNK_CELLS)
                    .zip(column)
                    .for_each(|(plane, &tile)| plane[cell.index_in_chunk()] = tile);
            }
        }
        tiles
    }

    /// In the order of their passes.
    fn patches_around(&mut self, pins: &Pins, chunk: Chunk, reads: impl Fn(usize) -> bool) -> Vec<Arc<Patch>> {
        let mut chunks: Vec<_> = pins.around(chunk).filter(|other| reads(other.pass())).collect();
        chunks.sort_by_key(|chunk| chunk.pass());
        chunks.into_iter().map(|chunk| self.patch(pins, chunk)).collect()
    }

    pub fn patch(&mut self, pins: &Pins, chunk: Chunk) -> Arc<Patch> {
        self.patches.get(&chunk).cloned().unwrap_or_else(|| self.make(pins, chunk, None))
    }

    fn make(&mut self, pins: &Pins, chunk: Chunk, old: Option<&Patch>) -> Arc<Patch> {
        let earlier = self.patches_around(pins, chunk, |pass| pass < chunk.pass());
        let patch = Arc::new(Work::new(&mut self.sync_solver, chunk, earlier).finish(pins.within(chunk), old));
        self.patches.put(chunk, patch.clone());
        patch
    }
}
