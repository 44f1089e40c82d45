//! `--solver`: builds a world on the GPU or the CPU, and says so if it had to be the CPU.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tileloom::{Gpu, GpuError, World, WorldBuilder, WorldError};

use super::{output, progress, signals};

/// How long `auto` waits for a GPU's first chunk. The CPU solves thousands in that time.
const PATIENCE: Duration = Duration::from_secs(4);

/// Whether a driver may still be compiling on another thread.
static GAVE_UP_ON_GPU: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Solver {
    /// A hardware GPU if there is one and it starts within seconds, else the CPU
    Auto,
    /// Compute shaders on any adapter, a software one included
    Gpu,
    /// Rust on all cores
    Cpu,
}

impl Solver {
    /// Opens a device only if it may want one.
    pub fn device(self) -> Result<Option<Gpu>, GpuError> {
        if self == Self::Cpu {
            return Ok(None);
        }
        match open_gpu() {
            Err(GpuError::NoAdapter(_)) if self == Self::Auto => Ok(None),
            Err(error) if self == Self::Auto => {
                warn_of_cpu(&error);
                Ok(None)
            }
            opened => opened.map(Some),
        }
    }

    /// Builds a world, on a device that is open anyway if that is wanted.
    pub fn build_on(self, gpu: Option<&Gpu>, builder: WorldBuilder) -> Result<World, WorldError> {
        let builder = match (self, gpu) {
            (Self::Gpu, Some(gpu)) => builder.gpu(gpu.clone()),
            (Self::Auto, Some(gpu)) if !gpu.is_software() => builder.gpu_or_cpu(gpu.clone(), PATIENCE),
            _ => builder,
        };
        let world = progress::during("starting the solver", |_| builder.build())?;
        if let Some(failure) = world.gpu_failure() {
            GAVE_UP_ON_GPU.store(true, Ordering::Relaxed);
            warn_of_cpu(failure);
        }
        Ok(world)
    }

    /// Like [`build_on`](Self::build_on), for a command that has no device open.
    pub fn build(self, builder: WorldBuilder) -> miette::Result<World> {
        Ok(self.build_on(self.device()?.as_ref(), builder)?)
    }

    /// Like [`build`](Self::build), for a command that writes files. From now on a signal interrupts the
    /// world, so that they are tidied up. Before that there is nothing to tidy, and it ends the program at once.
    pub fn build_for_export(self, builder: WorldBuilder) -> miette::Result<World> {
        let interrupted = Arc::default();
        let world = self.build(builder.interrupt(Arc::clone(&interrupted)))?;
        signals::raise_on_any_unless_ignored(&interrupted);
        Ok(world)
    }
}

pub fn open_gpu() -> Result<Gpu, GpuError> {
    progress::during("opening the GPU", |_| Gpu::request())
}

fn warn_of_cpu(why: &dyn std::error::Error) {
    output::note(format_args!("warning: solving on the CPU, which gives the same tiles, because {why}"));
}

/// Ends the program at once if a driver is still at work: its exit handlers would free what it is using.
pub fn exit_code(status: u8) -> ExitCode {
    if GAVE_UP_ON_GPU.load(Ordering::Relaxed) {
        signal_hook::low_level::exit(status.into());
    }
    status.into()
}
