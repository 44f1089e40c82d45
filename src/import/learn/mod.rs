//! Learn.

use super::tree::Document;
use super::{Imported, Reading};
use crate::pack::{ImportOptions, PackError};

pub(super) fn map(_: &Document, _: &Reading, _: &ImportOptions) -> Result<Imported, PackError> {
    todo!()
}

pub(super) fn bitmap(_: &Document, _: &ImportOptions) -> Result<Imported, PackError> {
    todo!()
}
