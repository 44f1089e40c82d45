//! Passes an open window's events, commands and frames to the parts that deal with them.

mod choices;
mod clock;
mod display;
mod messages;
mod navigation;
mod reloader;
mod saver;
mod screenshots;
mod title;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use clock::{Clock, Tick};
use display::Display;
use messages::Messages;
pub use messages::Notice;
use navigation::Navigation;
use reloader::Reloader;
use saver::Saver;
use screenshots::Screenshots;
use winit::event::WindowEvent;

use super::error::ViewerError;
use super::hud::{Hud, Readings};
use super::keys::{Command, keyed_presets};
use super::modes::{EDIT_HINT, Modes};
use super::options::Options;
use super::overlay::Overlay;
use super::save_state::SavePlace;
use super::screen::Screen;
use super::sketch::Sketch;
use crate::explore::{Perspective, Pilot};
use crate::{Camera, Cell, Gpu, RenderError, World, WorldError};

pub(super) struct Session {
    world: World,
    display: Display,
    navigation: Navigation,
    modes: Modes,
    hud: Hud,
    clock: Clock,
    messages: Messages,
    reloader: Reloader,
    saver: Saver,
    screenshots: Screenshots,
}

impl Session {
    pub fn new(screen: Screen, overlay: Overlay, mut world: World, options: &mut Options) -> Result<Self, ViewerError> {
        let mut display = Display::new(screen, overlay, &world)?;
        let mut pilot = Pilot::new(&world, options.camera, display.size());
        let mut messages = Messages::default();
        if options.perspective.is_3d_for(world.rules()) {
            let scene = display.scene(&world)?;
            pilot.show_3d(&mut world, scene, options.perspective);
            messages.show(EDIT_HINT.to_owned());
        }
        let session = Self {
            display,
            navigation: Navigation::new(pilot),
            modes: Modes::new(&world),
            hud: Hud::new(),
            clock: Clock::new(),
            messages,
            reloader: Reloader::new(&world),
            saver: Saver::new(std::mem::take(&mut options.save_place), &world),
            screenshots: Screenshots::new(options.exporter.clone()),
            world,
        };
        session.retitle();
        session.display.request_frame();
        Ok(session)
    }

    /// Deals with an event, and recovers if that failed because the device is lost.
    pub fn handle(&mut self, event: &WindowEvent) -> Result<(), ViewerError> {
        // wgpu and egui panic in some calls on a device that was lost a moment before. All that they touch is replaced.
        match catch_unwind(AssertUnwindSafe(|| self.dispatch(event))) {
            Ok(Ok(())) => Ok(()),
            _ if self.display.is_lost(true) => self.display.recover(&mut self.world, &mut self.messages),
            Ok(error) => error,
            Err(panic) => {
                self.save_edits();
                resume_unwind(panic)
            }
        }
    }

    /// Swaps in the world that `build` makes, if the pack's files have changed.
    pub fn reload_if_changed(&mut self, build: impl FnOnce(&Gpu) -> Result<World, WorldError>) {
        if !self.reloader.is_due(&mut self.messages) {
            return;
        }
        let is_3d = self.navigation.pilot.camera_3d().is_some();
        let reloaded = self.reloader.reload(&self.world, is_3d, build, &mut self.display, &mut self.messages);
        if let Some((mut world, scene)) = reloaded {
            self.modes = self.modes.carried_to(&mut world);
            self.navigation.carry_to(&world, scene);
            self.clock.restart_meter();
            self.world = world;
        }
        self.retitle();
    }

    /// Leaves the world, with its edits saved, for the one that `build` makes of a file. Returns whether that worked.
    pub fn open(&mut self, path: &Path, build: impl FnOnce(&Gpu) -> Result<World, WorldError>) -> bool {
        if !self.saver.save_edits(&self.world, self.navigation.camera(), &mut self.messages) {
            return false;
        }
        self.display.set_title(&format!("tileloom | opening {}…", path.display()));
        let built = build(self.display.gpu()).map_err(RenderError::from);
        let opened = built.and_then(|world| {
            let is_3d = self.navigation.pilot.is_3d() || Perspective::default().is_3d_for(world.rules());
            self.display.switch_to(&world, is_3d).map(|scene| (world, scene))
        });
        let is_open = opened.is_ok();
        match opened {
            Ok((mut world, scene)) => {
                let warnings = String::from_iter(world.rules().warnings().iter().take(3).map(|own| format!("\n{own}")));
                self.messages.say(format!("opened {}", path.display()));
                self.messages.show(format!("opened {}{warnings}", path.display()));
                let camera = Camera::new(Cell::default(), self.navigation.camera().zoom());
                self.navigation = Navigation::new(Pilot::new(&world, camera, self.display.size()));
                if let Some(scene) = scene {
                    self.navigation.pilot.show_3d(&mut world, scene, Perspective::default());
                }
                (self.modes, self.reloader) = (Modes::new(&world), Reloader::new(&world));
                self.saver = Saver::new(SavePlace::Unnamed, &world);
                self.display.set_vsync(true);
                self.clock.restart_meter();
                self.world = world;
            }
            Err(error) => self.messages.say(error.to_string()),
        }
        self.retitle();
        is_open
    }

    /// The mouse itself has moved, wherever the cursor is.
    pub fn feel_mouse(&mut self, counts: glam::DVec2) {
        self.navigation.controls.feel_mouse(counts);
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.messages.take_notices()
    }

    /// Whether the user has quit, with the edits saved or given up.
    pub fn has_quit(&self) -> bool {
        self.saver.may_quit()
    }

    pub fn save_edits(&mut self) {
        self.saver.save_edits(&self.world, self.navigation.camera(), &mut self.messages);
    }

    fn dispatch(&mut self, event: &WindowEvent) -> Result<(), ViewerError> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.obey(Command::Quit),
            WindowEvent::RedrawRequested => self.frame(),
            _ => {
                let for_hud = self.display.offer_to_hud(event);
                let controls = &mut self.navigation.controls;
                controls.is_editing = self.modes.is_editing;
                controls.is_3d = self.navigation.pilot.is_3d();
                match controls.handle(event, for_hud) {
                    Some(command) => self.obey(command),
                    None => Ok(()),
                }
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), ViewerError> {
        if !matches!(command, Command::Escape | Command::Quit) {
            self.saver.forget_refusal();
        }
        let world = &mut self.world;
        match command {
            Command::PresetKey(index) if index >= keyed_presets(world.rules()) => {}
            Command::Preset(index) | Command::PresetKey(index) => choices::set_nth_preset(world, index)?,
            Command::Seed(text) => world.set_seed(text.as_str()),
            Command::RandomSeed => choices::set_random_seed(world),
            Command::Knob(name, value) => world.set_knob(&name, value)?,
            Command::Theme(name) => world.set_theme(name)?,
            Command::NextTheme => choices::set_next_theme(world)?,
            Command::NextSite => self.messages.say(self.navigation.jump_to_site(world, &mut self.modes)),
            Command::SwitchView => self.switch_view()?,
            Command::Escape if self.navigation.pilot.is_walking() => self.navigation.pilot.toggle_walking(),
            Command::Walk => self.navigation.toggle_walking(world, &mut self.modes),
            Command::Edit => self.modes.is_editing ^= true,
            Command::NextRouteTool => {
                self.modes.is_editing = true;
                self.messages.say(self.modes.toolbox.next_route_tool());
            }
            Command::Undo => _ = world.undo()?,
            Command::Redo => _ = world.redo()?,
            Command::Save => _ = self.saver.save(world, self.navigation.camera(), &mut self.messages),
            Command::Debug => self.modes.toggle_debug(world),
            Command::Inspect(order) => {
                if let Some(debug) = &mut self.modes.debug {
                    debug.obey(order, world, self.navigation.pointed_cell());
                }
            }
            Command::LoseDevice | Command::LoseSurface if self.modes.debug.is_none() => {}
            Command::LoseDevice => self.display.gpu().device.destroy(),
            Command::LoseSurface => {
                self.display.replace_surface()?;
                self.messages.say("the window has a new surface".to_owned());
            }
            Command::Benchmark if self.navigation.is_benchmarking() => self.end_benchmark(),
            Command::Benchmark => {
                self.navigation.start_benchmark(world, &mut self.modes);
                self.display.set_vsync(false);
            }
            Command::Help => self.hud.toggle_help(),
            Command::Screenshot => self.screenshots.request(),
            Command::Escape | Command::Quit => {
                self.saver.ask_to_quit(world, self.navigation.camera(), &mut self.messages)
            }
        }
        self.retitle();
        Ok(())
    }

    /// Meshes that cannot be loaded are worth a message, and the view stays in 2D.
    fn switch_view(&mut self) -> Result<(), ViewerError> {
        if self.navigation.is_benchmarking() {
            self.end_benchmark();
        }
        self.navigation.end_walk(&mut self.world, &mut self.modes);
        if self.navigation.pilot.is_3d() {
            self.navigation.pilot.lie_down();
            return Ok(());
        }
        self.display.set_title("tileloom | loading the meshes…");
        let scene = self.display.scene(&self.world);
        self.reloader.watch_files_of(&self.world);
        match scene {
            Ok(scene) => {
                self.navigation.pilot.stand_up(&mut self.world, scene);
                self.messages.show(EDIT_HINT.to_owned());
            }
            Err(error @ (RenderError::Pack(_) | RenderError::TooMuchArt { .. })) => {
                self.messages.say(error.to_string())
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<(), ViewerError> {
        self.display.request_frame();
        if self.display.is_lost(false) {
            return self.display.recover(&mut self.world, &mut self.messages);
        }
        let Some(frame) = self.display.begin_frame()? else { return Ok(()) };
        let tick = self.clock.tick();
        self.advance(tick)?;
        let target = frame.texture.create_view(&Default::default());
        self.draw_world(&target)?;
        let commands = self.draw_hud(&target);
        self.screenshots.take_if_requested(&mut self.display, &frame.texture, &self.world, &mut self.messages)?;
        self.display.present(frame);
        if tick.is_first {
            self.display.gpu().wait().map_err(RenderError::from)?;
            self.messages.notify(Notice::Opened);
        }
        for command in commands {
            self.obey(command)?;
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick) -> Result<(), WorldError> {
        let size = self.display.size();
        if let Some(message) = self.navigation.steer(&mut self.world, &mut self.modes, size, tick.step_seconds())? {
            // A drag over what cannot be pinned would say so in every frame.
            self.messages.say_once(message);
        }
        let looks = self.navigation.pilot.is_walking() && !self.modes.is_editing;
        self.navigation.controls.is_captured = self.display.capture_cursor(looks);
        self.display.place_figure(self.modes.figure());
        if self.navigation.is_benchmarking() && !self.navigation.advance_benchmark(&mut self.world, tick.seconds) {
            self.end_benchmark();
        }
        self.navigation.follow_cursor(&mut self.world);
        self.messages.expire();
        if self.clock.count_frame(self.world.stats().chunks) {
            self.retitle();
        }
        self.world.update()?;
        Ok(())
    }

    fn draw_world(&mut self, target: &wgpu::TextureView) -> Result<(), ViewerError> {
        let is_new_theme = !self.display.has_drawn_theme_of(&self.world);
        let pilot = &mut self.navigation.pilot;
        let drawn =
            self.display.draw_world(&mut self.world, pilot, target, self.clock.seconds_open(), &mut self.messages);
        if is_new_theme {
            self.reloader.watch_files_of(&self.world);
            self.retitle();
        }
        drawn
    }

    /// Returns the commands that its widgets gave.
    fn draw_hud(&mut self, target: &wgpu::TextureView) -> Vec<Command> {
        let pilot = &self.navigation.pilot;
        let pointer = self.navigation.pointer();
        let progress = self.navigation.benchmark_progress();
        let readings = Readings {
            world: &self.world,
            pilot,
            art: &self.display.renderer().art().clone(),
            adapter: &self.display.gpu().name(),
            meter: self.clock.meter(),
            frame: self.display.renderer().stats(),
            fault: self.reloader.fault(),
            cell: &pointer.rows(&self.world),
            message: progress.as_deref().or(self.messages.shown()),
        };
        let mut commands = Vec::new();
        self.display.draw_hud(target, |ui| {
            self.modes.sketch(&Sketch::new(ui, pilot, &self.world), &self.world, pointer.place());
            self.hud.show(ui, &readings, &mut self.modes, &mut commands);
        });
        commands
    }

    fn end_benchmark(&mut self) {
        if let Some(result) = self.navigation.end_benchmark(&self.world) {
            self.messages.say(result);
        }
        self.display.set_vsync(true);
    }

    fn retitle(&self) {
        let has_unsaved = self.saver.has_unsaved(&self.world);
        self.display.set_title(&title::title(&self.world, &self.navigation.pilot, &self.modes, has_unsaved));
    }
}
