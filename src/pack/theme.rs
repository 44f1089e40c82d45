//! The shape of a theme, in `pack.toml` or in a `theme.toml` of its own. `docs/themes.md` says what each key means.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::model::Meshes;
use super::shorthand::Exactly;
use super::values::{Name, Names, Number, Sprites};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct ThemeSpec {
    /// A file of its own must have this, and it is checked before the rest is read.
    #[serde(rename = "format")]
    _format: Option<i64>,
    pub name: Name,
    pub ambient: Option<Exactly<Number, 3>>,
    #[serde(default)]
    pub skins: Vec<SkinSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `tiles`")]
pub(crate) struct SkinSpec {
    /// Layer, then tile names or `prefix*`. Left out, the skin is for every tile.
    pub tiles: Option<IndexMap<Name, Names>>,
    pub biomes: Option<Names>,
    pub sprite: Option<Sprites>,
    pub mesh: Option<Meshes>,
    pub variants: Option<Spanned<Vec<usize>>>,
    /// A colour of the art, then what it becomes.
    #[serde(default)]
    pub palette: IndexMap<Name, Name>,
}
