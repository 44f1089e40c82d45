//! Finds the tiles that a user means by `TILE` or `LAYER/TILE`.

use super::{Layer, Tile};
use crate::pack::suggest;

/// Each as its layer and its id: one, or that of each triangle. A prop of many cells may also go by its own name,
/// which stands for its bottom left part.
pub(crate) fn tiles_named(layers: &[Layer], tiles: &[Tile], name: &str) -> Result<Vec<(usize, usize)>, String> {
    let all = layers.iter().enumerate().flat_map(|(index, layer)| layer.tiles.clone().map(move |id| (index, id)));
    let names = all.flat_map(|(layer, id)| {
        [&tiles[id].name].into_iter().chain(&tiles[id].prop).map(move |own| (layer, id, own.as_str()))
    });
    let within = |layer: usize| {
        let Layer { name: own, family, .. } = &layers[layer];
        [own, family].into_iter().find_map(|own| name.strip_prefix(own.as_str())?.strip_prefix('/'))
    };
    let mut found: Vec<_> =
        names.clone().filter(|&(layer, _, own)| own == name || within(layer) == Some(own)).collect();
    found.dedup_by_key(|(layer, ..)| *layer);
    let mut choices: Vec<_> =
        found.iter().map(|&(layer, _, own)| format!("`{}/{own}`", layers[layer].family)).collect();
    choices.dedup();
    match choices.len() {
        1 => Ok(found.into_iter().map(|(layer, id, _)| (layer, id)).collect()),
        0 => {
            let bare = (0..layers.len()).find_map(within);
            let known = names.filter(|&(layer, ..)| bare.is_none() || within(layer).is_some()).map(|(.., own)| own);
            Err(format!("the pack has no tile `{name}`; {}", suggest(bare.unwrap_or(name), known)))
        }
        _ => Err(format!("several layers have a tile `{name}`; write {}", choices.join(" or "))),
    }
}
