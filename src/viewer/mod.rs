//! Opens a window, in which the user flies over a world and edits it.

mod benchmark;
mod controls;
mod debug;
mod editor;
mod figure;
mod hud;
mod meter;
mod modes;
mod overlay;
mod palette;
mod pointer;
mod save_state;
mod screen;
mod session;
mod sketch;
mod walker;
mod watch;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use save_state::SavePlace;
use session::Session;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::export::Exporter;
use crate::{Camera, Gpu, GpuError, RenderError, World, WorldError};

const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_millis(200);

/// Why the viewer did not open, or stopped.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum ViewerError {
    /// There is no display to open a window on.
    #[error("there is no display: {0}")]
    #[diagnostic(help("`tileloom fly --screenshot` and `tileloom generate` need none"))]
    NoDisplay(String),
    /// No adapter can draw to the window.
    #[error(transparent)]
    #[diagnostic(transparent)]
    NoAdapter(GpuError),
    /// The world cannot be built or solved.
    #[error(transparent)]
    #[diagnostic(transparent)]
    World(#[from] WorldError),
    /// The world cannot be drawn.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Render(#[from] RenderError),
}

impl ViewerError {
    fn no_display(cause: impl ToString) -> Self {
        // winit starts its messages with a place in its own source.
        let cause = cause.to_string();
        let plain =
            cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, plain)| plain);
        Self::NoDisplay(plain.trim_end_matches('.').to_owned())
    }
}

/// Something that the viewer's user may also want in a terminal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The first frame is on screen.
    Opened,
    /// A line that the HUD shows: a benchmark's result, where a file went, or why an edit was refused.
    Message(String),
}

/// How the viewer starts.
#[derive(Debug)]
#[non_exhaustive]
pub struct Options {
    /// The first view.
    pub camera: Camera,
    /// The window's width and height in pixels, before they are multiplied by the screen's scale factor.
    pub size: [u32; 2],
    /// Whether the camera's zoom is multiplied by that too, so that every screen starts with the same view.
    pub scales_zoom: bool,
    /// Writes the screenshots.
    pub exporter: Exporter,
    /// Where Ctrl+S saves, and where unsaved edits go at the end.
    pub save_place: SavePlace,
    /// Setting this, say from a signal handler, quits as Esc does.
    pub quit: Arc<AtomicBool>,
}

impl Options {
    /// With no world file yet.
    pub fn new(camera: Camera, size: [u32; 2]) -> Self {
        Self {
            camera,
            size,
            scales_zoom: false,
            exporter: Exporter::default(),
            save_place: SavePlace::Unnamed,
            quit: Arc::default(),
        }
    }
}

/// Opens a window and runs until it is closed. Call it once, on the main thread.
///
/// `build` makes the world once the window's device is known, and may solve on that device. It is
/// called again whenever the pack's files change. If it then fails, the last good world stays.
pub fn run(
    options: Options,
    build: impl FnMut(&Gpu) -> Result<World, WorldError>,
    notify: impl FnMut(Notice),
) -> Result<(), ViewerError> {
    let event_loop = EventLoop::new().map_err(ViewerError::no_display)?;
    let mut app = App { options, build, notify, session: None, result: Ok(()) };
    let ended = event_loop.run_app(&mut app);
    app.result.and(ended.map_err(ViewerError::no_display))
}

struct App<B, N> {
    options: Options,
    build: B,
    notify: N,
    session: Option<Session>,
    result: Result<(), ViewerError>,
}

impl<B: FnMut(&Gpu) -> Result<World, WorldError>, N> App<B, N> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Session, ViewerError> {
        let size = winit::dpi::LogicalSize::<u32>::from(self.options.size);
        let window =
            event_loop.create_window(Window::default_attributes().with_title("tileloom").with_inner_size(size));
        let mut screen = screen::Screen::new(event_loop, Arc::new(window.map_err(ViewerError::no_display)?))
            .map_err(ViewerError::NoAdapter)?;
        if self.options.scales_zoom {
            self.options.camera.zoom_by(screen.window.scale_factor(), [0.0; 2]);
        }
        // No event is handled until the first frame, so the window says beforehand what it is waiting for.
        let mut overlay = overlay::Overlay::new(&screen, screen.window.scale_factor()).map_err(RenderError::from)?;
        overlay.announce(&mut screen, "Compiling shaders and loading art…").map_err(RenderError::from)?;
        let world = (self.build)(&screen.gpu)?;
        Session::new(screen, overlay, world, &mut self.options)
    }
}

impl<B: FnMut(&Gpu) -> Result<World, WorldError>, N: FnMut(Notice)> ApplicationHandler for App<B, N> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match (self.session.is_none() && !event_loop.exiting()).then(|| self.open(event_loop)) {
            Some(Ok(session)) => self.session = Some(session),
            Some(Err(error)) => {
                self.result = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(session) = &mut self.session else { return };
        session.reload_if_changed(&mut self.build);
        self.result = session.handle(&event);
        session.notices.drain(..).for_each(&mut self.notify);
        if self.result.is_err() || session.quitting {
            self.exiting(event_loop);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.options.quit.load(Ordering::Relaxed) {
            self.exiting(event_loop);
        }
        // A hidden window may get no events at all.
        event_loop.set_control_flow(ControlFlow::wait_duration(LONGEST_WAIT));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // The surface must go while the display is still there.
        if let Some(mut session) = self.session.take().filter(|session| !session.quitting) {
            session.save_edits();
            session.notices.drain(..).for_each(&mut self.notify);
        }
        event_loop.exit();
    }
}
