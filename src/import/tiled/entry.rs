//! Writes the sprite and gameplay keys for a Tiled tile, and records where the tile came from.

use serde_json::json;
use toml::{Table, Value};

use super::{File, Placed, TileInfo, Tileset};
use crate::grid::{Form, Grid};
use crate::import::draft::{Draft, Picture, flip_letters};
use crate::tiled::{FLIP_BITS, TURN_BIT, TilesetHome};

/// Properties of these names, in any case, make a tile solid.
const SOLID_NAMES: [&str; 6] = ["solid", "collision", "collides", "collidable", "blocked", "blocking"];

impl File {
    /// A tile's picture, from its cell's box: left, top, width and height. Tiled stands it on the bottom left corner.
    pub fn extent(&self, tile: Placed, shape: Grid) -> [i32; 4] {
        let tileset = &self.tilesets[tile.tileset];
        let [.., width, height] = tileset.still(tile.id).map_or([0; 4], |(_, rect)| rect.map(|pixels| pixels as i32));
        let [width, height] = if tile.flips[0] && shape.hex().is_none() { [height, width] } else { [width, height] };
        let own = tileset.tiles.get(&tile.id).map_or([0; 2], |info| info.offset);
        let [right, down] = [0, 1].map(|axis| tileset.offset[axis] + own[axis]);
        [right, shape.pixels[1] as i32 - height + down, width, height]
    }

    pub fn overhangs(&self, tile: Placed, shape: Grid) -> bool {
        let [left, top, width, height] = self.extent(tile, shape);
        shape.form != Form::Square
            || left.min(top) < 0
            || left + width > shape.pixels[0] as i32
            || top + height > shape.pixels[1] as i32
    }

    /// Gives a pack's tile the sprite and the gameplay data of `tile`, and remembers where it came from.
    /// `properties` are those that it has unless the tile says otherwise.
    pub fn describe(&self, draft: &mut Draft, layer: &str, entry: &mut Table, tile: Placed, mut properties: Table) {
        let Some(sprite) = self.sprite(draft, tile) else { return };
        entry.insert("sprite".into(), sprite.into());

        let info = self.tilesets[tile.tileset].tiles.get(&tile.id);
        for (name, value) in info.into_iter().flat_map(|info| info.properties.clone()) {
            // The tile's own come last.
            properties.retain(|inherited, _| inherited != name);
            properties.insert(name, value);
        }
        let gameplay = gameplay(
            properties,
            info.and_then(|info| info.class.as_deref()),
            info.is_some_and(|info| info.has_collision_shapes),
        );
        if !gameplay.is_empty() {
            entry.insert("gameplay".into(), gameplay.into());
        }

        // An export makes a tileset of its own for what Tiled could not draw from this one.
        let is_composed = self.tilesets[tile.tileset].cut(tile.id).is_some_and(|(picture, _)| picture.is_composed());
        if is_composed || info.is_some_and(|info| info.offset != [0; 2] || info.color.is_some()) {
            return;
        }
        let flips: u32 = FLIP_BITS.iter().zip(tile.flips).map(|(bit, flipped)| bit * u32::from(flipped)).sum();
        let number = tile.id | flips | (TURN_BIT * u32::from(tile.is_turned));
        let key = (layer.to_owned(), entry["name"].as_str().unwrap_or_default().to_owned());
        let position = self.refer(draft, tile.tileset);
        draft.origin.tiles.insert(key, (position, number));
    }

    /// Whether a tile blocks movement, if it has `properties` unless it says otherwise.
    pub fn is_solid(&self, tile: Placed, mut properties: Table) -> bool {
        let info = self.tilesets[tile.tileset].tiles.get(&tile.id);
        properties.extend(info.into_iter().flat_map(|info| info.properties.clone()));
        gameplay(properties, None, info.is_some_and(|info| info.has_collision_shapes)).get("solid")
            == Some(&true.into())
    }

    /// `None` if the tile has no picture.
    fn sprite(&self, draft: &mut Draft, tile: Placed) -> Option<Table> {
        let tileset = &self.tilesets[tile.tileset];
        let (picture, rect) = tileset.still(tile.id)?;
        if let Some(color) = tileset.tiles.get(&tile.id).and_then(|info| info.color.as_deref()) {
            return Some(Table::from_iter([("image".to_owned(), color.into())]));
        }
        let mut sprite = Table::new();
        sprite.insert("image".into(), draft.image(picture).into());
        let frames = tileset.frames(tile.id);
        if frames.len() == 1 {
            sprite.insert("rect".into(), rect.to_vec().into());
        } else {
            let mut sequence = Vec::new();
            for frame in frames {
                let (own, rect) = tileset.cut(frame.id)?;
                let mut keys =
                    Table::from_iter([("rect".to_owned(), rect.to_vec().into()), ("ms".to_owned(), frame.ms.into())]);
                if own.path != picture.path {
                    keys.insert("image".into(), draft.image(own).into());
                }
                sequence.push(keys);
            }
            sprite.insert("sequence".into(), sequence.into());
        }

        let [left, top, width, height] = self.extent(tile, draft.shape);
        let [cell_width, cell_height] = draft.shape.pixels.map(|pixels| pixels as i32);
        let offset = [left - (cell_width - width).div_euclid(2), top + height - cell_height];
        if offset != [0; 2] {
            sprite.insert("offset".into(), offset.to_vec().into());
        }
        let mut flips = tile.flips;
        let mut degrees = if tile.is_turned { 120 } else { 0 };
        // On a hex, the diagonal flip stands for a turn.
        if draft.shape.hex().is_some() && flips[0] {
            flips[0] = false;
            degrees += 60;
        }
        if flips.contains(&true) {
            sprite.insert("flip".into(), flip_letters(flips).into());
        }
        if degrees > 0 {
            sprite.insert("turn".into(), degrees.into());
        }
        if let Some(key) = &picture.color_key {
            sprite.insert("color_key".into(), key.as_str().into());
        }
        Some(sprite)
    }

    /// A tileset's position among those that an export refers to, which are in the order of their first use.
    pub fn refer(&self, draft: &mut Draft, tileset: usize) -> usize {
        let (position, is_new) = draft.tilesets.insert_full(tileset);
        let tileset = &self.tilesets[tileset];
        if is_new {
            let home = TilesetHome { file: tileset.file.clone(), content: tileset.to_json() };
            draft.origin.tilesets.push((home, tileset.count()));
        }
        position
    }
}

/// Every property is kept. Those with the names of gameplay keys also set these, and of several the last that suits.
fn gameplay(properties: Table, class: Option<&str>, has_collision_shapes: bool) -> Table {
    let named = |names: &'static [&str]| {
        properties
            .iter()
            .rev()
            .filter(|(name, _)| names.contains(&name.to_lowercase().as_str()))
            .map(|(_, value)| value)
    };
    // Early files have only strings.
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let number = |names, most| {
        named(names).filter_map(|value| text(value).parse().ok()).find(|own: &f64| (0.0..=most).contains(own))
    };
    let in_text = named(&["tags"]).find_map(Value::as_str).into_iter().flat_map(|tags| tags.split(',').map(str::trim));
    let is_tag = |name: &str| name.to_lowercase().strip_prefix("tags.").is_some_and(|at| at.parse::<u32>().is_ok());
    let in_list = properties.iter().filter(|(name, _)| is_tag(name)).filter_map(|(_, value)| value.as_str());
    let tags: Vec<_> = class.into_iter().chain(in_text).chain(in_list).filter(|tag| !tag.is_empty()).collect();
    let keys = [
        (
            "solid",
            named(&SOLID_NAMES)
                .find_map(|value| text(value).parse().ok())
                .or(has_collision_shapes.then_some(true))
                .map(Value::from),
        ),
        ("cost", number(&["cost"], 1e9).map(Value::from)),
        ("visibility", number(&["visibility"], 1.0).map(Value::from)),
        ("tags", (!tags.is_empty()).then(|| tags.into())),
        ("properties", (!properties.is_empty()).then(|| properties.clone().into())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

impl Tileset {
    fn to_json(&self) -> serde_json::Value {
        let set_image = |owner: &mut serde_json::Value, picture: &Picture| {
            owner["image"] = picture.path.to_string_lossy().into();
            owner["imagewidth"] = picture.pixels.width().into();
            owner["imageheight"] = picture.pixels.height().into();
            if let Some(key) = &picture.color_key {
                owner["transparentcolor"] = key.as_str().into();
            }
        };
        let is_composed = |tile: &TileInfo| tile.picture.as_ref().is_some_and(|(picture, _)| picture.is_composed());
        let in_files = || self.tiles.iter().filter(|(_, tile)| !is_composed(tile));
        let tiles = in_files().map(|(id, tile)| {
            let frames = tile.animation.iter().map(|frame| json!({"tileid": frame.id, "duration": frame.ms}));
            let mut own = json!({
                "id": id,
                "type": tile.class.as_deref().unwrap_or_default(),
                "probability": tile.probability.unwrap_or(1.0),
                "properties": Vec::from_iter(tile.properties.iter().map(|(name, value)| crate::tiled::tiled_property(name, json!(value)))),
                "animation": Vec::from_iter(frames),
            });
            if let Some((picture, rect)) = &tile.picture {
                set_image(&mut own, picture);
                for (key, &pixels) in ["x", "y", "width", "height"].into_iter().zip(rect) {
                    own[key] = pixels.into();
                }
            }
            own
        });
        let pictures = in_files().filter(|(_, tile)| tile.picture.is_some()).count() as u32;
        let mut own = json!({
            "name": self.name, "tilewidth": self.tile_size[0], "tileheight": self.tile_size[1], "margin": self.margin,
            "spacing": self.spacing, "tilecount": pictures.max(self.grid().iter().product()), "columns": self.grid()[0],
            "tileoffset": {"x": self.offset[0], "y": self.offset[1]}, "tiles": Vec::from_iter(tiles),
        });
        if let Some(sheet) = &self.sheet {
            set_image(&mut own, sheet);
        }
        own
    }
}
