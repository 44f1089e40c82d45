//! The outline of a terrain in a cell, from the cell's corner mask.
//!
//! On a border, everything here depends only on that border's two corners. That is what lets any
//! tile meet any legal neighbour.

use std::f32::consts::PI;

use crate::canvas::CELL;
use crate::point::{Point, point};
use crate::random::{Noise, interior};

/// Half the side of a cell.
pub const HALF: f32 = CELL / 2.0;
/// The middle of a cell.
pub const MIDDLE: Point = point(HALF, HALF);

/// The corners in the order of their mask bits.
const CORNERS: [Point; 4] = [point(0.0, 0.0), point(CELL, 0.0), point(0.0, CELL), point(CELL, CELL)];

/// The manner in which an outline runs.
#[derive(Clone, Copy)]
pub struct Contour {
    /// The norm that rounds a corner. At 2 a diagonal coast is a staircase of quarter circles, and
    /// at 1 a pond is a diamond.
    pub roundness: f32,
    /// Added to the norm near the borders, so that two corner tiles meet in a bend and not in a point.
    pub bend: f32,
    /// A factor on how far the outline wanders.
    pub sway: f32,
}

impl Contour {
    /// Plump corners and wandering sides.
    pub const LOBED: Self = Self { roundness: 1.32, bend: 0.4, sway: 1.0 };
    /// Diagonals that hardly ripple.
    pub const FLOWING: Self = Self { roundness: 1.14, bend: 0.16, sway: 0.7 };
    /// Straight lines, with corners cut at 45 degrees.
    pub const RULED: Self = Self { roundness: 1.0, bend: 0.0, sway: 0.0 };

    /// The length of `to` in the norm that rounds corners.
    fn reach(self, to: Point) -> f32 {
        let (x, y) = (to.x.abs(), to.y.abs());
        let power = self.roundness + self.bend * (1.0 - x.min(y) / x.max(y).max(1e-6)).powi(2);
        (x.powf(power) + y.powf(power)).powf(1.0 / power)
    }
}

/// The key that gives an edge tile a look of its own, unlike that of any fill.
pub fn edge_look(mask: u32, variant: u32) -> u32 {
    (variant + 1) * 16 + mask
}

/// Whether `mask` is one of the four straight sides.
pub fn is_straight(mask: u32) -> bool {
    matches!(mask, 3 | 5 | 10 | 12)
}

/// Blends a value for each of north, east, south and west by the unit vector `facing`.
pub fn by_compass(facing: Point, [north, east, south, west]: [f32; 4]) -> f32 {
    let across = if facing.x > 0.0 { east } else { west };
    let along = if facing.y > 0.0 { south } else { north };
    across * facing.x * facing.x + along * facing.y * facing.y
}

/// A place where the outline leaves the cell.
pub struct Crossing {
    pub at: Point,
    /// Along the border, away from the terrain.
    pub outward: Point,
    /// The same in both cells that share the crossing.
    pub kind: u32,
}

/// One variant of the outline for one mask.
pub struct Outline {
    contour: Contour,
    mask: u32,
    noise: Noise,
    /// How far the middle of the outline is pushed outward, in pixels.
    swell: f32,
}

impl Outline {
    pub fn new(contour: Contour, seed: u32, mask: u32, variant: u32) -> Self {
        // A corner's bulge is what makes steps, so only straight runs swing far.
        let swing = if is_straight(mask) { 5.5 } else { 1.2 };
        Self {
            contour,
            mask,
            noise: Noise::new(seed, variant * 16 + mask),
            swell: swing * [1.0, -1.0, 0.0][variant as usize % 3],
        }
    }

    fn has(&self, corner: usize) -> bool {
        self.mask >> corner & 1 == 1
    }

    /// How deep `p` is inside the terrain, in pixels: negative outside, and exact along the
    /// borders up to half a cell.
    fn smooth_depth(&self, p: Point) -> f32 {
        let nearest = |inside: bool| {
            (0..4)
                .filter(|&corner| self.has(corner) == inside)
                .map(|corner| self.contour.reach(p - CORNERS[corner]))
                .fold(CELL, f32::min)
        };
        match self.mask {
            3 => HALF - p.y,
            12 => p.y - HALF,
            5 => HALF - p.x,
            10 => p.x - HALF,
            1 | 2 | 4 | 8 => HALF - nearest(true),
            // The diagonals join up, so that a thin diagonal band stays in one piece.
            _ => nearest(false) - HALF,
        }
    }

    /// How deep `p` is inside the irregular outline, in pixels: negative outside.
    pub fn depth(&self, p: Point) -> f32 {
        let wobble = self.noise.at(p, point(24.0, 24.0)) * 3.0 + self.swell * interior(p);
        self.smooth_depth(p) + wobble * self.contour.sway * interior(p).sqrt()
    }

    /// The direction that leads out of the terrain at `p`.
    pub fn outward(&self, p: Point) -> Point {
        let fall = |step: Point| self.depth(p - step) - self.depth(p + step);
        point(fall(point(2.0, 0.0)), fall(point(0.0, 2.0))).unit()
    }

    /// Like [`Self::outward`], but without the wobble, and the same on both sides of a border.
    pub fn facing(&self, p: Point) -> Point {
        let nearest = |inside: bool| {
            let ways = (0..4).filter(|&corner| self.has(corner) == inside).map(|corner| p - CORNERS[corner]);
            ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(p).unit()
        };
        match self.mask {
            3 => point(0.0, 1.0),
            12 => point(0.0, -1.0),
            5 => point(1.0, 0.0),
            10 => point(-1.0, 0.0),
            1 | 2 | 4 | 8 => nearest(true),
            _ => nearest(false) * -1.0,
        }
    }

    /// Whether the terrain covers the corner nearest to `p`.
    pub fn covers(&self, p: Point) -> bool {
        self.has(usize::from(p.x > HALF) + 2 * usize::from(p.y > HALF))
    }

    /// 1 where the terrain lies south of its outline, -1 where it lies north, 0 beside it.
    pub fn southward(&self, p: Point) -> f32 {
        let side = |top, bottom| f32::from(self.has(bottom)) - f32::from(self.has(top));
        let (left, right) = (side(0, 2), side(1, 3));
        let across = match self.mask {
            6 | 9 => left + (right - left) * p.x / CELL,
            _ => (left + right).clamp(-1.0, 1.0),
        };
        // The cell above or below may bend either way, so the shared border has to be neutral.
        across * ((p.y / CELL * PI).sin() * 1.3).clamp(0.0, 1.0)
    }

    pub fn crossings(&self) -> impl Iterator<Item = Crossing> {
        [(0, 1, 0), (2, 3, 0), (0, 2, 2), (1, 3, 2)].into_iter().filter(|&(a, b, _)| self.has(a) != self.has(b)).map(
            |(a, b, axis)| {
                let sign = if self.has(a) { 1.0 } else { -1.0 };
                Crossing {
                    at: (CORNERS[a] + CORNERS[b]) * 0.5,
                    outward: (CORNERS[b] - CORNERS[a]).unit() * sign,
                    kind: axis + u32::from(self.has(a)),
                }
            },
        )
    }
}
