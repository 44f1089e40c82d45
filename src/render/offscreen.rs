//! Draws a world without a window, and reads the pixels back.

use super::{Camera, Camera3d, FrameStats, RenderError, Renderer, check_size};
use crate::gpu::{Gpu, GpuError, Readback, Stopwatch};
use crate::scene::Scene;
use crate::world::World;

/// A [`Renderer`] with a target of its own, for screenshots, tests and benchmarks. Its frames wait for the device.
///
/// ```no_run
/// use tileloom::{Camera, Cell, Gpu, Offscreen, Pack, World};
///
/// let mut world = World::builder(Pack::builtin("overworld")?.compile()?).build()?;
/// let mut offscreen = Offscreen::new(&Gpu::request()?, &world, [1280, 720])?;
/// let camera = Camera::for_world(&world, Cell::new(0, 0), 16.0);
/// offscreen.settled_frame(&mut world, &camera, 0.0)?;
/// let rgba = offscreen.pixels()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Offscreen {
    pub(super) renderer: Renderer,
    target: wgpu::TextureView,
    size: [u32; 2],
}

impl Offscreen {
    /// A target of `size` pixels.
    pub fn new(gpu: &Gpu, world: &World, size: [u32; 2]) -> Result<Self, RenderError> {
        check_size(gpu, size)?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = gpu.checked("making a target", || {
            gpu.texture("offscreen target", [size[0], size[1], 1], wgpu::TextureFormat::Rgba8Unorm, usage)
                .create_view(&Default::default())
        })?;
        Ok(Self { renderer: Renderer::new(gpu, world, target.texture().format())?, target, size })
    }

    /// One frame as a window would make it: draws what is ready, and waits for the device.
    /// Call [`World::update`] before it.
    pub fn frame(&mut self, world: &World, camera: &Camera, seconds: f64) -> Result<FrameStats, RenderError> {
        self.renderer.prepare(world, camera, self.size, seconds)?;
        self.finish()
    }

    /// A frame with everything in view solved, painted and faded in. The events from that wait come with the next
    /// [`World::update`].
    pub fn settled_frame(
        &mut self,
        world: &mut World,
        camera: &Camera,
        seconds: f64,
    ) -> Result<FrameStats, RenderError> {
        self.renderer.prepare_fully(world, camera, self.size, seconds)?;
        self.finish()
    }

    /// Like [`frame`](Self::frame), in 3D.
    pub fn frame_3d(&mut self, world: &World, camera: &Camera3d, seconds: f64) -> Result<FrameStats, RenderError> {
        self.renderer.prepare_own_3d(world, camera, self.size, seconds)?;
        self.finish()
    }

    /// Like [`settled_frame`](Self::settled_frame), in 3D. It has smooth edges and full detail on any device.
    pub fn settled_frame_3d(
        &mut self,
        world: &mut World,
        camera: &Camera3d,
        seconds: f64,
    ) -> Result<FrameStats, RenderError> {
        self.renderer.prepare_own_3d_fully(world, camera, self.size, seconds)?;
        self.finish()
    }

    /// As [`Renderer::scene`] gives it.
    pub fn scene(&mut self, world: &World) -> Result<&Scene, RenderError> {
        self.renderer.scene(world)
    }

    fn finish(&mut self) -> Result<FrameStats, RenderError> {
        self.renderer.draw_into(&self.target)?;
        self.renderer.gpu.wait()?;
        self.renderer.collect_count(true)?;
        Ok(self.renderer.stats())
    }

    /// The latest frame as RGBA bytes, row by row.
    pub fn pixels(&self) -> Result<Vec<u8>, RenderError> {
        Ok(read_texture(&self.renderer.gpu, self.target.texture())?)
    }

    /// Draws a frame, and returns the seconds that painting, culling and drawing took by the
    /// device's clock. `None` if it has none.
    #[doc(hidden)]
    pub fn timed_frame(
        &mut self,
        world: &World,
        camera: &Camera,
        seconds: f64,
    ) -> Result<Option<[f64; 3]>, RenderError> {
        let gpu = self.renderer.gpu.clone();
        self.renderer.stopwatch = self.renderer.stopwatch.take().or_else(|| Stopwatch::new(&gpu));
        self.frame(world, camera, seconds)?;
        Ok(self.renderer.stopwatch.as_mut().map(|stopwatch| stopwatch.read(&gpu)).transpose()?)
    }
}

#[cfg(feature = "viewer")]
impl Renderer {
    /// Draws the prepared frame again, into a texture like `window`, and returns its RGBA bytes.
    pub(crate) fn capture(&mut self, window: &wgpu::Texture) -> Result<Vec<u8>, RenderError> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let size = [window.width(), window.height(), 1];
        let copy =
            self.gpu.checked("making a target", || self.gpu.texture("screenshot", size, window.format(), usage))?;
        self.draw_into(&copy.create_view(&Default::default()))?;
        let mut pixels = read_texture(&self.gpu, &copy)?;
        if window.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            pixels.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(pixels)
    }
}

/// The bytes of a texture with four to a pixel. It is read in bands, since a buffer has a size limit.
fn read_texture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>, GpuError> {
    const BAND_ROWS: u32 = 512;
    let row_bytes = 4 * texture.width();
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let (mut readback, mut pixels) = (Readback::new(gpu, "screenshot", (stride * BAND_ROWS) as usize), Vec::new());
    for y in (0..texture.height()).step_by(BAND_ROWS as usize) {
        let height = BAND_ROWS.min(texture.height() - y);
        let mut encoder = gpu.encoder("screenshot");
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo {
                buffer: &readback.buffer,
                layout: wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None },
            },
            wgpu::Extent3d { height, ..texture.size() },
        );
        readback.fetch(gpu, encoder, |bytes| {
            bytes
                .chunks(stride as usize)
                .take(height as usize)
                .for_each(|row| pixels.extend_from_slice(&row[..row_bytes as usize]));
        })?;
    }
    Ok(pixels)
}
