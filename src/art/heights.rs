//! An image file in, a height map out.

use std::path::Path;

use crate::fields::{Heightmap, HeightmapError};
use crate::pack::source::read_limited;

impl Heightmap {
    /// From a PNG of 8 or 16 bits, a JPEG, a GIF or a BMP, centred on the origin. Colour counts as the mean of its channels.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HeightmapError> {
        let path = path.as_ref().to_owned();
        let image =
            read_limited(&path).map_err(|error| error.to_string()).and_then(|bytes| super::decode::stored(&bytes));
        let image = image.map_err(|cause| HeightmapError::Read { path: path.clone(), cause })?.into_rgba16();
        let grey = |&image::Rgba([r, g, b, a]): &image::Rgba<u16>| {
            [((u32::from(r) + u32::from(g) + u32::from(b)) / 3) as u16, a]
        };
        let mut heightmap = Self::with_opacity(image.width(), image.pixels().map(grey).collect())?;
        heightmap.file = Some(path);
        Ok(heightmap)
    }
}
