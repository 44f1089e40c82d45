//! Turns Wang sets into a pack with a layer for each.

use toml::Table;

use super::Imported;
use super::base::{self, Base};
use super::draft::{Draft, LayerDraft, Names, Place, tile_entry};
use super::tiled::{File, WangSet};
use super::tree::Document;
use super::wang_layer::{Layer, Role};
use super::{overlay, regions};
use crate::pack::{self, PackError, suggest};
use crate::rules::MAX_LAYERS;

/// A Wang set, with the position of its tileset.
#[derive(Clone, Copy)]
struct Found<'a> {
    tileset: usize,
    set: &'a WangSet,
}

impl PartialEq for Found<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.set, other.set)
    }
}

fn all_sets(file: &File) -> Vec<Found<'_>> {
    (0..)
        .zip(&file.tilesets)
        .flat_map(|(tileset, own)| own.wangsets.iter().map(move |set| Found { tileset, set }))
        .collect()
}

/// For a pack that extends the file. Unless that names its sets, every set that can lie over the richest is stacked on it.
pub(super) fn import_base(document: &Document, file: &File, base: &pack::Base) -> Result<Imported, PackError> {
    let all = all_sets(file);
    let chosen = choose(document, &all, base.wangset)?;
    let shape = file.shape.unwrap_or(file.tilesets[chosen[0].tileset].shape);
    let (mut names, mut notes) = (Names::default(), Vec::new());
    let (mut layers, mut overlays, mut unused) = (Vec::new(), Vec::new(), Vec::new());
    for found in chosen.iter().chain(all.iter().filter(|found| !found.set.tiles.is_empty() && !chosen.contains(found)))
    {
        let mut layer = Layer::new(file, found.tileset, found.set, names.unique(&found.set.name), &mut notes)?;
        let overlay = overlay::split(file, shape, &mut layer, &mut names);
        let is_stacked = base.wangset.is_none() && layers.len() + overlays.len() < MAX_LAYERS / 2;
        if chosen.contains(found) || is_stacked && overlay::blank(file, shape, &layer).is_some() {
            layers.push(layer);
            overlays.extend(overlay);
        } else {
            unused.push(layer);
        }
    }
    layers.extend(overlays);
    if base.wangset.is_none() {
        // Ground goes beneath, although the richest set may be one of lines.
        layers.sort_by_cached_key(|layer| overlay::blank(file, shape, layer).is_some());
    }
    let ground = layers[0].clone();
    let on = [ground.name.as_str(), ground.color_name(overlay::main_color(file, shape, &ground))];
    for (index, layer) in layers.iter_mut().enumerate() {
        let is_overlay = overlay::blank(file, shape, layer).is_some();
        let has_ground =
            index > 0 && is_overlay && ground.has_corners && overlay::blank(file, shape, &ground).is_none();
        let (main, opts_in) = (overlay::main_color(file, shape, layer), index > 0 || base.has_layout);
        layer.role = Some(Role { main, opts_in, on: has_ground.then_some(on), is_overlay });
    }
    let mut draft = write_layers(document, file, &layers, &unused, names);
    draft.notes.extend(notes);
    if !base.has_layout {
        regions::write(&mut draft, file, &layers[..1]);
    }
    draft.finish()
}

pub(super) fn import(document: &Document, file: &File, wanted: Option<&str>) -> Result<Imported, PackError> {
    let all = all_sets(file);
    let chosen = choose(document, &all, wanted)?;
    let mut names = Names::default();
    let mut notes = Vec::new();
    let mut layers = Vec::new();
    for &Found { tileset, set } in &chosen {
        layers.push(Layer::new(file, tileset, set, names.unique(&set.name), &mut notes)?);
    }
    let unused: Vec<_> = all.iter().filter(|found| !found.set.tiles.is_empty() && !chosen.contains(found)).collect();
    if wanted.is_none() && !unused.is_empty() {
        let list: Vec<_> = unused.iter().map(|found| format!("`{}`", found.set.name)).collect();
        let message = format!("the richest Wang set, `{}`, is in use, and not {}", layers[0].name, list.join(", "));
        notes.push(
            layers[0].set.place.problem(message, "choose one with --wangset NAME, or stack some with --wangset A,B"),
        );
    }
    let unused: Vec<_> = unused
        .into_iter()
        .filter_map(|found| Layer::new(file, found.tileset, found.set, String::new(), &mut Vec::new()).ok())
        .collect();

    let mut draft = write_layers(document, file, &layers, &unused, names);
    draft.notes.extend(notes);
    regions::write(&mut draft, file, &layers);
    let mut pack = draft.finish()?;
    // A world file names its Wang set, so that it keeps to it when a richer one is added.
    let name = &chosen[0].set.name;
    let is_named = choose(document, &all, Some(name)).is_ok_and(|found| found == chosen[..1]);
    pack.wangset = is_named.then(|| name.clone());
    Ok(pack)
}

/// Starts the pack with its layers, on a base if they need one. `names` has those of the layers.
fn write_layers(document: &Document, file: &File, layers: &[Layer], unused: &[Layer], mut names: Names) -> Draft {
    let tileset = &file.tilesets[layers[0].tileset];
    let shape = file.shape.unwrap_or(tileset.shape);
    let base = base::choose(file, shape, &layers[0], unused);
    let overhangs =
        |layer: &Layer| layer.tiles.iter().flat_map(|tile| tile.placed).any(|tile| file.overhangs(tile, shape));
    let mut upright = matches!(base, Some(Base::Tile(tile)) if file.overhangs(tile, shape));
    let mut draft = file.draft(document, &tileset.name, shape, upright || layers.iter().any(overhangs));
    file.refer(&mut draft, layers[0].tileset);
    if let Some(base) = base {
        let name = names.unique("base");
        let mut entry = tile_entry("base", 1.0);
        match base {
            Base::Tile(tile) => file.describe(&mut draft, &name, &mut entry, tile, Table::new()),
            Base::Color([r, g, b]) => {
                entry.insert("sprite".into(), format!("#{r:02x}{g:02x}{b:02x}").into());
            }
        }
        draft.layer(LayerDraft {
            comment: "This shows wherever the layers above are empty or transparent.",
            name: &name,
            upright,
            opt_in: false,
            place: &tileset.place,
            terrains: None,
            tiles: vec![(entry, &tileset.place)],
        });
    }
    for layer in layers {
        upright |= overhangs(layer);
        layer.write(file, &mut draft, upright);
    }
    draft
}

fn choose<'a>(document: &Document, all: &[Found<'a>], wanted: Option<&str>) -> Result<Vec<Found<'a>>, PackError> {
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
    let unknown = |name| root.error(format!("there is no Wang set `{name}`"), suggest(name, names.clone()));
    parts.into_iter().map(|name| find(name).ok_or_else(|| unknown(name))).collect()
}
