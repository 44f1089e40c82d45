//! Finds the cheapest way between two nodes of a coarse lattice, by A*. Costs are integers.
//!
//! Paths that are one tile wide keep to the lines of the lattice, so two of them either share a lane or lie apart.

use pathfinding::directed::astar::astar;
use rustc_hash::FxHashMap;

use super::Point;
use crate::fields::{NODE_STEP, wiggle};
use crate::grid::Cell;

const HEADINGS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// For each cell of the way: the least cost, what noise may add to it, and what a climb may.
const CELL_COST: f64 = 16.0;
const NOISE_COST: f64 = 16.0;
const MOST_CLIMB_COST: f64 = 16.0;
/// For a rise of a whole unit of the field.
const CLIMB_COST: f64 = 3000.0;
/// For an eighth of a turn, and for the quarter turn of a way that is one tile wide.
const TURN_COSTS: [u32; 2] = [14, 5];
/// What the search expects a cell to cost. More than the least makes it quick, and the way nearly as good.
const EXPECTED_COST: f64 = 27.0;
/// No way is longer than this share of the straight one, and this many cells.
const DETOUR: (f64, f64) = (1.5, 48.0);

/// A long way is searched in legs. Their ends are every third node of a rough way, whose nodes are this many cells apart.
const ROUGH_STEP: i32 = 48;
const NODES_OF_A_LEG: usize = 3;

/// What the ground at a cell is like.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    /// Added to the cost of each cell there, in cells.
    pub toll: f64,
    /// In the field that the way prefers to keep level in.
    pub height: f64,
    /// A way crosses water straight, and along an axis.
    pub is_wet: bool,
}

pub(super) struct Lattice {
    /// Whether the way is one tile wide. It then has shorter steps, and none at a slant.
    pub is_fine: bool,
    /// The cells by which the nodes are shifted on both axes.
    pub phase: i32,
}

impl Lattice {
    /// Cells between nodes.
    pub fn step(&self) -> i32 {
        NODE_STEP as i32 * if self.is_fine { 1 } else { 2 }
    }

    pub fn nearest(&self, cell: Cell) -> Cell {
        let round = |at: i32| (at - self.phase + self.step() / 2).div_euclid(self.step()) * self.step() + self.phase;
        Cell::new(round(cell.x), round(cell.y))
    }

    /// The furthest that a way between two cells strays from the rectangle around them.
    pub fn slack(ends: [Cell; 2]) -> f64 {
        0.75 * (Point::from(ends[1]) - ends[0].into()).length() + DETOUR.1 + 16.0
    }

    /// The ends of the legs of a way that gets there in any case, from the first node to the last. `toll` tells roughly
    /// what a cell is like.
    pub fn legs(&self, [from, to]: [Cell; 2], mut toll: impl FnMut(Cell) -> f64) -> Vec<Cell> {
        let apart = |a: Cell, b: Cell| (Point::from(a) - b.into()).length();
        let longest = DETOUR.0 * apart(from, to) + DETOUR.1;
        let mut tolls = FxHashMap::default();
        let steps = |&node: &Cell| {
            let around = HEADINGS.map(|[dx, dy]| node.offset(dx * ROUGH_STEP, dy * ROUGH_STEP));
            let within = around.into_iter().filter(|&next| apart(from, next) + apart(next, to) <= longest);
            Vec::from_iter(within.map(|next| {
                (next, (apart(node, next) * (1.0 + *tolls.entry(next).or_insert_with(|| toll(next)))) as u32)
            }))
        };
        let is_near = |node: &Cell| node.distance(to) <= NODES_OF_A_LEG as u32 * ROUGH_STEP as u32;
        let (way, _) = astar(&from, steps, |&node| apart(node, to) as u32, is_near).unwrap_or((vec![from], 0));
        way.into_iter().step_by(NODES_OF_A_LEG).chain([to]).collect()
    }

    /// The nodes of the way, each with whether it is wet. `ground` gives `None` where there is no passing.
    fn leg(
        &self,
        [from, to]: [Cell; 2],
        key: u32,
        mut ground: impl FnMut(Cell) -> Option<Footing>,
    ) -> Option<Vec<(Cell, bool)>> {
        let apart = |a: Cell, b: Cell| (Point::from(a) - b.into()).length();
        let longest = DETOUR.0 * apart(from, to) + DETOUR.1;
        let mut known = FxHashMap::default();
        let mut footing = |cell: Cell| {
            *known.entry(cell).or_insert_with(|| {
                let own = (apart(from, cell) + apart(cell, to) <= longest).then(|| ground(cell)).flatten();
                let own =
                    own.or((cell.distance(from).min(cell.distance(to)) < self.step() as u32).then(Footing::default))?;
                let shift = self.step().ilog2() + 1;
                let noise = (0.5 + wiggle(shift + 1, key, cell) + 0.8 * wiggle(shift, !key, cell)).clamp(0.0, 1.0);
                Some((own, CELL_COST * (1.0 + own.toll) + NOISE_COST * noise))
            })
        };
        let sharpest = if self.is_fine { 2 } else { 1 };
        let steps = |&(node, heading): &(Cell, Option<usize>)| {
            let here = footing(node).map(|(own, _)| own).unwrap_or_default();
            let mut steps = Vec::new();
            for (onward, [dx, dy]) in HEADINGS.into_iter().enumerate().step_by(sharpest) {
                let turn = heading.map_or(0, |own| own.abs_diff(onward).min(8 - own.abs_diff(onward)));
                if turn > 2 || here.is_wet && turn > 0 {
                    continue;
                }
                let next = node.offset(dx * self.step(), dy * self.step());
                let halfway = if self.is_fine { next } else { node.offset(dx * self.step() / 2, dy * self.step() / 2) };
                let Some(((middle, first_cost), (there, second_cost))) = footing(halfway).zip(footing(next)) else {
                    continue;
                };
                if onward % 2 == 1 && (here.is_wet || middle.is_wet || there.is_wet) {
                    continue;
                }
                let length = apart(node, next);
                let climb = (CLIMB_COST * (there.height - here.height).abs()).min(MOST_CLIMB_COST * length);
                let turning =
                    TURN_COSTS[usize::from(self.is_fine)] * if self.is_fine { turn / 2 } else { turn * turn } as u32;
                steps
                    .push(((next, Some(onward)), ((first_cost + second_cost) / 2.0 * length + climb) as u32 + turning));
            }
            steps
        };
        let expected = |&(node, _): &(Cell, _)| {
            let along_axes = f64::from(node.x.abs_diff(to.x) + node.y.abs_diff(to.y));
            // All ways along the axes are equally long, and one near the straight line looks like a path.
            (EXPECTED_COST * if self.is_fine { 0.5 * along_axes + 0.55 * apart(node, to) } else { apart(node, to) })
                as u32
        };
        let (way, _) = astar(&(from, None), steps, expected, |&(node, _)| node == to)?;
        Some(way.into_iter().map(|(node, _)| (node, footing(node).is_some_and(|(own, _)| own.is_wet))).collect())
    }

    /// The same from each of some nodes to the next.
    pub fn search(
        &self,
        ends: &[Cell],
        key: u32,
        mut ground: impl FnMut(Cell) -> Option<Footing>,
    ) -> Option<Vec<(Cell, bool)>> {
        let mut way = Vec::new();
        for &leg in ends.array_windows() {
            way.pop();
            way.extend(self.leg(leg, key, &mut ground)?);
        }
        Some(way)
    }
}
