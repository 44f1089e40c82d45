//! A world file, which must also open again once it is saved.
#![no_main]

use std::sync::LazyLock;

use tileloom::{Pack, Rules, WorldFile};
use tileloom_fuzz::{attempt, use_world};

static VALE: LazyLock<Rules> = LazyLock::new(|| Pack::load("vale").unwrap().compile().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write("input.world", bytes).unwrap();
    attempt(|| {
        let mut file = WorldFile::open("input.world")?.accepting_changes();
        let world = file.builder(VALE.clone())?.threads(1).pool_chunks(1).batch_blocks(16).build()?;
        file.save(&world, file.view())?;
        use_world(WorldFile::open("input.world").unwrap().builder(VALE.clone()).unwrap())
    });
});
