//! Imports Tiled's tilesets and maps, and mxgmn's tilesets, as packs.
//!
//! Each importer writes the text of a `pack.toml`, which is then read like any other. So the pack
//! that `tileloom new --from` saves gives the same world.

mod base;
mod draft;
mod learn;
mod mxgmn;
mod overlay;
mod prefab;
mod regions;
mod tiled;
mod toml_style;
mod tree;
mod wang;
mod wang_layer;

use std::path::{Path, PathBuf};

pub(crate) use prefab::maps as prefab_maps;
use tree::Document;

use crate::files::Files;
use crate::pack::source::Home;
use crate::pack::{Base, MANIFEST, PackError, ParsedPack};
use crate::tiled::Origin;

/// The older layout of mxgmn's format keeps this file among its images.
const MXGMN_DATA: &str = "data.xml";

/// Which part of a foreign file to use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The name of a Wang set, or several with commas between, to stack from the bottom up. Left out, it is the richest.
    pub wangset: Option<String>,
    /// The name of a subset of an mxgmn tileset.
    pub subset: Option<String>,
    /// Whether to learn from a map's painted layers, even though it has a Wang set.
    pub learn: bool,
}

/// A foreign file as a pack.
pub(crate) struct Imported {
    pub pack: ParsedPack,
    pub origin: Origin,
    /// The Wang set that was chosen, if the options left that open.
    pub wangset: Option<String>,
}

fn file_of(files: &Files, path: &Path) -> PathBuf {
    if files.is_folder(path) { path.join(MXGMN_DATA) } else { path.to_owned() }
}

/// Whether what is at a path has to be imported.
pub(crate) fn is_foreign(files: &Files, path: &Path) -> bool {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    files.is_file(&file_of(files, path)) && !is_toml && !files.exists(&path.join(MANIFEST))
}

pub(crate) fn read(files: &Files, path: &Path, options: &ImportOptions) -> Result<Imported, PackError> {
    import(&Document::read(files, &file_of(files, path))?, options, None)
}

/// Imports a file that a pack extends.
pub(crate) fn base(base: &Base) -> Result<Imported, PackError> {
    let mut document = Document::read(base.files, &file_of(base.files, base.path))?;
    document.image_folder = Some("imported");
    import(&document, &ImportOptions { wangset: base.wangset.map(str::to_owned), ..Default::default() }, Some(base))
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
    match (document.kind(), options) {
        (Some("set"), ImportOptions { wangset: None, learn: false, subset }) => {
            mxgmn::import(document, subset.as_deref())
        }
        (Some("set"), _) => {
            refuse("an mxgmn tileset has no Wang sets, and no map to learn from", "leave out that option")
        }
        (Some(_), ImportOptions { subset: Some(_), .. }) => {
            refuse("a Tiled file has no subsets", "choose a Wang set instead")
        }
        (Some("tileset"), ImportOptions { learn: true, .. }) => {
            refuse("a tileset has no painted layers to learn from", "give a map that uses it")
        }
        (_, ImportOptions { learn: true, wangset: Some(_), .. }) => {
            refuse("the rules cannot come from both a Wang set and an example", "leave out one of those options")
        }
        (Some(_), _) => {
            let file = tiled::File::read(document)?;
            let has_wangset =
                file.tilesets.iter().flat_map(|tileset| &tileset.wangsets).any(|set| !set.tiles.is_empty());
            if file.is_hex() && options.wangset.is_some() {
                return refuse(
                    "a Wang set has four sides, and a hexagonal map's tiles have six",
                    "leave out that option, to learn from the map",
                );
            }
            match file.is_map && options.wangset.is_none() && (options.learn || !has_wangset || file.is_hex()) {
                true => learn::import(document, &file),
                false => match base {
                    Some(base) => wang::import_base(document, &file, base),
                    None => wang::import(document, &file, options.wangset.as_deref()),
                },
            }
        }
        (None, _) => {
            refuse("this is no tileset or map", "give a Tiled tileset or map, an mxgmn tileset, or a pack's folder")
        }
    }
}
