//! `cargo bench`: tileloom beside its peer in one process, stage by stage, and over long runs.
//!
//! Name sections to run only those, as in `cargo bench -- peers stages`. With paths, as in
//! `cargo bench -- tilesets Summer.xml Castle.xml`, it compares those with the `wfc` crate.
//! `cargo bench -- release BINARY [FILE…]` and `cargo bench -- host BINARY [PACK…]` compare with an earlier build.

mod edits;
mod exports;
mod measure;
mod peer;
mod release;
mod soak;
mod tilesets;
mod wide;

use measure::{Rate, median, rate, resident_mib, square};
use tileloom::{Camera, Cell, Gpu, Offscreen, Pack, Rules, World, WorldBuilder};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Contestants take turns this often, so that a busy moment on the machine hits them all.
const ROUNDS: usize = 5;
const FLIGHT_CHUNKS: u64 = 20_000;

struct Bench {
    meadow: Rules,
    overworld: Rules,
    gpu: Option<Gpu>,
}

fn main() -> Result {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    match (wanted.first().map(String::as_str), wanted.get(1)) {
        (Some("tilesets"), Some(_)) => return wanted[1..].iter().try_for_each(|path| tilesets::compare(path)),
        (Some("release"), Some(binary)) => return release::rates(binary, &wanted[2..], Gpu::request().is_ok()),
        (Some("host"), Some(binary)) => return release::host_times(binary, &wanted[2..], &Gpu::request()?),
        (Some(section @ ("tilesets" | "release" | "host")), None) => {
            return Err(format!("{section} needs a path").into());
        }
        _ => {}
    }
    let bench = Bench {
        meadow: Pack::builtin("meadow")?.compile()?,
        overworld: Pack::builtin("overworld")?.compile()?,
        gpu: Gpu::request().ok(),
    };
    println!("adapter: {}", bench.gpu.as_ref().map_or("none, so GPU rows are left out".to_owned(), Gpu::name));
    // This one runs only when it is named.
    if let Some(gpu) = bench.gpu.as_ref().filter(|_| wanted.iter().any(|word| word == "soak")) {
        soak::fly(gpu, &bench.overworld)?;
    }
    let sections = [
        ("peers", Bench::peers as fn(&Bench) -> Result),
        ("packs", Bench::packs),
        ("edits", Bench::edits),
        ("pond", |bench| edits::pond(&bench.overworld)),
        ("digs", |bench| edits::digs(&bench.overworld, bench.gpu.as_ref())),
        ("paint", |bench| [&bench.meadow, &bench.overworld].into_iter().try_for_each(edits::paint)),
        ("exports", |bench| [&bench.meadow, &bench.overworld].into_iter().try_for_each(exports::compare)),
        ("stages", Bench::stages),
        ("scaling", Bench::scaling),
        ("memory", Bench::memory),
        ("frames", Bench::frames),
    ];
    for (name, section) in
        sections.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        println!("\n== {name}");
        section(&bench)?;
    }
    Ok(())
}

impl Bench {
    /// A name, a builder, and a number of chunks that takes about a second, for each solver.
    fn solvers(&self, rules: &Rules) -> Vec<(&'static str, WorldBuilder, usize)> {
        let builder = || World::builder(rules.clone());
        let on_gpu = |gpu: &Gpu| ("WGSL", builder().gpu(gpu.clone()), if gpu.is_software() { 400 } else { 1 << 18 });
        [("CPU, 1 thread", builder().threads(1), 4096)].into_iter().chain(self.gpu.iter().map(on_gpu)).collect()
    }

    fn peers(&self) -> Result {
        let peer = peer::Peer::new(&self.meadow)?;
        let mut worlds = Vec::new();
        let builder = || World::builder(self.meadow.clone());
        let others = [
            ("CPU, 2 threads", builder().threads(2), 4096),
            ("CPU, 1 thread, plain", builder().threads(1).preset("plain"), 4096),
        ];
        for (name, builder, chunks) in self.solvers(&self.meadow).into_iter().chain(others) {
            worlds.push((name, builder.build()?, chunks, Vec::<Rate>::new()));
        }
        let mut theirs = Vec::new();
        for round in 0..ROUNDS {
            theirs.push(peer.cells_per_second(round as u64)?);
            for (_, world, chunks, rates) in &mut worlds {
                rates.push(rate(world, *chunks)?);
            }
        }
        let [whole, solving] = [0, 1].map(|part| median(theirs.iter().map(|rates| rates[part])));
        println!("ghx_proc_gen, 32×32×5: {whole:.0} cells/s with set-up, {solving:.0} without");
        println!("{:<22} {:>9} {:>11} {:>16} {:>8}", "meadow", "chunks/s", "cells/CPU-s", "× ghx: set-up", "without");
        for (name, _, _, rates) in &worlds {
            let (chunks, cells) = (
                median(rates.iter().map(|rate| rate.chunks_per_second)),
                median(rates.iter().map(|rate| rate.cells_per_cpu_second)),
            );
            println!("{name:<22} {chunks:>9.0} {cells:>11.0} {:>16.1} {:>8.1}", cells / whole, cells / solving);
        }
        let (one, two) = (&worlds[0].3, &worlds[worlds.len() - 2].3);
        println!(
            "2 threads over 1: {:.2}×",
            median(one.iter().zip(two).map(|(one, two)| two.chunks_per_second / one.chunks_per_second))
        );
        Ok(())
    }

    fn edits(&self) -> Result {
        self.solvers(&self.overworld)
            .into_iter()
            .try_for_each(|(name, builder, _)| edits::single_pins(name, builder))?;
        edits::loading(&self.overworld)
    }

    /// overworld's rate against meadow's, on each solver.
    fn packs(&self) -> Result {
        println!("{:<14} {:<13} {:>9} {:>9}", "solver", "overworld", "chunks/s", "× meadow");
        for ((name, meadow, chunks), (_, overworld, _)) in
            self.solvers(&self.meadow).into_iter().zip(self.solvers(&self.overworld))
        {
            let (mut meadow, mut overworld) = (meadow.build()?, overworld.build()?);
            for preset in self.overworld.presets().filter(|&preset| preset != "plain") {
                overworld.set_preset(preset)?;
                let turn = |_| {
                    Ok([rate(&mut overworld, chunks)?, rate(&mut meadow, chunks)?].map(|rate| rate.chunks_per_second))
                };
                let turns = (0..3).map(turn).collect::<Result<Vec<_>>>()?;
                let (own, ratio) =
                    (median(turns.iter().map(|rates| rates[0])), median(turns.iter().map(|rates| rates[0] / rates[1])));
                println!("{name:<14} {preset:<13} {own:>9.0} {ratio:>9.2}");
            }
        }
        Ok(())
    }

    fn stages(&self) -> Result {
        for (rules, fewer) in [(self.meadow.clone(), 1), (Pack::from_toml(&wide::manifest())?.compile()?, 16)] {
            let tiles: usize = rules.layers().map(|layer| rules.tiles(layer).len()).sum();
            for (name, builder, chunks) in self.solvers(&rules) {
                let (mut world, chunks) = (builder.build()?, (chunks / fewer).max(64));
                let speed = rate(&mut world, chunks)?.chunks_per_second;
                let stages = tileloom::bench::profile(&mut world, square(chunks), chunks)?;
                let stages: Vec<_> = stages
                    .iter()
                    .map(|(stage, seconds)| format!("{stage} {:.1}", seconds * 1e6 / chunks as f64))
                    .collect();
                let fell_back = world.stats().fallback_blocks;
                println!(
                    "{} ({tiles} tiles), {name}: {speed:.0} chunks/s, {fell_back} fell back\n  µs a chunk: {}",
                    rules.id(),
                    stages.join(", ")
                );
            }
        }
        Ok(())
    }

    fn scaling(&self) -> Result {
        for (name, builder, chunks) in self.solvers(&self.meadow) {
            let mut world = builder.build()?;
            // The short runs tile the long run's land, since some land costs more than other.
            let (mut short, mut long) = (0.0, 0.0);
            let side = 2 * chunks.isqrt() as i64 * 32;
            let mut timed = |x, width, total: &mut f64| -> Result<f64> {
                let (region, start) = (tileloom::Region::new(x, 0, width, side)?, std::time::Instant::now());
                tileloom::bench::exercise(&mut world, region, usize::MAX)?;
                *total += start.elapsed().as_secs_f64();
                Ok(resident_mib())
            };
            timed(0, side, &mut 0.0)?;
            let small = timed(0, side, &mut short)?;
            (1..5).try_for_each(|part| timed(part * side, side, &mut short).map(drop))?;
            let large = timed(0, 10 * side, &mut long)?;
            (5..10).try_for_each(|part| timed(part * side, side, &mut short).map(drop))?;
            println!(
                "{name}: {} chunks at {:.3}× the rate of {}, in {large:.1} MiB against {small:.1}",
                40 * chunks,
                short / long,
                4 * chunks
            );
        }
        Ok(())
    }

    /// Flies, with the renderer if there is an adapter, and samples the process's memory.
    fn memory(&self) -> Result {
        for (name, builder, _) in self.solvers(&self.meadow) {
            let mut world = builder.build()?;
            let mut offscreen = self.gpu.as_ref().map(|gpu| Offscreen::new(gpu, &world, [640, 480])).transpose()?;
            let (focus, mut samples) = (world.add_focus(Cell::new(0, 0), 64), Vec::new());
            for place in (0..).map(|step| Cell::new(step * 96, step * -40)) {
                world.move_focus(focus, place);
                if let Some(offscreen) = &mut offscreen {
                    offscreen.settled_frame(&mut world, &Camera::new(place, 2.0), 0.0)?;
                }
                world.settle()?;
                if world.stats().chunks >= (samples.len() as u64 + 1) * FLIGHT_CHUNKS / 5 {
                    samples.push(resident_mib());
                }
                if samples.len() == 5 {
                    break;
                }
            }
            println!(
                "{name}: {samples:.1?} MiB at each fifth of {FLIGHT_CHUNKS} chunks, last over first {:.3}×",
                samples[4] / samples[0]
            );
        }
        Ok(())
    }

    fn frames(&self) -> Result {
        let runs = ["--zooms --solver cpu", "--zooms --solver gpu", "--flight --solver cpu", "--flight --solver gpu"];
        let packs = ["meadow", "overworld"].into_iter().filter(|_| self.gpu.is_some());
        let in_3d = ["overworld", "island"].into_iter().filter(|_| self.gpu.is_some());
        let flat = packs.flat_map(|pack| runs.map(|run| (pack, run)));
        for (pack, arguments) in flat.chain(in_3d.map(|pack| (pack, "--flight --view 3d"))) {
            let status = std::process::Command::new(env!("CARGO_BIN_EXE_tileloom"))
                .args(["bench", pack])
                .args(arguments.split(' '))
                .status()?;
            if !status.success() {
                return Err(format!("tileloom bench {arguments}: {status}").into());
            }
        }
        Ok(())
    }
}
