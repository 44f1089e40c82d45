//! The WGSL solver. The host's threads plan one batch while the device runs another and has a third queued.
//! Only the blocks' marks come back, and the tiles of chunks that the host has asked for.
//!
//! A submission does nothing unless all earlier ones have finished their blocks. So one that was queued behind a
//! paused block is simply submitted again.

mod device;
mod domain;
mod host_clock;
mod kernel;
mod pools;
mod portion;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use device::{Device, Turn};
use host_clock::HostClock;
use kernel::Mark;
use pools::{LANES, PROGRESS_HEADER};
use portion::{Planned, Portion};
use rayon::prelude::*;

use super::{Batch, Capacity, ChunkTiles, Outcome, RUN_JOBS, SolveError, Solver, chunk_len};
use crate::executor::{Pending, Workers};
use crate::gpu::{Gpu, GpuError, Readback, Stopwatch};
use crate::rules::Compiled;

/// The most dispatches of one pass in one submission.
const MOST_REPEATS: usize = 64;

/// A portion that has been submitted.
struct Running {
    portion: Portion,
    turn: Turn,
    /// Those in which it has had its turn, or may yet.
    submissions: u32,
}

/// Where the results of a submission arrive.
struct Lane {
    marks: Readback,
    /// Made when the host first asks for tiles.
    tiles: Option<Readback>,
}

pub(crate) struct GpuSolver {
    device: Device,
    workers: Workers,
    lanes: [Lane; LANES],
    /// Work goes through these three, from the oldest on.
    planning: VecDeque<Pending<Planned>>,
    waiting: VecDeque<Portion>,
    running: VecDeque<Running>,
    /// That of the oldest batch, so far.
    outcome: Outcome,
    next_turn: Turn,
    /// That of the portion whose jobs are on the device.
    uploaded: Option<Turn>,
    /// Dispatches of each pass in a submission. It grows while blocks come back paused.
    repeats: usize,
    /// After a batch has failed, the pools cannot be trusted, so every later call fails alike.
    failure: Option<SolveError>,
    clock: HostClock,
}

impl GpuSolver {
    pub fn new(
        gpu: &Gpu,
        rules: &Compiled,
        chunk_slots: usize,
        workers: Workers,
        batch_jobs: Option<usize>,
    ) -> Result<Self, GpuError> {
        let gpu = &gpu.with_own_errors();
        let device = Device::new(gpu, rules, chunk_slots, batch_jobs)?;
        let marks_bytes = 4 * (PROGRESS_HEADER + device.pools.capacity.batch_jobs);
        let lane = |_| Lane { marks: Readback::new(gpu, "solver marks", marks_bytes), tiles: None };
        Ok(Self {
            lanes: gpu.checked("setting up the solver", || std::array::from_fn(lane))?,
            device,
            workers,
            planning: VecDeque::new(),
            waiting: VecDeque::new(),
            running: VecDeque::new(),
            outcome: Outcome::default(),
            next_turn: Turn { start: 0, lane: 0 },
            uploaded: None,
            repeats: 1,
            failure: None,
            clock: HostClock::default(),
        })
    }

    fn unless_failed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, SolveError>) -> Result<T, SolveError> {
        let result = self.failure.take().map_or_else(|| work(self), Err);
        self.failure = result.as_ref().err().cloned();
        result
    }

    fn accept(&mut self, planned: Planned) {
        self.outcome.stage_seconds.extend(self.clock.is_on().then_some(("host_parallel", planned.parallel_seconds)));
        self.waiting.extend(planned.into_portions(self.device.pools.lattice.size() as usize / 4));
    }

    /// Submits as much as there are lanes for. With `wait`, that includes what is still being planned.
    fn feed(&mut self, wait: bool) -> Result<(), SolveError> {
        // The stopwatch times one submission at a time.
        while self.running.len() < if self.clock.is_on() { 1 } else { LANES } {
            if let Some(portion) = self.waiting.pop_front() {
                let turn = self.next_turn;
                let finished = (portion.blocks() * portion.settings.rules.components.len()) as u32;
                self.next_turn = Turn { start: turn.start.wrapping_add(finished), lane: (turn.lane + 1) % LANES };
                self.uploaded = None;
                self.running.push_back(Running { portion, turn, submissions: 0 });
                self.resume(self.running.len() - 1)?;
            } else if let Some(planned) = self.planning.front_mut().map_or(Ok(None), |pending| pending.take(wait))? {
                self.planning.pop_front();
                self.accept(planned);
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Submits one of the running portions, for the first time or again.
    fn resume(&mut self, index: usize) -> Result<(), GpuError> {
        let Running { portion, turn, submissions } = &mut self.running[index];
        let (gpu, lane) = (self.device.gpu.clone(), &mut self.lanes[turn.lane]);
        gpu.checked("starting a batch", || {
            if self.uploaded.replace(*turn) != Some(*turn) {
                self.device.upload(portion, *turn);
            }
            let mut encoder = gpu.encoder("solve");
            self.outcome.dispatches +=
                self.device.encode(&mut encoder, portion, *turn, *submissions == 0, self.repeats);
            self.device.copy_marks(&mut encoder, portion, *turn, &lane.marks.buffer);
            let bytes = self.device.pools.capacity.batch_jobs * 2 * chunk_len(&portion.settings.rules);
            let tiles = (portion.on_host.contains(&true))
                .then(|| lane.tiles.get_or_insert_with(|| Readback::new(&gpu, "chunks for the host", bytes)));
            if let Some(tiles) = &tiles {
                self.device.copy_tiles(&mut encoder, portion, &tiles.buffer);
            }
            let commands = [encoder.finish()];
            let submit = || gpu.queue.submit(commands);
            // OpenGL runs the kernels within this call.
            let submission = if gpu.serves_one_thread() { self.clock.without(submit) } else { submit() };
            for readback in tiles.into_iter().chain([&mut lane.marks]) {
                readback.start(submission.clone());
            }
            *submissions += 1;
        })
    }

    fn advance(&mut self, wait: bool) -> Result<Option<Outcome>, SolveError> {
        self.feed(wait)?;
        let Some(is_done) = self.receive(wait)? else { return Ok(None) };
        if !is_done {
            // Beside a frame, short submissions matter more than few.
            let most = if wait || !self.device.gpu.is_software() { MOST_REPEATS } else { 1 };
            self.repeats = (2 * self.repeats).min(most);
            for behind in self.running.iter_mut().skip(1) {
                behind.submissions = 0;
            }
            self.resume(0)?;
            return Ok(None);
        }
        let Some(done) = self.running.pop_front() else { return Ok(None) };
        // Spare repeats are cheap but not free, so they wear off.
        self.repeats -= usize::from(done.submissions == 1 && self.repeats > 1);
        // A portion that has missed its turn must have it before any other is queued.
        if self.running.front().is_some_and(|next| next.submissions == 0) {
            self.restart()?;
        }
        self.feed(false)?;
        self.outcome.stage_seconds.extend(self.clock.lap().map(|seconds| ("host_serial", seconds)));
        Ok(done.portion.is_last.then(|| std::mem::take(&mut self.outcome)))
    }

    /// Submits the oldest portion afresh. Its earlier submission ended before the one that was just received.
    fn restart(&mut self) -> Result<(), GpuError> {
        let Running { portion, turn, .. } = &self.running[0];
        let lane = &mut self.lanes[turn.lane];
        for readback in lane.tiles.iter_mut().filter(|_| portion.on_host.contains(&true)).chain([&mut lane.marks]) {
            readback.discard();
        }
        self.resume(0)
    }

    /// Takes in the results of the oldest portion's submission, if they are there. Says whether the portion is done.
    fn receive(&mut self, wait: bool) -> Result<Option<bool>, GpuError> {
        let Some(Running { portion, turn, .. }) = self.running.front() else { return Ok(None) };
        let (gpu, lane, rules) = (&self.device.gpu, &mut self.lanes[turn.lane], &portion.settings.rules);
        let tiles = lane.tiles.as_mut().filter(|_| portion.on_host.contains(&true));
        for readback in tiles.as_deref().into_iter().chain([&lane.marks]) {
            if !self.clock.without(|| readback.has_arrived(gpu, wait))? {
                return Ok(None);
            }
        }
        let read = |bytes: &[u8]| {
            read_marks(&bytemuck::cast_slice(bytes)[..PROGRESS_HEADER + portion.blocks()], rules.components.len())
        };
        let Some(fallbacks) = lane.marks.finish(gpu, false, read)?.transpose()? else { return Ok(None) };
        if let Some(stopwatch) = &mut self.device.stopwatch {
            let seconds = self.clock.without(|| stopwatch.read(gpu))?;
            self.outcome.stage_seconds.extend(["fields", "solve", "compose"].into_iter().zip(seconds));
        }
        let Some(fallbacks) = fallbacks else {
            tiles.into_iter().for_each(Readback::discard);
            return Ok(Some(false));
        };
        let fell_back = portion.passes.iter().flatten().zip(fallbacks).filter(|(_, fell)| *fell);
        self.outcome.fallbacks.extend(fell_back.map(|(job, _)| job.chunk()));
        let copy = |bytes: &[u8]| {
            let all = &bytemuck::cast_slice::<_, u16>(bytes)[..portion.slots_for_host().count() * chunk_len(rules)];
            match &self.workers {
                // A frame must not wait for a pool, which may be busy.
                Workers::Pool(pool) if wait => {
                    pool.install(|| all.par_chunks(chunk_len(rules)).map(Box::from).collect())
                }
                _ => all.chunks(chunk_len(rules)).map(Box::from).collect(),
            }
        };
        let copies: Vec<ChunkTiles> =
            tiles.map_or(Ok(None), |tiles| tiles.finish(gpu, false, copy))?.unwrap_or_default();
        self.outcome.chunks_read_back += copies.len() as u64;
        let mut copies = copies.into_iter();
        self.outcome.tiles.extend(portion.on_host.iter().map(|&on_host| on_host.then(|| copies.next()).flatten()));
        Ok(Some(true))
    }
}

/// For each block, whether it fell back, or `None` if any lacks its completion mark.
fn read_marks(progress: &[u32], components: usize) -> Result<Option<Vec<bool>>, GpuError> {
    if progress[1] != 0 {
        return Err(GpuError::failed(
            "solving",
            "its driver cut a kernel's loops short; update it, or solve on the CPU",
        ));
    }
    let marks = |block: u32| (0..components).map(move |component| block >> (2 * component) & 3);
    let blocks = &progress[PROGRESS_HEADER..];
    let done = blocks.iter().all(|&block| marks(block).all(|mark| mark >= Mark::Solved as u32));
    Ok(done.then(|| blocks.iter().map(|&block| marks(block).any(|mark| mark == Mark::FellBack as u32)).collect()))
}

impl Solver for GpuSolver {
    fn capacity(&self) -> Capacity {
        self.device.pools.capacity
    }

    fn submit(&mut self, batch: Batch) -> Result<(), SolveError> {
        self.unless_failed(|solver| {
            // A small batch is not worth the frame that it would wait for another thread.
            if solver.planning.is_empty() && batch.blocks.len().max(batch.chunks.len()) <= RUN_JOBS {
                solver.accept(Planned::new(batch, false));
            } else {
                let is_parallel = matches!(solver.workers, Workers::Pool(_));
                solver.planning.push_back(solver.workers.spawn(move || Planned::new(batch, is_parallel)));
            }
            solver.feed(false)
        })
    }

    fn collect(&mut self, wait: bool) -> Result<Option<Outcome>, SolveError> {
        self.unless_failed(|solver| solver.advance(wait))
    }

    fn overwrite(&mut self, slot: u32, tiles: &[u16]) {
        self.device.gpu.write(&self.device.pools.chunks, slot as usize * size_of_val(tiles), tiles);
    }

    fn bytes(&self) -> u64 {
        self.device.pools.bytes()
    }

    fn on_device(&self) -> Option<(&Gpu, &wgpu::Buffer)> {
        Some((&self.device.gpu, &self.device.pools.chunks))
    }

    fn time_stages(&mut self, on: bool) {
        self.device.stopwatch = on.then(|| Stopwatch::new(&self.device.gpu)).flatten();
        self.clock = HostClock::new(on);
    }
}
