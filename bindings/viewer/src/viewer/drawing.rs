//! Draws the world on a `Screen`, or gives the page what it needs to draw without one.

use serde::Serialize;
use tileloom::World;
use tileloom::glam::DVec2;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::fault::{Result, to_js};
use crate::flat::Flat;
use crate::screen::Screen;

/// The pictures of a pack in the present theme.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Pictures {
    pages: Vec<AtlasPage>,
    sprites: Vec<Sprite>,
    is_pixel_art: bool,
}

/// One image of an atlas, with straight alpha.
#[derive(Serialize, Tsify)]
pub struct AtlasPage {
    size: [u32; 2],
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    rgba: Vec<u8>,
}

/// The first frame of one variant of a tile.
#[derive(Serialize, Tsify)]
pub struct Sprite {
    /// `LAYER/TILE`.
    name: String,
    page: u32,
    rect: [u32; 4],
}

fn flat<'a>(flat: &'a mut Option<Flat>, world: &World) -> Result<&'a Flat> {
    match flat {
        Some(flat) => Ok(flat),
        none => Ok(none.insert(Flat::new(world)?)),
    }
}

#[wasm_bindgen]
impl Viewer {
    /// From now on, `render` draws on this screen. With `solves`, its device runs the solver too.
    #[wasm_bindgen(js_name = showOn)]
    pub fn show_on(&mut self, screen: Screen, solves: bool) -> Result {
        if solves {
            self.world.set_gpu(Some(screen.gpu().clone()))?;
        }
        self.screen = Some(screen);
        Ok(())
    }

    /// Goes on with the CPU alone, in 2D, and keeps the choices and the edits.
    #[wasm_bindgen(js_name = leaveScreen)]
    pub fn leave_screen(&mut self) -> Result {
        self.world.set_gpu(None)?;
        // Its view has ended with the old solver.
        (self.screen, self.flat) = (None, None);
        self.pilot.show_2d(&mut self.world);
        Ok(())
    }

    /// `gpu` or `cpu`.
    pub fn solver(&self) -> String {
        self.world.solver_name().to_owned()
    }

    /// How many chunks have been solved.
    #[wasm_bindgen(js_name = chunksSolved)]
    pub fn chunks_solved(&self) -> f64 {
        self.world.stats().chunks as f64
    }

    /// Takes in what the solver has finished, and gives it more. Returns whether it has nothing left to do.
    pub fn update(&mut self) -> Result<bool> {
        self.world.update()?;
        Ok(self.world.is_settled())
    }

    /// Whether the screen's device can take another frame. It fails once that is lost.
    #[wasm_bindgen(js_name = canRender)]
    pub fn can_render(&self) -> Result<bool> {
        self.screen.as_ref().map_or(Ok(false), Screen::is_ready)
    }

    /// Draws a frame on the screen. Returns whether all that is in view is solved and painted.
    pub fn render(&mut self, seconds: f64) -> Result<bool> {
        self.screen.as_mut().map_or(Ok(false), |screen| screen.draw(&self.world, &mut self.pilot, seconds))
    }

    /// The atlas.
    pub fn pictures(&mut self) -> Result<Ts<Pictures>> {
        let atlas = &flat(&mut self.flat, &self.world)?.atlas;
        let sprite = |own: &tileloom::Sprite| Sprite {
            name: own.name.clone(),
            page: own.frames[0].page,
            rect: own.frames[0].rect,
        };
        to_js(&Pictures {
            pages: atlas.pages().iter().map(|page| AtlasPage { size: page.size, rgba: page.rgba.clone() }).collect(),
            sprites: atlas.sprites().iter().map(sprite).collect(),
            is_pixel_art: atlas.is_pixel_art(),
        })
    }

    /// The x and y of the middle of the view in the atlas's pixels, and the canvas's pixels to one of those.
    #[wasm_bindgen(js_name = flatView)]
    pub fn flat_view(&mut self) -> Result<Vec<f64>> {
        let flat = flat(&mut self.flat, &self.world)?;
        let [x, y] = flat.pixels_of(self.pilot.camera().centre());
        Ok(vec![x, y, self.pilot.camera().zoom() / flat.cell_side()])
    }

    /// Streams all that shows in a rectangle of the atlas's pixels.
    pub fn keep(&mut self, x: f64, y: f64, width: f64, height: f64) -> Result {
        flat(&mut self.flat, &self.world)?.keep(DVec2::new(x, y), DVec2::new(width, height));
        Ok(())
    }

    /// A number that rises when an edit may have changed a square. There is none until the square is solved.
    pub fn revision(&mut self, x: f64, y: f64, side: f64) -> Result<Option<f64>> {
        let chunks = flat(&mut self.flat, &self.world)?.chunks(&self.world, DVec2::new(x, y), side);
        Ok(chunks.map(|chunks| chunks.iter().map(|chunk| chunk.revision() as f64).sum()))
    }

    /// Seven numbers for each sprite in a square, in drawing order: its position among the sprites, its x and y from
    /// the square's corner, its scale, and the factors on its red, green and blue.
    pub fn items(&mut self, x: f64, y: f64, side: f64) -> Result<Vec<f32>> {
        Ok(flat(&mut self.flat, &self.world)?.items(&self.world, DVec2::new(x, y), side))
    }
}
