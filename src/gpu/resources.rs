//! Short ways to make labelled buffers and bind groups.

use wgpu::{BufferUsages, ShaderStages};

use super::Gpu;

/// The alignment of dynamic uniform offsets that every device accepts.
pub(crate) const UNIFORM_STRIDE: usize = 256;

/// One entry of a bind group. Entries are numbered in order.
#[derive(Clone, Copy)]
pub(crate) enum Binding<'a> {
    /// A uniform of this many bytes, at an offset that is given when the group is set.
    UniformAt(&'a wgpu::Buffer, u64),
    Read(&'a wgpu::Buffer),
    Write(&'a wgpu::Buffer),
    #[cfg(feature = "render")]
    Uniform(&'a wgpu::Buffer),
    #[cfg(feature = "render")]
    Texture(&'a wgpu::TextureView),
    /// A texture that is only written.
    #[cfg(feature = "render")]
    Canvas(&'a wgpu::TextureView),
    #[cfg(feature = "render")]
    Sampler(&'a wgpu::Sampler),
    /// A sampler that compares depths.
    #[cfg(feature = "render")]
    Comparer(&'a wgpu::Sampler),
}

impl<'a> Binding<'a> {
    fn parts(self) -> (wgpu::BindingType, wgpu::BindingResource<'a>) {
        use wgpu::BufferBindingType::{Storage, Uniform};
        let buffer = |ty, buffer, size: Option<u64>| {
            let binding = wgpu::BufferBinding { buffer, offset: 0, size: size.and_then(wgpu::BufferSize::new) };
            (
                wgpu::BindingType::Buffer { ty, has_dynamic_offset: size.is_some(), min_binding_size: None },
                wgpu::BindingResource::Buffer(binding),
            )
        };
        match self {
            Self::UniformAt(uniform, size) => buffer(Uniform, uniform, Some(size)),
            Self::Read(storage) => buffer(Storage { read_only: true }, storage, None),
            Self::Write(storage) => buffer(Storage { read_only: false }, storage, None),
            #[cfg(feature = "render")]
            Self::Uniform(uniform) => buffer(Uniform, uniform, None),
            #[cfg(feature = "render")]
            Self::Texture(view) => {
                let sample_type = view.texture().format().sample_type(None, None).unwrap_or_default();
                let view_dimension = dimension(view);
                (
                    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
                    wgpu::BindingResource::TextureView(view),
                )
            }
            #[cfg(feature = "render")]
            Self::Canvas(view) => {
                let ty = wgpu::BindingType::StorageTexture {
                    access: wgpu::StorageTextureAccess::WriteOnly,
                    format: view.texture().format(),
                    view_dimension: dimension(view),
                };
                (ty, wgpu::BindingResource::TextureView(view))
            }
            #[cfg(feature = "render")]
            Self::Sampler(sampler) => (
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                wgpu::BindingResource::Sampler(sampler),
            ),
            #[cfg(feature = "render")]
            Self::Comparer(sampler) => (
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                wgpu::BindingResource::Sampler(sampler),
            ),
        }
    }
}

#[cfg(feature = "render")]
fn dimension(view: &wgpu::TextureView) -> wgpu::TextureViewDimension {
    if view.texture().depth_or_array_layers() > 1 {
        wgpu::TextureViewDimension::D2Array
    } else {
        wgpu::TextureViewDimension::D2
    }
}

impl Gpu {
    /// A texture of this width, height and number of layers, without mip levels.
    #[cfg(feature = "render")]
    pub(crate) fn texture(
        &self,
        label: &str,
        size: [u32; 3],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// A zeroed buffer that can be written from the host. It is never empty, since that cannot be bound.
    pub(crate) fn buffer(&self, label: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: bytes.max(64) as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn storage(&self, label: &str, bytes: usize) -> wgpu::Buffer {
        self.buffer(label, bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    /// The most bytes in one storage buffer. Shaders index words with 32 bits, and some drivers bytes.
    pub(crate) fn largest_storage(&self) -> usize {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(1 << 30) as usize
    }

    pub(crate) fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, offset_bytes: usize, items: &[T]) {
        if !items.is_empty() {
            self.queue.write_buffer(buffer, offset_bytes as u64, bytemuck::cast_slice(items));
        }
    }

    /// Writes several parts, one after another, from the start of a buffer.
    pub(crate) fn write_parts<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, parts: &[Vec<T>]) {
        let bytes = parts.iter().map(|part| size_of_val(&part[..]) as u64).sum();
        let view = wgpu::BufferSize::new(bytes).and_then(|size| self.queue.write_buffer_with(buffer, 0, size));
        let Some(mut view) = view else { return };
        let mut start = 0;
        for part in parts.iter().map(|part| bytemuck::cast_slice::<_, u8>(part)) {
            view.slice(start..start + part.len()).copy_from_slice(part);
            start += part.len();
        }
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// A bind group, and the layout of pipelines that use only it.
    pub(crate) fn bind(
        &self,
        label: &str,
        visibility: ShaderStages,
        bindings: &[Binding],
    ) -> (wgpu::PipelineLayout, wgpu::BindGroup) {
        let (mut slots, mut entries) = (Vec::new(), Vec::new());
        for (binding, (ty, resource)) in (0..).zip(bindings.iter().map(|binding| binding.parts())) {
            slots.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
            entries.push(wgpu::BindGroupEntry { binding, resource });
        }
        let label = Some(label);
        let layout = self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &slots });
        let pipelines =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let group =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &layout, entries: &entries });
        (self.device.create_pipeline_layout(&pipelines), group)
    }
}
