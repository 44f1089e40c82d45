//! Finds a test and a stand-in for each tile of the layers that follow those beneath them.
//!
//! The solver never sees these links. Composing draws a tile, and swaps it for its stand-in until
//! one fits what was composed beneath.

use bytemuck::{Pod, Zeroable};
use indexmap::IndexSet;

use super::links::Link;
use super::{Layer, Tile};
use crate::pack::Problems;

/// A *need* is one lower layer with the tiles of it that will do.
const MAX_NEEDS: usize = 32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StandIn {
    /// A bit for each need that the tile has.
    pub needs: u32,
    /// A bit for each need that it fails to meet for the layers above.
    pub fails: u32,
    /// The tile of its class that stands in for it. Following these always ends at a tile without needs.
    pub otherwise: u32,
}

/// Takes the links between followers and the layers beneath them out of `links`.
pub(super) fn detach(layers: &[Layer], tiles: &[Tile], links: &mut Vec<Link>, problems: &mut Problems) -> Vec<StandIn> {
    let (mut stand_ins, mut needs) = (vec![StandIn::zeroed(); tiles.len()], IndexSet::new());
    let follows = |link: &mut Link| link.side.is_none() && layers[link.from.max(link.to)].follows;
    for link in links.extract_if(.., follows).filter(|link| link.from > link.to) {
        for (id, row) in layers[link.from].tiles.clone().zip(link.allowed).filter(|(_, row)| !row.is_full()) {
            let (need, _) = needs.insert_full((link.to, row.clone()));
            if need >= MAX_NEEDS {
                let message =
                    format!("the layers that follow are past the limit of {MAX_NEEDS} different `down` needs");
                problems.add(layers[link.from].span.clone(), message, "use fewer `down` sockets");
                break;
            }
            stand_ins[id].needs |= 1 << need;
            row.zeroes().for_each(|tile| stand_ins[layers[link.to].tiles.start + tile].fails |= 1 << need);
        }
    }
    stand_ins
}

/// Finds each tile's stand-in, once classes are known.
pub(super) fn find_stand_ins(layers: &[Layer], tiles: &[Tile], stand_ins: &mut [StandIn], problems: &mut Problems) {
    for layer in layers {
        let is_one_class = matches!(&layer.classes[..], [class] if class.members[0].index() == layer.tiles.start);
        if !layer.crowding.is_empty() && (!is_one_class || stand_ins[layer.tiles.start].needs != 0) {
            let fix = "its tiles have no side sockets, its first has no `down`, and a higher layer that needs its `up` follows too";
            problems.add(layer.span.clone(), format!("the layer `{}` cannot have a `spacing`", layer.name), fix);
        }
        let names = tiles[layer.tiles.clone()].iter().map(|tile| tile.name.as_str());
        for class in &layer.classes {
            let members = class.members.iter().map(|tile| tile.index());
            let free = members.clone().find(|&id| stand_ins[id].needs == 0);
            for (position, id) in members.clone().enumerate() {
                let tile = &tiles[id];
                let stand_in = match &tile.otherwise {
                    None => free,
                    Some(name) if !layer.follows => {
                        let fix = format!("set `follows = true` on the layer `{}`", layer.name);
                        problems.add(name.span(), "`otherwise` works only in a layer that follows", fix);
                        continue;
                    }
                    Some(name) if problems.find("tile", name.get_ref(), name.span(), names.clone()).is_none() => {
                        continue;
                    }
                    // Only later tiles may have needs of their own, so no chain is a loop.
                    Some(name) => (members.clone().enumerate())
                        .find(|&(at, other)| {
                            tiles[other].name == *name.get_ref() && (at > position || stand_ins[other].needs == 0)
                        })
                        .map(|(_, other)| other),
                };
                match stand_in {
                    Some(other) => stand_ins[id].otherwise = other as u32,
                    None => problems.add(
                        tile.otherwise.as_ref().map_or(tile.span.clone(), toml::Spanned::span),
                        "no tile can stand in for this one where its `down` does not fit",
                        "a stand-in has the same sides, and comes later or has no `down`; a prop of many cells needs a layer that does not follow",
                    ),
                }
            }
        }
    }
}
