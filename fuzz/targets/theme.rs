//! A `theme.toml`.
#![no_main]

use std::sync::LazyLock;

use tileloom::{Pack, Rules, World};
use tileloom_fuzz::{attempt, use_world};

static VALE: LazyLock<Rules> = LazyLock::new(|| Pack::load("vale").unwrap().compile().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write("vale/night/theme.toml", bytes).unwrap();
    attempt(|| use_world(World::builder(VALE.clone()).theme("vale/night")));
});
