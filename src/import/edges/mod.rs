//! Finds terrains in the pixels of a tileset that has none marked.

mod areas;
pub(super) mod blob;
pub(super) mod corner16;
mod family;
pub(super) mod ground;
mod lines;
pub(super) mod marks;
pub(super) mod mitre;
pub(super) mod swatch;

use marks::{Marks, SET_NAME};
use swatch::Swatch;

use super::Reading;
use super::draft::Place;
use super::tiled::Tileset;
use super::tree::Document;
use crate::grid::Form;
use crate::pack::PackError;

/// The most tiles whose pixels are compared.
pub(super) const MAX_TILES: u32 = 32_768;
/// The least side, in pixels, of a tile that is cut at half the stated size.
const LEAST_HALVED: u32 = 8;

/// Gives a tileset a Wang set from its edge pixels, if the file has no set with tiles.
pub(super) fn mark(document: &Document, reading: &mut Reading) -> Result<(), PackError> {
    let file = &mut reading.file;
    let sets = Vec::from_iter(file.tilesets.iter().flat_map(|tileset| &tileset.wangsets));
    if sets.iter().any(|set| !set.tiles.is_empty()) {
        return Ok(());
    }
    let lack = match sets.first() {
        _ if file.is_map => {
            "this map has 0 visible layers with tiles (an image layer has none) and no marked terrains".to_owned()
        }
        Some(set) => format!("the Wang set `{}` has no tiles", set.name),
        None if document.kind() == Some("tileset") => "this tileset has no Wang set".to_owned(),
        None => "this tileset has no terrains".to_owned(),
    };
    let refuse = |reason: &str| {
        let fix = "mark terrains on its tiles in your editor, or give a map that is painted with them";
        Place::of(document, &document.root).error(format!("{lack}, and {reason}"), fix)
    };
    if file.tilesets.iter().any(|tileset| file.shape.unwrap_or(tileset.shape).form != Form::Square) {
        return Err(refuse("only the edges of rectangular tiles can be compared"));
    }
    if file.tilesets.iter().flat_map(ids).nth(MAX_TILES as usize).is_some() {
        return Err(refuse(&format!("it is past the limit of {MAX_TILES} tiles whose edges are compared")));
    }
    let found = file.tilesets.iter().enumerate().rev().filter_map(|(at, own)| Some((at, find(&swatches(own))?)));
    let mut found = found.max_by_key(|(_, marks)| marks.richness());
    let mut how = String::new();
    if let ([tileset], None) = (&mut file.tilesets[..], file.shape)
        && let Some((marks, size)) = recut(tileset, found.as_ref().map_or(0, |(_, marks)| marks.richness()))
    {
        (found, how) = (Some((0, marks)), format!(", in tiles of {size} the size,"));
    }
    let (at, mut marks) = found.ok_or_else(|| refuse("no group of its tiles fits together at the edges"))?;
    let message = format!("{lack}, so its pixels were read{how} as {}", marks.summary());
    reading.notes.push(file.tilesets[at].place.problem(message, "to choose the tiles, mark terrains in your editor"));
    for tileset in &mut file.tilesets {
        tileset.wangsets.clear();
    }
    mitre::add_missing_corners(document, &mut file.tilesets[at], &mut marks)?;
    marks.apply(&mut file.tilesets[at], SET_NAME);
    Ok(())
}

/// Art is often cut at half or twice the size that it was drawn for. This cuts a tileset again if that gives more than
/// twice the `richness`, and nothing is said of single tiles.
fn recut(tileset: &mut Tileset, richness: usize) -> Option<(Marks, &'static str)> {
    if tileset.spacing > 0 || !tileset.tiles.is_empty() {
        return None;
    }
    let resize = |tileset: &mut Tileset, size| (tileset.tile_size, tileset.shape.pixels) = (size, size);
    let size = tileset.tile_size;
    // The quarters of any tile have borders of their own, so halving is only the last resort.
    let can_halve = richness == 0 && size.iter().all(|&side| side % 2 == 0 && side >= 2 * LEAST_HALVED);
    let halved = can_halve.then(|| (size.map(|side| side / 2), "half"));
    for (size, name) in [(size.map(|side| 2 * side), "twice")].into_iter().chain(halved) {
        resize(tileset, size);
        if ids(tileset).nth(MAX_TILES as usize).is_none()
            && let Some(marks) = find(&swatches(tileset)).filter(|marks| marks.richness() > 2 * richness)
        {
            // Its file has other tile numbers, so an export must not refer to that.
            tileset.file = None;
            return Some((marks, name));
        }
    }
    resize(tileset, size);
    None
}

/// The most orderly thing that the tiles can be read as.
pub(super) fn find(swatches: &[Swatch]) -> Option<Marks> {
    corner16::find(swatches).or_else(|| corner16::in_blocks(swatches)).or_else(|| blob::find(swatches)).or_else(|| {
        let grounds = ground::find(swatches);
        let areas = areas::find(swatches, &grounds);
        if areas.as_ref().is_some_and(|marks| marks.colors.len() > 1) {
            return areas;
        }
        blob::at_start(swatches)
            .or(areas)
            .or_else(|| lines::find(swatches, &grounds))
            .or_else(|| lines::matching(swatches))
    })
}

/// The tiles of a sheet, and then those with pictures of their own.
fn ids(tileset: &Tileset) -> impl Iterator<Item = u32> {
    let in_sheet = tileset.grid().iter().product();
    (0..in_sheet).chain(tileset.tiles.range(in_sheet..).filter(|(_, tile)| tile.picture.is_some()).map(|(&id, _)| id))
}

/// One for each tile that just fills its cell, and is not blank.
pub(super) fn swatches(tileset: &Tileset) -> Vec<Swatch> {
    ids(tileset).filter_map(|id| swatch_of(tileset, id)).collect()
}

pub(super) fn swatch_of(tileset: &Tileset, id: u32) -> Option<Swatch> {
    let (picture, rect) = tileset.still(id).filter(|(_, rect)| rect[2..] == tileset.shape.pixels)?;
    let key = picture.color_key.as_ref().and_then(|key| u32::from_str_radix(key.get(1..)?, 16).ok());
    Some(Swatch::new(id, &picture.pixels, rect, key.map(|rgb| (rgb << 8 | 255).to_be_bytes())))
        .filter(|swatch| !swatch.is_blank())
}
