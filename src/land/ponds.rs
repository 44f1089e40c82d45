//! Finds the ponds and lakes that the fields lay above the sea, and gives each one level.

use rustc_hash::FxHashSet;

use super::grading::Grade;
use super::hills::NODE_CELLS;
use super::{STEPS, Sampler};
use crate::grid::Cell;
use crate::landmarks::{Extent, Kind, Stroke};

/// Water of more nodes, such as a swamp, follows the land.
const MOST_NODES: usize = 800;
/// A pond's water lies within this many cells of its nodes.
const SHORE: f64 = 5.0;
const VERGE: f64 = 14.0;

impl Sampler<'_, '_> {
    pub(super) fn pond_grades(&mut self, area: Extent) -> Vec<Grade> {
        let Extent { low, high } = area.grown(SHORE + VERGE);
        let along = |first: i32, last: i32| (first & -NODE_CELLS..=last).step_by(NODE_CELLS as usize);
        let mut grades = Vec::new();
        for y in along(low.cell().y, high.cell().y) {
            for node in along(low.cell().x, high.cell().x).map(|x| Cell::new(x, y)) {
                let disc = Stroke::disc(node.into(), SHORE, Kind::Lake);
                grades.extend(self.pond(node).map(|level| Grade::flat(disc, level, VERGE)));
            }
        }
        grades
    }

    /// The level of the pond at a node. It is the same from whichever node the pond is found.
    pub(super) fn pond(&mut self, node: Cell) -> Option<f64> {
        if let Some(&known) = self.ponds.get(&node) {
            return known;
        }
        if !self.zone(node).is_wet || self.bare(node) <= 0.0 {
            return None;
        }
        let (mut nodes, mut seen, mut meets_sea) = (vec![node], FxHashSet::from_iter([node]), false);
        let mut next = 0;
        while next < nodes.len() && nodes.len() <= MOST_NODES {
            for index in 0..9 {
                let other = nodes[next].offset((index % 3 - 1) * NODE_CELLS, (index / 3 - 1) * NODE_CELLS);
                if seen.insert(other) && self.zone(other).is_wet {
                    if self.bare(other) <= 0.0 { meets_sea = true } else { nodes.push(other) }
                }
            }
            next += 1;
        }
        let level = (nodes.len() <= MOST_NODES).then(|| if meets_sea { 0.0 } else { self.pond_level(&nodes) });
        self.ponds.extend(nodes.into_iter().map(|node| (node, level)));
        level
    }

    /// Between their lowest and their mean, so that it lies more in a hollow than behind a dam.
    fn pond_level(&mut self, nodes: &[Cell]) -> f64 {
        // Whole numbers add up alike in any order.
        let heights = Vec::from_iter(nodes.iter().map(|&node| (self.node(node) * STEPS) as i64));
        let mean = heights.iter().sum::<i64>() / heights.len() as i64;
        (heights.iter().min().map_or(mean, |lowest| (lowest + mean) / 2)) as f64 / STEPS
    }
}
