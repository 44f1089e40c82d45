//! The small things that lie about on the ground.

use std::f32::consts::TAU;

use crate::canvas::Mark;
use crate::colour::Colour;
use crate::point::{Point, point};
use crate::random::Random;
use crate::shape::Shape;

const UP: Point = point(0.0, -1.0);

/// A kind of detail, with its colours.
#[derive(Clone, Copy)]
pub enum Motif {
    /// A fan of blades, each about `height` pixels long.
    Tuft {
        colour: Colour,
        blades: u32,
        height: f32,
    },
    Flower {
        petal: Colour,
        heart: Colour,
        shadow: Colour,
    },
    Clover {
        leaf: Colour,
        shadow: Colour,
    },
    Pebble {
        light: Colour,
        dark: Colour,
        shadow: Colour,
    },
    /// A shallow groove with a lit lower lip.
    Scuff {
        light: Colour,
        dark: Colour,
    },
    Speck(Colour),
    /// A long, low wave of sand or snow, with a shaded lee.
    Ripple {
        light: Colour,
        dark: Colour,
    },
    /// A flat, angular stone.
    Shard {
        light: Colour,
        dark: Colour,
        shadow: Colour,
    },
    /// A fallen leaf.
    Leaf {
        colour: Colour,
        shadow: Colour,
    },
    /// A cluster of spots, such as moss or lichen, about `size` pixels in radius.
    Blotch {
        colour: Colour,
        size: f32,
    },
    /// A forked crack with a lit lower lip.
    Crack {
        light: Colour,
        dark: Colour,
    },
}

impl Motif {
    /// One random instance at `at`.
    pub fn marks(self, at: Point, random: &mut Random) -> Vec<Mark> {
        match self {
            Self::Tuft { colour, blades, height } => {
                tuft(at, blades, height, random).map(|blade| (blade, colour)).collect()
            }
            Self::Flower { petal, heart, shadow } => {
                let size = random.range(0.8, 1.1);
                let mut marks = vec![(Shape::ellipse(at + point(0.7, 1.8), 2.8, 2.0), shadow)];
                marks.extend(rosette(at, 5, 1.7 * size, 1.15 * size, random).map(|s| (s, petal)));
                marks.push((Shape::ellipse(at, 1.0, 1.0), heart));
                marks
            }
            Self::Clover { leaf, shadow } => {
                let mut marks = vec![(Shape::ellipse(at + point(0.6, 1.3), 3.4, 2.6), shadow)];
                marks.extend(rosette(at, 3, 1.9, 1.5, random).map(|s| (s, leaf)));
                marks
            }
            Self::Pebble { light, dark, shadow } => {
                let x = random.range(1.6, 3.2);
                let y = x * random.range(0.65, 0.85);
                vec![
                    (Shape::ellipse(at + point(0.7, 0.9), x + 0.4, y + 0.2), shadow),
                    (Shape::ellipse(at, x, y), dark),
                    (Shape::ellipse(at - point(0.4, 0.5), x * 0.75, y * 0.65), light),
                ]
            }
            Self::Scuff { light, dark } => {
                let half = point(random.range(2.5, 5.5), random.range(-0.8, 0.8));
                let bow = point(0.0, random.range(-1.8, 1.8));
                let line = |at: Point| Shape::stroke([at - half, at + bow, at + half], [0.2, 0.7, 0.2]);
                vec![(line(at + point(0.3, 1.2)), light), (line(at), dark)]
            }
            Self::Speck(colour) => {
                let size = random.range(0.6, 1.1);
                vec![(Shape::ellipse(at, size * 1.25, size), colour)]
            }
            Self::Ripple { light, dark } => {
                let half = point(random.range(7.0, 14.0), 0.0).turned(random.range(-0.3, -0.1));
                let bow = point(0.0, random.range(1.5, 3.0));
                let wave = |at: Point, colour: Colour| {
                    [-1.0, 1.0].map(|side: f32| {
                        let path = [at, at + (half * 0.5 + bow) * side, at + half * side];
                        (Shape::stroke(path, [1.0, 0.9, 0.1]), colour)
                    })
                };
                [wave(at + point(0.4, 1.7), dark), wave(at, light)].concat()
            }
            Self::Shard { light, dark, shadow } => {
                let (start, size) = (random.range(0.0, TAU), random.range(2.8, 6.5));
                let corners = std::array::from_fn(|i| {
                    let arm = UP.turned(start + (i as f32 + random.range(-0.3, 0.3)) * TAU / 5.0) * size;
                    at + point(arm.x, arm.y * 0.68)
                });
                [(point(1.3, 2.6), shadow), (point(0.3, 1.7), dark), (point(0.0, 0.0), light)]
                    .map(|(shift, colour)| (Shape::Pentagon(corners.map(|p| p + shift)), colour))
                    .to_vec()
            }
            Self::Leaf { colour, shadow } => {
                let half = UP.turned(random.range(0.0, TAU)) * random.range(2.2, 3.2);
                let leaf = |at: Point| Shape::stroke([at - half, at, at + half], [0.3, 1.5, 0.2]);
                vec![(leaf(at + point(0.6, 0.9)), shadow), (leaf(at), colour)]
            }
            Self::Blotch { colour, size } => (0..7)
                .map(|_| {
                    let arm = UP.turned(random.range(0.0, TAU)) * random.range(0.2, 1.0) * size;
                    let radius = size * random.range(0.22, 0.45);
                    (Shape::ellipse(at + point(arm.x, arm.y * 0.65), radius, radius * 0.75), colour)
                })
                .collect(),
            Self::Crack { light, dark } => {
                let pieces = crack(at, random);
                let lips = pieces.iter().map(|&piece| (hairline(piece, point(0.5, 1.1)), light));
                lips.chain(pieces.iter().map(|&piece| (hairline(piece, point(0.0, 0.0)), dark))).collect()
            }
        }
    }
}

fn tuft(at: Point, blades: u32, height: f32, random: &mut Random) -> impl Iterator<Item = Shape> {
    let lean = random.range(-0.25, 0.35);
    let height = height * random.range(0.8, 1.2);
    (0..blades).map(move |blade| {
        let side = blade as f32 - (blades - 1) as f32 / 2.0;
        let length = height * (1.0 - 0.16 * side.abs()) * random.range(0.8, 1.15);
        let root = at + point(side * 1.9, height / 2.0);
        let tip = root + UP.turned(lean + side * 0.5) * length;
        Shape::stroke([root, root + UP * (length * 0.55), tip], [0.75, 0.8, 0.15])
    })
}

/// The straight pieces of three crooked arms that meet at `at`, each with its radius.
fn crack(at: Point, random: &mut Random) -> Vec<(Point, Point, f32)> {
    let start = random.range(0.0, TAU);
    let mut pieces = Vec::new();
    for (turn, radii) in [(0.0, &[0.7, 0.55, 0.3][..]), (2.7, &[0.7, 0.4]), (4.5, &[0.4])] {
        let mut from = at;
        for &radius in radii {
            let to = from + UP.turned(start + turn + random.range(-0.6, 0.6)) * random.range(5.0, 10.0);
            pieces.push((from, to, radius));
            from = to;
        }
    }
    pieces
}

fn hairline((from, to, radius): (Point, Point, f32), shift: Point) -> Shape {
    Shape::stroke([from, (from + to) * 0.5, to].map(|p| p + shift), [radius, radius * 0.9, radius * 0.7])
}

/// `count` discs around `at`, squashed because the ground is seen at a slant.
fn rosette(at: Point, count: u32, reach: f32, radius: f32, random: &mut Random) -> impl Iterator<Item = Shape> {
    let start = random.range(0.0, TAU);
    (0..count).map(move |i| {
        let arm = UP.turned(start + TAU * i as f32 / count as f32) * reach;
        Shape::ellipse(at + point(arm.x, arm.y * 0.85), radius, radius * 0.9)
    })
}
