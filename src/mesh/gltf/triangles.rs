//! Reads the triangles and vertices of one glTF primitive.

use glam::DVec3;
use gltf::json;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use rustc_hash::FxHashMap;

use super::accessor::Accessor;
use super::fault::{Fault, compressed, damaged, entry, too_many};
use super::file::File;
use super::look::Look;
use crate::mesh::{Primitive, Vertex, normals};

/// The most in one piece.
const MAX_TRIANGLES: usize = 65_536;
/// Where a file has no normals, faces that meet at more than this angle make a hard edge.
const HARD_DEGREES: f32 = 35.0;

/// Points and lines give no triangles. `count` is that of the piece so far.
pub(super) fn read(
    file: &File,
    json: &json::mesh::Primitive,
    look: &Look,
    count: &mut usize,
) -> Result<Primitive, Fault> {
    let attribute = |semantic| json.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(Primitive::default()) };
    let has_draco = json.extensions.as_ref().is_some_and(|all| all.others.contains_key("KHR_draco_mesh_compression"));
    if has_draco && entry(&file.root.accessors, positions, "accessor")?.buffer_view.is_none() {
        return Err(compressed("Draco"));
    }
    let positions = Accessor::new(file, positions, 3)?;
    let indices = json.indices.map(|index| Accessor::new(file, index, 1)).transpose()?;
    let corners = indices.as_ref().unwrap_or(&positions).count;
    let (triangles, corners_of): (usize, fn(usize) -> [usize; 3]) = match json.mode {
        Valid(Mode::Triangles) => (corners / 3, |nth| [3 * nth, 3 * nth + 1, 3 * nth + 2]),
        Valid(Mode::TriangleStrip) => (corners.saturating_sub(2), |nth| [nth, nth + 1 + nth % 2, nth + 2 - nth % 2]),
        Valid(Mode::TriangleFan) => (corners.saturating_sub(2), |nth| [nth + 1, nth + 2, 0]),
        _ => return Ok(Primitive::default()),
    };
    *count = count.saturating_add(triangles);
    if *count > MAX_TRIANGLES {
        return Err(too_many("triangles", MAX_TRIANGLES));
    }

    let open = |index: Option<_>, width| index.map(|index| Accessor::new(file, index, width)).transpose();
    let normals = open(attribute(Semantic::Normals), 3)?;
    let colors = open(attribute(Semantic::Colors(0)), 3)?.map(Accessor::normalized);
    let coordinates = open(look.coordinates().and_then(|set| attribute(set).or(attribute(Semantic::TexCoords(0)))), 2)?;
    let plain = look.color([1.0; 3]);
    let vertex_at = |index: usize| {
        let position = positions.get(index).ok_or_else(|| damaged(format!("a triangle has no vertex {index}")))?;
        let normal = normals.as_ref().and_then(|all| all.get(index)).map_or(DVec3::ZERO, DVec3::from);
        let uv = coordinates.as_ref().and_then(|all| all.get(index)).unwrap_or_default();
        Ok::<_, Fault>(Vertex {
            position: DVec3::from(position).as_vec3().into(),
            normal: normal.normalize_or_zero().as_vec3().into(),
            color: colors.as_ref().and_then(|all| all.get(index)).map_or(plain, |color| look.color(color)),
            uv: uv.map(|along: f64| if along.is_finite() { along as f32 } else { 0.0 }),
        })
    };

    // Primitives may share one long list of vertices, so only those in use are read.
    let mut primitive = Primitive::default();
    let mut kept = FxHashMap::default();
    let index_at = |corner| indices.as_ref().and_then(|all| all.get(corner)).map_or(corner, |[index]| index as usize);
    for [a, b, c] in (0..triangles).map(|nth| corners_of(nth).map(index_at)) {
        // Strips are joined by such triangles.
        if a == b || b == c || c == a {
            continue;
        }
        for index in [a, b, c] {
            if let std::collections::hash_map::Entry::Vacant(unread) = kept.entry(index) {
                unread.insert(primitive.vertices.len() as u32);
                primitive.vertices.push(vertex_at(index)?);
            }
        }
        primitive.triangles.push([a, b, c].map(|index| kept[&index]));
    }
    if primitive.vertices.iter().any(|vertex| vertex.normal == [0.0; 3]) {
        normals::smooth(&mut primitive, HARD_DEGREES);
    }
    Ok(primitive)
}
