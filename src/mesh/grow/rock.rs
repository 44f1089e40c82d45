//! Grows a rock from a few stones.

use glam::Vec3;
use noise::{NoiseFn, Perlin};

use super::cover::{self, Stud};
use super::facets::{self, Facet, rgb, shade};
use super::random::Random;
use super::shapes::{GOLDEN_TURN, bearing, rotation};
use super::stone::{Cut, Stone};
use crate::appearance::Rock;
use crate::mesh::{Lod, levels_of_detail};
use crate::pack::manifest::RockKind;

/// The share of what faces up that moss covers.
const MOSS: f32 = 0.45;
/// Each has three crystals.
const VEINS: usize = 5;

/// A stone in its place. Lengths are about cells.
struct Part {
    cut: Cut,
    middle: Vec3,
    radii: Vec3,
    /// In degrees.
    tilt: f32,
    triangles: usize,
    /// How much lighter it is than the rock's colour.
    light: f32,
}

pub(super) fn grow(rock: &Rock, seed: u32) -> Vec<Lod> {
    let random = &mut Random::new(seed);
    let (size, color, parts) = match rock.kind {
        RockKind::Boulder => ([0.55, 0.85], [0x96, 0x93, 0x98], boulder(random)),
        RockKind::Pebbles => ([0.14, 0.6], [0x9c, 0x97, 0x94], pebbles(random)),
        RockKind::Stack => ([1.6, 1.1], [0xbf, 0x8b, 0x60], stack(random)),
        RockKind::Peak => ([2.0, 1.7], [0x8a, 0x87, 0x90], spires(Cut::Crag, [1.15, 0.72], 4, random)),
        RockKind::Stalagmite => ([1.0, 0.6], [0x8c, 0x82, 0x7e], spires(Cut::Spike, [0.5, 0.24], 2, random)),
    };
    let mut facets = Vec::new();
    for part in &parts {
        let turn = rotation(bearing(random.between(0.0, 1.0)), part.tilt) * rotation(Vec3::Y, random.within(180.0));
        for corners in Stone::new(part.cut, rock.roughness, random).surface(part.triangles) {
            let facet = Facet::plain(corners.map(|corner| part.middle + turn * (corner * part.radii)), Vec3::ZERO);
            let light = part.light + 0.22 * facet.normal().y + random.within(0.04);
            let exposure = facet.middle().y / size[0] * if part.cut == Cut::Crag { 3.0 } else { 0.5 };
            let shaded =
                |corner: Vec3| lit(rgb(rock.color.unwrap_or(color)), light + 0.45 * (corner.y / size[0] - 0.6));
            facets.push(Facet { colors: facet.corners.map(shaded), exposure, ..facet });
        }
    }
    let patches = Perlin::new(random.key());
    if let Some(moss) = rock.moss {
        let patch = |facet: &Facet| patches.get((facet.middle() * 2.5 / size[1]).as_dvec3().to_array()) as f32;
        for index in cover::topmost(&facets, MOSS, |facet| facet.normal().y + 0.7 * patch(facet)) {
            facets[index].colors = [shade(rgb(moss), 0.5 * facets[index].normal().y - 0.35 + random.within(0.1)); 3];
        }
    }
    cover::snow(&mut facets, rock.snow, random);
    let scale = facets::scale_for(&facets, rock.size, size, random);
    facets::scale(&mut facets, scale);
    if let Some(ore) = rock.ore {
        facets.extend(crystals(&facets, rgb(ore), random));
    }
    levels_of_detail(vec![facets::to_mesh(&facets, false)], false)
}

/// Stone keeps its hue in the light, unlike leaves.
fn lit(color: Vec3, light: f32) -> Vec3 {
    if light < 0.0 { shade(color, light) } else { color * (1.0 + 0.5 * light) }
}

fn boulder(random: &mut Random) -> Vec<Part> {
    let radii = Vec3::new(random.between(0.42, 0.52), 0.42, random.between(0.34, 0.42));
    let main = Part { cut: Cut::Block, middle: Vec3::Y * 0.11, radii, tilt: 12.0, triangles: 80, light: 0.0 };
    let mut parts = vec![main];
    let start = random.between(0.0, 1.0);
    for index in 0..random.below(3) {
        let radii = radii * random.between(0.3, 0.48);
        let middle = bearing(start + index as f32 * GOLDEN_TURN) * 0.38 + Vec3::Y * radii.y * 0.3;
        parts.push(Part { middle, radii, triangles: 32, light: random.within(0.1), ..parts[0] });
    }
    parts
}

fn pebbles(random: &mut Random) -> Vec<Part> {
    let start = random.between(0.0, 1.0);
    let count = 3 + random.below(3);
    let pebble = |index: usize| {
        let radii = Vec3::new(1.15, 0.8, 0.9) * 0.13 / (1.0 + 0.3 * index as f32);
        let level = bearing(start + index as f32 * GOLDEN_TURN) * random.between(0.15, 0.25);
        let middle = level + Vec3::Y * radii.y * 0.25;
        Part { cut: Cut::Block, middle, radii, tilt: 8.0, triangles: 96 / count, light: random.within(0.2) }
    };
    (0..count).map(pebble).collect()
}

fn stack(random: &mut Random) -> Vec<Part> {
    let count = 4 + random.below(2);
    let mut top = Vec3::Y * -0.2;
    let slab = |index: usize| {
        let half_height = random.between(0.7, 1.3) * 1.05 / count as f32 + if index == 0 { 0.08 } else { 0.0 };
        // Every other one is softer, so it is worn further back.
        let is_soft = (count - index).is_multiple_of(2);
        let radius = (0.58 - 0.24 * index as f32 / count as f32) * if is_soft && index > 0 { 0.8 } else { 1.0 };
        let middle = top + Vec3::Y * half_height * 0.8 + random.offset(0.05).with_y(0.0);
        top = middle + Vec3::Y * half_height * 0.78;
        let radii = Vec3::new(radius, half_height, radius * random.between(0.82, 1.0));
        Part {
            cut: Cut::Slab,
            middle,
            radii,
            tilt: 2.0,
            triangles: 160 / count,
            light: if is_soft { -0.22 } else { 0.16 },
        }
    };
    (0..count).map(slab).collect()
}

/// A tall one with at least `fewest` lower ones around it.
fn spires(cut: Cut, [half_height, radius]: [f32; 2], fewest: usize, random: &mut Random) -> Vec<Part> {
    let start = random.between(0.0, 1.0);
    let count = 1 + fewest + random.below(2);
    let spire = |index: usize| {
        let size = if index == 0 { 1.0 } else { random.between(0.85, 1.1) * (0.8 - 0.095 * index as f32) };
        let radii = Vec3::new(radius * size.sqrt(), half_height * size, radius * size.sqrt() * 0.85);
        let out = if index == 0 { 0.0 } else { radius * if cut == Cut::Crag { 0.72 } else { 0.85 } };
        let middle = bearing(start + index as f32 * GOLDEN_TURN) * out + Vec3::Y * radii.y * 0.8;
        let triangles = if index == 0 { 64 } else { 32 };
        Part { cut, middle, radii, tilt: 4.0, triangles, light: random.within(0.1) }
    };
    (0..count).map(spire).collect()
}

fn crystals(facets: &[Facet], color: Vec3, random: &mut Random) -> Vec<Facet> {
    let top = facets.iter().map(|facet| facet.middle().y).fold(0.0, f32::max);
    let sides = facets.iter().filter(|facet| facet.normal().y > 0.0 && facet.middle().y > top / 5.0);
    let radius = 0.05 * facets.iter().map(Facet::area).sum::<f32>().sqrt();
    let mut studs = Vec::new();
    for place in cover::spread(sides.copied().collect(), VEINS) {
        for (corner, size) in place.corners.into_iter().zip([1.0, 0.7, 0.55]) {
            let crystal = Stud { sides: 4, radius: radius * size, lift: -0.1, front: 0.9, back: None, color };
            let at = place.middle() + (corner - place.middle()).clamp_length_max(1.1 * radius);
            studs.extend(crystal.at(at, place.normal(), random));
        }
    }
    studs
}
