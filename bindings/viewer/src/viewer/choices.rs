//! Lists and changes what a user chooses: the seed, the preset, the knobs and the theme.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::fault::{Result, to_js};
use crate::recipe::no_files;

/// What a pack offers, and what is chosen.
#[derive(Serialize, Tsify)]
pub struct Choices {
    description: String,
    generator: u32,
    seed: String,
    preset: String,
    presets: Vec<String>,
    theme: Option<String>,
    themes: Vec<String>,
    knobs: Vec<Knob>,
    biomes: Vec<String>,
    fields: Vec<String>,
}

/// A number that a user can set.
#[derive(Serialize, Tsify)]
pub struct Knob {
    name: String,
    value: f64,
    default: f64,
    min: f64,
    max: f64,
}

#[wasm_bindgen]
impl Viewer {
    /// What its pack offers, and what is chosen.
    pub fn choices(&self) -> Result<Ts<Choices>> {
        let (world, rules) = (&self.world, self.world.rules());
        let knobs = world.knobs().map(|(knob, value)| {
            let (min, max) = knob.range().into_inner();
            Knob { name: knob.name().to_owned(), value, default: knob.default_value(), min, max }
        });
        to_js(&Choices {
            description: rules.description().to_owned(),
            generator: world.generator().number() as u32,
            seed: world.seed().to_string(),
            preset: world.preset().to_owned(),
            presets: rules.presets().map(str::to_owned).collect(),
            theme: world.theme().map(str::to_owned),
            themes: world.themes().map(str::to_owned).collect(),
            knobs: knobs.collect(),
            biomes: rules.biomes().map(str::to_owned).collect(),
            fields: rules.fields().map(str::to_owned).collect(),
        })
    }

    /// A number or any text.
    #[wasm_bindgen(js_name = setSeed)]
    pub fn set_seed(&mut self, seed: &str) {
        self.world.set_seed(seed);
    }

    /// One of its pack's.
    #[wasm_bindgen(js_name = setPreset)]
    pub fn set_preset(&mut self, name: &str) -> Result {
        Ok(self.world.set_preset(name)?)
    }

    /// The value must lie in the knob's range.
    #[wasm_bindgen(js_name = setKnob)]
    pub fn set_knob(&mut self, name: &str, value: f64) -> Result {
        Ok(self.world.set_knob(name, value)?)
    }

    /// One of its pack's. The atlas is then another.
    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(&mut self, name: &str) -> Result {
        self.world.set_theme_from(&no_files(), name)?;
        self.flat = None;
        Ok(())
    }
}
