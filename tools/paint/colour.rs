//! Colours, mixed in sRGB as a painting program mixes them.

/// Red, green, blue and straight alpha, each from 0 to 1.
#[derive(Clone, Copy)]
pub struct Colour(pub [f32; 4]);

/// The opaque colour `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Colour {
    let [_, r, g, b] = hex.to_be_bytes();
    Colour([r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, 1.0])
}

/// The colour at `level`, from 0 to 1, on a scale of evenly spaced `stops`.
pub fn graded(stops: &[Colour], level: f32) -> Colour {
    let place = level.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let below = (place as usize).min(stops.len() - 2);
    stops[below].mix(stops[below + 1], place - below as f32)
}

/// Lays each of `layers` on top of those before it.
pub fn stacked(layers: impl IntoIterator<Item = Colour>) -> Colour {
    layers.into_iter().fold(Colour::CLEAR, |below, layer| layer.over(below))
}

impl Colour {
    pub const CLEAR: Self = Self([0.0; 4]);

    /// Multiplies the alpha by `opacity`.
    pub const fn faded(self, opacity: f32) -> Self {
        let [r, g, b, a] = self.0;
        Self([r, g, b, a * opacity])
    }

    pub fn mix(self, other: Self, amount: f32) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + (other.0[i] - self.0[i]) * amount))
    }

    /// Lays this colour on top of `below`.
    pub fn over(self, below: Self) -> Self {
        let top = self.0[3];
        if top <= 0.0 {
            return below;
        }
        let alpha = top + below.0[3] * (1.0 - top);
        let [r, g, b, _] = below.mix(self, top / alpha).0;
        Self([r, g, b, alpha])
    }

    /// Rounds red, green and blue to multiples of `step` in 255.
    pub fn posterised(self, step: f32) -> Self {
        let [r, g, b, _] = self.0.map(|channel| (channel * 255.0 / step).round() * step / 255.0);
        Self([r, g, b, self.0[3]])
    }

    pub fn bytes(self) -> [u8; 4] {
        match self.0.map(|channel| (channel * 255.0).round() as u8) {
            // Colour under zero alpha would only bloat the PNG.
            [_, _, _, 0] => [0; 4],
            bytes => bytes,
        }
    }
}
