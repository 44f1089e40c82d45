//! The pipelines of the 3D view, and the passes that use them: cull, shadows and draw.

use wgpu::{BufferUsages, ShaderStages};

use super::super::Target;
use super::super::passes::Passes as FlatPasses;
use super::super::shaders::CULL_GROUP;
use super::canvas::{DEPTH_FORMAT, cleared_depth};
use super::clusters::Clusters;
use super::eye::{CASCADES, EyeUniform};
use super::patches::LandPatch;
use super::reliefs::{RELIEF_SLOTS, Reliefs};
use crate::gpu::Binding::{Comparer, Read, Sampler, Texture, Uniform, UniformAt, Write};
use crate::gpu::{Gpu, Shader, UNIFORM_STRIDE};
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE};

pub(super) const MOST_CLUSTERS: usize = 1 << 19;
/// `Instance` in `shaders/render3d/cull.wgsl`.
const INSTANCE_BYTES: usize = 48;
const EYE_STRIDE: usize = size_of::<EyeUniform>().next_multiple_of(UNIFORM_STRIDE);
const ARGUMENT_BYTES: usize = 16;
const SHADOW_TEXELS: u32 = 2048;

pub(super) struct Passes {
    eyes: wgpu::Buffer,
    patches: wgpu::Buffer,
    instances: wgpu::Buffer,
    pub draw_arguments: wgpu::Buffer,
    cascades: [wgpu::TextureView; CASCADES],
    /// For culling, for shadows and for the view.
    groups: [wgpu::BindGroup; 3],
    /// Raise, count, sum and write.
    cull: [wgpu::ComputePipeline; 4],
    shadows: wgpu::RenderPipeline,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    /// For each kind of pass that it has been drawn in, the latest last.
    views: Vec<(Target, wgpu::RenderPipeline)>,
}

impl Passes {
    pub fn new(gpu: &Gpu, shaders: [Shader; 2], flat: &FlatPasses, clusters: &Clusters, reliefs: &Reliefs) -> Self {
        let eyes = gpu.buffer("eyes", (1 + CASCADES) * EYE_STRIDE, BufferUsages::UNIFORM);
        let patches = gpu.storage("patches", RELIEF_SLOTS * size_of::<LandPatch>());
        let groups = gpu.storage("groups of clusters", 4 * (RELIEF_SLOTS * CHUNK_CELLS / CULL_GROUP as usize + 1));
        let instances =
            gpu.buffer("clusters", MOST_CLUSTERS * INSTANCE_BYTES, BufferUsages::STORAGE | BufferUsages::VERTEX);
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
        let draw_arguments = gpu.buffer("arguments of draws in 3D", (1 + CASCADES) * ARGUMENT_BYTES, usage);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let shadow_maps = gpu.texture("shadows", [SHADOW_TEXELS, SHADOW_TEXELS, CASCADES as u32], DEPTH_FORMAT, usage);
        let all_cascades = shadow_maps.create_view(&Default::default());
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let repeating = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("repeating"),
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..smooth
        });
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        let comparer =
            gpu.device.create_sampler(&wgpu::SamplerDescriptor { label: Some("shadows"), compare, ..smooth });

        let (shared, eye) = (&flat.resources, UniformAt(&eyes, size_of::<EyeUniform>() as u64));
        let cull = [
            eye,
            Uniform(&shared.buffers.style),
            Read(&patches),
            Read(&shared.chunks),
            Read(&clusters.tiles),
            Read(&clusters.variants),
            Write(&reliefs.corners),
            Write(&groups),
            Write(&instances),
            Write(&draw_arguments),
        ];
        let place = [
            eye,
            Read(&patches),
            Read(&reliefs.corners),
            Read(&clusters.vertices),
            Texture(&flat.atlas.view),
            Texture(&clusters.textures),
            Sampler(&repeating),
        ];
        let color = [
            Texture(&shared.stacks),
            Texture(&shared.maps),
            Texture(&reliefs.slopes),
            Texture(&all_cascades),
            Comparer(&comparer),
        ];
        let cull = gpu.bind("cull in 3D", ShaderStages::COMPUTE, &cull);
        let shadows = gpu.bind("shadows", ShaderStages::VERTEX_FRAGMENT, &place);
        let view = gpu.bind("draw in 3D", ShaderStages::VERTEX_FRAGMENT, &[&place[..], &color].concat());

        let (cull_module, module) = (shaders[0].compile(gpu, "cull in 3D"), shaders[1].compile(gpu, "draw in 3D"));
        let cut = wgpu::FragmentState {
            module: &module,
            entry_point: Some("cut_shadow"),
            compilation_options: Default::default(),
            targets: &[],
        };
        let only_depth = Target { format: DEPTH_FORMAT, depth_format: Some(DEPTH_FORMAT), samples: 1 };
        Self {
            cull: ["raise", "count_clusters", "sum_clusters", "write_clusters"]
                .map(|entry| gpu.kernel(&cull_module, entry, &cull.0)),
            shadows: pipeline(gpu, &module, &shadows.0, only_depth, clusters.looks.has_holes.then_some(cut)),
            cascades: std::array::from_fn(|layer| {
                shadow_maps.create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(wgpu::TextureViewDimension::D2),
                    base_array_layer: layer as u32,
                    array_layer_count: Some(1),
                    ..Default::default()
                })
            }),
            groups: [cull.1, shadows.1, view.1],
            layout: view.0,
            views: Vec::new(),
            module,
            eyes,
            patches,
            instances,
            draw_arguments,
        }
    }

    pub fn shadow_texels(&self) -> u32 {
        self.cascades[0].texture().width()
    }

    /// From now on, it draws in passes like this.
    pub fn aim_at(&mut self, gpu: &Gpu, target: Target) {
        let known = self.views.iter().position(|(own, _)| *own == target).map(|index| self.views.remove(index));
        self.views.push(known.unwrap_or_else(|| {
            let constants = [("LINEAR_TARGET", f64::from(u8::from(target.is_linear())))];
            let color = wgpu::FragmentState {
                module: &self.module,
                entry_point: Some("color_point"),
                compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
                targets: &[Some(target.format.into())],
            };
            (target, pipeline(gpu, &self.module, &self.layout, target, Some(color)))
        }));
    }

    pub fn upload(&self, gpu: &Gpu, eyes: &[EyeUniform], patches: &[LandPatch]) {
        for (pass, &eye) in eyes.iter().enumerate() {
            gpu.write(&self.eyes, pass * EYE_STRIDE, &[eye]);
        }
        gpu.write(&self.patches, 0, patches);
    }

    /// With `raises`, some of the patches first get their terraces.
    pub fn cull(&self, pass: &mut wgpu::ComputePass, patches: u32, raises: bool) {
        let [corners, cells] = [CHUNK_SIDE + 1, CHUNK_SIDE].map(|side| (side as u32).pow(2).div_ceil(CULL_GROUP));
        let sizes = [[corners, if raises { patches } else { 0 }], [cells, patches], [1, 1], [cells, patches]];
        pass.set_bind_group(0, &self.groups[0], &[0]);
        for (pipeline, [across, down]) in self.cull.iter().zip(sizes).filter(|(_, [_, down])| *down > 0) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(across, down, 1);
        }
    }

    /// Each cascade repeats the start of the one draw, as the sun sees it.
    pub fn cast_shadows(&self, encoder: &mut wgpu::CommandEncoder) {
        for (cascade, view) in self.cascades.iter().enumerate() {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: Some(cleared_depth(view, wgpu::StoreOp::Store)),
                ..Default::default()
            });
            self.draw_with(&mut pass, &self.shadows, &self.groups[1], 1 + cascade);
        }
    }

    /// Returns the number of draw calls made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> u32 {
        self.views.last().map_or(0, |(_, pipeline)| {
            self.draw_with(pass, pipeline, &self.groups[2], 0);
            1
        })
    }

    fn draw_with(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        group: &wgpu::BindGroup,
        eye: usize,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[(eye * EYE_STRIDE) as u32]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw_indirect(&self.draw_arguments, (eye * ARGUMENT_BYTES) as u64);
    }
}

fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    target: Target,
    fragment: Option<wgpu::FragmentState>,
) -> wgpu::RenderPipeline {
    let instances = wgpu::VertexBufferLayout {
        array_stride: INSTANCE_BYTES as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Uint32x3],
    };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("world in 3D"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("place_point"),
            compilation_options: Default::default(),
            buffers: &[Some(instances)],
        },
        fragment,
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: target.depth_format.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
