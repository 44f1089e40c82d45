//! Starts the solver that a world's options ask for.

use std::sync::Arc;

use super::WorldError;
use crate::executor::{self, Executor, Workers};
use crate::solve::cpu::CpuSolver;
#[cfg(feature = "gpu")]
use crate::solve::gpu::GpuSolver;
use crate::solve::{Settings, SolveError, Solver, chunk_len};

const DEFAULT_POOL_CHUNKS: usize = 4096;
/// WebGPU's default storage binding, which a renderer's copy of the pool must fit in.
const DRAWABLE_BYTES: usize = 128 << 20;
const MAX_POOL_CHUNKS: usize = 1 << 20;
const MAX_THREADS: usize = 1024;

/// None of this changes a tile.
#[derive(Clone, Default)]
pub(super) struct SolverOptions {
    pub pool_chunks: Option<usize>,
    pub executor: Executor,
    pub batch_blocks: Option<usize>,
    #[cfg(feature = "gpu")]
    pub gpu: Option<crate::gpu::Gpu>,
    /// How long the device has for its first chunk, if the CPU may take over.
    #[cfg(feature = "gpu")]
    pub patience: Option<std::time::Duration>,
    /// Why the CPU took over.
    #[cfg(feature = "gpu")]
    pub gpu_failure: Option<SolveError>,
}

impl SolverOptions {
    pub fn start(&mut self, settings: &Arc<Settings>) -> Result<(Box<dyn Solver>, Workers), WorldError> {
        let rules = &settings.rules;
        let (threads, inline_blocks) = match self.executor.0 {
            executor::Kind::Own(threads) => (Some(threads), None),
            executor::Kind::Inline(blocks) => (None, Some(blocks)),
            _ => (None, None),
        };
        let limits = [
            ("pool_chunks", self.pool_chunks, MAX_POOL_CHUNKS),
            ("threads", threads, MAX_THREADS),
            ("blocks_per_update", inline_blocks, usize::MAX),
            ("batch_blocks", self.batch_blocks, MAX_POOL_CHUNKS),
        ];
        for (option, value, most) in limits {
            if let Some(value) = value.filter(|value| !(1..=most).contains(value)) {
                return Err(WorldError::OutOfRange { option, value, most });
            }
        }
        let workers = self.executor.start().map_err(|error| SolveError::Threads(error.to_string()))?;
        let pool_chunks = self.pool_chunks.unwrap_or(DEFAULT_POOL_CHUNKS.min(DRAWABLE_BYTES / (2 * chunk_len(rules))));
        #[cfg(feature = "gpu")]
        if let Some(gpu) = self.gpu.clone() {
            let (own, batch_blocks, device, planners) =
                (rules.clone(), self.batch_blocks, gpu.clone(), workers.clone());
            let build = move || GpuSolver::new(&device, &own, pool_chunks, planners, batch_blocks);
            let Some(patience) = self.patience else {
                return Ok((Box::new(build().map_err(SolveError::from)?), workers));
            };
            match super::warm_up::within(patience, &gpu, settings, build) {
                Ok(solver) => return Ok((Box::new(solver), workers)),
                Err(failure) => self.gpu_failure = Some(failure),
            }
        }
        Ok((Box::new(CpuSolver::new(rules, pool_chunks, workers.clone(), self.batch_blocks)), workers))
    }
}
