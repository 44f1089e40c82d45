//! When meshes are built and freed, and how they sort, with no device.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_tileloom::tileloom::Cell;
use bevy_tileloom::{GROUND_Z, ORIGIN_REACH, UPRIGHT_Z, WorldSource, YSort};

use crate::support::{GRIDS, Game, MEADOW, towers};

fn meshes(game: &mut Game) -> BTreeSet<AssetId<Mesh>> {
    game.all::<Mesh2d>().iter().map(|mesh| mesh.id()).collect()
}

fn z(game: &Game, entity: Entity) -> f32 {
    game.world().get::<GlobalTransform>(entity).unwrap().translation().z
}

#[test]
fn two_chunks_are_meshed_in_a_frame_from_the_nearest_on() {
    let mut game = Game::meshing(default());
    game.open(WorldSource::rules(towers(GRIDS[0])));
    game.draw();
    game.focus(Cell::new(16, 16), 64);
    game.frame();
    game.frame();
    game.tiles().wait_until_settled().unwrap();
    let mut counts = Vec::new();
    game.run_until(|game| {
        assert!(!game.at::<Children>(Cell::new(16, 16)).is_empty());
        counts.push(game.world_mut().query::<&Children>().iter(game.world()).len());
        game.tiles().is_drawn()
    });
    assert!(counts[0] <= 6 && counts.ends_with(&[25]) && counts.windows(2).all(|pair| pair[1] - pair[0] <= 2));
}

#[test]
fn only_an_edit_or_a_theme_builds_meshes_again_and_the_old_ones_are_freed() {
    let mut game = Game::meshing(default());
    game.open(WorldSource::rules(MEADOW.clone()));
    let focus = game.focus(Cell::new(0, 16), 4);
    game.draw();
    let first = meshes(&mut game);
    game.draw();
    assert_eq!(meshes(&mut game), first);

    game.tiles().set(Cell::new(2, 3), "tree_stump_1").unwrap();
    game.frame();
    let edited = meshes(&mut game);
    assert_eq!(edited.intersection(&first).count(), game.at::<Children>(Cell::new(-1, 0)).len());

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("theme.toml"), "format = 1\nname = 'dusk'\nambient = [0.8, 0.6, 0.7]").unwrap();
    // The second time, its name is the same.
    for _ in 0..2 {
        let before = meshes(&mut game);
        game.tiles().set_theme(folder.path()).unwrap();
        game.draw();
        assert!(meshes(&mut game).is_disjoint(&before));
    }

    game.world_mut().despawn(focus);
    game.run_until(|game| game.world().resource::<Assets<Mesh>>().is_empty());
    game.run_until(|game| game.world().resource::<Assets<Image>>().len() == 2);
}

#[test]
fn a_character_sorts_between_rows_of_all_chunks_as_far_as_the_origin_reaches() {
    let edge = ORIGIN_REACH as i32 - 32;
    for (header, corner) in GRIDS.into_iter().flat_map(|grid| [0, edge, -edge].map(|at| (grid, Cell::new(at, at)))) {
        let mut game = Game::meshing(default());
        game.open(WorldSource::rules(towers(header)));
        game.focus(corner, 1);
        game.draw();
        let layout = game.tiles().layout();
        let batches = Vec::from_iter(game.world_mut().query_filtered::<Entity, With<Mesh2d>>().iter(game.world()));
        let mut depths = Vec::from_iter(batches.iter().map(|&batch| z(&game, batch)).filter(|&z| z != GROUND_Z));
        depths.sort_by(f32::total_cmp);
        assert_eq!(batches.len() - depths.len(), 4);
        assert!(depths.windows(2).all(|pair| 0.0 < pair[0] && pair[0] < pair[1]), "{header}");

        // Each one rides on something else, whose z does not count.
        let mount = game.world_mut().spawn(Transform::from_xyz(0.0, 100.0, 3.0)).id();
        let trunk = layout.position([f64::from(corner.x) + 0.5, f64::from(corner.y) + 0.7]);
        let characters = [2.0, -2.0, -4.0].map(|above| {
            let place = Transform::from_xyz(trunk.x, trunk.y + above - 90.0, 0.0);
            game.world_mut().spawn((YSort { feet_below: 10.0 }, place, ChildOf(mount))).id()
        });
        game.frame();
        let [behind, before, foremost] = characters.map(|character| z(&game, character));
        let between = |low: f32, high: f32| depths.iter().filter(|z| (low..=high).contains(z)).count();
        assert!(UPRIGHT_Z.contains(&behind) && behind < before && before < foremost, "{header}");
        assert!((1..=3).contains(&between(behind, before)) && between(before, foremost) == 0, "{header} {corner}");
    }
}
