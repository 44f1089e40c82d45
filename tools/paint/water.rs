//! Animated water: rippling fills, and edges with a bank, shallows and foam.

use std::f32::consts::{PI, TAU};

use crate::canvas::{CELL, Canvas};
use crate::colour::{Colour, stacked};
use crate::corners::{Contour, Outline, edge_look};
use crate::ground::Ground;
use crate::point::{Point, point};
use crate::random::{Noise, Random};
use crate::shape::{Shape, coverage, ramp};

/// The frames in one loop of the animation.
pub const FRAMES: u32 = 8;

/// The ripples in a cell.
const RIPPLES: u32 = 6;
/// The depth in the outline at which the land drops away.
const LIP: f32 = -6.0;

/// The look of a body of water.
pub struct Water {
    pub surface: Ground,
    /// The colours of a ripple's crest and of its trough.
    pub ripple: [Colour; 2],
    pub shallows: Colour,
    pub foam: Colour,
}

/// The colours of the land around water.
pub struct Bank {
    pub sand: Colour,
    /// The sunlit brink of the sand.
    pub brink: Colour,
    /// The lit and the shaded parts of the drop.
    pub face: [Colour; 2],
    pub line: Colour,
    /// What the bank casts on the water.
    pub shadow: Colour,
}

/// Where a pixel lies on the shore, as distances that grow toward open water.
struct Shore {
    /// From the outline.
    depth: f32,
    /// From the top of the drop.
    lip: f32,
    /// From the waterline.
    wet: f32,
    /// See [`Outline::southward`].
    southward: f32,
}

impl Water {
    /// The fill for a sheet's `row`, which is `variant * FRAMES + frame`.
    pub fn fill(&self, row: u32) -> Canvas {
        let mut canvas = self.open(row / FRAMES, time(row), |_| true);
        canvas.level(self.surface.colour);
        canvas
    }

    /// The edge for a sheet's `row`, which is `variant * FRAMES + frame`.
    pub fn edge(&self, bank: &Bank, mask: u32, row: u32) -> Canvas {
        let (variant, time) = (row / FRAMES, time(row));
        let look = edge_look(mask, variant);
        let outline = Outline::new(Contour::LOBED, self.surface.seed, mask, variant);
        let noises = [1, 2, 3].map(|i| Noise::new(self.surface.seed + i, look));
        let open = self.open(look, time, |p| outline.depth(p) > 22.0);
        let mut canvas = Canvas::new(Colour::CLEAR);
        canvas.wash(|p| {
            let shore = Shore::new(&outline, &noises[0], p);
            let water = self.inshore(open.at(p), bank, &shore, &noises[1], p, time);
            let land = bank.colour(&shore, &noises[2], p);
            let colour = water.faded(coverage(-shore.wet)).over(land);
            // The busy shoreline hides coarser colours, and they make the PNG much smaller.
            colour.posterised(if shore.wet < 12.0 { 4.0 } else { 1.0 })
        });
        canvas
    }

    /// Open water, whose ripples each swell, drift and fade once in a loop.
    pub fn open(&self, look: u32, time: f32, allowed: impl Fn(Point) -> bool) -> Canvas {
        let mut canvas = self.surface.base(look);
        let mut random = Random::new(&[self.surface.seed, look, 4]);
        let mut taken: Vec<Point> = Vec::new();
        let first = random.range(0.0, 1.0);
        for i in 0..RIPPLES {
            let (reach, bow) = (random.range(3.0, 7.5), random.range(0.5, 2.8));
            // A lane for each ripple, staggered by look, keeps them from lining up in rows.
            let lane = (i as f32 + (look as f32 * 0.27).fract()) / RIPPLES as f32;
            let y = 1.5 + lane * (CELL - 6.0);
            let found = (0..40).map(|_| point(random.range(0.0, CELL), y)).find(|&at| {
                Shape::ellipse(at, reach + 2.0, 1.0).fits(0.0) && taken.iter().all(|&p| (p - at).length() > 15.0)
            });
            let Some(at) = found.filter(|&at| allowed(at)) else {
                continue;
            };
            taken.push(at);
            // Evenly spread ages keep the whole lake from pulsing.
            let age = (time + first + i as f32 * 0.382).fract();
            let swell = (age * PI).sin();
            let at = at + point(age * 3.0 - 1.5, 0.0);
            let arm = point(reach * (0.55 + 0.45 * swell), 0.0);
            let bow = point(0.0, bow * swell);
            for (drop, colour) in [(1.8, self.ripple[1]), (0.0, self.ripple[0])] {
                let path = [at - arm, at + bow, at + arm].map(|p| p + point(0.0, drop));
                canvas.draw(&[(Shape::stroke(path, [0.3, 1.0, 0.3]), colour.faded(swell))]);
            }

            if i == 2 && random.chance(0.4) {
                let glint = 0.7 * ramp(0.7, 1.0, swell);
                for (x, y) in [(2.4, 0.6), (0.6, 2.2)] {
                    canvas.draw(&[(Shape::ellipse(at + bow * 0.5, x, y), self.foam.faded(glint))]);
                }
            }
        }
        canvas
    }

    /// Lays the shallows, the bank's shadow and the foam over `open` water.
    fn inshore(&self, open: Colour, bank: &Bank, shore: &Shore, noise: &Noise, p: Point, time: f32) -> Colour {
        let drift = noise.at(p, point(20.0, 20.0));
        let lace = noise.at(p, point(8.0, 8.0));
        let lap = (time * TAU + drift * 2.0).sin();

        // Both bands end short of half a cell, where the fill takes over.
        let reach = (shore.depth + shore.wet) / 2.0 + drift * 2.5;
        let shallow = 0.3 * ramp(26.0, 13.0, shore.depth)
            + 0.2 * ramp(18.5, 17.0, reach)
            + 0.35 * ramp(10.0, 8.5, reach + lap * 0.9);
        let calm = open.mix(self.surface.colour, ramp(22.0, 14.0, shore.depth));
        let mut colour = calm.mix(self.shallows, shallow);

        let shade = ramp(7.5, 6.0, shore.wet) * shore.southward.max(0.0);
        colour = bank.shadow.faded(shade).over(colour);

        let age = (time + drift * 0.2).rem_euclid(1.0);
        let wave = (shore.wet - (12.0 - 9.5 * age) + lace * 0.8).abs();
        let width = 0.35 + lace * 1.1 + age * 0.5;
        let strength = 0.75 * ramp(0.0, 0.6, age) * ramp(1.0, 0.88, age);
        colour = self.foam.faded(coverage(wave - width) * strength).over(colour);

        let wash = 2.6 + 0.9 * (time * TAU + drift * 1.3).cos() + lace * 1.3;
        self.foam.faded(0.92 * coverage(shore.wet - wash)).over(colour)
    }
}

impl Shore {
    fn new(outline: &Outline, noise: &Noise, p: Point) -> Self {
        let (depth, southward) = (outline.depth(p), outline.southward(p));
        // The view is from the south, so north shores show their face and south shores hide it.
        let face = 4.6 + southward * if southward > 0.0 { 5.4 } else { 3.2 };
        let lip = depth - LIP + southward * 1.5 + noise.at(p, point(11.0, 11.0)) * 1.3;
        Self { depth, lip, wet: lip - face, southward }
    }
}

impl Bank {
    fn colour(&self, shore: &Shore, noise: &Noise, p: Point) -> Colour {
        let beach = shore.lip + 6.5 + noise.at(p, point(10.0, 10.0)) * 2.8;
        let grain = ramp(0.35, 0.6, noise.at(p, point(3.0, 2.4))) * 0.25;
        let sand = self.sand.mix(self.face[0], grain);
        let sand = sand.mix(self.brink, ramp(-3.0, -1.5, shore.lip));

        let rib = noise.at(p, point(8.0, 26.0));
        let down = shore.lip / (shore.lip - shore.wet);
        let shade = 0.5 * ramp(-0.02, 0.14, rib) + 0.5 * ramp(0.5, 0.7, down + rib * 0.4);
        let face = self.face[0].mix(self.face[1], shade);

        stacked([
            self.line.faded(0.16 * ramp(-3.0, 0.0, beach)),
            self.line.faded(0.45 * coverage(-beach - 0.9)),
            sand.faded(coverage(-beach)),
            face.faded(coverage(-shore.lip)),
            self.line.faded(0.55 * coverage(shore.lip.abs() - 0.5)),
            self.line.faded(coverage(-shore.wet - 1.2)),
        ])
    }
}

/// How far through the loop a sheet's `row` is, from 0 to 1.
pub fn time(row: u32) -> f32 {
    (row % FRAMES) as f32 / FRAMES as f32
}
