//! The promise, on random rulesets: legal seams, any order, and the same bytes from both solvers.
//!
//! They cover all three grids, up to 16 layers and 1,024 tiles. Threads, batches and eviction change nothing.

use proptest::prelude::*;
use tileloom::{Cell, Generator, Gpu, Level, Region, Route, RouteKind, Rules, Stats};

use crate::random_rules::{Ruleset, SHAPES, SOLVERS, Shape, Tile, check, places, rulesets};
use crate::support::{compile, compile_for, gpu, name, obeys_links, on_both_solvers, overworld, small, square};

/// Six sides over many sockets leave hardly a legal map, and such a set takes seconds to give up on.
fn any_ruleset(shape: Shape) -> impl Strategy<Value = Ruleset> {
    let sockets = |most| if shape == Shape::Square { most } else { 2 };
    prop_oneof![rulesets(1..5, 3..10, 2), rulesets(1..3, 12..30, sockets(3)), rulesets(1..2, 100..200, sockets(4))]
        .prop_map(move |ruleset| Ruleset { shape, ..ruleset })
}

#[test]
fn every_seam_is_legal_on_every_grid_even_where_blocks_fall_back() {
    SHAPES.into_iter().for_each(every_seam_is_legal);
}

fn every_seam_is_legal(shape: Shape) {
    let (solved, fell_back, lively) = Default::default();
    let add = |total: &std::cell::Cell<u64>, more| total.set(total.get() + more);
    check(40, (any_ruleset(shape), any::<u64>(), places()), |(ruleset, seed, (x, y))| {
        let mut world = small(&compile(&ruleset.manifest())).seed(seed).build().unwrap();
        let map = world.generate(square(x, y, 72)).unwrap();
        assert_eq!(ruleset.faults(&map), []);
        add(&fell_back, world.stats().fallback_blocks);
        add(&solved, world.stats().blocks - world.stats().fallback_blocks);
        add(
            &lively,
            map.region().cells().any(|cell| name(&map, 0, cell) != name(&map, 0, map.region().first())).into(),
        );
    });
    assert!(
        solved.get() > 500 && fell_back.get() > 50 && lively.get() > 20,
        "too tame on {shape:?}: {solved:?} {fell_back:?} {lively:?}"
    );
}

#[test]
fn the_checker_sees_a_broken_rule() {
    let tile = |sides| Tile { sides, weight: 1, up: 0, down: None, factor: 1 };
    let mut ruleset = Ruleset { layers: vec![vec![tile([0; 4]); 2]], solver: "", shape: Shape::Square };
    let map = small(&compile(&ruleset.manifest())).build().unwrap().generate(square(0, 0, 8)).unwrap();
    assert_eq!(ruleset.faults(&map), []);
    ruleset.layers[0][1] = tile([0, 1, 0, 0]);
    assert_ne!(ruleset.faults(&map), []);
}

#[test]
fn order_threads_and_batches_change_nothing_on_any_grid() {
    SHAPES.into_iter().for_each(order_threads_and_batches_change_nothing);
}

fn order_threads_and_batches_change_nothing(shape: Shape) {
    let order = Just((0..9_i64).collect::<Vec<_>>()).prop_shuffle();
    check(
        5,
        (any_ruleset(shape), any::<u64>(), places(), order, 1..9_usize),
        |(ruleset, seed, (x, y), order, batch)| {
            let rules = compile(&ruleset.manifest());
            let whole = small(&rules).seed(seed).threads(3).build().unwrap().generate(square(x, y, 75)).unwrap();
            let mut world = small(&rules).seed(seed).threads(1).batch_blocks(batch).build().unwrap();
            for part in order.into_iter().map(|index| square(x + index % 3 * 25, y + index / 3 * 25, 25)) {
                let map = world.generate(part).unwrap();
                assert!(part.cells().all(|cell| map.tile(cell).unwrap().tiles().eq(whole.tile(cell).unwrap().tiles())));
            }
        },
    );
}

fn evicted_blocks_come_back_the_same(gpu: Option<Gpu>, cases: u32) {
    check(cases, (rulesets(1..2, 8..14, 2), any::<u64>()), |(ruleset, seed)| {
        let rules = compile(&Ruleset { solver: "ladder = [\"lattice\"]\nrounds = 18", ..ruleset }.manifest());
        let builder = small(&rules).seed(seed);
        let mut world = if let Some(gpu) = &gpu { builder.gpu(gpu.clone()) } else { builder }.build().unwrap();
        let first = world.generate(square(-20, -20, 60)).unwrap();
        let needed = world.stats().blocks;
        // More blocks than the cache holds.
        world.generate(Region::new(1000, 0, 32 * 450, 1).unwrap()).unwrap();
        let before = world.stats().blocks;
        assert!(world.generate(square(-20, -20, 60)).unwrap() == first);
        assert_eq!(world.stats().blocks - before, needed, "every block should have been evicted");
    });
}

#[test]
fn eviction_changes_nothing_on_the_cpu() {
    evicted_blocks_come_back_the_same(None, 3);
}

#[test]
fn eviction_changes_nothing_on_the_gpu() {
    gpu().into_iter().for_each(|gpu| evicted_blocks_come_back_the_same(Some(gpu), 1));
}

/// Returns the GPU's counters.
fn assert_solvers_agree(gpu: &Gpu, ruleset: &Ruleset, seed: u64, region: Region) -> Stats {
    assert_solvers_agree_on(gpu, ruleset, &compile(&ruleset.manifest()), seed, region)
}

fn assert_solvers_agree_on(gpu: &Gpu, ruleset: &Ruleset, rules: &Rules, seed: u64, region: Region) -> Stats {
    let [mut on_cpu, mut on_gpu] =
        [small(rules), small(rules).gpu(gpu.clone())].map(|builder| builder.seed(seed).build().unwrap());
    let map = on_gpu.generate(region).unwrap();
    assert_eq!(ruleset.faults(&map), []);
    assert!(map == on_cpu.generate(region).unwrap(), "the solvers disagree");
    assert_eq!(on_cpu.stats().fallback_blocks, on_gpu.stats().fallback_blocks);
    on_gpu.stats()
}

#[test]
fn the_solvers_agree_on_small_rulesets_with_every_ladder() {
    let Some(gpu) = gpu() else { return };
    let case = std::cell::Cell::new(0);
    check(
        10,
        (prop_oneof![rulesets(1..5, 4..10, 2), rulesets(1..3, 14..30, 3)], any::<u64>(), places()),
        |(ruleset, seed, (x, y))| {
            let solver = SOLVERS[case.replace(case.get() + 1) % SOLVERS.len()];
            assert_solvers_agree(&gpu, &Ruleset { solver, ..ruleset }, seed, square(x, y, 40));
        },
    );
}

#[test]
fn the_solvers_agree_on_hexes_and_triangles() {
    let Some(gpu) = gpu() else { return };
    for shape in SHAPES.into_iter().skip(1) {
        check(3, (rulesets(1..3, 14..30, 2), any::<u64>(), places()), |(ruleset, seed, (x, y))| {
            assert_solvers_agree(&gpu, &Ruleset { solver: SOLVERS[0], shape, ..ruleset }, seed, square(x, y, 40));
        });
    }
}

/// The rulesets have weights of 0. The first ladder is fitted, with its starts.
const GROWING: [&str; 2] = ["rounds = 300", "ladder = [\"grow\", \"scatter\", \"grow\"]\nrounds = 200"];

#[test]
fn generator_2_keeps_the_laws_on_every_grid() {
    for (shape, solver) in SHAPES.into_iter().flat_map(|shape| GROWING.map(|solver| (shape, solver))) {
        let is_first = std::cell::Cell::new(true);
        check(3, (rulesets(1..3, 10..30, 2), any::<u64>(), places()), |(ruleset, seed, (x, y))| {
            let ruleset = Ruleset { solver, shape, ..ruleset };
            let rules = compile_for(Generator::V2, &ruleset.manifest());
            let whole = small(&rules).seed(seed).build().unwrap().generate(square(x, y, 72)).unwrap();
            assert_eq!(ruleset.faults(&whole), []);
            let part = square(x + 40, y + 9, 25);
            let alone = small(&rules).seed(seed).threads(1).batch_blocks(3).build().unwrap().generate(part).unwrap();
            assert!(part.cells().all(|cell| alone.tile(cell).unwrap().tiles().eq(whole.tile(cell).unwrap().tiles())));
            if let Some(gpu) = gpu().filter(|_| is_first.replace(false)) {
                assert_solvers_agree_on(&gpu, &ruleset, &rules, seed, square(x, y, 33));
            }
        });
    }
}

#[test]
fn the_solvers_grow_alike_past_64_tiles_and_across_pauses() {
    let Some(gpu) = gpu() else { return };
    check(1, (rulesets(1..2, 110..160, 3), any::<u64>()), |(ruleset, seed)| {
        let ruleset = Ruleset { solver: GROWING[1], ..ruleset };
        let rules = compile_for(Generator::V2, &ruleset.manifest());
        let stats = assert_solvers_agree_on(&gpu, &ruleset, &rules, seed, square(32, 32, 1));
        assert!(stats.dispatches > 20 && stats.fallback_blocks < stats.blocks, "{stats:?}");
    });
}

#[test]
fn the_solvers_agree_past_64_tiles_and_across_pauses() {
    let Some(gpu) = gpu() else { return };
    check(3, (rulesets(1..3, 110..160, 4), any::<u64>()), |(ruleset, seed)| {
        // A chunk of the last pass needs the fewest blocks.
        let stats = assert_solvers_agree(&gpu, &Ruleset { solver: SOLVERS[3], ..ruleset }, seed, square(32, 32, 1));
        assert!(stats.dispatches > 20, "these blocks should outlast a dispatch: {stats:?}");
    });
}

#[test]
fn the_solvers_agree_at_the_limit_of_16_layers() {
    let Some(gpu) = gpu() else { return };
    check(1, rulesets(16..17, 5..7, 2), |ruleset| {
        assert_solvers_agree(&gpu, &Ruleset { solver: SOLVERS[1], ..ruleset }, 1, square(32, 32, 1));
    });
}

#[test]
fn the_solvers_agree_at_the_limit_of_1024_tiles() {
    let Some(gpu) = gpu() else { return };
    // Every way to put 8 sockets on the east and west, and 4 on the north and south.
    let tile = |n: u16| {
        let sides = [n & 3, n >> 2 & 7, n >> 5 & 3, n >> 7].map(|socket| socket as u8);
        Tile { sides, weight: 1 + (n % 5) as u8, up: 0, down: None, factor: 1 }
    };
    let ruleset =
        Ruleset { layers: vec![(0..1024).map(tile).collect()], solver: "ladder = [\"lattice\"]", shape: Shape::Square };
    assert_eq!(assert_solvers_agree(&gpu, &ruleset, 1, square(32, 32, 1)).fallback_blocks, 0);
}

#[test]
fn a_forced_fallback_keeps_the_background_in_phase_across_the_origin() {
    let tile = |(x, y): (usize, usize)| {
        format!(
            "{{ name = \"{x}{y}\", west = \"{x}{y}\", east = \"{}{y}\", north = \"{x}{y}\", south = \"{x}{}\" }}",
            (x + 1) % 3,
            (y + 1) % 2
        )
    };
    let tiles: Vec<_> = (0..6).map(|n| tile((n % 3, n / 3))).collect();
    let background = "background.only = [[\"00\", \"10\", \"20\"], [\"01\", \"11\", \"21\"]]";
    let rules = compile(&format!(
        "[solver]\nrounds = 0\n{background}\n[[layers]]\nname = \"only\"\ntiles = [{}]",
        tiles.join(", ")
    ));
    for builder in [Some(small(&rules)), gpu().map(|gpu| small(&rules).gpu(gpu))].into_iter().flatten() {
        let mut world = builder.build().unwrap();
        for region in [square(-50, -50, 100), square(-1_000_000_000, 1_000_000_000, 40)] {
            let map = world.generate(region).unwrap();
            let expected = |Cell { x, y }| format!("{}{}", x.rem_euclid(3), y.rem_euclid(2));
            assert!(region.cells().all(|cell| name(&map, 0, cell).unwrap() == expected(cell)));
        }
        assert_eq!(world.stats().fallback_blocks, world.stats().blocks);
    }
}

#[test]
fn prefabs_paths_routes_and_edges_keep_the_laws_on_every_grid() {
    for (seed, grid) in (3_u64..).zip(crate::land::GRIDS) {
        let rules = compile(&crate::land::manifest(grid));
        let (level, region) = (Level::new(square(-90, -90, 180), "sea"), square(-96, -70, 140));
        let routes = [
            Route::new(Cell::new(-60, -30), Cell::new(30, 40), RouteKind::Road),
            Route::new(Cell::new(20, -50), Cell::new(-95, 30), RouteKind::River),
            Route::new(Cell::new(-40, 50), Cell::new(10, -10), RouteKind::River).made_of("sea"),
        ];
        let builder = || small(&rules).seed(seed).level(level.clone()).routes(routes.clone());
        let whole = on_both_solvers(builder, region);
        let holds =
            |name: &str| region.cells().any(|cell| whole.tile(cell).unwrap().names().any(|own| own.starts_with(name)));
        assert!(
            obeys_links(&whole) && ["house", "tent", "road", "river", "sea", "tree"].into_iter().all(holds),
            "{grid}"
        );
        let mut world = builder().threads(1).batch_blocks(3).build().unwrap();
        for part in [15, 2, 9, 0, 6, 12, 5].map(|index| square(-96 + index % 4 * 35, -70 + index / 4 * 35, 35)) {
            let map = world.generate(part).unwrap();
            assert!(
                part.cells().all(|cell| map.tile(cell).unwrap().tiles().eq(whole.tile(cell).unwrap().tiles())),
                "{grid}"
            );
        }
        assert_eq!(world.stats().fallback_blocks, 0, "{grid}");
    }
}

#[test]
fn a_device_ends_a_batch_early_that_is_full_of_fixed_tiles() {
    let level = Level::new(square(0, 0, 20), "water");
    on_both_solvers(|| small(&overworld()).batch_blocks(200).level(level.clone()), square(0, 0, 400));
}
