//! What is learnt from an example, before it is written as a pack.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// What the solver may put in a cell.
#[derive(Clone)]
pub(super) struct Node {
    /// A kind for each layer.
    pub stack: Vec<usize>,
    /// Terrains: top left, top right, bottom left and bottom right.
    pub corners: Option<[usize; 4]>,
    pub weight: f64,
}

#[derive(Clone)]
pub(super) struct Terrain {
    pub cover: f64,
    pub patch: f64,
    /// The node that has only this terrain, and fits wherever any such does.
    pub plain: usize,
}

/// One cell of an object.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Part {
    /// The ground beneath.
    pub node: usize,
    /// A tile for each layer, or `None` where the ground shows.
    pub tiles: Vec<Option<usize>>,
}

pub(super) type Rows = Vec<Vec<Option<Part>>>;

/// For each of the example's steps, the nodes that may lie that far apart.
pub(super) type Pairs = Vec<BTreeSet<(usize, usize)>>;

#[derive(Clone, Default)]
pub(super) struct Model {
    pub nodes: Vec<Node>,
    pub pairs: Pairs,
    /// The first is the largest.
    pub terrains: Vec<Terrain>,
    /// Each with its share of the terrain that it lies on.
    pub objects: Vec<(Rows, f64)>,
    /// Those of a quilt, each with the colours of its corners.
    pub panels: Vec<([usize; 4], Rows)>,
    /// Rows of nodes, or none if trials are to find some.
    pub background: Vec<Vec<usize>>,
}

impl Model {
    /// Whether its nodes are windows.
    pub fn is_overlapping(&self) -> bool {
        self.terrains.is_empty() && self.panels.is_empty()
    }

    /// The different cells of its objects and panels, from the commonest down.
    pub fn parts(&self) -> IndexSet<&Part> {
        let all = self.objects.iter().map(|(rows, _)| rows).chain(self.panels.iter().map(|(_, rows)| rows));
        let mut counts = IndexMap::<_, usize, FxBuildHasher>::default();
        all.flatten().flatten().flatten().for_each(|part| *counts.entry(part).or_default() += 1);
        counts.sorted_by(|_, a, _, b| b.cmp(a)).map(|(part, _)| part).collect()
    }

    /// Drops the nodes that cannot stand in an endless world. Returns where each node is now.
    pub fn prune(&mut self) -> Vec<Option<usize>> {
        let mut is_alive = vec![true; self.nodes.len()];
        loop {
            let before = is_alive.clone();
            for pairs in &self.pairs {
                let mut has_partner = vec![[false; 2]; self.nodes.len()];
                for &(a, b) in pairs.iter().filter(|&&(a, b)| is_alive[a] && is_alive[b]) {
                    (has_partner[a][0], has_partner[b][1]) = (true, true);
                }
                is_alive = has_partner.into_iter().map(|own| own == [true; 2]).collect();
            }
            if is_alive == before {
                break;
            }
        }
        let mut positions = 0..;
        let moved = Vec::from_iter(is_alive.iter().map(|&is_alive| if is_alive { positions.next() } else { None }));
        self.nodes =
            self.nodes.iter().zip(is_alive).filter(|(_, is_alive)| *is_alive).map(|(node, _)| node.clone()).collect();
        for pairs in &mut self.pairs {
            *pairs = pairs.iter().filter_map(|&(a, b)| moved[a].zip(moved[b])).collect();
        }
        moved
    }
}
