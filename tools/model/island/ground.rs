//! The triangles that islands are made of. Each points north, and has the heights and colours of the pack's terrains.

use glam::{Vec2, Vec3, vec2};

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::{LINEN, PINK};
use crate::random::Random;
use crate::shapes::{block, circle, polygon};
use crate::slope::{OVERLAP, Profile, Spoke, band};

/// From the middle of a triangle to a side.
const INRADIUS: f32 = 0.288_675;
const NORTH: Vec2 = vec2(0.0, -2.0 * INRADIUS);
const EAST: Vec2 = vec2(0.5, INRADIUS);
const WEST: Vec2 = vec2(-0.5, INRADIUS);
/// How far a skirt hangs where the ground beside it is level.
const HEM: f32 = 0.1;

#[derive(Clone, Copy)]
struct Terrain {
    y: f32,
    colour: Colour,
}

const DEEP: f32 = -0.86;
const SHALLOWS: Terrain = Terrain { y: -0.5, colour: rgb(0x45c3d3) };
const SAND: Terrain = Terrain { y: -0.07, colour: rgb(0xf5e2ab) };
const GRASS: Terrain = Terrain { y: 0.16, colour: rgb(0x72bd52) };
const PLATEAU: Terrain = Terrain { y: 1.2, colour: rgb(0x97cc57) };
const SUMMIT: Terrain = Terrain { y: 2.25, colour: rgb(0xc0da6c) };

const WET_SAND: Colour = rgb(0xecd6a0);
const SUNKEN_SAND: Colour = rgb(0xc4e9c6);
const LOAM: Colour = rgb(0xb99a62);
// Strata, from the bottom up.
const SANDSTONE: [Colour; 3] = [rgb(0xb07f5c), rgb(0xe6c391), rgb(0xcf9f6f)];
const GRANITE: [Colour; 3] = [rgb(0x8f8d96), rgb(0xd5cdbf), rgb(0xb3ada8)];

pub fn pieces() -> Glb {
    let mut glb = Glb::default();
    let mut add = |name: &str, mesh: Mesh| glb.add(name, &mesh.scaled(OVERLAP, 1.0, OVERLAP));

    let even = [0.0, 0.32, 0.68, 1.0];
    for (shape, mesh) in [("corner_out", corner_out(&surf(), &even, 1)), ("side", side(&surf(), &even, 2))] {
        // Simplifying would give the sand facets, so the far form keeps the slope, and has a floor for its skirts.
        let slope = mesh.clone().without(|face| face.normal().y < 0.1);
        add(&format!("surf_far_{shape}"), (slope + level(SHALLOWS).at(0.0, -0.01, 0.0)).lit_as_level());
        add(&format!("surf_{shape}"), mesh.lit_as_level());
    }

    let cliff = rock_face(GRASS, PLATEAU, SANDSTONE);
    let crag = rock_face(PLATEAU, SUMMIT, GRANITE);
    for (name, profile, variants) in [("bank", &bank(), 2), ("cliff", &cliff, 4), ("crag", &crag, 3)] {
        for variant in 1..=variants {
            add(&format!("{name}_{variant}_corner_out"), corner_out(profile, &shares(variant), variant));
            add(&format!("{name}_{variant}_side"), side(profile, &shares(variant + 10), variant + 10));
        }
    }
    add("cliff_steps_foot", steps_foot(&cliff, rgb(0xf3dcae)));
    add("cliff_steps_head", steps_head(&cliff));
    add("crag_steps_foot", steps_foot(&crag, rgb(0xece4d0)).scaled(-1.0, 1.0, 1.0));
    add("crag_steps_head", steps_head(&crag).scaled(-1.0, 1.0, 1.0));

    add("sand", flat(SAND));
    for (name, terrain, petals) in [("grass", GRASS, LINEN), ("plateau", PLATEAU, PINK), ("summit", SUMMIT, LINEN)] {
        add(name, flat(terrain));
        add(&format!("{name}_tuft"), flat(terrain) + tuft(terrain.colour).at(0.13, terrain.y, 0.1));
        add(&format!("{name}_flowers"), flat(terrain) + flowers(petals).at(0.0, terrain.y, 0.0));
    }
    glb
}

/// The water's surface, at -0.2, crosses it half way. A pin may put it beside the deep, so its skirt is long.
fn surf() -> Profile {
    let bands = vec![
        band([0.42, -0.235], [SHALLOWS.colour, SUNKEN_SAND], 0.0),
        band([0.62, -0.145], [SUNKEN_SAND, WET_SAND], 0.0),
        band([1.0, SAND.y], [WET_SAND, SAND.colour], 0.0),
    ];
    Profile { start: SHALLOWS.y, bands, wander: 0.015, skirt: (DEEP, SUNKEN_SAND) }
}

fn bank() -> Profile {
    let turf = GRASS.colour;
    let bands = vec![
        band([0.42, SAND.y + 0.025], [SAND.colour, SAND.colour.lit(0.96)], 0.008),
        band([0.5, GRASS.y - 0.09], [WET_SAND, LOAM], 0.012),
        band([0.44, GRASS.y - 0.08], [turf.lit(0.7); 2], 0.01),
        band([0.52, GRASS.y - 0.005], [turf.lit(0.9), turf.lit(1.06)], 0.008),
        band([1.0, GRASS.y], [turf.lit(1.04), turf], 0.0),
    ];
    Profile { start: SAND.y, bands, wander: 0.05, skirt: (SAND.y - HEM, LOAM) }
}

/// Two faces of rock with a pale ledge between them, under a lip of turf.
fn rock_face(low: Terrain, high: Terrain, [lower, ledge, upper]: [Colour; 3]) -> Profile {
    let turf = high.colour;
    let bands = vec![
        band([0.27, low.y + 0.03], [low.colour, low.colour.lit(0.88)], 0.015),
        band([0.37, low.y + 0.42], [lower.lit(0.88), lower.lit(1.06)], 0.05),
        band([0.45, low.y + 0.54], [ledge; 2], 0.04),
        band([0.49, high.y - 0.14], [upper.lit(1.06), upper.lit(0.9)], 0.03),
        band([0.4, high.y - 0.13], [turf.lit(0.6); 2], 0.022),
        band([0.46, high.y - 0.01], [turf.lit(0.82), turf.lit(1.03)], 0.01),
        band([1.0, high.y], [turf.lit(1.04), turf], 0.0),
    ];
    Profile { start: low.y, bands, wander: 0.085, skirt: (low.y - HEM, lower) }
}

/// The spokes from the northern corner to the opposite side, at shares of the way from `left` to `right`.
fn fan(profile: &Profile, [left, right]: [Vec2; 2], shares: &[f32]) -> Vec<Spoke> {
    // A border bends around the lone corner. One that wanders needs less of that, or it would look fluted.
    let bulge = 0.07 - 0.5 * profile.wander;
    let spoke = |&share: &f32| {
        let shift = bulge * 4.0 * share * (1.0 - share);
        Spoke { from: NORTH, to: left.lerp(right, share), shift }
    };
    shares.iter().map(spoke).collect()
}

fn shares(seed: u32) -> [f32; 4] {
    let mut random = Random::new(seed);
    [0.0, 0.33 + random.spread(0.08), 0.67 + random.spread(0.08), 1.0]
}

/// The slope up to the northern corner.
fn headland(profile: &Profile, shares: &[f32], seed: u32) -> Mesh {
    let reversed = |Spoke { from, to, shift }| Spoke { from: to, to: from, shift: -shift };
    let spokes: Vec<_> = fan(profile, [WEST, EAST], shares).into_iter().map(reversed).collect();
    profile.swept(&spokes, seed)
}

fn corner_out(profile: &Profile, shares: &[f32], seed: u32) -> Mesh {
    headland(profile, shares, seed) + south_skirt(foot(profile), profile.skirt.0)
}

fn side(profile: &Profile, shares: &[f32], seed: u32) -> Mesh {
    profile.swept(&fan(profile, [EAST, WEST], shares), seed) + south_skirt(head(profile), profile.skirt.0)
}

fn foot(profile: &Profile) -> Terrain {
    Terrain { y: profile.start, colour: profile.bands[0].colours[0] }
}

fn head(profile: &Profile) -> Terrain {
    Terrain { y: profile.end(), colour: profile.bands[profile.bands.len() - 1].colours[1] }
}

fn south_skirt(Terrain { y: top, colour }: Terrain, bottom: f32) -> Mesh {
    let z = INRADIUS;
    polygon(&[[-0.5, bottom, z], [0.5, bottom, z], [0.5, top, z], [-0.5, top, z]], colour)
}

/// The foot and the head of a flight make a rhombus. The flight runs north through its middle, half a cell wide,
/// along the ramp that a walker climbs. All of it is in the foot, so that it has one tint.
fn steps_foot(profile: &Profile, stone: Colour) -> Mesh {
    const STEPS: u32 = 7;
    let rise = (profile.end() - profile.start) / STEPS as f32;
    let run = 3.0 * INRADIUS / STEPS as f32;
    let step = |i: u32| {
        let (y, z) = (profile.start + rise * i as f32, INRADIUS - run * (i as f32 + 0.5));
        let side = block(0.5, y + rise - profile.start, run, stone.lit(0.8)).at(-0.25, profile.start, z);
        let is_hidden = |normal: Vec3| normal.y < -0.5 || normal.z < -0.5;
        side.without(|face| is_hidden(face.normal())).topped(0.5, stone.lit(1.0 - 0.04 * (i % 2) as f32))
    };
    headland(profile, &[0.5, 0.75, 1.0], 1) + south_skirt(foot(profile), profile.skirt.0) + (0..STEPS).map(step).sum()
}

/// It points south. Its ramp lies beneath the flight, and shows only while the foot is too far away for a mesh.
fn steps_head(profile: &Profile) -> Mesh {
    let (low, high) = (profile.start, profile.end());
    let ramp = polygon(&[[0.0, low, NORTH.y], [-0.5, high, INRADIUS], [0.0, high, INRADIUS]], profile.skirt.1);
    let rock = profile.swept(&fan(profile, [EAST, WEST], &[0.0, 0.25, 0.5]), 2);
    (rock + ramp.at(0.0, -0.02, 0.0) + south_skirt(head(profile), profile.skirt.0)).turned(180.0)
}

fn level(Terrain { y, colour }: Terrain) -> Mesh {
    polygon(&[WEST, EAST, NORTH].map(|corner| [corner.x, y, corner.y]), colour)
}

fn flat(terrain: Terrain) -> Mesh {
    (level(terrain) + south_skirt(terrain, terrain.y - HEM).around(3)).lit_as_level()
}

/// Each blade has a front and a back of its own, since a second material would cost a second cluster of triangles.
fn tuft(grass: Colour) -> Mesh {
    let blade = |x: f32, tip: [f32; 3]| polygon(&[[x - 0.02, 0.0, x], [x + 0.02, 0.0, -x], tip], grass.lit(0.92));
    let blades = blade(-0.02, [-0.07, 0.08, 0.02]) + blade(0.0, [0.0, 0.12, -0.03]) + blade(0.02, [0.07, 0.09, 0.03]);
    (blades.clone() + blades.flipped()).shaded(0.8, 0.0, 0.1).lit_as_level()
}

fn flowers(petals: Colour) -> Mesh {
    let flower = |radius: f32| polygon(&circle(radius, 0.02, 5), petals).lit_as_level();
    flower(0.04).at(-0.15, 0.0, 0.13) + flower(0.03).at(-0.04, 0.0, 0.03) + flower(0.033).at(0.01, 0.0, 0.17)
}
