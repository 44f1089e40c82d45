//! Stones laid in courses, which join up across cell borders.

use crate::canvas::CELL;
use crate::point::{Point, point};
use crate::random::Random;
use crate::shape::{box_distance, coverage, ramp};

/// A pattern of stones in horizontal courses.
pub struct Bond {
    pub seed: u32,
    /// The courses in a cell.
    pub courses: u32,
    /// The stones of a course in a cell.
    pub stones: u32,
    /// How far a joint may stray, as a share of a stone's length.
    pub stray: f32,
    /// The radius of a stone's corners, in pixels.
    pub rounding: f32,
}

/// What lies at one pixel of a [`Bond`].
pub struct Spot {
    /// The distance from the nearest joint, in pixels.
    pub inset: f32,
    /// From 1 on the stone's lit rim to -1 on its shaded rim.
    pub bevel: f32,
    /// From -1 to 1, the same all over the stone.
    pub tone: f32,
    /// Whether the stone crosses a border, and so is the same in every look.
    pub shared: bool,
}

impl Spot {
    /// How much lighter than the mean the pixel is, given the strength of each effect.
    pub fn relief(&self, tone: f32, bevel: f32, joint: f32) -> f32 {
        let face = self.tone * tone + self.bevel * bevel;
        face + (-joint - face) * coverage(self.inset - 0.6)
    }
}

impl Bond {
    pub fn at(&self, look: u32, p: Point) -> Spot {
        let p = point(p.x.rem_euclid(CELL), p.y.rem_euclid(CELL));
        let (length, height) = (CELL / self.stones as f32, CELL / self.courses as f32);
        let course = (p.y / height) as u32;
        let joint = |i: u32| {
            let stray = Random::new(&[self.seed, look, course, i]).range(-self.stray, self.stray);
            (i as f32 + 0.25 + 0.5 * (course % 2) as f32 + stray) * length
        };
        let stone = (0..self.stones).take_while(|&i| joint(i) < p.x).count() as u32;
        let shared = stone.is_multiple_of(self.stones);
        // A stone that crosses a border ends somewhere in the neighbour, at a joint that is not known here.
        let left = if stone == 0 { -CELL } else { joint(stone - 1) };
        let right = if stone == self.stones { 2.0 * CELL } else { joint(stone) };
        let (top, round) = (course as f32 * height, point(self.rounding, self.rounding));
        let inset = |p| self.rounding - box_distance(point(left, top) + round, point(right, top + height) - round, p);
        let key = if shared { [self.seed, course, 0, 0] } else { [self.seed, course, stone, look] };
        let slope = (inset(p + point(0.4, 0.6)) - inset(p - point(0.4, 0.6))).clamp(-1.0, 1.0);
        Spot {
            inset: inset(p),
            bevel: slope * ramp(2.8, 1.2, inset(p)),
            tone: Random::new(&key).range(-1.0, 1.0) * if shared { 0.45 } else { 1.0 },
            shared,
        }
    }
}
