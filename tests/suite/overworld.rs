//! The default pack: its promises, its variety, and what a game can ask of it.

use std::collections::BTreeSet;

use tileloom::check::{Promise, Validator};
use tileloom::{BIOMES, Cell, Chunk, Map, Property, Region, Stack, WORLD_LIMIT, World, WorldError};

use crate::support::{cover, gpu, overworld, small, square};

fn stacks(map: &Map) -> impl Iterator<Item = Stack<'_>> {
    map.region().cells().map(|cell| map.tile(cell).unwrap())
}

fn has_tag(stack: &Stack, tag: &str) -> bool {
    stack.tags().any(|own| own == tag)
}

fn wide_land() -> &'static Map {
    static MAP: std::sync::OnceLock<Map> = std::sync::OnceLock::new();
    MAP.get_or_init(|| World::builder(overworld()).build().unwrap().generate(square(-700, -700, 1400)).unwrap())
}

#[test]
fn every_preset_keeps_every_promise() {
    let rules = overworld();
    let (mut world, mut validator) = (small(&rules).build().unwrap(), Validator::new(&rules));
    assert!(rules.warnings().is_empty() && (8..=10).contains(&rules.presets().len()));
    for (seed, preset) in (100..).zip(rules.presets()) {
        world.set_seed(seed);
        world.set_preset(preset).unwrap();
        validator.validate(&mut world).unwrap();
    }
    // The spawn holds even where the knobs drown the land or fill it with ruins.
    world.set_preset("archipelago").unwrap();
    for knob in rules.knobs() {
        world.set_knob(knob.name(), *knob.range().end()).unwrap();
    }
    validator.validate(&mut world).unwrap();
    for (promise, tally) in validator.tallies() {
        // overworld has no `[connect]`.
        let applies = !matches!(promise, Promise::Connected | Promise::Reached);
        assert!(tally.faults == 0 && (tally.checked > 0) == applies, "{promise:?}: {tally:?}");
    }
    assert_eq!(validator.tallies().count(), Promise::ALL.len());
}

#[test]
fn the_solvers_agree_on_every_preset() {
    let Some(gpu) = gpu() else { return };
    let rules = overworld();
    let mut worlds = [small(&rules), small(&rules).gpu(gpu)].map(|builder| builder.build().unwrap());
    let far = [square(-1_000_000_000, 999_999_900, 40), square(WORLD_LIMIT as i64 - 20, -(WORLD_LIMIT as i64), 21)];
    for (index, preset) in rules.presets().enumerate() {
        for region in [square(-48, -48, 96), far[index % 2]] {
            let [on_cpu, on_gpu] = worlds.each_mut().map(|world| {
                world.set_preset(preset).unwrap();
                world.generate(region).unwrap()
            });
            assert!(on_cpu == on_gpu, "{preset} at {region:?}");
        }
    }
    // A bridge has every kind of stamp around it.
    let bridge =
        wide_land().region().cells().find(|&cell| has_tag(&wide_land().tile(cell).unwrap(), "bridge")).unwrap();
    let mut world = worlds.into_iter().next_back().unwrap();
    world.set_preset("continents").unwrap();
    let map = world.generate(Region::around(bridge, [20; 2])).unwrap();
    let agrees = |cell| wide_land().tile(cell).is_none_or(|stack| stack.tiles().eq(map.tile(cell).unwrap().tiles()));
    assert!(map.region().cells().all(agrees));
}

#[test]
fn landmarks_do_not_depend_on_the_order_of_visits() {
    let mut world = small(&overworld()).threads(1).batch_blocks(7).build().unwrap();
    for step in 0..24 {
        let part = square(step * 577 % 1300 - 700, step * 911 % 1300 - 700, 50);
        // Far places push what was planned out of the caches.
        world.generate(square(1_000_000 + step * 90_000, 0, 1)).unwrap();
        let map = world.generate(part).unwrap();
        assert!(part.cells().all(|cell| map.tile(cell).unwrap().tiles().eq(wide_land().tile(cell).unwrap().tiles())));
    }
}

#[test]
fn it_has_every_biome_of_the_open_air_but_volcanoes() {
    let (rules, mut found) = (overworld(), BTreeSet::new());
    let mut world = small(&rules).build().unwrap();
    for (preset, step) in ["continents", "desert", "swamp", "frozen_north"]
        .into_iter()
        .flat_map(|preset| (0..40).map(move |step| (preset, step)))
    {
        world.set_preset(preset).unwrap();
        let map = world.generate(square(step % 8 * 2311 - 8000, step / 8 * 3517 - 8000, 96)).unwrap();
        found.extend(stacks(&map).map(|stack| stack.biome().unwrap().to_owned()));
    }
    assert_eq!(found, BIOMES.iter().take_while(|&&name| name != "volcano").map(|name| name.to_string()).collect());
}

#[test]
fn constraints_make_shores_bridges_and_great_trees() {
    let (map, mut seen) = (wide_land(), BTreeSet::new());
    let [relief, structures] = ["relief", "structures"].map(|layer| map.rules().layer(layer).unwrap());
    for stack in stacks(map) {
        let [ground, structure] = [relief, structures].map(|layer| map.rules().tile_name(stack.get(layer)));
        let is_carried = has_tag(&stack, "bridge") || stack.names().any(|name| name.starts_with("causeway"));
        assert_eq!(is_carried, has_tag(&stack, "road") && has_tag(&stack, "water"), "{stack:?}");
        assert!(structure == "open" || ground.ends_with("land"), "{stack:?}");
        // In a village, the rim of a lane may hold a house or end at a cliff, and a square has its stalls and lamps.
        let is_rim = stack.names().any(|name| name.starts_with("road_"));
        let is_doorstep = is_rim && (has_tag(&stack, "building") || has_tag(&stack, "cliff"));
        let is_square = stack.names().any(|name| name.starts_with("cobbles"));
        assert!(!has_tag(&stack, "road") || !stack.is_solid() || is_doorstep || is_square, "{stack:?}");
        seen.extend(stack.tags().chain(structure.starts_with("great").then_some("great")));
    }
    assert!(["bridge", "building", "cliff", "great", "shore", "wall"].iter().all(|tag| seen.contains(tag)), "{seen:?}");
}

#[test]
fn nothing_solid_touches_a_road_in_version_1() {
    let rules = tileloom::Pack::builtin("overworld@1").unwrap().compile().unwrap();
    let map = World::builder(rules).build().unwrap().generate(square(-700, -700, 1400)).unwrap();
    let roads = Vec::from_iter(stacks(&map).filter(|stack| has_tag(stack, "road")));
    assert!(roads.len() > 1000 && roads.iter().all(|stack| !stack.is_solid()));
}

#[test]
fn a_rivers_banks_do_not_bar_it_from_the_sea() {
    let mut world = World::builder(overworld()).preset("archipelago").build().unwrap();
    let map = world.generate(square(-500, -500, 1000)).unwrap();
    let at_sea = |stack: &Stack| stack.stamp() == Some("bank") && matches!(stack.biome(), Some("shallows" | "ocean"));
    let (all, water) = stacks(&map)
        .filter(at_sea)
        .fold((0, 0), |(all, water), stack| (all + 1, water + usize::from(stack.is_solid())));
    assert!(all > 20 && water * 10 > all * 9, "{water} of {all}");
}

#[test]
fn knobs_move_the_sea_the_trees_and_the_ruins() {
    // Version 2 has these knobs too, but the trees of its villages are painted, and stay.
    let mut world = World::builder(tileloom::Pack::builtin("overworld@1").unwrap().compile().unwrap()).build().unwrap();
    let mut share = |knob, value, layer, prefix| {
        world.set_knob(knob, value).unwrap();
        let share = cover(&world.generate(square(-500, -500, 1000)).unwrap(), layer, prefix);
        let default = world.knobs().find(|(own, _)| own.name() == knob).unwrap().0.default_value();
        world.set_knob(knob, default).unwrap();
        share
    };
    assert!(share("sea_level", 0.4, "relief", "water") > share("sea_level", -0.4, "relief", "water") + 0.3);
    let trees = [0.0, 0.5, 3.0].map(|density| share("vegetation", density, "trees", "oak"));
    assert!(trees[0] == 0.0 && trees[1] > 0.0 && trees[2] > 1.3 * trees[1], "{trees:?}");
    let walls = [0.0, 5.0].map(|age| share("age", age, "structures", "wall"));
    assert!(walls[0] == 0.0 && walls[1] > 0.0, "{walls:?}");
    assert!(matches!(world.set_knob("age", f64::NAN), Err(WorldError::KnobRange { .. })));
    assert!(world.set_knob("aeg", 1.0).unwrap_err().to_string().contains("did you mean `age`?"));
}

#[test]
fn a_game_can_ask_about_any_cell() {
    let map = wide_land();
    let first = |test: &dyn Fn(&Stack) -> bool| stacks(map).find(test).unwrap();
    let named = |name| first(&move |stack| stack.names().any(|own| own == name));
    let (oak, bridge) = (named("oak"), first(&|stack| has_tag(stack, "bridge") && stack.stamp() == Some("crossing")));
    assert!(oak.is_solid() && oak.visibility() < 1.0 && oak.resources().eq([("wood", 6.0)]));
    assert!(oak.objects().map(|tile| map.rules().tile_name(tile)).eq(["oak"]));
    assert!(!bridge.is_solid() && bridge.cost() < 1.0 && bridge.terrain() == "road" && bridge.objects().count() == 0);
    assert_eq!(named("house_2_0").property("beds"), Some(&Property::Integer(4)));
    let river = first(&|stack| stack.stamp() == Some("river"));
    assert!(river.is_solid() && river.terrain() == "water" && river.property("beds").is_none());

    let world = small(&overworld()).build().unwrap();
    let cell = Cell::new(-123, 77);
    assert!(world.field("elevation", cell).is_some_and(|height| Some(height) == map.tile(cell).unwrap().elevation()));
    assert_eq!([world.field("altitude", cell), world.field("elevation", Cell::new(i32::MAX, 0))], [None; 2]);
}

#[test]
fn collision_rectangles_cover_exactly_the_solid_cells() {
    let water =
        wide_land().region().cells().find(|&cell| wide_land().tile(cell).unwrap().stamp() == Some("river")).unwrap();
    let mut world = small(&overworld()).build().unwrap();
    assert_eq!(world.collision_rects(water.chunk()), None);
    world.add_focus(water, 0);
    world.add_focus(Cell::new(WORLD_LIMIT, -WORLD_LIMIT), 0);
    world.settle().unwrap();
    let rects = world.collision_rects(water.chunk()).unwrap();
    let mut covered: Vec<_> = rects.iter().flat_map(|rect| rect.cells()).collect();
    let chunk = square(water.chunk().origin().x.into(), water.chunk().origin().y.into(), 32);
    let mut solid: Vec<_> = chunk.cells().filter(|&cell| world.tile(cell).unwrap().is_solid()).collect();
    covered.sort();
    solid.sort();
    assert!(covered == solid && rects.len() < solid.len());
    assert_eq!(world.generate(chunk).unwrap().collision_rects(), rects);
    assert!(world.collision_rects(Cell::new(WORLD_LIMIT, -WORLD_LIMIT).chunk()).is_some());
    assert_eq!(world.collision_rects(Chunk::new(i32::MAX, 0)), None);
}
