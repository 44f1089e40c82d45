//! Carries the 3D camera: it swings up from the 2D view and back, orbits, and rides on a walker.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::orbit::{Orbit, along_ground, eased};
use super::walker::Walker;
use crate::{Camera3d, FocusId, Grid, Scene, WORLD_LIMIT, World};

const SWING_SECONDS: f64 = 0.9;
/// The time that it takes from the orbit down to a walker's eyes, or back.
const GLIDE_SECONDS: f64 = 0.6;
/// The keys move it this many times its distance in a second.
const DISTANCES_PER_SECOND: f64 = 0.9;
/// These are in cells.
const WALK_PER_SECOND: f64 = 3.0;
const EYE_HEIGHT: f64 = 0.7;
/// A walk starts, and so ends, no further out than this.
const WALK_DISTANCE: f64 = 24.0;
/// A walker's eyes follow a step over about this long, and lag by no more than this many cells.
const EYE_SECONDS: f64 = 0.06;
const MOST_EYE_LAG: f64 = 0.25;
/// Degrees up or down.
const MOST_WALKER_PITCH: f64 = 85.0;
const WALKER_FOV: f64 = 65.0;
/// Heights are exact only where chunks are readable. From nearer than this distance, it keeps some so around it.
const READING_DISTANCE: f64 = 160.0;
const READING_RADIUS: u32 = 64;

fn smoothstep(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

/// A turn of the orbit from one heading and tilt to another.
#[derive(Debug)]
struct Swing {
    from: DVec2,
    to: DVec2,
    share: f64,
}

#[derive(Debug)]
struct Walk {
    walker: Walker,
    /// Degrees up.
    pitch: f64,
    /// In space.
    eye_height: f64,
}

#[derive(Debug)]
pub(super) struct Rig {
    pub scene: Scene,
    pub orbit: Orbit,
    /// As of the latest [`aim`](Self::aim).
    pub camera: Camera3d,
    /// Whether it is swinging back to straight down, where it ends.
    pub is_leaving: bool,
    swing: Option<Swing>,
    walk: Option<Walk>,
    /// The camera that it is gliding away from, and the share of the way that it has gone.
    glide: Option<(Camera3d, f64)>,
    focus: Option<FocusId>,
}

impl Rig {
    pub fn new(world: &World, scene: Scene, orbit: Orbit) -> Self {
        let camera = orbit.camera(|_| 0.0);
        let mut rig =
            Self { scene, orbit, camera, is_leaving: false, swing: None, walk: None, glide: None, focus: None };
        rig.settle(world);
        rig
    }

    pub fn release(&mut self, world: &mut World) {
        if let Some(focus) = self.focus.take() {
            world.remove_focus(focus);
        }
    }

    /// Goes on in another world, on whose grid it looks at `ground`.
    pub fn carry_to(&mut self, world: &World, scene: Scene, ground: DVec2) {
        self.focus = None;
        self.set_scene(scene);
        self.jump(world, ground);
    }

    pub fn set_scene(&mut self, scene: Scene) {
        self.scene = scene;
        if let Some(walk) = &mut self.walk {
            walk.walker.forget_colliders();
        }
    }

    pub fn jump(&mut self, world: &World, ground: DVec2) {
        self.orbit.ground = ground;
        if let Some(walk) = &mut self.walk {
            walk.walker = Walker::new(ground.into());
        }
        self.glide = None;
        self.settle(world);
    }

    /// Takes up the land's height at once.
    pub fn settle(&mut self, world: &World) {
        self.limit(world.rules().grid());
        self.orbit.follow(|at| self.scene.height(world, at.into()), f64::INFINITY);
        self.aim(world);
    }

    pub fn swing_to(&mut self, heading: f64, tilt: f64) {
        let from = DVec2::new(self.orbit.heading, self.orbit.tilt);
        let shorter_turn = (heading - from.x + 180.0).rem_euclid(360.0) - 180.0;
        self.swing = Some(Swing { from, to: DVec2::new(from.x + shorter_turn, tilt), share: 0.0 });
    }

    pub fn has_left(&self) -> bool {
        self.is_leaving && self.swing.is_none()
    }

    pub fn is_walking(&self) -> bool {
        self.walk.is_some()
    }

    pub fn toggle_walking(&mut self) {
        if self.walk.take().is_some() {
            self.glide = Some((self.camera, 0.0));
            self.orbit.distance = self.orbit.distance.min(WALK_DISTANCE);
        } else if !self.is_leaving {
            self.walk = Some(Walk { walker: Walker::new(self.orbit.ground.into()), pitch: 0.0, eye_height: 0.0 });
        }
    }

    /// Turns right and up, in degrees.
    pub fn turn(&mut self, degrees: DVec2) {
        if degrees == DVec2::ZERO || self.is_leaving {
            return;
        }
        self.orbit.heading += degrees.x;
        match &mut self.walk {
            Some(walk) => walk.pitch = (walk.pitch + degrees.y).clamp(-MOST_WALKER_PITCH, MOST_WALKER_PITCH),
            None => {
                self.orbit.tilt += degrees.y;
                self.swing = None;
            }
        }
    }

    /// Moves on by `seconds`, along a direction to the right and backward, with a factor on the speed. Returns false if a
    /// walk has ended for lack of somewhere to stand.
    pub fn advance(&mut self, world: &mut World, direction: DVec2, haste: f64, seconds: f64) -> bool {
        self.advance_swing(seconds);
        if let Some((_, share)) = &mut self.glide {
            *share += seconds / GLIDE_SECONDS;
        }
        self.glide.take_if(|(_, share)| *share >= 1.0);
        let direction = along_ground(self.orbit.heading, direction);
        let stands = self.advance_walk(world, direction * WALK_PER_SECOND * haste.sqrt(), seconds);
        if !stands {
            self.walk = None;
        } else if self.walk.is_none() {
            self.orbit.ground += direction * self.orbit.distance * DISTANCES_PER_SECOND * haste * seconds;
        }
        self.limit(world.rules().grid());
        self.orbit.follow(|at| self.scene.height(world, at.into()), seconds);
        self.aim(world);
        self.keep_readable(world);
        stands
    }

    fn advance_swing(&mut self, seconds: f64) {
        let Some(swing) = &mut self.swing else { return };
        swing.share = (swing.share + seconds / SWING_SECONDS).min(1.0);
        let angles = swing.from.lerp(swing.to, smoothstep(swing.share));
        self.orbit.heading = angles.x;
        self.orbit.tilt = angles.y;
        self.swing.take_if(|swing| swing.share == 1.0);
    }

    fn advance_walk(&mut self, world: &World, velocity: DVec2, seconds: f64) -> bool {
        let Some(walk) = &mut self.walk else { return true };
        let had_landed = walk.walker.has_landed();
        let stands = walk.walker.advance(world, &self.scene, velocity.into(), seconds);
        let feet = DVec3::from(walk.walker.feet());
        let eye_height = feet.y + EYE_HEIGHT;
        walk.eye_height += (eye_height - walk.eye_height) * eased(seconds, EYE_SECONDS);
        walk.eye_height = walk.eye_height.clamp(eye_height - MOST_EYE_LAG, eye_height + MOST_EYE_LAG);
        self.orbit.ground = feet.xz();
        if walk.walker.has_landed() && !had_landed {
            self.glide = Some((self.camera, 0.0));
            self.orbit.distance = self.orbit.distance.min(WALK_DISTANCE);
        }
        stands
    }

    fn limit(&mut self, grid: Grid) {
        self.orbit.limit();
        let point = DVec2::from(grid.to_point(self.orbit.ground.into()));
        let limit = DVec2::splat(WORLD_LIMIT.into());
        if point.abs().cmpgt(limit).any() {
            self.orbit.ground = grid.to_ground(point.clamp(-limit, limit).into()).into();
        }
    }

    /// Works out the camera. Call it after a change of the orbit.
    pub fn aim(&mut self, world: &World) {
        self.limit(world.rules().grid());
        let land = |at: DVec2| self.scene.height(world, at.into());
        let mut camera = match self.walk.as_ref().filter(|walk| walk.walker.has_landed()) {
            Some(walk) => {
                let eye = [self.orbit.ground.x, walk.eye_height, self.orbit.ground.y];
                let mut camera = Camera3d::new(eye, self.orbit.heading.to_radians(), walk.pitch.to_radians());
                camera.fov = WALKER_FOV.to_radians();
                camera
            }
            None => self.orbit.camera(land),
        };
        if let Some((from, share)) = self.glide {
            let share = smoothstep(share);
            let eye = DVec3::from(from.eye).lerp(camera.eye.into(), share);
            camera.eye = eye.with_y(eye.y.max(land(eye.xz()) + MOST_EYE_LAG)).into();
            camera.pitch = from.pitch + (camera.pitch - from.pitch) * share;
            camera.fov = from.fov + (camera.fov - from.fov) * share;
        }
        self.camera = camera;
    }

    pub fn keep_readable(&mut self, world: &mut World) {
        if self.walk.is_none() && self.orbit.distance > READING_DISTANCE {
            return self.release(world);
        }
        let grid = world.rules().grid();
        let (cell, _) = grid.locate(grid.to_point(self.orbit.ground.into()));
        match self.focus {
            Some(focus) => world.move_focus(focus, cell),
            None => self.focus = Some(world.add_focus(cell, READING_RADIUS)),
        }
    }

    /// The direction through some pixels from the middle of the view, of length 1.
    pub fn ray(&self, pixels: DVec2, size: [u32; 2]) -> DVec3 {
        DVec3::from(self.camera.ray(pixels.into(), size)).normalize()
    }

    /// Where a ray from the eye meets the land or the water.
    pub fn pick(&self, world: &World, ray: DVec3) -> Option<DVec3> {
        self.scene.pick(world, self.camera.eye, ray.into()).map(DVec3::from)
    }
}
