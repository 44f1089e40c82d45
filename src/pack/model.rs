//! The shape of a manifest's meshes and of its `[land]`. `docs/3d.md` says what each key means.

use serde::Deserialize;
use toml::Spanned;

use super::growth::{RockSpec, TreeSpec};
use super::shorthand::{Exactly, Many, Short};
use super::values::{Name, Number};

/// A tile's interchangeable meshes.
pub(crate) type Meshes = Spanned<Many<Short<MeshSpec>>>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MeshSpec {
    pub file: Option<String>,
    pub lod: Option<Many<String>>,
    pub tree: Option<TreeSpec>,
    pub rock: Option<RockSpec>,
    pub variants: Option<u32>,
    pub seed: Option<u32>,
    pub scale: Option<f32>,
    pub turn: Option<i32>,
    pub offset: Option<Exactly<f32, 3>>,
    #[serde(default)]
    pub fills: bool,
    pub spin: Option<bool>,
    #[serde(default)]
    pub sinks: bool,
    pub collider: Option<ColliderSpec>,
}

/// What stops a walker at a solid tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ColliderSpec {
    /// A box over its whole cells.
    Cell,
    /// The box around its mesh.
    Box,
    /// A capsule as wide as its foot.
    Capsule,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `field`")]
pub(crate) struct LandSpec {
    pub field: Option<Name>,
    pub heights: Option<Spanned<Vec<Exactly<Number, 2>>>>,
    pub erosion: Option<Number>,
    pub water: Option<Number>,
    pub rock: Option<Name>,
}
