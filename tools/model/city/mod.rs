//! The meshes of `city`.

mod houses;
mod streets;

use crate::glb::Glb;

pub fn write() -> std::io::Result<()> {
    let mut glb = Glb::default();
    houses::add(&mut glb);
    streets::add(&mut glb);
    glb.write("assets/packs/city/art/town.glb")
}
