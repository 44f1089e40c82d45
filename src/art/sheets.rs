//! Cuts each sprite's pictures from its image files, premultiplied.

use image::{RgbaImage, imageops};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::appearance::{Cut, Paint, Sprite};
use crate::grid::{Grid, Half};
use crate::images::{self, FORMATS, MAX_IMAGE_PIXELS, premultiplied};
use crate::pack::Source;

const SHEET_COLUMNS: u32 = 16;

#[derive(Clone)]
pub(super) struct Fault {
    pub message: String,
    pub fix: String,
}

impl Fault {
    pub fn new(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { message: message.into(), fix: fix.into() }
    }
}

/// What a tile asks of its pictures.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub half: Half,
    /// The cells that it stands on.
    pub footprint: [u32; 2],
    /// A border tile's column in a sheet.
    pub corner_mask: Option<u32>,
}

/// The images of a pack, or of a theme.
pub(super) struct Sheets<'a> {
    images: FxHashMap<&'a str, Result<RgbaImage, Fault>>,
    shape: Grid,
}

impl<'a> Sheets<'a> {
    pub fn load(source: &Source, sprites: impl Iterator<Item = &'a Sprite>, shape: Grid) -> Self {
        let paths: FxHashSet<_> = sprites.flat_map(Sprite::images).collect();
        let load = |path: &'a str| {
            let unreadable = |cause| {
                Fault::new(
                    format!("cannot read `{path}`: {cause}"),
                    "paths start from the folder of this file, and colours with #",
                )
            };
            let undecodable = |cause| Fault::new(format!("cannot decode `{path}`: {cause}"), FORMATS);
            (
                path,
                source
                    .read_image(path)
                    .map_err(unreadable)
                    .and_then(|bytes| images::decode(path, &bytes).map_err(undecodable)),
            )
        };
        Self { images: paths.into_par_iter().map(load).collect(), shape }
    }

    /// The frames of each variant in turn, all of one size.
    pub fn pictures(&self, sprite: &Sprite, tile: Placement) -> Result<Vec<RgbaImage>, Fault> {
        let mut pictures = Vec::new();
        for cut in &sprite.cuts {
            let rows = sprite.frames / sprite.cuts.len() as u32;
            match &cut.paint {
                Paint::Color(color) => {
                    pictures.extend(std::iter::repeat_n(self.flat(*color, tile, sprite), rows as usize))
                }
                Paint::Image(path) => {
                    let own = self.rows(path, cut, rows * sprite.variants, tile.corner_mask)?;
                    pictures.extend(own.map(|picture| finished(picture, sprite, self.shape)));
                }
            }
            if pictures.iter().map(|picture| picture.len() as u64).sum::<u64>() > 4 * MAX_IMAGE_PIXELS {
                return Err(Fault::new(
                    format!("this sequence is past the limit of {MAX_IMAGE_PIXELS} pixels"),
                    "use a `rect`",
                ));
            }
        }
        // A sequence's frames stand on the bottom left corner of its first.
        let (width, height) = pictures.first().map_or((0, 0), RgbaImage::dimensions);
        for picture in pictures.iter_mut().filter(|picture| picture.dimensions() != (width, height)) {
            let own = std::mem::replace(picture, RgbaImage::new(width, height));
            imageops::replace(picture, &own, 0, i64::from(height) - i64::from(own.height()));
        }
        Ok(pictures)
    }

    fn rows(
        &self,
        path: &str,
        cut: &Cut,
        rows: u32,
        corner_mask: Option<u32>,
    ) -> Result<impl Iterator<Item = RgbaImage>, Fault> {
        let image = self.images[path].as_ref().map_err(Fault::clone)?;
        let [left, top, width, height] = cut.rect.unwrap_or([0, 0, image.width(), image.height()]);
        if width == 0
            || height == 0
            || left.saturating_add(width) > image.width()
            || top.saturating_add(height) > image.height()
        {
            let message =
                format!("this rect is not inside `{path}`, which is {}×{} pixels", image.width(), image.height());
            return Err(Fault::new(message, "a rect is [x, y, width, height]"));
        }
        let columns = if corner_mask.is_some() { SHEET_COLUMNS } else { 1 };
        if width % columns != 0 || height % rows != 0 {
            let message =
                format!("{width}×{height} pixels of `{path}` do not divide into {columns} columns and {rows} rows");
            return Err(Fault::new(
                message,
                "there is a row for each frame of each variant, and a border's sheet has 16 columns",
            ));
        }
        let (width, height) = (width / columns, height / rows);
        let left = left + corner_mask.unwrap_or(0) * width;
        Ok((0..rows).map(move |row| imageops::crop_imm(image, left, top + row * height, width, height).to_image()))
    }

    /// A colour over a tile's footprint, or over the part of it that is nearest to the corners of its mask.
    fn flat(&self, color: [u8; 4], tile: Placement, sprite: &Sprite) -> RgbaImage {
        let [width, height] = [0, 1].map(|axis| tile.footprint[axis] * self.shape.pixels[axis]);
        let whole = Grid { pixels: [width, height], ..self.shape };
        let half = if sprite.turns % 2 == 1 { tile.half.opposite() } else { tile.half };
        RgbaImage::from_fn(width, height, |x, y| {
            let [across, down] = whole.point_in_box(half, [x, y]);
            let remoteness = |corner: usize| {
                whole
                    .unslanted([across - (corner % 2) as f64, down - (corner / 2) as f64])
                    .map(|step| step * step)
                    .iter()
                    .sum::<f64>()
            };
            let bit = || {
                let nearest =
                    half.corners().iter().enumerate().min_by(|a, b| remoteness(*a.1).total_cmp(&remoteness(*b.1)));
                nearest.map_or(0, |(position, &corner)| if half == Half::Whole { corner } else { position })
            };
            let shows = whole.covers(half, [x, y]) && tile.corner_mask.is_none_or(|mask| mask >> bit() & 1 != 0);
            image::Rgba(if shows { premultiplied(color) } else { [0; 4] })
        })
    }
}

fn finished(mut picture: RgbaImage, sprite: &Sprite, shape: Grid) -> RgbaImage {
    picture.pixels_mut().filter(|pixel| Some(pixel.0) == sprite.color_key).for_each(|pixel| pixel.0 = [0; 4]);
    let [diagonally, horizontally, vertically] = sprite.flips;
    if diagonally {
        picture = RgbaImage::from_fn(picture.height(), picture.width(), |x, y| picture[(y, x)]);
    }
    if horizontally {
        imageops::flip_horizontal_in_place(&mut picture);
    }
    if vertically {
        imageops::flip_vertical_in_place(&mut picture);
    }
    if sprite.degrees != 0 {
        let ((sin, cos), middle) = (
            (sprite.degrees as f32).to_radians().sin_cos(),
            [picture.width(), picture.height()].map(|side| (side as f32 - 1.0) / 2.0),
        );
        picture = RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
            let (x, y) = (x as f32 - middle[0], y as f32 - middle[1]);
            image::Rgba(super::pixels::between_pixels(
                &picture,
                middle[0] + x * cos + y * sin,
                middle[1] + y * cos - x * sin,
            ))
        });
    }
    // On other grids only ground turns with its tile, once it is known to be ground.
    (0..if shape.slant().is_none() { sprite.turns } else { 0 }).fold(picture, |picture, _| imageops::rotate90(&picture))
}
