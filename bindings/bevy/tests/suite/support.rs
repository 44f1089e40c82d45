//! Apps to test with.

use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_tileloom::tileloom::export::{Exporter, PngOptions};
use bevy_tileloom::tileloom::{self, Cell, Pack, Region, Rules};
use bevy_tileloom::{
    ChunkMessage, Focus, TileChunk, TileWorld, TileloomError, TileloomPlugin, WorldOpened, WorldSource,
};
use image::RgbaImage;

/// Only a test that would hang waits this long.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub static MEADOW: LazyLock<Rules> = LazyLock::new(|| Pack::builtin("meadow").unwrap().compile().unwrap());

/// The header of a [`towers`] pack for each shape of cell, and for each way to order layers.
pub const GRIDS: [&str; 7] = [
    "cell_pixels = 32",
    "cell_pixels = 32\nlayer_by_layer = true",
    "cell_pixels = 32\npixel_art = true",
    "isometric = true\ncell_pixels = 32\ncell_height = 16",
    "topology = 'hex'\ncell_pixels = 28\ncell_height = 32",
    "topology = 'hex'\nflat_top = true\ncell_pixels = 32\ncell_height = 28",
    "topology = 'triangle'\ncell_pixels = 32\ncell_height = 28",
];

/// A pack whose upright tiles overlap their neighbours in every direction, so that any wrong order shows.
pub fn towers(header: &str) -> Rules {
    let text = format!(
        r##"format = 1
        id = "towers"
        version = "1.0.0"
        license = "CC0-1.0"
        {header}
        [[layers]]
        name = "ground"
        tiles = [{{ name = "grass", sprite = "#408040" }}, {{ name = "sand", sprite = "#c0b070" }}]
        [[layers]]
        name = "low"
        upright = true
        tiles = [
            {{ name = "none", weight = 2 }},
            {{ name = "red", sprite = {{ image = "#ff0000", offset = [9, -12] }}, gameplay.solid = true }},
            {{ name = "blue", sprite = {{ image = "#0000ff", offset = [-9, 5] }} }},
        ]
        [[layers]]
        name = "high"
        upright = true
        tiles = [{{ name = "none", weight = 6 }}, {{ name = "shade", sprite = {{ image = "#00000080", offset = [4, -7] }} }}]
        "##
    );
    Pack::from_toml(&text).unwrap().compile().unwrap()
}

/// An app, and all the messages that it has had.
#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    pub chunk_messages: Vec<ChunkMessage>,
    pub errors: Vec<TileloomError>,
    pub openings: usize,
}

impl Game {
    pub fn new(app: App) -> Self {
        Self { app, chunk_messages: Vec::new(), errors: Vec::new(), openings: 0 }
    }

    pub fn headless() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, TileloomPlugin::headless()));
        Self::new(app)
    }

    /// It makes meshes, and has no device to draw them on.
    pub fn meshing(assets: AssetPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, assets)).init_asset::<Mesh>().init_asset::<Image>();
        app.add_plugins(TileloomPlugin::default());
        Self::new(app)
    }

    pub fn frame(&mut self) {
        self.app.update();
        let world = self.app.world_mut();
        self.chunk_messages.extend(world.resource_mut::<Messages<ChunkMessage>>().drain());
        self.errors.extend(world.resource_mut::<Messages<TileloomError>>().drain());
        self.openings += world.resource_mut::<Messages<WorldOpened>>().drain().count();
    }

    /// Runs two frames, in which any move reaches its focus, and then as many as it takes.
    pub fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        self.frame();
        self.frame();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened; the errors are {:?}", self.errors);
            std::thread::sleep(Duration::from_millis(2));
            self.frame();
        }
    }

    pub fn try_open(&mut self, source: WorldSource) -> Result<(), TileloomError> {
        let before = self.openings;
        self.insert_resource(source);
        self.run_until(|game| game.openings > before || !game.errors.is_empty());
        self.errors.pop().map_or(Ok(()), Err)
    }

    pub fn open(&mut self, source: WorldSource) {
        self.try_open(source).unwrap();
    }

    pub fn settle(&mut self) {
        self.run_until(|game| game.tiles().is_settled());
    }

    pub fn draw(&mut self) {
        self.run_until(|game| game.tiles().is_drawn());
    }

    pub fn tiles(&mut self) -> Mut<'_, TileWorld> {
        self.world_mut().resource_mut()
    }

    pub fn focus(&mut self, cell: Cell, radius: u32) -> Entity {
        let place = Transform::from_translation(self.tiles().layout().middle(cell).extend(0.0));
        self.world_mut().spawn((Focus::Radius(radius), place, GlobalTransform::from(place))).id()
    }

    pub fn move_to(&mut self, entity: Entity, cell: Cell) {
        let middle = self.tiles().layout().middle(cell);
        self.world_mut().get_mut::<Transform>(entity).unwrap().translation = middle.extend(0.0);
    }

    pub fn all<C: Component + Clone>(&mut self) -> Vec<C> {
        self.world_mut().query::<&C>().iter(self.world()).cloned().collect()
    }

    /// The chunks that have an entity, in order.
    pub fn chunks(&mut self) -> Vec<[i32; 2]> {
        let mut chunks = Vec::from_iter(self.all::<TileChunk>().iter().map(|own| [own.chunk().x, own.chunk().y]));
        chunks.sort_unstable();
        chunks
    }

    /// A component of the chunk that holds a cell.
    pub fn at<C: Component>(&self, cell: Cell) -> &C {
        self.world().get(self.world().resource::<TileWorld>().chunk_entity(cell.chunk()).unwrap()).unwrap()
    }
}

/// A region as the library's own painter shows it.
pub fn exported(world: &mut tileloom::World, region: Region) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("region.png");
    Exporter::default().write_png(world, region, &path, PngOptions::default(), |_| ()).unwrap();
    image::open(path).unwrap().into_rgba8()
}

/// The share of the opaque pixels of `expected` from which `actual` is further than `tolerance` in any channel.
pub fn share_wrong(expected: &RgbaImage, actual: &RgbaImage, tolerance: u8) -> f64 {
    assert_eq!(expected.dimensions(), actual.dimensions());
    let opaque = Vec::from_iter(expected.pixels().zip(actual.pixels()).filter(|(expected, _)| expected[3] == 255));
    let wrong = opaque.iter().filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > tolerance));
    wrong.count() as f64 / opaque.len() as f64
}

/// Saves a picture under `target/tmp`, to be looked at.
pub fn keep(name: &str, picture: &RgbaImage) {
    picture.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"))).unwrap();
}
