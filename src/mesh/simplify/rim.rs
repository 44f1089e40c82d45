//! Finds where a piece that fills its cell meets its neighbours.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

/// The cosine of 30°.
const COSINE: f32 = 0.866_025_4;
/// With their opposites, these are the ways that the sides of squares, hexes and triangles face.
const FACINGS: [[f32; 2]; 6] = [[1.0, 0.0], [COSINE, 0.5], [0.5, COSINE], [0.0, 1.0], [-0.5, COSINE], [-COSINE, 0.5]];
/// How far inside a side a point of the rim may lie, as a share of the piece's width.
const MARGIN: f32 = 0.002;
/// The same for a point on an open edge.
const OPEN_MARGIN: f32 = 0.15;

/// Whether each point lies on the rim. Points at one place must have the same bits.
pub(super) fn find(points: &[[f32; 3]], indices: &[u32]) -> Vec<bool> {
    let bits = |index: u32| points[index as usize].map(f32::to_bits);
    let edges = indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|edge| edge.map(bits));
    let edges: FxHashSet<_> = edges.collect();
    let open: FxHashSet<_> = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])).flatten().collect();
    let margin_of = |point: &[f32; 3]| if open.contains(&point.map(f32::to_bits)) { OPEN_MARGIN } else { MARGIN };
    let margins: Vec<_> = points.iter().map(margin_of).collect();

    let [bottom, top] = span(points.iter().map(|point| point[1]));
    let mut is_on_rim = vec![false; points.len()];
    // What stands on a piece may overhang it, so its lower half has sides too.
    for ceiling in [top, (bottom + top) / 2.0] {
        for facing in FACINGS.map(Vec2::from) {
            let reach = |point: &[f32; 3]| Vec3::from(*point).xz().dot(facing);
            let [near, far] = span(points.iter().filter(|point| point[1] <= ceiling).map(reach));
            for (index, reach) in points.iter().map(reach).enumerate() {
                is_on_rim[index] |= (reach - near).abs().min((reach - far).abs()) <= margins[index] * (far - near);
            }
        }
    }
    is_on_rim
}

fn span(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::MAX, f32::MIN], |[least, most], value| [least.min(value), most.max(value)])
}
