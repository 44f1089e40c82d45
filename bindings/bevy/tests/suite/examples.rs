//! The examples in a real window, which `xdotool` plays and ImageMagick's `import` looks at.

use std::process::{Child, Command};
use std::time::{Duration, Instant};

use bevy_tileloom::tileloom::{Cell, Pack, Region, World};
use image::RgbaImage;
use image::imageops::crop_imm;

use crate::support::{PATIENCE, exported, keep, share_wrong};

const WINDOW: [u32; 2] = [1280, 720];
/// The painter also shades the ground, which moves a channel by up to about this much.
const TOLERANCE: u8 = 28;

struct Example {
    process: Child,
    window: String,
}

impl Example {
    fn start(name: &str) -> Self {
        let tests = std::env::current_exe().unwrap();
        let process = Command::new(tests.with_file_name("../examples").join(name)).spawn().unwrap();
        let mut example = Self { process, window: String::new() };
        let id = example.process.id().to_string();
        let found = run(&["timeout", "120", "xdotool", "search", "--sync", "--onlyvisible", "--pid", &id]);
        example.window = String::from_utf8(found).unwrap().trim().to_owned();
        run(&["xdotool", "windowfocus", "--sync", &example.window]);
        example
    }

    /// Waits until the window shows something.
    fn until(&mut self, name: &str, mut is_shown: impl FnMut(&RgbaImage) -> bool) {
        let start = Instant::now();
        loop {
            let rgba = run(&["import", "-window", &self.window, "-depth", "8", "rgba:-"]);
            let picture = RgbaImage::from_raw(WINDOW[0], WINDOW[1], rgba).unwrap();
            if is_shown(&picture) {
                return keep(name, &picture);
            }
            if start.elapsed() > PATIENCE || self.process.try_wait().unwrap().is_some() {
                keep(name, &picture);
                panic!("the window never showed {name}");
            }
            std::thread::sleep(Duration::from_millis(500));
        }
    }
}

impl Drop for Example {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn run(words: &[&str]) -> Vec<u8> {
    let output = Command::new(words[0]).args(&words[1..]).output().unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn part(picture: &RgbaImage, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> RgbaImage {
    crop_imm(picture, x, y, width, height).to_image()
}

/// What a window shows around the middle of a cell.
fn view(world: &mut World, middle: Cell) -> RgbaImage {
    part(&exported(world, Region::around(middle, [10, 6])), [32, 56], WINDOW)
}

/// Whether a picture is like `after`, both as a whole and in the pixels that differ from `before`.
fn has_become(picture: &RgbaImage, before: &RgbaImage, after: &RgbaImage) -> bool {
    let mut change = after.clone();
    for (new, old) in change.pixels_mut().zip(before.pixels()) {
        new[3] = if (0..3).any(|channel| new[channel].abs_diff(old[channel]) > 2 * TOLERANCE) { 255 } else { 0 };
    }
    share_wrong(after, picture, TOLERANCE) < 0.03 && share_wrong(&change, picture, TOLERANCE) < 0.3
}

/// It is one test because there is one screen, and one keyboard.
#[test]
#[ignore = "needs a display, and the examples built"]
fn the_examples_show_the_world_and_can_be_played() {
    let mut world = World::builder(Pack::builtin("overworld@2").unwrap().compile().unwrap()).seed(42).build().unwrap();
    endless_drifts_east(&mut world);
    walk_collides_fells_and_digs(&mut world);
    #[cfg(feature = "3d")]
    roam_shows_land_and_changes_its_season_and_turns();
}

fn endless_drifts_east(world: &mut World) {
    let strip = exported(world, Region::new(-10, -6, 60, 12).unwrap());
    let mut example = Example::start("endless");
    let mut places = Vec::new();
    example.until("endless", |picture| {
        let column = part(picture, [600, 0], [2, WINDOW[1]]);
        let is_at = |&x: &u32| {
            share_wrong(&part(&strip, [x + 600, 24], [2, WINDOW[1]]), &column, TOLERANCE) < 0.05
                && share_wrong(&part(&strip, [x, 24], WINDOW), picture, TOLERANCE) < 0.01
        };
        places.extend((0..strip.width() - WINDOW[0]).step_by(2).find(is_at));
        places.first() < places.last()
    });
}

fn walk_collides_fells_and_digs(world: &mut World) {
    let start = Cell::new(17, 8);
    let tree = start - Cell::new(0, 1);
    let mut example = Example::start("walk");
    let first = view(world, start);
    example.until("walk", |picture| share_wrong(&first, picture, TOLERANCE) < 0.02);

    world.set(tree, "trees/none").unwrap();
    world.set(tree, "plants/stump").unwrap();
    let felled = view(world, start);
    run(&["xdotool", "key", "space"]);
    example.until("walk-felled", |picture| has_become(picture, &first, &felled));

    world.unset(tree);
    world.pin(tree - Cell::new(0, 1), "water").unwrap();
    let dug = view(world, start);
    run(&["xdotool", "key", "e"]);
    example.until("walk-dug", |picture| has_become(picture, &felled, &dug));

    // The shore stops the player, however long the key is held.
    let around = exported(world, Region::around(start, [10, 6]));
    let has_walked_to_shore = |picture: &RgbaImage| {
        let village = part(picture, [0; 2], [320, 480]);
        (1..=26).any(|north| share_wrong(&part(&around, [32, 56 - north], [320, 480]), &village, TOLERANCE) < 0.002)
    };
    run(&["xdotool", "keydown", "Up"]);
    example.until("walk-moved", has_walked_to_shore);
    run(&["xdotool", "sleep", "5", "keyup", "Up"]);
    example.until("walk-stopped", has_walked_to_shore);
}

#[cfg(feature = "3d")]
fn roam_shows_land_and_changes_its_season_and_turns() {
    let share = |picture: &RgbaImage, has: fn([u8; 4]) -> bool| {
        picture.pixels().filter(|pixel| has(pixel.0)).count() as f64 / picture.pixels().len() as f64
    };
    let is_green = |[red, green, blue, _]: [u8; 4]| green > red.max(blue).saturating_add(15);
    let mut example = Example::start("roam");
    example.until("roam", |picture| share(picture, is_green) > 0.07);

    // Autumn comes first.
    run(&["xdotool", "key", "t"]);
    let mut autumn = RgbaImage::default();
    example.until("roam-autumn", |picture| {
        let is_still = std::mem::replace(&mut autumn, picture.clone()) == *picture;
        is_still && share(picture, is_green) < 0.055
    });
    run(&["xdotool", "keydown", "Left"]);
    example.until("roam-turned", |picture| share_wrong(&autumn, picture, TOLERANCE) > 0.2);
    run(&["xdotool", "keyup", "Left"]);
}
