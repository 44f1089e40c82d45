//! The viewers' 3D steering and editing, without a window.

use tileloom::explore::{Editor, Keys, Marks, Perspective, Pilot, Tool};
use tileloom::glam::DVec2;
use tileloom::{Camera, Cell, Pack, Scene, WORLD_LIMIT, World};

use crate::fixtures::Folder;
use crate::support::{gpu, meadow, overworld, small};

const SIZE: [u32; 2] = [1280, 720];

fn run(pilot: &mut Pilot, world: &mut World, keys: Keys, seconds: f64) {
    for _ in 0..(seconds * 20.0) as u32 {
        assert_eq!(pilot.steer(world, keys, None, 0.05), None);
    }
}

fn in_3d(world: &mut World, at: Cell) -> Pilot {
    let mut pilot = Pilot::new(world, Camera::new(at, 20.0), SIZE);
    let scene = Scene::new(world).unwrap();
    pilot.show_3d(world, scene, Perspective::default());
    pilot.settle(world).unwrap();
    pilot
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    DVec2::from(a).distance(b.into())
}

#[test]
fn a_view_stands_up_from_what_2d_shows_and_lies_down_to_it_again() {
    for pack in ["meadow", "hexworld", "island"] {
        let mut world = small(&Pack::builtin(pack).unwrap().compile().unwrap()).preset("plain").build().unwrap();
        let flat = Camera::for_world(&world, Cell::new(WORLD_LIMIT - 500, -70), 20.0);
        let mut pilot = Pilot::new(&world, flat, SIZE);
        let scene = Scene::new(&world).unwrap();
        pilot.stand_up(&mut world, scene);
        for pixels in [[200.0, 0.0], [-100.0, 150.0]] {
            let shown = pilot.pixels_to(&world, flat.point_at(pixels)).unwrap();
            assert!(distance(shown, pixels) < 20.0, "{pack}: {shown:?} is not {pixels:?}");
        }
        run(&mut pilot, &mut world, Keys::default(), 0.4);
        assert!((5.0..55.0).contains(&pilot.perspective().tilt.unwrap()));
        run(&mut pilot, &mut world, Keys::default(), 1.0);
        assert_eq!(pilot.perspective().tilt, Some(60.0));

        pilot.turn([200.0, 10.0]);
        pilot.lie_down();
        run(&mut pilot, &mut world, Keys::default(), 1.0);
        assert!(pilot.camera_3d().is_none());
        assert!(distance(pilot.camera().centre(), flat.centre()) < 1e-3 && (pilot.camera().zoom() - 20.0).abs() < 1e-6);
    }
}

#[test]
fn the_land_stays_under_the_pointer_in_a_drag_and_a_zoom() {
    let mut world = small(&overworld()).build().unwrap();
    let mut pilot = in_3d(&mut world, Cell::new(0, 0));
    pilot.turn([130.0, -10.0]);
    run(&mut pilot, &mut world, Keys::default(), 2.0);
    let held = pilot.point_at(&world, [200.0, 100.0]).unwrap();
    pilot.drag(&world, [200.0, 100.0], [-300.0, -50.0]);
    assert!(distance(pilot.pixels_to(&world, held).unwrap(), [-300.0, -50.0]) < 1.0);
    let before = pilot.perspective().distance.unwrap();
    pilot.zoom_by(&world, 2.0, [-300.0, -50.0]);
    assert!(distance(pilot.pixels_to(&world, held).unwrap(), [-300.0, -50.0]) < 1.0);
    assert_eq!(pilot.perspective().distance, Some(before / 2.0));
}

#[test]
fn the_eye_stays_over_the_mountains_and_flies_faster_from_higher_up() {
    let mut world = small(&overworld()).preset("highlands").build().unwrap();
    let peak = world.nearest_biome("mountains", Cell::new(0, 0)).unwrap().unwrap();
    let (mut pilot, scene) = (in_3d(&mut world, peak), Scene::new(&world).unwrap());
    for frame in 0..400 {
        let zoom = if frame % 200 < 100 { 0.3 } else { -0.3 };
        pilot.steer(&mut world, Keys { wasd: [0.0, 1.0], arrows: [0.1, -1.0], zoom, is_fast: true }, None, 0.05);
        let [x, y, z] = pilot.camera_3d().unwrap().eye;
        assert!(y > scene.height(&world, [x, z]) + 0.4, "frame {frame}");
    }
    assert_eq!(pilot.perspective().tilt, Some(*Perspective::TILTS.end()));

    let mut cells_in_a_second = |factor| {
        pilot.zoom_by(&world, factor, [0.0; 2]);
        let before = pilot.camera().centre();
        run(&mut pilot, &mut world, Keys { wasd: [1.0, 0.0], ..Keys::default() }, 1.0);
        (distance(before, pilot.camera().centre()), pilot.camera_3d().unwrap().view_distance)
    };
    let (low_speed, low_view) = cells_in_a_second(f64::INFINITY);
    let (high_speed, high_view) = cells_in_a_second(0.0);
    assert!(low_speed < 5.0 && high_speed > 5000.0 && high_view > 4.0 * low_view, "{low_speed}, {high_speed}");
}

#[test]
fn a_click_in_3d_pins_the_cell_under_it_and_one_in_the_sky_does_nothing() {
    let mut world = small(&meadow()).preset("plains").build().unwrap();
    let mut pilot = in_3d(&mut world, Cell::new(0, 0));
    let tool = Tool::Pin { layer: "water".to_owned(), tile: "water".to_owned() };
    let mut editor = Editor::default();
    let pixels = pilot.pixels_to(&world, [7.5, -3.5]).unwrap();
    // The land sinks under a button that is held.
    for _ in 0..3 {
        assert_eq!(editor.touch(&mut world, &pilot, &tool, pixels).unwrap(), None);
        world.settle().unwrap();
    }
    editor.lift(&mut world);
    let marks = Marks::new(&world, &pilot, &editor, &tool, None);
    assert!(marks.pins.len() == 1 && distance(marks.pins[0], pixels) < 15.0);

    pilot.turn([0.0, 90.0]);
    run(&mut pilot, &mut world, Keys::default(), 0.1);
    editor.touch(&mut world, &pilot, &tool, [0.0, -350.0]).unwrap();
    assert_eq!(Vec::from_iter(world.pins().map(|pin| pin.cell)), [Cell::new(7, -4)]);
}

#[test]
fn a_walk_comes_down_to_eye_height_and_goes_where_it_looks() {
    let mut world =
        small(&crate::support::compile("layers = [{ name = 'l', tiles = [{ name = 't' }] }]")).build().unwrap();
    let mut pilot = in_3d(&mut world, Cell::new(0, 0));
    pilot.toggle_walking();
    pilot.turn([90.0, 0.0]);
    run(&mut pilot, &mut world, Keys::default(), 1.0);
    run(&mut pilot, &mut world, Keys { wasd: [0.0, -1.0], ..Keys::default() }, 1.0);
    let [x, y, z] = pilot.camera_3d().unwrap().eye;
    assert!(distance([x, z], [3.0, 0.0]) < 1e-6 && (y - 0.7).abs() < 1e-3, "{x}, {y}, {z}");
    pilot.toggle_walking();
    run(&mut pilot, &mut world, Keys::default(), 1.0);
    assert!(pilot.camera_3d().unwrap().eye[1] > 5.0 && distance(pilot.camera().centre(), [3.0, 0.0]) < 1e-6);
}

#[test]
fn a_pack_of_meshes_alone_opens_in_3d() {
    let is_3d = |keys: &str| {
        let rules =
            crate::support::compile(&format!("layers = [{{ name = 'l', tiles = [{{ name = 't', {keys} }}] }}]"));
        Perspective::default().is_3d_for(&rules)
    };
    assert!(is_3d("mesh = 'a.glb'"));
    assert!(!is_3d("mesh = 'a.glb', sprite = 'a.png'") && !is_3d("sprite = '#102030'"));
}

#[test]
fn a_screenshot_in_3d_follows_its_options() {
    let folder = Folder::new();
    for wrong in ["--tilt 91", "--distance 1", "--heading nan", "--view 4d", "--zoom 4 --distance 40"] {
        assert_eq!(crate::support::run(&mut crate::support::command(folder.root(), &format!("fly {wrong}"))).0, 2);
    }
    if gpu().is_none() {
        return;
    }
    folder.write("pack/pack.toml", format!("{}{RED_PACK}", crate::support::HEADER));
    let rows_are_red = |options: &str| {
        folder.succeeds(&format!("fly pack --solver cpu --size 64x48 {options} --screenshot view.png"));
        let picture = image::open(folder.path("view.png")).unwrap().into_rgb8();
        [0, 47].map(|row| picture[(32, row)][0] > picture[(32, row)][2])
    };
    assert_eq!(rows_are_red("--view 3d --tilt 20 --heading -40"), [true, true]);
    assert_eq!(rows_are_red("--tilt 88 --distance 10"), [false, true]);
}

const RED_PACK: &str = "layers = [{ name = 'l', tiles = [{ name = 't', sprite = '#c80000' }] }]";
