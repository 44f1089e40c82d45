//! Converts between points on a grid and pixels of its art.

use super::{Form, Grid, Half};

impl Grid {
    pub(crate) fn is_square(self) -> bool {
        self == Self::square(self.pixels[0])
    }

    pub(crate) fn is_isometric(self) -> bool {
        self.form == Form::Isometric
    }

    /// The same grid with a box about `width` pixels wide. Slanted rows keep to whole pixels.
    pub(crate) fn scaled(self, width: u32) -> Self {
        let scaled = |length: u32| (length * width).div_ceil(self.pixels[0]);
        let (pixels, even) = (self.pixels.map(scaled), |length: u32| length.next_multiple_of(2));
        match self.form {
            _ if width == self.pixels[0] => self,
            Form::Square | Form::Isometric => Self { pixels, ..self },
            Form::Triangle => Self { pixels: [even(pixels[0]), pixels[1]], ..self },
            Form::Hex { is_flat, side } => {
                Self { pixels: pixels.map(even), form: Form::Hex { is_flat, side: even(scaled(side)) } }
            }
        }
    }

    /// The pixels right and down for a step along x, and for one along y.
    pub(crate) fn steps(self) -> [[f64; 2]; 2] {
        let [width, height] = self.pixels.map(f64::from);
        match self.form {
            Form::Square => [[width, 0.0], [0.0, height]],
            Form::Isometric => [[width / 2.0, height / 2.0], [-width / 2.0, height / 2.0]],
            Form::Hex { is_flat: false, side } => [[width, 0.0], [width / 2.0, (height + f64::from(side)) / 2.0]],
            Form::Hex { is_flat: true, side } => [[(width + f64::from(side)) / 2.0, height / 2.0], [0.0, height]],
            Form::Triangle => [[width, 0.0], [width / 2.0, height]],
        }
    }

    /// How far right the box of a part of a cell lies from the cell's own, which is that of its first part.
    pub(crate) fn box_shift(self, half: Half) -> i32 {
        if half == Half::Up { self.pixels[0] as i32 / 2 } else { 0 }
    }

    /// Where the point (0, 0) of a cell lies in its box.
    fn pixel_origin(self) -> [f64; 2] {
        let [along, down] = self.steps();
        [0, 1].map(|axis| {
            if self.form == Form::Triangle {
                0.0
            } else {
                (f64::from(self.pixels[axis]) - along[axis] - down[axis]) / 2.0
            }
        })
    }

    /// Where a point, in cells from a cell's own corner, lies in pixels from the top left of that cell's box.
    pub fn to_pixels(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let ([along, down], origin) = (self.steps(), self.pixel_origin());
        [0, 1].map(|axis| origin[axis] + x * along[axis] + y * down[axis])
    }

    /// The reverse of [`to_pixels`](Self::to_pixels).
    pub fn to_cells(self, pixels: [f64; 2]) -> [f64; 2] {
        let ([along, down], origin) = (self.steps(), self.pixel_origin());
        let ([x, y], area) = ([0, 1].map(|axis| pixels[axis] - origin[axis]), along[0] * down[1] - along[1] * down[0]);
        [(x * down[1] - y * down[0]) / area, (y * along[0] - x * along[1]) / area]
    }

    /// The point in the middle of a pixel of a part's box. It is nudged, so that no pixel lies exactly on a side.
    pub(crate) fn point_in_box(self, half: Half, [x, y]: [u32; 2]) -> [f64; 2] {
        self.to_cells([f64::from(self.box_shift(half)) + f64::from(x) + 0.500_001, f64::from(y) + 0.500_000_07])
    }

    /// Whether a pixel of a part's box belongs to it. Each pixel of a picture belongs to exactly one part of one cell.
    pub(crate) fn covers(self, half: Half, pixel: [u32; 2]) -> bool {
        self.locate(self.point_in_box(half, pixel)) == (super::Cell::default(), half)
    }
}
