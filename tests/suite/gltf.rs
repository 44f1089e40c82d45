//! Reading glTF pieces, drawing them from above, and carrying them along with a pack.

use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};
use tileloom::export::{self, Exporter};
use tileloom::{Files, Mesh, Pack, PackError, Scene, World};

use crate::gltf_files::{Gltf, floats, png};
use crate::support::{HEADER, small, square};

const RED: [u8; 4] = [255, 0, 0, 255];

fn manifest(mesh: &str) -> String {
    format!("{HEADER}[[layers]]\nname = 'ground'\ntiles = [{{ name = 'thing', mesh = {mesh} }}]\n")
}

fn world_of(pack: &Pack) -> World {
    small(&pack.compile().unwrap()).build().unwrap()
}

fn finest(pack: &Pack) -> Result<Mesh, PackError> {
    Ok(Scene::new(&world_of(pack))?.models()[0].levels().next().unwrap().clone())
}

/// A pack in the folder `pack`, whose only tile has a mesh.
fn pack_with(mesh: &str, files: &[(&str, Vec<u8>)]) -> Pack {
    let files = files.iter().map(|(name, bytes)| (format!("pack/{name}"), bytes.clone()));
    let files = Files::in_memory(files.chain([("pack/pack.toml".to_owned(), manifest(mesh).into())]));
    Pack::open_from(&files, "pack").unwrap()
}

fn read_bytes(bytes: Vec<u8>) -> Result<Mesh, String> {
    let pack = pack_with("'piece.glb'", &[("piece.glb", bytes), ("red.png", png(&[[255, 0, 0, 0], RED]))]);
    finest(&pack).map_err(|error| error.to_string())
}

fn read(gltf: &Gltf) -> Mesh {
    read_bytes(gltf.glb()).unwrap()
}

fn triangles(mesh: &Mesh) -> Vec<[[f32; 3]; 3]> {
    let all = mesh.primitives.iter().flat_map(|own| own.triangles.iter().map(move |triangle| (own, triangle)));
    all.map(|(own, triangle)| triangle.map(|index| own.vertices[index as usize].position)).collect()
}

fn faces_up([a, b, c]: [[f32; 3]; 3]) -> bool {
    (b[2] - a[2]) * (c[0] - a[0]) > (b[0] - a[0]) * (c[2] - a[2])
}

/// A triangle, with the value at a JSON pointer replaced or added.
fn changed(pointer: &str, value: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    gltf.json.pointer_mut(parent).unwrap()[key] = value;
    gltf
}

fn write(folder: &Path, files: &[(&str, Vec<u8>)]) {
    for (name, bytes) in files {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), bytes).unwrap();
    }
}

#[test]
fn a_buffer_may_be_anywhere_in_the_pack_and_be_spelt_any_way() {
    let gltf = Gltf::triangle();
    let data =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&gltf.buffer));
    for uri in [
        &data,
        "my%20data.bin",
        "my data.bin",
        "MY DATA.BIN",
        "..\\shared\\data.bin",
        "./../shared/data.bin",
        "100%25.bin",
    ] {
        let buffers = ["art/my data.bin", "shared/data.bin", "art/100%25.bin"].map(|name| (name, gltf.buffer.clone()));
        let pack = pack_with("'art/piece.gltf'", &[&buffers[..], &[("art/piece.gltf", gltf.text(uri))]].concat());
        assert_eq!(finest(&pack).unwrap(), read(&gltf), "{uri}");
    }
}

#[test]
fn nodes_are_nested_mirrored_and_named() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([
        { "children": [1, 2], "scale": [2, 2, 2], "translation": [0, 1, 0] },
        { "name": "mirrored", "mesh": 0, "scale": [-1, 1, 1], "translation": [3, 0, 0] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1] },
    ]);
    let mesh = read(&gltf);
    assert_eq!(mesh.bounds(), [[0.0, 1.0, 0.0], [6.0, 1.0, 4.0]]);
    assert!(triangles(&mesh).into_iter().all(faces_up));
    assert!(mesh.primitives[0].vertices.iter().all(|vertex| vertex.normal == [0.0, 1.0, 0.0]));

    let node = |name: &str| finest(&pack_with(&format!("'a#1.glb#{name}'"), &[("a#1.glb", gltf.glb())]));
    assert_eq!(node("mirrored").unwrap().bounds(), [[-2.0, 0.0, 0.0], [0.0, 0.0, 2.0]]);
    assert!(node("mirror").unwrap_err().to_string().contains("it has no node `mirror` (it has mirrored)"));
}

#[test]
fn strips_and_fans_keep_their_fronts() {
    for (mode, indices) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut gltf = Gltf::new(&[[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
        gltf.indices(&indices);
        gltf.primitive()["mode"] = mode.into();
        assert_eq!(Vec::from_iter(triangles(&read(&gltf)).into_iter().map(faces_up)), [true; 2]);
    }
}

#[test]
fn accessors_may_be_quantised_interleaved_and_sparse() {
    let mut gltf = Gltf::triangle();
    let padded = [0, 0, 0, 9, 0, 0, 127, 9, 127, 0, 0, 9];
    let accessor = gltf.accessor("VEC3", 5120, 3, &padded);
    gltf.json["bufferViews"][1]["byteStride"] = 4.into();
    gltf.json["accessors"][accessor]["normalized"] = true.into();
    gltf.primitive()["attributes"]["POSITION"] = accessor.into();
    assert_eq!(read(&gltf), read(&Gltf::triangle()));

    let mut gltf = Gltf::triangle();
    let [indices, values] = [gltf.view(&[1, 2]), gltf.view(&floats(&[0.0, 0.0, 2.0, 3.0, 0.0, 0.0]))];
    gltf.json["accessors"][0] = json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": {
        "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values },
    }});
    assert_eq!(read(&gltf).bounds(), [[0.0; 3], [3.0, 0.0, 2.0]]);
}

#[test]
fn colours_multiply_in_linear_light() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("COLOR_0", "VEC4", &[0.5, 1.0, 0.002, 1.0].repeat(3));
    gltf.material(json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 1, 1] } }));
    assert_eq!(read(&gltf).primitives[0].vertices[0].color, [137, 188, 7]);
}

#[test]
fn textures_are_transformed_wrapped_and_cut_out_as_their_material_says() {
    let look = |change: &dyn Fn(&mut Gltf)| {
        let mut gltf = Gltf::triangle().textured("red.png");
        gltf.attribute("TEXCOORD_1", "VEC2", &[1.5, 0.0].repeat(3));
        change(&mut gltf);
        let primitive = read(&gltf).primitives.remove(0);
        let alphas = Vec::from_iter(primitive.material.texture.unwrap().rgba.chunks(4).map(|texel| texel[3]));
        (primitive.vertices[0].uv.map(|along| (along * 100.0).round() / 100.0), alphas)
    };
    let placed =
        |gltf: &mut Gltf, info: Value| gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = info;
    assert_eq!(look(&|_| {}), ([0.25, 0.5], vec![255, 255]));
    assert_eq!(look(&|gltf| gltf.json["materials"][0]["alphaMode"] = "MASK".into()).1, [0, 255]);
    let transform =
        json!({ "offset": [1, 2], "scale": [2, 1], "rotation": std::f64::consts::FRAC_PI_2, "texCoord": 1 });
    let info = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    assert_eq!(look(&|gltf| placed(gltf, info.clone())).0, [1.0, -1.0]);
    for (wrap, expected) in [(10497, (1.5, 2)), (33071, (0.75, 2)), (33648, (0.75, 4))] {
        let (uv, alphas) = look(&|gltf| {
            placed(gltf, json!({ "index": 0, "texCoord": 1 }));
            gltf.json["textures"][0]["sampler"] = 0.into();
            gltf.json["samplers"] = json!([{ "wrapS": wrap }]);
        });
        assert_eq!((uv[0], alphas.len()), expected);
    }
}

#[test]
fn emission_glows_but_an_unlit_export_does_not() {
    let glows = |material: Value, lit_triangles: usize| {
        let mut gltf = Gltf::triangle();
        gltf.material(material);
        let lit = json!({ "attributes": { "POSITION": 0 } });
        gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().extend(vec![lit; lit_triangles]);
        read(&gltf).primitives.iter().any(|primitive| primitive.material.glows)
    };
    let unlit = json!({ "extensions": { "KHR_materials_unlit": {} } });
    assert!(
        glows(json!({ "emissiveFactor": [1, 0.5, 0] }), 0) && !glows(json!({ "emissiveFactor": [0.1, 0.1, 0.1] }), 0)
    );
    assert!(glows(unlit.clone(), 2) && !glows(unlit, 0));
}

#[test]
fn missing_normals_are_smooth_over_a_gentle_edge_and_split_at_a_hard_one() {
    for (drop, vertices) in [(0.1, 4), (2.0, 6)] {
        let [near, far] = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
        let roof = Gltf::new(&[near, far, [1.0, -drop, 0.0], far, near, [-1.0, -drop, 0.0]]);
        assert_eq!(read(&roof).primitives[0].vertices.len(), vertices);
    }
}

#[test]
fn faults_that_viewers_forgive_are_forgiven() {
    let changes = [
        ("/scenes/0/nodes", json!([])),
        ("/scene", json!(7)),
        ("/asset", Value::Null),
        ("/animations", json!([{ "channels": 3 }])),
        ("/extensionsRequired", json!(["VENDOR_unknown"])),
        ("/meshes/0/primitives/0/indices", json!(-1)),
        ("/meshes/0/primitives/0/material", json!(4)),
        ("/nodes/0/extras", json!("text")),
        ("/nodes/0/rotation", json!([0, 0, 0, 0])),
        ("/accessors/0/count", json!(3.0)),
        ("/bufferViews/0/byteStride", json!(0)),
        ("/bufferViews/0/byteLength", json!(999)),
    ];
    let whole = read(&Gltf::triangle());
    for (pointer, value) in changes {
        assert_eq!(read_bytes(changed(pointer, value).glb()).as_ref(), Ok(&whole), "{pointer}");
    }
    let mut wrong_length = Gltf::triangle().glb();
    wrong_length[8..12].fill(0);
    assert_eq!(read_bytes(wrong_length), Ok(whole));
}

#[test]
fn a_damaged_or_oversized_file_gets_a_clear_error() {
    let doubling = (1..40).map(|next| json!({ "children": [next, next] })).chain([json!({})]);
    let mut past_the_end = Gltf::triangle();
    past_the_end.indices(&[0, 1, 3]);
    let endless = json!([{ "type": "VEC3", "componentType": 5126, "count": 4_000_000_000_u64 }]);
    let mut ktx = Gltf::triangle().textured("data:image/ktx2,%ABKTX%2020");
    let cases = [
        (changed("/accessors/0/count", json!(u64::MAX)), "accessor 0 runs past the end of its data"),
        (changed("/accessors/0/type", json!("SCALAR")), "accessor 0 has the wrong type"),
        (changed("/bufferViews/0/byteStride", json!(4)), "the elements of accessor 0 overlap"),
        (changed("/bufferViews/0/buffer", json!(2)), "it has no buffer 2"),
        (changed("/nodes/0/mesh", json!(5)), "it has no mesh 5"),
        (changed("/nodes/0/children", json!([0])), "a node contains itself"),
        (changed("/nodes", doubling.collect()), "past the limit of 65536 nodes"),
        (changed("/accessors", endless), "past the limit of 65536 triangles"),
        (changed("/nodes/0/scale", json!([1e30, 1, 1])), "lies more than 1000000 units away"),
        (changed("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "Draco"),
        (changed("/extensionsRequired", json!(["EXT_meshopt_compression"])), "export it without compression"),
        (changed("/asset/version", json!("1.0")), "it is glTF 1"),
        (Gltf::new(&[[f32::NAN; 3]; 3]), "a position is no number"),
        (Gltf::triangle().textured("gone.png"), "cannot read its file `gone.png`"),
        (past_the_end, "a triangle has no vertex 3"),
        (ktx.clone(), "KTX2"),
    ];
    ktx.json["images"][0]["uri"] = "data:,P".into();
    let others = [
        (ktx.glb(), "a texture cannot be used"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "git lfs pull"),
        (Vec::new(), "it is no glTF file"),
        (Gltf::triangle().glb()[..40].to_vec(), "it is cut short"),
        (format!("{{\"a\":[{}0]}}", "0,".repeat(1 << 20)).into(), "past the limit of 1048576 JSON values"),
    ];
    for (bytes, expected) in cases.map(|(gltf, expected)| (gltf.glb(), expected)).into_iter().chain(others) {
        let error = read_bytes(bytes).unwrap_err();
        assert!(error.contains("cannot use the mesh `piece.glb`") && error.contains(expected), "{error}");
    }
}

#[test]
fn no_changed_digit_makes_it_panic() {
    let mut gltf = Gltf::triangle().textured("red.png");
    gltf.indices(&[0, 1, 2]);
    let whole = gltf.glb();
    let digits = (0..whole.len()).filter(|&at| whole[at].is_ascii_digit());
    let outcomes = Vec::from_iter(digits.map(|at| read_bytes([&whole[..at], b"7", &whole[at + 1..]].concat()).is_ok()));
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn a_piece_reads_nothing_outside_its_pack() {
    let root = tempfile::tempdir().unwrap();
    let gltf = Gltf::triangle();
    write(root.path(), &[("secret.bin", gltf.buffer.clone()), ("pack/pack.toml", manifest("'art/piece.gltf'").into())]);
    let refusal = |uri: &str| {
        write(root.path(), &[("pack/art/piece.gltf", gltf.text(uri))]);
        finest(&Pack::open(root.path().join("pack")).unwrap()).unwrap_err().to_string()
    };
    let absolute = root.path().join("secret.bin").display().to_string();
    for uri in
        ["../../secret.bin", "..%2F..%2Fsecret.bin", "..\\..\\secret.bin", &absolute, &format!("file://{absolute}")]
    {
        assert!(refusal(uri).contains("lies outside its kit or pack"), "{uri}");
    }
    #[cfg(unix)]
    for (link, target, uri) in [("link.bin", "../../secret.bin", "link.bin"), ("up", "../..", "up/secret.bin")] {
        std::os::unix::fs::symlink(target, root.path().join("pack/art").join(link)).unwrap();
        assert!(refusal(uri).contains("a link leads from it to a place outside"), "{uri}");
    }
}

#[test]
fn a_tile_without_a_sprite_shows_its_mesh_from_above() {
    let [red, blue] = [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let [north_west, north_east, south_west, south_east] =
        [[-0.5, 0.0, -0.5], [0.5, 0.0, -0.5], [-0.5, 0.0, 0.5], [0.5, 0.0, 0.5]];
    let halves = [
        (north_west, red),
        (south_west, red),
        (north_east, red),
        (north_east, blue),
        (south_west, blue),
        (south_east, blue),
    ];
    let picture = |mesh: &str| {
        let mut world = world_of(&pack_with(mesh, &[("piece.glb", Gltf::colored(&halves).glb())]));
        let files = export::in_memory(&mut world, square(0, 0, 1), "cell.png").unwrap();
        image::load_from_memory(&files[0].1).unwrap().into_rgba8()
    };
    let ground = picture("{ file = 'piece.glb', fills = true }");
    let last = ground.width() - 1;
    assert!(ground.pixels().all(|pixel| pixel[3] == 255));
    assert_eq!([ground[(0, 0)].0, ground[(last, last)].0], [RED, [0, 0, 255, 255]]);
    assert_eq!(picture("{ file = 'piece.glb', fills = true, turn = 90 }")[(last, 0)].0, RED);
    let small = picture("{ file = 'piece.glb', scale = 0.5 }");
    assert!(small[(last / 3, last / 3)].0 == RED && small[(0, 0)].0 != RED);
}

#[test]
fn meshes_travel_in_bundles_and_copies_and_no_export_replaces_them() {
    let root = tempfile::tempdir().unwrap();
    let gltf = Gltf::triangle().textured("../textures/Red.png");
    let manifest = manifest("{ file = 'art/fine.gltf', lod = 'art/coarse.glb' }, sprite = '#808080'");
    let files = [
        ("pack.toml", manifest.into()),
        ("art/fine.gltf", gltf.text("fine.bin")),
        ("art/fine.bin", gltf.buffer.clone()),
        ("art/coarse.glb", gltf.glb()),
        ("textures/red.png", png(&[RED])),
    ];
    write(&root.path().join("pack"), &files);
    let open = || Pack::open(root.path().join("pack")).unwrap();
    let mesh = finest(&open()).unwrap();

    let bundle = export::bundle(&open().compile().unwrap()).unwrap();
    assert_eq!(bundle, export::bundle(&open().compile().unwrap()).unwrap());
    assert_eq!(finest(&Pack::from_bundle(bundle).unwrap()).unwrap(), mesh);
    export::write_pack(&open(), &root.path().join("copy")).unwrap();
    assert_eq!(finest(&Pack::open(root.path().join("copy")).unwrap()).unwrap(), mesh);

    let texture = root.path().join("pack/textures/red.png");
    assert!(Exporter::default().force(true).check_destination(&world_of(&open()), &texture).is_err());
    std::fs::write(root.path().join("pack/art/coarse.glb"), "").unwrap();
    assert!(tileloom::check::art(&world_of(&open())).unwrap_err().to_string().contains("`art/coarse.glb`"));
}
