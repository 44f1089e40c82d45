//! Loose, coloured triangles, which trees and rocks are built of, and how they become a mesh.

use glam::Vec3;

use super::random::Random;
use crate::appearance::Size;
use crate::mesh::{Mesh, Primitive, Vertex, normals};

/// Even a limb with four sides is round.
const HARD_DEGREES_OF_WOOD: f32 = 100.0;
/// Facets that are almost in one plane make one face.
const HARD_DEGREES: f32 = 12.0;
/// How far variants differ in size.
const SIZE_JITTER: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    pub corners: [Vec3; 3],
    /// In sRGB, from 0 to 255.
    pub colors: [Vec3; 3],
    /// Wood is shaded as if it were round.
    pub is_wood: bool,
    /// How soon snow settles on it. It is added to the upward part of its normal.
    pub exposure: f32,
}

impl Facet {
    pub fn plain(corners: [Vec3; 3], color: Vec3) -> Self {
        Self { corners, colors: [color; 3], is_wood: false, exposure: 0.0 }
    }

    pub fn middle(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }

    pub fn normal(&self) -> Vec3 {
        self.cross().normalize_or(Vec3::Y)
    }

    pub fn area(&self) -> f32 {
        self.cross().length() / 2.0
    }

    fn cross(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

pub(super) fn rgb(color: [u8; 3]) -> Vec3 {
    color.map(f32::from).into()
}

/// A colour as a painter would light it: deeper and cooler towards -1, and paler and warmer towards 1.
pub(super) fn shade(color: Vec3, light: f32) -> Vec3 {
    let hue = color / color.max_element().max(1.0);
    let deep = color * (0.36 + 0.22 * hue) + Vec3::new(0.0, 3.0, 16.0);
    let pale = color * 1.16 + Vec3::new(34.0, 24.0, 8.0);
    color.lerp(if light < 0.0 { deep } else { pale }, light.abs().min(1.0)).min(Vec3::splat(255.0))
}

/// The factors that bring some facets to about the wanted size. `usual` is their kind's height and width.
pub(super) fn scale_for(facets: &[Facet], wanted: Size, usual: [f32; 2], random: &mut Random) -> Vec3 {
    let [height, width] = match (wanted.height, wanted.width) {
        (Some(height), Some(width)) => [height, width],
        (Some(height), None) => [height, height * usual[1] / usual[0]],
        (None, Some(width)) => [width * usual[0] / usual[1], width],
        (None, None) => usual,
    };
    let corners = facets.iter().flat_map(|facet| facet.corners);
    let least = corners.clone().fold(Vec3::ZERO, Vec3::min);
    let most = corners.fold(Vec3::ZERO, Vec3::max);
    let extent = most - least;
    // What grows level or downwards must not be stretched without end.
    let smallest = (extent.max_element() / 16.0).max(1e-6);
    let across = width / ((extent.x + extent.z) / 2.0).max(smallest);
    let up = height / most.y.max(extent.y / 2.0).max(smallest);
    Vec3::new(across, up, across) * (1.0 + random.within(SIZE_JITTER))
}

pub(super) fn scale(facets: &mut [Facet], factors: Vec3) {
    for facet in facets {
        facet.corners = facet.corners.map(|corner| corner * factors);
    }
}

pub(super) fn to_mesh(facets: &[Facet], is_two_sided: bool) -> Mesh {
    let mut whole = Primitive::default();
    whole.material.is_two_sided = is_two_sided;
    for (is_wood, hard_degrees) in [(true, HARD_DEGREES_OF_WOOD), (false, HARD_DEGREES)] {
        let mut part = Primitive::default();
        for facet in facets.iter().filter(|facet| facet.is_wood == is_wood) {
            part.triangles.push([0, 1, 2].map(|corner| part.vertices.len() as u32 + corner));
            for (corner, color) in facet.corners.into_iter().zip(facet.colors) {
                let color = color.to_array().map(|channel| (channel + 0.5) as u8);
                part.vertices.push(Vertex { position: corner.into(), color, ..Default::default() });
            }
        }
        normals::smooth(&mut part, hard_degrees);
        let first = whole.vertices.len() as u32;
        whole.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        whole.vertices.extend(part.vertices);
    }
    Mesh { primitives: if facets.is_empty() { Vec::new() } else { vec![whole] } }
}
