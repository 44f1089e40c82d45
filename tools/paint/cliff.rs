//! The rim of a plateau: columns of rock between a lip and a foot, over any ground.
//!
//! One column stands on each crossing, and the neighbour paints it too. All others stay in the cell.

use crate::canvas::Canvas;
use crate::colour::{Colour, graded, stacked};
use crate::corners::{Contour, MIDDLE, Outline, by_compass, edge_look, is_straight};
use crate::point::{Point, point};
use crate::random::{Noise, Random};
use crate::rock::{Rock, Stone};
use crate::shape::{coverage, ramp};
use crate::stair;

/// How far inside the outline the lip lies, for each way that a face can look.
const LIP: [f32; 4] = [3.0, 14.0, 20.0, 14.0];
/// How far outside the outline the foot lies.
const FOOT: [f32; 4] = [6.0, 14.0, 20.0, 14.0];
/// How far beyond the foot the shadow reaches.
const SHADOW: [f32; 4] = [3.0, 17.0, 11.5, 5.0];
/// The least distance between two columns along the lip.
const SPACING: f32 = 11.5;

/// The look of a cliff.
pub struct Cliff {
    pub seed: u32,
    pub stone: Stone,
    /// The sunlight on the ground behind the lip.
    pub glow: Colour,
    pub shadow: Colour,
}

/// The blocks of a cell in tiers: the lower face, the upper face and the rubble at the foot.
type Tiers = [Vec<Rock>; 3];

impl Cliff {
    pub fn edge(&self, mask: u32, variant: u32) -> Canvas {
        let look = edge_look(mask, variant);
        let outline = self.outline(mask, variant);
        let noise = Noise::new(self.seed + 1, look);

        let mut face = Canvas::painted(|p| {
            let beyond = beyond_foot(&outline, p);
            let reach = by_compass(outline.facing(p), SHADOW);
            let shadow = ramp(reach, reach * 0.25, beyond + noise.at(p, point(14.0, 14.0)) * reach * 0.1);
            graded(&self.stone, 0.14).faded(coverage(beyond + 4.0)).over(self.shadow.faded(shadow))
        });
        for mut tier in self.blocks(&outline, look) {
            tier.sort_by(|a, b| a.centre.y.total_cmp(&b.centre.y));
            for rock in tier {
                rock.draw(&mut face, &self.stone);
            }
        }

        // A west face is lit all the way down, and would look flat without a dark foot.
        face.wash(|p| {
            let (beyond, west) = (beyond_foot(&outline, p), (-outline.facing(p).x).max(0.0));
            self.stone[0].faded(0.3 * west * ramp(-22.0, -4.0, beyond) * ramp(2.0, -3.0, beyond))
        });

        // The ground on top grows over the backs of the caps.
        Canvas::painted(|p| {
            let behind =
                behind_lip(&outline, p) + noise.at(p, point(7.0, 7.0)) * 1.6 + noise.at(p, point(19.0, 19.0)) * 2.6;
            let rock = graded(&self.stone, 0.93).faded(ramp(-2.6, -1.6, behind)).over(face.at(p));
            stacked([
                self.glow.faded(ramp(9.0, 1.0, behind) * coverage(-behind)),
                self.stone[1].faded(0.45 * coverage(behind.abs() - 1.0)),
                rock.faded(coverage(behind)),
            ])
            .posterised(3.0)
        })
    }

    /// The cliff, with a stair of `treads` through the middle of each straight side.
    pub fn steps(&self, mask: u32, treads: &Stone) -> Canvas {
        let mut canvas = self.edge(mask, 2);
        if is_straight(mask) {
            let facing = self.outline(mask, 2).facing(MIDDLE);
            stair::draw(&mut canvas, facing, treads, self.shadow);
            for rock in stair::cheeks(facing, &mut Random::new(&[self.seed, mask, 4])) {
                rock.draw(&mut canvas, &self.stone);
            }
        }
        canvas
    }

    fn outline(&self, mask: u32, variant: u32) -> Outline {
        // A south face and its shadow all but fill the cell, which leaves little room to wander.
        let sway = if mask == 3 { 0.3 } else { 0.7 };
        Outline::new(Contour { roundness: 1.2, bend: 0.25, sway }, self.seed, mask, variant)
    }

    fn blocks(&self, outline: &Outline, look: u32) -> Tiers {
        let mut tiers = Tiers::default();
        let mut taken = Vec::new();
        for crossing in outline.crossings() {
            let facing = crossing.outward;
            let along = point(facing.y.abs(), facing.x.abs());
            let at = crossing.at - facing * by_compass(facing, LIP) - along * (fall(facing).dot(along) / 2.0);
            let mut random = Random::new(&[self.seed, crossing.kind, 2]);
            for (tier, rock) in tiers.iter_mut().zip(column(at, facing, 1.0, &mut random)) {
                tier.push(rock);
            }
            taken.push(at);
        }

        let mut random = Random::new(&[self.seed, look, 3]);
        for _ in 0..4000 {
            let at = random.point();
            if taken.iter().all(|&p| (p - at).length() > SPACING) && behind_lip(outline, at).abs() < 0.8 {
                // Near a border a column has to be smaller to fit.
                let sizes = (0..24).map(|attempt| 1.0 - attempt as f32 * 0.02);
                let mut columns = sizes.map(|size| column(at, outline.facing(at), size, &mut random));
                if let Some(rocks) = columns.find(|rocks| rocks.iter().all(Rock::fits)) {
                    tiers.iter_mut().zip(rocks).for_each(|(tier, rock)| tier.push(rock));
                    taken.push(at);
                }
            }
        }

        for _ in 0..26 {
            let (at, size) = (random.point(), random.range(2.8, 5.8));
            if (-7.0..-1.0).contains(&beyond_foot(outline, at)) && outline.facing(at).y > -0.3 {
                let rock = Rock::new(at, point(size, size * 0.7), point(0.0, size * 0.9), -0.08, &mut random);
                tiers[2].extend(rock.fits().then_some(rock));
            }
        }
        tiers
    }
}

/// How far `p` is from the lip, toward the plateau.
fn behind_lip(outline: &Outline, p: Point) -> f32 {
    outline.depth(p) - by_compass(outline.facing(p), LIP)
}

/// How far `p` is from the foot, away from the plateau.
fn beyond_foot(outline: &Outline, p: Point) -> f32 {
    -outline.depth(p) - by_compass(outline.facing(p), FOOT)
}

/// The way from the middle of a column's cap to the middle of its base.
fn fall(facing: Point) -> Point {
    point(facing.x * 19.0, 14.0 + facing.y * if facing.y > 0.0 { 20.0 } else { 16.5 })
}

/// The lower and the upper block of a column that hangs from the lip at `at`.
fn column(at: Point, facing: Point, size: f32, random: &mut Random) -> [Rock; 2] {
    let fall = fall(facing) * size;
    let shade = -0.05 * facing.x.abs();
    let radii = |random: &mut Random| {
        let wide = random.range(8.5, 12.0) - 2.0 * facing.x.abs();
        point(wide, random.range(6.0, 7.5) + facing.x.abs()) * size.max(0.75)
    };
    let ledge = random.range(0.4, 0.85);
    let stagger = point(random.range(-3.0, 3.0) * facing.y.abs(), 0.0);
    let lower = Rock::new(at + fall * ledge + stagger, radii(random), fall * (1.0 - ledge), shade - 0.13, random);
    let upper = Rock::new(at + facing * random.range(-0.5, 1.5), radii(random), fall * (ledge - 0.1), shade, random);
    [lower, upper]
}
