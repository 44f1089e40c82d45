//! Edits the world, and lists the tiles that can be pinned.

use serde::{Deserialize, Serialize};
use tileloom::explore;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::fault::{Result, from_js, to_js};

/// What a click or a drag does.
#[derive(Deserialize, Tsify)]
pub struct Tool(
    #[tsify(type = r#"{ kind: "pin"; layer: string; tile: string } | { kind: "erase" | "road" | "river" }
    | { kind: "biome"; name: string; radius: number } | { kind: "raise"; field: string; by: number; radius: number }"#)]
    explore::Tool,
);

/// What edit mode draws over the world, in pixels from the middle of the view.
#[derive(Serialize, Tsify)]
pub struct Marks(
    #[tsify(type = r#"Record<"pins" | "misfits" | "ends" | "outline" | "leash", [number, number][]>"#)] explore::Marks,
);

/// A tile that can be pinned.
#[derive(Serialize, Tsify)]
pub struct PaletteTile {
    layer: String,
    tile: String,
    /// What it is listed as. A border has none, and nor have the other parts of a prop.
    label: Option<String>,
}

#[wasm_bindgen]
impl Viewer {
    /// Every tile, from the bottom layer up.
    pub fn palette(&self) -> Result<Vec<Ts<PaletteTile>>> {
        let rules = self.world.rules();
        let listed = |layer, tile| PaletteTile {
            layer: rules.layer_name(layer).to_owned(),
            tile: rules.tile_name(tile).to_owned(),
            label: rules.palette_name(tile).map(str::to_owned),
        };
        rules.layers().flat_map(|layer| rules.tiles(layer).map(move |tile| to_js(&listed(layer, tile)))).collect()
    }

    /// Applies one point of a click or a drag. Returns what to tell the user.
    pub fn touch(&mut self, tool: Ts<Tool>, x: f64, y: f64) -> Result<Option<String>> {
        Ok(self.editor.touch(&mut self.world, &self.pilot, &from_js(&tool)?.0, [x, y])?)
    }

    /// Ends a click or a drag, which is undone as one.
    pub fn lift(&mut self) {
        self.editor.lift(&mut self.world);
    }

    /// Returns whether there was anything to undo.
    pub fn undo(&mut self) -> Result<bool> {
        Ok(self.world.undo()?)
    }

    /// Returns whether there was anything to redo.
    pub fn redo(&mut self) -> Result<bool> {
        Ok(self.world.redo()?)
    }

    /// Grows with every edit, undo and redo.
    pub fn edition(&self) -> f64 {
        self.world.edition() as f64
    }

    /// How much it has that only a world file can hold.
    #[wasm_bindgen(js_name = editCount)]
    pub fn edit_count(&self) -> usize {
        let world = &self.world;
        let others = usize::from(world.heightmap().is_some()) + usize::from(world.level().is_some());
        world.pins().count() + world.set_tiles().count() + world.dabs().len() + world.routes().len() + others
    }

    /// What to draw over the world, with the pointer at `x` and `y` unless it is away.
    pub fn marks(&self, tool: Ts<Tool>, x: Option<f64>, y: Option<f64>) -> Result<Ts<Marks>> {
        let point = x.zip(y).and_then(|pixels| self.pilot.point_at(&self.world, pixels.into()));
        let pointed = point.map(|point| self.world.rules().grid().locate(point));
        to_js(&Marks(explore::Marks::new(&self.world, &self.pilot, &self.editor, &from_js(&tool)?.0, pointed)))
    }
}
