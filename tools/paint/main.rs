//! Paints the terrain sheets of the built-in packs.
//!
//! Run `cargo run --example paint` in the repository root. It writes PNGs under `assets/packs/`,
//! the same ones on every run.

mod beach;
mod bridge;
mod canvas;
mod cliff;
mod colour;
mod corners;
mod drift;
mod ground;
mod masonry;
mod meadow;
mod motif;
mod overworld;
mod point;
mod random;
mod rock;
mod ruin;
mod shape;
mod sheet;
mod spread;
mod stair;
mod turf;
mod water;

use std::path::Path;

fn main() -> image::ImageResult<()> {
    meadow::paint(Path::new("assets/packs/meadow/art"))?;
    overworld::paint(Path::new("assets/packs/overworld/art"))
}
