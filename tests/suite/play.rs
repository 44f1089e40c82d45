//! Edits during play: tiles that are set, and pins that are queued.

use tileloom::{Brush, Cell, Dab, Edit, Event, Executor, Pin, World, WorldBuilder, WorldFile};

use crate::support::{changed, compile, eventually, gpu, is_streamed, meadow, name, obeys_links, small, square};

/// In `meadow`.
const WATER: usize = 3;
const PROPS: usize = 4;

fn on_each_solver() -> impl Iterator<Item = WorldBuilder> {
    [small(&meadow())].into_iter().chain(gpu().map(|gpu| small(&meadow()).gpu(gpu)))
}

fn prop(world: &World, cell: Cell) -> &str {
    world.tile(cell).unwrap().names().nth(PROPS).unwrap()
}

fn reopened(world: &World) -> World {
    let file = WorldFile::parse(WorldFile::to_text(world, None).unwrap()).unwrap();
    file.builder(world.rules().clone()).unwrap().pool_chunks(64).build().unwrap()
}

#[test]
fn a_set_tile_changes_only_itself_and_outlasts_everything() {
    for builder in on_each_solver() {
        let (mut world, region, cell) = (builder.build().unwrap(), square(-32, -32, 64), Cell::new(5, -3));
        let before = world.generate(region).unwrap();
        let focus = world.add_focus(Cell::new(0, 0), 32);
        world.settle().unwrap();
        let blocks = world.stats().blocks;
        world.set(cell, "rock_1").unwrap();
        // Half a tree breaks the rules.
        world.set(cell, "big_tree_1_br").unwrap();
        assert_eq!(prop(&world, cell), "big_tree_1_br");
        assert_eq!(world.update().unwrap(), [Event::Changed(cell.chunk()); 2]);
        assert!(world.stats().blocks == blocks && world.set_tiles().count() == 1);
        let after = world.generate(region).unwrap();
        assert!(changed(&before, &after) == [cell] && is_streamed(&world, &after) && !obeys_links(&after));
        assert!(reopened(&world).generate(region).unwrap() == after);

        world.pin(cell + Cell::new(1, 0), "water").unwrap();
        assert_eq!(prop(&world, cell), "big_tree_1_br");
        world.paint(Dab::new(cell, 9, Brush::Biome("desert".into()))).unwrap();
        // This chunk is outdated, and must still be solved again.
        world.set(Cell::new(1, -1), "plant_2").unwrap();
        for centre in [Cell::new(0, 0), Cell::new(9000, 0), Cell::new(0, 0)] {
            world.move_focus(focus, centre);
            world.settle().unwrap();
            let fresh = reopened(&world).generate(region).unwrap();
            assert!(centre.x > 0 || is_streamed(&world, &fresh) && prop(&world, cell) == "big_tree_1_br");
        }
        for _ in 0..4 {
            world.undo().unwrap();
        }
        world.settle().unwrap();
        assert_eq!(prop(&world, cell), "rock_1");
        assert!(world.unset(cell) && !world.unset(cell) && is_streamed(&world, &before));
    }
}

#[test]
fn a_tile_may_be_set_while_its_chunk_is_solved_or_only_drawn() {
    for builder in on_each_solver() {
        let mut world = builder.build().unwrap();
        let cells = [Cell::new(1, 1), Cell::new(-2, 4), Cell::new(7, -9)];
        let view = world.add_view();
        view.place(Cell::new(0, 0), [16; 2]);
        world.set(cells[0], "rock_2").unwrap();
        world.update().unwrap();
        world.set(cells[1], "rock_2").unwrap();
        world.settle().unwrap();
        world.set(cells[2], "rock_2").unwrap();
        assert_eq!(cells.map(|cell| prop(&world, cell)), ["rock_2"; 3]);
    }
}

#[test]
fn a_set_tile_that_the_pack_lacks_is_kept_as_a_misfit() {
    let lost = Pin::new(Cell::new(0, 0), "props", "unicorn");
    let mut world = small(&meadow()).set_tiles([lost.clone()]).build().unwrap();
    assert!(
        world.generate(square(0, 0, 4)).unwrap()
            == small(&meadow()).build().unwrap().generate(square(0, 0, 4)).unwrap()
    );
    assert_eq!(Vec::from_iter(reopened(&world).misfits().into_iter().map(|own| own.edit)), [Edit::Set(lost)]);
    assert!(world.set(Cell::new(0, 0), "unicorn").is_err() && world.set(Cell::new(i32::MAX, 0), "rock_1").is_err());

    let line = "{ at = [0, 0], layer = \"props\", tile = \"unicorn\" },";
    let text = WorldFile::to_text(&world, None).unwrap().replace(line, &line.repeat(2));
    assert!(WorldFile::parse(text).unwrap_err().to_string().contains("two set tiles at 0,0"));
}

#[test]
fn queued_pins_give_the_world_of_direct_ones() {
    let (region, cells) = (square(-32, -32, 64), Vec::from_iter((0..20).map(|at| Cell::new(at % 5 - 2, at / 5 - 2))));
    let edit = |world: &mut World| {
        world.pin(Cell::new(20, 20), "water").unwrap();
        world.set(Cell::new(3, 3), "rock_1").unwrap();
    };
    let mut direct = small(&meadow()).build().unwrap();
    cells.iter().for_each(|&cell| direct.pin(cell, "water").unwrap());
    edit(&mut direct);
    let expected = direct.generate(region).unwrap();
    for builder in on_each_solver().chain([small(&meadow()).executor(Executor::inline(4))]) {
        let mut world = builder.build().unwrap();
        world.add_focus(Cell::new(0, 0), 32);
        world.settle().unwrap();
        cells.iter().for_each(|&cell| world.queue_pin(cell, "water").unwrap());
        assert!(world.edition() > 0 && !world.is_settled() && world.pins().count() == 0);
        world.update().unwrap();
        // These overtake the pins that are being tried.
        edit(&mut world);
        assert!(reopened(&world).generate(region).unwrap() == expected);
        eventually("the queue to empty", || world.update().ok().filter(|_| world.is_settled()));
        assert!(
            is_streamed(&world, &expected) && world.pins().eq(direct.pins()) && world.take_refused_pins().is_empty()
        );
        world.undo().unwrap();
        assert_eq!(world.pins_at(cells[19]).count(), 0);

        world.queue_pin(Cell::new(-20, 20), "water").unwrap();
        assert_eq!(name(&world.generate(region).unwrap(), WATER, Cell::new(-20, 20)), Some("water"));
    }
}

#[test]
fn a_queued_pin_that_conflicts_is_refused_and_the_rest_go_on() {
    let rules = compile(
        "[[layers]]\nname = 'ground'\nterrains = [{ name = 'land' }, { name = 'sea', borders = [{ on = 'land' }] }]",
    );
    let mut world = small(&rules).build().unwrap();
    for (x, tile) in [(0, "sea"), (1, "land"), (5, "land")] {
        world.queue_pin(Cell::new(x, 0), tile).unwrap();
    }
    assert!(world.queue_pin(Cell::new(0, 0), "lava").is_err() && world.queued_pins().len() == 3);
    world.settle().unwrap();
    assert_eq!(Vec::from_iter(world.pins().map(|pin| pin.cell.x)), [0, 5]);
    assert_eq!(Vec::from_iter(world.take_refused_pins().iter().map(|own| own.cell())), [Some(Cell::new(1, 0))]);
    assert!(world.take_refused_pins().is_empty());
}
