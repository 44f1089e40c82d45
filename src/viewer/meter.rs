//! Measures frames and finished chunks per second.

use std::time::Instant;

const PERIOD_SECONDS: f64 = 0.5;

pub(super) struct Meter {
    since: Instant,
    frames: u32,
    chunks_before: u64,
    pub frames_per_second: f64,
    pub chunks_per_second: f64,
}

impl Meter {
    pub fn new() -> Self {
        Self { since: Instant::now(), frames: 0, chunks_before: 0, frames_per_second: 0.0, chunks_per_second: 0.0 }
    }

    /// Counts a frame, by which `chunks` have been finished in all. Returns whether the rates are new.
    pub fn count(&mut self, chunks: u64) -> bool {
        self.frames += 1;
        let seconds = self.since.elapsed().as_secs_f64();
        if seconds >= PERIOD_SECONDS {
            *self = Self {
                chunks_before: chunks,
                frames_per_second: f64::from(self.frames) / seconds,
                chunks_per_second: (chunks - self.chunks_before) as f64 / seconds,
                ..Self::new()
            };
        }
        self.frames == 0
    }
}
