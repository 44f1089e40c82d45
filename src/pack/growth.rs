//! The shape of the parameters that a mesh is grown from. `docs/growing.md` says what each key means.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::values::{Name, Number};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `kind`")]
pub(crate) struct TreeSpec {
    #[serde(default)]
    pub kind: TreeKind,
    pub height: Option<Number>,
    pub width: Option<Number>,
    pub trunk: Option<Number>,
    pub lean: Option<Number>,
    pub bark: Option<Name>,
    pub leaves: Option<Name>,
    #[serde(default)]
    pub bare: bool,
    pub fruit: Option<Name>,
    pub blossom: Option<Name>,
    pub snow: Option<Number>,
    pub axiom: Option<Name>,
    pub rules: Option<IndexMap<Name, Name>>,
    pub steps: Option<Spanned<u32>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TreeKind {
    #[default]
    Oak,
    Birch,
    Willow,
    Acacia,
    Jungle,
    Giant,
    Bush,
    Pine,
    Fir,
    Palm,
    Cactus,
    Dead,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `kind`")]
pub(crate) struct RockSpec {
    #[serde(default)]
    pub kind: RockKind,
    pub height: Option<Number>,
    pub width: Option<Number>,
    pub color: Option<Name>,
    pub roughness: Option<Number>,
    pub snow: Option<Number>,
    pub moss: Option<Name>,
    pub ore: Option<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RockKind {
    #[default]
    Boulder,
    Pebbles,
    Stack,
    Peak,
    Stalagmite,
}
