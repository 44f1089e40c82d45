//! Lays out the terrains of one layer as bands of fields, so that each has its share.
//!
//! The terrains that can touch form a tree around the *root*, which fills what the others leave. Each lies within its parent,
//! where some field is low, so terrains only meet where there are tiles for that.

use std::collections::VecDeque;

use super::noise::{self, share_below, steepness, threshold};
use crate::rules::{Bounds, Field};

/// In cells, where a field is as steep as usual: the least width of a terrain that lies around another, and the width
/// of the margin that a parent keeps around a child.
const LEAST_BAND: f64 = 1.7;
const MARGIN: f64 = 3.5;
/// Bounds are rounded to this.
const LEAST_STEP: f64 = 1.0 / 1024.0;
const DEFAULT_PATCH: f64 = 24.0;

/// What is asked of one terrain.
#[derive(Clone, Debug, Default)]
pub(super) struct Wish {
    pub share: f64,
    /// It has no `cover`, and some of the layer is left for it.
    pub fills: bool,
    pub patch: Option<f64>,
    /// The name of its field, if it starts one.
    pub field: Option<String>,
    /// The share of the layer whose ground suits it.
    pub room: f64,
    /// For each terrain, the share of that ground which suits the other too.
    pub shared: Vec<f64>,
}

/// Where a terrain lies, unless an earlier band does.
pub(super) struct Band {
    pub terrain: usize,
    pub bounds: Bounds,
    pub is_margin: bool,
    /// The child of the root that it belongs to, and whose ground it needs.
    pub head: Option<usize>,
    /// Its share of the ground that suits it.
    pub area: f64,
    /// The share of the layer in which its field counts.
    pub room: f64,
}

pub(super) struct Tree<'a> {
    /// Starts the names of its fields.
    layer: &'a str,
    names: &'a [String],
    wishes: &'a [Wish],
    pub root: usize,
    /// For each terrain that tiles lead to from the root, the one before it.
    parents: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    pub fn new(layer: &'a str, names: &'a [String], wishes: &'a [Wish], touch: impl Fn(usize, usize) -> bool) -> Self {
        let partners = |terrain: usize| (0..wishes.len()).filter(|&other| touch(terrain, other)).count();
        let rank = |&a: &usize, &b: &usize| {
            let by_share = wishes[a].share.total_cmp(&wishes[b].share);
            wishes[a].fills.cmp(&wishes[b].fills).then(by_share).then(partners(a).cmp(&partners(b)))
        };
        // What needs certain ground cannot fill the rest.
        let is_free = |&terrain: &usize| wishes[terrain].room == 1.0;
        let root = (0..wishes.len()).rev().filter(is_free).max_by(rank).unwrap_or(0);
        let (mut parents, mut queue) = (vec![None; wishes.len()], VecDeque::from([root]));
        while let Some(terrain) = queue.pop_front() {
            let mut children: Vec<_> = (0..wishes.len())
                .filter(|&other| other != root && parents[other].is_none() && touch(terrain, other))
                .collect();
            // A way through terrains that are wanted is taken first.
            children.sort_by_key(|&child| wishes[child].share == 0.0);
            for child in children {
                parents[child] = Some(terrain);
                queue.push_back(child);
            }
        }
        Self { layer, names, wishes, root, parents }
    }

    pub fn reaches(&self, terrain: usize) -> bool {
        terrain == self.root || self.parents[terrain].is_some()
    }

    /// Whether two terrains lie apart, with others between them.
    pub fn are_apart(&self, a: usize, b: usize) -> bool {
        a != b && self.reaches(a) && self.reaches(b) && self.parents[a] != Some(b) && self.parents[b] != Some(a)
    }

    /// Those that cover anything, the largest first.
    fn children(&self, terrain: usize) -> Vec<usize> {
        let own = (0..self.parents.len()).filter(|&child| self.parents[child] == Some(terrain));
        let mut children: Vec<_> =
            own.map(|child| (self.total(child), child)).filter(|(total, _)| *total > 0.0).collect();
        children.sort_by(|a, b| b.0.total_cmp(&a.0));
        children.into_iter().map(|(_, child)| child).collect()
    }

    /// The share of a terrain with all that lie within it.
    fn total(&self, terrain: usize) -> f64 {
        let own = (0..self.parents.len()).filter(|&child| self.parents[child] == Some(terrain));
        self.wishes[terrain].share + own.map(|child| self.total(child)).sum::<f64>()
    }

    /// The terrains that lie one within the other on a single field, as a beach, shallows and the deep do.
    /// One that covers less, and whose patches are much smaller, starts a field of its own.
    fn chain(&self, head: usize) -> Vec<usize> {
        let mut chain = vec![head];
        let mut widest = self.wishes[head].patch.or(self.wishes[self.root].patch).unwrap_or(DEFAULT_PATCH);
        loop {
            let outer = chain[chain.len() - 1];
            let goes_on = |&child: &usize| {
                let Wish { share, patch, .. } = self.wishes[outer];
                self.total(child) > if patch.is_some() { share } else { share / 4.0 }
                    || self.wishes[child].patch.is_none_or(|patch| patch >= widest / 2.0)
            };
            let Some(next) = self.children(outer).into_iter().find(goes_on) else { return chain };
            widest = widest.max(self.wishes[next].patch.unwrap_or(0.0));
            chain.push(next);
        }
    }

    /// In the order in which they are tried. The last is the root's, and has no bounds. Fields that are not among
    /// `fields` yet are added.
    pub fn bands(&self, fields: &mut Vec<Field>, keeps_margins: bool) -> Vec<Band> {
        let mut layout = Layout { tree: self, fields, bands: Vec::new(), head: None };
        let area = layout.children(self.root, None, &Bounds::default(), 1.0, keeps_margins);
        layout.head = None;
        layout.push(self.root, Bounds::default(), false, [area, 1.0]);
        layout.bands
    }
}

struct Layout<'a> {
    tree: &'a Tree<'a>,
    fields: &'a mut Vec<Field>,
    bands: Vec<Band>,
    head: Option<usize>,
}

fn below(field: usize, value: f64) -> Bounds {
    Bounds(vec![(field, [f64::NEG_INFINITY, value])])
}

impl Layout<'_> {
    fn push(&mut self, terrain: usize, bounds: Bounds, is_margin: bool, [area, room]: [f64; 2]) {
        self.bands.push(Band { terrain, bounds, is_margin, head: self.head, area, room });
    }

    /// Lays out those of a terrain's children that start a field, within a `whole` share of the layer. Returns what is left of that.
    fn children(
        &mut self,
        parent: usize,
        skipped: Option<usize>,
        within: &Bounds,
        whole: f64,
        keeps_margins: bool,
    ) -> f64 {
        let children: Vec<_> = self.tree.children(parent).into_iter().filter(|&child| Some(child) != skipped).collect();
        let mut earlier = Vec::new();
        for (position, &child) in children.iter().enumerate() {
            // An earlier child takes only from the ground that they share.
            let left = |(other, taken): &(usize, f64)| 1.0 - taken * self.tree.wishes[child].shared[*other];
            let area = whole * earlier.iter().map(left).product::<f64>();
            if parent == self.tree.root {
                self.head = Some(child);
            }
            let room = self.head.map_or(1.0, |head| self.tree.wishes[head].room);
            let (field, rim) = self.chain(child, within, area, room);
            let mut taken = share_below(rim);
            if keeps_margins || position + 1 < children.len() {
                let margin = rim + self.cells(field, MARGIN);
                self.push(
                    parent,
                    within.and(&below(field, margin)),
                    true,
                    [area * (share_below(margin) - taken), area * room],
                );
                taken = share_below(margin);
            }
            earlier.push((child, taken));
        }
        whole * earlier.iter().map(|(_, taken)| 1.0 - taken).product::<f64>()
    }

    /// How much a field usually rises over some cells.
    fn cells(&self, field: usize, cells: f64) -> f64 {
        (cells * steepness(&self.fields[field].waves)).max(LEAST_STEP)
    }

    /// Returns the field of a chain, and its value at the rim.
    fn chain(&mut self, head: usize, within: &Bounds, area: f64, room: f64) -> (usize, f64) {
        let (tree, chain) = (self.tree, self.tree.chain(head));
        let share = |terrain: usize| tree.total(terrain) / (area * room).max(1e-9);
        let name = tree.wishes[head].field.clone().unwrap_or_else(|| format!("{}/{}", tree.layer, tree.names[head]));
        let field = self.fields.iter().position(|field| field.name == name).unwrap_or_else(|| {
            let sized = chain.iter().filter_map(|&terrain| Some((tree.wishes[terrain].patch?, terrain)));
            let (patch, share) = match (sized.max_by(|a, b| a.0.total_cmp(&b.0)), tree.wishes[tree.root].patch) {
                (Some((patch, terrain)), _) => (patch, share(terrain)),
                // The root's patches are what the others leave.
                (None, Some(patch)) => (patch, 1.0 - share(head)),
                (None, None) => (DEFAULT_PATCH, share(head)),
            };
            self.fields.push(noise::field(name, share, patch));
            self.fields.len() - 1
        });
        // From the inside out, so that a band which has to be wider than its share takes nothing from those within.
        let (mut inner, mut rim) = (None, f64::NEG_INFINITY);
        for &terrain in chain.iter().rev() {
            let inner_rim = rim;
            rim = threshold(share(terrain)).max(inner_rim + self.cells(field, LEAST_BAND));
            let firm = [inner_rim + self.cells(field, MARGIN), rim - self.cells(field, MARGIN)];
            let firm_area = area * (share_below(firm[1]) - share_below(firm[0])).max(0.0);
            let left = self.children(terrain, inner, &within.and(&Bounds(vec![(field, firm)])), firm_area, false);
            let own_area = area * (share_below(rim) - share_below(inner_rim)) - (firm_area - left);
            self.push(terrain, within.and(&below(field, rim)), false, [own_area, area * room]);
            inner = Some(terrain);
        }
        (field, rim)
    }
}
