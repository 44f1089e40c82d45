//! Decodes image files and cuts each sprite's pictures from them, premultiplied.

use image::metadata::Orientation;
use image::{ImageDecoder, RgbaImage, imageops};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::aseprite;
use crate::grid::{Grid, Half};
use crate::pack::Source;
use crate::rules::{Cut, Paint, Sprite, Tile};

const MAX_IMAGE_SIDE: u32 = 16_384;
pub(super) const MAX_IMAGE_PIXELS: u64 = 1 << 26;
pub(crate) const FORMATS: &str = "art is PNG, SVG, JPEG, GIF, BMP, WebP or Aseprite";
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

/// The images of a pack, or of a theme.
pub(super) struct Files<'a> {
    images: FxHashMap<&'a str, Result<RgbaImage, Fault>>,
    shape: Grid,
}

impl<'a> Files<'a> {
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
                source.read_image(path).map_err(unreadable).and_then(|bytes| image(path, &bytes).map_err(undecodable)),
            )
        };
        Self { images: paths.into_par_iter().map(load).collect(), shape }
    }

    /// The frames of each variant in turn, all of one size.
    pub fn pictures(&self, sprite: &Sprite, tile: &Tile, half: Half) -> Result<Vec<RgbaImage>, Fault> {
        let mut pictures = Vec::new();
        for cut in &sprite.cuts {
            let rows = sprite.frames / sprite.cuts.len() as u32;
            match &cut.paint {
                Paint::Color(color) => {
                    pictures.extend(std::iter::repeat_n(self.flat(*color, tile, half, sprite), rows as usize))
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
    fn flat(&self, color: [u8; 4], tile: &Tile, half: Half, sprite: &Sprite) -> RgbaImage {
        let [width, height] = [0, 1].map(|axis| tile.footprint[axis] * self.shape.pixels[axis]);
        let (whole, half) = (
            Grid { pixels: [width, height], ..self.shape },
            if sprite.turns % 2 == 1 { half.opposite() } else { half },
        );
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
            image::Rgba(super::painter::between_pixels(
                &picture,
                middle[0] + x * cos + y * sin,
                middle[1] + y * cos - x * sin,
            ))
        });
    }
    // On other grids only ground turns with its tile, once it is known to be ground.
    (0..if shape.slant().is_none() { sprite.turns } else { 0 }).fold(picture, |picture, _| imageops::rotate90(&picture))
}

/// Decodes a file of this name, premultiplied.
pub(crate) fn image(name: &str, bytes: &[u8]) -> Result<RgbaImage, String> {
    if name.to_lowercase().ends_with(".svg") { svg(bytes) } else { raster(bytes) }
}

fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) > MAX_IMAGE_SIDE || u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS {
        return Err(format!(
            "it is {width}×{height} pixels, and the limit is {MAX_IMAGE_SIDE} a side and {MAX_IMAGE_PIXELS} in all"
        ));
    }
    Ok(())
}

/// Decodes anything but an SVG, as it is stored.
pub(super) fn stored(bytes: &[u8]) -> Result<image::DynamicImage, String> {
    if aseprite::is_aseprite(bytes) {
        return aseprite::first_frame(bytes).map(Into::into);
    }
    let format = image::guess_format(bytes).map_err(|_| "it is no image of a known format")?;
    let reader = || image::ImageReader::with_format(std::io::Cursor::new(bytes), format);
    let (width, height) = reader().into_dimensions().map_err(|error| error.to_string())?;
    check_size(width, height)?;
    reader().decode().map_err(|error| error.to_string())
}

/// How an image's EXIF data says to turn it for viewing.
pub(super) fn orientation(bytes: &[u8]) -> Orientation {
    let read =
        || image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format()?.into_decoder()?.orientation();
    read().unwrap_or(Orientation::NoTransforms)
}

fn raster(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut image = stored(bytes)?.into_rgba8();
    image.pixels_mut().for_each(|pixel| pixel.0 = premultiplied(pixel.0));
    Ok(image)
}

#[cfg(feature = "svg")]
fn svg(bytes: &[u8]) -> Result<RgbaImage, String> {
    use resvg::{tiny_skia, usvg};
    // Parsed as nested, a picture cannot pull in other files.
    let tree = usvg::Tree::from_data_nested(bytes, &Default::default(), &Default::default())
        .map_err(|error| error.to_string())?;
    let (width, height) = tree.size().to_int_size().dimensions();
    check_size(width, height)?;
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
    RgbaImage::from_raw(width, height, pixmap.take()).ok_or_else(|| "it has no size".to_owned())
}

#[cfg(not(feature = "svg"))]
fn svg(_: &[u8]) -> Result<RgbaImage, String> {
    Err("tileloom was built without its `svg` feature".to_owned())
}
