//! Grows trees and rocks from a few parameters and a seed.

mod cover;
mod facets;
mod foliage;
mod fronds;
mod random;
mod rock;
mod shapes;
mod species;
mod stone;
#[cfg(test)]
mod tests;
mod tree;
mod turtle;
mod wood;

use std::sync::Arc;

use super::Lod;
use crate::appearance::Growth;

/// In cells, with its foot at the origin. The finest form is first.
pub(super) fn grow(growth: &Growth, seed: u32) -> Arc<[Lod]> {
    match growth {
        Growth::Tree(tree) => tree::grow(tree, seed).into(),
        Growth::Rock(rock) => rock::grow(rock, seed).into(),
    }
}
