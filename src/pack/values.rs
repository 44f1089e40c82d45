//! The kinds of value that several tables of a manifest or a theme have: names, numbers, bounds and sprites.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::shorthand::{Exactly, Many, Short};

pub(crate) type Name = Spanned<String>;
pub(crate) type Number = Spanned<f64>;
pub(crate) type Names = Spanned<Many<String>>;
/// A tile's interchangeable sprites.
pub(crate) type Sprites = Spanned<Many<Short<SpriteSpec>>>;
/// Layer, then tile name or `prefix*`, then the factor on its weight.
pub(crate) type Factors = IndexMap<Name, IndexMap<Name, Number>>;

/// Layer, then terrain, then affinity.
pub(crate) type Affinities = IndexMap<Name, Spanned<Short<IndexMap<Name, Number>>>>;
/// Field, then the values that it may have.
pub(crate) type When = IndexMap<Name, BoundsSpec>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `above` or `below`")]
pub(crate) struct BoundsSpec {
    pub above: Option<Number>,
    pub below: Option<Number>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpriteSpec {
    pub image: String,
    pub rect: Option<Exactly<u32, 4>>,
    pub variants: Option<u32>,
    pub frames: Option<u32>,
    pub fps: Option<f32>,
    pub offset: Option<Exactly<i32, 2>>,
    pub flip: Option<String>,
    pub turn: Option<i32>,
    pub color_key: Option<String>,
    pub sequence: Option<Vec<FrameSpec>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `ms`")]
pub(crate) struct FrameSpec {
    pub image: Option<String>,
    pub rect: Option<Exactly<u32, 4>>,
    pub ms: u32,
}
