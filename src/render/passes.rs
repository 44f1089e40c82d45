//! The renderer's pipelines, and the passes that use them: paint, cull and draw.

use super::atlas::Atlas;
use super::frame::{Instance, Uploads};
use super::pages::OVERVIEW_SLOTS;
use super::resources::{MOST_INSTANCES, Resources, USUAL_INSTANCES, instance_buffer};
use super::shaders::{CULL_GROUP, PAGE_TEXELS, Shaders};
use super::{RenderError, Target};
use crate::art::Art;
use crate::gpu::{Gpu, UNIFORM_STRIDE};
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE};
use crate::rules::Compiled;

/// The largest chunk pool whose pages fit in a texture of WebGPU's default size.
pub(super) const MAX_POOL_CHUNKS: usize = (8192 / PAGE_TEXELS).pow(2) as usize - OVERVIEW_SLOTS;

/// Which kinds of instance a frame has.
#[derive(Clone, Copy)]
pub(super) enum Shows {
    Pages,
    Tiles,
    Both,
}

pub(super) struct Passes {
    pub resources: Resources,
    pub atlas: Atlas,
    pool_chunks: usize,
    sweeps: u32,
    pub target: Target,
    /// Of the shaders that the pipelines were built from.
    signature: (String, u32),
    /// For painting, culling and drawing.
    groups: [wgpu::BindGroup; 3],
    /// For overview pages, then for chunks.
    paint: [wgpu::ComputePipeline; 2],
    cull: [wgpu::ComputePipeline; 4],
    /// In the order of [`Shows`].
    draw: [wgpu::RenderPipeline; 3],
}

pub(super) fn shaders<'a>(rules: &'a Compiled, art: &'a Art, atlas: &Atlas, pool_chunks: usize) -> Shaders<'a> {
    Shaders {
        rules,
        art,
        cell_texels: atlas.cell_texels,
        pages_across: (pool_chunks + OVERVIEW_SLOTS - 1).isqrt() as u32 + 1,
    }
}

impl Passes {
    pub fn new(
        gpu: &Gpu,
        rules: &Compiled,
        art: &Art,
        chunks: &wgpu::Buffer,
        pool_chunks: usize,
        target: Target,
    ) -> Result<Self, RenderError> {
        let atlas = Atlas::new(gpu, art)?;
        let shaders = shaders(rules, art, &atlas, pool_chunks);
        let resources = Resources::new(gpu, &shaders, chunks, pool_chunks);
        let [paint, cull, draw] = resources.bind(gpu, &atlas);
        let (cull_module, draw_module) = (shaders.cull().compile(gpu, "cull"), shaders.draw().compile(gpu, "draw"));
        Ok(Self {
            paint: shaders.paint().map(|(entry, shader)| gpu.kernel(&shader.compile(gpu, entry), entry, &paint.0)),
            cull: ["stack_ground", "count_segments", "sum_segments", "write_segments"]
                .map(|entry| gpu.kernel(&cull_module, entry, &cull.0)),
            draw: [Shows::Pages, Shows::Tiles, Shows::Both]
                .map(|shows| draw_pipeline(gpu, &draw_module, &draw.0, target, shows)),
            groups: [paint.1, cull.1, draw.1],
            signature: shaders.signature(),
            sweeps: shaders.sweeps(),
            resources,
            atlas,
            pool_chunks,
            target,
        })
    }

    /// Swaps in another theme's art. The pipelines stay, unless that needs other shaders.
    pub fn reskin(&mut self, gpu: &Gpu, rules: &Compiled, art: &Art) -> Result<(), RenderError> {
        if shaders(rules, art, &self.atlas, self.pool_chunks).signature() == self.signature {
            self.atlas = Atlas::new(gpu, art)?;
            self.groups = self.resources.bind(gpu, &self.atlas).map(|(_, group)| group);
        } else {
            *self = Self::new(gpu, rules, art, &self.resources.chunks, self.pool_chunks, self.target)?;
        }
        Ok(())
    }

    /// Enlarges the buffer of instances, if a frame with this many has filled it and it can still grow.
    pub fn make_room(&mut self, gpu: &Gpu, instances: u32) {
        let buffer = &mut self.resources.buffers.instances;
        if instances as usize == USUAL_INSTANCES && buffer.size() as usize == USUAL_INSTANCES * size_of::<Instance>() {
            *buffer = instance_buffer(gpu, MOST_INSTANCES);
            self.groups = self.resources.bind(gpu, &self.atlas).map(|(_, group)| group);
        }
    }

    /// Paints this many overview pages, then this many chunks, from the uploaded jobs.
    pub fn paint(&self, pass: &mut wgpu::ComputePass, counts: [usize; 2]) {
        for (index, (pipeline, count)) in self.paint.iter().zip(counts).enumerate().filter(|(_, (_, count))| *count > 0)
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.groups[0], &[(index * UNIFORM_STRIDE) as u32]);
            pass.dispatch_workgroups(count as u32, 1, 1);
        }
    }

    /// Only stacks the ground of this many uploaded jobs.
    pub fn stack(&self, pass: &mut wgpu::ComputePass, jobs: usize) {
        pass.set_bind_group(0, &self.groups[1], &[]);
        pass.set_pipeline(&self.cull[0]);
        pass.dispatch_workgroups((jobs * CHUNK_CELLS) as u32 / CULL_GROUP, 1, 1);
    }

    pub fn cull(&self, pass: &mut wgpu::ComputePass, Uploads { frame, stack_jobs, .. }: &Uploads) {
        let cells = frame.grid_size[0] * frame.grid_size[1];
        let segments = frame.rect_count + cells / CHUNK_SIDE as u32 * self.sweeps;
        pass.set_bind_group(0, &self.groups[1], &[]);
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
        pass.set_bind_group(0, &self.groups[2], &[]);
        pass.set_vertex_buffer(0, self.resources.buffers.instances.slice(..));
        pass.draw_indirect(&self.resources.buffers.draw_arguments, 0);
        1
    }
}

fn draw_pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    target: Target,
    shows: Shows,
) -> wgpu::RenderPipeline {
    let switches = [
        ("SHOWS_PAGES", !matches!(shows, Shows::Tiles)),
        ("SHOWS_TILES", !matches!(shows, Shows::Pages)),
        ("SRGB_TARGET", target.is_linear()),
    ];
    let constants = switches.map(|(name, on)| (name, f64::from(u8::from(on))));
    let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x3, 4 => Float32],
    };
    let color =
        wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..target.format.into() };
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
            targets: &[Some(color)],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: target.depth_format.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: format.has_depth_aspect().then_some(false),
            depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
