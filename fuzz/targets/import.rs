//! A Tiled tileset or map, or an mxgmn tileset. The importer tells them apart by their content.
#![no_main]

use tileloom::{ImportOptions, Pack, World};
use tileloom_fuzz::{attempt, use_world};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write("pipes.xml", bytes).unwrap();
    let mut options = ImportOptions::default();
    for learn in [false, true] {
        options.learn = learn;
        attempt(|| use_world(World::builder(Pack::import("pipes.xml", &options)?.compile()?)));
    }
});
