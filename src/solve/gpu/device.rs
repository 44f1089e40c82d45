//! The solver's kernels and buffers on a device, and the commands that take a portion through them.

use std::sync::Arc;

use super::kernel::{self, Abilities};
use super::pools::{Dispatch, PROGRESS_HEADER, Pools};
use super::portion::Portion;
use super::tables::Tables;
use crate::gpu::{Gpu, GpuError, Stopwatch, UNIFORM_STRIDE};
use crate::grid::PASSES;
use crate::rules::Compiled;
use crate::solve::{Job, Settings, chunk_len};

/// A portion's place in the order of the device's work.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Turn {
    /// What `Progress.finished` has counted to once all earlier portions are done. It wraps.
    pub start: u32,
    /// Which set of marks is its own.
    pub lane: usize,
}

pub(super) struct Device {
    pub gpu: Gpu,
    pub pools: Pools,
    bind_group: wgpu::BindGroup,
    zones: wgpu::ComputePipeline,
    components: Vec<wgpu::ComputePipeline>,
    compose: wgpu::ComputePipeline,
    /// Where each part of the weights starts in the tables, in words.
    weight_starts: Vec<usize>,
    uploaded: Option<Arc<Settings>>,
    pub stopwatch: Option<Stopwatch<3>>,
}

impl Device {
    pub fn new(gpu: &Gpu, rules: &Compiled, chunk_slots: usize, batch_jobs: Option<usize>) -> Result<Self, GpuError> {
        let tables = Tables::new(rules);
        let (has, needs) = (gpu.largest_storage() as u64, 4 * tables.len as u64);
        if needs > has {
            return Err(GpuError::Limit { limit: "max_storage_buffer_binding_size", has, needs });
        }
        gpu.checked("setting up the solver", || {
            let pools = Pools::new(gpu, rules, &tables, chunk_slots, batch_jobs);
            let (layout, bind_group) = gpu.bind("solver", wgpu::ShaderStages::COMPUTE, &pools.bindings());
            let outer = kernel::outer(rules, &tables).compile(gpu, "zones and compose");
            let block = |index| {
                let shader = kernel::block(rules, &tables, index, Abilities::of(gpu));
                gpu.kernel(&shader.compile(gpu, "solve block"), "solve_block", &layout)
            };
            Self {
                gpu: gpu.clone(),
                bind_group,
                zones: gpu.kernel(&outer, "block_zones", &layout),
                components: (0..rules.components.len()).map(block).collect(),
                compose: gpu.kernel(&outer, "compose", &layout),
                weight_starts: tables.weight_starts,
                uploaded: None,
                stopwatch: None,
                pools,
            }
        })
    }

    /// The queue orders these writes after all earlier submissions, so one set of buffers serves every portion.
    pub fn upload(&mut self, portion: &Portion, turn: Turn) {
        let (gpu, pools) = (&self.gpu, &self.pools);
        if !self.uploaded.as_ref().is_some_and(|settings| Arc::ptr_eq(settings, &portion.settings)) {
            for (start, part) in self.weight_starts.iter().zip(Tables::weights(&portion.settings)) {
                gpu.write(&pools.tables, 4 * start, &part);
            }
            portion.settings.fields.upload(gpu, &pools.fields);
            self.uploaded = Some(portion.settings.clone());
        }
        let mut dispatch = Dispatch {
            first_job: 0,
            blocks: portion.blocks() as u32,
            two: 2,
            is_plain: portion.settings.preset().is_plain.into(),
            start: turn.start,
            first_mark: self.first_mark(turn) as u32,
        };
        let mut uniforms = [[0_u8; UNIFORM_STRIDE]; PASSES + 1];
        for (uniform, jobs) in uniforms.iter_mut().zip(portion.passes.iter().chain([&portion.chunks])) {
            uniform[..size_of::<Dispatch>()].copy_from_slice(bytemuck::bytes_of(&dispatch));
            gpu.write(&pools.jobs, dispatch.first_job as usize * size_of::<Job>(), jobs);
            dispatch.first_job += jobs.len() as u32;
        }
        gpu.write(&pools.dispatches, 0, &uniforms);
        gpu.write_parts(&pools.lattice, &portion.lattices);
    }

    fn first_mark(&self, turn: Turn) -> usize {
        turn.lane * self.pools.capacity.batch_jobs
    }

    /// Starts a portion that `is_new`, or carries on with its paused blocks. Finished ones return at once.
    /// Each pass is dispatched `repeats` times. Returns the number of dispatches.
    pub fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        portion: &Portion,
        turn: Turn,
        is_new: bool,
        repeats: usize,
    ) -> u64 {
        if is_new {
            let first = 4 * (PROGRESS_HEADER + self.first_mark(turn)) as u64;
            encoder.clear_buffer(&self.pools.progress, first, Some(4 * portion.blocks() as u64));
        }
        let passes = |pipeline| portion.passes.iter().enumerate().map(move |(pass, jobs)| (pipeline, pass, jobs.len()));
        let solving = self.components.iter().flat_map(passes).flat_map(|work| std::iter::repeat_n(work, repeats));
        let stages = [
            ("fields", Vec::from_iter(is_new.then_some((&self.zones, 0, portion.blocks())))),
            ("blocks", solving.collect()),
            ("compose", vec![(&self.compose, PASSES, portion.chunks.len())]),
        ];
        let mut dispatches = 0;
        for (index, (label, work)) in (0..).zip(stages) {
            let mut pass = Stopwatch::compute_pass(self.stopwatch.as_ref(), encoder, label, index);
            for (pipeline, uniform, jobs) in work.into_iter().filter(|(_, _, jobs)| *jobs > 0) {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &self.bind_group, &[(uniform * UNIFORM_STRIDE) as u32]);
                pass.dispatch_workgroups(jobs as u32, 1, 1);
                dispatches += 1;
            }
        }
        dispatches
    }

    /// Copies the header of `Progress`, and after that the marks of a portion's blocks.
    pub fn copy_marks(&self, encoder: &mut wgpu::CommandEncoder, portion: &Portion, turn: Turn, target: &wgpu::Buffer) {
        let (header, first) = (4 * PROGRESS_HEADER as u64, 4 * self.first_mark(turn) as u64);
        encoder.copy_buffer_to_buffer(&self.pools.progress, 0, target, 0, header);
        encoder.copy_buffer_to_buffer(
            &self.pools.progress,
            header + first,
            target,
            header,
            4 * portion.blocks() as u64,
        );
    }

    /// Copies the chunks that the host needs, one after another.
    pub fn copy_tiles(&self, encoder: &mut wgpu::CommandEncoder, portion: &Portion, target: &wgpu::Buffer) {
        let (chunk_bytes, mut copied) = (2 * chunk_len(&portion.settings.rules) as u64, 0);
        for slots in Vec::from_iter(portion.slots_for_host()).chunk_by(|a, b| a + 1 == *b) {
            let bytes = slots.len() as u64 * chunk_bytes;
            encoder.copy_buffer_to_buffer(&self.pools.chunks, u64::from(slots[0]) * chunk_bytes, target, copied, bytes);
            copied += bytes;
        }
    }
}
