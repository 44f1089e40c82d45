//! Draws a region's tiles on the CPU, into a premultiplied image.

use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;

use super::Art;
use super::layout::Layout;
use super::order::{Pass, Shown};
use super::pixels::{between_pixels, lay_over, tinted};
use super::shade::{SHADE_COLOR, Shades};
use crate::grid::{Cell, Grid, Region};
use crate::solve::Settings;

/// What to paint.
pub(crate) struct Canvas {
    /// The cells of the whole picture, as a [`Layout`] has them, and the rows of its pixels that are wanted.
    pub region: Region,
    pub rows: Range<u32>,
    /// Holds the cells that may show in those rows.
    pub cells: Region,
    /// Whether each upright layer is drawn whole, and not row by row with the others.
    pub layer_by_layer: bool,
    pub shaded: bool,
    pub jittered: bool,
}

pub(crate) struct Painter {
    pub art: Arc<Art>,
    /// A cell as it is painted.
    pub shape: Grid,
    /// Each variant's first frame at that size, and its place from the top left of its cell's box.
    pub variants: Vec<(RgbaImage, [i32; 2])>,
}

impl Painter {
    /// Paints each cell as a square of `scale` pixels, whatever the pack's cells are like.
    pub fn new(art: Arc<Art>, scale: u32) -> Self {
        let variants = art
            .variants
            .iter()
            .map(|variant| (art.scaled(variant.frames.start, scale), variant.origin.map(|cells| cells * scale as i32)));
        Self { variants: variants.collect(), shape: Grid::square(scale), art }
    }

    /// Paints cells in the pack's own shape, `scale` pixels wide.
    #[cfg(feature = "export")]
    pub fn as_drawn(art: Arc<Art>, scale: u32) -> Self {
        if art.shape.is_square() {
            return Self::new(art, scale);
        }
        let shape = art.shape.scaled(scale);
        let scaled = |axis: usize, length: i32| {
            f64::from(length) * f64::from(shape.pixels[axis]) / f64::from(art.shape.pixels[axis])
        };
        let stencils = super::stencil::Stencils::new(shape);
        let variants = art.variants.iter().map(|variant| {
            let (picture, corner) = art.as_drawn(variant, 0);
            let size =
                [scaled(0, picture.width() as i32), scaled(1, picture.height() as i32)].map(|side| side.ceil() as u32);
            // Ground is cut again at its new size, or cracks would open between cells.
            let picture = match variant.cut_to.filter(|_| shape != art.shape) {
                Some(half) => stencils.of(half).cut(art.resized(&art.pictures[variant.frames.start], size)),
                None => art.resized(picture, size),
            };
            (picture, [0, 1].map(|axis| scaled(axis, corner[axis]).round() as i32))
        });
        Self { variants: variants.collect(), shape, art }
    }

    pub fn layout(&self, region: Region) -> Layout {
        Layout { region, shape: self.shape }
    }

    /// The top left of a cell's box, in the image of a canvas.
    fn corner(&self, canvas: &Canvas, cell: Cell) -> [i64; 2] {
        let [left, top] = self.layout(canvas.region).corner(cell);
        [left, top - i64::from(canvas.rows.start)]
    }

    /// `plane` gives the tile in a layer of a cell, or past the last layer its zone, for the cells that it knows.
    pub fn paint(&self, settings: &Settings, canvas: &Canvas, plane: impl Fn(Cell, usize) -> Option<u16>) -> RgbaImage {
        let (rules, layout) = (&settings.rules, self.layout(canvas.region));
        let mut image = RgbaImage::new(layout.size()[0] as u32, canvas.rows.len() as u32);
        let mut cells = Vec::from_iter(canvas.cells.cells().filter(|&cell| plane(cell, 0).is_some()));
        layout.sort(&mut cells);
        for pass in Pass::all(rules.layers.len(), canvas.layer_by_layer) {
            for &cell in cells.iter().filter(|&&cell| pass.upright || layout.contains(cell)) {
                let own = (cell, |layer| plane(cell, layer).unwrap_or(0));
                self.art.show(settings, &pass, own, canvas.jittered, |shown| {
                    self.draw(&mut image, settings, canvas, shown)
                });
            }
            if let Some(shading) = self.art.shading(settings).filter(|_| canvas.shaded && !pass.upright) {
                self.shade(&mut image, canvas, &Shades::new(shading, settings, canvas.cells.grown([1; 2])));
            }
        }
        image
    }

    fn draw(&self, image: &mut RgbaImage, settings: &Settings, canvas: &Canvas, shown: Shown) {
        let Shown { cell, layer, variant, pose } = shown;
        let ((picture, place), own_tint) = (&self.variants[variant], self.art.tint(settings, layer));
        let tint = [0, 1, 2].map(|channel| own_tint[channel] * pose.tint[channel]);

        // Pixels count from the cell's corner, so a picture comes out the same in whichever region it is drawn.
        let (corner, start) = (self.corner(canvas, cell), pose.moved(self.shape, *place));
        let is_exact = pose.scale == 1.0 && pose.offset == [0.0; 2];
        let overlap = |axis: usize, length: u32, limit: u32| {
            let end = (start[axis] + length as f32 * pose.scale).ceil() as i64;
            (start[axis].floor() as i64).max(-corner[axis])..end.min(i64::from(limit) - corner[axis])
        };
        let source = |axis: usize, pixel: i64| (pixel as f32 + 0.5 - start[axis]) / pose.scale - 0.5;
        for y in overlap(1, picture.height(), image.height()) {
            for x in overlap(0, picture.width(), image.width()) {
                let above = match is_exact {
                    true => picture.get_pixel(source(0, x) as u32, source(1, y) as u32).0,
                    false => between_pixels(picture, source(0, x), source(1, y)),
                };
                lay_over(image.get_pixel_mut((corner[0] + x) as u32, (corner[1] + y) as u32), tinted(above, tint));
            }
        }
    }

    /// Between the corners of a cell, the shade is linear along each axis.
    fn shade(&self, image: &mut RgbaImage, canvas: &Canvas, shades: &Shades) {
        let (area, first) = (canvas.cells.grown([1; 2]), canvas.region.first());
        let (corner, mut known) = (self.corner(canvas, first), None);
        for (x, y, pixel) in image.enumerate_pixels_mut().filter(|(.., pixel)| pixel[3] > 0) {
            let point =
                self.shape.to_cells([(x, 0), (y, 1)].map(|(at, axis)| (i64::from(at) - corner[axis]) as f64 + 0.5));
            let ([tx, ty], cell) = (
                point.map(|cells| (cells - cells.floor()) as f32),
                first.offset(point[0].floor() as i32, point[1].floor() as i32),
            );
            if known.is_none_or(|(own, _)| own != cell) && area.contains(cell) {
                known = Some((cell, [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| shades.at(cell.offset(dx, dy)))));
            }
            let [tl, tr, bl, br] = known.map_or([0.0; 4], |(_, own)| own);
            let shade = (tl + (tr - tl) * tx) * (1.0 - ty) + (bl + (br - bl) * tx) * ty;
            pixel.0 = tinted(pixel.0, SHADE_COLOR.map(|color| 1.0 + shade * color));
        }
    }
}
