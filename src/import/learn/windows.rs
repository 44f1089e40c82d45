//! The overlapping model: each N×N window of an example is a node, and shows its top left cell.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::example::{EMPTY, Example};
use super::kinds::Kinds;
use super::model::{Model, Node};
use crate::import::draft::Place;
use crate::pack::{ImportOptions, PackError};
use crate::rules::{MAX_CLASSES, MAX_NAMED_PERIOD};

/// The cells that are added around an example.
const MARGIN: usize = 2;
/// A window counts by its share that is not in that margin, but at least by this.
const IN_MARGIN: f64 = 0.1;
/// An example gets a margin if it would otherwise lose more than this share of what is not plain.
const MOST_LOST: f64 = 0.25;
/// An example with up to this many different stacks is learnt in windows of 3, and of 2. More say enough in pairs.
const FEW_STACKS: [usize; 2] = [8, 24];

pub(super) fn check_options(place: &Place, options: &ImportOptions) -> Result<(), PackError> {
    for (name, given, range) in [("pattern", options.pattern, 2..=5), ("symmetry", options.symmetry, 1..=8)] {
        if let Some(given) = given.filter(|given| !range.contains(given)) {
            let fix = format!("use a number from {} to {}", range.start(), range.end());
            return Err(place.error(format!("`{name}` cannot be {given}"), fix));
        }
    }
    Ok(())
}

/// The different stacks of kinds, and the one in each cell.
pub(super) fn stacks(example: &Example, kinds: &[Kinds]) -> (IndexSet<Vec<usize>>, Vec<usize>) {
    let mut stacks = IndexSet::new();
    let stack = |cell: usize| {
        Vec::from_iter(example.layers.iter().zip(kinds).map(|(layer, kinds)| kinds.of[layer.cells[cell]]))
    };
    let cells = (0..example.frame.is_inside.len()).map(|cell| stacks.insert_full(stack(cell)).0).collect();
    (stacks, cells)
}

pub(super) fn best_side(example: &Example, kinds: &[Kinds]) -> usize {
    let count = stacks(example, kinds).0.len();
    if example.shape.hex().is_some() { 1 } else { 1 + FEW_STACKS.iter().filter(|&&few| count <= few).count() }
}

/// Pads the example with what lies around it, if that is all one stack or the example cannot go on as it is.
pub(super) fn of_map(example: &Example, kinds: &[Kinds], side: usize, symmetry: usize) -> Result<Model, usize> {
    let (all, cells) = stacks(example, kinds);
    let (frame, mut counts) = (&example.frame, vec![[0; 2]; all.len()]);
    for cell in frame.cells() {
        counts[cells[cell]][usize::from(frame.is_on_rim(cell))] += 1;
    }
    let rim: usize = counts.iter().map(|own| own[1]).sum();
    let outermost = (0..all.len()).max_by_key(|&stack| counts[stack][1]).unwrap_or(0);
    let (model, lost) = learn(example, kinds, side, symmetry, 0)?;
    let fills = all[outermost].iter().zip(kinds).all(|(&kind, kinds)| kind == EMPTY || kinds.areas[kind].is_some());
    if lost <= MOST_LOST && !(fills && counts[outermost][1] == rim && side > 1) {
        return Ok(model);
    }
    let outside = if fills { all[outermost].clone() } else { vec![EMPTY; kinds.len()] };
    let margin = MARGIN.max(side - 1);
    Ok(learn(&example.padded(&outside, margin), kinds, side, symmetry, margin)?.0)
}

/// Also returns the share of the windows that could not be kept, without the commonest. An error is the number of windows, which is past the limit.
pub(super) fn learn(
    example: &Example,
    kinds: &[Kinds],
    side: usize,
    symmetry: usize,
    margin: usize,
) -> Result<(Model, f64), usize> {
    let ((all, cells), frame) = (stacks(example, kinds), &example.frame);
    let (mut counts, mut nodes) = (IndexMap::<Vec<usize>, f64>::new(), vec![None; cells.len()]);
    for (cell, window) in frame.cells().filter_map(|cell| Some((cell, frame.window(cell, side)?))) {
        let is_own = |&&cell: &&usize| !frame.is_in_margin(cell, margin);
        let count = (window.iter().filter(is_own).count() as f64 / window.len() as f64).max(IN_MARGIN);
        let window = Vec::from_iter(window.into_iter().map(|own| cells[own]));
        for form in forms(window, side).take(symmetry) {
            let entry = counts.entry(form);
            nodes[cell].get_or_insert(entry.index());
            *entry.or_default() += count;
        }
    }
    if counts.len() > MAX_CLASSES {
        return Err(counts.len());
    }
    let seen = |step| frame.cells().filter_map(|cell| nodes[cell].zip(nodes[frame.step(cell, step)?])).collect();
    let pairs = |step| if side == 1 { seen(step) } else { overlaps(&counts, side, step) };
    let node = |(window, &weight): (&Vec<usize>, _)| Node { stack: all[window[0]].clone(), corners: None, weight };
    let mut model = Model {
        nodes: counts.iter().map(node).collect(),
        pairs: example.steps().into_iter().map(pairs).collect(),
        ..Model::default()
    };
    let commonest = counts.values().copied().fold(0.0, f64::max);
    let moved = model.prune();
    let lost: f64 = counts.values().zip(&moved).filter(|(_, moved)| moved.is_none()).map(|(count, _)| count).sum();
    if frame.wraps == [true; 2] && frame.size.iter().all(|&side| side <= MAX_NAMED_PERIOD) {
        let row = |row: &[Option<usize>]| row.iter().filter_map(|&node| moved[node?]).collect();
        model.background = nodes.chunks(frame.size[0]).map(row).collect();
    } else {
        // The one that trials would find depends on the weights, which are yet to be fitted.
        let fills =
            (0..model.nodes.len()).filter(|&node| model.pairs.iter().all(|pairs| pairs.contains(&(node, node))));
        let plain = fills.max_by(|&a, &b| model.nodes[a].weight.total_cmp(&model.nodes[b].weight));
        model.background.extend(plain.map(|node| vec![node]));
    }
    Ok((model, lost / (counts.values().sum::<f64>() - commonest).max(1.0)))
}

/// In mxgmn's order: as it is, mirrored, turned, turned and mirrored, and so on.
fn forms(window: Vec<usize>, side: usize) -> impl Iterator<Item = Vec<usize>> {
    let moved = move |window: &[usize], from: fn(usize, usize, usize) -> usize| {
        Vec::from_iter((0..side * side).map(|at| window[from(at % side, at / side, side)]))
    };
    let turns =
        std::iter::successors(Some(window), move |last| Some(moved(last, |x, y, side| x * side + side - 1 - y)));
    turns.flat_map(move |turn| [turn.clone(), moved(&turn, |x, y, side| y * side + side - 1 - x)])
}

/// The windows that agree where they overlap.
fn overlaps(windows: &IndexMap<Vec<usize>, f64>, side: usize, step: [i32; 2]) -> BTreeSet<(usize, usize)> {
    let without = |window: &[usize], line: usize| {
        let is_kept = |at: &usize| (if step[0] == 1 { at % side } else { at / side }) != line;
        Vec::from_iter((0..side * side).filter(is_kept).map(|at| window[at]))
    };
    let mut by_start = FxHashMap::<_, Vec<_>>::default();
    for (index, window) in windows.keys().enumerate() {
        by_start.entry(without(window, side - 1)).or_default().push(index);
    }
    let partners = |(index, window): (usize, &Vec<usize>)| {
        by_start.get(&without(window, 0)).into_iter().flatten().map(move |&other| (index, other))
    };
    windows.keys().enumerate().flat_map(partners).collect()
}
