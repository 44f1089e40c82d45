//! Makes the problem small, by merging tiles that obey the same links into classes.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::links::Link;
use super::{Class, Layer, Tile, TileId};
use crate::grid::Side;
use crate::pack::Problems;

/// Fills in each layer's classes, and returns the links that still forbid something.
pub(super) fn reduce(
    layers: &mut [Layer],
    tiles: &[Tile],
    mut links: Vec<Link>,
    problems: &mut Problems,
    warnings: &mut Problems,
) -> Vec<Link> {
    let Some(placeable) = prune(layers, tiles, &mut links, problems, warnings) else { return Vec::new() };
    for (index, layer) in layers.iter_mut().enumerate() {
        layer.classes = merge(index, layer, tiles, &placeable[index], &links);
    }
    let representatives = |layer: usize| {
        let first = layers[layer].tiles.start;
        layers[layer].classes.iter().map(move |class| class.members[0].index() - first)
    };
    for link in &mut links {
        let class_row = |tile: usize| {
            let mut row = FixedBitSet::with_capacity(layers[link.to].classes.len());
            representatives(link.to).enumerate().for_each(|(class, other)| row.set(class, link.allowed[tile][other]));
            row
        };
        link.allowed = representatives(link.from).map(class_row).collect();
    }
    links.retain(|link| !link.allowed.iter().all(FixedBitSet::is_full));
    links
}

/// Drops tiles that lack a partner along some link, until none does. Fails if a layer empties.
fn prune(
    layers: &[Layer],
    tiles: &[Tile],
    links: &mut [Link],
    problems: &mut Problems,
    warnings: &mut Problems,
) -> Option<Vec<FixedBitSet>> {
    let mut placeable: Vec<FixedBitSet> = layers.iter().map(|layer| real_tiles(&tiles[layer.tiles.clone()])).collect();
    let mut first_faults = vec![None; layers.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for link in links.iter() {
            let layer = &layers[link.from];
            let stranded: Vec<_> = placeable[link.from]
                .ones()
                .filter(|&tile| link.allowed[tile].is_disjoint(&placeable[link.to]))
                .collect();
            for index in stranded {
                let tile = &tiles[layer.tiles.start + index];
                let fault = format!(
                    "the tile `{}` can never be placed: {}",
                    tile.name,
                    reason(link, index, tile, layers, tiles)
                );
                warnings.add(tile.span.clone(), &fault, "add a tile whose socket fits there, or correct the socket");
                first_faults[link.from].get_or_insert(fault);
                placeable[link.from].remove(index);
                changed = true;
            }
            if placeable[link.from].is_clear() {
                let cause = first_faults[link.from].take().unwrap_or("its terrains have no tiles".to_owned());
                let message = format!("no tiles of the layer `{}` can be placed, starting because {cause}", layer.name);
                problems.add(layer.span.clone(), message, "every side of a tile needs a tile that fits it");
                return None;
            }
        }
    }
    for link in links {
        link.allowed.iter_mut().for_each(|row| row.intersect_with(&placeable[link.to]));
    }
    Some(placeable)
}

fn real_tiles(tiles: &[Tile]) -> FixedBitSet {
    let mut real = FixedBitSet::with_capacity(tiles.len());
    tiles.iter().enumerate().for_each(|(index, tile)| real.set(index, !tile.is_phantom));
    real
}

/// Why the `index`th tile of a layer has no partner along a link.
fn reason(link: &Link, index: usize, tile: &Tile, layers: &[Layer], tiles: &[Tile]) -> String {
    let Some((at, Side { name: side, .. })) = link.side else {
        return format!("no tile of the layer `{}` can share its cell", layers[link.to].name);
    };
    let mut partners = link.allowed[index].ones().map(|other| &tiles[layers[link.to].tiles.start + other]);
    let sockets: Vec<_> = tile.sockets.sides[at].iter().map(|socket| format!("`{socket}`")).collect();
    match partners.find(|other| !other.is_phantom) {
        Some(other) => {
            format!("its {side} side fits only tiles that cannot be placed, such as `{}`", other.name)
        }
        None if sockets.is_empty() => format!("no tile fits its {side} side"),
        None => format!("no tile fits its {side} side, which is {}", sockets.join(" or ")),
    }
}

/// Tiles are one class if neither a link nor a biome's terrains can tell them apart.
fn merge(index: usize, layer: &Layer, tiles: &[Tile], placeable: &FixedBitSet, links: &[Link]) -> Vec<Class> {
    let mut classes: IndexMap<_, Class> = IndexMap::new();
    for tile in placeable.ones() {
        let id = layer.tiles.start + tile;
        let corners = tiles[id].corners;
        let rows: Vec<_> = links.iter().filter(|link| link.from == index).map(|link| &link.allowed[tile]).collect();
        let class = classes.entry((corners, rows)).or_insert(Class { members: Vec::new(), corners });
        class.members.push(TileId(id as u16));
    }
    classes.into_values().collect()
}
