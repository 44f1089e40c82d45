//! A glTF piece, as the only one of a kit.
#![no_main]

use tileloom::{Files, Pack, World};
use tileloom_fuzz::{attempt, use_world};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = Files::in_memory([("kit/piece.glb", bytes)]);
    attempt(|| use_world(World::builder(Pack::open_from(&files, "kit")?.compile()?)));
});
