//! A `pack.toml`.
#![no_main]

use tileloom::{Pack, World};
use tileloom_fuzz::{attempt, use_world};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write("vale/pack.toml", bytes).unwrap();
    attempt(|| use_world(World::builder(Pack::load("vale")?.compile()?)));
});
