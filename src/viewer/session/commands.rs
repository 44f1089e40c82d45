//! What each command does to an open window.

use std::hash::BuildHasher;
use std::time::Instant;

use super::{Benchmark, Command, RenderError, Session, ViewerError};
use crate::viewer::controls::keyed_presets;

impl Session {
    pub(super) fn obey(&mut self, command: Command) -> Result<(), ViewerError> {
        let was_held_back = std::mem::take(&mut self.was_held_back);
        match command {
            Command::PresetKey(index) if index >= keyed_presets(self.world.rules()) => {}
            Command::Preset(index) | Command::PresetKey(index) => {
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
            Command::Walk if self.benchmark.is_some() => {}
            Command::Walk => self.modes.toggle_walking(&mut self.world, &mut self.camera),
            Command::Edit => {
                self.modes.is_editing ^= true;
                self.controls.is_editing = self.modes.is_editing;
            }
            Command::Undo => _ = self.world.undo()?,
            Command::Redo => _ = self.world.redo()?,
            Command::Save => _ = self.save(),
            Command::Debug => self.modes.toggle_debug(&self.world),
            Command::Inspect(order) => {
                let pointed = self.pointer.place().map_or(self.camera.centre_cell(), |(cell, _)| cell);
                self.modes.debug.iter_mut().for_each(|debug| debug.obey(order, &self.world, pointed));
            }
            Command::LoseDevice | Command::LoseSurface if self.modes.debug.is_none() => {}
            Command::LoseDevice => self.screen.gpu.device.destroy(),
            Command::LoseSurface => {
                self.screen.replace_surface().map_err(RenderError::from)?;
                self.say("the window has a new surface".to_owned());
            }
            Command::Benchmark if self.benchmark.is_some() => self.end_benchmark(),
            Command::Benchmark => {
                if self.modes.is_walking() {
                    self.modes.toggle_walking(&mut self.world, &mut self.camera);
                }
                self.benchmark = Some(Benchmark::new(self.camera, self.world.stats().chunks));
                self.screen.set_vsync(false);
            }
            Command::Help => self.hud.toggle_help(),
            Command::Screenshot => self.wants_screenshot = true,
            Command::Quit if self.save_edits() || was_held_back => self.quitting = true,
            Command::Quit => {
                let why = self.message.take().map(|(why, _)| why).unwrap_or_default();
                self.message = Some((format!("{why}\nQuit again to lose the edits."), Instant::now()));
                self.was_held_back = true;
            }
        }
        self.retitle();
        Ok(())
    }
}
