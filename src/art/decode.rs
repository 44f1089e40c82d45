//! PNG and SVG files in, each sprite's pictures out, premultiplied.

use image::{RgbaImage, imageops};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pack::Source;
use crate::rules::{Paint, Sprite, Tile};

const MAX_IMAGE_SIDE: u32 = 16_384;
const MAX_IMAGE_PIXELS: u64 = 1 << 26;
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
    cell_pixels: u32,
}

impl<'a> Files<'a> {
    pub fn load(source: &Source, sprites: impl Iterator<Item = &'a Sprite>, cell_pixels: u32) -> Self {
        let paths: FxHashSet<_> = sprites
            .filter_map(|sprite| if let Paint::Image(path) = &sprite.paint { Some(path.as_str()) } else { None })
            .collect();
        let load = |path: &'a str| {
            let unreadable = |cause| {
                Fault::new(
                    format!("cannot read `{path}`: {cause}"),
                    "paths start from the folder of this file, and colours with #",
                )
            };
            let undecodable = |cause| Fault::new(format!("cannot decode `{path}`: {cause}"), "art is PNG or SVG");
            let is_svg = path.to_lowercase().ends_with(".svg");
            let decode = |bytes: &[u8]| if is_svg { svg(bytes) } else { png(bytes) };
            (path, source.read(path).map_err(unreadable).and_then(|bytes| decode(&bytes).map_err(undecodable)))
        };
        Self { images: paths.into_par_iter().map(load).collect(), cell_pixels }
    }

    /// The frames of each variant in turn, all of one size.
    pub fn pictures(&self, sprite: &Sprite, tile: &Tile) -> Result<Vec<RgbaImage>, Fault> {
        let rows = sprite.variants * sprite.frames;
        let path = match &sprite.paint {
            Paint::Image(path) => path,
            Paint::Color(color) => {
                return Ok(vec![self.flat(*color, tile.footprint, tile.corner_mask); sprite.frames as usize]);
            }
        };
        let image = self.images[path.as_str()].as_ref().map_err(Fault::clone)?;
        let [left, top, width, height] = sprite.rect.unwrap_or([0, 0, image.width(), image.height()]);
        if width == 0
            || height == 0
            || left.saturating_add(width) > image.width()
            || top.saturating_add(height) > image.height()
        {
            let message =
                format!("this rect is not inside `{path}`, which is {}×{} pixels", image.width(), image.height());
            return Err(Fault::new(message, "a rect is [x, y, width, height]"));
        }
        let columns = if tile.corner_mask.is_some() { SHEET_COLUMNS } else { 1 };
        if width % columns != 0 || height % rows != 0 {
            let message =
                format!("{width}×{height} pixels of `{path}` do not divide into {columns} columns and {rows} rows");
            return Err(Fault::new(
                message,
                "there is a row for each frame of each variant, and a border's sheet has 16 columns",
            ));
        }
        let (width, height) = (width / columns, height / rows);
        let picture = |row| {
            let mut picture = imageops::crop_imm(
                image,
                left + tile.corner_mask.unwrap_or(0) * width,
                top + row * height,
                width,
                height,
            )
            .to_image();
            (0..sprite.quarter_turns).for_each(|_| picture = imageops::rotate90(&picture));
            picture
        };
        Ok((0..rows).map(picture).collect())
    }

    /// A colour over the footprint, or over the quarters of a cell that a corner mask names.
    fn flat(&self, color: [u8; 4], [width, height]: [u32; 2], corner_mask: Option<u32>) -> RgbaImage {
        RgbaImage::from_fn(width * self.cell_pixels, height * self.cell_pixels, |x, y| {
            let corner = u32::from(2 * x >= self.cell_pixels) + 2 * u32::from(2 * y >= self.cell_pixels);
            image::Rgba(if corner_mask.is_none_or(|mask| mask >> corner & 1 != 0) {
                premultiplied(color)
            } else {
                [0; 4]
            })
        })
    }
}

fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) > MAX_IMAGE_SIDE || u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS {
        return Err(format!(
            "it is {width}×{height} pixels, and the limit is {MAX_IMAGE_SIDE} a side and {MAX_IMAGE_PIXELS} in all"
        ));
    }
    Ok(())
}

fn png(bytes: &[u8]) -> Result<RgbaImage, String> {
    let reader = || image::ImageReader::with_format(std::io::Cursor::new(bytes), image::ImageFormat::Png);
    let (width, height) = reader().into_dimensions().map_err(|error| error.to_string())?;
    check_size(width, height)?;
    let mut image = reader().decode().map_err(|error| error.to_string())?.into_rgba8();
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
