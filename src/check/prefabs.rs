//! Finds the prefabs that are not placed as their pack asks, and the tiles of prefabs that a map lacks.

use std::sync::Arc;

use super::{Finding, Tally};
use crate::landmarks::{Extent, Kind};
use crate::rules::Compiled;
use crate::solve::Settings;
use crate::world::Map;

/// A scattered prefab should be placed this often, of the times that it is drawn. Fewer draws tell nothing.
const LEAST_PLACED: f64 = 0.85;
const FEWEST_DRAWS: u32 = 20;

pub(super) fn findings(rules: &Arc<Compiled>) -> Vec<Finding> {
    if rules.prefabs.is_empty() {
        return Vec::new();
    }
    let settings = Settings::by_default(rules, Default::default());
    let counts = settings.with_landmarks(|landmarks| landmarks.sample_scatter());
    let finding = |message, fix: &str| Some(Finding { message, fix: fix.to_owned(), tiles: Vec::new() });
    let all = rules.prefabs.iter().zip(counts).enumerate().filter_map(|(index, (prefab, [drawn, placed]))| match prefab.cover {
        Some(cover) if drawn >= FEWEST_DRAWS && f64::from(placed) < LEAST_PLACED * f64::from(drawn) => {
            let [most, asked] = [f64::from(placed) / f64::from(drawn), 1.0].map(|share| 100.0 * share * cover);
            let message = format!("the prefab `{}` covers {most:.1}% and not {asked:.1}%, because it finds too little ground that fits all of it", prefab.name);
            finding(message, "lower its `cover`, or raise the `patch` of the terrains around its ground")
        }
        None if prefab.quilt.is_none() && rules.landmarks.sites.iter().all(|site| !site.prefabs.contains(&index)) => {
            finding(format!("the prefab `{}` is never placed", prefab.name), "give it a `cover`, or name it as a site's `prefab`")
        }
        _ => None,
    });
    all.collect()
}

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
