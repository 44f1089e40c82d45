//! Writes regions of a world, and packs, to files. Nothing here needs a GPU.
//!
//! An export replaces the file that it is given. Beside that, it replaces only files that an earlier
//! export to the same place wrote and that nobody has changed. It never replaces an input or a
//! read-only file, and it copies no image from outside the pack's folder. Symbolic links are followed.
//!
//! The functions here keep those rules. An [`Exporter`] can relax them, and tells what it wrote.

mod catalog;
mod csv;
mod error;
mod json;
mod output;
mod pack;
mod png;
mod preflight;
mod receipt;
mod sheet;
mod sources;
mod spool;
mod tiled;
mod xml;

use std::path::{Path, PathBuf};

pub use error::ExportError;
pub use pack::write_starter_pack;

pub use self::png::PngOptions;
use crate::{Pack, Region, Rules, TileId, World};

/// Writes exports, with leave to do what the [default rules](self) refuse.
///
/// ```
/// use tileloom::export::Exporter;
/// use tileloom::{Pack, Region, World};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("map.csv");
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).build()?;
/// let report = Exporter::default().force(true).write_csv(&mut world, Region::new(0, 0, 8, 8)?, &path, |_| ())?;
/// assert_eq!(report.written.len(), world.rules().layers().len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Exporter {
    force: bool,
    readable: Vec<PathBuf>,
}

impl Exporter {
    /// With `true`, an export may replace files that are not its own. Inputs and read-only files are still spared.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Lets exports copy a pack's images from this folder, and from those within it. Call it for each.
    pub fn allow_read(mut self, folder: impl Into<PathBuf>) -> Self {
        self.readable.push(folder.into());
        self
    }
}

/// What an export has done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The files that it wrote, but for the receipt.
    pub written: Vec<PathBuf>,
    /// The hidden file by which the next export to the same place knows the others. An export of one file has none.
    pub receipt: Option<PathBuf>,
    /// The images that it copied from Tiled's files, which may lie anywhere.
    pub copied: Vec<PathBuf>,
}

/// [`Exporter::write_json`] by the default rules.
pub fn write_json(
    world: &mut World,
    region: Region,
    path: &Path,
    progress: impl FnMut(f64),
) -> Result<(), ExportError> {
    Exporter::default().write_json(world, region, path, progress).map(drop)
}

/// [`Exporter::write_tmx`] by the default rules.
pub fn write_tmx(world: &mut World, region: Region, path: &Path, progress: impl FnMut(f64)) -> Result<(), ExportError> {
    Exporter::default().write_tmx(world, region, path, progress).map(drop)
}

/// [`Exporter::write_tmj`] by the default rules.
pub fn write_tmj(world: &mut World, region: Region, path: &Path, progress: impl FnMut(f64)) -> Result<(), ExportError> {
    Exporter::default().write_tmj(world, region, path, progress).map(drop)
}

/// [`Exporter::write_csv`] by the default rules. Returns the file of each layer.
pub fn write_csv(
    world: &mut World,
    region: Region,
    path: &Path,
    progress: impl FnMut(f64),
) -> Result<Vec<PathBuf>, ExportError> {
    Ok(Exporter::default().write_csv(world, region, path, progress)?.written)
}

/// [`Exporter::write_png`] by the default rules.
pub fn write_png(
    world: &mut World,
    region: Region,
    path: &Path,
    options: PngOptions,
    progress: impl FnMut(f64),
) -> Result<(), ExportError> {
    Exporter::default().write_png(world, region, path, options, progress).map(drop)
}

/// Writes opaque RGBA pixels, row by row, as a PNG of this size. It knows of no world, so it cannot
/// spare one's inputs or check its images: [`Exporter::write_screenshot`] does.
pub fn write_image(path: &Path, size: [u32; 2], rgba: &[u8]) -> Result<(), ExportError> {
    self::png::write_opaque(output::Output::new(&Exporter::default(), Vec::new(), path), size, rgba).map(drop)
}

/// [`Exporter::write_rules`] by the default rules.
pub fn write_rules(rules: &Rules, path: &Path) -> Result<(), ExportError> {
    json::write_links(output::Output::new(&Exporter::default(), sources::of_pack(rules), path), rules).map(drop)
}

/// [`Exporter::write_contact_sheet`] by the default rules.
pub fn write_contact_sheet(world: &World, groups: &[Vec<TileId>], path: &Path) -> Result<(), ExportError> {
    Exporter::default().write_contact_sheet(world, groups, path).map(drop)
}

/// [`Exporter::write_pack`] by the default rules.
pub fn write_pack(pack: &Pack, folder: &Path) -> Result<(), ExportError> {
    Exporter::default().write_pack(pack, folder).map(drop)
}

/// The first of `tileloom-1.png`, `tileloom-2.png` and so on that does not exist in `folder`.
#[doc(hidden)]
pub fn unused_picture_path(folder: &Path) -> PathBuf {
    crate::staging::unused_path(folder, "png")
}
