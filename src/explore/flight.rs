//! The benchmark flight's fixed path in 3D.

use std::f64::consts::TAU;

use super::{Keys, Pilot};
use crate::{Flight, World};

/// The distance and the tilt at each share of a lap: from among the trees, up over the mountains, and down again.
const STOPS: [(f64, [f64; 2]); 6] = [
    (0.0, Flight3d::START),
    (0.2, [8.0, 78.0]),
    (0.45, [80.0, 72.0]),
    (0.65, [1500.0, 55.0]),
    (0.85, [120.0, 45.0]),
    (1.0, Flight3d::START),
];
const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// How far it weaves to each side, in degrees.
const WEAVE: f64 = 40.0;

/// Steers a pilot that is in 3D for [`Flight::FRAMES`] frames: two laps that are alike, each over new land. It moves by
/// frames and not by time, so every machine draws the same views.
#[derive(Clone, Debug, Default)]
pub struct Flight3d {
    frame: usize,
}

impl Flight3d {
    /// The distance and the tilt at which each lap starts and ends.
    pub const START: [f64; 2] = [40.0, 60.0];
    /// The length of a lap.
    pub const LAP_FRAMES: usize = Flight::FRAMES / 2;

    /// Moves on by a frame. Returns false if none is left.
    pub fn advance(&mut self, pilot: &mut Pilot, world: &mut World) -> bool {
        let share = (self.frame % Self::LAP_FRAMES) as f64 / Self::LAP_FRAMES as f64;
        let now = pilot.perspective();
        let stops = STOPS.array_windows().find(|[_, (end, _)]| share < *end).filter(|_| self.frame < Flight::FRAMES);
        let (Some(&[(start, from), (end, to)]), Some(distance), Some(tilt)) = (stops, now.distance, now.tilt) else {
            return false;
        };
        let along = (share - start) / (end - start);
        let weave = WEAVE * TAU / Self::LAP_FRAMES as f64 * (share * TAU).cos();
        pilot.zoom_by(world, distance / (from[0] * (to[0] / from[0]).powf(along)), [0.0; 2]);
        pilot.turn([weave, from[1] + (to[1] - from[1]) * along - tilt]);
        pilot.steer(world, Keys { wasd: [0.0, -1.0], ..Keys::default() }, None, FRAME_SECONDS);
        self.frame += 1;
        true
    }
}
