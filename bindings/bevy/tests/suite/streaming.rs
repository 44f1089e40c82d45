//! Foci, chunks, edits and collision, with nothing drawn.

use bevy::prelude::*;
use bevy_tileloom::tileloom::{Brush, Cell, Chunk, Dab, Half, Region, WORLD_LIMIT};
use bevy_tileloom::{ChunkMessage, Focus, Solids, TileChunk, TileloomError, WorldSource};

use crate::support::{GRIDS, Game, MEADOW, towers};

fn settled(source: WorldSource, cell: Cell, radius: u32) -> (Game, Entity) {
    let mut game = Game::headless();
    game.open(source);
    let focus = game.focus(cell, radius);
    game.settle();
    (game, focus)
}

fn is_covered(game: &Game, cell: Cell) -> bool {
    game.at::<Solids>(cell).iter().any(|solid| solid.cells.contains(cell))
}

#[test]
fn chunks_spawn_and_despawn_with_their_foci() {
    let (mut game, first) = settled(WorldSource::rules(MEADOW.clone()), Cell::new(0, 0), 8);
    assert_eq!(game.chunks(), [[-1, -1], [-1, 0], [0, -1], [0, 0]]);
    assert_eq!(game.at::<GlobalTransform>(Cell::new(-1, -1)).translation(), Vec3::new(-2048.0, 2048.0, 0.0));

    let chunk = game.tiles().chunk_entity(Chunk::new(0, 0)).unwrap();
    let child = game.world_mut().spawn(ChildOf(chunk)).id();
    let second = game.focus(Cell::new(-3000, 16), 1);
    game.move_to(first, Cell::new(1000, 1000));
    game.world_mut().entity_mut(first).insert(Focus::Radius(0));
    game.settle();
    assert_eq!(game.chunks(), [[-94, 0], [31, 31]]);
    assert!(game.world().get_entity(child).is_err());
    assert!(game.chunk_messages.contains(&ChunkMessage::Despawned(Chunk::new(0, 0), chunk)));

    game.world_mut().despawn(first);
    game.world_mut().entity_mut(second).remove::<Focus>();
    game.settle();
    assert!(game.chunks().is_empty());
    let spawned = game.chunk_messages.iter().filter(|message| matches!(message, ChunkMessage::Spawned(..))).count();
    assert_eq!((spawned, game.chunk_messages.len()), (6, 12));
}

#[test]
fn a_focus_that_is_huge_or_nowhere_stays_within_the_pool_and_the_world() {
    let source = WorldSource::rules(towers(GRIDS[4])).configure(|world| world.pool_chunks(6));
    let (mut game, focus) = settled(source, Cell::default(), u32::MAX);
    for x in [0.0, f32::MAX, f32::NEG_INFINITY, f32::NAN] {
        game.world_mut().entity_mut(focus).insert(Transform::from_xyz(x, x, 0.0));
        game.settle();
        assert_eq!(game.chunks().len(), 6, "{x}");
        assert!(game.chunks().as_flattened().iter().all(|chunks| chunks.abs() <= WORLD_LIMIT / 32));
    }
    assert!(game.errors.is_empty());
}

#[test]
fn set_tiles_change_their_chunk_and_its_solids_once_in_the_next_frame() {
    let (mut game, _) = settled(WorldSource::rules(towers(GRIDS[0])), Cell::new(0, 0), 8);
    let row = Region::new(0, 5, 32, 1).unwrap();
    let entity = game.tiles().chunk_entity(Chunk::new(0, 0)).unwrap();
    for (tile, is_solid) in [("red", true), ("low/none", false)] {
        game.chunk_messages.clear();
        for cell in row.cells() {
            game.tiles().set(cell, tile).unwrap();
        }
        game.frame();
        assert_eq!(game.chunk_messages, [ChunkMessage::Changed(Chunk::new(0, 0), entity)]);
        for cell in row.cells() {
            assert_eq!(game.at::<TileChunk>(cell).tile(cell).unwrap().is_solid(), is_solid);
            assert_eq!(is_covered(&game, cell), is_solid);
        }
    }
}

#[test]
fn queued_pins_and_paint_reach_the_chunks_and_refusals_are_messages() {
    let (mut game, _) = settled(WorldSource::rules(MEADOW.clone()).preset("plains"), Cell::new(0, 0), 8);
    let dry = Cell::new(2, 3);
    assert_ne!(game.at::<TileChunk>(dry).tile(dry).unwrap().terrain(), "water");
    game.tiles().queue_pin(dry, "water").unwrap();
    game.tiles().queue_pin(dry, "tree_stump_1").unwrap();
    game.settle();
    assert_eq!(game.at::<TileChunk>(dry).tile(dry).unwrap().terrain(), "water");
    assert!(matches!(&game.errors[..], [TileloomError::Refused(misfit)] if misfit.cell() == Some(dry)));

    let middle = Cell::new(16, 16);
    let before = game.tiles().biome(middle).unwrap().to_owned();
    let biome = MEADOW.biomes().find(|&biome| biome != before).unwrap();
    game.tiles().paint(Dab::new(middle, 12, Brush::Biome(biome.into()))).unwrap();
    game.settle();
    assert_eq!(game.at::<TileChunk>(middle).tile(middle).unwrap().biome(), Some(biome));
}

#[test]
fn solids_lie_on_exactly_the_solid_cells_of_every_grid() {
    let far = Cell::new(-1_000_000_007, 999_999_999);
    for header in GRIDS {
        let (mut game, _) = settled(WorldSource::rules(towers(header)).origin(far), far, 20);
        let (layout, grid) = (game.tiles().layout(), game.tiles().rules().grid());
        let mut solid_cells = 0;
        for cell in Region::around(far, [20; 2]).cells() {
            let local = layout.middle(cell) - game.at::<GlobalTransform>(cell).translation().truncate();
            let is_inside = |[a, b, c, d]: [Vec2; 4]| {
                [(a, b), (b, c), (c, d), (d, a)].iter().all(|&(from, to)| (to - from).perp_dot(local - from) > 0.0)
            };
            let covering = game.at::<Solids>(cell).iter().filter(|solid| is_inside(solid.corners)).count();
            let mut is_solid = false;
            for &half in grid.halves() {
                let position = layout.position(grid.middle(cell, half));
                assert_eq!(layout.locate(position), (cell, half), "{header}");
                is_solid |= game.tiles().tile_at(position).unwrap().is_solid();
            }
            assert_eq!(covering, usize::from(is_solid), "{header} {cell}");
            solid_cells += covering;
        }
        assert!(solid_cells > 100, "{header}");
    }
}

#[test]
fn moving_the_origin_moves_the_chunks_by_what_it_returns() {
    let cell = Cell::new(5000, -7000);
    let (mut game, focus) = settled(WorldSource::rules(towers(GRIDS[5])), cell, 8);
    let before = game.at::<GlobalTransform>(cell).translation();
    game.chunk_messages.clear();
    let shift = game.tiles().move_origin(cell).extend(0.0);
    let mut place = *game.world().get::<Transform>(focus).unwrap();
    place.translation += shift;
    game.world_mut().entity_mut(focus).insert((place, GlobalTransform::from(place)));
    game.settle();
    assert_eq!(game.at::<GlobalTransform>(cell).translation(), before + shift);
    assert_eq!(game.tiles().layout().locate(place.translation.truncate()), (cell, Half::Whole));
    assert!(place.translation.length() < 32.0 && game.chunk_messages.is_empty());
}
