//! Shades the ground by a field, with a brightness for each corner. `shaders/render/paint.wgsl` does the same on a
//! device. Tiles never depend on it.

use crate::appearance::Shading;
use crate::fields::{NODE_STEP, Probe};
use crate::grid::{Cell, Region};
use crate::solve::Settings;

/// What a shade of 1 adds to the factor on red, green and blue: light is warm and shadow is cool.
pub(crate) const SHADE_COLOR: [f32; 3] = [1.2, 1.0, 0.72];
/// The most that a slope can add or take away.
pub(crate) const MOST_RELIEF: f32 = 0.22;

const STEP: i32 = NODE_STEP as i32;

/// The shade over a region.
pub(super) struct Shades<'a> {
    shading: &'a Shading,
    first: Cell,
    across: usize,
    /// The field at nodes, with a border for slopes.
    nodes: Vec<f32>,
}

impl<'a> Shades<'a> {
    pub fn new(shading: &'a Shading, settings: &Settings, region: Region) -> Self {
        let first = Cell::new(region.first().x & -STEP, region.first().y & -STEP).offset(-STEP, -STEP);
        let [across, down] = [region.width(), region.height()].map(|cells| cells as usize / NODE_STEP + 5);
        let mut probe = Probe::default();
        let node = |index: usize| {
            let cell = first.offset((index % across) as i32 * STEP, (index / across) as i32 * STEP);
            probe.node(&settings.fields, shading.field, cell) as f32
        };
        Self { shading, first, across, nodes: (0..across * down).map(node).collect() }
    }

    /// At a cell's top left corner. The cell may lie one past the region's end.
    pub fn at(&self, cell: Cell) -> f32 {
        let (x, y) = ((cell.x - self.first.x) as usize, (cell.y - self.first.y) as usize);
        let [tx, ty] = [x, y].map(|cells| (cells % NODE_STEP) as f32 / STEP as f32);
        let blend = |node: usize| {
            let row = |node: usize| self.nodes[node] + (self.nodes[node + 1] - self.nodes[node]) * tx;
            row(node) + (row(node + self.across) - row(node)) * ty
        };
        let node = y / NODE_STEP * self.across + x / NODE_STEP;
        let slope = (blend(node + 1) - blend(node - 1) + blend(node + self.across) - blend(node - self.across))
            / (2 * STEP) as f32;
        shade(self.shading, blend(node), slope)
    }
}

/// `slope` is the rise per cell to the right plus that downward, so light comes from the top left.
fn shade(shading: &Shading, value: f32, slope: f32) -> f32 {
    let rise = |stops: &[[f32; 2]]| {
        (stops[1][1] - stops[0][1]) * ((value - stops[0][0]) / (stops[1][0] - stops[0][0])).clamp(0.0, 1.0)
    };
    let ramp = shading.ramp[0][1] + shading.ramp.windows(2).map(rise).sum::<f32>();
    ramp + (slope * shading.relief).clamp(-MOST_RELIEF, MOST_RELIEF)
        * ((value - shading.flat_below) * 20.0).clamp(0.0, 1.0)
}
