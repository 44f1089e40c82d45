//! The chunks' colliders and children in 3D, with no device.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_tileloom::tileloom::{Cell, Solid};
use bevy_tileloom::{ChunkColliders, Focus, TileInstance, TileScene, TileWorld, Tileloom3dPlugin, WorldSource};

use crate::support::{GRIDS, Game, MEADOW, towers};

fn game(plugin: Tileloom3dPlugin) -> Game {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin));
    if plugin.draws {
        app.add_plugins(AssetPlugin::default()).init_asset::<Mesh>().init_asset::<Image>();
        app.init_asset::<StandardMaterial>();
    }
    app.add_plugins(plugin);
    Game::new(app)
}

fn focus(game: &mut Game, cell: Cell) -> Entity {
    let place = game.tiles().layout().middle(cell);
    let place = Transform::from_xyz(place.x, 500.0, place.y);
    game.world_mut().spawn((Focus::Radius(4), place, GlobalTransform::from(place))).id()
}

fn instances(game: &mut Game) -> Vec<(TileInstance, Vec3)> {
    let mut query = game.world_mut().query::<(&TileInstance, &GlobalTransform)>();
    query.iter(game.world()).map(|(instance, transform)| (*instance, transform.translation())).collect()
}

fn meshes(game: &mut Game) -> BTreeSet<AssetId<Mesh>> {
    game.all::<Mesh3d>().iter().map(|mesh| mesh.id()).collect()
}

fn count<A: Asset>(game: &Game) -> usize {
    game.world().resource::<Assets<A>>().len()
}

#[test]
fn instances_stand_in_their_cells_on_any_grid_far_out_and_share_their_meshes() {
    let far = Cell::new(1 << 29, -(1 << 29));
    for header in GRIDS {
        let mut game = game(default());
        game.open(WorldSource::rules(towers(header)).origin(far));
        focus(&mut game, far + Cell::new(48, 16));
        for origin in [far, far + Cell::new(40, -7)] {
            _ = game.tiles().move_origin(origin);
            game.draw();
            let (layout, instances) = (game.tiles().layout(), instances(&mut game));
            assert!(instances.len() > 300 && meshes(&mut game).len() <= 6 + game.chunks().len(), "{header}");
            assert!(instances.iter().all(|(own, place)| layout.cell_at(place.xz()) == own.cell), "{header}");
            assert!(instances.iter().any(|(own, _)| own.cell.chunk() == (far + Cell::new(48, 16)).chunk()));
        }
    }
}

#[test]
fn a_server_has_colliders_that_agree_with_the_scene_and_follow_an_edit() {
    let (mut game, cell) = (game(Tileloom3dPlugin::headless()), Cell::new(40, 50));
    game.open(WorldSource::rules(towers(GRIDS[0])).origin(Cell::new(7, 9)));
    focus(&mut game, cell);
    let place = game.tiles().layout().middle(cell);
    for (tile, is_solid) in [("low/red", true), ("low/none", false)] {
        game.tiles().set(cell, tile).unwrap();
        game.draw();
        let within = place - game.at::<Transform>(cell).translation.xz();
        let is_here = |solid: &Solid| matches!(*solid, Solid::Box { middle, .. } if Vec3::from(middle).xz() == within);
        assert_eq!(game.at::<ChunkColliders>(cell).solids.iter().any(is_here), is_solid);
    }
    assert!(instances(&mut game).is_empty());

    game.open(WorldSource::pack("overworld").origin(Cell::new(7, 9)));
    game.draw();
    let (world, scene) = (game.world().resource::<TileWorld>(), game.world().resource::<TileScene>());
    let within = place - game.at::<Transform>(cell).translation.xz();
    let height = game.at::<ChunkColliders>(cell).ground.height_at(within.into());
    assert!(height > 0.1 && (scene.height_at(world, place) - height).abs() < 1e-3, "{height}");
    let hit = scene.cast_ray(world, Ray3d::new(Vec3::new(place.x, 90.0, place.y), Dir3::NEG_Y)).unwrap();
    assert!(hit.distance(Vec3::new(place.x, height, place.y)) < 1e-2, "{hit}");
}

#[test]
fn only_an_edit_or_a_theme_builds_again_and_all_is_freed() {
    let (mut game, cell) = (game(default()), Cell::new(2, 3));
    game.open(WorldSource::rules(MEADOW.clone()));
    let focus = focus(&mut game, Cell::new(0, 16));
    game.draw();
    let first = meshes(&mut game);
    game.draw();
    assert_eq!(meshes(&mut game), first);

    let chunk = game.tiles().chunk_entity(cell.chunk()).unwrap();
    let own_child = game.world_mut().spawn(ChildOf(chunk)).id();
    let other_chunk = game.at::<Children>(Cell::new(-1, 0)).to_vec();
    game.tiles().set(cell, "tree_stump_1").unwrap();
    game.draw();
    let rules = MEADOW.clone();
    let is_stump = |own: &TileInstance| own.cell == cell && rules.tile_name(own.tile) == "tree_stump_1";
    assert_eq!(instances(&mut game).iter().filter(|(own, _)| is_stump(own)).count(), 1);
    assert!(game.at::<Children>(cell).contains(&own_child) && **game.at::<Children>(Cell::new(-1, 0)) == other_chunk);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("theme.toml"), "format = 1\nname = 'dusk'\nambient = [0.8, 0.6, 0.7]").unwrap();
    let before = meshes(&mut game);
    game.tiles().set_theme(folder.path()).unwrap();
    game.draw();
    assert!(meshes(&mut game).is_disjoint(&before) && meshes(&mut game).len() == before.len());

    game.world_mut().despawn(focus);
    game.run_until(|game| game.all::<Mesh3d>().is_empty());
    game.world_mut().remove_resource::<TileWorld>();
    game.run_until(|game| count::<Mesh>(game) + count::<Image>(game) + count::<StandardMaterial>(game) == 0);
    assert!(!game.world().contains_resource::<TileScene>() && game.errors.is_empty());
}
