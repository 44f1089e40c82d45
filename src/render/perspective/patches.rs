//! Chooses the *patches* of land that a frame draws, from the quadtree of pages.
//!
//! Each level reaches twice as far as the one before, and turns into the next as it nears its end, so nothing pops. A
//! page draws those of its quadrants whose children are too far or not ready, so there are no holes. A *skirt* hangs
//! from each side that does not meet its like, so there are no cracks.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::super::frame::{StackJob, Stacks};
use super::super::pages::{Pace, Page, Pages, Placed};
use super::eye::Eye;
use super::reliefs::{RELIEF_SLOTS, Reliefs};
use crate::solve::NO_SLOT;
use crate::world::World;

/// `shaders/render3d/common.wgsl` mirrors it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LandPatch {
    /// From the anchor, in cells.
    pub first: [i32; 2],
    pub level: u32,
    /// A bit for each quadrant that it draws, then four for the skirts of each, clockwise from the north.
    pub quadrants: u32,
    /// The slots of its relief and of its page, which for a chunk is also that in the pool.
    pub relief: u32,
    pub colors: u32,
    pub parent_relief: u32,
    pub parent_colors: u32,
    /// Which quadrant of its parent it is.
    pub in_parent: u32,
    /// From 0 when it is new to 1.
    pub fade: f32,
    /// The lowest and the highest that its land lies.
    pub low: f32,
    pub high: f32,
    /// 1 for a chunk whose relief lacks its present terraces.
    pub needs_raising: u32,
    /// For a chunk, the stacks of those around it, row by row.
    pub stacks: [u32; 9],
}

/// A page that has its relief and its colours.
#[derive(Clone, Copy)]
struct Node {
    page: Page,
    gap: f64,
    relief: u32,
    colors: u32,
    heights: [f32; 2],
    edition: u64,
    fade: f32,
}

struct Drawn {
    node: Node,
    /// With the quadrant of it that this one is.
    parent: Option<(Node, usize)>,
    quadrants: u32,
}

/// A page whose relief or colours are missing or outdated.
pub(super) struct Want {
    pub page: Page,
    pub needs_paint: bool,
    pub is_seen: bool,
    /// Its gap over its side, so that what looks largest comes first.
    smallness: f64,
}

pub(super) struct Walk<'a> {
    pub eye: &'a Eye,
    pub world: &'a World,
    pub pages: &'a mut Pages,
    pub reliefs: &'a mut Reliefs,
    pub pace: Pace,
    /// How far a mesh may reach from its cell, sideways or up.
    pub overhang: f32,
}

#[derive(Default)]
pub(super) struct Choice {
    /// The nearest first.
    drawn: Vec<Drawn>,
    /// The most urgent first.
    pub wants: Vec<Want>,
    visited: usize,
}

impl Walk<'_> {
    pub fn choose(&mut self) -> Choice {
        let mut choice = Choice::default();
        for page in self.eye.roots() {
            if let Some(node) = self.node(&mut choice, page, self.eye.gap(page), true, true) {
                self.descend(&mut choice, node, None);
            }
        }
        choice.drawn.sort_by(|a, b| a.node.gap.total_cmp(&b.node.gap));
        // What lies behind the camera is made ready for a turn, as long as that pushes nothing out.
        choice.wants.retain(|want| want.is_seen || choice.visited < RELIEF_SLOTS * 3 / 4);
        choice.wants.sort_by(|a, b| b.is_seen.cmp(&a.is_seen).then(a.smallness.total_cmp(&b.smallness)));
        choice
    }

    fn sees(&self, page: Page, gap: f64, [low, high]: [f32; 2]) -> bool {
        let overhang = if self.eye.is_in_range(0, gap) { self.overhang } else { 0.0 };
        self.eye.sees(page, gap, [low, high + overhang], f64::from(overhang) + 1.0)
    }

    /// `None` unless it is ready. With `at_once`, a new one does not fade in.
    fn node(&mut self, choice: &mut Choice, page: Page, gap: f64, is_seen: bool, at_once: bool) -> Option<Node> {
        choice.visited += 1;
        let (colors, needs_paint) = match page.level {
            0 => self.world.chunk(page.first.chunk()).map_or((None, false), |snapshot| {
                let placed = Placed { page, slot: snapshot.slot(), alpha: 0.0 };
                (self.pages.is_painted(&placed).then_some(placed.slot), self.pages.wants_paint(self.world, &placed))
            }),
            _ => self.pages.keep_overview(page).map_or((None, true), |(slot, is_outdated)| (Some(slot), is_outdated)),
        };
        let (edition, stored) = (self.reliefs.edition, self.reliefs.keep(page));
        if needs_paint || (colors.is_some() && stored.as_ref().is_none_or(|own| own.edition != edition)) {
            choice.wants.push(Want { page, needs_paint, is_seen, smallness: gap / f64::from(page.side_cells()) });
        }
        let stored = stored?;
        let Some(colors) = colors else {
            stored.since_seconds = None;
            return None;
        };
        let since = *stored.since_seconds.get_or_insert(if at_once { f64::NEG_INFINITY } else { self.pace.birth() });
        let (relief, heights, edition) = (stored.slot, stored.heights, stored.edition);
        Some(Node { page, gap, relief, colors, heights, edition, fade: self.pace.alpha(since) })
    }

    fn descend(&mut self, choice: &mut Choice, node: Node, parent: Option<(Node, usize)>) {
        let mut quadrants = if node.page.level == 0 { 0b1111 } else { 0 };
        for (index, child) in (node.page.level > 0).then(|| node.page.children()).into_iter().flatten().enumerate() {
            let gap = self.eye.gap(child);
            if gap > self.eye.view_distance {
                continue;
            }
            let is_seen = self.sees(child, gap, node.heights);
            let is_wanted = self.eye.is_in_range(child.level, gap) && (is_seen || self.pace.fades);
            // A child starts from its parent's own shape, so it waits until that has come about.
            match is_wanted.then(|| self.node(choice, child, gap, is_seen, !is_seen)).flatten() {
                Some(own) if node.fade >= 1.0 => self.descend(choice, own, Some((node, index))),
                Some(own) => {
                    self.reliefs.keep(own.page).into_iter().for_each(|stored| stored.since_seconds = None);
                    choice.wants.push(Want { page: child, needs_paint: false, is_seen, smallness: 0.0 });
                    quadrants |= u32::from(is_seen) << index;
                }
                None => quadrants |= u32::from(is_seen) << index,
            }
        }
        if quadrants != 0 && self.sees(node.page, node.gap, node.heights) {
            choice.drawn.push(Drawn { node, parent, quadrants });
        }
    }
}

impl Choice {
    pub fn gaps(&self) -> Vec<f64> {
        self.drawn.iter().map(|drawn| drawn.node.gap).collect()
    }

    /// What the device needs of them, and the chunks whose ground has to be stacked.
    pub fn patches(&self, eye: &Eye, stacks: &mut Stacks) -> (Vec<LandPatch>, Vec<StackJob>) {
        let (mut jobs, mut stacked, mut settled) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for Drawn { node, quadrants, .. } in &self.drawn {
            if node.page.level == 0 {
                let before = jobs.len();
                let slot = stacks.slot(&Placed { page: node.page, slot: node.colors, alpha: 0.0 }, &mut jobs);
                stacked.insert(node.page.first.chunk(), (slot, jobs.len() > before));
            }
            if node.fade >= 1.0 {
                settled.insert(node.page, (*quadrants, node.edition));
            }
        }
        let patch = |&Drawn { node, parent, quadrants }: &Drawn| {
            let is_chunk = node.page.level == 0;
            let stacks_of = |chunk| stacked.get(&chunk).filter(|_| is_chunk);
            LandPatch {
                first: [node.page.first.x - eye.anchor.x, node.page.first.y - eye.anchor.y],
                level: node.page.level,
                quadrants: quadrants | skirts(node, quadrants, &settled) << 4,
                relief: node.relief,
                colors: node.colors,
                parent_relief: parent.map_or(NO_SLOT, |(own, _)| own.relief),
                parent_colors: parent.map_or(NO_SLOT, |(own, _)| own.colors),
                in_parent: parent.map_or(0, |(_, index)| index as u32),
                fade: node.fade,
                low: node.heights[0],
                high: node.heights[1],
                needs_raising: stacks_of(node.page.first.chunk()).is_some_and(|&(_, is_new)| is_new).into(),
                stacks: node
                    .page
                    .first
                    .chunk()
                    .neighbourhood()
                    .map(|chunk| stacks_of(chunk).map_or(NO_SLOT, |own| own.0)),
            }
        };
        (self.drawn.iter().map(patch).collect(), jobs)
    }
}

/// Four bits for each quadrant. `settled` has the quadrants and the edition of each page that has faded in.
fn skirts(node: Node, quadrants: u32, settled: &FxHashMap<Page, (u32, u64)>) -> u32 {
    let mut bits = 0;
    for quadrant in (0..4_i32).filter(|quadrant| quadrants >> quadrant & 1 != 0) {
        for (side, [dx, dy]) in (0..).zip([[0, -1], [1, 0], [0, 1], [-1, 0]]) {
            let [x, y] = [quadrant % 2 + dx, quadrant / 2 + dy];
            let first = node.page.first.offset((x >> 1) * node.page.side_cells(), (y >> 1) * node.page.side_cells());
            let beyond = match first == node.page.first {
                true => Some(quadrants),
                false => (settled.get(&Page { first, ..node.page }))
                    .filter(|&&(_, edition)| edition == node.edition && node.fade >= 1.0)
                    .map(|&(quadrants, _)| quadrants),
            };
            let meets_its_like = beyond.is_some_and(|others| others >> ((x & 1) + 2 * (y & 1)) & 1 != 0);
            bits |= u32::from(!meets_its_like) << (4 * quadrant + side);
        }
    }
    bits
}
