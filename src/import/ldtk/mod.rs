//! Reads an LDtk project's levels as one painted example.

mod levels;
mod painter;
mod schema;
mod tileset;

use std::collections::BTreeMap;

use levels::{Found, SAVE_AGAIN};
use painter::{Frame, Painter};
use schema::Project;

use super::Reading;
use super::canvas::{Canvas, too_large};
use super::draft::Place;
use super::tiled::{File, MAX_CELLS, MAX_TILESETS};
use super::tree::Document;
use crate::grid::Grid;
use crate::pack::{PackError, Problem};
use crate::rules::MAX_LAYERS;

/// Cells between levels, so that none seems to touch another.
const GAP: u32 = 4;
/// Levels are laid in rows of this many cells.
const ROW_CELLS: u32 = 512;
/// Of all levels, if there are several. They then fit however many layers they have.
const MOST_CELLS: u64 = (MAX_CELLS / MAX_LAYERS) as u64;

pub(super) fn read(document: &Document) -> Result<Reading, PackError> {
    let root = Place::of(document, &document.root);
    if document.root.child("layerInstances").is_some() {
        return Err(root.error("this is one level of an LDtk project, without its tilesets", "give the `.ldtk` file"));
    }
    let mut project: Project = document.deserialize(SAVE_AGAIN)?;
    if project.defs.tilesets.len().max(project.defs.layers.len()) > MAX_TILESETS {
        let message = format!("the project is past the limit of {MAX_TILESETS} tilesets or layers");
        return Err(root.error(message, "remove those that it does not use"));
    }
    let mut parts = Vec::new();
    let mut levels = levels::read(document, &mut project, &mut parts)?;
    let mut painter = Painter::new(document, &project.defs, &levels);
    let mut counts = BTreeMap::<_, usize>::new();
    for level in &mut levels {
        level.layers.retain(|(layer, _)| painter.count(layer) > 0);
        for (layer, _) in &level.layers {
            *counts.entry(layer.grid_size).or_default() += painter.count(layer);
        }
    }
    levels.retain(|level| !level.layers.is_empty());
    let nothing = || root.error("no level of this LDtk project has a visible tile", "paint a level to learn from");
    let (cell, _) = counts.into_iter().max_by_key(|&(_, count)| count).ok_or_else(nothing)?;

    let mut canvas = Canvas::new(Grid::square(cell));
    for definition in project.defs.layers.iter().rev() {
        let mut layers = levels.iter().flat_map(|level| &level.layers);
        let first = layers.find(|(layer, _)| layer.layer_def_uid == definition.uid);
        canvas.layer(&definition.identifier, first.map_or(&root, |(_, place)| place));
    }
    let mut notes = Vec::new();
    let rectangles = lay_out(&levels, cell, &mut notes)?;
    for (level, &rectangle) in levels.iter().zip(&rectangles) {
        for (layer, place) in &level.layers {
            painter.paint(&mut canvas, &Frame { cell, rectangle }, layer, place)?;
        }
    }
    document.check()?;
    let area = rectangles.into_iter().flat_map(|[left, top, width, height]| {
        (top..top + height).flat_map(move |y| (left..left + width).map(move |x| (y as i32, x as i32)))
    });
    let layers = canvas.finish(area, &mut notes)?;
    if layers.is_empty() {
        return Err(nothing());
    }
    let mut file = File::new(painter.finish(&mut notes), Some(Grid::square(cell)));
    file.parts = parts;
    Ok(Reading { file, layers, notes })
}

/// The left, top, width and height in cells of as many levels as fit.
fn lay_out(levels: &[Found], cell: u32, notes: &mut Vec<Problem>) -> Result<Vec<[u32; 4]>, PackError> {
    let mut rectangles = Vec::new();
    let [mut left, mut top, mut next_row] = [0; 3];
    let mut total = 0;
    for level in levels {
        let [width, height] = level.pixels.map(|pixels| pixels.div_ceil(cell).max(1));
        let cells = u64::from(width) * u64::from(height);
        total += cells;
        if total > MOST_CELLS && !rectangles.is_empty() {
            let message = format!(
                "the levels are past the limit of {MOST_CELLS} cells, so only the first {} are learnt from",
                rectangles.len()
            );
            notes.push(level.place.problem(message, "put the levels that matter most first"));
            break;
        }
        if cells > MAX_CELLS as u64 {
            return Err(too_large(&level.place));
        }
        if left + width > ROW_CELLS {
            [left, top] = [0, next_row];
        }
        rectangles.push([left, top, width, height]);
        left += width + GAP;
        next_row = next_row.max(top + height + GAP);
    }
    Ok(rectangles)
}
