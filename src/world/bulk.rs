//! Whole regions at full speed, for tools and tests. These calls wait for the solver.

use indexmap::IndexMap;

use super::{Map, World, WorldError};
use crate::grid::{Chunk, ChunkRect, Region};
use crate::solve::{Batch, ChunkTiles, Outcome};

/// The most tile ids in one [`Map`]: 2 GiB of them.
const MAX_MAP_ENTRIES: u64 = 1 << 30;
/// Rows of blocks that the cache must hold, beside a batch, for a strip to solve each block once.
const LIVE_ROWS: usize = 7;

impl World {
    /// The tiles of a [`Region`], or of a range of cells such as `Cell::new(0, 0)..Cell::new(64, 64)`.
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
        let mut map = Map::new(self.settings.clone(), region);
        let ([across, down], mut done) = (region.chunks().size(), 0.0);
        self.run(self.strips(region.chunks()), true, |chunk, tiles| {
            map.fill(chunk, tiles.as_deref().unwrap_or_default());
            done += 1.0;
            progress(done / f64::from(across) / f64::from(down));
        })?;
        Ok(map)
    }

    /// Finishes the first `chunks` chunks of a region from an empty cache, and keeps none of them.
    /// This is what a benchmark times: a GPU's tiles stay on the device, as they do for drawing.
    #[doc(hidden)]
    pub fn exercise(&mut self, region: Region, chunks: usize) -> Result<(), WorldError> {
        self.planner.clear();
        self.run(self.strips(region.chunks()).take(chunks), false, |_, _| ()).map(drop)
    }

    /// Like [`exercise`](Self::exercise), and returns the seconds spent in each stage: summed over
    /// threads on the CPU, and by timestamps on a GPU. It is empty for a device without them.
    #[doc(hidden)]
    pub fn profile(&mut self, region: Region, chunks: usize) -> Result<Vec<(&'static str, f64)>, WorldError> {
        self.take_in(true)?;
        self.planner.clear();
        self.solver.time_stages(true);
        let stages = self.run(self.strips(region.chunks()).take(chunks), false, |_, _| ());
        self.solver.time_stages(false);
        Ok(stages?.into_iter().collect())
    }

    /// The chunks of `area` in upright strips, each narrow enough for the block cache.
    fn strips(&self, area: ChunkRect) -> impl Iterator<Item = Chunk> + use<> {
        let capacity = self.solver.capacity();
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

    /// Plans each batch, and hands on the results of the one before, while the solver is busy.
    /// Returns the seconds in each stage.
    fn run(
        &mut self,
        chunks: impl Iterator<Item = Chunk>,
        on_host: bool,
        mut finished: impl FnMut(Chunk, Option<ChunkTiles>),
    ) -> Result<IndexMap<&'static str, f64>, WorldError> {
        self.take_in(true)?;
        let capacity = self.solver.capacity();
        let (mut chunks, mut running, mut stages) = (chunks.peekable(), Vec::new(), IndexMap::new());
        loop {
            let mut batch = Batch::new(self.settings.clone());
            self.planner.begin_batch();
            // Results pass through the slots that follow the resident ones.
            let slot = |batch: &Batch| (capacity.chunk_slots + batch.chunks.len()) as u32;
            while let Some(&chunk) = chunks.peek() {
                let slot = slot(&batch);
                if !self.planner.add_chunk(&mut batch, chunk, slot, on_host, capacity.batch_jobs) {
                    break;
                }
                chunks.next();
            }
            let outcome = self.wait_unless_interrupted()?;
            let ended = std::mem::replace(&mut running, batch.chunks.iter().map(|job| job.chunk()).collect());
            let last = batch.is_empty();
            if !last {
                self.submit(batch)?;
            }
            ended.into_iter().zip(outcome.tiles).for_each(|(chunk, tiles)| finished(chunk, tiles));
            outcome.stage_seconds.into_iter().for_each(|(stage, seconds)| *stages.entry(stage).or_default() += seconds);
            if last {
                return Ok(stages);
            }
        }
    }

    /// The outcome of the running batch, which is empty if there is none.
    fn wait_unless_interrupted(&mut self) -> Result<Outcome, WorldError> {
        while !self.is_interrupted() {
            let outcome = self.collect(true)?;
            if self.solving.is_none() {
                return Ok(outcome.unwrap_or_default());
            }
        }
        // The planner counts on the blocks of a batch that will now never run.
        self.planner.clear();
        if self.solving.is_some() {
            self.store.discard_batch();
        }
        Err(WorldError::Interrupted)
    }
}
