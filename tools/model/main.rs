//! Models the meshes of the built-in packs.
//!
//! Run `cargo run --example model` in the repository root. It writes `.glb` files under `assets/packs/`,
//! the same ones on every run. Lengths are in cells and angles in degrees. x runs east, y up and z south.

mod border;
mod city;
mod colour;
mod dungeon;
mod glb;
mod hexworld;
mod island;
mod mesh;
mod overworld;
mod palette;
mod random;
mod shapes;
mod slope;

fn main() -> std::io::Result<()> {
    overworld::write()?;
    island::write()?;
    dungeon::write()?;
    hexworld::write()?;
    city::write()
}
