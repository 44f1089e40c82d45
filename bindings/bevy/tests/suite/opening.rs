//! Sources of worlds, good and bad, and saving.

use bevy::prelude::*;
use bevy_tileloom::tileloom::{Cell, export};
use bevy_tileloom::{ChunkMessage, TileChunk, TileWorld, TileloomError, WorldSource};

use crate::support::{Game, MEADOW};

const HEADER: &str = "format = 1\nid = 'mine'\nversion = '1.0.0'\nlicense = 'CC0-1.0'\n[[layers]]\nname = 'ground'\n";

fn folder_with(tiles: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pack.toml"), format!("{HEADER}tiles = {tiles}")).unwrap();
    folder
}

fn planes(game: &mut Game) -> Vec<u16> {
    game.settle();
    game.at::<TileChunk>(Cell::default()).planes().unwrap().to_vec()
}

#[test]
fn a_bundle_opens_from_bytes_a_path_or_an_asset_as_its_pack_does_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = export::bundle(&MEADOW).unwrap();
    std::fs::write(folder.path().join("meadow.tileloom"), &bytes).unwrap();
    let mut game = Game::meshing(AssetPlugin { file_path: folder.path().display().to_string(), ..default() });
    game.open(WorldSource::pack("meadow").seed(5).preset("lakes"));
    game.focus(Cell::new(16, 16), 0);
    let expected = planes(&mut game);
    let path = folder.path().join("meadow.tileloom");
    for source in [WorldSource::bundle(bytes), WorldSource::pack(path), WorldSource::asset("meadow.tileloom")] {
        game.open(source.seed(5).preset("lakes"));
        assert_eq!(planes(&mut game), expected);
        game.draw();
        assert!(!game.all::<Mesh2d>().is_empty());
    }
    for path in ["absent.tileloom", "../meadow.tileloom", "nowhere://meadow.tileloom"] {
        let error = game.try_open(WorldSource::asset(path)).unwrap_err();
        assert!(matches!(&error, TileloomError::Asset { .. }) && error.to_string().contains(path), "{error}");
    }
}

#[test]
fn a_bad_source_is_an_error_and_leaves_the_last_world() {
    let mut game = Game::headless();
    game.open(WorldSource::rules(MEADOW.clone()));
    game.focus(Cell::new(16, 16), 0);
    game.settle();
    let broken = folder_with("[{ name = 'grass', wieght = 1 }]");
    for (source, words) in [
        (WorldSource::pack("no_such_pack"), "there is no pack at `no_such_pack`"),
        (WorldSource::pack(broken.path()), "wieght"),
        (WorldSource::bundle(b"not a bundle"), "bundle"),
        (WorldSource::asset("meadow.tileloom"), "AssetPlugin"),
        (WorldSource::rules(MEADOW.clone()).preset("moon"), "moon"),
        (WorldSource::file(broken.path().join("pack.toml")), "pack.toml"),
    ] {
        let error = game.try_open(source).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!((game.openings, game.chunk_messages.len(), game.chunks()), (1, 1, vec![[0, 0]]));
}

#[test]
fn missing_art_is_one_error_and_the_tiles_still_stream() {
    let folder = folder_with("[{ name = 'grass', sprite = 'absent.png' }]");
    let mut game = Game::meshing(default());
    game.insert_resource(WorldSource::pack(folder.path()));
    game.run_until(|game| !game.errors.is_empty());
    game.focus(Cell::new(16, 16), 0);
    game.settle();
    assert!(matches!(&game.errors[..], [error] if error.to_string().contains("absent.png")), "{:?}", game.errors);
    assert_eq!(game.chunks(), [[0, 0]]);
    assert!(!game.tiles().is_drawn());
}

#[test]
fn frames_go_on_while_a_world_opens_and_the_last_source_wins() {
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = std::sync::Mutex::new(held);
    let mut game = Game::headless();
    game.insert_resource(WorldSource::rules(MEADOW.clone()).seed(1).configure(move |world| {
        _ = held.lock().unwrap().recv();
        world
    }));
    game.frame();
    game.frame();
    assert!(!game.world().contains_resource::<TileWorld>());
    game.insert_resource(WorldSource::rules(MEADOW.clone()).seed(2));
    game.frame();
    drop(release);
    game.run_until(|game| game.openings > 0);
    assert_eq!(game.tiles().seed(), &2.into());
}

#[test]
fn another_world_or_none_despawns_every_chunk() {
    let folder = folder_with("[{ name = 'lava', sprite = '#f04000' }]");
    let mut game = Game::headless();
    game.open(WorldSource::rules(MEADOW.clone()));
    game.focus(Cell::new(1, 1), 0);
    game.settle();
    game.open(WorldSource::pack(folder.path()));
    game.settle();
    assert_eq!(game.at::<TileChunk>(Cell::default()).tile(Cell::default()).unwrap().terrain(), "lava");
    game.world_mut().remove_resource::<TileWorld>();
    game.frame();
    use ChunkMessage::{Despawned, Spawned};
    assert!(matches!(game.chunk_messages[..], [Spawned(..), Despawned(..), Spawned(..), Despawned(..)]));
    assert!(game.chunks().is_empty());
}

#[test]
fn a_saved_world_comes_back_and_saving_spares_other_files() {
    let folder = folder_with("[]");
    let (path, other) = (folder.path().join("my.world"), folder.path().join("pack.toml"));
    let mut game = Game::headless();
    game.open(WorldSource::rules(MEADOW.clone()).seed("home"));
    game.focus(Cell::new(16, 16), 0);
    game.tiles().save(&path, None).unwrap();
    game.tiles().set(Cell::new(2, 3), "tree_stump_1").unwrap();
    game.tiles().queue_pin(Cell::new(20, 20), "water").unwrap();
    game.tiles().save(&path, None).unwrap();
    let expected = planes(&mut game);
    assert!(game.tiles().save(&other, None).is_err());
    assert!(std::fs::read_to_string(other).unwrap().starts_with(HEADER));

    game.open(WorldSource::file(&path));
    assert_eq!(planes(&mut game), expected);
    game.tiles().save(&path, None).unwrap();
}
