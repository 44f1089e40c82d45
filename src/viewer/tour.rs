//! Leads from one village to the next, or among any sites in a pack that has none of that name.

use std::collections::VecDeque;

use crate::{Cell, World};

/// How many rings of the sites' squares are searched.
const RINGS: i32 = 160;
/// A site this near to the middle of the view counts as visited, in cells.
const HERE: u32 = 32;
const MOST_REMEMBERED: usize = 256;

#[derive(Default)]
pub(super) struct Tour {
    visited: VecDeque<Cell>,
}

impl Tour {
    /// A near site that it has not shown lately, with the name of its kind.
    pub fn next(&mut self, world: &World, from: Cell) -> Option<(Cell, String)> {
        let kinds = &world.rules().compiled().landmarks.sites;
        let is_village = |kind: usize| kinds[kind].name.contains("village");
        let has_villages = (0..kinds.len()).any(is_village);
        let is_new = |&(cell, kind): &(Cell, usize)| {
            (is_village(kind) || !has_villages)
                && cell.distance(from) > HERE
                && self.visited.iter().all(|own| own.distance(cell) > HERE)
        };
        let (cell, kind) =
            world.settings().with_landmarks(|landmarks| landmarks.sites_around(from, RINGS).find(is_new))?;
        self.visited.push_front(from);
        self.visited.truncate(MOST_REMEMBERED);
        Some((cell.within_limit().ok()?, kinds[kind].name.clone()))
    }
}
