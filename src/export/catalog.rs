//! Gives each variant of a pack's tiles a number in a Tiled tileset.
//!
//! A tile that came from Tiled keeps its tileset. All others go into atlases of the export's own:
//! one for tile layers, and one for the upright tiles that become objects.

use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::ExportError;
use super::error::at_most;
use crate::art::{Art, TileArt};
use crate::rules::{Gameplay, Property, Tile};
use crate::solve::Settings;
use crate::tiled::{FLIP_BITS, Origin, TURN_BIT, TilesetHome, tiled_property};

/// Half of what Tiled can number, which leaves room for the atlases.
const MAX_GID: u64 = 1 << 27;
const MAX_ATLAS_PIXELS: u64 = 1 << 27;

/// How one variant of one tile appears in a map.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// 0 for nothing.
    pub gid: u32,
    /// For an object: its left and bottom from the top left of its cell, then its size, in pixels.
    pub object: Option<[i32; 4]>,
}

/// One variant of one tile.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    tile: usize,
    variant: Option<usize>,
}

/// One of the export's own tiles.
struct Slot<'a> {
    tile: &'a Tile,
    key: Key,
    /// Tinted, and cut to what shows.
    frames: Vec<RgbaImage>,
    /// Left, top, right and bottom, from the top left of its cell's box.
    extent: [i32; 4],
    frame_ms: u32,
}

/// A tileset of the export's own.
pub(super) struct Atlas {
    /// `tiles` or `objects`.
    pub kind: &'static str,
    pub first_gid: u32,
    /// In Tiled's JSON form, but for its name and its image's path.
    pub tileset: Value,
    /// Premultiplied.
    pub image: RgbaImage,
}

#[derive(Default)]
pub(super) struct Catalog {
    /// Those that the map refers to, each with its first number. Paths are as they were opened.
    pub tilesets: Vec<(u32, TilesetHome)>,
    entries: FxHashMap<Key, Entry>,
}

impl Catalog {
    /// Also returns its own atlases, which join [`tilesets`](Self::tilesets) once they have files.
    pub fn new(settings: &Settings, art: &Art, origin: &Origin) -> Result<(Self, Vec<Atlas>), ExportError> {
        let rules = &settings.rules;
        let mut catalog = Self::default();
        let mut next_gid = 1;
        // A theme's variants are not those of the tilesets.
        let origin = Some(origin).filter(|_| art.theme.skins.is_empty() && art.theme.ambient == [1.0; 3]);
        for (home, count) in origin.iter().flat_map(|origin| &origin.tilesets) {
            catalog.tilesets.push((next_gid, home.clone()));
            next_gid += count;
            at_most("tile numbers", next_gid.into(), MAX_GID)?;
        }
        let mut tiles = Vec::new();
        let mut objects = Vec::new();
        for (index, layer) in rules.layers.iter().enumerate() {
            for id in layer.tiles.clone() {
                let tile = &rules.tiles[id];
                let known = origin.and_then(|origin| origin.tiles.get(&(layer.name.clone(), tile.name.clone())));
                let gid = known.map_or(0, |&(tileset, number)| catalog.gid(tileset, number));
                for (own, variant) in variants(art.tiles.iter().skip(id).step_by(rules.tiles.len())) {
                    let key = Key { tile: id, variant };
                    let is_new = catalog.entries.insert(key, Entry { gid, object: None }).is_none();
                    // A tile without a variant is still listed if it means something to a game.
                    if is_new && known.is_none() && (variant.is_some() || tile.gameplay != Gameplay::default()) {
                        let slots = if is_object(art, own) && variant.is_some() { &mut objects } else { &mut tiles };
                        slots.push(Slot::new(settings, art, index, key));
                    }
                }
            }
        }
        let mut atlases = Vec::new();
        for (slots, kind) in
            [(&tiles, "tiles"), (&objects, "objects")].into_iter().filter(|(slots, _)| !slots.is_empty())
        {
            let atlas = catalog.atlas(art, slots, kind, next_gid)?;
            next_gid += atlas.tileset["tilecount"].as_u64().unwrap_or(0) as u32;
            atlases.push(atlas);
        }
        Ok((catalog, atlases))
    }

    pub fn entry(&self, tile: usize, variant: Option<usize>) -> Entry {
        self.entries.get(&Key { tile, variant }).copied().unwrap_or_default()
    }

    /// A map's number for a tile of one of Tiled's tilesets, whose own number may have flips.
    fn gid(&self, tileset: usize, number: u32) -> u32 {
        let flips = FLIP_BITS.iter().sum::<u32>() + TURN_BIT;
        let (first_gid, _) = self.tilesets[tileset];
        (first_gid + (number & !flips)) | number & flips
    }

    /// Lays slots out on a grid.
    fn atlas(&mut self, art: &Art, slots: &[Slot], kind: &'static str, first_gid: u32) -> Result<Atlas, ExportError> {
        let are_objects = kind == "objects";
        // In a tile layer all pictures share one box around the cell. An object brings its own place.
        let [across, down] = art.shape.pixels.map(|pixels| pixels as i32);
        let grown = |[left, top, right, bottom]: [i32; 4], own: [i32; 4]| {
            [left.min(own[0]), top.min(own[1]), right.max(own[2]), bottom.max(own[3])]
        };
        let upright = |[left, top, right, bottom]: [i32; 4]| {
            if are_objects { [0, top - bottom, right - left, 0] } else { [left, top, right, bottom] }
        };
        let [shared_left, shared_top, shared_right, shared_bottom] =
            slots.iter().map(|slot| upright(slot.extent)).fold(upright([0, 0, across, down]), grown);
        let width = (shared_right - shared_left) as u32;
        let height = (shared_bottom - shared_top) as u32;
        let count: u32 = slots.iter().map(|slot| slot.frames.len() as u32).sum();
        let columns = (count - 1).isqrt() + 1;
        at_most("pixels in an atlas", u64::from(width) * u64::from(height) * u64::from(count), MAX_ATLAS_PIXELS)?;
        let mut image = RgbaImage::new(columns * width, count.div_ceil(columns) * height);
        let mut tiles = Vec::new();
        let mut id = 0;
        for slot in slots {
            let [left, top, ..] = upright(slot.extent);
            for (id, frame) in (id..).zip(&slot.frames) {
                let x = (id % columns * width) as i32 + left - shared_left;
                let y = (id / columns * height) as i32 + top - shared_top;
                imageops::replace(&mut image, frame, x.into(), y.into());
            }
            tiles.push(slot.to_json(id));
            let object = are_objects.then_some([slot.extent[0], slot.extent[3], width as i32, height as i32]);
            self.entries.insert(slot.key, Entry { gid: first_gid + id, object });
            id += slot.frames.len() as u32;
        }
        let offset = if are_objects { [0; 2] } else { [shared_left, shared_bottom - down] };
        let tileset = json!({
            "tilewidth": width, "tileheight": height, "margin": 0, "spacing": 0,
            "tilecount": columns * count.div_ceil(columns), "columns": columns,
            "imagewidth": image.width(), "imageheight": image.height(),
            "tileoffset": {"x": offset[0], "y": offset[1]}, "tiles": tiles,
        });
        Ok(Atlas { kind, first_gid, tileset, image })
    }
}

/// Each variant of these tiles, and `None` for a tile that has none.
fn variants<'a>(tiles: impl Iterator<Item = &'a TileArt>) -> impl Iterator<Item = (&'a TileArt, Option<usize>)> {
    tiles.flat_map(|own| {
        own.variants.clone().map(Some).chain(own.variants.is_empty().then_some(None)).map(move |variant| (own, variant))
    })
}

pub(super) fn is_object(art: &Art, tile: &TileArt) -> bool {
    tile.upright && art.has_objects()
}

impl<'a> Slot<'a> {
    fn new(settings: &'a Settings, art: &Art, layer: usize, key: Key) -> Self {
        let mut slot = Self {
            tile: &settings.rules.tiles[key.tile],
            key,
            frames: vec![RgbaImage::new(0, 0)],
            extent: [0; 4],
            frame_ms: 0,
        };
        let Some(variant) = key.variant.map(|variant| &art.variants[variant]) else { return slot };
        let (frames, [left, top]) = art.trimmed(variant, art.tint(settings, layer));
        slot.extent = [left, top, left + frames[0].width() as i32, top + frames[0].height() as i32];
        (slot.frames, slot.frame_ms) = (frames, variant.frame_ms());
        slot
    }

    /// As a tile of a tileset, in which its frames have the numbers from `id` on.
    fn to_json(&self, id: u32) -> Value {
        let is_animated = self.frames.len() > 1 && self.frame_ms > 0;
        let frames = (id..id + self.frames.len() as u32).filter(|_| is_animated);
        let animation: Vec<_> = frames.map(|id| json!({"tileid": id, "duration": self.frame_ms})).collect();
        json!({"id": id, "type": self.tile.name, "properties": properties(&self.tile.gameplay), "animation": animation})
    }
}

fn properties(Gameplay { solid, cost, visibility, tags, resources, properties }: &Gameplay) -> Vec<Value> {
    let free = properties.iter().map(|(name, value)| {
        let value = match value {
            Property::Flag(flag) => json!(flag),
            Property::Integer(number) => json!(number),
            Property::Number(number) => json!(number),
            Property::Text(text) => json!(text),
        };
        (name.clone(), value)
    });
    let tags = Some(tags.join(",")).filter(|tags| !tags.is_empty());
    let named =
        [("solid", json!(solid)), ("cost", json!(cost)), ("visibility", json!(visibility)), ("tags", json!(tags))];
    let amounts = resources.iter().map(|(name, amount)| (format!("resources.{name}"), json!(amount)));
    let all = named.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(amounts).chain(free);
    let all: indexmap::IndexMap<_, _> = all.filter(|(_, value)| !value.is_null()).collect();
    all.into_iter().map(|(name, value)| tiled_property(&name, value)).collect()
}
