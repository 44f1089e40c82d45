//! Opens a bundle, and describes its pack.

use serde_json::{Value, json};
use tileloom::{Cell, Rules};
use wasm_bindgen::prelude::*;

use crate::tiles::{half_named, place};
use crate::{Result, explain};

#[wasm_bindgen]
pub struct Pack(pub(crate) Rules);

#[wasm_bindgen]
impl Pack {
    #[wasm_bindgen(constructor)]
    pub fn new(bundle: Vec<u8>) -> Result<Pack> {
        tileloom::Pack::from_bundle(bundle).and_then(|pack| pack.compile()).map(Self).map_err(explain)
    }

    pub fn describe(&self) -> String {
        let rules = &self.0;
        let knobs = rules.knobs().iter().map(|knob| {
            let range = knob.range();
            json!({ "name": knob.name(), "min": range.start(), "max": range.end(), "default": knob.default_value() })
        });
        // Ids count through the layers in turn.
        let tiles = rules.layers().flat_map(|layer| {
            rules.tiles(layer).map(move |tile| {
                json!({ "name": rules.tile_name(tile), "layer": rules.layer_name(layer), "empty": rules.is_empty(tile) })
            })
        });
        json!({
            "id": rules.id(),
            "version": rules.version(),
            "license": rules.license(),
            "description": rules.description(),
            "generator": rules.generator().number(),
            "topology": rules.grid().topology(),
            "presets": Value::from_iter(rules.presets()),
            "themes": Value::from_iter(rules.themes()),
            "biomes": Value::from_iter(rules.biomes()),
            "fields": Value::from_iter(rules.fields()),
            "knobs": Value::from_iter(knobs),
            "layers": Value::from_iter(rules.layers().map(|layer| rules.layer_name(layer))),
            "tiles": Value::from_iter(tiles),
        })
        .to_string()
    }

    pub fn neighbours(&self, x: i32, y: i32, half: &str) -> Result<String> {
        Ok(Value::from_iter(self.0.grid().neighbours(Cell::new(x, y), half_named(half)?).map(place)).to_string())
    }
}
