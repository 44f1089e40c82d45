//! Finds the places where a map's rivers and roads are cut.

use super::Tally;
use crate::fields::MENDING_CELLS;
use crate::landmarks::{Extent, Kind, Stroke};
use crate::rules::{Force, Path, side_towards};
use crate::world::Map;

pub(super) fn check(map: &Map, strokes: &[Stroke], rivers: &mut Tally, roads: &mut Tally) {
    let rules = map.rules().compiled();
    let prefabs = map.settings.with_landmarks(|landmarks| {
        let all = landmarks.prefabs(Extent::between(map.region().first().into(), map.region().last().into()));
        Vec::from_iter(all.into_iter().map(|placed| landmarks.extent_of(placed).grown(1.0)))
    });
    for stroke in strokes {
        let tally = match stroke.kind {
            Kind::River | Kind::Mouth | Kind::Lake => &mut *rivers,
            Kind::Road => &mut *roads,
            Kind::Spawn | Kind::Site(_) | Kind::Route(_) => continue,
        };
        // Landmarks give way to the edge of a level.
        if map
            .settings
            .fields
            .coat
            .coast
            .as_ref()
            .is_some_and(|coast| coast.depth(stroke.from.cell()) < 3.0 * MENDING_CELLS)
        {
            continue;
        }
        if let Some(path) = map.settings.with_landmarks(|landmarks| landmarks.path(stroke.kind).cloned()) {
            check_step(map, stroke, &path, tally);
            continue;
        }
        let own = map.settings.with_landmarks(|landmarks| landmarks.bands(stroke.kind)[0].0);
        let steps = (2.0 * (stroke.to - stroke.from).length()) as u32 + 1;
        for point in (0..steps).map(|step| stroke.from.towards(stroke.to, f64::from(step) / f64::from(steps))) {
            let (Some(at_corner), Some(around)) = (map.tile(point.corner()), map.tile(point.cell())) else { continue };
            // Where this meets another course, the pack may have a stamp for both.
            let crossing =
                rules.stamps.iter().find(|stamp| stamp.over >> own & 1 != 0 && at_corner.stamp() == Some(&stamp.name));
            let stamp = crossing.unwrap_or(&rules.stamps[own]);
            let stray =
                at_corner.tiles().zip(stamp.forces.iter().zip(&rules.layers)).find(
                    |(tile, (force, layer))| match force {
                        Some(Force::Terrains(_)) if !layer.half.corners().contains(&0) => false,
                        Some(Force::Terrains(kept)) => {
                            rules.tiles[tile.index()].corners.is_none_or(|[own, ..]| !kept.contains(&own))
                        }
                        Some(Force::Tiles(kept)) => !kept.contains(&tile.index()),
                        None => false,
                    },
                );
            // In a prefab, a road is whatever that has there.
            let stray = stray.filter(|_| !prefabs.iter().any(|prefab| prefab.contains(point)));
            let is_blocked = stroke.kind == Kind::Road && around.is_solid();
            tally.count(stray.is_none() && !is_blocked, point.corner(), || match stray {
                Some((tile, _)) => {
                    format!("`{}` stands where the stamp `{}` should", rules.tiles[tile.index()].name, stamp.name)
                }
                None => "something solid stands on the road".to_owned(),
            });
        }
    }
}

/// A path that is one tile wide has to lead from each of a stroke's cells to the other.
fn check_step(map: &Map, stroke: &Stroke, path: &Path, tally: &mut Tally) {
    let rules = map.rules().compiled();
    for [cell, other] in [[stroke.from, stroke.to], [stroke.to, stroke.from]].map(|ends| ends.map(|end| end.cell())) {
        let Some(stack) = map.tile(cell) else { continue };
        let tile = usize::from(stack.plane(path.layer));
        let leads_on = path.shape_of(tile) & side_towards(rules.shape, [other.x - cell.x, other.y - cell.y]) != 0;
        tally.count(leads_on && !(stroke.kind == Kind::Road && stack.is_solid()), cell, || match leads_on {
            true => "something solid stands on the road".to_owned(),
            false => format!("`{}` does not lead on to {other}", rules.tiles[tile].name),
        });
    }
}
