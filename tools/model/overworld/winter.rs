//! Makes a model's winter form: snow lies on it, and its windows are lit.

use crate::glb::Glb;
use crate::mesh::{Face, Mesh};
use crate::palette::*;

/// Adds the nodes `name` and `name_snow`, which share the faces that winter leaves alone.
///
/// Faces of the colour `SNOW` show only in winter. A model without any gets snow on its slopes too.
pub fn add_with_snow(file: &mut Glb, name: &str, mesh: Mesh) {
    let (snow, mesh) = split(mesh, |face| face.corners[0].colour == SNOW);
    let least_rise = if snow.faces.is_empty() { 0.3 } else { 0.9 };
    let (tops, mesh) = split(mesh, |face| face.normal().y > least_rise && !face.finish.glows);
    let (panes, rest) = split(mesh, |face| face.corners.iter().any(|corner| corner.colour == GLASS));
    file.add_parts(name, &[&rest, &(tops.clone() + panes.clone())]);
    let lit = panes.painted(|_, pane| if pane.colour == GLASS { LAMPLIGHT } else { FLAME }).glowing();
    file.add_parts(&format!("{name}_snow"), &[&rest, &(snow + tops.painted(|_, _| SNOW) + lit)]);
}

/// The faces that are chosen, and the others.
fn split(mesh: Mesh, is_chosen: impl Fn(&Face) -> bool) -> (Mesh, Mesh) {
    (mesh.clone().without(|face| !is_chosen(face)), mesh.without(is_chosen))
}
