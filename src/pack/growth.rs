//! The shape of the parameters that a mesh is grown from. `docs/growing.md` says what each key means.

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `height`")]
pub(crate) struct TreeSpec {}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `size`")]
pub(crate) struct RockSpec {}
