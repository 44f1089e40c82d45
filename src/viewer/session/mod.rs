//! Handles an open window's events, and draws its frames.

mod commands;
mod renewal;

use std::time::{Duration, Instant};

use winit::event::WindowEvent;

use super::benchmark::Benchmark;
use super::controls::{Command, Controls};
use super::hud::{Hud, Readings, zoom_text};
use super::meter::Meter;
use super::modes::Modes;
use super::overlay::Overlay;
use super::pointer::Pointer;
use super::save_state::SaveState;
use super::screen::Screen;
use super::sketch::Sketch;
use super::watch::Watch;
use super::{Notice, Options, ViewerError};
use crate::export::{self, Exporter};
use crate::{Camera, RenderError, Renderer, World, WorldError};

const MESSAGE_TIME: Duration = Duration::from_secs(12);
/// A stalled frame moves the camera no further than one this long.
const LONGEST_STEP_SECONDS: f64 = 0.25;
/// How long a hidden window rests between tries.
const HIDDEN_REST: Duration = Duration::from_millis(30);

pub(super) struct Session {
    world: World,
    renderer: Renderer,
    overlay: Overlay,
    screen: Screen,
    camera: Camera,
    controls: Controls,
    hud: Hud,
    modes: Modes,
    save_state: SaveState,
    exporter: Exporter,
    /// Whether the last try to quit was refused, because edits could not be saved.
    was_held_back: bool,
    /// Devices lost since the last frame that was shown.
    losses: u32,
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
    pub fn new(screen: Screen, overlay: Overlay, world: World, options: &mut Options) -> Result<Self, ViewerError> {
        let mut session = Self {
            renderer: crate::viewer::figure::renderer(&screen.gpu, &world, screen.format())?,
            overlay,
            camera: options.camera.shaped_for(world.rules()),
            modes: Modes::new(&world),
            save_state: SaveState::new(std::mem::take(&mut options.save_place), &world),
            exporter: options.exporter.clone(),
            was_held_back: false,
            losses: 0,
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

    pub fn handle(&mut self, event: &WindowEvent) -> Result<(), ViewerError> {
        self.surviving_loss(|session| match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => session.obey(Command::Quit),
            WindowEvent::RedrawRequested => session.frame(),
            _ => {
                let for_hud = session.overlay.handle(&session.screen, event);
                session.controls.handle(event, for_hud).map_or(Ok(()), |command| session.obey(command))
            }
        })
    }

    fn retitle(&self) {
        let (world, place) = (&self.world, self.camera.centre_cell());
        let pins = Some(world.pins().count()).filter(|&count| count > 0).map(|count| format!("pins {count}"));
        let states = [
            (self.save_state.has_unsaved(world), "unsaved"),
            (self.modes.is_editing, "editing"),
            (self.modes.is_walking(), "walking"),
        ];
        let states = states.into_iter().filter(|(is, _)| *is).map(|(_, state)| state);
        let title = format!(
            "tileloom {} | {} | seed {} | {place} | {}{}",
            world.rules().id(),
            world.preset(),
            world.seed(),
            zoom_text(&self.camera),
            world
                .theme()
                .into_iter()
                .chain(pins.as_deref())
                .chain(states)
                .fold(String::new(), |all, part| all + " | " + part)
        );
        // The window system takes no NUL, and a pack's names can hold anything.
        self.screen.window.set_title(&title.replace(char::is_control, " "));
    }

    fn say(&mut self, message: String) {
        self.notices.push(Notice::Message(message.clone()));
        self.message = Some((message, Instant::now()));
    }

    /// A pack's error has a line for each problem, and each is a notice.
    fn notify_of(&mut self, error: &impl ToString) {
        self.notices.extend(error.to_string().lines().map(|line| Notice::Message(line.to_owned())));
    }

    fn end_benchmark(&mut self) {
        let result = self.benchmark.take().and_then(|benchmark| benchmark.result(self.world.stats().chunks));
        result.into_iter().for_each(|result| self.say(result));
        self.screen.set_vsync(true);
    }

    /// Returns whether that worked.
    fn save(&mut self) -> bool {
        let saved = self.save_state.save(&self.world, &self.camera);
        let is_saved = saved.is_ok();
        self.say(saved.unwrap_or_else(|error| error.to_string()));
        is_saved
    }

    /// Returns whether every edit is now in a file.
    pub fn save_edits(&mut self) -> bool {
        !self.save_state.has_unsaved(&self.world) || self.save()
    }

    fn advance(&mut self) -> Result<(), WorldError> {
        let (now, size) = (Instant::now(), self.screen.size());
        let seconds = self.last_frame.replace(now).map_or(0.0, |before| (now - before).as_secs_f64());
        let (step, touches) = (seconds.min(LONGEST_STEP_SECONDS), self.controls.take_touches(size));
        let heading = self.controls.steer(&mut self.camera, size, step);
        let message = self.modes.advance(&mut self.world, &mut self.camera, heading, touches, step)?;
        // A drag over what cannot be pinned says so only once.
        message
            .filter(|new| self.message.as_ref().is_none_or(|(old, _)| old != new))
            .into_iter()
            .for_each(|message| self.say(message));
        self.renderer.place_actor(self.modes.figure());
        match self.benchmark.as_mut().map(|benchmark| benchmark.next(seconds)) {
            Some(Some(camera)) => self.camera = camera,
            Some(None) => self.end_benchmark(),
            None => {}
        }
        let pointed = self.controls.pointer(size).filter(|_| self.benchmark.is_none());
        let place = pointed.map(|pixels| self.world.rules().grid().locate(self.camera.point_at(pixels)));
        self.pointer.follow(&mut self.world, place.filter(|(cell, _)| cell.within_limit().is_ok()));
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);
        if self.meter.count(self.world.stats().chunks) {
            self.retitle();
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<(), ViewerError> {
        self.screen.window.request_redraw();
        if self.screen.is_lost(false) {
            return self.recover();
        }
        let Some(texture) = self.screen.acquire().map_err(RenderError::from)? else {
            std::thread::sleep(HIDDEN_REST);
            return Ok(());
        };
        let is_first = self.last_frame.is_none();
        self.advance()?;
        self.world.update()?;
        let target = texture.texture.create_view(&Default::default());
        self.draw_world(&target)?;

        let flying = self.benchmark.as_ref().map(Benchmark::progress);
        let readings = Readings {
            world: &self.world,
            camera: &self.camera,
            art: self.renderer.art(),
            adapter: &self.screen.gpu.name(),
            meter: &self.meter,
            frame: self.renderer.stats(),
            fault: self.fault.as_deref(),
            cell: &self.pointer.rows(&self.world),
            message: flying.as_deref().or(self.message.as_ref().map(|(message, _)| message.as_str())),
        };
        let mut commands = Vec::new();
        self.overlay.draw(&self.screen, &target, |ui| {
            self.modes.sketch(&Sketch::new(ui, &self.camera, self.screen.size()), &self.world, self.pointer.place());
            self.hud.show(ui, &readings, &mut self.modes, &mut commands);
        });
        if std::mem::take(&mut self.wants_screenshot) {
            self.screenshot(&texture.texture)?;
        }
        self.screen.window.pre_present_notify();
        self.screen.gpu.queue.present(texture);
        self.losses = 0;
        if is_first {
            self.screen.gpu.wait().map_err(RenderError::from)?;
            self.notices.push(Notice::Opened);
        }
        commands.into_iter().try_for_each(|command| self.obey(command))
    }

    /// A theme whose art cannot be loaded is worth a message, and the one before it stays.
    fn draw_world(&mut self, target: &wgpu::TextureView) -> Result<(), ViewerError> {
        let loads_art = self.drawn_theme.as_deref().is_some_and(|drawn| Some(drawn) != self.world.theme());
        if loads_art {
            self.screen.window.set_title("tileloom | loading the theme…");
        }
        let drawn = self.renderer.render(&self.world, &self.camera, target, self.opened.elapsed().as_secs_f64());
        if loads_art {
            self.retitle();
        }
        match (drawn, self.drawn_theme.take()) {
            (Err(error @ (RenderError::Pack(_) | RenderError::TooMuchArt { .. })), Some(before)) => {
                self.notify_of(&error);
                self.message = Some((error.to_string(), Instant::now()));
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
        let pixels = self.renderer.capture(window)?;
        match self.exporter.write_screenshot(&self.world, &path, [window.width(), window.height()], &pixels) {
            Ok(report) => {
                let copied = report.copied.iter().map(|image| format!("copied from {}", image.display()));
                self.notices.extend(copied.map(Notice::Message));
                self.say(format!("wrote {}", path.display()));
            }
            Err(error) => {
                let help = miette::Diagnostic::help(&error).map(|help| format!("; {help}")).unwrap_or_default();
                self.say(format!("no screenshot was saved, because {error}{help}"));
            }
        }
        Ok(())
    }
}
