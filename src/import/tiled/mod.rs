//! Tiled's files, in XML and JSON, old and new: a tree in, tilesets and painted cells out.

mod entry;
mod layers;
mod tileset;
mod wangset;

pub(super) use entry::Placed;
pub(super) use layers::{Painting, painted_layers};
pub(super) use tileset::Tileset;
pub(super) use wangset::{Labels, WangSet};

use super::draft::Names;
use super::tree::{Document, Node};
use crate::grid::{Form, Grid};
use crate::pack::PackError;

const MAX_TILESETS: usize = 256;

/// A tileset on its own, or a map's.
pub(super) struct File {
    pub is_map: bool,
    /// In rising order of their first tile numbers.
    pub tilesets: Vec<Tileset>,
    /// A map's cell.
    pub shape: Option<Grid>,
}

impl File {
    pub fn read(document: &Document) -> Result<Self, PackError> {
        let root = &document.root;
        if document.kind() == Some("tileset") {
            let tileset = Tileset::read(document, root, 1);
            return document.check().map(|()| Self::new(vec![tileset], None));
        }
        let pixels = ["tilewidth", "tileheight"].map(|key| document.required(root, key, 1..=tileset::MAX_TILE_PIXELS));
        let shape = match root.get("orientation").unwrap_or("orthogonal") {
            "orthogonal" => Grid { pixels, form: Form::Square },
            "isometric" | "staggered" => Grid { pixels, form: Form::Isometric },
            "hexagonal" => {
                // Tiled rounds odd lengths down as it draws.
                let (pixels, is_flat) = (pixels.map(|side| (side & !1).max(2)), root.get("staggeraxis") == Some("x"));
                let side = document.number(root, "hexsidelength", 0..=pixels[usize::from(!is_flat)]).unwrap_or(0) & !1;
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
        };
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
        document.check().map(|()| Self::new(tilesets, Some(shape)))
    }

    /// Tiled lets Wang sets share a name, but each must have its own to be chosen by.
    fn new(mut tilesets: Vec<Tileset>, shape: Option<Grid>) -> Self {
        let mut names = Names::default();
        tilesets
            .iter_mut()
            .flat_map(|tileset| &mut tileset.wangsets)
            .for_each(|set| set.name = names.unique(&set.name));
        Self { is_map: shape.is_some(), tilesets, shape }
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
            flips: crate::pack::FLIP_BITS.map(|bit| gid & bit != 0),
            is_turned: gid & crate::pack::TURN_BIT != 0 && self.is_hex(),
        })
    }
}

fn tileset_of_map(map: &Document, entry: &Node) -> Option<Tileset> {
    let first_gid = map.required(entry, "firstgid", 1..=Placed::NUMBER_BITS);
    let Some(path) = entry.get("source") else { return Some(Tileset::read(map, entry, first_gid)) };
    let external = Document::read(&map.beside(path)).and_then(|document| {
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
