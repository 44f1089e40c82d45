//! Tells what stands in a cell, and holds generated regions.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tileloom::{Cell, Half, Map, Property, Rules, Stack};
use wasm_bindgen::prelude::*;

use crate::{Rect, Result};

const HALVES: [(&str, Half); 3] = [("whole", Half::Whole), ("down", Half::Down), ("up", Half::Up)];

pub fn half_named(name: &str) -> Result<Half> {
    let found = HALVES.iter().find(|(own, _)| *own == name).map(|&(_, half)| half);
    found.ok_or_else(|| JsError::new(&format!("`half` cannot be `{name}`; it is `whole`, `down` or `up`")))
}

pub fn place((cell, half): (Cell, Half)) -> Value {
    let name = HALVES.iter().find(|(_, own)| *own == half).map(|(name, _)| name);
    json!({ "x": cell.x, "y": cell.y, "half": name })
}

pub fn describe(rules: &Rules, stack: Option<Stack>, half: &str) -> Result<Option<String>> {
    let half = half_named(half)?;
    let Some(stack) = stack.map(|stack| stack.half(half)) else { return Ok(None) };
    let mut resources = BTreeMap::<_, f64>::new();
    for (name, amount) in stack.resources() {
        *resources.entry(name).or_default() += amount;
    }
    // Higher tiles come later, so they overrule.
    let properties = stack.tiles().flat_map(|tile| &rules.gameplay(tile).properties);
    let description = json!({
        "ids": Value::from_iter(stack.tiles().map(|tile| tile.index())),
        "names": Value::from_iter(stack.names()),
        "objects": Value::from_iter(stack.objects().map(|tile| tile.index())),
        "terrain": stack.terrain(),
        "biome": stack.biome(),
        "stamp": stack.stamp(),
        "solid": stack.is_solid(),
        "cost": stack.cost(),
        "visibility": stack.visibility(),
        "tags": Value::from_iter(stack.tags()),
        "resources": resources,
        "properties": Value::from_iter(properties.map(|(name, value)| (name, property(value)))),
    });
    Ok(Some(description.to_string()))
}

fn property(value: &Property) -> Value {
    match value {
        Property::Flag(flag) => json!(flag),
        Property::Integer(integer) => json!(integer),
        Property::Number(number) => json!(number),
        Property::Text(text) => json!(text),
        _ => Value::Null,
    }
}

#[wasm_bindgen]
pub struct TileMap(pub(crate) Map);

#[wasm_bindgen]
impl TileMap {
    /// The tile ids of each layer in turn.
    pub fn planes(&self) -> Vec<u16> {
        Vec::from_iter(self.0.rules().layers().map(|layer| bytemuck::cast_slice(self.0.layer(layer)))).concat()
    }

    pub fn tile(&self, x: i32, y: i32, half: &str) -> Result<Option<String>> {
        describe(self.0.rules(), self.0.tile(Cell::new(x, y)), half)
    }

    pub fn collision_rects(&self) -> Result<String> {
        Rect::list(self.0.collision_rects())
    }
}
