//! What an export costs beside solving its chunks.

use std::path::Path;

use cpu_time::ProcessTime;
use tileloom::{CHUNK_SIDE, Region, Rules, World, export};

use crate::Result;

const SIDE_CHUNKS: i64 = 128;

/// Of all threads, in the kernel too. Each run has a new world, so that none finds another's blocks.
fn cpu_seconds(rules: &Rules, work: impl FnOnce(&mut World, &Path) -> Result) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let mut world = World::builder(rules.clone()).build()?;
    let start = ProcessTime::now();
    work(&mut world, folder.path())?;
    Ok(start.elapsed().as_secs_f64())
}

/// JSON and TMX of 4096×4096 cells, on the CPU solver.
pub fn compare(rules: &Rules) -> Result {
    let side = SIDE_CHUNKS * i64::from(CHUNK_SIDE);
    let region = Region::new(0, 0, side, side)?;
    let chunks = SIDE_CHUNKS.pow(2) as usize;
    let solving = cpu_seconds(rules, |world, _| Ok(tileloom::bench::exercise(world, region, chunks)?))?;
    let json =
        cpu_seconds(rules, |world, folder| Ok(export::write_json(world, region, &folder.join("map.json"), |_| ())?))?;
    let tmx =
        cpu_seconds(rules, |world, folder| Ok(export::write_tmx(world, region, &folder.join("map.tmx"), |_| ())?))?;
    println!(
        "{}: {chunks} chunks take {solving:.1} CPU-seconds to solve, {json:.1} as JSON ({:.2}×) and {tmx:.1} as TMX ({:.2}×)",
        rules.id(),
        json / solving,
        tmx / solving
    );
    Ok(())
}
