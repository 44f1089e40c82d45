//! What lies about in the wild and in yards.

use glam::vec3;

use super::joinery::{Style, batten, on_all_sides};
use super::roofs::tiled;
use super::winter::add_with_snow;
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

pub fn add(file: &mut Glb) {
    add_with_snow(file, "well", well());
    add_with_snow(file, "haystack", haystack());
    add_with_snow(file, "barrel", barrel());
    add_with_snow(file, "crate", wooden_crate());
    file.add("campfire", &campfire());
    let stump = lathe(&[[0.24, -0.08], [0.15, 0.06], [0.135, 0.2]], 6, BARK) + polygon(&circle(0.135, 0.2, 6), SAPWOOD);
    file.add("stump", &stump.jittered([0.02, 0.015, 0.02], 1).mottled(0.08, 1));
    add_with_snow(file, "log", log(0.11, BARK, SAPWOOD).topped(0.9, MOSS));
    file.add("driftwood", &log(0.055, DRIFTWOOD, PLASTER));
    file.add("bones", &bones());
    file.add("shell_1", &scallop());
    file.add("shell_2", &starfish());
    for seed in 1..=2 {
        file.add(&format!("ice_shard_{seed}"), &ice_shards(seed));
        let floe = |radius| {
            loft(&[circle(radius, -0.08, 6), circle(radius * 0.9, 0.05, 6)], ICE).bottomless().topped(0.9, SNOW)
        };
        let floes = floe(0.4 - 0.08 * seed as f32) + floe(0.12).at(0.36, 0.0, 0.26);
        file.add(&format!("floe_{seed}"), &floes.jittered([0.04, 0.0, 0.04], seed));
    }
}

fn well() -> Mesh {
    let wall = lathe(
        &[[0.38, -0.2], [0.38, 0.14], [0.37, 0.28], [0.41, 0.28], [0.41, 0.37], [0.28, 0.37], [0.28, 0.2]],
        8,
        STONE_LIGHT,
    );
    let bucket = loft(&[circle(0.055, 0.48, 5), circle(0.075, 0.6, 5)], WOOD)
        + beam([0.0, 0.6, 0.0], [0.0, 0.76, 0.0], 0.015, SAPWOOD);
    wall.mottled(0.1, 1)
        + polygon(&circle(0.29, 0.22, 8), WATER)
        + beam([0.33, 0.3, 0.0], [0.33, 1.15, 0.0], 0.07, BARK).paired()
        + tube(&[([-0.42, 0.78, 0.0], 0.035), ([0.42, 0.78, 0.0], 0.035)], 5, PLANK)
        + bucket
        + tiled([0.55, 0.24, 0.7], 0.1, Style::timbered(TILE, BARK, BARK)).turned(90.0).at(0.0, 0.98, 0.0)
}

fn haystack() -> Mesh {
    let profile = [[0.4, -0.15], [0.43, 0.2], [0.37, 0.42], [0.42, 0.4], [0.25, 0.7], [0.0, 0.88]];
    lathe(&profile, 9, STRAW_LIGHT).jittered([0.02; 3], 1).shaded(0.75, -0.1, 0.7).mottled(0.05, 1)
        + beam([0.0, 0.8, 0.0], [0.02, 1.05, 0.0], 0.035, BARK)
}

fn barrel() -> Mesh {
    let staves = lathe(&[[0.14, -0.06], [0.19, 0.14], [0.19, 0.28], [0.15, 0.44]], 8, WOOD).mottled(0.08, 1);
    let hoops = lathe(&[[0.178, 0.06], [0.188, 0.1]], 8, IRON) + lathe(&[[0.186, 0.32], [0.176, 0.36]], 8, IRON);
    staves + hoops + polygon(&circle(0.15, 0.44, 8), PLANK)
}

fn wooden_crate() -> Mesh {
    let frame = on_all_sides(0.36, 0.36, |_, _| {
        batten([-0.195, 0.03], [0.195, 0.03], 0.015, WOOD)
            + batten([-0.195, 0.335], [0.195, 0.335], 0.015, WOOD)
            + batten([-0.15, 0.04], [0.15, 0.32], 0.01, WOOD)
    });
    block(0.36, 0.44, 0.36, PLANK).at(0.0, -0.08, 0.0).bottomless() + frame
}

fn campfire() -> Mesh {
    let stones: Mesh =
        (0..7).map(|i| lump([0.1, 0.09, 0.08], 4, 1, i, STONE_LIGHT).at(0.0, 0.02, 0.26).turned(51.4 * i as f32)).sum();
    let flame = lathe(&[[0.04, 0.03], [0.12, 0.15], [0.0, 0.46]], 5, FLAME).jittered([0.025; 3], 2);
    let flames = flame.clone() + flame.sized(0.6).rolled(18.0).at(0.06, 0.0, 0.0).around(3);
    stones
        + polygon(&circle(0.26, 0.015, 7), TAR)
        + beam([0.0, 0.02, 0.2], [0.0, 0.14, 0.03], 0.05, TIMBER).around(3)
        + flames
            .painted(|_, corner| if corner.at.y < 0.1 { LAMPLIGHT } else { FLAME.mix(EMBER, corner.at.y * 3.0 - 0.3) })
            .glowing()
}

fn log(radius: f32, bark: Colour, grain: Colour) -> Mesh {
    let y = radius * 0.6;
    let trunk =
        tube(&[([-0.34, y, 0.0], radius), ([0.0, y, 0.03], radius * 0.95), ([0.34, y, 0.0], radius * 0.85)], 6, bark);
    trunk.painted(|face, _| if face.normal().x.abs() > 0.9 { grain } else { bark }).mottled(0.07, 1)
        + tube(&[([0.05, y, 0.0], 0.04), ([0.2, y + 0.14, -0.16], 0.022)], 4, bark)
}

fn bones() -> Mesh {
    let skull = tube(&[([0.0, 0.07, -0.06], 0.09), ([0.0, 0.02, 0.15], 0.04)], 4, LINEN);
    let horn = tube(&[([0.05, 0.1, -0.04], 0.028), ([0.17, 0.11, -0.04], 0.022), ([0.2, 0.22, 0.0], 0.0)], 3, SAPWOOD);
    let rib = |x: f32| {
        let rows =
            [(-0.02, 0.12), (0.13, 0.08), (0.17, -0.04)].map(|(y, z)| vec![vec3(x, y, z), vec3(x + 0.035, y, z)]);
        sheet(&rows, LINEN).two_sided()
    };
    (skull + horn.paired()).at(-0.2, 0.0, 0.05) + [0.06, 0.15, 0.24, 0.33].into_iter().map(rib).sum()
}

fn scallop() -> Mesh {
    let rib = |i: u32| {
        let colour = if i.is_multiple_of(2) { LINEN } else { rgb(0xeea08e) };
        polygon(&[[0.0, 0.05, 0.0], [-0.028, 0.0, 0.16], [0.028, 0.0, 0.16]], colour).turned(20.0 * i as f32)
    };
    (0..7).map(rib).sum::<Mesh>().two_sided()
}

fn starfish() -> Mesh {
    polygon(&[[0.0, 0.045, 0.0], [-0.033, 0.0, 0.045], [0.0, 0.005, 0.14], [0.033, 0.0, 0.045]], rgb(0xf4825a))
        .around(5)
}

fn ice_shards(seed: u32) -> Mesh {
    let shard =
        lathe(&[[0.06, -0.1], [0.1, 0.36], [0.0, 0.58]], 5, ICE).painted(|_, corner| ICE.mix(SNOW, corner.at.y * 1.4));
    let cluster = shard.clone()
        + shard.clone().sized(0.6).rolled(28.0).at(0.08, 0.0, 0.0)
        + shard.sized(0.5).rolled(-32.0).at(-0.07, 0.0, 0.04);
    cluster.jittered([0.02, 0.05, 0.02], seed)
}
