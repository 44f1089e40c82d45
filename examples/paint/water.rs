//! Animated water: rippling fills, and edges with a bank, shallows and foam.

use std::f32::consts::{PI, TAU};

use crate::canvas::Canvas;
use crate::colour::Colour;
use crate::corners::Outline;
use crate::ground::Ground;
use crate::point::{Point, point};
use crate::random::{Noise, Random};
use crate::shape::{Shape, coverage, ramp};

/// The frames in one loop of the animation.
pub const FRAMES: u32 = 8;

/// The ripples in a cell.
const RIPPLES: u32 = 5;
/// The depth in the outline at which the land drops away.
const LIP: f32 = -6.0;

/// The look of a body of water.
pub struct Water {
    pub surface: Ground,
    /// The colours of a ripple's crest and of its trough.
    pub ripple: [Colour; 2],
    pub shallows: Colour,
    pub foam: Colour,
    pub bank: Bank,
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
    pub fn edge(&self, mask: u32, row: u32) -> Canvas {
        let (variant, time) = (row / FRAMES, time(row));
        let look = (variant + 1) * 16 + mask;
        let outline = Outline::new(self.surface.seed, mask, variant);
        let noises = [1, 2, 3].map(|i| Noise::new(self.surface.seed + i, look));
        let open = self.open(look, time, |p| outline.depth(p) > 22.0);
        let mut canvas = Canvas::new(Colour::CLEAR);
        canvas.wash(|p| {
            let shore = Shore::new(&outline, &noises[0], p);
            let water = self.inshore(open.at(p), &shore, &noises[1], p, time);
            let land = self.bank.colour(&shore, &noises[2], p);
            water.faded(coverage(-shore.wet)).over(land)
        });
        canvas
    }

    /// Open water, whose ripples each swell, drift and fade once in a loop.
    fn open(&self, look: u32, time: f32, allowed: impl Fn(Point) -> bool) -> Canvas {
        let mut canvas = self.surface.base(look);
        let mut random = Random::new(&[self.surface.seed, look, 4]);
        let mut taken: Vec<Point> = Vec::new();
        for i in 0..RIPPLES {
            let reach = random.range(3.5, 8.0);
            let found = (0..40).map(|_| random.point()).find(|&at| {
                Shape::ellipse(at, reach + 2.0, 3.5).fits(0.0)
                    && taken.iter().all(|&p| (p - at).length() > 15.0)
            });
            let Some(at) = found.filter(|&at| allowed(at)) else {
                continue;
            };
            taken.push(at);
            // Evenly spread ages keep the whole lake from pulsing.
            let age = (time + (i as f32 + random.range(0.0, 1.0)) / RIPPLES as f32).fract();
            let swell = (age * PI).sin();
            let at = at + point(age * 3.0 - 1.5, 0.0);
            let arm = point(reach * (0.55 + 0.45 * swell), 0.0);
            let crest = at - point(0.0, 1.2 * swell);
            for (drop, colour) in [(1.7, self.ripple[1]), (0.0, self.ripple[0])] {
                for arm in [arm, arm * -1.0] {
                    let path = [crest, at + arm * 0.4 + point(0.0, 1.4), at + arm];
                    let shape = Shape::stroke(path.map(|p| p + point(0.0, drop)), [0.8, 0.8, 0.2]);
                    canvas.draw(&[(shape, colour.faded(swell))]);
                }
            }
            if i == 0 && random.chance(0.4) {
                let glint = ramp(0.6, 1.0, swell);
                for (x, y) in [(2.4, 0.6), (0.6, 2.2)] {
                    canvas.draw(&[(Shape::ellipse(crest, x, y), self.foam.faded(glint))]);
                }
            }
        }
        canvas
    }

    /// Lays the shallows, the bank's shadow and the foam over `open` water.
    fn inshore(&self, open: Colour, shore: &Shore, noise: &Noise, p: Point, time: f32) -> Colour {
        let drift = noise.at(p, point(20.0, 20.0));
        let lace = noise.at(p, point(8.0, 8.0));
        let lap = (time * TAU + drift * 2.0).sin();

        // Both bands end short of half a cell, where the fill takes over.
        let reach = (shore.depth + shore.wet) / 2.0 + drift * 2.5;
        let shallow = 0.3 * ramp(27.0, 12.0, shore.depth)
            + 0.2 * ramp(19.0, 17.0, reach + lap * 0.6)
            + 0.4 * ramp(11.0, 7.0, reach + lap * 0.9);
        let mut colour = open.mix(self.shallows, shallow);

        let shade = ramp(7.5, 4.5, shore.wet) * shore.southward.max(0.0);
        colour = self.bank.shadow.faded(shade).over(colour);

        let age = (time + drift * 0.2).rem_euclid(1.0);
        let wave = (shore.wet - (12.0 - 9.5 * age) + lace * 0.8).abs();
        let width = 0.35 + lace * 1.1 + age * 0.5;
        let strength = 0.75 * ramp(0.0, 0.6, age) * ramp(1.0, 0.88, age);
        colour = self
            .foam
            .faded(coverage(wave - width) * strength)
            .over(colour);

        let wash = 2.0 + 0.8 * (time * TAU + drift * 1.3).cos() + lace;
        self.foam
            .faded(0.92 * coverage(shore.wet - wash))
            .over(colour)
    }
}

impl Shore {
    fn new(outline: &Outline, noise: &Noise, p: Point) -> Self {
        let (depth, southward) = (outline.depth(p), outline.southward(p));
        // The view is from the south, so north shores show their face and south shores hide it.
        let face = 4.6 + southward * if southward > 0.0 { 5.4 } else { 3.2 };
        let lip = depth - LIP + southward * 1.5 + noise.at(p, point(11.0, 11.0)) * 1.3;
        Self {
            depth,
            lip,
            wet: lip - face,
            southward,
        }
    }
}

impl Bank {
    fn colour(&self, shore: &Shore, noise: &Noise, p: Point) -> Colour {
        let beach = shore.lip + 5.5 + noise.at(p, point(9.0, 9.0)) * 2.2;
        let grain = ramp(0.35, 0.6, noise.at(p, point(3.0, 2.4))) * 0.25;
        let sand = self.sand.mix(self.face[0], grain);
        let sand = sand.mix(self.brink, ramp(-3.0, -1.5, shore.lip));

        let rib = noise.at(p, point(5.5, 22.0));
        let down = shore.lip / (shore.lip - shore.wet);
        let shade = 0.5 * ramp(-0.02, 0.14, rib) + 0.5 * ramp(0.5, 0.7, down + rib * 0.4);
        let face = self.face[0].mix(self.face[1], shade);

        [
            self.line.faded(0.16 * ramp(-3.0, 0.0, beach)),
            self.line.faded(0.35 * coverage(-beach - 0.9)),
            sand.faded(coverage(-beach)),
            face.faded(coverage(-shore.lip)),
            self.line.faded(0.55 * coverage(shore.lip.abs() - 0.5)),
            self.line.faded(coverage(-shore.wet - 1.2)),
        ]
        .into_iter()
        .fold(Colour::CLEAR, |below, layer| layer.over(below))
    }
}

/// How far through the loop a sheet's `row` is, from 0 to 1.
fn time(row: u32) -> f32 {
    (row % FRAMES) as f32 / FRAMES as f32
}
