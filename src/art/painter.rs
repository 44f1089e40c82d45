//! Draws tiles on the CPU: a region and its tiles in, a premultiplied image out.

use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;

use super::jitter::{PIVOT, Pose};
use super::shade::{SHADE_COLOR, Shades};
use super::{Art, TileArt};
use crate::grid::{Cell, CellShape, Region};
use crate::rules::Jitter;
use crate::solve::Settings;

/// What to paint.
pub(crate) struct Canvas {
    /// The cells of the whole picture, and the rows of its pixels that are wanted.
    pub region: Region,
    pub rows: Range<u32>,
    /// The cells whose ground is drawn, and those whose upright tiles are.
    pub ground: Region,
    pub upright: Region,
    pub shaded: bool,
    pub jittered: bool,
}

pub(crate) struct Painter {
    pub art: Arc<Art>,
    /// A cell as it is painted.
    pub shape: CellShape,
    /// Each look's first frame at that size, and its place from the top left of its cell's box.
    pub looks: Vec<(RgbaImage, [i32; 2])>,
}

impl Painter {
    /// Paints each cell as a square of `scale` pixels, whatever the pack's cells are like.
    pub fn new(art: Arc<Art>, scale: u32) -> Self {
        let looks = art
            .looks
            .iter()
            .map(|look| (art.scaled(look.frames.start, scale), look.origin.map(|cells| cells * scale as i32)));
        Self { looks: looks.collect(), shape: CellShape::square(scale), art }
    }

    /// Paints cells in the pack's own shape, `scale` pixels wide.
    #[cfg(feature = "export")]
    pub fn as_drawn(art: Arc<Art>, scale: u32) -> Self {
        if art.shape.is_square() {
            return Self::new(art, scale);
        }
        let pixels = art.shape.pixels.map(|side| (side * scale).div_ceil(art.shape.pixels[0]));
        let scaled =
            |axis: usize, length: i32| f64::from(length) * f64::from(pixels[axis]) / f64::from(art.shape.pixels[axis]);
        let looks = art.looks.iter().map(|look| {
            let (picture, corner) = art.as_drawn(look, 0);
            let size =
                [scaled(0, picture.width() as i32), scaled(1, picture.height() as i32)].map(|side| side.ceil() as u32);
            (art.resized(picture, size), [0, 1].map(|axis| scaled(axis, corner[axis]).round() as i32))
        });
        Self { looks: looks.collect(), shape: CellShape { pixels, ..art.shape }, art }
    }

    /// The width and height of a region's picture.
    pub fn size(&self, region: Region) -> [u64; 2] {
        let ([across, down], [width, height]) =
            ([region.width(), region.height()].map(u64::from), self.shape.pixels.map(u64::from));
        if self.shape.isometric {
            [width, height].map(|side| ((across + down) * side).div_ceil(2))
        } else {
            [across * width, down * height]
        }
    }

    /// The top left of a cell's box, in the image of a canvas.
    fn corner(&self, canvas: &Canvas, cell: Cell) -> [i64; 2] {
        let (first, [width, height]) = (canvas.region.first(), self.shape.pixels.map(i64::from));
        let [x, y] = [i64::from(cell.x) - i64::from(first.x), i64::from(cell.y) - i64::from(first.y)];
        let [left, top] = match self.shape.isometric {
            true => [(x - y + i64::from(canvas.region.height()) - 1) * width / 2, (x + y) * height / 2],
            false => [x * width, y * height],
        };
        [left, top - i64::from(canvas.rows.start)]
    }

    /// `plane` gives the tile in a layer of a cell, or past the last layer its zone, for the cells that it knows.
    pub fn paint(&self, settings: &Settings, canvas: &Canvas, plane: impl Fn(Cell, usize) -> Option<u16>) -> RgbaImage {
        let (rules, mut image) =
            (&settings.rules.0, RgbaImage::new(self.size(canvas.region)[0] as u32, canvas.rows.len() as u32));
        let draw = |image: &mut RgbaImage, cells: Region, layers: Range<usize>, upright: bool| {
            let mut cells: Vec<_> = cells.cells().collect();
            if self.shape.isometric {
                cells.sort_by_key(|cell| (i64::from(cell.x) + i64::from(cell.y), cell.x));
            }
            for (cell, zone) in cells.into_iter().filter_map(|cell| Some((cell, plane(cell, rules.layers.len())?))) {
                let wardrobe = self.art.wardrobe(settings, zone);
                for (layer, id) in
                    layers.clone().filter_map(|layer| Some((layer, wardrobe + usize::from(plane(cell, layer)?))))
                {
                    let tile = &self.art.tiles[id];
                    let both = tile.underlay.map(|id| &self.art.tiles[id]).into_iter().chain([tile]);
                    both.filter(|tile| tile.upright == upright)
                        .for_each(|tile| self.draw_tile(image, settings, canvas, cell, layer, tile));
                }
            }
        };
        let all = 0..rules.layers.len();
        draw(&mut image, canvas.ground, all.clone(), false);
        if let Some(shades) = canvas.shaded.then(|| Shades::new(settings, canvas.ground)).flatten() {
            self.shade(&mut image, canvas, &shades);
        }
        match rules.layer_by_layer {
            true => all.for_each(|layer| draw(&mut image, canvas.upright, layer..layer + 1, true)),
            false => draw(&mut image, canvas.upright, all, true),
        }
        image
    }

    fn draw_tile(
        &self,
        image: &mut RgbaImage,
        settings: &Settings,
        canvas: &Canvas,
        cell: Cell,
        layer: usize,
        tile: &TileArt,
    ) {
        let hash = Art::hash(settings, layer, cell);
        let Some((picture, place)) = tile.look(hash).map(|look| &self.looks[look]) else { return };
        let jitter = if canvas.jittered { settings.rules.0.layers[layer].jitter } else { Jitter::default() };
        let pose =
            Pose::new(if tile.upright { jitter } else { Jitter { tint: jitter.tint, ..Jitter::default() } }, hash);
        let own_tint = self.art.tint(settings, layer);
        let tint = [0, 1, 2].map(|channel| own_tint[channel] * pose.tint[channel]);

        // Pixels count from the cell's corner, so a picture comes out the same in whichever region it is drawn.
        let corner = self.corner(canvas, cell);
        let [still, moved] = [PIVOT, [0, 1].map(|axis| PIVOT[axis] + pose.offset[axis])]
            .map(|point| self.shape.to_pixels(point.map(f64::from)));
        let start = [0, 1]
            .map(|axis| place[axis] as f32 * pose.scale + (moved[axis] - still[axis] * f64::from(pose.scale)) as f32);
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

    /// Shading needs square cells.
    fn shade(&self, image: &mut RgbaImage, canvas: &Canvas, shades: &Shades) {
        let scale = self.shape.pixels[0];
        for cell in canvas.ground.cells() {
            let [tl, tr, bl, br] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| shades.at(cell.offset(dx, dy)));
            let [left, top] = self.corner(canvas, cell).map(|pixels| pixels as u32);
            for (x, y) in (0..scale).flat_map(|y| (0..scale).map(move |x| (x, y))) {
                let [tx, ty] = [x, y].map(|pixels| (pixels as f32 + 0.5) / scale as f32);
                let shade = (tl + (tr - tl) * tx) * (1.0 - ty) + (bl + (br - bl) * tx) * ty;
                let pixel = image.get_pixel_mut(left + x, top + y);
                pixel.0 = tinted(pixel.0, SHADE_COLOR.map(|color| 1.0 + shade * color));
            }
        }
    }
}

/// Both are premultiplied.
pub(crate) fn lay_over(below: &mut image::Rgba<u8>, above: [u8; 4]) {
    for (below, own) in below.0.iter_mut().zip(above) {
        *below = own.saturating_add(((u32::from(*below) * u32::from(!above[3]) + 127) / 255) as u8);
    }
}

/// A premultiplied pixel with factors on its red, green and blue.
pub(crate) fn tinted([r, g, b, alpha]: [u8; 4], tint: [f32; 3]) -> [u8; 4] {
    let scaled = |channel: u8, factor: f32| ((f32::from(channel) * factor + 0.5) as u8).min(alpha);
    [scaled(r, tint[0]), scaled(g, tint[1]), scaled(b, tint[2]), alpha]
}

/// A bilinear sample. Outside the picture, all is transparent.
fn between_pixels(picture: &RgbaImage, x: f32, y: f32) -> [u8; 4] {
    let (mut sum, [left, top]) = ([0.5; 4], [x.floor(), y.floor()]);
    for (column, row) in [(left, top), (left + 1.0, top), (left, top + 1.0), (left + 1.0, top + 1.0)] {
        if let Some(pixel) = picture.get_pixel_checked(column as i32 as u32, row as i32 as u32) {
            let weight = (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
            sum.iter_mut().zip(pixel.0).for_each(|(sum, channel)| *sum += f32::from(channel) * weight);
        }
    }
    sum.map(|channel| channel as u8)
}
