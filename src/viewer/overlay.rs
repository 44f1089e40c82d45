//! Passes window events to egui, and draws its widgets in a render pass of their own.

use winit::event::WindowEvent;
use winit::keyboard::{KeyCode, PhysicalKey};

use super::screen::Screen;
use crate::GpuError;
use crate::art::BACKDROP;

pub(super) struct Overlay {
    context: egui::Context,
    input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    /// As the latest event gave it. On X11 the window itself goes on telling its first one.
    pub scale_factor: f64,
}

impl Overlay {
    pub fn new(screen: &Screen, scale_factor: f64) -> Result<Self, GpuError> {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        let scale = Some(screen.window.scale_factor() as f32);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = || egui_wgpu::Renderer::new(&screen.gpu.device, screen.format(), options);
        Ok(Self {
            input: egui_winit::State::new(context.clone(), egui::ViewportId::ROOT, &screen.window, scale, None, None),
            renderer: screen.gpu.checked("setting up the HUD", renderer)?,
            context,
            scale_factor,
        })
    }

    /// Returns whether the HUD takes the event. It gets keys only while text is being edited,
    /// or Tab and the arrows would move its focus during a flight.
    pub fn handle(&mut self, screen: &Screen, event: &WindowEvent) -> bool {
        if let WindowEvent::KeyboardInput { event: key, .. } = event {
            let editing = self.context.text_edit_focused();
            if !editing && key.state.is_pressed() || key.physical_key == PhysicalKey::Code(KeyCode::F12) {
                return false;
            }
        }
        if let WindowEvent::ScaleFactorChanged { scale_factor, .. } = event {
            self.scale_factor = *scale_factor;
        }
        self.input.on_window_event(&screen.window, event).consumed
    }

    /// Shows a frame with nothing but this text.
    pub fn announce(&mut self, screen: &mut Screen, text: &str) -> Result<(), GpuError> {
        let Some(texture) = screen.acquire()? else { return Ok(()) };
        let notice = |ui: &mut egui::Ui| {
            let area = ui.max_rect();
            let [r, g, b, _] = BACKDROP;
            ui.painter().rect_filled(area, 0, egui::Color32::from_rgb(r, g, b));
            let font = egui::FontId::proportional(18.0);
            ui.painter().text(area.center(), egui::Align2::CENTER_CENTER, text, font, egui::Color32::LIGHT_GRAY);
        };
        screen.gpu.checked("drawing to the window", || {
            self.draw(screen, &texture.texture.create_view(&Default::default()), notice);
            screen.gpu.queue.present(texture);
        })?;
        screen.gpu.wait()
    }

    pub fn draw(&mut self, screen: &Screen, target: &wgpu::TextureView, widgets: impl FnMut(&mut egui::Ui)) {
        let device = &screen.gpu.device;
        let queue = &screen.gpu.queue;
        self.context.set_zoom_factor((self.scale_factor / screen.window.scale_factor()) as f32);
        let mut output = self.context.run_ui(self.input.take_egui_input(&screen.window), widgets);
        self.input.handle_platform_output(&screen.window, output.platform_output);
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(device, queue, id, delta);
            }
        }
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let descriptor = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
        let mut encoder = screen.gpu.encoder("HUD");
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &meshes, &descriptor);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("HUD"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &meshes, &descriptor);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
    }
}
