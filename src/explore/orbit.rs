//! Moves a 3D camera around a point on the land, and keeps it above that.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Perspective;
use crate::Camera3d;

/// The height follows the land over about this long.
const FOLLOW_SECONDS: f64 = 0.25;
/// The eye is never nearer to the land beneath it than this, in cells.
const LEAST_CLEARANCE: f64 = 0.5;
/// It rises gently to keep this share of its distance more.
const CLEARANCE_SHARE: f64 = 0.06;
/// A drag or a zoom takes hold of no point further away than this many times the distance.
const MOST_RANGE: f64 = 4.0;
/// A drag along a flatter ray than this, as the sine of its descent, goes no faster.
const LEAST_DESCENT: f64 = 0.2;

/// The share of its way that something goes in `seconds`, if it eases in over about `period`.
pub(super) fn eased(seconds: f64, period: f64) -> f64 {
    1.0 - (-seconds / period).exp()
}

/// Turns a direction to the right and backward into one to the east and south, for someone with this heading in degrees.
pub(super) fn along_ground(heading: f64, direction: DVec2) -> DVec2 {
    DVec2::from_angle(heading.to_radians()).rotate(direction)
}

/// Its angles and its distance are those of a [`Perspective`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Orbit {
    /// The x and z of the point that it looks at.
    pub ground: DVec2,
    pub heading: f64,
    pub tilt: f64,
    pub distance: f64,
    /// That point's, which lags behind the land's.
    height: f64,
    /// How far the eye has risen to clear the land behind the point.
    lift: f64,
}

impl Orbit {
    /// Keeps the angles and the distance within their limits.
    pub fn limit(&mut self) {
        self.heading = self.heading.rem_euclid(360.0);
        self.tilt = self.tilt.clamp(*Perspective::TILTS.start(), *Perspective::TILTS.end());
        self.distance = self.distance.clamp(*Perspective::DISTANCES.start(), *Perspective::DISTANCES.end());
    }

    /// As if no land were in the way.
    fn free_camera(&self) -> Camera3d {
        let target = [self.ground.x, self.height, self.ground.y];
        Camera3d::looking_at(target, self.heading.to_radians(), self.tilt.to_radians() - TAU / 4.0, self.distance)
    }

    /// `land` gives the height of the land, or of the water above it.
    pub fn camera(&self, land: impl Fn(DVec2) -> f64) -> Camera3d {
        let mut camera = self.free_camera();
        let eye = DVec3::from(camera.eye);
        camera.eye[1] = (eye.y + self.lift).max(land(eye.xz()) + LEAST_CLEARANCE);
        camera.pitch = (self.height - camera.eye[1]).atan2(self.distance * self.tilt.to_radians().sin());
        camera.view_distance = camera.view_distance.max(8.0 * self.distance);
        camera
    }

    /// With infinite `seconds`, it gets there at once.
    pub fn follow(&mut self, land: impl Fn(DVec2) -> f64, seconds: f64) {
        let share = eased(seconds, FOLLOW_SECONDS);
        self.height += (land(self.ground) - self.height) * share;
        let eye = DVec3::from(self.free_camera().eye);
        let lack = land(eye.xz()) + LEAST_CLEARANCE + CLEARANCE_SHARE * self.distance - eye.y;
        self.lift += (lack.max(0.0) - self.lift) * share;
    }

    /// The step from the eye to where a ray of length 1 takes hold. `hit` is where it meets the land, if it does.
    fn hold(&self, eye: DVec3, ray: DVec3, hit: Option<DVec3>) -> DVec3 {
        ray * hit.map_or(f64::INFINITY, |hit| hit.distance(eye)).min(MOST_RANGE * self.distance)
    }

    /// Slides along the ground, so that what lay on the ray `from` comes to lie on the ray `to`.
    pub fn drag(&mut self, eye: DVec3, [from, to]: [DVec3; 2], hit: Option<DVec3>) {
        let held = self.hold(eye, from, hit);
        let swung = to * held.length();
        let level = swung + to * (held.y - swung.y) / to.y.min(-LEAST_DESCENT);
        self.ground += (held - level).xz();
    }

    /// Divides the distance by `factor`, and moves along a ray, so that what lies on that stays still.
    pub fn zoom(&mut self, factor: f64, eye: DVec3, ray: DVec3, hit: Option<DVec3>) {
        let held = eye + self.hold(eye, ray, hit);
        let before = self.distance;
        self.distance /= factor;
        self.limit();
        let share = self.distance / before;
        self.lift *= share;
        // Towards the sky, there is nothing to come closer to.
        if hit.is_some() {
            self.ground = held.xz().lerp(self.ground, share);
            self.height = held.y + (self.height - held.y) * share;
        }
    }
}
