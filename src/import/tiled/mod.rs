//! Reads Tiled's tilesets and maps, in XML and JSON, old and new.

mod coarse;
mod entry;
mod layers;
mod properties;
mod tile;
mod tileset;
mod wangset;

pub(super) use layers::{MAX_CELLS, Painting, painted_layers, tile_objects};
pub(super) use tile::{MAX_PROBABILITY, Placed};
pub(super) use tileset::{Frame, MAX_TILE_PIXELS, TileInfo, Tileset};
pub(super) use wangset::{Color, Labels, MAX_COLORS, WangSet, WangTile};

use super::Reading;
use super::draft::{Draft, Names};
use super::tree::{Document, Node};
use crate::grid::{Form, Grid};
use crate::pack::PackError;

pub(super) const MAX_TILESETS: usize = 256;

/// A tileset on its own, or a map's.
pub(super) struct File {
    pub is_map: bool,
    /// In rising order of their first tile numbers.
    pub tilesets: Vec<Tileset>,
    /// A map's cell.
    pub shape: Option<Grid>,
    /// A map's tile width and height, as it states them.
    stated_size: Option<[u32; 2]>,
    /// Further files that it was read from, such as levels.
    pub parts: Vec<std::path::PathBuf>,
}

pub(super) fn read(document: &Document, are_layers_wanted: bool) -> Result<Reading, PackError> {
    let file = File::read(document)?;
    let layers = if file.is_map && are_layers_wanted { painted_layers(document) } else { Vec::new() };
    document.check()?;
    let mut reading = Reading { file, layers, notes: Vec::new() };
    coarse::coarsen(&mut reading);
    Ok(reading)
}

impl File {
    pub fn read(document: &Document) -> Result<Self, PackError> {
        let root = &document.root;
        if document.kind() == Some("tileset") {
            let tileset = Tileset::read(document, root, 1);
            return document.check().map(|()| Self::new(vec![tileset], None));
        }
        let pixels = ["tilewidth", "tileheight"].map(|key| document.required(root, key, 1..=tileset::MAX_TILE_PIXELS));
        let shape = shape_of_map(document, pixels);
        let entries = root.list("tilesets", "tileset");
        if let Some(extra) = entries.clone().nth(MAX_TILESETS) {
            document.complain(
                extra,
                format!("the map is past the limit of {MAX_TILESETS} tilesets"),
                "remove those that it does not use",
            );
        }
        let mut tilesets: Vec<_> =
            entries.take(MAX_TILESETS).filter_map(|entry| tileset_of_map(document, entry)).collect();
        tilesets.sort_by_key(|tileset| tileset.first_gid);
        document.check().map(|()| Self { stated_size: Some(pixels), ..Self::new(tilesets, Some(shape)) })
    }

    /// Tiled lets Wang sets share a name, but each must have its own to be chosen by.
    pub fn new(mut tilesets: Vec<Tileset>, shape: Option<Grid>) -> Self {
        let mut names = Names::default();
        for set in tilesets.iter_mut().flat_map(|tileset| &mut tileset.wangsets) {
            set.name = names.unique(&set.name);
        }
        Self { is_map: shape.is_some(), tilesets, shape, stated_size: None, parts: Vec::new() }
    }

    /// Starts its pack, which depends on every tileset and image, in use or not.
    pub fn draft(&self, document: &Document, id: &str, shape: Grid, layer_by_layer: bool) -> Draft {
        let mut draft = Draft::new(document, id, shape, layer_by_layer);
        draft.origin.map_tile_size = self.stated_size;
        draft.notes.extend(self.tilesets.iter().filter_map(|tileset| tileset.size_warning.clone()));
        self.note_files(document, &mut draft);
        draft
    }

    pub fn note_files(&self, document: &Document, draft: &mut Draft) {
        for part in &self.parts {
            draft.note_file(part);
        }
        for tileset in &self.tilesets {
            for file in tileset.files() {
                draft.note_file(file);
            }
            draft.note_holder(tileset.file.as_ref().unwrap_or(&document.path));
        }
    }

    pub fn is_hex(&self) -> bool {
        self.shape.is_some_and(|shape| shape.hex().is_some())
    }

    /// The tile that a map's number stands for, if any tileset has it.
    pub fn placed(&self, gid: u32) -> Option<Placed> {
        let number = gid & Placed::NUMBER_BITS;
        let tileset = self.tilesets.iter().rposition(|tileset| tileset.first_gid <= number)?;
        let id = number - self.tilesets[tileset].first_gid;
        self.tilesets[tileset].cut(id).map(|_| Placed {
            tileset,
            id,
            flips: crate::tiled::FLIP_BITS.map(|bit| gid & bit != 0),
            is_turned: gid & crate::tiled::TURN_BIT != 0 && self.is_hex(),
        })
    }
}

/// `pixels` are its tile width and height.
fn shape_of_map(document: &Document, pixels: [u32; 2]) -> Grid {
    let root = &document.root;
    match root.get("orientation").unwrap_or("orthogonal") {
        "orthogonal" => Grid { pixels, form: Form::Square },
        "isometric" | "staggered" => Grid { pixels, form: Form::Isometric },
        "hexagonal" => {
            let mut pixels = pixels.map(|length| length.max(2));
            let is_flat = root.get("staggeraxis") == Some("x");
            let (along, tip_to_tip) = if is_flat { (1, 0) } else { (0, 1) };
            let side = document.number(root, "hexsidelength", 0..=pixels[tip_to_tip]).unwrap_or(0);
            // As Tiled draws it, a hex keeps its side, and each half and each tip is whole pixels long.
            pixels[along] -= pixels[along] % 2;
            pixels[tip_to_tip] -= (pixels[tip_to_tip] - side) % 2;
            Grid { pixels, form: Form::Hex { is_flat, side } }
        }
        other => {
            document.complain(
                root,
                format!("the orientation `{other}` cannot be imported"),
                "use an orthogonal, isometric or hexagonal one",
            );
            Grid::square(1)
        }
    }
}

fn tileset_of_map(map: &Document, entry: &Node) -> Option<Tileset> {
    let first_gid = map.required(entry, "firstgid", 1..=Placed::NUMBER_BITS);
    let Some(path) = entry.get("source") else { return Some(Tileset::read(map, entry, first_gid)) };
    let named = map.beside(path);
    let found = map.files().find_loosely(&named).map_err(|cause| PackError::Read { path: named, cause });
    let external = found.and_then(|path| Document::read(map.files(), &path)).and_then(|document| {
        if document.kind() != Some("tileset") {
            return Err(document.source.error(
                document.root.span.clone(),
                "this is no tileset",
                Some("correct the map's `source`"),
            ));
        }
        let tileset = Tileset::read(&document, &document.root, first_gid);
        document.check().map(|()| tileset)
    });
    external.map_err(|error| map.absorb(entry, error)).ok()
}
