//! Terrains.

use super::Imported;
use super::tiled::File;
use super::tree::Document;
use crate::pack::PackError;

pub(super) fn import(document: &Document, file: &File, wanted: Option<&str>) -> Result<Imported, PackError> {
    super::wang::import(document, file, wanted)
}
