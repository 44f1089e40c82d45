//! A parsed glTF file with its buffers.

use std::rc::Rc;

use gltf::json::buffer::View;
use gltf::json::{Index, Root};

use super::document;
use super::fault::{Fault, damaged, entry, too_many};
use super::store::Store;

const MAX_BUFFERS: usize = 4096;

pub(super) struct File {
    /// With forward slashes.
    pub name: String,
    pub root: Root,
    /// One that cannot be read is a fault only where a mesh needs it.
    buffers: Vec<Result<Rc<[u8]>, Fault>>,
}

impl File {
    pub fn read(name: &str, store: &mut Store) -> Result<Self, Fault> {
        let bytes = store.piece(name)?;
        let (mut root, binary) = document::parse(&bytes)?;
        if root.buffers.len() > MAX_BUFFERS {
            return Err(too_many("buffers", MAX_BUFFERS));
        }
        let binary = binary.map(Rc::<[u8]>::from);
        let buffers = root.buffers.iter_mut().map(|buffer| match buffer.uri.take().filter(|uri| !uri.is_empty()) {
            Some(uri) => store.part(name, &uri),
            None => binary.clone().ok_or_else(|| damaged("a buffer has no data")),
        });
        Ok(Self { name: name.to_owned(), buffers: buffers.collect(), root })
    }

    /// The bytes of a buffer view, as far as they are there, and its stride unless it is tightly packed.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Fault> {
        let view = entry(&self.root.buffer_views, index, "buffer view")?;
        entry(&self.root.buffers, view.buffer, "buffer")?;
        let buffer = self.buffers[view.buffer.value()].as_ref().map_err(Fault::clone)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0).min(buffer.len() as u64);
        let end = start.saturating_add(view.byte_length.0).min(buffer.len() as u64);
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0);
        Ok((&buffer[start as usize..end as usize], stride))
    }
}
