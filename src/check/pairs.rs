//! Finds neighbours in a map that the authored sockets forbid.

use fixedbitset::FixedBitSet;

use super::Tally;
use crate::compile::Rules;
use crate::rules::Link;
use crate::world::Map;

/// Each link that forbids something, with the tiles that it allows beside each tile.
pub(super) struct Pairs(Vec<(Link, Vec<FixedBitSet>)>);

impl Pairs {
    pub fn new(rules: &Rules) -> Self {
        let forbids = |link: &Link| link.pairs.len() < rules.tiles(link.a).len() * rules.tiles(link.b).len();
        let table = |mut link: Link| {
            let mut rows = vec![FixedBitSet::new(); rules.compiled().tiles.len()];
            std::mem::take(&mut link.pairs).into_iter().for_each(|[a, b]| rows[a.index()].grow_and_insert(b.index()));
            (link, rows)
        };
        Self(rules.links().into_iter().filter(forbids).map(table).collect())
    }

    pub fn check(&self, map: &Map, tally: &mut Tally) {
        let (region, rules) = (map.region(), map.rules());
        for (link, rows) in &self.0 {
            let ([dx, dy], here, there) = (link.offset, map.layer(link.a), map.layer(link.b));
            let step = dy as isize * region.width() as isize + dx as isize;
            for (index, cell) in region.cells().enumerate().filter(|(_, cell)| region.contains(cell.offset(dx, dy))) {
                let (a, b) = (here[index], there[index.wrapping_add_signed(step)]);
                tally.count(rows[a.index()].contains(b.index()), cell, || {
                    format!("`{}` cannot have `{}` at {}", rules.tile_name(a), rules.tile_name(b), cell.offset(dx, dy))
                });
            }
        }
    }
}
