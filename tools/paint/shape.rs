//! Brush shapes as signed distances in pixels, negative inside.

use crate::canvas::CELL;
use crate::point::{Point, point};

/// The straight pieces that approximate a stroke's curve.
const PIECES: usize = 6;

/// Something to paint.
#[derive(Clone, Copy)]
pub enum Shape {
    Ellipse {
        centre: Point,
        radii: Point,
    },
    /// A convex pentagon.
    Pentagon([Point; 5]),
    /// A spine of points, each with a radius.
    Stroke([(Point, f32); PIECES + 1]),
}

impl Shape {
    pub fn ellipse(centre: Point, x: f32, y: f32) -> Self {
        let radii = point(x, y);
        Self::Ellipse { centre, radii }
    }

    /// A quadratic Bézier curve whose radius passes through `radii` at its start, middle and end.
    pub fn stroke(path: [Point; 3], radii: [f32; 3]) -> Self {
        let pull = 2.0 * radii[1] - 0.5 * (radii[0] + radii[2]);
        Self::Stroke(std::array::from_fn(|i| {
            let t = i as f32 / PIECES as f32;
            let [a, b, c] = [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t];
            (path[0] * a + path[1] * b + path[2] * c, radii[0] * a + pull * b + radii[2] * c)
        }))
    }

    pub fn distance(&self, p: Point) -> f32 {
        match self {
            Self::Ellipse { centre, radii } => {
                let p = p - *centre;
                let scaled = point(p.x / radii.x, p.y / radii.y);
                let slope = point(scaled.x / radii.x, scaled.y / radii.y).length();
                if slope < 1e-6 {
                    return -radii.x.min(radii.y);
                }
                scaled.length() * (scaled.length() - 1.0) / slope
            }
            Self::Pentagon(corners) => polygon_distance(corners, p),
            Self::Stroke(spine) => spine
                .windows(2)
                .map(|piece| {
                    let ((from, r0), (to, r1)) = (piece[0], piece[1]);
                    let along = to - from;
                    let t = ((p - from).dot(along) / along.dot(along).max(1e-6)).clamp(0.0, 1.0);
                    (p - from - along * t).length() - (r0 + (r1 - r0) * t)
                })
                .fold(f32::INFINITY, f32::min),
        }
    }

    /// Whether the shape stays at least `margin` pixels inside the cell.
    pub fn fits(&self, margin: f32) -> bool {
        let fits = |centre: Point, radii: Point| {
            let room = CELL / 2.0 - margin;
            (centre.x - CELL / 2.0).abs() + radii.x <= room && (centre.y - CELL / 2.0).abs() + radii.y <= room
        };
        match self {
            Self::Ellipse { centre, radii } => fits(*centre, *radii),
            Self::Pentagon(corners) => corners.iter().all(|&p| fits(p, point(0.5, 0.5))),
            Self::Stroke(spine) => spine.iter().all(|&(p, r)| fits(p, point(r, r))),
        }
    }
}

/// The signed distance from `p` to the convex polygon with these `corners`, in either order.
pub fn polygon_distance(corners: &[Point], p: Point) -> f32 {
    let (mut nearest, mut left, mut right) = (f32::INFINITY, false, false);
    for (i, &from) in corners.iter().enumerate() {
        let (along, to) = (corners[(i + 1) % corners.len()] - from, p - from);
        let t = (to.dot(along) / along.dot(along).max(1e-6)).clamp(0.0, 1.0);
        nearest = nearest.min((to - along * t).length());
        let side = along.x * to.y - along.y * to.x;
        (left, right) = (left || side < 0.0, right || side > 0.0);
    }
    if left == right { nearest } else { -nearest }
}

/// The signed distance from `p` to the upright box from `low` to `high`.
pub fn box_distance(low: Point, high: Point, p: Point) -> f32 {
    let (x, y) = ((low.x - p.x).max(p.x - high.x), (low.y - p.y).max(p.y - high.y));
    point(x.max(0.0), y.max(0.0)).length() + x.max(y).min(0.0)
}

/// How much of a pixel a shape covers, given the distance at the pixel's centre.
pub fn coverage(distance: f32) -> f32 {
    (0.5 - distance).clamp(0.0, 1.0)
}

/// Eases from 0 at `from` to 1 at `to`; either may be the larger.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
