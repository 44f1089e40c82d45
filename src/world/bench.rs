//! Times a world's solver, for `tileloom bench` and the benchmarks. This is no part of the stable API.

use super::{World, WorldError};
use crate::grid::Region;

/// Finishes the first `chunks` chunks of a region from empty caches, those of landmarks too, and keeps none of them.
/// This is what a benchmark times: a GPU's tiles stay on the device, as they do for drawing.
pub fn exercise(world: &mut World, region: Region, chunks: usize) -> Result<(), WorldError> {
    run(world, region, chunks, false).map(drop)
}

/// Like [`exercise`], and brings every chunk's tiles to the host, as a game's logic needs them.
pub fn exercise_with_readback(world: &mut World, region: Region, chunks: usize) -> Result<(), WorldError> {
    run(world, region, chunks, true).map(drop)
}

/// Like [`exercise`], and returns the seconds spent in each stage. On the CPU they are summed over threads.
///
/// A GPU's stages are there if it has timestamps. `host_serial` is the CPU time of the caller's thread, and
/// `host_parallel` that of planning on the others. Neither counts the time in which the driver waits or runs kernels.
pub fn profile(world: &mut World, region: Region, chunks: usize) -> Result<Vec<(&'static str, f64)>, WorldError> {
    world.finish_batch()?;
    world.pipeline.solver.time_stages(true);
    let stages = run(world, region, chunks, false);
    world.pipeline.solver.time_stages(false);
    stages
}

fn run(
    world: &mut World,
    region: Region,
    chunks: usize,
    on_host: bool,
) -> Result<Vec<(&'static str, f64)>, WorldError> {
    world.pipeline.planner.clear();
    world.settings().forget_landmarks();
    world.solve_all(world.strips(region.chunks()).take(chunks), on_host, |_| ())
}
