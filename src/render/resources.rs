//! The renderer's buffers and textures, and their bind groups.

use wgpu::{BufferUsages, ShaderStages};

use super::atlas::{Atlas, array_layers};
use super::frame::{Frame, Instance, MOST_NODES, MOST_WINDOW_SIDE, NearChunk, PaintJob, Rect, StackJob};
use super::map_overlay::MapOverlay;
use super::pages::OVERVIEW_SLOTS;
use super::shaders::{PAGE_TEXELS, Shaders};
use super::style::Style;
use super::view::{MAX_NEAR_CHUNKS, STACKS_ACROSS};
use crate::fields::Fields;
use crate::gpu::Binding::{Canvas, Read, Sampler, Texture, Uniform, UniformAt, Write};
use crate::gpu::{Gpu, UNIFORM_STRIDE};
use crate::grid::CHUNK_SIDE;
use crate::rules::MAX_FIELDS;

/// Pages painted in one submission.
pub(super) const MOST_PAINT_JOBS: usize = 512;

pub(super) const USUAL_INSTANCES: usize = 1 << 18;
/// As many as WebGPU's default storage binding holds.
pub(super) const MOST_INSTANCES: usize = (128 << 20) / size_of::<Instance>();

pub(super) fn instance_buffer(gpu: &Gpu, instances: usize) -> wgpu::Buffer {
    gpu.buffer("instances", instances * size_of::<Instance>(), BufferUsages::STORAGE | BufferUsages::VERTEX)
}

pub(super) struct Buffers {
    pub frame: wgpu::Buffer,
    pub style: wgpu::Buffer,
    pub first_job: wgpu::Buffer,
    pub jobs: wgpu::Buffer,
    pub lattice: wgpu::Buffer,
    pub fields: wgpu::Buffer,
    pub rects: wgpu::Buffer,
    pub near_chunks: wgpu::Buffer,
    segments: wgpu::Buffer,
    pub instances: wgpu::Buffer,
    pub draw_arguments: wgpu::Buffer,
    pub stack_jobs: wgpu::Buffer,
}

impl Buffers {
    fn new(gpu: &Gpu, pool_chunks: usize, sweeps: u32) -> Self {
        let (rects, rows) = (OVERVIEW_SLOTS + 2 * pool_chunks, MAX_NEAR_CHUNKS * CHUNK_SIDE as usize * sweeps as usize);
        Self {
            frame: gpu.buffer("frame", size_of::<Frame>(), BufferUsages::UNIFORM),
            style: gpu.buffer("style", size_of::<Style>(), BufferUsages::UNIFORM),
            first_job: gpu.buffer("first paint job", 2 * UNIFORM_STRIDE, BufferUsages::UNIFORM),
            jobs: gpu.storage("paint jobs", MOST_PAINT_JOBS * size_of::<PaintJob>()),
            lattice: gpu.storage(
                "paint lattice",
                MOST_PAINT_JOBS
                    * (MAX_FIELDS * (MOST_WINDOW_SIDE.pow(2) + MOST_NODES.pow(2)) * 4 + size_of::<MapOverlay>()),
            ),
            fields: Fields::buffer(gpu),
            rects: gpu.storage("rectangles", rects * size_of::<Rect>()),
            near_chunks: gpu.storage("near chunks", MAX_NEAR_CHUNKS * size_of::<NearChunk>()),
            segments: gpu.storage("segments", 4 * (rects + rows)),
            instances: instance_buffer(gpu, USUAL_INSTANCES),
            draw_arguments: gpu.buffer(
                "draw arguments",
                16,
                BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC,
            ),
            stack_jobs: gpu.storage("stack jobs", MAX_NEAR_CHUNKS * size_of::<StackJob>()),
        }
    }
}

/// What the shaders read and write, besides the art.
pub(super) struct Resources {
    pub buffers: Buffers,
    pub chunks: wgpu::Buffer,
    pub maps: wgpu::TextureView,
    pub stacks: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
}

impl Resources {
    pub fn new(gpu: &Gpu, shaders: &Shaders, chunks: &wgpu::Buffer, pool_chunks: usize) -> Self {
        let (side, stacks_side) = (shaders.pages_across * PAGE_TEXELS, STACKS_ACROSS * CHUNK_SIDE as u32);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING;
        let view = |label, size, format| gpu.texture(label, size, format, usage).create_view(&Default::default());
        let stacks_size = [stacks_side, stacks_side, array_layers(shaders.stack_depth())];
        Self {
            buffers: Buffers::new(gpu, pool_chunks, shaders.sweeps()),
            chunks: chunks.clone(),
            maps: view("map pages", [side, side, 1], wgpu::TextureFormat::Rgba8Unorm),
            stacks: view("ground stacks", stacks_size, wgpu::TextureFormat::Rgba32Uint),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("smooth"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    /// For painting, culling and drawing.
    pub fn bind(&self, gpu: &Gpu, atlas: &Atlas) -> [(wgpu::PipelineLayout, wgpu::BindGroup); 3] {
        let Self { buffers: b, chunks, maps, stacks, sampler } = self;
        let paint = [
            Uniform(&b.style),
            UniformAt(&b.first_job, 16),
            Read(&b.jobs),
            Read(&b.lattice),
            Read(&b.fields),
            Read(chunks),
            Read(&atlas.table),
            Canvas(maps),
        ];
        let cull = [
            Uniform(&b.frame),
            Uniform(&b.style),
            Read(&b.rects),
            Read(&b.near_chunks),
            Read(chunks),
            Read(&atlas.table),
            Write(&b.segments),
            Write(&b.instances),
            Write(&b.draw_arguments),
            Read(&b.stack_jobs),
            Canvas(stacks),
            Texture(maps),
        ];
        let draw = [Uniform(&b.frame), Texture(stacks), Texture(maps), Texture(&atlas.view), Sampler(sampler)];
        [
            gpu.bind("paint", ShaderStages::COMPUTE, &paint),
            gpu.bind("cull", ShaderStages::COMPUTE, &cull),
            gpu.bind("draw", ShaderStages::VERTEX_FRAGMENT, &draw),
        ]
    }
}
