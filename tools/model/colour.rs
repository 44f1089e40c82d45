//! The colours of vertices.

use glam::{Vec3, vec3};

/// Red, green and blue in sRGB, from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(Vec3);

/// The colour `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Colour {
    Colour(vec3((hex >> 16) as f32 / 255.0, (hex >> 8 & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0))
}

impl Colour {
    pub fn mix(self, other: Self, amount: f32) -> Self {
        Self(self.0.lerp(other.0, amount.clamp(0.0, 1.0)))
    }

    /// Darker for a `factor` below 1, and lighter above. As in the sprites, shade is cool and light is warm.
    pub fn lit(self, factor: f32) -> Self {
        Self((self.0 * (1.0 + (factor - 1.0) * vec3(1.1, 1.0, 0.8))).clamp(Vec3::ZERO, Vec3::ONE))
    }

    /// Opaque and in linear light, as glTF wants it.
    pub fn linear_bytes(self) -> [u8; 4] {
        let linear = self.0.map(|v| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) });
        linear.extend(1.0).to_array().map(|v| (v * 255.0).round() as u8)
    }
}
