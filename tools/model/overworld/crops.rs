//! A cell of each crop. Furrows run from east to west, and join those of the next cell.

use super::plants::{blades, leaf};
use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::random::Random;
use crate::shapes::*;

pub fn add(file: &mut Glb) {
    let soil = furrows(SOIL, EARTH.lit(1.1));
    for seed in 1..=2 {
        file.add(&format!("wheat_{seed}"), &wheat(seed));
        file.add_parts(&format!("pumpkins_{seed}"), &[&soil, &planted(seed, pumpkin)]);
    }
    file.add_parts("cabbages", &[&soil, &planted(1, cabbage)]);
    file.add_parts("seedlings", &[&soil, &planted(1, |_| leaf(0.12, 0.1, 0.035, [LEAF, LEAF_PALE]).around(3))]);
    file.add_parts("lavender", &[&soil, &planted(1, lavender)]);
    file.add("furrows_snow", &furrows(SNOW_SHADE.lit(0.85), SNOW));
}

fn furrows(trough: Colour, crest: Colour) -> Mesh {
    let ridge =
        extrusion(&[[-1.0, -0.2], [1.0, -0.2], [1.0, 0.02], [0.3, 0.085], [-0.3, 0.085], [-1.0, 0.02]], 1.0, trough);
    let ridge = ridge.bottomless().scaled(1.0 / 6.0, 1.0, 1.0).turned(90.0);
    let rows: Mesh = (-1..=1).map(|row| ridge.clone().at(0.0, 0.0, row as f32 / 3.0)).sum();
    let rows = rows.without(|face| face.normal().z.abs() > 0.99 && face.middle().z.abs() < 0.4);
    rows.painted(|_, corner| if corner.at.y > 0.05 { crest } else { trough })
}

/// Three plants on each ridge.
fn planted(seed: u32, plant: fn(&mut Random) -> Mesh) -> Mesh {
    let mut random = Random::new(seed);
    let place = |i: i32| {
        let (x, z) = ((i % 3 - 1) as f32 / 3.0 + random.spread(0.03), (i / 3 - 1) as f32 / 3.0);
        plant(&mut random).sized(random.range(0.85, 1.1)).turned(random.spread(180.0)).at(x, 0.07, z)
    };
    (0..9).map(place).sum()
}

fn cabbage(_: &mut Random) -> Mesh {
    lathe(&[[0.06, 0.0], [0.085, 0.08], [0.0, 0.14]], 5, rgb(0xd0ec9a)).shaded(0.7, 0.0, 0.14)
        + leaf(0.16, 0.08, 0.085, [LEAF_DARK, LEAF_LIGHT]).around(4)
}

fn pumpkin(random: &mut Random) -> Mesh {
    let leaves = leaf(0.19, 0.07, 0.07, [LEAF_DARK, LEAF_LIGHT]).around(2);
    let fruit = lathe(&[[0.08, 0.0], [0.125, 0.07], [0.09, 0.14], [0.0, 0.135]], 6, ORANGE).shaded(0.8, 0.0, 0.14)
        + lathe(&[[0.025, 0.13], [0.0, 0.21]], 3, LEAF_DARK);
    if random.range(0.0, 1.0) < 0.65 {
        leaves + fruit
    } else {
        leaves.around(2).turned(40.0) + leaf(0.14, 0.12, 0.06, [LEAF, LEAF_LIGHT])
    }
}

fn lavender(random: &mut Random) -> Mesh {
    let mound = lathe(&[[0.08, 0.0], [0.15, 0.15], [0.0, 0.25]], 5, VIOLET);
    mound.painted(|_, corner| if corner.at.y > 0.1 { VIOLET.lit(0.85) } else { LEAF })
        + blades(7, [0.2, 0.36], [VIOLET.lit(0.8), rgb(0xc4b2f4)], random)
}

/// Ears above rows of straw, which are all that shows from afar.
fn wheat(seed: u32) -> Mesh {
    let mut random = Random::new(seed);
    let ripe = rgb(0xf7d574);
    let straw =
        furrows(STRAW, STRAW_LIGHT.mix(ripe, 0.4)).warped(|at| at.with_y(if at.y > 0.05 { 0.27 } else { at.y * 3.0 }));
    let ear = |i: u32| {
        let top = random.range(0.4, 0.52);
        let kite =
            polygon(&[[0.0, 0.0, 0.0], [0.032, top - 0.11, 0.07], [0.0, top, 0.15], [-0.032, top - 0.11, 0.07]], ripe);
        let x = ((i % 16) as f32 - 7.5) / 16.0;
        let z = ((i / 16) as f32 - 1.0) / 3.0 + random.spread(0.08);
        kite.painted(|_, corner| STRAW_LIGHT.mix(ripe, corner.at.y * 2.5)).turned(random.spread(180.0)).at(x, 0.0, z)
    };
    straw + (0..48).map(ear).sum::<Mesh>().two_sided()
}
