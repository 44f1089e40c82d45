//! Fences, sheep and the other things of a farm.

use super::joinery::{disc, strip};
use super::winter::add_with_snow;
use crate::colour::rgb;
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

pub fn add(file: &mut Glb) {
    add_with_snow(file, "fence", post(0.52) + rails().around(2));
    add_with_snow(file, "fence_corner", post(0.58) + rails() + rails().turned(90.0));
    add_with_snow(file, "gate", gate());
    add_with_snow(file, "cart", cart());
    add_with_snow(file, "scarecrow", scarecrow());
    add_with_snow(file, "beehive", beehive());
    file.add("sheep_1", &sheep(-10.0, 1));
    file.add("sheep_2", &sheep(60.0, 2));
}

fn post(height: f32) -> Mesh {
    bevelled(0.1, height + 0.2, 0.1, 0.025, WOOD).at(0.0, -0.2, 0.0).bottomless().shaded(0.7, -0.2, height)
}

/// From the middle of the cell to its east side.
fn rails() -> Mesh {
    let rail = |y| extrusion(&strip([0.0, y], [0.5, y], 0.065), 0.04, PLANK).without(|face| face.normal().x < -0.9);
    rail(0.19) + rail(0.38)
}

/// It stands open, since a walker can pass.
fn gate() -> Mesh {
    let bars = [
        [[0.0, 0.14], [0.4, 0.14]],
        [[0.0, 0.46], [0.4, 0.46]],
        [[0.38, 0.08], [0.38, 0.52]],
        [[0.02, 0.14], [0.38, 0.46]],
    ];
    let bar =
        |(i, [from, to]): (usize, [[f32; 2]; 2])| extrusion(&strip(from, to, 0.05), 0.04 - 0.005 * i as f32, PLASTER);
    let leaf: Mesh = bars.into_iter().enumerate().map(bar).sum();
    (post(0.66) + leaf.turned(-65.0)).at(-0.46, 0.0, 0.0).paired()
}

fn cart() -> Mesh {
    let rim = lathe(&[[0.19, -0.02], [0.24, -0.02], [0.24, 0.02], [0.19, 0.02], [0.19, -0.02]], 8, TIMBER);
    let spokes = beam([-0.2, 0.0, 0.0], [0.2, 0.0, 0.0], 0.028, PLANK).around(3);
    let wheel = (rim + spokes).pitched(90.0).at(0.0, 0.22, 0.3);
    let bed = loft(&[rectangle(0.66, 0.24, 0.44), rectangle(0.76, 0.48, 0.54)], WOOD).shaded(0.75, 0.2, 0.5);
    let hay = lump([0.39, 0.25, 0.28], 7, 3, 4, STRAW_LIGHT).mottled(0.06, 1).at(0.0, 0.52, 0.0);
    let shaft = |z| beam([0.25, 0.27, z], [0.68, 0.0, z], 0.04, BARK);
    (wheel.around(2) + bed + hay + shaft(0.18) + shaft(-0.18)).at(-0.12, 0.0, 0.0)
}

fn scarecrow() -> Mesh {
    let coat = loft(&[rectangle(0.32, 0.35, 0.16), rectangle(0.22, 0.74, 0.12)], SLATE);
    let arm = beam([0.08, 0.68, 0.0], [0.32, 0.66, 0.0], 0.1, SLATE)
        + tube(&[([0.3, 0.66, 0.0], 0.02), ([0.43, 0.64, 0.0], 0.07)], 4, STRAW_LIGHT);
    let eye = extrusion(&disc(0.016, 4), 0.03, TAR).at(0.04, 0.85, 0.085);
    let hat = lathe(&[[0.0, 0.0], [0.21, -0.01], [0.1, 0.04], [0.07, 0.14], [0.0, 0.15]], 7, STRAW).rolled(8.0);
    beam([0.0, -0.15, 0.0], [0.0, 0.4, 0.0], 0.05, BARK)
        + coat
        + (arm + eye).paired()
        + panel(0.08, 0.08, TILE).rolled(15.0).at(0.04, 0.42, 0.083)
        + lump([0.1, 0.11, 0.1], 6, 2, 1, SAPWOOD).at(0.0, 0.83, 0.0)
        + hat.at(0.0, 0.9, 0.0)
}

fn beehive() -> Mesh {
    let coils =
        [[0.17, 0.0], [0.2, 0.05], [0.17, 0.1], [0.185, 0.15], [0.14, 0.2], [0.145, 0.25], [0.08, 0.32], [0.0, 0.35]];
    let leg = beam([0.16, -0.1, 0.16], [0.13, 0.2, 0.13], 0.05, BARK);
    let hole = extrusion(&disc(0.04, 6), 0.04, TAR).at(0.0, 0.05, 0.17);
    leg.around(4)
        + block(0.44, 0.04, 0.44, WOOD).at(0.0, 0.19, 0.0)
        + (lathe(&coils, 8, STRAW_LIGHT) + hole).at(0.0, 0.23, 0.0)
}

/// Its head hangs by `droop` degrees.
fn sheep(droop: f32, seed: u32) -> Mesh {
    let (wool, skin) = (rgb(0xfffaf0), rgb(0x4a4650));
    let fleece = lump([0.2, 0.18, 0.28], 8, 4, seed, wool).at(0.0, 0.32, 0.0).shaded(0.85, 0.15, 0.4).smooth();
    let leg = |z| beam([0.09, -0.06, z], [0.09, 0.22, z], 0.05, skin).bottomless();
    let ear = tube(&[([0.05, 0.05, 0.1], 0.028), ([0.16, 0.02, 0.09], 0.012)], 3, skin);
    let eye = block(0.02, 0.022, 0.022, wool).at(0.06, 0.02, 0.15);
    let head = tube(&[([0.0, 0.0, 0.0], 0.06), ([0.0, 0.02, 0.12], 0.08), ([0.0, -0.03, 0.25], 0.04)], 6, skin)
        + (ear + eye).paired()
        + lump([0.07, 0.05, 0.07], 5, 1, seed, wool).at(0.0, 0.09, 0.09);
    fleece
        + (leg(0.14) + leg(-0.14)).paired()
        + head.pitched(droop).at(0.0, 0.37 - droop * 0.0015, 0.2)
        + lump([0.04, 0.06, 0.04], 4, 1, seed, wool).at(0.0, 0.34, -0.29)
}
