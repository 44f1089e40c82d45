//! An LDtk project.
#![no_main]

use tileloom::{ImportOptions, Pack, World};
use tileloom_fuzz::{attempt, use_world};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write("input.ldtk", bytes).unwrap();
    attempt(|| use_world(World::builder(Pack::import("input.ldtk", &ImportOptions::default())?.compile()?)));
});
