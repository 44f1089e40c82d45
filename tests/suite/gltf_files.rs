//! Writes the glTF files that tests read.

use std::io::Cursor;

use serde_json::{Value, json};

/// A corner's position, and its linear colour.
pub type Corner = ([f32; 3], [f32; 3]);

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// One row of pixels.
pub fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap();
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

impl Gltf {
    /// One node with one primitive, which has only positions.
    pub fn new(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {} }] }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.attribute("POSITION", "VEC3", positions.as_flattened());
        gltf
    }

    /// It lies on the ground, and faces up.
    pub fn triangle() -> Self {
        Self::new(&[[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])
    }

    /// Each three corners are a triangle.
    pub fn colored(corners: &[Corner]) -> Self {
        let mut gltf = Self::new(&Vec::from_iter(corners.iter().map(|corner| corner.0)));
        gltf.attribute("COLOR_0", "VEC3", &Vec::from_iter(corners.iter().flat_map(|corner| corner.1)));
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component_type: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "type": kind, "componentType": component_type, "count": count }),
        )
    }

    pub fn attribute(&mut self, name: &str, kind: &str, values: &[f32]) {
        let width: usize = kind[3..].parse().unwrap();
        self.primitive()["attributes"][name] = self.accessor(kind, 5126, values.len() / width, &floats(values)).into();
    }

    pub fn indices(&mut self, indices: &[u8]) {
        self.primitive()["indices"] = self.accessor("SCALAR", 5121, indices.len(), indices).into();
    }

    pub fn material(&mut self, material: Value) {
        self.json["materials"] = json!([material]);
        self.primitive()["material"] = 0.into();
    }

    /// Gives a triangle the texture at a URI.
    pub fn textured(mut self, uri: &str) -> Self {
        self.attribute("TEXCOORD_0", "VEC2", &[0.25, 0.5, 0.25, 0.5, 0.25, 0.5]);
        self.material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["images"] = json!([{ "uri": uri }]);
        self
    }

    /// A `.gltf` whose buffer is at a URI.
    pub fn text(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        serde_json::to_vec(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let mut text = serde_json::to_vec(&json).unwrap();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}
