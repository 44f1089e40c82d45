//! Times a world's solver, for `tileloom bench` and the benchmarks. This is no part of the stable API.

use super::{World, WorldError};
use crate::grid::Region;

/// Finishes the first `chunks` chunks of a region from an empty cache, and keeps none of them.
/// This is what a benchmark times: a GPU's tiles stay on the device, as they do for drawing.
pub fn exercise(world: &mut World, region: Region, chunks: usize) -> Result<(), WorldError> {
    run(world, region, chunks).map(drop)
}

/// Like [`exercise`], and returns the seconds spent in each stage: summed over
/// threads on the CPU, and by timestamps on a GPU. It is empty for a device without them.
pub fn profile(world: &mut World, region: Region, chunks: usize) -> Result<Vec<(&'static str, f64)>, WorldError> {
    world.finish_batch()?;
    world.pipeline.solver.time_stages(true);
    let stages = run(world, region, chunks);
    world.pipeline.solver.time_stages(false);
    stages
}

fn run(world: &mut World, region: Region, chunks: usize) -> Result<Vec<(&'static str, f64)>, WorldError> {
    world.pipeline.planner.clear();
    world.solve_all(world.strips(region.chunks()).take(chunks), false, |_| ())
}
