use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{CLUSTER, Lod, levels_of_detail, raster};
use crate::mesh::{Material, Mesh, Primitive, Texture, Vertex};

const RED: [u8; 3] = [200, 30, 30];
const BLUE: [u8; 3] = [30, 30, 200];

/// What a mesh looks like from a side that the simplifier does not use.
pub(in crate::mesh) struct Impression {
    /// In pixels.
    pub area: f32,
    pub mean_color: Vec3,
}

impl Impression {
    pub fn of(mesh: &Mesh, frame: &Mesh) -> Self {
        let [least, most] = frame.bounds().map(Vec3::from);
        let faces = raster::faces(mesh);
        let mut colors = Vec::new();
        for turn in [0.7, 2.8, 4.9] {
            let pixel_from_mesh = Affine3A::from_translation(Vec3::splat(32.0))
                * Affine3A::from_scale(Vec3::splat(56.0 / least.distance(most)))
                * Affine3A::from_rotation_x(0.35)
                * Affine3A::from_rotation_y(turn)
                * Affine3A::from_translation(-(least + most) / 2.0);
            let hits = raster::draw(&faces, pixel_from_mesh, 64).into_iter().flatten();
            colors.extend(hits.map(|hit| faces[hit.face as usize].color(hit.weights)));
        }
        let light = colors.iter().map(|color| color * color).sum::<Vec3>() / colors.len() as f32;
        Self { area: colors.len() as f32, mean_color: light.map(f32::sqrt) }
    }
}

/// Squares whose triangles share no vertex. `vertex` gets a corner and its square's middle, both from 0 to 1.
fn sheet(side: usize, vertex: impl Fn([f32; 2], [f32; 2]) -> Vertex) -> Primitive {
    let mut sheet = Primitive::default();
    for square in 0..side * side {
        let at = |[x, z]: [f32; 2]| [(square % side) as f32 + x, (square / side) as f32 + z].map(|at| at / side as f32);
        for corners in [[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]], [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]] {
            sheet.triangles.push([0, 1, 2].map(|corner| sheet.vertices.len() as u32 + corner));
            sheet.vertices.extend(corners.map(|corner| vertex(at(corner), at([0.5; 2]))));
        }
    }
    sheet
}

fn white(position: Vec3) -> Vertex {
    Vertex { position: position.into(), normal: [0.0, 1.0, 0.0], color: [255; 3], uv: [0.0; 2] }
}

fn hill([x, z]: [f32; 2]) -> Vec3 {
    Vec3::new(x, 0.1 * (5.0 * x).sin() * (4.0 * z).cos(), z)
}

fn ball(side: usize, middle: Vec3, radius: f32) -> Vec<Primitive> {
    let face = |axis: usize, sign: f32| {
        sheet(side, |[x, z], _| {
            let on_cube = [(2.0 * x - 1.0) * sign, sign, 2.0 * z - 1.0];
            white(middle + Vec3::from([0, 1, 2].map(|at| on_cube[(at + axis) % 3])).normalize() * radius)
        })
    };
    (0..3).flat_map(|axis| [face(axis, 1.0), face(axis, -1.0)]).collect()
}

fn textured(size: u32, texel: impl Fn(u32) -> [u8; 3]) -> Material {
    let rgba = (0..size * size).map(texel).flat_map(|[red, green, blue]| [red, green, blue, 255]).collect();
    Material { texture: Some(Arc::new(Texture { size: [size; 2], rgba })), ..Default::default() }
}

fn levels(primitives: Vec<Primitive>, keeps_rim: bool) -> Vec<Lod> {
    levels_of_detail(vec![Mesh { primitives }], keeps_rim)
}

#[test]
fn a_ball_with_split_vertices_goes_down_to_one_cluster_with_true_errors() {
    let levels = levels(ball(16, Vec3::ZERO, 5.0), false);
    assert!(levels.len() >= 5 && levels[levels.len() - 1].mesh.triangle_count() <= CLUSTER);
    for pair in levels.windows(2) {
        let Lod { mesh, error } = &pair[1];
        let share = mesh.triangle_count() as f32 / pair[0].mesh.triangle_count() as f32;
        assert!((0.2..=0.5).contains(&share), "{share}");
        assert!(mesh.vertices().all(|vertex| Vec3::from(vertex.normal).dot(vertex.position.into()) > 0.0));
        let faces = raster::faces(mesh);
        let middles =
            faces.iter().map(|face| face.corners.iter().map(|at| Vec3::from(at.position)).sum::<Vec3>() / 3.0);
        let points = middles.chain(mesh.vertices().map(|vertex| vertex.position.into()));
        let farthest = points.map(|point| (point.length() - 5.0).abs()).fold(0.0, f32::max);
        assert!((farthest / 3.0..farthest * 3.0).contains(error), "{error} for {farthest}");
    }
}

#[test]
fn given_forms_stay_as_they_are_and_are_measured() {
    let [fine, small] = [(8, 1.0), (4, 0.75)].map(|(side, radius)| Mesh { primitives: ball(side, Vec3::ZERO, radius) });
    let levels = levels_of_detail(vec![fine.clone(), small.clone()], false);
    assert!(levels[0] == Lod { mesh: fine, error: 0.0 } && levels[1].mesh == small && levels.len() > 2);
    assert!((0.15..0.35).contains(&levels[1].error), "{}", levels[1].error);
    assert!(levels.is_sorted_by_key(|level| level.error));
}

#[test]
fn the_swatches_of_a_palette_do_not_bleed() {
    // Green lies between the two swatches that are used.
    let material = textured(3, |texel| [RED, [0, 255, 0], BLUE][texel as usize % 3]);
    let vertex = |at, [x, _]: [f32; 2]| Vertex { uv: [if x < 0.5 { 0.1 } else { 0.9 }, 0.5], ..white(hill(at)) };
    let levels = levels(vec![Primitive { material, ..sheet(16, vertex) }], false);
    let finest = &levels[0].mesh;
    assert!(levels.len() >= 4);
    for level in &levels[1..] {
        let gap = Impression::of(&level.mesh, finest).mean_color - Impression::of(finest, finest).mean_color;
        assert!(gap.abs().max_element() < 12.0, "{gap}");
        assert!(level.mesh.vertices().all(|vertex| vertex.color[1] == 30));
    }
}

#[test]
fn a_picture_stays_on_its_surface() {
    let material = textured(64, |texel| [RED, BLUE][(texel + texel / 64) as usize % 2]);
    let levels = levels(vec![Primitive { material, ..sheet(16, |uv, _| Vertex { uv, ..white(hill(uv)) }) }], true);
    assert!(levels[1].mesh.primitives[0].material.texture.is_some());
    for Vertex { position: [x, _, z], uv: [u, v], .. } in levels[1].mesh.vertices() {
        assert!((x - u).abs() < 0.02 && (z - v).abs() < 0.02);
    }
}

#[test]
fn a_piece_that_fills_its_cell_keeps_every_edge_of_its_rim() {
    let rim = |mesh: &Mesh| {
        let mut edges = Vec::new();
        for face in raster::faces(mesh) {
            let [a, b, c] = face.corners.map(|corner| corner.position);
            let on_one_side =
                |[from, to]: &[[f32; 3]; 2]| [0, 2].iter().any(|&at| from[at] == to[at] && to[at] % 1.0 == 0.0);
            edges.extend([[a, b], [b, c], [c, a]].into_iter().filter(on_one_side));
        }
        edges.sort_by(|a, b| a.partial_cmp(b).unwrap());
        edges
    };
    // A bush hangs over its side.
    let mut primitives = ball(4, Vec3::new(0.95, 0.9, 0.5), 0.3);
    primitives.push(sheet(16, |at, _| white(hill(at))));
    let levels = levels(primitives, true);
    assert!(levels.len() >= 3);
    assert_eq!(rim(&levels[0].mesh).len(), 64);
    assert!(levels.iter().all(|level| rim(&level.mesh) == rim(&levels[0].mesh)));
}

#[test]
fn tiny_loose_parts_go_but_a_heap_of_them_keeps_its_outline() {
    let crumbs = (0..40).flat_map(|index| ball(1, Vec3::new(index as f32 / 20.0 - 1.0, 1.3, 0.0), 0.005));
    let with_crumbs = levels(crumbs.chain(ball(4, Vec3::ZERO, 1.0)).collect(), false);
    assert!(with_crumbs[2].mesh.bounds()[1][1] < 1.2 && with_crumbs[1].error < 0.1);

    let place = |index: u32| Vec3::from([index % 5, index / 5 % 5, index / 25].map(|along| along as f32));
    let heap = levels((0..125).flat_map(|index| ball(1, place(index), 0.87)).collect(), false);
    let [finest, coarsest] = [&heap[0].mesh, &heap[heap.len() - 1].mesh];
    let share = Impression::of(coarsest, finest).area / Impression::of(finest, finest).area;
    assert!(coarsest.triangle_count() <= CLUSTER && (0.75..1.25).contains(&share), "{share}");
}

#[test]
fn meshes_without_a_shape_keep_their_finest_form() {
    assert_eq!(levels_of_detail(Vec::new(), false), []);
    let shapes: [fn([f32; 2]) -> Vec3; 4] =
        [|_| Vec3::ONE, |[x, _]| Vec3::X * x, |at| hill(at) * 1e-30, |[x, z]| Vec3::new(x, f32::NAN, z)];
    for (shape, keeps_rim) in shapes.into_iter().flat_map(|shape| [(shape, false), (shape, true)]) {
        let levels = levels(vec![sheet(6, |at, _| white(shape(at)))], keeps_rim);
        assert_eq!(levels[0].mesh.triangle_count(), 72);
        assert!(levels.iter().all(|level| level.error.is_finite() && level.mesh.triangle_count() > 0));
    }
}
