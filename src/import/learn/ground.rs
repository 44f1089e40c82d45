//! Learns the ground of an example: each stack of ground tiles is a node, with a terrain at each corner.
//!
//! Corners only steer the solver towards the terrains' shares and sizes. The pairs that are painted are the rules.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::example::{EMPTY, Example, Frame};
use super::kinds::Kinds;
use super::looks::Look;
use super::model::{Model, Node, Terrain};
use super::terrains::Survey;
use super::transitions;

/// The factor on a border that has one terrain at all its corners, so that it appears only where others need it.
const RARELY: f64 = 1e-4;
/// Two sides that are painted beside the same tile are alike if their colours lie this near.
const ALIKE: f32 = 20.0;
/// Two terrains need no border if this share of the cells along either touches the other.
const TOUCHING: f64 = 0.3;
/// Patches are no wider than this many times the example.
const WIDEST_PATCH: f64 = 2.0;

/// Also returns the node in each cell, unless an object has taken the ground's place.
pub(super) fn learn(
    example: &mut Example,
    kinds: &mut [Kinds],
    survey: &Survey,
    sets: &[transitions::Set],
) -> Option<(Model, Vec<Option<usize>>)> {
    let (mut stacks, mut cells) = (IndexMap::<Vec<usize>, (f64, Option<usize>)>::new(), vec![None; survey.pure.len()]);
    for cell in example.frame.cells() {
        let kind = |layer: usize| {
            Some(kinds[layer].of[example.layers[layer].cells[cell]]).filter(|&kind| survey.is_ground[layer][kind])
        };
        if kind(0).is_some() || survey.pure[cell].is_some() {
            let entry = stacks.entry((0..kinds.len()).map(|layer| kind(layer).unwrap_or(EMPTY)).collect());
            cells[cell] = Some(entry.index());
            entry.or_insert((0.0, survey.pure[cell])).0 += 1.0;
        }
    }
    let pure = Vec::from_iter(stacks.values().map(|&(_, terrain)| terrain));
    let corners = corners(&example.frame, survey, &cells, &pure);
    let node = |((stack, (weight, _)), corners)| Node { stack, corners: Some(corners), weight };
    let mut model = Model { nodes: stacks.into_iter().zip(corners).map(node).collect(), ..Model::default() };
    let labels = transitions::add(example, kinds, sets, &mut model.nodes, &pure);
    let (example, frame) = (&*example, &example.frame);

    let endless = endless(&model.nodes);
    for step in example.steps() {
        let seen = frame.cells().filter_map(|cell| cells[cell].zip(cells[frame.step(cell, step)?]));
        let mut pairs = BTreeSet::from_iter(seen.filter(|&(a, b)| pure[a].zip(pure[b]).is_none_or(|(a, b)| a == b)));
        let side = if step[0] == 1 { 1 } else { 2 };
        let is_inner = |a: usize, b: usize| a.max(b) < pure.len() && pure[a].is_some() && pure[b].is_some();
        let more = [alike_pairs(example, &model.nodes, &pairs, side), transitions::pairs(&labels, side)].concat();
        pairs.extend(more.into_iter().filter(|&(a, b)| agree(&model.nodes, a, b, side) && !is_inner(a, b)));
        pairs.retain(|&(a, b)| !endless[a] && !endless[b]);
        model.pairs.push(pairs);
    }
    for (node, _) in
        model.nodes.iter_mut().zip(pure.iter().chain(std::iter::repeat(&None))).filter(|(_, pure)| pure.is_none())
    {
        node.weight *= if node.corners.is_some_and(|own| own == [own[0]; 4]) { RARELY } else { 1.0 };
    }
    let plains: Vec<_> =
        (0..survey.count).map(|terrain| add_plain(&mut model, &pure, terrain)).collect::<Option<_>>()?;
    add_hard_edges(&mut model, example, survey, &plains);

    let moved = model.prune();
    for (terrain, plain) in plains.into_iter().enumerate() {
        let has = |cell: usize| survey.nearest[cell] == terrain;
        let own = frame.cells().filter(|&cell| has(cell));
        let area = own.clone().count() as f64;
        // A run along a row or a column has two ends.
        let ends = own.flat_map(|cell| frame.beside(cell)).filter(|&other| !has(other)).count().max(1) as f64;
        let patch = (4.0 * area / ends).min(WIDEST_PATCH * frame.size[0].max(frame.size[1]) as f64).clamp(4.0, 8192.0);
        model.terrains.push(Terrain { cover: area / frame.cells().count() as f64, patch, plain: moved[plain]? });
    }
    model.background = vec![vec![model.terrains[0].plain]];
    Some((model, cells.into_iter().map(|node| moved[node?]).collect()))
}

/// A corner is shared by four cells, so what is known of one node's corners tells those of its neighbours. The middle of
/// a wide border takes the nearest terrain.
fn corners(frame: &Frame, survey: &Survey, cells: &[Option<usize>], pure: &[Option<usize>]) -> Vec<[usize; 4]> {
    // Each corner of each node: the others that it falls on, and the terrains nearest to it.
    let mut shared = vec![BTreeMap::<usize, usize>::new(); 4 * pure.len()];
    let mut nearest = vec![vec![0; survey.count]; 4 * pure.len()];
    for (cell, node) in frame.cells().filter_map(|cell| Some((cell, cells[cell].filter(|&node| pure[node].is_none())?)))
    {
        for [own, at] in (0..16_i32).map(|index| [index / 4, index % 4]) {
            let Some(other) = frame.step(cell, [own % 2 - at % 2, own / 2 - at / 2]) else { continue };
            nearest[4 * node + own as usize][survey.nearest[other]] += 1;
            if let Some(other) = cells[other].filter(|_| own != at) {
                *shared[4 * node + own as usize].entry(4 * other + at as usize).or_default() += 1;
            }
        }
    }
    let best =
        |votes: &[usize]| (0..votes.len()).rev().map(|terrain| (votes[terrain], terrain)).max_by_key(|own| own.0);
    let mut known = Vec::from_iter(pure.iter().flat_map(|&terrain| [terrain; 4]));
    loop {
        let open = || (0..known.len()).filter(|&corner| known[corner].is_none());
        let by_neighbours = open().filter_map(|corner| {
            let mut votes = vec![0; survey.count];
            for (terrain, count) in shared[corner].iter().filter_map(|(&other, count)| Some((known[other]?, count))) {
                votes[terrain] += count;
            }
            Some((corner, best(&votes).filter(|own| own.0 > 0)?))
        });
        let mut found = Vec::from_iter(by_neighbours);
        if found.is_empty() {
            found.extend(open().filter_map(|corner| Some((corner, best(&nearest[corner])?))).max_by_key(|own| own.1.0));
        }
        // The surest go first, so that one slip of the painter's decides nothing.
        let Some(most) = found.iter().map(|own| own.1.0).max() else { break };
        for (corner, (_, terrain)) in found.into_iter().filter(|own| 2 * own.1.0 >= most) {
            known[corner] = Some(terrain);
        }
    }
    known.as_chunks::<4>().0.iter().map(|own| own.map(Option::unwrap_or_default)).collect()
}

/// The borders that could never end, because their terrains lack the tiles to turn a full circle or there are three.
fn endless(nodes: &[Node]) -> Vec<bool> {
    let all = BTreeSet::from_iter(nodes.iter().filter_map(|node| node.corners));
    let has_turn = |[inner, outer]: [usize; 2], corner: usize| {
        all.contains(&std::array::from_fn(|at| if at == corner { inner } else { outer }))
    };
    let is_endless = |corners: [usize; 4]| match Vec::from_iter(BTreeSet::from(corners))[..] {
        [_] => false,
        [a, b] => [[a, b], [b, a]].iter().all(|&pair| !(0..4).all(|corner| has_turn(pair, corner))),
        _ => true,
    };
    nodes.iter().map(|node| node.corners.is_some_and(is_endless)).collect()
}

/// Has the corners alone decide, and fills in the shapes that no border has, so that every outline can be followed.
pub(super) fn loosen(model: &mut Model, steps: &[[i32; 2]]) {
    let all = BTreeSet::from_iter(model.nodes.iter().filter_map(|node| node.corners));
    let touching = BTreeSet::from_iter(all.iter().map(|&corners| Vec::from_iter(BTreeSet::from(corners))));
    for pair in touching.iter().filter(|terrains| terrains.len() == 2) {
        for corners in
            (1..15).map(|mask| std::array::from_fn(|at| pair[mask >> at & 1])).filter(|own| !all.contains(own))
        {
            let shared =
                |node: &&Node| node.corners.map_or(0, |own| (0..4).filter(|&at| own[at] == corners[at]).count());
            let nearest =
                model.nodes.iter().max_by(|a, b| shared(a).cmp(&shared(b)).then(a.weight.total_cmp(&b.weight)));
            model.nodes.extend(nearest.map(|node| Node {
                stack: node.stack.clone(),
                corners: Some(corners),
                weight: RARELY,
            }));
        }
    }
    let is_free = |node: usize| {
        model.nodes[node].corners.is_some_and(|own| own != [own[0]; 4])
            || model.terrains.iter().any(|own| own.plain == node)
    };
    let free = Vec::from_iter((0..model.nodes.len()).filter(|&node| is_free(node)));
    join_by_corners(model, &free, steps);
}

fn join_by_corners(model: &mut Model, nodes: &[usize], steps: &[[i32; 2]]) {
    for (pairs, step) in model.pairs.iter_mut().zip(steps) {
        let all = nodes.iter().flat_map(|&a| nodes.iter().map(move |&b| (a, b)));
        pairs.extend(all.filter(|&(a, b)| agree(&model.nodes, a, b, if step[0] == 1 { 1 } else { 2 })));
    }
}

/// Whether `b` has the corners that `a` has on its east or its south side.
fn agree(nodes: &[Node], a: usize, b: usize, side: usize) -> bool {
    let ends = if side == 1 { [[1, 0], [3, 2]] } else { [[2, 0], [3, 1]] };
    nodes[a].corners.zip(nodes[b].corners).is_some_and(|(a, b)| ends.iter().all(|&[own, other]| a[own] == b[other]))
}

/// An example shows few of the pairs that would do. A node may take the place of another whose side looks the same.
fn alike_pairs(example: &Example, nodes: &[Node], seen: &BTreeSet<(usize, usize)>, side: usize) -> Vec<(usize, usize)> {
    let looks = Vec::from_iter(nodes.iter().map(|node| example.look(&node.stack)));
    let [first, second] = [side, (side + 2) % 4].map(|side| {
        let alike =
            |own: &Look| Vec::from_iter((0..nodes.len()).filter(|&other| own.apart_at(&looks[other], side) < ALIKE));
        Vec::from_iter(looks.iter().map(alike))
    });
    let mut pairs = BTreeSet::new();
    for &(a, b) in seen.iter().filter(|&&(a, b)| agree(nodes, a, b, side)) {
        pairs.extend(first[a].iter().map(|&other| (other, b)).chain(second[b].iter().map(|&other| (a, other))));
    }
    pairs.into_iter().collect()
}

/// A terrain's only node, or else a new one that fits wherever any of them does.
fn add_plain(model: &mut Model, pure: &[Option<usize>], terrain: usize) -> Option<usize> {
    let own = Vec::from_iter((0..pure.len()).filter(|&node| pure[node] == Some(terrain)));
    let commonest = *own.iter().max_by(|&&a, &&b| model.nodes[a].weight.total_cmp(&model.nodes[b].weight))?;
    let plain = if own.len() == 1 { commonest } else { model.nodes.len() };
    if own.len() > 1 {
        model.nodes.push(Node { weight: RARELY, ..model.nodes[commonest].clone() });
    }
    for pairs in &mut model.pairs {
        let swapped = |node: usize| if own.contains(&node) { plain } else { node };
        let more = Vec::from_iter(pairs.iter().flat_map(|&(a, b)| [(swapped(a), b), (a, swapped(b))]));
        pairs.extend(more.into_iter().chain([(plain, plain)]));
    }
    Some(plain)
}

/// Where terrains are painted side by side, a cell with both at its corners shows the one at its top left.
fn add_hard_edges(model: &mut Model, example: &Example, survey: &Survey, plains: &[usize]) {
    // For two terrains, how often they meet across a border, and how often with none.
    let mut meetings = BTreeMap::<_, [f64; 2]>::new();
    for (cell, other) in
        example.frame.cells().flat_map(|cell| example.frame.beside(cell).map(move |other| (cell, other)))
    {
        let is_hard = survey.pure[cell].is_some() && survey.pure[other].is_some();
        meetings.entry([survey.nearest[cell], survey.nearest[other]]).or_default()[usize::from(is_hard)] += 1.0;
    }
    let mut nodes = plains.to_vec();
    for ([a, b], _) in meetings.into_iter().filter(|&([a, b], [soft, hard])| a < b && hard >= TOUCHING * (soft + hard))
    {
        for mask in 1..15 {
            let corners = std::array::from_fn(|corner| if mask >> corner & 1 == 0 { a } else { b });
            nodes.push(model.nodes.len());
            model.nodes.push(Node {
                stack: model.nodes[plains[corners[0]]].stack.clone(),
                corners: Some(corners),
                weight: 1.0,
            });
        }
    }
    join_by_corners(model, &nodes, &example.steps());
}
