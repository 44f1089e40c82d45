//! Joins a mesh's split vertices, and collapses its edges.

use std::sync::Arc;

use glam::Vec3;
use optimesh::simplifier::{
    AttributesMut, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SIMPLIFY_VERTEX_LOCK, SIMPLIFY_VERTEX_PROTECT, SimplifyTarget,
    VertexDataMut, simplify_with_update,
};
use rustc_hash::FxHashMap;

use super::raster::{self, Face};
use super::rim;
use crate::mesh::{Material, Mesh, Primitive, Vertex};

/// How much red, green, blue, u and v count beside positions, all from 0 to 1.
const WEIGHTS: [f32; 5] = [0.3; 5];
/// The most that a collapse may move a surface, and the largest loose part to drop, as a share of the mesh's size.
const MOST_ERROR: f32 = 0.3;
/// How far a palette's colour may be from that of a triangle's corners, out of 255.
const PALETTE_TOLERANCE: f32 = 24.0;

/// Triangles that share a vertex wherever they have the same place and colour, whatever their normals.
#[derive(Default)]
pub(in crate::mesh) struct Welded {
    points: Vec<[f32; 3]>,
    /// For each point, its colour and its place in its texture.
    attributes: Vec<[f32; 5]>,
    /// For each point, a position among `materials`.
    material_of: Vec<usize>,
    locks: Vec<u8>,
    indices: Vec<u32>,
    materials: Vec<Material>,
    /// How many of the attributes matter.
    channels: usize,
}

impl Welded {
    /// A texture that is only a palette becomes the vertices' colours. Without `keeps_textures`, all do.
    pub fn new(mesh: &Mesh, keeps_rim: bool, keeps_textures: bool) -> Self {
        let mut welded = Self::default();
        let mut known = FxHashMap::default();
        let all = raster::faces(mesh);
        let mut rest = &all[..];
        for primitive in &mesh.primitives {
            let faces = rest.split_off(..primitive.triangles.len()).unwrap_or_default();
            let texture = primitive.material.texture.clone().filter(|_| keeps_textures && !is_palette(faces));
            let is_textured = texture.is_some();
            let material = welded.add_material(Material { texture, ..primitive.material });
            for face in faces {
                for (index, corner) in face.corners.into_iter().enumerate() {
                    let own = Vec3::from(corner.color.map(f32::from));
                    let color = if is_textured { own } else { color_at_corner(face, index) };
                    let [red, green, blue] = color.to_array().map(|channel| f32::from((channel + 0.5) as u8) / 255.0);
                    let [u, v] = if is_textured { corner.uv } else { [0.0; 2] };
                    let attributes = [red, green, blue, u, v];
                    // Adding 0 turns -0 into 0.
                    let point = corner.position.map(|along| along + 0.0);
                    let key = (point.map(f32::to_bits), attributes.map(f32::to_bits), material);
                    welded.indices.push(*known.entry(key).or_insert_with(|| {
                        welded.points.push(point);
                        welded.attributes.push(attributes);
                        welded.material_of.push(material);
                        welded.locks.push(if is_textured { SIMPLIFY_VERTEX_PROTECT } else { 0 });
                        welded.points.len() as u32 - 1
                    }));
                }
            }
        }
        welded.channels = if welded.has_textures() { 5 } else { 3 };
        if keeps_rim {
            for (lock, is_on_rim) in welded.locks.iter_mut().zip(rim::find(&welded.points, &welded.indices)) {
                *lock |= if is_on_rim { SIMPLIFY_VERTEX_LOCK } else { 0 };
            }
        }
        welded
    }

    /// White, and of one material.
    pub fn plain(points: Vec<[f32; 3]>, indices: Vec<u32>) -> Self {
        let count = points.len();
        let attributes = vec![[1.0, 1.0, 1.0, 0.0, 0.0]; count];
        let materials = vec![Material::default()];
        Self { points, attributes, material_of: vec![0; count], locks: vec![0; count], indices, materials, channels: 0 }
    }

    fn add_material(&mut self, material: Material) -> usize {
        // Comparing the pixels of textures would be slow.
        let key =
            |material: &Material| (material.texture.as_ref().map(Arc::as_ptr), material.is_two_sided, material.glows);
        self.materials.iter().position(|other| key(other) == key(&material)).unwrap_or_else(|| {
            self.materials.push(material);
            self.materials.len() - 1
        })
    }

    pub fn has_textures(&self) -> bool {
        self.materials.iter().any(|material| material.texture.is_some())
    }

    /// Goes down to so many triangles, or as near as it can. The mesh has no normals.
    pub fn collapse_to(&mut self, triangles: usize) -> Mesh {
        self.collapse(triangles);
        let empty = |material: &Material| Primitive { material: material.clone(), ..Default::default() };
        let mut primitives: Vec<_> = self.materials.iter().map(empty).collect();
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.material_of[index as usize]);
            let primitive = &mut primitives[if b == c { b } else { a }];
            primitive.triangles.push([0, 1, 2].map(|corner| primitive.vertices.len() as u32 + corner));
            for &index in triangle {
                let [red, green, blue, u, v] = self.attributes[index as usize];
                let color = [red, green, blue].map(|channel| (channel * 255.0 + 0.5) as u8);
                let position = self.points[index as usize];
                primitive.vertices.push(Vertex { position, color, uv: [u, v], ..Default::default() });
            }
        }
        primitives.retain(|primitive| !primitive.triangles.is_empty());
        Mesh { primitives }
    }

    fn collapse(&mut self, triangles: usize) {
        if self.indices.len() <= 3 * triangles {
            return;
        }
        self.drop_unused();
        let weights = &WEIGHTS[..self.channels];
        let count = self.points.len();
        let options = SIMPLIFY_PERMISSIVE | SIMPLIFY_PRUNE;
        let (kept, _) = simplify_with_update(
            &mut self.indices,
            &mut VertexDataMut { positions: self.points.as_flattened_mut(), count, stride: size_of::<[f32; 3]>() },
            &mut AttributesMut {
                data: self.attributes.as_flattened_mut(),
                stride: size_of::<[f32; 5]>(),
                weights,
                count: weights.len(),
            },
            Some(&self.locks),
            &SimplifyTarget { target_index_count: 3 * triangles, target_error: MOST_ERROR, options },
        );
        self.indices.truncate(kept);
    }

    /// The simplifier would take them for seams.
    fn drop_unused(&mut self) {
        let mut new_index = vec![None; self.points.len()];
        let mut used = Vec::new();
        for index in &mut self.indices {
            let old = *index as usize;
            *index = *new_index[old].get_or_insert_with(|| {
                used.push(old);
                used.len() as u32 - 1
            });
        }
        self.points = used.iter().map(|&old| self.points[old]).collect();
        self.attributes = used.iter().map(|&old| self.attributes[old]).collect();
        self.material_of = used.iter().map(|&old| self.material_of[old]).collect();
        self.locks = used.iter().map(|&old| self.locks[old]).collect();
    }
}

/// It is taken a little inside, since a corner may lie on the edge of a swatch.
fn color_at_corner(face: &Face, corner: usize) -> Vec3 {
    let inset = if face.material.texture.is_some() { 0.002 } else { 0.0 };
    face.color(Vec3::AXES[corner] * (1.0 - 3.0 * inset) + inset)
}

/// Whether the colours of the corners tell nearly all that the texture shows on these faces.
fn is_palette(faces: &[Face]) -> bool {
    let is_plain = |face: &&Face| {
        let [a, b, c] = [0, 1, 2].map(|corner| color_at_corner(face, corner));
        [[0.33, 0.33, 0.34], [0.7, 0.2, 0.1], [0.1, 0.65, 0.25], [0.25, 0.15, 0.6]].map(Vec3::from).iter().all(|&at| {
            let gap = face.color(at) - (a * at.x + b * at.y + c * at.z);
            gap.abs().max_element() < PALETTE_TOLERANCE && !face.has_hole_at(at)
        })
    };
    let some = faces.iter().step_by(faces.len() / 512 + 1);
    some.clone().filter(is_plain).map(Face::area).sum::<f32>() >= 0.97 * some.map(Face::area).sum::<f32>()
}
