//! Random numbers that are the same on every machine.

use crate::hash::fold;

#[derive(Clone)]
pub(super) struct Dice {
    key: u32,
    rolls: u32,
}

impl Dice {
    pub fn new(key: u32) -> Self {
        Self { key, rolls: 0 }
    }

    pub fn roll(&mut self) -> u32 {
        self.rolls += 1;
        fold(self.key, self.rolls)
    }

    pub fn below(&mut self, end: usize) -> usize {
        ((u64::from(self.roll()) * end as u64) >> 32) as usize
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.roll() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }
}
