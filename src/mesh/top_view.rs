//! Looks straight down at a mesh, in software. Heights and colours are the same on every machine.

use glam::{DVec2, DVec3};

use super::{Mesh, Texture, Vertex};

/// Rows of points on the ground, as (x, z).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub first: DVec2,
    /// From a point to the next in its row, and to the one in the next row.
    pub steps: [DVec2; 2],
    /// Columns and rows.
    pub size: [usize; 2],
}

/// Where the line through a point meets a surface that shows from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub height: f64,
    /// In sRGB, with the texture.
    pub color: [u8; 3],
    /// That of the triangle.
    pub normal: DVec3,
}

impl Lattice {
    /// The middles of the pixels of a rectangle.
    #[cfg(feature = "import")]
    pub fn of_pixels([least, greatest]: [DVec2; 2], size: [usize; 2]) -> Self {
        let pixel = (greatest - least) / DVec2::new(size[0] as f64, size[1] as f64);
        Self { first: least + pixel / 2.0, steps: [pixel * DVec2::X, pixel * DVec2::Y], size }
    }

    /// The highest hit at each point, row by row.
    pub fn tops(&self, mesh: &Mesh) -> Vec<Option<Hit>> {
        let mut tops = vec![None::<Hit>; self.size[0] * self.size[1]];
        self.trace(mesh, |point, hit| {
            if tops[point].is_none_or(|top| hit.height > top.height) {
                tops[point] = Some(hit);
            }
        });
        tops
    }

    /// Gives every hit, with the index of its point.
    pub fn trace(&self, mesh: &Mesh, mut visit: impl FnMut(usize, Hit)) {
        let [across, down] = self.steps;
        let in_lattice = |position: DVec3| {
            let from_first = DVec2::new(position.x, position.z) - self.first;
            DVec2::new(from_first.perp_dot(down), across.perp_dot(from_first)) / across.perp_dot(down)
        };
        for primitive in &mesh.primitives {
            for triangle in &primitive.triangles {
                let vertices = triangle.map(|index| &primitive.vertices[index as usize]);
                let positions = vertices.map(|vertex| DVec3::from(vertex.position.map(f64::from)));
                let facing = (positions[1] - positions[0]).cross(positions[2] - positions[0]).normalize_or_zero();
                let normal = if primitive.material.is_two_sided && facing.y < 0.0 { -facing } else { facing };
                if normal.y <= 1e-6 {
                    continue;
                }
                self.cover(positions.map(in_lattice), |point, weights| {
                    if let Some(color) = color_at(vertices, weights, primitive.material.texture.as_deref()) {
                        let height = weights.dot(DVec3::from(positions.map(|position| position.y)));
                        visit(point, Hit { height, color, normal });
                    }
                });
            }
        }
    }

    /// Gives each point within a triangle, with the weights of its corners there.
    fn cover(&self, [a, b, c]: [DVec2; 3], mut visit: impl FnMut(usize, DVec3)) {
        // A point on an edge belongs to both of its triangles, so that rounding leaves no crack.
        const SLACK: f64 = 1e-7;
        let [least, greatest] = [a.min(b).min(c) - SLACK, a.max(b).max(c) + SLACK];
        let span = |axis: usize| least[axis].ceil() as usize..((greatest[axis] + 1.0) as usize).min(self.size[axis]);
        let area = (b - a).perp_dot(c - a);
        for row in span(1) {
            for column in span(0) {
                let [a, b, c] = [a, b, c].map(|corner| corner - DVec2::new(column as f64, row as f64));
                let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                if weights.cmpge(DVec3::splat(-SLACK)).all() {
                    visit(row * self.size[0] + column, weights);
                }
            }
        }
    }
}

/// `None` in a hole of the texture.
fn color_at(vertices: [&Vertex; 3], weights: DVec3, texture: Option<&Texture>) -> Option<[u8; 3]> {
    let texel = texture.map_or(&[u8::MAX; 4][..], |texture| {
        let [x, y] = [0, 1].map(|axis| {
            let along = weights.dot(DVec3::from(vertices.map(|vertex| f64::from(vertex.uv[axis]))));
            let size = texture.size[axis] as usize;
            (((along - along.floor()) * size as f64) as usize).min(size - 1)
        });
        &texture.rgba[4 * (y * texture.size[0] as usize + x)..][..4]
    });
    let channel = |channel: usize| {
        let own = weights.dot(DVec3::from(vertices.map(|vertex| f64::from(vertex.color[channel]))));
        (own * f64::from(texel[channel]) / 255.0).round() as u8
    };
    (texel[3] >= 128).then(|| [0, 1, 2].map(channel))
}
