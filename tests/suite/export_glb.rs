//! A region as binary glTF. `.ci/gltf` gives such files to Khronos's validator and to three.js.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gltf::material::AlphaMode;
use gltf::{Gltf, Node};
use tileloom::export::{ExportError, GlbOptions, in_memory, write_glb};
use tileloom::glam::{Quat, Vec3};
use tileloom::{Region, Scene, WORLD_LIMIT, World, WorldError};

use crate::fixtures::{Folder, open};
use crate::support::{HEADER, compile, meadow, overworld, small, square};

const GENERATE: &str = "generate meadow --solver cpu";

/// Rocks that are grown and trees that are sprites, on flat ground.
fn garden(keys: &str) -> String {
    format!(
        "cell_pixels = 8\n{keys}\n\
        [[layers]]\nname = 'ground'\ntiles = [{{ name = 'grass', sprite = '#40c040' }}]\n\
        [[layers]]\nname = 'props'\nupright = true\nspacing = 1.2\njitter = {{ tint = 0.07, scale = 0.2, offset = 0.2 }}\n\
        tiles = [{{ name = 'none' }}, {{ name = 'tree', sprite = '#806040' }}, {{ name = 'rock', mesh = {{ rock = {{}}, variants = 2 }} }}]"
    )
}

/// The library that reads it also checks its indices and its required keys.
fn export(world: &mut World, region: Region) -> Gltf {
    let [(name, bytes)] = in_memory(world, region, "map.glb").unwrap().try_into().unwrap();
    assert_eq!(name, "map.glb");
    Gltf::from_slice(&bytes).unwrap()
}

fn group<'a>(file: &'a Gltf, name: &str) -> Vec<Node<'a>> {
    let root = file.default_scene().unwrap().nodes().next().unwrap();
    root.children().filter(|group| group.name() == Some(name)).flat_map(|group| group.children()).collect()
}

fn first_primitive<'a>(node: &Node<'a>) -> gltf::Primitive<'a> {
    node.mesh().unwrap().primitives().next().unwrap()
}

/// The corners of each of a node's triangles, in the file's space.
fn triangles(file: &Gltf, node: &Node) -> Vec<[Vec3; 3]> {
    let (translation, rotation, scale) = node.transform().decomposed();
    let place =
        |position| Quat::from_array(rotation) * (Vec3::from(position) * Vec3::from(scale)) + Vec3::from(translation);
    let mut corners = Vec::new();
    for primitive in node.mesh().unwrap().primitives() {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let positions = Vec::from_iter(reader.read_positions().unwrap().map(place));
        corners.extend(reader.read_indices().unwrap().into_u32().map(|index| positions[index as usize]));
    }
    corners.as_chunks().0.to_vec()
}

fn picture(file: &Gltf, node: &Node) -> image::RgbaImage {
    let texture = first_primitive(node).material().pbr_metallic_roughness().base_color_texture().unwrap().texture();
    let gltf::image::Source::View { view, .. } = texture.source().unwrap().source() else {
        panic!("it is not in the file")
    };
    image::load_from_memory(&file.blob.as_ref().unwrap()[view.offset()..][..view.length()]).unwrap().into_rgba8()
}

#[test]
fn each_instance_is_a_node_near_the_origin_in_the_packs_units_and_each_model_is_there_once() {
    let mut world = small(&compile(&garden("cell_size = 2"))).build().unwrap();
    let scene = Scene::new(&world).unwrap();
    for region in [square(0, 0, 24), square(i64::from(WORLD_LIMIT) - 24, -i64::from(WORLD_LIMIT), 24)] {
        let file = export(&mut world, region);
        let nodes = group(&file, "props");
        let instances = scene.of_map(&world.generate(region).unwrap()).instances;
        assert!(nodes.len() == instances.len() && nodes.len() > 40, "{}", nodes.len());
        for (node, instance) in nodes.iter().zip(&instances) {
            assert_eq!(node.name(), Some(world.rules().tile_name(instance.tile)));
            let model = &scene.models()[instance.model];
            let (mesh, written) = (model.levels().next().unwrap(), triangles(&file, node));
            assert_eq!(written.len(), mesh.triangle_count() * if model.is_billboard() { 2 } else { 1 });
            let first = &mesh.primitives[0];
            for (index, corner) in first.triangles[0].into_iter().zip(written[0]) {
                let own = Vec3::from(first.vertices[index as usize].position) * instance.scale;
                let expected = 2.0 * (Quat::from_rotation_y(instance.turn) * own + Vec3::from(instance.position));
                assert!(corner.distance(expected) < 1e-3, "{corner} is not {expected}");
            }
        }
        let shapes = BTreeSet::from_iter(nodes.iter().map(|node| first_primitive(node).indices().unwrap().index()));
        assert!(shapes.len() == 3 && (4..=3 * 6 + 1).contains(&file.meshes().len()), "{}", file.meshes().len());
    }
}

#[test]
fn the_land_covers_the_region_in_parts_that_meet_and_water_is_translucent() {
    let mut world = small(&overworld()).build().unwrap();
    let file = export(&mut world, Region::new(-70, -3, 140, 40).unwrap());
    let (land, water) = (group(&file, "land"), group(&file, "water"));
    assert_eq!((land.len(), land[0].name()), (8, Some("land -70,-3")));
    assert_eq!(land.iter().map(|part| picture(&file, part).dimensions()).max(), Some((64 * 16, 37 * 16)));

    let all = Vec::from_iter(land.iter().flat_map(|part| triangles(&file, part)));
    let area: f32 = all.iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    let corners = BTreeSet::from_iter(all.as_flattened().iter().map(|corner| (*corner * 256.0).as_ivec3().to_array()));
    assert_eq!((area, corners.len()), (140.0 * 40.0, 141 * 41));
    assert_eq!([corners.first().unwrap()[0], corners.last().unwrap()[0]], [0, 140 * 256]);

    let alpha_modes =
        |parts: &[Node]| Vec::from_iter(parts.iter().map(|own| first_primitive(own).material().alpha_mode()));
    assert_eq!(alpha_modes(&land), [AlphaMode::Opaque; 8]);
    assert!(!water.is_empty() && alpha_modes(&water).iter().all(|&mode| mode == AlphaMode::Blend));
}

#[test]
fn tints_are_kept_even_where_they_brighten() {
    let keys =
        "presets = [{ name = 'dawn', tint.props = [1.4, 1, 0.6] }]\nthemes = [{ name = 'dim', ambient = [1, 0.8, 1] }]";
    let mut world = small(&compile(&garden(keys))).build().unwrap();
    let file = export(&mut world, square(0, 0, 24));
    let instances = Scene::new(&world).unwrap().of_map(&world.generate(square(0, 0, 24)).unwrap()).instances;
    let trees = group(&file, "props").into_iter().zip(instances).filter(|(node, _)| node.name() == Some("tree"));
    let mut shades = BTreeSet::new();
    for (node, instance) in trees {
        let material = first_primitive(&node).material();
        let (factors, texel) = (material.pbr_metallic_roughness().base_color_factor(), picture(&file, &node)[(4, 4)]);
        assert!(factors.iter().all(|&factor| factor <= 1.0) && instance.tint[0] > 1.2 && instance.tint[1] < 0.9);
        for (channel, painted) in [128.0, 96.0, 64.0].into_iter().enumerate() {
            let shown = f32::from(texel[channel]) * factors[channel].powf(1.0 / 2.2);
            assert!((shown / painted - instance.tint[channel]).abs() < 0.1, "{shown} for {:?}", instance.tint);
        }
        shades.insert(material.index());
    }
    assert!(shades.len() > 1);
}

#[test]
fn names_stay_text_and_a_world_with_nothing_to_show_is_still_a_file() {
    let name = r#"a "b" \ <c> é"#;
    let rules = compile(&garden("").replace("'tree'", &format!("'{name}'")));
    let file = export(&mut small(&rules).build().unwrap(), square(0, 0, 16));
    assert!(group(&file, "props").iter().any(|node| node.name() == Some(name)));

    let rules = compile("layers = [{ name = 'l', tiles = [{ name = 'none' }] }]");
    assert_eq!(export(&mut small(&rules).build().unwrap(), square(0, 0, 1)).scenes().len(), 1);
}

#[test]
fn the_command_gives_the_librarys_bytes_each_time() {
    let folder = Folder::new();
    let [(_, bytes)] =
        in_memory(&mut small(&meadow()).build().unwrap(), square(-8, -8, 16), "a.glb").unwrap().try_into().unwrap();
    assert!(folder.succeeds(&format!("{GENERATE} --region -8,-8,16,16 -o a.GLB")).contains("wrote a.GLB"));
    assert!(folder.contents() == [("a.GLB".to_owned(), bytes)].into());

    folder.succeeds(&format!("{GENERATE} --region 0,0,16,16 --scale 3 --edge water -o b.glb"));
    let file = Gltf::open(folder.path("b.glb")).unwrap();
    assert_eq!(picture(&file, &group(&file, "land")[0]).dimensions(), (48, 48));
}

#[test]
fn what_is_too_large_or_means_nothing_is_refused() {
    let folder = Folder::new();
    for (arguments, why) in [
        ("--region 0,0,513,512", "262656 cells in 3D"),
        ("--region 0,0,1000000,1000000", "past the limit"),
        ("--region 0,0,5000,1", "cells along a side"),
        ("--region 0,0,512,512 --scale 64", "pixels of land"),
        ("--region 0,0,4,4 --scale 65", "1 to 64 pixels"),
        ("--region 0,0,4,4 --flat", "means nothing"),
        ("--region 0,0,4,4 --draw", "only JSON"),
        ("--region 0,0,4,4 --embed-tilesets", "need -o NAME.tmx"),
    ] {
        folder.refuses(&format!("{GENERATE} {arguments} -o map.glb"), why);
    }
    folder.refuses(&format!("{GENERATE} --region 0,0,4,4 -o missing/map.glb"), "cannot write");
}

#[test]
fn an_export_is_a_piece_for_a_pack_and_no_piece_is_replaced() {
    let folder = Folder::new();
    folder.write("pack.toml", format!("{HEADER}{}", garden("")));
    folder.succeeds("generate . --solver cpu --region 0,0,1,1 -o slab.glb");
    folder.write(
        "pack.toml",
        format!("{HEADER}layers = [{{ name = 'l', tiles = [{{ name = 'slab', mesh = 'slab.glb' }}] }}]"),
    );
    let file = export(&mut small(&open(folder.root())).build().unwrap(), square(0, 0, 3));
    assert_eq!(group(&file, "l").len(), 9);
    folder.refuses("generate . --solver cpu --region 0,0,4,4 -o slab.glb --force", "which the world is made from");
}

#[test]
fn progress_rises_to_one_and_an_interruption_leaves_the_old_file() {
    let (folder, stop) = (Folder::new(), Arc::new(AtomicBool::new(false)));
    let path = folder.write("map.glb", "mine");
    let mut world = small(&meadow()).interrupt(stop.clone()).build().unwrap();
    let mut shares = Vec::new();
    write_glb(&mut world, square(-2, -2, 4), &path, GlbOptions::default(), |share| shares.push(share)).unwrap();
    assert_eq!(shares, [0.25, 0.5, 0.75, 1.0]);

    let before = folder.contents();
    for after in [0.5, 1.0] {
        stop.store(false, Ordering::Relaxed);
        let interrupt = |share| stop.store(share >= after, Ordering::Relaxed);
        let outcome = write_glb(&mut world, square(-3, -3, 6), &path, GlbOptions::default(), interrupt);
        assert!(matches!(outcome, Err(ExportError::World(WorldError::Interrupted))), "{outcome:?}");
        assert!(folder.contents() == before);
    }
}
