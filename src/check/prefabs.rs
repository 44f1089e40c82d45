//! Finds the tiles of prefabs that a map lacks.

use super::Tally;
use crate::landmarks::{Extent, Kind};
use crate::world::Map;

pub(super) fn check(map: &Map, tally: &mut Tally) {
    let (rules, area) =
        (map.rules().compiled(), Extent::between(map.region().first().into(), map.region().last().into()));
    let (all, road) =
        map.settings.with_landmarks(|landmarks| (landmarks.prefabs(area), landmarks.path(Kind::Road).cloned()));
    for placed in all {
        let prefab = &rules.prefabs[placed.prefab];
        for own in prefab.tiles.iter().filter(|own| own.is_stated) {
            let Some(found) = map.tile(placed.at(own.cell)).map(|stack| usize::from(stack.plane(own.layer))) else {
                continue;
            };
            // A road opens the end of a lane.
            let is_opened = road
                .as_ref()
                .is_some_and(|road| road.layer == own.layer && road.shape_of(found) > road.shape_of(own.tile));
            tally.count(found == own.tile || is_opened, placed.at(own.cell), || {
                format!(
                    "the prefab `{}` has `{}` in place of `{}`",
                    prefab.name, rules.tiles[found].name, rules.tiles[own.tile].name
                )
            });
        }
    }
}
