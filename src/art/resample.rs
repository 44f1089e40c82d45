//! Resamples a picture from the shape of its cells onto the square cells that the renderer works in.
//!
//! The renderer works in cells throughout, and slants or stretches its quads only at the end. So
//! art for cells that are not square is slanted back here, and comes out as it was drawn.
//!
//! Exports paint from the original pictures instead.

use image::RgbaImage;

use super::pixels::between_pixels;
use crate::grid::{Form, Grid};

/// Where a picture lies on the grid.
#[derive(Clone, Copy)]
pub(super) struct Fitting {
    shape: Grid,
    /// The picture's top left, in pixels from that of the box around its tile's cell.
    pub corner: [i32; 2],
    /// The cells that it touches: the first from its tile's, and how many.
    pub origin: [i32; 2],
    pub size: [u32; 2],
}

/// The side of a cell on the square grid, in pixels.
pub(super) fn cell_pixels(shape: Grid) -> u32 {
    shape.pixels[0].max(shape.pixels[1])
}

impl Fitting {
    /// For a picture of a cell's box, of which only the cell itself shows.
    pub fn ground(shape: Grid) -> Self {
        Self { shape, corner: [0; 2], origin: [0; 2], size: [1; 2] }
    }

    /// `pictures` are all of one size.
    pub fn new(shape: Grid, corner: [i32; 2], pictures: &[RgbaImage]) -> Self {
        let (width, height) = pictures.first().map_or((0, 0), RgbaImage::dimensions);
        let place = |[x, y]: [f64; 2]| shape.to_cells([x + f64::from(corner[0]), y + f64::from(corner[1])]);
        // A slanted picture's box is mostly empty, so there only what shows counts.
        let points: Vec<_> = match shape.form {
            Form::Square => [[0.0; 2], [width.into(), height.into()]].map(place).into(),
            _ => {
                let rows = pictures
                    .iter()
                    .flat_map(RgbaImage::enumerate_rows)
                    .map(|(_, row)| row.filter(|(.., pixel)| pixel[3] > 0));
                let ends = rows.flat_map(|mut row| [row.next(), row.last()]).flatten();
                let around = |(x, y, _): (u32, u32, _)| {
                    [(-1.0, 0.5), (2.0, 0.5), (0.5, -1.0), (0.5, 2.0)]
                        .map(|(dx, dy)| [f64::from(x) + dx, f64::from(y) + dy])
                };
                ends.flat_map(around).map(place).collect()
            }
        };
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let origin = [0, 1].map(|axis| along(axis).reduce(f64::min).unwrap_or(0.0).floor() as i32);
        let end = [0, 1].map(|axis| along(axis).reduce(f64::max).unwrap_or(1.0).ceil() as i32);
        Self { shape, corner, origin, size: [0, 1].map(|axis| end[axis].abs_diff(origin[axis])) }
    }

    /// The picture, padded to whole cells.
    pub fn apply(&self, picture: &RgbaImage, pixel_art: bool) -> RgbaImage {
        let side = cell_pixels(self.shape);
        let mut fitted = RgbaImage::new(self.size[0] * side, self.size[1] * side);
        if self.shape.is_square() {
            let [x, y] = [0, 1].map(|axis| i64::from(self.corner[axis] - self.origin[axis] * side as i32));
            image::imageops::replace(&mut fitted, picture, x, y);
            return fitted;
        }
        let pixel =
            |x: i32, y: i32| picture.get_pixel_checked(x as u32, y as u32).copied().filter(|pixel| pixel[3] > 0);
        for (x, y, texel) in fitted.enumerate_pixels_mut() {
            let cells = [(x, 0), (y, 1)]
                .map(|(at, axis)| (f64::from(at) + 0.5) / f64::from(side) + f64::from(self.origin[axis]));
            let pixels = self.shape.to_pixels(cells);
            if !pixel_art && self.shape.slant().is_some() {
                let [x, y] = [0, 1].map(|axis| (pixels[axis] - 0.5) as f32 - self.corner[axis] as f32);
                texel.0 = between_pixels(picture, x, y);
                continue;
            }
            let [x, y] = [0, 1].map(|axis| pixels[axis].floor() as i32 - self.corner[axis]);
            // Diamonds and hexes grow by a pixel, or filtering would open seams between them.
            let near = [(0, 1), (0, -1), (1, 0), (-1, 0)].into_iter().filter(|_| self.shape.form != Form::Square);
            let grown = || near.filter_map(|(dx, dy)| pixel(x + dx, y + dy)).find(|pixel| pixel[3] == u8::MAX);
            *texel = pixel(x, y).or_else(grown).unwrap_or(*texel);
        }
        fitted
    }
}
