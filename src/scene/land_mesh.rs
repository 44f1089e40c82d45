//! Builds the meshes of a region's land and water.

use std::sync::Arc;

use glam::Vec3;

use super::ground::{CLIFF_STEPS, Ground, SPLITS, STEEP, cells};
use crate::grid::{Cell, Half};
use crate::mesh::{Material, Mesh, Primitive, Texture, Vertex};

const WATER_COLOR: [u8; 3] = [0x3f, 0xa5, 0xcf];

/// Adds triangles to a primitive, whose smooth ones share their vertices.
struct Builder<'a> {
    ground: &'a Ground<'a>,
    primitive: Primitive,
    color: [u8; 3],
    /// For each corner of the region.
    shared: Vec<Option<u32>>,
}

impl<'a> Builder<'a> {
    fn new(ground: &'a Ground, color: [u8; 3]) -> Self {
        let corners = (ground.region.width() as usize + 1) * (ground.region.height() as usize + 1);
        Self { ground, primitive: Primitive::default(), color, shared: vec![None; corners] }
    }

    /// Each corner comes with its position. With a normal of its own, the triangle has hard edges.
    fn add(&mut self, corners: [(Cell, Vec3); 3], own_normal: Option<Vec3>) {
        let region = self.ground.region;
        let triangle = corners.map(|(corner, position)| {
            let [x, y] = corner.step_from(region.first());
            let mut push = |normal: Vec3| {
                let uv = [x / f64::from(region.width()), y / f64::from(region.height())].map(|share| share as f32);
                self.primitive.vertices.push(Vertex {
                    position: position.into(),
                    normal: normal.into(),
                    color: self.color,
                    uv,
                });
                self.primitive.vertices.len() as u32 - 1
            };
            match own_normal {
                Some(normal) => push(normal),
                None => *self.shared[y as usize * (region.width() as usize + 1) + x as usize]
                    .get_or_insert_with(|| push(self.ground.normal(corner))),
            }
        });
        self.primitive.triangles.push(triangle);
    }

    fn finish(self, texture: impl FnOnce() -> Option<Texture>) -> Option<Primitive> {
        let material = || Material { texture: texture().map(Arc::new), ..Material::default() };
        (!self.primitive.triangles.is_empty()).then(|| Primitive { material: material(), ..self.primitive })
    }
}

fn place(ground: &Ground, cell: Cell, corner: usize, steps: i32) -> (Cell, Vec3) {
    let corner = cell.offset(corner as i32 % 2, corner as i32 / 2);
    (corner, ground.position(corner, [0.0; 2], cells(steps)))
}

/// `filled` says for each cell, by [`Half`], where a mesh is the ground.
pub(super) fn land(ground: &Ground, filled: &[[bool; 3]], rock: [u8; 3], texture: impl FnOnce() -> Texture) -> Mesh {
    let (mut draped, mut bare) = (Builder::new(ground, [u8::MAX; 3]), Builder::new(ground, rock));
    for (cell, filled) in ground.region.cells().zip(filled).filter(|(_, filled)| !filled[Half::Whole as usize]) {
        let corners = ground.corners(cell);
        let terraces = corners.map(|corner| corner.terrace.max(ground.land.terraces.water));
        let is_cliff = terraces.iter().any(|low| terraces.iter().any(|high| high - low > CLIFF_STEPS));
        for (triangle, half) in SPLITS[usize::from(ground.is_flipped(&corners))].into_iter().zip([Half::Down, Half::Up])
        {
            if filled[half as usize] {
                continue;
            }
            let places = triangle.map(|corner| place(ground, cell, corner, corners[corner].height));
            let face = (places[1].1 - places[0].1).cross(places[2].1 - places[0].1).normalize();
            let steepness = if is_cliff { face } else { ground.normal(cell) };
            if steepness.y < STEEP { &mut bare } else { &mut draped }.add(places, is_cliff.then_some(face));
        }
    }
    Mesh { primitives: [draped.finish(|| Some(texture())), bare.finish(|| None)].into_iter().flatten().collect() }
}

pub(super) fn water(ground: &Ground) -> Mesh {
    let (mut surface, water) = (Builder::new(ground, WATER_COLOR), ground.land.terraces.water);
    for cell in ground.region.cells() {
        let corners = ground.corners(cell);
        for triangle in SPLITS[0].into_iter().filter(|_| corners.iter().any(|corner| corner.terrace < water)) {
            surface.add(triangle.map(|corner| place(ground, cell, corner, corners[corner].level + water)), None);
        }
    }
    Mesh { primitives: surface.finish(|| None).into_iter().collect() }
}
