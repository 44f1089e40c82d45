//! Edges.

use super::Reading;
use super::tree::Document;
use crate::pack::PackError;

/// Gives a tileset a Wang set from its edge pixels, if the file has no set with tiles.
pub(super) fn mark(_: &Document, _: &mut Reading) -> Result<(), PackError> {
    Ok(())
}
