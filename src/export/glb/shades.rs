//! Groups the tints of a model's instances into a few shades, since a node of glTF cannot have a tint of its own.

use glam::{DVec3, Vec3};
use indexmap::IndexMap;

/// Tints share a shade if they round to the same step of green, and of red and blue above that. A jitter changes
/// lightness most, so its steps are the finer.
const LIGHTNESS_STEPS: f32 = 16.0;
const HUE_STEPS: f32 = 8.0;

/// The sum and the number of the tints of each shade.
#[derive(Clone, Default)]
pub(super) struct Shades(IndexMap<[i32; 3], (DVec3, f64)>);

impl Shades {
    /// Returns the position of the tint's shade among the [`means`](Self::means).
    pub fn add(&mut self, tint: [f32; 3]) -> usize {
        let [red, green, blue] = tint;
        let steps = [green * LIGHTNESS_STEPS, (red - green) * HUE_STEPS, (blue - green) * HUE_STEPS];
        let shade = self.0.entry(steps.map(|step| step.round() as i32));
        let position = shade.index();
        let (sum, count) = shade.or_default();
        *sum += Vec3::from(tint).as_dvec3();
        *count += 1.0;
        position
    }

    pub fn means(&self) -> impl Iterator<Item = Vec3> {
        self.0.values().map(|&(sum, count)| (sum / count).as_vec3())
    }

    /// A material can only darken. So a model's own colours are brightened by this much, and each shade is divided by
    /// it. It is rounded up, so that models can share a brightened texture.
    pub fn brightening(&self) -> Vec3 {
        let brightest = self.means().fold(Vec3::ONE, Vec3::max);
        (brightest * LIGHTNESS_STEPS).ceil() / LIGHTNESS_STEPS
    }
}
