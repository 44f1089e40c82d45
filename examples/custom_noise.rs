//! Takes the elevation from a noise function of its own, and writes `atoll.png`.
//!
//! `cargo run --release --example custom_noise`

use tileloom::export::{PngOptions, write_png};
use tileloom::noise::{NoiseFn, Perlin};
use tileloom::{Cell, Pack, Region, World};

/// A ragged ring of land around the origin, and sea everywhere else.
struct Atoll {
    radius_cells: f64,
    raggedness: Perlin,
}

impl NoiseFn<f64, 2> for Atoll {
    fn get(&self, [x, y]: [f64; 2]) -> f64 {
        // `sqrt` is exact on every machine, which `hypot` and `sin` are not.
        let from_ring = ((x * x + y * y).sqrt() - self.radius_cells).abs();
        (0.1 - from_ring / 110.0).max(-0.6) + 0.11 * self.raggedness.get([x / 23.0, y / 23.0])
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let atoll = Atoll { radius_cells: 70.0, raggedness: Perlin::new(5) };
    let builder = World::builder(Pack::builtin("overworld")?.compile()?).preset("archipelago");
    let mut world = builder.field_source("elevation", atoll).knob("sea_level", -0.07).build()?;
    let mut options = PngOptions::default();
    options.scale = Some(4);
    write_png(&mut world, Region::around(Cell::new(0, 0), [120; 2]), "atoll.png".as_ref(), options, |_| ())?;
    println!("wrote atoll.png");
    Ok(())
}
