//! Covers an implicit surface with triangles.

use fast_surface_nets::ndshape::{ConstShape, ConstShape3u32};
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use glam::Vec3;

use super::collapse::Welded;

/// Samples along each side of the box.
const SIDE: u32 = 13;
type Samples = ConstShape3u32<SIDE, SIDE, SIDE>;

/// The closed surface around the points of a box at which `distance` is negative.
pub(in crate::mesh) fn implicit_surface([least, most]: [Vec3; 2], distance: impl Fn(Vec3) -> f32) -> Welded {
    // The samples start half a step outside the box. They end a step further out, since the last step gets no faces.
    let step = (most - least) / (SIDE - 3) as f32;
    let place = |sample: Vec3| least + (sample - 0.5) * step;
    let sample = |index: u32| {
        let point = place(Samples::delinearize(index).map(|along| along as f32).into());
        let outside = (least - point).max(point - most).max_element();
        if outside > 0.0 { outside } else { distance(point).max(outside) }
    };
    let distances: Vec<f32> = (0..Samples::SIZE).map(sample).collect();
    let mut net = SurfaceNetsBuffer::default();
    surface_nets(&distances, &Samples {}, [0; 3], [SIDE - 1; 3], &mut net);
    Welded::plain(net.positions.iter().map(|&sample| place(sample.into()).into()).collect(), net.indices)
}
