//! A world's methods for the GPU that solves it.

use super::solver_options::SolverOptions;
use super::{World, WorldError};
use crate::gpu::Gpu;
use crate::solve::SolveError;

/// The device.
impl World {
    /// The device that it is solved on, if not the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.pipeline.solver.on_device().map(|(gpu, _)| gpu)
    }

    /// The storage buffer that holds the resident chunks, if a GPU solves. A renderer can bind it to read from.
    ///
    /// It has each chunk's [`planes`](crate::ChunkSnapshot::planes), two numbers to a word and the lower half first.
    /// They start at the chunk's [`slot`](crate::ChunkSnapshot::slot) times their length.
    pub fn chunk_pool(&self) -> Option<&wgpu::Buffer> {
        self.pipeline.solver.on_device().map(|(_, pool)| pool)
    }

    /// Why the CPU solves, although [`WorldBuilder::gpu_or_cpu`](super::WorldBuilder::gpu_or_cpu) offered a device.
    pub fn gpu_failure(&self) -> Option<&SolveError> {
        self.pipeline.options.gpu_failure.as_ref()
    }

    /// Moves the solving to another device or, with `None`, to the CPU. This is how a world outlives a lost device:
    /// until then, the calls that need the old one return errors.
    ///
    /// It keeps its choices, edits and foci. Every chunk despawns at once, and comes back with the same tiles.
    /// Its [views](Self::add_view) end, so it needs a new renderer.
    /// A world that was built with [`gpu_or_cpu`](super::WorldBuilder::gpu_or_cpu) tries the new device alike.
    pub fn set_gpu(&mut self, gpu: Option<Gpu>) -> Result<(), WorldError> {
        let options = SolverOptions { gpu, gpu_failure: None, ..self.pipeline.options.clone() };
        self.pipeline.restart(options, &self.generation.settings)?;
        self.streaming.store.slots = self.pipeline.solver.capacity().chunk_slots;
        self.streaming.clear();
        self.streaming.foci.end_views();
        Ok(())
    }
}
