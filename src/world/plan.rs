//! Plans a batch: the wanted chunks, each with the blocks that it still lacks.

use std::sync::Arc;

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use crate::grid::Chunk;
use crate::solve::{Batch, Capacity, Job, NO_SLOT, Settings};

struct Entry {
    slot: u32,
    /// The last batch that writes or reads it.
    batch: u64,
}

/// Remembers which block each slot holds, or will once the batches planned so far have run.
/// Anything evicted can be solved again.
pub(super) struct Planner {
    blocks: LruCache<Chunk, Entry, FxBuildHasher>,
    capacity: Capacity,
    batch: u64,
}

impl Planner {
    pub fn new(capacity: Capacity) -> Self {
        Self { blocks: LruCache::unbounded_with_hasher(FxBuildHasher), capacity, batch: 0 }
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
    }

    /// An empty batch. The blocks of earlier ones can now be evicted.
    pub fn begin_batch(&mut self, settings: &Arc<Settings>) -> Batch {
        self.batch += 1;
        Batch::new(settings.clone())
    }

    /// Adds a chunk to the batch. Returns false if it does not fit within `most_jobs`, in which
    /// case some of its blocks may have been added.
    pub fn add_chunk(&mut self, batch: &mut Batch, chunk: Chunk, slot: u32, on_host: bool, most_jobs: usize) -> bool {
        if batch.chunks.len() >= most_jobs {
            return false;
        }
        let Some(sources) = self.sources(batch, chunk, |pass| pass >= chunk.pass(), most_jobs) else { return false };
        batch.chunks.push(Job::new(chunk, slot, sources));
        batch.on_host.push(on_host);
        true
    }

    fn sources(
        &mut self,
        batch: &mut Batch,
        chunk: Chunk,
        reads: impl Fn(usize) -> bool,
        most_jobs: usize,
    ) -> Option<[u32; 9]> {
        let mut sources = [NO_SLOT; 9];
        for (source, neighbour) in sources.iter_mut().zip(chunk.neighbourhood()) {
            if reads(neighbour.pass()) {
                *source = self.block(batch, neighbour, most_jobs)?;
            }
        }
        Some(sources)
    }

    fn block(&mut self, batch: &mut Batch, chunk: Chunk, most_jobs: usize) -> Option<u32> {
        if let Some(entry) = self.blocks.get_mut(&chunk) {
            entry.batch = self.batch;
            return Some(entry.slot);
        }
        let sources = self.sources(batch, chunk, move |pass| pass < chunk.pass(), most_jobs)?;
        if batch.blocks.len() >= most_jobs {
            return None;
        }
        let slot = self.free_slot()?;
        self.blocks.put(chunk, Entry { slot, batch: self.batch });
        batch.blocks.push(Job::new(chunk, slot, sources));
        Some(slot)
    }

    fn free_slot(&mut self) -> Option<u32> {
        if self.blocks.len() < self.capacity.block_slots {
            return Some(self.blocks.len() as u32);
        }
        self.blocks.peek_lru().filter(|(_, oldest)| oldest.batch != self.batch)?;
        self.blocks.pop_lru().map(|(_, oldest)| oldest.slot)
    }
}
