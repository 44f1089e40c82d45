//! What the pass that a world is drawn in is like.

/// The attachments of a render pass. A plain [`wgpu::TextureFormat`] converts to one with no depth and one sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// Of its one colour attachment.
    pub format: wgpu::TextureFormat,
    /// Of its depth or stencil attachment. In 2D, the world neither tests nor writes that.
    pub depth_format: Option<wgpu::TextureFormat>,
    /// Samples for each pixel.
    pub samples: u32,
}

impl Target {
    /// Whether shaders have to give it linear light, and not sRGB.
    pub(super) fn is_linear(self) -> bool {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        self.format.is_srgb() || matches!(self.format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
    }
}

impl From<wgpu::TextureFormat> for Target {
    fn from(format: wgpu::TextureFormat) -> Self {
        Self { format, depth_format: None, samples: 1 }
    }
}
