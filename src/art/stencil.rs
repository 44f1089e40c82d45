//! Turns, fills out and cuts a picture of ground to the outline of a hex or a triangle.

use std::sync::OnceLock;

use image::RgbaImage;

use super::pixels::between_pixels;
use crate::grid::{Grid, Half};

/// The outline of a hex or a triangle in its box.
pub(super) struct Stencil {
    grid: Grid,
    half: Half,
    /// For each pixel, itself if it is inside, and else the first that is on the way to the middle.
    nearest: Vec<[u32; 2]>,
}

/// One for each part of a cell, made when it is first needed.
pub(super) struct Stencils(Grid, [OnceLock<Stencil>; 3]);

impl Stencils {
    pub fn new(grid: Grid) -> Self {
        Self(grid, Default::default())
    }

    pub fn of(&self, half: Half) -> &Stencil {
        self.1[half as usize].get_or_init(|| Stencil::new(self.0, half))
    }
}

impl Stencil {
    fn new(grid: Grid, half: Half) -> Self {
        let ([width, height], mut middle) = (grid.pixels, grid.to_pixels(half.middle()));
        middle[0] -= f64::from(grid.box_shift(half));
        let nearest = |index: u32| {
            let (pixel, steps) = ([index % width, index / width], width.max(height));
            let on_the_way = |step: u32| {
                [0, 1].map(|axis| {
                    (f64::from(pixel[axis])
                        + 0.5
                        + (middle[axis] - f64::from(pixel[axis]) - 0.5) * f64::from(step) / f64::from(steps))
                        as u32
                })
            };
            // In a box of a few pixels, even the middle one may lie outside.
            let anywhere = (0..width * height).map(|index| [index % width, index / width]);
            (0..=steps).map(on_the_way).chain(anywhere).find(|&own| grid.covers(half, own)).unwrap_or(pixel)
        };
        Self { grid, half, nearest: (0..width * height).map(nearest).collect() }
    }

    fn nearest(&self, x: u32, y: u32) -> [u32; 2] {
        self.nearest[(y * self.grid.pixels[0] + x) as usize]
    }

    /// With the corners of its box in the colours of its rim, so that filtering finds nothing else there.
    pub fn filled(&self, picture: &RgbaImage) -> RgbaImage {
        RgbaImage::from_fn(picture.width(), picture.height(), |x, y| picture[self.nearest(x, y).into()])
    }

    pub fn cut(&self, mut picture: RgbaImage) -> RgbaImage {
        picture
            .enumerate_pixels_mut()
            .filter(|(x, y, _)| self.nearest(*x, *y) != [*x, *y])
            .for_each(|(.., pixel)| pixel.0 = [0; 4]);
        picture
    }

    /// A [`filled`](Self::filled) picture, turned clockwise by sixths of a circle so that it lies in this outline.
    pub fn turned(&self, picture: &RgbaImage, sixths: u32) -> RgbaImage {
        let (grid, from) = (self.grid, if sixths % 2 == 1 { self.half.opposite() } else { self.half });
        RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
            let point = grid.point_in_box(self.half, self.nearest(x, y));
            // Along a grid's slanted axes, a sixth of a turn takes whole steps to whole steps.
            let step =
                (0..sixths).fold([0, 1].map(|axis| point[axis] - self.half.middle()[axis]), |[x, y], _| [x + y, -x]);
            let mut source = grid.to_pixels([0, 1].map(|axis| step[axis] + from.middle()[axis]));
            source[0] -= f64::from(grid.box_shift(from));
            let [x, y] = [0, 1].map(|axis| (source[axis] as f32 - 0.5).clamp(0.0, grid.pixels[axis] as f32 - 1.0));
            image::Rgba(between_pixels(picture, x, y))
        })
    }
}
