//! Turns Wang sets into a pack that lays out their colours, as generator 2 does.
//!
//! `repair` completes each set, and `overlay` parts its ground from what lies over that. `plan` settles what each layer
//! shows, and `stamps`, `presets` and `knobs` write it.

mod beneath;
mod family;
mod join;
mod knobs;
mod lines;
mod meaning;
mod notes;
mod outlines;
mod overlay;
mod plan;
mod presets;
mod repair;
mod stack;
mod stamps;
mod surround;

pub(super) use join::add_joined_sets;
use outlines::Outlines;
use plan::Level;
use stamps::Stamps;

use super::draft::{Draft, Names};
use super::tiled::{File, Placed};
use super::tree::Document;
use super::wang::{Found, all_sets, choose, write_layers};
use super::wang_layer::Layer;
use super::{Imported, base};
use crate::grid::Grid;
use crate::pack::{Base, PackError};
use crate::rules::MAX_LAYERS;

/// A set with fewer cannot outline a patch.
const LEAST_PATTERNS: usize = 9;
/// A set with grass wins if it has this much of the richest one's patterns.
const LAND_PERCENT: usize = 85;

pub(super) fn import(document: &Document, file: &File, wanted: Option<&str>) -> Result<Imported, PackError> {
    let (all, (chosen, shape)) = (all_sets(file), sets(document, file, wanted)?);
    let mut draft = write(document, file, shape, &chosen, None)?;
    let is_used = |found: &Found| chosen.iter().any(|own| own == found || join::is_part(found.set, own.set));
    let unused: Vec<_> = all.iter().filter(|found| !found.set.tiles.is_empty() && !is_used(found)).collect();
    if wanted.is_none() && !unused.is_empty() {
        draft.notes.push(notes::unused(&chosen, &unused));
    }
    let mut imported = draft.finish()?;
    // A world file names its Wang sets, so that it keeps to them when others are added.
    let names = Vec::from_iter(chosen.iter().map(|found| found.set.name.as_str())).join(",");
    imported.wangset = choose(document, &all, Some(&names)).is_ok_and(|found| found == chosen).then_some(names);
    Ok(imported)
}

/// For a pack that extends the file.
pub(super) fn import_base(document: &Document, file: &File, base: &Base) -> Result<Imported, PackError> {
    let (chosen, shape) = sets(document, file, base.wangset)?;
    write(document, file, shape, &chosen, Some(base))?.finish()
}

/// Those that are named, or else the richest with all that go with it, from the bottom up. Walls give way to
/// grassland, and so does any set that is hardly richer.
fn sets<'a>(document: &Document, file: &'a File, wanted: Option<&str>) -> Result<(Vec<Found<'a>>, Grid), PackError> {
    let all = all_sets(file);
    let mut chosen = choose(document, &all, wanted)?;
    if wanted.is_none() {
        let richest = chosen[0].set;
        let least = if meaning::is_all_walls(richest) { 0 } else { richest.richness() * LAND_PERCENT / 100 };
        let is_land =
            |found: &&Found| meaning::grasses(found.set) > 0 && found.set.richness() >= least.max(LEAST_PATTERNS);
        let lands = all.iter().rev().filter(is_land);
        if let Some(&land) = lands.max_by_key(|found| (meaning::grasses(found.set), found.set.richness())) {
            chosen = vec![land];
        }
    }
    let shape = file.shape.unwrap_or(file.tilesets[chosen[0].tileset].shape);
    Ok((wanted.is_none().then(|| stack::around(file, shape, &all, chosen[0])).flatten().unwrap_or(chosen), shape))
}

fn write(
    document: &Document,
    file: &File,
    shape: Grid,
    chosen: &[Found],
    base: Option<&Base>,
) -> Result<Draft, PackError> {
    let (mut names, mut notes) = (Names::default(), Vec::new());
    let mut layers = Vec::new();
    for &found in chosen {
        layers.push(repair::layer(file, shape, found, names.unique(&found.set.name), &mut notes)?);
    }
    // One layer is kept for the base.
    let room = MAX_LAYERS - 1 - layers.len();
    let overlays = layers.iter_mut().filter_map(|layer| overlay::split(file, shape, layer, &mut names));
    let overlays = Vec::from_iter(overlays.take(room));
    layers.extend(overlays);
    let sea = (base.is_none() && layers.len() == 1).then(|| set_in_sea(file, shape, &mut layers, &mut names)).flatten();

    // A pack that extends the file lays out the upper layers itself, and all of them if it has biomes or a `cover`.
    let laid_out = base.map_or(layers.len(), |base| usize::from(!base.has_layout));
    let level = |(index, layer)| Level::new(file, shape, layer, index > 0, index >= laid_out);
    let mut levels: Vec<_> = layers.into_iter().enumerate().map(level).collect();
    plan::lay_out(&mut levels[..laid_out]);
    plan::stack(&mut levels, base.is_none());

    let unused = all_sets(file).into_iter().filter(|found| !chosen.contains(found));
    let unused = unused.filter_map(|found| repair::layer(file, shape, found, String::new(), &mut Vec::new()).ok());
    let layers = Vec::from_iter(levels.iter().map(|level| level.layer.clone()));
    let others = Vec::from_iter(unused.chain(levels[0].bed()));
    let beneath =
        sea.map(base::Base::tile).or_else(|| beneath::choose(file, shape, &layers[0], &levels[0].meanings, &others));
    let mut draft = write_layers(document, file, &layers, beneath, names);
    draft.notes.extend(notes);
    if laid_out > 0 {
        write_layout(&mut draft, &levels[..laid_out], base.is_none());
    }
    Ok(draft)
}

/// Where all colours are drawn on nothing and the file has water, the lowest forms islands, and the others lie on those.
/// Returns the water's tile.
fn set_in_sea(file: &File, shape: Grid, layers: &mut Vec<Layer>, names: &mut Names) -> Option<Placed> {
    let layer = &mut layers[0];
    let meanings = meaning::of_colors(file, shape, layer, true);
    let land = meanings.iter().position(|own| own.is_bed)? as u8;
    let sea = beneath::sea(file, shape, layer, &meanings).filter(|_| Outlines::new(layer).is_free(0, land))?;
    let above = overlay::split_from_land(layer, land, names);
    layers.extend(above);
    Some(sea)
}

/// Rooms and networks would take the place of the landmarks of a pack that extends the file, so it gets none.
fn write_layout(draft: &mut Draft, levels: &[Level], is_whole: bool) {
    draft.notes.extend(levels.iter().flat_map(|level| notes::faults(level, levels.len() == 1)));
    let mut stamps = Stamps::new(levels);
    stamps.add_rectangles();
    stamps.add_roads_and_rivers();
    let presets = presets::all(levels, &mut stamps, is_whole);
    let knobs = knobs::write(levels, &stamps);
    draft.notes.extend((is_whole && presets.len() > 1).then(|| notes::choice(&levels[0], &presets, &knobs)));
    presets::write(&mut draft.manifest, levels, &presets);
    draft.manifest["knobs"] = knobs.into();
    draft.manifest.extend(stamps.tables);
}
