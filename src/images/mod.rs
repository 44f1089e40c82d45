//! Decodes image files of every format that art may have.

mod aseprite;

use image::metadata::Orientation;
use image::{ImageDecoder, RgbaImage};

const MAX_IMAGE_SIDE: u32 = 16_384;
pub(crate) const MAX_IMAGE_PIXELS: u64 = 1 << 26;
/// The most memory that all of a pack's pictures may take.
pub(crate) const MAX_ART_MIB: usize = 512;
pub(crate) const FORMATS: &str = "art is PNG, SVG, JPEG, GIF, BMP, WebP or Aseprite";

/// Decodes a file of this name, premultiplied.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<RgbaImage, String> {
    if is_svg(name, bytes) { svg(bytes) } else { raster(bytes) }
}

/// In a bundle, the name of an SVG stands for a PNG.
fn is_svg(name: &str, bytes: &[u8]) -> bool {
    name.to_lowercase().ends_with(".svg") && image::guess_format(bytes).is_err()
}

/// The file itself or, for an SVG, a PNG that decodes to the same pixels.
#[cfg(all(feature = "bundle", feature = "export"))]
pub(crate) fn as_raster(name: &str, bytes: std::borrow::Cow<[u8]>) -> Option<Vec<u8>> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};
    if !is_svg(name, &bytes) {
        return Some(bytes.into_owned());
    }
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive);
    straightened(svg(&bytes).ok()?).write_with_encoder(encoder).ok()?;
    Some(png)
}

/// Whether a file starts as an image of pixels does.
#[cfg(any(feature = "import", all(feature = "bundle", feature = "export")))]
pub(crate) fn is_raster(bytes: &[u8]) -> bool {
    aseprite::is_aseprite(bytes) || image::guess_format(bytes).is_ok()
}

pub(crate) fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

/// Undoes premultiplying.
pub(crate) fn straightened(mut image: RgbaImage) -> RgbaImage {
    for pixel in image.pixels_mut().filter(|pixel| !matches!(pixel[3], 0 | u8::MAX)) {
        let alpha = u32::from(pixel[3]);
        for channel in &mut pixel.0[..3] {
            *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        }
    }
    image
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) > MAX_IMAGE_SIDE || u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS {
        return Err(format!(
            "it is {width}×{height} pixels, and the limit is {MAX_IMAGE_SIDE} a side and {MAX_IMAGE_PIXELS} in all"
        ));
    }
    Ok(())
}

/// Decodes anything but an SVG, as it is stored.
pub(crate) fn stored(bytes: &[u8]) -> Result<image::DynamicImage, String> {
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
pub(crate) fn orientation(bytes: &[u8]) -> Orientation {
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
