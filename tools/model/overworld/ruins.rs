//! Broken walls by the shapes of their border, a doorway, columns and rubble.

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::random::Random;
use crate::shapes::*;

const WALL: Colour = rgb(0xc6bea8);
const FLOOR: Colour = rgb(0xa3a08a);
const COURSE: f32 = 0.23;
const THICKNESS: f32 = 0.36;

pub fn add(file: &mut Glb) {
    for (seed, courses) in [(1, 5), (2, 4), (3, 2)] {
        let random = &mut Random::new(seed);
        let side = wall(-0.5, courses, random);
        let arm = |random: &mut Random| wall(0.2, courses.max(3), random);
        let corner = arm(random) + arm(random).turned(90.0) + pier(0.46, courses + 1, random);
        file.add_parts(&format!("wall_{seed}_side"), &[&side, &paving(&[0, 1])]);
        file.add_parts(&format!("wall_{seed}_corner_in"), &[&corner, &paving(&[0, 1, 3])]);
        file.add_parts(&format!("wall_{seed}_corner_out"), &[&corner.turned(180.0), &paving(&[0])]);
    }
    file.add("doorway", &(doorway() + paving(&[0, 1, 2, 3])));
    for (number, height) in [(1, 1.45), (2, 0.95), (3, 0.45)] {
        file.add(&format!("column_{number}"), &column(height));
    }
    let chunk = |size: f32, seed| {
        block(size * 1.3, size, size, MARBLE).jittered([0.025; 3], seed).at(0.0, -0.04, 0.0).bottomless()
    };
    let drum = prism(0.14, 0.42, 8, MARBLE).rolled(90.0).at(-0.25, 0.1, 0.0);
    let heap = chunk(0.22, 1)
        + chunk(0.17, 2).turned(40.0).at(0.25, 0.0, 0.14)
        + chunk(0.16, 3).rolled(20.0).at(-0.2, 0.05, 0.1);
    file.add("rubble_1", &heap.mottled(0.08, 1));
    file.add("rubble_2", &(drum + chunk(0.13, 4).at(0.2, 0.0, 0.24)).mottled(0.08, 2));
}

/// A weathered block of one course. The lowest reaches down into sloping land.
fn stone(length: f32, depth: f32, course: u32, random: &mut Random) -> Mesh {
    let foot = if course == 0 { 0.4 } else { 0.0 };
    let colour =
        WALL.mix(MOSS, random.pick(&[0.0, 0.0, 0.0, 0.05, 0.15])).lit(random.range(0.88, 1.02) + 0.03 * course as f32);
    let top = colour.lit(1.1).mix(MOSS, random.pick(&[0.0, 0.0, 0.7]));
    let shape = bevelled(length + 0.02, COURSE + foot, depth + random.spread(0.04), 0.035, colour)
        .bottomless()
        .topped(0.9, top);
    shape.jittered([0.014; 3], course).turned(random.spread(4.0)).at(0.0, course as f32 * COURSE - foot, 0.0)
}

/// From `start` to the east side of the cell. The top course has lost some stones.
fn wall(start: f32, courses: u32, random: &mut Random) -> Mesh {
    let mut mesh = Mesh::default();
    for course in 0..courses {
        let joints: &[f32] = if course.is_multiple_of(2) { &[-0.5, 0.0, 0.5] } else { &[-0.5, -0.22, 0.2, 0.5] };
        let lost = if course + 1 == courses { random.pick(&[0, 1]) } else { joints.len() };
        for (index, ends) in joints.windows(2).enumerate() {
            let left = ends[0].max(start);
            if index != lost && left < ends[1] {
                mesh += stone(ends[1] - left, THICKNESS, course, random).at(left.midpoint(ends[1]), 0.0, 0.0);
            }
        }
    }
    mesh
}

fn pier(width: f32, courses: u32, random: &mut Random) -> Mesh {
    (0..courses).map(|course| stone(width, 0.46, course, random)).sum()
}

/// Flagstones in some quarters of the cell, numbered clockwise from the north-west.
fn paving(quarters: &[u32]) -> Mesh {
    let slab = block(0.5, 0.22, 0.5, FLOOR).bottomless().at(-0.25, -0.2, -0.25);
    quarters.iter().map(|&quarter| slab.clone().turned(90.0 * quarter as f32)).sum::<Mesh>().mottled(0.06, 1)
}

fn doorway() -> Mesh {
    let random = &mut Random::new(4);
    let wedge = |i: u32| {
        let point =
            |radius: f32, step: u32| (glam::Vec2::from_angle((step as f32 * 36.0).to_radians()) * radius).to_array();
        let outer = if i == 2 { 0.66 } else { 0.57 };
        extrusion(
            &[point(0.33, i), point(outer, i), point(outer, i + 1), point(0.33, i + 1)],
            0.44,
            WALL.lit(0.98 + 0.1 * (i % 2) as f32),
        )
    };
    pier(0.24, 4, random).at(0.45, 0.0, 0.0).paired() + (0..5).map(wedge).sum::<Mesh>().at(0.0, 4.0 * COURSE, 0.0)
}

/// Only the tallest keeps its capital.
fn column(height: f32) -> Mesh {
    let base = bevelled(0.46, 0.32, 0.46, 0.04, MARBLE).at(0.0, -0.2, 0.0).bottomless();
    let shaft = loft(&[circle(0.2, 0.12, 8), circle(0.16, 0.2, 8), circle(0.14, height, 8)], MARBLE);
    let whole = if height > 1.2 {
        shaft
            + loft(
                &[
                    rectangle(0.26, height, 0.26),
                    rectangle(0.42, height + 0.1, 0.42),
                    rectangle(0.42, height + 0.18, 0.42),
                ],
                MARBLE,
            )
    } else {
        shaft.warped(
            |at| if at.y > 0.3 { at + glam::Vec3::Y * (at.x * 0.6 + Random::at(at, 1).spread(0.05)) } else { at },
        )
    };
    (base + whole).mottled(0.05, 1).painted(|_, corner| corner.colour.mix(MOSS, 0.35 - corner.at.y * 1.5))
}
