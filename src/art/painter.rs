//! Draws tiles on the CPU: a region and its tiles in, an image out.

use image::RgbaImage;

use super::jitter::{PIVOT, Pose};
use super::shade::{SHADE_COLOR, Shades};
use super::{Art, BACKDROP, TileArt};
use crate::grid::{Cell, Region};
use crate::hash::{fold, fold_xy};
use crate::rules::Jitter;
use crate::solve::Settings;

pub(crate) struct Painter {
    pub art: std::sync::Arc<Art>,
    /// Pixels to a cell.
    scale: u32,
    /// Each look's first frame at that scale.
    looks: Vec<RgbaImage>,
}

impl Painter {
    pub fn new(art: std::sync::Arc<Art>, scale: u32) -> Self {
        Self { looks: art.looks.iter().map(|look| art.scaled(look.frames.start, scale)).collect(), art, scale }
    }

    /// The cells whose tiles can show in `region`.
    #[cfg(feature = "export")]
    pub fn sources(&self, region: Region) -> Region {
        region.grown(self.art.reach)
    }

    /// `plane` gives the tile in a layer of a cell, or past the last layer its zone, for the cells that it knows.
    pub fn paint(
        &self,
        settings: &Settings,
        region: Region,
        shaded: bool,
        plane: impl Fn(Cell, usize) -> Option<u16>,
    ) -> RgbaImage {
        let mut image =
            RgbaImage::from_pixel(region.width() * self.scale, region.height() * self.scale, image::Rgba(BACKDROP));
        let layers = settings.rules.0.layers.len();
        let draw = |image: &mut RgbaImage, cells: Region, upright: bool| {
            for (cell, zone) in cells.cells().filter_map(|cell| Some((cell, plane(cell, layers)?))) {
                let wardrobe = self.art.wardrobe(settings, zone);
                for (layer, id) in
                    (0..layers).filter_map(|layer| Some((layer, wardrobe + usize::from(plane(cell, layer)?))))
                {
                    let art = &self.art.tiles[id];
                    let underlay = art.underlay.filter(|_| !upright);
                    for id in underlay.into_iter().chain((art.upright == upright).then_some(id)) {
                        self.draw_tile(image, settings, region.first(), cell, layer, &self.art.tiles[id]);
                    }
                }
            }
        };
        draw(&mut image, region, false);
        if let Some(shades) = shaded.then(|| Shades::new(settings, region)).flatten() {
            self.shade(&mut image, region, &shades);
        }
        draw(&mut image, region.grown(self.art.reach), true);
        image
    }

    fn draw_tile(
        &self,
        image: &mut RgbaImage,
        settings: &Settings,
        first: Cell,
        cell: Cell,
        layer: usize,
        tile: &TileArt,
    ) {
        if tile.looks.is_empty() {
            return;
        }
        let hash = fold_xy(fold(!settings.fields.table.member_key, layer as u32), cell.x, cell.y);
        let look = tile.looks.start + hash as usize % tile.looks.len();
        let (picture, origin) = (&self.looks[look], self.art.looks[look].origin);
        let (jitter, own_tint) = (settings.rules.0.layers[layer].jitter, self.art.tint(settings, layer));
        let pose =
            Pose::new(if tile.upright { jitter } else { Jitter { tint: jitter.tint, ..Jitter::default() } }, hash);
        let tint = [0, 1, 2].map(|channel| (own_tint[channel] * pose.tint[channel] * 256.0) as u32);

        // Pixels count from the cell's corner, so a picture comes out the same in whichever region it is drawn.
        let corner = [cell.x - first.x, cell.y - first.y].map(|cells| i64::from(cells) * i64::from(self.scale));
        let start = [0, 1].map(|axis| {
            (origin[axis] as f32 * pose.scale + PIVOT[axis] * (1.0 - pose.scale) + pose.offset[axis])
                * self.scale as f32
        });
        let is_exact = pose.scale == 1.0 && pose.offset == [0.0; 2];
        let overlap = |axis: usize, length: u32, limit: u32| {
            let end = (start[axis] + length as f32 * pose.scale).ceil() as i64;
            (start[axis].floor() as i64).max(-corner[axis])..end.min(i64::from(limit) - corner[axis])
        };
        let source = |axis: usize, pixel: i64| (pixel as f32 + 0.5 - start[axis]) / pose.scale - 0.5;
        for y in overlap(1, picture.height(), image.height()) {
            for x in overlap(0, picture.width(), image.width()) {
                let above = match is_exact {
                    true => picture.get_pixel(source(0, x) as u32, source(1, y) as u32).0.map(u32::from),
                    false => between_pixels(picture, source(0, x), source(1, y)),
                };
                let below = image.get_pixel_mut((corner[0] + x) as u32, (corner[1] + y) as u32);
                for channel in 0..3 {
                    let through = (u32::from(below[channel]) * (255 - above[3]) + 127) / 255;
                    below[channel] = (((above[channel] * tint[channel]) >> 8) + through).min(255) as u8;
                }
            }
        }
    }

    fn shade(&self, image: &mut RgbaImage, region: Region, shades: &Shades) {
        for cell in region.cells() {
            let [tl, tr, bl, br] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| shades.at(cell.offset(dx, dy)));
            let [left, top] =
                [cell.x - region.first().x, cell.y - region.first().y].map(|cells| cells as u32 * self.scale);
            for (x, y) in (0..self.scale).flat_map(|y| (0..self.scale).map(move |x| (x, y))) {
                let [tx, ty] = [x, y].map(|pixels| (pixels as f32 + 0.5) / self.scale as f32);
                let shade = (tl + (tr - tl) * tx) * (1.0 - ty) + (bl + (br - bl) * tx) * ty;
                for (channel, color) in image.get_pixel_mut(left + x, top + y).0.iter_mut().zip(SHADE_COLOR) {
                    *channel = (f32::from(*channel) * (1.0 + shade * color) + 0.5) as u8;
                }
            }
        }
    }
}

/// A bilinear sample. Outside the picture, all is transparent.
fn between_pixels(picture: &RgbaImage, x: f32, y: f32) -> [u32; 4] {
    let (mut sum, [left, top]) = ([0.5; 4], [x.floor(), y.floor()]);
    for (column, row) in [(left, top), (left + 1.0, top), (left, top + 1.0), (left + 1.0, top + 1.0)] {
        if let Some(pixel) = picture.get_pixel_checked(column as i32 as u32, row as i32 as u32) {
            let weight = (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
            sum.iter_mut().zip(pixel.0).for_each(|(sum, channel)| *sum += f32::from(channel) * weight);
        }
    }
    sum.map(|channel| channel as u32)
}
