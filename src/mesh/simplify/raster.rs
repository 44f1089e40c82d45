//! Finds which triangle each pixel of a small parallel view shows, and in which colour.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Material, Mesh, Texture, Vertex};

/// A triangle of a mesh.
pub(super) struct Face<'a> {
    pub corners: [&'a Vertex; 3],
    pub material: &'a Material,
}

impl Face<'_> {
    /// In sRGB from 0 to 255, at a point that is given by its corners' weights.
    pub fn color(&self, weights: Vec3) -> Vec3 {
        let [a, b, c] = self.corners.map(|corner| Vec3::from(corner.color.map(f32::from)));
        let color = a * weights.x + b * weights.y + c * weights.z;
        self.texel(weights).map_or(color, |[r, g, b, _]| color * Vec3::new(r.into(), g.into(), b.into()) / 255.0)
    }

    pub fn has_hole_at(&self, weights: Vec3) -> bool {
        self.texel(weights).is_some_and(|[.., alpha]| alpha < 128)
    }

    pub fn area(&self) -> f32 {
        let [a, b, c] = self.corners.map(|corner| Vec3::from(corner.position));
        (b - a).cross(c - a).length() / 2.0
    }

    fn texel(&self, weights: Vec3) -> Option<[u8; 4]> {
        let Texture { size, rgba } = self.material.texture.as_deref()?;
        let [a, b, c] = self.corners.map(|corner| Vec2::from(corner.uv));
        let uv = a * weights.x + b * weights.y + c * weights.z;
        let [x, y] = [0, 1].map(|axis| {
            let along = uv[axis] * size[axis] as f32;
            (along as i64 - i64::from(along < 0.0)).rem_euclid(size[axis].max(1).into()) as usize
        });
        rgba.as_chunks().0.get(y * size[0] as usize + x).copied()
    }
}

/// Primitive by primitive.
pub(super) fn faces(mesh: &Mesh) -> Vec<Face<'_>> {
    let mut faces = Vec::with_capacity(mesh.triangle_count());
    for primitive in &mesh.primitives {
        for triangle in &primitive.triangles {
            let corners = triangle.map(|index| &primitive.vertices[index as usize]);
            faces.push(Face { corners, material: &primitive.material });
        }
    }
    faces
}

/// What a pixel shows.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub face: u32,
    /// Of the face's corners.
    pub weights: Vec3,
    /// Towards the eye, in pixels.
    pub nearness: f32,
}

/// A square picture, row by row. `pixel_from_mesh` gives x, y and nearness, with pixels at whole numbers.
pub(super) fn draw(faces: &[Face], pixel_from_mesh: Affine3A, side: usize) -> Vec<Option<Hit>> {
    let mut hits = vec![None::<Hit>; side * side];
    for (index, face) in faces.iter().enumerate() {
        let [a, b, c] = face.corners.map(|corner| pixel_from_mesh.transform_point3(corner.position.into()));
        let area = (b - a).xy().perp_dot((c - a).xy());
        if area.abs() < 1e-6 || area < 0.0 && !face.material.is_two_sided {
            continue;
        }
        let [from, to] = [a.min(b).min(c), a.max(b).max(c)];
        let [xs, ys] = [0, 1].map(|axis| (from[axis] + 0.999) as usize..((to[axis] + 1.0) as usize).min(side));
        // The weights change evenly across the picture.
        let by_x = Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) / area;
        let by_y = Vec3::new(c.x - b.x, a.x - c.x, b.x - a.x) / area;
        for y in ys {
            let in_row = Vec3::X + by_y * (y as f32 - a.y);
            for x in xs.clone() {
                let weights = in_row + by_x * (x as f32 - a.x);
                if weights.min_element() < -1e-4 {
                    continue;
                }
                let nearness = weights.dot(Vec3::new(a.z, b.z, c.z));
                let hit = &mut hits[y * side + x];
                if hit.is_none_or(|hit| hit.nearness < nearness) && !face.has_hole_at(weights) {
                    *hit = Some(Hit { face: index as u32, weights, nearness });
                }
            }
        }
    }
    hits
}
