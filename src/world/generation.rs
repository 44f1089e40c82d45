//! What a world's tiles depend on besides pins, and the names by which a user chooses it.

use std::sync::Arc;

use super::WorldError;
use crate::compile::Rules;
use crate::fields::Painting;
use crate::hash::Seed;
use crate::pack::suggest;
use crate::rules::Knob;
use crate::solve::Settings;

/// It never changes: another choice makes another one.
#[derive(Clone)]
pub(super) struct Generation {
    pub rules: Rules,
    pub settings: Arc<Settings>,
}

/// The seed, the preset and the knobs, checked against some rules.
#[derive(Clone, PartialEq)]
pub(super) struct Choices {
    pub seed: Seed,
    preset: usize,
    knobs: Vec<f64>,
}

impl Choices {
    pub fn new(rules: &Rules, seed: Seed) -> Self {
        Self { seed, preset: 0, knobs: rules.knobs().iter().map(Knob::default_value).collect() }
    }

    pub fn set_preset(&mut self, rules: &Rules, name: &str) -> Result<(), WorldError> {
        let unknown = || WorldError::UnknownPreset { name: name.to_owned(), advice: suggest(name, rules.presets()) };
        self.preset = rules.presets().position(|preset| preset == name).ok_or_else(unknown)?;
        Ok(())
    }

    pub fn set_knob(&mut self, rules: &Rules, name: &str, value: f64) -> Result<(), WorldError> {
        let names = rules.knobs().iter().map(Knob::name);
        let unknown = || WorldError::UnknownKnob { name: name.to_owned(), advice: suggest(name, names.clone()) };
        let index = names.clone().position(|own| own == name).ok_or_else(unknown)?;
        let range = rules.knobs()[index].range();
        if !range.contains(&value) {
            return Err(WorldError::KnobRange { name: name.to_owned(), value, range });
        }
        self.knobs[index] = value;
        Ok(())
    }
}

impl Generation {
    pub fn new(rules: Rules, Choices { seed, preset, knobs }: Choices, painting: Painting) -> Self {
        Self { settings: Settings::new(rules.compiled(), preset, seed, knobs, painting), rules }
    }

    pub fn choices(&self) -> Choices {
        let Settings { seed, preset, knobs, .. } = &*self.settings;
        Choices { seed: seed.clone(), preset: *preset, knobs: knobs.clone() }
    }

    pub fn repainted(&self, painting: Painting) -> Self {
        Self { rules: self.rules.clone(), settings: self.settings.repainted(painting) }
    }
}
