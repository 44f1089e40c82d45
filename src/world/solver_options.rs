//! Starts the solver that a world's options ask for.

use std::sync::Arc;

use super::WorldError;
use crate::solve::cpu::CpuSolver;
use crate::solve::{Settings, Solver, chunk_len};
#[cfg(feature = "gpu")]
use crate::solve::{SolveError, gpu::GpuSolver};

const DEFAULT_POOL_CHUNKS: usize = 4096;
/// WebGPU's default storage binding, which a renderer's copy of the pool must fit in.
const DRAWABLE_BYTES: usize = 128 << 20;
const MAX_POOL_CHUNKS: usize = 1 << 20;
const MAX_THREADS: usize = 1024;

/// None of this changes a tile.
#[derive(Clone, Default)]
pub(super) struct SolverOptions {
    pub pool_chunks: Option<usize>,
    pub threads: Option<usize>,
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
    pub fn start(&mut self, settings: &Arc<Settings>) -> Result<Box<dyn Solver>, WorldError> {
        let rules = &settings.rules;
        let limits = [
            ("pool_chunks", self.pool_chunks, MAX_POOL_CHUNKS),
            ("threads", self.threads, MAX_THREADS),
            ("batch_blocks", self.batch_blocks, MAX_POOL_CHUNKS),
        ];
        for (option, value, most) in limits {
            if let Some(value) = value.filter(|value| !(1..=most).contains(value)) {
                return Err(WorldError::OutOfRange { option, value, most });
            }
        }
        let pool_chunks =
            self.pool_chunks.unwrap_or(DEFAULT_POOL_CHUNKS.min(DRAWABLE_BYTES / (2 * chunk_len(&rules.0))));
        #[cfg(feature = "gpu")]
        if let Some(gpu) = self.gpu.clone() {
            let (own, batch_blocks, device) = (rules.clone(), self.batch_blocks, gpu.clone());
            let build = move || GpuSolver::new(&device, &own.0, pool_chunks, batch_blocks);
            let Some(patience) = self.patience else { return Ok(Box::new(build().map_err(SolveError::from)?)) };
            match super::warm_up::within(patience, &gpu, settings, build) {
                Ok(solver) => return Ok(Box::new(solver)),
                Err(failure) => self.gpu_failure = Some(failure),
            }
        }
        Ok(Box::new(CpuSolver::new(&rules.0, pool_chunks, self.threads, self.batch_blocks)?))
    }
}

#[cfg(feature = "gpu")]
impl super::World {
    /// Why the CPU solves, although [`WorldBuilder::gpu_or_cpu`](super::WorldBuilder::gpu_or_cpu) offered a device.
    pub fn gpu_failure(&self) -> Option<&SolveError> {
        self.solver_options.gpu_failure.as_ref()
    }

    /// Moves the solving to another device or, with `None`, to the CPU. This is how a world outlives a lost device.
    ///
    /// It keeps its choices, edits and foci. Every chunk despawns at once, and it needs a new renderer.
    /// A world that was built with [`gpu_or_cpu`](super::WorldBuilder::gpu_or_cpu) tries the new device alike.
    pub fn set_gpu(&mut self, gpu: Option<crate::gpu::Gpu>) -> Result<(), WorldError> {
        let mut solver_options = SolverOptions { gpu, gpu_failure: None, ..self.solver_options.clone() };
        self.solver = solver_options.start(&self.settings)?;
        self.solver_options = solver_options;
        self.solving = None;
        let capacity = self.solver.capacity();
        self.planner = super::Planner::new(capacity.block_slots);
        self.store.restart(capacity.chunk_slots);
        self.mending.abandon();
        self.foci.changed = true;
        #[cfg(feature = "render")]
        drop(std::mem::take(&mut self.identity));
        Ok(())
    }
}
