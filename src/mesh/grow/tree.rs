//! Grows a tree, in each of its forms.

use glam::Vec3;

use super::cover::{self, Stud};
use super::facets::{self, Facet, rgb};
use super::foliage::Crown;
use super::fronds;
use super::random::Random;
use super::shapes::bearing;
use super::species::{Foliage, Species};
use super::turtle::{self, Sprig};
use super::wood::Wood;
use crate::appearance::Tree;
use crate::mesh::Lod;
use crate::mesh::simplify::{CLUSTER, fewer_triangles, stand_ins};

/// How far the top of a tree moves at the greatest lean, as a share of its height.
const MOST_LEAN: f32 = 0.45;
const FRUITS: usize = 12;
const COCONUTS: usize = 4;
const FLOWERS: usize = 16;

pub(super) fn grow(tree: &Tree, seed: u32) -> Vec<Lod> {
    let mut species = Species::of(tree.kind);
    species.radius *= tree.trunk;
    species.bark_color = tree.bark.unwrap_or(species.bark_color);
    species.leaf_color = tree.leaves.unwrap_or(species.leaf_color);

    let random = &mut Random::new(seed);
    let mut word = turtle::rewrite(&tree.grammar.clone().unwrap_or_else(|| species.grammar()), random);
    if tree.is_bare {
        word = species.without_leaves(&word);
    }
    let mut skeleton = turtle::walk(&word, species.crook, random);
    let lean = tree.lean.unwrap_or(species.lean) * MOST_LEAN * random.between(0.6, 1.0);
    skeleton.lean(bearing(random.between(0.0, 1.0)) * lean);

    let wood = Wood::new(&skeleton, &species, random);
    let key = random.key();
    let counts =
        std::iter::successors(Some(species.triangles), |&count| (count > CLUSTER).then(|| fewer_triangles(count)));
    let mut forms: Vec<_> = counts.map(|count| form(&species, &wood, &skeleton.sprigs, count, key)).collect();
    let scale = facets::scale_for(&forms[0], tree.size, species.size, random);
    for form in &mut forms {
        facets::scale(form, scale);
    }

    // The coarser forms get their colours from the finest.
    let finest = &mut forms[0];
    let has_fronds = species.foliage == Foliage::Fronds && !skeleton.sprigs.is_empty();
    let heart = skeleton.sprigs.first().filter(|_| has_fronds).map(|sprig| sprig.position * scale);
    let studs = fruit_and_flowers(tree, finest, heart, species.size[0].min(2.5).sqrt() * scale.y, random);
    cover::snow(finest, tree.snow, random);
    finest.extend(studs);
    stand_ins(forms.iter().map(|form| facets::to_mesh(form, has_fronds)).collect())
}

fn form(species: &Species, wood: &Wood, sprigs: &[Sprig], triangles: usize, key: u32) -> Vec<Facet> {
    if sprigs.is_empty() {
        return wood.facets(triangles, triangles, |_| false);
    }
    let for_wood = (triangles as f32 * species.wood_share) as usize;
    let for_wood = if species.wood_share > 0.0 { for_wood.max(3) } else { 0 };
    let mut facets;
    if species.foliage == Foliage::Fronds {
        facets = wood.facets(triangles, for_wood, |_| false);
        facets.extend(fronds::facets(sprigs, rgb(species.leaf_color), triangles - facets.len()));
    } else {
        let crown = Crown::new(sprigs, species, triangles - for_wood, key);
        facets = wood.facets(triangles, for_wood, |facet| crown.hides(facet));
        facets.extend(crown.facets(triangles - facets.len()));
    }
    facets
}

/// `heart` is where a palm's fronds meet, and `size` a factor on the size of both.
fn fruit_and_flowers(tree: &Tree, facets: &[Facet], heart: Option<Vec3>, size: f32, random: &mut Random) -> Vec<Facet> {
    let has_leaves = facets.iter().any(|facet| !facet.is_wood);
    let top = facets.iter().map(|facet| facet.middle().y).fold(0.0, f32::max);
    let places = |slopes: std::ops::Range<f32>, count: usize| {
        let bears = |facet: &&Facet| if has_leaves { !facet.is_wood } else { facet.middle().y > top / 2.0 };
        let fitting = facets.iter().filter(bears).filter(|facet| slopes.contains(&facet.normal().y));
        cover::spread(fitting.filter(|facet| facet.middle().y > top / 8.0).copied().collect(), count)
    };
    let mut studs = Vec::new();
    if let Some(color) = tree.fruit.map(rgb) {
        let fruit = Stud { sides: 4, radius: 0.062 * size, lift: 0.4, front: 0.9, back: Some(0.9), color };
        if let Some(heart) = heart {
            let coconut = Stud { radius: 1.2 * fruit.radius, lift: 1.2, ..fruit };
            for index in 0..COCONUTS {
                let outward = (bearing(index as f32 / COCONUTS as f32) - Vec3::Y * 0.7).normalize();
                studs.extend(coconut.at(heart - Vec3::Y * coconut.radius / 2.0, outward, random));
            }
        } else {
            for place in places(-0.4..0.8, FRUITS) {
                studs.extend(fruit.at(place.middle(), place.normal(), random));
            }
        }
    }
    if let Some(color) = tree.blossom.map(rgb) {
        let flower = Stud { sides: 5, radius: 0.068 * size, lift: 0.15, front: 0.45, back: None, color };
        for place in if has_leaves { places(0.0..1.1, FLOWERS) } else { places(0.5..1.1, FLOWERS / 3) } {
            studs.extend(flower.at(place.middle(), place.normal(), random));
        }
    }
    studs
}
