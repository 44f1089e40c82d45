//! Small plants. There are very many, so each has at most 48 triangles.

use glam::vec3;

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::random::Random;
use crate::shapes::*;

const GREEN: [Colour; 2] = [GRASS, rgb(0xb4e070)];
const DRY: [Colour; 2] = [rgb(0xb8964a), rgb(0xf0dc90)];

pub fn add(file: &mut Glb) {
    for seed in 1..=2 {
        let random = &mut Random::new(seed);
        file.add(&format!("tuft_{seed}"), &blades(16, [0.3, 0.3], GREEN, random));
        file.add(&format!("dry_tuft_{seed}"), &blades(16, [0.28, 0.28], DRY, random));
        file.add(&format!("fern_{seed}"), &fern(random));
        file.add(&format!("reeds_{seed}"), &reeds(random));
    }
    let blooms = [[LINEN, GOLD], [RED, BRICK], [GOLD, ORANGE], [VIOLET, rgb(0xdcd2ff)]];
    for (seed, colours) in (1..).zip(blooms) {
        file.add(&format!("flowers_{seed}"), &flowers(colours, &mut Random::new(seed)));
    }
    file.add("lily_1", &lily(PINK));
    file.add("lily_2", &lily(LINEN).scaled(-1.0, 1.0, 0.9));
    file.add("mushrooms_1", &mushrooms(rgb(0xdc5340)));
    file.add("mushrooms_2", &mushrooms(rgb(0xcf9048)));
}

/// Blades of one triangle each, which fan out to `reach` and rise to `height`.
pub fn blades(count: u32, [reach, height]: [f32; 2], [root, tip]: [Colour; 2], random: &mut Random) -> Mesh {
    let blade = |i: u32| {
        let out = ((i as f32 + 0.5) / count as f32).sqrt();
        let top = vec3(random.spread(0.04), height * (1.15 - 0.55 * out) * random.range(0.85, 1.1), reach * out);
        let foot = reach * out * 0.3;
        polygon(&[vec3(-0.03, -0.04, foot), vec3(0.03, -0.04, foot), top], root).turned(137.5 * i as f32)
    };
    (0..count).map(blade).sum::<Mesh>().painted(|_, corner| if corner.at.y > 0.0 { tip } else { root }).two_sided()
}

/// A diamond that reaches south from the origin.
pub fn leaf(reach: f32, rise: f32, half_width: f32, [root, tip]: [Colour; 2]) -> Mesh {
    let (y, z) = (rise * 0.85, reach * 0.6);
    let diamond = polygon(&[[0.0; 3], [-half_width, y, z], [0.0, rise, reach], [half_width, y, z]], root);
    diamond.painted(|_, corner| root.mix(tip, corner.at.z / reach)).two_sided()
}

/// A flat fan of triangles, whose colour changes from its rim to its heart.
fn rosette(radius: f32, dip: f32, sides: u32, [rim, heart]: [Colour; 2]) -> Mesh {
    let fan = lathe(&[[radius, 0.0], [0.0, -dip]], sides, rim);
    fan.painted(|_, corner| if corner.at.with_y(0.0).length() < 0.001 { heart } else { rim }).two_sided()
}

fn flowers([petals, heart]: [Colour; 2], random: &mut Random) -> Mesh {
    let flower = |i: u32| {
        let height = random.range(0.13, 0.26);
        let stem = polygon(&[[-0.014, -0.05, 0.0], [0.014, -0.05, 0.0], [0.0, height, 0.0]], GRASS_DARK);
        let head = rosette(0.08, 0.015, 5, [petals, petals.mix(heart, 0.9)]).pitched(20.0).at(0.0, height + 0.015, 0.0);
        let whole = stem + head + leaf(0.12, 0.09, 0.03, GREEN).turned(random.spread(180.0));
        whole.pitched(8.0).at(0.0, 0.0, 0.07 + 0.055 * i as f32).turned(137.5 * i as f32)
    };
    (0..6).map(flower).sum::<Mesh>().two_sided()
}

fn fern(random: &mut Random) -> Mesh {
    let frond = |i: u32| {
        let rows = [(0.0, -0.03, 0.0), (0.07, 0.2, 0.14), (0.055, 0.26, 0.29), (0.0, 0.19, 0.45)];
        let blade = sheet(&rows.map(|(x, y, z)| vec![vec3(x, y, z), vec3(-x, y, z)]), FERN);
        let blade = blade.painted(|_, corner| FERN_DARK.mix(FERN_LIGHT, corner.at.z / 0.4));
        blade
            .pitched(-22.0 * (i % 2) as f32)
            .sized(random.range(0.75, 1.0))
            .turned(45.0 * i as f32 + random.spread(12.0))
    };
    (0..8).map(frond).sum::<Mesh>().two_sided()
}

fn reeds(random: &mut Random) -> Mesh {
    let leaves = blades(11, [0.24, 0.55], [rgb(0x3f7f44), rgb(0x9cc45c)], random);
    let cattail = |i: u32| {
        let height = random.range(0.5, 0.68);
        let stem = polygon(&[[-0.015, -0.1, 0.0], [0.015, -0.1, 0.0], [0.0, height + 0.12, 0.0]], GRASS_DARK);
        let head = lathe(&[[0.0, -0.12], [0.036, 0.0], [0.0, 0.06]], 3, rgb(0x94592f)).at(0.0, height, 0.0);
        (stem + head).pitched(random.range(4.0, 12.0)).at(0.0, 0.0, 0.04).turned(120.0 * i as f32)
    };
    leaves + (0..3).map(cattail).sum::<Mesh>().two_sided()
}

fn lily(petals: Colour) -> Mesh {
    let pad = |[x, z, radius]: [f32; 3]| {
        let whole = rosette(radius, 0.0, 8, [rgb(0x4f9f4a), rgb(0x78c058)]);
        whole.without(|face| face.middle().z > radius * 0.55).turned(x * 900.0).at(x, 0.02, z)
    };
    let bloom = leaf(0.1, 0.08, 0.036, [GOLD, petals]).around(5).at(-0.1, 0.025, -0.06);
    [[-0.12, -0.06, 0.2], [0.22, 0.02, 0.14], [0.02, 0.24, 0.11]].into_iter().map(pad).sum::<Mesh>() + bloom
}

fn mushrooms(cap: Colour) -> Mesh {
    let stalk = lathe(&[[0.04, -0.04], [0.0, 0.17]], 3, PLASTER);
    let large = stalk.clone() + lathe(&[[0.1, 0.11], [0.07, 0.17], [0.0, 0.19]], 7, cap).mottled(0.08, 1);
    let small = stalk + lathe(&[[0.1, 0.11], [0.0, 0.2]], 7, cap);
    (large + small.clone().sized(0.7).at(0.15, 0.0, 0.06) + small.sized(0.5).at(-0.04, 0.0, 0.15)).two_sided()
}
