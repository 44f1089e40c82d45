//! Gives a pack's pictures, and the draw lists of chunks.

use serde_json::{Value, json};
use tileloom::{Cell, Chunk, DrawItem, Grid};
use wasm_bindgen::prelude::*;

use crate::tiles::place;
use crate::world::World;
use crate::{Result, explain};

#[wasm_bindgen]
pub struct Atlas(tileloom::Atlas, Grid);

#[wasm_bindgen]
impl Atlas {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &World) -> Result<Atlas> {
        Ok(Self(tileloom::Atlas::new(&world.0).map_err(explain)?, world.0.rules().grid()))
    }

    pub fn describe(&self) -> String {
        json!({
            "pageSizes": Value::from_iter(self.0.pages().iter().map(|page| page.size)),
            "sprites": self.0.sprites(),
            "cellSize": self.0.cell_size(),
            "lastPass": self.0.last_pass(),
            "pixelArt": self.0.is_pixel_art(),
        })
        .to_string()
    }

    pub fn page(&self, index: usize) -> Vec<u8> {
        self.0.pages().get(index).map_or(Vec::new(), |page| page.rgba.clone())
    }

    pub fn pixel_of(&self, x: i32, y: i32) -> Vec<f64> {
        self.0.pixel_of(Cell::new(x, y)).into()
    }

    pub fn cell_at(&self, x: f64, y: f64) -> String {
        place(self.1.locate(self.1.to_cells([x, y]))).to_string()
    }

    /// The items' sprites, passes, layers, the x and y of their cells, and the bits of their x, y, scales, feet, reds,
    /// greens and blues: twelve columns, one after the other.
    pub fn draw_list(&self, world: &World, x: i32, y: i32) -> Option<Vec<i32>> {
        let items = self.0.draw_chunk(world.0.chunk(Chunk::new(x, y))?);
        let mut columns = vec![0; 12 * items.len()];
        for (row, &DrawItem { sprite, x, y, scale, tint, pass, foot, cell, layer, .. }) in items.iter().enumerate() {
            let whole = [sprite as i32, pass.into(), layer.index() as i32, cell.x, cell.y];
            let real: [i32; 7] = bytemuck::cast([x, y, scale, foot, tint[0], tint[1], tint[2]]);
            for (column, value) in whole.into_iter().chain(real).enumerate() {
                columns[column * items.len() + row] = value;
            }
        }
        Some(columns)
    }
}
