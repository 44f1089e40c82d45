//! Solves blocks and composes chunks, a batch at a time.
//!
//! `cpu` and `gpu` are twins that give the same bytes. `docs/how-it-works.md` outlines the
//! algorithm that both follow. Neither knows which chunks a world holds or wants.

mod batch;
pub(crate) mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod job;
mod settings;

pub(crate) use batch::Batch;
use batch::{RUN_JOBS, Run};
pub(crate) use job::{Job, NO_SLOT};
pub(crate) use settings::Settings;

use crate::grid::{BLOCK_SIDE, CHUNK_CELLS, Chunk};
use crate::rules::Compiled;

/// The side of a sector, in cells. A round collapses at most one cell of each.
pub(crate) const SECTOR_SIDE: usize = 4;
/// Sectors along a block's side.
pub(crate) const SECTORS_ACROSS: usize = BLOCK_SIDE / SECTOR_SIDE;
pub(crate) const SECTORS: usize = SECTORS_ACROSS * SECTORS_ACROSS;
/// A better offer within this many cells, on both axes, makes a scattered one wait.
pub(crate) const SCATTER_GAP: usize = 2;
/// Repairs of a sector grow from radius 1 to this, then start again.
pub(crate) const MAX_REPAIR_RADIUS: u32 = 6;
/// Of this many rounds of repair in a strict attempt, the last also frees the classes whose weight is 0.
pub(crate) const WEIGHTLESS_REPAIR_PERIOD: u32 = 4;
/// Block slots beyond one batch, which keep the blocks along the edge of what is solved.
const SPARE_BLOCK_SLOTS: usize = 1536;
/// A slow frame shows only in motion, so one at rest may do this many times as much.
pub(crate) const STILL_BUDGET_SCALE: usize = 4;

/// 64 times the logarithm to base 2 of a number above 0. Between powers of two it is a straight line.
#[inline(always)]
pub(crate) fn log_64ths(number: u32) -> u32 {
    64 * number.ilog2() + (number << number.leading_zeros() >> 25 & 63)
}

/// A chunk's result: a plane of tile ids for each layer, then a plane of zones.
pub(crate) type ChunkTiles = Box<[u16]>;

/// Entries in a [`ChunkTiles`].
pub(crate) fn chunk_len(rules: &Compiled) -> usize {
    (rules.layers.len() + 1) * CHUNK_CELLS
}

/// What a batch came to.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// For each chunk, its tiles if they are on the host.
    pub tiles: Vec<Option<ChunkTiles>>,
    /// The chunks whose blocks ran out of attempts and kept what was there before.
    pub fallbacks: Vec<Chunk>,
    pub dispatches: u64,
    pub chunks_read_back: u64,
    pub stage_seconds: Vec<(&'static str, f64)>,
}

/// The sizes of a solver's fixed pools.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capacity {
    pub block_slots: usize,
    /// For resident chunks. One more slot follows them for each job of a batch.
    pub chunk_slots: usize,
    /// The most blocks, and the most chunks, in a batch.
    pub batch_jobs: usize,
    /// As many as can run beside a frame without holding it up.
    pub frame_jobs: usize,
    /// The same while nothing moves.
    pub still_jobs: usize,
    /// How many batches it takes at once, for work that has no frame to keep up with.
    pub batches: usize,
}

/// Why a solver stopped. A contradiction is never the reason: generation cannot fail.
#[derive(Clone, Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum SolveError {
    /// The system refused to start worker threads.
    #[error("cannot start the solver's threads: {0}")]
    Threads(String),
    /// A worker ended without a result.
    #[error("the solver's threads stopped without a result")]
    Stopped,
    /// The device failed.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    #[diagnostic(transparent)]
    Gpu(#[from] crate::gpu::GpuError),
}

impl From<crate::executor::Stopped> for SolveError {
    fn from(_: crate::executor::Stopped) -> Self {
        Self::Stopped
    }
}

/// Runs batches in the order that it is given them.
pub(crate) trait Solver: Send + Sync {
    fn capacity(&self) -> Capacity;

    /// Queues a batch. Fewer than [`Capacity::batches`] have yet to be collected.
    fn submit(&mut self, batch: Batch) -> Result<(), SolveError>;

    /// The outcome of the oldest batch, if it has ended. With `wait`, this blocks until it has,
    /// or until a long batch has come a step further.
    fn collect(&mut self, wait: bool) -> Result<Option<Outcome>, SolveError>;

    /// Replaces a chunk in its pool, if it has one.
    fn overwrite(&mut self, _slot: u32, _tiles: &[u16]) {}

    /// The size of its pools.
    fn bytes(&self) -> u64;

    /// Its pool of chunks, if that is on a device.
    #[cfg(feature = "gpu")]
    fn on_device(&self) -> Option<(&crate::gpu::Gpu, &wgpu::Buffer)> {
        None
    }

    /// Host threads at work.
    fn threads(&self) -> usize {
        1
    }

    /// Whether to fill in [`Outcome::stage_seconds`], where there is a clock for it.
    fn time_stages(&mut self, on: bool);
}
