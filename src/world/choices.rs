//! What a user chooses for a world: its seed, preset, knobs and theme.

use std::path::Path;
use std::sync::Arc;

use super::{World, WorldError};
use crate::hash::Seed;
use crate::pack::suggest;
use crate::rules::{Knob, Rules, Theme};
use crate::solve::Settings;

pub(super) fn find_preset(rules: &Rules, name: &str) -> Result<usize, WorldError> {
    let unknown = || WorldError::UnknownPreset { name: name.to_owned(), advice: suggest(name, rules.presets()) };
    rules.presets().position(|preset| preset == name).ok_or_else(unknown)
}

/// Sets one of the `values` of the pack's knobs.
pub(super) fn turn(rules: &Rules, values: &mut [f64], name: &str, value: f64) -> Result<(), WorldError> {
    let names = rules.knobs().iter().map(Knob::name);
    let unknown = || WorldError::UnknownKnob { name: name.to_owned(), advice: suggest(name, names.clone()) };
    let index = names.clone().position(|own| own == name).ok_or_else(unknown)?;
    let range = rules.knobs()[index].range();
    if !range.contains(&value) {
        return Err(WorldError::KnobRange { name: name.to_owned(), value, range });
    }
    values[index] = value;
    Ok(())
}

impl World {
    /// Its seed.
    pub fn seed(&self) -> &Seed {
        &self.settings.seed
    }

    /// Its preset's name.
    pub fn preset(&self) -> &str {
        &self.settings.preset().name
    }

    /// Each of [`Rules::knobs`] with its value.
    pub fn knobs(&self) -> impl ExactSizeIterator<Item = (&Knob, f64)> {
        self.rules().knobs().iter().zip(self.settings.knobs.iter().copied())
    }

    /// Its theme's name. A pack need not have any.
    pub fn theme(&self) -> Option<&str> {
        (!self.themes.is_empty()).then_some(&self.theme.name)
    }

    /// The names of the pack's themes, then of those loaded from folders.
    pub fn themes(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.themes.iter().map(|theme| theme.name.as_str())
    }

    /// Becomes the world of another seed. Every chunk despawns at once.
    pub fn set_seed(&mut self, seed: impl Into<Seed>) {
        self.reconfigure(self.settings.preset, seed.into(), self.settings.knobs.clone());
    }

    /// Becomes the world of another preset. Every chunk despawns at once.
    pub fn set_preset(&mut self, name: &str) -> Result<(), WorldError> {
        self.reconfigure(find_preset(self.rules(), name)?, self.seed().clone(), self.settings.knobs.clone());
        Ok(())
    }

    /// Becomes the world with one of [`Rules::knobs`] at another value. Every chunk despawns at once.
    pub fn set_knob(&mut self, name: &str, value: f64) -> Result<(), WorldError> {
        let mut knobs = self.settings.knobs.clone();
        turn(self.rules(), &mut knobs, name, value)?;
        self.reconfigure(self.settings.preset, self.seed().clone(), knobs);
        Ok(())
    }

    /// Changes how the world is drawn, and solves nothing again. This takes one of
    /// [`themes`](Self::themes), or a folder with a `theme.toml`, whose theme then joins that list.
    pub fn set_theme(&mut self, name_or_path: impl AsRef<Path>) -> Result<(), WorldError> {
        let path = name_or_path.as_ref();
        if let Some(theme) = self.themes.iter().find(|theme| path.as_os_str() == theme.name.as_str()) {
            self.theme = theme.clone();
        } else if path.exists() {
            self.theme = Arc::new(Theme::load(path, &self.rules().0)?);
            self.theme_folders.insert(self.theme.name.clone(), path.to_owned());
            match self.themes.iter_mut().find(|theme| theme.name == self.theme.name) {
                Some(namesake) => *namesake = self.theme.clone(),
                None => self.themes.push(self.theme.clone()),
            }
        } else {
            let name = path.display().to_string();
            return Err(WorldError::UnknownTheme { advice: suggest(&name, self.themes()), name });
        }
        Ok(())
    }

    /// The folder that its theme was loaded from, unless it is one of the pack's.
    #[cfg(feature = "save")]
    pub(crate) fn theme_folder(&self) -> Option<&Path> {
        self.theme_folders.get(&self.theme.name).map(|path| &**path)
    }

    /// Takes over another world's seed and edits, and those of its other choices that this one's pack also offers.
    #[cfg(feature = "viewer")]
    pub(crate) fn adopt_choices(&mut self, other: &Self) {
        self.replace_settings(self.settings.repainted(other.settings.painting.clone()));
        (self.mending.pins, self.history, self.store.edition) =
            (other.mending.pins.clone(), other.history.clone(), other.edition());
        // A theme that no longer loads leaves the pack's own.
        let _ = other.theme_folder().map(|folder| self.set_theme(folder));
        let mut knobs = self.settings.knobs.clone();
        // A knob that was never turned follows the pack's default. One that no longer fits is left out.
        for (knob, value) in other.knobs().filter(|(knob, value)| *value != knob.default_value()) {
            let _ = turn(self.rules(), &mut knobs, knob.name(), value);
        }
        self.reconfigure(
            find_preset(self.rules(), other.preset()).unwrap_or(self.settings.preset),
            other.seed().clone(),
            knobs,
        );
        if let Some(theme) = self.themes.iter().find(|theme| Some(theme.name.as_str()) == other.theme()) {
            self.theme = theme.clone();
        }
    }

    fn reconfigure(&mut self, preset: usize, seed: Seed, knobs: Vec<f64>) {
        if (preset, &seed, &knobs) != (self.settings.preset, self.seed(), &self.settings.knobs) {
            self.replace_settings(Settings::new(self.rules(), preset, seed, knobs, self.settings.painting.clone()));
            self.store.clear();
        }
    }

    pub(super) fn replace_settings(&mut self, settings: Arc<Settings>) {
        self.settings = settings;
        self.planner.clear();
        self.mending.misfits.clear();
        self.fallbacks.clear();
        self.foci.changed = true;
    }
}
