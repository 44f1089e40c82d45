//! Tries the GPU solver on a thread of its own, so that the caller can stop waiting for it.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use super::plan::Planner;
use crate::gpu::{Gpu, GpuError};
use crate::grid::Chunk;
use crate::solve::gpu::GpuSolver;
use crate::solve::{Batch, Settings, SolveError, Solver};

/// A chunk of the last pass, so that blocks of every pass are solved for it.
const TRIAL_CHUNK: Chunk = Chunk::new(-1, -1);
const POLL_PERIOD: Duration = Duration::from_micros(500);

/// The solver that `build` makes, if it has finished a chunk within `patience`.
///
/// Building alone would not tell: some drivers compile a kernel only when it first runs, and some
/// rules compile quickly and then take many seconds a block.
pub(super) fn within(
    patience: Duration,
    gpu: &Gpu,
    settings: &Arc<Settings>,
    build: impl FnOnce() -> Result<GpuSolver, GpuError> + Send + 'static,
) -> Result<GpuSolver, SolveError> {
    let (sender, receiver) = channel();
    let (started, settings) = (Instant::now(), settings.clone());
    let attempt = move || {
        let mut solver = build()?;
        let is_done = solve_a_chunk(&mut solver, settings, || started.elapsed() < patience)?;
        if is_done { Ok(solver) } else { Err(GpuError::TooSlow { patience }.into()) }
    };
    let thread = std::thread::Builder::new().name("tileloom-warm-up".to_owned());
    let thread = thread.spawn(move || drop(sender.send(attempt())));
    let thread = thread.map_err(|error| SolveError::Threads(error.to_string()))?;
    match receiver.recv_timeout(patience) {
        Ok(result) => result,
        Err(RecvTimeoutError::Disconnected) => Err(SolveError::Stopped),
        Err(RecvTimeoutError::Timeout) => {
            // wgpu panics if it waits long for OpenGL's context.
            if gpu.serves_one_thread() {
                drop(thread.join());
            }
            Err(GpuError::TooSlow { patience }.into())
        }
    }
}

/// Returns whether it was done in time.
fn solve_a_chunk(
    solver: &mut GpuSolver,
    settings: Arc<Settings>,
    has_time: impl Fn() -> bool,
) -> Result<bool, SolveError> {
    if !has_time() {
        return Ok(false);
    }
    let capacity = solver.capacity();
    let mut batch = Batch::new(settings);
    // Into the first slot past the resident ones. A small batch may hold only some of its blocks, which will do.
    let slot = capacity.chunk_slots as u32;
    Planner::new(capacity).add_chunk(&mut batch, TRIAL_CHUNK, slot, false, capacity.batch_jobs);
    solver.submit(batch)?;
    while has_time() {
        if solver.collect(false)?.is_some() {
            return Ok(true);
        }
        std::thread::sleep(POLL_PERIOD);
    }
    Ok(false)
}
