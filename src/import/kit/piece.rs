//! One file of a kit, and what can be measured on it alone.

use glam::{Affine3A, DVec2, DVec3};

use super::color::Color;
use super::outline::Outline;
use crate::mesh::{Hit, Lattice, Mesh, Primitive, Vertex};

/// Points along each axis, where a whole piece is looked at.
const POINTS_ACROSS: usize = 24;

#[derive(Clone)]
pub(super) struct Piece {
    /// As the manifest names it. Without one, it stands for bare land of its colour.
    pub file: Option<String>,
    pub name: String,
    /// In cells, once the grid is known, and moved by `offset`.
    pub mesh: Mesh,
    pub offset: DVec3,
}

/// Whether two points are alike enough to lie side by side.
pub(super) fn are_alike(a: Option<Hit>, b: Option<Hit>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => (a.height - b.height).abs() <= 0.03 && Color(a.color).is_like(Color(b.color)),
        _ => a.is_none() && b.is_none(),
    }
}

impl Piece {
    pub fn new(file: String, mesh: Mesh) -> Self {
        let stem = file.rsplit('/').next().unwrap_or_default();
        let stem = &stem[..stem.to_ascii_lowercase().find(".gl").unwrap_or(stem.len())];
        // The others mean something in the names of tiles and sockets.
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
        let name = stem.chars().map(|letter| if is_plain(letter) { letter } else { '_' }).collect();
        Self { file: Some(file), name, mesh, offset: DVec3::ZERO }
    }

    /// For a kit that has no plain ground.
    pub fn land(height: f64, color: [u8; 3]) -> Self {
        let corner = |[x, z]: [f32; 2]| Vertex { position: [x, height as f32, z], color, ..Vertex::default() };
        let vertices = [[-2.0, -1.0], [0.0, 3.0], [2.0, -1.0]].map(corner).into();
        let mesh =
            Mesh { primitives: vec![Primitive { vertices, triangles: vec![[0, 1, 2]], ..Primitive::default() }] };
        Self { file: None, name: "land".to_owned(), mesh, offset: DVec3::ZERO }
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        self.mesh.bounds().map(|corner| corner.map(f64::from).into())
    }

    pub fn size(&self) -> DVec3 {
        let [least, greatest] = self.bounds();
        greatest - least
    }

    /// The longer side of its footprint.
    pub fn width(&self) -> f64 {
        self.size().x.max(self.size().z)
    }

    pub fn shift(&mut self, by: DVec3) {
        self.mesh.transform(Affine3A::from_translation(by.as_vec3()));
        self.offset += by;
    }

    /// What shows from above at points all over its cell, which are turned by some sides.
    pub fn surface(&self, outline: Outline, turns: usize) -> Vec<Option<Hit>> {
        let (lattice, inside) = outline.across(turns, POINTS_ACROSS);
        lattice
            .tops(&self.mesh)
            .into_iter()
            .zip(inside)
            .filter(|&(_, is_inside)| is_inside)
            .map(|(top, _)| top)
            .collect()
    }

    pub fn middle(&self) -> Option<Hit> {
        Lattice::of_pixels([DVec2::splat(-0.01), DVec2::splat(0.02)], [1, 1]).tops(&self.mesh)[0]
    }

    /// The height of most of its surface.
    pub fn level(&self, outline: Outline) -> f64 {
        let mut heights = Vec::from_iter(self.surface(outline, 0).into_iter().flatten().map(|top| top.height));
        heights.sort_by(f64::total_cmp);
        heights.get(heights.len() / 2).copied().unwrap_or(0.0)
    }

    /// Whether it is level, and mostly of one colour.
    pub fn is_plain(&self, outline: Outline) -> bool {
        let (surface, level) = (self.surface(outline, 0), self.level(outline));
        let is_level = surface.iter().all(|top| top.is_some_and(|top| (top.height - level).abs() < 0.035));
        is_level && 4 * surface.iter().filter(|&&top| are_alike(top, surface[0])).count() > 3 * surface.len()
    }

    /// Whether it looks the same from above after some turns.
    pub fn repeats_after(&self, outline: Outline, turns: usize) -> bool {
        let [own, turned] = [0, turns].map(|turns| self.surface(outline, turns));
        50 * own.iter().zip(turned).filter(|&(&own, turned)| !are_alike(own, turned)).count() <= own.len()
    }
}
