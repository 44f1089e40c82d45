//! Wraps the limbs of a skeleton in bark.

use glam::Vec3;

use super::facets::{Facet, rgb, shade};
use super::random::Random;
use super::shapes::{Ring, widening};
use super::species::{Bark, Species};
use super::turtle::Skeleton;

/// How far a trunk reaches below the ground, as a share of its tree's height.
const DEPTH: f32 = 0.07;
/// The fewest triangles of a form that has roots and patterned bark.
const FINE: usize = 192;
const MOST_SEGMENTS: usize = 8;
const MARKS: usize = 4;
const MARK_COLOR: Vec3 = Vec3::new(62.0, 56.0, 54.0);

#[derive(Clone, Copy)]
struct Joint {
    position: Vec3,
    radius: f32,
}

/// The joints of a run of wood, from its fork to its tip, whose radius is 0.
struct Limb {
    joints: Vec<Joint>,
    is_trunk: bool,
    key: u32,
}

pub(super) struct Wood<'a> {
    species: &'a Species,
    /// The thickest come first, so each comes after the one that carries it.
    limbs: Vec<Limb>,
    height: f32,
}

impl<'a> Wood<'a> {
    pub fn new(skeleton: &Skeleton, species: &'a Species, random: &mut Random) -> Self {
        let nodes = &skeleton.nodes;
        let height = nodes.iter().map(|node| node.position.y).fold(1e-3, f32::max);
        // As Leonardo saw, a limb's cross-section is about that of its branches together. Twigs are drawn stouter.
        let radius = |load: f32| {
            let share = (load / nodes[0].load).sqrt();
            species.radius * (1.0 - species.taper * (1.0 - 0.75 * share - 0.25 * share.sqrt()))
        };
        let mut limbs = Vec::new();
        for (index, run) in skeleton.limbs.iter().enumerate() {
            let joint = |&node: &usize| Joint { position: nodes[node].position, radius: radius(nodes[node].load) };
            let mut joints: Vec<_> = run.iter().map(joint).collect();
            joints[0].radius = radius(nodes[run[1]].load + nodes[run[1]].length);
            let is_trunk = index == 0 && run[0] == 0 && joints[1].position.y > 0.7 * nodes[run[1]].length;
            if is_trunk {
                joints[0].position.y -= DEPTH * height;
            }
            let [before, last] = [joints[run.len() - 2], joints[run.len() - 1]];
            if last.radius > 0.0 {
                let beyond = (last.position - before.position).normalize_or_zero() * last.radius;
                if species.bark == Bark::Ribbed {
                    joints.push(Joint { position: last.position + beyond * 0.7, radius: last.radius * 0.65 });
                }
                joints.push(Joint { position: last.position + beyond, radius: 0.0 });
            }
            limbs.push(Limb { joints, is_trunk, key: random.key() });
        }
        limbs.sort_by(|a, b| b.joints[0].radius.total_cmp(&a.joints[0].radius));
        Self { species, limbs, height }
    }

    /// At most `most` facets, for a form that has `triangles` in all. Those that `is_hidden` are left out.
    pub fn facets(&self, triangles: usize, most: usize, is_hidden: impl Fn(&Facet) -> bool) -> Vec<Facet> {
        let is_fine = triangles >= FINE;
        let mut facets = Vec::new();
        for limb in self.limbs.iter().take(triangles) {
            let thickness = (limb.joints[0].radius / self.species.radius).sqrt();
            let sides = match (is_fine, self.species.bark) {
                (true, Bark::Ribbed) => 10,
                (true, Bark::Marked | Bark::Ringed) => (5.4 * thickness) as usize,
                (true, Bark::Plain) => (6.4 * thickness) as usize,
                (false, _) if triangles >= 64 => (4.6 * thickness) as usize,
                (false, _) => 3,
            };
            let segments = if is_fine { MOST_SEGMENTS } else { (triangles / 32).max(1) + usize::from(self.is_blunt()) };
            let fitting = (1..=segments.min(limb.joints.len() - 1)).rev().find_map(|segments| {
                let mut tube = self.tube(limb, &fewer_joints(&limb.joints, segments), sides.max(3), is_fine);
                tube.retain(|facet| !is_hidden(facet));
                (facets.len() + tube.len() <= most).then_some(tube)
            });
            let Some(tube) = fitting else { break };
            facets.extend(tube);
        }
        facets
    }

    fn is_blunt(&self) -> bool {
        self.species.taper < 0.95
    }

    fn tube(&self, limb: &Limb, joints: &[Joint], sides: usize, is_fine: bool) -> Vec<Facet> {
        let random = &mut Random::new(limb.key);
        let bark = if is_fine { self.species.bark } else { Bark::Plain };
        let rings = self.rings(limb, joints, sides, is_fine);
        let mut facets = Vec::new();
        for (band, pair) in rings.windows(2).enumerate() {
            for (index, corners) in pair[0].band_to(&pair[1]).into_iter().enumerate() {
                let pattern = match bark {
                    Bark::Ringed if band % 2 == 0 => -0.4,
                    Bark::Plain => [0.0, -0.14, 0.06][index / 2 % 3],
                    _ => 0.0,
                };
                let is_in_groove =
                    |corner| (1..sides).step_by(2).any(|at| pair.iter().any(|ring| ring.point(at) == corner));
                let color = |corner: Vec3| {
                    let groove = if bark == Bark::Ribbed && is_in_groove(corner) { -0.7 } else { 0.0 };
                    let rise = (corner.y / self.height).clamp(0.0, 0.6);
                    shade(rgb(self.species.bark_color), pattern + groove + 0.8 * rise - 0.2)
                };
                facets.push(Facet { corners, colors: corners.map(color), is_wood: true, exposure: 0.0 });
            }
            if bark == Bark::Marked && limb.is_trunk && band < 3 {
                let first = random.below(sides);
                for mark in 0..if band == 0 { 0 } else { MARKS } {
                    let along = (mark as f32 + random.between(0.3, 0.7)) / MARKS as f32;
                    facets.extend(mark_at(&pair[0], &pair[1], sides, first + 2 * mark, along));
                }
            }
        }
        facets
    }

    fn rings(&self, limb: &Limb, joints: &[Joint], sides: usize, is_fine: bool) -> Vec<Ring> {
        let random = &mut Random::new(limb.key);
        let is_ribbed = is_fine && self.species.bark == Bark::Ribbed;
        let mut rings = Vec::new();
        let mut across = Vec3::X;
        for (index, &Joint { position, radius }) in joints.iter().enumerate() {
            let Some(next) = joints.get(index + 1) else {
                rings.push(Ring::tip(position));
                break;
            };
            let is_foot = limb.is_trunk && index == 0;
            let onward = (next.position - position).normalize_or(Vec3::Y);
            let hither = (position - joints[index.saturating_sub(1)].position).normalize_or_zero();
            let heading = if is_foot { Vec3::Y } else { (onward + hither).normalize_or(onward) };
            across = across.reject_from_normalized(heading).normalize_or(heading.any_orthonormal_vector());
            let radius = radius * widening(sides);
            let out = |direction: Vec3| (across * direction.x + across.cross(heading) * direction.z) * radius;
            if is_foot && is_fine && self.species.roots > 1.0 {
                // The ground cuts the roots on their way out, so they reach further below it.
                let reach = 1.0 + (self.species.roots - 1.0) * 1.6;
                let count = if self.species.roots > 1.6 { 2 * sides } else { sides };
                rings.push(Ring::new(count, 0.0, |index, direction| {
                    let is_root = count == sides || index % 2 == 0;
                    position + out(direction) * if is_root { reach * random.between(0.8, 1.15) } else { 1.1 }
                }));
                let rise = (0.55 + 0.08 * self.species.roots).min(0.85);
                rings.push(Ring::new(sides, 0.0, |_, direction| position.lerp(next.position, rise) + out(direction)));
            } else {
                let rib = |index: usize| if is_ribbed { [1.1, 0.86][index % 2] } else { 1.0 };
                rings.push(Ring::new(sides, 0.0, |index, direction| position + out(direction) * rib(index)));
            }
        }
        rings
    }
}

/// Drops the joints that matter least.
fn fewer_joints(joints: &[Joint], segments: usize) -> Vec<Joint> {
    let is_shortened = joints.len() > segments + 1;
    let mut joints = joints.to_vec();
    while joints.len() > segments + 1 {
        // About the area by which the outline changes.
        let loss = |three: &[Joint]| {
            let [before, after] = [0, 2].map(|end| three[end].position - three[1].position);
            let lengths = [before.length(), after.length()];
            let between = three[0].radius * lengths[1] + three[2].radius * lengths[0];
            before.cross(after).length() + (three[1].radius * (lengths[0] + lengths[1]) - between).abs()
        };
        let least = joints.windows(3).map(loss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        joints.remove(least.map_or(0, |(index, _)| index) + 1);
    }
    // A bare spike would look thinner than the limb that it stands for.
    if let [fork, _] = &mut joints[..] {
        fork.radius *= if is_shortened { 1.25 } else { 1.0 };
    }
    joints
}

/// A dark diamond across an edge of the band between two rings.
fn mark_at(lower: &Ring, upper: &Ring, sides: usize, edge: usize, along: f32) -> [Facet; 2] {
    let on_edge = |edge: usize, along: f32| lower.point(edge).lerp(upper.point(edge), along);
    let axis = (0..sides).map(|edge| on_edge(edge, along)).sum::<Vec3>() / sides as f32;
    let lifted = |point: Vec3| point + (point - axis) * 0.08;
    let [left, right] = [edge + sides - 1, edge + 1].map(|edge| lifted(on_edge(edge, along)));
    let [bottom, top] = [-0.09, 0.09].map(|offset| lifted(on_edge(edge, along + offset)));
    [[left, bottom, top], [bottom, right, top]]
        .map(|corners| Facet { is_wood: true, ..Facet::plain(corners, MARK_COLOR) })
}
