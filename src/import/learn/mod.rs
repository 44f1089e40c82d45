//! Learns a pack from an example: a painted map or a sample bitmap.
//!
//! Pairs and counts alone would turn an island into specks, and lose its palms. So a map is taken apart into terrains,
//! which `cover` lays out, and objects, which are prefabs. Where that says too little, as of rooms, and in a bitmap,
//! windows of cells are the solver's tiles. Trial worlds decide between these.

mod bitmap;
mod example;
mod ground;
mod kinds;
mod likeness;
mod looks;
mod map;
mod model;
mod objects;
mod stretch;
mod terrains;
mod transitions;
mod trial;
mod windows;
mod write;

pub(super) use bitmap::bitmap;
pub(super) use map::map;
