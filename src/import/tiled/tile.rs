//! Identifies a Tiled tile by its number and flips.

use crate::import::draft::flip_letters;
use crate::import::tree::{Document, Node};

/// Of a tile or a Wang colour.
pub(in crate::import) const MAX_PROBABILITY: f64 = 1e9;

/// A tile as it stands in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::import) struct Placed {
    pub tileset: usize,
    pub id: u32,
    /// In the order of Tiled's flip bits: diagonal, horizontal and vertical.
    pub flips: [bool; 3],
    /// Whether it has Tiled's bit for a turn of a hex by 120 degrees.
    pub is_turned: bool,
}

impl Placed {
    /// The bits of Tiled's numbers that name a tile.
    pub const NUMBER_BITS: u32 = (1 << 28) - 1;

    /// Its number and flips, as in `12` and `12_hv`.
    pub fn label(self) -> String {
        format!("{}_{}{}", self.id, flip_letters(self.flips), if self.is_turned { "t" } else { "" })
            .trim_end_matches('_')
            .to_owned()
    }
}

/// Before Tiled 1.2, JSON had the number as the tile's key.
pub(super) fn tile_id(document: &Document, tile: &Node) -> u32 {
    let key = tile.tag.parse().ok().filter(|id| *id < Placed::NUMBER_BITS);
    key.unwrap_or_else(|| document.required(tile, "id", 0..=Placed::NUMBER_BITS - 1))
}
