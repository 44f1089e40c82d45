//! A world's methods for what a user chooses: its seed, preset, knobs and theme.

use std::path::Path;

use super::generation::{Choices, Generation};
use super::{World, WorldError};
use crate::files::Files;
use crate::generator::Generator;
use crate::hash::Seed;
use crate::rules::Knob;

/// Choices.
impl World {
    /// The version of the algorithms that make its tiles. It is fixed when the world is built.
    pub fn generator(&self) -> Generator {
        self.settings().rules.generator
    }

    /// The seed that it was built with, or that [`set_seed`](Self::set_seed) gave it.
    pub fn seed(&self) -> &Seed {
        &self.settings().seed
    }

    /// Which of [`Rules::presets`](crate::Rules::presets) it has.
    pub fn preset(&self) -> &str {
        &self.settings().preset().name
    }

    /// Each of [`Rules::knobs`](crate::Rules::knobs) with its value.
    pub fn knobs(&self) -> impl ExactSizeIterator<Item = (&Knob, f64)> {
        self.rules().knobs().iter().zip(self.settings().knobs.iter().copied())
    }

    /// The name of the theme that it is drawn in. A pack need not have any.
    pub fn theme(&self) -> Option<&str> {
        self.themes.chosen_name()
    }

    /// The names of the pack's themes, then of those loaded from folders.
    pub fn themes(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.themes.names()
    }

    /// Becomes the world of another seed, and keeps its edits. Every chunk despawns at once, and the foci then load
    /// the new world.
    pub fn set_seed(&mut self, seed: impl Into<Seed>) {
        let mut choices = self.generation.choices();
        choices.seed = seed.into();
        self.choose(choices);
    }

    /// Becomes the world of another preset, as [`set_seed`](Self::set_seed) does.
    pub fn set_preset(&mut self, name: &str) -> Result<(), WorldError> {
        let mut choices = self.generation.choices();
        choices.set_preset(self.rules(), name)?;
        self.choose(choices);
        Ok(())
    }

    /// Becomes the world with one knob at another value, as [`set_seed`](Self::set_seed) does.
    /// The value must lie in the knob's [range](Knob::range).
    pub fn set_knob(&mut self, name: &str, value: f64) -> Result<(), WorldError> {
        let mut choices = self.generation.choices();
        choices.set_knob(self.rules(), name, value)?;
        self.choose(choices);
        Ok(())
    }

    /// Changes how the world is drawn from the next frame or export, and solves nothing again. This takes one of
    /// [`themes`](Self::themes), or a folder with a `theme.toml`, whose theme then joins that list.
    pub fn set_theme(&mut self, name_or_path: impl AsRef<Path>) -> Result<(), WorldError> {
        self.set_theme_from(&Files::disk(), name_or_path)
    }

    /// Like [`set_theme`](Self::set_theme), with the folder in any [`Files`].
    pub fn set_theme_from(&mut self, files: &Files, name_or_path: impl AsRef<Path>) -> Result<(), WorldError> {
        self.themes.choose(&self.generation.rules, files, name_or_path.as_ref())
    }

    /// Takes over another world's seed and edits, and those of its other choices that this one's pack also offers.
    /// It gets the other's grown meshes too. This one has not streamed yet.
    #[cfg(feature = "viewer")]
    pub(crate) fn adopt_choices(&mut self, other: &Self) {
        self.rules().grown.adopt(&other.rules().grown);
        let (rules, mut choices) = (self.rules().clone(), self.generation.choices());
        choices.seed = other.seed().clone();
        // What no longer fits, or no longer loads, is left as this world has it.
        _ = choices.set_preset(&rules, other.preset());
        // A knob that was never turned follows the pack's default.
        for (knob, value) in other.knobs().filter(|(knob, value)| *value != knob.default_value()) {
            _ = choices.set_knob(&rules, knob.name(), value);
        }
        let theme = &other.themes.chosen;
        if let Some(folder) = &theme.folder {
            _ = self.set_theme_from(&theme.source.files, folder);
        }
        if let Some(name) = other.theme() {
            _ = self.set_theme_from(&Files::none(), name);
        }
        self.edit_log = other.edit_log.clone();
        self.pin_queue.waiting = other.pin_queue.waiting.clone();
        self.replace_generation(Generation::new(rules, choices, other.settings().painting.clone()));
    }

    fn choose(&mut self, choices: Choices) {
        if choices != self.generation.choices() {
            self.replace_generation(Generation::new(self.rules().clone(), choices, self.settings().painting.clone()));
            self.streaming.clear();
        }
    }
}
