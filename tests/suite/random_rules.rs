//! Random rulesets, with a checker that shares no code with the compiler or the solvers.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tileloom::{Cell, Map};

use crate::support::name;

/// Sockets are numbers. Tile `n` of a layer is called `tn`.
#[derive(Clone, Debug)]
pub struct Tile {
    /// North, east, south, west.
    pub sides: [u8; 4],
    pub weight: u8,
    /// What it offers to higher layers, and the layer and offer that it needs beneath it.
    pub up: u8,
    pub down: Option<(usize, u8)>,
    /// Its factor in the second biome.
    pub factor: u8,
}

#[derive(Clone, Debug)]
pub struct Ruleset {
    pub layers: Vec<Vec<Tile>>,
    /// The `[solver]` table's keys.
    pub solver: &'static str,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Square,
    PointyHex,
    FlatHex,
    Triangle,
}

pub const SHAPES: [Shape; 4] = [Shape::Square, Shape::PointyHex, Shape::FlatHex, Shape::Triangle];

impl Shape {
    pub fn keys(self) -> &'static str {
        ["", "topology = 'hex'\n", "topology = 'hex'\nflat_top = true\n", "topology = 'triangle'\n"][self as usize]
    }

    /// A side, the side that it meets, and the step to that cell. For triangles these lead from one that points up.
    fn joints(self) -> &'static [(usize, usize, [i32; 2])] {
        match self {
            Self::Square => &[(1, 3, [1, 0]), (2, 0, [0, 1])],
            Self::PointyHex => &[(0, 3, [1, -1]), (1, 4, [1, 0]), (2, 5, [0, 1])],
            Self::FlatHex => &[(1, 4, [1, -1]), (2, 5, [1, 0]), (3, 0, [0, 1])],
            Self::Triangle => &[(0, 0, [1, 0]), (1, 1, [0, 1]), (2, 2, [0, 0])],
        }
    }
}

impl Tile {
    /// A hex's last two repeat some of the first four.
    fn edges(&self, shape: Shape) -> Vec<u8> {
        let extra = [self.weight, self.factor].map(|number| self.sides[usize::from(number) % 4]);
        self.sides.into_iter().chain(extra).take([4, 6, 6, 3][shape as usize]).collect()
    }
}

/// Few tiles over many sockets contradict often, and short ladders then fall back.
pub const SOLVERS: [&str; 5] = [
    "ladder = [\"lattice\", \"scatter\", \"sweep\"]\nrounds = 250",
    "ladder = [\"lattice\", \"lattice\"]\nrounds = 22",
    "ladder = [\"scatter\"]\nrounds = 60",
    "ladder = [\"sweep\", \"lattice\"]\nrounds = 230",
    "rounds = 80",
];

/// Runs a law on seeded cases. Shrinking is off, since each step would compile rules and shaders.
pub fn check<S: Strategy>(cases: u32, strategy: S, law: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let law = |case| {
        law(case);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, law).unwrap();
}

/// Around the origin, or far out on any side.
pub fn places() -> impl Strategy<Value = (i64, i64)> {
    let axis = || {
        (prop::sample::select(&[0, 0, 1_000_000_000, -1_000_000_000][..]), -70..0_i64)
            .prop_map(|(base, step)| base + step)
    };
    (axis(), axis())
}

pub fn rulesets(
    layers: std::ops::Range<usize>,
    tiles: std::ops::Range<usize>,
    sockets: u8,
) -> impl Strategy<Value = Ruleset> {
    let tile = (prop::array::uniform4(0..sockets), 0..6_u8, 0..2_u8, prop::option::of((0..16_usize, 0..2_u8)), 0..4_u8);
    let tile = tile.prop_map(|(sides, weight, up, down, factor)| Tile { sides, weight, up, down, factor });
    let layers = prop::collection::vec(prop::collection::vec(tile, tiles), layers);
    (layers, prop::sample::select(&SOLVERS[..])).prop_map(|(mut layers, solver)| {
        for (index, layer) in layers.iter_mut().enumerate() {
            // The first tile fits itself and needs nothing, so there is a background. The two cover both offers.
            layer[0] = Tile { sides: [0; 4], up: 0, down: None, ..layer[0] };
            layer[1].up = 1;
            for tile in layer {
                tile.down = tile.down.filter(|_| index > 0).map(|(below, offer)| (below % index, offer));
            }
        }
        Ruleset { layers, solver, shape: Shape::Square }
    })
}

impl Ruleset {
    pub fn manifest(&self) -> String {
        let mut text = format!("{}[solver]\n{}\n", self.shape.keys(), self.solver);
        text += "[fields.wet]\noctaves = { 1024 = 0.2, 32 = 0.5 }\nblend = 0.05\n";
        text += "[[biomes]]\nname = \"wet\"\nwhen.wet.above = 0.1\n";
        for (index, layer) in self.layers.iter().enumerate() {
            let factors: Vec<_> = layer.iter().enumerate().map(|(n, tile)| format!("t{n} = {}", tile.factor)).collect();
            writeln!(text, "weights.l{index} = {{ {} }}", factors.join(", ")).unwrap();
        }
        text += "[[biomes]]\nname = \"dry\"\n";
        for (index, layer) in self.layers.iter().enumerate() {
            writeln!(text, "[[layers]]\nname = \"l{index}\"").unwrap();
            for (n, tile @ Tile { weight, up, down, .. }) in layer.iter().enumerate() {
                writeln!(text, "[[layers.tiles]]\nname = \"t{n}\"\nweight = {weight}\nup = \"{index}-{up}\"").unwrap();
                writeln!(text, "edges = {:?}", Vec::from_iter(tile.edges(self.shape).iter().map(u8::to_string)))
                    .unwrap();
                if let Some((below, offer)) = down {
                    writeln!(text, "down = \"{below}-{offer}\"").unwrap();
                }
            }
        }
        text
    }

    /// The cells and layers at which a rule is broken.
    pub fn faults(&self, map: &Map) -> Vec<(Cell, usize)> {
        let halves = if self.shape == Shape::Triangle { 2 } else { 1 };
        let tile = |layer: usize, half: usize, cell| {
            Some(&self.layers[layer][name(map, halves * layer + half, cell)?[1..].parse::<usize>().unwrap()])
        };
        let is_broken = |&(cell, layer): &(Cell, usize)| {
            let edges = tile(layer, halves - 1, cell).unwrap().edges(self.shape);
            let clashes = |&(side, facing, [dx, dy]): &(usize, usize, [i32; 2])| {
                tile(layer, 0, Cell::new(cell.x + dx, cell.y + dy))
                    .is_some_and(|other| edges[side] != other.edges(self.shape)[facing])
            };
            let lacks = |half| {
                tile(layer, half, cell)
                    .unwrap()
                    .down
                    .is_some_and(|(below, offer)| tile(below, half, cell).unwrap().up != offer)
            };
            self.shape.joints().iter().any(clashes) || (0..halves).any(lacks)
        };
        map.region()
            .cells()
            .flat_map(|cell| (0..self.layers.len()).map(move |layer| (cell, layer)))
            .filter(is_broken)
            .collect()
    }
}
