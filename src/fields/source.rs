//! Takes one field of a world from a game's own noise.

use std::sync::Arc;

use noise::NoiseFn;

/// Takes the place of all of a field's waves.
#[derive(Clone)]
pub(crate) struct FieldSource {
    pub field: String,
    pub noise: Arc<dyn NoiseFn<f64, 2> + Send + Sync>,
}

impl FieldSource {
    /// At a place in cells. What is no number counts as zero.
    pub fn at(&self, place: [f64; 2]) -> f64 {
        Some(self.noise.get(place)).filter(|value| !value.is_nan()).map_or(0.0, |value| value.clamp(-2.0, 2.0))
    }
}

impl std::fmt::Debug for FieldSource {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("FieldSource").field(&self.field).finish()
    }
}
