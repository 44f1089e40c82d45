//! A Godot TileSet or scene.
#![no_main]

use tileloom::{ImportOptions, Pack, World};
use tileloom_fuzz::{attempt, use_world};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write("input.tscn", bytes).unwrap();
    let mut options = ImportOptions::default();
    for learn in [false, true] {
        options.learn = learn;
        attempt(|| use_world(World::builder(Pack::import("input.tscn", &options)?.compile()?)));
    }
});
