//! Chunks spawn and despawn around foci, within a fixed pool.

use std::collections::BTreeSet;

use tileloom::{Cell, Chunk, Event, Region, World, WorldBuilder, WorldError};

use crate::support::{gpu, meadow, small, square};

fn on_each_solver(test: impl Fn(WorldBuilder)) {
    test(small(&meadow()));
    gpu().into_iter().for_each(|gpu| test(small(&meadow()).gpu(gpu)));
}

/// Follows events as a game would, and checks that they make sense.
fn apply(resident: &mut BTreeSet<Chunk>, events: Vec<Event>) {
    for event in events {
        match event {
            Event::Ready(chunk) => assert!(resident.insert(chunk), "{chunk:?} spawned twice"),
            Event::Dropped(chunk) => assert!(resident.remove(&chunk), "{chunk:?} was never there"),
            _ => {}
        }
    }
}

fn assert_streamed_as_generated(world: &World, region: Region) {
    let mut fresh = small(world.rules()).seed(world.seed().clone()).preset(world.preset()).build().unwrap();
    let map = fresh.generate(region).unwrap();
    assert!(region.cells().all(|cell| world.tile(cell).unwrap().tiles().eq(map.tile(cell).unwrap().tiles())));
}

#[test]
fn a_flight_stays_in_its_pool_and_finds_the_same_tiles_on_return() {
    on_each_solver(|builder| {
        let (mut world, mut resident) = (builder.pool_chunks(20).build().unwrap(), BTreeSet::new());
        let focus = world.add_focus(Cell::new(0, 0), 40);
        for step in (0..30).chain((0..30).rev()) {
            world.move_focus(focus, Cell::new(step * -25, step * 9));
            apply(&mut resident, if step % 4 == 0 { world.settle() } else { world.update() }.unwrap());
            assert!(resident.len() <= 20 && resident.len() == world.stats().resident_chunks);
        }
        assert!(world.stats().chunks > 100 && world.tile(Cell::new(-700, 250)).is_none());
        assert_streamed_as_generated(&world, square(-40, -40, 81));
        world.remove_focus(focus);
        apply(&mut resident, world.settle().unwrap());
        assert!(resident.is_empty());
    });
}

#[test]
fn update_returns_before_the_work_that_it_starts_and_loads_the_nearest_first() {
    on_each_solver(|builder| {
        let mut world = builder.build().unwrap();
        world.add_focus(Cell::new(16, 16), 100);
        assert_eq!(world.update().unwrap(), []);
        let first = std::iter::repeat_with(|| world.update().unwrap()).flatten().next();
        assert_eq!(first, Some(Event::Ready(Chunk::new(0, 0))));
    });
}

#[test]
fn a_switch_in_mid_batch_never_shows_the_old_world() {
    on_each_solver(|builder| {
        let (mut world, mut resident) = (builder.build().unwrap(), BTreeSet::new());
        let focus = world.add_focus(Cell::new(0, 0), 30);
        apply(&mut resident, world.settle().unwrap());
        world.move_focus(focus, Cell::new(40, 0));
        apply(&mut resident, world.update().unwrap());
        world.set_preset("swamp").unwrap();
        assert!(world.tile(Cell::new(20, 0)).is_none());
        apply(&mut resident, world.update().unwrap());
        world.set_seed("another");
        world.generate(square(500, 500, 8)).unwrap();
        apply(&mut resident, world.settle().unwrap());
        assert_streamed_as_generated(&world, square(10, -30, 61));
    });
}

#[test]
fn pacing_across_a_border_costs_nothing() {
    let mut world = small(&meadow()).build().unwrap();
    let focus = world.add_focus(Cell::new(0, 0), 20);
    let mut visit = |x| {
        world.move_focus(focus, Cell::new(x, 0));
        world.settle().unwrap().len()
    };
    assert_eq!([0, 30, 0, 30].map(&mut visit), [4, 2, 0, 0]);
}

#[test]
fn foci_share_a_pool_that_is_too_small_and_keep_their_nearest() {
    let mut world = small(&meadow()).pool_chunks(2).build().unwrap();
    let players = [Cell::new(16, 16), Cell::new(i32::MIN, i32::MAX), Cell::new(5008, -5008)];
    players.into_iter().for_each(|player| _ = world.add_focus(player, u32::MAX));
    world.settle().unwrap();
    assert_eq!(players.map(|player| world.tile(player).is_some()), [true, false, true]);
}

#[test]
fn requests_that_cannot_be_met_say_why() {
    let mut world = small(&meadow()).build().unwrap();
    let mut said = |start, end| world.generate(Cell::new(start, start)..Cell::new(end, end)).unwrap_err().to_string();
    assert!(said(2_000_000_000, 2_000_000_010).contains("outside the world, whose limit is ±1073741824"));
    assert!(said(5, 5).contains("at least 1"));
    assert!(said(0, 1_000_000).contains("limit of"));
    assert!(world.set_preset("lake").unwrap_err().to_string().contains("did you mean `lakes`?"));
    assert!(matches!(small(&meadow()).threads(0).build(), Err(WorldError::OutOfRange { option: "threads", .. })));
}

#[test]
fn a_world_that_was_interrupted_in_a_batch_goes_on_with_the_right_tiles() {
    use std::sync::atomic::{AtomicBool, Ordering};
    let region = square(-100, -100, 320);
    let expected = small(&meadow()).build().unwrap().generate(region).unwrap();
    on_each_solver(|builder| {
        let flag = std::sync::Arc::new(AtomicBool::new(false));
        let mut world = builder.batch_blocks(16).interrupt(flag.clone()).build().unwrap();
        let stopped = world.generate_with_progress(region, |_| flag.store(true, Ordering::Relaxed));
        assert!(matches!(stopped, Err(WorldError::Interrupted)));
        flag.store(false, Ordering::Relaxed);
        assert!(world.generate(region).unwrap() == expected);
    });
}
