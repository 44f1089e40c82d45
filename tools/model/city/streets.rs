//! What lies between the houses: the town wall, quays, bridges, gardens and stalls.

use crate::border::add_border;
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::island::boat;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{bevelled, block, extrusion, lathe, lump, prism, roof};

/// The heights of the pack's water, and of its bed.
const SURFACE: f32 = -0.2;
const BED: f32 = -0.7;
const PAVING: Colour = rgb(0xc4bbab);
const WALL_HEIGHT: f32 = 1.7;

pub fn add(glb: &mut Glb) {
    // A wall joins the middles of two sides of its cell. A corner cuts off the north-west.
    for (name, piece) in [("wall", wall as fn(f32) -> Mesh), ("gate", gate)] {
        let corner = piece(0.85).turned(-45.0).at(-0.25, 0.0, -0.25);
        glb.add(&format!("{name}_side"), &piece(1.0));
        glb.add(&format!("{name}_diagonal"), &corner.clone().around(2));
        glb.add(&format!("{name}_corner"), &corner);
    }
    glb.add("tower", &tower());

    let bed = block(1.0, 0.1, 1.0, WATER).at(0.0, BED - 0.1, 0.0).bottomless();
    let quay = |width: f32| block(width, -BED, 0.3, STONE_PALE).at(0.0, BED, 0.35).bottomless().shaded(0.6, BED, 0.0);
    add_border(glb, "quay", &bed, &quay(1.0), &quay(0.3).at(0.35, 0.0, 0.0));

    // Each is named for the sides that have a parapet.
    for (name, turns) in [("mid", &[][..]), ("n", &[0]), ("ne", &[0, 1]), ("ns", &[0, 2]), ("nes", &[0, 1, 2])] {
        glb.add(&format!("bridge_{name}"), &bridge(turns, PAVING, STONE_PALE));
        glb.add(&format!("pier_{name}"), &bridge(turns, PLANK, BARK));
    }

    glb.add("garden", &garden());
    glb.add("patch", &patch());
    glb.add("stall_red", &stall(RED));
    glb.add("stall_blue", &stall(SLATE_LIGHT));
    glb.add("fountain", &fountain());
    glb.add("boat", &boat());
}

/// From west to east, with battlements on both sides.
fn battlements(length: f32) -> Mesh {
    let merlon = block(0.24, 0.2, 0.1, STONE_LIGHT.lit(1.08)).at(length / 4.0, WALL_HEIGHT, 0.17).bottomless();
    merlon.paired().around(2)
}

fn wall(length: f32) -> Mesh {
    let body = block(length, WALL_HEIGHT + 0.6, 0.44, STONE_LIGHT).at(0.0, -0.6, 0.0).bottomless();
    body.shaded(0.75, -0.6, WALL_HEIGHT).topped(0.5, WOOD) + battlements(length)
}

/// It has no jambs, so that gates side by side span a street of any width.
fn gate(length: f32) -> Mesh {
    block(length, 0.45, 0.44, STONE_LIGHT).at(0.0, WALL_HEIGHT - 0.45, 0.0).topped(0.5, WOOD) + battlements(length)
}

fn tower() -> Mesh {
    let shaft = lathe(&[[0.52, -0.6], [0.47, 2.1], [0.56, 2.25], [0.56, 2.6]], 8, STONE_LIGHT).mottled(0.04, 1);
    shaft.shaded(0.75, -0.6, 2.0) + lathe(&[[0.0, 2.6], [0.66, 2.58], [0.0, 3.7]], 8, TILE)
}

/// It stands on the water's surface. `turns` are the quarter turns from the north to each side that has a parapet.
fn bridge(turns: &[u32], deck: Colour, trim: Colour) -> Mesh {
    let slab = block(1.0, 0.1, 1.0, trim.lit(0.85)).at(0.0, -0.09, 0.0).topped(0.5, deck);
    let side = block(1.0, 0.2, 0.09, trim).at(0.0, 0.0, -0.455) + block(0.18, 0.98, 0.16, trim).at(0.0, BED, -0.45);
    let sides: Mesh = turns.iter().map(|&turn| side.clone().turned(90.0 * turn as f32)).sum();
    (slab + sides).bottomless().at(0.0, -SURFACE, 0.0)
}

fn patch() -> Mesh {
    let row = |i: i32| extrusion(&[[-0.08, 0.0], [0.08, 0.0], [0.0, 0.14]], 0.66, FERN).at(0.24 * i as f32, 0.03, 0.0);
    (block(0.82, 0.04, 0.82, SOIL) + (-1..=1).map(row).sum()).bottomless()
}

fn garden() -> Mesh {
    let hedge = bevelled(1.65, 0.3, 0.2, 0.04, LEAF).at(0.1, 0.0, 0.83).bottomless().shaded(0.75, 0.0, 0.3);
    let tree = prism(0.06, 0.6, 4, BARK) + lump([0.45, 0.42, 0.45], 6, 3, 1, LEAF_LIGHT).at(0.0, 0.9, 0.0);
    hedge.around(4) + patch().scaled(0.8, 1.0, 1.6).at(-0.33, 0.0, 0.0) + tree.at(0.36, 0.0, -0.3)
}

fn stall(stripes: Colour) -> Mesh {
    let stripe =
        |i: i32| roof(0.74, 0.18, 0.16, 0.02, if i % 2 == 0 { stripes } else { LINEN }).at(0.0, 0.85, 0.16 * i as f32);
    let pole = block(0.035, 0.88, 0.035, BARK).at(0.31, 0.0, 0.31).bottomless();
    let fruit = |x: f32, colour| lathe(&[[0.13, 0.34], [0.0, 0.45]], 5, colour).at(x, 0.0, 0.14);
    let counter =
        block(0.62, 0.34, 0.34, WOOD).at(0.0, 0.0, 0.14).bottomless() + fruit(-0.15, ORANGE) + fruit(0.15, FERN);
    (-2..=2).map(stripe).sum::<Mesh>().turned(90.0) + pole.around(4) + counter
}

fn fountain() -> Mesh {
    let basin = lathe(&[[0.48, 0.0], [0.48, 0.2], [0.4, 0.2], [0.4, 0.14]], 8, MARBLE);
    let stem = lathe(&[[0.09, 0.14], [0.05, 0.45], [0.22, 0.55], [0.18, 0.55]], 6, MARBLE);
    basin
        + stem
        + lathe(&[[0.4, 0.14], [0.0, 0.14]], 8, WATER)
        + lathe(&[[0.18, 0.55], [0.03, 0.56], [0.0, 0.8]], 6, GLASS)
}
