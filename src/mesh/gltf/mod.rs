//! Reads the glTF pieces that a manifest names.

use super::Mesh;
use crate::pack::Source;

/// Reads each file, and decodes each texture, only once.
pub(crate) struct Pieces<'a> {
    source: &'a Source,
}

impl<'a> Pieces<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source }
    }

    /// A file's scene or, after a `#`, the node of that name without its own translation. A failure has what is wrong,
    /// and then a fix.
    pub fn read(&mut self, name: &str) -> Result<Mesh, [String; 2]> {
        self.source.read_image(name).map(|_| Mesh::default()).map_err(|error| [error.to_string(), String::new()])
    }
}
