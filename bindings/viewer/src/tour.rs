//! Leads from one village to the next, or among any sites where there are no villages.

use std::collections::VecDeque;

use tileloom::{Cell, Region, Site, World};

/// Until it has found a site, it looks this far, in cells, for a kind with this in its name.
const SEARCHES: [(u32, &str); 5] = [(256, "village"), (1024, "village"), (256, ""), (1024, ""), (4095, "")];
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
        SEARCHES.into_iter().find_map(|(reach, word)| {
            let sites = world.sites(Region::around(from, [reach; 2])).ok()?.into_iter();
            sites.filter(|site| site.kind.contains(word) && is_new(site)).min_by_key(|site| steps(site.cell, from))
        })
    }
}

/// A diagonal one counts once.
fn steps(a: Cell, b: Cell) -> u32 {
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y))
}
