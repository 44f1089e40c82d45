//! Cliffs by the shapes of their border, and steps. The land beneath each is a ramp, which it must hide.

use glam::{Vec3, vec3};

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::{Face, Mesh};
use crate::palette::*;
use crate::random::Random;
use crate::shapes::*;

/// The height of `upland` in the pack.
const RISE: f32 = 1.5;
const VARIANTS: u32 = 3;

/// The colours of a rock at its foot and its brow.
type Rock = [Colour; 2];
const BROWN: Rock = [rgb(0x8e6c50), rgb(0xc49c6c)];
const RED_ROCK: Rock = [rgb(0xa85c38), rgb(0xe09c5c)];
const GREY: Rock = [rgb(0x74767f), rgb(0xaaa8a4)];

/// The name of each kind of cliff, the height of its foot, its rock, and what lies on top.
const KINDS: [(&str, f32, Rock, Colour); 8] = [
    ("cliff", 0.0, BROWN, rgb(0xb8a488)),
    ("cliff_turf", 0.0, BROWN, rgb(0xabc858)),
    ("cliff_autumn", 0.0, BROWN, rgb(0xcbbd5e)),
    ("cliff_snow", 0.0, BROWN, SNOW),
    ("mesa", 0.0, RED_ROCK, rgb(0xd9a36e)),
    ("butte", RISE, RED_ROCK, rgb(0xd9a36e)),
    ("crag", RISE, GREY, rgb(0xa5a29c)),
    ("crag_snow", RISE, GREY, SNOW),
];

/// The outline of a pillar at the ground, as x and z, anticlockwise from above.
type Plan = &'static [[f32; 2]];

/// The pillars of each shape, and where a fallen block lies.
const SHAPES: [(&str, &[Plan], [f32; 2]); 4] = [
    (
        "side",
        &[
            &[[-0.66, -0.62], [-0.68, 0.36], [-0.28, 0.6], [0.14, 0.4], [0.16, -0.62]],
            &[[-0.12, -0.62], [-0.1, 0.36], [0.26, 0.58], [0.68, 0.38], [0.66, -0.62]],
        ],
        [0.0, 0.5],
    ),
    (
        "corner_out",
        &[&[[-0.64, -0.64], [-0.66, 0.42], [-0.2, 0.56], [0.1, 0.3], [0.4, 0.22], [0.56, -0.25], [0.42, -0.66]]],
        [0.28, 0.32],
    ),
    (
        "corner_in",
        &[
            &[[-0.62, -0.62], [-0.62, 0.64], [0.2, 0.7], [0.5, 0.42], [0.2, -0.05]],
            &[[-0.66, -0.62], [-0.15, 0.1], [0.42, 0.48], [0.7, 0.2], [0.64, -0.62]],
        ],
        [0.5, 0.5],
    ),
    (
        "diagonal",
        &[
            &[[-0.64, -0.64], [-0.66, 0.4], [0.0, 0.4], [0.4, 0.0], [0.4, -0.66]],
            &[[0.64, 0.64], [0.66, -0.4], [0.0, -0.4], [-0.4, 0.0], [-0.4, 0.66]],
        ],
        [0.4, -0.4],
    ),
];

pub fn add(file: &mut Glb) {
    for (number, (shape, plans, [x, z])) in (0..).zip(SHAPES) {
        for variant in 1..=VARIANTS {
            let random = &mut Random::new(number * VARIANTS + variant);
            let pillars: Mesh = plans.iter().map(|plan| pillar(plan, random)).sum();
            let rocks = pillars + fallen_block(random).at(x, 0.0, z);
            for (kind, foot, rock, top) in KINDS {
                let [faces, tops] = painted(&rocks, rock, top).map(|part| part.at(0.0, foot, 0.0));
                file.add_parts(&format!("{kind}_{variant}_{shape}"), &[&faces, &tops]);
            }
        }
    }
    let stairs = stairs();
    file.add("steps", &stairs.clone().topped(0.9, rgb(0xd0c4aa)));
    file.add("steps_snow", &stairs.topped(0.9, SNOW));
}

/// The faces of the rock, and its tops.
fn painted(rocks: &Mesh, [foot, brow]: Rock, top: Colour) -> [Mesh; 2] {
    let is_top = |face: &Face| face.normal().y > 0.6 && (face.middle().y > 1.2 || top == SNOW);
    let faces = rocks.clone().without(is_top).painted(|_, corner| foot.mix(brow, corner.at.y / RISE));
    [faces, rocks.clone().without(|face| !is_top(face)).painted(|_, _| top)]
}

/// It bulges at half its height, and its top lies just over the upland.
fn pillar(plan: Plan, random: &mut Random) -> Mesh {
    let points: Vec<Vec3> =
        plan.iter().map(|&[x, z]| vec3(x + random.spread(0.04), 0.0, z + random.spread(0.04))).collect();
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let height = RISE + random.range(0.04, 0.14);
    let mut ring = |y: f32, [low, high]: [f32; 2], wobble: f32| -> Vec<Vec3> {
        // Corners against the upland stay where they are, or a crack would open there.
        let mut scale = |point: Vec3| if point.min_element() < -0.55 { 1.0 } else { random.range(low, high) };
        let flat: Vec<_> = points.iter().map(|&point| middle + (point - middle) * scale(point)).collect();
        flat.iter().map(|point| point.with_y(y + random.spread(wobble))).collect()
    };
    let rings = [ring(-1.2, [1.05, 1.2], 0.0), ring(0.85, [0.88, 1.1], 0.3), ring(height, [0.72, 0.95], 0.035)];
    (sleeve(&rings, STONE) + polygon(&rings[2], STONE)).faceted()
}

fn fallen_block(random: &mut Random) -> Mesh {
    let rings = [circle(0.42, -0.7, 5), circle(random.range(0.16, 0.22), random.range(0.25, 0.7), 5)];
    loft(&rings, STONE).bottomless().jittered([0.04, 0.06, 0.04], 1).turned(random.spread(180.0))
}

/// They climb to the north, just over the ramp.
fn stairs() -> Mesh {
    const STEPS: u32 = 9;
    let step = |i: u32| {
        let top = RISE * (i + 1) as f32 / STEPS as f32 + 0.03;
        let front = 0.56 - i as f32 / STEPS as f32;
        let tread = block(1.04, top + 0.8, 0.2, rgb(0xa89880)).at(0.0, -0.8, front - 0.1);
        tread.bottomless().shaded(0.75, top - 0.6, top)
    };
    (0..STEPS).map(step).sum()
}
