//! The built-in packs' meshes load, and fit the heights in their manifests.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use tileloom::{Cell, Instance, Pack, Scene, Scenery, World};

use crate::support::{small, square};

fn stood_up(pack: &str) -> (World, Scene, Scenery) {
    let mut world = small(&Pack::builtin(pack).unwrap().compile().unwrap()).build().unwrap();
    let scene = Scene::new(&world).unwrap_or_else(|error| panic!("{error}"));
    let scenery = scene.of_map(&world.generate(square(-16, -16, 32)).unwrap());
    (world, scene, scenery)
}

fn name<'a>(scene: &'a Scene, instance: &Instance) -> &'a str {
    scene.models()[instance.model].name()
}

/// Those of its finest level, from the origin of its scenery.
fn triangles(scene: &Scene, instance: &Instance) -> Vec<[Vec3; 3]> {
    let placed = Affine3A::from_rotation_translation(Quat::from_rotation_y(instance.turn), instance.position.into());
    let mut all = Vec::new();
    for primitive in &scene.models()[instance.model].levels().next().unwrap().primitives {
        let corner = |index: u32| placed.transform_point3(primitive.vertices[index as usize].position.into());
        all.extend(primitive.triangles.iter().map(|triangle| triangle.map(corner)));
    }
    all
}

/// The height at which a ray from the sky meets the triangles.
fn top(triangles: &[[Vec3; 3]], at: Vec2) -> Option<f32> {
    let hit = |&[a, b, c]: &[Vec3; 3]| {
        let weights = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to.xz() - at).perp_dot(from.xz() - at)));
        (weights.min_element() > 0.0).then(|| weights.dot(Vec3::new(a.y, b.y, c.y)) / weights.element_sum())
    };
    triangles.iter().filter_map(hit).reduce(f32::max)
}

#[test]
fn every_mesh_loads() {
    for pack in ["city", "hexworld", "ice_dungeon", "meadow"] {
        let (_, scene, scenery) = stood_up(pack);
        assert!(scenery.instances.iter().any(|instance| !scene.models()[instance.model].is_billboard()), "{pack}");
    }
}

#[test]
fn the_islands_pieces_meet_each_other_and_the_land() {
    let (mut world, scene, scenery) = stood_up("island");
    // Heights are exact only where chunks are readable.
    world.add_focus(Cell::new(0, 0), 24);
    world.settle().unwrap();
    let is_ground = |instance: &&Instance| {
        let name = name(&scene, instance);
        let kinds = ["surf", "sand", "bank", "grass", "cliff", "plateau", "crag", "summit"];
        kinds.iter().any(|kind| name.starts_with(kind)) && !name.contains("steps")
    };
    let ground = scenery.instances.iter().filter(is_ground);
    let pieces = Vec::from_iter(ground.map(|own| (own, Vec3::from(own.position).xz(), triangles(&scene, own))));
    let mut sides = 0;
    for (instance, middle, own) in &pieces {
        // The middles of two triangles that share a side are 0.577 apart.
        for (neighbour, beyond, other) in pieces.iter().filter(|(_, at, _)| (0.1..0.6).contains(&at.distance(*middle)))
        {
            let names = [instance, neighbour].map(|instance| name(&scene, instance));
            let along = |share: f32| middle.midpoint(*beyond) + (beyond - middle).normalize().perp() * (share - 0.5);
            for step in 0..10 {
                let heights = [own, other].map(|piece| top(piece, along(0.05 + 0.1 * step as f32)).unwrap());
                assert!((heights[0] - heights[1]).abs() < 0.03, "{names:?} lie at {heights:?}");
            }
            let end = along(0.005);
            let place = [scenery.origin[0] + f64::from(end.x), scenery.origin[2] + f64::from(end.y)];
            let surface = f64::from(top(own, end).unwrap()).max(scene.water(&world, place));
            assert!((surface - scene.height(&world, place)).abs() < 0.02, "{} is off the land", names[0]);
            sides += 1;
        }
    }
    assert!(sides > 1000, "{sides}");
}

#[test]
fn the_dungeons_torches_hang_on_its_walls() {
    let (_, scene, scenery) = stood_up("dungeon");
    let torches = scenery.instances.iter().filter(|instance| name(&scene, instance) == "torch");
    let corners = Vec::from_iter(torches.flat_map(|torch| triangles(&scene, torch)).flatten());
    assert!(!corners.is_empty() && corners.iter().all(|corner| (0.5..1.5).contains(&corner.y)));
}
