//! Leads from one village to the next, or among any sites in a pack that has none of that name.

use std::collections::VecDeque;

use crate::{Cell, Site, World};

/// How many rings of the sites' squares are searched.
const RINGS: i32 = 160;
/// A site this near to the middle of the view counts as visited, in cells.
const HERE: u32 = 32;
const MOST_REMEMBERED: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Tour {
    visited: VecDeque<Cell>,
}

impl Tour {
    /// A near site that it has not shown lately.
    pub fn next(&mut self, world: &World, from: Cell) -> Option<Site> {
        let kinds = &world.rules().compiled().landmarks.sites;
        let is_village = |kind: &str| kind.contains("village");
        let has_villages = kinds.iter().any(|kind| is_village(&kind.name));
        let is_new = |site: &Site| {
            (is_village(&site.kind) || !has_villages)
                && site.cell.distance(from) > HERE
                && self.visited.iter().all(|own| own.distance(site.cell) > HERE)
        };
        let around = |ring| world.settings().with_landmarks(|landmarks| landmarks.sites_in_ring(from, ring));
        let site = (0..RINGS).flat_map(around).find(is_new)?;
        self.visited.push_front(from);
        self.visited.truncate(MOST_REMEMBERED);
        Some(site)
    }
}
