//! Clocks and gauges.

use std::time::Instant;

use tileloom::{CHUNK_SIDE, Region, World};

use crate::Result;

pub struct Rate {
    pub chunks_per_second: f64,
    /// By the whole process's CPU time, so a software driver's threads all count.
    pub cells_per_cpu_second: f64,
}

/// A square of whole chunks around the origin that has at least this many.
pub fn square(chunks: usize) -> Region {
    Region::around(Default::default(), [(chunks.isqrt() as u32 / 2) * CHUNK_SIDE as u32; 2])
}

/// Finished, seamless chunks from an empty cache.
pub fn rate(world: &mut World, chunks: usize) -> Result<Rate> {
    // Drivers compile a kernel when it first runs.
    tileloom::bench::exercise(world, square(1), 1)?;
    let (start, cpu_start) = (Instant::now(), cpu_time::ProcessTime::now());
    tileloom::bench::exercise(world, square(chunks), chunks)?;
    Ok(Rate {
        chunks_per_second: chunks as f64 / start.elapsed().as_secs_f64(),
        cells_per_cpu_second: chunks as f64 * f64::from(CHUNK_SIDE * CHUNK_SIDE) / cpu_start.elapsed().as_secs_f64(),
    })
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// With a software driver, this includes the device's memory.
pub fn resident_mib() -> f64 {
    memory_stats::memory_stats().map_or(f64::NAN, |stats| stats.physical_mem as f64 / f64::from(1 << 20))
}
