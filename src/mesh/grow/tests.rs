use std::sync::Arc;

use glam::Vec3;

use super::grow;
use super::random::Random;
use super::species::Species;
use super::turtle::{rewrite, walk};
use crate::appearance::{Grammar, Growth, Rock, Size, Symbol, Tree, parse_word};
use crate::mesh::simplify::CLUSTER;
use crate::mesh::simplify::tests::Impression;
use crate::mesh::{GrowthCache, Lod, Mesh};
use crate::pack::manifest::RockKind::{Boulder, Peak, Pebbles, Stack, Stalagmite};
use crate::pack::manifest::TreeKind::{Acacia, Birch, Bush, Cactus, Dead, Fir, Giant, Jungle, Oak, Palm, Pine, Willow};
use crate::pack::manifest::{RockKind, TreeKind};

const TREES: [TreeKind; 12] = [Oak, Birch, Willow, Acacia, Jungle, Giant, Bush, Pine, Fir, Palm, Cactus, Dead];
const ROCKS: [RockKind; 5] = [Boulder, Pebbles, Stack, Peak, Stalagmite];
const MAGENTA: Option<[u8; 3]> = Some([220, 0, 220]);

fn tree(kind: TreeKind) -> Tree {
    Tree {
        kind,
        size: Size { height: None, width: None },
        trunk: 1.0,
        lean: None,
        bark: None,
        leaves: None,
        is_bare: false,
        fruit: None,
        blossom: None,
        snow: 0.0,
        grammar: None,
    }
}

fn rock(kind: RockKind) -> Rock {
    Rock { kind, size: tree(Oak).size, color: None, roughness: 0.5, snow: 0.0, moss: None, ore: None }
}

fn finest(growth: &Growth) -> Mesh {
    grow(growth, 0)[0].mesh.clone()
}

fn assert_sound(forms: &[Lod], growth: &Growth) {
    assert!(forms[0].mesh.triangle_count() <= 832, "{growth:?}");
    assert!(forms.is_sorted_by(|a, b| a.error <= b.error && a.mesh.triangle_count() > b.mesh.triangle_count()));
    for vertex in forms.iter().flat_map(|form| form.mesh.vertices()) {
        assert!(Vec3::from(vertex.position).is_finite() && Vec3::from(vertex.normal).is_normalized(), "{growth:?}");
    }
}

#[test]
fn rules_rewrite_all_buds_at_once_and_the_turtle_returns_to_its_forks() {
    let word = |text| parse_word(text).unwrap();
    let rules = [('A', vec![word("F[&(90)B]A")]), ('B', vec![word("FL")])].into();
    let random = &mut Random::new(0);
    let grown = rewrite(&Grammar { axiom: word("A"), rules, steps: 2 }, random);
    assert_eq!(grown, word("F[&(90)FL] F[&(90)B]A"));

    let skeleton = walk(&grown, 0.0, random);
    assert_eq!(skeleton.limbs, [vec![0, 1, 3], vec![1, 2]]);
    assert!(skeleton.nodes[3].position.distance(Vec3::Y * 2.0) < 0.3);
    assert!(skeleton.sprigs.len() == 1 && skeleton.sprigs[0].heading.y.abs() < 0.25);
}

#[test]
fn every_kind_has_its_size_and_forms_that_look_alike() {
    let size = Size { height: Some(3.0), width: Some(2.5) };
    let trees = TREES.map(|kind| Growth::Tree(Tree { size, ..tree(kind) }));
    for growth in trees.iter().chain(&ROCKS.map(|kind| Growth::Rock(Rock { size, ..rock(kind) }))) {
        for seed in 0..3 {
            let forms = grow(growth, seed);
            assert_sound(&forms, growth);
            assert!(forms[forms.len() - 1].mesh.triangle_count() <= CLUSTER, "{growth:?}");
            let finest = &forms[0].mesh;
            let [least, most] = finest.bounds().map(Vec3::from);
            assert!(least.y < 0.0 && (2.69..3.31).contains(&most.y), "{growth:?} {least} {most}");
            assert!((2.24..2.76).contains(&((most - least).dot(Vec3::new(0.5, 0.0, 0.5)))), "{growth:?}");
            let wanted = Impression::of(finest, finest);
            for form in &forms[1..] {
                let seen = Impression::of(&form.mesh, finest);
                assert!((0.6..1.4).contains(&(seen.area / wanted.area)), "{growth:?} {}", seen.area / wanted.area);
                let gap = (seen.mean_color - wanted.mean_color).abs().max_element();
                assert!(gap < 16.0, "{growth:?} {gap}");
            }
        }
    }
}

#[test]
fn a_seed_gives_one_mesh_and_another_seed_another() {
    for growth in [Growth::Tree(tree(Oak)), Growth::Rock(rock(Peak))] {
        assert!(grow(&growth, 7) == grow(&growth, 7) && grow(&growth, 7) != grow(&growth, 8));
    }
}

#[test]
fn a_trunk_is_round_and_a_crown_has_facets() {
    let mesh = finest(&Growth::Tree(Tree { leaves: MAGENTA, ..tree(Oak) }));
    let normals_at = |position| {
        let mut normals = mesh.vertices().filter(|vertex| vertex.position == position).map(|vertex| vertex.normal);
        let first = Vec3::from(normals.next().unwrap());
        normals.map(|normal| first.angle_between(normal.into()).to_degrees()).fold(0.0, f32::max)
    };
    let top = mesh.vertices().max_by(|a, b| a.position[1].total_cmp(&b.position[1])).unwrap();
    assert!(normals_at(top.position) > 15.0);
    let trunk = Vec::from_iter(mesh.vertices().filter(|vertex| (0.2..0.45).contains(&vertex.position[1])));
    assert!(!trunk.is_empty() && trunk.iter().all(|vertex| normals_at(vertex.position) < 15.0));
}

#[test]
fn fruit_flowers_moss_ore_and_snow_show() {
    let trees = TREES.into_iter().flat_map(|kind| {
        [Tree { fruit: MAGENTA, ..tree(kind) }, Tree { blossom: MAGENTA, ..tree(kind) }].map(Growth::Tree)
    });
    let rocks = ROCKS
        .into_iter()
        .flat_map(|kind| [Rock { moss: MAGENTA, ..rock(kind) }, Rock { ore: MAGENTA, ..rock(kind) }].map(Growth::Rock));
    for growth in trees.chain(rocks) {
        assert!(finest(&growth).vertices().any(|vertex| vertex.color[1] < vertex.color[2] / 4), "{growth:?}");
    }
    let blues = [0.0, 0.4, 1.0].map(|snow| {
        let mesh = finest(&Growth::Tree(Tree { snow, ..tree(Oak) }));
        assert!(mesh.vertices().all(|vertex| vertex.color[2] < 200 || vertex.normal[1] > 0.0));
        Impression::of(&mesh, &mesh).mean_color.z
    });
    assert!(blues.is_sorted_by(|less, more| less + 20.0 < *more), "{blues:?}");
}

#[test]
fn no_parameters_and_no_word_make_it_huge_or_unsound() {
    let random = &mut Random::new(1);
    let parts = "F f L F(100) F(.01) L(100) L(.01) &(180) &(90) + / !(.1) !(2) [F] [&FL] [^(90)f(9)FL]";
    let parts = Vec::from_iter(parts.split(' ').map(|part| parse_word(part).unwrap()));
    for round in 0..96 {
        let mut extreme = |ends: [f32; 2]| ends[random.below(2)];
        let size = Size { height: Some(extreme([0.05, 24.0])), width: Some(extreme([0.05, 24.0])) };
        let [trunk, lean, snow] = [[0.25, 3.0], [0.0, 1.0], [0.0, 1.0]].map(extreme);
        let kind = TREES[round % TREES.len()];
        let words = (0..[0, 1, 2, 3, 8, 30, 400][round % 7]).flat_map(|_| parts[random.below(parts.len())].clone());
        let axiom: Vec<Symbol> = words.collect();
        let grammar =
            Some(if round < 24 { Species::of(kind).grammar() } else { Grammar { axiom, ..Default::default() } });
        let (lean, is_bare) = (Some(lean), round % 5 == 0);
        let odd = Tree { size, trunk, lean, snow, is_bare, fruit: MAGENTA, blossom: MAGENTA, grammar, ..tree(kind) };
        let odd_rock = Rock { size, roughness: snow, ore: MAGENTA, ..rock(ROCKS[round % ROCKS.len()]) };
        for growth in [Growth::Tree(odd), Growth::Rock(odd_rock)].iter().take(if round < 20 { 2 } else { 1 }) {
            assert_sound(&grow(growth, round as u32), growth);
        }
    }
}

#[test]
fn the_cache_shares_a_mesh_until_enough_others_were_asked_for() {
    let cache = GrowthCache::default();
    let oak = Growth::Tree(tree(Oak));
    let first = cache.grow(&oak, 0);
    assert!(Arc::ptr_eq(&first, &cache.grow(&oak, 0)));
    assert!(first != cache.grow(&Growth::Tree(Tree { trunk: 2.0, ..tree(Oak) }), 0));

    let reloaded = GrowthCache::default();
    reloaded.adopt(&cache);
    assert!(Arc::ptr_eq(&first, &reloaded.grow(&oak, 0)));

    let nothing = Growth::Tree(Tree { grammar: Some(Grammar::default()), ..tree(Oak) });
    for seed in 0..600 {
        cache.grow(&nothing, seed);
    }
    let again = cache.grow(&oak, 0);
    assert!(first == again && !Arc::ptr_eq(&first, &again));
}
