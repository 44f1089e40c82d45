//! Builds a tree's crown from clumps of leaves.

use glam::Vec3;

use super::facets::{Facet, rgb, shade};
use super::random::Random;
use super::shapes::{Ring, ball, rotation, widening};
use super::species::{Foliage, Species};
use super::turtle::Sprig;

/// Of more sprigs than this, only some get leaves.
const MOST_SPRIGS: usize = 48;
/// The fewest triangles of a clump with a jagged hem.
const JAGGED: usize = 30;

/// In its own space, it reaches from -1 to 1 along each axis.
#[derive(Clone, Copy)]
struct Clump {
    middle: Vec3,
    radii: Vec3,
    /// The sum of the outlines of those that it stands for, if they are several.
    merged_outlines: Option<f32>,
    key: u32,
}

impl Clump {
    fn local(&self, point: Vec3) -> Vec3 {
        (point - self.middle) / self.radii
    }

    /// The clump that fills the box around both.
    fn merged(&self, other: &Self) -> Self {
        let least = (self.middle - self.radii).min(other.middle - other.radii);
        let most = (self.middle + self.radii).max(other.middle + other.radii);
        let merged_outlines = [self, other].map(|clump| clump.merged_outlines.unwrap_or(clump.outline()));
        let merged_outlines = Some(merged_outlines[0] + merged_outlines[1]);
        Self { middle: (least + most) / 2.0, radii: (most - least) / 2.0, merged_outlines, key: self.key }
    }

    /// A measure of its outline, as seen from all sides.
    fn outline(&self) -> f32 {
        let Vec3 { x, y, z } = self.radii;
        x * y + y * z + z * x
    }
}

pub(super) struct Crown<'a> {
    species: &'a Species,
    clumps: Vec<Clump>,
}

impl<'a> Crown<'a> {
    /// It has as many clumps as look well with so many triangles.
    pub fn new(sprigs: &[Sprig], species: &'a Species, triangles: usize, key: u32) -> Self {
        let mut random = Random::new(key);
        let clump = |sprig: &Sprig| {
            let radii = Vec3::new(1.0, species.aspect, 1.0) * sprig.radius;
            let droop = if species.foliage == Foliage::Curtains { 0.35 * radii.y } else { 0.0 };
            Clump { middle: sprig.position - Vec3::Y * droop, radii, merged_outlines: None, key: random.key() }
        };
        let mut clumps: Vec<_> = sprigs.iter().step_by(sprigs.len() / MOST_SPRIGS + 1).map(clump).collect();
        let triangles_each = if species.foliage == Foliage::Tiers { 4 } else { 13 };
        while clumps.len() > (triangles / triangles_each).max(1) {
            let pairs = (0..clumps.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
            let growth = |pair: &[usize; 2]| {
                let [first, second] = pair.map(|index| clumps[index]);
                first.merged(&second).outline() - first.outline().max(second.outline())
            };
            let Some([first, second]) = pairs.min_by(|a, b| growth(a).total_cmp(&growth(b))) else { break };
            let second = clumps.remove(second);
            clumps[first] = clumps[first].merged(&second);
        }
        // The air between merged clumps must not become leaves.
        for clump in clumps.iter_mut().filter(|_| species.foliage != Foliage::Tiers) {
            clump.radii *= clump.merged_outlines.map_or(1.0, |sum| (0.8 * sum / clump.outline()).sqrt().min(0.94));
        }
        Self { species, clumps }
    }

    /// Whether it lies well inside a clump.
    pub fn hides(&self, facet: &Facet) -> bool {
        self.clumps.iter().any(|clump| self.holds(clump, facet))
    }

    fn holds(&self, clump: &Clump, facet: &Facet) -> bool {
        facet.corners.iter().map(|&corner| clump.local(corner)).all(|local| match self.species.foliage {
            Foliage::Tiers => local.y > -0.5 && local.with_y(0.0).length() < 0.3 * (1.0 - local.y),
            _ => local.y > -0.55 && local.length() < 0.86,
        })
    }

    /// As many facets as fit in `most`.
    pub fn facets(&self, most: usize) -> Vec<Facet> {
        // Hidden facets are left out, so more can be asked for.
        let mut asked = most * 3 / 2;
        let mut facets = self.unpainted(asked);
        while facets.len() > most && asked > 0 {
            asked -= ((facets.len() - most) / 2).clamp(1, asked);
            facets = self.unpainted(asked);
        }
        let heights = self.clumps.iter().flat_map(|clump| [-1.0, 1.0].map(|end| clump.middle.y + end * clump.radii.y));
        let span = [heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max)];
        let mut random = Random::new(most as u32);
        facets.into_iter().map(|(clump, facet)| self.paint(facet, clump, span, &mut random)).collect()
    }

    /// With the index of each one's clump.
    fn unpainted(&self, triangles: usize) -> Vec<(usize, Facet)> {
        let weight = |clump: &Clump| match self.species.foliage {
            Foliage::Tiers => clump.outline().sqrt().sqrt(),
            _ => clump.outline().sqrt(),
        };
        let total: f32 = self.clumps.iter().map(weight).sum();
        let mut facets = Vec::new();
        for (index, clump) in self.clumps.iter().enumerate() {
            let share = (triangles as f32 * weight(clump) / total) as usize;
            for corners in shape(self.species.foliage, share, &mut Random::new(clump.key)) {
                let facet = Facet::plain(corners.map(|corner| clump.middle + corner * clump.radii), Vec3::ZERO);
                let mut others = self.clumps.iter().enumerate().filter(|&(other, _)| other != index);
                if !others.any(|(_, other)| self.holds(other, &facet)) {
                    facets.push((index, facet));
                }
            }
        }
        facets
    }

    fn paint(&self, facet: Facet, index: usize, [bottom, top]: [f32; 2], random: &mut Random) -> Facet {
        let clump = &self.clumps[index];
        let is_tier = self.species.foliage == Foliage::Tiers;
        let own_light = Random::new(!clump.key).within(0.1) + random.within(0.07) + 0.2 * facet.normal().y;
        let crowding = |point: Vec3| {
            let others = self.clumps.iter().enumerate().filter(|&(other, _)| other != index);
            let above = others.filter(|(_, other)| !is_tier || other.middle.y > clump.middle.y);
            above.map(|(_, other)| (1.25 - other.local(point).length()).clamp(0.0, 0.5)).fold(0.0, f32::max)
        };
        let light = |point: Vec3| {
            let local = clump.local(point);
            let in_clump = if is_tier { 0.5 * local.with_y(0.0).length() - 0.25 } else { 0.3 * local.y };
            own_light + in_clump + 0.8 * ((point.y - bottom) / (top - bottom) - 0.45) - 0.9 * crowding(point)
        };
        // Most of the light is the whole facet's, which keeps facets apart.
        let middle = light(facet.middle());
        let colors =
            facet.corners.map(|corner| shade(rgb(self.species.leaf_color), 0.55 * middle + 0.45 * light(corner)));
        let rise = clump.local(facet.middle()).y;
        let exposure =
            if is_tier { 1.5 * rise.min(0.0) } else { 0.3 * rise + 0.6 * (facet.middle().y - bottom) / (top - bottom) };
        Facet { colors, exposure, ..facet }
    }
}

/// A clump in its own space, of about so many triangles.
fn shape(foliage: Foliage, triangles: usize, random: &mut Random) -> Vec<[Vec3; 3]> {
    let tip = |height: f32| Ring::tip(Vec3::Y * height);
    let turn = rotation(Vec3::X, random.within(5.0)) * rotation(Vec3::Y, random.within(180.0));
    // Each takes the height and the radius of its points in turn.
    let mut ring = |count: usize, phase: f32, points: &[[f32; 2]], jitter: f32| {
        Ring::new(count, phase, |index, direction| {
            let [height, radius] = points[index % points.len()];
            direction * radius * (1.0 + random.within(0.06)) + Vec3::Y * (height + random.within(jitter))
        })
    };
    let rings = match foliage {
        Foliage::Tiers if triangles >= JAGGED => {
            let sides = (triangles / 6).min(9);
            let hem = ring(2 * sides, 0.0, &[[-1.0, 1.05], [-0.74, 0.8]], 0.07);
            vec![tip(-0.55), hem, ring(sides, 0.0, &[[-0.36, 0.63]], 0.05), tip(1.0)]
        }
        Foliage::Tiers => {
            let has_underside = triangles >= 10;
            let sides = if has_underside { triangles / 2 } else { triangles.max(3) };
            let hem = ring(sides, 0.0, &[[-0.9, 0.94 * widening(sides)]], 0.03);
            if has_underside { vec![tip(-0.55), hem, tip(1.0)] } else { vec![hem, tip(1.0)] }
        }
        Foliage::Curtains if triangles >= JAGGED + 10 => {
            let sides = (triangles / 8).min(10);
            let hem = ring(2 * sides, 0.0, &[[-1.05, 0.98], [-0.5, 0.9]], 0.17);
            vec![
                tip(-0.3),
                hem,
                ring(sides, 0.0, &[[0.3, 1.04]], 0.08),
                ring(sides, 0.5, &[[0.8, 0.68]], 0.05),
                tip(1.0),
            ]
        }
        Foliage::Curtains if triangles >= 12 => {
            let sides = triangles / 4;
            let [hem, shoulder] =
                [[-0.8, 0.95], [0.55, 0.9]].map(|[height, radius]| [[height, radius * widening(sides)]]);
            vec![tip(-0.6), ring(sides, 0.0, &hem, 0.08), ring(sides, 0.5, &shoulder, 0.05), tip(1.0)]
        }
        _ => {
            // Leaves are flatter beneath than on top.
            let sag = |point: Vec3| if point.y < 0.0 { point.with_y(point.y * 0.82) } else { point };
            return ball(triangles.clamp(6, 120), random).into_iter().map(|corners| corners.map(sag)).collect();
        }
    };
    let triangles = rings.windows(2).flat_map(|pair| pair[0].band_to(&pair[1]));
    triangles.map(|corners| corners.map(|corner| turn * corner)).collect()
}
