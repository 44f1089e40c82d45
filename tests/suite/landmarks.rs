//! Stamps as hard constraints, in a pack of a few lines.

use tileloom::Cell;

use crate::support::{compile, name, on_both_solvers, small, square};

/// Four terrains in a chain. The background is at one end, and the only biome wants nothing else.
const CHAIN: &str = r#"
    solver.background.ground = [["sea"]]
    biomes = [{ name = "ocean", terrains.ground = "sea" }]
    [[layers]]
    name = "ground"
    terrains = [
        { name = "sea" },
        { name = "wet_sand", borders = [{ on = "sea" }] },
        { name = "sand", borders = [{ on = "wet_sand" }] },
        { name = "rock", borders = [{ on = "sand" }] },
    ]
    [[layers]]
    name = "props"
    tiles = [{ name = "none" }, { name = "gull" }, { name = "hut", size = [2, 2] }]
"#;

#[test]
fn a_stamp_holds_across_blocks_and_the_solver_places_what_lies_between() {
    let stamps = "[[stamps]]\nname = 'isle'\nforce.ground = 'rock'\nclear = 'props'\n[spawn]\nstamps.isle = 45";
    let rules = compile(&format!("{CHAIN}{stamps}"));
    let map = on_both_solvers(|| small(&rules), square(-60, -60, 120));
    for cell in map.region().cells() {
        let (stack, inside) = (map.tile(cell).unwrap(), cell.x.pow(2) + cell.y.pow(2) <= 45 * 45);
        assert_eq!(stack.stamp(), inside.then_some("isle"));
        let ground = name(&map, 0, cell).unwrap();
        assert!(!inside || (ground.starts_with("rock") && name(&map, 1, cell) == Some("none")), "{cell}: {stack:?}");
    }
    let outward: Vec<_> = (40..60).map(|x| name(&map, 0, Cell::new(x, 0)).unwrap()).collect();
    let first = |terrain| outward.iter().position(|tile| tile.starts_with(terrain)).unwrap();
    assert!(["rock", "sand", "wet_sand", "sea"].map(first).is_sorted(), "{outward:?}");
}

#[test]
fn a_stamp_can_force_one_tile_of_a_class() {
    let rules = compile(&format!("{CHAIN}[[stamps]]\nname = 'roost'\nforce.props = 'gull'\n[spawn]\nstamps.roost = 9"));
    let map = on_both_solvers(|| small(&rules), square(-6, -6, 12));
    assert!(map.region().cells().all(|cell| name(&map, 1, cell) == Some("gull")));
    let plain = small(&rules).preset("plain").build().unwrap().generate(map.region()).unwrap();
    assert!(plain.region().cells().any(|cell| name(&plain, 1, cell) != Some("gull")));
}

#[test]
fn stamps_that_cannot_both_hold_fall_back_to_legal_tiles() {
    let stamps = "[[stamps]]\nname = 'crag'\nforce.ground = 'rock'\n[[stamps]]\nname = 'moat'\nforce.ground = 'sea'\n\
        [spawn]\nstamps = { crag = 3, moat = 6 }";
    let mut world = small(&compile(&format!("solver.rounds = 30\n{CHAIN}{stamps}"))).build().unwrap();
    let mut validator = tileloom::check::Validator::new(world.rules());
    validator.validate(&mut world).unwrap();
    let broken = validator.tallies().filter(|(_, tally)| tally.faults > 0).map(|(promise, _)| promise);
    assert!(broken.eq([tileloom::check::Promise::Solved]), "{validator:?}");
}
