//! The solver's buffers, allocated once. `shaders/solve/bindings.wgsl` says what each holds.

use bytemuck::{Pod, Zeroable};

use super::kernel::{block_words, scratch_words};
use super::tables::Tables;
use crate::fields::{BLOCK_SPAN, BlockPaint, BlockStamps, Fields, LATTICE_SHIFT, Lattice};
use crate::gpu::{Binding, Gpu, UNIFORM_STRIDE};
use crate::grid::PASSES;
use crate::landmarks::FixedTiles;
use crate::rules::{Compiled, MAX_FIELDS};
use crate::solve::{Capacity, Job, RUN_JOBS, SPARE_BLOCK_SLOTS, STILL_BUDGET_SCALE, chunk_len};

/// Enough workgroups in each pass to fill a desktop GPU.
const HARDWARE_BATCH_JOBS: usize = 2048;
const HARDWARE_FRAME_JOBS: usize = 512;
const SOFTWARE_BATCH_JOBS: usize = 256;
/// Components of blocks. A software driver solves and draws on the same cores, one after the other.
const SOFTWARE_FRAME_WORK: usize = 6;
/// WebGPU's limit on the workgroups of a dispatch.
const MAX_BATCH_JOBS: usize = 65_535;

/// Submissions on the device at once, so that it does not idle while the host takes in results.
pub(super) const LANES: usize = 2;
/// The words of `Progress` before its marks.
pub(super) const PROGRESS_HEADER: usize = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Dispatch {
    pub first_job: u32,
    pub blocks: u32,
    pub two: u32,
    pub is_plain: u32,
    pub start: u32,
    pub first_mark: u32,
}

pub(super) struct Pools {
    pub capacity: Capacity,
    /// One for each pass, then one for composing.
    pub dispatches: wgpu::Buffer,
    pub jobs: wgpu::Buffer,
    pub lattice: wgpu::Buffer,
    pub fields: wgpu::Buffer,
    pub tables: wgpu::Buffer,
    blocks: wgpu::Buffer,
    pub progress: wgpu::Buffer,
    scratch: wgpu::Buffer,
    pub chunks: wgpu::Buffer,
}

impl Pools {
    /// Both counts are lowered to what the device's largest buffer holds.
    pub fn new(gpu: &Gpu, rules: &Compiled, tables: &Tables, chunk_slots: usize, batch_jobs: Option<usize>) -> Self {
        let (block_bytes, scratch_bytes, chunk_bytes) =
            (4 * block_words(rules), 4 * scratch_words(rules), 2 * chunk_len(rules));
        let fitting = |bytes: usize| gpu.largest_storage() / bytes;
        let (usual_batch, frame_jobs) = match gpu.is_software() {
            true => (SOFTWARE_BATCH_JOBS, (SOFTWARE_FRAME_WORK / rules.components.len().max(2)).max(1)),
            false => (HARDWARE_BATCH_JOBS, HARDWARE_FRAME_JOBS),
        };
        let chunk_slots = chunk_slots.min(fitting(chunk_bytes) * 3 / 4);
        let window_bytes = 4 * MAX_FIELDS * Lattice::side(BLOCK_SPAN, LATTICE_SHIFT).pow(2) as usize;
        let lattice_bytes = window_bytes + size_of::<BlockStamps>() + size_of::<BlockPaint>();
        // Few blocks have paint, so fixed tiles mostly fit in its place. A batch that has many is cut into portions.
        let fixed_bytes = if rules.fixes_tiles() { 4 * FixedTiles::most_words(rules.layers.len()) } else { 0 };
        let spare_bytes = RUN_JOBS * (lattice_bytes + fixed_bytes);
        let limits = [
            MAX_BATCH_JOBS,
            fitting(scratch_bytes),
            (gpu.largest_storage() - spare_bytes) / lattice_bytes,
            fitting(block_bytes) / 2,
            fitting(chunk_bytes) - chunk_slots,
        ];
        let batch_jobs = limits.into_iter().fold(batch_jobs.unwrap_or(usual_batch), usize::min);
        let block_slots = (batch_jobs + SPARE_BLOCK_SLOTS.max(batch_jobs / 2)).min(fitting(block_bytes));

        let pools = Self {
            capacity: Capacity {
                block_slots,
                chunk_slots,
                batch_jobs,
                frame_jobs: frame_jobs.min(batch_jobs),
                still_jobs: (STILL_BUDGET_SCALE * frame_jobs).min(batch_jobs),
                // One more is being planned.
                batches: LANES + 1,
            },
            dispatches: gpu.buffer("solver dispatches", (PASSES + 1) * UNIFORM_STRIDE, wgpu::BufferUsages::UNIFORM),
            jobs: gpu.storage("solver jobs", 2 * batch_jobs * size_of::<Job>()),
            lattice: gpu.storage("solver lattice", batch_jobs * lattice_bytes + spare_bytes),
            fields: Fields::buffer(gpu),
            tables: gpu.storage("solver tables", 4 * tables.len),
            blocks: gpu.storage("block pool", block_slots * block_bytes),
            progress: gpu.storage("solver progress", 4 * (PROGRESS_HEADER + LANES * batch_jobs)),
            scratch: gpu.storage("paused blocks", batch_jobs * scratch_bytes),
            chunks: gpu.storage("chunk pool", (chunk_slots + batch_jobs) * chunk_bytes),
        };
        gpu.write(&pools.tables, 0, &tables.rules);
        pools
    }

    pub fn bindings(&self) -> [Binding<'_>; 9] {
        use Binding::{Read, UniformAt, Write};
        [
            UniformAt(&self.dispatches, size_of::<Dispatch>() as u64),
            Read(&self.jobs),
            Read(&self.lattice),
            Read(&self.fields),
            Read(&self.tables),
            Write(&self.blocks),
            Write(&self.progress),
            Write(&self.scratch),
            Write(&self.chunks),
        ]
    }

    pub fn bytes(&self) -> u64 {
        let buffers = [
            &self.jobs,
            &self.lattice,
            &self.fields,
            &self.tables,
            &self.blocks,
            &self.progress,
            &self.scratch,
            &self.chunks,
        ];
        buffers.into_iter().map(wgpu::Buffer::size).sum()
    }
}
