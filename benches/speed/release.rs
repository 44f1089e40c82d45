//! This build's command line beside an earlier one's, in turns.

use std::process::Command;

use serde_json::Value;

use crate::measure::median;
use crate::{ROUNDS, Result};

const OWN: &str = env!("CARGO_BIN_EXE_tileloom");
const ONE_THREAD: &str = "--solver cpu --threads 1 --chunks 4096";
/// As on hardware, the work for each batch is shared by thousands of chunks.
const HOST: &str = "--solver gpu --batch 4096 --chunks 4096 --stages";

fn bench(binary: &str, pack: &str, options: &str) -> Result<Value> {
    let output = Command::new(binary).args(["bench", pack, "--json"]).args(options.split(' ')).output()?;
    if !output.status.success() {
        return Err(format!("{binary} bench {pack} {options}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn rate(binary: &str, pack: &str, options: &str) -> Result<f64> {
    Ok(bench(binary, pack, options)?["chunks_per_second"].as_f64().ok_or("the rate is missing")?)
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
pub fn host_times(earlier: &str) -> Result {
    println!("{:<14} {:>20} {:>20}", "µs a chunk", "serial", "all");
    for pack in tileloom::Pack::builtin_names().into_iter().chain(["overworld@1"]) {
        let whole = 1e6 / rate(earlier, "meadow", ONE_THREAD)?;
        let figures = bench(OWN, pack, HOST)?;
        let micros = |stage: &str| Some(figures["stage_seconds"][stage].as_f64()? * 1e6 / figures["chunks"].as_f64()?);
        let (serial, parallel) = micros("host_serial").zip(micros("host_parallel")).ok_or("no host times")?;
        let [serial, all] = [serial, serial + parallel].map(|own| format!("{own:.2} (1/{:.0})", whole / own));
        println!("{pack:<14} {serial:>20} {all:>20}");
    }
    Ok(())
}
