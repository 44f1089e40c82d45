//! The shape of `pack.toml`, key for key. `docs/packs.md` says what each key means.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

pub(crate) use super::growth::{RockKind, RockSpec, TreeKind, TreeSpec};
pub(crate) use super::landmarks::{
    Bands, ConnectSpec, Legend, LegendSpec, PrefabSpec, RectangleSpec, RectanglesSpec, RiversSpec, RoadsSpec, SiteSpec,
    SitesSpec, SpawnSpec, StampSpec, StyleSpec,
};
pub(crate) use super::model::{ColliderSpec, LandSpec, MeshSpec, Meshes};
pub(crate) use super::shorthand::{Exactly, Many, Short};
pub(crate) use super::theme::{SkinSpec, ThemeSpec};
pub(crate) use super::values::{Affinities, Factors, FrameSpec, Name, Names, Number, SpriteSpec, Sprites, When};

/// Wavelength in cells, then amplitude.
pub(crate) type Octaves = IndexMap<Name, Number>;

/// The keys that say how to read the rest.
#[derive(Deserialize)]
pub(super) struct Header {
    pub format: Spanned<i64>,
    pub extends: Option<Name>,
    pub wangset: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Topology {
    Square,
    Hex,
    Triangle,
}

/// The way that a triangle points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Points {
    Up,
    Down,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    #[serde(rename = "format")]
    _format: i64,
    pub id: Name,
    pub version: String,
    #[serde(alias = "licence")]
    pub license: String,
    #[serde(default)]
    pub description: String,
    /// It is resolved before the rest is read.
    #[serde(rename = "extends")]
    _extends: Option<String>,
    #[serde(rename = "wangset")]
    _wangset: Option<String>,
    pub topology: Option<Spanned<Topology>>,
    #[serde(default)]
    pub flat_top: bool,
    pub hex_side: Option<Spanned<u32>>,
    pub cell_pixels: Option<Spanned<u32>>,
    pub cell_height: Option<Spanned<u32>>,
    #[serde(default)]
    pub isometric: bool,
    #[serde(default)]
    pub layer_by_layer: bool,
    pub pixel_art: Option<bool>,
    pub cell_size: Option<Number>,
    pub layers: Spanned<Vec<LayerSpec>>,
    #[serde(default)]
    pub fields: IndexMap<Name, FieldSpec>,
    #[serde(default)]
    pub biomes: Vec<BiomeSpec>,
    #[serde(default)]
    pub presets: Vec<PresetSpec>,
    #[serde(default)]
    pub warp: Octaves,
    #[serde(default)]
    pub knobs: IndexMap<Name, KnobSpec>,
    #[serde(default)]
    pub stamps: Vec<StampSpec>,
    #[serde(default)]
    pub prefabs: Vec<PrefabSpec>,
    /// All prefabs share it.
    #[serde(default)]
    pub legend: Legend,
    pub spawn: Option<SpawnSpec>,
    pub rivers: Option<RiversSpec>,
    pub sites: Option<SitesSpec>,
    pub roads: Option<RoadsSpec>,
    pub connect: Option<ConnectSpec>,
    pub rectangles: Option<RectanglesSpec>,
    pub shading: Option<ShadingSpec>,
    #[serde(default)]
    pub land: LandSpec,
    #[serde(default)]
    pub themes: Vec<Spanned<Short<ThemeSpec>>>,
    #[serde(default)]
    pub check: CheckSpec,
    #[serde(default)]
    pub solver: SolverSpec,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct LayerSpec {
    pub name: Name,
    #[serde(default)]
    pub upright: bool,
    #[serde(default)]
    pub follows: bool,
    #[serde(default)]
    pub opt_in: bool,
    #[serde(default)]
    pub down_for_pins: bool,
    pub spacing: Option<Number>,
    pub density: Option<Number>,
    #[serde(default)]
    pub jitter: JitterSpec,
    #[serde(default)]
    pub terrains: Vec<TerrainSpec>,
    #[serde(default)]
    pub tiles: Vec<TileSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct TerrainSpec {
    pub name: Name,
    pub tile: Option<bool>,
    pub cover: Option<Number>,
    pub patch: Option<Number>,
    /// The name of the field that `cover` makes for it.
    pub field: Option<Name>,
    pub on: Option<Names>,
    pub empty: Option<bool>,
    pub weight: Option<Number>,
    pub sprite: Option<Sprites>,
    pub mesh: Option<Meshes>,
    pub lod: Option<Names>,
    pub height: Option<Number>,
    pub up: Option<Names>,
    pub down: Option<Names>,
    pub otherwise: Option<Name>,
    #[serde(default)]
    pub gameplay: GameplaySpec,
    #[serde(default)]
    pub borders: Vec<BorderSpec>,
}

impl TerrainSpec {
    pub fn is_empty(&self) -> bool {
        is_empty(self.empty, self.sprite.as_ref(), self.mesh.as_ref())
    }
}

/// Without the key `empty`, a tile is empty if its entry gives it nothing to show.
fn is_empty(stated: Option<bool>, sprite: Option<&Sprites>, mesh: Option<&Meshes>) -> bool {
    stated.unwrap_or_else(|| {
        sprite.is_none_or(|list| list.get_ref().0.is_empty()) && mesh.is_none_or(|list| list.get_ref().0.is_empty())
    })
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `scale`")]
pub(crate) struct JitterSpec {
    pub tint: Option<Number>,
    pub scale: Option<Number>,
    pub offset: Option<Number>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `solid`")]
pub(crate) struct GameplaySpec {
    pub solid: Option<bool>,
    pub cost: Option<Number>,
    pub visibility: Option<Number>,
    pub tags: Option<Many<String>>,
    #[serde(default)]
    pub resources: IndexMap<String, Number>,
    #[serde(default)]
    pub properties: IndexMap<Name, toml::Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `on`")]
pub(crate) struct BorderSpec {
    pub on: Name,
    pub prefix: Option<String>,
    pub weight: Option<Number>,
    pub diagonals: Option<bool>,
    pub sheet: Option<Sprites>,
    pub mesh: Option<Meshes>,
    pub lod: Option<Names>,
    pub up: Option<Names>,
    pub down: Option<Names>,
    pub otherwise: Option<Name>,
    #[serde(default)]
    pub gameplay: GameplaySpec,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct TileSpec {
    pub name: Name,
    pub empty: Option<bool>,
    pub weight: Option<Number>,
    pub cover: Option<Number>,
    pub sprite: Option<Sprites>,
    pub mesh: Option<Meshes>,
    pub lod: Option<Names>,
    pub sides: Option<Names>,
    pub north: Option<Names>,
    pub east: Option<Names>,
    pub south: Option<Names>,
    pub west: Option<Names>,
    pub edges: Option<Spanned<Vec<Names>>>,
    pub points: Option<Spanned<Points>>,
    pub corners: Option<Spanned<Vec<Name>>>,
    pub up: Option<Names>,
    pub down: Option<Names>,
    pub otherwise: Option<Name>,
    #[serde(default)]
    pub gameplay: GameplaySpec,
    pub rotations: Option<Spanned<Vec<RotationSpec>>>,
    pub size: Option<Spanned<Exactly<u32, 2>>>,
    pub parts: Option<Spanned<Vec<String>>>,
}

impl TileSpec {
    pub fn is_empty(&self, rotation: Option<&RotationSpec>) -> bool {
        let sprite = rotation.and_then(|rotation| rotation.sprite.as_ref()).or(self.sprite.as_ref());
        is_empty(self.empty, sprite, self.mesh.as_ref())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name` or `sprite`")]
pub(crate) struct RotationSpec {
    pub name: Option<String>,
    pub sprite: Option<Sprites>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `octaves`")]
pub(crate) struct FieldSpec {
    pub octaves: Option<Octaves>,
    pub ridges: Option<Octaves>,
    pub slope_of: Option<Name>,
    pub offset: Option<Number>,
    pub blend: Option<Number>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct BiomeSpec {
    pub name: Name,
    #[serde(default)]
    pub when: When,
    #[serde(default)]
    pub terrains: Affinities,
    /// Layer, then terrain or tile, then its share.
    #[serde(default)]
    pub cover: Factors,
    #[serde(default)]
    pub weights: Factors,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct PresetSpec {
    pub name: Name,
    #[serde(default)]
    pub fields: IndexMap<Name, FieldSpec>,
    /// Layer, then terrain, then its new value.
    #[serde(default)]
    pub cover: Factors,
    #[serde(default)]
    pub patch: Factors,
    #[serde(default)]
    pub weights: Factors,
    /// Layer, then a factor on red, green and blue.
    #[serde(default)]
    pub tint: IndexMap<Name, Exactly<Number, 3>>,
    /// Layer, then the tile that its blocks are solved within.
    #[serde(default)]
    pub background: IndexMap<Name, Name>,
    /// Stamp, then the new cover of the rectangles that lay it.
    #[serde(default)]
    pub rectangles: IndexMap<Name, Number>,
    /// It takes the place of the pack's landmarks.
    pub connect: Option<ConnectSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `range`")]
pub(crate) struct KnobSpec {
    pub range: Exactly<Number, 2>,
    pub default: Number,
    /// Field, then what a value of 1 adds to it.
    #[serde(default)]
    pub offsets: IndexMap<Name, Number>,
    /// Layer, then the tiles whose weights the value multiplies.
    #[serde(default)]
    pub tiles: IndexMap<Name, Names>,
    /// The kinds of site whose chances it multiplies.
    pub sites: Option<Names>,
    /// The terrain whose share it is.
    pub cover: Option<Name>,
    /// The terrains whose patches grow with it.
    pub patch: Option<Names>,
    /// Stamp, then what a rise of 1 adds to the cover of the rectangles that lay it.
    #[serde(default)]
    pub rectangles: IndexMap<Name, Number>,
    /// Whether rectangles, and the rooms and squares of a preset's `connect`, grow with it.
    pub scales: Option<Spanned<bool>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `lines`")]
pub(crate) struct CheckSpec {
    pub lines: Option<Names>,
    pub reached: Option<Names>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `field`")]
pub(crate) struct ShadingSpec {
    pub field: Name,
    pub relief: Option<Number>,
    pub flat_below: Option<Number>,
    pub ramp: Option<Spanned<Vec<Exactly<Number, 2>>>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `ladder`")]
pub(crate) struct SolverSpec {
    pub ladder: Option<Spanned<Vec<Order>>>,
    pub rounds: Option<Spanned<u32>>,
    /// Layer, then rows of tile names.
    #[serde(default)]
    pub background: IndexMap<Name, Vec<Vec<Name>>>,
}

/// How a round chooses the cells that it collapses. At most one cell of each 4×4 sector is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Order {
    /// The same place in every sector, so sixteen rounds visit the whole block.
    Lattice,
    /// Each sector's cell with the fewest tiles left, unless a better one is near.
    Scatter,
    /// A slanted front that moves down the block.
    Sweep,
    /// Each sector's most certain cell among those beside a decided one, unless a better one is near.
    Grow,
}
