//! The viewers' walker in 3D, on a scene's colliders.

use tileloom::explore::Walker;
use tileloom::{Cell, Pin, Scene, World};

use crate::support::{compile, overworld, small};

const PACK: &str = "
[[layers]]
name = 'ground'
terrains = [
    { name = 'grass', sprite = '#60a040', height = 0 },
    { name = 'water', sprite = '#2060c0', weight = 0, gameplay = { solid = true, tags = 'water' }, borders = [{ on = 'grass', weight = 0, gameplay = { solid = true, tags = 'water' } }] },
    { name = 'ramp', sprite = '#a09060', weight = 0, height = 1.7, borders = [{ on = 'grass', weight = 0 }] },
    { name = 'cliff', sprite = '#808080', weight = 0, height = 2, borders = [{ on = 'grass', weight = 0 }] },
]
[[layers]]
name = 'props'
tiles = [
    { name = 'none' },
    { name = 'wall', weight = 0, sprite = '#404040', gameplay.solid = true },
    { name = 'bridge', weight = 0, sprite = '#806030', gameplay.solid = false },
    { name = 'mud', weight = 0, sprite = '#503020', gameplay.cost = 2 },
]";
const FRAME_SECONDS: f64 = 1.0 / 30.0;

struct Walk {
    world: World,
    scene: Scene,
    walker: Walker,
}

impl Walk {
    fn new(mut world: World, start: [f64; 2]) -> Self {
        world.add_focus(Cell::new(start[0] as i32, start[1] as i32), 64);
        world.settle().unwrap();
        let mut walk = Self { scene: Scene::new(&world).unwrap(), world, walker: Walker::new(start) };
        walk.go([0.0; 2], FRAME_SECONDS);
        assert!(walk.walker.has_landed());
        walk
    }

    /// It starts on grass, among these tiles.
    fn among(tiles: impl IntoIterator<Item = Pin>, start: [f64; 2]) -> Self {
        Self::new(small(&compile(PACK)).set_tiles(tiles).build().unwrap(), start)
    }

    fn go(&mut self, velocity: [f64; 2], seconds: f64) -> [f64; 3] {
        for _ in 0..(seconds / FRAME_SECONDS).round() as u32 {
            assert!(self.walker.advance(&self.world, &self.scene, velocity, FRAME_SECONDS));
        }
        self.walker.feet()
    }
}

fn column(x: i32, layer: &str, tile: &str) -> Vec<Pin> {
    (-12..12).map(|y| Pin::new(Cell::new(x, y), layer, tile)).collect()
}

/// From x = 3 to x = 6, with a border on each side.
fn band(terrain: &str) -> Vec<Pin> {
    let mut tiles = column(2, "ground", &format!("{terrain}_side_l"));
    tiles.extend((3..6).flat_map(|x| column(x, "ground", terrain)));
    tiles.extend(column(6, "ground", &format!("{terrain}_side_r")));
    tiles
}

#[track_caller]
fn assert_near(feet: [f64; 3], expected: [f64; 3]) {
    assert!(feet.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.07), "{feet:?} is not {expected:?}");
}

#[test]
fn a_wall_stops_it_at_any_speed_and_it_slides_along() {
    let by_wall = || Walk::among(column(2, "props", "wall"), [0.5; 2]);
    assert_near(by_wall().go([-3.0, 0.0], 1.0), [-2.5, 0.0, 0.5]);
    assert_near(by_wall().go([90.0, 0.0], 1.0), [1.8, 0.0, 0.5]);
    assert_near(by_wall().go([3.0, -2.0], 3.0), [1.8, 0.0, -5.5]);
    assert_near(Walk::among(column(0, "props", "mud"), [0.5; 2]).go([0.0, 3.0], 1.0), [0.5, 0.0, 2.0]);
}

#[test]
fn it_climbs_60_degrees_but_no_cliff_and_falls_from_one() {
    assert_near(Walk::among(band("ramp"), [0.5; 2]).go([3.0, 0.0], 1.2), [4.1, 1.7, 0.5]);
    let [x, y, z] = Walk::among(band("cliff"), [0.5; 2]).go([3.0, 2.0], 3.0);
    assert!(x < 2.01 && y < 0.02 && z > 4.0, "{x}, {y}, {z}");

    let mut walk = Walk::among(band("cliff"), [5.5, 0.5]);
    assert_near(walk.walker.feet(), [5.5, 2.0, 0.5]);
    for (x, y) in (4..7).flat_map(|x| (-1..2).map(move |y| (x, y))) {
        walk.world.set(Cell::new(x, y), "ground/grass").unwrap();
    }
    walk.world.settle().unwrap();
    let [_, falling, _] = walk.go([0.0; 2], 0.3);
    assert!((1.0..1.8).contains(&falling), "{falling}");
    assert_near(walk.go([0.0; 2], 1.0), [5.5, 0.0, 0.5]);
}

#[test]
fn it_wades_no_deeper_than_its_knees_and_keeps_to_a_bridge() {
    let [x, y, z] = Walk::among(band("water"), [0.5; 2]).go([3.0, 2.0], 3.0);
    assert!((2.3..3.0).contains(&x) && y > -0.51 && z > 4.0, "{x}, {y}, {z}");

    let bridged = || band("water").into_iter().chain((2..7).map(|x| Pin::new(Cell::new(x, 0), "props", "bridge")));
    let mut walk = Walk::among(bridged(), [0.5; 2]);
    assert_near(walk.go([3.0, 0.0], 4.0 / 3.0), [4.5, 0.0, 0.5]);
    assert_near(walk.go([0.0, 3.0], 1.0), [4.5, 0.0, 1.15]);
    // From the shallows beside it, the deck is a step up.
    let mut walk = Walk::among(bridged(), [0.5, 2.5]);
    assert_near(walk.go([1.8, 0.0], 1.0), [2.3, -0.21, 2.5]);
    assert_near(walk.go([0.0, -2.0], 1.0), [2.3, 0.0, 0.5]);
    assert_near(Walk::among(bridged(), [4.5, 0.5]).walker.feet(), [4.5, 0.0, 0.5]);
}

#[test]
fn it_lands_beside_water_and_leaves_a_wall_that_is_built_on_it() {
    assert_near(Walk::among(band("water"), [3.5, 0.5]).walker.feet(), [1.5, 0.0, 0.5]);
    let mut walk = Walk::among([], [0.5; 2]);
    walk.world.set(Cell::new(0, 0), "wall").unwrap();
    walk.world.settle().unwrap();
    let [x, _, z] = walk.go([0.0; 2], 0.1);
    assert_eq!((x - 0.5).abs() + (z - 0.5).abs(), 1.0);
}

#[test]
fn in_overworld_it_is_never_under_the_land_nor_in_deep_water() {
    let mut walk = Walk::new(small(&overworld()).build().unwrap(), [0.5; 2]);
    let mut furthest = 0.0_f64;
    for frame in 0..1200 {
        let (sin, cos) = (f64::from(frame / 150) * 2.4).sin_cos();
        let [x, y, z] = walk.go([5.0 * cos, 5.0 * sin], FRAME_SECONDS);
        let surface = walk.scene.height(&walk.world, [x, z]);
        let wade = if surface == walk.scene.water(&walk.world, [x, z]) { 0.3 } else { 0.0 };
        assert!(y > surface - wade - 0.01, "{x}, {y}, {z} lies under {surface}");
        furthest = furthest.max(x.hypot(z));
    }
    assert!(furthest > 10.0);
}
