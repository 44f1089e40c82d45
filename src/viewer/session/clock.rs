//! Times the frames.

use std::time::Instant;

use crate::viewer::meter::Meter;

/// A stalled frame moves the camera no further than one this long.
const LONGEST_STEP_SECONDS: f64 = 0.25;

/// The start of a frame.
#[derive(Clone, Copy)]
pub(super) struct Tick {
    pub is_first: bool,
    /// Since the start of the frame before.
    pub seconds: f64,
}

impl Tick {
    /// The time by which things move in this frame.
    pub fn step_seconds(self) -> f64 {
        self.seconds.min(LONGEST_STEP_SECONDS)
    }
}

pub(super) struct Clock {
    opened: Instant,
    last_tick: Option<Instant>,
    meter: Meter,
}

impl Clock {
    pub fn new() -> Self {
        Self { opened: Instant::now(), last_tick: None, meter: Meter::new() }
    }

    pub fn tick(&mut self) -> Tick {
        let now = Instant::now();
        match self.last_tick.replace(now) {
            Some(before) => Tick { is_first: false, seconds: (now - before).as_secs_f64() },
            None => Tick { is_first: true, seconds: 0.0 },
        }
    }

    /// The time that animations go by.
    pub fn seconds_open(&self) -> f64 {
        self.opened.elapsed().as_secs_f64()
    }

    /// Counts a frame, by which the world has finished `chunks` in all. Returns whether the rates are new.
    pub fn count_frame(&mut self, chunks: u64) -> bool {
        self.meter.count(chunks)
    }

    /// For a new world, which counts its chunks from 0.
    pub fn restart_meter(&mut self) {
        self.meter = Meter::new();
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }
}
