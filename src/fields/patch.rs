//! Finds the biomes at many corners of one square, and works out each node and each corner once.

use super::sample::NODE_STEP;
use super::{Fields, ONE, Probe};
use crate::grid::Cell;
use crate::rules::MAX_FIELDS;

const STEP: i32 = NODE_STEP as i32;
const UNKNOWN: u8 = u8::MAX;

pub(crate) struct Patch {
    /// A node before the square, so that its first cells have a margin too.
    first: Cell,
    /// In corners.
    side: usize,
    /// Both are empty until they are needed.
    biomes: Vec<u8>,
    nodes: Vec<[Option<f32>; MAX_FIELDS]>,
}

impl Patch {
    /// `first` is a node.
    pub fn new(first: Cell, cells: usize) -> Self {
        Self { first: first.offset(-STEP, -STEP), side: cells + 3 * NODE_STEP, biomes: Vec::new(), nodes: Vec::new() }
    }

    /// The corner lies at most four cells outside the square.
    pub fn biome(&mut self, probe: &mut Probe, fields: &Fields, corner: Cell) -> usize {
        let nodes_a_side = self.side / NODE_STEP + 1;
        self.biomes.resize(self.side * self.side, UNKNOWN);
        self.nodes.resize(nodes_a_side * nodes_a_side, [None; _]);
        let [x, y] = [corner.x - self.first.x, corner.y - self.first.y].map(|cells| cells as usize);
        let known = &mut self.biomes[y * self.side + x];
        if *known == UNKNOWN {
            let value = |field: usize| {
                let mut sum = 0.0;
                for [dx, dy] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                    let node = &mut self.nodes[(y / NODE_STEP + dy) * nodes_a_side + x / NODE_STEP + dx][field];
                    let at = corner.offset(dx as i32 * STEP, dy as i32 * STEP);
                    let nearness =
                        |cells: usize, side: usize| (cells % NODE_STEP).abs_diff((1 - side) * NODE_STEP) as f32;
                    sum += nearness(x, dx)
                        * nearness(y, dy)
                        * *node.get_or_insert_with(|| probe.node(fields, field, at) as f32);
                }
                (sum * ONE as f32) as i32 / (STEP * STEP)
            };
            *known = fields.biome(corner, value) as u8;
        }
        usize::from(*known)
    }
}
