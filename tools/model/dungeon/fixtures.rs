//! What hangs on a wall that looks south, or stands against it. Each is modelled with the wall's face at z = 0.
//! None stops a walker, so they are shallow.

use super::colours::*;
use super::things::{candles, crystals, flame, mushroom, skull, urn};
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::{BARK, IRON, LEAF, LEAF_DARK, LEAF_LIGHT, STRAW, TIMBER, WOOD};
use crate::random::Random;
use crate::shapes::{beam, block, extrusion, lathe, panel, polygon, tube};

pub fn add(glb: &mut Glb) {
    // A fixture is in the wall's own cell.
    let mut add = |name: &str, mesh: Mesh| glb.add(name, &mesh.at(0.0, 0.0, 0.5));
    add("torch", torch());
    add("glowcaps", glowcaps());
    add("alcove_skulls", alcove(ASHLAR.lit(1.15), skull().at(0.07, 0.0, 0.0).paired()));
    add("alcove_candles", alcove(ASHLAR.lit(1.15), candles()));
    add("shrine", alcove(BRASS, urn(TEAL).sized(0.24)));
    add("banner_red", banner(CRIMSON));
    add("banner_blue", banner(ROYAL_BLUE));
    add("chains", chain(5).at(-0.16, 0.0, 0.0) + chain(4).at(0.16, 0.0, 0.0));
    add("shelves", shelves());
    add("barrels", barrel().at(0.16, 0.0, 0.15).paired());
    add("crates", crates());
    add("urns", urn(rgb(0xb5633c)).sized(0.42).at(-0.13, 0.0, 0.17) + urn(TEAL).sized(0.3).at(0.15, 0.0, 0.16));
    add("vines", vines());
    // The wall of a cave leans back.
    add("cave_vines", vines().warped(|at| at.with_z(at.z - 0.07 - 0.06 * at.y * at.y)));
    add("ore_gold", ore(BRASS, 1));
    add("ore_copper", ore(rgb(0xd8814b), 2));
    add("spikes", spikes());
}

fn torch() -> Mesh {
    let plate = block(0.08, 0.16, 0.04, IRON).at(0.0, 0.68, 0.03);
    let stick = tube(&[([0.0, 0.68, 0.05], 0.016), ([0.0, 0.92, 0.14], 0.028)], 4, BARK);
    let cup = lathe(&[[0.025, 0.0], [0.06, 0.07], [0.0, 0.07]], 5, IRON);
    plate + stick + (cup + flame(0.26).at(0.0, 0.06, 0.0)).at(0.0, 0.89, 0.14)
}

fn glowcaps() -> Mesh {
    let cap = |size: f32, lean: f32| mushroom(MINT.lit(1.15), Mesh::glowing).sized(size).rolled(lean).pitched(14.0);
    cap(0.44, 0.0) + cap(0.3, 18.0).at(0.17, 0.0, 0.04) + cap(0.22, -20.0).at(-0.16, 0.0, 0.05)
}

/// A frame around a dark back, with `contents` on its sill.
fn alcove(frame: Colour, contents: Mesh) -> Mesh {
    let half = [[0.19, 0.0], [0.19, 0.32], [0.11, 0.44], [0.0, 0.48]];
    let bar = |pair: &[[f32; 2]]| beam([pair[0][0], pair[0][1], 0.05], [pair[1][0], pair[1][1], 0.05], 0.07, frame);
    let back: Vec<_> = [[0.0, 0.0]].iter().chain(&half).map(|&[x, y]| [x, y, 0.035]).collect();
    let niche = (half.windows(2).map(bar).sum::<Mesh>() + polygon(&back, DARKNESS)).paired();
    (niche + block(0.5, 0.05, 0.19, frame).at(0.0, -0.05, 0.095) + contents.at(0.0, 0.0, 0.11)).at(0.0, 0.52, 0.0)
}

fn banner(cloth: Colour) -> Mesh {
    let half = polygon(&[[0.0, 0.58, 0.085], [0.2, 0.44, 0.06], [0.2, 1.3, 0.06], [0.0, 1.3, 0.085]], cloth);
    let badge = polygon(&[[0.0, 0.82, 0.097], [0.1, 0.97, 0.085], [0.0, 1.12, 0.097]], BRASS);
    (half.shaded(0.8, 0.4, 1.1) + badge).paired() + beam([-0.26, 1.3, 0.07], [0.26, 1.3, 0.07], 0.035, BRASS)
}

fn chain(links: u32) -> Mesh {
    let link = |i: u32| {
        let diamond = extrusion(&[[0.0, -0.06], [0.028, 0.0], [0.0, 0.06], [-0.028, 0.0]], 0.014, IRON);
        diamond.turned(if i.is_multiple_of(2) { 0.0 } else { 70.0 }).at(0.0, 1.05 - 0.09 * i as f32, 0.05)
    };
    let cuff = lathe(&[[0.05, 0.0], [0.05, 0.04]], 5, IRON).pitched(90.0).at(0.0, 1.05 - 0.09 * links as f32, 0.03);
    (0..links).map(link).sum::<Mesh>() + cuff.clone() + cuff.flipped()
}

fn shelves() -> Mesh {
    let mut random = Random::new(1);
    let mut mesh = block(0.04, 1.0, 0.2, BARK).at(0.36, 0.0, 0.1).paired() + panel(0.7, 1.0, TIMBER).at(0.0, 0.0, 0.06);
    mesh += block(0.8, 0.04, 0.23, OAK).at(0.0, 1.0, 0.11);
    for y in [0.06, 0.38, 0.7] {
        mesh += block(0.7, 0.035, 0.19, OAK).at(0.0, y - 0.035, 0.1);
        let mut x = -0.33;
        while x < 0.2 {
            let width = random.range(0.07, 0.12);
            let binding = random.pick(&[CRIMSON, ROYAL_BLUE, TEAL, STRAW, BONE]);
            mesh += block(width, random.range(0.16, 0.25), 0.12, binding).at(x + width / 2.0, y, 0.115).bottomless();
            x += width + 0.008;
        }
    }
    mesh.without(|face| face.normal().z < -0.9)
}

fn barrel() -> Mesh {
    let staves = lathe(&[[0.115, 0.0], [0.145, 0.12], [0.145, 0.26], [0.115, 0.38]], 7, BARK).mottled(0.08, 1);
    let hoop = |y: f32| lathe(&[[0.15, y], [0.15, y + 0.028]], 7, IRON);
    staves + hoop(0.1) + hoop(0.25) + lathe(&[[0.115, 0.38], [0.0, 0.37]], 7, WOOD)
}

fn crates() -> Mesh {
    let boards = panel(0.2, 0.2, BARK).at(0.0, 0.03, 0.133)
        + panel(0.035, 0.27, WOOD).at(0.0, -0.135, 0.0).rolled(45.0).at(0.0, 0.13, 0.138);
    let one = block(0.26, 0.26, 0.26, WOOD).bottomless() + boards.around(4);
    one.clone().at(0.145, 0.0, 0.16).paired() + one.turned(10.0).at(0.03, 0.26, 0.16)
}

fn vines() -> Mesh {
    let mut random = Random::new(1);
    let mut mesh = Mesh::default();
    for (x, leaves) in [(-0.3, 5), (-0.11, 9), (0.1, 4), (0.28, 7)] {
        for i in 0..leaves {
            let green = random.pick(&[LEAF_DARK, LEAF, LEAF, LEAF_LIGHT]);
            let leaf = polygon(&[[0.0, -0.11, 0.04], [0.075, 0.0, 0.01], [0.0, 0.06, 0.0], [-0.075, 0.0, 0.01]], green);
            mesh += leaf.rolled(random.spread(35.0)).at(x + random.spread(0.04), 1.46 - 0.115 * i as f32, 0.07);
        }
    }
    mesh
}

fn ore(metal: Colour, seed: u32) -> Mesh {
    let cluster = crystals(metal, seed).pitched(70.0);
    cluster.clone().sized(0.32).at(-0.14, 0.5, -0.13) + cluster.turned(15.0).sized(0.28).at(0.18, 0.82, -0.15)
}

fn spikes() -> Mesh {
    let spike = |height: f32| lathe(&[[0.14, -0.02], [0.08, height * 0.4], [0.0, height]], 5, CAVE_ROCK.lit(1.1));
    let row = spike(0.75).at(-0.12, 0.0, 0.04) + spike(0.45).at(0.1, 0.0, 0.08) + spike(0.28).at(0.28, 0.0, 0.03);
    row.jittered([0.015; 3], 1).mottled(0.06, 1).shaded(0.75, 0.0, 0.5)
}
