//! Seeded random numbers, the same on every run.

use glam::Vec3;

/// A PCG stream, written out so that no dependency update can change the art.
pub struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(Self(seed).bits())
    }

    /// The stream of a place, so that faces which share a corner agree on it.
    pub fn at(place: Vec3, seed: u32) -> Self {
        let parts = (place * 500.0).round().to_array();
        parts.iter().fold(Self::new(seed), |mut random, &part| Self::new(random.bits() ^ (part as i32).cast_unsigned()))
    }

    fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        let word = ((self.0 >> ((self.0 >> 28) + 4)) ^ self.0).wrapping_mul(277_803_737);
        (word >> 22) ^ word
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    /// Up to `reach` to either side of 0.
    pub fn spread(&mut self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.bits() as usize % choices.len()]
    }
}
