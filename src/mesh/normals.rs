//! Gives triangles normals that are smooth within a surface, and split at hard edges.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Primitive, Vertex};

/// The most triangles that count at one point, which bounds the work at the hub of a fan.
const MOST_AT_A_POINT: usize = 64;

/// Replaces all normals. An edge is hard where its triangles' normals are more than `hard_degrees` apart, so 0 makes
/// every face flat. Vertices at one position count as one point. Those that come out equal are merged, and those that
/// no triangle uses are dropped.
pub(crate) fn smooth(primitive: &mut Primitive, hard_degrees: f32) {
    let position = |index: u32| Vec3::from(primitive.vertices[index as usize].position);
    // Adding 0 turns -0 into 0.
    let bits = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
    let mut faces = Vec::with_capacity(primitive.triangles.len());
    // The normal of each triangle at a point, with its angle there.
    let mut around = FxHashMap::<[u32; 3], Vec<(Vec3, f32)>>::default();
    for triangle in &primitive.triangles {
        let [a, b, c] = triangle.map(position);
        let face = (b - a).cross(c - a).normalize_or_zero();
        faces.push(face);
        for [point, next, last] in [[a, b, c], [b, c, a], [c, a, b]].into_iter().filter(|_| face != Vec3::ZERO) {
            let cosine = (next - point).normalize_or_zero().dot((last - point).normalize_or_zero());
            around.entry(bits(point)).or_default().push((face, cosine.clamp(-1.0, 1.0).acos()));
        }
    }

    // The margin keeps a flat face whole despite rounding.
    let least_cosine = hard_degrees.to_radians().cos() - 1e-4;
    let mut vertices = Vec::new();
    let mut known = FxHashMap::default();
    for (triangle, face) in primitive.triangles.iter_mut().zip(faces) {
        for index in triangle {
            let vertex = primitive.vertices[*index as usize];
            let point = bits(vertex.position.into());
            let all = around.get(&point).map_or(&[][..], Vec::as_slice);
            let some = all.iter().step_by(all.len() / MOST_AT_A_POINT + 1);
            let alike = some.filter(|(other, _)| other.dot(face) >= least_cosine);
            let sum: Vec3 = alike.map(|&(other, angle)| other * angle).sum();
            let normal = sum.try_normalize().unwrap_or(face.normalize_or(Vec3::Y));
            *index =
                *known.entry((point, bits(normal), vertex.color, vertex.uv.map(f32::to_bits))).or_insert_with(|| {
                    vertices.push(Vertex { normal: normal.into(), ..vertex });
                    vertices.len() as u32 - 1
                });
        }
    }
    primitive.vertices = vertices;
}
