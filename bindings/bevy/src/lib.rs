//! An endless [tileloom] world as a Bevy plugin.
//!
//! Add [`TileloomPlugin`], insert a [`WorldSource`], and give a [`Focus`] to the camera. The world opens off the frame,
//! and becomes the resource [`TileWorld`]. Its chunks are then entities with [`TileChunk`] and [`Solids`], and a
//! character with [`YSort`] walks among their trees. With the feature `3d`, `Tileloom3dPlugin` shows it in 3D.
//!
//! ```no_run
#![doc = include_str!("../examples/endless.rs")]
//! ```

// Each module uses only those listed above it.
mod error;

mod layout;

mod world;

mod source;

mod focus;

mod chunk;

mod place;

mod draw;

#[cfg(feature = "3d")]
mod three_d;

use bevy::prelude::*;
pub use chunk::{ChunkMessage, Solid, Solids, TileChunk};
pub use error::TileloomError;
pub use focus::Focus;
pub use layout::{GROUND_Z, Layout, ORIGIN_REACH, UPRIGHT_Z};
pub use place::YSort;
pub use source::{WorldOpened, WorldSource};
#[cfg(feature = "3d")]
pub use three_d::{ChunkColliders, TileInstance, TileScene, Tileloom3dPlugin};
pub use tileloom;
pub use world::TileWorld;

/// Opens the world of the [`WorldSource`], streams it around each [`Focus`], and draws it.
///
/// Add it after `DefaultPlugins`, or add [`headless`](Self::headless) after `MinimalPlugins` and `TransformPlugin`.
#[derive(Clone, Copy, Debug)]
pub struct TileloomPlugin {
    /// The most chunks whose meshes are built in one frame, nearest to a focus first. The default is 2.
    /// With 0, no art is loaded and nothing is drawn.
    pub meshed_per_frame: usize,
}

impl TileloomPlugin {
    /// For a server, or a game that draws the chunks itself.
    pub fn headless() -> Self {
        Self { meshed_per_frame: 0 }
    }
}

impl Default for TileloomPlugin {
    fn default() -> Self {
        Self { meshed_per_frame: 2 }
    }
}

/// The plugin's systems, for a game that has to order its own around them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TileloomSystems {
    /// In `PreUpdate`: opens the world, follows the foci, and spawns, changes and despawns chunks.
    Stream,
    /// In `PreUpdate`, after that: loads art and builds meshes.
    Draw,
    /// In `PostUpdate`, before transforms propagate: applies [`YSort`] and [`TileWorld::move_origin`].
    Place,
}

impl Plugin for TileloomPlugin {
    fn build(&self, app: &mut App) {
        let stream = (
            source::start_opening.run_if(resource_exists_and_changed::<WorldSource>),
            source::finish_opening,
            chunk::despawn_all.run_if(source::is_replaced()),
            focus::follow,
            chunk::stream,
        );
        app.add_message::<WorldOpened>()
            .add_message::<ChunkMessage>()
            .add_message::<TileloomError>()
            .init_resource::<source::Opening>()
            .configure_sets(PreUpdate, (TileloomSystems::Stream, TileloomSystems::Draw).chain())
            .configure_sets(PostUpdate, TileloomSystems::Place.before(TransformSystems::Propagate))
            .add_systems(PreUpdate, stream.chain().in_set(TileloomSystems::Stream))
            .add_systems(PostUpdate, (place::follow_origin, place::sort).chain().in_set(TileloomSystems::Place))
            .add_systems(Last, error::log);
        if self.meshed_per_frame > 0 {
            let draw = (draw::forget_art.run_if(source::is_replaced()), draw::load_art, draw::build_meshes);
            app.add_plugins(draw::add_material)
                .init_resource::<draw::Art>()
                .insert_resource(draw::MeshedPerFrame(self.meshed_per_frame))
                .add_systems(PreUpdate, draw.chain().in_set(TileloomSystems::Draw));
        }
    }
}

#[cfg(all(doctest, feature = "3d"))]
#[doc = include_str!("../README.md")]
struct Readme;
