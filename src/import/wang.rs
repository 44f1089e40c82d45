//! Chooses among the Wang sets of a file, and starts a pack with a layer for each.

use toml::Table;

use super::base::Base;
use super::draft::{Draft, LayerDraft, Names, Picture, Place, tile_entry};
use super::tiled::{File, WangSet};
use super::tree::Document;
use super::wang_layer::Layer;
use crate::pack::{PackError, suggest};
use crate::rules::MAX_LAYERS;

/// A Wang set, with the position of its tileset.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub tileset: usize,
    pub set: &'a WangSet,
}

impl PartialEq for Found<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.set, other.set)
    }
}

pub(super) fn all_sets(file: &File) -> Vec<Found<'_>> {
    (0..)
        .zip(&file.tilesets)
        .flat_map(|(tileset, own)| own.wangsets.iter().map(move |set| Found { tileset, set }))
        .collect()
}

/// Starts the pack with its layers, on their base. `names` has those of the layers.
pub(super) fn write_layers(
    document: &Document,
    file: &File,
    layers: &[Layer],
    base: Option<Base>,
    mut names: Names,
) -> Draft {
    let tileset = &file.tilesets[layers[0].tileset];
    let shape = file.shape.unwrap_or(tileset.shape);
    let overhangs =
        |layer: &Layer| layer.tiles.iter().flat_map(|tile| tile.placed).any(|tile| file.overhangs(tile, shape));
    let mut upright = matches!(&base, Some(Base::Tiles(tiles)) if tiles.iter().any(|own| file.overhangs(own.0, shape)));
    let mut draft = file.draft(document, &tileset.name, shape, upright || layers.iter().any(overhangs));
    if !tileset.sheet.as_ref().is_some_and(Picture::is_composed) {
        file.refer(&mut draft, layers[0].tileset);
    }
    if let Some(base) = base {
        let name = names.unique("base");
        let (mut tile_names, mut entries) = (Names::default(), Vec::new());
        match base {
            Base::Tiles(tiles) => {
                for (tile, weight) in tiles {
                    let mut entry = tile_entry(&tile_names.unique("base"), weight);
                    file.describe(&mut draft, &name, &mut entry, tile, Table::new());
                    entries.push(entry);
                }
            }
            Base::Color([r, g, b]) => {
                let mut entry = tile_entry("base", 1.0);
                entry.insert("sprite".into(), format!("#{r:02x}{g:02x}{b:02x}").into());
                entries.push(entry);
            }
        }
        draft.layer(LayerDraft {
            comment: "This shows wherever the layers above are empty or transparent.",
            name: &name,
            upright,
            opt_in: false,
            place: &tileset.place,
            terrains: None,
            tiles: entries.into_iter().map(|entry| (entry, &tileset.place)).collect(),
        });
    }
    for layer in layers {
        upright |= overhangs(layer);
        layer.write(file, &mut draft, upright);
    }
    draft
}

pub(super) fn choose<'a>(
    document: &Document,
    all: &[Found<'a>],
    wanted: Option<&str>,
) -> Result<Vec<Found<'a>>, PackError> {
    let root = Place::of(document, &document.root);
    let names = all.iter().map(|found| found.set.name.as_str());
    let Some(wanted) = wanted else {
        let none = || {
            root.error(
                "this tileset has no Wang set",
                "add one with Tiled's Terrain Sets view, or give a map that is painted with it",
            )
        };
        return Ok(vec![*all.iter().rev().max_by_key(|found| found.set.richness()).ok_or_else(none)?]);
    };
    let find = |name: &str| all.iter().find(|found| found.set.name == name).copied();
    // A name may itself have a comma.
    let parts = if find(wanted).is_some() { vec![wanted] } else { wanted.split(',').map(str::trim).collect() };
    if parts.len() >= MAX_LAYERS {
        return Err(root.error(
            format!("{} Wang sets cannot be stacked", parts.len()),
            format!("the limit is {}", MAX_LAYERS - 1),
        ));
    }
    let kind = if document.kind() == Some("godot") { "terrain" } else { "Wang" };
    let unknown = |name| root.error(format!("there is no {kind} set `{name}`"), suggest(name, names.clone()));
    parts.into_iter().map(|name| find(name).ok_or_else(|| unknown(name))).collect()
}
