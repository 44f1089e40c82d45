//! This build beside an earlier one's command line, in turns.

use std::process::Command;

use serde_json::Value;
use tileloom::{Gpu, Pack, World};

use crate::measure::{median, square};
use crate::{ROUNDS, Result};

const OWN: &str = env!("CARGO_BIN_EXE_tileloom");
const ONE_THREAD: &str = "--solver cpu --threads 1 --chunks 4096";
/// The default on hardware, so that the work for each batch is shared by as many chunks.
const HOST_BATCH_BLOCKS: usize = 2048;
const HOST_CHUNKS: usize = 4096;

fn rate(binary: &str, pack: &str, options: &str) -> Result<f64> {
    let output = Command::new(binary).args(["bench", pack, "--json"]).args(options.split(' ')).output()?;
    if !output.status.success() {
        return Err(format!("{binary} bench {pack} {options}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice::<Value>(&output.stdout)?["chunks_per_second"].as_f64().ok_or("the rate is missing")?)
}

/// Prints the medians of both, with this build on each generator. `first` is the pack that generator 1 takes.
fn compare(earlier: &str, name: &str, [pack, first]: [&str; 2], options: &str) -> Result {
    let turn = |_| {
        let theirs = rate(earlier, pack, options)?;
        Ok([theirs, rate(OWN, first, &format!("{options} --generator 1"))?, rate(OWN, pack, options)?])
    };
    let turns = (0..ROUNDS).map(turn).collect::<Result<Vec<_>>>()?;
    print!("{name:<24} {:>9.0}", median(turns.iter().map(|rates| rates[0])));
    for own in [1, 2] {
        let ratio = median(turns.iter().map(|rates| rates[own] / rates[0]));
        print!(" {:>9.0} {ratio:>5.2}×", median(turns.iter().map(|rates| rates[own])));
    }
    println!();
    Ok(())
}

/// The built-in packs and `files` on one thread, and the wide pack in WGSL if there is an adapter.
pub fn rates(earlier: &str, files: &[String], has_gpu: bool) -> Result {
    println!("{:<24} {:>9} {:>16} {:>16}", "chunks/s", "earlier", "generator 1", "generator 2");
    compare(earlier, "meadow", ["meadow"; 2], ONE_THREAD)?;
    compare(earlier, "overworld", ["overworld", "overworld@1"], ONE_THREAD)?;
    for file in files {
        compare(earlier, file.rsplit('/').next().unwrap_or(file), [file; 2], "--solver cpu --threads 1 --chunks 1024")?;
    }
    if has_gpu {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("pack.toml"), crate::wide::manifest())?;
        compare(earlier, "wide, WGSL", [&folder.path().to_string_lossy(); 2], "--solver gpu --chunks 100")?;
    }
    Ok(())
}

/// The host's time for a chunk on the GPU path, beside the earlier build's for a chunk of meadow on one thread.
/// With no `packs`, it takes all that are built in.
pub fn host_times(earlier: &str, packs: &[String], gpu: &Gpu) -> Result {
    println!("{:<14} {:>20} {:>20}", "µs a chunk", "serial", "all");
    for name in Pack::builtin_names().into_iter().filter(|name| packs.is_empty() || packs.iter().any(|own| own == name))
    {
        let whole = 1e6 / rate(earlier, "meadow", ONE_THREAD)?;
        let builder = World::builder(Pack::builtin(name)?.compile()?).pool_chunks(1);
        let mut world = builder.batch_blocks(HOST_BATCH_BLOCKS).gpu(gpu.clone()).build()?;
        // Drivers compile a kernel when it first runs.
        tileloom::bench::exercise(&mut world, square(1), 1)?;
        let stages = tileloom::bench::profile(&mut world, square(HOST_CHUNKS), HOST_CHUNKS)?;
        let seconds = |wanted| stages.iter().filter(|(stage, _)| *stage == wanted).map(|(_, own)| own).sum::<f64>();
        let [serial, parallel] =
            ["host_serial", "host_parallel"].map(|stage| seconds(stage) * 1e6 / HOST_CHUNKS as f64);
        let [serial, all] = [serial, serial + parallel].map(|own| format!("{own:.2} (1/{:.0})", whole / own));
        println!("{name:<14} {serial:>20} {all:>20}");
    }
    Ok(())
}
