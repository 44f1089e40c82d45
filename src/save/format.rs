//! Parses, checks and writes the text of a world file.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{SaveError, Viewpoint};
use crate::text::line_for_each;
use crate::{Brush, Cell, Dab, Generator, Level, Pin, Region, Route};

/// The version of the file's keys. Format 1 differs only in how it hashes its pack.
pub(super) const FORMAT: u64 = 2;

#[derive(Deserialize)]
struct Versions {
    format: Option<u64>,
    generator: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    pub format: u64,
    pub generator: GeneratorRecord,
    pub seed: SeedText,
    pub preset: String,
    pub theme: Option<String>,
    pub theme_folder: Option<String>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub knobs: IndexMap<String, f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub field_sources: Vec<String>,
    pub camera: Option<CameraRecord>,
    pub level: Option<LevelRecord>,
    pub heightmap: Option<HeightmapRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paint: Vec<DabRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<RouteRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pins: Vec<PinRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_tiles: Vec<PinRecord>,
    /// It comes last, so a file that is cut short anywhere lacks its hash.
    pub pack: PackRecord,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "u64", into = "u64")]
pub(super) struct GeneratorRecord(pub Generator);

impl TryFrom<u64> for GeneratorRecord {
    type Error = crate::UnknownGenerator;

    fn try_from(number: u64) -> Result<Self, Self::Error> {
        Generator::new(number).map(Self)
    }
}

impl From<GeneratorRecord> for u64 {
    fn from(GeneratorRecord(generator): GeneratorRecord) -> Self {
        generator.number()
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "a seed is a whole number or a text")]
pub(super) enum SeedText {
    Text(String),
    Number(u64),
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "Vec<i64>", into = "[i32; 2]")]
pub(super) struct At(pub Cell);

impl TryFrom<Vec<i64>> for At {
    type Error = String;

    fn try_from(numbers: Vec<i64>) -> Result<Self, String> {
        let [x, y] = numbers[..] else { return Err("a cell is [x, y]".to_owned()) };
        Cell::checked(x, y).map(Self).map_err(|error| error.to_string())
    }
}

impl From<At> for [i32; 2] {
    fn from(At(cell): At) -> Self {
        [cell.x, cell.y]
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "CameraKeys", into = "CameraKeys")]
pub(super) struct CameraRecord(pub Viewpoint);

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct CameraKeys {
    at: Vec<f64>,
    zoom: f64,
}

impl TryFrom<CameraKeys> for CameraRecord {
    type Error = &'static str;

    fn try_from(CameraKeys { at, zoom }: CameraKeys) -> Result<Self, Self::Error> {
        let view = at.try_into().ok().map(|centre| Viewpoint { centre, zoom });
        view.filter(Viewpoint::is_usable).map(Self).ok_or("a camera is at [x, y] within the world, with a zoom above 0")
    }
}

impl From<CameraRecord> for CameraKeys {
    fn from(CameraRecord(view): CameraRecord) -> Self {
        Self { at: view.centre.into(), zoom: view.zoom }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HeightmapRecord {
    pub image: String,
    pub at: At,
    pub scale: f64,
    pub hash: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "DabKeys", into = "DabKeys")]
pub(super) struct DabRecord(pub Dab);

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct DabKeys {
    at: At,
    radius: u32,
    biome: Option<String>,
    field: Option<String>,
    by: Option<f64>,
}

impl TryFrom<DabKeys> for DabRecord {
    type Error = String;

    fn try_from(keys: DabKeys) -> Result<Self, String> {
        let brush = match (keys.biome, keys.field, keys.by) {
            (Some(biome), None, None) => Brush::Biome(biome),
            (None, Some(field), Some(by)) => Brush::Raise { field, by },
            _ => return Err("paint has either `biome`, or `field` and `by`".to_owned()),
        };
        let dab = Dab::new(keys.at.0, keys.radius, brush);
        dab.flaw().map_or(Ok(Self(dab)), |flaw| Err(format!("this paint cannot be used, since {flaw}")))
    }
}

impl From<DabRecord> for DabKeys {
    fn from(DabRecord(dab): DabRecord) -> Self {
        let keys = Self { at: At(dab.centre), radius: dab.radius_cells, biome: None, field: None, by: None };
        match dab.brush {
            Brush::Biome(biome) => Self { biome: Some(biome), ..keys },
            Brush::Raise { field, by } => Self { field: Some(field), by: Some(by), ..keys },
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "RouteKeys", into = "RouteKeys")]
pub(super) struct RouteRecord(pub Route);

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct RouteKeys {
    from: At,
    to: At,
    #[serde(rename = "as")]
    kind: String,
    tile: Option<String>,
}

impl TryFrom<RouteKeys> for RouteRecord {
    type Error = String;

    fn try_from(RouteKeys { from, to, kind, tile }: RouteKeys) -> Result<Self, String> {
        let route = Route { from: from.0, to: to.0, kind: kind.parse()?, tile };
        route.flaw().map_or(Ok(Self(route)), |flaw| Err(format!("this route cannot be used, since {flaw}")))
    }
}

impl From<RouteRecord> for RouteKeys {
    fn from(RouteRecord(Route { from, to, kind, tile }): RouteRecord) -> Self {
        Self { from: At(from), to: At(to), kind: kind.to_string(), tile }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "LevelKeys", into = "LevelKeys")]
pub(super) struct LevelRecord(pub Level);

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct LevelKeys {
    region: Vec<i64>,
    edge: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    staggered: bool,
}

impl TryFrom<LevelKeys> for LevelRecord {
    type Error = String;

    fn try_from(LevelKeys { region, edge, staggered }: LevelKeys) -> Result<Self, String> {
        let [x, y, width, height] = region[..] else { return Err("a region is [x, y, width, height]".to_owned()) };
        let region = Region::new(x, y, width, height).map_err(|error| error.to_string())?;
        Ok(Self(Level::new(region, edge).staggered(staggered)))
    }
}

impl From<LevelRecord> for LevelKeys {
    fn from(LevelRecord(Level { region, edge, is_staggered }): LevelRecord) -> Self {
        let Cell { x, y } = region.first();
        Self {
            region: vec![x.into(), y.into(), region.width().into(), region.height().into()],
            edge,
            staggered: is_staggered,
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PinRecord {
    pub at: At,
    pub layer: String,
    pub tile: String,
}

impl From<&PinRecord> for Pin {
    fn from(record: &PinRecord) -> Self {
        Self::new(record.at.0, &record.layer, &record.tile)
    }
}

impl From<&Pin> for PinRecord {
    fn from(pin: &Pin) -> Self {
        Self { at: At(pin.cell), layer: pin.layer.clone(), tile: pin.tile.clone() }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PackRecord {
    pub id: String,
    pub version: String,
    pub path: Option<String>,
    pub wangset: Option<String>,
    pub subset: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub learn: bool,
    pub pattern: Option<u32>,
    pub symmetry: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_wrap: bool,
    pub layout: Option<crate::pack::Layout>,
    pub tile_size: Option<[u32; 2]>,
    pub hash: String,
}

impl Record {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, SaveError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let damaged = |offset: usize, cause: &str| SaveError::Damaged {
            path: path.to_owned(),
            line: bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count() + 1,
            cause: cause.to_owned(),
        };
        let text = str::from_utf8(bytes).map_err(|error| damaged(error.valid_up_to(), "it is not UTF-8 text"))?;
        let invalid = |error: toml::de::Error| match error.message() {
            "missing field `pack`" | "missing field `hash`" => damaged(bytes.len(), "its end is missing"),
            message => damaged(error.span().map_or(0, |span| span.start), message),
        };
        // The versions go first: a newer file would otherwise fail on its first new key.
        let versions: Versions = toml::from_str(text).map_err(invalid)?;
        for (what, found, known) in
            [("format", versions.format, FORMAT), ("generator", versions.generator, Generator::NEWEST.number())]
        {
            match found.ok_or_else(|| damaged(0, &format!("it has no `{what}`, so it may be another kind of file")))? {
                found if found > known => return Err(SaveError::Newer { path: path.to_owned(), what, found, known }),
                0 => return Err(damaged(0, &format!("its {what} is 0"))),
                _ => {}
            }
        }
        let record: Self = toml::from_str(text).map_err(invalid)?;
        for (key, pins) in [("pins", &record.pins), ("set_tiles", &record.set_tiles)] {
            let mut places = rustc_hash::FxHashSet::default();
            if let Some(pin) = pins.iter().find(|pin| !places.insert((pin.at.0, &pin.layer))) {
                let cause = format!("the layer `{}` has two {} at {}", pin.layer, key.replace('_', " "), pin.at.0);
                return Err(damaged(text.find(key).unwrap_or(0), &cause));
            }
        }
        Ok(record)
    }

    /// With a line for each edit, so that two versions compare and merge well.
    pub fn text(&self) -> Result<String, toml_edit::ser::Error> {
        let mut document = toml_edit::ser::to_document(self)?;
        document.decor_mut().set_prefix("# A tileloom world. Open it with `tileloom fly --world FILE`.\n");
        for list in document.iter_mut().filter_map(|(_, item)| item.as_array_mut()) {
            line_for_each(list);
        }
        if let Some(Ok(pack)) = document.remove("pack").map(toml_edit::Item::into_table) {
            document["pack"] = pack.into();
        }
        Ok(document.to_string())
    }
}
