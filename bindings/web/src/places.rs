//! A world's methods for where things are.

use serde_json::{Value, json};
use tileloom::{Cell, Site, Way};
use wasm_bindgen::prelude::*;

use crate::world::World;
use crate::{Rect, Result, explain};

#[wasm_bindgen]
impl World {
    pub fn biome(&self, x: i32, y: i32) -> Option<String> {
        self.0.biome(Cell::new(x, y)).map(str::to_owned)
    }

    pub fn field(&self, name: &str, x: i32, y: i32) -> Option<f64> {
        self.0.field(name, Cell::new(x, y))
    }

    pub fn sites(&self, region: &str) -> Result<String> {
        self.0.sites(Rect::parse(region)?).map(list_sites).map_err(explain)
    }

    pub fn roads(&self, region: &str) -> Result<String> {
        self.0.roads(Rect::parse(region)?).map(list_ways).map_err(explain)
    }

    pub fn rivers(&self, region: &str) -> Result<String> {
        self.0.rivers(Rect::parse(region)?).map(list_ways).map_err(explain)
    }

    pub fn nearest_sites(&self, kind: &str, x: i32, y: i32, count: usize) -> Result<String> {
        self.0.nearest_sites(kind, Cell::new(x, y), count).map(list_sites).map_err(explain)
    }

    pub fn nearest_biome(&self, name: &str, x: i32, y: i32) -> Result<Option<String>> {
        Ok(self.0.nearest_biome(name, Cell::new(x, y)).map_err(explain)?.map(|cell| point(cell).to_string()))
    }

    pub fn spawn_and_exit(&self) -> Option<String> {
        self.0.spawn_and_exit().map(|[spawn, exit]| json!({ "spawn": point(spawn), "exit": point(exit) }).to_string())
    }
}

fn point(cell: Cell) -> Value {
    json!({ "x": cell.x, "y": cell.y })
}

fn list_sites(sites: Vec<Site>) -> String {
    let describe = |Site { id, kind, cell, radius, .. }| json!({ "id": id.to_string(), "kind": kind, "x": cell.x, "y": cell.y, "radius": radius });
    Value::from_iter(sites.into_iter().map(describe)).to_string()
}

fn list_ways(ways: Vec<Way>) -> String {
    let describe = |Way { id, points, sites, .. }| {
        let sites = Value::from_iter(sites.iter().map(ToString::to_string));
        json!({ "id": id.to_string(), "points": points, "sites": sites })
    };
    Value::from_iter(ways.into_iter().map(describe)).to_string()
}
