//! What a renderer can refuse.

use crate::gpu::GpuError;
use crate::pack::PackError;
use crate::world::WorldError;

/// Why a world cannot be drawn.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum RenderError {
    /// The pack's pictures do not fit in the atlas.
    #[error("the pack's art is past the atlas's limit of {most_cells} cells")]
    #[non_exhaustive]
    TooMuchArt {
        /// The most cells of art at this pack's size.
        most_cells: u32,
    },
    /// The pack's meshes have too many textures.
    #[error("the pack's meshes are past the limit of {most} textures")]
    #[non_exhaustive]
    TooManyTextures {
        /// The most different ones.
        most: usize,
    },
    /// A frame in 3D was prepared for a [`Target`](crate::Target) without depth.
    #[error("a pass needs a depth attachment to draw a world in 3D; give its format in the renderer's `Target`")]
    NeedsDepth,
    /// The world's chunk pool does not fit on the device.
    #[error("the world's pool is past the renderer's limit of {most_chunks} chunks")]
    #[non_exhaustive]
    PoolTooLarge {
        /// The largest pool that can be drawn.
        most_chunks: usize,
    },
    /// A target has no pixels, or too many.
    #[error("cannot draw {width}×{height} pixels; the limit is 1 to {most} a side")]
    #[non_exhaustive]
    Size {
        /// The width given.
        width: u32,
        /// The height given.
        height: u32,
        /// The device's longest side.
        most: u32,
    },
    /// The world is solved with another [`Gpu`](crate::Gpu), or is not the one that the renderer was made for.
    #[error("a renderer draws only the world that it was made for, with a clone of that world's `Gpu`")]
    WrongWorld,
    /// An [`Actor`](crate::Actor)'s image cannot be decoded, or does not fit its numbers.
    #[error("this actor cannot be drawn: {reason}")]
    #[non_exhaustive]
    Actor {
        /// What is wrong with it.
        reason: String,
    },
    /// The pack's art cannot be loaded.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Pack(#[from] PackError),
    /// The world's solver failed.
    #[error(transparent)]
    #[diagnostic(transparent)]
    World(#[from] WorldError),
    /// The device failed.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Gpu(#[from] GpuError),
}
