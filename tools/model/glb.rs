//! Writes meshes as the named nodes of one small `.glb` file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use glam::{IVec3, Vec3};
use serde_json::{Value, json};

use crate::mesh::{Face, Finish, Mesh};

/// Positions are rounded to this many steps in a cell, so that more vertices are shared.
const STEPS: f32 = 1024.0;

// glTF's numbers for the types of components, and for the uses of buffers.
const BYTE: u32 = 5121;
const SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
pub struct Glb {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    bytes: Vec<u8>,
    /// The accessor of each array, which is stored once however many nodes use it.
    stored: HashMap<(u32, Vec<u8>), usize>,
}

impl Glb {
    /// A pack calls it `FILE.glb#name`.
    pub fn add(&mut self, name: &str, mesh: &Mesh) {
        self.add_parts(name, &[mesh]);
    }

    /// One node of several meshes. A part that another node has too takes no more room.
    pub fn add_parts(&mut self, name: &str, parts: &[&Mesh]) {
        let mut primitives = Vec::new();
        for part in parts {
            for finish in part.faces.iter().map(|face| face.finish).collect::<BTreeSet<_>>() {
                primitives.push(self.primitive(part.faces.iter().filter(|face| face.finish == finish), finish));
            }
        }
        self.nodes.push(json!({ "name": name, "mesh": self.meshes.len() }));
        self.meshes.push(json!({ "primitives": primitives }));
    }

    /// Without normals, glTF shades each triangle flat.
    fn primitive<'a>(&mut self, faces: impl Iterator<Item = &'a Face>, finish: Finish) -> Value {
        let mut vertices: Vec<(IVec3, [u8; 4])> = Vec::new();
        let mut indices = Vec::new();
        let mut normals: BTreeMap<[i32; 3], Vec3> = BTreeMap::new();
        for triangle in faces.flat_map(Face::triangles) {
            let corners = triangle.map(|corner| ((corner.at * STEPS).round().as_ivec3(), corner.colour.linear_bytes()));
            let [a, b, c] = corners.map(|(at, _)| at.as_vec3());
            let normal = (b - a).cross(c - a);
            for corner in corners.into_iter().filter(|_| normal != Vec3::ZERO) {
                *normals.entry(corner.0.into()).or_default() += normal;
                let index = u16::try_from(place_in(&mut vertices, corner)).expect("a model has few vertices");
                indices.extend(index.to_le_bytes());
            }
        }

        let positions: Vec<Vec3> = vertices.iter().map(|(at, _)| at.as_vec3() / STEPS).collect();
        let colours = vertices.iter().flat_map(|(_, colour)| *colour).collect();
        let colour = json!({ "componentType": BYTE, "normalized": true, "type": "VEC4", "count": vertices.len() });
        let mut attributes =
            json!({ "POSITION": self.vectors(&positions), "COLOR_0": self.store(colours, VERTICES, colour) });
        if finish.is_level {
            attributes["NORMAL"] = self.vectors(&vec![Vec3::Y; vertices.len()]).into();
        } else if finish.is_smooth {
            let normals: Vec<_> =
                vertices.iter().map(|(at, _)| normals[&at.to_array()].normalize_or(Vec3::Y)).collect();
            attributes["NORMAL"] = self.vectors(&normals).into();
        }
        let index = json!({ "componentType": SHORT, "type": "SCALAR", "count": indices.len() / 2 });
        let mut material =
            json!({ "pbrMetallicRoughness": { "metallicFactor": 0 }, "doubleSided": finish.is_two_sided });
        if finish.glows {
            material["extensions"] = json!({ "KHR_materials_unlit": {} });
        }
        let material = place_in(&mut self.materials, material);
        json!({ "attributes": attributes, "indices": self.store(indices, INDICES, index), "material": material })
    }

    fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        let [min, max] = [Vec3::min, Vec3::max].map(|end| vectors.iter().copied().reduce(end).map(|v| v.to_array()));
        let accessor =
            json!({ "componentType": FLOAT, "type": "VEC3", "count": vectors.len(), "min": min, "max": max });
        self.store(vectors.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect(), VERTICES, accessor)
    }

    fn store(&mut self, bytes: Vec<u8>, target: u32, mut accessor: Value) -> usize {
        *self.stored.entry((target, bytes)).or_insert_with_key(|(_, bytes)| {
            accessor["bufferView"] = self.views.len().into();
            let (start, length) = (self.bytes.len(), bytes.len());
            self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "target": target }));
            self.bytes.extend(bytes);
            self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
            self.accessors.push(accessor);
            self.accessors.len() - 1
        })
    }

    pub fn write(self, path: impl AsRef<Path>) -> std::io::Result<()> {
        let mut root = json!({
            "asset": { "version": "2.0", "generator": "tileloom's tools/model" },
            "scene": 0,
            "scenes": [{ "nodes": (0..self.nodes.len()).collect::<Vec<_>>() }],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": self.materials,
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{ "byteLength": self.bytes.len() }],
        });
        if self.materials.iter().any(|material| material.get("extensions").is_some()) {
            root["extensionsUsed"] = json!(["KHR_materials_unlit"]);
        }
        // Whether serde_json keeps the order of keys depends on the features of other crates.
        root.sort_all_objects();
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.bytes.len()), word(text.len()), *b"JSON"];
        let file = [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat();
        std::fs::create_dir_all(path.as_ref().parent().unwrap_or(Path::new(".")))?;
        std::fs::write(path, file)
    }
}

/// Where `item` is in `list`, to which it is added if it is new.
fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
