//! Cliffs by the shapes of their border, and steps. The land beneath each is a ramp, which it must hide.

use glam::{Vec3, vec3};

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::random::Random;
use crate::shapes::*;

/// The height of `upland` in the pack.
const RISE: f32 = 1.5;
const VARIANTS: u32 = 3;

/// The colours of a rock at its foot and its brow.
type Rock = [Colour; 2];
const BROWN: Rock = [rgb(0x86705e), rgb(0xb79f82)];
const RED_ROCK: Rock = [rgb(0xa85c38), rgb(0xe09c5c)];
const GREY: Rock = [rgb(0x74767f), rgb(0xaaa8a4)];

/// The name of each kind of cliff, the height of its foot, its rock, and what lies on top.
const KINDS: [(&str, f32, Rock, Colour); 8] = [
    ("cliff", 0.0, [rgb(0x7c736c), rgb(0xa99e90)], rgb(0x9f9b93)),
    ("cliff_turf", 0.0, BROWN, rgb(0xabc858)),
    ("cliff_autumn", 0.0, BROWN, rgb(0xcbbd5e)),
    ("cliff_snow", 0.0, BROWN, SNOW),
    ("mesa", 0.0, RED_ROCK, rgb(0xd9a36e)),
    ("butte", RISE, RED_ROCK, rgb(0xd9a36e)),
    ("crag", RISE, GREY, rgb(0x9f9b93)),
    ("crag_snow", RISE, GREY, SNOW),
];

/// Points on the ground, as x and z.
type Places = &'static [[f32; 2]];

/// Each shape's outline, anticlockwise from above, and where two fallen blocks lie.
const SHAPES: [(&str, Places, Places); 4] = [
    (
        "side",
        &[[-0.7, -0.7], [-0.74, 0.22], [-0.28, 0.46], [0.28, 0.46], [0.74, 0.22], [0.7, -0.7]],
        &[[-0.15, 0.42], [0.4, 0.42]],
    ),
    (
        "corner_out",
        &[[-0.7, -0.7], [-0.7, 0.34], [-0.12, 0.42], [0.22, 0.22], [0.42, -0.12], [0.34, -0.7]],
        &[[0.24, 0.24], [-0.3, 0.42]],
    ),
    (
        "corner_in",
        &[[-0.7, -0.7], [-0.7, 0.72], [0.12, 0.74], [0.42, 0.42], [0.74, 0.12], [0.72, -0.7]],
        &[[0.42, 0.42], [0.6, 0.3]],
    ),
    (
        "diagonal",
        &[[-0.7, -0.7], [-0.72, 0.3], [-0.3, 0.72], [0.7, 0.7], [0.72, -0.3], [0.3, -0.72]],
        &[[0.42, -0.42], [-0.42, 0.42]],
    ),
];

pub fn add(file: &mut Glb) {
    for (number, (shape, outline, fallen)) in (0..).zip(SHAPES) {
        for variant in 1..=VARIANTS {
            let random = &mut Random::new(number * VARIANTS + variant);
            let rings = rings(outline, random);
            let cap = sleeve(&rings[2..], STONE) + polygon(&rings[3], STONE);
            let blocks: Mesh = fallen
                .iter()
                .zip([(5, 0.85), (4, 0.4)])
                .map(|(&[x, z], (sides, height))| fallen_block(sides, height, random).at(x, 0.0, z))
                .sum();
            for (kind, foot, [dark, light], top) in KINDS {
                let face = sleeve(&rings[..2], dark.mix(light, 0.4)) + sleeve(&rings[1..3], light);
                let rock = (face + blocks.clone().painted(|_, _| dark.mix(light, 0.7))).shaded(0.85, 0.0, 1.0);
                let parts = [rock, cap.clone().painted(|_, _| top)].map(|part| part.at(0.0, foot, 0.0));
                file.add_parts(&format!("{kind}_{variant}_{shape}"), &parts.each_ref());
            }
        }
    }
    let stairs = stairs();
    file.add("steps", &stairs.clone().topped(0.9, rgb(0xd0c4aa)));
    file.add("steps_snow", &stairs.topped(0.9, SNOW));
}

/// Deep in the land, at a ledge, at the lip of the turf, and just over the upland.
fn rings(outline: Places, random: &mut Random) -> [Vec<Vec3>; 4] {
    // Each has a height, how far that strays, and the least and the most that it juts out.
    let levels = [
        (-1.2, 0.0, [0.1, 0.3]),
        (0.7, 0.28, [-0.14, 0.14]),
        (RISE - 0.2, 0.1, [-0.08, 0.1]),
        (RISE + 0.04, 0.02, [-0.2, -0.12]),
    ];
    levels.map(|(y, stray, [least, most])| {
        let point = |&[x, z]: &[f32; 2]| {
            let flat = vec3(x, 0.0, z);
            let out = (flat + vec3(0.2, 0.0, 0.2)).normalize();
            let sideways = out.cross(Vec3::Y) * random.spread(stray * 0.6);
            flat + out * random.range(least, most) + sideways + Vec3::Y * (y + random.spread(stray))
        };
        outline.iter().map(point).collect()
    })
}

fn fallen_block(sides: u32, height: f32, random: &mut Random) -> Mesh {
    let top = circle(random.range(0.18, 0.26), height * random.range(0.45, 1.0), sides);
    let rock = loft(&[circle(0.52, -0.7, sides), top], STONE).bottomless().jittered([0.05, 0.07, 0.05], 1);
    rock.pitched(8.0).turned(random.spread(180.0))
}

/// They climb to the north, just over the ramp.
fn stairs() -> Mesh {
    const STEPS: u32 = 9;
    let step = |i: u32| {
        let top = RISE * (i + 1) as f32 / STEPS as f32 + 0.03;
        let front = 0.56 - i as f32 / STEPS as f32;
        let tread = block(1.04, top + 0.8, 0.2, rgb(0xb8ab94)).at(0.0, -0.8, front - 0.1);
        tread.bottomless().shaded(0.75, top - 0.6, top)
    };
    (0..STEPS).map(step).sum()
}
