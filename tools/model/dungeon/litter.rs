//! What lies about on floors and floats on pools.

use super::colours::*;
use super::things::{candles, crystals, mushroom, skull};
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::{FERN, FERN_DARK, LEAF, PINK, STRAW, TILE};
use crate::random::Random;
use crate::shapes::{block, circle, lathe, polygon, prism, tube};

pub fn add(glb: &mut Glb) {
    glb.add("rubble", &rubble());
    glb.add("bones", &(bone().turned(30.0) + bone().turned(-50.0).at(0.02, 0.015, 0.0)));
    glb.add("skull", &(skull() + bone().turned(70.0).at(0.16, 0.0, 0.05)));
    for (name, cap) in [("red", TILE), ("plum", PLUM), ("yellow", STRAW)] {
        glb.add(&format!("mushrooms_{name}"), &mushrooms(cap));
    }
    glb.add("coins", &coins());
    glb.add("candles", &candles());
    glb.add("fern", &fern());
    glb.add("lily", &lily());
    glb.add("obsidian", &crystals(rgb(0x4c4066), 4).sized(0.32));
}

fn rubble() -> Mesh {
    let chip = |size: f32, turn: f32| {
        block(size * 1.5, size, size, ASHLAR).pitched(18.0).turned(turn).at(0.0, -size * 0.3, 0.0)
    };
    let chips = chip(0.11, 20.0) + chip(0.07, 80.0).at(0.17, 0.0, 0.08) + chip(0.05, 140.0).at(-0.08, 0.0, 0.16);
    chips.bottomless().jittered([0.012; 3], 1).mottled(0.07, 1)
}

fn bone() -> Mesh {
    tube(&[(-0.12, 0.028), (-0.08, 0.012), (0.08, 0.012), (0.12, 0.028)].map(|(x, r)| ([x, 0.016, 0.0], r)), 3, BONE)
}

fn mushrooms(cap: Colour) -> Mesh {
    let one = mushroom(cap, |dome| dome);
    one.clone().sized(0.19) + one.sized(0.12).rolled(15.0).at(0.11, 0.0, 0.05)
}

fn coins() -> Mesh {
    let mut random = Random::new(2);
    let coin = |_| {
        polygon(&circle(0.028, 0.008, 5), BRASS.lit(1.1))
            .at(random.range(0.11, 0.2), 0.0, 0.0)
            .turned(random.spread(180.0))
    };
    let heap = lathe(&[[0.11, 0.0], [0.05, 0.045], [0.0, 0.06]], 5, BRASS).faceted().mottled(0.12, 1);
    heap + prism(0.03, 0.07, 5, BRASS).at(0.1, 0.0, -0.08).bottomless() + (0..4).map(coin).sum()
}

fn fern() -> Mesh {
    let frond = polygon(&[[0.0, 0.0, 0.0], [-0.05, 0.17, 0.12], [0.05, 0.17, 0.12]], FERN_DARK)
        + polygon(&[[0.05, 0.17, 0.12], [-0.05, 0.17, 0.12], [0.0, 0.15, 0.3]], FERN);
    (frond.clone().around(5) + frond.scaled(0.8, 1.45, 0.55).turned(30.0).around(3)).jittered([0.015; 3], 1).two_sided()
}

fn lily() -> Mesh {
    let pad = |radius: f32| polygon(&[&[glam::Vec3::Y * 0.012], &circle(radius, 0.012, 8)[..]].concat(), LEAF);
    let petal = polygon(&[[0.0, 0.015, 0.0], [-0.025, 0.05, 0.04], [0.0, 0.09, 0.07], [0.025, 0.05, 0.04]], PINK);
    pad(0.16) + pad(0.1).turned(120.0).at(0.24, 0.0, 0.12) + (petal.clone() + petal.flipped()).around(5)
}
