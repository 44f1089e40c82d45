//! A world's methods for whole regions at full speed, for tools and tests. These calls wait for the solver.

use indexmap::IndexMap;

use super::pipeline::{Finished, FinishedChunk};
use super::{Map, World, WorldError};
use crate::grid::{Chunk, ChunkRect, Region};

/// The most tile ids in one [`Map`]: 2 GiB of them.
const MAX_MAP_ENTRIES: u64 = 1 << 30;
/// Rows of blocks that the cache must hold, beside a batch, for a strip to solve each block once.
const LIVE_ROWS: usize = 7;

/// Whole regions.
impl World {
    /// The tiles of a [`Region`], or of a range of cells such as `Cell::new(0, 0)..Cell::new(64, 64)`.
    ///
    /// This waits for the solver, needs no focus and leaves the resident chunks alone. Separate regions join exactly. A [`Map`] holds at most
    /// 2³⁰ ÷ (layers + 1) cells, which take 2 GiB.
    pub fn generate<R: TryInto<Region>>(&mut self, region: R) -> Result<Map, WorldError>
    where
        WorldError: From<R::Error>,
    {
        self.generate_with_progress(region.try_into()?, |_| ())
    }

    /// Like [`generate`](Self::generate), and tells `progress` the share that is done, from 0 to 1.
    pub fn generate_with_progress(&mut self, region: Region, mut progress: impl FnMut(f64)) -> Result<Map, WorldError> {
        let cells = u64::from(region.width()) * u64::from(region.height());
        let most = MAX_MAP_ENTRIES / (self.rules().layers().len() as u64 + 1);
        if cells > most {
            return Err(WorldError::TooLarge { cells, most });
        }
        self.finish_pin_queue()?;
        let mut map = Map::new(&self.generation, region);
        let [across, down] = region.chunks().size();
        let mut done = 0.0;
        self.solve_all(self.strips(region.chunks()), true, |FinishedChunk { chunk, tiles, .. }| {
            map.fill(*chunk, tiles.as_deref().unwrap_or_default());
            done += 1.0;
            progress(done / f64::from(across) / f64::from(down));
        })?;
        Ok(map)
    }

    /// The chunks of `area` in upright strips, each narrow enough for the block cache.
    pub(super) fn strips(&self, area: ChunkRect) -> impl Iterator<Item = Chunk> + use<> {
        let capacity = self.pipeline.solver.capacity();
        let widest = ((capacity.block_slots - capacity.batch_jobs) / LIVE_ROWS).max(1) as u32;
        let width = area.size()[0].div_ceil(area.size()[0].div_ceil(widest)) as i32;
        (area.first.x..=area.last.x).step_by(width as usize).flat_map(move |left| {
            ChunkRect {
                first: Chunk::new(left, area.first.y),
                last: Chunk::new((left + width - 1).min(area.last.x), area.last.y),
            }
            .iter()
        })
    }

    /// Plans each batch, and hands on the results of earlier ones, while the solver is busy.
    /// Returns the seconds in each stage.
    pub(super) fn solve_all(
        &mut self,
        chunks: impl Iterator<Item = Chunk>,
        on_host: bool,
        mut take: impl FnMut(&FinishedChunk),
    ) -> Result<Vec<(&'static str, f64)>, WorldError> {
        self.finish_batch()?;
        let capacity = self.pipeline.solver.capacity();
        let mut chunks = chunks.peekable();
        let (mut stages, mut spare) = (IndexMap::new(), Vec::new());
        loop {
            let planner = &mut self.pipeline.planner;
            let mut batch = planner.begin_batch(&self.generation.settings);
            while let Some(&chunk) = chunks.peek() {
                // Results pass through the slots that follow the resident ones.
                let slot = (capacity.chunk_slots + batch.chunks.len()) as u32;
                if !planner.add_chunk(&mut batch, chunk, slot, on_host, capacity.batch_jobs) {
                    break;
                }
                chunks.next();
            }
            if batch.is_empty() && self.pipeline.is_idle() {
                return Ok(stages.into_iter().collect());
            }
            let finished = self.wait_unless_interrupted(batch.is_empty() || self.pipeline.is_full())?;
            if !batch.is_empty() {
                batch.spare = std::mem::take(&mut spare);
                self.submit(batch)?;
            }
            for chunk in finished.chunks {
                take(&chunk);
                spare.extend(chunk.tiles);
            }
            for (stage, seconds) in finished.stage_seconds {
                *stages.entry(stage).or_default() += seconds;
            }
        }
    }

    /// The oldest batch if that `is_needed`, and else an empty one.
    fn wait_unless_interrupted(&mut self, is_needed: bool) -> Result<Finished, WorldError> {
        while !self.is_interrupted() {
            if let Some(finished) = if is_needed { self.collect(true)? } else { Some(Finished::default()) } {
                return Ok(finished);
            }
        }
        // The planner counts on the blocks of a batch that will now never run.
        self.pipeline.planner.clear();
        Err(WorldError::Interrupted)
    }
}
