//! The chunks that the plugin spawns have the tiles that the library promises.

use bevy_tileloom::tileloom::{Cell, Generator, Pack, Region};
use bevy_tileloom::{TileChunk, WorldSource};

use crate::support::Game;

const SIDE: i64 = 48;
/// As in the library's test: a seed, and the corner of a square.
const SAMPLES: [(&str, [i64; 2]); 3] = [
    ("1", [-24, -24]),
    ("18446744073709551615", [-999_999_990, 73_010]),
    ("far away", [1_073_741_770, -1_073_741_800]),
];

/// FNV-1a of the ids and names of each cell's tiles, and its biome.
fn digest(game: &Game, region: Region) -> String {
    let mut text = String::new();
    for cell in region.cells() {
        let stack = game.at::<TileChunk>(cell).tile(cell).unwrap();
        text.extend(stack.tiles().zip(stack.names()).map(|(tile, name)| format!("{} {name},", tile.index())));
        text.extend([stack.biome().unwrap_or_default(), ";"]);
    }
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

#[test]
fn spawned_chunks_give_the_frozen_digests() {
    let mut lines = Vec::new();
    for name in Pack::builtin_names() {
        let rules = Pack::builtin(name).unwrap().generator(Generator::V1).compile().unwrap();
        let mut game = Game::headless();
        game.open(WorldSource::rules(rules.clone()));
        let focus = game.focus(Cell::default(), SIDE as u32 / 2);
        for preset in rules.presets() {
            game.tiles().set_preset(preset).unwrap();
            let digests = SAMPLES.map(|(seed, [x, y])| {
                let middle = Cell::checked(x + SIDE / 2, y + SIDE / 2).unwrap();
                game.tiles().set_seed(seed);
                _ = game.tiles().move_origin(middle);
                game.move_to(focus, middle);
                game.settle();
                digest(&game, Region::new(x, y, SIDE, SIDE).unwrap())
            });
            lines.push(format!("{name} {} {preset} {}", rules.version(), digests.join(" ")));
        }
    }
    lines.sort();
    assert_eq!(lines, Vec::from_iter(include_str!("../../../../tests/frozen/built_in.txt").lines()));
}
