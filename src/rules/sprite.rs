//! Sprite entries of a manifest in, checked references to art out. No file is opened here.

use crate::pack::manifest::{JitterSpec, Looks, Manifest, Short, SpriteSpec};
use crate::pack::{Problems, Span};

const DEFAULT_CELL_PIXELS: u32 = 32;
const MAX_CELL_PIXELS: u32 = 256;
const MAX_ROWS: u32 = 256;
const MAX_OFFSET: u32 = 2048;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Paint {
    /// Straight-alpha RGBA, filling the cell.
    Color([u8; 4]),
    /// A file in the pack.
    Image(String),
}

/// Some of a tile's looks: `variants` runs of `frames` pictures, stacked downward.
#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    pub span: Span,
    pub paint: Paint,
    /// The part of the image to use: x, y, width and height in pixels.
    pub rect: Option<[u32; 4]>,
    pub variants: u32,
    pub frames: u32,
    pub fps: f32,
    /// Pixels right and down from the usual place.
    pub offset: [i32; 2],
    /// Clockwise.
    pub quarter_turns: u32,
}

pub(super) fn cell_pixels(manifest: &Manifest, problems: &mut Problems) -> u32 {
    let Some(pixels) = &manifest.cell_pixels else { return DEFAULT_CELL_PIXELS };
    if !(1..=MAX_CELL_PIXELS).contains(pixels.get_ref()) {
        let fix = format!("the limit is 1 to {MAX_CELL_PIXELS}");
        problems.add(pixels.span(), format!("cell_pixels cannot be {pixels}"), fix);
    }
    *pixels.get_ref()
}

pub(super) fn read(looks: Option<&Looks>, problems: &mut Problems) -> Vec<Sprite> {
    let Some(looks) = looks else { return Vec::new() };
    let sprites = looks.get_ref().0.iter().map(|look| match look {
        Short::Name(image) => {
            read_one(&SpriteSpec { image: image.clone(), ..Default::default() }, looks.span(), problems)
        }
        Short::Table(spec) => read_one(spec, looks.span(), problems),
    });
    sprites.collect()
}

fn read_one(spec: &SpriteSpec, span: Span, problems: &mut Problems) -> Sprite {
    let paint = match spec.image.starts_with('#') {
        true => Paint::Color(color(&spec.image, span.clone(), problems)),
        false => Paint::Image(spec.image.clone()),
    };
    let sprite = Sprite {
        span: span.clone(),
        paint,
        rect: spec.rect.map(|rect| rect.0),
        variants: spec.variants.unwrap_or(1),
        frames: spec.frames.unwrap_or(1),
        fps: spec.fps.unwrap_or(8.0),
        offset: spec.offset.map_or([0; 2], |offset| offset.0),
        quarter_turns: 0,
    };
    for (key, count) in [("variants", sprite.variants), ("frames", sprite.frames)] {
        if !(1..=MAX_ROWS).contains(&count) {
            problems.add(span.clone(), format!("{key} cannot be {count}"), format!("the limit is 1 to {MAX_ROWS}"));
        }
    }
    if !(0.0..=240.0).contains(&sprite.fps) {
        problems.add(span.clone(), format!("fps cannot be {}", sprite.fps), "use a number from 0 to 240");
    }
    if sprite.offset.iter().any(|pixels| pixels.unsigned_abs() > MAX_OFFSET) {
        problems.add(span, "this offset is too large", format!("the limit is ±{MAX_OFFSET} pixels"));
    }
    sprite
}

pub(super) fn color(text: &str, span: Span, problems: &mut Problems) -> [u8; 4] {
    let digits = text.strip_prefix('#').filter(|digits| !digits.starts_with('+')).unwrap_or_default();
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(value)) => (value << 8 | 0xff).to_be_bytes(),
        (8, Ok(value)) => value.to_be_bytes(),
        _ => {
            problems.add(span, format!("`{text}` is not a colour"), "write #rrggbb or #rrggbbaa");
            [0; 4]
        }
    }
}

/// How much the pictures of a layer differ from cell to cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Jitter {
    /// As shares of brightness and of size, either way.
    pub tint: f32,
    pub scale: f32,
    /// In cells.
    pub offset: f32,
}

pub(super) fn jitter(spec: &JitterSpec, problems: &mut Problems) -> Jitter {
    let [tint, scale, offset] = [&spec.tint, &spec.scale, &spec.offset]
        .map(|by| problems.number("a jitter", by.as_ref(), 0.0..=0.5, 0.0) as f32);
    Jitter { tint, scale, offset }
}
