//! Holds a glTF file as it grows: its JSON, and the one buffer that has its vertices and pictures.

use std::io::{self, Write};

use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use crate::export::error::{Interruption, at_most};

/// The file's length is a `u32`, and this leaves room for its headers and padding.
const MAX_BYTES: u64 = u32::MAX as u64 - 64;

#[derive(Default)]
pub(super) struct Document {
    pub root: json::Root,
    buffer: Vec<u8>,
}

impl Document {
    /// Appends bytes to the buffer.
    pub fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let start = self.buffer.len().next_multiple_of(4);
        self.buffer.resize(start, 0);
        self.buffer.extend_from_slice(bytes);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: Default::default(),
        })
    }

    /// Appends the little-endian numbers of an attribute or, if they are scalars, of a primitive's indices.
    pub fn accessor(&mut self, bytes: impl Iterator<Item = u8>, number: ComponentType, shape: Type) -> json::Accessor {
        let bytes = Vec::from_iter(bytes);
        let target = if shape == Type::Scalar { Target::ElementArrayBuffer } else { Target::ArrayBuffer };
        json::Accessor {
            buffer_view: Some(self.view(&bytes, Some(target))),
            byte_offset: None,
            count: (bytes.len() / number.size() / shape.multiplicity()).into(),
            component_type: Valid(GenericComponentType(number)),
            type_: Valid(shape),
            min: None,
            max: None,
            name: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    pub fn write(mut self, file: &mut dyn Write) -> Result<(), Interruption> {
        // glTF allows no empty buffer.
        let has_buffer = !self.buffer.is_empty();
        if has_buffer {
            let byte_length = self.buffer.len().into();
            self.root.push(json::Buffer {
                byte_length,
                name: None,
                uri: None,
                extensions: None,
                extras: Default::default(),
            });
        }
        let json = self.root.to_vec()?;
        at_most("bytes", json.len() as u64 + self.buffer.len() as u64, MAX_BYTES).map_err(Interruption::by)?;
        // The writer works out the length.
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let glb = gltf::Glb { header, json: json.into(), bin: has_buffer.then(|| self.buffer.into()) };
        match glb.to_writer(file) {
            Err(gltf::Error::Io(cause)) => Err(cause.into()),
            other => Ok(other.map_err(io::Error::other)?),
        }
    }
}
