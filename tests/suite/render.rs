//! What the renderer draws, checked without a window.
//!
//! Frames match the CPU painter, take one draw call and show edits at every level. They have no holes, pops, jitter or
//! stale chunks, even with too small a pool.

use proptest::prelude::*;
use tileloom::export::{PngOptions, write_png};
use tileloom::{Brush, Camera, Cell, Dab, Gpu, Offscreen, Pack, Region, RenderError, Rules, World};

use crate::random_rules::check;
use crate::support::{HEADER, compile, difference, gpu, meadow};

const SIZE: [u32; 2] = [320, 192];
/// What shows where nothing is drawn.
const BACKDROP: [u8; 4] = [24, 26, 32, 255];

struct Scene {
    world: World,
    offscreen: Offscreen,
}

impl Scene {
    fn new(gpu: &Gpu, rules: Rules, solves_on_gpu: bool) -> Self {
        let builder = World::builder(rules).pool_chunks(256);
        let world = if solves_on_gpu { builder.gpu(gpu.clone()) } else { builder }.build().unwrap();
        Self { offscreen: Offscreen::new(gpu, &world, SIZE).unwrap(), world }
    }

    fn settled(&mut self, camera: Camera, seconds: f64) -> Vec<u8> {
        assert!(self.offscreen.settled_frame(&mut self.world, &camera, seconds).unwrap().complete);
        self.offscreen.pixels().unwrap()
    }

    fn next_frame(&mut self, camera: Camera, seconds: f64) -> Vec<u8> {
        self.world.update().unwrap();
        self.offscreen.frame(&self.world, &camera, seconds).unwrap();
        self.offscreen.pixels().unwrap()
    }

    /// The same view from the CPU's painter, at a whole zoom around the origin.
    fn exported(&mut self, scale: u32) -> Vec<u8> {
        let (folder, mut options) = (tempfile::tempdir().unwrap(), PngOptions::default());
        let (path, [width, height]) = (folder.path().join("view.png"), SIZE.map(|pixels| i64::from(pixels / scale)));
        options.scale = Some(scale);
        write_png(
            &mut self.world,
            Region::new(-width / 2, -height / 2, width, height).unwrap(),
            &path,
            options,
            |_| (),
        )
        .unwrap();
        let mut picture = image::RgbaImage::from_pixel(SIZE[0], SIZE[1], image::Rgba(BACKDROP));
        image::imageops::overlay(&mut picture, &image::open(path).unwrap(), 0, 0);
        picture.into_raw()
    }
}

fn origin(zoom: f64) -> Camera {
    Camera::new(Cell::new(0, 0), zoom)
}

fn has_holes(pixels: &[u8]) -> bool {
    pixels.as_chunks().0.contains(&BACKDROP)
}

/// The mean colours of squares of 32 pixels.
fn blurred(pixels: &[u8]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(SIZE[0], SIZE[1], pixels.to_vec()).unwrap();
    image::imageops::thumbnail(&image, SIZE[0] / 32, SIZE[1] / 32).into_raw()
}

#[test]
fn compute_shaders_make_the_same_picture_as_the_cpu_with_no_tile_readback() {
    let Some(gpu) = gpu() else { return };
    let [mut on_cpu, mut on_gpu] = [false, true].map(|solves_on_gpu| Scene::new(&gpu, meadow(), solves_on_gpu));
    for (x, zoom) in [(0, 24.0), (-1_000_000_000, 7.3), (40, 5.3), (0, 2.0), (0, 0.1)] {
        let camera = Camera::new(Cell::new(x, -x), zoom);
        let picture = on_gpu.settled(camera, 0.0);
        assert!(picture == on_cpu.settled(camera, 0.0) && !has_holes(&picture), "at zoom {zoom}");
    }
    let frame = |scene: &mut Scene| scene.offscreen.settled_frame(&mut scene.world, &origin(24.0), 0.0).unwrap();
    let (stats, uploaded) = (on_gpu.world.stats(), frame(&mut on_gpu).chunks_uploaded);
    assert!(stats.dispatches > 0 && stats.chunks > 0);
    assert_eq!((stats.chunks_read_back, uploaded), (0, 0));
    assert!(on_gpu.world.tile(Cell::new(0, 0)).is_none(), "the host never saw these tiles");
    assert!(on_cpu.world.stats().dispatches == 0 && frame(&mut on_cpu).chunks_uploaded > 0);

    // A game that does want them gets them, and the picture stays.
    on_gpu.world.add_focus(Cell::new(5, 5), 1);
    assert!(on_gpu.settled(origin(24.0), 0.0) == on_cpu.settled(origin(24.0), 0.0));
    assert!(
        on_gpu.world.tile(Cell::new(5, 5)).unwrap().tiles().eq(on_cpu.world.tile(Cell::new(5, 5)).unwrap().tiles())
    );
    assert_eq!(on_gpu.world.stats().chunks_read_back, 1);
}

#[test]
fn one_draw_call_holds_only_what_is_on_screen() {
    let Some(gpu) = gpu() else { return };
    let rules = compile(
        r##"[[layers]]
        name = "ground"
        tiles = [{ name = "grass", sprite = "#408040" }]
        [[layers]]
        name = "posts"
        upright = true
        tiles = [{ name = "post", sprite = "#804020" }]"##,
    );
    let mut scene = Scene::new(&gpu, rules, true);
    // Sprites and chunks on screen. Around (16, 16) at zoom 32, that is 10×6 cells of one chunk.
    for (centre, zoom, instances) in [(16, 32.0, 10 * 6 + 1), (0, 32.0, 10 * 6 + 4), (0, 2.0, 6 * 4)] {
        let stats = scene
            .offscreen
            .settled_frame(&mut scene.world, &Camera::new(Cell::new(centre, centre), zoom), 0.0)
            .unwrap();
        assert_eq!((stats.draw_calls, stats.instances), (1, instances));
        assert!(
            stats.rectangles >= 9 && scene.world.stats().resident_chunks >= 9,
            "chunks off screen were offered too"
        );
    }
}

#[test]
fn the_screen_shows_what_the_cpu_painter_does() {
    let Some(gpu) = gpu() else { return };
    let mut scene = Scene::new(&gpu, meadow(), true);
    for preset in ["swamp", "plain"] {
        scene.world.set_preset(preset).unwrap();
        let (drawn, painted) = (scene.settled(origin(16.0), 0.0), scene.exported(16));
        assert!(difference(&drawn, &painted) < 1.5, "{preset}: {}", difference(&drawn, &painted));
    }
}

#[test]
fn tall_sprites_overhang_in_order_of_y_and_turned_pixel_art_stays_crisp() {
    let Some(gpu) = gpu() else { return };
    let folder = tempfile::tempdir().unwrap();
    let save = |name, height, color: fn(u32, u32) -> [u8; 4]| {
        image::RgbaImage::from_fn(2, height, |x, y| image::Rgba(color(x, y))).save(folder.path().join(name)).unwrap()
    };
    save("floor.png", 2, |x, y| [200 * x as u8, 100 * y as u8, 50, 255]);
    save("post.png", 4, |x, y| [if y < 2 { 250 } else { 10 }, 0, 250, 255 * x as u8]);
    let layers = r#"cell_pixels = 2
        [[layers]]
        name = "floor"
        tiles = [{ name = "slab", sprite = "floor.png", rotations = [{}, {}, {}, {}] }]
        [[layers]]
        name = "posts"
        tiles = [{ name = "post", sprite = "post.png" }]"#;
    std::fs::write(folder.path().join("pack.toml"), format!("{HEADER}{layers}")).unwrap();
    let mut scene = Scene::new(&gpu, Pack::load(folder.path()).unwrap().compile().unwrap(), false);
    let drawn = scene.settled(origin(16.0), 0.0);
    assert!(difference(&drawn, &scene.exported(16)) < 0.1);
    // Each post's foot is hidden by the head of the one below.
    let colors: std::collections::BTreeSet<[u8; 4]> = drawn.as_chunks().0.iter().copied().collect();
    assert_eq!(
        Vec::from_iter(colors),
        [[0, 0, 50, 255], [0, 100, 50, 255], [200, 0, 50, 255], [200, 100, 50, 255], [250, 0, 250, 255]]
    );
}

#[test]
fn a_billion_cells_out_there_is_no_jitter_and_no_gap() {
    let Some(gpu) = gpu() else { return };
    let mut scene = Scene::new(&gpu, meadow(), false);
    let mut flat =
        Scene::new(&gpu, compile("[[layers]]\nname = \"l\"\ntiles = [{ name = \"t\", sprite = \"#80c040\" }]"), false);
    for zoom in [47.3, 9.77, 4.6, 2.31, 0.37] {
        let mut camera = Camera::new(Cell::new(1_000_000_000, -1_000_000_000), zoom);
        camera.pan([0.3, 0.3]);
        assert!(
            flat.settled(camera, 0.0).chunks(4).all(|pixel| difference(pixel, &[0x80, 0xc0, 0x40, 255]) < 1.0),
            "a gap at zoom {zoom}"
        );
        let before = scene.settled(camera, 0.0);
        camera.pan([0.0, 3.0]);
        let (after, shift) = (scene.settled(camera, 0.0), 3 * 4 * SIZE[0] as usize);
        let moved = difference(&before[shift..], &after[..after.len() - shift]);
        assert!(moved < 0.05, "at zoom {zoom} the picture changed by {moved} as it moved");
    }
}

#[test]
fn a_new_preset_shows_in_the_next_frame_and_its_tiles_fade_in() {
    let Some(gpu) = gpu() else { return };
    let mut scene = Scene::new(&gpu, meadow(), true);
    let old = blurred(&scene.settled(origin(8.0), 0.0));
    scene.world.set_preset("archipelago").unwrap();
    let mut frames = vec![scene.next_frame(origin(8.0), 0.0)];
    assert_eq!(scene.world.stats().resident_chunks, 0, "the first frame is all overview");
    frames.extend((1..70).map(|frame| scene.next_frame(origin(8.0), f64::from(frame) / 60.0)));
    let new = scene.settled(origin(8.0), 69.0 / 60.0);
    assert!(frames.last() == Some(&new) && !frames.iter().any(|frame| has_holes(frame)));
    let first = blurred(&frames[0]);
    assert!(difference(&first, &blurred(&new)) * 2.0 < difference(&first, &old));
    let largest_step = frames.array_windows().map(|[a, b]| difference(a, b)).fold(0.0, f64::max);
    assert!(largest_step < difference(&frames[0], &new) / 3.0, "something popped by {largest_step}");
}

#[test]
fn levels_of_detail_meet_without_a_pop() {
    let Some(gpu) = gpu() else { return };
    let mut scene = Scene::new(&gpu, meadow(), false);
    let zooms: Vec<_> = (0..=144).map(|step| 64.0 * 0.5_f64.powf(f64::from(step) / 12.0)).collect();
    for zoom in zooms {
        // Too small a step to move anything, but one that crosses every threshold that is a power of two.
        let [nearer, further] = [1.0001, 0.9999].map(|factor| scene.settled(origin(zoom * factor), 0.0));
        assert!(!has_holes(&nearer) && difference(&nearer, &further) < 1.0, "a pop at zoom {zoom}");
    }
}

#[test]
fn water_moves_and_land_does_not() {
    let Some(gpu) = gpu() else { return };
    let mut scene = Scene::new(&gpu, meadow(), false);
    scene.world.set_preset("plain").unwrap();
    let [first, later, looped] = [0.1, 0.7, 1.7].map(|seconds| scene.settled(origin(8.0), seconds));
    let changed = first.chunks(4).zip(later.chunks(4)).filter(|(a, b)| a != b).count();
    assert!((50..first.len() / 8).contains(&changed) && first == looped, "{changed} pixels changed");
}

#[test]
fn a_renderer_leaves_events_to_the_game_and_frees_its_chunks_when_dropped() {
    let Some(gpu) = gpu() else { return };
    let mut scene = Scene::new(&gpu, meadow(), false);
    scene.settled(origin(16.0), 0.0);
    let Scene { mut world, offscreen } = scene;
    assert!(world.stats().resident_chunks > 0 && world.update().unwrap().len() == world.stats().resident_chunks);
    drop(offscreen);
    world.update().unwrap();
    assert_eq!(world.stats().resident_chunks, 0);
}

#[test]
fn a_renderer_refuses_another_world_and_an_empty_target() {
    let Some(gpu) = gpu() else { return };
    let mut scene = Scene::new(&gpu, meadow(), false);
    assert!(matches!(Offscreen::new(&gpu, &scene.world, [0, 5]), Err(RenderError::Size { .. })));
    let other = World::builder(meadow()).pool_chunks(256).build().unwrap();
    assert!(matches!(scene.offscreen.frame(&other, &origin(8.0), 0.0), Err(RenderError::WrongWorld)));
}

#[test]
fn edits_show_at_every_level_as_in_a_world_that_always_had_them() {
    let Some(gpu) = gpu() else { return };
    let pin = |world: &mut World| (-3..3).for_each(|x| world.pin(Cell::new(x, 0), "water").unwrap());
    let dab = |x, brush| Dab::new(Cell::new(x, 9), 60, brush);
    let raise =
        |world: &mut World| world.paint(dab(-40, Brush::Raise { field: "elevation".to_owned(), by: -0.6 })).unwrap();
    let biome = |world: &mut World| world.paint(dab(40, Brush::Biome("forest".to_owned()))).unwrap();
    let [mut edited, mut on_gpu, mut fresh] =
        [false, true, false].map(|solves_on_gpu| Scene::new(&gpu, meadow(), solves_on_gpu));
    for (edit, zoom) in [(&pin as &dyn Fn(&mut World), 16.0), (&pin, 2.0), (&raise, 8.0), (&raise, 0.3), (&biome, 0.3)]
    {
        edit(&mut fresh.world);
        // A change of seed drops all that was solved and painted.
        for seed in [2, 1] {
            fresh.world.set_seed(seed);
        }
        let expected = fresh.settled(origin(zoom), 0.0);
        for scene in [&mut edited, &mut on_gpu] {
            let before = scene.settled(origin(zoom), 0.0);
            edit(&mut scene.world);
            assert!(before != expected && scene.settled(origin(zoom), 0.0) == expected, "at zoom {zoom}");
            while scene.world.undo().unwrap() {}
            assert!(scene.settled(origin(zoom), 0.0) == before, "undone at zoom {zoom}");
        }
        while fresh.world.undo().unwrap() {}
    }
}

#[test]
fn chunks_that_are_solved_again_one_by_one_all_show() {
    let Some(gpu) = gpu() else { return };
    let dab = Dab::new(Cell::default(), 90, Brush::Raise { field: "elevation".to_owned(), by: -0.8 });
    let [mut edited, mut fresh] = [1, 64].map(|blocks| {
        let world = World::builder(meadow()).pool_chunks(256).batch_blocks(blocks).build().unwrap();
        Scene { offscreen: Offscreen::new(&gpu, &world, SIZE).unwrap(), world }
    });
    edited.settled(origin(4.0), 0.0);
    [&mut edited, &mut fresh].into_iter().for_each(|scene| scene.world.paint(dab.clone()).unwrap());
    while !edited.world.is_settled() {
        edited.next_frame(origin(4.0), 0.0);
    }
    assert!(edited.settled(origin(4.0), 0.0) == fresh.settled(origin(4.0), 0.0));
}

#[test]
fn a_pool_too_small_for_the_view_draws_a_coarser_level_with_no_holes() {
    let Some(gpu) = gpu() else { return };
    let mut roomy = Scene::new(&gpu, meadow(), false);
    for (chunks, solves_on_gpu) in [(1, false), (5, true), (20, false)] {
        let builder = World::builder(meadow()).pool_chunks(chunks);
        let world = if solves_on_gpu { builder.gpu(gpu.clone()) } else { builder }.build().unwrap();
        let mut scene = Scene { offscreen: Offscreen::new(&gpu, &world, SIZE).unwrap(), world };
        for camera in [32.0, 6.0, 2.0, 0.5].map(origin) {
            let (drawn, full) = (scene.settled(camera, 0.0), roomy.settled(camera, 0.0));
            let apart = difference(&blurred(&drawn), &blurred(&full));
            assert!(!has_holes(&drawn) && apart < 14.0, "{chunks} chunks at zoom {}: {apart}", camera.zoom());
        }
    }
}

/// Each preset and each side of the world has a colour of its own, so a stale chunk shows in any pixel.
#[test]
fn teleporting_zooming_and_switching_presets_in_every_frame_never_shows_a_stale_chunk() {
    let Some(gpu) = gpu() else { return };
    let rules = compile(
        "fields.side = { octaves = { 64 = 0.1 } }
        layers = [{ name = 'l', tiles = [{ name = 'r', sprite = '#ff0000' }, { name = 'g', sprite = '#00ff00' }, { name = 'b', sprite = '#0000ff' }] }]
        biomes = [
            { name = 'sea', when.side.above = 0.2, weights.l = { r = 0, g = 0 } },
            { name = 'forest', when.side.above = -0.5, weights.l = { r = 0, b = 0 } },
            { name = 'desert', weights.l = { g = 0, b = 0 } },
        ]
        presets = [{ name = 'low' }, { name = 'high', fields.side.offset = 0.7 }]",
    );
    struct Sides;
    impl tileloom::noise::NoiseFn<f64, 2> for Sides {
        fn get(&self, [x, _]: [f64; 2]) -> f64 {
            if x < 0.0 { -0.9 } else { -0.2 }
        }
    }
    for solves_on_gpu in [false, true] {
        let builder = World::builder(rules.clone()).field_source("side", Sides).pool_chunks(64).batch_blocks(16);
        let world = if solves_on_gpu { builder.gpu(gpu.clone()) } else { builder }.build().unwrap();
        let scene =
            std::cell::RefCell::new((Scene { offscreen: Offscreen::new(&gpu, &world, SIZE).unwrap(), world }, 0.0));
        // Places a multiple of any table's size apart, so that they would share its slots.
        let x = prop::sample::select(&[1 << 20, 1 << 21, -1 << 20, -1 << 21][..]);
        let jumps = (x, prop::sample::select(&[40.0, 9.0, 5.3, 2.0, 0.2][..]), prop::bool::weighted(0.3), 1..6);
        check(60, jumps, |(x, zoom, switches, frames)| {
            let (scene, seconds) = &mut *scene.borrow_mut();
            if switches {
                scene.world.set_preset(if scene.world.preset() == "low" { "high" } else { "low" }).unwrap();
            }
            let (camera, channel) =
                (Camera::new(Cell::new(x, 0), zoom), usize::from(x > 0) + usize::from(scene.world.preset() == "high"));
            for frame in 0..frames {
                *seconds += 0.1;
                let pixels =
                    if frame == 4 { scene.settled(camera, *seconds) } else { scene.next_frame(camera, *seconds) };
                let stale = pixels.chunks(4).find(|pixel| (0..3).any(|own| (pixel[own] > 8) != (own == channel)));
                assert_eq!(stale, None, "at {x}, zoom {zoom}, frame {frame}");
            }
        });
        assert!(scene.borrow().0.world.stats().chunks > 100);
    }
}
