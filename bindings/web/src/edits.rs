//! A world's methods for edits.

use serde_json::{Value, json};
use tileloom::{Brush, Cell, Dab, Misfit, Route};
use wasm_bindgen::prelude::*;

use crate::world::World;
use crate::{Result, explain};

#[wasm_bindgen]
impl World {
    pub fn set(&mut self, x: i32, y: i32, tile: &str) -> Result<()> {
        self.0.set(Cell::new(x, y), tile).map_err(explain)
    }

    pub fn unset(&mut self, x: i32, y: i32) -> bool {
        self.0.unset(Cell::new(x, y))
    }

    pub fn pin(&mut self, x: i32, y: i32, tile: &str) -> Result<()> {
        self.0.pin(Cell::new(x, y), tile).map_err(explain)
    }

    pub fn unpin(&mut self, x: i32, y: i32) -> Result<bool> {
        self.0.unpin(Cell::new(x, y)).map_err(explain)
    }

    pub fn queue_pin(&mut self, x: i32, y: i32, tile: &str) -> Result<()> {
        self.0.queue_pin(Cell::new(x, y), tile).map_err(explain)
    }

    pub fn take_refused_pins(&mut self) -> String {
        list_misfits(self.0.take_refused_pins())
    }

    pub fn misfits(&self) -> String {
        list_misfits(self.0.misfits())
    }

    /// Paints the biome of this name or, with `by`, raises that field.
    pub fn paint(&mut self, x: i32, y: i32, radius: u32, name: String, by: Option<f64>) -> Result<()> {
        let brush = match by {
            Some(by) => Brush::Raise { field: name, by },
            None => Brush::Biome(name),
        };
        self.0.paint(Dab::new(Cell::new(x, y), radius, brush)).map_err(explain)
    }

    pub fn add_route(&mut self, kind: &str, x: i32, y: i32, to_x: i32, to_y: i32, tile: Option<String>) -> Result<()> {
        let kind = kind.parse().map_err(|advice| JsError::new(&format!("{advice}, not a `{kind}`")))?;
        let mut route = Route::new(Cell::new(x, y), Cell::new(to_x, to_y), kind);
        route.tile = tile;
        self.0.add_route(route).map_err(explain)
    }

    pub fn undo(&mut self) -> Result<bool> {
        self.0.undo().map_err(explain)
    }

    pub fn redo(&mut self) -> Result<bool> {
        self.0.redo().map_err(explain)
    }

    pub fn group_edits(&mut self, grouped: bool) {
        self.0.group_edits(grouped);
    }

    pub fn edition(&self) -> f64 {
        self.0.edition() as f64
    }
}

fn list_misfits(misfits: Vec<Misfit>) -> String {
    let describe = |misfit: &Misfit| {
        let cell = misfit.cell().unwrap_or_default();
        json!({ "x": cell.x, "y": cell.y, "message": misfit.to_string() })
    };
    Value::from_iter(misfits.iter().map(describe)).to_string()
}
