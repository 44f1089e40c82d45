//! In a physics library, a capsule can walk wherever the tiles allow, and walls and trunks stop it.
//!
//! `TILELOOM_WALKS=1-200` walks on those seeds.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use pathfinding::prelude::dijkstra;
use tileloom::glam::Vec3;
use tileloom::{Cell, Chunk, Pack, Primitive, Region, Rules, Scene, World};

use crate::support::overworld;
use crate::walker::{RADIUS, Walker, middle};

const SPAWN: Cell = Cell::new(0, 0);
const SIDES: [Cell; 4] = [Cell::new(1, 0), Cell::new(0, 1), Cell::new(-1, 0), Cell::new(0, -1)];
/// A route is sought this many cells to each side of the spawn.
const REACH: u32 = 320;

fn dungeon() -> Rules {
    Pack::builtin("dungeon").unwrap().compile().unwrap()
}

/// One for each seed.
fn walkers(rules: Rules, seeds: RangeInclusive<u64>) -> impl Iterator<Item = Walker> {
    let world = move |seed| World::builder(rules.clone()).seed(seed).pool_chunks(512).threads(1).build().unwrap();
    let scene = Scene::new(&world(1)).unwrap();
    seeds.map(move |seed| Walker::new(world(seed), &scene))
}

fn seeds() -> RangeInclusive<u64> {
    let seeds = std::env::var("TILELOOM_WALKS").unwrap_or_else(|_| "1-4".to_owned());
    let (first, last) = seeds.split_once('-').expect("TILELOOM_WALKS is FIRST-LAST");
    first.parse().unwrap()..=last.parse().unwrap()
}

/// The cheapest way over cells that are not solid. A step costs 1 on a road, and `off_road` elsewhere.
fn route(walker: &mut Walker, off_road: u32, is_goal: impl FnMut(&Cell) -> bool) -> Option<Vec<Cell>> {
    let (start, area) = (walker.cell(), Region::around(SPAWN, [REACH; 2]));
    let steps = |&cell: &Cell| {
        let mut steps = Vec::new();
        for next in SIDES.map(|side| cell + side) {
            if area.contains(next) && !walker.tile(next).is_solid() {
                steps.push((next, if walker.has_tag(next, "road") { 1 } else { off_road }));
            }
        }
        steps
    };
    dijkstra(&start, steps, is_goal).map(|(cells, _)| cells)
}

/// How many cells were walked, and how many of those had certain tags.
#[derive(Debug, Default)]
struct Tally(BTreeMap<&'static str, u64>);

impl Tally {
    fn count(&mut self, what: &'static str, happened: bool) {
        *self.0.entry(what).or_default() += u64::from(happened);
    }

    fn follow(&mut self, walker: &mut Walker, route: &[Cell], tags: &[&'static str]) {
        for &cell in route {
            assert!(walker.walk_to(middle(cell), 0.25), "it cannot reach {cell}, and is stuck {}", walker.describe());
            self.count("cells", true);
            for tag in tags {
                self.count(tag, walker.has_tag(cell, tag));
            }
        }
    }
}

#[test]
fn a_capsule_walks_by_road_from_the_spawn_to_the_next_village_and_back_across_country() {
    let mut tally = Tally::default();
    for mut walker in walkers(overworld(), seeds()) {
        walker.put(SPAWN);
        let villages = walker.world.nearest_sites("village", SPAWN, 16).unwrap();
        let is_at = |village: Cell, cell: &Cell| village.x.abs_diff(cell.x) + village.y.abs_diff(cell.y) <= 3;
        // The nearest is the spawn's own, which is the only one on a small island.
        let away = route(&mut walker, 6, |cell| villages[1..].iter().any(|village| is_at(village.cell, cell)));
        tally.count("other villages", away.is_some());
        let out = away.or_else(|| route(&mut walker, 6, |cell| is_at(villages[0].cell, cell)));
        let out = out.unwrap_or_else(|| panic!("no village can be reached {}", walker.describe()));
        tally.follow(&mut walker, &out, &["road", "bridge", "steps"]);
        let back = route(&mut walker, 1, |&cell| cell == SPAWN).unwrap();
        tally.follow(&mut walker, &back, &["road", "bridge", "steps"]);
    }
    println!("{tally:?}");
    assert!(2 * tally.0["other villages"] > seeds().count() as u64, "{tally:?}");
}

#[test]
fn a_capsule_walks_through_the_rooms_and_doors_of_a_dungeon() {
    let mut tally = Tally::default();
    for mut walker in walkers(dungeon(), seeds()) {
        walker.put(SPAWN);
        let mut rooms = 0;
        // Rooms lie 13 cells apart, so this passes some in each direction.
        for side in SIDES {
            let route = route(&mut walker, 1, |cell| cell.x * side.x + cell.y * side.y >= 32).unwrap();
            tally.follow(&mut walker, &route, &["door", "stairs"]);
            let stamps = Vec::from_iter(route.iter().map(|&cell| walker.tile(cell).stamp() == Some("room")));
            rooms += stamps.windows(2).filter(|is_room| !is_room[0] && is_room[1]).count() as u64;
        }
        assert!(rooms >= 4, "it entered only {rooms} rooms, and is {}", walker.describe());
        *tally.0.entry("rooms").or_default() += rooms;
    }
    println!("{tally:?}");
    assert!(tally.0["door"] >= seeds().count() as u64, "{tally:?}");
}

#[test]
fn a_capsule_crosses_bridges_and_climbs_steps_both_ways() {
    let mut tally = Tally::default();
    for mut walker in walkers(overworld(), seeds()) {
        let area = Region::around(SPAWN, [127; 2]);
        for tag in ["bridge", "steps"] {
            let cells = Vec::from_iter(area.cells().filter(|&cell| walker.has_tag(cell, tag)));
            for &cell in cells.iter().step_by(cells.len() / 12 + 1) {
                for side in SIDES {
                    let Some(route) = straight_over(&mut walker, cell, side, tag) else { continue };
                    walker.put(route[0]);
                    tally.follow(&mut walker, &route, &[tag]);
                }
            }
        }
    }
    println!("{tally:?}");
    assert!(["bridge", "steps"].iter().all(|tag| tally.0.get(tag) > Some(&0)), "{tally:?}");
}

/// The line through a cell, from before the cells that have its tag to beyond them, unless any of that is solid.
fn straight_over(walker: &mut Walker, cell: Cell, side: Cell, tag: &str) -> Option<Vec<Cell>> {
    let mut first = cell;
    while walker.has_tag(first, tag) {
        first -= side;
    }
    let mut line = vec![first, first + side];
    while let Some(&last) = line.last().filter(|&&last| walker.has_tag(last, tag)) {
        line.push(last + side);
    }
    line.iter().all(|&cell| !walker.tile(cell).is_solid()).then_some(line)
}

#[test]
fn the_height_field_is_the_land_that_is_drawn() {
    let mut walker = walkers(overworld(), 1..=1).next().unwrap();
    let (scene, mut flipped) = (walker.scene.with_ground_pixels(1), 0);
    for chunk in (-2..2).flat_map(|y| (-2..2).map(move |x| Chunk::new(x, y))) {
        let snapshot = walker.chunk(chunk).clone();
        let (scenery, ground) = (scene.of_chunk(&snapshot).unwrap(), scene.colliders(&snapshot).unwrap().ground);
        let (corners, triangles) = ground.triangles();
        let mut all = Vec::from_iter(triangles.iter().map(|triangle| triangle.map(|index| corners[index as usize])));
        for Primitive { vertices, triangles, .. } in &scenery.land.primitives {
            all.extend(triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize].position)));
        }
        for triangle in all {
            let middle = triangle.map(Vec3::from).iter().sum::<Vec3>() / 3.0;
            let place = [scenery.origin[0] + f64::from(middle.x), scenery.origin[2] + f64::from(middle.z)];
            let surface = f64::from(middle.y).max(scene.water(&walker.world, place));
            assert!((ground.height_at([middle.x, middle.z]) - middle.y).abs() < 1e-3, "{middle} in {chunk:?}");
            assert!((scene.height(&walker.world, place) - surface).abs() < 1e-3, "{middle} in {chunk:?}");
        }
        flipped += ground.flipped.iter().filter(|&&is_flipped| is_flipped).count();
    }
    assert!(flipped > 0);
}

/// Solid cells near the spawn that have a tag, each after a free cell beside it.
fn approaches(walker: &mut Walker, tag: &str) -> Vec<[Cell; 2]> {
    let cells = Region::around(SPAWN, [31; 2]).cells();
    let pairs = cells.flat_map(|cell| SIDES.map(|side| [cell + side, cell]));
    let mut is_approach = |[free, solid]: [Cell; 2]| {
        walker.has_tag(solid, tag) && walker.tile(solid).is_solid() && !walker.tile(free).is_solid()
    };
    let approaches = Vec::from_iter(pairs.filter(|&pair| is_approach(pair)));
    assert!(approaches.len() >= 20, "there are only {} ways up to a {tag}", approaches.len());
    approaches.iter().copied().step_by(approaches.len() / 20).collect()
}

#[test]
fn walls_and_houses_stop_it() {
    for (rules, tag) in [(dungeon(), "wall"), (overworld(), "building")] {
        let mut walker = walkers(rules, 1..=1).next().unwrap();
        for [free, solid] in approaches(&mut walker, tag) {
            walker.put(free);
            let beyond = solid + (solid - free);
            assert!(!walker.walk_to(middle(beyond), 0.25), "it passed the {tag} at {solid}, {}", walker.describe());
            assert!([free, solid].contains(&walker.cell()), "it missed the {tag} at {solid}, {}", walker.describe());
        }
    }
}

#[test]
fn a_trunk_stops_it_until_the_tree_is_felled() {
    let mut walker = walkers(overworld(), 1..=1).next().unwrap();
    let trees = walker.world.rules().layer("trees").unwrap();
    let scene = walker.scene.clone().with_ground_pixels(1);
    let mut felled = 0;
    for [free, cell] in approaches(&mut walker, "tree") {
        let tile = walker.tile(cell).get(trees);
        let scenery = scene.of_chunk(walker.chunk(cell.chunk())).unwrap();
        let Some(tree) = scenery.instances.iter().find(|own| own.cell == cell && own.tile == tile) else { continue };
        let trunk = [0, 2].map(|axis| scenery.origin[axis] as f32 + tree.position[axis]);
        walker.put(free);
        assert!(!walker.walk_to(trunk, RADIUS), "it passed through the tree at {cell}, {}", walker.describe());
        assert!(walker.walk_to(trunk, RADIUS + 0.5), "it stopped short of the tree at {cell}, {}", walker.describe());

        walker.world.set(cell, "trees/none").unwrap();
        walker.reload();
        assert!(walker.walk_to(trunk, RADIUS), "the felled tree at {cell} stops it, {}", walker.describe());
        felled += 1;
    }
    assert!(felled >= 10, "{felled}");
}
