//! What stands in a village's square, its lanes and its churchyard.

use glam::vec3;

use super::joinery::*;
use super::winter::add_with_snow;
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

pub fn add(file: &mut Glb) {
    add_fountain(file);
    add_with_snow(file, "stall_1", stall(TILE, [RED, LEAF_PALE, GOLD]));
    add_with_snow(file, "stall_2", stall(BLUE_PAINT, [STRAW_LIGHT, PLANK, PLASTER]));
    add_with_snow(file, "stall_3", stall(GREEN_PAINT, [ORANGE, VIOLET, RED]));
    add_with_snow(file, "lamp", lamp());
    add_with_snow(file, "signpost", signpost());
    let plot = bevelled(0.34, 0.16, 0.55, 0.06, GRASS_DARK).at(0.0, -0.1, 0.1).bottomless();
    let lines: Mesh =
        [0.3, 0.24].map(|y| decal(&strip([-0.08, y], [0.08, y], 0.02), 0.04, STONE_DARK)).into_iter().sum();
    let headstone = extrusion(&arch(0.32, 0.55), 0.08, STONE_LIGHT).at(0.0, -0.1, 0.0) + lines;
    let cross = block(0.09, 0.6, 0.08, STONE_PALE) + block(0.32, 0.09, 0.07, STONE_PALE).at(0.0, 0.37, 0.0);
    let base = bevelled(0.26, 0.2, 0.2, 0.04, STONE_LIGHT).at(0.0, -0.1, 0.0);
    add_with_snow(file, "grave_1", headstone.rolled(4.0).at(0.0, 0.0, -0.2) + plot.clone());
    add_with_snow(file, "grave_2", (cross + base).at(0.0, 0.0, -0.2) + plot);
}

fn add_fountain(file: &mut Glb) {
    let basin =
        [[0.97, -0.3], [0.97, 0.06], [0.88, 0.06], [0.88, 0.26], [0.93, 0.28], [0.91, 0.35], [0.76, 0.35], [0.75, 0.2]];
    let stem = [[0.24, 0.2], [0.11, 0.42], [0.09, 0.72], [0.4, 0.88], [0.42, 0.95], [0.35, 0.95], [0.33, 0.9]];
    let spout = [[0.08, 0.9], [0.05, 1.15], [0.13, 1.24], [0.0, 1.27]];
    let stone = (lathe(&basin, 12, STONE_LIGHT) + lathe(&stem, 8, STONE_LIGHT) + lathe(&spout, 6, STONE_LIGHT))
        .mottled(0.06, 1);
    let pools = |colour: Colour| {
        lathe(&[[0.77, 0.25], [0.0, 0.25]], 12, colour)
            .painted(|_, corner| ICE.mix(colour, corner.at.with_y(0.0).length() + 0.2))
            + polygon(&circle(0.35, 0.92, 8), colour.mix(ICE, 0.5))
    };
    let spray = rgb(0xd9f2f8);
    let fall = tube(
        &[([0.0, 0.95, 0.36], 0.02), ([0.0, 0.92, 0.48], 0.025), ([0.0, 0.65, 0.57], 0.022), ([0.0, 0.24, 0.6], 0.015)],
        3,
        spray,
    ) + polygon(&circle(0.08, 0.258, 6), spray).at(0.0, 0.0, 0.6);
    let jet = tube(
        &[([0.0, 1.25, 0.0], 0.018), ([0.0, 1.48, 0.08], 0.022), ([0.0, 1.38, 0.19], 0.02), ([0.0, 0.92, 0.26], 0.01)],
        3,
        spray,
    );
    let water = pools(WATER) + (fall.around(4).turned(45.0) + jet.around(4)).glowing();
    file.add("fountain", &(stone.clone().topped(0.9, STONE_PALE) + water));
    file.add("fountain_snow", &(stone.topped(0.5, SNOW) + pools(ICE)));
}

fn stall(stripe: Colour, wares: [Colour; 3]) -> Mesh {
    let counter = block(0.9, 0.5, 0.42, WOOD).at(0.0, -0.12, 0.14).shaded(0.7, -0.1, 0.4)
        + block(0.98, 0.04, 0.5, PLANK).at(0.0, 0.38, 0.14);
    let posts = beam([0.45, -0.1, 0.35], [0.45, 1.02, 0.35], 0.05, BARK)
        + beam([0.45, -0.1, -0.35], [0.45, 1.02, -0.35], 0.05, BARK);
    let band = |i: u32| {
        let [left, right] = [i, i + 1].map(|i| i as f32 * 0.16 - 0.56);
        let colour = if i.is_multiple_of(2) { stripe } else { LINEN };
        let rows = [(0.9, 0.49), (0.98, 0.48), (1.16, 0.2), (1.24, 0.0)]
            .map(|(y, z)| vec![vec3(left, y, z), vec3(right, y, z)]);
        sheet(&rows, colour) + polygon(&[rows[0][0], vec3(left + 0.08, 0.85, 0.49), rows[0][1]], colour)
    };
    let heap = |(x, colour): (f32, Colour)| {
        let fruit = lathe(&[[0.04, 0.0], [0.062, 0.05], [0.0, 0.1]], 4, colour);
        let tray = block(0.26, 0.05, 0.3, BARK).bottomless();
        (tray + fruit.clone().at(0.0, 0.04, 0.07).around(3) + fruit.at(0.0, 0.1, 0.0)).at(x, 0.42, 0.18)
    };
    let awning = (0..7).map(band).sum::<Mesh>().around(2).two_sided();
    counter + posts.paired() + awning + [-0.3, 0.0, 0.3].into_iter().zip(wares).map(heap).sum()
}

fn lamp() -> Mesh {
    let post =
        lathe(&[[0.1, -0.15], [0.09, 0.08], [0.04, 0.18], [0.025, 1.1], [0.07, 1.16], [0.0, 1.16]], 6, IRON.lit(1.3));
    post + lantern().sized(1.6).at(0.0, 1.47, 0.0)
}

fn signpost() -> Mesh {
    let arrow = extrusion(&[[-0.16, 0.0], [0.26, 0.0], [0.36, 0.075], [0.26, 0.15], [-0.16, 0.15]], 0.03, PLANK)
        + decal(&strip([-0.08, 0.075], [0.22, 0.075], 0.025), 0.015, TIMBER);
    let arrow = arrow.at(0.0, 0.0, 0.05);
    bevelled(0.07, 1.15, 0.07, 0.02, BARK).at(0.0, -0.15, 0.0)
        + arrow.clone().rolled(-5.0).at(0.0, 0.76, 0.0)
        + arrow.scaled(-1.0, 1.0, 1.0).turned(-20.0).at(0.0, 0.55, 0.0)
}
