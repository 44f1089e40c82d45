//! Builds a world, streams it and reads its tiles.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tileloom::{Cell, Chunk, Event, Executor, FocusId, Level, WorldFile};
use wasm_bindgen::prelude::*;

use crate::pack::Pack;
use crate::tiles::{TileMap, describe};
use crate::{Rect, Result, explain};

/// The work between two looks at the clock. Fewer blocks would keep closer to a budget, but share less planning.
const BLOCKS_PER_STEP: usize = 4;

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    seed: Option<String>,
    preset: Option<String>,
    #[serde(default)]
    knobs: BTreeMap<String, f64>,
    theme: Option<String>,
    level: Option<(Rect, String)>,
    pool_chunks: Option<usize>,
    #[serde(default)]
    accept_changes: bool,
}

#[wasm_bindgen]
pub struct World(pub(crate) tileloom::World);

#[wasm_bindgen]
pub struct Focus(FocusId);

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &Pack, options: &str, saved: Option<String>) -> Result<World> {
        let options: Options = serde_json::from_str(options)?;
        let mut builder = match saved {
            Some(text) => {
                let file = WorldFile::parse(text).map_err(explain)?;
                let file = if options.accept_changes { file.accepting_changes() } else { file };
                file.builder(pack.0.clone()).map_err(explain)?
            }
            None => tileloom::World::builder(pack.0.clone()),
        };
        if let Some(seed) = options.seed {
            builder = builder.seed(seed.as_str());
        }
        if let Some(preset) = options.preset {
            builder = builder.preset(preset);
        }
        for (name, value) in options.knobs {
            builder = builder.knob(name, value);
        }
        if let Some(theme) = options.theme {
            builder = builder.theme(theme);
        }
        if let Some((rect, edge)) = options.level {
            builder = builder.level(Level::new(rect.region()?, edge));
        }
        if let Some(chunks) = options.pool_chunks {
            builder = builder.pool_chunks(chunks);
        }
        builder.executor(Executor::inline(BLOCKS_PER_STEP)).build().map(Self).map_err(explain)
    }

    pub fn save(&self) -> Result<String> {
        WorldFile::to_text(&self.0, None).map_err(explain)
    }

    pub fn choices(&self) -> String {
        let world = &self.0;
        let knobs = Value::from_iter(world.knobs().map(|(knob, value)| (knob.name(), value)));
        json!({ "seed": world.seed().to_string(), "preset": world.preset(), "theme": world.theme(), "knobs": knobs })
            .to_string()
    }

    pub fn set_seed(&mut self, seed: &str) {
        self.0.set_seed(seed);
    }

    pub fn set_preset(&mut self, name: &str) -> Result<()> {
        self.0.set_preset(name).map_err(explain)
    }

    pub fn set_knob(&mut self, name: &str, value: f64) -> Result<()> {
        self.0.set_knob(name, value).map_err(explain)
    }

    pub fn set_theme(&mut self, name: &str) -> Result<()> {
        self.0.set_theme(name).map_err(explain)
    }

    pub fn add_focus(&mut self, x: i32, y: i32, radius: u32) -> Focus {
        Focus(self.0.add_focus(Cell::new(x, y), radius))
    }

    pub fn move_focus(&mut self, focus: &Focus, x: i32, y: i32) {
        self.0.move_focus(focus.0, Cell::new(x, y));
    }

    pub fn remove_focus(&mut self, focus: &Focus) {
        self.0.remove_focus(focus.0);
    }

    /// Solves a few blocks. Each event is three numbers: 0 for ready, 1 for changed or 2 for dropped, then its chunk.
    pub fn step(&mut self) -> Result<Vec<i32>> {
        let numbers = |event| match event {
            Event::Ready(chunk) => Some([0, chunk.x, chunk.y]),
            Event::Changed(chunk) => Some([1, chunk.x, chunk.y]),
            Event::Dropped(chunk) => Some([2, chunk.x, chunk.y]),
            _ => None,
        };
        Ok(self.0.update().map_err(explain)?.into_iter().filter_map(numbers).flatten().collect())
    }

    /// Leaves its events for the next step.
    pub fn settle(&mut self) -> Result<()> {
        self.0.wait_until_settled().map_err(explain)
    }

    pub fn is_settled(&self) -> bool {
        self.0.is_settled()
    }

    pub fn chunks(&self) -> String {
        Value::from_iter(self.0.chunks().map(|snapshot| json!(snapshot.chunk()))).to_string()
    }

    /// The tile ids of each layer in turn.
    pub fn planes(&self, x: i32, y: i32) -> Option<Vec<u16>> {
        let snapshot = self.0.chunk(Chunk::new(x, y))?;
        Some(Vec::from_iter(self.0.rules().layers().map(|layer| bytemuck::cast_slice(snapshot.layer(layer)))).concat())
    }

    pub fn collision_rects(&self, x: i32, y: i32) -> Result<Option<String>> {
        self.0.collision_rects(Chunk::new(x, y)).map(Rect::list).transpose()
    }

    pub fn tile(&self, x: i32, y: i32, half: &str) -> Result<Option<String>> {
        describe(self.0.rules(), self.0.tile(Cell::new(x, y)), half)
    }

    pub fn is_solid(&self, x: i32, y: i32) -> Option<bool> {
        self.0.tile(Cell::new(x, y)).map(|stack| stack.is_solid())
    }

    pub fn generate(&mut self, region: &str) -> Result<TileMap> {
        self.0.generate(Rect::parse(region)?).map(TileMap).map_err(explain)
    }
}
