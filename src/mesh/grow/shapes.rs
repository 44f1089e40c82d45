//! Rings, the bands between them, and balls. Sines come from `libm`, so they are the same on every machine.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec3};

use super::random::Random;

/// The golden angle, in turns.
pub(super) const GOLDEN_TURN: f32 = 0.381_966;

/// The level direction that lies so many turns anticlockwise from east.
pub(super) fn bearing(turns: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(turns * TAU);
    Vec3::new(cosine, 0.0, -sine)
}

/// About an axis of length 1.
pub(super) fn rotation(axis: Vec3, degrees: f32) -> Mat3 {
    let (sine, cosine) = libm::sincosf(degrees.to_radians());
    let turned = |v: Vec3| v * cosine + axis.cross(v) * sine + axis * axis.dot(v) * (1.0 - cosine);
    Mat3::from_cols(turned(Vec3::X), turned(Vec3::Y), turned(Vec3::Z))
}

/// The factor on a polygon's radius that makes it look as wide as the circle, on average.
pub(super) fn widening(sides: usize) -> f32 {
    let half_angle = PI / sides as f32;
    half_angle / libm::sinf(half_angle)
}

/// Points around an axis. One alone is a tip.
pub(super) struct Ring {
    points: Vec<Vec3>,
    /// How far round its first point lies, in steps between points.
    phase: f32,
}

impl Ring {
    /// `place` gets each point's index and its level direction.
    pub fn new(count: usize, phase: f32, mut place: impl FnMut(usize, Vec3) -> Vec3) -> Self {
        let points = (0..count).map(|index| place(index, bearing((index as f32 + phase) / count as f32)));
        Self { points: points.collect(), phase }
    }

    pub fn tip(point: Vec3) -> Self {
        Self { points: vec![point], phase: 0.0 }
    }

    pub fn point(&self, index: usize) -> Vec3 {
        self.points[index % self.points.len()]
    }

    /// How many turns round the middle of an edge lies, if there is such an edge.
    fn middle_of(&self, edge: usize) -> f32 {
        let count = self.points.len();
        if count == 1 || edge == count { f32::INFINITY } else { (edge as f32 + 0.5 + self.phase) / count as f32 }
    }

    /// The triangles from this ring to the one above it.
    pub fn band_to(&self, upper: &Self) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        let (mut below, mut above) = (0, 0);
        while self.middle_of(below).min(upper.middle_of(above)).is_finite() {
            if self.middle_of(below) <= upper.middle_of(above) {
                triangles.push([self.point(below), self.point(below + 1), upper.point(above)]);
                below += 1;
            } else {
                triangles.push([self.point(below), upper.point(above + 1), upper.point(above)]);
                above += 1;
            }
        }
        triangles
    }
}

/// Directions that are spread evenly but not regularly, from the top down.
pub(super) fn directions(count: usize, random: &mut Random) -> Vec<Vec3> {
    let start = random.between(0.0, 1.0);
    let jitter = (count as f32 / 120.0).min(0.6 / (count as f32).sqrt());
    let direction = |index: usize| {
        let up = 1.0 - (2 * index + 1) as f32 / count as f32;
        let even = bearing(start + index as f32 * GOLDEN_TURN) * (1.0 - up * up).sqrt() + Vec3::Y * up;
        (even + random.offset(jitter)).normalize()
    };
    (0..count).map(direction).collect()
}

/// A lumpy ball of at most so many triangles, and at least 4, that looks as large as one of radius 1.
pub(super) fn ball(triangles: usize, random: &mut Random) -> Vec<[Vec3; 3]> {
    let mut points = directions(triangles.max(4) / 2 + 2, random);
    let faces = convex_hull(&points);
    // The mean outline of a convex body is a quarter of its surface.
    let area_of = |&[a, b, c]: &[usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]).length() / 2.0;
    let radius = (4.0 * PI / faces.iter().map(area_of).sum::<f32>()).sqrt();
    for point in &mut points {
        *point *= radius * random.between(0.94, 1.06);
    }
    faces.iter().map(|face| face.map(|corner| points[corner])).collect()
}

/// Of points on a sphere.
fn convex_hull(points: &[Vec3]) -> Vec<[usize; 3]> {
    let mut faces = vec![[0, 1, 2], [0, 2, 1]];
    for (new, &point) in points.iter().enumerate().skip(3) {
        let sees = |face: &mut [usize; 3]| {
            let [a, b, c] = face.map(|corner| points[corner]);
            (b - a).cross(c - a).dot(point - a) > 0.0
        };
        let edges: Vec<_> = faces.extract_if(.., sees).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        faces.extend(horizon.map(|&[from, to]| [from, to, new]));
    }
    faces
}
