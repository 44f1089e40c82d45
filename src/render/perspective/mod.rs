//! Draws a world in 3D, with one indirect, instanced draw call.
//!
//! Each frame, `eye` works out the view, `patches` chooses the land from the quadtree of pages, and `reliefs` has its
//! heights. The device then reads the chunks' tiles from the pool, and lists the `clusters` of land and of meshes that
//! can be seen. An instance is one cluster, whose vertices come from storage.

mod canvas;
mod clusters;
mod eye;
mod frames;
mod passes;
mod patches;
mod reliefs;
mod shaders;
#[cfg(test)]
mod tests;

use canvas::Canvas;
use passes::Passes;
use reliefs::Reliefs;

use crate::scene::Scene;

/// What the view in 3D needs beyond that in 2D, for one theme.
pub(super) struct Perspective {
    scene: Scene,
    reliefs: Reliefs,
    passes: Passes,
    /// How far any mesh reaches from its origin.
    overhang: f32,
    /// `None` while it draws in a game's own pass.
    canvas: Option<Canvas>,
    /// It rises from 1 while frames have more clusters than fit.
    crowding: f64,
}

impl Perspective {
    pub fn canvas(&self) -> Option<&Canvas> {
        self.canvas.as_ref()
    }

    /// Returns the number of draw calls made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> u32 {
        self.passes.draw(pass)
    }
}
