//! Endless, seamless tile worlds from Wave Function Collapse, solved and drawn on the GPU.
//!
//! A [`Pack`] describes tiles and their rules, and compiles to [`Rules`]. A [`World`] grows from
//! those and a seed. Every cell obeys the rules, and depends only on pack, generator, seed, preset,
//! knobs, edits and position: never on the order of visits, the number of threads or the device.
//!
//! ```
//! # #[cfg(not(feature = "gpu"))] fn main() {}
//! # #[cfg(feature = "gpu")]
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let own = match tileloom::Gpu::request() {
//! #     Err(_) if std::env::var_os("CI").is_none() => return Ok(()),
//! #     own => own?,
//! # };
//! # let (device, queue, player_cell) = (own.device(), own.queue(), Cell::new(3, -7));
//! # struct Game(Vec<tileloom::Event>);
//! # impl Game { fn apply(&mut self, event: tileloom::Event) { self.0.push(event) } }
//! # let mut game = Game(Vec::new());
//! use tileloom::{Cell, Gpu, Pack, World};
//!
//! let rules = Pack::load("assets/packs/overworld")?.compile()?;
//! let gpu = Gpu::from_device(device.clone(), queue.clone())?; // Optional: the CPU gives the same tiles.
//! let mut world = World::builder(rules).seed(42).gpu(gpu).build()?;
//! let focus = world.add_focus(Cell::new(0, 0), 256); // The radius is in cells.
//!
//! // In each frame:
//! world.move_focus(focus, player_cell);
//! for event in world.update()? {
//!     game.apply(event); // Ready, Changed or Dropped. `update` never blocks.
//! }
//! let tile = world.tile(player_cell); // None until its chunk is ready.
//! # assert!(tile.is_none());
//!
//! world.pin(Cell::new(3, -7), "water")?; // An edit. Its surroundings are solved again.
//! let map = world.generate(Cell::new(0, 0)..Cell::new(512, 512))?; // This blocks: it is for tools and tests.
//! # assert_eq!(map.region().width(), 512);
//! # world.settle()?;
//! # assert_eq!(world.tile(player_cell).unwrap().terrain(), "water");
//! # Ok(())
//! # }
//! ```
//!
//! A pack can come from any [`Files`], work runs on an [`Executor`] of your choice, and any engine can draw
//! [`ChunkSnapshot`]s with an `Atlas`. Errors implement [`std::error::Error`] and [`miette::Diagnostic`].
//!
//! With no default features, the crate generates on the CPU and depends on neither wgpu nor winit.

// Each module uses only those listed above it.
mod grid;

mod hash;

mod simd;

mod text;

mod files;

mod executor;

mod generator;

mod route;

mod pack;

mod rules;

#[cfg_attr(not(feature = "render"), expect(dead_code, reason = "a pack is checked whole, even where nothing draws it"))]
mod appearance;

#[cfg(feature = "art")]
mod images;

#[cfg(feature = "mesh")]
mod mesh;

#[cfg(feature = "gpu")]
mod gpu;

mod fields;

mod landmarks;

mod solve;

#[cfg(feature = "mesh")]
mod land;

mod fit;

mod edit;

#[cfg_attr(not(any(feature = "import", feature = "export")), expect(dead_code, reason = "only those use it"))]
mod tiled;

#[cfg(feature = "import")]
mod import;

mod compile;

mod world;

#[cfg(feature = "art")]
#[cfg_attr(not(any(feature = "render", feature = "export")), expect(dead_code, reason = "only those paint and shade"))]
mod art;

#[cfg(feature = "art")]
mod draw;

#[cfg(feature = "mesh")]
mod scene;

pub mod check;

#[cfg(any(feature = "save", feature = "export"))]
mod staging;

#[cfg(feature = "save")]
mod save;

#[cfg(feature = "render")]
mod render;

#[cfg(feature = "render")]
#[doc(hidden)]
pub mod explore;

#[cfg(feature = "export")]
pub mod export;

#[cfg(feature = "viewer")]
pub mod viewer;

#[cfg(all(test, feature = "gpu"))]
#[path = "../tests/suite/skip.rs"]
mod skip;

#[cfg(feature = "save")]
pub use compile::FitCache;
pub use compile::{Pack, Rules};
#[cfg(feature = "art")]
pub use draw::{Atlas, AtlasFrame, AtlasPage, DrawItem, Sprite};
pub use edit::{Edit, Misfit, PIN_REACH, Pin};
pub use executor::Executor;
pub use fields::{Brush, Dab, Heightmap, HeightmapError, Level};
pub use files::Files;
pub use generator::{Generator, UnknownGenerator};
#[cfg(feature = "glam")]
pub use glam;
#[cfg(feature = "gpu")]
pub use gpu::{Gpu, GpuError};
pub use grid::{CHUNK_SIDE, Cell, Chunk, Grid, Half, Region, RegionError, WORLD_LIMIT};
pub use hash::Seed;
pub use landmarks::{LandmarkId, Site, Way};
#[cfg(feature = "mesh")]
pub use mesh::{Material, Mesh, Primitive, Texture, Vertex};
pub use noise;
pub use pack::{ImportOptions, Layout, Likeness};
pub use pack::{PackError, Problem};
pub use rayon;
#[cfg(feature = "render")]
pub use render::{
    Actor, Camera, Camera3d, Detail, Flight, FrameStats, FrameTimes, Offscreen, RenderError, Renderer, Target,
};
pub use route::{Route, RouteKind};
pub use rules::{BIOMES, Gameplay, Knob, LayerId, Link, Property, TileId};
#[cfg(feature = "save")]
pub use save::{SaveError, Viewpoint, WorldFile};
#[cfg(feature = "mesh")]
pub use scene::{Colliders, HeightField, Instance, Model, Scene, Scenery, Solid};
pub use solve::SolveError;
#[doc(hidden)]
pub use text::printable;
#[cfg(feature = "gpu")]
pub use wgpu;
#[doc(hidden)]
pub use world::bench;
pub use world::{ChunkSnapshot, Event, FocusId, Map, Stack, Stats, ViewFocus, World, WorldBuilder, WorldError};
