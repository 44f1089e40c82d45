//! A game with its own window, device and render pass. tileloom solves on that device and draws into that pass,
//! and the game then draws a marker of its own on top.
//!
//! `cargo run --release --example own_loop`, with a number of frames if it should end by itself.

use std::sync::Arc;
use std::time::Instant;

use tileloom::{Camera, Cell, Gpu, Pack, Renderer, World, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const MARKER: &str = "
    @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        var corners = array(vec2(0.04, 0.0), vec2(-0.02, 0.04), vec2(-0.02, -0.04));
        return vec4(corners[index], 0.0, 1.0);
    }
    @fragment fn color() -> @location(0) vec4f { return vec4(1.0, 0.1, 0.1, 1.0); }";

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    marker: wgpu::RenderPipeline,
    world: World,
    renderer: Renderer,
    started: Instant,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("a game"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        // WebGPU's default limits are all that tileloom needs.
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw to this window")?;
        let config = wgpu::SurfaceConfiguration { present_mode: wgpu::PresentMode::AutoVsync, ..config };

        let gpu = Gpu::from_device(device.clone(), queue.clone())?;
        let world = World::builder(Pack::builtin("overworld")?.compile()?).gpu(gpu.clone()).build()?;
        let (renderer, marker) = (Renderer::new(&gpu, &world, config.format)?, marker(&device, config.format));
        window.request_redraw();
        Ok(Self { window, surface, config, device, queue, marker, world, renderer, started: Instant::now() })
    }

    fn frame(&mut self) -> Result {
        self.window.request_redraw();
        let size: [u32; 2] = self.window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        if size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(texture) = self.surface.get_current_texture() else {
            self.config.width = 0;
            return Ok(());
        };

        let seconds = self.started.elapsed().as_secs_f64();
        let mut camera = Camera::for_world(&self.world, Cell::new(0, 0), 24.0);
        camera.look_at([3.0 * seconds, 0.0]);
        self.world.update()?;
        self.renderer.prepare(&self.world, &camera, size, seconds)?;

        let (view, mut encoder) =
            (texture.texture.create_view(&Default::default()), self.device.create_command_encoder(&Default::default()));
        let color = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
        self.renderer.draw(&mut pass);
        pass.set_pipeline(&self.marker);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(texture);
        Ok(())
    }
}

fn marker(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(MARKER.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("marker"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

struct App {
    game: Option<Game>,
    frames_left: u64,
    result: Result,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.result = Game::new(event_loop).map(|game| self.game = Some(game)).inspect_err(|_| event_loop.exit());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let (WindowEvent::RedrawRequested, Some(game)) = (&event, &mut self.game) {
            (self.result, self.frames_left) = (game.frame(), self.frames_left.saturating_sub(1));
        }
        if event == WindowEvent::CloseRequested || self.frames_left == 0 || self.result.is_err() {
            self.game = None;
            event_loop.exit();
        }
    }
}

fn main() -> Result {
    let mut app = App {
        game: None,
        frames_left: std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?,
        result: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.result
}
