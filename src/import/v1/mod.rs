//! Imports Tiled's files as generator 1 does. Its world files depend on every number that is written here.

mod base;
mod learn;
mod regions;
mod wang;

use super::Imported;
use super::tiled::File;
use super::tree::Document;
use crate::pack::{ImportOptions, PackError};

pub(super) fn import(document: &Document, options: &ImportOptions) -> Result<Imported, PackError> {
    let file = File::read(document)?;
    if file.is_hex() && options.wangset.is_some() {
        let message = "a Wang set has four sides, and a hexagonal map's tiles have six";
        let fix = "leave out that option, to learn from the map";
        return Err(document.source.error(document.root.span.clone(), message, Some(fix)));
    }
    let has_wangset = file.tilesets.iter().flat_map(|tileset| &tileset.wangsets).any(|set| !set.tiles.is_empty());
    if file.is_map && options.wangset.is_none() && (options.learn || !has_wangset || file.is_hex()) {
        learn::import(document, &file)
    } else {
        wang::import(document, &file, options.wangset.as_deref())
    }
}
