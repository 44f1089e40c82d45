//! Varies a picture's tint, scale and place by its cell's hash. `shaders/render/art.wgsl` does the same on a device.
//! Tiles never depend on it.

use crate::appearance::Jitter;
use crate::grid::Grid;
use crate::hash::mix;

/// The point of a tile's cell that stays still as its picture grows: about where a trunk meets the ground.
pub(crate) const PIVOT: [f32; 2] = [0.5, 0.7];
/// How red, green and blue move as a tint leans warm.
pub(crate) const WARMTH: [f32; 3] = [0.7, 0.0, -0.4];

pub(crate) struct Pose {
    /// In cells.
    pub offset: [f32; 2],
    pub scale: f32,
    pub tint: [f32; 3],
}

impl Pose {
    pub fn new(jitter: Jitter, hash: u32) -> Self {
        let either_way = |byte: u8| f32::from(byte) / 127.5 - 1.0;
        let ([x, y, size, light], warmth) = (mix(hash).to_le_bytes().map(either_way), either_way((hash >> 24) as u8));
        Self {
            offset: [x * jitter.offset, y * jitter.offset],
            scale: 1.0 + size * jitter.scale,
            tint: WARMTH.map(|lean| 1.0 + (light + lean * warmth) * jitter.tint),
        }
    }

    /// Where it moves the top left of a picture to. Both count pixels from the top left of the cell's box.
    pub fn moved(&self, shape: Grid, place: [i32; 2]) -> [f32; 2] {
        let [still, moved] = [PIVOT, [0, 1].map(|axis| PIVOT[axis] + self.offset[axis])]
            .map(|point| shape.to_pixels(point.map(f64::from)));
        [0, 1].map(|axis| place[axis] as f32 * self.scale + (moved[axis] - still[axis] * f64::from(self.scale)) as f32)
    }
}

/// How far a picture that reaches this many cells from its tile may reach once it is jittered.
pub(super) fn reach(jitter: Jitter, cells: u32) -> u32 {
    cells + (jitter.offset + jitter.scale * (cells as f32 + 1.0)).ceil() as u32
}
