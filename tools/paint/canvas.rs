//! One cell of pixels and the ways to put paint on it.

use crate::colour::Colour;
use crate::point::{Point, point};
use crate::random::interior;
use crate::shape::{Shape, coverage};

/// The side of a cell in pixels.
pub const PIXELS: u32 = 64;
/// [`PIXELS`] as a length.
pub const CELL: f32 = PIXELS as f32;

/// A shape in a flat colour.
pub type Mark = (Shape, Colour);

/// The pixels of one cell, row by row.
#[derive(Clone)]
pub struct Canvas(Vec<Colour>);

/// The centre of every pixel, row by row.
pub fn centres() -> impl Iterator<Item = Point> {
    (0..PIXELS * PIXELS).map(|i| point((i % PIXELS) as f32 + 0.5, (i / PIXELS) as f32 + 0.5))
}

impl Canvas {
    pub fn new(colour: Colour) -> Self {
        Self(centres().map(|_| colour).collect())
    }

    /// The cell with the colour that `paint` gives for each pixel.
    pub fn painted(paint: impl Fn(Point) -> Colour) -> Self {
        Self(centres().map(paint).collect())
    }

    /// The pixel under `p`, which must be in the cell.
    pub fn at(&self, p: Point) -> Colour {
        self.0[p.y as usize * PIXELS as usize + p.x as usize]
    }

    /// Lays the colour that `paint` gives for each pixel over what is there.
    pub fn wash(&mut self, paint: impl Fn(Point) -> Colour) {
        for (pixel, p) in self.0.iter_mut().zip(centres()) {
            *pixel = paint(p).over(*pixel);
        }
    }

    pub fn draw(&mut self, marks: &[Mark]) {
        for (shape, colour) in marks {
            self.wash(|p| colour.faded(coverage(shape.distance(p))));
        }
    }

    /// Draws a mark so that what leaves by one border comes back by the opposite one.
    pub fn draw_wrapped(&mut self, (shape, colour): Mark) {
        for y in [-CELL, 0.0, CELL] {
            for x in [-CELL, 0.0, CELL] {
                self.wash(|p| colour.faded(coverage(shape.distance(p + point(x, y)))));
            }
        }
    }

    /// Shifts the mean colour to `mean` without touching the borders.
    ///
    /// From far away a cell is only its mean, so variants that differ in it look like a chessboard.
    pub fn level(&mut self, mean: Colour) {
        let weight = |p| interior(p).sqrt();
        let total: f32 = centres().map(weight).sum();
        for channel in 0..3 {
            let excess: f32 = self.0.iter().map(|c| c.0[channel] - mean.0[channel]).sum();
            for (pixel, p) in self.0.iter_mut().zip(centres()) {
                pixel.0[channel] -= excess * weight(p) / total;
            }
        }
    }
}
