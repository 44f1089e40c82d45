//! The world that the page shows. Its methods are in `camera`, `choices`, `drawing`, `edits` and `reading`.

mod camera;
mod choices;
mod drawing;
mod edits;
mod reading;

use tileloom::explore::{Editor, Pilot};
use tileloom::{Camera, Cell, Executor, FocusId, Viewpoint, World, WorldFile};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::fault::{Result, from_js};
use crate::flat::Flat;
use crate::recipe::{Prepared, Recipe};
use crate::screen::Screen;

/// The CPU solves this many blocks in an update, and the page updates for as long as its frame allows.
const BLOCKS_PER_UPDATE: usize = 2;
/// In CSS pixels to a cell.
const DEFAULT_ZOOM: f64 = 20.0;

/// A world and a camera. The CPU solves it until it is shown on a `Screen`.
///
/// Pixels are those of the canvas, and count right and down from its middle.
#[wasm_bindgen]
pub struct Viewer {
    world: World,
    /// Its density is the canvas's pixels to a CSS pixel.
    pilot: Pilot,
    screen: Option<Screen>,
    /// Made when it is first needed, for each theme.
    flat: Option<Flat>,
    editor: Editor,
    /// Keeps some cells readable, with its radius.
    watched: Option<(FocusId, u32)>,
    warning: Option<String>,
}

#[wasm_bindgen]
impl Viewer {
    /// Builds the world, and solves nothing yet.
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: Ts<Recipe>) -> Result<Viewer> {
        let Prepared { builder, view, warning } = from_js(&recipe)?.prepare()?;
        let world = builder.executor(Executor::inline(BLOCKS_PER_UPDATE)).build()?;
        let mut camera = Camera::for_world(&world, Cell::new(0, 0), view.map_or(DEFAULT_ZOOM, |view| view.zoom));
        camera.look_at(view.map_or([0.0; 2], |view| view.centre));
        Ok(Self {
            pilot: Pilot::new(&world, camera, [1; 2]),
            world,
            screen: None,
            flat: None,
            editor: Editor::default(),
            watched: None,
            warning,
        })
    }

    /// Why the world may differ from the one in its world file.
    pub fn warning(&self) -> Option<String> {
        self.warning.clone()
    }

    /// The text of its world file.
    #[wasm_bindgen(js_name = worldFile)]
    pub fn world_file(&self, with_view: bool) -> Result<String> {
        let camera = self.pilot.camera();
        let view = Viewpoint::new(camera.centre(), camera.zoom() / self.pilot.density);
        Ok(WorldFile::to_text(&self.world, with_view.then_some(view))?)
    }
}
