//! Built walls and the kerbs of pools. A wall fills its cell, as its collider does, and has a face on each side
//! that has floor at both ends.

use super::colours::*;
use crate::border::add_border;
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::random::Random;
use crate::shapes::{bevelled, block, panel, polygon};

/// The width of the stones along the top of a wall.
const COPING: f32 = 0.3;
const PLINTH: f32 = 0.16;
const JOINT: f32 = 0.012;

struct Style {
    stone: Colour,
    mortar: Colour,
    /// Of the coping, the plinth and the posts.
    trim: Colour,
    courses: u32,
    has_frieze: bool,
}

const HALL: Style = Style { stone: rgb(0x85869e), mortar: MORTAR, trim: rgb(0xb0b0c0), courses: 5, has_frieze: false };
const TEMPLE: Style =
    Style { stone: rgb(0xc7a36b), mortar: rgb(0x8c6b47), trim: rgb(0xe6d3ab), courses: 3, has_frieze: true };

pub fn add(glb: &mut Glb) {
    for (name, style) in [("hall", HALL), ("temple", TEMPLE)] {
        let core =
            block(1.0, ROCK_HEIGHT + 0.1, 1.0, style.mortar).at(0.0, -0.1, 0.0).bottomless().topped(0.5, BEDROCK);
        let south = face(&style, 1);
        let corner = post(&style).at(0.41, 0.0, 0.41);
        add_border(glb, name, &core, &south, &corner);
        for variant in 2..=3 {
            glb.add(&format!("{name}_side_{variant}"), &(core.clone() + face(&style, variant)));
        }
        glb.add(&format!("{name}_pier"), &(core.topped(0.5, style.stone) + (south + corner).around(4)));
    }
    let bed = block(1.0, 0.1, 1.0, BED).at(0.0, BED_HEIGHT - 0.1, 0.0).bottomless();
    let kerbstone = |x: f32| bevelled(0.5, 0.7, 0.22, 0.025, ASHLAR).at(x, -0.63, 0.39);
    let kerb = (kerbstone(-0.25) + kerbstone(0.25)).bottomless().mottled(0.04, 1).shaded(0.6, -0.5, 0.0);
    let corner = bevelled(0.3, 0.76, 0.3, 0.035, ASHLAR).at(0.38, -0.63, 0.38).bottomless().shaded(0.6, -0.5, 0.0);
    add_border(glb, "kerb", &bed, &kerb, &corner);
}

/// The stones of a wall that looks south. They stand a little proud of the cell.
fn face(style: &Style, seed: u32) -> Mesh {
    let mut random = Random::new(seed);
    let eaves = ROCK_HEIGHT - 0.06;
    let top = if style.has_frieze { eaves - 0.3 } else { eaves };
    let height = (top - PLINTH) / style.courses as f32;
    let mut mesh = stone([-0.5, 0.5], [-0.05, PLINTH], 0.05, style.trim.lit(0.8));
    for course in 0..style.courses {
        let y = PLINTH + height * course as f32;
        let rows = [y + JOINT, y + height - JOINT];
        let mut lay = |ends: [f32; 2]| stone(ends, rows, 0.02, style.stone.lit(1.0 + random.spread(0.11)));
        if course.is_multiple_of(2) {
            mesh += lay([-0.5 + JOINT, -JOINT]) + lay([JOINT, 0.5 - JOINT]);
        } else {
            // The halves at the ends are one stone with those of the next cells, so they have one colour.
            mesh += lay([-0.25 + JOINT, 0.25 - JOINT]) + stone([0.25 + JOINT, 0.5], rows, 0.02, style.stone).paired();
        }
    }
    if style.has_frieze {
        let lozenge = polygon(&[[0.0, -0.08, 0.0], [0.1, 0.0, 0.0], [0.0, 0.08, 0.0], [-0.1, 0.0, 0.0]], BRASS);
        mesh += stone([-0.5, 0.5], [top, top + 0.05], 0.035, BRASS) + panel(1.0, 0.25, TEAL).at(0.0, top + 0.05, 0.51);
        mesh += lozenge.at(0.25, top + 0.17, 0.522).paired();
    }
    let coping = |x: f32| block(0.5, 0.14, COPING, style.trim.lit(1.0 + random.spread(0.05))).at(x, eaves, 0.4);
    mesh.shaded(0.82, 0.0, 0.9) + [-0.25, 0.25].map(coping).into_iter().sum()
}

/// The front and the sloping top of a stone in the south face.
fn stone([left, right]: [f32; 2], [bottom, top]: [f32; 2], proud: f32, colour: Colour) -> Mesh {
    let (z, brow) = (0.5 + proud, top - proud);
    polygon(&[[left, bottom, z], [right, bottom, z], [right, brow, z], [left, brow, z]], colour)
        + polygon(&[[left, brow, z], [right, brow, z], [right, top, 0.5], [left, top, 0.5]], colour.lit(1.08))
}

/// It hides the ends of the stones where two faces meet.
fn post(style: &Style) -> Mesh {
    let shaft = block(0.3, ROCK_HEIGHT, 0.3, style.trim.lit(0.88)).at(0.0, -0.05, 0.0).bottomless();
    shaft.shaded(0.8, 0.0, 0.9) + bevelled(0.38, 0.26, 0.38, 0.04, style.trim).at(0.0, ROCK_HEIGHT - 0.1, 0.0)
}
