//! A tileset's node in, its tiles with their pictures, animations and properties out.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::{Table, Value};

use super::{Placed, WangSet, wangset};
use crate::grid::{Form, Grid};
use crate::import::draft::{Picture, Place};
use crate::import::tree::{Document, Node};

pub(super) const MAX_TILE_PIXELS: u32 = 16_384;
pub(super) const MAX_PROBABILITY: f64 = 1e9;

/// What a tileset says of one tile.
#[derive(Default)]
pub(in crate::import) struct TileInfo {
    pub probability: Option<f64>,
    /// In a collection of images, its own, and the part of it to use.
    pub picture: Option<(Picture, [u32; 4])>,
    /// Tiles, each with its milliseconds.
    pub animation: Vec<(u32, u32)>,
    pub class: Option<String>,
    pub properties: Table,
    pub has_collision_shapes: bool,
}

pub(in crate::import) struct Tileset {
    pub name: String,
    pub place: Place,
    /// `None` if it is inside a map.
    pub file: Option<PathBuf>,
    pub first_gid: u32,
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
    pub offset: [i32; 2],
    pub sheet: Option<Picture>,
    /// The cell that its tiles are meant for, where no map says.
    pub shape: Grid,
    pub tiles: BTreeMap<u32, TileInfo>,
    pub wangsets: Vec<WangSet>,
}

impl Tileset {
    pub(super) fn read(document: &Document, node: &Node, first_gid: u32) -> Self {
        let tile_size = ["tilewidth", "tileheight"].map(|key| document.required(node, key, 1..=MAX_TILE_PIXELS));
        let [margin, spacing] =
            ["margin", "spacing"].map(|key| document.number(node, key, 0..=MAX_TILE_PIXELS).unwrap_or(0));
        let offset =
            |key| node.child("tileoffset").and_then(|offset| document.number(offset, key, -2048..=2048)).unwrap_or(0);
        let shape = match node.child("grid").filter(|grid| grid.get("orientation") == Some("isometric")) {
            Some(grid) => Grid {
                pixels: ["width", "height"].map(|key| document.required(grid, key, 1..=MAX_TILE_PIXELS)),
                form: Form::Isometric,
            },
            None => Grid { pixels: tile_size, form: Form::Square },
        };
        let mut tileset = Self {
            name: node.get("name").unwrap_or("tileset").to_owned(),
            place: Place::of(document, node),
            file: std::ptr::eq(node, &document.root).then(|| document.path.clone()),
            first_gid,
            tile_size,
            margin,
            spacing,
            offset: ["x", "y"].map(offset),
            sheet: picture(document, node),
            shape,
            tiles: node
                .list("tiles", "tile")
                .map(|tile| (tile_id(document, tile), tile_info(document, tile)))
                .collect(),
            wangsets: Vec::new(),
        };
        // Before Tiled 1.2, JSON kept the properties apart from the tiles.
        for tile in node.list("tileproperties", "") {
            tileset.tiles.entry(tile_id(document, tile)).or_default().properties.extend(plain_properties(tile));
        }
        // A collection's tile size is that of its largest picture, and its commonest is more likely the cell.
        if let Some(size) = tileset.commonest_size().filter(|_| !shape.is_isometric()) {
            tileset.shape.pixels = size;
        }
        if tileset.count() == 0
            && node.child("image").is_none()
            && node.get("image").is_none()
            && !tileset.tiles.is_empty()
        {
            document.complain(
                node,
                format!("the tileset `{}` has no image", tileset.name),
                "give it one, or give one to each tile",
            );
        }
        tileset.wangsets = wangset::read(document, node);
        tileset
    }

    fn commonest_size(&self) -> Option<[u32; 2]> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.tiles
            .values()
            .flat_map(|tile| &tile.picture)
            .for_each(|(_, rect)| *counts.entry([rect[2], rect[3]]).or_default() += 1);
        counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(size, _)| size)
    }

    /// The columns and rows of its sheet. They come from the image itself, as in Tiled, whatever the file says.
    pub fn grid(&self) -> [u32; 2] {
        let (width, height) = self.sheet.as_ref().map_or((0, 0), |sheet| sheet.pixels.dimensions());
        let fitting =
            |pixels: u32, tile: u32| (pixels.saturating_sub(self.margin) + self.spacing) / (tile + self.spacing);
        [fitting(width, self.tile_size[0]), fitting(height, self.tile_size[1])]
    }

    /// One more than its highest tile number.
    pub fn count(&self) -> u32 {
        let own = self.tiles.iter().rfind(|(_, tile)| tile.picture.is_some()).map_or(0, |(id, _)| id + 1);
        own.max(self.grid().iter().product())
    }

    /// A tile's image and its part of that, if there is such a tile.
    pub fn cut(&self, id: u32) -> Option<(&Picture, [u32; 4])> {
        if let Some((picture, rect)) = self.tiles.get(&id).and_then(|tile| tile.picture.as_ref()) {
            return Some((picture, *rect));
        }
        let ([columns, rows], [width, height]) = (self.grid(), self.tile_size);
        let start = |index: u32, side: u32| self.margin + index * (side + self.spacing);
        let sheet = self.sheet.as_ref().filter(|_| id < columns * rows)?;
        Some((sheet, [start(id % columns, width), start(id / columns, height), width, height]))
    }
}

/// Before Tiled 1.2, JSON had the number as the tile's key.
pub(super) fn tile_id(document: &Document, tile: &Node) -> u32 {
    let key = tile.tag.parse().ok().filter(|id| *id < Placed::NUMBER_BITS);
    key.unwrap_or_else(|| document.required(tile, "id", 0..=Placed::NUMBER_BITS - 1))
}

/// The image of a tileset or a tile: an element in XML, and attributes in JSON.
fn picture(document: &Document, node: &Node) -> Option<Picture> {
    let (owner, path, key) = match node.child("image") {
        Some(image) => (image, image.get("source").unwrap_or_default(), image.get("trans")),
        None => (node, node.get("image")?, node.get("transparentcolor")),
    };
    if path.is_empty() {
        document.complain(owner, "this image names no file", "save the picture as a file, and give its path");
        return None;
    }
    let mut picture = Picture::load(document, owner, document.beside(path))?;
    // An opacity before the colour means nothing here.
    picture.color_key = key.map(|key| format!("#{}", key.get(key.len().saturating_sub(6)..).unwrap_or(key)));
    Some(picture)
}

fn tile_info(document: &Document, tile: &Node) -> TileInfo {
    let part = |key, default| document.number(tile, key, 0..=MAX_TILE_PIXELS).unwrap_or(default);
    let frame = |frame| {
        (
            document.required(frame, "tileid", 0..=Placed::NUMBER_BITS),
            document.required(frame, "duration", 0..=u32::MAX),
        )
    };
    TileInfo {
        probability: document.number(tile, "probability", 0.0..=MAX_PROBABILITY),
        picture: picture(document, tile).map(|picture| {
            let rect = [
                part("x", 0),
                part("y", 0),
                part("width", picture.pixels.width()),
                part("height", picture.pixels.height()),
            ];
            (picture, rect)
        }),
        animation: tile.list("animation", "frame").map(frame).collect(),
        class: tile.get("type").or(tile.get("class")).filter(|class| !class.is_empty()).map(str::to_owned),
        properties: properties(tile),
        has_collision_shapes: tile
            .child("objectgroup")
            .is_some_and(|group| group.list("objects", "object").next().is_some()),
    }
}

/// Before Tiled 1.2, JSON had properties as the members of an object, without their types.
fn plain_properties(node: &Node) -> impl Iterator<Item = (String, Value)> {
    node.attributes.iter().map(|(name, text)| (name.clone(), typed(text, "guess")))
}

/// JSON has the value of a custom class as an object, which may hold others.
fn members(value: &Node) -> Table {
    let nested = value.children.iter().flat_map(|child| dotted(&child.tag, members(child)));
    plain_properties(value).chain(nested).collect()
}

fn dotted(name: &str, members: Table) -> impl Iterator<Item = (String, Value)> {
    members.into_iter().map(move |(member, value)| (format!("{name}.{member}"), value))
}

fn typed(text: &str, kind: &str) -> Value {
    let is = |wanted: &[&str]| kind == "guess" || wanted.contains(&kind);
    (text.parse().ok().filter(|_| is(&["bool"])).map(Value::Boolean))
        .or(text.parse().ok().filter(|_| is(&["int", "object"])).map(Value::Integer))
        .or(text.parse().ok().filter(|number: &f64| number.is_finite() && is(&["float"])).map(Value::Float))
        .unwrap_or_else(|| text.into())
}

/// The members of a property of a custom class get its name and a dot before theirs.
pub(super) fn properties(node: &Node) -> Table {
    let mut table: Table = node.child("properties").into_iter().flat_map(plain_properties).collect();
    for property in node.list("properties", "property") {
        let (name, kind) = (property.get("name").unwrap_or_default(), property.get("type").unwrap_or("string"));
        if kind == "class" {
            table.extend(dotted(name, property.child("value").map_or_else(|| properties(property), members)));
        } else {
            table.insert(name.to_owned(), typed(property.get("value").unwrap_or(&property.text), kind));
        }
    }
    table
}
