//! Moves a body on foot over a scene's colliders.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::landing::{self, Landing};
use super::obstacles::{Obstacles, Prism};
use crate::{Scene, World};

/// These are in cells.
const HEIGHT: f64 = 0.8;
const RADIUS: f64 = 0.2;
/// It steps up and down this far without a fall.
const STEP_HEIGHT: f64 = 0.3;
const DEEPEST_WADE: f64 = 0.3;
/// It moves no further at once, so it cannot pass through anything.
const LONGEST_MOVE: f64 = 0.08;
/// An overlap this slight is rounding.
const SKIN: f64 = 0.01;
/// A little over the tangent of 60 degrees.
const STEEPEST_SLOPE: f64 = 1.78;
/// In cells a second, each second.
const GRAVITY: f64 = 12.0;
/// A cost of nothing would be an endless speed.
const LEAST_COST: f64 = 0.25;
/// Before a cliff or deep water, it tries turning aside by these degrees.
const SWERVES: [f64; 11] = [0.0, 15.0, -15.0, 30.0, -30.0, 45.0, -45.0, 60.0, -60.0, 75.0, -75.0];

/// An upright cylinder that climbs steps and ramps, falls, slides along walls and keeps out of deep water.
///
/// The chunks around it must be readable, or else it waits.
#[derive(Debug)]
pub struct Walker {
    feet: DVec3,
    /// Downward, in cells a second.
    fall_speed: f64,
    has_landed: bool,
    obstacles: Obstacles,
}

impl Walker {
    /// It is to land at this x and z, or as near as it can stand.
    pub fn new([x, z]: [f64; 2]) -> Self {
        Self { feet: DVec3::new(x, 0.0, z), fall_speed: 0.0, has_landed: false, obstacles: Obstacles::default() }
    }

    /// In space. Their height means nothing until it has landed.
    pub fn feet(&self) -> [f64; 3] {
        self.feet.into()
    }

    /// Whether it has found somewhere to stand yet.
    pub fn has_landed(&self) -> bool {
        self.has_landed
    }

    /// Call it when the scene is another.
    pub(super) fn forget_colliders(&mut self) {
        self.obstacles = Obstacles::default();
    }

    /// Walks for `seconds` at a `velocity` along x and z, which the cost of its cell divides. Returns false if there is
    /// nowhere to stand near it: at first, or after the world has changed under it.
    pub fn advance(&mut self, world: &World, scene: &Scene, velocity: [f64; 2], seconds: f64) -> bool {
        if !self.obstacles.gather(world, scene, self.feet.xz()) {
            return true;
        }
        if !self.has_landed || !self.surroundings(world, scene).fits(self.feet) {
            return self.land(world, scene);
        }
        let grid = world.rules().grid();
        let stack = landing::stack_at(world, grid.locate(grid.to_point(self.feet.xz().into())));
        let way = DVec2::from(velocity) * seconds / stack.map_or(1.0, |stack| stack.cost()).max(LEAST_COST);
        let moves = (way.length() / LONGEST_MOVE).ceil().max(1.0);
        for _ in 0..moves as u32 {
            let around = self.surroundings(world, scene);
            let swerved = SWERVES.map(|degrees| DVec2::from_angle(degrees.to_radians()));
            let tries = swerved.into_iter().map(|turn| turn.rotate(way / moves) * turn.x);
            let to = tries.filter(|&step| step != DVec2::ZERO).find_map(|step| around.moved(self.feet, step));
            let feet = to.unwrap_or(self.feet);
            let Some(floor) = around.floor(feet) else { break };
            self.feet = feet;
            self.fall(floor, seconds / moves);
        }
        true
    }

    fn surroundings<'a>(&'a self, world: &'a World, scene: &'a Scene) -> Surroundings<'a> {
        Surroundings { world, scene, obstacles: &self.obstacles }
    }

    fn fall(&mut self, floor: f64, seconds: f64) {
        if self.fall_speed > 0.0 || self.feet.y - floor > STEP_HEIGHT {
            self.fall_speed += GRAVITY * seconds;
            self.feet.y -= self.fall_speed * seconds;
            if self.feet.y > floor {
                return;
            }
        }
        self.feet.y = floor;
        self.fall_speed = 0.0;
    }

    fn land(&mut self, world: &World, scene: &Scene) -> bool {
        let grid = world.rules().grid();
        let here = grid.to_point(self.feet.xz().into());
        let mut stand = |point| {
            let at = DVec2::from(grid.to_ground(point));
            let is_known = self.obstacles.gather(world, scene, at);
            let feet = self.surroundings(world, scene).footing(at).filter(|_| is_known);
            if let Some(feet) = feet {
                self.feet = feet;
                self.fall_speed = 0.0;
                self.has_landed = true;
            }
            feet.is_some()
        };
        let place @ (cell, _) = grid.locate(here);
        (landing::is_open(world, place) && stand(here))
            || !matches!(landing::find(world, cell, stand), Landing::Nowhere)
    }
}

struct Surroundings<'a> {
    world: &'a World,
    scene: &'a Scene,
    obstacles: &'a Obstacles,
}

impl Surroundings<'_> {
    fn land(&self, at: DVec2) -> Option<f64> {
        self.obstacles.land(self.world, at)
    }

    fn water(&self, at: DVec2) -> f64 {
        self.scene.water(self.world, at.into())
    }

    /// The height of what these feet would come to stand on.
    fn floor(&self, feet: DVec3) -> Option<f64> {
        let tops = self.obstacles.touching(self.world, feet.xz(), RADIUS).into_iter().map(|prism| prism.top);
        Some(tops.filter(|&top| top <= feet.y + STEP_HEIGHT).fold(self.land(feet.xz())?, f64::max))
    }

    /// The solids that a body of this radius is in, and cannot step onto.
    fn walls(&self, feet: DVec3, radius: f64) -> Vec<&Prism> {
        let mut touching = self.obstacles.touching(self.world, feet.xz(), radius);
        touching.retain(|prism| prism.top > feet.y + STEP_HEIGHT && prism.bottom < feet.y + HEIGHT);
        touching
    }

    fn is_dry(&self, feet: DVec3) -> bool {
        self.floor(feet).is_some_and(|floor| floor >= self.water(feet.xz()) - DEEPEST_WADE)
    }

    /// Whether a walker can go on from here. A fall may leave it a little way inside a wall, which it then slips out of.
    fn fits(&self, feet: DVec3) -> bool {
        self.is_dry(feet) && self.walls(feet, SKIN).is_empty()
    }

    /// Where a walker stands that is set down at a place: on the land, or on a deck over the water.
    fn footing(&self, at: DVec2) -> Option<DVec3> {
        let above = DVec3::new(at.x, self.land(at)?.max(self.water(at) + STEP_HEIGHT), at.y);
        let feet = above.with_y(self.floor(above)?);
        (self.is_dry(feet) && self.walls(feet, RADIUS).is_empty()).then_some(feet)
    }

    /// Whether the land rises in the way of some feet, and too steeply to climb.
    fn is_cliff(&self, from: DVec3, to: DVec2) -> bool {
        let Some(height) = self.land(to) else { return true };
        let rise = |axis: DVec2| self.land(to + axis * SKIN).map_or(0.0, |other| other - height);
        height > from.y + 1e-6 && rise(DVec2::X).hypot(rise(DVec2::Y)) > STEEPEST_SLOPE * SKIN
    }

    /// Where a short step leads, along any walls. It leads nowhere if it ends in a corner, a cliff or deep water.
    fn moved(&self, from: DVec3, step: DVec2) -> Option<DVec3> {
        let mut to = from + DVec3::new(step.x, 0.0, step.y);
        for _ in 0..4 {
            // The deepest goes first, or the joints between a wall's boxes would catch it.
            let ways = self.walls(to, RADIUS).into_iter().filter_map(|wall| wall.way_out(to.xz(), RADIUS));
            let Some(way) = ways.max_by(|a, b| a.length().total_cmp(&b.length())) else { break };
            to += DVec3::new(way.x, 0.0, way.y);
        }
        (self.walls(to, RADIUS - SKIN).is_empty() && !self.is_cliff(from, to.xz()) && self.is_dry(to)).then_some(to)
    }
}
