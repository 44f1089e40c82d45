//! Pins: the laws on random rulesets, and what a user sees in the built-in packs.
//!
//! Any sequence is legal, stays within reach, is undone exactly and is the same on both solvers. A refusal says why.

use proptest::prelude::*;
use tileloom::{Cell, Chunk, Edit, Event, PIN_REACH, Pack, Pin, Region, Rules, World, WorldError, WorldFile};

use crate::fixtures::Folder;
use crate::random_rules::{Ruleset, SHAPES, check, places, rulesets};
use crate::support::{HEADER, changed, compile, gpu, is_streamed, name, obeys_links, overworld, small, square};

/// A place, a layer and a tile; or with no tile, an unpinning.
type Action = ((i32, i32), usize, Option<usize>);

/// Crowded around a corner where four chunks meet, so that pins overlap within and across passes.
fn actions() -> impl Strategy<Value = Vec<Action>> {
    let place = prop_oneof![(-3..3, -3..3), (-3..3, -3..3), (-20..20, -20..20)];
    prop::collection::vec((place, 0..16_usize, prop::option::weighted(0.85, 0..99_usize)), 25)
}

fn any_ruleset() -> impl Strategy<Value = Ruleset> {
    let rulesets = prop_oneof![rulesets(1..4, 5..12, 2), rulesets(1..3, 20..40, 3), rulesets(1..2, 70..90, 3)];
    (rulesets, prop::sample::select(&SHAPES[..])).prop_map(|(ruleset, shape)| Ruleset { shape, ..ruleset })
}

/// Returns whether the world was edited.
fn act(
    world: &mut World,
    ruleset: &Ruleset,
    corner: Cell,
    ((dx, dy), layer, tile): Action,
) -> Result<bool, WorldError> {
    let (cell, layer, before) =
        (Cell::new(corner.x + dx, corner.y + dy), layer % ruleset.layers.len(), world.edition());
    match tile {
        Some(tile) => world.pin(cell, &format!("l{layer}/t{}", tile % ruleset.layers[layer].len()))?,
        None => drop(world.unpin(cell)?),
    }
    Ok(world.edition() != before)
}

fn corner_near((x, y): (i64, i64)) -> Cell {
    Cell::new(x as i32, y as i32).chunk().origin()
}

#[test]
fn any_sequence_of_pins_is_legal_stays_within_reach_and_is_undone_exactly() {
    let (taken, refused) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    check(20, (any_ruleset(), any::<u64>(), places(), actions()), |(ruleset, seed, place, actions)| {
        let (rules, corner) = (compile(&ruleset.manifest()), corner_near(place));
        let (mut world, region) = (small(&rules).seed(seed).build().unwrap(), Region::around(corner, [40; 2]));
        world.add_focus(corner, 40);
        world.settle().unwrap();
        let mut maps = vec![world.generate(region).unwrap()];
        for action in actions {
            let (pins, result) = (Vec::from_iter(world.pins().cloned()), act(&mut world, &ruleset, corner, action));
            let map = world.generate(region).unwrap();
            assert!(is_streamed(&world, &map) && ruleset.faults(&map).is_empty());
            let misfits = world.misfits();
            for pin in world.pins().filter(|&pin| misfits.iter().all(|misfit| misfit.edit != Edit::Pin(pin.clone()))) {
                assert_eq!(name(&map, rules.layer(&pin.layer).unwrap().index(), pin.cell), Some(&*pin.tile));
            }
            let is_near = |cell: &Cell| {
                world.pins().any(|pin| pin.cell.x.abs_diff(cell.x).max(pin.cell.y.abs_diff(cell.y)) <= PIN_REACH)
            };
            assert!(changed(&maps[0], &map).iter().all(is_near));
            refused.update(|count| count + u32::from(matches!(result, Err(WorldError::Misfit(_)))));
            if result.unwrap_or(false) {
                taken.update(|count| count + 1);
                maps.push(map);
            } else {
                assert!(world.pins().eq(&pins) && Some(&map) == maps.last());
            }
        }
        for map in maps.iter().rev().skip(1) {
            assert!(world.undo().unwrap() && is_streamed(&world, map) && world.generate(region).unwrap() == *map);
        }
        assert!(!world.undo().unwrap() && world.pins().count() == 0);
        for map in &maps[1..] {
            assert!(world.redo().unwrap() && is_streamed(&world, map));
        }
        assert!(!world.redo().unwrap());
    });
    assert!(taken.get() > 150 && refused.get() > 20, "too tame: {taken:?} {refused:?}");
}

#[test]
fn a_saved_world_has_the_same_tiles_on_both_solvers_and_in_any_order() {
    let order = Just(Vec::from_iter(0..9_i64)).prop_shuffle();
    check(
        4,
        (rulesets(1..3, 8..14, 2), any::<u64>(), places(), actions(), order),
        |(ruleset, seed, place, actions, order)| {
            let (folder, corner) = (Folder::new(), corner_near(place));
            let rules = Pack::load(folder.write("pack.toml", format!("{HEADER}{}", ruleset.manifest())))
                .unwrap()
                .compile()
                .unwrap();
            let mut world = small(&rules).seed(seed).build().unwrap();
            actions.into_iter().for_each(|action| drop(act(&mut world, &ruleset, corner, action)));
            let (x, y) = (i64::from(corner.x) - 30, i64::from(corner.y) - 30);
            let whole = world.generate(square(x, y, 60)).unwrap();
            WorldFile::create(folder.path("a.world"), &world, None).unwrap();

            let file = WorldFile::open(folder.path("a.world")).unwrap();
            let loaded =
                || file.builder(file.pack().unwrap().compile().unwrap()).unwrap().pool_chunks(16).batch_blocks(5);
            let backwards = small(&rules).seed(seed).pins(Vec::from_iter(world.pins().cloned()).into_iter().rev());
            for builder in [loaded(), backwards].into_iter().chain(gpu().map(|gpu| loaded().gpu(gpu))) {
                let mut again = builder.build().unwrap();
                for part in order.iter().map(|index| square(x + index % 3 * 20, y + index / 3 * 20, 20)) {
                    let map = again.generate(part).unwrap();
                    assert!(
                        part.cells().all(|cell| map.tile(cell).unwrap().tiles().eq(whole.tile(cell).unwrap().tiles()))
                    );
                }
            }
        },
    );
}

/// Edits a world by `actions`, whose tiles are among `names`, and then undoes half of that. All along, it has the
/// tiles and the misfits of a world that is built with its pins. Returns how many misfits were compared.
fn edit_and_compare_afresh(rules: &Rules, seed: u64, corner: Cell, names: &[String], actions: &[Action]) -> usize {
    let region = Region::around(corner, [31; 2]);
    let cell = |(dx, dy)| Cell::new(corner.x + dx, corner.y + dy);
    let tile_name = |layer: usize, tile: usize| &names[(layer * 99 + tile) % names.len()];
    // Only a builder takes pins that do not fit.
    let (given, edits) = actions.split_at(actions.len() / 3);
    let given = given.iter().filter_map(|&(place, layer, tile)| {
        let (layer, tile) = tile_name(layer, tile?).split_once('/')?;
        Some(Pin::new(cell(place), layer, tile))
    });
    let mut world = small(rules).seed(seed).pins(given).build().unwrap();
    world.add_focus(corner, 31);
    world.settle().unwrap();
    let mut misfits = 0;
    for turn in 0..edits.len() * 3 / 2 {
        match edits.get(turn) {
            Some(&(place, layer, Some(tile))) => drop(world.pin(cell(place), tile_name(layer, tile))),
            Some(&(place, _, None)) => drop(world.unpin(cell(place)).unwrap()),
            None => drop(world.undo().unwrap()),
        }
        if turn % 6 == 5 {
            let mut fresh = small(rules).seed(seed).pins(world.pins().cloned()).build().unwrap();
            assert!(is_streamed(&world, &fresh.generate(region).unwrap()), "turn {turn}");
            fresh.try_all_pins().unwrap();
            assert_eq!(world.misfits(), fresh.misfits(), "turn {turn}");
            misfits += fresh.misfits().len();
        }
    }
    misfits
}

#[test]
fn a_world_that_is_edited_pin_by_pin_equals_one_built_from_its_pins() {
    let misfits = std::cell::Cell::new(0);
    check(8, (any_ruleset(), any::<u64>(), places(), actions()), |(ruleset, seed, place, actions)| {
        let rules = compile(&ruleset.manifest());
        let mut names = Vec::new();
        for layer in rules.layers() {
            let layer_name = rules.layer_name(layer);
            names.extend(rules.tiles(layer).map(|tile| format!("{layer_name}/{}", rules.tile_name(tile))));
        }
        let found = edit_and_compare_afresh(&rules, seed, corner_near(place), &names, &actions);
        misfits.update(|count| count + found);
    });
    assert!(misfits.get() > 10, "too tame: {misfits:?}");
}

#[test]
fn a_pond_that_is_dug_pin_by_pin_equals_one_built_from_its_pins() {
    let mut names = vec!["relief/water".to_owned(); 14];
    names.extend(["relief/lowland", "trees/oak"].map(str::to_owned));
    let action = ((-6..6, -6..6), Just(0), prop::option::weighted(0.85, 0..names.len()));
    check(2, (any::<u64>(), prop::collection::vec(action, 60)), |(seed, actions)| {
        edit_and_compare_afresh(&overworld(), seed, Cell::new(0, 0), &names, &actions);
    });
}

#[test]
fn water_on_a_plain_grows_its_own_shore_across_a_chunks_edge_and_nothing_more() {
    let (mut world, region) = (small(&overworld()).build().unwrap(), square(-100, -100, 200));
    let before = world.generate(region).unwrap();
    let is_plain = |cell| Region::around(cell, [2; 2]).cells().all(|cell| name(&before, 2, cell) == Some("lowland"));
    let is_wooded = |cell| name(&before, 5, cell) != Some("none");
    let cell = region.cells().find(|&cell| cell.x.rem_euclid(32) == 0 && is_plain(cell) && is_wooded(cell)).unwrap();
    let focus = world.add_focus(cell, 40);
    world.settle().unwrap();
    world.pin(cell, "water").unwrap();
    let events = world.update().unwrap();
    assert!([0, -1].iter().all(|dx| events.contains(&Event::Changed(Chunk::new(cell.chunk().x + dx, cell.chunk().y)))));

    let after = world.generate(region).unwrap();
    assert!(obeys_links(&after) && changed(&before, &after) == Vec::from_iter(Region::around(cell, [2; 2]).cells()));
    let relief = |dx| name(&after, 2, Cell::new(cell.x + dx, cell.y)).unwrap();
    assert_eq!([-3, -2, -1, 0].map(relief), ["lowland", "wet_sand_side_l", "water_side_l", "water"]);
    assert_eq!(name(&after, 5, cell), Some("none"), "the tree is gone");

    // It outlasts despawning, and another seed and preset.
    let away = Cell::new(9000, 0);
    for (place, seed, preset) in [(away, 1, "continents"), (cell, 1, "continents"), (cell, 2, "highlands")] {
        world.move_focus(focus, place);
        world.set_seed(seed);
        world.set_preset(preset).unwrap();
        world.settle().unwrap();
        assert_eq!(world.tile(cell).map(|stack| stack.terrain()), (place == cell).then_some("water"));
    }
}

#[test]
fn a_tree_at_sea_grows_an_island_and_a_house_comes_whole() {
    let mut world = small(&overworld()).knob("sea_level", 0.4).preset("archipelago").build().unwrap();
    let (tree, house, region) = (Cell::new(3000, 0), Cell::new(3010, 0), square(2980, -20, 50));
    assert_eq!(world.generate(region).unwrap().tile(tree).unwrap().terrain(), "water");
    world.pin(tree, "oak").unwrap();
    world.pin(house, "house").unwrap();
    let map = world.generate(region).unwrap();
    assert!(obeys_links(&map) && name(&map, 2, tree) == Some("lowland") && name(&map, 5, tree) == Some("oak"));
    assert_eq!(name(&map, 4, Cell::new(house.x + 2, house.y - 1)), Some("house_2_0"));
    assert_eq!(name(&map, 2, Cell::new(house.x + 2, house.y - 1)), Some("lowland"));
}

#[test]
fn links_that_only_pins_heed_are_excused_where_they_were_broken() {
    let mut world = small(&overworld()).preset("plain").build().unwrap();
    (0..8).for_each(|step| world.pin(Cell::new(183 + 40 * step, 88), "mushrooms").unwrap());
    assert!(obeys_links(&world.generate(Region::new(160, 70, 330, 36).unwrap()).unwrap()));
}

#[test]
fn a_refused_pin_says_why() {
    let mut world = small(&overworld()).build().unwrap();
    world.pin(Cell::new(31, 0), "water").unwrap();
    for (x, tile, message) in [
        (32, "highland", "the pin `highland` at 32,0 does not fit: it conflicts with the pin `water` at 31,0"),
        (30, "highland", "the pin `highland` at 30,0 does not fit: it conflicts with the pin `water` at 31,0"),
        (0, "watr", "the pack has no tile `watr`; did you mean `water`?"),
        (0, "trees/oka", "the pack has no tile `trees/oka`; did you mean `oak`?"),
        (0, "none", "write `surface/none` or `trees/none` or `plants/none`"),
        (i32::MAX, "water", "outside the world"),
    ] {
        let error = world.pin(Cell::new(x, 0), tile).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(world.pins().count() == 1 && world.misfits().is_empty());
    world.pin(Cell::new(tileloom::WORLD_LIMIT, -tileloom::WORLD_LIMIT), "water").unwrap();
}

#[test]
fn a_pin_that_no_longer_fits_is_reported_and_kept() {
    let rules = compile(
        "presets = [{ name = 'red', background.l = 'red' }, { name = 'blue', background.l = 'blue' }]
        layers = [{ name = 'l', tiles = [{ name = 'red', sides = 'r' }, { name = 'blue', sides = 'b' }, { name = 'ruby', sides = 'r', weight = 0 }] }]",
    );
    let (cell, gone) = (Cell::new(4, 4), Pin::new(Cell::new(900, 0), "l", "gone"));
    let mut world = small(&rules).pins([gone]).build().unwrap();
    world.pin(cell, "ruby").unwrap();
    for (preset, tile, misfits) in [("blue", "blue", 1), ("red", "ruby", 0)] {
        world.set_preset(preset).unwrap();
        assert_eq!(name(&world.generate(square(0, 0, 9)).unwrap(), 0, cell), Some(tile));
        assert_eq!((world.misfits().len(), world.pins().count()), (misfits, 2), "only the pins nearby are tried");
    }
    world.try_all_pins().unwrap();
    assert_eq!(
        world.misfits()[0].to_string(),
        "the pin `gone` at 900,0 does not fit: the pack has no such tile in a layer `l`"
    );
}

#[test]
fn a_group_of_edits_is_one_step() {
    let mut world = small(&overworld()).build().unwrap();
    for y in [0, 9] {
        world.group_edits(true);
        (0..5).for_each(|x| world.pin(Cell::new(x, y), "water").unwrap());
    }
    world.group_edits(false);
    (0..2).for_each(|x| assert!(world.unpin(Cell::new(x, 0)).unwrap()));
    let counts = [(); 4].map(|()| world.undo().map(|_| world.pins().count()).unwrap());
    assert_eq!(counts, [9, 10, 5, 0]);
}
