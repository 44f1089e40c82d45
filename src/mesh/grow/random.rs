//! A stream of random numbers for one mesh.

use glam::Vec3;

use crate::hash;

pub(super) struct Random(u32);

impl Random {
    pub fn new(key: u32) -> Self {
        Self(hash::mix(key))
    }

    pub fn key(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(hash::SPREAD);
        hash::mix(self.0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.key() as usize % count
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.key() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub fn offset(&mut self, reach: f32) -> Vec3 {
        Vec3::new(self.within(reach), self.within(reach), self.within(reach))
    }
}
