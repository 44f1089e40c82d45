//! Says whether a view is in 3D, and from where it looks.

use std::ops::RangeInclusive;

use crate::Rules;
use crate::appearance::{Paint, Sprite};

/// Whether a view is in 3D, and from where it then looks at the point in its middle. Whatever is `None` has a default,
/// and a number past its limits is kept within them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Perspective {
    /// By default, a view is in 3D if another field is set, or if its pack has meshes and no pictures, as a kit has.
    pub is_3d: Option<bool>,
    /// Degrees clockwise from north. By default, it faces what is up in 2D.
    pub heading: Option<f64>,
    /// Degrees from straight down. The default is 60.
    pub tilt: Option<f64>,
    /// Cells from the eye to that point. By default, a cell there is as large as in 2D.
    pub distance: Option<f64>,
}

impl Perspective {
    /// From straight down to the horizon.
    pub const TILTS: RangeInclusive<f64> = 0.0..=88.0;
    /// From among the trees to over whole mountain ranges.
    pub const DISTANCES: RangeInclusive<f64> = 3.0..=8192.0;
    pub(super) const DEFAULT_TILT: f64 = 60.0;

    /// Whether it shows a world of these rules in 3D.
    pub fn is_3d_for(&self, rules: &Rules) -> bool {
        self.is_3d.unwrap_or_else(|| self.heading.or(self.tilt).or(self.distance).is_some() || is_kit(rules))
    }
}

fn is_kit(rules: &Rules) -> bool {
    let tiles = &rules.appearance().tiles;
    let is_color = |sprite: &Sprite| matches!(sprite.cuts[0].paint, Paint::Color(_));
    let has_meshes = tiles.iter().any(|tile| tile.pieces.as_ref().is_some_and(|pieces| !pieces.is_empty()));
    has_meshes && tiles.iter().flat_map(|tile| &tile.sprites).all(is_color)
}
