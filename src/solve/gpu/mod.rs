//! The WGSL solver. One submission takes a batch through fields, all four passes and composing.
//! Only the blocks' marks come back, and the tiles of chunks that the host has asked for.

mod domain;
mod kernel;
mod pools;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kernel::Mark;
use pools::{Dispatch, PROGRESS_HEADER, Pools};
use tables::Tables;

use super::{Batch, Capacity, Job, Outcome, Settings, SolveError, Solver, chunk_len};
use crate::gpu::{Gpu, GpuError, Readback, Stopwatch, UNIFORM_STRIDE};
use crate::grid::PASSES;
use crate::rules::Compiled;

/// The most dispatches of one pass in one submission.
const MOST_REPEATS: u32 = 64;

struct Running {
    batch: Batch,
    outcome: Outcome,
    submissions: u32,
}

pub(crate) struct GpuSolver {
    gpu: Gpu,
    pools: Pools,
    bind_group: wgpu::BindGroup,
    zones: wgpu::ComputePipeline,
    components: Vec<wgpu::ComputePipeline>,
    compose: wgpu::ComputePipeline,
    /// Where each part of the weights starts in the tables, in words.
    weight_starts: Vec<usize>,
    uploaded: Option<Arc<Settings>>,
    marks: Readback,
    /// Made when the host first asks for tiles.
    tiles: Option<Readback>,
    /// Dispatches of each pass in a submission. It grows while blocks come back paused.
    repeats: u32,
    running: Option<Running>,
    /// After a batch has failed, the pools cannot be trusted, so every later call fails alike.
    failure: Option<GpuError>,
    stopwatch: Option<Stopwatch<3>>,
}

impl GpuSolver {
    pub fn new(gpu: &Gpu, rules: &Compiled, chunk_slots: usize, batch_jobs: Option<usize>) -> Result<Self, GpuError> {
        let tables = Tables::new(rules);
        let (has, needs) = (gpu.largest_storage() as u64, 4 * tables.len as u64);
        if needs > has {
            return Err(GpuError::Limit { limit: "max_storage_buffer_binding_size", has, needs });
        }
        let gpu = &gpu.with_own_errors();
        gpu.checked("setting up the solver", || {
            let pools = Pools::new(gpu, rules, &tables, chunk_slots, batch_jobs);
            let (layout, bind_group) = gpu.bind("solver", wgpu::ShaderStages::COMPUTE, &pools.bindings());
            let outer = kernel::outer(rules, &tables).compile(gpu, "zones and compose");
            let block = |index| {
                gpu.kernel(&kernel::block(rules, &tables, index).compile(gpu, "solve block"), "solve_block", &layout)
            };
            Self {
                gpu: gpu.clone(),
                bind_group,
                zones: gpu.kernel(&outer, "block_zones", &layout),
                components: (0..rules.components.len()).map(block).collect(),
                compose: gpu.kernel(&outer, "compose", &layout),
                weight_starts: tables.weight_starts,
                uploaded: None,
                marks: Readback::new(gpu, "solver marks", pools.progress.size() as usize),
                tiles: None,
                repeats: 1,
                running: None,
                failure: None,
                stopwatch: None,
                pools,
            }
        })
    }

    fn upload(&mut self, batch: &Batch) {
        let (gpu, pools) = (&self.gpu, &self.pools);
        if !self.uploaded.as_ref().is_some_and(|settings| Arc::ptr_eq(settings, &batch.settings)) {
            for (start, part) in self.weight_starts.iter().zip(Tables::weights(&batch.settings)) {
                gpu.write(&pools.tables, 4 * start, &part);
            }
            batch.settings.fields.upload(gpu, &pools.fields);
            self.uploaded = Some(batch.settings.clone());
        }
        let is_plain = batch.settings.preset().is_plain.into();
        let mut first_job = 0;
        for (index, jobs) in batch.passes.iter().chain([&batch.chunks]).enumerate() {
            let dispatch = Dispatch { first_job: first_job as u32, blocks: batch.blocks() as u32, two: 2, is_plain };
            gpu.write(&pools.dispatches, index * UNIFORM_STRIDE, &[dispatch]);
            gpu.write(&pools.jobs, first_job * size_of::<Job>(), jobs);
            first_job += jobs.len();
        }
        gpu.write(&pools.lattice, 0, &batch.lattice.values);
        if self.tiles.is_none() && batch.on_host.contains(&true) {
            let bytes = pools.capacity.batch_jobs * 2 * chunk_len(&batch.settings.rules);
            self.tiles = Some(Readback::new(gpu, "chunks for the host", bytes));
        }
    }

    /// Starts the batch, or carries on with its paused blocks. Finished ones return at once.
    fn encode(&mut self, running: &mut Running) {
        let Running { batch, outcome, submissions } = running;
        let mut encoder = self.gpu.encoder("solve");
        if *submissions == 0 {
            encoder.clear_buffer(&self.pools.progress, 0, None);
        }
        let mut stage =
            |encoder: &mut _, label, index, work: &mut dyn Iterator<Item = (&wgpu::ComputePipeline, usize, usize)>| {
                let mut pass = Stopwatch::compute_pass(self.stopwatch.as_ref(), encoder, label, index);
                for (pipeline, uniform, jobs) in work.filter(|(_, _, jobs)| *jobs > 0) {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, &self.bind_group, &[(uniform * UNIFORM_STRIDE) as u32]);
                    pass.dispatch_workgroups(jobs as u32, 1, 1);
                    outcome.dispatches += 1;
                }
            };
        let passes = |pipeline| batch.passes.iter().enumerate().map(move |(pass, jobs)| (pipeline, pass, jobs.len()));
        let mut solving =
            self.components.iter().flat_map(passes).flat_map(|work| std::iter::repeat_n(work, self.repeats as usize));
        stage(
            &mut encoder,
            "fields",
            0,
            &mut (*submissions == 0).then_some((&self.zones, 0, batch.blocks())).into_iter(),
        );
        stage(&mut encoder, "blocks", 1, &mut solving);
        stage(&mut encoder, "compose", 2, &mut [(&self.compose, PASSES, batch.chunks.len())].into_iter());

        let marks_bytes = 4 * (PROGRESS_HEADER + batch.blocks()) as u64;
        encoder.copy_buffer_to_buffer(&self.pools.progress, 0, &self.marks.buffer, 0, marks_bytes);
        let slots: Vec<_> =
            batch.chunks.iter().zip(&batch.on_host).filter(|(_, on_host)| **on_host).map(|(job, _)| job.slot).collect();
        let tiles = self.tiles.as_mut().filter(|_| !slots.is_empty());
        if let Some(tiles) = &tiles {
            let (chunk_bytes, mut copied) = (2 * chunk_len(&batch.settings.rules) as u64, 0);
            for run in slots.chunk_by(|a, b| a + 1 == *b) {
                let bytes = run.len() as u64 * chunk_bytes;
                encoder.copy_buffer_to_buffer(
                    &self.pools.chunks,
                    u64::from(run[0]) * chunk_bytes,
                    &tiles.buffer,
                    copied,
                    bytes,
                );
                copied += bytes;
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
        for readback in tiles.into_iter().chain([&mut self.marks]) {
            readback.start();
        }
        *submissions += 1;
    }

    fn resume(&mut self, mut running: Running) -> Result<(), GpuError> {
        let gpu = self.gpu.clone();
        gpu.checked("starting a batch", || {
            if running.submissions == 0 {
                self.upload(&running.batch);
            }
            self.encode(&mut running);
        })?;
        self.running = Some(running);
        Ok(())
    }

    fn unless_failed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, GpuError>) -> Result<T, SolveError> {
        let result = self.failure.take().map_or_else(|| work(self), Err);
        self.failure = result.as_ref().err().cloned();
        Ok(result?)
    }

    fn advance(&mut self, wait: bool) -> Result<Option<Outcome>, GpuError> {
        let Some(mut running) = self.running.take() else { return Ok(None) };
        match self.receive(&mut running, wait)? {
            Some(true) => {
                // Spare repeats are cheap but not free, so they wear off.
                self.repeats -= u32::from(running.submissions == 1 && self.repeats > 1);
                return Ok(Some(running.outcome));
            }
            Some(false) => {
                // Beside a frame, short submissions matter more than few.
                let most = if wait || !self.gpu.is_software() { MOST_REPEATS } else { 1 };
                self.repeats = (2 * self.repeats).min(most);
                self.resume(running)?;
            }
            None => self.running = Some(running),
        }
        Ok(None)
    }

    /// Takes in the running submission's results, if they are there. Says whether the batch is done.
    fn receive(&mut self, running: &mut Running, wait: bool) -> Result<Option<bool>, GpuError> {
        let Running { batch, outcome, .. } = running;
        let tiles = self.tiles.as_mut().filter(|_| batch.on_host.contains(&true));
        if !tiles.as_ref().map_or(Ok(true), |tiles| tiles.has_arrived(&self.gpu, wait))? {
            return Ok(None);
        }
        let read = |bytes: &[u8]| {
            read_marks(&bytemuck::cast_slice(bytes)[..PROGRESS_HEADER + batch.blocks()], self.components.len())
        };
        let Some(fallbacks) = self.marks.finish(&self.gpu, wait, read)?.transpose()? else { return Ok(None) };
        let fell_back = batch.block_jobs().zip(fallbacks.iter().flatten()).filter(|(_, fell)| **fell);
        outcome.fallbacks = fell_back.map(|(job, _)| job.chunk()).collect();
        outcome.tiles = vec![None; batch.chunks.len()];
        if let Some(tiles) = tiles {
            tiles.finish(&self.gpu, false, |bytes| {
                let wanted = outcome
                    .tiles
                    .iter_mut()
                    .zip(&batch.on_host)
                    .filter(|(_, on_host)| **on_host && fallbacks.is_some());
                for ((tiles, _), chunk) in
                    wanted.zip(bytemuck::cast_slice::<_, u16>(bytes).chunks(chunk_len(&batch.settings.rules)))
                {
                    *tiles = Some(chunk.into());
                    outcome.chunks_read_back += 1;
                }
            })?;
        }
        if let Some(stopwatch) = &mut self.stopwatch {
            outcome.stage_seconds.extend(["fields", "solve", "compose"].into_iter().zip(stopwatch.read(&self.gpu)?));
        }
        Ok(Some(fallbacks.is_some()))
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
        self.pools.capacity
    }

    fn submit(&mut self, batch: Batch) -> Result<(), SolveError> {
        self.unless_failed(|solver| solver.resume(Running { batch, outcome: Outcome::default(), submissions: 0 }))
    }

    fn collect(&mut self, wait: bool) -> Result<Option<Outcome>, SolveError> {
        self.unless_failed(|solver| solver.advance(wait))
    }

    fn overwrite(&mut self, slot: u32, tiles: &[u16]) {
        self.gpu.write(&self.pools.chunks, slot as usize * size_of_val(tiles), tiles);
    }

    fn bytes(&self) -> u64 {
        self.pools.bytes()
    }

    fn on_device(&self) -> Option<(&Gpu, &wgpu::Buffer)> {
        Some((&self.gpu, &self.pools.chunks))
    }

    fn time_stages(&mut self, on: bool) {
        self.stopwatch = on.then(|| Stopwatch::new(&self.gpu)).flatten();
    }
}
