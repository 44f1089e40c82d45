//! A capsule that rapier's character controller moves over a world's colliders, as a game would.

use std::collections::HashSet;

use rapier3d::control::{CharacterAutostep, CharacterCollision, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, QueryFilter, Ray, TriMeshFlags, Vector};
use tileloom::{Cell, Chunk, ChunkSnapshot, Colliders, Region, Scene, Solid, Stack, World};

/// Lengths are in cells, and times in seconds.
const HEIGHT: f32 = 0.8;
pub const RADIUS: f32 = 0.2;
const SPEED: f32 = 3.0;
const GRAVITY: f32 = 10.0;
const TICK: f32 = 1.0 / 30.0;
/// The gap that the controller keeps around the capsule.
const SKIN: f32 = 0.01;
const STEEPEST_DEGREES: f32 = 65.0;
const HIGHEST_STEP: f32 = 0.25;
/// A capsule that stands is nearer than this to a collider.
const MOST_GAP: f32 = 0.07;
/// At the foot of the steepest slope, the capsule's side rests on that, and holds it this far above the level ground.
const MOST_CLEARANCE: f32 = 0.3;
/// It marks the ground among the colliders.
const GROUND: u128 = 1;

pub struct Walker {
    pub world: World,
    pub scene: Scene,
    physics: PhysicsWorld,
    loaded: HashSet<Chunk>,
    /// The capsule's lowest point.
    pub feet: Vector,
    fall_speed: f32,
}

impl Walker {
    /// It has yet to be [put](Self::put) somewhere.
    pub fn new(world: World, scene: &Scene) -> Self {
        let physics = PhysicsWorld::new();
        Self { world, scene: scene.clone(), physics, loaded: HashSet::new(), feet: Vector::ZERO, fall_speed: 0.0 }
    }

    /// Solves the chunk if need be.
    pub fn chunk(&mut self, chunk: Chunk) -> &ChunkSnapshot {
        if self.world.chunk(chunk).is_none() {
            self.world.add_focus(chunk.origin() + Cell::new(16, 16), 0);
            self.world.settle().unwrap();
        }
        self.world.chunk(chunk).unwrap()
    }

    pub fn tile(&mut self, cell: Cell) -> Stack<'_> {
        self.chunk(cell.chunk()).tile(cell).unwrap()
    }

    pub fn has_tag(&mut self, cell: Cell, tag: &str) -> bool {
        self.tile(cell).tags().any(|own| own == tag)
    }

    pub fn cell(&self) -> Cell {
        Cell::new(self.feet.x.floor() as i32, self.feet.z.floor() as i32)
    }

    /// Drops it into the middle of a cell.
    pub fn put(&mut self, cell: Cell) {
        self.chunk(cell.chunk());
        let [x, z] = middle(cell);
        self.feet = Vector::new(x, self.scene.height(&self.world, [x, z].map(f64::from)) as f32 + 0.5, z);
        for _ in 0..20 {
            self.tick([0.0; 2]);
        }
    }

    /// Follows an edit.
    pub fn reload(&mut self) {
        self.world.settle().unwrap();
        self.physics = PhysicsWorld::new();
        self.loaded.clear();
    }

    /// Heads for a place, as x and z, and checks each step. Returns whether it came that `near` within two seconds.
    pub fn walk_to(&mut self, [x, z]: [f32; 2], near: f32) -> bool {
        for _ in 0..(2.0 / TICK) as usize {
            let way = Vector::new(x - self.feet.x, 0.0, z - self.feet.z);
            if way.length() < near {
                return true;
            }
            let stride = way.clamp_length_max(SPEED * TICK);
            self.tick([stride.x, stride.z]);
            self.check_footing();
        }
        false
    }

    fn tick(&mut self, [east, south]: [f32; 2]) {
        for cell in Region::around(self.cell(), [3; 2]).cells() {
            if self.loaded.insert(cell.chunk()) {
                let snapshot = self.chunk(cell.chunk()).clone();
                add_colliders(&mut self.physics, &self.scene.colliders(&snapshot).unwrap());
            }
        }
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN),
            max_slope_climb_angle: STEEPEST_DEGREES.to_radians(),
            min_slope_slide_angle: STEEPEST_DEGREES.to_radians(),
            snap_to_ground: Some(CharacterLength::Absolute(HIGHEST_STEP)),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(HIGHEST_STEP),
                min_width: CharacterLength::Absolute(RADIUS),
                include_dynamic_bodies: false,
            }),
            ..Default::default()
        };
        let was_grounded = self.fall_speed == 0.0;
        self.fall_speed += GRAVITY * TICK;
        let shape = Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS);
        let mut ends_grounded = |wanted: Vector| {
            let pose = Pose::from_translation(self.feet + Vector::Y * HEIGHT / 2.0);
            // The controller's own `grounded` can fail where the ground of two chunks meets at a brink.
            let mut is_held_up = false;
            let note = |collision: CharacterCollision| is_held_up |= collision.hit.normal1.y > 0.3;
            let queries = self.physics.query_pipeline();
            self.feet += controller.move_shape(TICK, &queries, &shape, &pose, wanted, note).translation;
            is_held_up
        };
        // The controller does not snap after a move that rose at all, and would leap off the top of a flight of steps.
        if ends_grounded(Vector::new(east, -self.fall_speed * TICK, south))
            || was_grounded && ends_grounded(Vector::NEG_Y * HIGHEST_STEP)
        {
            self.fall_speed = 0.0;
        }
    }

    /// It stands on something, which is the land that the scene has there or lies above that.
    fn check_footing(&mut self) {
        let from = self.feet + Vector::Y * HEIGHT / 2.0;
        // A ray has no width, so one that runs exactly along the rim of two colliders can miss both.
        let rays = [Vector::ZERO, Vector::new(1e-4, 0.0, 2e-4)].map(|aside| Ray::new(from + aside, Vector::NEG_Y));
        let cast = |ray| self.physics.cast_ray_and_get_normal(ray, 100.0, true, QueryFilter::default());
        let nearest =
            rays.iter().filter_map(cast).min_by(|(_, a), (_, b)| a.time_of_impact.total_cmp(&b.time_of_impact));
        let Some((collider, hit)) = nearest else { panic!("nothing is beneath {}", self.describe()) };
        let floor = from.y - hit.time_of_impact;
        // A slope touches the capsule's round foot at its side.
        let clearance = (self.feet.y + RADIUS - floor) * hit.normal.y.abs() - RADIUS;
        assert!(self.feet.y > floor - SKIN, "it is in the ground, which is at {floor}, {}", self.describe());
        assert!(clearance < MOST_CLEARANCE, "it floats by {clearance}, {}", self.describe());
        let ball = self.feet + Vector::Y * RADIUS;
        let touched = self.physics.project_point(ball, 1.0, true, QueryFilter::default());
        let gap = touched.map_or(f32::MAX, |(_, nearest)| nearest.point.distance(ball) - RADIUS);
        assert!(gap < MOST_GAP, "its foot is {gap} from anything, {}", self.describe());

        let place = [self.feet.x, self.feet.z].map(f64::from);
        let height = self.scene.height(&self.world, place) as f32;
        if self.physics.colliders[collider].user_data == GROUND {
            // At a shore, the scene's height is that of the water.
            let surface = floor.max(self.scene.water(&self.world, place) as f32);
            assert!((surface - height).abs() < 0.002, "the land is at {height}, not {surface}, {}", self.describe());
        }
        assert!(self.feet.y > height - HEIGHT / 2.0, "it has sunk below {height}, {}", self.describe());
    }

    pub fn describe(&self) -> String {
        let tiles = Vec::from_iter(self.world.tile(self.cell()).into_iter().flat_map(Stack::names));
        format!("at {} on seed {}, among {tiles:?}", self.feet, self.world.seed())
    }
}

/// The x and z of the middle of a square cell.
pub fn middle(cell: Cell) -> [f32; 2] {
    [cell.x as f32 + 0.5, cell.y as f32 + 0.5]
}

fn add_colliders(physics: &mut PhysicsWorld, colliders: &Colliders) {
    let origin = Vector::from(colliders.origin.map(|length| length as f32));
    let (corners, triangles) = colliders.ground.triangles();
    let corners = corners.into_iter().map(Vector::from).collect();
    let ground = ColliderBuilder::trimesh_with_flags(corners, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).unwrap();
    physics.insert_collider(ground.translation(origin).user_data(GROUND), None);
    for solid in &colliders.solids {
        let collider = match *solid {
            Solid::Box { middle, half_size: [x, y, z], turn } => {
                ColliderBuilder::cuboid(x, y, z).translation(origin + Vector::from(middle)).rotation(Vector::Y * turn)
            }
            Solid::Capsule { foot, height, radius } => ColliderBuilder::capsule_y(height / 2.0 - radius, radius)
                .translation(origin + Vector::from(foot) + Vector::Y * height / 2.0),
        };
        physics.insert_collider(collider, None);
    }
    // Queries find only what a step has seen.
    physics.step();
}
