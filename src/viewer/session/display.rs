//! Draws the world and the HUD to the window, and replaces a device that is lost.

use std::time::Duration;

use winit::event::WindowEvent;
use winit::window::CursorGrabMode;

use super::messages::Messages;
use crate::explore::Pilot;
use crate::viewer::error::ViewerError;
use crate::viewer::figure;
use crate::viewer::overlay::Overlay;
use crate::viewer::screen::Screen;
use crate::{Gpu, GpuError, RenderError, Renderer, Scene, World};

/// In a row, with no frame between.
const MOST_LOSSES: u32 = 5;
/// How long a hidden window rests between tries.
const HIDDEN_REST: Duration = Duration::from_millis(30);

pub(super) struct Display {
    renderer: Renderer,
    overlay: Overlay,
    screen: Screen,
    /// Devices lost since the last frame that was shown.
    losses: u32,
    /// The theme of the last frame that this renderer drew.
    drawn_theme: Option<String>,
    has_focus: bool,
    /// Whether the cursor is wanted hidden and held.
    is_capturing: bool,
}

impl Display {
    pub fn new(screen: Screen, overlay: Overlay, world: &World) -> Result<Self, RenderError> {
        let renderer = figure::renderer(&screen.gpu, world, screen.format())?;
        Ok(Self { renderer, overlay, screen, losses: 0, drawn_theme: None, has_focus: true, is_capturing: false })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.screen.gpu
    }

    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    pub fn size(&self) -> [u32; 2] {
        self.screen.size()
    }

    pub fn set_title(&self, title: &str) {
        // The window system takes no NUL, and a pack's names can hold anything.
        self.screen.window.set_title(&title.replace(char::is_control, " "));
    }

    pub fn set_vsync(&mut self, on: bool) {
        self.screen.set_vsync(on);
    }

    /// The walker's feet and the frame of its art.
    pub fn place_figure(&mut self, figure: Option<([f64; 2], u32)>) {
        self.renderer.place_actor(figure);
    }

    /// Returns whether the HUD takes the event.
    pub fn offer_to_hud(&mut self, event: &WindowEvent) -> bool {
        if let WindowEvent::Focused(has_focus) = event {
            self.has_focus = *has_focus;
        }
        // A hidden cursor may lie over a panel.
        let is_hidden_click =
            matches!(event, WindowEvent::MouseInput { state, .. } if state.is_pressed() && self.is_capturing);
        !is_hidden_click && self.overlay.handle(&self.screen, event)
    }

    /// Hides the cursor and holds it in the window, or lets it go. It is free while another window has the focus.
    /// Returns whether it is held.
    pub fn capture_cursor(&mut self, wanted: bool) -> bool {
        let wanted = wanted && self.has_focus;
        if wanted != std::mem::replace(&mut self.is_capturing, wanted) {
            let window = &self.screen.window;
            let modes: &[_] =
                if wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
            // Each system has one of the two ways. Without either, the mouse still turns the view.
            _ = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
        }
        wanted
    }

    /// Loads the world's meshes, unless it has them.
    pub fn scene(&mut self, world: &World) -> Result<Scene, RenderError> {
        self.renderer.scene(world).cloned()
    }

    /// Loads the art of a world that is to take the present one's place, and gives its scene if it is to be shown in 3D.
    /// A failure changes nothing.
    pub fn switch_to(&mut self, world: &World, is_3d: bool) -> Result<Option<Scene>, RenderError> {
        let mut renderer = figure::renderer(&self.screen.gpu, world, self.screen.format())?;
        let scene = is_3d.then(|| renderer.scene(world).cloned()).transpose()?;
        self.renderer = renderer;
        self.drawn_theme = None;
        Ok(scene)
    }

    pub fn request_frame(&self) {
        self.screen.window.request_redraw();
    }

    /// `None` if there is nothing to draw to just now.
    pub fn begin_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        let texture = self.screen.acquire()?;
        if texture.is_none() {
            std::thread::sleep(HIDDEN_REST);
        }
        Ok(texture)
    }

    /// Whether the world's theme is the one that was last drawn.
    pub fn has_drawn_theme_of(&self, world: &World) -> bool {
        self.drawn_theme.as_deref() == world.theme()
    }

    /// A theme whose art cannot be loaded is worth a message, and the world goes back to the one before it.
    pub fn draw_world(
        &mut self,
        world: &mut World,
        pilot: &mut Pilot,
        target: &wgpu::TextureView,
        seconds: f64,
        messages: &mut Messages,
    ) -> Result<(), ViewerError> {
        if self.drawn_theme.is_some() && !self.has_drawn_theme_of(world) {
            self.set_title("tileloom | loading the theme…");
        }
        let mut drawn = pilot.render(&mut self.renderer, world, target, seconds);
        if let Err(error @ (RenderError::Pack(_) | RenderError::TooMuchArt { .. })) = &drawn
            && let Some(before) = self.drawn_theme.take()
        {
            messages.notify_of(error);
            messages.show(error.to_string());
            world.set_theme(before)?;
            drawn = pilot.render(&mut self.renderer, world, target, seconds);
        }
        self.drawn_theme = world.theme().map(str::to_owned);
        Ok(drawn?)
    }

    pub fn draw_hud(&mut self, target: &wgpu::TextureView, mut widgets: impl FnMut(&mut egui::Ui)) {
        self.overlay.draw(&self.screen, target, |ui| {
            widgets(ui);
            if self.is_capturing {
                ui.ctx().set_cursor_icon(egui::CursorIcon::None);
            }
        });
    }

    /// The RGBA pixels of the world in this frame, without the HUD.
    pub fn capture(&mut self, frame: &wgpu::Texture) -> Result<Vec<u8>, RenderError> {
        self.renderer.capture(frame)
    }

    pub fn present(&mut self, frame: wgpu::SurfaceTexture) {
        self.screen.window.pre_present_notify();
        self.screen.gpu.queue.present(frame);
        self.losses = 0;
    }

    /// With `waits`, the device first finishes its work, which is when it may find out.
    pub fn is_lost(&self, waits: bool) -> bool {
        self.screen.is_lost(waits)
    }

    /// Moves the same world, with all its edits, to a new device.
    pub fn recover(&mut self, world: &mut World, messages: &mut Messages) -> Result<(), ViewerError> {
        self.reopen().map_err(RenderError::from)?;
        if world.gpu().is_some() {
            world.set_gpu(Some(self.screen.gpu.clone()))?;
        }
        self.renderer = figure::renderer(&self.screen.gpu, world, self.screen.format())?;
        let solver = world.gpu_failure().map(|why| format!("; the CPU solves, because {why}")).unwrap_or_default();
        messages.say(format!("the GPU was lost, and is back{solver}"));
        self.request_frame();
        Ok(())
    }

    fn reopen(&mut self) -> Result<(), GpuError> {
        self.losses += 1;
        if self.losses > MOST_LOSSES {
            return Err(GpuError::failed("recovering", "each new device was lost at once"));
        }
        self.screen = self.screen.reopened()?;
        self.overlay = Overlay::new(&self.screen, self.overlay.scale_factor)?;
        // Should this device be lost too, the next frame finds that out.
        let _ = self.overlay.announce(&mut self.screen, "The GPU was lost. Starting again…");
        Ok(())
    }

    pub fn replace_surface(&mut self) -> Result<(), RenderError> {
        Ok(self.screen.replace_surface()?)
    }
}
