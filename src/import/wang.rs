//! Turns Wang sets into a pack with a layer for each.

use toml::Table;

use super::Imported;
use super::draft::{LayerDraft, Names, Place, tile_entry};
use super::tiled::{File, WangSet};
use super::tree::Document;
use super::wang_layer::Layer;
use super::{base, regions};
use crate::pack::{PackError, suggest};
use crate::rules::MAX_LAYERS;

pub(super) fn import(document: &Document, file: &File, wanted: Option<&str>) -> Result<Imported, PackError> {
    let all: Vec<_> = (0..)
        .zip(&file.tilesets)
        .flat_map(|(index, tileset)| tileset.wangsets.iter().map(move |set| (index, set)))
        .collect();
    let (chosen, mut names) = (choose(document, &all, wanted)?, Names::default());
    let (mut layers, mut notes) = (Vec::new(), Vec::new());
    for &(tileset, set) in &chosen {
        layers.push(Layer::new(file, tileset, set, names.unique(&set.name), &mut notes)?);
    }
    let others =
        all.iter().filter(|(_, set)| !set.tiles.is_empty() && chosen.iter().all(|(_, own)| !std::ptr::eq(*own, *set)));
    if wanted.is_none() && others.clone().count() > 0 {
        let list: Vec<_> = others.clone().map(|(_, set)| format!("`{}`", set.name)).collect();
        let message = format!("the richest Wang set, `{}`, is in use, and not {}", layers[0].name, list.join(", "));
        notes.push(
            layers[0].set.place.problem(message, "choose one with --wangset NAME, or stack some with --wangset A,B"),
        );
    }
    let others: Vec<_> = others
        .filter_map(|&(tileset, set)| Layer::new(file, tileset, set, String::new(), &mut Vec::new()).ok())
        .collect();

    let tileset = &file.tilesets[layers[0].tileset];
    let shape = file.shape.unwrap_or(tileset.shape);
    let base = base::choose(file, shape, &layers[0], &others);
    let overhangs =
        |layer: &Layer| layer.tiles.iter().flat_map(|tile| tile.placed).any(|tile| file.overhangs(tile, shape));
    let mut upright = matches!(base, Some(base::Base::Tile(tile)) if file.overhangs(tile, shape));
    let mut draft = file.draft(document, &tileset.name, shape, upright || layers.iter().any(overhangs));
    draft.notes.extend(notes);
    file.refer(&mut draft, layers[0].tileset);
    if let Some(base) = base {
        let (name, mut entry) = (names.unique("base"), tile_entry("base", 1.0));
        match base {
            base::Base::Tile(tile) => file.describe(&mut draft, &name, &mut entry, tile, Table::new()),
            base::Base::Color([r, g, b]) => {
                drop(entry.insert("sprite".into(), format!("#{r:02x}{g:02x}{b:02x}").into()))
            }
        }
        draft.layer(LayerDraft {
            comment: "This shows wherever the layers above are empty or transparent.",
            name: &name,
            upright,
            place: &tileset.place,
            terrains: None,
            tiles: vec![(entry, &tileset.place)],
        });
    }
    for layer in &layers {
        upright |= overhangs(layer);
        layer.write(file, &mut draft, upright);
    }
    regions::write(&mut draft, file, &layers);
    let mut pack = draft.finish()?;
    // A world file names its Wang set, so that it keeps to it when a richer one is added.
    let name = &chosen[0].1.name;
    let is_named = |found: Vec<Found>| matches!(found[..], [(_, set)] if std::ptr::eq(set, chosen[0].1));
    pack.wangset = choose(document, &all, Some(name)).is_ok_and(is_named).then(|| name.clone());
    Ok(pack)
}

type Found<'a> = (usize, &'a WangSet);

fn choose<'a>(document: &Document, all: &[Found<'a>], wanted: Option<&str>) -> Result<Vec<Found<'a>>, PackError> {
    let (root, names) = (Place::of(document, &document.root), all.iter().map(|(_, set)| set.name.as_str()));
    let Some(wanted) = wanted else {
        let none = || {
            root.error(
                "this tileset has no Wang set",
                "add one with Tiled's Terrain Sets view, or give a map that is painted with it",
            )
        };
        return Ok(vec![*all.iter().rev().max_by_key(|(_, set)| set.richness()).ok_or_else(none)?]);
    };
    let find = |name: &str| all.iter().find(|(_, set)| set.name == name).copied();
    // A name may itself have a comma.
    let parts = if find(wanted).is_some() { vec![wanted] } else { wanted.split(',').map(str::trim).collect() };
    if parts.len() >= MAX_LAYERS {
        return Err(root.error(
            format!("{} Wang sets cannot be stacked", parts.len()),
            format!("the limit is {}", MAX_LAYERS - 1),
        ));
    }
    let unknown = |name| root.error(format!("there is no Wang set `{name}`"), suggest(name, names.clone()));
    parts.into_iter().map(|name| find(name).ok_or_else(|| unknown(name))).collect()
}
