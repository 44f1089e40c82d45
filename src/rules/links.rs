//! Turns sockets into links, which say what may stand beside, and on top of, each tile.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Layer, Tile};
use crate::grid::{Grid, Half, Side};
use crate::pack::Problems;

/// The tiles of layer `to` that may stand at `offset` from each tile of layer `from`.
#[derive(Debug)]
pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    pub offset: [i32; 2],
    /// The side of `from` that it crosses, with its position. A link between stacked layers has none.
    pub side: Option<(usize, Side)>,
    pub allowed: Vec<FixedBitSet>,
}

impl Link {
    /// Whether every world obeys it, and not just what pins change.
    pub fn is_rule(&self, layers: &[Layer]) -> bool {
        self.side.is_some() || !layers[self.from.max(self.to)].down_for_pins
    }

    fn reverse(&self, layers: &[Layer], grid: Grid) -> Self {
        let side = self.side.and_then(|(_, side)| grid.sides(layers[self.to].half).enumerate().nth(side.facing));
        let mut allowed = vec![FixedBitSet::with_capacity(self.allowed.len()); layers[self.to].tiles.len()];
        for (source, row) in self.allowed.iter().enumerate() {
            row.ones().for_each(|target| allowed[target].insert(source));
        }
        Self { from: self.to, to: self.from, offset: self.offset.map(|step| -step), side, allowed }
    }
}

/// Reports each `down` socket that no lower layer offers.
pub(super) fn check_down_sockets(layers: &[Layer], tiles: &[Tile], problems: &mut Problems) {
    let mut offered: Vec<&str> = Vec::new();
    for layer in layers {
        let tiles = &tiles[layer.tiles.clone()];
        for sockets in tiles.iter().map(|tile| &tile.sockets) {
            for name in &sockets.down {
                problems.find("lower tile with `up` socket", name, sockets.down_span.clone(), offered.iter().copied());
            }
        }
        offered.extend(tiles.iter().flat_map(|tile| &tile.sockets.up).map(String::as_str));
        offered.sort_unstable();
        offered.dedup();
    }
}

/// The layer that lies beyond the sides of a layer's tiles: itself, or that of the other triangles.
pub(crate) fn beyond(layers: &[Layer], layer: usize) -> usize {
    match layers[layer].half {
        Half::Whole => layer,
        Half::Down => layer + 1,
        Half::Up => layer - 1,
    }
}

/// Each socket of some tiles that none of `others` fits across `side`: itself, the socket that would
/// fit it, and the positions of the tiles that have it.
pub(crate) fn without_partner(
    tiles: &[Tile],
    others: &[Tile],
    (at, side): (usize, Side),
) -> Vec<(String, String, Vec<usize>)> {
    let mut lonely = indexmap::IndexMap::<_, Vec<_>>::new();
    let facing = index(others, |tile| if tile.is_phantom { &[] } else { &tile.sockets.sides[side.facing] });
    for (position, tile) in tiles.iter().enumerate().filter(|(_, tile)| !tile.is_phantom) {
        for socket in tile.sockets.sides[at].iter().filter(|socket| !facing.contains_key(&socket.partner())) {
            lonely.entry(socket).or_default().push(position);
        }
    }
    lonely.into_iter().map(|(socket, own)| (socket.to_string(), socket.partner().to_string(), own)).collect()
}

/// All links, each with its reverse.
pub(super) fn both_ways(layers: &[Layer], tiles: &[Tile], grid: Grid) -> Vec<Link> {
    let mut links = one_way(layers, tiles, grid);
    let reversed: Vec<_> = links.iter().map(|link| link.reverse(layers, grid)).collect();
    links.extend(reversed);
    links
}

pub(super) fn one_way(layers: &[Layer], tiles: &[Tile], grid: Grid) -> Vec<Link> {
    let of = |layer: usize| &tiles[layers[layer].tiles.clone()];
    let mut links = Vec::new();
    for (from, Layer { half, .. }) in layers.iter().enumerate() {
        let (to, is_onward) =
            (
                beyond(layers, from),
                |side: &Side| if *half == Half::Whole { side.offset > [0, 0] } else { *half == Half::Up },
            );
        for (at, side) in grid.sides(*half).enumerate().filter(|(_, side)| is_onward(side)) {
            links.push(Link {
                from,
                to,
                offset: side.offset,
                side: Some((at, side)),
                allowed: beside(of(from), of(to), at, side.facing),
            });
        }
        let lower = (0..from).filter(|&to| layers[to].half == *half);
        links.extend(lower.map(|to| Link { from, to, offset: [0, 0], side: None, allowed: beneath(of(from), of(to)) }));
    }
    links
}

/// For each key that `keys` gives, the tiles that have it.
fn index<'t, K: Eq + std::hash::Hash>(
    tiles: &'t [Tile],
    keys: impl Fn(&'t Tile) -> &'t [K],
) -> FxHashMap<&'t K, FixedBitSet> {
    let mut holders = FxHashMap::default();
    for (index, tile) in tiles.iter().enumerate() {
        for key in keys(tile) {
            holders.entry(key).or_insert_with(|| FixedBitSet::with_capacity(tiles.len())).insert(index);
        }
    }
    holders
}

fn beside(tiles: &[Tile], others: &[Tile], side: usize, facing: usize) -> Vec<FixedBitSet> {
    let holders = index(others, |tile| &tile.sockets.sides[facing]);
    let row = |tile: &Tile| {
        let mut row = FixedBitSet::with_capacity(others.len());
        let fitting = tile.sockets.sides[side].iter().filter_map(|socket| holders.get(&socket.partner()));
        fitting.for_each(|tiles| row.union_with(tiles));
        row
    };
    tiles.iter().map(row).collect()
}

/// A tile needs one of its `down` sockets from each lower layer that offers any of them.
fn beneath(upper: &[Tile], lower: &[Tile]) -> Vec<FixedBitSet> {
    let holders = index(lower, |tile| &tile.sockets.up);
    let row = |tile: &Tile| {
        let mut row = FixedBitSet::with_capacity(lower.len());
        tile.sockets.down.iter().filter_map(|name| holders.get(name)).for_each(|tiles| row.union_with(tiles));
        if row.is_clear() {
            row.insert_range(..);
        }
        row
    };
    upper.iter().map(row).collect()
}
