//! What stands alone in a room. Each faces south.

use glam::vec3;

use super::colours::*;
use super::things::{candle, crystals, flame, mushroom};
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::{BARK, EMBER, IRON, LINEN, MARBLE, STONE_LIGHT};
use crate::shapes::{beam, bevelled, block, extrusion, lathe, lump, prism};

pub fn add(glb: &mut Glb) {
    glb.add("pillar", &pillar(ASHLAR.lit(1.12), ASHLAR));
    glb.add("pillar_broken", &broken_pillar());
    glb.add("column", &pillar(SANDSTONE.lit(1.08), TEAL));
    glb.add("chest_oak", &chest(BARK));
    glb.add("chest_red", &chest(CRIMSON));
    glb.add("brazier", &brazier());
    glb.add("statue", &statue(STONE_LIGHT, ASHLAR));
    glb.add("idol", &statue(rgb(0x5fa396), SANDSTONE));
    glb.add("tomb", &tomb());
    glb.add("table", &table());
    glb.add("altar", &altar());
    let footing = lump([0.34, 0.13, 0.34], 6, 2, 1, CAVE_ROCK.lit(0.75));
    glb.add("crystals_blue", &(crystals(rgb(0x62d8e6), 1).glowing() + footing.clone()));
    glb.add("crystals_violet", &(crystals(rgb(0xb48af0), 2).glowing() + footing));
    glb.add("toadstool_mint", &toadstool(MINT));
    glb.add("toadstool_plum", &toadstool(PLUM));
}

fn plinth(stone: Colour) -> Mesh {
    bevelled(0.56, 0.18, 0.56, 0.04, stone.lit(0.88)).at(0.0, -0.02, 0.0).bottomless()
}

fn pillar(stone: Colour, collar: Colour) -> Mesh {
    let shaft = lathe(&[[0.25, 0.16], [0.2, 0.25], [0.18, 1.28]], 8, stone).mottled(0.04, 1).shaded(0.85, 0.2, 1.0);
    let capital = lathe(&[[0.18, 1.28], [0.21, 1.3], [0.21, 1.36], [0.27, 1.46]], 8, collar);
    plinth(stone) + shaft + capital + bevelled(0.54, 0.14, 0.54, 0.03, stone).at(0.0, 1.46, 0.0)
}

fn broken_pillar() -> Mesh {
    let stone = ASHLAR.lit(1.12);
    let stump = lathe(&[[0.25, 0.16], [0.2, 0.25], [0.19, 0.75], [0.0, 0.75]], 8, stone);
    let snapped =
        stump.warped(|at| if at.y > 0.7 { at + vec3(0.0, at.x * 0.7 + (at.z * 30.0).sin() * 0.05, 0.0) } else { at });
    plinth(stone) + snapped.faceted().mottled(0.05, 2) + lump([0.1, 0.07, 0.08], 4, 2, 1, stone).at(0.33, 0.04, 0.3)
}

fn chest(wood: Colour) -> Mesh {
    let end = [[-0.17, 0.0], [0.17, 0.0], [0.18, 0.26], [0.11, 0.37], [-0.11, 0.37], [-0.18, 0.26]];
    let slice = |width: f32, colour| extrusion(&end, width, colour).turned(90.0).bottomless();
    let strap = slice(0.05, BRASS).scaled(1.0, 1.03, 1.06).at(0.19, 0.0, 0.0);
    let seam = block(0.55, 0.015, 0.368, DARKNESS).at(0.0, 0.235, 0.0);
    slice(0.54, wood).mottled(0.07, 1) + strap.paired() + seam + block(0.07, 0.09, 0.03, BRASS).at(0.0, 0.19, 0.185)
}

fn brazier() -> Mesh {
    let leg = beam([0.0, -0.02, 0.22], [0.0, 0.36, 0.1], 0.04, IRON);
    let bowl = lathe(&[[0.0, 0.3], [0.17, 0.33], [0.27, 0.48], [0.23, 0.48]], 8, BRASS.lit(0.85));
    let coals = lathe(&[[0.23, 0.48], [0.0, 0.52]], 8, EMBER).mottled(0.2, 1).glowing();
    let fire = flame(0.46) + flame(0.27).rolled(12.0).at(0.1, 0.0, 0.0).around(3);
    leg.around(3) + bowl + coals + fire.at(0.0, 0.48, 0.0)
}

/// A knight in a cloak, with both hands on a sword. He is about 1 tall.
fn knight(stone: Colour) -> Mesh {
    let cloak = lathe(&[[0.2, 0.0], [0.15, 0.45], [0.21, 0.7], [0.06, 0.78]], 6, stone).scaled(1.0, 1.0, 0.75);
    let helm = lathe(&[[0.06, 0.76], [0.1, 0.8], [0.1, 0.93], [0.0, 1.03]], 6, stone.lit(1.1));
    let visor = block(0.1, 0.022, 0.02, DARKNESS).at(0.0, 0.87, 0.082);
    let arm = beam([0.19, 0.68, 0.0], [0.17, 0.5, 0.09], 0.075, stone)
        + beam([0.18, 0.5, 0.08], [0.0, 0.53, 0.18], 0.06, stone);
    let blade = extrusion(&[[0.0, 0.0], [0.03, 0.08], [0.03, 0.44], [-0.03, 0.44], [-0.03, 0.08]], 0.02, MARBLE);
    let sword = blade
        + block(0.19, 0.03, 0.035, BRASS).at(0.0, 0.44, 0.0)
        + block(0.035, 0.15, 0.035, BRASS).at(0.0, 0.47, 0.0);
    cloak.mottled(0.04, 1) + helm + visor + arm.paired() + sword.at(0.0, 0.0, 0.19)
}

fn statue(figure: Colour, stone: Colour) -> Mesh {
    plinth(stone)
        + bevelled(0.46, 0.16, 0.46, 0.02, stone).at(0.0, 0.15, 0.0).bottomless()
        + knight(figure).at(0.0, 0.31, 0.0)
}

fn tomb() -> Mesh {
    let chest = block(0.48, 0.32, 0.82, ASHLAR).at(0.0, -0.02, 0.0).bottomless().shaded(0.75, 0.0, 0.3);
    let effigy = knight(STONE_LIGHT).scaled(0.75, 0.72, 0.5).pitched(-90.0).at(0.0, 0.4, 0.36);
    chest + bevelled(0.56, 0.09, 0.9, 0.03, ASHLAR.lit(1.15)).at(0.0, 0.3, 0.0) + effigy
}

fn table() -> Mesh {
    let plank = |i: i32| block(0.8, 0.04, 0.16, OAK.lit(0.95 + 0.06 * i.abs() as f32)).at(0.0, 0.33, 0.165 * i as f32);
    let leg = |z: f32| block(0.055, 0.34, 0.055, BARK).at(0.32, -0.01, z).bottomless();
    let scroll = block(0.22, 0.006, 0.16, LINEN).bottomless().turned(14.0).at(-0.13, 0.37, 0.03);
    let mug = prism(0.035, 0.07, 5, ASHLAR).bottomless().at(0.12, 0.37, 0.12);
    (-1..=1).map(plank).sum::<Mesh>()
        + (leg(0.18) + leg(-0.18)).paired()
        + scroll
        + mug
        + candle(0.11).at(0.24, 0.37, -0.08)
}

fn altar() -> Mesh {
    let stone = bevelled(0.9, 0.09, 0.62, 0.02, SANDSTONE.lit(0.88)).at(0.0, -0.02, 0.0).bottomless()
        + block(0.66, 0.3, 0.38, SANDSTONE).at(0.0, 0.07, 0.0).bottomless()
        + bevelled(0.8, 0.08, 0.48, 0.015, SANDSTONE.lit(1.1)).at(0.0, 0.37, 0.0);
    let cloth =
        block(0.26, 0.28, 0.5, CRIMSON).at(0.0, 0.18, 0.0) + block(0.265, 0.03, 0.505, BRASS).at(0.0, 0.17, 0.0);
    let chalice = lathe(&[[0.05, 0.0], [0.012, 0.03], [0.012, 0.07], [0.06, 0.14], [0.0, 0.11]], 5, BRASS);
    stone + cloth + chalice.at(0.0, 0.46, 0.0) + candle(0.15).at(0.29, 0.45, 0.0).paired()
}

fn toadstool(cap: Colour) -> Mesh {
    let stalk = lathe(&[[0.17, -0.02], [0.11, 0.2], [0.09, 0.78]], 6, BONE).shaded(0.8, 0.0, 0.5);
    let gills = lathe(&[[0.0, 0.78], [0.46, 0.7]], 8, cap.mix(LINEN, 0.6)).glowing();
    let dome = lathe(&[[0.46, 0.7], [0.41, 0.87], [0.24, 1.03], [0.0, 1.08]], 8, cap).mottled(0.05, 1);
    let spot = lathe(&[[0.06, 0.0], [0.0, 0.02]], 5, LINEN).pitched(45.0).at(0.0, 0.953, 0.302);
    let small = mushroom(cap, Mesh::glowing).sized(0.36).rolled(14.0).at(0.27, 0.0, 0.2);
    (stalk + gills + dome + spot.around(4)).rolled(-5.0) + small
}
