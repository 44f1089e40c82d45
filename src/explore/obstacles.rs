//! Tells a walker what lies under and around it, from the colliders of the chunks that it is near.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{Cell, Chunk, Colliders, Scene, Solid, World};

/// No solid reaches further than this from its own chunk, in cells.
const OVERHANG: i32 = 8;

/// A solid as an upright prism. From above it is a rectangle, grown by a radius.
#[derive(Debug)]
pub(super) struct Prism {
    middle: DVec2,
    half_size: DVec2,
    radius: f64,
    /// The direction of its own x.
    axis: DVec2,
    pub bottom: f64,
    pub top: f64,
}

impl Prism {
    fn new(solid: &Solid, origin: DVec3) -> Self {
        let place = |position| origin + Vec3::from(position).as_dvec3();
        match *solid {
            Solid::Box { middle, half_size, turn } => {
                let middle = place(middle);
                let half_size = Vec3::from(half_size).as_dvec3();
                Self {
                    middle: middle.xz(),
                    half_size: half_size.xz(),
                    radius: 0.0,
                    axis: DVec2::from_angle(-f64::from(turn)),
                    bottom: middle.y - half_size.y,
                    top: middle.y + half_size.y,
                }
            }
            Solid::Capsule { foot, height, radius } => {
                let foot = place(foot);
                Self {
                    middle: foot.xz(),
                    half_size: DVec2::ZERO,
                    radius: radius.into(),
                    axis: DVec2::X,
                    bottom: foot.y,
                    top: foot.y + f64::from(height),
                }
            }
        }
    }

    /// The shortest step that takes a circle out of it. There is none if they do not overlap.
    pub fn way_out(&self, centre: DVec2, radius: f64) -> Option<DVec2> {
        let offset = centre - self.middle;
        let local = DVec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()));
        let beyond = local.abs() - self.half_size;
        let outside = beyond.max(DVec2::ZERO);
        let (direction, distance) = match outside.try_normalize() {
            Some(direction) => (direction, outside.length()),
            None if beyond.x > beyond.y => (DVec2::X, beyond.x),
            None => (DVec2::Y, beyond.y),
        };
        let depth = self.radius + radius - distance;
        (depth > 0.0).then(|| self.axis.rotate(direction * local.signum() * depth))
    }
}

#[derive(Debug)]
struct Known {
    revision: u64,
    colliders: Colliders,
    prisms: Vec<Prism>,
}

/// Places are the x and z of space.
#[derive(Debug, Default)]
pub(super) struct Obstacles {
    chunks: FxHashMap<Chunk, Known>,
}

/// The cell of the height fields' lattice, which on hexes is not quite the hex.
fn lattice_cell(world: &World, at: DVec2) -> Cell {
    let [x, y] = world.rules().grid().to_point(at.into());
    Cell::new(x.floor() as i32, y.floor() as i32)
}

impl Obstacles {
    /// Brings the chunks around a place up to date, and forgets those that the world has dropped. Returns whether they
    /// are all readable.
    pub fn gather(&mut self, world: &World, scene: &Scene, at: DVec2) -> bool {
        self.chunks
            .retain(|&chunk, known| world.chunk(chunk).is_some_and(|own| own.scene_revision() == known.revision));
        for chunk in chunks_near(world, at) {
            if self.chunks.contains_key(&chunk) {
                continue;
            }
            let Some(snapshot) = world.chunk(chunk) else { return false };
            let Some(colliders) = scene.colliders(snapshot) else { return false };
            let prisms = colliders.solids.iter().map(|solid| Prism::new(solid, colliders.origin.into())).collect();
            self.chunks.insert(chunk, Known { revision: snapshot.scene_revision(), colliders, prisms });
        }
        true
    }

    /// The height of the land. There is none past the chunks that were gathered, or past the world's edge.
    pub fn land(&self, world: &World, at: DVec2) -> Option<f64> {
        let colliders = &self.chunks.get(&lattice_cell(world, at).within_limit().ok()?.chunk())?.colliders;
        let origin = DVec3::from(colliders.origin);
        let local: Vec2 = (at - origin.xz()).as_vec2();
        Some(origin.y + f64::from(colliders.ground.height_at(local.into())))
    }

    /// The solids that a circle overlaps.
    pub fn touching(&self, world: &World, at: DVec2, radius: f64) -> Vec<&Prism> {
        let known = chunks_near(world, at).into_iter().filter_map(|chunk| self.chunks.get(&chunk));
        known.flat_map(|known| &known.prisms).filter(|prism| prism.way_out(at, radius).is_some()).collect()
    }
}

fn chunks_near(world: &World, at: DVec2) -> Vec<Chunk> {
    let cell = lattice_cell(world, at);
    let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|corner| cell + Cell::from(corner) * OVERHANG);
    let mut chunks = Vec::from_iter(corners.into_iter().filter_map(|corner| Some(corner.within_limit().ok()?.chunk())));
    chunks.sort_unstable();
    chunks.dedup();
    chunks
}
