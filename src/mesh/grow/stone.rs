//! One stone as an implicit surface, and the triangles that cover it.

use glam::Vec3;
use noise::{NoiseFn, Perlin};

use super::random::Random;
use super::shapes::{GOLDEN_TURN, bearing, directions};
use crate::mesh::Primitive;
use crate::mesh::simplify::implicit_surface;

/// From the middle of a stone to the sides of the box that holds it.
const REACH: f32 = 1.15;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    Block,
    /// Flat above and below.
    Slab,
    /// A pyramid with shoulders.
    Crag,
    /// A cone with hollow sides.
    Spike,
}

/// What is left of a lump after some chips. It reaches from about -1 to 1 along each axis.
pub(super) struct Stone {
    cut: Cut,
    /// The normal of each chip, and its distance from the middle.
    chips: Vec<(Vec3, f32)>,
    roughness: f32,
    noise: Perlin,
}

impl Stone {
    pub fn new(cut: Cut, roughness: f32, random: &mut Random) -> Self {
        let start = random.between(0.0, 1.0);
        let depth = 0.04 + 0.2 * roughness;
        let mut chips = Vec::new();
        let mut around = |count: usize, step: f32, slopes: [f32; 2], distance: f32| {
            for index in 0..count {
                let level = bearing(start + (index as f32 + random.within(0.25)) * step);
                let normal = level + Vec3::Y * random.between(slopes[0], slopes[1]);
                chips.push((normal.normalize(), (distance - random.between(0.0, depth) * distance) / normal.length()));
            }
        };
        match cut {
            Cut::Slab => around(7, 1.0 / 7.0, [-0.06, 0.08], 0.98),
            Cut::Crag => {
                around(5, 0.2, [0.5, 0.6], 0.68);
                around(4, GOLDEN_TURN, [0.15, 0.25], 0.68);
            }
            Cut::Spike => {}
            Cut::Block => {
                chips.extend(
                    directions(12, random).into_iter().map(|normal| (normal, 0.88 - random.between(0.0, depth))),
                );
            }
        }
        Self { cut, chips, roughness, noise: Perlin::new(random.key()) }
    }

    /// About how far a point lies outside it.
    fn distance(&self, point: Vec3) -> f32 {
        let lump = match self.cut {
            Cut::Block => point.length() - 1.14,
            Cut::Slab | Cut::Crag => point.y.abs() - if self.cut == Cut::Slab { 1.0 } else { REACH },
            Cut::Spike => {
                let fall = (1.2 - point.y) / 2.2;
                let radius = 0.17 + 0.42 * fall + 0.42 * fall * fall * fall;
                (point.with_y(0.0).length() - radius).max(point.y.abs() - REACH)
            }
        };
        let wear = 0.02 + 0.3 * (1.0 - self.roughness) * (1.0 - self.roughness);
        let chipped = self
            .chips
            .iter()
            .fold(lump, |so_far, &(normal, reach)| smooth_max(so_far, normal.dot(point) - reach, wear));
        // Far from the surface, the noise changes nothing.
        if chipped.abs() > 0.35 {
            return chipped;
        }
        chipped + 0.16 * self.roughness * self.noise.get((point * 1.6).as_dvec3().to_array()) as f32
    }

    /// At most so many triangles.
    pub fn surface(&self, triangles: usize) -> Vec<[Vec3; 3]> {
        let mut surface = implicit_surface([Vec3::splat(-REACH), Vec3::splat(REACH)], |point| self.distance(point));
        let mesh = surface.collapse_to(triangles);
        let Some(Primitive { vertices, triangles, .. }) = mesh.primitives.first() else { return Vec::new() };
        triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize].position.into())).collect()
    }
}

/// The greater of two distances, with the edge between them rounded over `width`.
fn smooth_max(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0);
    a.max(b) + overlap * overlap / (4.0 * width)
}
