//! What the targets share. Each runs in a copy of `tests/frozen/v1`, so the files that its input names exist.

use std::error::Error;

use tileloom::{Cell, ImportOptions, Pack, World, WorldBuilder};

pub type Outcome = Result<(), Box<dyn Error>>;

/// Any error will do, as long as it can be shown.
pub fn attempt(job: impl FnOnce() -> Outcome) {
    if let Err(error) = job() {
        assert!(!error.to_string().is_empty());
    }
}

/// What was read must also be safe to use.
pub fn use_world(builder: WorldBuilder) -> Outcome {
    let mut world = builder.threads(1).pool_chunks(1).batch_blocks(16).build()?;
    world.generate(Cell::new(2, 2)..Cell::new(6, 6))?.collision_rects();
    Ok(tileloom::check::art(&world)?)
}

/// Saves an editor's file under a name, and imports it with and without learning.
pub fn import(name: &str, bytes: &[u8]) {
    std::fs::write(name, bytes).unwrap();
    let mut options = ImportOptions::default();
    for learn in [false, true] {
        options.learn = learn;
        attempt(|| use_world(World::builder(Pack::import(name, &options)?.compile()?)));
    }
}
