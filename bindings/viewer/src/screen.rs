//! Draws a world on a canvas with WebGPU.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use tileloom::explore::Pilot;
use tileloom::{Gpu, Renderer, World, wgpu};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::fault::{Fault, Result};

/// A browser queues any number of frames for a slow device, and the picture then lags behind the input.
const MOST_QUEUED_FRAMES: u32 = 2;

/// A canvas with a WebGPU device of its own.
#[wasm_bindgen]
pub struct Screen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    renderer: Option<Renderer>,
    queued_frames: Arc<AtomicU32>,
    /// Why the device was lost.
    loss: Arc<OnceLock<String>>,
}

#[wasm_bindgen]
impl Screen {
    /// Fails if the browser offers no device.
    pub async fn open(canvas: HtmlCanvasElement) -> Result<Screen> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = surface_of(&instance, canvas)?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|_| Fault::new("it offers no adapter"))?;
        let config = surface.get_default_config(&adapter, 0, 0).ok_or_else(|| Fault::new("it cannot draw here"))?;
        let gpu = Gpu::request_async().await?;
        let loss = Arc::<OnceLock<String>>::default();
        let reported = loss.clone();
        gpu.device().set_device_lost_callback(move |_, why| drop(reported.set(why)));
        Ok(Self { gpu, surface, config, renderer: None, queued_frames: Arc::default(), loss })
    }
}

#[cfg(target_family = "wasm")]
fn surface_of(instance: &wgpu::Instance, canvas: HtmlCanvasElement) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas)).map_err(Fault::new)
}

/// The crate is built for other targets only to be linted.
#[cfg(not(target_family = "wasm"))]
fn surface_of(_: &wgpu::Instance, _: HtmlCanvasElement) -> Result<wgpu::Surface<'static>> {
    Err(Fault::new("only a browser has a canvas"))
}

impl Screen {
    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Whether the device has caught up enough for another frame. It fails once the device is lost.
    pub(crate) fn is_ready(&self) -> Result<bool> {
        match self.loss.get() {
            Some(why) => Err(Fault(format!("the device was lost: {why}"))),
            None => Ok(self.queued_frames.load(Ordering::Relaxed) < MOST_QUEUED_FRAMES),
        }
    }

    /// It is made when it is first needed.
    pub(crate) fn renderer(&mut self, world: &World) -> Result<&mut Renderer> {
        match &mut self.renderer {
            Some(renderer) => Ok(renderer),
            none => Ok(none.insert(Renderer::new(&self.gpu, world, self.config.format)?)),
        }
    }

    /// Returns whether all that is in view is solved and painted.
    pub(crate) fn draw(&mut self, world: &World, pilot: &mut Pilot, seconds: f64) -> Result<bool> {
        if pilot.size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = pilot.size;
            self.surface.configure(self.gpu.device(), &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(Fault::new("the canvas was lost"));
        };
        let renderer = self.renderer(world)?;
        pilot.render(renderer, world, &frame.texture.create_view(&Default::default()), seconds)?;
        let is_complete = renderer.stats().complete;
        self.gpu.queue().present(frame);

        let queued = self.queued_frames.clone();
        queued.fetch_add(1, Ordering::Relaxed);
        self.gpu.queue().on_submitted_work_done(move || _ = queued.fetch_sub(1, Ordering::Relaxed));
        Ok(is_complete)
    }
}

/// Otherwise its buffers would stay until JavaScript's garbage is collected.
impl Drop for Screen {
    fn drop(&mut self) {
        self.gpu.device().destroy();
    }
}
