//! Tells which of the keys that steer are down.

use glam::DVec2;

const FAST_FACTOR: f64 = 4.0;

/// The keys that are down, each axis from -1 to 1.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Keys {
    /// Right and down. They move the view.
    pub wasd: [f64; 2],
    /// Right and down. They move it too in 2D, and turn it in 3D.
    pub arrows: [f64; 2],
    /// Inward.
    pub zoom: f64,
    /// Whether Shift is down.
    pub is_fast: bool,
}

impl Keys {
    pub(super) fn haste(&self) -> f64 {
        if self.is_fast { FAST_FACTOR } else { 1.0 }
    }

    pub(super) fn direction_2d(&self) -> DVec2 {
        (DVec2::from(self.wasd) + DVec2::from(self.arrows)).clamp(DVec2::NEG_ONE, DVec2::ONE).normalize_or_zero()
    }

    /// The direction on the screen in which a figure walks, times the factor on its speed.
    #[cfg(feature = "viewer")]
    pub(crate) fn pace(&self) -> DVec2 {
        self.direction_2d() * self.haste().sqrt()
    }
}
