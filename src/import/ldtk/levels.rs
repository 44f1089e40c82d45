//! Finds a project's levels, in its worlds and in files of their own.

use std::path::PathBuf;

use super::schema::{Layer, Level, Project};
use crate::import::draft::Place;
use crate::import::tiled::MAX_TILE_PIXELS;
use crate::import::tree::{Document, Node};
use crate::pack::PackError;

pub(super) const SAVE_AGAIN: &str = "open the project in LDtk, and save it again";
/// Of separate level files together.
const MAX_LEVELS_MIB: usize = 256;

/// A level with its visible layers.
pub(super) struct Found {
    pub name: String,
    pub place: Place,
    /// Its top left pixel in its world.
    pub corner: [i32; 2],
    pub pixels: [u32; 2],
    pub layers: Vec<(Layer, Place)>,
}

/// Takes the levels out of `project`, and adds their files to `parts`.
pub(super) fn read(
    document: &Document,
    project: &mut Project,
    parts: &mut Vec<PathBuf>,
) -> Result<Vec<Found>, PackError> {
    let root = &document.root;
    let nodes = root.list("levels", "").chain(root.list("worlds", "").flat_map(|world| world.list("levels", "")));
    let in_worlds = project.worlds.drain(..).flat_map(|world| world.levels);
    let mut all = Vec::new();
    let mut bytes = 0;
    for (level, node) in project.levels.drain(..).chain(in_worlds).zip(nodes) {
        let Some(path) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) else {
            all.push(found(document, node, level)?);
            continue;
        };
        let named = document.beside(path);
        let path = document.files().find_loosely(&named).map_err(|cause| PackError::Read { path: named, cause });
        let level = path.and_then(|path| Document::read(document.files(), &path)).and_then(|own| {
            bytes += own.source.manifest().len();
            parts.push(own.path.clone());
            found(&own, &own.root, own.deserialize(SAVE_AGAIN)?)
        });
        all.extend(level.map_err(|error| document.absorb(node, error)));
        if bytes > MAX_LEVELS_MIB << 20 {
            let message = format!("the level files are past the limit of {MAX_LEVELS_MIB} MiB");
            return Err(Place::of(document, node).error(message, "learn from a project with fewer levels"));
        }
        if document.has_enough_problems() {
            break;
        }
    }
    document.check().map(|()| all)
}

fn found(document: &Document, node: &Node, level: Level) -> Result<Found, PackError> {
    let places = node.list("layerInstances", "").map(|layer| Place::of(document, layer));
    let layers = level.layer_instances.into_iter().flatten().zip(places);
    let layers = Vec::from_iter(layers.filter(|(layer, _)| layer.visible != Some(false)));
    for (layer, place) in &layers {
        check_grid_size(layer.grid_size, place)?;
    }
    Ok(Found {
        name: level.identifier,
        place: Place::of(document, node),
        corner: [level.world_x, level.world_y],
        pixels: [level.px_wid, level.px_hei],
        layers,
    })
}

pub(super) fn check_grid_size(pixels: u32, place: &Place) -> Result<(), PackError> {
    if (1..=MAX_TILE_PIXELS).contains(&pixels) {
        return Ok(());
    }
    Err(place.error(format!("the grid size cannot be {pixels}"), format!("use one from 1 to {MAX_TILE_PIXELS}")))
}
