//! Tells what stands in a cell.

use serde::Serialize;
use tileloom::Cell;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::fault::{Result, to_js};

/// What stands in a cell.
#[derive(Serialize, Tsify)]
pub struct Stack {
    biome: Option<String>,
    terrain: String,
    objects: Vec<String>,
    /// The id and the name of the tile in each layer, from the bottom up.
    tiles: Vec<(usize, String)>,
}

#[wasm_bindgen]
impl Viewer {
    /// The x and y of the cell at some pixels. There is none in the sky.
    #[wasm_bindgen(js_name = cellAt)]
    pub fn cell_at(&self, x: f64, y: f64) -> Option<Vec<i32>> {
        let (cell, _) = self.world.rules().grid().locate(self.pilot.point_at(&self.world, [x, y])?);
        Some(vec![cell.x, cell.y])
    }

    /// Has later updates make the cells around one readable, in place of those that were watched before.
    pub fn watch(&mut self, x: i32, y: i32, radius: u32) {
        let Ok(cell) = Cell::checked(x.into(), y.into()) else { return };
        match self.watched {
            Some((focus, own)) if own == radius => self.world.move_focus(focus, cell),
            before => {
                if let Some((focus, _)) = before {
                    self.world.remove_focus(focus);
                }
                self.watched = Some((self.world.add_focus(cell, radius), radius));
            }
        }
    }

    /// What stands in a cell, if it is readable.
    pub fn stack(&self, x: i32, y: i32) -> Result<Option<Ts<Stack>>> {
        let Some(stack) = self.world.tile(Cell::new(x, y)) else { return Ok(None) };
        let name = |tile| self.world.rules().tile_name(tile).to_owned();
        to_js(&Stack {
            biome: stack.biome().map(str::to_owned),
            terrain: stack.terrain().to_owned(),
            objects: stack.objects().map(name).collect(),
            tiles: stack.tiles().map(|tile| (tile.index(), name(tile))).collect(),
        })
        .map(Some)
    }
}
