//! The colours that all packs share, taken from their sprites.

use crate::colour::{Colour, rgb};

// Wood, from dark to pale.
pub const TAR: Colour = rgb(0x3d2820);
pub const TIMBER: Colour = rgb(0x62402b);
pub const BARK: Colour = rgb(0x8a5c38);
pub const WOOD: Colour = rgb(0xb07e4a);
pub const PLANK: Colour = rgb(0xd2a468);
pub const SAPWOOD: Colour = rgb(0xe6c48a);
pub const DRIFTWOOD: Colour = rgb(0xc9b69a);

// Stone and metal.
pub const IRON: Colour = rgb(0x3c3d4a);
pub const STONE_DARK: Colour = rgb(0x686c7e);
pub const STONE: Colour = rgb(0x8b909b);
pub const STONE_LIGHT: Colour = rgb(0xaeb2b3);
pub const STONE_PALE: Colour = rgb(0xd5d5c8);
pub const MARBLE: Colour = rgb(0xe2dccc);
pub const GOLD: Colour = rgb(0xffd552);

// Walls and roofs.
pub const PLASTER: Colour = rgb(0xf7ead0);
pub const LINEN: Colour = rgb(0xfff6e0);
pub const BRICK: Colour = rgb(0xa3402f);
pub const TILE: Colour = rgb(0xc9563a);
pub const TILE_LIGHT: Colour = rgb(0xe2764a);
pub const SLATE_DARK: Colour = rgb(0x435777);
pub const SLATE: Colour = rgb(0x587398);
pub const SLATE_LIGHT: Colour = rgb(0x7492b4);
pub const STRAW_DARK: Colour = rgb(0xa87632);
pub const STRAW: Colour = rgb(0xd0a045);
pub const STRAW_LIGHT: Colour = rgb(0xe8c05e);
pub const GLASS: Colour = rgb(0xa4d8ea);

// The ground.
pub const SOIL: Colour = rgb(0x6f4b32);
pub const EARTH: Colour = rgb(0x8d6340);
pub const ROAD: Colour = rgb(0xd4b383);
pub const SNOW: Colour = rgb(0xf4f9fd);
pub const SNOW_SHADE: Colour = rgb(0xd5e4f4);
pub const ICE: Colour = rgb(0x9fdcf2);
pub const WATER: Colour = rgb(0x459fc8);

// Plants. Themes recolour these by their exact values.
pub const LEAF_DARK: Colour = rgb(0x2b6540);
pub const LEAF: Colour = rgb(0x448c45);
pub const LEAF_LIGHT: Colour = rgb(0x6fb04a);
pub const LEAF_PALE: Colour = rgb(0xa8d45e);
pub const GRASS_DARK: Colour = rgb(0x60a245);
pub const GRASS: Colour = rgb(0x7ab84e);
pub const FERN_DARK: Colour = rgb(0x35803f);
pub const FERN: Colour = rgb(0x55a548);
pub const FERN_LIGHT: Colour = rgb(0x86c858);
pub const MOSS: Colour = rgb(0x6ba545);

// Flowers, fruit and fire.
pub const RED: Colour = rgb(0xf0504a);
pub const ORANGE: Colour = rgb(0xe8862e);
pub const PINK: Colour = rgb(0xf8a8bc);
pub const VIOLET: Colour = rgb(0x9c86ec);
pub const FLAME: Colour = rgb(0xffb02e);
pub const EMBER: Colour = rgb(0xf2652a);
pub const LAMPLIGHT: Colour = rgb(0xffe08a);
