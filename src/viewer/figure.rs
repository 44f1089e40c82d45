//! The walker's pictures, which are the same in every pack.

use crate::{Actor, Gpu, RenderError, Renderer, World};

/// Four frames of a stride, for each of the facings south, north, west and east, stacked downward.
const SHEET: &[u8] = include_bytes!("../../assets/figure.svg");
pub(super) const STRIDE_FRAMES: u32 = 4;
/// In the sheet's pixels: the place of a frame's feet, and the side of a cell.
const FEET: [f64; 2] = [32.0, 70.0];
const CELL_PIXELS: f64 = 60.0;

/// A renderer that can draw the walker.
pub(super) fn renderer(gpu: &Gpu, world: &World, format: wgpu::TextureFormat) -> Result<Renderer, RenderError> {
    let walker = Actor::from_sheet("figure.svg", SHEET, 4 * STRIDE_FRAMES, FEET, CELL_PIXELS)?;
    Renderer::with_actor(gpu, world, format, walker)
}
