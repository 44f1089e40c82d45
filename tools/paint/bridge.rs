//! A stone bridge: a cobbled deck, a parapet, and an arched south face.

use crate::canvas::Canvas;
use crate::colour::{Colour, graded, stacked};
use crate::corners::{Contour, HALF, Outline, by_compass};
use crate::masonry::Bond;
use crate::point::{Point, point};
use crate::rock::Stone;
use crate::shape::{Shape, coverage, ramp};

const COBBLES: Bond = Bond { seed: 1, courses: 8, stones: 6, stray: 0.16, rounding: 3.0 };
const ASHLAR: Bond = Bond { seed: 2, courses: 10, stones: 5, stray: 0.1, rounding: 1.0 };

/// The width of the parapet's top.
const COPING: f32 = 9.0;
/// How far inside the outline the parapet's outer side lies, for each way that it can look.
const PARAPET: [f32; 4] = [-5.0, -3.0, 1.0, -3.0];
/// How much of the outer face shows.
const FACE: [f32; 4] = [0.0, 2.5, 22.0, 1.5];
/// How much of the parapet's inner face shows.
const INNER_FACE: [f32; 4] = [6.0, 1.0, 0.0, 1.5];
/// How far beyond the face the shadow reaches on the water.
const SHADOW: [f32; 4] = [2.0, 17.0, 10.0, 3.0];
/// How far the parapet's shadow reaches on the deck.
const INNER_SHADOW: [f32; 4] = [6.0, 1.5, 1.5, 7.0];

/// The look of a bridge.
pub struct Bridge {
    pub deck: Stone,
    pub stone: Stone,
    pub shadow: Colour,
}

impl Bridge {
    pub fn fill(&self) -> Canvas {
        Canvas::painted(|p| self.cobbles(0, p))
    }

    pub fn edge(&self, mask: u32) -> Canvas {
        let outline = Outline::new(Contour::RULED, 0, mask, 0);
        Canvas::painted(|p| {
            let facing = outline.facing(p);
            // Shares that add up like the outline's norm keep the diagonals straight.
            let sum = facing.x.abs() + facing.y.abs();
            let weights = [facing.x, facing.y].map(|v| (v.abs() / sum).sqrt().copysign(v));
            let by = |values| by_compass(point(weights[0], weights[1]), values);
            let outer = outline.depth(p) - by(PARAPET);
            let (foot, inner) = (outer + by(FACE), outer - COPING);
            let kerb = inner - by(INNER_FACE);

            let arch = Shape::ellipse(point(HALF, 55.0), 20.0, 16.0).distance(p);
            let arch = if mask == 3 { arch } else { f32::INFINITY };
            let courses = 0.5 + ASHLAR.at(mask, p).relief(0.05, 0.05, 0.2) - 0.16 * ramp(0.0, -22.0, outer);
            let ring = 0.66 - 0.3 * coverage(joint((p.x - HALF).atan2(57.0 - p.y) * 22.0, 7.0));
            let face = graded(&self.stone, courses + (ring - courses) * coverage(arch - 4.0));

            let along = if facing.x.abs() > 0.95 { p.y } else { p.x };
            let coping = 0.84 + 0.13 * ramp(2.5, 1.0, outer.min(-inner)) - 0.28 * coverage(joint(along + 8.0, 16.0));
            let solid = (-foot).max(-arch);
            stacked([
                self.shadow.faded(ramp(-by(SHADOW), -0.3 * by(SHADOW), foot)),
                self.shadow.faded(coverage(arch) * ramp(-4.0, 8.0, foot)),
                self.stone[0].faded(0.8 * coverage(solid - 1.0)),
                face.faded(coverage(solid)),
                self.stone[0].faded(0.5 * coverage(-outer - 1.2)),
                graded(&self.stone, coping).faded(coverage(-outer)),
                graded(&self.stone, courses - 0.06).faded(coverage(-inner)),
                self.cobbles(mask, p).faded(coverage(-kerb)),
                self.stone[0].faded(0.35 * coverage(-kerb) * ramp(by(INNER_SHADOW), 0.0, kerb)),
                self.stone[0].faded(0.4 * coverage(kerb.abs() - 0.4)),
            ])
        })
    }

    fn cobbles(&self, look: u32, p: Point) -> Colour {
        graded(&self.deck, 0.62 + COBBLES.at(look, p).relief(0.11, 0.12, 0.3))
    }
}

/// The signed distance from `along` to the nearest of joints that are `spacing` apart.
fn joint(along: f32, spacing: f32) -> f32 {
    (along.rem_euclid(spacing) - spacing / 2.0).abs() - 0.5
}
