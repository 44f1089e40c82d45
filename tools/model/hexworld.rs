//! The meshes of `hexworld`, which are the pieces of a board game: a wood or a town fits in one hex.

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::random::Random;
use crate::shapes::{block, extrusion, lathe, lump, polygon, prism, roof};

pub fn write() -> std::io::Result<()> {
    let mut glb = Glb::default();
    let woods = [
        ("forest", broadleaf(LEAF_LIGHT)),
        ("taiga", conifer(LEAF_DARK.lit(1.15), LEAF)),
        ("firs", conifer(LEAF_DARK, SNOW)),
        ("jungle", broadleaf(rgb(0x2f9457)).scaled(1.25, 1.2, 1.25)),
        ("swamp", broadleaf(rgb(0x6d8442)).scaled(0.9, 0.8, 0.9)),
    ];
    for (name, tree) in woods {
        glb.add(name, &(ring(&tree, 6, 0.33) + tree.clone().sized(1.2)));
        glb.add(&format!("{name}_fringe"), &fringe(&tree.sized(0.7)));
    }
    for (name, colour) in [("hills", rgb(0x94bf55)), ("badlands", rgb(0xdcab6c)), ("snow_hills", SNOW)] {
        let mound = lathe(&[[0.36, -0.05], [0.25, 0.14], [0.12, 0.25], [0.0, 0.28]], 7, colour);
        let mound = mound.jittered([0.02; 3], 1).shaded(0.9, 0.0, 0.2);
        glb.add(name, &(mound.clone().sized(1.15).at(0.1, 0.0, -0.1) + mound.clone().sized(0.8).at(-0.2, 0.0, 0.18)));
        glb.add(&format!("{name}_fringe"), &fringe(&mound.sized(0.36)));
    }
    glb.add("copse", &ring(&broadleaf(LEAF_LIGHT), 3, 0.18));
    glb.add("volcano", &volcano());
    glb.add("floes", &ring(&prism(0.13, 0.03, 5, SNOW).bottomless(), 3, 0.24));
    glb.add("wheat", &ring(&block(0.24, 0.05, 0.2, STRAW_LIGHT).bottomless(), 3, 0.2));
    glb.add("village", &ring(&cottage(STRAW), 5, 0.24));
    glb.add("city", &(ring(&cottage(TILE), 7, 0.26) + tower(0.09, 0.42, TILE) + rampart(0.46, 0.1, TILE)));
    glb.add("castle", &(tower(0.12, 0.44, SLATE) + rampart(0.28, 0.18, SLATE)));
    glb.add("bazaar", &(ring(&block(0.15, 0.13, 0.15, SAPWOOD).bottomless(), 6, 0.27) + dome()));
    glb.add("ruins", &ring(&prism(0.035, 0.22, 5, MARBLE).bottomless(), 5, 0.18));
    glb.write("assets/packs/hexworld/art/pieces.glb")
}

/// `count` of a thing around the middle of a hex, each a little different.
fn ring(thing: &Mesh, count: u32, radius: f32) -> Mesh {
    let mut random = Random::new(count);
    let one = |i: u32| {
        let light = 1.0 + random.spread(0.08);
        let own = thing.clone().sized(random.range(0.8, 1.15)).turned(random.spread(25.0));
        let own = own.painted(|_, corner| corner.colour.lit(light)).at(0.0, -0.01, radius * random.range(0.88, 1.08));
        own.turned(360.0 * i as f32 / count as f32)
    };
    (0..count).map(one).sum()
}

/// At the corners of a hex, clear of a river or a resource.
fn fringe(thing: &Mesh) -> Mesh {
    ring(thing, 6, 0.45)
}

fn trunk() -> Mesh {
    lathe(&[[0.028, -0.03], [0.02, 0.14]], 3, BARK)
}

fn broadleaf(leaves: Colour) -> Mesh {
    trunk() + lump([0.17, 0.15, 0.17], 5, 2, 1, leaves).at(0.0, 0.24, 0.0).shaded(0.75, 0.12, 0.32)
}

fn conifer(needles: Colour, tip: Colour) -> Mesh {
    trunk() + lathe(&[[0.15, 0.07], [0.0, 0.36]], 5, needles) + lathe(&[[0.1, 0.24], [0.0, 0.48]], 5, tip)
}

fn volcano() -> Mesh {
    let cone = lathe(&[[0.6, -0.1], [0.33, 0.3], [0.15, 0.75], [0.1, 0.7]], 8, rgb(0x65565a));
    let flow = polygon(&[[0.0, 0.3, 0.33], [0.05, 0.76, 0.15], [-0.05, 0.76, 0.15]], EMBER);
    let lava = lathe(&[[0.12, 0.71], [0.0, 0.73]], 8, FLAME) + flow.around(2);
    cone.jittered([0.015; 3], 1).faceted().mottled(0.08, 1) + lava.glowing()
}

fn cottage(thatch: Colour) -> Mesh {
    let gable = [[-0.06, -0.03], [0.06, -0.03], [0.06, 0.09], [0.0, 0.15], [-0.06, 0.09]];
    (extrusion(&gable, 0.15, PLASTER) + roof(0.16, 0.08, 0.18, 0.015, thatch).at(0.0, 0.07, 0.0)).bottomless()
}

fn tower(radius: f32, height: f32, cap: Colour) -> Mesh {
    lathe(&[[radius, -0.03], [radius, height]], 6, MARBLE)
        + lathe(&[[radius * 1.3, height], [0.0, height + radius * 2.4]], 6, cap)
}

fn rampart(radius: f32, height: f32, cap: Colour) -> Mesh {
    let wall =
        lathe(&[[radius, -0.03], [radius, height], [radius - 0.04, height], [radius - 0.04, 0.0]], 6, STONE_PALE);
    wall + tower(0.055, height + 0.07, cap).at(radius - 0.02, 0.0, 0.0).around(6)
}

fn dome() -> Mesh {
    block(0.22, 0.2, 0.22, PLASTER).bottomless()
        + lathe(&[[0.09, 0.2], [0.11, 0.27], [0.06, 0.34], [0.0, 0.4]], 6, rgb(0x3fb0a8))
}
