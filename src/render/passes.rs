//! The renderer's buffers and pipelines, and the passes that use them: paint, cull and draw.

use wgpu::{BufferUsages, ShaderStages};

use super::RenderError;
use super::atlas::{Atlas, array_layers};
use super::frame::{Frame, Instance, MOST_WINDOW_SIDE, NearChunk, PaintJob, Rect, StackJob, Uploads};
use super::pages::OVERVIEW_SLOTS;
use super::shaders::{CULL_GROUP, MAX_INSTANCES, PAGE_TEXELS, Shaders};
use super::style::Style;
use super::view::{MAX_NEAR_CHUNKS, STACKS_ACROSS};
use crate::art::Art;
use crate::fields::Fields;
use crate::gpu::Binding::{Canvas, Read, Sampler, Texture, Uniform, UniformAt, Write};
use crate::gpu::{Gpu, UNIFORM_STRIDE};
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE};
use crate::rules::{Compiled, MAX_FIELDS};

/// Pages painted in one submission.
pub(super) const MOST_PAINT_JOBS: usize = 512;
/// The largest chunk pool whose pages fit in a texture of WebGPU's default size.
const MAX_POOL_CHUNKS: usize = (8192 / PAGE_TEXELS).pow(2) as usize - OVERVIEW_SLOTS;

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
    instances: wgpu::Buffer,
    pub draw_arguments: wgpu::Buffer,
    pub stack_jobs: wgpu::Buffer,
}

impl Buffers {
    fn new(gpu: &Gpu, pool_chunks: usize) -> Self {
        let (rects, rows) = (OVERVIEW_SLOTS + 2 * pool_chunks, MAX_NEAR_CHUNKS * CHUNK_SIDE as usize);
        Self {
            frame: gpu.buffer("frame", size_of::<Frame>(), BufferUsages::UNIFORM),
            style: gpu.buffer("style", size_of::<Style>(), BufferUsages::UNIFORM),
            first_job: gpu.buffer("first paint job", 2 * UNIFORM_STRIDE, BufferUsages::UNIFORM),
            jobs: gpu.storage("paint jobs", MOST_PAINT_JOBS * size_of::<PaintJob>()),
            lattice: gpu.storage("paint lattice", MOST_PAINT_JOBS * MAX_FIELDS * MOST_WINDOW_SIDE.pow(2) * 4),
            fields: Fields::buffer(gpu),
            rects: gpu.storage("rectangles", rects * size_of::<Rect>()),
            near_chunks: gpu.storage("near chunks", MAX_NEAR_CHUNKS * size_of::<NearChunk>()),
            segments: gpu.storage("segments", 4 * (rects + rows)),
            instances: gpu.buffer(
                "instances",
                MAX_INSTANCES * size_of::<Instance>(),
                BufferUsages::STORAGE | BufferUsages::VERTEX,
            ),
            draw_arguments: gpu.buffer(
                "draw arguments",
                16,
                BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC,
            ),
            stack_jobs: gpu.storage("stack jobs", MAX_NEAR_CHUNKS * size_of::<StackJob>()),
        }
    }
}

/// Which kinds of instance a frame has.
#[derive(Clone, Copy)]
pub(super) enum Shows {
    Pages,
    Tiles,
    Both,
}

pub(super) struct Passes {
    pub buffers: Buffers,
    pub cell_texels: u32,
    paint_group: wgpu::BindGroup,
    /// For overview pages, then for chunks.
    paint: [wgpu::ComputePipeline; 2],
    cull_group: wgpu::BindGroup,
    cull: [wgpu::ComputePipeline; 4],
    draw_group: wgpu::BindGroup,
    /// In the order of [`Shows`].
    draw: [wgpu::RenderPipeline; 3],
}

impl Passes {
    pub fn new(
        gpu: &Gpu,
        rules: &Compiled,
        art: &Art,
        chunks: &wgpu::Buffer,
        pool_chunks: usize,
        format: wgpu::TextureFormat,
    ) -> Result<Self, RenderError> {
        if pool_chunks > MAX_POOL_CHUNKS {
            return Err(RenderError::PoolTooLarge { most_chunks: MAX_POOL_CHUNKS });
        }
        let atlas = Atlas::new(gpu, art)?;
        let pages_across = (pool_chunks + OVERVIEW_SLOTS).isqrt() as u32 + 1;
        let shaders =
            Shaders { rules, art, table_offsets: atlas.offsets, cell_texels: atlas.cell_texels, pages_across };
        let b = Buffers::new(gpu, pool_chunks);
        let (side, stacks_side) = (pages_across * PAGE_TEXELS, STACKS_ACROSS * CHUNK_SIDE as u32);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING;
        let maps = gpu
            .texture("map pages", [side, side, 1], wgpu::TextureFormat::Rgba8Unorm, usage)
            .create_view(&Default::default());
        let stacks_size = [stacks_side, stacks_side, array_layers(shaders.stack_depth())];
        let stacks = gpu
            .texture("ground stacks", stacks_size, wgpu::TextureFormat::Rgba32Uint, usage)
            .create_view(&Default::default());
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("smooth"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });

        let bindings = [
            Uniform(&b.style),
            UniformAt(&b.first_job, 16),
            Read(&b.jobs),
            Read(&b.lattice),
            Read(&b.fields),
            Read(chunks),
            Read(&atlas.table),
            Canvas(&maps),
        ];
        let (layout, paint_group) = gpu.bind("paint", ShaderStages::COMPUTE, &bindings);
        let paint = shaders.paint().map(|(entry, shader)| gpu.kernel(&shader.compile(gpu, entry), entry, &layout));

        let bindings = [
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
            Canvas(&stacks),
            Texture(&maps),
        ];
        let (layout, cull_group) = gpu.bind("cull", ShaderStages::COMPUTE, &bindings);
        let module = shaders.cull().compile(gpu, "cull");
        let cull = ["stack_ground", "count_segments", "sum_segments", "write_segments"]
            .map(|entry| gpu.kernel(&module, entry, &layout));

        let bindings = [Uniform(&b.frame), Texture(&stacks), Texture(&maps), Texture(&atlas.view), Sampler(&sampler)];
        let (layout, draw_group) = gpu.bind("draw", ShaderStages::VERTEX_FRAGMENT, &bindings);
        let module = shaders.draw().compile(gpu, "draw");
        let draw =
            [Shows::Pages, Shows::Tiles, Shows::Both].map(|shows| draw_pipeline(gpu, &module, &layout, format, shows));
        Ok(Self { buffers: b, cell_texels: atlas.cell_texels, paint_group, paint, cull_group, cull, draw_group, draw })
    }

    /// Paints this many overview pages, then this many chunks, from the uploaded jobs.
    pub fn paint(&self, pass: &mut wgpu::ComputePass, counts: [usize; 2]) {
        for (index, (pipeline, count)) in self.paint.iter().zip(counts).enumerate().filter(|(_, (_, count))| *count > 0)
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.paint_group, &[(index * UNIFORM_STRIDE) as u32]);
            pass.dispatch_workgroups(count as u32, 1, 1);
        }
    }

    pub fn cull(&self, pass: &mut wgpu::ComputePass, Uploads { frame, stack_jobs, .. }: &Uploads) {
        let cells = frame.grid_size[0] * frame.grid_size[1];
        let segments = frame.rect_count + cells / CHUNK_SIDE as u32;
        pass.set_bind_group(0, &self.cull_group, &[]);
        for (pipeline, invocations) in self
            .cull
            .iter()
            .zip([(stack_jobs.len() * CHUNK_CELLS) as u32, segments, 1, segments])
            .filter(|(_, count)| *count > 0)
        {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(invocations.div_ceil(CULL_GROUP), 1, 1);
        }
    }

    /// Returns the number of draw calls made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, shows: Shows) -> u32 {
        pass.set_pipeline(&self.draw[shows as usize]);
        pass.set_bind_group(0, &self.draw_group, &[]);
        pass.set_vertex_buffer(0, self.buffers.instances.slice(..));
        pass.draw_indirect(&self.buffers.draw_arguments, 0);
        1
    }
}

fn draw_pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    format: wgpu::TextureFormat,
    shows: Shows,
) -> wgpu::RenderPipeline {
    let switches = [
        ("SHOWS_PAGES", !matches!(shows, Shows::Tiles)),
        ("SHOWS_TILES", !matches!(shows, Shows::Pages)),
        ("SRGB_TARGET", format.is_srgb() || format == wgpu::TextureFormat::Rgba16Float),
    ];
    let constants = switches.map(|(name, on)| (name, f64::from(u8::from(on))));
    let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x3, 4 => Float32],
    };
    let target =
        wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("world"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("place_quad"),
            compilation_options: compilation_options.clone(),
            buffers: &[Some(instances)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("color_quad"),
            compilation_options,
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
