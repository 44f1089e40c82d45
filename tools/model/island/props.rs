//! What stands on an island, or in its sea, and is not grown. Each faces south.

use glam::vec3;

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::random::Random;
use crate::shapes::{beam, block, lathe, lump, panel, polygon, sleeve, tube};

const SIGNAL_RED: Colour = rgb(0xec5f4e);

pub fn pieces() -> Glb {
    let mut glb = Glb::default();
    glb.add("hut", &hut());
    glb.add("lighthouse", &lighthouse());
    glb.add("boat", &boat());
    glb.add("coral_1", &coral([rgb(0xff8fa3), rgb(0xffb45e), rgb(0x5fd6c0)], 1));
    glb.add("coral_2", &coral([rgb(0xc08cf0), rgb(0xff8570), rgb(0xffd36e)], 2));
    glb
}

fn hut() -> Mesh {
    let wall = lathe(&[[0.41, -0.1], [0.39, 0.68]], 8, SAPWOOD).mottled(0.05, 1).shaded(0.8, 0.7, 0.3);
    let post = beam([0.0, -0.1, 0.41], [0.0, 0.66, 0.39], 0.05, BARK).bottomless().turned(22.5);
    let door = panel(0.22, 0.52, TAR).at(0.0, 0.0, 0.382) + block(0.3, 0.04, 0.12, WOOD).at(0.0, 0.0, 0.42);
    let window = panel(0.14, 0.14, TAR).at(0.0, 0.34, 0.374).turned(90.0).paired();
    let thatch = |radius: f32, y: f32, top: [f32; 2], colour| {
        lathe(&[[radius - 0.2, y + 0.04], [radius, y], [radius - 0.02, y + 0.05], top], 8, colour)
    };
    let roof = thatch(0.62, 0.58, [0.33, 0.9], STRAW_LIGHT) + thatch(0.41, 0.86, [0.0, 1.32], STRAW_LIGHT.lit(1.08));
    let stick = tube(&[([0.0, 1.24, 0.0], 0.018), ([0.07, 1.45, 0.0], 0.012)], 3, BARK);
    wall + post.around(8) + door + window + roof.jittered([0.012; 3], 2).mottled(0.06, 3) + stick.around(3)
}

fn lighthouse() -> Mesh {
    const STRIPES: u32 = 5;
    let ring = |i: u32| [0.38 - 0.028 * i as f32, 0.2 + 0.42 * i as f32];
    let stripe = |i: u32| lathe(&[ring(i), ring(i + 1)], 8, if i.is_multiple_of(2) { LINEN } else { SIGNAL_RED });
    let plinth = lathe(&[[0.47, -0.1], [0.44, 0.2], ring(0)], 8, STONE_LIGHT).mottled(0.06, 1);
    let door = block(0.19, 0.5, 0.14, TIMBER).at(0.0, 0.02, 0.37);
    let window = |y: f32, z: f32| block(0.08, 0.15, 0.04, SLATE_DARK).at(0.0, y, z);
    let gallery = lathe(&[ring(STRIPES), [0.37, 2.4], [0.37, 2.45], [0.0, 2.45]], 8, IRON.lit(1.3));
    let bar = |radius: f32, top: f32| {
        tube(&[([0.0, 2.45, radius], 0.014), ([0.0, top, radius], 0.014)], 3, IRON).turned(22.5).around(8)
    };
    let rail = lathe(&[[0.35, 2.58], [0.35, 2.605]], 8, IRON);
    let lamp = lathe(&[[0.18, 2.45], [0.18, 2.8]], 8, LAMPLIGHT).glowing();
    let roof = lathe(&[[0.0, 2.8], [0.29, 2.79], [0.03, 3.06], [0.0, 3.22]], 8, SIGNAL_RED);
    let tower = plinth + (0..STRIPES).map(stripe).sum() + door + window(1.18, 0.285) + window(1.98, 0.232);
    tower + gallery + bar(0.35, 2.6) + bar(0.185, 2.8) + rail.clone() + rail.flipped() + lamp + roof
}

/// The waterline is at 0.
pub fn boat() -> Mesh {
    let outline = |y: f32, width: f32, length: f32| {
        let half = [[0.0, 1.0], [0.7, 0.5], [1.0, -0.15], [0.7, -0.8]];
        let points = half.into_iter().chain(half.into_iter().skip(1).rev().map(|[x, z]| [-x, z]));
        points.map(|[x, z]: [f32; 2]| vec3(x * width, y + 0.3 * y * z * z, z * length)).collect::<Vec<_>>()
    };
    let (keel, stripe) = (outline(-0.08, 0.09, 0.4), outline(0.11, 0.21, 0.55));
    let (gunwale, inner, deck) = (outline(0.16, 0.225, 0.58), outline(0.16, 0.19, 0.53), outline(0.06, 0.17, 0.5));
    let hull = sleeve(&[keel, stripe.clone()], TILE) + sleeve(&[stripe, gunwale, inner.clone()], LINEN);
    let inside = sleeve(&[inner, deck.clone()], WOOD) + polygon(&deck, PLANK);
    let spars = beam([0.0, 0.05, 0.12], [0.0, 1.25, 0.12], 0.028, BARK)
        + beam([0.0, 0.3, 0.12], [0.1, 0.3, -0.46], 0.022, BARK)
        + block(0.36, 0.02, 0.08, WOOD).at(0.0, 0.12, -0.25);
    let sail = |belly: [f32; 3], corners: [[f32; 3]; 3]| {
        polygon(&[belly, corners[0], corners[1], corners[2], corners[0]], LINEN)
    };
    let cloth = sail([0.12, 0.58, -0.08], [[0.0, 0.32, 0.1], [0.1, 0.32, -0.45], [0.0, 1.16, 0.1]])
        + sail([0.09, 0.5, 0.28], [[0.0, 0.24, 0.56], [0.07, 0.28, 0.15], [0.0, 1.05, 0.14]])
        + polygon(&[[0.0, 1.17, 0.11], [0.04, 1.21, -0.06], [0.0, 1.25, 0.11]], SIGNAL_RED);
    hull + inside + spars + cloth.two_sided()
}

/// It is low enough to stay under the surface of the shallows.
fn coral([antlers, brain, sponge]: [Colour; 3], seed: u32) -> Mesh {
    let mut random = Random::new(seed);
    let antler = |i: u32| {
        let (reach, height) = (random.range(0.08, 0.17), random.range(0.18, 0.28));
        let path =
            [([0.02, -0.03, 0.0], 0.035), ([reach * 0.8, height * 0.5, 0.0], 0.035), ([reach, height, 0.0], 0.0)];
        tube(&path, 3, antlers).turned(72.0 * i as f32)
    };
    let bush: Mesh = (0..5).map(antler).sum();
    let heads = lump([0.14, 0.12, 0.14], 5, 2, seed, brain).at(0.2, 0.03, 0.12)
        + lump([0.1, 0.09, 0.1], 4, 2, seed, sponge).at(-0.12, 0.02, 0.2);
    (bush.at(-0.05, 0.0, -0.08) + heads).shaded(0.8, 0.0, 0.18)
}
