//! Edges of growing ground, fringed with leaves.

use crate::canvas::{CELL, Canvas};
use crate::colour::Colour;
use crate::corners::{Contour, Outline, edge_look};
use crate::ground::Ground;
use crate::point::{Point, point};
use crate::random::Random;
use crate::shape::{Shape, coverage, ramp};

/// How far the fringe casts its shadow.
const SHADOW: Point = point(1.2, 2.0);
/// How far inside the outline the leaves are rooted.
const ROOT: f32 = 5.0;
/// The room a leaf needs around it for its line and its shadow.
const MARGIN: f32 = 4.2;

/// The look of a ground's edge.
pub struct Turf {
    pub ground: &'static Ground,
    pub contour: Contour,
    /// The length and the radius of a typical leaf.
    pub leaf: (f32, f32),
    /// The least distance between two clumps of leaves.
    pub spacing: f32,
    pub line: Colour,
    pub shadow: Colour,
    /// The tints of leaf tips that face the light and that face away.
    pub tips: [Colour; 2],
}

struct Leaf {
    shape: Shape,
    root: Point,
    tint: Colour,
}

impl Turf {
    pub fn edge(&self, mask: u32, variant: u32) -> Canvas {
        let look = edge_look(mask, variant);
        let outline = Outline::new(self.contour, self.ground.seed, mask, variant);
        let leaves = self.fringe(&outline, look);
        let distance = |p: Point, shift: Point| {
            // The neighbour's outline is unknown, so only the leaves can be shifted.
            let body = 2.0 - outline.depth(p);
            let leaves = leaves.iter().map(|leaf| leaf.shape.distance(p - shift));
            leaves.fold(body, f32::min)
        };
        let silhouette = |p| distance(p, point(0.0, 0.0));

        let mut top = self.ground.surface(look, |p| outline.depth(p) > 8.0);
        for leaf in &leaves {
            top.wash(|p| {
                let along = ramp(1.0, self.leaf.0 * 0.8, (p - leaf.root).length());
                leaf.tint.faded(along * coverage(leaf.shape.distance(p)))
            });
        }

        let mut canvas = Canvas::new(Colour::CLEAR);
        canvas.wash(|p| self.shadow.faded(ramp(2.6, 0.3, distance(p, SHADOW))));
        canvas.wash(|p| self.line.faded(coverage(silhouette(p) - 1.3)));
        canvas.wash(|p| top.at(p).faded(coverage(silhouette(p))));
        canvas
    }

    /// A clump on each crossing, which the neighbour paints too, and more along the outline.
    fn fringe(&self, outline: &Outline, look: u32) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        let mut taken = Vec::new();
        for crossing in outline.crossings() {
            let mut random = Random::new(&[self.ground.seed, crossing.kind, 2]);
            leaves.extend(self.clump(crossing.at, crossing.outward, 0.85, &mut random));
            taken.push(crossing.at);
        }
        let mut random = Random::new(&[self.ground.seed, look, 3]);
        for _ in 0..3000 {
            let at = random.point();
            let clear = taken.iter().all(|&p| (p - at).length() > self.spacing);
            let within = at.x.min(at.y) > 2.0 && at.x.max(at.y) < CELL - 2.0;
            if clear && within && outline.depth(at).abs() < 1.0 {
                let size = random.range(0.7, 1.3);
                let clump = self.clump(at, outline.outward(at), size, &mut random);
                leaves.extend(clump.into_iter().filter(|leaf| leaf.shape.fits(MARGIN)));
                taken.push(at);
            }
        }
        leaves
    }

    fn clump(&self, at: Point, outward: Point, size: f32, random: &mut Random) -> [Leaf; 3] {
        let (length, radius) = self.leaf;
        let across = point(-outward.y, outward.x);
        // Leaves reach for the sky, which keeps the sides from looking combed flat.
        let heading = (outward + point(0.0, -0.3)).unit();
        [-1.0, 1.0, 0.0].map(|side: f32| {
            let root = at - outward * ROOT + across * (side * radius * 0.9);
            let length = length * size * (1.0 - 0.15 * side.abs()) * random.range(0.85, 1.15);
            let aim = heading.turned(side * 0.55 + random.range(-0.2, 0.2));
            let path = [root, root + (outward + aim) * (length * 0.27), root + aim * length];
            let lit = aim.dot(point(-0.5, -0.85)) + random.range(-0.35, 0.35) + 0.4 - 0.35 * side.abs();
            let tint = self.tips[usize::from(random.chance(0.5 - lit))];
            Leaf {
                shape: Shape::stroke(path, [radius * 0.8, radius, 0.5]),
                root,
                tint: tint.faded(random.range(0.55, 1.0)),
            }
        })
    }
}
