//! Reads a tileset's tiles, with their pictures, animations and properties.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::Table;

use super::properties::{plain_properties, properties};
use super::tile::{MAX_PROBABILITY, tile_id};
use super::{Placed, WangSet, wangset};
use crate::appearance::MAX_SEQUENCE;
use crate::grid::{Form, Grid};
use crate::import::draft::{Picture, Place};
use crate::import::tree::{Document, Node};
use crate::pack::Problem;

pub(in crate::import) const MAX_TILE_PIXELS: u32 = 16_384;

/// One step of an animation.
#[derive(Clone, Copy)]
pub(in crate::import) struct Frame {
    /// The tile that shows.
    pub id: u32,
    pub ms: u32,
}

/// What a tileset says of one tile.
#[derive(Clone, Default)]
pub(in crate::import) struct TileInfo {
    pub probability: Option<f64>,
    /// In a collection of images, its own, and the part of it to use.
    pub picture: Option<(Picture, [u32; 4])>,
    pub animation: Vec<Frame>,
    pub class: Option<String>,
    pub properties: Table,
    pub has_collision_shapes: bool,
    /// Pixels right and down, on top of its tileset's offset. Tiled has no such thing.
    pub offset: [i32; 2],
    /// As `#rrggbb`, if its picture is only that colour and has no file. Nor has Tiled this.
    pub color: Option<String>,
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
    pub size_warning: Option<Problem>,
    /// The cell that its tiles are meant for, where no map says.
    pub shape: Grid,
    pub tiles: BTreeMap<u32, TileInfo>,
    pub wangsets: Vec<WangSet>,
}

impl Tileset {
    pub(super) fn read(document: &Document, node: &Node, first_gid: u32) -> Self {
        let is_collection = node.child("image").is_none() && node.get("image").is_none();
        let sizes = if is_collection { 0..=MAX_TILE_PIXELS } else { 1..=MAX_TILE_PIXELS };
        let stated_size = ["tilewidth", "tileheight"].map(|key| document.required(node, key, sizes.clone()));
        let tile_size = stated_size.map(|pixels| pixels.max(1));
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
        let sheet = picture(document, node);
        let mut tileset = Self {
            name: node.get("name").unwrap_or("tileset").to_owned(),
            place: Place::of(document, node),
            file: std::ptr::eq(node, &document.root).then(|| document.path.clone()),
            first_gid,
            tile_size,
            margin,
            spacing,
            offset: ["x", "y"].map(offset),
            size_warning: sheet.as_ref().and_then(|sheet| size_warning(document, node, sheet)),
            sheet,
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
        tileset.fit_pictures(stated_size);
        if tileset.count() == 0 && is_collection && !tileset.tiles.is_empty() {
            document.complain(
                node,
                format!("the tileset `{}` has no image", tileset.name),
                "give it one, or give one to each tile",
            );
        }
        tileset.wangsets = wangset::read(document, node);
        tileset
    }

    /// Takes from a collection's pictures the sizes that its file leaves open.
    fn fit_pictures(&mut self, stated_size: [u32; 2]) {
        // A collection's tile size is that of its largest picture.
        for axis in (0..2).filter(|&axis| stated_size[axis] == 0) {
            let sizes = self.tiles.values().flat_map(|tile| &tile.picture).map(|(_, rect)| rect[2 + axis]);
            self.tile_size[axis] = sizes.fold(1, u32::max);
        }
        // Its commonest size is more likely the cell.
        if let Some(size) = self.commonest_size().filter(|_| !self.shape.is_isometric()) {
            self.shape.pixels = size;
        }
    }

    /// Its own file and its images.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let pictures = self.tiles.values().flat_map(|tile| &tile.picture).map(|(picture, _)| picture);
        self.file.as_deref().into_iter().chain(self.sheet.iter().chain(pictures).map(|picture| &*picture.path))
    }

    fn commonest_size(&self) -> Option<[u32; 2]> {
        let mut counts = BTreeMap::<_, usize>::new();
        for &(_, [.., width, height]) in self.tiles.values().flat_map(|tile| &tile.picture) {
            *counts.entry([width, height]).or_default() += 1;
        }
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

    /// The tiles that one shows in turn. Never empty.
    pub fn frames(&self, id: u32) -> Vec<Frame> {
        let all = self.tiles.get(&id).into_iter().flat_map(|tile| &tile.animation);
        let frames: Vec<_> = all.copied().filter(|frame| self.cut(frame.id).is_some()).take(MAX_SEQUENCE).collect();
        if frames.is_empty() {
            return vec![Frame { id, ms: 0 }];
        }
        // Tiled stays for ever on a frame of no length.
        frames.iter().copied().find(|frame| frame.ms == 0).map_or(frames, |resting| vec![resting])
    }

    /// The [`cut`](Self::cut) of a tile's first frame.
    pub fn still(&self, id: u32) -> Option<(&Picture, [u32; 4])> {
        self.cut(self.frames(id)[0].id)
    }

    /// A tile's image and its part of that, if there is such a tile.
    pub fn cut(&self, id: u32) -> Option<(&Picture, [u32; 4])> {
        if let Some((picture, rect)) = self.tiles.get(&id).and_then(|tile| tile.picture.as_ref()) {
            return Some((picture, *rect));
        }
        let [columns, rows] = self.grid();
        let [width, height] = self.tile_size;
        let start = |index: u32, side: u32| self.margin + index * (side + self.spacing);
        let sheet = self.sheet.as_ref().filter(|_| id < columns * rows)?;
        Some((sheet, [start(id % columns, width), start(id / columns, height), width, height]))
    }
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
    let mut picture = Picture::load(document, owner, &document.beside(path))?;
    // An opacity before the colour means nothing here.
    picture.color_key = key.map(|key| format!("#{}", key.get(key.len().saturating_sub(6)..).unwrap_or(key)));
    Some(picture)
}

fn tile_info(document: &Document, tile: &Node) -> TileInfo {
    let part = |key, default| document.number(tile, key, 0..=MAX_TILE_PIXELS).unwrap_or(default);
    let frame = |frame| Frame {
        id: document.required(frame, "tileid", 0..=Placed::NUMBER_BITS),
        ms: document.required(frame, "duration", 0..=u32::MAX),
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
            .is_some_and(|group| group.list("objects", "object").any(is_shape)),
        ..TileInfo::default()
    }
}

/// A point marks a place, such as where a flame sits, and blocks nothing.
fn is_shape(object: &Node) -> bool {
    object.child("point").is_none() && object.flag("point") != Some(true)
}

/// A sheet that was scaled or widened after its tileset was saved has its tiles in other places.
fn size_warning(document: &Document, tileset: &Node, sheet: &Picture) -> Option<Problem> {
    let (owner, keys) = match tileset.child("image") {
        Some(image) => (image, ["width", "height"]),
        None => (tileset, ["imagewidth", "imageheight"]),
    };
    let [stated_width, stated_height] = keys.map(|key| owner.get(key)?.trim().parse().ok().filter(|&side| side > 0));
    let (width, height) = sheet.pixels.dimensions();
    let stated_width = stated_width.unwrap_or(width);
    let stated_height = stated_height.unwrap_or(height);
    let message = format!(
        "`{}` is {width}×{height} pixels, and the tileset says {stated_width}×{stated_height}, \
        so tiles may be cut from the wrong places",
        sheet.path.display()
    );
    let fix = "restore the image, or open the tileset in Tiled and save it";
    ((stated_width, stated_height) != (width, height)).then(|| Place::of(document, owner).problem(message, fix))
}
