//! Endless, seamless tile worlds from Wave Function Collapse, solved and drawn on the GPU.
//!
//! A [`Pack`] describes tiles and their rules, and compiles to [`Rules`]. A [`World`] grows from
//! those and a seed. Every cell obeys the rules, and depends only on pack, seed, preset, knobs,
//! edits and position: never on the order of visits, the number of threads or the device.
//!
//! ```
//! use tileloom::{Cell, Pack, World};
//!
//! let rules = Pack::builtin("meadow")?.compile()?;
//! let mut world = World::builder(rules).seed(42).preset("forest").build()?;
//!
//! // A game streams chunks around its players.
//! let player = Cell::new(3, -7);
//! let focus = world.add_focus(player, 64);
//! while world.tile(player).is_none() {
//!     world.move_focus(focus, player);
//!     for event in world.update()? {
//!         println!("{event:?}");
//!     }
//! }
//!
//! // A tool asks for a region, and gets the same tiles.
//! let map = world.generate(Cell::new(-50, -50)..Cell::new(50, 50))?;
//! assert!(map.tile(player).unwrap().names().eq(world.tile(player).unwrap().names()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module uses only those listed above it.
mod grid;

mod hash;

mod simd;

mod pack;

#[cfg_attr(not(feature = "art"), expect(dead_code, reason = "rules also carry what only drawing reads"))]
mod rules;

#[cfg(feature = "gpu")]
mod gpu;

mod fields;

mod survey;

mod solve;

mod tune;

mod edit;

mod world;

#[cfg(feature = "art")]
mod art;

#[cfg(feature = "import")]
mod import;

pub mod check;

#[cfg(feature = "save")]
mod files;

#[cfg(feature = "save")]
mod save;

#[cfg(feature = "render")]
mod render;

#[cfg(feature = "export")]
pub mod export;

#[cfg(feature = "viewer")]
pub mod viewer;

#[cfg(all(test, feature = "gpu"))]
#[path = "../tests/suite/skip.rs"]
mod skip;

pub use edit::{Edit, Misfit, PIN_REACH, Pin};
pub use fields::{Brush, Dab, Heightmap, HeightmapError};
#[cfg(feature = "gpu")]
pub use gpu::{Gpu, GpuError};
pub use grid::{CHUNK_SIDE, Cell, Chunk, Grid, Half, Region, RegionError, WORLD_LIMIT};
pub use hash::Seed;
#[cfg(feature = "import")]
pub use import::ImportOptions;
pub use pack::{Pack, PackError, Problem};
#[cfg(feature = "render")]
pub use render::{Camera, Detail, Flight, FrameStats, FrameTimes, Offscreen, RenderError, Renderer};
pub use rules::{BIOMES, Gameplay, Knob, LayerId, Link, Property, Rules, TileId};
#[cfg(feature = "save")]
pub use save::{SaveError, Viewpoint, WorldFile};
pub use solve::SolveError;
#[cfg(feature = "gpu")]
pub use wgpu;
pub use world::{Event, FocusId, Map, Stack, Stats, World, WorldBuilder, WorldError};
