//! The inn, the barn, the chapel and the windmill.

use super::joinery::*;
use super::roofs::*;
use super::winter::add_with_snow;
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

pub fn add(file: &mut Glb) {
    add_with_snow(file, "inn", inn());
    add_with_snow(file, "barn", barn());
    add_with_snow(file, "chapel", chapel());
    add_with_snow(file, "windmill", windmill());
}

fn inn() -> Mesh {
    let style = Style::timbered(TILE, BARK, RED_PAINT);
    let below = ground_floor([3.45, 1.2, 1.45], ["W D W", "w", "w", "w"], Style { wall: MASONRY, ..style });
    let oriel =
        storey([1.2, 0.9, 0.3], [">w<", "", "", ""], style) + block(1.28, 0.07, 0.38, style.frame).at(0.0, -0.07, 0.0);
    let above = storey([3.6, 0.9, 1.62], [">w  w<", "><", ">w<", "><"], style) + oriel.at(0.0, 0.0, 0.85);
    let top = long_attic([3.6, 1.05, 1.62], style)
        + cross_gable([1.2, 0.85, 0.9], style).at(0.0, 0.0, 0.55)
        + chimney(0.95).at(1.25, 0.55, -0.12).paired();
    let tankard = decal(&strip([0.0, 0.05], [0.0, 0.19], 0.11), 0.015, GOLD)
        + decal(&strip([0.0, 0.19], [0.0, 0.23], 0.13), 0.015, LINEN);
    let board = block(0.28, 0.28, 0.03, GREEN_PAINT)
        + tankard.around(2)
        + beam([-0.25, 0.3, 0.0], [0.17, 0.3, 0.0], 0.03, IRON);
    below
        + block(3.68, 0.08, 1.7, style.frame).at(0.0, 1.17, 0.0)
        + above.at(0.0, 1.25, 0.0)
        + top.at(0.0, 2.15, 0.0)
        + board.turned(90.0).at(0.55, 0.85, 0.97)
        + lantern().at(-0.45, 1.17, 0.8)
}

fn barn() -> Mesh {
    let style = Style { wall: RED_PAINT, frame: PLASTER, roof: BARK.lit(1.15), door: RED_PAINT, shutters: PLASTER };
    let corners = [[0.0, 0.04], [0.52, 0.04], [0.52, 1.1], [0.0, 1.1]];
    let brace =
        |(i, [from, to]): (usize, [usize; 2])| batten(corners[from], corners[to], 0.056 + 0.003 * i as f32, PLASTER);
    let braces: Mesh = [[0, 2], [1, 3], [0, 1], [3, 2], [1, 2], [0, 3]].into_iter().enumerate().map(brace).sum();
    let doors = plate(&strip([0.0, 0.0], [0.0, 1.1], 1.04), 0.05, BRICK.lit(0.9)) + braces.paired();
    let hatch = plate(&strip([0.0, 0.0], [0.0, 0.42], 0.44), 0.05, PLASTER)
        + decal(&strip([0.0, 0.04], [0.0, 0.38], 0.36), 0.05, TAR)
        + lump([0.17, 0.11, 0.1], 5, 2, 1, STRAW_LIGHT).at(0.0, 0.09, 0.06)
        + beam([0.0, 0.6, 0.0], [0.0, 0.6, 0.32], 0.06, TIMBER);
    let boards = on_all_sides(3.6, 1.55, |_, width| {
        courses(width, 0.2, 0).map(|[x, _]| decal(&strip([x, 0.0], [x, 1.35], 0.016), 0.0, BRICK.lit(0.8))).sum()
    });
    let vent = block(0.3, 0.35, 0.3, PLASTER) + lathe(&[[0.0, 0.35], [0.33, 0.35], [0.0, 0.62]], 4, BRICK);
    let top = long_attic([3.6, 1.15, 1.55], style) + vent.at(0.0, 1.08, 0.0);
    let hall = ground_floor([3.6, 1.35, 1.55], ["w w", "><", "w><w", "><"], style) + boards + top.at(0.0, 1.35, 0.0);
    let bay =
        ground_floor([1.45, 1.35, 0.85], [""; 4], style) + cross_gable([1.45, 0.95, 0.85], style).at(0.0, 1.35, 0.0);
    hall.at(0.0, 0.0, -0.1) + bay.at(0.0, 0.0, 0.42) + (doors + hatch.at(0.0, 1.4, 0.0)).at(0.0, 0.0, 0.845)
}

fn chapel() -> Mesh {
    let style =
        Style { wall: MASONRY, frame: STONE_PALE, roof: SLATE.mix(SLATE_LIGHT, 0.4), door: BARK, shutters: BARK };
    let lancet = glazed(&arch(0.22, 0.6), STONE_PALE).at(0.0, 0.5, 0.0);
    let buttress = extrusion(&[[0.0, -0.4], [0.17, -0.4], [0.17, 0.65], [0.0, 1.1]], 0.11, STONE_PALE).turned(90.0);
    let side = lancet.clone() + (lancet.clone().at(0.6, 0.0, 0.0) + buttress.at(0.3, 0.0, 0.0)).paired();
    let nave = ground_floor([2.0, 1.5, 1.45], [""; 4], style)
        + side.at(0.0, 0.0, 0.725).around(2)
        + lancet.at(0.0, 0.0, 1.0).turned(270.0)
        + long_attic([2.0, 1.05, 1.45], style).at(0.0, 1.5, 0.0);

    let hands = decal(&strip([0.0, 0.0], [0.0, 0.13], 0.022), 0.036, TAR)
        + decal(&strip([0.0, 0.0], [0.08, -0.05], 0.022), 0.036, TAR);
    let clock = plate(&disc(0.21, 10), 0.03, TIMBER) + decal(&disc(0.17, 10), 0.03, LINEN) + hands;
    let pier = sleeve(&[0.0, 0.6].map(|y| rectangle(0.2, y, 0.2)), MASONRY).at(0.35, 0.0, 0.35);
    let bell = lathe(&[[0.0, 0.2], [0.2, 0.15], [0.13, 0.26], [0.1, 0.45], [0.02, 0.5], [0.02, 0.6]], 6, GOLD);
    let ledge = block(1.05, 0.08, 1.05, STONE_PALE);
    let spire = lathe(&[[0.0, 0.0], [0.68, 0.0], [0.42, 0.25], [0.27, 0.65], [0.13, 1.15], [0.0, 1.7]], 8, style.roof);
    let vane =
        beam([0.0, 1.6, 0.0], [0.0, 2.0, 0.0], 0.035, GOLD) + beam([-0.13, 1.87, 0.0], [0.13, 1.87, 0.0], 0.03, GOLD);
    let tower = ground_floor([0.95, 2.65, 0.95], ["D", "", "", ""], style)
        + clock.clone().at(0.0, 2.1, 0.475)
        + clock.at(0.0, 2.1, 0.475).turned(90.0)
        + ledge.clone().at(0.0, 1.45, 0.0)
        + (ledge.clone() + pier.around(4) + bell + ledge.at(0.0, 0.6, 0.0)).at(0.0, 2.65, 0.0)
        + (spire.mottled(0.07, 1) + vane).at(0.0, 3.33, 0.0);
    nave.at(0.35, 0.0, -0.08) + tower.at(-0.95, 0.0, 0.28)
}

fn windmill() -> Mesh {
    let radius = |y: f32| 0.88 - 0.12 * y;
    let drum = |low: f32, high: f32, out: f32, colour| {
        lathe(
            &[[radius(low), low], [radius(low) + out, low], [radius(high) + out, high], [radius(high), high]],
            8,
            colour,
        )
    };
    let tower = drum(0.0, 2.5, 0.0, PLASTER).shaded(0.88, 0.0, 2.0)
        + drum(-1.5, 0.2, 0.03, STONE_LIGHT).mottled(0.1, 1)
        + drum(0.2, 0.42, 0.025, STONE_LIGHT).mottled(0.1, 2)
        + drum(1.3, 1.38, 0.03, BARK)
        + drum(2.3, 2.4, 0.03, BARK);
    let cap = [[0.0, 2.42], [0.74, 2.42], [0.62, 2.72], [0.65, 2.72], [0.4, 3.02], [0.43, 3.02], [0.0, 3.3]];
    let light = |y: f32| window(BARK).pitched(-6.3).at(0.0, y, radius(y) * 0.924);
    let entry = block(0.6, 1.08, 0.3, STONE_LIGHT).at(0.0, 0.0, 0.71) + door(BARK, BARK).at(0.0, 0.0, 0.86);

    let lath = |from, to| decal(&strip(from, to, 0.022), 0.0, WOOD);
    let laths = (0..6).map(|i| 0.4 + 0.24 * i as f32).map(|y| lath([0.0, y], [0.43, y])).sum::<Mesh>()
        + lath([0.21, 0.4], [0.21, 1.6])
        + lath([0.42, 0.4], [0.42, 1.6]);
    let cloth = panel(0.42, 1.2, LINEN).at(0.21, 0.4, 0.0).two_sided() + laths.clone() + laths.scaled(1.0, 1.0, -1.0);
    let sail = cloth.turned(12.0) + beam([0.0; 3], [0.0, 1.68, 0.0], 0.06, BARK);
    let sails: Mesh = (0..4).map(|i| sail.clone().rolled(32.0 + 90.0 * i as f32)).sum();
    let shaft = tube(&[([0.0, 0.0, -0.5], 0.08), ([0.0, 0.0, 0.0], 0.12), ([0.0, 0.0, 0.12], 0.07)], 6, PLANK);
    tower
        + lathe(&cap, 8, TILE).mottled(0.07, 3)
        + light(1.6).around(4)
        + light(0.7).turned(90.0).paired()
        + entry
        + (sails + shaft).pitched(-6.0).at(0.0, 2.62, 0.85)
}
