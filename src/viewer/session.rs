//! An open window: events in, frames out.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use winit::event::WindowEvent;

use super::controls::{Command, Controls};
use super::hud::{Hud, Readings, zoom_text};
use super::meter::Meter;
use super::overlay::Overlay;
use super::pointer::Pointer;
use super::screen::Screen;
use super::watch::Watch;
use super::{Notice, ViewerError};
use crate::{Camera, Cell, Flight, FrameTimes, Gpu, RenderError, Renderer, World, WorldError, export};

const MESSAGE_TIME: Duration = Duration::from_secs(12);
/// A stalled frame moves the camera no further than one this long.
const LONGEST_STEP_SECONDS: f64 = 0.25;
/// How long a hidden window rests between tries.
const HIDDEN_REST: Duration = Duration::from_millis(30);

struct Benchmark {
    flight: Flight,
    frame_seconds: Vec<f64>,
    chunks_before: u64,
}

pub(super) struct Session {
    world: World,
    renderer: Renderer,
    overlay: Overlay,
    screen: Screen,
    camera: Camera,
    controls: Controls,
    hud: Hud,
    watch: Watch,
    /// Why the last reload failed. It shows until one succeeds.
    fault: Option<String>,
    pointer: Pointer,
    /// The theme of the last frame that was drawn.
    drawn_theme: Option<String>,
    meter: Meter,
    opened: Instant,
    last_frame: Option<Instant>,
    benchmark: Option<Benchmark>,
    wants_screenshot: bool,
    message: Option<(String, Instant)>,
    pub notices: Vec<Notice>,
    pub quitting: bool,
}

impl Session {
    pub fn new(screen: Screen, world: World, camera: Camera) -> Result<Self, ViewerError> {
        let mut session = Self {
            renderer: Renderer::new(&screen.gpu, &world, screen.format())?,
            overlay: Overlay::new(&screen),
            camera: camera.shaped_for(world.rules()),
            world,
            screen,
            controls: Controls::default(),
            hud: Hud::new(),
            watch: Watch::new(),
            fault: None,
            pointer: Pointer::default(),
            drawn_theme: None,
            meter: Meter::new(),
            opened: Instant::now(),
            last_frame: None,
            benchmark: None,
            wants_screenshot: false,
            message: None,
            notices: Vec::new(),
            quitting: false,
        };
        session.watch.add(session.world.rules().files());
        session.retitle();
        session.screen.window.request_redraw();
        Ok(session)
    }

    /// Swaps in the world that `build` makes, if the pack's files have changed.
    pub fn reload_if_changed(&mut self, build: impl FnOnce(&Gpu) -> Result<World, WorldError>) {
        if !self.watch.has_changed() {
            return;
        }
        let reloaded = build(&self.screen.gpu).map_err(RenderError::from).and_then(|mut world| {
            world.adopt_choices(&self.world);
            let renderer = Renderer::new(&self.screen.gpu, &world, self.screen.format());
            self.watch.add(world.rules().files());
            Ok((renderer?, world))
        });
        self.fault = reloaded.as_ref().err().map(ToString::to_string);
        match reloaded {
            Ok((renderer, world)) => {
                (self.renderer, self.world, self.pointer, self.meter) =
                    (renderer, world, Pointer::default(), Meter::new());
                (self.camera, self.drawn_theme) = (self.camera.shaped_for(self.world.rules()), None);
                self.benchmark.iter_mut().for_each(|benchmark| benchmark.chunks_before = 0);
                self.say(format!("reloaded {}", self.world.rules().id()));
            }
            Err(error) => {
                // A file that is missing may be about to appear in any of these folders.
                self.watch.add(
                    self.world
                        .rules()
                        .files()
                        .iter()
                        .filter_map(|file| Some(file.canonicalize().ok()?.parent()?.to_owned())),
                );
                self.notices.push(Notice::Message(error.to_string()));
            }
        }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<(), ViewerError> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.obey(Command::Quit),
            WindowEvent::RedrawRequested => self.frame(),
            _ => {
                let for_hud = self.overlay.handle(&self.screen, event);
                self.controls.handle(event, for_hud).map_or(Ok(()), |command| self.obey(command))
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), ViewerError> {
        match command {
            Command::Preset(index) => {
                let name = self.world.rules().presets().nth(index).map(str::to_owned);
                name.map_or(Ok(()), |name| self.world.set_preset(&name))?;
            }
            Command::Seed(text) => self.world.set_seed(text.as_str()),
            // Short enough to note down.
            Command::RandomSeed => {
                self.world.set_seed(std::hash::RandomState::new().hash_one(self.world.seed()) % 1_000_000)
            }
            Command::Knob(name, value) => self.world.set_knob(&name, value)?,
            Command::Theme(name) => self.world.set_theme(name)?,
            Command::NextTheme => {
                let (themes, present) = (self.world.themes(), self.world.theme());
                let next =
                    themes.clone().skip_while(|name| Some(*name) != present).chain(themes).nth(1).map(str::to_owned);
                next.map_or(Ok(()), |name| self.world.set_theme(name))?;
            }
            Command::Benchmark if self.benchmark.is_some() => self.end_benchmark(),
            Command::Benchmark => {
                let chunks_before = self.world.stats().chunks;
                self.benchmark =
                    Some(Benchmark { flight: Flight::new(self.camera), frame_seconds: Vec::new(), chunks_before });
                self.screen.set_vsync(false);
            }
            Command::Help => self.hud.shows_help ^= true,
            Command::Screenshot => self.wants_screenshot = true,
            Command::Quit => self.quitting = true,
        }
        self.retitle();
        Ok(())
    }

    fn retitle(&self) {
        let (world, place) = (&self.world, self.camera.cell_at([0.0; 2]));
        let title = format!(
            "tileloom {} | {} | seed {} | {place} | {}{}",
            world.rules().id(),
            world.preset(),
            world.seed(),
            zoom_text(&self.camera),
            world.theme().map(|theme| format!(" | {theme}")).unwrap_or_default()
        );
        // The window system takes no NUL, and a pack's names can hold anything.
        self.screen.window.set_title(&title.replace(char::is_control, " "));
    }

    fn say(&mut self, message: String) {
        self.notices.push(Notice::Message(message.clone()));
        self.message = Some((message, Instant::now()));
    }

    fn end_benchmark(&mut self) {
        if let Some(Benchmark { frame_seconds, chunks_before, .. }) =
            self.benchmark.take().filter(|benchmark| !benchmark.frame_seconds.is_empty())
        {
            self.say(format!(
                "benchmark flight: {}; {} chunks",
                FrameTimes::new(frame_seconds),
                self.world.stats().chunks - chunks_before
            ));
        }
        self.screen.set_vsync(true);
    }

    fn advance(&mut self) {
        let now = Instant::now();
        let seconds = self.last_frame.replace(now).map_or(0.0, |before| (now - before).as_secs_f64());
        self.controls.steer(&mut self.camera, self.screen.size(), seconds.min(LONGEST_STEP_SECONDS));
        if let Some(benchmark) = &mut self.benchmark {
            match benchmark.flight.next() {
                Some(camera) => {
                    self.camera = camera;
                    benchmark.frame_seconds.push(seconds);
                }
                None => self.end_benchmark(),
            }
        }
        let pointed = self.controls.pointer(self.screen.size()).filter(|_| self.benchmark.is_none());
        let cell = pointed.map(|pixels| self.camera.cell_at(pixels));
        self.pointer.follow(&mut self.world, cell.and_then(|cell| Cell::checked(cell.x.into(), cell.y.into()).ok()));
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);
        if self.meter.count(self.world.stats().chunks) {
            self.retitle();
        }
    }

    fn frame(&mut self) -> Result<(), ViewerError> {
        self.screen.window.request_redraw();
        let Some(texture) = self.screen.acquire().map_err(RenderError::from)? else {
            std::thread::sleep(HIDDEN_REST);
            return Ok(());
        };
        let is_first = self.last_frame.is_none();
        self.advance();
        self.world.update()?;
        let target = texture.texture.create_view(&Default::default());
        self.draw_world(&target)?;

        let flying = self.benchmark.as_ref().map(|benchmark| {
            format!("benchmark flight {} of {}; B stops it", benchmark.frame_seconds.len(), Flight::FRAMES)
        });
        let readings = Readings {
            world: &self.world,
            camera: &self.camera,
            adapter: &self.screen.gpu.name(),
            meter: &self.meter,
            frame: self.renderer.stats(),
            fault: self.fault.as_deref(),
            cell: &self.pointer.rows(&self.world),
            message: flying.as_deref().or(self.message.as_ref().map(|(message, _)| message.as_str())),
        };
        let mut commands = Vec::new();
        self.overlay.draw(&self.screen, &target, |ui| self.hud.show(ui, &readings, &mut commands));
        if std::mem::take(&mut self.wants_screenshot) {
            self.screenshot(&texture.texture)?;
        }
        self.screen.window.pre_present_notify();
        self.screen.gpu.queue.present(texture);
        if is_first {
            self.screen.gpu.wait().map_err(RenderError::from)?;
            self.notices.push(Notice::Opened);
        }
        commands.into_iter().try_for_each(|command| self.obey(command))
    }

    /// A theme whose art cannot be loaded is worth a message, and the one before it stays.
    fn draw_world(&mut self, target: &wgpu::TextureView) -> Result<(), ViewerError> {
        let drawn = self.renderer.render(&mut self.world, &self.camera, target, self.opened.elapsed().as_secs_f64());
        match (drawn, self.drawn_theme.take()) {
            (Err(error @ (RenderError::Pack(_) | RenderError::TooMuchArt { .. })), Some(before)) => {
                self.say(error.to_string());
                self.world.set_theme(before)?;
                self.draw_world(target)
            }
            (drawn, before) => {
                self.drawn_theme = self.world.theme().map(str::to_owned);
                if before != self.drawn_theme {
                    self.watch.add(self.world.rules().files());
                }
                Ok(drawn?)
            }
        }
    }

    /// A file that cannot be written is worth a message, not the end of the flight.
    fn screenshot(&mut self, window: &wgpu::Texture) -> Result<(), ViewerError> {
        let path = export::unused_picture_path(&std::env::current_dir().unwrap_or_default());
        let written = export::write_image(&path, [window.width(), window.height()], &self.renderer.capture(window)?);
        self.say(written.map_or_else(|error| error.to_string(), |()| format!("wrote {}", path.display())));
        Ok(())
    }
}
