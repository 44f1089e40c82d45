//! The four shapes of a border between square cells, for one that runs along the sides of its cells.

use crate::glb::Glb;
use crate::mesh::Mesh;

/// Every shape has the `core`. `south` lies along a side, and `corner` stands where the border turns at the south-east.
pub fn add_border(glb: &mut Glb, name: &str, core: &Mesh, south: &Mesh, corner: &Mesh) {
    let mut add = |shape: &str, mesh: Mesh| glb.add(&format!("{name}_{shape}"), &(core.clone() + mesh));
    add("side", south.clone());
    add("corner_out", south.clone() + south.clone().turned(-90.0) + corner.clone());
    add("corner_in", corner.clone());
    add("diagonal", corner.clone().turned(90.0).around(2));
}
