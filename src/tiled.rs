//! What importing and exporting Tiled's files share: the bits of its tile numbers, its custom properties, and where
//! an imported pack's tiles came from, so that an export can refer to the same tilesets.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

/// The bits of Tiled's tile numbers that flip a tile: diagonally, horizontally and vertically, in that order.
#[cfg(any(feature = "import", feature = "export"))]
pub(crate) const FLIP_BITS: [u32; 3] = [1 << 29, 1 << 31, 1 << 30];

/// In a hexagonal map, the diagonal bit turns a tile by 60° instead, and this one by 120°.
#[cfg(any(feature = "import", feature = "export"))]
pub(crate) const TURN_BIT: u32 = 1 << 28;

#[derive(Clone, Debug)]
pub(crate) struct TilesetHome {
    /// `None` if it is inside a map.
    pub file: Option<PathBuf>,
    /// Its JSON form, with each image's path as it was opened.
    pub content: serde_json::Value,
}

/// It is empty for a pack that does not come from Tiled.
#[derive(Debug, Default)]
pub(crate) struct Origin {
    /// Each with one more than its highest tile number.
    pub tilesets: Vec<(TilesetHome, u32)>,
    /// For a layer's name and a tile's: its tileset, and its number there with the bits of its flips.
    pub tiles: FxHashMap<(String, String), (usize, u32)>,
    /// The tile width and height of a map, as it states them. Its hexes may be drawn a pixel smaller.
    pub map_tile_size: Option<[u32; 2]>,
}

/// A custom property in Tiled's JSON form.
#[cfg(any(feature = "import", feature = "export"))]
pub(crate) fn tiled_property(name: &str, value: serde_json::Value) -> serde_json::Value {
    let kinds = [(value.is_boolean(), "bool"), (value.is_f64(), "float"), (value.is_number(), "int")];
    let kind = kinds.into_iter().find(|(is, _)| *is).map_or("string", |(_, kind)| kind);
    serde_json::json!({"name": name, "type": kind, "value": value})
}
