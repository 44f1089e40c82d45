//! Parses and checks the values of arguments.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use tileloom::Camera;

/// The longest side of a window or screenshot that some device can draw.
const MAX_SIDE_PIXELS: u32 = 16_384;

/// A number that fits in 64 bits is checked against the world's limit later.
fn numbers<const N: usize>(text: &str, form: &str) -> Result<[i64; N], String> {
    let number = |part: &str| {
        part.trim().parse::<i64>().map_err(|error| match error.kind() {
            std::num::IntErrorKind::PosOverflow | std::num::IntErrorKind::NegOverflow => {
                format!("{part} is outside the world, whose limit is ±{} cells", tileloom::WORLD_LIMIT)
            }
            _ => format!("`{part}` is not a whole number; write {form}"),
        })
    };
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("write {N} whole numbers, as {form}"))
}

pub fn point(text: &str) -> Result<[i64; 2], String> {
    numbers(text, "X,Y")
}

pub fn region(text: &str) -> Result<[i64; 4], String> {
    let region @ [_, _, width, height] = numbers(text, "X,Y,W,H")?;
    if width.min(height) < 1 { Err("the width and the height must be at least 1".to_owned()) } else { Ok(region) }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |part: &str| part.trim().parse().ok().filter(|pixels| (1..=MAX_SIDE_PIXELS).contains(pixels));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write WxH, each from 1 to {MAX_SIDE_PIXELS} pixels"))
}

/// A number, or a fraction such as `1/64`.
pub fn zoom(text: &str) -> Result<f64, String> {
    let (pixels, cells) = text.split_once('/').unwrap_or((text, "1"));
    let zoom =
        pixels.trim().parse::<f64>().ok().zip(cells.trim().parse::<f64>().ok()).map(|(pixels, cells)| pixels / cells);
    // 0.015 is near enough to 1/64, and the camera rounds it up.
    zoom.filter(|zoom| (Camera::MIN_ZOOM * 0.95..=Camera::MAX_ZOOM).contains(zoom)).ok_or_else(|| {
        format!("write a number of pixels to a cell, from 1/{} to {}", 1.0 / Camera::MIN_ZOOM, Camera::MAX_ZOOM)
    })
}

pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("write a number from {} to {}", range.start(), range.end()))
    }
}

pub fn setting(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().parse().map_err(|_| format!("`{value}` is not a number"))?))
}

/// A path that ends in one of these extensions, in either case.
pub fn file(extensions: &'static [&str]) -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    clap::builder::TypedValueParser::try_map(clap::builder::PathBufValueParser::new(), |path: PathBuf| {
        ending_in(extensions, path)
    })
}

/// The same, or `-` for stdout.
pub fn file_or_dash(extensions: &'static [&str]) -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    clap::builder::TypedValueParser::try_map(clap::builder::PathBufValueParser::new(), |path: PathBuf| {
        if path.as_os_str() == "-" { Ok(path) } else { ending_in(extensions, path) }
    })
}

fn ending_in(extensions: &[&str], path: PathBuf) -> Result<PathBuf, String> {
    let known = extensions.iter().any(|extension| has_extension(&path, extension));
    if known { Ok(path) } else { Err(format!("the name must end in .{}", extensions.join(" or ."))) }
}

/// A path at which there is something.
pub fn existing() -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    clap::builder::TypedValueParser::try_map(clap::builder::PathBufValueParser::new(), |path: PathBuf| {
        path.metadata().map(|_| path)
    })
}

fn has_extension(path: &std::path::Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
