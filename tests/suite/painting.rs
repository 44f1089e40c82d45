//! The brush and height maps.
//!
//! A painted world is legal and the same on both solvers. Chunks change in place, and height maps blend in.

use tileloom::{Brush, Cell, Dab, Event, Executor, Heightmap, Region, Route, RouteKind, World};

use crate::support::{changed, is_streamed, meadow, obeys_links, on_both_solvers, overworld, small, square};

fn biome(x: i32, radius: u32, name: &str) -> Dab {
    Dab::new(Cell::new(x, 0), radius, Brush::Biome(name.to_owned()))
}

fn raise(x: i32, radius: u32, by: f64) -> Dab {
    Dab::new(Cell::new(x, 0), radius, Brush::Raise { field: "elevation".to_owned(), by })
}

/// Black on the left, and white on the right.
fn cliff() -> Heightmap {
    Heightmap::new(20, &Vec::from_iter((0..400).map(|pixel| if pixel % 20 < 10 { 0 } else { u16::MAX }))).unwrap()
}

fn elevation(world: &World, x: i32) -> f64 {
    world.field("elevation", Cell::new(x, 0)).unwrap()
}

#[test]
fn a_painted_world_is_legal_and_the_same_on_both_solvers() {
    let dabs = [raise(-70, 40, 0.7), biome(60, 30, "desert"), biome(75, 12, "grassland"), biome(0, 9, "jungle")];
    let builder = || small(&overworld()).dabs(dabs.clone()).heightmap(cliff().placed(Cell::new(0, 20), 2.0).unwrap());
    let map = on_both_solvers(builder, Region::new(-96, -20, 200, 60).unwrap());
    let biome = |x, y| map.tile(Cell::new(x, y)).unwrap().biome().unwrap();
    assert_eq!(
        [biome(50, 0), biome(75, 0), biome(0, 0), biome(-10, 25), biome(10, 25)],
        ["desert", "grassland", "jungle", "deep_ocean", "snow"]
    );
    assert!(obeys_links(&map));
}

#[test]
fn the_world_regenerates_in_place_under_the_brush_and_undo_is_exact() {
    let (mut world, region) = (small(&meadow()).build().unwrap(), square(-60, -60, 120));
    world.add_focus(Cell::default(), 60);
    world.settle().unwrap();
    let (before, heights) = (world.generate(region).unwrap(), [0, 16, 32].map(|x| elevation(&world, x)));
    world.paint(raise(0, 32, -1.0)).unwrap();
    assert_eq!([0, 16, 32].map(|x| elevation(&world, x)), [heights[0] - 1.0, heights[1] - 0.5625, heights[2]]);
    assert!(!world.is_settled() && is_streamed(&world, &before));
    let events = world.settle().unwrap();
    assert!(!events.is_empty() && events.iter().all(|event| matches!(event, Event::Changed(_))), "{events:?}");
    let after = small(&meadow()).dabs([raise(0, 32, -1.0)]).build().unwrap().generate(region).unwrap();
    assert!(is_streamed(&world, &after) && changed(&before, &after).len() > 500);
    assert_eq!(world.tile(Cell::default()).unwrap().terrain(), "water");
    for (step, map) in [(World::undo as fn(&mut World) -> _, &before), (World::redo, &after)] {
        assert!(step(&mut world).unwrap());
        world.settle().unwrap();
        assert!(is_streamed(&world, map));
    }
}

#[test]
fn paint_solves_only_what_it_reaches() {
    let region = square(-320, -320, 640);
    for builder in [World::builder(meadow()).executor(Executor::inline(16)), World::builder(overworld())] {
        let mut world = builder.build().unwrap();
        world.add_focus(Cell::default(), 320);
        world.settle().unwrap();
        let revisions = |world: &World| Vec::from_iter(world.chunks().map(|own| own.revision()));
        let (resident, before) = (world.chunks().len(), world.stats().chunks);
        world.paint(biome(90_000, 20, "desert")).unwrap();
        assert!(world.settle().unwrap().is_empty());
        assert!(world.stats().chunks == before && revisions(&world).iter().all(|&revision| revision == 0));

        world.paint(biome(100, 10, "desert")).unwrap();
        assert!(!world.settle().unwrap().is_empty());
        let solved = (world.stats().chunks - before) as usize;
        assert!(solved < resident / 4, "{solved} of {resident}");
        let whole = world.generate(region).unwrap();
        assert!(is_streamed(&world, &whole));
    }
}

#[test]
fn paint_routes_and_pins_at_any_moment_give_the_world_that_is_solved_whole() {
    let region = square(-192, -192, 384);
    for seed in 0..3_i32 {
        let mut world = World::builder(overworld()).seed(seed as u64).executor(Executor::inline(12)).build().unwrap();
        let focus = world.add_focus(Cell::default(), 192);
        world.settle().unwrap();
        for step in 0..14 {
            let dice = |salt: i32, sides: i32| {
                (seed * 7919 + step * 104_729 + salt).wrapping_mul(salt * 31 + 40_503) / 7 % sides
            };
            let at = Cell::new(dice(1, 500) % 250, dice(2, 500) % 250);
            match (step + seed) % 7 {
                0 | 1 => world.paint(Dab::new(at, 40, raise(0, 1, [-0.5, 0.4][step as usize % 2]).brush)).unwrap(),
                2 => world.add_route(Route::new(at, Cell::new(-150, 100), RouteKind::Road)).unwrap(),
                3 => _ = world.undo().unwrap(),
                4 => world.paint(Dab::new(at, 12, Brush::Biome("desert".into()))).unwrap(),
                5 => _ = world.pin(at, "water"),
                _ => world.move_focus(focus, Cell::new(dice(3, 90), 0)),
            }
            (0..dice(4, 4).abs()).for_each(|_| drop(world.update().unwrap()));
            if step % 7 == 6 {
                world.move_focus(focus, Cell::default());
                world.settle().unwrap();
                let whole = world.generate(region).unwrap();
                assert!(is_streamed(&world, &whole), "seed {seed}, step {step}");
            }
        }
    }
}

#[test]
fn a_height_map_replaces_the_elevation_and_blends_into_the_world() {
    let mut world = small(&overworld()).build().unwrap();
    let own = Vec::from_iter((0..130).map(|x| elevation(&world, x)));
    world.set_heightmap(Some(cliff())).unwrap();
    assert_eq!([-40, -8, 8, 40].map(|x| elevation(&world, x)), [-1.0, -1.0, 1.0, 1.0]);
    assert!((40..129).all(|x| (elevation(&world, x + 1) - elevation(&world, x)).abs() < 0.06));
    assert!((104..130).all(|x| elevation(&world, x) == own[x as usize]));
    assert!(world.undo().unwrap() && elevation(&world, 8) == own[8]);
}

#[test]
fn bad_paint_is_refused_and_paint_that_no_longer_fits_is_kept() {
    let mut world = small(&overworld()).build().unwrap();
    for (dab, message) in [
        (biome(0, 9, "desrt"), "did you mean `desert`?"),
        (biome(0, 0, "desert"), "its radius is 0"),
        (biome(i32::MAX, 9, "desert"), "outside the world"),
        (raise(0, u32::MAX, 0.1), "the limit is 1 to 2048"),
        (raise(0, 9, f64::NAN), "it raises by NaN"),
    ] {
        let error = world.paint(dab).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(
        Heightmap::new(0, &[]).is_err()
            && Heightmap::new(2, &[0; 3]).is_err()
            && cliff().placed(Cell::default(), 0.0).is_err()
    );
    world.paint(biome(0, 9, "desert")).unwrap();
    world.set_heightmap(Some(cliff())).unwrap();
    for (preset, misfits) in [("plain", 2), ("swamp", 0)] {
        world.set_preset(preset).unwrap();
        assert_eq!((world.misfits().len(), world.dabs().len()), (misfits, 1));
    }
    assert_eq!(world.generate(square(0, 0, 1)).unwrap().tile(Cell::default()).unwrap().biome(), Some("desert"));
}
