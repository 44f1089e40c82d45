//! `tileloom bench`: how fast finished chunks come.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;
use tileloom::{CHUNK_SIDE, Cell, Region, World};

use super::options::{ViewOptions, WorldOptions};
use super::{frames, frames_3d, output, progress, solver};

/// Without `--chunks`, runs grow until one takes this long.
const ENOUGH_SECONDS: f64 = 1.0;
const FIRST_CHUNKS: usize = 256;
const MAX_CHUNKS: i64 = 1 << 31;

#[derive(clap::Args)]
pub struct Bench {
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import [default: the world file's, or else overworld]
    pack: Option<PathBuf>,
    /// How many chunks to finish, from 1 to 2³¹ [default: enough for a second or more]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_CHUNKS), conflicts_with = "frames")]
    chunks: Option<u32>,
    /// Threads that solve, or that plan for a GPU, from 1 to 1,024 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    threads: Option<u32>,
    /// The most blocks solved in one go, from 1 to 65,535. The solver may lower it [default: what suits the solver]
    #[arg(long, value_name = "BLOCKS", value_parser = clap::value_parser!(u32).range(1..=65_535))]
    batch: Option<u32>,
    /// Also time each stage, in a second run
    #[arg(long, conflicts_with = "frames")]
    stages: bool,
    /// Time the frames of the benchmark flight instead, with no window
    #[arg(long, group = "frames")]
    flight: bool,
    /// Time frames at each zoom of the 2D view instead, with no window
    #[arg(long, group = "frames", conflicts_with_all = ["view", "heading", "tilt", "distance"])]
    zooms: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    view: ViewOptions,
}

impl Bench {
    pub fn run(self) -> miette::Result<()> {
        let mut builder = self.world.builder(self.pack.as_deref())?;
        if let Some(threads) = self.threads {
            builder = builder.threads(threads as usize);
        }
        if let Some(batch) = self.batch {
            builder = builder.batch_blocks(batch as usize);
        }
        let (figures, lines) = if self.flight || self.zooms {
            let gpu = solver::open_gpu()?;
            let world = self.world.solver.build_on(Some(&gpu), builder)?;
            let measure = match self.view.perspective().is_3d_for(world.rules()) {
                _ if self.zooms => frames::zooms,
                true => frames_3d::flight,
                false => frames::flight,
            };
            progress::during("measuring", |_| measure(&gpu, world, &self.view))?
        } else {
            let (gpu, builder) = (self.world.solver.device()?, builder.pool_chunks(1));
            let mut for_gpu = builder.clone();
            if let Some(gpu) = gpu.as_ref().filter(|_| self.batch.is_none()) {
                for_gpu = for_gpu.batch_blocks(gpu.bulk_batch_blocks());
            }
            let mut world = self.world.solver.build_on(gpu.as_ref(), for_gpu)?;
            // The CPU is measured with batches of its own size.
            if world.gpu_failure().is_some() {
                world = builder.build()?;
            }
            progress::during("measuring", |_| self.chunk_rate(&mut world))?
        };
        output::json_or_text(self.json, figures, lines)
    }

    fn chunk_rate(&self, world: &mut World) -> miette::Result<(serde_json::Value, Vec<String>)> {
        let centre = self.view.centre()?;
        // Drivers compile a kernel when it first runs, and the pools' memory is first touched here.
        let mut chunks = FIRST_CHUNKS.max(world.stats().batch_blocks);
        tileloom::bench::exercise(world, square(centre, chunks)?, chunks)?;
        chunks = self.chunks.map_or(chunks, |chunks| chunks as usize);
        let (before, seconds) = loop {
            let (before, start) = (world.stats(), Instant::now());
            tileloom::bench::exercise(world, square(centre, chunks)?, chunks)?;
            let seconds = start.elapsed().as_secs_f64();
            if self.chunks.is_some() || seconds >= ENOUGH_SECONDS {
                break (before, seconds);
            }
            chunks *= if seconds < ENOUGH_SECONDS / 8.0 { 16 } else { 4 };
        };
        let after = world.stats();
        let read_back_rate = world.gpu().is_some().then(|| read_back_rate(world, centre, chunks)).transpose()?;
        let stages =
            if self.stages { tileloom::bench::profile(world, square(centre, chunks)?, chunks)? } else { Vec::new() };

        let (finished, blocks, fallback_blocks) = (
            after.chunks - before.chunks,
            after.blocks - before.blocks,
            after.fallback_blocks - before.fallback_blocks,
        );
        let rate = finished as f64 / seconds;
        let cell_rate = rate * f64::from(CHUNK_SIDE * CHUNK_SIDE);
        let adapter = world.gpu().map_or("CPU".to_owned(), tileloom::Gpu::name);
        let (pack, preset, solver) = (world.rules().id(), world.preset(), world.solver_name());
        let mut figures = json!({
            "pack": pack, "preset": preset, "solver": solver, "adapter": adapter, "threads": after.threads,
            "chunks": finished, "seconds": seconds, "chunks_per_second": rate, "cells_per_second": cell_rate,
            "blocks": blocks, "fallback_blocks": fallback_blocks, "batch_blocks": after.batch_blocks, "pool_bytes": after.pool_bytes,
        });
        let place = if world.gpu().is_some() { adapter } else { format!("{} threads", after.threads) };
        let pool_mib = after.pool_bytes >> 20;
        let mut lines = vec![
            format!("{rate:.0} chunks per second ({:.2} M cells per second)", cell_rate / 1e6),
            format!("{pack}, {preset}, {solver} solver on {place}"),
            format!(
                "{finished} chunks from {blocks} blocks in {seconds:.2} s; {fallback_blocks} fell back; pools of {pool_mib} MiB"
            ),
        ];
        if let Some(rate) = read_back_rate {
            figures["read_back_chunks_per_second"] = rate.into();
            lines.push(format!("{rate:.0} chunks per second with their tiles read back"));
        }
        for (stage, seconds) in stages {
            figures["stage_seconds"][stage] = seconds.into();
            lines.push(format!("  {stage:<13} {:>9.2} µs a chunk", seconds * 1e6 / chunks as f64));
        }
        Ok((figures, lines))
    }
}

/// Chunks a second when the host takes all their tiles.
fn read_back_rate(world: &mut World, centre: Cell, chunks: usize) -> miette::Result<f64> {
    // The buffers that they pass through are made, and first touched, here.
    let warm_up = chunks.min(2 * world.stats().batch_blocks);
    tileloom::bench::exercise_with_readback(world, square(centre, warm_up)?, warm_up)?;
    let start = Instant::now();
    tileloom::bench::exercise_with_readback(world, square(centre, chunks)?, chunks)?;
    Ok(chunks as f64 / start.elapsed().as_secs_f64())
}

/// The smallest square of whole chunks around `centre` that has this many.
fn square(centre: Cell, chunks: usize) -> miette::Result<Region> {
    let (side, chunk) = ((chunks - 1).isqrt() as i64 + 1, i64::from(CHUNK_SIDE));
    let [x, y] = [centre.chunk().x, centre.chunk().y].map(|middle| (i64::from(middle) - side / 2) * chunk);
    Ok(Region::new(x, y, side * chunk, side * chunk)?)
}
