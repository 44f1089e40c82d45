//! Tells an example's ground from its objects.
//!
//! Areas with natural outlines are terrains, in any layer, and the tiles that lie between them are borders. All else is an object.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use super::example::{EMPTY, Example, Frame};
use super::kinds::Kinds;

const MOST_TERRAINS: usize = 7;
/// The least share of the example for a terrain.
const LEAST_SHARE: f64 = 0.01;
/// An area of a higher layer that has this share is ground, whatever its outline.
const FLOOR_SHARE: f64 = 0.4;
/// Turns for each cell of a natural outline. A square of 10 cells has 0.1, and a circle 0.55.
const LEAST_TURNS: f64 = 0.25;
/// The share of those turns that belong to a staircase. A door beside a corner makes only one step.
const LEAST_STEPS: f64 = 0.1;
/// A border lies at most this many cells from a terrain, and from where the next begins.
const BORDER_REACH: usize = 2;
/// A shorter group of tiles in a higher layer is an object, even on a border.
const LEAST_BORDER_CELLS: usize = 10;

pub(super) struct Survey {
    pub count: usize,
    /// For each cell, the terrain that it has alone, with no border.
    pub pure: Vec<Option<usize>>,
    pub nearest: Vec<usize>,
    /// For each layer and kind.
    pub is_ground: Vec<Vec<bool>>,
}

impl Survey {
    /// `None` if nothing fills an area.
    pub fn new(example: &Example, kinds: &[Kinds]) -> Option<Self> {
        let frame = &example.frame;
        let area = |layer: usize, cell: usize| kinds[layer].area_of(example.layers[layer].cells[cell]);
        let terrains = choose(example, kinds)?;
        let top = |cell: usize| {
            (0..terrains.len())
                .filter(|&at| area(terrains[at].0, cell) == Some(terrains[at].1))
                .max_by_key(|&at| terrains[at].0)
        };
        let labels = Vec::from_iter((0..frame.is_inside.len()).map(|cell| top(cell).filter(|_| frame.is_inside[cell])));
        let (nearest, distances) = spread(frame, &labels);
        let is_between = Vec::from_iter((0..labels.len()).map(|cell| {
            distances[cell] <= BORDER_REACH
                && frame.around(cell, BORDER_REACH as i32).any(|other| nearest[other] != nearest[cell])
        }));

        let mut is_ground = Vec::new();
        for (index, (layer, own)) in example.layers.iter().zip(kinds).enumerate() {
            let is_terrain = |cell: usize| area(index, cell).is_some_and(|area| terrains.contains(&(index, area)));
            // What lies hidden beneath a terrain is no object.
            let is_hidden = |cell: usize| labels[cell].is_some_and(|terrain| terrains[terrain].0 > index);
            let mut votes = vec![0; layer.tiles.len()];
            let others = frame.cells().filter(|&cell| !is_terrain(cell) && (index == 0 || layer.cells[cell] != EMPTY));
            for group in frame.groups(others, |_, _, _| true) {
                // A higher layer may hide the hard edge between two terrains of a lower one.
                let is_on_edge = |&&cell: &&usize| {
                    labels[cell].is_some()
                        && frame.around(cell, 1).any(|other| labels[other].is_some_and(|own| Some(own) != labels[cell]))
                };
                let between = group.iter().filter(is_on_edge).count();
                let is_line = group.len() >= LEAST_BORDER_CELLS && 10 * between >= 7 * group.len();
                for cell in group {
                    let is_border =
                        is_between[cell] && (index == 0 || is_line || frame.around(cell, 1).any(is_terrain));
                    votes[own.of[layer.cells[cell]]] += if is_border || is_hidden(cell) { 2 } else { -3 };
                }
            }
            let has_terrain = |kind: usize| own.areas[kind].is_some_and(|area| terrains.contains(&(index, area)));
            is_ground.push(Vec::from_iter(
                (0..votes.len()).map(|kind| votes[kind] > 0 || has_terrain(kind) || index > 0 && kind == EMPTY),
            ));
        }

        let is_covered = |cell: usize, terrain: usize| {
            (terrains[terrain].0 + 1..kinds.len()).any(|layer| {
                let tile = example.layers[layer].cells[cell];
                tile != EMPTY && is_ground[layer][kinds[layer].of[tile]]
            })
        };
        let mut pure =
            Vec::from_iter((0..labels.len()).map(|cell| labels[cell].filter(|&terrain| !is_covered(cell, terrain))));
        // Those that show are numbered from the largest down.
        let mut counts = vec![0; terrains.len()];
        pure.iter().flatten().for_each(|&terrain| counts[terrain] += 1);
        let mut order = Vec::from_iter((0..terrains.len()).filter(|&terrain| counts[terrain] > 0));
        order.sort_by_key(|&terrain| Reverse(counts[terrain]));
        for own in &mut pure {
            *own = order.iter().position(|&terrain| Some(terrain) == *own);
        }
        order.first()?;
        Some(Self { count: order.len(), nearest: spread(frame, &pure).0, pure, is_ground })
    }
}

/// Each terrain as its layer and its area there.
fn choose(example: &Example, kinds: &[Kinds]) -> Option<Vec<(usize, usize)>> {
    let (frame, mut counts) = (&example.frame, BTreeMap::<_, usize>::new());
    let area = |layer: usize, cell: usize| kinds[layer].area_of(example.layers[layer].cells[cell]);
    for (layer, cell) in (0..kinds.len()).flat_map(|layer| frame.cells().map(move |cell| (layer, cell))) {
        if let Some(area) = area(layer, cell).filter(|&area| layer == 0 || area != EMPTY) {
            *counts.entry((layer, area)).or_default() += 1;
        }
    }
    let mut all = Vec::from_iter(counts);
    all.sort_by_key(|&(_, count)| Reverse(count));
    let lowest = all.iter().find(|((layer, _), _)| *layer == 0).or(all.first())?.0;
    let is_terrain = |&((layer, own), count): &((usize, usize), usize)| {
        let share = count as f64 / frame.cells().count() as f64;
        (layer, own) == lowest
            || layer > 0 && share >= FLOOR_SHARE
            || share >= LEAST_SHARE && is_natural(frame, |cell| area(layer, cell) == Some(own))
    };
    Some(all.into_iter().filter(is_terrain).take(MOST_TERRAINS).map(|(terrain, _)| terrain).collect())
}

/// Whether the outline of some cells turns often, and in steps, as a slope or a curve does.
fn is_natural(frame: &Frame, has: impl Fn(usize) -> bool) -> bool {
    let around = |cell: usize| {
        frame.window(cell, 2).map_or(0, |window| window.into_iter().filter(|&cell| has(cell)).count() % 4)
    };
    let (mut turns, mut steps, mut length) = (0.0, 0.0, 0.0);
    for (cell, count) in frame.cells().map(|cell| (cell, around(cell))).filter(|(_, count)| *count > 0) {
        length += 1.0;
        if count != 2 {
            turns += 1.0;
            let has_turn =
                |by: [i32; 2], count: usize| frame.step(cell, by).is_some_and(|other| around(other) == count);
            let is_step = |[x, y]: [i32; 2]| {
                has_turn([x, y], count) && (has_turn([x, 0], 4 - count) || has_turn([0, y], 4 - count))
            };
            steps += f64::from(u8::from([[-1, -1], [1, -1], [-1, 1], [1, 1]].into_iter().any(is_step)));
        }
    }
    length > 0.0 && turns >= LEAST_TURNS * length && steps >= LEAST_STEPS * turns
}

/// For each cell, the nearest label and the steps to it.
fn spread(frame: &Frame, labels: &[Option<usize>]) -> (Vec<usize>, Vec<usize>) {
    let mut nearest = Vec::from_iter(labels.iter().map(|label| label.unwrap_or(0)));
    let mut distances = Vec::from_iter(labels.iter().map(|label| label.map_or(usize::MAX, |_| 0)));
    let mut queue = VecDeque::from_iter(frame.cells().filter(|&cell| labels[cell].is_some()));
    while let Some(cell) = queue.pop_front() {
        for other in frame.around(cell, 1) {
            if distances[other] == usize::MAX {
                (nearest[other], distances[other]) = (nearest[cell], distances[cell] + 1);
                queue.push_back(other);
            }
        }
    }
    (nearest, distances)
}
