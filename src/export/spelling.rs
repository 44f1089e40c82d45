//! Spells each variant of each tile as a Tiled map has it, so that a cell only looks its text up.

use std::io;
use std::ops::Range;

use serde_json::json;

use super::catalog::{Catalog, Entry};
use super::spool::{Spool, Word};
use super::xml::attribute_value;
use crate::art::Art;
use crate::rules::Tile;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Xml,
    Json,
}

impl Syntax {
    /// Of a map, and of a tileset.
    pub fn extensions(self) -> (&'static str, &'static str) {
        match self {
            Self::Xml => ("tmx", "tsx"),
            Self::Json => ("tmj", "tsj"),
        }
    }
}

/// One variant of one tile.
pub(super) struct Spelling {
    /// In a tile layer, where an object leaves 0.
    pub gid: Word,
    pub object: Option<Box<ObjectText>>,
}

/// All that the objects of one variant have in common.
pub(super) struct ObjectText {
    separator: &'static str,
    /// What comes before its id, before its x, and before its y.
    leads: [String; 3],
    end: String,
    /// From the top left of its cell to its own bottom left, in pixels.
    offset: [i64; 2],
}

impl ObjectText {
    fn new(syntax: Syntax, name: &str, gid: u32, [left, bottom, width, height]: [i32; 4]) -> Self {
        let offset = [left.into(), bottom.into()];
        match syntax {
            Syntax::Xml => {
                let name = attribute_value(name);
                let leads =
                    [r#" <object id=""#.into(), format!(r#"" name="{name}" gid="{gid}" x=""#), r#"" y=""#.into()];
                Self { separator: "", leads, end: format!("\" width=\"{width}\" height=\"{height}\"/>\n"), offset }
            }
            Syntax::Json => {
                let name = json!(name);
                let leads = [
                    format!(r#"{{"gid":{gid},"height":{height},"id":"#),
                    format!(r#","name":{name},"rotation":0,"type":"","visible":true,"width":{width},"x":"#),
                    r#","y":"#.into(),
                ];
                Self { separator: ",\n", leads, end: "}".into(), offset }
            }
        }
    }

    /// Adds an object for the cell whose top left is at `corner`.
    pub fn push_to(&self, objects: &mut Spool, id: i64, corner: [i64; 2]) -> io::Result<()> {
        objects.start_item(self.separator)?;
        for (lead, number) in self.leads.iter().zip([id, corner[0] + self.offset[0], corner[1] + self.offset[1]]) {
            objects.push(lead.as_bytes())?;
            objects.push(itoa::Buffer::new().format(number).as_bytes())?;
        }
        objects.push(self.end.as_bytes())
    }
}

/// The spellings of all tiles, which go by their positions in [`Art::tiles`].
pub(super) struct Spellings {
    variants: Vec<Spelling>,
    /// For each tile, its part of `variants`. A tile without art has one too.
    tiles: Vec<Range<u32>>,
    /// For a cell that has no tile in a layer.
    pub nothing: Word,
}

impl Spellings {
    pub fn new(syntax: Syntax, tiles: &[Tile], art: &Art, catalog: &Catalog) -> Self {
        let mut all = Self { variants: Vec::new(), tiles: Vec::new(), nothing: Word::new(0) };
        for (own, id) in art.tiles.iter().zip((0..tiles.len()).cycle()) {
            let first = all.variants.len() as u32;
            for hash in 0..own.variants.len().max(1) as u32 {
                let Entry { gid, object } = catalog.entry(id, own.variant(hash));
                all.variants.push(Spelling {
                    gid: Word::new(if object.is_some() { 0 } else { gid }),
                    object: object.map(|extent| Box::new(ObjectText::new(syntax, &tiles[id].name, gid, extent))),
                });
            }
            all.tiles.push(first..all.variants.len() as u32);
        }
        all
    }

    /// The variant that a tile has in a cell with this [`Art::hash`].
    #[inline(always)]
    pub fn get(&self, tile: usize, hash: impl FnOnce() -> u32) -> &Spelling {
        let Range { start, end } = self.tiles[tile];
        let variant = if end - start > 1 { hash() % (end - start) } else { 0 };
        &self.variants[(start + variant) as usize]
    }

    /// Whether any variant of a tile is an object.
    pub fn has_object(&self, tile: usize) -> bool {
        self.tiles[tile].clone().any(|variant| self.variants[variant as usize].object.is_some())
    }
}
