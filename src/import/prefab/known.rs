//! Recognises the tiles of a painted map that a pack already has.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{Files, normal};
use crate::generator::Generator;
use crate::import::draft::flip_letters;
use crate::import::tiled::{File, Placed};
use crate::pack::manifest::{Short, Sprites};
use crate::pack::{ParsedPack, Problems};
use crate::rules::{Compiled, Entry, Link, TileId};

/// An image, a rectangle of it, and the letters of its flips.
type Picture = (PathBuf, [u32; 4], String);

pub(super) struct Known {
    pub rules: Compiled,
    /// The tile that shows each picture, with its layer.
    pictures: FxHashMap<Picture, (usize, usize)>,
    links: Vec<(Link, FxHashSet<[TileId; 2]>)>,
}

/// The same for every path to one file.
pub(super) fn identity(files: &Files, path: &Path) -> PathBuf {
    let own = if files.is_disk() { path.canonicalize().ok() } else { normal(path).map(PathBuf::from) };
    own.unwrap_or_else(|| path.to_owned())
}

impl Known {
    pub fn new(pack: &ParsedPack) -> Self {
        // Compiling reports the pack's own faults.
        let rules = Compiled::read(&pack.manifest, Generator::default(), &mut Problems::new(&pack.source));
        let (mut pictures, mut images) = (FxHashMap::default(), FxHashMap::default());
        for (index, (layer, spec)) in rules.layers.iter().zip(pack.manifest.layers.get_ref()).enumerate() {
            for id in layer.tiles.clone().filter(|&id| rules.tiles[id].prop.is_none() && !rules.tiles[id].is_part) {
                let sprites: Option<&Sprites> = match rules.tiles[id].entry {
                    Entry::Terrain(terrain) => spec.terrains.get(terrain).and_then(|own| own.sprite.as_ref()),
                    Entry::Tile { tile, rotation: None } => spec.tiles.get(tile).and_then(|own| own.sprite.as_ref()),
                    _ => None,
                };
                let Some([Short::Table(sprite)]) = sprites.map(|own| &own.get_ref().0[..]) else { continue };
                let rect = sprite.rect.or(sprite.sequence.iter().flatten().next().and_then(|frame| frame.rect));
                let path = images.entry(&sprite.image).or_insert_with(|| {
                    pack.source.image_path(&sprite.image).map(|path| identity(&pack.source.files, &path))
                });
                if let (Some(path), Some(rect), None) = (path, rect, sprite.turn) {
                    pictures
                        .entry((path.clone(), rect.0, sprite.flip.clone().unwrap_or_default()))
                        .or_insert((index, id));
                }
            }
        }
        let links = rules.authored_links().into_iter().map(|mut link| {
            let pairs = std::mem::take(&mut link.pairs).into_iter().collect();
            (link, pairs)
        });
        Self { links: links.collect(), rules, pictures }
    }

    /// The pack's tile with the same picture, with its layer. In a map that tileloom wrote, a tile's class is its name.
    pub fn tile(&self, files: &Files, file: &File, tile: Placed, layer_name: &str) -> Option<(usize, usize)> {
        let tileset = &file.tilesets[tile.tileset];
        let (picture, rect) = tileset.still(tile.id)?;
        let find = |flips| self.pictures.get(&(identity(files, &picture.path), rect, flips)).copied();
        // Plain ground is the same ground however it is flipped.
        let is_plain =
            |&(_, id): &(usize, usize)| self.rules.tiles[id].corners.is_some_and(|corners| corners == [corners[0]; 4]);
        let by_picture = find(flip_letters(tile.flips)).filter(|_| !tile.is_turned);
        by_picture.or_else(|| find(String::new()).filter(is_plain)).or_else(|| {
            let class = tileset.tiles.get(&tile.id)?.class.as_ref().filter(|_| !tile.flips.contains(&true))?;
            let layers = self.rules.layers.iter().enumerate().filter(|(_, layer)| layer_name.starts_with(&layer.name));
            let mut all = layers.flat_map(|(index, layer)| layer.tiles.clone().map(move |id| (index, id)));
            all.find(|&(_, id)| {
                self.rules.tiles[id].name == *class
                    && self.rules.tiles[id].prop.is_none()
                    && !self.rules.tiles[id].is_part
            })
        })
    }

    /// The layers and offsets at which a tile meets one that it does not fit. `other` gives the tile there, if any is fixed.
    pub fn clashes(
        &self,
        (layer, tile): (usize, usize),
        other: impl Fn(usize, [i32; 2]) -> Option<usize>,
    ) -> Vec<(usize, [i32; 2])> {
        let own = self.links.iter().filter(|(link, _)| link.a.index() == layer);
        let clashing = own.filter(|(link, pairs)| {
            other(link.b.index(), link.offset)
                .is_some_and(|other| !pairs.contains(&[tile, other].map(|id| TileId(id as u16))))
        });
        clashing.map(|(link, _)| (link.b.index(), link.offset)).collect()
    }
}
