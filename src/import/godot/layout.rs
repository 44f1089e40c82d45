//! Reads the shape of a TileSet's cells, and works out where each lies.

use super::resource::Object;
use crate::grid::{Form, Grid};
use crate::import::canvas::step_pixels;
use crate::import::tiled::MAX_TILE_PIXELS;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub shape: Grid,
    /// Godot's `tile_layout`.
    arrangement: u8,
    /// Whether columns are offset from each other, and not rows.
    is_vertical: bool,
}

impl Layout {
    pub fn read(tileset: &Object) -> Self {
        let choice = |key, last| tileset.number(key, 0.0..=last).unwrap_or(0.0) as u8;
        let size = tileset.numbers("tile_size", 1.0..=MAX_TILE_PIXELS.into()).unwrap_or([16.0; 2]);
        let mut pixels = size.map(|pixels| pixels as u32);
        let is_vertical = choice("tile_offset_axis", 1.0) == 1;
        let form = match choice("tile_shape", 3.0) {
            0 => Form::Square,
            1 => Form::Isometric,
            // A half-offset square is a hexagon without tips. A pack's halves and tips are whole pixels long.
            kind => {
                let (along, tip_to_tip) = if is_vertical { (1, 0) } else { (0, 1) };
                pixels[along] = (pixels[along] & !1).max(2);
                let tip = if kind == 3 { (pixels[tip_to_tip] + 2) / 4 } else { 0 };
                Form::Hex { is_flat: is_vertical, side: pixels[tip_to_tip] - 2 * tip }
            }
        };
        Self { shape: Grid { pixels, form }, arrangement: choice("tile_layout", 5.0), is_vertical }
    }

    /// The pixel in the middle of one of Godot's cells, from that of the first.
    pub fn middle(self, [x, y]: [i32; 2]) -> [f64; 2] {
        let stagger = |line: i32| if self.arrangement == 0 { line & 1 } else { -(line & 1) };
        let steps = match self.arrangement {
            _ if self.shape.form == Form::Square => [x, y],
            // Stacked, and stacked offset.
            0 | 1 if self.is_vertical => [x, 2 * y + stagger(x)],
            0 | 1 => [2 * x + stagger(y), y],
            // Stairs to the right, and down.
            2 => [2 * x + y, y],
            3 => [x, 2 * y + x],
            // A diamond to the right, and down.
            4 => [x + y, y - x],
            _ => [x - y, y + x],
        };
        let step = step_pixels(self.shape);
        [0, 1].map(|axis| f64::from(steps[axis]) * step[axis])
    }
}
