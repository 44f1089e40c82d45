//! The walls and shores of caves. Each slopes from the floor, at the side of its cell, to the rock or the water.

use glam::{Vec2, vec2};

use super::colours::*;
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::shapes::lump;
use crate::slope::{OVERLAP, Profile, Spoke, band};

const NORTH_WEST: Vec2 = vec2(-0.5, -0.5);
const NORTH_EAST: Vec2 = vec2(0.5, -0.5);
const SOUTH_WEST: Vec2 = vec2(-0.5, 0.5);
const SOUTH_EAST: Vec2 = vec2(0.5, 0.5);
const SCREE: Colour = rgb(0x7a6553);

pub fn add(glb: &mut Glb) {
    for variant in 1..=3 {
        add_shapes(glb, &format!("cave_{variant}"), &wall(), variant);
    }
    add_shapes(glb, "shore", &shore(), 1);
    let boulder = lump([0.55, 0.7, 0.55], 6, 3, 1, CAVE_ROCK).at(0.0, 0.35, 0.0);
    glb.add("cave_pier", &boulder.mottled(0.08, 1).shaded(0.7, 0.0, 0.8));
}

fn wall() -> Profile {
    let bands = vec![
        band([0.05, 0.08], [SCREE; 2], 0.02),
        band([0.08, 0.55], [CAVE_ROCK.lit(0.72), CAVE_ROCK.lit(0.92)], 0.06),
        band([0.14, 1.1], [CAVE_ROCK.lit(0.92), CAVE_ROCK], 0.07),
        band([0.25, ROCK_HEIGHT + 0.03], [CAVE_ROCK, CAVE_ROCK.lit(1.12)], 0.05),
        band([0.48, ROCK_HEIGHT + 0.06], [CAVE_ROCK.lit(1.1), CAVE_ROCK.mix(BEDROCK, 0.45)], 0.05),
        band([0.62, ROCK_HEIGHT], [CAVE_ROCK.mix(BEDROCK, 0.7), BEDROCK], 0.01),
        band([1.0, ROCK_HEIGHT], [BEDROCK; 2], 0.0),
    ];
    Profile { start: 0.0, bands, wander: 0.07, skirt: (-0.1, CAVE_ROCK) }
}

fn shore() -> Profile {
    let shallows = rgb(0x3f9bb0);
    let bands = vec![
        band([0.12, -0.02], [SCREE; 2], 0.02),
        band([0.36, -0.24], [CAVE_ROCK.lit(0.8), CAVE_ROCK.lit(0.65)], 0.04),
        band([0.6, -0.45], [shallows; 2], 0.02),
        // It has no skirt at its far side, so it dips under the land there.
        band([1.0, BED_HEIGHT - 0.004], [shallows, BED], 0.0),
    ];
    Profile { start: 0.0, bands, wander: 0.05, skirt: (BED_HEIGHT - 0.1, SCREE) }
}

fn add_shapes(glb: &mut Glb, name: &str, profile: &Profile, seed: u32) {
    let spoke = |from: Vec2, to: Vec2, shift: f32| Spoke { from, to, shift };
    let mut add = |shape: &str, mesh: Mesh| glb.add(&format!("{name}_{shape}"), &mesh.scaled(OVERLAP, 1.0, OVERLAP));

    let side = [-0.5, -0.17, 0.17, 0.5].map(|x| spoke(vec2(x, 0.5), vec2(x, -0.5), 0.0));
    add("side", profile.swept(&side, seed));

    // The shifts round the corner off.
    let feet =
        [(SOUTH_WEST, 0.0), (vec2(0.1, 0.5), 0.08), (SOUTH_EAST, 0.22), (vec2(0.5, 0.1), 0.08), (NORTH_EAST, 0.0)];
    add("corner_out", profile.swept(&feet.map(|(from, shift)| spoke(from, NORTH_WEST, shift)), seed));

    let backs = [(SOUTH_WEST, 0.0), (NORTH_WEST, -0.06), (NORTH_EAST, 0.0)];
    add("corner_in", profile.swept(&backs.map(|(to, shift)| spoke(SOUTH_EAST, to, shift)), seed));

    let half = [NORTH_WEST, Vec2::ZERO, SOUTH_EAST].map(|to| spoke(SOUTH_WEST, to, 0.0));
    add("diagonal", profile.swept(&half, seed).around(2));
}
