//! A world in 3D, as a game gets it: seamless land that suits its rivers, roads and sites, and what stands on it.

use std::collections::HashMap;

use tileloom::{Cell, Chunk, Pack, Region, Scene, Scenery, Solid, WORLD_LIMIT, World};

use crate::support::{compile, overworld, refusal, square};

/// A terrace, a pond and stones on level land.
pub const TERRACES: &str = r##"
fields.relief.octaves = { 16 = 1 }
biomes = [
    { name = "hills", when.relief.above = 0.2, terrains.ground = "high" },
    { name = "lake", when.relief.below = -0.2, terrains.ground = "pond" },
    { name = "plains", terrains.ground = "low" },
]
[[layers]]
name = "ground"
[[layers.terrains]]
name = "low"
sprite = "#50a040"
[[layers.terrains]]
name = "high"
sprite = "#90c050"
height = 2
borders = [{ on = "low", gameplay.solid = true }]
[[layers.terrains]]
name = "pond"
sprite = "#3080d0"
gameplay = { solid = true, tags = "water" }
borders = [{ on = "low", gameplay = { solid = true, tags = "water" } }]
[[layers]]
name = "props"
spacing = 4
jitter = { scale = 0.2, offset = 0.4, tint = 0.1 }
tiles = [
    { name = "none" },
    { name = "stone", weight = 0.02, mesh = { rock = { color = "#ff00ff", height = 0.8, width = 0.8 } }, gameplay.solid = true },
]
"##;

/// A world with the cells around one streamed in.
fn streamed(mut world: World, middle: Cell, radius: u32) -> (World, Scene) {
    world.add_focus(middle, radius);
    world.settle().unwrap();
    let scene = Scene::new(&world).unwrap();
    (world, scene)
}

fn overworld_with(preset: &str, seed: u64) -> World {
    World::builder(overworld()).preset(preset).seed(seed).pool_chunks(256).build().unwrap()
}

/// For each corner of the land, in twentieths of a cell from `from`: the bits of its vertices' heights and normals.
fn corners(scenery: &Scenery, from: [f64; 3]) -> HashMap<[i64; 2], Vec<[u32; 4]>> {
    let mut corners = HashMap::<_, Vec<_>>::new();
    for vertex in scenery.land.primitives.iter().flat_map(|primitive| &primitive.vertices) {
        let place = [0, 2].map(|axis| scenery.origin[axis] - from[axis] + f64::from(vertex.position[axis]));
        let [x, y, z] = vertex.normal;
        let key = place.map(|along| (along * 20.0).round() as i64);
        corners.entry(key).or_default().push([vertex.position[1], x, y, z].map(f32::to_bits));
    }
    corners
}

#[test]
fn heights_and_normals_are_equal_on_both_sides_of_every_chunk_border() {
    let far = Cell::new(WORLD_LIMIT - 200, 77 - WORLD_LIMIT);
    let hexes = World::builder(Pack::builtin("hexworld").unwrap().compile().unwrap()).build().unwrap();
    let cases =
        [(overworld_with("continents", 1), Cell::new(0, 0)), (overworld_with("highlands", 3), far), (hexes, far)];
    for (world, middle) in cases {
        let (world, scene) = streamed(world, middle, 64);
        let around = |dx, dy| world.chunk(Chunk::new(middle.chunk().x + dx, middle.chunk().y + dy)).unwrap();
        let from = scene.colliders(around(0, 0)).unwrap().origin;
        let (mut shared, mut smooth) = (0, 0);
        for (x, y) in (-1..1).flat_map(|y| (-1..1).map(move |x| (x, y))) {
            let own = corners(&scene.of_chunk(around(x, y)).unwrap(), from);
            let heights = scene.colliders(around(x, y)).unwrap().ground.heights;
            for (dx, dy) in [(1, 0), (0, 1)] {
                let beyond = scene.colliders(around(x + dx, y + dy)).unwrap().ground.heights;
                for along in 0..33 {
                    let [last, first] = [32, 0].map(|edge| if dx == 1 { along * 33 + edge } else { edge * 33 + along });
                    assert_eq!(heights[last], beyond[first]);
                    assert_eq!((heights[last] * 256.0).fract(), 0.0);
                }
                for (corner, others) in corners(&scene.of_chunk(around(x + dx, y + dy)).unwrap(), from) {
                    let Some(vertices) = own.get(&corner) else { continue };
                    assert!(vertices.iter().chain(&others).all(|vertex| vertex[0] == others[0][0]));
                    shared += 1;
                    // Only a cliff has hard edges, and so normals of its own.
                    let point =
                        world.rules().grid().to_point([0, 1].map(|axis| from[2 * axis] + corner[axis] as f64 / 20.0));
                    let near = Region::around(Cell::new(point[0].round() as i32, point[1].round() as i32), [1; 2]);
                    if !near.cells().any(|cell| world.tile(cell).unwrap().tags().any(|tag| tag == "cliff")) {
                        assert!(vertices.iter().chain(&others).all(|vertex| *vertex == others[0]), "{point:?}");
                        smooth += 1;
                    }
                }
            }
        }
        assert!(shared == 8 * 33 && smooth > 100, "{shared} {smooth}");
    }
}

#[test]
fn the_land_does_not_depend_on_what_was_asked_before() {
    let colliders = |reverse: bool| {
        let (world, scene) = streamed(overworld_with("swamp", 2), Cell::new(0, 0), 64);
        let mut chunks = Vec::from_iter((0..16).map(|index| Chunk::new(index % 4 - 2, index / 4 - 2)));
        if reverse {
            chunks.reverse();
        }
        HashMap::<_, _>::from_iter(
            chunks.into_iter().map(|chunk| (chunk, scene.colliders(world.chunk(chunk).unwrap()))),
        )
    };
    assert!(colliders(false) == colliders(true));
}

#[test]
fn rivers_lie_in_their_beds_and_run_downhill() {
    let (mut points, mut fall, mut worst) = (0, 0.0, 0.0_f64);
    for (preset, seed) in [("continents", 1), ("highlands", 2), ("highlands", 5)] {
        let (world, scene) = streamed(overworld_with(preset, seed), Cell::new(0, 0), 190);
        let area = square(-180, -180, 360);
        for river in world.rivers(area).unwrap() {
            let is_inside =
                |point: &[f64; 2]| area.contains(Cell::new(point[0].floor() as i32, point[1].floor() as i32));
            for &[from, to] in river.points.array_windows().filter(|pair| pair.iter().all(is_inside)) {
                let [above, below] = [from, to].map(|point| scene.water(&world, point));
                let chunk = Cell::new(from[0].floor() as i32, from[1].floor() as i32).chunk();
                let bed = scene.colliders(world.chunk(chunk).unwrap()).unwrap();
                let place = [from[0] - bed.origin[0], from[1] - bed.origin[2]].map(|along| along as f32);
                assert!(f64::from(bed.ground.height_at(place)) < above, "{preset} {seed}: dry at {from:?}");
                (points, fall, worst) = (points + 1, fall + above - below, worst.max(below - above));
            }
        }
    }
    // The heights of nearby strokes are blended, which leaves ripples of a few 256ths.
    assert!(points > 300 && fall > 20.0 && worst < 0.04, "{points} points fall by {fall}, and one rises by {worst}");
}

#[test]
fn roads_are_flat_across_and_bridges_meet_their_banks() {
    let (mut slopes, mut bridges) = (Vec::new(), 0);
    for (preset, seed) in [("continents", 1), ("continents", 4), ("highlands", 5)] {
        let (world, scene) = streamed(overworld_with(preset, seed), Cell::new(0, 0), 190);
        let area = square(-180, -180, 360);
        for road in world.roads(area).unwrap() {
            for &[from, to] in road.points.array_windows() {
                let length = (to[0] - from[0]).hypot(to[1] - from[1]);
                if length > 0.0 && area.contains(Cell::new(from[0] as i32, from[1] as i32)) {
                    let across = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
                    let [left, right] = [-1.0, 1.0]
                        .map(|side| scene.water(&world, [0, 1].map(|axis| from[axis] + side * across[axis])));
                    slopes.push((left - right).abs() / 2.0);
                }
            }
        }
        // The top of a deck, or else of the land, in the middle of a cell.
        let top = |cell: Cell| {
            let (own, middle) = (
                scene.colliders(world.chunk(cell.chunk()).unwrap()).unwrap(),
                [cell.x & 31, cell.y & 31].map(|at| at as f32 + 0.5),
            );
            let deck = own.solids.iter().find_map(|solid| match *solid {
                Solid::Box { middle: [x, y, z], half_size, .. } if [x, z] == middle => Some(y + half_size[1]),
                _ => None,
            });
            deck.unwrap_or(own.ground.height_at(middle))
        };
        let has = |cell: Cell, tag: &str| world.tile(cell).unwrap().tags().any(|own| own == tag);
        for cell in area.cells().filter(|&cell| has(cell, "bridge")) {
            for next in [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(dx, dy)| Cell::new(cell.x + dx, cell.y + dy)) {
                assert!(
                    !has(next, "road") || (top(cell) - top(next)).abs() < 0.16,
                    "{preset} {seed}: {cell} to {next}"
                );
                bridges += usize::from(has(next, "road") && !has(next, "water"));
            }
        }
    }
    slopes.sort_by(f64::total_cmp);
    let [usual, steep] = [50, 98].map(|percent| slopes[slopes.len() * percent / 100]);
    assert!(slopes.len() > 300 && bridges > 10 && usual < 0.01 && steep < 0.1, "{bridges} {usual} {steep}");
}

#[test]
fn the_spawn_and_its_village_are_flat_among_hills() {
    // In the archipelago, the village reaches into the sea.
    for (preset, seed) in [("highlands", 1), ("highlands", 2), ("archipelago", 1)] {
        let (world, scene) = streamed(overworld_with(preset, seed), Cell::new(0, 0), 100);
        let span = |middle: Cell, reach: u32| {
            let cells = Region::around(middle, [reach; 2]).cells();
            let heights = Vec::from_iter(cells.map(|cell| scene.water(&world, [cell.x, cell.y].map(f64::from))));
            heights.iter().copied().fold(f64::MIN, f64::max) - heights.iter().copied().fold(f64::MAX, f64::min)
        };
        let home = world.nearest_sites("village", Cell::new(0, 0), 1).unwrap()[0].cell;
        let spans = [span(Cell::new(0, 0), 1), span(home, 9), span(home, 64)];
        assert!(spans[0] < 0.02 && spans[1] < 0.1 && spans[2] > 5.0, "{seed}: {spans:?}");
    }
}

#[test]
fn terrains_make_cliffs_and_beds_and_stones_stand_on_them() {
    let (world, scene) = streamed(World::builder(compile(TERRACES)).build().unwrap(), Cell::new(0, 0), 40);
    let (mut stones, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    for chunk in [(0, 0), (-1, 0), (0, -1), (-1, -1)].map(|(x, y)| world.chunk(Chunk::new(x, y)).unwrap()) {
        let (scenery, colliders) = (scene.of_chunk(chunk).unwrap(), scene.colliders(chunk).unwrap());
        for cell in square(chunk.chunk().origin().x.into(), chunk.chunk().origin().y.into(), 32).cells() {
            let terrain = world.tile(cell).unwrap().terrain();
            let height = colliders.ground.height_at([cell.x & 31, cell.y & 31].map(|at| at as f32));
            let expected =
                [("low", 0.0), ("high", 2.0), ("pond", -0.7)].into_iter().find(|own| own.0 == terrain).unwrap();
            assert!((height - expected.1).abs() < 0.002, "{cell}: {height}");
            seen.insert(terrain);
        }
        for stone in &scenery.instances {
            let [x, y, z] = stone.position;
            assert!((y - colliders.ground.height_at([x, z]).max(-0.2)).abs() < 0.002);
            let is_its_own =
                |solid: &Solid| matches!(solid, Solid::Capsule { foot, .. } if [foot[0], foot[2]] == [x, z]);
            assert!(colliders.solids.iter().any(is_its_own));
        }
        assert_eq!(
            scenery
                .water
                .primitives
                .iter()
                .flat_map(|own| &own.vertices)
                .find(|own| (own.position[1] + 0.2).abs() > 0.002),
            None
        );
        stones.extend(scenery.instances);
    }
    let distinct = |of: fn(&tileloom::Instance) -> f32| {
        std::collections::BTreeSet::from_iter(stones.iter().map(|own| of(own).to_bits())).len()
    };
    assert!(seen.len() == 3 && stones.len() > 20, "{seen:?} {}", stones.len());
    assert!(
        [distinct(|own| own.turn), distinct(|own| own.scale), distinct(|own| own.tint[1])]
            .iter()
            .all(|&count| count > stones.len() / 2)
    );
    assert_eq!(distinct(|own| own.model as f32), 4);
}

#[test]
fn a_ray_meets_the_land_where_its_height_says() {
    let (world, scene) = streamed(overworld_with("highlands", 2), Cell::new(0, 0), 64);
    for [x, z] in [[3.5, -7.25], [-40.0, 22.0], [5000.0, -9000.0]] {
        let target = [x, scene.height(&world, [x, z]), z];
        let found = scene.pick(&world, [x - 10.0, target[1] + 60.0, z + 5.0], [10.0, -60.0, -5.0]).unwrap();
        assert!((0..3).all(|axis| (found[axis] - target[axis]).abs() < 0.01), "{found:?} {target:?}");
    }
    assert_eq!(scene.pick(&world, [0.0, 3000.0, 0.0], [1.0, 0.1, 0.0]), None);
    assert_eq!(scene.pick(&world, [f64::NAN; 3], [0.0; 3]), None);
}

#[test]
fn a_prop_without_a_mesh_is_a_billboard_and_a_theme_swaps_and_recolours_meshes() {
    let pack = r##"
        themes = [
            { name = "day" },
            { name = "swapped", skins = [{ tiles.props = "post", mesh = { tree = {}, variants = 1 } }, { tiles.props = "stone", mesh = [] }] },
            { name = "red", skins = [{ palette = { "#4060c0" = "#c04040" } }] },
        ]
        [[layers]]
        name = "props"
        upright = true
        tiles = [{ name = "post", sprite = "#804020" }, { name = "stone", mesh = { rock.color = "#4060c0", variants = 1 } }]
    "##;
    let mut world = World::builder(compile(pack)).build().unwrap();
    let map = world.generate(square(0, 0, 8)).unwrap();
    let mut shown = |theme: &str| {
        world.set_theme(theme).unwrap();
        let scene = Scene::new(&world).unwrap();
        let describe = |own: tileloom::Instance| {
            let model = &scene.models()[own.model];
            let [red, _, blue] = model.levels().next().unwrap().primitives[0].vertices[0].color;
            (map.rules().tile_name(own.tile).to_owned(), (model.is_billboard(), red >= blue))
        };
        let all = std::collections::BTreeMap::from_iter(scene.of_map(&map).instances.into_iter().map(describe));
        (scene, Vec::from_iter(all.into_values()))
    };
    let (first, day) = shown("day");
    assert_eq!(day, [(true, true), (false, false)]);
    assert!(matches!(shown("swapped").1[..], [(false, _)]));
    assert_eq!(shown("red").1, [(true, true), (false, true)]);
    assert!(!first.is_for(&world));
}

#[test]
fn wrong_keys_and_meshes_are_named() {
    let tile = |keys: &str| format!("[[layers]]\nname = 'l'\ntiles = [{{ name = 't', {keys} }}]\n");
    for (pack, message) in [
        (tile("mesh = { file = 'a.glb', rock = {} }"), "this mesh cannot be used"),
        (tile("mesh = { rock = {}, variants = 17 }"), "variants cannot be 17"),
        (tile("mesh = { rock = {}, scale = nan }"), "scale cannot be NaN"),
        (tile("mesh = ['a.glb', 'b.glb'], lod = 'c.glb'"), "needs just one mesh"),
        (tile("weight = 1") + "[land]\nfield = 'hills'", "there is no field `hills`"),
        (tile("weight = 1") + "[land]\nheights = [[0, 5], [1, 2]]", "these heights cannot be used"),
        (tile("weight = 1") + "[land]\nheights = []", "these heights cannot be used"),
    ] {
        assert!(refusal(&pack).contains(message), "{}", refusal(&pack));
    }
    for (keys, message) in
        [("mesh = 'lost.glb'", "lost.glb"), ("mesh = { rock = {}, scale = 500 }", "cells from its origin")]
    {
        let error = Scene::new(&World::builder(compile(&tile(keys))).build().unwrap()).unwrap_err();
        assert!(format!("{error:?}").contains(message), "{error:?}");
    }
}

#[test]
fn every_built_in_pack_stands_up_in_every_theme() {
    for name in Pack::builtin_names().into_iter().chain(["overworld@1"]) {
        let mut world = World::builder(Pack::builtin(name).unwrap().compile().unwrap()).build().unwrap();
        let map = world.generate(square(-16, -16, 32)).unwrap();
        let themes = Vec::from_iter(world.rules().themes().map(str::to_owned));
        for theme in themes.iter().map(Some).chain(themes.is_empty().then_some(None)) {
            theme.into_iter().for_each(|theme| world.set_theme(theme).unwrap());
            let scene = Scene::new(&world).unwrap().with_ground_pixels(2);
            assert!(!scene.of_map(&map).instances.is_empty(), "{name}");
            let billboards =
                Vec::from_iter(scene.models().iter().filter(|own| own.is_billboard()).map(|own| own.name()));
            assert!(
                billboards.is_empty() || !["island", "overworld", "dungeon"].contains(&name),
                "{name} {theme:?}: {billboards:?}"
            );
        }
    }
}

#[test]
fn land_that_paint_moves_has_a_new_scene_revision() {
    let (mut world, scene) = streamed(overworld_with("highlands", 2), Cell::new(0, 0), 100);
    let states = |world: &World| {
        let state = |own: &tileloom::ChunkSnapshot| (own.chunk(), (own.scene_revision(), scene.colliders(own)));
        HashMap::<_, _>::from_iter((0..36).filter_map(|at| world.chunk(Chunk::new(at % 6 - 3, at / 6 - 3))).map(state))
    };
    let before = states(&world);
    world
        .paint(tileloom::Dab::new(
            Cell::new(0, -40),
            40,
            tileloom::Brush::Raise { field: "elevation".into(), by: -0.2 },
        ))
        .unwrap();
    world.settle().unwrap();
    let moved = Vec::from_iter(states(&world).into_iter().filter(|(chunk, own)| own.1 != before[chunk].1));
    assert!(!moved.is_empty() && moved.iter().all(|(chunk, own)| own.0 > before[chunk].0));
}
