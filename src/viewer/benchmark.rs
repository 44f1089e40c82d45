//! Runs the benchmark flight in the window, and sums up its frame times.

use crate::explore::{Flight3d, Pilot};
use crate::{Flight, FrameTimes, World};

enum Path {
    Flat(Flight),
    Perspective(Flight3d),
}

pub(super) struct Benchmark {
    path: Path,
    frame_seconds: Vec<f64>,
    pub chunks_before: u64,
}

impl Benchmark {
    pub fn new(pilot: &Pilot, chunks_before: u64) -> Self {
        let path = match pilot.is_3d() {
            true => Path::Perspective(Flight3d::default()),
            false => Path::Flat(Flight::new(*pilot.camera())),
        };
        Self { path, frame_seconds: Vec::new(), chunks_before }
    }

    /// Flies the next frame, given how long the last one took. Returns false if none is left.
    pub fn advance(&mut self, pilot: &mut Pilot, world: &mut World, seconds: f64) -> bool {
        match &mut self.path {
            Path::Perspective(flight) => {
                if !flight.advance(pilot, world) {
                    return false;
                }
            }
            Path::Flat(flight) => {
                let Some(camera) = flight.next() else { return false };
                pilot.zoom_by(world, camera.zoom() / pilot.camera().zoom(), [0.0; 2]);
                pilot.look_at(world, camera.centre());
            }
        }
        self.frame_seconds.push(seconds);
        true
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
