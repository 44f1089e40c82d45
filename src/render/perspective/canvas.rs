//! The attachments that a frame in 3D needs beside its target: depth, and samples to smooth its edges.

use super::super::Target;
use crate::gpu::Gpu;

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Every device has this many.
const SMOOTH_SAMPLES: u32 = 4;

pub(in crate::render) struct Canvas {
    pub(super) target: Target,
    pub(super) size: [u32; 2],
    depth: wgpu::TextureView,
    samples: Option<wgpu::TextureView>,
}

impl Canvas {
    pub(super) fn target_for(format: wgpu::TextureFormat, is_smooth: bool) -> Target {
        let flags = format.guaranteed_format_features(wgpu::Features::empty()).flags;
        let is_smooth = is_smooth && flags.contains(wgpu::TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE);
        Target { format, depth_format: Some(DEPTH_FORMAT), samples: if is_smooth { SMOOTH_SAMPLES } else { 1 } }
    }

    pub(super) fn new(gpu: &Gpu, target: Target, size: [u32; 2]) -> Self {
        let attachment = |label, format| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: target.samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let samples = (target.samples > 1).then(|| attachment("samples", target.format));
        Self { target, size, depth: attachment("depth", DEPTH_FORMAT), samples }
    }

    /// In place of one that draws straight into the target.
    pub fn color<'a>(&'a self, plain: wgpu::RenderPassColorAttachment<'a>) -> wgpu::RenderPassColorAttachment<'a> {
        let Some(view) = &self.samples else { return plain };
        let ops = wgpu::Operations { store: wgpu::StoreOp::Discard, ..plain.ops };
        wgpu::RenderPassColorAttachment { view, resolve_target: Some(plain.view), ops, ..plain }
    }

    pub fn depth(&self) -> wgpu::RenderPassDepthStencilAttachment<'_> {
        cleared_depth(&self.depth, wgpu::StoreOp::Discard)
    }
}

/// Depth is reversed, so 0 is the furthest.
pub(super) fn cleared_depth(
    view: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
