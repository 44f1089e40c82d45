//! Writes the triangles of a mesh once, and any number of glTF meshes that share them in other tints.

use std::collections::BTreeMap;
use std::io;

use glam::Vec3;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use super::document::Document;
use super::materials::{Materials, Surface, linear};
use crate::{Mesh, Primitive};

/// A primitive that is in the file, and has no material yet.
pub(super) struct Shape {
    attributes: BTreeMap<Checked<Semantic>, Index<json::Accessor>>,
    indices: Index<json::Accessor>,
    pub surface: Surface,
}

pub(super) struct Meshes {
    pub document: Document,
    materials: Materials,
    /// The file's units to a cell.
    cell_size: f32,
}

impl Meshes {
    pub fn new(cell_size: f32) -> Self {
        Self { document: Document::default(), materials: Materials::default(), cell_size }
    }

    /// Writes a mesh's primitives, with their sRGB colours multiplied by `brightening`.
    pub fn shapes(&mut self, mesh: &Mesh, brightening: Vec3) -> io::Result<Vec<Shape>> {
        mesh.primitives.iter().map(|primitive| self.shape(primitive, brightening)).collect()
    }

    /// `tint` has factors on sRGB, of up to 1. glTF has no mesh without primitives.
    pub fn mesh(&mut self, name: &str, shapes: &[Shape], tint: Vec3) -> Option<Index<json::Mesh>> {
        let primitives = Vec::from_iter(shapes.iter().map(|shape| json::mesh::Primitive {
            attributes: shape.attributes.clone(),
            indices: Some(shape.indices),
            material: Some(self.materials.material(&mut self.document, shape.surface, tint)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }));
        let name = Some(name.to_owned());
        let mesh = json::Mesh { name, primitives, weights: None, extensions: None, extras: Default::default() };
        (!shapes.is_empty()).then(|| self.document.root.push(mesh))
    }

    fn shape(&mut self, primitive: &Primitive, brightening: Vec3) -> io::Result<Shape> {
        let vertices = &primitive.vertices;
        let is_textured = primitive.material.texture.is_some();
        let mut attributes = vec![(Semantic::Positions, self.positions(primitive))];
        let normals = vertices.iter().flat_map(|vertex| Vec3::from(vertex.normal).normalize_or(Vec3::Y).to_array());
        attributes.push((Semantic::Normals, self.floats(normals, Type::Vec3)));
        if is_textured {
            attributes.push((Semantic::TexCoords(0), self.floats(vertices.iter().flat_map(|own| own.uv), Type::Vec2)));
        }
        if vertices.iter().any(|vertex| vertex.color != [u8::MAX; 3]) {
            // A texture has taken the brightening already.
            attributes
                .push((Semantic::Colors(0), self.colors(primitive, if is_textured { Vec3::ONE } else { brightening })));
        }
        let indices = self.indices(primitive);
        let surface = self.materials.surface(&mut self.document, primitive, brightening)?;
        let root = &mut self.document.root;
        let attributes = attributes.into_iter().map(|(semantic, data)| (Valid(semantic), root.push(data))).collect();
        Ok(Shape { attributes, indices: root.push(indices), surface })
    }

    fn floats(&mut self, numbers: impl Iterator<Item = f32>, shape: Type) -> json::Accessor {
        self.document.accessor(numbers.flat_map(f32::to_le_bytes), ComponentType::F32, shape)
    }

    fn positions(&mut self, primitive: &Primitive) -> json::Accessor {
        let cell_size = self.cell_size;
        let positions = primitive.vertices.iter().map(|vertex| Vec3::from(vertex.position) * cell_size);
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| positions.clone().reduce(pick));
        json::Accessor {
            min: min.map(|corner| corner.to_array().into()),
            max: max.map(|corner| corner.to_array().into()),
            ..self.floats(positions.flat_map(|position| position.to_array()), Type::Vec3)
        }
    }

    /// Eight bits of linear light would lose the dark shades.
    fn colors(&mut self, primitive: &Primitive, brightening: Vec3) -> json::Accessor {
        let colors = primitive.vertices.iter().map(|vertex| Vec3::from(vertex.color.map(f32::from)) / 255.0);
        let channels = colors.flat_map(|color| linear(color * brightening).extend(1.0).to_array());
        let bytes = channels.flat_map(|channel| ((channel * f32::from(u16::MAX)).round() as u16).to_le_bytes());
        json::Accessor { normalized: true, ..self.document.accessor(bytes, ComponentType::U16, Type::Vec4) }
    }

    fn indices(&mut self, primitive: &Primitive) -> json::Accessor {
        // The greatest `u16` is no index: it would restart a strip.
        let number = if primitive.vertices.len() <= u16::MAX.into() { ComponentType::U16 } else { ComponentType::U32 };
        let indices = primitive.triangles.as_flattened().iter();
        let bytes = indices.flat_map(|index| index.to_le_bytes().into_iter().take(number.size()));
        self.document.accessor(bytes, number, Type::Scalar)
    }
}
