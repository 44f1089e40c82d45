//! Models the meshes of the built-in packs.
//!
//! Run `cargo run --example model` in the repository root. It writes `.glb` files under `assets/packs/`,
//! the same ones on every run. Lengths are in cells and angles in degrees. x runs east, y up and z south.

mod colour;
mod glb;
mod mesh;
mod overworld;
mod palette;
mod random;
mod shapes;

fn main() -> std::io::Result<()> {
    overworld::write()
}
