//! Finds the height of the land under a place, and where a ray meets it.

use std::sync::Arc;

use glam::DVec3;

use super::ground::{Ground, cells, within, within_split};
use crate::grid::{Grid, WORLD_LIMIT};
use crate::land::Land;
use crate::landmarks::Point;
use crate::world::World;

/// In cells, as are the next two.
const FURTHEST: f64 = 20_000.0;
/// No land lies this far above its rough height.
const ROUGHNESS: f64 = 16.0;
const SHORTEST_STRIDE: f64 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Surface {
    land: f64,
    pub water: f64,
}

impl Surface {
    pub fn top(self) -> f64 {
        self.land.max(self.water)
    }
}

/// An x and z as a point, kept within the world.
fn point_of(grid: Grid, place: [f64; 2]) -> [f64; 2] {
    let limit = f64::from(WORLD_LIMIT);
    grid.to_point(place).map(|along| if along.is_nan() { 0.0 } else { along.clamp(-limit, limit) })
}

fn from_rough(land: &Land, [level, terrace]: [f64; 2]) -> Surface {
    Surface { land: level + terrace, water: level + f64::from(cells(land.terraces.water)) }
}

/// `None` unless the chunk is resident. Without its tiles, `rough` says what they add.
fn resident(land: &Arc<Land>, world: &World, point: [f64; 2], rough: [f64; 2]) -> Option<Surface> {
    let cell = Point::new(point[0], point[1]).cell();
    let (snapshot, share) = (world.chunk(cell.chunk())?, point.map(|along| (along - along.floor()) as f32));
    let (levels, first) = (land.chunk(cell.chunk()), cell.chunk().origin());
    let level = |(dx, dy)| cells(levels.level([cell.x - first.x + dx, cell.y - first.y + dy]));
    let mut surface = from_rough(land, [within([(0, 0), (1, 0), (0, 1), (1, 1)].map(level), share).into(), rough[1]]);
    if let Some(ground) = Ground::of_chunk(land.clone(), snapshot) {
        let corners = ground.corners(cell);
        let heights = corners.map(|corner| cells(corner.height));
        surface.land = within_split(heights, share, ground.is_flipped(&corners)).into();
    }
    Some(surface)
}

pub(super) fn surface(land: &Arc<Land>, world: &World, place: [f64; 2]) -> Surface {
    let point = point_of(world.rules().grid(), place);
    let rough = land.roughly(|rough| rough(point));
    resident(land, world, point, rough).unwrap_or_else(|| from_rough(land, rough))
}

pub(super) fn pick(land: &Arc<Land>, world: &World, from: DVec3, direction: DVec3) -> Option<DVec3> {
    let direction = direction.try_normalize().filter(|_| from.is_finite())?;
    land.roughly(|rough| {
        // How far the ray lies above the surface.
        let mut gap = |distance: f64| {
            let at = from + direction * distance;
            let point = point_of(world.rules().grid(), [at.x, at.z]);
            let own = rough(point);
            let gap = at.y - from_rough(land, own).top();
            let exact = (gap < ROUGHNESS).then(|| resident(land, world, point, own)).flatten();
            exact.map_or(gap, |surface| at.y - surface.top())
        };
        let (mut before, mut distance) = (0.0, 0.0);
        loop {
            let above = gap(distance);
            if above <= 0.0 {
                break;
            }
            before = distance;
            distance += (0.3 * above).max(SHORTEST_STRIDE + distance / 200.0);
            if distance > FURTHEST {
                return None;
            }
        }
        for _ in 0..20 {
            let between = (before + distance) / 2.0;
            if gap(between) > 0.0 { before = between } else { distance = between }
        }
        Some(from + direction * distance)
    })
}
