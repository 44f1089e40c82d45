//! A faceted block of rock: a flat cap, and sides that drop from it.

use std::f32::consts::TAU;

use crate::canvas::{CELL, Canvas};
use crate::colour::{Colour, graded, stacked};
use crate::point::{Point, point};
use crate::random::Random;
use crate::shape::{coverage, polygon_distance, ramp};

/// The corners of a cap.
const SIDES: usize = 6;
/// The width of the dark line around a block.
const LINE: f32 = 1.1;

/// The colours of a kind of stone, from its darkest crevice to its sunlit top.
pub type Stone = [Colour; 5];

/// One block.
#[derive(Clone, Copy)]
pub struct Rock {
    /// The middle of the cap.
    pub centre: Point,
    /// Clockwise on screen.
    cap: [Point; SIDES],
    base: [Point; SIDES],
    /// Added to the level of every facet on the scale of the [`Stone`].
    tone: f32,
}

impl Rock {
    /// A block whose cap has about these `radii`, and whose base lies `drop` away from its cap.
    pub fn new(centre: Point, radii: Point, drop: Point, tone: f32, random: &mut Random) -> Self {
        let start = random.range(0.0, TAU);
        let cap = std::array::from_fn(|i| {
            let arm = point(1.0, 0.0).turned(start + (i as f32 + random.range(-0.25, 0.25)) * TAU / SIDES as f32);
            centre + point(arm.x * radii.x, arm.y * radii.y)
        });
        let base = cap.map(|corner| corner + drop * random.range(0.92, 1.08) + point(random.range(-1.2, 1.2), 0.0));
        Self { centre, cap, base, tone: tone + random.range(-0.05, 0.05) }
    }

    /// Whether the block and its line stay inside the cell.
    pub fn fits(&self) -> bool {
        self.cap.iter().chain(&self.base).all(|p| p.x.min(p.y) > LINE && p.x.max(p.y) < CELL - LINE)
    }

    pub fn draw(&self, canvas: &mut Canvas, stone: &Stone) {
        canvas.wash(|p| self.colour(p, stone));
    }

    fn colour(&self, p: Point, stone: &Stone) -> Colour {
        let cap = polygon_distance(&self.cap, p);
        let (mut silhouette, mut sides) = (cap, graded(stone, 0.4));
        for i in 0..SIDES {
            let next = (i + 1) % SIDES;
            let (along, drop) = (self.cap[next] - self.cap[i], self.base[i] - self.cap[i]);
            let normal = point(along.y, -along.x).unit();
            if normal.dot(drop) > 0.0 {
                let facet = polygon_distance(&[self.cap[i], self.cap[next], self.base[next], self.base[i]], p);
                let level = 0.54 - 0.27 * normal.x + self.tone - 0.17 * ramp(0.0, drop.length() + 4.0, cap);
                sides = sides.mix(graded(stone, level), coverage(facet - 0.3));
                silhouette = silhouette.min(facet);
            }
        }
        let top = graded(stone, 0.86 + self.tone + 0.12 * ramp(-2.2, -0.8, cap));
        stacked([
            stone[0].faded(0.7 * coverage(silhouette - LINE)),
            sides.mix(top, coverage(cap)).faded(coverage(silhouette - 0.2)),
        ])
    }
}
