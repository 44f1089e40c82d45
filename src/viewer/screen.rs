//! Opens a window's device and surface, and gets a texture for each frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::{Gpu, GpuError};

const DOING: &str = "drawing to the window";

pub(super) struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    lost: Arc<AtomicBool>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Screen {
    pub fn new(event_loop: &ActiveEventLoop, window: Arc<Window>) -> Result<Self, GpuError> {
        let display = Box::new(event_loop.owned_display_handle());
        Self::open(wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display)), window)
    }

    /// The same window with a new device. Its surface is not in use until this one is dropped.
    pub fn reopened(&self) -> Result<Self, GpuError> {
        Self::open(self.instance.clone(), self.window.clone())
    }

    fn open(instance: wgpu::Instance, window: Arc<Window>) -> Result<Self, GpuError> {
        let surface =
            instance.create_surface(window.clone()).map_err(|error| GpuError::NoAdapter(error.to_string()))?;
        let adapter = pollster::block_on(Gpu::adapter(&instance, Some(&surface)))?;
        // Art is blended as it is stored, so a format that converts nothing comes first.
        let offered = surface.get_capabilities(&adapter).formats;
        let format = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
            .into_iter()
            .find(|format| offered.contains(format));
        let (Some(format), Some(default)) = (format, surface.get_default_config(&adapter, 1, 1)) else {
            return Err(GpuError::NoAdapter(format!("{} cannot draw to this window", adapter.get_info().name)));
        };
        let config = wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..default };
        let gpu = pollster::block_on(Gpu::open(&adapter))?;
        let lost = Arc::<AtomicBool>::default();
        let flag = lost.clone();
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        Ok(Self { gpu, lost, window, instance, surface, config, configured: false })
    }

    /// With `waits`, the device first finishes its work, which is when it may find out.
    pub fn is_lost(&self, waits: bool) -> bool {
        self.lost.load(Ordering::Relaxed) || self.gpu.poll(waits).is_err() || self.lost.load(Ordering::Relaxed)
    }

    pub fn replace_surface(&mut self) -> Result<(), GpuError> {
        self.surface =
            self.instance.create_surface(self.window.clone()).map_err(|error| GpuError::failed(DOING, error))?;
        self.configured = false;
        Ok(())
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub fn size(&self) -> [u32; 2] {
        <[u32; 2]>::from(self.window.inner_size())
            .map(|pixels| pixels.min(self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// Waiting for the display would hide what frames cost, so a benchmark turns it off.
    pub fn set_vsync(&mut self, on: bool) {
        self.config.present_mode = if on { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        self.configured = false;
    }

    /// `None` if this frame should be skipped.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
        let [width, height] = self.size();
        if width == 0 || height == 0 {
            return Ok(None);
        }
        if !self.configured || [width, height] != [self.config.width, self.config.height] {
            self.config.width = width;
            self.config.height = height;
            self.configured = true;
            self.gpu.checked(DOING, || self.surface.configure(&self.gpu.device, &self.config))?;
        }
        let texture = self.gpu.checked(DOING, || self.surface.get_current_texture())?;
        self.configured = matches!(texture, Success(_) | Timeout | Occluded);
        match texture {
            Success(texture) | Suboptimal(texture) => return Ok(Some(texture)),
            Timeout | Occluded | Outdated => {}
            Lost => self.replace_surface()?,
            Validation => return Err(GpuError::failed(DOING, "the surface was refused")),
        }
        Ok(None)
    }
}
