//! Learns a sample picture, in which each pixel is a cell.

use super::example::{Example, Frame, Layer, Paint};
use super::kinds::Kinds;
use super::looks::Look;
use super::write::Writer;
use super::{trial, windows};
use crate::grid::Grid;
use crate::import::Imported;
use crate::import::draft::Place;
use crate::import::tree::Document;
use crate::pack::{ImportOptions, PackError};
use crate::rules::MAX_CLASSES;

const MAX_SIDE: u32 = 256;
/// The least height of a level that stands on a row of ground.
const LEVEL_ROWS: u32 = 48;
/// The side of its windows and their symmetry, unless the options say otherwise. If there are too many windows, the next is tried.
const DEFAULTS: [[u32; 2]; 6] = [[3, 8], [3, 2], [3, 1], [2, 8], [2, 2], [2, 1]];

pub(in crate::import) fn bitmap(document: &Document, options: &ImportOptions) -> Result<Imported, PackError> {
    let place = Place::of(document, &document.root);
    windows::check_options(&place, options)?;
    let bytes = document
        .files()
        .read(&document.path)
        .map_err(|cause| PackError::Read { path: document.path.clone(), cause })?;
    let undecodable = |cause| place.error(format!("cannot decode this picture: {cause}"), crate::images::FORMATS);
    let picture = crate::images::stored(&bytes).map_err(undecodable)?.into_rgba8();
    let (width, height) = picture.dimensions();
    if width.max(height) > MAX_SIDE {
        let message =
            format!("this is {width}×{height} pixels, and the limit for a sample bitmap is {MAX_SIDE} a side");
        return Err(place.error(message, "scale it down to one pixel for each cell, or name its --layout"));
    }
    let is_level = !options.no_wrap && options.symmetry.is_none_or(|symmetry| symmetry <= 2) && has_ground(&picture);
    let sky = if is_level { LEVEL_ROWS.saturating_sub(height) } else { 0 };
    let pixels = std::iter::repeat_n(&picture[(0, 0)], (sky * width) as usize).chain(picture.pixels());
    let height = height + sky;
    let paints = pixels.map(|pixel| if pixel[3] == 0 { Paint::Nothing } else { Paint::Color(pixel.0) });
    let layer = Layer::new("pixels".to_owned(), &place, paints, |_| Look::default());
    let kinds = [Kinds::apart(&layer)];
    let frame = Frame { wraps: !options.no_wrap, ..Frame::whole([width, height].map(|side| side as usize)) };
    let example = Example { shape: Grid::square(1), frame, layers: vec![layer] };

    let most_forms = if is_level { 2 } else { 8 };
    let mut choices = Vec::from(DEFAULTS.map(|[side, symmetry]| {
        [options.pattern.unwrap_or(side), options.symmetry.unwrap_or(symmetry.min(most_forms))]
    }));
    choices.dedup();
    let mut fewest = usize::MAX;
    for [side, symmetry] in choices.iter().map(|choice| choice.map(|number| number as usize)) {
        let model = match windows::learn(&example, &kinds, side, symmetry, 0) {
            Ok((model, _)) if model.nodes.is_empty() => {
                return Err(place
                    .error("no window of this picture can go on for ever", "let it wrap, or use a smaller --pattern"));
            }
            Ok((model, _)) => model,
            Err(count) => {
                fewest = fewest.min(count);
                continue;
            }
        };
        let mut tried = trial::run(&Writer { document, file: None, example: &example, kinds: &kinds }, model)?;
        if fewest != usize::MAX {
            let message = format!(
                "this has too many different windows, so it is learnt with --pattern {side} --symmetry {symmetry}"
            );
            tried.imported.pack.notes.push(place.problem(message, "use fewer colours, or a smaller picture"));
        }
        if is_level {
            let message = format!("this stands on a row of ground, so each {height} rows of the world are one level");
            let fix = format!("generate one with --region 0,0,WIDTH,{height}");
            tried.imported.pack.notes.push(place.problem(message, fix));
        }
        return Ok(tried.with_warning(&place));
    }
    let message = format!("this picture has {fewest} different windows, and the limit is {MAX_CLASSES}");
    Err(place.error(message, "use fewer colours, a smaller --pattern or less --symmetry"))
}

/// Whether it is a side view: its top row is all sky, and its bottom row has one colour that lies only near there.
fn has_ground(picture: &image::RgbaImage) -> bool {
    let rows = Vec::from_iter(picture.rows().map(Vec::from_iter));
    let color = |row: Option<&Vec<&image::Rgba<u8>>>| {
        row.filter(|row| row.iter().all(|own| own == &row[0]))?.first().map(|own| **own)
    };
    let Some((_, ground)) = color(rows.first()).zip(color(rows.last())) else { return false };
    rows.len() >= 8 && !rows[..rows.len() * 3 / 4].iter().flatten().any(|&&own| own == ground)
}
