//! Reads a Godot 4 TileSet, or a scene with its TileSets and painted layers.

mod layout;
mod painter;
mod project;
mod resource;
mod scene;
mod terrains;
mod tileset;

use indexmap::IndexSet;
use project::Project;
use resource::{Object, Resource};
use tileset::TileSet;
use tscn::SectionKind;

use super::Reading;
use super::draft::Place;
use super::tiled::{File, MAX_TILESETS};
use super::tree::Document;
use crate::pack::{ImportOptions, PackError, Problem};

/// With fewer cells painted, a scene says less than its terrain set does.
const LEAST_EXAMPLE: usize = 256;

pub(super) fn read(document: &Document, options: &ImportOptions) -> Result<Reading, PackError> {
    let root = Place::of(document, &document.root);
    let resource = Resource::parse(document, document)?;
    let mut reader =
        Reader { project: Project::new(document), known: IndexSet::new(), tile_sets: Vec::new(), notes: Vec::new() };
    if let Some(main) = resource.objects(SectionKind::Resource).next() {
        reader.tile_set(main)?;
    }
    let mut layers = Vec::new();
    for layer in scene::layers(&mut reader.project, &resource, &mut reader.notes)? {
        match layer.tile_set.clone() {
            Some(tile_set) => {
                let position = reader.tile_set(tile_set)?;
                layers.push((layer, position));
            }
            None if layer.cells.is_empty() => {}
            None => {
                let message = format!("`{}` is left out, because it has no TileSet", layer.name);
                reader.notes.push(layer.node.place().problem(message, "set its `tile_set`"));
            }
        }
    }
    document.check()?;
    let Reader { project, mut tile_sets, mut notes, .. } = reader;
    if tile_sets.iter().all(|own| own.alternatives.is_empty()) {
        let fix = "give a TileSet that has an atlas with tiles, or a scene whose TileMapLayer has one";
        let message = if tile_sets.is_empty() { "this Godot scene has no TileSet" } else { "the TileSet has no tiles" };
        notes.insert(0, root.problem(message, fix));
        return Err(PackError::Invalid { problems: notes });
    }

    let has_terrains = tile_sets.iter().any(|own| !own.tiles.tileset.wangsets.is_empty());
    let cells = layers.iter().flat_map(|(layer, _)| &layer.cells).map(|(cell, _)| cell);
    let painted_count = rustc_hash::FxHashSet::from_iter(cells).len();
    let is_sketch = has_terrains && painted_count < LEAST_EXAMPLE && !options.learn;
    if is_sketch && painted_count > 0 && options.wangset.is_none() {
        let message = format!("only {painted_count} cells are painted, so the world comes from the terrain set");
        notes.push(root.problem(message, format!("paint {LEAST_EXAMPLE} or more, or learn from these with --learn")));
    }
    let is_wanted = !is_sketch && options.wangset.is_none();
    let painted = if is_wanted { painter::paint(&layers, &mut tile_sets, &mut notes)? } else { None };
    if painted.is_none() && options.learn {
        return Err(
            root.error("this file has no painted layers to learn from", "give a scene with a painted TileMapLayer")
        );
    }
    if painted.is_none() && !has_terrains && tile_sets.iter().any(|own| own.layout.shape.hex().is_some()) {
        let message = "hexagons and half-offset squares are learnt from painted layers, and not from terrain sets";
        return Err(root.error(message, "give a scene with a painted TileMapLayer, and no --wangset"));
    }
    let (shape, layers) = painted.unzip();
    let mut file = File::new(tile_sets.into_iter().map(|own| own.tiles.finish()).collect(), shape);
    file.parts = project.parts();
    Ok(Reading { file, layers: layers.unwrap_or_default(), notes })
}

/// Reads each TileSet once.
struct Reader<'a> {
    project: Project<'a>,
    /// The identities of `tile_sets`.
    known: IndexSet<(std::path::PathBuf, usize)>,
    tile_sets: Vec<TileSet>,
    notes: Vec<Problem>,
}

impl<'a> Reader<'a> {
    /// Its position.
    fn tile_set(&mut self, object: Object<'a>) -> Result<usize, PackError> {
        let object = self.project.resolve(object)?;
        if object.class() != "TileSet" {
            let message = format!("this is a Godot `{}`, and no TileSet", object.class());
            return Err(object.place().error(message, "give a TileSet's `.tres`, or a level's `.tscn`"));
        }
        let (position, is_new) = self.known.insert_full(object.identity());
        if position == MAX_TILESETS {
            let message = format!("the scene is past the limit of {MAX_TILESETS} TileSets");
            return Err(object.place().error(message, "let its layers share them"));
        }
        if is_new {
            self.tile_sets.push(TileSet::read(&mut self.project, &object, position, &mut self.notes)?);
        }
        Ok(position)
    }
}
