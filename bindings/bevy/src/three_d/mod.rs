//! Shows the world in 3D: `convert` makes Bevy's assets of meshes, `scene` loads a theme's models, and `build` gives
//! each chunk its colliders and its children.

mod build;
mod convert;
mod scene;

use bevy::prelude::*;
pub use build::{ChunkColliders, TileInstance};
pub use scene::TileScene;

use crate::source::Opening;
use crate::{TileloomPlugin, TileloomSystems};

/// Takes the place of [`TileloomPlugin`] in a 3D game. One unit is one cell, and x runs east, y up and z south.
///
/// Each chunk's entity gets [`ChunkColliders`], and children for its land, its water and each [`TileInstance`]. The
/// `Vec2`s of [`Layout`](crate::Layout) and [`TileWorld`](crate::TileWorld) are then x and z.
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tileloom3dPlugin {
    /// Without this, chunks get only their colliders.
    pub draws: bool,
    /// The pixels to a cell in the land's textures. The default is 16.
    pub ground_pixels: u32,
}

impl Tileloom3dPlugin {
    /// For a server, after `MinimalPlugins` and `TransformPlugin`.
    pub fn headless() -> Self {
        Self { draws: false, ..default() }
    }

    /// Sets [`ground_pixels`](Self::ground_pixels).
    #[must_use]
    pub fn with_ground_pixels(self, ground_pixels: u32) -> Self {
        Self { ground_pixels, ..self }
    }
}

impl Default for Tileloom3dPlugin {
    fn default() -> Self {
        Self { draws: true, ground_pixels: 16 }
    }
}

impl Plugin for Tileloom3dPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            scene::forget.run_if(crate::source::is_replaced()),
            scene::start_loading,
            scene::finish_loading,
            build::finish,
            build::start,
        );
        app.add_plugins(TileloomPlugin::headless())
            .insert_resource(*self)
            .init_resource::<scene::Loading>()
            .add_systems(PreUpdate, systems.chain().in_set(TileloomSystems::Draw));
        app.world_mut().resource_mut::<Opening>().is_3d = true;
    }
}
