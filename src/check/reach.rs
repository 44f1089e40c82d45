//! Finds walkable cells and doors that cannot be reached on foot.

use rustc_hash::FxHashSet;

use super::Tally;
use crate::grid::{Cell, Half, Region};
use crate::landmarks::GROUP;
use crate::rules::LayerId;
use crate::solve::Settings;
use crate::world::Map;

/// How far outside an area the ways that join its cells may run, in cells.
pub(super) fn margin(settings: &Settings) -> u32 {
    settings.rules.connect(settings.preset()).map_or(0, |connect| ((GROUP + 2) * connect.spacing) as u32)
}

/// Walks from the spawn if the map has it, and else from any walkable cell. This reads only the tiles.
pub(super) fn check(map: &Map, connected: &mut Tally, doors: &mut Tally) {
    let rules = map.rules().compiled();
    let Some(connect) = rules.connect(map.settings.preset()) else { return };
    // No way leaves a finite level.
    let is_whole = map.settings.painting.level.as_ref().is_some_and(|level| level.region == map.region());
    let (region, margin) = (map.region(), if is_whole { 0 } else { i64::from(margin(&map.settings)) });
    let [spawn, _] = map.settings.with_landmarks(|landmarks| landmarks.spawn_and_exit()).unwrap_or_default();
    let inner = |cells: u32| i64::from(cells) - 2 * margin;
    let first = [region.first().x, region.first().y].map(|cells| i64::from(cells) + margin);
    let Ok(inner) = Region::new(first[0], first[1], inner(region.width()), inner(region.height())) else { return };
    let is_tagged = |cell: &Cell| {
        map.tile(*cell).is_some_and(|stack| {
            connect.walkable.binary_search(&stack.get(LayerId(connect.layer as u8)).index()).is_ok()
        })
    };
    let beside = |cell| rules.shape.neighbours(cell, Half::Whole).map(|(other, _)| other);
    let start = Some(spawn).filter(|&spawn| inner.contains(spawn)).or(inner.cells().find(is_tagged));
    let (mut reached, mut frontier) = (FxHashSet::default(), Vec::from_iter(start));
    while let Some(cell) = frontier.pop() {
        if is_tagged(&cell) && map.tile(cell).is_some_and(|stack| !stack.is_solid()) && reached.insert(cell) {
            frontier.extend(beside(cell));
        }
    }
    let from = start.unwrap_or_default();
    for cell in inner.cells() {
        if is_tagged(&cell) {
            connected.count(reached.contains(&cell), cell, || {
                format!("a `{}` tile cannot be reached from {from}", connect.tag)
            });
        }
        let tiles = map.tile(cell).into_iter().flat_map(|stack| stack.tiles()).map(|tile| &rules.tiles[tile.index()]);
        for tile in
            tiles.filter(|tile| !tile.is_part && tile.gameplay.tags.iter().any(|tag| rules.reached_tags.contains(tag)))
        {
            let [width, height] = tile.footprint.map(|cells| cells as i32);
            let mut around = (0..width * height).flat_map(|part| beside(cell.offset(part % width, -part / width)));
            doors.count(around.any(|cell| reached.contains(&cell)), cell, || {
                format!("`{}` cannot be reached from {from}", tile.name)
            });
        }
    }
}
