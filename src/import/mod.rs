//! Imports Tiled's tilesets and maps, and mxgmn's tilesets, as packs.
//!
//! Each importer writes the text of a `pack.toml`, which is then read like any other. So the pack
//! that `tileloom new --from` saves gives the same world.

mod base;
mod draft;
mod learn;
mod mxgmn;
mod regions;
mod tiled;
mod tree;
mod wang;

use std::path::{Path, PathBuf};

use tree::Document;

use crate::pack::source::MANIFEST;
use crate::pack::{Address, Pack, PackError};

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

fn file_of(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(MXGMN_DATA) } else { path.to_owned() }
}

impl Pack {
    /// Whether [`Pack::open`] would import what is at this path.
    pub fn is_foreign(path: &Path) -> bool {
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        file_of(path).is_file() && !is_toml && !path.join(MANIFEST).exists()
    }

    /// Reads a Tiled tileset or map, as XML or JSON, or a simple tiled set in mxgmn's XML.
    pub fn import(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Self, PackError> {
        let pack = Self::convert(&Document::read(&file_of(path.as_ref()))?, options)?;
        let ImportOptions { wangset, subset, learn } = options.clone();
        let wangset = wangset.or(pack.address.wangset);
        Ok(Self { address: Address { path: Some(path.as_ref().to_owned()), wangset, subset, learn }, ..pack })
    }

    fn convert(document: &Document, options: &ImportOptions) -> Result<Self, PackError> {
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
                    false => wang::import(document, &file, options.wangset.as_deref()),
                }
            }
            (None, _) => {
                refuse("this is no tileset or map", "give a Tiled tileset or map, an mxgmn tileset, or a pack's folder")
            }
        }
    }
}
