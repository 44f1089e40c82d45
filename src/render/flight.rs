//! The benchmark flight's fixed camera path, and a summary of its frame times.

use std::f64::consts::TAU;

use super::Camera;

/// Zoom at each share of the flight. It passes through all three levels of detail.
const ZOOMS: [(f64, f64); 8] =
    [(0.0, 32.0), (0.15, 64.0), (0.4, 16.0), (0.6, 6.0), (0.7, 2.0), (0.78, 0.25), (0.86, 6.0), (1.0, 32.0)];
const PIXELS_PER_FRAME: f64 = 16.0;

/// A camera for each of [`Flight::FRAMES`] frames. It moves by frames and not by time, so every
/// machine draws the same views.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Flight {
    camera: Camera,
    frame: usize,
}

impl Flight {
    /// Its length.
    pub const FRAMES: usize = 900;

    /// Starts where `camera` looks.
    pub fn new(camera: Camera) -> Self {
        Self { camera, frame: 0 }
    }
}

impl Iterator for Flight {
    type Item = Camera;

    fn next(&mut self) -> Option<Camera> {
        let share = self.frame as f64 / Self::FRAMES as f64;
        let &[(start, from), (end, to)] = ZOOMS.array_windows().find(|[_, (end, _)]| share < *end)?;
        let zoom = from * (to / from).powf((share - start) / (end - start));
        let heading = 0.7 * (share * TAU * 1.5).sin();
        self.camera.zoom_by(zoom / self.camera.zoom(), [0.0; 2]);
        self.camera.pan([heading.cos(), heading.sin()].map(|part| part * PIXELS_PER_FRAME));
        self.frame += 1;
        Some(self.camera)
    }
}

/// How long some frames took, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
#[doc(hidden)]
pub struct FrameTimes {
    /// How many there were.
    pub frames: usize,
    /// Half took no longer than this.
    pub median_ms: f64,
    /// 99 in 100 took no longer than this.
    pub p99_ms: f64,
    /// The slowest.
    pub worst_ms: f64,
}

impl FrameTimes {
    /// Sums up each frame's seconds.
    pub fn new(mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        let percentile = |percent: usize| {
            seconds.get((seconds.len() * percent).div_ceil(100).saturating_sub(1)).map_or(0.0, |time| time * 1e3)
        };
        Self { frames: seconds.len(), median_ms: percentile(50), p99_ms: percentile(99), worst_ms: percentile(100) }
    }
}

impl std::fmt::Display for FrameTimes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { frames, median_ms, p99_ms, worst_ms } = self;
        write!(
            f,
            "{frames} frames: median {median_ms:.1} ms, 99th percentile {p99_ms:.1} ms ({:.2}×), worst {worst_ms:.1} ms",
            p99_ms / median_ms
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flight_has_its_length_and_reaches_the_overview() {
        let zooms: Vec<_> = Flight::new(Camera::new(Default::default(), 3.0)).map(|camera| camera.zoom()).collect();
        assert_eq!(zooms.len(), Flight::FRAMES);
        assert!(zooms.iter().any(|&zoom| zoom < 0.3) && zooms.iter().any(|&zoom| zoom > 63.0));
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let times = FrameTimes::new((1..=200).rev().map(f64::from).collect());
        assert_eq!([times.median_ms, times.p99_ms, times.worst_ms], [100_000.0, 198_000.0, 200_000.0]);
    }
}
