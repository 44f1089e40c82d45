//! The parts of LDtk's JSON that are read. What older versions lack has a default.

use serde::Deserialize;

fn one() -> f64 {
    1.0
}

#[derive(Deserialize)]
pub(super) struct Project {
    pub defs: Definitions,
    /// Its own levels, unless it has several worlds.
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
pub(super) struct World {
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    /// From the top down.
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub uid: i64,
    pub identifier: String,
    pub tileset_def_uid: Option<i64>,
    pub auto_tileset_def_uid: Option<i64>,
    #[serde(default)]
    pub tile_pivot_x: f64,
    #[serde(default)]
    pub tile_pivot_y: f64,
    #[serde(default)]
    pub int_grid_values: Vec<IntGridValue>,
}

#[derive(Deserialize)]
pub(super) struct IntGridValue {
    /// Old versions count by position instead.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub color: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TilesetDefinition {
    pub uid: i64,
    pub identifier: String,
    /// LDtk's own icons have none.
    pub rel_path: Option<String>,
    pub tile_grid_size: u32,
    #[serde(default)]
    pub spacing: u16,
    #[serde(default)]
    pub padding: u16,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default)]
    pub custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    #[serde(default)]
    pub identifier: String,
    /// A linear layout has -1 for both.
    #[serde(default)]
    pub world_x: i32,
    #[serde(default)]
    pub world_y: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    pub external_rel_path: Option<String>,
    /// `None` if they are in a file of their own.
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    pub layer_def_uid: i64,
    #[serde(rename = "__cWid")]
    pub columns: std::num::NonZeroU32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__opacity", default = "one")]
    pub opacity: f64,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_uid: Option<i64>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    /// Its top left pixel in the layer.
    pub px: [f64; 2],
    /// Its top left pixel in the image.
    pub src: [u32; 2],
    /// Bit 0 flips it horizontally, and bit 1 vertically.
    #[serde(rename = "f", default)]
    pub flips: u8,
    #[serde(rename = "a", default = "one")]
    pub opacity: f64,
}
