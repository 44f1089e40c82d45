//! Writes a contact sheet: a picture with a band for each group of tiles.

use std::path::Path;
use std::sync::Arc;

use image::{Rgba, RgbaImage, imageops};

use super::output::Output;
use super::png::stage_premultiplied;
use super::{ExportError, Exporter, Report};
use crate::art::{Art, Painter};
use crate::{TileId, World};

/// Tiles in a row.
const COLUMNS: u32 = 12;
/// The side of a tile's place, in pixels.
const SIDE: u32 = 96;
/// Around each place, in pixels.
const GAP: u32 = 8;
/// Past this many, a group is cut short.
const MOST_IN_GROUP: usize = 600;
const BANDS: [[u8; 4]; 2] = [[36, 40, 48, 255], [72, 78, 92, 255]];
const CHEQUERS: [[u8; 4]; 2] = [[150, 150, 150, 255], [190, 190, 190, 255]];

impl Exporter {
    /// Draws groups of tiles in the world's present theme, and writes them to `path` as a PNG.
    ///
    /// Each group has a band, dark and light in turn. Its first 600 tiles stand there in order, 12 to a row, each on
    /// a chequerboard that shows what is transparent.
    ///
    /// # Errors
    ///
    /// [`ExportError::ForeignTile`] for a tile that the world's rules lack, and
    /// [those of any export with art](super#errors).
    pub fn write_contact_sheet(
        &self,
        world: &World,
        groups: &[Vec<TileId>],
        path: &Path,
    ) -> Result<Report, ExportError> {
        if let Some(&tile) = groups.iter().flatten().find(|tile| tile.index() >= world.rules().compiled().tiles.len()) {
            return Err(ExportError::ForeignTile { tile });
        }
        let mut output = Output::of_art(self, world, path)?;
        let claim = output.claim_main()?;
        let image = draw(Arc::new(Art::load(world.rules(), &world.themes.chosen)?), groups);
        stage_premultiplied(&mut output, claim, image)?;
        output.commit()
    }
}

fn draw(art: Arc<Art>, groups: &[Vec<TileId>]) -> RgbaImage {
    let painter = Painter::as_drawn(art, SIDE);
    let rows = |group: &Vec<TileId>| (group.len().clamp(1, MOST_IN_GROUP) as u32).div_ceil(COLUMNS);
    let band_height = |group| rows(group) * (SIDE + GAP) + GAP;
    let mut image = RgbaImage::new(COLUMNS * (SIDE + GAP) + GAP, groups.iter().map(band_height).sum::<u32>().max(1));
    let mut top = 0;
    for (index, group) in groups.iter().enumerate() {
        let band = RgbaImage::from_pixel(image.width(), band_height(group), Rgba(BANDS[index % 2]));
        imageops::replace(&mut image, &band, 0, top.into());
        for (position, &tile) in (0..).zip(group.iter().take(MOST_IN_GROUP)) {
            let [x, y] = [position % COLUMNS, position / COLUMNS].map(|index| i64::from(GAP + index * (SIDE + GAP)));
            imageops::replace(&mut image, &draw_tile(&painter, tile), x, y + i64::from(top));
        }
        top += band_height(group);
    }
    image
}

/// On a chequerboard, and on the terrain that shows through it.
fn draw_tile(painter: &Painter, tile: TileId) -> RgbaImage {
    let mut place = RgbaImage::from_fn(SIDE, SIDE, |x, y| Rgba(CHEQUERS[((x / GAP + y / GAP) % 2) as usize]));
    let own = &painter.art.tiles[tile.index()];
    let beneath = own.underlay.map(|id| &painter.art.tiles[id]);
    for variant in beneath.into_iter().chain([own]).filter_map(|tile| tile.variant(0)) {
        let (picture, ..) = &painter.variants[variant];
        let longest = picture.width().max(picture.height());
        let [width, height] = [picture.width(), picture.height()].map(|own| (own * SIDE / longest).max(1));
        for (x, y, above) in imageops::thumbnail(picture, width, height).enumerate_pixels() {
            crate::art::lay_over(&mut place[(x, y)], above.0);
        }
    }
    place
}
