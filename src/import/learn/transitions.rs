//! Adds the borders that a map's Wang sets have, but that are not painted on it.

use std::collections::{BTreeMap, BTreeSet};

use super::example::{EMPTY, Example, Paint, Tile};
use super::kinds::Kinds;
use super::looks::Look;
use super::model::Node;
use crate::import::tiled::{File, Labels, Placed};
use crate::import::wang_layer::{Layer, side};

/// The weight of such a tile. One that is painted once has 1.
const UNPAINTED: f64 = 0.2;
/// The positions of a node's corners among a tile's labels.
const CORNERS: [usize; 4] = [7, 1, 5, 3];

/// The tiles of a Wang set that has corners, with every flip that it allows.
pub(super) type Set = BTreeMap<Placed, (Labels, Look)>;
/// A node's set, and its labels there.
type Labelled = Option<(usize, Labels)>;

pub(super) fn sets(file: &File, example: &Example) -> Vec<Set> {
    let all =
        (0..).zip(&file.tilesets).flat_map(|(index, tileset)| tileset.wangsets.iter().map(move |set| (index, set)));
    let layers = all.filter_map(|(index, set)| Layer::new(file, index, set, String::new(), &mut Vec::new()).ok());
    let tiles = |layer: Layer| {
        let own = layer.tiles.iter().filter_map(|tile| Some((tile.placed?, tile.labels)));
        own.map(|(tile, labels)| (tile, (labels, Look::of(file, example.shape, tile)))).collect()
    };
    layers.filter(|layer| layer.has_corners).map(tiles).collect()
}

fn colors(labels: Labels) -> BTreeSet<u8> {
    CORNERS.map(|at| labels[at]).into()
}

/// Each painted border brings in the tiles of its set that have the same colours. Returns the labels of all nodes.
pub(super) fn add(
    example: &mut Example,
    kinds: &mut [Kinds],
    sets: &[Set],
    nodes: &mut Vec<Node>,
    pure: &[Option<usize>],
) -> Vec<Labelled> {
    let top = |node: &Node| node.stack.iter().rposition(|&kind| kind != EMPTY).unwrap_or(0);
    let find = |node: &Node| {
        let Paint::Tile(tile) = example.layers[top(node)].tiles[node.stack[top(node)]].paint else { return None };
        sets.iter().enumerate().find_map(|(index, set)| Some((index, set.get(&tile)?.0)))
    };
    let mut labels = Vec::from_iter(nodes.iter().map(find));
    // The terrain that each colour of each set mostly stands for.
    let mut votes = BTreeMap::<_, f64>::new();
    for (node, (set, own)) in nodes.iter().zip(&labels).filter_map(|(node, labels)| Some((node, (*labels)?))) {
        for (at, terrain) in CORNERS.into_iter().zip(node.corners.unwrap_or_default()) {
            *votes.entry(((set, own[at]), terrain)).or_default() += node.weight;
        }
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let terrains = BTreeMap::from_iter(votes.into_iter().map(|(vote, _)| vote));

    let mut painted = Vec::from_iter((0..nodes.len()).filter(|&node| pure[node].is_none()));
    painted.sort_by(|&a, &b| nodes[b].weight.total_cmp(&nodes[a].weight));
    let mut done = BTreeSet::new();
    for node in painted {
        let Some((set, own)) = labels[node] else { continue };
        let corners = |labels: Labels| CORNERS.map(|at| terrains[&(set, labels[at])]);
        // A colour that is no terrain shares that of another.
        if BTreeSet::from(corners(own)).len() != colors(own).len() || colors(own).len() == 1 {
            continue;
        }
        nodes[node].corners = Some(corners(own));
        let layer = top(&nodes[node]);
        if !done.insert((set, colors(own), layer)) {
            continue;
        }
        for (&tile, &(other, look)) in sets[set].iter().filter(|(_, (other, _))| colors(*other) == colors(own)) {
            let tiles = &mut example.layers[layer].tiles;
            if tiles.iter().all(|known| known.paint != Paint::Tile(tile)) {
                let mut stack = nodes[node].stack.clone();
                stack[layer] = tiles.len();
                kinds[layer].of.push(tiles.len());
                kinds[layer].areas.push(None);
                tiles.push(Tile { paint: Paint::Tile(tile), look, count: 0 });
                nodes.push(Node { stack, corners: Some(corners(other)), weight: UNPAINTED });
                labels.push(Some((set, other)));
            }
        }
    }
    labels
}

/// The nodes whose labels match, on the east or the south side of the first.
pub(super) fn pairs(labels: &[Labelled], at: usize) -> Vec<(usize, usize)> {
    let all = || (0..).zip(labels).filter_map(|(node, own)| Some((node, (*own)?)));
    let fitting = |(a, (set, own)): (usize, (usize, Labels))| {
        let fits = move |&(_, (other_set, other)): &(usize, (usize, Labels))| {
            set == other_set && side(own, at).into_iter().eq(side(other, (at + 2) % 4).into_iter().rev())
        };
        all().filter(fits).map(move |(b, _)| (a, b))
    };
    all().flat_map(fitting).collect()
}
