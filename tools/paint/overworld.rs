//! The `overworld` pack: its palette and its sheets.

use std::path::Path;

use image::ImageResult;

use crate::beach::Beach;
use crate::bridge::Bridge;
use crate::cliff::Cliff;
use crate::colour::{Colour, rgb};
use crate::corners::Contour;
use crate::drift::Drift;
use crate::ground::Ground;
use crate::meadow::{self, GRASS, WATER, flower, tuft};
use crate::motif::Motif;
use crate::point::point;
use crate::rock::Stone;
use crate::ruin::{Ruin, Wear};
use crate::sheet;
use crate::spread::Spread;
use crate::turf::Turf;
use crate::water::FRAMES;

/// The variants of a fill.
const FILLS: u32 = 6;
/// The variants of an edge.
const EDGES: u32 = 2;

const SAND: Ground = Ground {
    seed: 100,
    colour: rgb(0xe8d097),
    dabs: [rgb(0xf5e2ae).faded(0.14), rgb(0xdabb7e).faded(0.13)],
    dab_size: point(8.0, 2.6),
    motifs: &[
        (Motif::Ripple { light: rgb(0xf1dda9), dark: rgb(0xdfc388) }, 3.2),
        (pebble(0xf7ebc8, 0xdcc595, 0xbf9f68), 0.3),
        (speck(0xcdae74), 6.0),
        (speck(0xfaeec6), 6.0),
    ],
};

const MUD: Ground = Ground {
    seed: 110,
    colour: rgb(0x726e46),
    dabs: [rgb(0x83854e).faded(0.2), rgb(0x60583b).faded(0.2)],
    dab_size: point(7.5, 3.4),
    motifs: &[
        (blotch(0x565a42, 0.45, 7.0), 1.4),
        (blotch(0x74844a, 0.5, 5.0), 1.4),
        (Motif::Scuff { light: rgb(0x8e9068).faded(0.6), dark: rgb(0x514b33).faded(0.6) }, 3.0),
        (tuft(0x7f8c4c, 3, 6.5), 1.2),
        (speck(0x4f4930), 5.0),
        (speck(0x929468), 4.0),
    ],
};

const ROCK: Ground = Ground {
    seed: 120,
    colour: rgb(0x9f978a),
    dabs: [rgb(0xb5ad9d).faded(0.18), rgb(0x8a8279).faded(0.18)],
    dab_size: point(6.5, 3.4),
    motifs: &[
        (Motif::Crack { light: rgb(0xb8b0a1).faded(0.5), dark: rgb(0x7c756d).faded(0.55) }, 0.6),
        (Motif::Shard { light: rgb(0xb3ac9f), dark: rgb(0x8a837c), shadow: rgb(0x6c6560).faded(0.4) }, 2.6),
        (Motif::Shard { light: rgb(0xa9a090), dark: rgb(0x91887c), shadow: rgb(0x7a726a).faded(0.3) }, 3.0),
        (pebble(0xb2aa9b, 0x91877a, 0x7a726a), 4.0),
        (blotch(0x8c857b, 0.6, 3.5), 2.0),
        (speck(0x7b746c), 7.0),
        (speck(0xc2bbad), 7.0),
    ],
};

const WOODLAND: Ground = Ground {
    seed: 130,
    colour: rgb(0x5f9c47),
    dabs: [rgb(0x78ac4b).faded(0.2), rgb(0x4c8643).faded(0.2)],
    dab_size: point(6.0, 3.2),
    motifs: &[
        (blotch(0x72b04e, 0.5, 5.5), 1.4),
        (blotch(0x6c8742, 0.45, 6.0), 1.2),
        (leaf(0x9a9c4a), 2.0),
        (leaf(0x94834a), 1.3),
        (leaf(0x7cb050), 2.5),
        (tuft(0x4c8a40, 3, 6.5), 2.0),
        (tuft(0x549242, 2, 4.0), 5.0),
    ],
};

const DRY_GRASS: Ground = Ground {
    seed: 140,
    colour: rgb(0xcbbd5e),
    dabs: [rgb(0xe2d073).faded(0.17), rgb(0xb4a84f).faded(0.17)],
    dab_size: point(5.5, 2.8),
    motifs: &[
        (tuft(0xb3a24b, 4, 9.0), 2.0),
        (tuft(0xe3d47c, 3, 8.5), 2.4),
        (tuft(0xbbae52, 2, 5.0), 5.0),
        (tuft(0xdbcd70, 2, 4.8), 5.0),
        (tuft(0xbbae52, 1, 4.0), 6.0),
    ],
};

const JUNGLE: Ground = Ground {
    seed: 150,
    colour: rgb(0x3c935a),
    dabs: [rgb(0x4fa866).faded(0.2), rgb(0x2a7b5c).faded(0.2)],
    dab_size: point(6.0, 3.4),
    motifs: &[
        (tuft(0x2c7c57, 5, 9.0), 1.8),
        (tuft(0x50a96b, 5, 8.0), 1.6),
        (Motif::Clover { leaf: rgb(0x4fab73), shadow: rgb(0x236a50).faded(0.5) }, 2.2),
        (flower(0xd9a08c, 0xf0d060), 0.2),
        (tuft(0x318459, 2, 5.0), 5.0),
        (tuft(0x47a067, 2, 4.6), 5.0),
    ],
};

const TUNDRA: Ground = Ground {
    seed: 160,
    colour: rgb(0xa4b496),
    dabs: [rgb(0xbcc7ac).faded(0.2), rgb(0x8da386).faded(0.2)],
    dab_size: point(6.5, 3.2),
    motifs: &[
        (blotch(0xb89368, 0.5, 4.2), 1.3),
        (blotch(0xc3cdb2, 0.55, 4.8), 1.8),
        (blotch(0x8ba482, 0.5, 5.0), 1.8),
        (pebble(0xc4c8bf, 0x9ba29b, 0x76866f), 0.6),
        (tuft(0x8fa27f, 3, 4.5), 3.0),
        (speck(0xb48a60), 3.0),
        (speck(0xd2d9c4), 4.0),
    ],
};

const SNOW: Ground = Ground {
    seed: 170,
    colour: rgb(0xe4edf4),
    dabs: [rgb(0xf2f7fa).faded(0.18), rgb(0xd2e0ee).faded(0.16)],
    dab_size: point(9.0, 3.2),
    motifs: &[
        (Motif::Ripple { light: rgb(0xedf3f8), dark: rgb(0xd9e5f0) }, 1.8),
        (speck(0xffffff), 6.0),
        (speck(0xcddcec), 3.0),
    ],
};

const ICE: Ground = Ground {
    seed: 180,
    colour: rgb(0xbfe0ee),
    dabs: [rgb(0xdaf0f7).faded(0.16), rgb(0xa6d2e8).faded(0.16)],
    dab_size: point(11.0, 3.6),
    motifs: &[
        (Motif::Crack { light: rgb(0xe8f7fb).faded(0.7), dark: rgb(0x8fc0de).faded(0.75) }, 1.2),
        (Motif::Scuff { light: rgb(0xe4f4fa).faded(0.7), dark: rgb(0xd4ecf6).faded(0.6) }, 2.0),
        (speck(0xeef9fc), 5.0),
    ],
};

const WET_SAND: Ground = Ground {
    seed: 190,
    colour: rgb(0xe0bf8b),
    dabs: [rgb(0xeccf9d).faded(0.15), rgb(0xceab7a).faded(0.15)],
    dab_size: point(7.0, 2.6),
    motifs: &[(pebble(0xf0e2c0, 0xc4ad84, 0xa2855a), 0.6), (speck(0xb6975f), 6.0), (speck(0xf0dcae), 5.0)],
};

const ROAD: Ground = Ground {
    seed: 200,
    colour: rgb(0xd4b383),
    dabs: [rgb(0xe5c898).faded(0.17), rgb(0xc19c6c).faded(0.16)],
    dab_size: point(6.0, 3.0),
    motifs: &[
        (pebble(0xe2d6bd, 0xb7a68c, 0x97744c), 1.5),
        (pebble(0xe6cb9e, 0xc7a475, 0xab8759), 2.8),
        (Motif::Scuff { light: rgb(0xe5c898).faded(0.6), dark: rgb(0xb99463).faded(0.6) }, 2.0),
        (speck(0xb08b5c), 7.0),
        (speck(0xefd9ae), 7.0),
    ],
};

const GRASS_EDGE: Turf = Turf {
    contour: Contour::FLOWING,
    line: rgb(0x47803c).faded(0.85),
    shadow: rgb(0x4a4028).faded(0.24),
    ..meadow::GRASS_EDGE
};

const DRY_GRASS_EDGE: Turf = Turf {
    ground: &DRY_GRASS,
    contour: Contour::FLOWING,
    leaf: (12.0, 2.0),
    spacing: 8.5,
    line: rgb(0x938f40).faded(0.5),
    shadow: rgb(0x6a6a30).faded(0.16),
    tips: [rgb(0xdfd075), rgb(0xb8ae52)],
};

const JUNGLE_EDGE: Turf = Turf {
    ground: &JUNGLE,
    contour: Contour::FLOWING,
    leaf: (13.0, 3.4),
    spacing: 11.0,
    line: rgb(0x25694c).faded(0.7),
    shadow: rgb(0x1f5540).faded(0.22),
    tips: [rgb(0x55b06c), rgb(0x308459)],
};

const WOODLAND_EDGE: Spread = Spread {
    ground: &WOODLAND,
    contour: Contour::FLOWING,
    opacity: 1.0,
    fray: 10.0,
    feather: 1.0,
    halo: WOODLAND.colour.faded(0.42),
    verge: GRASS.colour.faded(0.2),
};

const TUNDRA_EDGE: Spread = Spread {
    ground: &TUNDRA,
    fray: 10.0,
    feather: 0.7,
    halo: TUNDRA.colour.faded(0.42),
    verge: rgb(0x93a883).faded(0.35),
    ..WOODLAND_EDGE
};

const WET_SAND_EDGE: Spread = Spread {
    ground: &WET_SAND,
    contour: Contour::FLOWING,
    opacity: 0.82,
    fray: 6.0,
    feather: 1.8,
    halo: SAND.colour.faded(0.32),
    verge: SAND.colour.faded(0.5),
};

const ROAD_EDGE: Spread = Spread {
    ground: &ROAD,
    contour: Contour { roundness: 1.08, bend: 0.1, sway: 0.35 },
    opacity: 1.0,
    fray: 3.0,
    feather: 0.8,
    halo: rgb(0xb59a62).faded(0.3),
    verge: rgb(0xb08a58).faded(0.5),
};

const SNOW_EDGE: Drift = Drift {
    ground: &SNOW,
    lobes: (17.0, 4.5),
    height: 4.5,
    softness: 2.4,
    brink: rgb(0xf7fafd),
    side: rgb(0xbfd1e8),
    skirt: SNOW.colour.faded(0.35),
    shadow: rgb(0x4d6a98).faded(0.35),
};

const ICE_EDGE: Drift = Drift {
    ground: &ICE,
    lobes: (14.0, 3.0),
    height: 6.0,
    softness: 0.6,
    brink: rgb(0xf2fafd),
    side: rgb(0x8cc3e0),
    skirt: rgb(0xa8e2ec).faded(0.4),
    shadow: rgb(0x23699c).faded(0.5),
};

const BEACH: Beach = Beach { water: &WATER, damp: rgb(0x8f7a50).faded(0.24) };

const CLIFF: Cliff = Cliff {
    seed: 210,
    stone: stone([0x47302c, 0x75503f, 0xa5764f, 0xcb9f68, 0xeacf98]),
    glow: rgb(0xfff6c8).faded(0.22),
    shadow: rgb(0x1f2438).faded(0.36),
};

const CRAG: Cliff = Cliff {
    seed: 220,
    stone: stone([0x34364a, 0x585b6c, 0x83848e, 0xaeada9, 0xdad7ca]),
    glow: rgb(0xffffee).faded(0.22),
    ..CLIFF
};

/// Neutral, because the same stair is cut into cliffs and into crags.
const TREADS: Stone = stone([0x4a3c38, 0x74655a, 0xa2937f, 0xc9bca2, 0xece3ca]);

const BRIDGE: Bridge = Bridge {
    deck: stone([0x8a7458, 0xa99170, 0xc4ac88, 0xd8c39e, 0xebdbb8]),
    stone: stone([0x45434c, 0x6e6a6a, 0x99928a, 0xc2baa9, 0xe9e2cd]),
    shadow: rgb(0x16395c).faded(0.38),
};

const RUIN: Ruin = Ruin {
    paving: Ground {
        seed: 230,
        colour: rgb(0xaea790),
        dabs: [rgb(0xc1baa0).faded(0.18), rgb(0x99947f).faded(0.18)],
        dab_size: point(5.0, 3.0),
        motifs: &[
            (Motif::Crack { light: rgb(0xc8c4b0).faded(0.5), dark: rgb(0x74766a).faded(0.7) }, 0.8),
            (speck(0x8a897a), 6.0),
        ],
    },
    stone: stone([0x403f40, 0x706d63, 0x9b9583, 0xc2baa1, 0xe8e0c4]),
    moss: [rgb(0x587f42), rgb(0x8fb458)],
    shadow: rgb(0x1f2438).faded(0.34),
};

const fn stone([a, b, c, d, e]: [u32; 5]) -> Stone {
    [rgb(a), rgb(b), rgb(c), rgb(d), rgb(e)]
}

const fn pebble(light: u32, dark: u32, shadow: u32) -> Motif {
    Motif::Pebble { light: rgb(light), dark: rgb(dark), shadow: rgb(shadow).faded(0.5) }
}

const fn speck(colour: u32) -> Motif {
    Motif::Speck(rgb(colour).faded(0.6))
}

const fn blotch(colour: u32, opacity: f32, size: f32) -> Motif {
    Motif::Blotch { colour: rgb(colour).faded(opacity), size }
}

const fn leaf(colour: u32) -> Motif {
    const SHADOW: Colour = rgb(0x3c6e38).faded(0.5);
    Motif::Leaf { colour: rgb(colour), shadow: SHADOW }
}

/// Writes the pack's terrain sheets into `art`.
pub fn paint(art: &Path) -> ImageResult<()> {
    let fill = |name: &str| art.join(format!("{name}.png"));
    let edges = |name: &str| art.join(format!("{name}_edges.png"));

    for (name, ground) in [("sand", SAND), ("mud", MUD), ("rock", ROCK)] {
        sheet::fill(&fill(name), FILLS, |row| ground.fill(row))?;
    }
    for (name, turf) in [("grass", GRASS_EDGE), ("dry_grass", DRY_GRASS_EDGE), ("jungle", JUNGLE_EDGE)] {
        sheet::fill(&fill(name), FILLS, |row| turf.ground.fill(row))?;
        sheet::edges(&edges(name), EDGES, |mask, row| turf.edge(mask, row))?;
    }
    for (name, spread) in
        [("woodland", WOODLAND_EDGE), ("tundra", TUNDRA_EDGE), ("wet_sand", WET_SAND_EDGE), ("road", ROAD_EDGE)]
    {
        sheet::fill(&fill(name), FILLS, |row| spread.fill(row))?;
        sheet::edges(&edges(name), EDGES, |mask, row| spread.edge(mask, row))?;
    }
    for (name, drift) in [("snow", SNOW_EDGE), ("ice", ICE_EDGE)] {
        sheet::fill(&fill(name), FILLS, |row| drift.ground.fill(row))?;
        sheet::edges(&edges(name), EDGES, |mask, row| drift.edge(mask, row))?;
    }

    sheet::fill(&fill("water"), 4 * FRAMES, |row| WATER.fill(row))?;
    sheet::edges(&edges("water"), FRAMES, |mask, row| BEACH.edge(mask, row))?;

    for (name, cliff) in [("cliff", CLIFF), ("crag", CRAG)] {
        sheet::edges(&edges(name), 3, |mask, row| cliff.edge(mask, row))?;
    }
    sheet::edges(&edges("steps"), 1, |mask, _| CLIFF.steps(mask, &TREADS))?;

    sheet::fill(&fill("bridge"), 1, |_| BRIDGE.fill())?;
    sheet::edges(&edges("bridge"), 1, |mask, _| BRIDGE.edge(mask))?;

    let wears = [Wear::Sound, Wear::Mossy, Wear::Crumbled];
    sheet::fill(&fill("flagstones"), 4, |row| RUIN.fill(row))?;
    sheet::edges(&edges("wall"), 3, |mask, row| RUIN.wall(mask, wears[row as usize]))?;
    sheet::edges(&edges("doorway"), 1, |mask, _| RUIN.wall(mask, Wear::Open))
}
