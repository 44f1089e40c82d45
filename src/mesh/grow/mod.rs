//! Grows trees and rocks from a few parameters and a seed.

mod cache;
mod cover;
mod facets;
mod foliage;
mod fronds;
mod random;
mod rock;
mod shapes;
mod species;
mod stone;
mod tree;
mod turtle;
mod wood;

pub(crate) use cache::GrowthCache;
