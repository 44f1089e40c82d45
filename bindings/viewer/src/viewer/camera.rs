//! Moves the camera. No other module changes it.

use serde::{Deserialize, Serialize};
use tileloom::{Half, Region};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::fault::{Result, from_js, to_js};

/// Without WebGPU there is no overview, so each cell in view takes its sprites. This is in CSS pixels to a cell.
const LEAST_FLAT_ZOOM: f64 = 4.0;

/// Where the camera looks.
#[derive(Serialize, Deserialize, Tsify)]
pub struct View {
    /// The point in the middle, in cells.
    at: [f64; 2],
    /// CSS pixels to a cell, so that a link shows as much on any screen.
    zoom: f64,
}

#[wasm_bindgen]
impl Viewer {
    /// Takes the canvas's size, and its pixels to a CSS pixel.
    pub fn resize(&mut self, width: u32, height: u32, density: f64) {
        let factor = density / self.density;
        (self.size, self.density) = ([width.max(1), height.max(1)], density);
        if factor != 1.0 {
            self.zoom_by(factor, 0.0, 0.0);
        }
    }

    /// Where the camera looks.
    pub fn view(&self) -> Result<Ts<View>> {
        to_js(&View { at: self.camera.centre(), zoom: self.camera.zoom() / self.density })
    }

    /// Numbers past the camera's limits are kept within them.
    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&mut self, view: Ts<View>) -> Result {
        let View { at, zoom } = from_js(&view)?;
        self.zoom_by(zoom * self.density / self.camera.zoom(), 0.0, 0.0);
        self.camera.look_at(at);
        Ok(())
    }

    /// Moves right and down by pixels.
    pub fn pan(&mut self, x: f64, y: f64) {
        self.camera.pan([x, y]);
    }

    /// Multiplies the zoom, and keeps the point at `x` and `y` still.
    #[wasm_bindgen(js_name = zoomBy)]
    pub fn zoom_by(&mut self, factor: f64, x: f64, y: f64) {
        let least = if self.screen.is_some() { 0.0 } else { LEAST_FLAT_ZOOM * self.density / self.camera.zoom() };
        self.camera.zoom_by(factor.max(least), [x, y]);
    }

    /// Jumps to the next village or other site, and says what it found.
    pub fn jump(&mut self) -> String {
        let Some(site) = self.tour.next(&self.world, self.camera.centre_cell()) else {
            return "there is no village or other site near here".to_owned();
        };
        self.camera.look_at(self.world.rules().grid().middle(site.cell, Half::Whole));
        format!("{} at {}", site.kind.replace('_', " "), site.cell)
    }

    /// The x, y, width and height of the cells in view, cut to `most_side` around the middle.
    #[wasm_bindgen(js_name = regionInView)]
    pub fn region_in_view(&self, most_side: u32) -> Vec<f64> {
        let ([x, y], middle) = (self.size.map(|side| f64::from(side) / 2.0), self.camera.centre_cell());
        let [a, b] = [[x, y], [x, -y]].map(|corner| self.camera.cell_at(corner));
        let reach = |a: i32, b: i32, middle: i32| {
            a.abs_diff(middle).max(b.abs_diff(middle)).min(most_side.saturating_sub(1) / 2)
        };
        let region = Region::around(middle, [reach(a.x, b.x, middle.x), reach(a.y, b.y, middle.y)]);
        vec![region.first().x.into(), region.first().y.into(), region.width().into(), region.height().into()]
    }
}
