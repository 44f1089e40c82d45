//! Moves the view, in 2D and in 3D.

use serde::{Deserialize, Serialize};
use tileloom::explore::{self, Perspective};
use tileloom::{Camera, Region, Scene};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Viewer;
use crate::fault::{Fault, Result, from_js, to_js};

/// Without WebGPU there is no overview, so each cell in view takes its sprites. This is in CSS pixels to a cell.
const LEAST_FLAT_ZOOM: f64 = 4.0;

/// Where the camera looks.
#[derive(Serialize, Deserialize, Tsify)]
pub struct View {
    /// The point in the middle, in cells.
    at: [f64; 2],
    /// CSS pixels to a cell, so that a link shows as much on any screen.
    zoom: f64,
    /// Left out, it is in 3D if its pack is a kit, or if it has any of the next three.
    #[serde(default, rename = "is3d", skip_serializing_if = "Option::is_none")]
    is_3d: Option<bool>,
    /// These three are as on the command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heading: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tilt: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    distance: Option<f64>,
}

/// The keys that are down, each axis from -1 to 1: right, down and inward.
#[derive(Deserialize, Tsify)]
pub struct Keys(
    #[tsify(type = "{ wasd: [number, number]; arrows: [number, number]; zoom: number; isFast: boolean }")]
    explore::Keys,
);

#[wasm_bindgen]
impl Viewer {
    /// Takes the canvas's size, and its pixels to a CSS pixel.
    pub fn resize(&mut self, width: u32, height: u32, density: f64) {
        let factor = density / self.pilot.density;
        self.pilot.size = [width.max(1), height.max(1)];
        self.pilot.density = density;
        self.pilot.least_zoom = if self.screen.is_some() { Camera::MIN_ZOOM } else { LEAST_FLAT_ZOOM * density };
        if self.pilot.camera_3d().is_none() {
            self.zoom_by(factor, 0.0, 0.0);
        }
    }

    /// Where the camera looks.
    pub fn view(&self) -> Result<Ts<View>> {
        let camera = self.pilot.camera();
        let Perspective { is_3d, heading, tilt, distance, .. } = self.pilot.perspective();
        let is_chosen = self.screen.is_some() && Perspective::default().is_3d_for(self.world.rules());
        let is_3d = is_3d.filter(|&is_3d| is_3d || is_chosen);
        to_js(&View { at: camera.centre(), zoom: camera.zoom() / self.pilot.density, is_3d, heading, tilt, distance })
    }

    /// Numbers past the camera's limits are kept within them. If a view cannot be shown in 3D, it is shown in 2D, and
    /// this returns why.
    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&mut self, view: Ts<View>) -> Result<Option<String>> {
        let view = from_js(&view)?;
        self.pilot.show_2d(&mut self.world);
        self.zoom_by(view.zoom * self.pilot.density / self.pilot.camera().zoom(), 0.0, 0.0);
        self.pilot.look_at(&self.world, view.at);
        let mut perspective = Perspective::default();
        perspective.is_3d = view.is_3d;
        perspective.heading = view.heading;
        perspective.tilt = view.tilt;
        perspective.distance = view.distance;
        if !perspective.is_3d_for(self.world.rules()) {
            return Ok(None);
        }
        let shown = self.scene().map(|scene| self.pilot.show_3d(&mut self.world, scene, perspective));
        Ok(shown.err().map(|Fault(why)| why))
    }

    /// Tilts up into 3D, or back down into 2D. If it cannot, it returns why.
    #[wasm_bindgen(js_name = switchView)]
    pub fn switch_view(&mut self) -> Option<String> {
        if self.pilot.is_3d() {
            self.pilot.lie_down();
            return None;
        }
        self.scene().map(|scene| self.pilot.stand_up(&mut self.world, scene)).err().map(|Fault(why)| why)
    }

    /// Whether it is in 3D, and not on its way back.
    #[wasm_bindgen(js_name = is3d)]
    pub fn is_3d(&self) -> bool {
        self.pilot.is_3d()
    }

    /// Starts or ends a walk, in 3D.
    #[wasm_bindgen(js_name = toggleWalking)]
    pub fn toggle_walking(&mut self) {
        self.pilot.toggle_walking();
    }

    /// Whether it is on foot.
    #[wasm_bindgen(js_name = isWalking)]
    pub fn is_walking(&self) -> bool {
        self.pilot.is_walking()
    }

    /// Moves on by `seconds`, with the pointer at `x` and `y` unless it is away. Returns what to tell the user.
    pub fn steer(&mut self, keys: Ts<Keys>, seconds: f64, x: Option<f64>, y: Option<f64>) -> Result<Option<String>> {
        Ok(self.pilot.steer(&mut self.world, from_js(&keys)?.0, x.zip(y).map(Into::into), seconds))
    }

    /// Takes the land under some pixels to others. On foot, it looks around instead.
    pub fn drag(&mut self, from_x: f64, from_y: f64, to_x: f64, to_y: f64) {
        self.pilot.drag(&self.world, [from_x, from_y], [to_x, to_y]);
    }

    /// Turns a 3D view as the mouse does that moves right and down by pixels.
    pub fn look(&mut self, x: f64, y: f64) {
        self.pilot.look([x, y]);
    }

    /// Turns a 3D view to the right.
    pub fn turn(&mut self, degrees: f64) {
        self.pilot.turn([degrees, 0.0]);
    }

    /// Zooms in by notches of the wheel, as it is steered.
    pub fn roll(&mut self, notches: f64) {
        self.pilot.roll(notches);
    }

    /// Multiplies the zoom, and keeps the point at `x` and `y` still.
    #[wasm_bindgen(js_name = zoomBy)]
    pub fn zoom_by(&mut self, factor: f64, x: f64, y: f64) {
        self.pilot.zoom_by(&self.world, factor, [x, y]);
    }

    /// Jumps to the next village or other site, and says what it found.
    pub fn jump(&mut self) -> String {
        self.pilot.jump(&self.world)
    }

    /// The x, y, width and height of the cells in the 2D view, cut to `most_side` around the middle.
    #[wasm_bindgen(js_name = regionInView)]
    pub fn region_in_view(&self, most_side: u32) -> Vec<f64> {
        let camera = self.pilot.camera();
        let ([x, y], middle) = (self.pilot.size.map(|side| f64::from(side) / 2.0), camera.centre_cell());
        let [a, b] = [[x, y], [x, -y]].map(|corner| camera.cell_at(corner));
        let reach = |a: i32, b: i32, middle: i32| {
            a.abs_diff(middle).max(b.abs_diff(middle)).min(most_side.saturating_sub(1) / 2)
        };
        let region = Region::around(middle, [reach(a.x, b.x, middle.x), reach(a.y, b.y, middle.y)]);
        vec![region.first().x.into(), region.first().y.into(), region.width().into(), region.height().into()]
    }
}

impl Viewer {
    fn scene(&mut self) -> Result<Scene> {
        let screen = self.screen.as_mut().ok_or_else(|| Fault::new("3D needs WebGPU, and this is Canvas 2D"))?;
        Ok(screen.renderer(&self.world)?.scene(&self.world)?.clone())
    }
}
