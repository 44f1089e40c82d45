//! Leads from one village to the next, or among any sites where there are no villages.

use std::collections::VecDeque;

use tileloom::{Cell, Region, Site, World};

/// How far it looks, in cells, until it has found a site.
const REACHES: [u32; 3] = [256, 1024, 4095];
/// A site this near to where it has been counts as visited, in cells.
const HERE: u32 = 32;
const MOST_REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Tour {
    visited: VecDeque<Cell>,
}

impl Tour {
    /// A near site that it has not shown lately.
    pub fn next(&mut self, world: &World, from: Cell) -> Option<Site> {
        self.visited.push_front(from);
        self.visited.truncate(MOST_REMEMBERED);
        let is_new = |site: &Site| self.visited.iter().all(|own| steps(*own, site.cell) > HERE);
        REACHES.into_iter().find_map(|reach| {
            let sites = world.sites(Region::around(from, [reach; 2])).ok()?;
            sites.into_iter().filter(is_new).min_by_key(|site| (!site.kind.contains("village"), steps(site.cell, from)))
        })
    }
}

/// A diagonal one counts once.
fn steps(a: Cell, b: Cell) -> u32 {
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y))
}
