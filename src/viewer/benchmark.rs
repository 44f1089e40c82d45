//! Runs the benchmark flight in the window, and sums up its frame times.

use crate::{Camera, Flight, FrameTimes};

pub(super) struct Benchmark {
    flight: Flight,
    frame_seconds: Vec<f64>,
    pub chunks_before: u64,
}

impl Benchmark {
    pub fn new(camera: Camera, chunks_before: u64) -> Self {
        Self { flight: Flight::new(camera), frame_seconds: Vec::new(), chunks_before }
    }

    /// The next frame's camera, given how long the last frame took.
    pub fn next(&mut self, seconds: f64) -> Option<Camera> {
        self.flight.next().inspect(|_| self.frame_seconds.push(seconds))
    }

    pub fn progress(&self) -> String {
        format!("benchmark flight {} of {}; B stops it", self.frame_seconds.len(), Flight::FRAMES)
    }

    /// `None` if no frame was flown. `chunks` have been finished in all by now.
    pub fn result(self, chunks: u64) -> Option<String> {
        (!self.frame_seconds.is_empty()).then(|| {
            format!("benchmark flight: {}; {} chunks", FrameTimes::new(self.frame_seconds), chunks - self.chunks_before)
        })
    }
}
