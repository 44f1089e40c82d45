//! Checks that a map's spawn is clear, and has a way out on foot.

use rustc_hash::FxHashSet;

use super::Tally;
use crate::grid::{Cell, Half};
use crate::landmarks::{Kind, Point, Stroke};
use crate::world::Map;

/// A walker has arrived this near to the middle of a site or a road, in cells.
const ARRIVED: f64 = 1.5;

fn middle(cell: Cell) -> Point {
    Point::from(cell) + Point::new(0.5, 0.5)
}

pub(super) fn check(map: &Map, strokes: &[Stroke], clear: &mut Tally, way_out: &mut Tally) {
    let (landmarks, origin) = (&map.rules().compiled().landmarks, Cell::default());
    let is_here = map.region().contains(origin) && strokes.iter().any(|stroke| stroke.kind == Kind::Spawn);
    let Some(spawn) = landmarks.spawn.as_ref().filter(|_| is_here) else { return };
    let is_open = |cell: Cell| map.tile(cell).is_some_and(|stack| !stack.is_solid());
    // Only these cells have all four corners under a stamp.
    for cell in map.region().cells().filter(|&cell| middle(cell).length() <= spawn.bands.widest() - 0.75) {
        clear.count(is_open(cell), cell, || "something solid stands on the spawn".to_owned());
    }
    if landmarks.sites.is_empty() {
        return;
    }
    // The spawn's own road starts under the walker's feet, so with a home only sites count.
    let is_goal =
        |stroke: &&Stroke| matches!(stroke.kind, Kind::Site(_)) || (stroke.kind == Kind::Road && spawn.home.is_none());
    let (mut reached, mut frontier) = (FxHashSet::default(), vec![origin]);
    while let Some(cell) = frontier.pop() {
        if is_open(cell) && reached.insert(cell) {
            frontier.extend(map.rules().grid().neighbours(cell, Half::Whole).map(|(other, _)| other));
        }
    }
    // The middle of a prefab may be built over.
    let near_enough = |goal: &Stroke| match goal.kind {
        Kind::Site(kind) if !landmarks.sites[kind].prefabs.is_empty() => {
            ARRIVED.max(landmarks.sites[kind].radius / 3.0)
        }
        _ => ARRIVED,
    };
    let arrives = |goal: &Stroke| reached.iter().any(|&cell| goal.distance(middle(cell)) <= near_enough(goal));
    // Without a home, the nearest site may lie past the map's edge.
    let leaves =
        spawn.home.is_none() && reached.iter().any(|cell| cell.x.abs().max(cell.y.abs()) == map.region().last().x);
    way_out.count(leaves || strokes.iter().filter(is_goal).any(arrives), origin, || {
        format!("the spawn leads to only {} cells, and to no road or site", reached.len())
    });
}
