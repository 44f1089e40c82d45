//! Reads all atlases of a TileSet into one collection, with a tile for each alternative.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use toml::Table;
use tscn::Value;

use super::layout::Layout;
use super::project::Project;
use super::resource::Object;
use super::terrains::Terrains;
use crate::appearance::MAX_SEQUENCE;
use crate::import::collection::{Collection, MAX_TILES, offset};
use crate::import::draft::Picture;
use crate::import::tiled::{Frame, MAX_PROBABILITY, MAX_TILE_PIXELS, TileInfo};
use crate::pack::{PackError, Problem};

/// A source's id, a column and a row of its atlas, and an alternative.
pub(super) type TileKey = [u16; 4];

/// How a tile is drawn.
#[derive(Clone, Copy)]
pub(super) struct Alternative {
    pub id: u32,
    pub flips: [bool; 3],
    /// From the middle of its cell to that of its picture.
    pub shift: [f64; 2],
    pub opacity: f64,
}

pub(super) struct TileSet {
    pub tiles: Collection,
    pub layout: Layout,
    pub alternatives: FxHashMap<TileKey, Alternative>,
}

impl TileSet {
    /// `position` is among the TileSets that are read.
    pub fn read<'a>(
        project: &mut Project<'a>,
        object: &Object<'a>,
        position: usize,
        notes: &mut Vec<Problem>,
    ) -> Result<Self, PackError> {
        let layout = Layout::read(object);
        let name = object.file.path.file_stem().unwrap_or_default().to_string_lossy();
        let tiles = Collection::new(position, &name, object.place(), layout.shape);
        let mut own = Self { tiles, layout, alternatives: FxHashMap::default() };
        let mut terrains = Terrains::read(object, layout.shape);
        let source_ids: BTreeSet<u16> = object.under("sources/").filter_map(|(id, _)| id.parse().ok()).collect();
        for source_id in source_ids {
            let Some(source) = object.link(&format!("sources/{source_id}")) else { continue };
            let source = project.resolve(source)?;
            // A collection of scenes has no texture.
            let Some(texture) = source.link("texture") else { continue };
            let Some((picture, part)) = project.texture(texture)? else {
                let message = "this atlas is left out, because its texture is not made from an image file";
                notes.push(source.place_of("texture").problem(message, "save the texture as a PNG, and use that"));
                continue;
            };
            own.add_atlas(object, source_id, &Atlas::new(source, picture, part), &mut terrains)?;
        }
        own.tiles.tileset.wangsets = terrains.into_wangsets(&mut own.tiles.tileset)?;
        Ok(own)
    }

    fn add_atlas(
        &mut self,
        tileset: &Object,
        source_id: u16,
        atlas: &Atlas,
        terrains: &mut Terrains,
    ) -> Result<(), PackError> {
        let source = &atlas.source;
        for ([row, column], alternatives) in atlas.tiles() {
            let frames = atlas.frames(column, row);
            let Some(&(rect, _)) = frames.first() else { continue };
            if self.tiles.next_id as usize + frames.len() + alternatives.len() > MAX_TILES as usize {
                let message = format!("this TileSet is past the limit of {MAX_TILES} tiles and frames");
                return Err(tileset.place().error(message, "remove the atlases that it does not use"));
            }
            let still = |rect| TileInfo { picture: Some((atlas.picture.clone(), rect)), ..TileInfo::default() };
            let frames = frames.iter().filter(|_| frames.len() > 1);
            let animation = Vec::from_iter(frames.map(|&(rect, ms)| Frame { id: self.tiles.add(still(rect)), ms }));
            for number in alternatives {
                let prefix = format!("{column}:{row}/{number}/");
                let key = |name: &str| format!("{prefix}{name}");
                let mut flips = ["transpose", "flip_h", "flip_v"].map(|name| source.flag(&key(name)) == Some(true));
                // On hexes, that flip would stand for a turn.
                flips[0] &= self.layout.shape.hex().is_none();
                let origin = source.numbers(&key("texture_origin"), -2048.0..=2048.0).unwrap_or([0.0; 2]);
                let shift = origin.map(|pixels| -pixels);
                let id = self.tiles.add(TileInfo {
                    probability: source.number(&key("probability"), 0.0..=MAX_PROBABILITY),
                    animation: animation.clone(),
                    properties: custom_data(tileset, source, &prefix),
                    has_collision_shapes: source.under(&key("physics_layer_")).any(is_polygon),
                    offset: offset(self.layout.shape, [rect[2], rect[3]], flips, shift),
                    ..still(rect)
                });
                let alternative = Alternative { id, flips, shift, opacity: opacity(source, &key("modulate")) };
                self.alternatives.insert([source_id, column, row, number], alternative);
                terrains.add(source, &prefix, id, flips);
            }
        }
        Ok(())
    }
}

/// That of a colour that modulates.
pub(super) fn opacity(owner: &Object, key: &str) -> f64 {
    owner.numbers(key, -1e9..=1e9).map_or(1.0, |[_, _, _, alpha]| alpha)
}

fn is_polygon((key, value): (&str, &Value)) -> bool {
    key.ends_with("/points") && matches!(value, Value::Call { args, .. } if args.len() >= 6)
}

/// A tile's booleans, numbers and strings, by the names of their layers.
fn custom_data(tileset: &Object, source: &Object, prefix: &str) -> Table {
    let prefix = format!("{prefix}custom_data_");
    let property = |(layer, value): (&str, &Value)| {
        let is_integer =
            || tileset.get(&format!("custom_data_layer_{layer}/type")).and_then(Value::as_num) == Some(2.0);
        let value: toml::Value = match value {
            Value::Ident(word) => word.parse::<bool>().ok()?.into(),
            Value::Num(number) if is_integer() => (*number as i64).into(),
            Value::Num(number) if number.is_finite() => (*number).into(),
            other => other.as_str()?.into(),
        };
        let name = tileset.text(&format!("custom_data_layer_{layer}/name")).filter(|name| !name.is_empty());
        Some((name.map_or_else(|| format!("custom_data_{layer}"), str::to_owned), value))
    };
    source.under(&prefix).filter_map(property).collect()
}

/// A TileSetAtlasSource with its image.
struct Atlas<'a> {
    source: Object<'a>,
    picture: Picture,
    /// The part of the image that is its texture.
    part: [u32; 4],
    margins: [u64; 2],
    separation: [u64; 2],
    region_size: [u64; 2],
}

fn pair(owner: &Object, key: &str, least: u32, default: u64) -> [u64; 2] {
    owner
        .numbers(key, least.into()..=MAX_TILE_PIXELS.into())
        .map_or([default; 2], |own| own.map(|number| number as u64))
}

impl<'a> Atlas<'a> {
    fn new(source: Object<'a>, picture: Picture, part: [u32; 4]) -> Self {
        let [margins, separation] = ["margins", "separation"].map(|key| pair(&source, key, 0, 0));
        Self { region_size: pair(&source, "texture_region_size", 1, 16), source, picture, part, margins, separation }
    }

    /// The alternatives at each row and column, from keys such as `3:1/0/flip_h`.
    fn tiles(&self) -> BTreeMap<[u16; 2], BTreeSet<u16>> {
        let mut tiles = BTreeMap::<_, BTreeSet<_>>::new();
        for (key, _) in self.source.under("") {
            let mut numbers = key.split([':', '/']).map_while(|part| part.parse().ok());
            if let (Some(column), Some(row), Some(number)) = (numbers.next(), numbers.next(), numbers.next()) {
                tiles.entry([row, column]).or_default().insert(number);
            }
        }
        tiles
    }

    /// The part of the image and the milliseconds of each frame of a tile, as far as they are inside the texture.
    fn frames(&self, column: u16, row: u16) -> Vec<([u32; 4], u32)> {
        let key = |name: &str| format!("{column}:{row}/{name}");
        let size = pair(&self.source, &key("size_in_atlas"), 1, 1);
        let gap = pair(&self.source, &key("animation_separation"), 0, 0);
        let columns = self.source.number(&key("animation_columns"), 0.0..=1e9).unwrap_or(0.0) as u64;
        let speed = self.source.number(&key("animation_speed"), 0.0..=1e9).unwrap_or(1.0);
        let frame = |frame: u64| {
            let duration = self.source.number(&key(&format!("animation_frame_{frame}/duration")), 0.0..=1e9);
            let seconds = duration.or((frame == 0).then_some(1.0))? / speed;
            let steps = frame.checked_div(columns).map_or([frame, 0], |down| [frame % columns, down]);
            let mut rect = [0; 4];
            for (axis, first) in [column, row].into_iter().enumerate() {
                let pitch = self.region_size[axis] + self.separation[axis];
                let start = self.margins[axis] + (u64::from(first) + steps[axis] * (size[axis] + gap[axis])) * pitch;
                let length = size[axis] * pitch - self.separation[axis];
                if start + length > self.part[2 + axis].into() {
                    return None;
                }
                [rect[axis], rect[2 + axis]] = [self.part[axis] + start as u32, length as u32];
            }
            Some((rect, (seconds * 1000.0).round().clamp(1.0, 3.6e6) as u32))
        };
        (0..MAX_SEQUENCE as u64).map_while(frame).collect()
    }
}
