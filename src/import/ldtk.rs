//! Reads ldtk.

use super::Reading;
use super::tree::Document;
use crate::pack::PackError;

pub(super) fn read(_: &Document) -> Result<Reading, PackError> {
    todo!()
}
