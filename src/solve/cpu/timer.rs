//! Times the stages of the Rust solver, for benchmarks. Nothing else here reads a clock.

use std::time::Instant;

use super::{Stage, StageObserver};

/// In the order of [`Stage`].
const NAMES: [&str; 7] = ["plan", "fields", "reset", "propagate", "collapse", "store", "compose"];

/// What a batch runs with: no observer at all, or a timer.
pub(super) trait Meter: StageObserver + Default + Send {
    /// Ends the present stage, and returns the seconds spent in each.
    fn stop(self) -> [f64; NAMES.len()] {
        [0.0; _]
    }
}

impl Meter for () {}

#[derive(Default)]
pub(super) struct Timer {
    seconds: [f64; NAMES.len()],
    running: Option<(Stage, Instant)>,
}

impl StageObserver for Timer {
    const SEES_ROUNDS: bool = false;

    fn enter(&mut self, stage: Stage) {
        let now = Instant::now();
        if let Some((ended, start)) = self.running.replace((stage, now)) {
            self.seconds[ended as usize] += (now - start).as_secs_f64();
        }
    }
}

impl Meter for Timer {
    fn stop(mut self) -> [f64; NAMES.len()] {
        self.enter(Stage::Fields);
        self.seconds
    }
}

/// Each stage's name with its total.
pub(super) fn totals(readings: &[[f64; NAMES.len()]]) -> Vec<(&'static str, f64)> {
    (0..NAMES.len()).map(|stage| (NAMES[stage], readings.iter().map(|seconds| seconds[stage]).sum())).collect()
}
