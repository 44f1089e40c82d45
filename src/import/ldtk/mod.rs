//! Reads an LDtk project's levels as one painted example.

mod arrange;
mod choice;
mod levels;
mod painter;
mod schema;
mod tileset;

use std::collections::BTreeMap;

use levels::SAVE_AGAIN;
use painter::{Frame, Painter};
use schema::Project;

use super::Reading;
use super::canvas::Canvas;
use super::draft::Place;
use super::tiled::{File, MAX_TILESETS};
use super::tree::Document;
use crate::grid::Grid;
use crate::pack::PackError;

/// `wanted` names levels, with commas between.
pub(super) fn read(document: &Document, wanted: Option<&str>) -> Result<Reading, PackError> {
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
    for level in &mut levels {
        level.layers.retain(|(layer, _)| painter.count(layer) > 0);
    }
    levels.retain(|level| !level.layers.is_empty());
    let mut notes = Vec::new();
    match wanted {
        Some(wanted) => choice::keep_named(&mut levels, wanted, &root)?,
        None => choice::keep_alike(&mut levels, &painter, &mut notes),
    }
    let mut counts = BTreeMap::<_, usize>::new();
    for (layer, _) in levels.iter().flat_map(|level| &level.layers) {
        *counts.entry(layer.grid_size).or_default() += painter.count(layer);
    }
    let nothing = || root.error("no level of this LDtk project has a visible tile", "paint a level to learn from");
    let (cell, _) = counts.into_iter().max_by_key(|&(_, count)| count).ok_or_else(nothing)?;

    let mut canvas = Canvas::new(Grid::square(cell));
    for definition in project.defs.layers.iter().rev() {
        let mut layers = levels.iter().flat_map(|level| &level.layers);
        let first = layers.find(|(layer, _)| layer.layer_def_uid == definition.uid);
        canvas.layer(&definition.identifier, first.map_or(&root, |(_, place)| place));
    }
    let rectangles = arrange::rectangles(&levels, cell, &mut notes)?;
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
