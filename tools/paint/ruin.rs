//! Ruins: a floor of worn flagstones, and a wall with square corners around it.

use crate::canvas::Canvas;
use crate::colour::{Colour, graded};
use crate::corners::{Contour, MIDDLE, Outline, edge_look, is_straight};
use crate::ground::Ground;
use crate::masonry::Bond;
use crate::point::{Point, point};
use crate::random::{Noise, Random, interior};
use crate::rock::{Rock, Stone};
use crate::shape::{box_distance, coverage, ramp};

const FLAGS: Bond = Bond { seed: 3, courses: 4, stones: 3, stray: 0.14, rounding: 3.5 };
const BRICKS: Bond = Bond { seed: 4, courses: 8, stones: 4, stray: 0.1, rounding: 2.0 };

/// The side of the square top of one pier. A wall is a row of piers.
const PIER: f32 = 16.0;
/// The height of a sound wall.
const HEIGHT: f32 = 24.0;
/// How far a wall casts its shadow.
const SHADOW: Point = point(8.0, 6.0);

/// The look of a ruin.
pub struct Ruin {
    /// The tone of the paving, with its stains and cracks.
    pub paving: Ground,
    pub stone: Stone,
    /// Moss in shade and in the sun.
    pub moss: [Colour; 2],
    pub shadow: Colour,
}

/// The state of a wall, in the order of a sheet's rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Wear {
    Sound,
    Mossy,
    Crumbled,
    /// With a doorway in each straight side.
    Open,
}

/// A block of wall, given by the corners of its top.
struct Pier {
    low: Point,
    high: Point,
    height: f32,
}

impl Pier {
    /// The pier that stands `shift` from the middle of the cell.
    fn new(shift: Point, height: f32) -> Self {
        let low = MIDDLE + shift + point(-PIER / 2.0, (HEIGHT - PIER) / 2.0 - height);
        Self { low, high: low + point(PIER, PIER), height }
    }

    fn distance(&self, p: Point) -> f32 {
        box_distance(self.low, self.high + point(0.0, self.height), p)
    }
}

impl Ruin {
    pub fn fill(&self, look: u32) -> Canvas {
        let paving = self.paving.fill(look);
        let [warp, damp] = [1, 2].map(|i| Noise::new(self.paving.seed + i, look));
        let mut canvas = Canvas::painted(|p| {
            let spot = FLAGS.at(look, p + point(0.0, warp.at(p, point(15.0, 15.0)) * (0.5 + 1.5 * interior(p))));
            let relief = spot.relief(0.16, 0.2, 0.42);
            let stone = paving
                .at(p)
                .mix(self.stone[if relief > 0.0 { 4 } else { 0 }], relief.abs() * if relief > 0.0 { 1.6 } else { 0.8 });
            let speckle = warp.at(p, point(3.5, 3.5));
            let lost = if !spot.shared && spot.tone < -0.72 { 5.0 * interior(p).sqrt() } else { 0.0 };
            let moss = damp.at(p, point(21.0, 21.0)) * 3.6 + speckle * 1.6 + lost * 1.5 - 0.1;
            graded(&self.moss, 0.35 + speckle * 0.6).faded(0.58 * coverage(spot.inset - moss)).over(stone)
        });
        canvas.level(self.paving.colour.mix(self.moss[0], 0.14));
        canvas
    }

    pub fn wall(&self, mask: u32, wear: Wear) -> Canvas {
        let look = edge_look(mask, wear as u32);
        let outline = Outline::new(Contour::RULED, 0, mask, 0);
        let mut random = Random::new(&[self.paving.seed, look, 5]);
        let open = wear == Wear::Open && is_straight(mask);
        let piers = piers(&outline, wear, open, &mut random);
        let distance = |p| piers.iter().map(|pier| pier.distance(p)).fold(f32::INFINITY, f32::min);

        let floor = self.fill(look);
        let mut canvas = Canvas::painted(|p| floor.at(p).faded(f32::from(outline.covers(p))));
        if open {
            // The paving runs out through the doorway.
            let sill = MIDDLE + point(0.0, 8.0) + outline.facing(MIDDLE) * 6.0;
            canvas.wash(|p| {
                let edge = box_distance(sill - point(12.0, 10.0), sill + point(12.0, 10.0), p) - 5.0;
                let joint = if outline.covers(p) { 0.0 } else { 0.6 * ramp(-2.0, -0.5, edge) };
                floor.at(p).mix(self.stone[0], joint).faded(coverage(edge))
            });
        }
        canvas
            .wash(|p| self.shadow.faded(ramp(3.0, -3.0, distance(p - SHADOW)).max(0.6 * ramp(3.5, 0.0, distance(p)))));
        canvas.wash(|p| self.stone[0].faded(0.85 * coverage(distance(p) - 1.1)));

        let noise = Noise::new(self.paving.seed + 3, look);
        let overgrown = [0.0, 0.75, 0.35, 0.15][wear as usize];
        for pier in &piers {
            let tone = random.range(-0.05, 0.05);
            canvas.wash(|p| {
                let colour = self.masonry(pier, look, tone * interior(p), p);
                let (patch, speckle) = (noise.at(p, point(15.0, 17.0)), noise.at(p, point(3.5, 4.5)));
                let moss = ramp(0.5, 0.6, patch * 0.8 + speckle * 0.3 + overgrown * interior(p));
                let sun = if p.y < pier.high.y { 0.8 } else { 0.1 };
                colour.mix(graded(&self.moss, sun + speckle * 0.5), 0.85 * moss).faded(coverage(pier.distance(p)))
            });
        }
        if wear == Wear::Crumbled {
            for _ in 0..18 {
                let (at, size) = (random.point(), random.range(3.2, 5.5));
                let rock = Rock::new(at, point(size, size * 0.7), point(0.0, size * 0.8), -0.05, &mut random);
                if rock.fits() && (0.0..7.0).contains(&distance(at)) && distance(at + point(0.0, 7.0)) > 2.0 {
                    rock.draw(&mut canvas, &self.stone);
                }
            }
        }
        canvas
    }

    /// The bare stone of `pier` at `p`: one coping stone, or the courses beneath it.
    fn masonry(&self, pier: &Pier, look: u32, tone: f32, p: Point) -> Colour {
        let below = p.y - pier.high.y;
        let level = if below < 0.0 {
            let inset = |p| -box_distance(pier.low, pier.high, p);
            let lit = (inset(p + point(0.5, 0.5)) - inset(p - point(0.5, 0.5))) * ramp(3.0, 1.5, inset(p));
            0.86 + tone + 0.1 * lit - 0.2 * coverage(inset(p) - 0.6) - 0.009 * (HEIGHT - pier.height)
        } else {
            let courses = BRICKS.at(look, p + point(0.0, 4.0)).relief(0.08, 0.08, 0.24);
            0.5 + courses - 0.12 * ramp(pier.height - 14.0, pier.height, below)
        };
        graded(&self.stone, level)
    }
}

/// The piers from the middle of the cell out through each crossing, from the back to the front.
fn piers(outline: &Outline, wear: Wear, open: bool, random: &mut Random) -> Vec<Pier> {
    let mut shifts = vec![point(0.0, 0.0)];
    for crossing in outline.crossings() {
        shifts.extend((1..=3).map(|i| (crossing.at - MIDDLE).unit() * (i as f32 * PIER)));
    }
    shifts.sort_by(|a, b| a.y.total_cmp(&b.y));
    let pier = |shift: Point| {
        // Any other pier shows on a border, where the neighbour expects it whole.
        let free = shift.x.abs() < 1.5 * PIER && (-0.5 * PIER..1.5 * PIER).contains(&shift.y);
        let fallen = if free && wear == Wear::Crumbled { random.range(2.0, 15.0).round() } else { 0.0 };
        let mut pier = Pier::new(shift, HEIGHT - fallen);
        if open {
            match ((shift.x / PIER).round() as i32, (shift.y / PIER).round() as i32) {
                (0, 0 | 1) => return None,
                (-1, 0) => pier.high.x -= PIER / 2.0,
                (1, 0) => pier.low.x += PIER / 2.0,
                (0, -1) => pier.high.y -= PIER / 2.0,
                (0, 2) => pier.low.y += PIER / 2.0,
                _ => {}
            }
        }
        Some(pier)
    };
    shifts.into_iter().filter_map(pier).collect()
}
