//! Doors and stairs. A walker passes through them from south to north.

use super::colours::*;
use crate::colour::Colour;
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::IRON;
use crate::shapes::{bevelled, block, extrusion};

/// The radius of an arch's opening, and the height at which it starts to curve.
const SPAN: f32 = 0.36;
const SPRING: f32 = 0.88;

pub fn add(glb: &mut Glb) {
    let doorway = arch() + spandrels();
    glb.add_parts("door_oak", &[&doorway, &leaves(OAK)]);
    glb.add_parts("door_red", &[&doorway, &leaves(CRIMSON)]);
    glb.add_parts("door_bars", &[&doorway, &portcullis()]);
    glb.add("stairs_up", &stairs_up());
    glb.add("stairs_down", &stairs_down());
}

/// A point of an arch, `degrees` up from its eastern end.
fn on_arch(radius: f32, degrees: f32) -> [f32; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [radius * cos, SPRING + radius * sin]
}

fn arch() -> Mesh {
    let voussoir = |i: u32| {
        let [from, to] = [i, i + 1].map(|joint| 36.0 * joint as f32);
        let (outer, depth) = if i == 2 { (0.58, 0.34) } else { (0.52, 0.3) };
        let outline = [on_arch(SPAN, from), on_arch(outer, from), on_arch(outer, to), on_arch(SPAN, to)];
        extrusion(&outline, depth, ASHLAR.lit(if i.is_multiple_of(2) { 1.18 } else { 1.05 }))
    };
    let jamb = block(0.15, SPRING, 0.28, ASHLAR).at(SPAN + 0.075, -0.02, 0.0).bottomless().shaded(0.8, 0.0, 0.8)
        + block(0.19, 0.07, 0.34, ASHLAR.lit(1.18)).at(SPAN + 0.07, SPRING - 0.06, 0.0);
    (0..5).map(voussoir).sum::<Mesh>() + jamb.paired()
}

/// The wall above an arch.
fn spandrels() -> Mesh {
    let outline = [[0.5, ROCK_HEIGHT], [0.0, ROCK_HEIGHT], on_arch(0.42, 90.0), on_arch(0.45, 45.0), [0.5, SPRING]];
    let coping = block(1.0, 0.12, 0.32, ASHLAR.lit(1.18)).at(0.0, ROCK_HEIGHT - 0.05, 0.0);
    extrusion(&outline, 0.22, ASHLAR.lit(0.88)).paired() + coping
}

/// Both stand open.
fn leaves(wood: Colour) -> Mesh {
    let plank = |i: u32| {
        let height = SPRING + [0.14, 0.26, 0.32][i as usize];
        block(0.115, height, 0.035, wood.lit(1.0 - 0.1 * (i % 2) as f32)).at(-0.06 - 0.115 * i as f32, 0.02, 0.0)
    };
    let strap = |y: f32| block(0.33, 0.05, 0.05, IRON).at(-0.17, y, 0.0);
    let leaf =
        (0..3).map(plank).sum::<Mesh>() + strap(0.2) + strap(0.8) + block(0.05, 0.06, 0.08, BRASS).at(-0.29, 0.48, 0.0);
    leaf.bottomless().turned(-84.0).at(SPAN + 0.02, 0.0, 0.15).paired()
}

/// It is raised above a walker's head.
fn portcullis() -> Mesh {
    let bar = |i: i32| {
        let outline = [[0.0, 0.9], [0.018, 0.96], [0.018, 1.3], [-0.018, 1.3], [-0.018, 0.96]];
        extrusion(&outline, 0.03, IRON).at(0.13 * i as f32, 0.0, 0.0)
    };
    (-2..=2).map(bar).sum::<Mesh>() + block(0.72, 0.035, 0.045, IRON).at(0.0, 1.03, 0.0)
}

/// A walker starts here, so the steps stay below the eyes, and the arch that they lead to is open.
fn stairs_up() -> Mesh {
    let step = |i: u32| {
        let depth = 0.9 - 0.18 * i as f32;
        block(0.72, 0.09, depth, ASHLAR).at(0.0, 0.09 * i as f32, depth / 2.0 - 0.45)
    };
    let steps = (0..4).map(step).sum::<Mesh>().topped(0.5, ASHLAR.lit(1.25));
    let cheek = extrusion(&[[-0.46, 0.0], [0.46, 0.0], [0.46, 0.16], [-0.15, 0.46], [-0.46, 0.46]], 0.1, ASHLAR);
    (steps + cheek.turned(90.0).at(0.41, 0.0, 0.0).paired()).bottomless()
        + arch().scaled(0.92, 0.92, 0.7).at(0.0, 0.36, -0.34)
}

/// It takes the place of its cell's floor.
fn stairs_down() -> Mesh {
    let step =
        |i: u32| block(0.72, 0.3, 0.145, ASHLAR.lit(1.15)).at(0.0, -0.3 - 0.14 * i as f32, 0.4275 - 0.145 * i as f32);
    let wall = |width: f32, depth: f32| bevelled(width, 1.16, depth, 0.02, ASHLAR).at(0.0, -1.0, 0.0);
    let well = wall(0.14, 1.0).at(0.43, 0.0, 0.0).paired() + wall(0.72, 0.14).at(0.0, 0.0, -0.43);
    let sunken = (well + (0..6).map(step).sum()).bottomless();
    sunken.painted(|_, corner| corner.colour.mix(DARKNESS, -corner.at.y / 0.8))
}
