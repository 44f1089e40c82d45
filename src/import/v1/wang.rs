//! Turns Wang sets into a pack with a layer for each, laid out as regions.

use super::{base, regions};
use crate::import::Imported;
use crate::import::draft::Names;
use crate::import::tiled::File;
use crate::import::tree::Document;
use crate::import::wang::{Found, all_sets, choose, write_layers};
use crate::import::wang_layer::Layer;
use crate::pack::PackError;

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

    let shape = file.shape.unwrap_or(file.tilesets[layers[0].tileset].shape);
    let mut draft = write_layers(document, file, &layers, base::choose(file, shape, &layers[0], &unused), names);
    draft.notes.extend(notes);
    regions::write(&mut draft, file, &layers);
    let mut pack = draft.finish()?;
    // A world file names its Wang set, so that it keeps to it when a richer one is added.
    let name = &chosen[0].set.name;
    let is_named = choose(document, &all, Some(name)).is_ok_and(|found| found == chosen[..1]);
    pack.wangset = is_named.then(|| name.clone());
    Ok(pack)
}
