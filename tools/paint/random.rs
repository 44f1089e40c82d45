//! Seeded random numbers and noise that joins up across cell borders.

use std::f32::consts::{PI, TAU};

use noise::{NoiseFn, Perlin};

use crate::canvas::CELL;
use crate::point::{Point, point};

/// SplitMix64, written out so that no dependency update can change the art.
pub struct Random(u64);

impl Random {
    /// A stream of its own for each distinct `key`.
    pub fn new(key: &[u32]) -> Self {
        key.iter().fold(Self(0), |mut random, &part| Self(random.bits() ^ u64::from(part)))
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    /// Anywhere in the cell.
    pub fn point(&mut self) -> Point {
        point(self.range(0.0, CELL), self.range(0.0, CELL))
    }
}

/// Smooth noise, roughly from -1 to 1, that is the same on every cell's borders.
pub struct Noise {
    shared: Perlin,
    own: Perlin,
}

impl Noise {
    /// Noises of one `seed` agree on the borders, and differ inside by `look`.
    pub fn new(seed: u32, look: u32) -> Self {
        Self { shared: Perlin::new(seed), own: Perlin::new(Random::new(&[seed, look]).bits() as u32) }
    }

    /// Samples bumps about `size` pixels wide and high.
    pub fn at(&self, p: Point, size: Point) -> f32 {
        // Walking a torus in four dimensions repeats each cell without distortion.
        let ring = |along: f32, size: f32| {
            let (sin, cos) = (along / CELL * TAU).sin_cos();
            [sin, cos].map(|v| f64::from(v * CELL / (TAU * size)) + 0.37)
        };
        let ([a, b], [c, d]) = (ring(p.x, size.x), ring(p.y, size.y));
        let shared = self.shared.get([a, b, c, d]) as f32;
        let own = self.own.get([p.x / size.x, p.y / size.y].map(f64::from)) as f32;
        shared * 1.3 + (own - shared * 1.3) * (interior(p) * 2.0).min(1.0)
    }
}

/// 1 in the middle of the cell, falling to 0 on its borders.
pub fn interior(p: Point) -> f32 {
    ((p.x / CELL * PI).sin() * (p.y / CELL * PI).sin()).max(0.0)
}
