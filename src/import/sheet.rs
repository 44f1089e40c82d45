//! Reads a sheet.

use super::Reading;
use super::tree::Document;
use crate::pack::PackError;

/// `None` if it is a sample bitmap.
pub(super) fn read(_: &Document, _: &crate::pack::ImportOptions) -> Result<Option<Reading>, PackError> {
    Ok(None)
}
