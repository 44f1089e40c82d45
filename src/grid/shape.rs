//! How a cell is drawn: as a square, a rectangle or a diamond. Rules and solvers never know.

/// A cell in a pack's art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellShape {
    /// The width and height of the box around it.
    pub pixels: [u32; 2],
    /// Whether it is a diamond, with x running down to the right and y down to the left.
    pub isometric: bool,
}

#[cfg_attr(not(feature = "art"), expect(dead_code, reason = "only drawing needs these"))]
impl CellShape {
    pub const fn square(side: u32) -> Self {
        Self { pixels: [side; 2], isometric: false }
    }

    pub fn is_square(self) -> bool {
        self == Self::square(self.pixels[0])
    }

    /// The pixels right and down for a step along x, and for one along y.
    pub fn steps(self) -> [[f64; 2]; 2] {
        let [width, height] = self.pixels.map(f64::from);
        if self.isometric {
            [[width / 2.0, height / 2.0], [-width / 2.0, height / 2.0]]
        } else {
            [[width, 0.0], [0.0, height]]
        }
    }

    /// Where a point, in cells from a cell's own corner, lies in pixels from the top left of that cell's box.
    pub fn to_pixels(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let ([along, down], left) = (self.steps(), if self.isometric { f64::from(self.pixels[0]) / 2.0 } else { 0.0 });
        [left + x * along[0] + y * down[0], x * along[1] + y * down[1]]
    }

    /// The reverse of [`to_pixels`](Self::to_pixels).
    pub fn to_cells(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [across, down] = [x / f64::from(self.pixels[0]), y / f64::from(self.pixels[1])];
        if self.isometric { [down + across - 0.5, down - across + 0.5] } else { [across, down] }
    }
}
