//! Small things that furniture, fixtures and litter share.

use super::colours::{BONE, BRASS, DARKNESS};
use crate::colour::Colour;
use crate::mesh::Mesh;
use crate::palette::{EMBER, FLAME, LAMPLIGHT, LINEN};
use crate::random::Random;
use crate::shapes::{block, lathe, lump, panel};

pub fn flame(height: f32) -> Mesh {
    let tongue = lathe(&[[0.12, 0.0], [0.3, 0.28], [0.0, 1.0]], 5, FLAME).jittered([0.05; 3], 1);
    let heat = |y: f32| if y < 0.3 { LAMPLIGHT.mix(FLAME, y / 0.3) } else { FLAME.mix(EMBER, y) };
    tongue.painted(|_, corner| heat(corner.at.y)).sized(height).glowing()
}

pub fn candle(height: f32) -> Mesh {
    let light = lathe(&[[0.016, 0.0], [0.0, 0.06]], 3, LAMPLIGHT).glowing();
    lathe(&[[0.022, 0.0], [0.02, height], [0.0, height]], 4, LINEN) + light.at(0.0, height + 0.004, 0.0)
}

pub fn candles() -> Mesh {
    candle(0.16) + candle(0.1).at(0.07, 0.0, 0.03) + candle(0.07).at(-0.06, 0.0, 0.04)
}

pub fn skull() -> Mesh {
    let eye = panel(0.026, 0.028, DARKNESS).at(0.024, 0.045, 0.062);
    lump([0.06, 0.055, 0.06], 5, 2, 1, BONE).at(0.0, 0.065, 0.0)
        + block(0.06, 0.04, 0.05, BONE).at(0.0, 0.0, 0.03).bottomless()
        + eye.paired()
}

/// It is 1 tall.
pub fn urn(clay: Colour) -> Mesh {
    lathe(&[[0.18, 0.0], [0.36, 0.48]], 6, clay)
        + lathe(&[[0.36, 0.48], [0.35, 0.58]], 6, BRASS)
        + lathe(&[[0.35, 0.58], [0.16, 0.84], [0.23, 1.0]], 6, clay)
        + lathe(&[[0.23, 1.0], [0.0, 0.9]], 6, DARKNESS)
}

/// It is 1 tall. `finish` may make its cap glow.
pub fn mushroom(cap: Colour, finish: fn(Mesh) -> Mesh) -> Mesh {
    let dome = lathe(&[[0.0, 0.62], [0.46, 0.6], [0.33, 0.88], [0.0, 1.0]], 5, cap).shaded(0.75, 0.6, 0.95);
    lathe(&[[0.13, -0.1], [0.09, 0.64]], 4, BONE) + finish(dome)
}

/// A cluster, about 1 tall. Its facets have their light painted in, so that they show when it glows.
pub fn crystals(colour: Colour, seed: u32) -> Mesh {
    let mut random = Random::new(seed);
    let crystal = lathe(&[[0.09, -0.1], [0.14, 0.72], [0.0, 1.0]], 4, colour);
    let leaning = |i: u32| {
        let one = crystal.clone().turned(30.0).sized(random.range(0.45, 0.72)).rolled(random.range(22.0, 42.0));
        one.at(0.09, 0.0, 0.0).turned(90.0 * i as f32 + random.spread(25.0))
    };
    let cluster = (0..4).map(leaning).sum::<Mesh>() + crystal;
    let light = |normal: glam::Vec3| 1.0 + 0.3 * normal.y + 0.16 * normal.x + 0.08 * normal.z;
    cluster.painted(|face, corner| corner.colour.lit(light(face.normal()))).shaded(0.65, 0.0, 0.6)
}
