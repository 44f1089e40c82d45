//! Opens a window, in which the user flies over a world and edits it.
//!
//! This is the window of `tileloom fly`, for a world that your own code builds. [`run`] opens it, with the [`Options`]
//! that say how it starts and where it saves. F1 lists its keys. To draw a world in a window of your own, use a
//! [`Renderer`](crate::Renderer).

mod benchmark;
mod controls;
mod debug;
mod error;
mod figure;
mod hud;
mod keys;
mod meter;
mod modes;
mod options;
mod overlay;
mod palette;
mod pointer;
mod save_state;
mod screen;
mod session;
mod sketch;
mod toolbox;
mod walker;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub use error::ViewerError;
pub use options::Options;
pub use save_state::SavePlace;
pub use session::Notice;
use session::Session;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

pub use crate::explore::Perspective;
use crate::{Gpu, Pack, RenderError, World, WorldError};

const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_millis(200);

/// Opens the viewer, and returns when it is closed. Call it once, on the main thread.
///
/// `build` makes the [`World`], given the window's [`Gpu`], on which the world may solve. It is called again whenever
/// one of the pack's [`files`](crate::Rules::files) changes, so open and compile the pack inside it. The new world
/// takes over the seed, the edits and the user's other choices, and the view stays. If it cannot be built, the last
/// good world stays, and the window shows why.
///
/// A pack or a foreign file that is dropped on the window takes the world's place, as [`Pack::open`] reads it.
///
/// `notify` gets each [`Notice`], such as where a world was saved. The viewer itself prints nothing.
///
/// Edits that are not yet in a file are saved to [`Options::save_place`] before this returns, even with an error.
///
/// # Errors
///
/// Fails if there is no display, if no adapter can draw to it, if the first call of `build` fails, or if the world
/// cannot be solved or drawn. A device that is lost is replaced, and is an error only if each new one is lost at once.
///
/// # Examples
///
/// ```no_run
/// use tileloom::viewer::{self, Notice, Options, SavePlace};
/// use tileloom::{Camera, Cell, Gpu, Pack, World};
///
/// let mut options = Options::new(Camera::new(Cell::new(0, 0), 32.0), [1280, 720]);
/// options.save_place = SavePlace::New("island.world".into());
///
/// let build = |gpu: &Gpu| {
///     let rules = Pack::open("my_pack")?.compile()?;
///     World::builder(rules).seed(7).gpu(gpu.clone()).build()
/// };
/// viewer::run(options, build, |notice| {
///     if let Notice::Message(message) = notice {
///         println!("{message}");
///     }
/// })?;
/// # Ok::<(), viewer::ViewerError>(())
/// ```
pub fn run(
    options: Options,
    mut build: impl FnMut(&Gpu) -> Result<World, WorldError>,
    notify: impl FnMut(Notice),
) -> Result<(), ViewerError> {
    let build = |gpu: &Gpu, dropped: Option<&Path>| match dropped {
        Some(path) => World::builder(Pack::open(path)?.compile()?).gpu(gpu.clone()).build(),
        None => build(gpu),
    };
    run_with_drops(options, build, notify)
}

/// Like [`run`], but `build` also makes the world of a file that was dropped on the window. It is then given that path.
///
/// # Errors
///
/// Those of [`run`]. If a dropped file gives no world, the last one stays, and the window shows why.
pub fn run_with_drops(
    options: Options,
    build: impl FnMut(&Gpu, Option<&Path>) -> Result<World, WorldError>,
    notify: impl FnMut(Notice),
) -> Result<(), ViewerError> {
    let event_loop = EventLoop::new().map_err(ViewerError::no_display)?;
    let mut app = App { options, build, notify, dropped: None, session: None, result: Ok(()) };
    let ended = event_loop.run_app(&mut app);
    app.result.and(ended.map_err(ViewerError::no_display))
}

struct App<B, N> {
    options: Options,
    build: B,
    notify: N,
    /// The file that the present world is of, if that was dropped on the window.
    dropped: Option<PathBuf>,
    session: Option<Session>,
    result: Result<(), ViewerError>,
}

impl<B: FnMut(&Gpu, Option<&Path>) -> Result<World, WorldError>, N> App<B, N> {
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
        let world = (self.build)(&screen.gpu, None)?;
        Session::new(screen, overlay, world, &mut self.options)
    }
}

impl<B: FnMut(&Gpu, Option<&Path>) -> Result<World, WorldError>, N: FnMut(Notice)> ApplicationHandler for App<B, N> {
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
        if let WindowEvent::DroppedFile(path) = &event
            && session.open(path, |gpu| (self.build)(gpu, Some(path)))
        {
            self.dropped = Some(path.clone());
        }
        session.reload_if_changed(|gpu| (self.build)(gpu, self.dropped.as_deref()));
        self.result = session.handle(&event);
        for notice in session.take_notices() {
            (self.notify)(notice);
        }
        if self.result.is_err() || session.has_quit() {
            self.exiting(event_loop);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(session), DeviceEvent::MouseMotion { delta }) = (&mut self.session, event) {
            session.feel_mouse(delta.into());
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
        if let Some(mut session) = self.session.take().filter(|session| !session.has_quit()) {
            session.save_edits();
            for notice in session.take_notices() {
                (self.notify)(notice);
            }
        }
        event_loop.exit();
    }
}
