//! Runs batches through the solver and the pins, and counts what has been done.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexSet;

use super::WorldError;
use super::patches::{PatchedBatch, Patches};
use super::plan::Planner;
use super::solver_options::SolverOptions;
use crate::edit::Pins;
use crate::executor::{Pending, Workers};
use crate::grid::Chunk;
use crate::solve::{Batch, ChunkTiles, Outcome, Settings, SolveError, Solver};

const MOST_FALLBACK_CHUNKS: usize = 4096;

/// Totals since a world was built, and the present state of its pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Chunks finished.
    pub chunks: u64,
    /// Blocks solved.
    pub blocks: u64,
    /// Blocks that ran out of attempts and kept what was there before.
    pub fallback_blocks: u64,
    /// Compute dispatches.
    pub dispatches: u64,
    /// Chunks whose tiles were copied from the device.
    pub chunks_read_back: u64,
    /// Chunks in the pool now.
    pub resident_chunks: usize,
    /// Chunks that the pool can hold.
    pub pool_chunks: usize,
    /// The most blocks in a batch.
    pub batch_blocks: usize,
    /// Host threads that solve. A GPU needs one, though the executor's others help to plan its batches.
    pub threads: usize,
    /// The size of all pools, which never grow.
    pub pool_bytes: u64,
}

pub(super) struct FinishedChunk {
    pub chunk: Chunk,
    pub slot: u32,
    /// `None` if they are only on the device.
    pub tiles: Option<ChunkTiles>,
}

/// What a batch came to, with its pins.
#[derive(Default)]
pub(super) struct Finished {
    pub chunks: Vec<FinishedChunk>,
    /// Whether the world's settings have changed since it started.
    pub is_outdated: bool,
    pub stage_seconds: Vec<(&'static str, f64)>,
    /// For [`Patches::learn_from`].
    pub patched: Option<PatchedBatch>,
}

struct Running {
    /// Without their tiles.
    chunks: Vec<FinishedChunk>,
    is_outdated: bool,
    patched: Option<Pending<PatchedBatch>>,
    /// The solver's part, if that has ended first.
    outcome: Option<Outcome>,
}

pub(super) struct Pipeline {
    #[cfg(feature = "gpu")]
    pub options: SolverOptions,
    pub solver: Box<dyn Solver>,
    pub planner: Planner,
    pub workers: Workers,
    /// From the oldest on.
    running: VecDeque<Running>,
    /// A batch that has failed never ends, so every later call reports this again.
    failure: Option<SolveError>,
    totals: Stats,
    fallbacks: IndexSet<Chunk>,
}

impl Pipeline {
    pub fn start(mut options: SolverOptions, settings: &Arc<Settings>) -> Result<Self, WorldError> {
        let (solver, workers) = options.start(settings)?;
        Ok(Self {
            planner: Planner::new(solver.capacity()),
            #[cfg(feature = "gpu")]
            options,
            solver,
            workers,
            running: VecDeque::new(),
            failure: None,
            totals: Stats::default(),
            fallbacks: IndexSet::new(),
        })
    }

    /// Goes on with another solver. Running batches are lost, and the totals are kept.
    #[cfg(feature = "gpu")]
    pub fn restart(&mut self, options: SolverOptions, settings: &Arc<Settings>) -> Result<(), WorldError> {
        let fresh = Self::start(options, settings)?;
        *self = Self { totals: self.totals, fallbacks: std::mem::take(&mut self.fallbacks), ..fresh };
        Ok(())
    }

    /// Forgets all that was solved, because the settings have changed.
    pub fn outdate(&mut self) {
        self.planner.clear();
        self.fallbacks.clear();
        for running in &mut self.running {
            running.is_outdated = true;
        }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.running.len() >= self.solver.capacity().batches
    }

    pub fn fallback_chunks(&self) -> impl ExactSizeIterator<Item = Chunk> + Clone {
        self.fallbacks.iter().copied()
    }

    pub fn stats(&self, resident_chunks: usize) -> Stats {
        let capacity = self.solver.capacity();
        Stats {
            resident_chunks,
            pool_chunks: capacity.chunk_slots,
            batch_blocks: capacity.batch_jobs,
            threads: self.solver.threads(),
            pool_bytes: self.solver.bytes(),
            ..self.totals
        }
    }

    /// It is not full.
    pub fn submit(&mut self, batch: Batch, patches: &Patches, pins: &Arc<Pins>) -> Result<(), SolveError> {
        self.totals.blocks += batch.blocks.len() as u64;
        let chunks = batch.chunks.iter().map(|job| FinishedChunk { chunk: job.chunk(), slot: job.slot, tiles: None });
        self.running.push_back(Running {
            chunks: chunks.collect(),
            is_outdated: false,
            patched: patches.start(pins, &batch, &self.workers),
            outcome: None,
        });
        self.solver.submit(batch).inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// The oldest batch, if it has ended. With `wait`, this blocks for one step of the solver.
    pub fn collect(&mut self, wait: bool) -> Result<Option<Finished>, SolveError> {
        let collected = self.failure.take().map_or_else(|| self.try_collect(wait), Err);
        collected.inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn try_collect(&mut self, wait: bool) -> Result<Option<Finished>, SolveError> {
        let Some(running) = self.running.front_mut() else { return Ok(None) };
        if running.outcome.is_none() {
            running.outcome = self.solver.collect(wait)?;
        }
        let patched = match (&running.outcome, &mut running.patched) {
            (None, _) => return Ok(None),
            (Some(_), None) => None,
            (Some(_), Some(pending)) => match pending.take(wait)? {
                None => return Ok(None),
                patched => patched,
            },
        };
        Ok(self.running.pop_front().map(|running| self.finish(running, patched)))
    }

    fn finish(&mut self, running: Running, mut patched: Option<PatchedBatch>) -> Finished {
        let Running { mut chunks, is_outdated, outcome, .. } = running;
        let outcome = outcome.unwrap_or_default();
        self.totals.chunks += chunks.len() as u64;
        self.totals.fallback_blocks += outcome.fallbacks.len() as u64;
        self.totals.dispatches += outcome.dispatches;
        self.totals.chunks_read_back += outcome.chunks_read_back;
        if !is_outdated {
            self.fallbacks.extend(outcome.fallbacks);
            self.fallbacks.truncate(MOST_FALLBACK_CHUNKS);
        }
        for (finished, tiles) in chunks.iter_mut().zip(outcome.tiles) {
            finished.tiles = tiles;
        }
        for (index, tiles) in patched.iter_mut().flat_map(|patched| patched.chunks.drain(..)) {
            self.solver.overwrite(chunks[index].slot, &tiles);
            chunks[index].tiles = Some(tiles);
        }
        Finished { chunks, is_outdated, stage_seconds: outcome.stage_seconds, patched }
    }
}
