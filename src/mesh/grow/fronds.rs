//! Builds the crown of a palm. Its facets show from both sides.

use glam::Vec3;

use super::facets::{Facet, shade};
use super::turtle::Sprig;

/// How far a frond's tip hangs below its first heading, as a share of its length, as is the next.
const DROOP: f32 = 0.72;
/// From its spine to its edge.
const WIDTH: f32 = 0.23;
const MOST_SEGMENTS: usize = 6;

/// At most `most` facets.
pub(super) fn facets(sprigs: &[Sprig], color: Vec3, most: usize) -> Vec<Facet> {
    let count = sprigs.len().min(most / 2);
    let mut facets = Vec::new();
    for (index, sprig) in sprigs.iter().take(count).enumerate() {
        let triangles = (most - facets.len()) / (count - index);
        // Few fronds stand in for many.
        let width = WIDTH * (sprigs.len() as f32 / count as f32).sqrt().min(1.5);
        facets.extend(frond(sprig, width, color, triangles));
    }
    facets
}

fn frond(sprig: &Sprig, width: f32, color: Vec3, triangles: usize) -> Vec<Facet> {
    let sideways = Vec3::Y.cross(sprig.heading).normalize_or(Vec3::X);
    // `along` runs from 0 to 1, and `across` from -1 to 1. Its edges hang below its spine.
    let point = |[along, across]: [f32; 2]| {
        let spine = sprig.heading * along * 1.15 - Vec3::Y * DROOP * along * along;
        let reach = width * across * (4.0 * along * (1.0 - along)).sqrt();
        sprig.position + (spine + sideways * reach - Vec3::Y * reach.abs() * 0.45) * sprig.radius
    };
    let mut outline = Vec::new();
    let segments = (triangles / 4 + 1).min(MOST_SEGMENTS);
    if segments == 1 {
        outline.extend([[[0.0, 0.0], [0.55, -1.0], [0.55, 1.0]], [[0.55, -1.0], [1.0, 0.0], [0.55, 1.0]]]);
    }
    for segment in (0..segments).filter(|_| segments > 1) {
        let [from, to] = [segment, segment + 1].map(|end| end as f32 / segments as f32);
        // Each segment starts narrower than the last one ended, which notches the edge.
        let notch = if segments > 2 { 0.55 } else { 1.0 };
        let halves = [[[from, 0.0], [to, 0.0], [to, 1.0]], [[from, 0.0], [to, 1.0], [from, notch]]];
        for [a, b, c] in halves.into_iter().zip([to < 1.0, from > 0.0]).filter(|half| half.1).map(|half| half.0) {
            outline.push([a, b, c]);
            outline.push([a, c, b].map(|[along, across]| [along, -across]));
        }
    }
    let light = |[along, across]: [f32; 2]| 0.7 * along + 0.7 * sprig.heading.y - 0.15 * across.abs() - 0.6;
    let facet = |places: [[f32; 2]; 3]| Facet {
        colors: places.map(|place| shade(color, light(place))),
        ..Facet::plain(places.map(point), color)
    };
    outline.into_iter().map(facet).collect()
}
