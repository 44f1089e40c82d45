//! Learns a sample picture, in which each pixel is a cell.

use std::collections::BTreeSet;

use super::example::{Example, Frame, Layer, Paint};
use super::kinds::Kinds;
use super::looks::Look;
use super::trial::Tried;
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
    let frame = Frame::whole([width, height].map(|side| side as usize));
    let mut example = Example { shape: Grid::square(1), frame, layers: vec![layer] };
    let has_seams = if is_level { [false; 2] } else { seams(&picture) };
    example.frame.wraps = has_seams.map(|has_seam| !has_seam && !options.no_wrap);
    let most_forms = if is_level || example.frame.wraps == [true; 2] && is_upright(&example) { 2 } else { 8 };
    let mut tried = learn(document, &example, options, most_forms);
    // A seam is better than a world that is unlike the picture.
    if has_seams.contains(&true) && !options.no_wrap && tried.as_ref().map_or(true, Tried::is_unlike) {
        example.frame.wraps = [true; 2];
        tried = learn(document, &example, options, most_forms);
    }
    let mut tried = tried?;
    if is_level {
        let message = format!("this stands on a row of ground, so each {height} rows of the world are one level");
        let fix = format!("generate one with --region 0,0,WIDTH,{height}");
        tried.imported.pack.notes.push(place.problem(message, fix));
    }
    Ok(tried.with_warning(&place))
}

/// With the first of the [`DEFAULTS`] that gives few enough windows.
fn learn(document: &Document, example: &Example, options: &ImportOptions, most_forms: u32) -> Result<Tried, PackError> {
    let (place, kinds) = (Place::of(document, &document.root), [Kinds::apart(&example.layers[0])]);
    let mut choices = Vec::from(DEFAULTS.map(|[side, symmetry]| {
        [options.pattern.unwrap_or(side), options.symmetry.unwrap_or(symmetry.min(most_forms))]
    }));
    choices.dedup();
    let mut fewest = usize::MAX;
    for [side, symmetry] in choices.iter().map(|choice| choice.map(|number| number as usize)) {
        let model = match windows::learn(example, &kinds, side, symmetry, 0) {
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
        let mut tried = trial::run(&Writer { document, file: None, example, kinds: &kinds }, model)?;
        if fewest != usize::MAX {
            let message = format!(
                "this has too many different windows, so it is learnt with --pattern {side} --symmetry {symmetry}"
            );
            tried.imported.pack.notes.push(place.problem(message, "use fewer colours, or a smaller picture"));
        }
        return Ok(tried);
    }
    let message = format!("this picture has {fewest} different windows, and the limit is {MAX_CLASSES}");
    Err(place.error(message, "use fewer colours, a smaller --pattern or less --symmetry"))
}

/// For each axis, whether wrapping would join many colours that never meet within the picture.
fn seams(picture: &image::RgbaImage) -> [bool; 2] {
    let (width, height) = picture.dimensions();
    let pair = |a: (u32, u32), b: (u32, u32)| BTreeSet::from([picture[a].0, picture[b].0]);
    let across = (0..height).flat_map(|y| (1..width).map(move |x| [(x - 1, y), (x, y)]));
    let down = (1..height).flat_map(|y| (0..width).map(move |x| [(x, y - 1), (x, y)]));
    let within = BTreeSet::from_iter(across.chain(down).map(|[a, b]| pair(a, b)));
    let seams = [
        Vec::from_iter((0..height).map(|y| pair((0, y), (width - 1, y)))),
        Vec::from_iter((0..width).map(|x| pair((x, 0), (x, height - 1)))),
    ];
    seams.map(|seam| 4 * seam.iter().filter(|own| own.len() > 1 && !within.contains(own)).count() > seam.len())
}

/// Whether it has a right way up, as houses do: most of its windows occur mirrored too, but few upside down.
fn is_upright(Example { frame, layers, .. }: &Example) -> bool {
    let window =
        |cell| frame.window(cell, 3).map(|cells| Vec::from_iter(cells.iter().map(|&own| layers[0].cells[own])));
    let windows = BTreeSet::from_iter(frame.cells().filter_map(window));
    let [mirrored, overturned] = [[2, 1, 0, 5, 4, 3, 8, 7, 6], [6, 7, 8, 3, 4, 5, 0, 1, 2]]
        .map(|order| windows.iter().filter(|own| windows.contains(&order.map(|at| own[at])[..])).count());
    4 * mirrored >= 3 * windows.len() && 2 * overturned < mirrored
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
