//! What a host other than the binary needs: worlds from bytes, work on its own executor, and calls that never wait.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::channel;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tileloom::export::{write_pack, write_tmx};
use tileloom::rayon::ThreadPoolBuilder;
use tileloom::{
    Brush, Camera, Cell, Chunk, Dab, Event, Executor, Files, Heightmap, Offscreen, Pack, TileId, World, WorldError,
    WorldFile,
};

use crate::fixtures::{Folder, land};
use crate::support::{HEADER, compile, gpu, in_own_process, is_streamed, meadow, overworld, small, square};

const ISLES: &str = "extends = '../base'\nthemes = ['night']\n";
const BASE: &str = "fields.elevation.octaves = { 32 = 1.0 }
biomes = [{ name = 'lake', when.elevation.below = -0.2, terrains.l = 'water' }, { name = 'plains', terrains.l = 'grass' }]
layers = [{ name = 'l', terrains = [{ name = 'grass', sprite = 'Art/Grass.PNG' }, \
    { name = 'water', sprite = '#204080', borders = [{ on = 'grass' }] }] }]\n";

fn png(image: impl Into<image::DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn assets() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("packs/isles/pack.toml", format!("{HEADER}{ISLES}").into()),
        ("packs\\isles\\night\\theme.toml", "format = 1\nname = 'night'\nambient = [0.4, 0.4, 0.7]".into()),
        ("./packs/base/pack.toml", format!("{HEADER}{BASE}").into()),
        ("packs/base/art/grass.png", png(image::RgbImage::from_pixel(32, 32, image::Rgb([40, 120, 40])))),
        ("themes/dusk/theme.toml", "format = 1\nname = 'dusk'\nambient = [1.0, 0.7, 0.6]".into()),
        ("hill.png", png(image::GrayImage::from_fn(9, 9, |x, _| image::Luma([x as u8 * 30])))),
    ]
}

/// The chunks that a game has been told of, with the planes that it last read.
#[derive(Default)]
struct Game(BTreeMap<Chunk, Vec<u16>>);

impl Game {
    /// One frame. Afterwards the game knows exactly the chunks that it can read, as they are.
    fn update(&mut self, world: &mut World) {
        for event in world.update().unwrap() {
            let planes = |chunk| world.chunk(chunk).and_then(|own| own.planes()).unwrap_or_default().to_vec();
            match event {
                Event::Ready(chunk) => assert!(self.0.insert(chunk, planes(chunk)).is_none(), "{event:?} came twice"),
                Event::Changed(chunk) => assert!(self.0.insert(chunk, planes(chunk)).is_some(), "{event:?} came first"),
                Event::Dropped(chunk) => assert!(self.0.remove(&chunk).is_some(), "{event:?} was never there"),
                _ => {}
            }
        }
        let readable = world.chunks().filter_map(|own| Some((own.chunk(), own.planes()?.to_vec())));
        assert!(self.0 == readable.collect(), "the events have missed something");
    }

    fn run_until_settled(&mut self, world: &mut World) {
        self.update(world);
        while !world.is_settled() {
            self.update(world);
        }
    }
}

#[test]
fn a_world_streams_is_edited_saved_and_reloaded_from_bytes_alone_on_one_thread() {
    if !in_own_process() {
        return;
    }
    let threads = || std::fs::read_dir("/proc/self/task").map(Iterator::count).ok();
    let threads_before = threads();
    let files = Files::in_memory(assets());
    let rules = Pack::open_from(&files, "packs/isles").unwrap().compile().unwrap();
    let builder = World::builder(rules).seed(5).theme_from(&files, "themes/dusk");
    let mut world = builder.executor(Executor::inline(2)).build().unwrap();
    let mut game = Game::default();
    world.add_focus(Cell::new(0, 0), 40);
    while !world.is_settled() {
        let before = world.stats().blocks;
        game.update(&mut world);
        assert!(world.stats().blocks - before <= 2);
    }
    let unedited = game.0.clone();
    world.set_heightmap(Some(Heightmap::load_from(&files, "hill.png").unwrap())).unwrap();
    game.update(&mut world);
    world.paint(Dab::new(Cell::new(20, 20), 9, Brush::Biome("lake".to_owned()))).unwrap();
    world.pin(Cell::new(20, 20), "grass").unwrap();
    game.run_until_settled(&mut world);
    assert!(game.0.len() == 16 && game.0 != unedited);
    assert_eq!([20, 24].map(|x| world.tile(Cell::new(x, 20)).unwrap().terrain()), ["grass", "water"]);

    let text = WorldFile::to_text(&world, None).unwrap();
    let file = WorldFile::parse(&text).unwrap().reading_from(&files);
    let builder = file.builder(file.pack().unwrap().compile().unwrap()).unwrap();
    let mut again = builder.executor(Executor::inline(3)).build().unwrap();
    let mut reloaded = Game::default();
    again.add_focus(Cell::new(0, 0), 40);
    reloaded.run_until_settled(&mut again);
    assert!(reloaded.0 == game.0 && again.theme() == Some("dusk"));
    assert_eq!(WorldFile::to_text(&again, None).unwrap(), text);
    assert!(again.rules().files().is_empty() && threads() == threads_before);
}

#[test]
fn files_in_memory_give_what_the_same_files_on_the_disk_give() {
    let folder = Folder::new();
    folder.tsx("land.tsx", &land(), "");
    let mut all = Vec::from_iter(folder.contents());
    for (path, bytes) in assets() {
        folder.write(&path.replace('\\', "/"), &bytes);
        all.push((path.to_owned(), bytes));
    }
    let files = Files::in_memory(all);
    let region = square(-20, -20, 40);
    for path in ["packs/isles", "packs/isles/pack.toml", "land.tsx"] {
        let [mut on_disk, mut in_memory] = [Pack::open(folder.path(path)), Pack::open_from(&files, path)]
            .map(|pack| small(&pack.unwrap().compile().unwrap()).build().unwrap());
        assert!(on_disk.generate(region).unwrap() == in_memory.generate(region).unwrap(), "{path}");
        assert!(folder.picture(&mut on_disk, region, false) == folder.picture(&mut in_memory, region, false), "{path}");
        write_tmx(&mut in_memory, region, &folder.path("out/map.tmx"), |_| ()).unwrap();
        assert!(!folder.read("out/map.tmx").contains("land.tsx"), "a map names a file that is only in memory");
    }
    for (path, copy) in [("packs/base", "base_copy"), ("land.tsx", "land_copy")] {
        let files = Files::in_memory(
            [("packs/base/pack.toml", format!("{HEADER}{BASE}").into()), assets().remove(3)]
                .map(|(path, bytes)| (path.to_owned(), bytes))
                .into_iter()
                .chain(folder.contents()),
        );
        write_pack(&Pack::open_from(&files, path).unwrap(), &folder.path(copy)).unwrap();
        tileloom::check::art(&small(&crate::fixtures::open(&folder.path(copy))).build().unwrap()).unwrap();
    }
}

#[test]
fn nothing_is_read_from_outside_the_files_that_were_given() {
    let folder = Folder::new();
    folder.paint("secret.png", [1, 2, 3]);
    folder.write("pack/pack.toml", format!("{HEADER}layers = [{{ name = 'l', tiles = [{{ name = 'a' }}] }}]"));
    for image in [folder.path("secret.png").display().to_string(), "../../secret.png".to_owned()] {
        let manifest = format!("{HEADER}layers = [{{ name = 'l', tiles = [{{ name = 'a', sprite = '{image}' }}] }}]");
        let files = Files::in_memory([("pack/pack.toml", manifest), ("secret.png", String::new())]);
        let world = small(&Pack::open_from(&files, "pack").unwrap().compile().unwrap()).build().unwrap();
        let said = tileloom::check::art(&world).unwrap_err().to_string();
        assert!(said.contains("not among the files that were given"), "{said}");
    }
    let world = small(&crate::fixtures::open(&folder.path("pack"))).build().unwrap();
    let mut file = WorldFile::parse(WorldFile::to_text(&world, None).unwrap()).unwrap();
    assert!(file.pack().is_err() && file.save(&world, None).is_err());
    assert!(file.reading_from(&Files::disk()).pack().is_ok());
    let huge = Files::from_reader(["pack.toml"], |_| Ok(vec![b' '; (64 << 20) + 1]));
    assert!(Pack::open_from(&huge, "").unwrap_err().to_string().contains("limit of 64 MiB"));
}

#[test]
fn no_update_or_edit_waits_for_a_solver_that_is_stuck() {
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let (release, released) = channel::<()>();
    pool.spawn(move || _ = released.recv());
    let mut world = small(&overworld()).executor(Executor::pool(pool)).build().unwrap();
    let mut game = Game::default();
    world.add_focus(Cell::new(0, 0), 20);
    game.update(&mut world);
    world.pin(Cell::new(3, -7), "highland").unwrap();
    world.paint(Dab::new(Cell::new(9, 9), 6, Brush::Biome("desert".to_owned()))).unwrap();
    assert!(world.undo().unwrap() && world.redo().unwrap() && !world.unpin(Cell::new(9, 9)).unwrap());
    world.try_all_pins().unwrap();
    game.update(&mut world);
    assert!(game.0.is_empty() && !world.is_settled());

    drop(release);
    game.run_until_settled(&mut world);
    assert_streams_its_own_edits(&world, square(-20, -20, 41));
}

fn assert_streams_its_own_edits(world: &World, region: tileloom::Region) {
    let file = WorldFile::parse(WorldFile::to_text(world, None).unwrap()).unwrap();
    let mut fresh = file.builder(world.rules().clone()).unwrap().pool_chunks(1).batch_blocks(64).build().unwrap();
    assert!(is_streamed(world, &fresh.generate(region).unwrap()));
    assert!(world.misfits().iter().all(|misfit| fresh.try_all_pins().is_ok() && fresh.misfits().contains(misfit)));
}

#[test]
fn edits_in_the_middle_of_batches_give_the_tiles_of_a_fresh_world() {
    let config = Config { cases: 12, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() };
    let steps = prop::collection::vec((0..9, -40..40, -40..40), 30);
    let rules = Pack::open_from(&Files::in_memory(assets()), "packs/base").unwrap().compile().unwrap();
    let check = |steps: Vec<(i32, i32, i32)>| {
        let inline = small(&rules).executor(Executor::inline(5));
        for builder in [inline, small(&rules)].into_iter().chain(gpu().map(|gpu| small(&rules).gpu(gpu))) {
            let mut world = builder.build().unwrap();
            let mut game = Game::default();
            let focus = world.add_focus(Cell::default(), 40);
            for &(action, x, y) in &steps {
                let cell = Cell::new(x, y);
                match action {
                    0 | 1 => _ = world.pin(cell, ["grass", "water"][action as usize]),
                    2 => world.paint(Dab::new(cell, 8, Brush::Biome("lake".to_owned()))).unwrap(),
                    3 => _ = world.undo().unwrap(),
                    4 => _ = world.redo().unwrap(),
                    5 => world.move_focus(focus, cell),
                    6 if x > 20 => world.set_seed(y.unsigned_abs().to_string().as_str()),
                    _ => {}
                }
                // An update leaves a batch running for the next step.
                game.update(&mut world);
            }
            world.move_focus(focus, Cell::default());
            game.run_until_settled(&mut world);
            assert_streams_its_own_edits(&world, square(-40, -40, 81));
        }
        Ok(())
    };
    TestRunner::new(config).run(&steps, check).unwrap();
}

#[test]
fn a_pin_shows_in_a_chunk_that_was_being_solved_when_it_was_made() {
    let mut world = small(&meadow()).executor(Executor::inline(64)).build().unwrap();
    world.add_focus(Cell::new(5, 5), 1);
    assert_eq!(world.update().unwrap(), []);
    world.pin(Cell::new(5, 5), "water").unwrap();
    assert_eq!(world.update().unwrap(), [Event::Ready(Chunk::new(0, 0))]);
    let before = world.chunk(Chunk::new(0, 0)).unwrap().clone();
    assert!(world.undo().unwrap());
    let [pinned, unpinned] = [&before, world.chunk(Chunk::new(0, 0)).unwrap()];
    let has_water =
        |own: &tileloom::ChunkSnapshot| own.tile(Cell::new(5, 5)).unwrap().names().any(|name| name == "water");
    assert!(has_water(pinned) && !has_water(unpinned) && pinned.revision() < unpinned.revision());
}

#[test]
fn worlds_share_their_threads_and_a_pools_only_thread_can_wait_for_one() {
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let region = square(-50, -50, 100);
    let expected = small(&meadow()).build().unwrap().generate(region).unwrap();
    for executor in [Executor::pool(pool.clone()), Executor::shared(), Executor::inline(1)] {
        let mut world = small(&meadow()).executor(executor).build().unwrap();
        assert!(pool.install(|| world.generate(region)).unwrap() == expected);
    }
    let refused = small(&meadow()).executor(Executor::inline(0)).build();
    assert!(matches!(refused, Err(WorldError::OutOfRange { option: "blocks_per_update", .. })));

    #[cfg(target_os = "linux")]
    if in_own_process() {
        let threads = || std::fs::read_dir("/proc/self/task").unwrap().count();
        let _first = small(&meadow()).build().unwrap();
        let with_one = threads();
        let _others = [(); 4].map(|()| small(&meadow()).build().unwrap());
        assert!(threads() <= with_one);
    }
}

#[test]
fn a_game_hears_once_of_each_chunk_that_it_can_read_and_of_none_that_is_only_drawn() {
    let Some(gpu) = gpu() else { return };
    for (builder, reads_all) in [(World::builder(meadow()).gpu(gpu.clone()), false), (World::builder(meadow()), true)] {
        let mut world = builder.pool_chunks(256).build().unwrap();
        let mut offscreen = Offscreen::new(&gpu, &world, [128; 2]).unwrap();
        let mut game = Game::default();
        let camera = Camera::for_world(&world, Cell::default(), 8.0);
        offscreen.settled_frame(&mut world, &camera, 0.0).unwrap();
        game.update(&mut world);
        assert!(world.chunks().len() > 9 && game.0.len() == if reads_all { world.chunks().len() } else { 0 });
        assert_eq!(world.chunk_pool().is_none(), reads_all);

        world.add_focus(Cell::new(5, 5), 1);
        game.run_until_settled(&mut world);
        assert!(game.0.contains_key(&Chunk::new(0, 0)));
        drop(offscreen);
        game.run_until_settled(&mut world);
        assert!(world.chunks().all(|own| own.chunk().x.abs().max(own.chunk().y.abs()) <= 2));
    }
}

#[test]
fn an_id_from_other_rules_names_nothing() {
    let mut world = small(&compile("layers = [{ name = 'l', tiles = [{ name = 'a' }] }]")).build().unwrap();
    world.add_focus(Cell::default(), 1);
    world.settle().unwrap();
    let map = world.generate(square(0, 0, 2)).unwrap();
    let (rules, other) = (world.rules(), overworld());
    for layer in other.layers().skip(1) {
        assert!(rules.layer_name(layer).is_empty() && rules.tiles(layer).len() == 0 && map.layer(layer).is_empty());
        assert!(rules.layer_half(layer) == tileloom::Half::Whole);
        assert!(world.chunk(Chunk::new(0, 0)).unwrap().layer(layer).is_empty());
        assert_eq!(map.tile(Cell::default()).unwrap().get(layer), TileId::NONE);
        for tile in other.tiles(layer).chain([TileId::NONE]) {
            assert!(rules.tile_name(tile).is_empty() && rules.tile_weight(tile) == 0.0 && rules.is_empty(tile));
            assert!(*rules.gameplay(tile) == Default::default() && tileloom::check::neighbours(rules, tile).is_empty());
        }
    }
}

#[test]
fn a_pack_without_art_can_say_which_tiles_are_empty() {
    let rules = compile(
        "layers = [{ name = 'ground', terrains = [{ name = 'soil', empty = false }] },
        { name = 'cover', terrains = [{ name = 'bare', sprite = '#00000000', empty = true }] },
        { name = 'props', tiles = [{ name = 'rock', empty = false }] }, { name = 'air', tiles = [{ name = 'none' }] }]",
    );
    let map = small(&rules).build().unwrap().generate(square(0, 0, 1)).unwrap();
    let stack = map.tile(Cell::default()).unwrap();
    assert_eq!(stack.terrain(), "soil");
    assert_eq!(Vec::from_iter(stack.objects().map(|tile| rules.tile_name(tile))), ["rock"]);
}

#[test]
fn cells_add_up_and_convert() {
    let mut cell = Cell::from((3, -7)) + Cell::from([1, 2]) * 2;
    cell -= -Cell::new(1, 1);
    assert_eq!(<[i32; 2]>::from(cell), [6, -2]);
    assert_eq!(Cell::new(i32::MAX, i32::MIN) * 2 + Cell::new(1, -1), Cell::new(i32::MAX, i32::MIN));
    assert_eq!(Cell::from(tileloom::glam::IVec2::from(cell) * 2), Cell::new(12, -4));
    assert_eq!(serde_json::to_string(&cell).unwrap(), r#"{"x":6,"y":-2}"#);
    assert_eq!(serde_json::from_str::<Chunk>(r#"{"x":0,"y":-1}"#).unwrap(), cell.chunk());
}
