//! Each validator, on a sound map and on one that is broken on purpose.

use std::sync::LazyLock;

use super::{Promise, Validator, extent};
use crate::landmarks::Kind;
use crate::{Cell, Map, Pack, Region, World};

/// Land around a spawn that has a river, a road, a wall and a cliff.
static SOUND: LazyLock<Map> = LazyLock::new(|| {
    let builder = World::builder(Pack::builtin("overworld@1").unwrap().compile().unwrap());
    let mut world = builder.preset("highlands").knob("age", 3.0).pool_chunks(1).build().unwrap();
    let maps = (1..40).map(|seed| {
        world.set_seed(seed);
        world.generate(Region::around(Cell::default(), [160; 2])).unwrap()
    });
    let has_all = |map: &Map| {
        [Kind::River, Kind::Road].iter().all(|&kind| on_course(map, kind).is_some())
            && ["wall", "cliff"].iter().all(|tag| tagged(map, tag).is_some())
    };
    maps.into_iter().find(has_all).unwrap()
});

fn inland(map: &Map, cell: Cell) -> bool {
    map.region().contains(cell.offset(-4, -4)) && map.region().contains(cell.offset(4, 4))
}

/// A cell on the middle line of a river or a road, away from the spawn.
fn on_course(map: &Map, kind: Kind) -> Option<Cell> {
    let strokes = map.settings.with_landmarks(|landmarks| landmarks.strokes(extent(map.region())));
    let points = strokes.iter().filter(|stroke| stroke.kind == kind && stroke.from.length() > 50.0);
    points.map(|stroke| stroke.from.corner()).find(|&cell| inland(map, cell))
}

fn tagged(map: &Map, tag: &str) -> Option<Cell> {
    map.region().cells().find(|&cell| inland(map, cell) && map.tile(cell).unwrap().tags().any(|own| own == tag))
}

/// The promises that are broken once a tile is put in some cells.
fn broken_by(cells: impl Iterator<Item = Cell>, layer: &str, tile: &str) -> Vec<Promise> {
    let (mut map, rules) = (SOUND.clone(), SOUND.rules());
    let layer = rules.layer(layer).unwrap();
    let tile = rules.tiles(layer).find(|&own| rules.tile_name(own) == tile).unwrap();
    cells.for_each(|cell| map.overwrite(cell, layer, tile));
    let mut validator = Validator::new(rules);
    validator.look_at(&map);
    assert!(validator.tallies().all(|(promise, tally)| tally.checked > 0
        || promise == Promise::Prefabs
        || promise as usize > Promise::Lines as usize));
    assert!(validator.tallies().all(|(_, tally)| tally.first.is_some() == (tally.faults > 0)));
    validator.tallies().filter(|(_, tally)| tally.faults > 0).map(|(promise, _)| promise).collect()
}

fn around(cell: Option<Cell>, reach: u32) -> impl Iterator<Item = Cell> {
    Region::around(cell.unwrap(), [reach; 2]).cells()
}

#[test]
fn a_sound_map_breaks_nothing() {
    assert_eq!(broken_by(std::iter::empty(), "ground", "grass"), []);
}

#[test]
fn a_tile_out_of_place_breaks_a_rule() {
    assert_eq!(broken_by(around(Some(Cell::new(70, 70)), 0), "ground", "woodland_diagonal_tl"), [Promise::Rules]);
}

#[test]
fn a_boulder_blocks_the_spawn() {
    let cells = around(Some(Cell::default()), 2);
    let off_road = cells.filter(|&cell| SOUND.tile(cell).unwrap().tags().all(|tag| tag != "road"));
    assert!(broken_by(off_road.chain([Cell::new(1, 1)]), "trees", "boulder").contains(&Promise::ClearSpawn));
}

#[test]
fn a_ring_of_trees_strands_the_spawn() {
    let ring = around(Some(Cell::default()), 8).filter(|cell| cell.x.abs().max(cell.y.abs()) == 8);
    let broken = broken_by(ring, "trees", "oak");
    assert!(broken.contains(&Promise::WayOut) && !broken.contains(&Promise::ClearSpawn), "{broken:?}");
}

#[test]
fn a_dam_cuts_a_river() {
    assert!(broken_by(around(on_course(&SOUND, Kind::River), 0), "relief", "wet_sand").contains(&Promise::Rivers));
}

#[test]
fn a_gap_or_a_boulder_cuts_a_road() {
    assert!(broken_by(around(on_course(&SOUND, Kind::Road), 0), "surface", "none").contains(&Promise::Roads));
    assert!(broken_by(around(on_course(&SOUND, Kind::Road), 1), "trees", "boulder").contains(&Promise::Roads));
}

#[test]
fn a_breach_leaves_a_wall_or_a_cliff_with_loose_ends() {
    for (tag, layer, tile) in [("wall", "structures", "open"), ("cliff", "relief", "lowland")] {
        // Only the first cell of the line is left.
        let first = tagged(&SOUND, tag);
        assert!(broken_by(around(first, 1).filter(|&cell| Some(cell) != first), layer, tile).contains(&Promise::Lines));
    }
}

#[test]
fn a_block_without_rounds_falls_back() {
    let pack = "format = 1\nid = ''\nversion = ''\nlicense = ''\nsolver.rounds = 0\n\
        layers = [{ name = 'l', tiles = [{ name = 'a' }, { name = 'b', size = [2, 1] }] }]";
    let mut world = World::builder(Pack::from_toml(pack).unwrap().compile().unwrap()).seed(9).build().unwrap();
    let mut validator = Validator::new(world.rules());
    validator.validate(&mut world).unwrap();
    let broken: Vec<_> = validator.tallies().filter(|(_, tally)| tally.faults > 0).collect();
    let [(Promise::Solved, tally)] = broken[..] else { panic!("{broken:?}") };
    assert!(tally.faults == tally.checked && tally.first.as_ref().unwrap().starts_with("seed 9, preset plain"));
}

#[test]
fn a_walled_in_room_and_its_door_are_found() {
    let mut world =
        World::builder(Pack::builtin("dungeon").unwrap().compile().unwrap()).pool_chunks(1).build().unwrap();
    let mut map =
        world.generate(Region::around(Cell::default(), [40 + super::reach::margin(world.settings()); 2])).unwrap();
    let faults = |map: &Map| {
        let mut validator = Validator::new(map.rules());
        validator.look_at(map);
        [Promise::Connected, Promise::Reached].map(|promise| validator.tallies[promise as usize].faults)
    };
    assert_eq!(faults(&map), [0, 0]);
    let is_door =
        |cell: &Cell| cell.distance(Cell::default()) > 9 && map.tile(*cell).unwrap().tags().any(|tag| tag == "door");
    let (door, floor) = (
        Region::around(Cell::default(), [35; 2]).cells().find(is_door).unwrap(),
        world.rules().layer("floor").unwrap(),
    );
    let rock = world.rules().tiles(floor).find(|&tile| world.rules().tile_name(tile) == "rock").unwrap();
    Region::around(door, [3; 2])
        .cells()
        .filter(|cell| cell.distance(door) == 3)
        .for_each(|cell| map.overwrite(cell, floor, rock));
    assert!(faults(&map).iter().all(|&count| count > 0));
}
