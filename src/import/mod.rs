//! Imports tilesets, maps, pictures and kits as packs.
//!
//! Every reader but that of kits gives a [`Reading`]: tilesets with their terrains marked, and any layers that are painted with them.
//! From that, `terrains` or `learn` writes the text of a `pack.toml`, which is then read like any other. So the pack
//! that `tileloom new --from` saves gives the same world.

mod base;
mod canvas;
mod collection;
mod draft;
mod edges;
mod godot;
mod kit;
mod ldtk;
mod learn;
mod mxgmn;
mod prefab;
mod sheet;
mod terrains;
mod tiled;
mod toml_style;
mod tree;
mod unread;
mod v1;
mod wang;
mod wang_layer;
mod words;

use std::path::{Path, PathBuf};

pub(crate) use prefab::maps as prefab_maps;
use tiled::{File, Painting};
use tree::Document;

use crate::files::Files;
use crate::generator::Generator;
use crate::pack::source::Home;
use crate::pack::{Base, ImportOptions, MANIFEST, PackError, ParsedPack, Problem};
use crate::tiled::Origin;

/// The older layout of mxgmn's format keeps this file among its images.
const MXGMN_DATA: &str = "data.xml";

/// A foreign file as a pack.
pub(crate) struct Imported {
    pub pack: ParsedPack,
    pub origin: Origin,
    /// The Wang set that was chosen, if the options left that open.
    pub wangset: Option<String>,
    pub likeness: Option<crate::pack::Likeness>,
}

/// What a reader finds in a file. Tiled's terms serve for every editor.
struct Reading {
    pub file: File,
    /// The visible tile layers, from the bottom up. There are none in a tileset.
    pub layers: Vec<Painting>,
    /// Warnings.
    pub notes: Vec<Problem>,
}

fn file_of(files: &Files, path: &Path) -> PathBuf {
    if files.is_folder(path) { path.join(MXGMN_DATA) } else { path.to_owned() }
}

/// Whether what is at a path has to be imported.
pub(crate) fn is_foreign(files: &Files, path: &Path) -> bool {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    !is_toml
        && !crate::pack::is_bundle(path)
        && !files.exists(&path.join(MANIFEST))
        && (files.is_file(&file_of(files, path)) || kit::is_kit(files, path))
}

/// `None` unless a kit is at the path.
fn read_kit(files: &Files, path: &Path, options: &ImportOptions, art: &str) -> Option<Result<Imported, PackError>> {
    let imported = |pack| Imported { pack, origin: Origin::default(), wangset: None, likeness: None };
    let is_kit = !files.is_file(&file_of(files, path)) && kit::is_kit(files, path);
    is_kit.then(|| kit::import(files, path, options, art).map(imported))
}

pub(crate) fn read(files: &Files, path: &Path, options: &ImportOptions) -> Result<Imported, PackError> {
    if let Some(kit) = read_kit(files, path, options, "art") {
        return kit;
    }
    import(&unread::open(files, &file_of(files, path), options)?, options, None)
}

/// Imports a file that a pack extends.
pub(crate) fn base(base: &Base) -> Result<Imported, PackError> {
    let options = ImportOptions { wangset: base.wangset.map(str::to_owned), ..Default::default() };
    if let Some(kit) = read_kit(base.files, base.path, &options, "imported") {
        return kit;
    }
    let mut document = unread::open(base.files, &file_of(base.files, base.path), &options)?;
    document.image_folder = Some("imported");
    import(&document, &options, Some(base))
}

/// An export refers to a tileset only for the tiles that still have its pictures.
pub(crate) fn forget_redrawn(pack: &ParsedPack, origin: &mut Origin) {
    for layer in pack.manifest.layers.get_ref() {
        let terrains = layer.terrains.iter().map(|terrain| (&terrain.name, &terrain.sprite));
        for (name, sprite) in terrains.chain(layer.tiles.iter().map(|tile| (&tile.name, &tile.sprite))) {
            if sprite.as_ref().is_some_and(|own| !matches!(pack.source.holder(&own.span()).home, Home::Imported { .. }))
            {
                origin.tiles.remove(&(layer.name.get_ref().clone(), name.get_ref().clone()));
            }
        }
    }
}

fn import(document: &Document, options: &ImportOptions, base: Option<&Base>) -> Result<Imported, PackError> {
    let refuse = |message: &str, fix| Err(document.source.error(document.root.span.clone(), message, Some(fix)));
    let mut reading = match (document.kind(), options) {
        (Some("set"), ImportOptions { wangset: None, learn: false, subset, .. }) => {
            return mxgmn::import(document, subset.as_deref());
        }
        (Some("set"), _) => {
            return refuse("an mxgmn tileset has no Wang sets, and no map to learn from", "leave out that option");
        }
        (None, _) => {
            return refuse("this is no tileset or map", "give a tileset, a map, a picture, or a pack's folder");
        }
        (Some(kind), ImportOptions { subset: Some(_), .. }) if kind != "ldtk" => {
            return refuse("only an mxgmn tileset and an LDtk project have subsets", "choose a Wang set instead");
        }
        (Some("tileset"), ImportOptions { learn: true, .. }) => {
            return refuse("a tileset has no painted layers to learn from", "give a map that uses it");
        }
        (_, ImportOptions { learn: true, wangset: Some(_), .. }) => {
            return refuse(
                "the rules cannot come from both a Wang set and an example",
                "leave out one of those options",
            );
        }
        (Some("map" | "tileset"), ImportOptions { generator: Generator::V1, .. }) => {
            return v1::import(document, options);
        }
        (_, ImportOptions { generator: Generator::V1, .. }) => {
            return refuse("generator 1 reads only Tiled's and mxgmn's files", "use a newer generator");
        }
        (Some("godot"), _) => godot::read(document, options)?,
        (Some("ldtk"), _) => ldtk::read(document, options.subset.as_deref())?,
        (Some("image"), _) => match sheet::read(document, options)? {
            Some(reading) => reading,
            None => return learn::bitmap(document, options),
        },
        _ => tiled::read(document, options.wangset.is_none())?,
    };
    if reading.file.is_hex() && options.wangset.is_some() {
        return refuse(
            "a Wang set has four sides, and a hexagonal map's tiles have six",
            "leave out that option, to learn from the map",
        );
    }
    reading.layers.retain(|layer| layer.gids.values().any(|&gid| gid != 0));
    let is_example = options.learn || !reading.layers.is_empty() || reading.file.is_hex();
    let mut imported = if is_example && options.wangset.is_none() {
        learn::map(document, &reading, options)?
    } else {
        edges::mark(document, &mut reading)?;
        terrains::add_joined_sets(&mut reading.file, options.wangset.as_deref());
        match base {
            Some(base) => terrains::import_base(document, &reading.file, base)?,
            None => terrains::import(document, &reading.file, options.wangset.as_deref())?,
        }
    };
    imported.pack.notes.splice(0..0, reading.notes);
    Ok(imported)
}
