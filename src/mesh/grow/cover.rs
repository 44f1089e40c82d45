//! What lies on a tree or a rock: snow and moss, and fruit, flowers and crystals.

use glam::{Mat3, Vec3};

use super::facets::{Facet, shade};
use super::random::Random;
use super::shapes::Ring;

const SNOW: Vec3 = Vec3::new(244.0, 248.0, 253.0);
const SNOW_IN_SHADE: Vec3 = Vec3::new(205.0, 219.0, 238.0);

pub(super) fn snow(facets: &mut [Facet], share: f32, random: &mut Random) {
    let rank = |facet: &Facet| facet.normal().y + facet.exposure + random.within(0.08);
    for index in topmost(facets, share, rank) {
        facets[index].colors = [SNOW_IN_SHADE.lerp(SNOW, facets[index].normal().y); 3];
    }
}

/// The facets of the highest rank that make up a share of the area that faces up.
pub(super) fn topmost(facets: &[Facet], share: f32, mut rank: impl FnMut(&Facet) -> f32) -> Vec<usize> {
    let upward = facets.iter().enumerate().filter(|(_, facet)| faces_up(facet));
    let mut ranked: Vec<_> = upward.map(|(index, facet)| (index, rank(facet))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut area_left = share * ranked.iter().map(|&(index, _)| facets[index].area()).sum::<f32>();
    let is_covered = |&index: &usize| {
        let area = facets[index].area();
        area_left -= area;
        area_left + area / 2.0 > 0.0
    };
    ranked.into_iter().map(|(index, _)| index).take_while(is_covered).collect()
}

/// Nothing lies on the side of a trunk, however it leans.
fn faces_up(facet: &Facet) -> bool {
    facet.normal().y > if facet.is_wood { 0.27 } else { 0.12 }
}

/// Up to `count` of the facets, each as far as can be from those before it.
pub(super) fn spread(mut facets: Vec<Facet>, count: usize) -> Vec<Facet> {
    let mut picked: Vec<Facet> = Vec::new();
    while picked.len() < count {
        let gap = |facet: &Facet| {
            picked.iter().map(|other| other.middle().distance_squared(facet.middle())).fold(f32::MAX, f32::min)
        };
        let gaps = facets.iter().map(gap).enumerate();
        let Some((farthest, _)) = gaps.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        picked.push(facets.swap_remove(farthest));
    }
    picked
}

/// A small pyramid, or two with one base.
pub(super) struct Stud {
    pub sides: usize,
    pub radius: f32,
    /// How far its base lies out from where it is put, in radii, as are the next two.
    pub lift: f32,
    /// From its base to its outer tip.
    pub front: f32,
    /// From its base to its inner tip, if it has one.
    pub back: Option<f32>,
    pub color: Vec3,
}

impl Stud {
    pub fn at(&self, place: Vec3, outward: Vec3, random: &mut Random) -> Vec<Facet> {
        let across = outward.any_orthonormal_vector();
        let frame = Mat3::from_cols(across, outward, across.cross(outward)) * self.radius * random.between(0.8, 1.2);
        let point = |local: Vec3| place + frame * (local + Vec3::Y * self.lift);
        let base = Ring::new(self.sides, random.between(0.0, 1.0), |_, direction| point(direction));
        let mut triangles = base.band_to(&Ring::tip(point(Vec3::Y * self.front)));
        if let Some(back) = self.back {
            triangles.extend(Ring::tip(point(Vec3::Y * -back)).band_to(&base));
        }
        let paint = |corners| Facet::plain(corners, shade(self.color, random.between(-0.1, 0.3)));
        triangles.into_iter().map(paint).collect()
    }
}
