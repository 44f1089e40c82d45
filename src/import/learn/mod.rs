//! Learns a pack from an example: a painted map or a sample bitmap.
//!
//! Pairs and counts alone would turn an island into specks, and lose its palms. So a map is taken apart into terrains,
//! which `cover` lays out, and objects, which are prefabs. In a bitmap, and a map of few tiles, windows of cells are
//! the solver's tiles. Any other map is quilted from patches of itself. Trial worlds decide between these.

mod bitmap;
mod example;
mod extent;
mod ground;
mod kinds;
mod likeness;
mod looks;
mod map;
mod model;
mod objects;
mod quilt;
mod stretch;
mod terrains;
mod transitions;
mod trial;
mod windows;
mod write;

pub(super) use bitmap::bitmap;
pub(super) use map::map;
