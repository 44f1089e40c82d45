//! Cuts the objects out of an example, each whole, with the ground that it stands on.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::example::{EMPTY, Example, SIDES};
use super::kinds::Kinds;
use super::looks::Look;
use super::model::{Model, Part, Rows};
use super::stretch;
use super::terrains::Survey;
use crate::rules::{MAX_PREFAB_SIDE, MAX_PREFABS};

/// A group that is longer falls apart into the objects that stand alone elsewhere.
const LONGEST_GROUP: usize = 28;
/// A group stands on an object of the lowest layer if this share of its cells does.
const BASED: f64 = 0.7;
/// How near the colours of a side lie to those of the ground, if nothing of an object reaches it.
const BLANK: f32 = 8.0;
/// An object keeps a border beneath it if that has this share of its cells, as a pier does. Others move off it.
const ON_BORDER: f64 = 0.34;

/// The copies of a longer object catch the eye, as do those of one that is over half as long as its example.
const LARGE: usize = 12;

struct Cutter<'a> {
    example: &'a Example,
    kinds: &'a [Kinds],
    survey: &'a Survey,
    /// For each layer and kind, the sides on which some object ends with it.
    ends: Vec<Vec<[bool; 4]>>,
}

/// Some cells, and the layers that count there.
type Group = (Vec<usize>, std::ops::Range<usize>);

/// Shares of all that is not plain ground.
pub(super) struct Flaws {
    /// In large objects, whose copies catch the eye.
    pub large: f64,
    /// In groups that had to be broken up, such as a town with its streets.
    pub broken: f64,
}

/// `nodes` is the ground in each cell.
pub(super) fn add(
    model: &mut Model,
    example: &Example,
    kinds: &[Kinds],
    survey: &Survey,
    nodes: &[Option<usize>],
) -> Flaws {
    let cutter = Cutter::new(example, kinds, survey);
    let mut areas = vec![0.0; survey.count];
    example.frame.cells().for_each(|cell| areas[survey.nearest[cell]] += 1.0);
    // Each object with its terrain, and how often it is painted.
    let (mut found, mut large) = (IndexMap::<(Rows, usize), f64>::new(), 0);
    let is_busy =
        |&cell: &usize| survey.pure[cell] != Some(0) || cutter.kinds_at(cell, 0..kinds.len()).next().is_some();
    let busy = example.frame.cells().filter(is_busy).count();
    let longest = LARGE.min(example.frame.size[0].max(example.frame.size[1]) / 2);
    let (groups, broken) = cutter.groups();
    for group in groups {
        if let Some(object) = cutter.cut(model, nodes, &group) {
            large += if object.0.len().max(object.0[0].len()) > longest { group.0.len() } else { 0 };
            *found.entry(object).or_default() += 1.0;
        }
    }
    let cells = |rows: &Rows| rows.iter().flatten().flatten().count() as f64;
    let total =
        |found: &IndexMap<(Rows, usize), f64>| found.iter().map(|((rows, _), count)| cells(rows) * count).sum::<f64>();
    let all = total(&found);
    found.sort_by(|a, a_count, b, b_count| (cells(&b.0) * b_count).total_cmp(&(cells(&a.0) * a_count)));
    found.truncate(MAX_PREFABS);
    let (scale, mut room) = (all / total(&found), MAX_PREFABS - found.len());
    for ((rows, terrain), count) in found {
        let forms = stretch::forms(rows, kinds, &mut room);
        let count = scale * count / forms.len() as f64;
        model.objects.extend(
            forms
                .into_iter()
                .map(|rows| (cells(&rows) * count / areas[terrain], rows))
                .map(|(cover, rows)| (rows, cover.min(1.0))),
        );
    }
    // Large ones need room that small ones would take.
    model.objects.sort_by(|a, b| cells(&b.0).total_cmp(&cells(&a.0)));
    let [large, broken] = [large, broken].map(|cells| cells as f64 / busy.max(1) as f64);
    Flaws { large, broken }
}

impl<'a> Cutter<'a> {
    fn new(example: &'a Example, kinds: &'a [Kinds], survey: &'a Survey) -> Self {
        let mut cutter = Self { example, kinds, survey, ends: Vec::new() };
        let mut ends = Vec::from_iter(kinds.iter().map(|own| vec![[false; 4]; own.of.len()]));
        for (cell, side) in example.frame.cells().flat_map(|cell| (0..4).map(move |side| (cell, side))) {
            let Some(other) = example.frame.step(cell, SIDES[side]) else { continue };
            // What lies in the lowest layer may be ground for the others.
            for (layer, kind) in cutter.kinds_at(cell, 0..kinds.len()) {
                ends[layer][kind][side] |=
                    cutter.kinds_at(other, if layer == 0 { 0..1 } else { 1..kinds.len() }).next().is_none();
            }
        }
        // So does one whose side shows just the ground.
        let grounds = (0..survey.count).filter_map(|terrain| survey.pure.iter().position(|&own| own == Some(terrain)));
        let grounds = Vec::from_iter(
            grounds.map(|cell| example.layers[0].tiles[kinds[0].of[example.layers[0].cells[cell]]].look),
        );
        for (layer, ends) in ends.iter_mut().enumerate() {
            let blanks = if layer == 0 { &grounds[..] } else { &[Look::default()] };
            for (tile, ends) in example.layers[layer].tiles.iter().zip(ends) {
                *ends = std::array::from_fn(|side| {
                    ends[side] || blanks.iter().any(|blank| tile.look.apart_at(blank, side) < BLANK)
                });
            }
        }
        cutter.ends = ends;
        cutter
    }

    /// Those of objects, each with its layer.
    fn kinds_at(&self, cell: usize, layers: std::ops::Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        let all = layers.map(move |layer| (layer, self.kinds[layer].of[self.example.layers[layer].cells[cell]]));
        all.filter(|&(layer, kind)| kind != EMPTY && !self.survey.is_ground[layer][kind])
    }

    /// The first cell and the size.
    fn bounds(&self, cells: &[usize]) -> [[usize; 2]; 2] {
        let along = |axis: usize| cells.iter().map(move |&cell| self.example.frame.xy(cell)[axis] as usize);
        let first = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        [first, [0, 1].map(|axis| along(axis).max().unwrap_or(0) + 1 - first[axis])]
    }

    /// Whether the example's edge cuts nothing off it, and it is no longer than this.
    fn is_whole(&self, (cells, layers): &Group, longest: usize) -> bool {
        let is_cut = |cell: usize, side: usize| {
            self.example.frame.step(cell, SIDES[side]).is_none()
                && self.kinds_at(cell, layers.clone()).any(|(layer, kind)| !self.ends[layer][kind][side])
        };
        self.bounds(cells)[1].iter().all(|&side| side <= longest)
            && !cells.iter().any(|&cell| (0..4).any(|side| is_cut(cell, side)))
    }

    /// Also returns the number of cells in groups that were broken up.
    fn groups(&self) -> (Vec<Group>, usize) {
        let mut broken = BTreeSet::new();
        let (frame, count, mut all) = (&self.example.frame, self.kinds.len(), Vec::new());
        let split = |cells: &[usize], layers: std::ops::Range<usize>, is_fine: bool| {
            let holds = |cell: usize, side: usize, other: usize| {
                self.kinds_at(cell, layers.clone()).any(|(layer, kind)| {
                    let is_one_area = self.kinds[layer].areas[kind].is_some()
                        && self.kinds_at(other, layer..layer + 1).eq([(layer, kind)]);
                    !self.ends[layer][kind][side] || is_one_area
                })
            };
            let own = cells.iter().copied().filter(|&cell| self.kinds_at(cell, layers.clone()).next().is_some());
            let groups = frame.groups(own, |cell, side, other| {
                !is_fine || holds(cell, side, other) || holds(other, (side + 2) % 4, cell)
            });
            Vec::from_iter(groups.into_iter().map(|cells| (cells, layers.clone())))
        };
        let mut next =
            Vec::from_iter(split(&Vec::from_iter(frame.cells()), 0..count, false).into_iter().map(|group| (group, 0)));
        // First the lowest layer parts from the others, and then the objects in each.
        while let Some((group, depth)) = next.pop() {
            let based = group.0.iter().filter(|&&cell| self.kinds_at(cell, 0..1).next().is_some()).count();
            // Walls may be painted in a higher layer than their floor.
            let is_based = based as f64 > if depth == 0 { BASED / 2.0 } else { BASED } * group.0.len() as f64;
            let parts = match depth {
                _ if self.is_whole(&group, if depth < 2 && !is_based { LONGEST_GROUP } else { MAX_PREFAB_SIDE }) => {
                    // It cannot move off what it stands on.
                    if is_based && group.1.start > 0 {
                        continue;
                    }
                    all.push(group);
                    continue;
                }
                0 => [split(&group.0, 0..1, false), split(&group.0, 1..count, false)].concat(),
                1 => {
                    broken.extend(group.0.iter().copied());
                    split(&group.0, group.1, true)
                }
                _ => continue,
            };
            next.extend(parts.into_iter().map(|part| (part, depth + 1)));
        }
        (all, broken.len())
    }

    /// With the terrain that most of it lies on. `None` if the ground has no place for it.
    fn cut(&self, model: &Model, nodes: &[Option<usize>], (cells, layers): &Group) -> Option<(Rows, usize)> {
        let frame = &self.example.frame;
        let mut counts = vec![0; self.survey.count];
        cells.iter().for_each(|&cell| counts[self.survey.nearest[cell]] += 1);
        let terrain = (0..counts.len()).rev().max_by_key(|&terrain| counts[terrain])?;
        let [first, [width, height]] = self.bounds(cells);
        // A crown may hang over the shore, but a pier stands on both sides of it.
        let is_in_last_row = |&&cell: &&usize| frame.xy(cell)[1] as usize == first[1] + height - 1;
        let is_elsewhere = |&&cell: &&usize| nodes[cell].is_some() && self.survey.pure[cell] != Some(terrain);
        let is_on_border = cells.len() > 1
            && cells.iter().filter(is_elsewhere).count() as f64 >= ON_BORDER * cells.len() as f64
            && cells.iter().filter(is_in_last_row).any(|&cell| self.survey.nearest[cell] != terrain);
        let node = |cell: usize| match nodes[cell].filter(|_| is_on_border && self.survey.pure[cell].is_none()) {
            Some(node) => node,
            None => model.terrains[if is_on_border { self.survey.nearest[cell] } else { terrain }].plain,
        };
        let mut rows: Rows = vec![vec![None; width]; height];
        for &cell in cells {
            let mut tiles = vec![None; self.kinds.len()];
            for (layer, _) in self.kinds_at(cell, layers.clone()) {
                tiles[layer] = Some(self.example.layers[layer].cells[cell]);
            }
            let [x, y] = [0, 1].map(|axis| frame.xy(cell)[axis] as usize - first[axis]);
            rows[y][x] = Some(Part { node: node(cell), tiles });
        }
        let at = |x: usize, y: usize| Some(rows.get(y)?.get(x)?.as_ref()?.node);
        let fits = model.pairs.iter().zip(self.example.steps()).all(|(pairs, [dx, dy])| {
            let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            all.filter_map(|(x, y)| at(x, y).zip(at(x + dx as usize, y + dy as usize)))
                .all(|pair| pairs.contains(&pair))
        });
        fits.then_some((rows, terrain))
    }
}
