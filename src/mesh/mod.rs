//! Triangle meshes: reading them from glTF, growing them, and making coarser forms. It knows nothing of tiles.

mod cache;
mod gltf;
mod grow;
mod normals;
mod simplify;
mod top_view;

use std::sync::Arc;

pub(crate) use cache::GrowthCache;
use glam::{Affine3A, Mat3A, Vec3};
pub(crate) use simplify::{Lod, levels_of_detail};
pub(crate) use top_view::{Hit, Lattice};

pub(crate) use self::gltf::Pieces;

/// A corner of some triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// East, up and south.
    pub position: [f32; 3],
    /// Of length 1.
    pub normal: [f32; 3],
    /// Red, green and blue, in sRGB. It multiplies the texture.
    pub color: [u8; 3],
    /// Right and down in the texture, which repeats outside 0 to 1.
    pub uv: [f32; 2],
}

/// A picture for a [`Material`].
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    /// Its width and height in pixels.
    pub size: [u32; 2],
    /// Red, green and blue in sRGB, and straight alpha, row by row.
    pub rgba: Vec<u8>,
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Texture").field("size", &self.size).finish_non_exhaustive()
    }
}

/// How some triangles look, besides the colours of their vertices. All are matt.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Materials with the same picture share it. Where its alpha is below one half, there is a hole.
    pub texture: Option<Arc<Texture>>,
    /// Whether the backs of its triangles show too.
    pub is_two_sided: bool,
    /// Whether it shows in its own colour, whatever the light.
    pub glows: bool,
}

/// The triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Primitive {
    /// Triangles share a vertex within a smooth surface, but not across a hard edge.
    pub vertices: Vec<Vertex>,
    /// Positions among the vertices, anticlockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// How they look.
    pub material: Material,
}

/// Triangles, by material. As in glTF, x runs east, y up and z south.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// None is empty.
    pub primitives: Vec<Primitive>,
}

impl Mesh {
    /// The triangles of all its primitives.
    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.triangles.len()).sum()
    }

    /// The least and the greatest corner of the box around it. Both are 0 if it is empty.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let boxes = self.vertices().map(|vertex| [Vec3::from(vertex.position); 2]);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default().map(Vec3::into)
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = &Vertex> + Clone {
        self.primitives.iter().flat_map(|primitive| &primitive.vertices)
    }

    /// Its triangles keep their fronts, even in a mirror.
    pub(crate) fn transform(&mut self, by: Affine3A) {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = by.matrix3;
        let is_mirrored = by.matrix3.determinant() < 0.0;
        // Unlike the inverse, the cofactors are there for a flattened mesh too.
        let for_normals = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if is_mirrored { -1.0 } else { 1.0 };
        for primitive in &mut self.primitives {
            for vertex in &mut primitive.vertices {
                vertex.position = by.transform_point3(vertex.position.into()).into();
                vertex.normal = (for_normals * Vec3::from(vertex.normal)).normalize_or(Vec3::Y).into();
            }
            for triangle in primitive.triangles.iter_mut().filter(|_| is_mirrored) {
                triangle.swap(1, 2);
            }
        }
    }
}
