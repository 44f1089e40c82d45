//! Tells what a surface is made of by its colour.

/// In sRGB.
#[derive(Clone, Copy)]
pub(super) struct Color(pub [u8; 3]);

impl Color {
    /// The leeway is for kits whose textures are gradients.
    pub fn is_like(self, other: Self) -> bool {
        self.distance(other) <= 20
    }

    /// Whether they could be shades of one material.
    pub fn is_akin(self, other: Self) -> bool {
        self.distance(other) <= 40
    }

    fn distance(self, other: Self) -> u8 {
        (0..3).map(|channel| self.0[channel].abs_diff(other.0[channel])).max().unwrap_or(0)
    }

    pub fn is_water(self) -> bool {
        let [red, green, blue] = self.0.map(i32::from);
        blue >= red + 30 && green >= red + 15 && blue >= green - 8
    }

    pub fn is_green(self) -> bool {
        let [red, green, blue] = self.0.map(i32::from);
        green >= red - 4 && green > blue + 8 && green - red.min(blue) > 24
    }

    pub fn is_grey(self) -> bool {
        let [red, green, blue] = self.0;
        red.max(green).max(blue) - red.min(green).min(blue) < 36
    }

    /// The name of a ground.
    pub fn material(self) -> &'static str {
        let [red, green, blue] = self.0;
        match () {
            () if self.is_water() => "water",
            () if self.is_green() => "grass",
            () if red.min(green).min(blue) > 228 => "snow",
            () if self.is_grey() || blue > red => "stone",
            () if green > 200 => "sand",
            () => "dirt",
        }
    }
}
