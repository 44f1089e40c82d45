//! The colours that only the dungeon has, from its sprites, and the heights of its terrains.

use crate::colour::{Colour, rgb};

pub const ROCK_HEIGHT: f32 = 1.5;
pub const BED_HEIGHT: f32 = -0.6;

pub const BEDROCK: Colour = rgb(0x322d42);
pub const BED: Colour = rgb(0x23688a);
pub const DARKNESS: Colour = rgb(0x17131f);
/// In temples, the theme's palette turns this and the next to sandstone.
pub const ASHLAR: Colour = rgb(0x9394a6);
pub const MORTAR: Colour = rgb(0x55546b);
pub const SANDSTONE: Colour = rgb(0xd6bd8b);
pub const CAVE_ROCK: Colour = rgb(0x988780);
pub const OAK: Colour = rgb(0xb0733f);
pub const BRASS: Colour = rgb(0xe9bb4f);
pub const BONE: Colour = rgb(0xddd4bc);
pub const CRIMSON: Colour = rgb(0xa5373d);
pub const ROYAL_BLUE: Colour = rgb(0x3b5ca8);
pub const TEAL: Colour = rgb(0x2f7f80);
pub const MINT: Colour = rgb(0x4fcfae);
pub const PLUM: Colour = rgb(0xb8609e);
