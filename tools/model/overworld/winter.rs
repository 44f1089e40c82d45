//! Makes a model's winter form: snow lies on it, and its windows are lit.

use super::roofs::is_lap;
use crate::glb::Glb;
use crate::mesh::{Face, Mesh};
use crate::palette::*;

/// Adds the nodes `name` and `name_snow`, which share the faces that winter leaves alone.
pub fn add_with_snow(file: &mut Glb, name: &str, mesh: Mesh) {
    let is_top = |face: &Face| (face.normal().y > 0.5 || is_lap(face)) && !face.finish.glows;
    let is_pane = |face: &Face| face.corners.iter().any(|corner| corner.colour == GLASS);
    let tops = mesh.clone().without(|face| !is_top(face));
    let panes = mesh.clone().without(|face| !is_pane(face));
    let rest = mesh.without(|face| is_top(face) || is_pane(face));
    file.add_parts(name, &[&rest, &(tops.clone() + panes.clone())]);
    let lit = panes.painted(|_, pane| if pane.colour == GLASS { LAMPLIGHT } else { FLAME }).glowing();
    file.add_parts(&format!("{name}_snow"), &[&rest, &tops.painted(|_, _| SNOW), &lit]);
}
