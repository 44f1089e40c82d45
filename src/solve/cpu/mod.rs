//! The Rust solver. It runs a batch on rayon, a block to a thread, away from the caller.

mod block;
mod collapse;
mod compose;
mod domain;
mod propagate;
mod repair;
mod sources;
mod sync_solver;
mod timer;

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

pub(crate) use block::{Report, Stage, StageObserver, Task};
pub(crate) use compose::compose;
use rayon::prelude::*;
pub(crate) use sources::{Block, Sources};
pub(crate) use sync_solver::SyncSolver;

use timer::{Meter, Timer};

use super::{Batch, Capacity, Job, Outcome, Settings, SolveError, Solver, chunk_len};
use crate::fields::Lattice;
use crate::rules::Compiled;

/// Blocks that each thread takes in a batch: enough to even out the wait at the end of a pass.
const BATCH_JOBS_PER_THREAD: usize = 512;
const FRAME_JOBS_PER_THREAD: usize = 12;
const MAX_BATCH_JOBS: usize = 16_384;
const MOST_THREADS_COUNTED: usize = 16;

pub(crate) struct CpuSolver {
    /// Its own, since a caller that waits may itself be the only thread of rayon's global pool.
    pool: rayon::ThreadPool,
    blocks: Arc<Vec<RwLock<Block>>>,
    capacity: Capacity,
    bytes: u64,
    timed: bool,
    /// The mutex only makes the solver `Sync`.
    running: Option<Mutex<Receiver<Outcome>>>,
}

impl CpuSolver {
    pub fn new(
        rules: &Compiled,
        chunk_slots: usize,
        threads: Option<usize>,
        batch_jobs: Option<usize>,
    ) -> Result<Self, SolveError> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
        let pool = builder.thread_name(|index| format!("tileloom-{index}")).build();
        let pool = pool.map_err(|error| SolveError::Threads(error.to_string()))?;
        let counted = pool.current_num_threads().min(MOST_THREADS_COUNTED);
        let batch_jobs = batch_jobs.unwrap_or(BATCH_JOBS_PER_THREAD * counted).min(MAX_BATCH_JOBS);
        let block_slots = batch_jobs + super::SPARE_BLOCK_SLOTS;
        Ok(Self {
            pool,
            blocks: Arc::new((0..block_slots).map(|_| RwLock::new(Block::new(rules))).collect()),
            capacity: Capacity {
                block_slots,
                chunk_slots,
                batch_jobs,
                frame_jobs: (FRAME_JOBS_PER_THREAD * counted).min(batch_jobs),
            },
            bytes: (block_slots * Block::bytes(rules) + chunk_slots * chunk_len(rules) * 2) as u64,
            timed: false,
            running: None,
        })
    }
}

impl Solver for CpuSolver {
    fn capacity(&self) -> Capacity {
        self.capacity
    }

    fn submit(&mut self, batch: Batch) -> Result<(), SolveError> {
        let (sender, receiver) = channel();
        let (blocks, run) = (self.blocks.clone(), if self.timed { run::<Timer> } else { run::<()> });
        // Nobody listens if the world was dropped meanwhile.
        self.pool.spawn(move || drop(sender.send(run(&batch, &blocks))));
        self.running = Some(Mutex::new(receiver));
        Ok(())
    }

    fn collect(&mut self, wait: bool) -> Result<Option<Outcome>, SolveError> {
        let Some(running) = &mut self.running else { return Ok(None) };
        let receiver = running.get_mut().unwrap_or_else(PoisonError::into_inner);
        let outcome = match wait {
            true => receiver.recv().map_err(|_| TryRecvError::Disconnected),
            false => receiver.try_recv(),
        };
        match outcome {
            Ok(outcome) => Ok(self.running.take().map(|_| outcome)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(SolveError::Stopped),
        }
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    fn time_stages(&mut self, on: bool) {
        self.timed = on;
    }
}

fn run<M: Meter>(batch: &Batch, blocks: &[RwLock<Block>]) -> Outcome {
    let settings = &*batch.settings;
    let solve = |job: &Job| {
        let mut block = blocks[job.slot as usize].write().unwrap_or_else(PoisonError::into_inner);
        let mut meter = M::default();
        meter.enter(Stage::Fields);
        fill_zones(settings, &batch.lattice, job, &mut block);
        let report = with_sources(job, blocks, |sources| solve_block(settings, sources, &mut block, &mut meter));
        (!report.solved, meter.stop())
    };
    let finish = |job: &Job| {
        let mut meter = M::default();
        meter.enter(Stage::Compose);
        (Some(with_sources(job, blocks, |sources| compose(settings, sources))), meter.stop())
    };
    let (mut fell_back, mut tiles) = ((Vec::new(), Vec::new()), (Vec::new(), Vec::new()));
    batch.passes.iter().for_each(|pass| fell_back.par_extend(pass.par_iter().with_max_len(2).map(solve)));
    tiles.par_extend(batch.chunks.par_iter().with_max_len(8).map(finish));
    Outcome {
        tiles: tiles.0,
        fallbacks: batch.block_jobs().zip(fell_back.0).filter(|(_, fell)| *fell).map(|(job, _)| job.chunk()).collect(),
        stage_seconds: timer::totals(&[fell_back.1, tiles.1].concat()),
        ..Outcome::default()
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
}

/// Solves every component of a block whose zones are filled in, and adds up their reports.
pub(crate) fn solve_block(
    settings: &Settings,
    sources: &Sources,
    block: &mut Block,
    observer: &mut impl StageObserver,
) -> Report {
    let components = settings.rules.0.components.iter().zip(&settings.weights.components);
    components.enumerate().fold(Report { solved: true, ..Report::default() }, |sum, (index, (component, weights))| {
        let key = crate::hash::fold(settings.fields.table.solve_key, index as u32);
        let own =
            Task { component, strategy: &settings.strategies[index], weights, sources, key }.solve(block, observer);
        Report {
            solved: sum.solved && own.solved,
            rounds: sum.rounds + own.rounds,
            repairs: sum.repairs.saturating_add(own.repairs),
            visits: sum.visits.saturating_add(own.visits),
        }
    })
}
