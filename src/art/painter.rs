//! Draws tiles on the CPU: a region and its tiles in, an image out.

use image::RgbaImage;

use super::shade::{SHADE_COLOR, Shades};
use super::{Art, BACKDROP};
use crate::grid::{Cell, Region};
use crate::hash::{fold, fold_xy};
use crate::rules::TileId;
use crate::solve::Settings;

pub(crate) struct Painter {
    art: std::sync::Arc<Art>,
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

    /// `tile` gives the tile in a layer of a cell, for the cells that it knows.
    pub fn paint(
        &self,
        settings: &Settings,
        region: Region,
        shaded: bool,
        tile: impl Fn(Cell, usize) -> Option<TileId>,
    ) -> RgbaImage {
        let mut image =
            RgbaImage::from_pixel(region.width() * self.scale, region.height() * self.scale, image::Rgba(BACKDROP));
        let draw = |image: &mut RgbaImage, cells: Region, upright: bool| {
            for (cell, layer) in
                cells.cells().flat_map(|cell| (0..settings.rules.0.layers.len()).map(move |layer| (cell, layer)))
            {
                let Some(id) = tile(cell, layer) else { continue };
                let art = &self.art.tiles[id.index()];
                let underlay = art.underlay.filter(|_| !upright);
                for id in underlay.into_iter().chain((art.upright == upright).then_some(id)) {
                    self.stamp(image, settings, region.first(), cell, layer, id);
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

    fn stamp(&self, image: &mut RgbaImage, settings: &Settings, first: Cell, cell: Cell, layer: usize, tile: TileId) {
        let looks = &self.art.tiles[tile.index()].looks;
        if looks.is_empty() {
            return;
        }
        let look = looks.start
            + fold_xy(fold(!settings.fields.table.member_key, layer as u32), cell.x, cell.y) as usize % looks.len();
        let (picture, origin) = (&self.looks[look], self.art.looks[look].origin);
        let [left, top] = [cell.x - first.x + origin[0], cell.y - first.y + origin[1]]
            .map(|cells| i64::from(cells) * i64::from(self.scale));
        let tint = settings.preset().tints[layer].map(|factor| (factor * 256.0) as u32);
        let overlap =
            |start: i64, length: u32, limit: u32| (-start).max(0)..(i64::from(limit) - start).min(length.into());
        for y in overlap(top, picture.height(), image.height()) {
            for x in overlap(left, picture.width(), image.width()) {
                let above = picture.get_pixel(x as u32, y as u32).0.map(u32::from);
                let below = image.get_pixel_mut((left + x) as u32, (top + y) as u32);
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
