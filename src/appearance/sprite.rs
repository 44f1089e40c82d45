//! Reads and checks a manifest's sprite entries. No file is opened here.

use crate::pack::manifest::{Exactly, FrameSpec, JitterSpec, Number, Short, SpriteSpec, Sprites};
use crate::pack::{Problems, Span};

const MAX_ROWS: u32 = 256;
pub(crate) const MAX_SEQUENCE: usize = 128;
const MAX_OFFSET: u32 = 2048;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Paint {
    /// Straight-alpha RGBA, filling the cell.
    Color([u8; 4]),
    /// A file in the pack.
    Image(String),
}

/// A part of an image, or a colour.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub paint: Paint,
    /// x, y, width and height in pixels.
    pub rect: Option<[u32; 4]>,
}

/// Some of a tile's variants: `variants` runs of `frames` pictures.
#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    pub span: Span,
    /// Either one with all pictures stacked downward, or one for each frame.
    pub cuts: Vec<Cut>,
    pub variants: u32,
    pub frames: u32,
    pub fps: f32,
    /// Pixels right and down from the usual place.
    pub offset: [i32; 2],
    /// The colour of the image that stands for transparency.
    pub color_key: Option<[u8; 4]>,
    /// Along the diagonal from the top left, then left to right, then top to bottom.
    pub flips: [bool; 3],
    /// Degrees clockwise about its middle, after the flips.
    pub degrees: u32,
    /// How often it then turns clockwise with its tile: by quarters on a square grid, and else by sixths.
    pub turns: u32,
}

impl Sprite {
    /// The names of the files that it is cut from.
    pub fn images(&self) -> impl Iterator<Item = &str> {
        self.cuts.iter().filter_map(|cut| if let Paint::Image(name) = &cut.paint { Some(&**name) } else { None })
    }
}

pub(super) fn read(list: Option<&Sprites>, problems: &mut Problems) -> Vec<Sprite> {
    let Some(list) = list else { return Vec::new() };
    let sprites = list.get_ref().0.iter().map(|sprite| match sprite {
        Short::Name(image) => {
            read_one(&SpriteSpec { image: image.clone(), ..Default::default() }, list.span(), problems)
        }
        Short::Table(spec) => read_one(spec, list.span(), problems),
    });
    sprites.collect()
}

fn cut(image: &str, rect: Option<Exactly<u32, 4>>, span: &Span, problems: &mut Problems) -> Cut {
    let paint = match image.starts_with('#') {
        true => Paint::Color(color(image, span.clone(), problems)),
        false => Paint::Image(image.to_owned()),
    };
    Cut { paint, rect: rect.map(|rect| rect.0) }
}

/// Frames of any lengths become frames of one length, each repeated as often as it needs.
fn play(sprite: &mut Sprite, spec: &SpriteSpec, frames: &[FrameSpec], problems: &mut Problems) {
    if spec.frames.or(spec.variants).is_some() || spec.fps.is_some() || !(1..=MAX_SEQUENCE).contains(&frames.len()) {
        let fix = format!("give it 1 to {MAX_SEQUENCE} frames, and leave out `frames`, `variants` and `fps`");
        return problems.add(sprite.span.clone(), "this sequence cannot be used", fix);
    }
    let lengths = frames.iter().map(|frame| u64::from(frame.ms));
    let shortest = lengths.clone().sum::<u64>().div_ceil(u64::from(MAX_ROWS) - MAX_SEQUENCE as u64).max(5);
    let step = lengths.fold(0, common_divisor).max(shortest);
    sprite.cuts.clear();
    for frame in frames {
        let own = cut(frame.image.as_ref().unwrap_or(&spec.image), frame.rect, &sprite.span, problems);
        sprite.cuts.extend(std::iter::repeat_n(own, ((u64::from(frame.ms) + step / 2) / step).max(1) as usize));
    }
    (sprite.frames, sprite.fps) = (sprite.cuts.len() as u32, 1000.0 / step as f32);
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

fn read_one(spec: &SpriteSpec, span: Span, problems: &mut Problems) -> Sprite {
    let flip = spec.flip.as_deref().unwrap_or_default();
    if flip.contains(|letter| !"dhv".contains(letter)) {
        problems.add(span.clone(), format!("`{flip}` is not a flip"), "use the letters d, h and v");
    }
    let mut sprite = Sprite {
        span: span.clone(),
        cuts: vec![cut(&spec.image, spec.rect, &span, problems)],
        variants: spec.variants.unwrap_or(1),
        frames: spec.frames.unwrap_or(1),
        fps: spec.fps.unwrap_or(8.0),
        offset: spec.offset.map_or([0; 2], |offset| offset.0),
        color_key: spec.color_key.as_ref().map(|key| color(key, span.clone(), problems)),
        flips: ['d', 'h', 'v'].map(|letter| flip.contains(letter)),
        degrees: spec.turn.unwrap_or(0).rem_euclid(360) as u32,
        turns: 0,
    };
    spec.sequence.iter().for_each(|frames| play(&mut sprite, spec, frames, problems));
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

/// Factors on red, green and blue.
pub(super) fn tint(spec: &Exactly<Number, 3>, problems: &mut Problems) -> [f32; 3] {
    spec.0.each_ref().map(|factor| problems.within("a tint", factor, 0.0..=2.0) as f32)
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
