//! What a user can choose about a file that is imported. World files keep these choices.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::generator::Generator;

/// How to read a foreign file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The name of a Wang set, or several with commas between, to stack from the bottom up. Left out, it is the richest.
    pub wangset: Option<String>,
    /// The name of a subset of an mxgmn tileset, or those of an LDtk project's levels with commas between.
    pub subset: Option<String>,
    /// Whether to learn from a map's painted layers. Generator 2 does so unless a `wangset` is named.
    pub learn: bool,
    /// The side of the windows to learn from a bitmap or a map, from 2 to 5. Left out, it is 3 for a bitmap, and the
    /// best for a map.
    pub pattern: Option<u32>,
    /// How many of a window's turns and mirrors count too, from 1 to 8. Left out, it is 1 for a map, and for a bitmap 8, or 2
    /// if that has a right way up.
    pub symmetry: Option<u32>,
    /// Whether a bitmap ends at its edges, where it would otherwise wrap.
    pub no_wrap: bool,
    /// What an image is. Left out, its pixels tell.
    pub layout: Option<Layout>,
    /// The width and height of a tile in an image, in pixels. Left out, its pixels tell.
    pub tile_size: Option<[u32; 2]>,
    /// The generator to import for. Generator 1 reads only Tiled's and mxgmn's files.
    pub generator: Generator,
}

/// What an image that is imported holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// The 16 corner tiles of a dual grid.
    Corner16,
    /// The 47 tiles of a blob.
    Blob47,
    /// RPG Maker's A2 autotiles.
    A2,
    /// Any tiles, whose edges tell which are neighbours.
    Tiles,
    /// A sample picture, in which each pixel is a cell.
    Bitmap,
}

impl Layout {
    /// Each with its name, as `--layout` spells it.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Corner16, "corner16"),
        (Self::Blob47, "blob47"),
        (Self::A2, "a2"),
        (Self::Tiles, "tiles"),
        (Self::Bitmap, "bitmap"),
    ];
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(Self::ALL[*self as usize].1)
    }
}

impl FromStr for Layout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|(_, name)| *name == text).map(|(layout, _)| layout);
        found.ok_or_else(|| format!("use one of {}", Self::ALL.map(|(_, name)| name).join(", ")))
    }
}
