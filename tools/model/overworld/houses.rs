//! Houses of three cells by two, and cottages of two by two.

use super::joinery::*;
use super::roofs::*;
use super::winter::add_with_snow;
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

/// The height of the walls.
const EAVES: f32 = 1.25;

pub fn add(file: &mut Glb) {
    add_with_snow(file, "house_1", porch_house());
    add_with_snow(file, "house_2", wing_house());
    add_with_snow(file, "house_3", thatched_house());
    add_with_snow(file, "cottage_1", thatched_cottage());
    add_with_snow(file, "cottage_2", gabled_cottage());
    add_with_snow(file, "cottage_3", slated_cottage());
}

fn woodpile() -> Mesh {
    let log = |[x, y]: [f32; 2]| plate(&disc(0.075, 5), 0.2, BARK).at(x, y, 0.0);
    let pile: Mesh = [[-0.14, 0.06], [0.0, 0.06], [0.14, 0.06], [-0.07, 0.18], [0.07, 0.18]].into_iter().map(log).sum();
    pile.painted(|face, corner| if face.normal().z > 0.9 { SAPWOOD } else { corner.colour })
}

fn porch_house() -> Mesh {
    let style = Style::timbered(TILE, BARK, GREEN_PAINT);
    let top = long_attic([2.6, 1.0, 1.45], style) + chimney(0.95).at(0.85, 0.45, -0.2);
    let hall = ground_floor([2.6, EAVES, 1.45], ["W-W", ">w<", ">w-w<", ">w<"], style) + top.at(0.0, EAVES, 0.0);
    let porch = ground_floor([0.95, EAVES, 0.8], ["D", "", "", ""], style)
        + cross_gable([0.95, 0.72, 0.8], style).at(0.0, EAVES, 0.0);
    hall.at(0.0, 0.0, -0.15) + porch.at(0.0, 0.0, 0.38) + lantern().at(0.37, 0.98, 0.86)
}

fn wing_house() -> Mesh {
    let style = Style::timbered(SLATE.mix(SLATE_LIGHT, 0.4), RED_PAINT, PLANK);
    let top = long_attic([1.9, 0.95, 1.4], style) + chimney(0.95).at(0.55, 0.4, -0.15);
    let hall = ground_floor([1.9, EAVES, 1.4], ["-Dw", "", "w<>", ">w<"], style) + top.at(0.0, EAVES, 0.0);
    let upper =
        storey([1.25, 0.8, 1.7], [">w<", "><", "><", ""], style) + attic([1.25, 0.85, 1.7], style).at(0.0, 0.8, 0.0);
    let jetty = block(1.33, 0.07, 1.78, style.frame);
    let wing = ground_floor([1.1, 1.1, 1.55], ["W", "-", "-", ""], style)
        + jetty.at(0.0, 1.08, 0.0)
        + upper.at(0.0, 1.15, 0.0);
    hall.at(0.38, 0.0, -0.08) + wing.at(-0.72, 0.0, 0.0) + woodpile().at(1.08, 0.0, 0.64)
}

fn thatched_house() -> Mesh {
    let style = Style::timbered(STRAW, BLUE_PAINT, RED_PAINT);
    let top =
        thatch([2.55, 1.3, 1.5]) + eyebrow(style).at(0.5, 0.28, 0.85).paired() + chimney(0.95).at(-0.65, 0.6, -0.15);
    ground_floor([2.55, EAVES, 1.5], ["WD>W", ">w<", ">w-w<", ">w<"], style)
        + top.at(0.0, EAVES, 0.0)
        + woodpile().at(0.3, 0.0, 1.29).turned(90.0)
}

fn thatched_cottage() -> Mesh {
    let style = Style::timbered(STRAW, BARK, GREEN_PAINT);
    let top = thatch([1.55, 1.15, 1.45]) + chimney(0.85).at(0.3, 0.5, -0.2);
    ground_floor([1.55, EAVES, 1.45], ["DW", ">w<", ">w<", ">w<"], style) + top.at(0.0, EAVES, 0.0)
}

fn gabled_cottage() -> Mesh {
    let style = Style::timbered(TILE.mix(TILE_LIGHT, 0.4), GREEN_PAINT, GREEN_PAINT);
    let top = attic([1.62, 1.1, 1.55], style) + chimney(0.9).at(0.42, 0.35, -0.25);
    ground_floor([1.62, EAVES, 1.55], ["wDw", ">W<", ">w<", ">W<"], style) + top.at(0.0, EAVES, 0.0)
}

fn slated_cottage() -> Mesh {
    let style = Style::timbered(SLATE.mix(SLATE_LIGHT, 0.4), RED_PAINT, PLANK);
    let top =
        long_attic([1.62, 1.05, 1.5], style) + dormer(style).at(0.25, 0.2, 0.66) + chimney(0.95).at(-0.5, 0.5, -0.15);
    ground_floor([1.62, EAVES, 1.5], ["WD", ">w<", ">w<", ">w<"], style) + top.at(0.0, EAVES, 0.0)
}
