//! Finds the cheapest way between two nodes of a coarse lattice, by A*. Costs are integers.
//!
//! Paths that are one tile wide keep to the lines of the lattice, so two of them either share a lane or lie apart.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use pathfinding::directed::astar::astar;
use rustc_hash::FxHashMap;

use super::Point;
use crate::fields::{NODE_STEP, wiggle};
use crate::grid::Cell;

const STEP: i32 = NODE_STEP as i32;
const HEADINGS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// That of a way before its first step.
const NO_HEADING: usize = HEADINGS.len();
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

fn apart(a: Cell, b: Cell) -> f64 {
    (Point::from(a) - b.into()).length()
}

/// A cell that a way can pass.
struct Place {
    footing: Footing,
    /// For each cell of the way.
    cost: f64,
    /// Its position among the nodes, once a step leads to it.
    node: Option<u32>,
}

/// The ground that one search has looked at, on every node of the fields.
struct Land<F> {
    first: Cell,
    side: usize,
    /// For each cell: 0 if it is unknown, 1 if there is no passing, or else 2 more than its position among the places.
    known: Vec<u32>,
    places: Vec<Place>,
    look: F,
}

impl<F: FnMut(Cell) -> Option<(Footing, f64)>> Land<F> {
    /// For ways between two nodes that are no longer than `longest`.
    fn new([from, to]: [Cell; 2], longest: f64, look: F) -> Self {
        // None strays further from the middle than half its length, and a step looks only a little further.
        let reach = (longest / 2.0) as i32 / STEP + 4;
        let first = from + Cell::new((to.x - from.x) / STEP / 2 - reach, (to.y - from.y) / STEP / 2 - reach) * STEP;
        let side = 2 * reach as usize + 1;
        Self { first, side, known: vec![0; side * side], places: Vec::with_capacity(16 * side), look }
    }

    fn place(&mut self, cell: Cell) -> Option<usize> {
        let Cell { x, y } = cell - self.first;
        let known = &mut self.known[y as usize / NODE_STEP * self.side + x as usize / NODE_STEP];
        if *known == 0 {
            *known = (self.look)(cell).map_or(1, |(footing, cost)| {
                self.places.push(Place { footing, cost, node: None });
                self.places.len() as u32 + 1
            });
        }
        (*known as usize).checked_sub(2)
    }
}

/// A node by its position, and the heading that it is reached with.
type State = (u32, u8);

/// To a node by its position. Its cost leaves out the turn.
#[derive(Clone, Copy, PartialEq)]
struct Step {
    node: u32,
    cost: u32,
}

impl Step {
    const UNKNOWN: Self = Self { node: u32::MAX, cost: 0 };
    const BARRED: Self = Self { node: u32::MAX, cost: 1 };
}

struct Node {
    cell: Cell,
    footing: Footing,
    expected: u32,
    /// For each heading: the least cost of getting here, and from where.
    costs: [u32; HEADINGS.len()],
    before: [State; HEADINGS.len()],
    steps: [Step; HEADINGS.len()],
}

impl Node {
    fn new(cell: Cell, footing: Footing, expected: u32) -> Self {
        Self { cell, footing, expected, costs: [u32::MAX; _], before: [(0, 0); _], steps: [Step::UNKNOWN; _] }
    }
}

/// A state that is still to be left. The greatest expects the cheapest way, and of those has come furthest.
#[derive(Clone, Copy)]
struct Open {
    rank: u64,
    state: State,
}

impl Open {
    fn new(cost: u32, expected: u32, state: State) -> Self {
        Self { rank: u64::from(!(cost + expected)) << 32 | u64::from(cost), state }
    }

    fn cost(self) -> u32 {
        self.rank as u32
    }
}

impl Ord for Open {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank)
    }
}

impl PartialOrd for Open {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for Open {}

pub(super) struct Lattice {
    /// Whether the way is one tile wide. It then has shorter steps, and none at a slant.
    pub is_fine: bool,
    /// The cells by which the nodes are shifted on both axes.
    pub phase: i32,
}

impl Lattice {
    /// Cells between nodes.
    pub fn step(&self) -> i32 {
        STEP * if self.is_fine { 1 } else { 2 }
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

    fn cell_cost(&self, key: u32, cell: Cell, footing: Footing) -> f64 {
        let shift = self.step().ilog2() + 1;
        let noise = (0.5 + wiggle(shift + 1, key, cell) + 0.8 * wiggle(shift, !key, cell)).clamp(0.0, 1.0);
        CELL_COST * (1.0 + footing.toll) + NOISE_COST * noise
    }

    /// What the search expects the way from a node to cost.
    fn expected(&self, node: Cell, to: Cell) -> u32 {
        let along_axes = f64::from(node.x.abs_diff(to.x) + node.y.abs_diff(to.y));
        // All ways along the axes are equally long, and one near the straight line looks like a path.
        (EXPECTED_COST * if self.is_fine { 0.5 * along_axes + 0.55 * apart(node, to) } else { apart(node, to) }) as u32
    }

    /// The headings that may follow one, in rising order, each with the cost of the turn.
    fn turns(&self, heading: usize) -> Vec<(usize, u32)> {
        let turn = |onward: usize| {
            let turn =
                if heading == NO_HEADING { 0 } else { heading.abs_diff(onward).min(8 - heading.abs_diff(onward)) };
            let cost = TURN_COSTS[usize::from(self.is_fine)] * if self.is_fine { turn / 2 } else { turn * turn } as u32;
            (turn <= 2).then_some((onward, cost))
        };
        (0..HEADINGS.len()).step_by(if self.is_fine { 2 } else { 1 }).filter_map(turn).collect()
    }

    /// The nodes of the way, each with whether it is wet. `ground` gives `None` where there is no passing.
    fn leg(
        &self,
        [from, to]: [Cell; 2],
        key: u32,
        mut ground: impl FnMut(Cell) -> Option<Footing>,
    ) -> Option<Vec<(Cell, bool)>> {
        let longest = DETOUR.0 * apart(from, to) + DETOUR.1;
        let mut land = Land::new([from, to], longest, |cell| {
            let own = (apart(from, cell) + apart(cell, to) <= longest).then(|| ground(cell)).flatten();
            let own =
                own.or((cell.distance(from).min(cell.distance(to)) < self.step() as u32).then(Footing::default))?;
            Some((own, self.cell_cost(key, cell, own)))
        });
        let turns: [_; NO_HEADING + 1] = std::array::from_fn(|heading| self.turns(heading));
        let start = land.place(from)?;
        let mut nodes = vec![Node::new(from, land.places[start].footing, 0)];
        land.places[start].node = Some(0);
        let mut open = BinaryHeap::from([Open::new(0, 0, (0, NO_HEADING as u8))]);
        while let Some(own @ Open { state: state @ (index, heading), .. }) = open.pop() {
            let (index, heading) = (index as usize, usize::from(heading));
            let Node { cell, footing, .. } = nodes[index];
            if cell == to {
                let before =
                    |&(index, heading): &State| nodes[index as usize].before.get(usize::from(heading)).copied();
                let back = std::iter::successors(Some(state), before).map(|(index, _)| &nodes[index as usize]);
                let mut way = Vec::from_iter(back.map(|node| (node.cell, node.footing.is_wet)));
                way.reverse();
                return Some(way);
            }
            if nodes[index].costs.get(heading).is_some_and(|&least| least < own.cost()) {
                continue;
            }
            for &(onward, turning) in &turns[heading] {
                if footing.is_wet && turning > 0 {
                    continue;
                }
                // A node is reached with several headings, and its steps are the same for each.
                if nodes[index].steps[onward] == Step::UNKNOWN {
                    nodes[index].steps[onward] = match self.step_from(&mut land, cell, footing, onward) {
                        None => Step::BARRED,
                        Some((place, cost)) => {
                            let (place, next) =
                                (&mut land.places[place], cell + Cell::from(HEADINGS[onward]) * self.step());
                            let node = *place.node.get_or_insert_with(|| {
                                nodes.push(Node::new(next, place.footing, self.expected(next, to)));
                                nodes.len() as u32 - 1
                            });
                            Step { node, cost }
                        }
                    };
                }
                let step = nodes[index].steps[onward];
                let Some(next) = nodes.get_mut(step.node as usize) else { continue };
                let cost = own.cost() + step.cost + turning;
                if cost < next.costs[onward] {
                    (next.costs[onward], next.before[onward]) = (cost, state);
                    open.push(Open::new(cost, next.expected, (step.node, onward as u8)));
                }
            }
        }
        None
    }

    /// The place that a step leads to, and its cost.
    fn step_from(
        &self,
        land: &mut Land<impl FnMut(Cell) -> Option<(Footing, f64)>>,
        cell: Cell,
        here: Footing,
        heading: usize,
    ) -> Option<(usize, u32)> {
        let step = Cell::from(HEADINGS[heading]);
        let next = cell + step * self.step();
        let (halfway, place) = (land.place(cell + step * STEP)?, land.place(next)?);
        let [middle, there] = [&land.places[halfway], &land.places[place]];
        if heading % 2 == 1 && (here.is_wet || middle.footing.is_wet || there.footing.is_wet) {
            return None;
        }
        let length = apart(cell, next);
        let climb = (CLIMB_COST * (there.footing.height - here.height).abs()).min(MOST_CLIMB_COST * length);
        Some((place, ((middle.cost + there.cost) / 2.0 * length + climb) as u32))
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
