//! Grows trees and rocks from a few parameters and a seed.

use std::sync::Arc;

use super::Lod;
use crate::appearance::Growth;

/// In cells, with its foot at the origin. The finest form is first.
pub(crate) fn grow(_: &Growth, _seed: u32) -> Arc<[Lod]> {
    Arc::new([])
}
