//! Picks a world's next preset, seed or theme, for the commands that name none.

use std::hash::BuildHasher;

use crate::{World, WorldError};

/// Does nothing if the pack has no preset at this position.
pub(super) fn set_nth_preset(world: &mut World, index: usize) -> Result<(), WorldError> {
    let Some(name) = world.rules().presets().nth(index).map(str::to_owned) else { return Ok(()) };
    world.set_preset(&name)
}

/// The seed is short enough to note down.
pub(super) fn set_random_seed(world: &mut World) {
    world.set_seed(std::hash::RandomState::new().hash_one(world.seed()) % 1_000_000);
}

/// The first theme follows the last.
pub(super) fn set_next_theme(world: &mut World) -> Result<(), WorldError> {
    let from_present = world.themes().skip_while(|name| Some(*name) != world.theme());
    let Some(next) = from_present.chain(world.themes()).nth(1).map(str::to_owned) else { return Ok(()) };
    world.set_theme(next)
}
