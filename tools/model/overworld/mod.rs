//! The meshes of `overworld`. Its trees and loose rocks are not here, since the pack grows them.

mod bridges;
mod cliffs;
mod crops;
mod farm;
mod houses;
mod joinery;
mod litter;
mod market;
mod plants;
mod roofs;
mod ruins;
mod town;
mod winter;

use crate::glb::Glb;

type Adder = fn(&mut Glb);

/// Each file, and what fills it.
const FILES: [(&str, &[Adder]); 8] = [
    ("overworld/meshes/bridges.glb", &[bridges::add]),
    ("overworld/meshes/cliffs.glb", &[cliffs::add]),
    ("overworld/meshes/houses.glb", &[houses::add]),
    ("overworld/meshes/plants.glb", &[plants::add]),
    ("overworld/meshes/props.glb", &[litter::add]),
    ("overworld/meshes/ruins.glb", &[ruins::add]),
    ("overworld@2/meshes/farm.glb", &[crops::add, farm::add]),
    ("overworld@2/meshes/town.glb", &[town::add, market::add]),
];

pub fn write() -> std::io::Result<()> {
    for (path, adders) in FILES {
        let mut file = Glb::default();
        for add in adders {
            add(&mut file);
        }
        file.write(format!("assets/packs/{path}"))?;
    }
    Ok(())
}
