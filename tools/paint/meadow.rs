//! The `meadow` pack: its palette and its sheets.

use std::path::Path;

use image::ImageResult;

use crate::colour::rgb;
use crate::corners::Contour;
use crate::ground::Ground;
use crate::motif::Motif;
use crate::point::point;
use crate::sheet;
use crate::turf::Turf;
use crate::water::{Bank, FRAMES, Water};

const DIRT: Ground = Ground {
    seed: 10,
    colour: rgb(0xcda56e),
    dabs: [rgb(0xe2bb84).faded(0.15), rgb(0xb98957).faded(0.13)],
    dab_size: point(5.5, 2.8),
    motifs: &[
        (pebble(0xdccaa8, 0xb09a7b), 0.7),
        (pebble(0xe4c08c, 0xbf935f), 1.6),
        (Motif::Scuff { light: rgb(0xe2bb84).faded(0.6), dark: rgb(0xb28351).faded(0.6) }, 3.0),
        (Motif::Speck(rgb(0xa87a4b).faded(0.6)), 8.0),
        (Motif::Speck(rgb(0xeccb98).faded(0.7)), 7.0),
    ],
};

/// Plain green grass.
pub const GRASS: Ground = Ground {
    seed: 20,
    colour: rgb(0x7ab84e),
    dabs: [rgb(0x98cc5a).faded(0.15), rgb(0x5fa348).faded(0.15)],
    dab_size: point(5.0, 2.8),
    motifs: &[
        (flower(0xd3e8ae, 0xe9cf5a), 0.4),
        (tuft(0x60a245, 3, 7.5), 2.3),
        (tuft(0x94ca5c, 3, 7.0), 1.8),
        (Motif::Clover { leaf: rgb(0x8cc763), shadow: rgb(0x4f9544).faded(0.5) }, 0.5),
        (tuft(0x6bac48, 2, 4.2), 5.0),
        (tuft(0x8bc457, 2, 4.0), 5.0),
        (tuft(0x6bac48, 1, 3.5), 6.0),
    ],
};

const YELLOW_GRASS: Ground = Ground {
    seed: 30,
    colour: rgb(0xb9c558),
    dabs: [rgb(0xd8d66c).faded(0.16), rgb(0x9fb44c).faded(0.16)],
    dab_size: point(5.0, 2.8),
    motifs: &[
        (flower(0xeee49a, 0xdba347), 0.4),
        (tuft(0xa1ad47, 3, 8.5), 2.3),
        (tuft(0xd6d974, 3, 8.0), 2.2),
        (tuft(0xaab74d, 2, 4.8), 5.0),
        (tuft(0xccd369, 2, 4.6), 5.0),
        (tuft(0xaab74d, 1, 4.0), 6.0),
    ],
};

/// The edge of [`GRASS`] over bare ground.
pub const GRASS_EDGE: Turf = Turf {
    ground: &GRASS,
    contour: Contour::LOBED,
    leaf: (12.0, 2.9),
    spacing: 10.0,
    line: rgb(0x3a6d37),
    shadow: rgb(0x5a3d2c).faded(0.3),
    tips: [rgb(0xa3d462), rgb(0x579c45)],
};

const YELLOW_GRASS_EDGE: Turf = Turf {
    ground: &YELLOW_GRASS,
    contour: Contour::LOBED,
    leaf: (12.0, 2.2),
    spacing: 9.0,
    line: rgb(0x69a043).faded(0.6),
    shadow: rgb(0x4b8a3e).faded(0.2),
    tips: [rgb(0xcdd468), rgb(0xa2bd51)],
};

/// Open blue water.
pub const WATER: Water = Water {
    surface: Ground {
        seed: 40,
        colour: rgb(0x459fc8),
        dabs: [rgb(0x62b8d8).faded(0.1), rgb(0x358bbd).faded(0.1)],
        dab_size: point(8.0, 2.0),
        motifs: &[],
    },
    ripple: [rgb(0x8fd6e6).faded(0.55), rgb(0x3287ba).faded(0.45)],
    shallows: rgb(0x86dad2),
    foam: rgb(0xf2fcf6),
};

const BANK: Bank = Bank {
    sand: rgb(0xe2c48a),
    brink: rgb(0xf0dba6),
    face: [rgb(0xb88550), rgb(0x855837)],
    line: rgb(0x66452f),
    shadow: rgb(0x2b7896).faded(0.4),
};

/// A [`Motif::Tuft`] in the colour `0xRRGGBB`.
pub const fn tuft(colour: u32, blades: u32, height: f32) -> Motif {
    Motif::Tuft { colour: rgb(colour), blades, height }
}

/// A [`Motif::Flower`] that stands on green ground.
pub const fn flower(petal: u32, heart: u32) -> Motif {
    Motif::Flower { petal: rgb(petal), heart: rgb(heart), shadow: rgb(0x4b8a3e).faded(0.45) }
}

const fn pebble(light: u32, dark: u32) -> Motif {
    Motif::Pebble { light: rgb(light), dark: rgb(dark), shadow: rgb(0x8a5f3c).faded(0.5) }
}

/// Writes the pack's terrain sheets into `art`.
pub fn paint(art: &Path) -> ImageResult<()> {
    let file = |name: &str| art.join(name).with_extension("png");
    for (name, ground) in [("dirt", DIRT), ("grass", GRASS), ("yellow_grass", YELLOW_GRASS)] {
        sheet::fill(&file(name), 8, |row| ground.fill(row))?;
    }
    for (name, turf) in [("grass_edges", GRASS_EDGE), ("yellow_grass_edges", YELLOW_GRASS_EDGE)] {
        sheet::edges(&file(name), 3, |mask, row| turf.edge(mask, row))?;
    }
    sheet::fill(&file("water"), 4 * FRAMES, |row| WATER.fill(row))?;
    sheet::edges(&file("water_edges"), 2 * FRAMES, |mask, row| WATER.edge(&BANK, mask, row))
}
