//! The tables of `pack.toml` that lay stamps, prefabs, rivers, sites and roads. `docs/landmarks.md` says what each key means.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::shorthand::{Exactly, Short};
use super::values::{Affinities, Factors, Name, Names, Number, When};

/// A character of a prefab's rows, then what it stands for.
pub(crate) type Legend = IndexMap<Name, Spanned<Short<LegendSpec>>>;
/// Stamp, then how far it reaches, in cells.
pub(crate) type Bands = Spanned<IndexMap<Name, Number>>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct StampSpec {
    pub name: Name,
    #[serde(default)]
    pub when: When,
    pub over: Option<Names>,
    /// Layer, then the only terrains or tiles that it may hold.
    #[serde(default)]
    pub force: IndexMap<Name, Names>,
    pub clear: Option<Names>,
    #[serde(default)]
    pub terrains: Affinities,
    #[serde(default)]
    pub weights: Factors,
    #[serde(default)]
    pub on_map: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name` and `map`")]
pub(crate) struct PrefabSpec {
    pub name: Name,
    /// Opening the pack turns it into `rows` and a `legend`.
    pub map: Option<Name>,
    pub rows: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub legend: Legend,
    pub entrances: Option<Vec<Spanned<Exactly<i32, 2>>>>,
    pub spawn: Option<Spanned<Exactly<i32, 2>>>,
    pub cover: Option<Number>,
    #[serde(default)]
    pub matches: bool,
    pub quilt: Option<Exactly<u8, 4>>,
    pub on: Option<Names>,
    #[serde(default)]
    pub when: When,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LegendSpec {
    pub stamp: Option<Name>,
    pub tiles: Option<Names>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `stamps`")]
pub(crate) struct SpawnSpec {
    pub stamps: Bands,
    #[serde(default)]
    pub fields: When,
    pub site: Option<Name>,
    pub distance: Option<Number>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `downhill`")]
pub(crate) struct RiversSpec {
    pub stamps: Bands,
    pub downhill: Option<Name>,
    pub into: Option<Name>,
    pub on: Option<Names>,
    pub meander: Option<Number>,
    pub sea_level: Option<Number>,
    #[serde(default)]
    pub when: When,
    pub spacing: Option<Number>,
    pub reach: Option<Number>,
    pub radius: Option<Exactly<Number, 2>>,
    pub lake_radius: Option<Number>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `kinds`")]
pub(crate) struct SitesSpec {
    pub spacing: Option<Number>,
    pub kinds: Vec<SiteSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `name`")]
pub(crate) struct SiteSpec {
    pub name: Name,
    pub stamps: Option<Bands>,
    pub prefab: Option<Names>,
    pub on: Option<Names>,
    pub chance: Option<Number>,
    #[serde(default)]
    pub when: When,
    pub roads: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `stamps`")]
pub(crate) struct RoadsSpec {
    pub stamps: Bands,
    pub level: Option<Name>,
    pub on: Option<Names>,
    pub chance: Option<Number>,
    #[serde(default)]
    pub when: When,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `layer`")]
pub(crate) struct ConnectSpec {
    pub layer: Name,
    pub tag: Option<Name>,
    pub spacing: Option<Number>,
    pub stamps: RoleStamps,
    pub spawn: Option<Name>,
    pub exit: Option<Name>,
    #[serde(default)]
    pub styles: Vec<Spanned<StyleSpec>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `way` and `rest`")]
pub(crate) struct RoleStamps {
    pub way: Name,
    pub door_x: Option<Name>,
    pub door_y: Option<Name>,
    pub room: Option<Name>,
    pub spot: Option<Name>,
    pub hollow: Option<Name>,
    pub edge: Option<Name>,
    pub rest: Name,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `rooms`")]
pub(crate) struct StyleSpec {
    #[serde(default)]
    pub when: When,
    pub rooms: Option<Number>,
    pub size: Option<Exactly<Number, 2>>,
    #[serde(default)]
    pub rough: bool,
    pub width: Option<Number>,
    pub loops: Option<Number>,
    pub spots: Option<Number>,
    pub hollows: Option<Number>,
    pub wander: Option<Number>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `size` and `kinds`")]
pub(crate) struct RectanglesSpec {
    pub size: Exactly<Number, 2>,
    pub kinds: Vec<RectangleSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with keys such as `stamp`")]
pub(crate) struct RectangleSpec {
    pub stamp: Name,
    pub cover: Number,
    pub on: Option<Names>,
    pub rounded: Option<Names>,
}
