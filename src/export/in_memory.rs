//! Exports a region in any format, for a host that has no disk.

use std::io;
use std::path::Path;

use super::{ExportError, Exporter, PngOptions};
use crate::{Region, World};

/// Past this, the files might not fit in a browser's memory.
const MAX_CELLS: u64 = 1 << 22;

/// Generates a region, and returns the name and the bytes of each file that an export to `name` has. It writes nothing.
///
/// `name` ends in `.json`, `.png`, `.tmx`, `.tmj`, `.csv` or, with the feature `mesh`, `.glb`. A map brings all its art,
/// and refers to no other tileset.
///
/// # Errors
///
/// [`ExportError::Limit`] for more than 2²² cells, and those of that format's writer in [`Exporter`].
pub fn in_memory(world: &mut World, region: Region, name: &str) -> Result<Vec<(String, Vec<u8>)>, ExportError> {
    super::error::at_most("cells in memory", u64::from(region.width()) * u64::from(region.height()), MAX_CELLS)?;
    let path = Path::new(name);
    Exporter::default().in_memory(|exporter| match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => exporter.write_json(world, region, path, drop),
        Some("png") => exporter.write_png(world, region, path, PngOptions::default(), drop),
        Some("tmx") => exporter.write_tmx(world, region, path, drop),
        Some("tmj") => exporter.write_tmj(world, region, path, drop),
        Some("csv") => exporter.write_csv(world, region, path, drop),
        #[cfg(feature = "mesh")]
        Some("glb") => exporter.write_glb(world, region, path, super::GlbOptions::default(), drop),
        _ => {
            let last = if cfg!(feature = "mesh") { ", .csv or .glb" } else { " or .csv" };
            let cause = io::Error::other(format!("its name must end in .json, .png, .tmx, .tmj{last}"));
            Err(ExportError::Write { path: path.to_owned(), cause })
        }
    })
}
