//! Groups tiles into kinds that obey the same links, for the search that satisfies pins.
//!
//! Unlike the solvers' classes, kinds also know the links of layers that follow.

use fixedbitset::{Block as Word, FixedBitSet};
use indexmap::IndexMap;

use super::{Compiled, TileId, links};

/// One layer's tiles that can be placed, in groups that no link tells apart.
#[derive(Debug, Default)]
pub(crate) struct LayerKinds {
    pub members: Vec<Vec<TileId>>,
    /// The links from this layer that forbid something.
    pub links: Vec<KindLink>,
}

#[derive(Debug)]
pub(crate) struct KindLink {
    pub to: usize,
    pub offset: [i32; 2],
    /// False if generated tiles may break it, and only pins heed it.
    pub is_rule: bool,
    /// For each kind, those that it allows there.
    pub allowed: Vec<FixedBitSet>,
    /// For each byte of a set of kinds, what each of its values allows. It is empty unless both layers' kinds fit in a word.
    pub by_bytes: Vec<[Word; 256]>,
}

fn by_bytes(allowed: &[FixedBitSet]) -> Vec<[Word; 256]> {
    if allowed.len() > Word::BITS as usize || allowed.iter().any(|row| row.as_slice().len() != 1) {
        return Vec::new();
    }
    let table = |rows: &[FixedBitSet]| {
        let mut table = [0; 256];
        for value in 1_usize..1 << rows.len() {
            table[value] = table[value & (value - 1)] | rows[value.trailing_zeros() as usize].as_slice()[0];
        }
        table
    };
    allowed.chunks(8).map(table).collect()
}

#[derive(Debug)]
pub(crate) struct Kinds {
    pub layers: Vec<LayerKinds>,
    /// For each tile that can be placed: its kind, and its class, within its layer.
    pub of_tile: Vec<Option<(usize, usize)>>,
}

impl Kinds {
    pub(super) fn new(rules: &Compiled) -> Self {
        let links = links::both_ways(&rules.layers, &rules.tiles, rules.shape);
        let mut kinds = Self { layers: Vec::new(), of_tile: vec![None; rules.tiles.len()] };
        for (index, layer) in rules.layers.iter().enumerate() {
            let mut groups = IndexMap::<Vec<_>, Vec<_>>::new();
            for (class, &tile) in layer
                .classes
                .iter()
                .enumerate()
                .flat_map(|(at, class)| class.members.iter().map(move |tile| (at, tile)))
            {
                let own = links.iter().filter(|link| link.from == index);
                let group = groups.entry(own.map(|link| &link.allowed[tile.index() - layer.tiles.start]).collect());
                kinds.of_tile[tile.index()] = Some((group.index(), class));
                group.or_default().push(tile);
            }
            kinds.layers.push(LayerKinds { members: groups.into_values().collect(), links: Vec::new() });
        }
        for link in &links {
            let firsts = |layer: usize| {
                kinds.layers[layer]
                    .members
                    .iter()
                    .map(move |members| members[0].index() - rules.layers[layer].tiles.start)
            };
            let row = |tile: usize| {
                let mut row = FixedBitSet::with_capacity(firsts(link.to).len());
                firsts(link.to).enumerate().for_each(|(kind, other)| row.set(kind, link.allowed[tile][other]));
                row
            };
            let allowed: Vec<_> = firsts(link.from).map(row).collect();
            if !allowed.iter().all(FixedBitSet::is_full) {
                kinds.layers[link.from].links.push(KindLink {
                    to: link.to,
                    offset: link.offset,
                    is_rule: link.is_rule(&rules.layers),
                    by_bytes: by_bytes(&allowed),
                    allowed,
                });
            }
        }
        kinds
    }
}
