//! Bridges of planks and causeways of earth, by the shapes of a road's border.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::{Corner, Face, Mesh};
use crate::palette::*;
use crate::shapes::*;

/// How far past the middle of a cell the edge of a road lies.
const VERGE: f32 = 0.12;
const DECK: f32 = 0.03;
const BOARDS: Colour = rgb(0xbfa582);
const BEAMS: Colour = rgb(0x80634a);

/// The open edges of each shape, as x and z. Seen from above, the road is to the left of each.
const SHAPES: [(&str, &[[Vec2; 2]]); 5] = [
    ("full", &[]),
    ("side", &[[vec2(-0.5, VERGE), vec2(0.5, VERGE)]]),
    ("corner_out", &[[vec2(-0.5, VERGE), vec2(VERGE, -0.5)]]),
    ("corner_in", &[[vec2(VERGE, 0.5), vec2(0.5, VERGE)]]),
    ("diagonal", &[[vec2(-0.5, VERGE), vec2(-VERGE, 0.5)], [vec2(0.5, -VERGE), vec2(VERGE, -0.5)]]),
];

pub fn add(file: &mut Glb) {
    for (shape, edges) in SHAPES {
        let cell = rectangle(1.0, 0.0, 1.0);
        let edges: Vec<[Vec3; 2]> = edges.iter().map(|edge| edge.map(|end| vec3(end.x, 0.0, end.y))).collect();
        let road = edges.iter().fold(cell, |road, &edge| clipped(&road, outward(edge), outward(edge).dot(edge[0])));
        file.add(&format!("bridge_{shape}"), &(deck(&road, &edges) + edges.iter().copied().map(railing).sum()));
        let top = slab(&road, -1.0, 0.012, ROAD).bottomless().painted(earthen);
        file.add(&format!("causeway_{shape}"), &(top + edges.iter().copied().map(bank).sum()));
    }
}

fn earthen(_: &Face, corner: Corner) -> Colour {
    if corner.at.y > 0.0 { ROAD } else { EARTH }
}

fn outward([from, to]: [Vec3; 2]) -> Vec3 {
    (to - from).cross(Vec3::Y).normalize()
}

/// The part of a convex `outline` that lies no further than `limit` along `direction`.
fn clipped(outline: &[Vec3], direction: Vec3, limit: f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (i, &point) in outline.iter().enumerate() {
        let next = outline[(i + 1) % outline.len()];
        let [here, there] = [point, next].map(|point| point.dot(direction) - limit);
        if here <= 0.0 {
            kept.push(point);
        }
        if here * there < 0.0 {
            kept.push(point.lerp(next, here / (here - there)));
        }
    }
    kept
}

fn lifted(outline: &[Vec3], y: f32) -> Vec<Vec3> {
    outline.iter().map(|point| point.with_y(y)).collect()
}

fn slab(outline: &[Vec3], low: f32, high: f32, colour: Colour) -> Mesh {
    loft(&[lifted(outline, low), lifted(outline, high)], colour)
}

/// Planks that lie across the first edge, on a dark bed that shows between them.
fn deck(road: &[Vec3], edges: &[[Vec3; 2]]) -> Mesh {
    let along = edges.first().map_or(Vec3::X, |&[from, to]| (to - from).normalize());
    let plank = |i: i32| {
        let start = i as f32 * 0.2 - 0.1;
        polygon(&lifted(&clipped(&clipped(road, along, start + 0.192), -along, -start - 0.008), DECK), BOARDS)
    };
    slab(road, -0.1, DECK - 0.012, BEAMS) + (-4..=4).map(plank).sum::<Mesh>().mottled(0.06, 1)
}

/// Its piles go on up as the posts. The next cell has the very same one at each end.
fn railing(edge @ [from, to]: [Vec3; 2]) -> Mesh {
    let rail = |y: f32, width, colour| beam(from.with_y(y).into(), to.with_y(y).into(), width, colour);
    let pile = lathe(&[[0.09, -1.2], [0.08, 0.48], [0.0, 0.54]], 4, BEAMS).shaded(0.6, -0.5, 0.4);
    let piles: Mesh = edge.iter().map(|end| pile.clone().at(end.x, 0.0, end.z)).sum();
    piles + rail(0.41, 0.06, BOARDS) + rail(0.23, 0.04, BOARDS) + rail(0.0, 0.1, BEAMS)
}

/// A slope of earth, with stones along the waterline.
fn bank(edge @ [from, to]: [Vec3; 2]) -> Mesh {
    let out = outward(edge);
    // It is longer at its foot, to close the gap at a bend.
    let along = (to - from).normalize();
    let row = |reach: f32, y: f32| {
        vec![(from + (out - along * 0.42) * reach).with_y(y), (to + (out + along * 0.42) * reach).with_y(y)]
    };
    let stone = |(seed, share): (u32, f32)| {
        let place = from.lerp(to, share) + out * 0.17;
        lump([0.2, 0.15, 0.17], 5, 1, seed, STONE_LIGHT).turned(70.0 * seed as f32).at(place.x, -0.15, place.z)
    };
    let slope = sheet(&[row(0.6, -1.0), row(0.2, -0.18), row(0.0, 0.012)], ROAD);
    slope.painted(earthen) + (1..).zip([0.2, 0.72]).map(stone).sum()
}
