//! Loads a height map from an image file.

use std::path::Path;

use super::decode;
use crate::fields::{Heightmap, HeightmapError};
use crate::pack::images::find_loosely;
use crate::pack::source::read_limited;

impl Heightmap {
    /// From a PNG of 8 or 16 bits, a JPEG, a GIF, a BMP, a WebP or an Aseprite file, centred on the origin.
    /// It is turned as its EXIF orientation says. Colour counts as the mean of its channels.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HeightmapError> {
        Self::decode(path.as_ref(), true)
    }

    /// Like [`load`](Self::load), whatever its orientation.
    #[cfg(feature = "save")]
    pub(crate) fn load_as_stored(path: &Path) -> Result<Self, HeightmapError> {
        Self::decode(path, false)
    }

    fn decode(named: &Path, is_oriented: bool) -> Result<Self, HeightmapError> {
        let unreadable = |cause| HeightmapError::Read { path: named.to_owned(), cause };
        let path = find_loosely(named).map_err(|error| unreadable(error.to_string()))?;
        let bytes = read_limited(&path).map_err(|error| unreadable(error.to_string()))?;
        let mut image = decode::stored(&bytes).map_err(unreadable)?;
        if is_oriented {
            image.apply_orientation(decode::orientation(&bytes));
        }
        let grey = |&image::Rgba([r, g, b, a]): &image::Rgba<u16>| {
            [((u32::from(r) + u32::from(g) + u32::from(b)) / 3) as u16, a]
        };
        let mut heightmap = Self::with_opacity(image.width(), image.into_rgba16().pixels().map(grey).collect())?;
        heightmap.file = Some(path);
        Ok(heightmap)
    }
}
