//! What a camera shows, against the library's own painter.

use std::sync::mpsc;
use std::time::Duration;

use bevy::app::PluginsState;
use bevy::camera::{CompositingSpace, RenderTarget};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::sprite_render::AlphaMode2d;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_tileloom::tileloom::{Cell, Pack, Region, Rules};
use bevy_tileloom::{Focus, ORIGIN_REACH, TileloomPlugin, WorldSource, YSort};
use image::RgbaImage;

use crate::support::{GRIDS, Game, exported, keep, share_wrong, towers};

/// Shows through any crack.
const BACKDROP: Color = Color::srgb(1.0, 0.0, 1.0);

/// A game that draws without a window, in which time stands still.
#[derive(Deref, DerefMut)]
struct Studio {
    #[deref]
    game: Game,
    camera: Entity,
}

impl Studio {
    fn new() -> Self {
        let engine = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((engine, TileloomPlugin::default()))
            .insert_resource(ClearColor(BACKDROP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while app.plugins_state() == PluginsState::Adding {
            std::thread::yield_now();
        }
        app.finish();
        app.cleanup();
        let camera = app.world_mut().spawn((Camera2d, Focus::View, Camera { is_active: false, ..default() })).id();
        Self { game: Game::new(app), camera }
    }

    fn set(&mut self, components: impl Bundle) {
        self.game.world_mut().entity_mut(self.camera).insert(components);
    }

    fn shoot(&mut self, centre: Vec2, [width, height]: [u32; 2], scale: f32) -> RgbaImage {
        let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        let image = self.world_mut().add_asset(image);
        let projection = Projection::from(OrthographicProjection { scale, ..OrthographicProjection::default_2d() });
        self.set((RenderTarget::from(image.clone()), projection, Transform::from_translation(centre.extend(0.0))));
        self.draw();
        // A software driver is too slow to draw every frame.
        self.switch_camera(true);
        self.draw();
        let (sender, receiver) = mpsc::channel();
        let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.data.clone().unwrap()).unwrap();
        self.world_mut().spawn(Screenshot::image(image)).observe(send);
        let mut bytes = None;
        self.run_until(|_| receiver.try_recv().map(|shot| bytes = Some(shot)).is_ok());
        self.switch_camera(false);
        RgbaImage::from_raw(width, height, bytes.unwrap()).unwrap()
    }

    fn switch_camera(&mut self, is_active: bool) {
        self.game.world_mut().get_mut::<Camera>(self.camera).unwrap().is_active = is_active;
    }

    /// The share of wrong pixels around a corner of four chunks.
    fn compare(&mut self, name: &str, corner: Cell, tolerance: u8) -> f64 {
        let first = corner - Cell::new(6, 6);
        let expected = exported(&mut self.tiles(), Region::new(first.x.into(), first.y.into(), 12, 12).unwrap());
        let (layout, grid) = (self.tiles().layout(), self.tiles().rules().grid());
        let [left, top] = grid.to_pixels([0.0; 2]);
        // The rows of an isometric picture start ever further left.
        let leftward = (grid.to_pixels([0.0, 11.0])[0] - left).min(0.0);
        let top_left =
            layout.position([first.x, first.y].map(f64::from)) + Vec2::new((leftward - left) as f32, top as f32);
        let size = [expected.width(), expected.height()];
        let actual = self.shoot(top_left + UVec2::from(size).as_vec2() * Vec2::new(0.5, -0.5), size, 1.0);
        keep(&format!("{name}-expected"), &expected);
        keep(&format!("{name}-actual"), &actual);
        // Only the middle of an export lies within its region on every grid.
        let inner =
            |picture| image::imageops::crop_imm(picture, size[0] / 3, size[1] / 3, size[0] / 3, size[1] / 3).to_image();
        let wrong = share_wrong(&inner(&expected), &inner(&actual), tolerance);
        println!("{name}: {:.3}% of pixels are more than {tolerance} out", wrong * 100.0);
        wrong
    }
}

/// A built-in pack without the shading of the ground, which draw lists leave out.
fn unshaded(name: &str) -> Rules {
    let header = "format = 1\nid = 'unshaded'\nversion = '1.0.0'";
    let text = format!("{header}\nextends = '{name}'\n[shading]\nrelief = 0\nramp = [[0, 0]]");
    Pack::from_toml(&text).unwrap().compile().unwrap()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_grid_is_drawn_in_the_painters_order_near_and_far() {
    let mut studio = Studio::new();
    studio.set(CompositingSpace::Srgb);
    for (index, header) in GRIDS.into_iter().enumerate() {
        studio.open(WorldSource::rules(towers(header)));
        let edge = Cell::new(ORIGIN_REACH as i32 - 32, 32 - ORIGIN_REACH as i32);
        assert_eq!(studio.compare(&format!("grid{index}"), Cell::default(), 3), 0.0, "{header}");
        // This far out, rounding moves the slanted edges of cells by a fraction of a pixel.
        assert_eq!(studio.compare(&format!("grid{index}-edge"), edge, 48), 0.0, "{header}");
        _ = studio.tiles().move_origin(edge + Cell::new(3, 5));
        assert_eq!(studio.compare(&format!("grid{index}-moved"), edge, 3), 0.0, "{header}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn built_in_packs_have_the_painters_colours_and_no_cracks_at_any_zoom() {
    let mut studio = Studio::new();
    for (name, seed, at) in [("overworld", 42, 32), ("hexworld", 42, 32), ("island", 1, 0)] {
        studio.open(WorldSource::rules(unshaded(name)).seed(seed));
        studio.set(CompositingSpace::Srgb);
        assert!(studio.compare(&format!("{name}-srgb"), Cell::new(at, at), 8) < 0.001, "{name}");
        studio.game.world_mut().entity_mut(studio.camera).remove::<CompositingSpace>();
        assert!(studio.compare(name, Cell::new(at, at), 16) < 0.003, "{name}");

        for scale in [0.37, 1.0, 3.3] {
            let centre = Vec2::new(0.4, 0.3);
            let picture = studio.shoot(centre, [480, 320], scale);
            keep(&format!("{name}-{scale}"), &picture);
            studio.insert_resource(ClearColor(Color::BLACK));
            let cracks = share_wrong(&picture, &studio.shoot(centre, [480, 320], scale), 8);
            studio.insert_resource(ClearColor(BACKDROP));
            assert_eq!(cracks, 0.0, "{name} at {scale}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn water_moves_with_the_same_meshes() {
    let mut studio = Studio::new();
    studio.open(WorldSource::pack("overworld").seed(42));
    studio.tiles().pin(Cell::new(-20, 12), "water").unwrap();
    let shore = studio.tiles().layout().middle(Cell::new(-20, 12));
    let first = studio.shoot(shore, [192; 2], 1.0);
    let meshes = studio.all::<Mesh2d>();
    assert!(studio.shoot(shore, [192; 2], 1.0) == first);
    studio.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(220)));
    studio.frame();
    studio.frame();
    studio.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    let changed = share_wrong(&first, &studio.shoot(shore, [192; 2], 1.0), 8);
    assert!((0.002..0.3).contains(&changed), "{changed}");
    assert_eq!(studio.all::<Mesh2d>(), meshes);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn sprites_and_meshes_walk_behind_and_before_a_tile_of_the_next_chunk() {
    let mut studio = Studio::new();
    studio.open(WorldSource::rules(towers(GRIDS[0])));
    for cell in Region::around(Cell::default(), [2; 2]).cells() {
        studio.tiles().set(cell, if cell == Cell::new(-1, -1) { "red" } else { "low/none" }).unwrap();
        studio.tiles().set(cell, "high/none").unwrap();
    }
    let mesh = Mesh2d(studio.world_mut().add_asset(Rectangle::from_length(80.0)));
    let materials: [MeshMaterial2d<ColorMaterial>; 2] = [AlphaMode2d::Blend, AlphaMode2d::Opaque]
        .map(|alpha_mode| MeshMaterial2d(studio.world_mut().add_asset(ColorMaterial { alpha_mode, ..default() })));
    let sprite = studio.world_mut().spawn(Sprite::from_color(Color::WHITE, Vec2::splat(80.0))).id();
    let meshes = materials.map(|material| studio.world_mut().spawn((mesh.clone(), material)).id());
    // The tile's trunk is at a y of 9.6, and its picture reaches over the border at an x of 0.
    for character in [sprite, meshes[0], meshes[1]] {
        for (feet_y, colour) in [(12.0, [255, 0, 0]), (7.0, [255; 3]), (40.0, [255, 0, 0]), (-5.0, [255; 3])] {
            studio.world_mut().entity_mut(character).insert((YSort::default(), Transform::from_xyz(10.0, feet_y, 0.0)));
            assert_eq!(studio.shoot(Vec2::new(4.0, 25.0), [4; 2], 1.0)[(2, 2)].0[..3], colour, "{feet_y}");
        }
        studio.world_mut().despawn(character);
    }
}
