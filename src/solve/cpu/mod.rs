//! The Rust solver. It runs a batch on its world's executor, a block to a thread.

mod block;
mod cells;
mod collapse;
mod compose;
mod domain;
mod freeing;
mod odds;
mod planes;
mod propagate;
mod repair;
mod ring;
mod sources;
#[cfg(feature = "mesh")]
mod specimen;
mod sync_solver;
mod task;
mod timer;
mod zone_masks;

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

pub(crate) use compose::compose;
use rayon::prelude::*;
pub(crate) use sources::{Block, Sources};
#[cfg(feature = "mesh")]
pub(crate) use specimen::chunk_of_zone;
pub(crate) use sync_solver::SyncSolver;
pub(crate) use task::{Report, Stage, StageObserver, Task};

use compose::compose_in;
use timer::{Meter, Timer};
use zone_masks::ZoneMasks;

use super::{
    Batch, Capacity, Job, NO_SLOT, Outcome, RUN_JOBS, Run, STILL_BUDGET_SCALE, Settings, SolveError, Solver, chunk_len,
};
use crate::executor::{Pending, Workers};
use crate::fields::Lattice;
use crate::grid::{Chunk, PASSES};
use crate::landmarks::FixedTiles;
use crate::rules::Compiled;

/// Blocks that each thread takes in a batch: enough to even out the wait at the end of a pass.
const BATCH_JOBS_PER_THREAD: usize = 512;
const FRAME_JOBS_PER_THREAD: usize = 12;
const MAX_BATCH_JOBS: usize = 16_384;
const MOST_THREADS_COUNTED: usize = 16;

pub(crate) struct CpuSolver {
    workers: Workers,
    blocks: Arc<Vec<RwLock<Block>>>,
    capacity: Capacity,
    bytes: u64,
    timed: bool,
    running: Option<Pending<Outcome>>,
}

impl CpuSolver {
    pub fn new(rules: &Compiled, chunk_slots: usize, workers: Workers, batch_jobs: Option<usize>) -> Self {
        let counted = workers.threads().min(MOST_THREADS_COUNTED);
        let batch_jobs = batch_jobs.unwrap_or(BATCH_JOBS_PER_THREAD * counted).min(MAX_BATCH_JOBS);
        let block_slots = batch_jobs + super::SPARE_BLOCK_SLOTS;
        let [frame_jobs, still_jobs] = match workers {
            Workers::Pool(_) => [1, STILL_BUDGET_SCALE].map(|scale| scale * FRAME_JOBS_PER_THREAD * counted),
            Workers::Inline { blocks_per_update } => [blocks_per_update; 2],
        }
        .map(|jobs| jobs.min(batch_jobs));
        Self {
            workers,
            blocks: Arc::new((0..block_slots).map(|_| RwLock::new(Block::new(rules))).collect()),
            capacity: Capacity { block_slots, chunk_slots, batch_jobs, frame_jobs, still_jobs, batches: 1 },
            bytes: (block_slots * Block::bytes(rules) + chunk_slots * chunk_len(rules) * 2) as u64,
            timed: false,
            running: None,
        }
    }
}

impl Solver for CpuSolver {
    fn capacity(&self) -> Capacity {
        self.capacity
    }

    fn submit(&mut self, batch: Batch) -> Result<(), SolveError> {
        let blocks = self.blocks.clone();
        let run = if self.timed { run::<Timer> } else { run::<()> };
        let is_parallel = matches!(self.workers, Workers::Pool(_));
        self.running = Some(self.workers.spawn(move || run(batch, &blocks, is_parallel)));
        Ok(())
    }

    fn collect(&mut self, wait: bool) -> Result<Option<Outcome>, SolveError> {
        let Some(running) = &mut self.running else { return Ok(None) };
        let outcome = running.take(wait)?;
        self.running.take_if(|_| outcome.is_some());
        Ok(outcome)
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn threads(&self) -> usize {
        self.workers.threads()
    }

    fn time_stages(&mut self, on: bool) {
        self.timed = on;
    }
}

fn run<M: Meter>(batch: Batch, blocks: &[RwLock<Block>], is_parallel: bool) -> Outcome {
    let (settings, spare) = (&*batch.settings, Mutex::new(batch.spare));
    let plan = |jobs: &&[Job]| {
        let mut meter = M::default();
        meter.enter(Stage::Plan);
        (Run::of_blocks(settings, jobs), meter.stop())
    };
    let solve = |&(job, lattice): &(&Job, &Lattice)| {
        let mut block = blocks[job.slot as usize].write().unwrap_or_else(PoisonError::into_inner);
        let mut meter = M::default();
        meter.enter(Stage::Fields);
        fill_zones(settings, lattice, job, &mut block);
        let report = with_sources(job, blocks, |sources| solve_block(settings, sources, &mut block, &mut meter));
        (!report.solved, meter.stop())
    };
    let finish = |job: &Job| {
        let mut meter = M::default();
        meter.enter(Stage::Compose);
        let spare = spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        (Some(with_sources(job, blocks, |sources| compose_in(spare, settings, sources))), meter.stop())
    };
    let planned = map_jobs(&Vec::from_iter(batch.blocks.chunks(RUN_JOBS)), is_parallel.then_some(1), plan);
    let (runs, mut readings): (Vec<_>, Vec<_>) = planned.into_iter().unzip();
    let mut outcome = Outcome::default();
    for pass in 0..PASSES {
        let jobs = runs.iter().flat_map(|run| run.jobs.iter().map(|job| (job, &run.lattice)));
        let jobs = Vec::from_iter(jobs.filter(|(job, _)| job.chunk().pass() == pass));
        for ((job, _), (fell_back, seconds)) in jobs.iter().zip(map_jobs(&jobs, is_parallel.then_some(2), solve)) {
            outcome.fallbacks.extend(fell_back.then(|| job.chunk()));
            readings.push(seconds);
        }
    }
    for (tiles, seconds) in map_jobs(&batch.chunks, is_parallel.then_some(8), finish) {
        outcome.tiles.push(tiles);
        readings.push(seconds);
    }
    Outcome { stage_seconds: timer::totals(&readings), ..outcome }
}

/// Shares the jobs among the pool's threads, at `most` so many to one at a time. With `None`, this thread does all.
fn map_jobs<J: Sync, T: Send>(jobs: &[J], most: Option<usize>, work: impl Fn(&J) -> T + Send + Sync) -> Vec<T> {
    match most {
        Some(length) => jobs.par_iter().with_max_len(length).map(work).collect(),
        None => jobs.iter().map(work).collect(),
    }
}

fn with_sources<T>(job: &Job, blocks: &[RwLock<Block>], work: impl FnOnce(&Sources) -> T) -> T {
    let read = |slot: u32| blocks.get(slot as usize).map(|block| block.read().unwrap_or_else(PoisonError::into_inner));
    let guards: [Option<RwLockReadGuard<Block>>; 9] = job.sources.map(read);
    work(&Sources { chunk: job.chunk(), blocks: guards.each_ref().map(Option::as_deref) })
}

fn fill_zones(settings: &Settings, lattice: &Lattice, job: &Job, block: &mut Block) {
    let (stamps, paint, origin) =
        (lattice.attached(job.stamps), lattice.attached(job.paint), job.chunk().block_origin());
    settings.fields.block_zones(&lattice.values, &job.window, stamps, paint, origin, &mut block.zones);
    block.fixed = FixedTiles::attached(lattice, job.fixed_tiles);
}

/// A chunk's block with its zones, and nothing solved.
pub(crate) fn zoned_block(settings: &Settings, chunk: Chunk) -> Block {
    block_of(settings, chunk, |job, lattice| settings.with_landmarks(|landmarks| job.add_landmarks(landmarks, lattice)))
}

/// The same as if there were no landmarks, which are slow to plan at scattered places.
pub(crate) fn wild_block(settings: &Settings, chunk: Chunk) -> Block {
    block_of(settings, chunk, |_, _| ())
}

fn block_of(settings: &Settings, chunk: Chunk, add_more: impl FnOnce(&mut Job, &mut Lattice)) -> Block {
    let mut block = Block::new(&settings.rules);
    let mut lattice = Lattice::default();
    let mut job = Job::new(chunk, NO_SLOT, [NO_SLOT; 9]);
    job.add_fields(settings, &mut lattice);
    add_more(&mut job, &mut lattice);
    fill_zones(settings, &lattice, &job, &mut block);
    block
}

/// Solves every component of a block whose zones are filled in, and adds up their reports.
pub(crate) fn solve_block<O: StageObserver>(
    settings: &Settings,
    sources: &Sources,
    block: &mut Block,
    observer: &mut O,
) -> Report {
    observer.enter(Stage::Reset);
    let zone_masks = (!O::SEES_ROUNDS).then(|| ZoneMasks::new(&block.zones, settings.rules.zones()));
    let components = settings.rules.components.iter().zip(&settings.weights.components);
    components.enumerate().fold(Report { solved: true, ..Report::default() }, |sum, (index, (component, weights))| {
        let key = crate::hash::fold(settings.fields.table.solve_key, index as u32);
        let own = Task {
            tile_classes: &settings.rules.tile_classes,
            component,
            strategy: &settings.strategies[index],
            weights,
            sources,
            zone_masks: zone_masks.as_ref(),
            key,
        }
        .solve(block, observer);
        Report {
            solved: sum.solved && own.solved,
            rounds: sum.rounds + own.rounds,
            repairs: sum.repairs.saturating_add(own.repairs),
            visits: sum.visits.saturating_add(own.visits),
        }
    })
}
