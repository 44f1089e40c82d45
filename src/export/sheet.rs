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
/// The side of a tile's place, and the gap around it.
const PIXELS: (u32, u32) = (96, 8);
/// Past this many, a group is cut short.
const MOST_IN_GROUP: usize = 600;
const BANDS: [[u8; 4]; 2] = [[36, 40, 48, 255], [72, 78, 92, 255]];
const CHEQUERS: [[u8; 4]; 2] = [[150, 150, 150, 255], [190, 190, 190, 255]];

impl Exporter {
    /// Draws each group's tiles in order, 12 to a row, on a chequerboard. Groups alternate between a dark and a light band.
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
    let (side, gap) = PIXELS;
    let painter = Painter::as_drawn(art.clone(), side);
    let rows = |group: &Vec<TileId>| (group.len().clamp(1, MOST_IN_GROUP) as u32).div_ceil(COLUMNS);
    let band_height = |group| rows(group) * (side + gap) + gap;
    let (mut image, mut top) =
        (RgbaImage::new(COLUMNS * (side + gap) + gap, groups.iter().map(band_height).sum::<u32>().max(1)), 0);
    for (index, group) in groups.iter().enumerate() {
        let band = RgbaImage::from_pixel(image.width(), band_height(group), Rgba(BANDS[index % 2]));
        imageops::replace(&mut image, &band, 0, top.into());
        for (position, tile) in (0..).zip(group.iter().take(MOST_IN_GROUP)) {
            let mut place = RgbaImage::from_fn(side, side, |x, y| Rgba(CHEQUERS[((x / gap + y / gap) % 2) as usize]));
            let own = &art.tiles[tile.index()];
            for look in own.underlay.map(|id| &art.tiles[id]).into_iter().chain([own]).filter_map(|tile| tile.look(0)) {
                let picture = &painter.looks[look].0;
                let [width, height] = <[u32; 2]>::from(picture.dimensions())
                    .map(|own| (own * side / picture.width().max(picture.height())).max(1));
                for (x, y, above) in imageops::thumbnail(picture, width, height).enumerate_pixels() {
                    crate::art::lay_over(&mut place[(x, y)], above.0);
                }
            }
            let [x, y] = [position % COLUMNS, position / COLUMNS].map(|index| i64::from(gap + index * (side + gap)));
            imageops::replace(&mut image, &place, x, y + i64::from(top));
        }
        top += band_height(group);
    }
    image
}
