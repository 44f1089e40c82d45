//! Paints the terrain sheets of the built-in packs.
//!
//! Run `cargo run --example paint` in the repository root. It writes PNGs under `assets/packs/`,
//! the same ones on every run.

mod canvas;
mod colour;
mod corners;
mod ground;
mod meadow;
mod motif;
mod point;
mod random;
mod shape;
mod sheet;
mod turf;
mod water;

use std::path::Path;

fn main() -> image::ImageResult<()> {
    meadow::paint(Path::new("assets/packs/meadow/art"))
}
