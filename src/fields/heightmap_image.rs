//! Loads a height map from an image file.

use std::path::Path;

use super::{Heightmap, HeightmapError};
use crate::files::Files;
use crate::images;

impl Heightmap {
    /// From a PNG of 8 or 16 bits, a JPEG, a GIF, a BMP, a WebP or an Aseprite file, centred on the origin.
    /// It is turned as its EXIF orientation says. Colour counts as the mean of its channels.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HeightmapError> {
        Self::load_from(&Files::disk(), path)
    }

    /// Like [`load`](Self::load), from any [`Files`].
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, HeightmapError> {
        Self::decode(files, path.as_ref(), true)
    }

    /// Without `is_oriented`, its EXIF orientation is ignored.
    pub(crate) fn decode(files: &Files, named: &Path, is_oriented: bool) -> Result<Self, HeightmapError> {
        let unreadable = |cause| HeightmapError::Read { path: named.to_owned(), cause };
        let path = files.find_loosely(named).map_err(|error| unreadable(error.to_string()))?;
        let bytes = files.read(&path).map_err(|error| unreadable(error.to_string()))?;
        let mut image = images::stored(&bytes).map_err(unreadable)?;
        if is_oriented {
            image.apply_orientation(images::orientation(&bytes));
        }
        let grey = |&image::Rgba([r, g, b, a]): &image::Rgba<u16>| {
            [((u32::from(r) + u32::from(g) + u32::from(b)) / 3) as u16, a]
        };
        let heightmap = Self::with_opacity(image.width(), image.into_rgba16().pixels().map(grey).collect())?;
        Ok(Self { file: Some(path), is_on_disk: files.is_disk(), ..heightmap })
    }
}
