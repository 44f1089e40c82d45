//! Where a world is solved: options in, a solver out.

use super::WorldError;
use crate::rules::Rules;
use crate::solve::cpu::CpuSolver;
use crate::solve::{Solver, chunk_len};

const DEFAULT_POOL_CHUNKS: usize = 4096;
/// WebGPU's default storage binding, which a renderer's copy of the pool must fit in.
const DRAWABLE_BYTES: usize = 128 << 20;
const MAX_POOL_CHUNKS: usize = 1 << 20;
const MAX_THREADS: usize = 1024;

/// None of this changes a tile.
#[derive(Clone, Default)]
pub(super) struct Engine {
    pub pool_chunks: Option<usize>,
    pub threads: Option<usize>,
    pub batch_blocks: Option<usize>,
    #[cfg(feature = "gpu")]
    pub gpu: Option<crate::gpu::Gpu>,
}

impl Engine {
    pub fn start(&self, rules: &Rules) -> Result<Box<dyn Solver>, WorldError> {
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
        if let Some(gpu) = &self.gpu {
            let solver = crate::solve::gpu::GpuSolver::new(gpu, &rules.0, pool_chunks, self.batch_blocks);
            return Ok(Box::new(solver.map_err(crate::solve::SolveError::from)?));
        }
        Ok(Box::new(CpuSolver::new(&rules.0, pool_chunks, self.threads, self.batch_blocks)?))
    }
}

#[cfg(feature = "gpu")]
impl super::World {
    /// Moves the solving to another device or, with `None`, to the CPU. This is how a world outlives a lost device.
    ///
    /// It keeps its choices, edits and foci. Every chunk despawns at once, and it needs a new renderer.
    pub fn set_gpu(&mut self, gpu: Option<crate::gpu::Gpu>) -> Result<(), WorldError> {
        let engine = Engine { gpu, ..self.engine.clone() };
        (self.solver, self.engine) = (engine.start(self.rules())?, engine);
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
