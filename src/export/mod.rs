//! Writes regions of a world, and packs, to files. Nothing here needs a GPU.
//!
//! An export replaces the file that it is given. Beside that, it replaces only files that an earlier
//! export to the same place wrote and that nobody has changed. It never replaces an input or a
//! read-only file, and it copies no image from outside the pack's folder. Symbolic links are followed.
//!
//! The functions here keep those rules. An [`Exporter`] can relax them, and tells what it wrote.
//!
//! # Errors
//!
//! Files are written under temporary names and moved into place at the end, so an export that fails before that leaves
//! the old ones whole. Any export of a region, a picture or rules may fail with:
//!
//! - [`ExportError::Write`], if a file is read-only or the file system refuses;
//! - [`ExportError::WouldReplace`], if it would replace a file that the world is made from;
//! - [`ExportError::InTheWay`] or [`ExportError::OtherExport`], if it would replace a file that is not its own;
//! - [`ExportError::World`], if its region cannot be generated or the world is interrupted.
//!
//! One with art may also fail with [`ExportError::OutsideImage`], if it would hold an image from outside the pack's
//! folder, and with [`ExportError::Pack`], if it has to load the art and cannot.

mod atlas;
#[cfg(feature = "bundle")]
mod bundle;
mod catalog;
mod csv;
mod error;
#[cfg(feature = "mesh")]
mod glb;
mod in_memory;
mod json;
mod memory;
mod output;
mod pack;
mod png;
mod preflight;
mod receipt;
mod sheet;
mod sources;
mod spelling;
mod spool;
mod tiled;
mod tilesets;
mod xml;

use std::path::{Path, PathBuf};

pub use error::ExportError;
#[cfg(feature = "mesh")]
pub use glb::GlbOptions;
pub use in_memory::in_memory;
pub use json::JsonOptions;
pub use pack::write_starter_pack;

pub use self::png::PngOptions;
use crate::{Pack, Region, Rules, TileId, World};

/// Writes exports, with options, and with leave to do what the [default rules](self) refuse.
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
    shared_tilesets: Option<PathBuf>,
    embeds_tilesets: bool,
    /// Where files go in place of the disk.
    memory: Option<memory::Memory>,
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

    /// Has Tiled maps share their tilesets, as `art/land_tiles.tsx` and `art/land_tiles.png` for the `name` `art/land`.
    ///
    /// The first map writes those. If a later one would change them, as another theme would, it fails with
    /// [`ExportError::OtherTilesets`], unless it is [forced](Self::force).
    pub fn share_tilesets(self, name: impl Into<PathBuf>) -> Self {
        Self { shared_tilesets: Some(name.into()), ..self }
    }

    /// With `true`, a Tiled map has its tilesets inside it, as Phaser needs. Only their images are files.
    pub fn embed_tilesets(self, embeds_tilesets: bool) -> Self {
        Self { embeds_tilesets, ..self }
    }
}

/// The files that an export has written, and the foreign images that went into them.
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

/// Generates a region and writes the tiles of its layers to `path` as JSON.
///
/// `progress` is told the share that is done, from 0 to 1.
/// This is [`Exporter::write_json`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_json`].
pub fn write_json(
    world: &mut World,
    region: Region,
    path: &Path,
    progress: impl FnMut(f64),
) -> Result<(), ExportError> {
    Exporter::default().write_json(world, region, path, progress).map(drop)
}

/// Generates a region and writes it to `path` as a map in Tiled's XML, with any tilesets that it needs beside it.
///
/// `progress` is told the share that is done, from 0 to 1.
/// This is [`Exporter::write_tmx`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_tmx`].
pub fn write_tmx(world: &mut World, region: Region, path: &Path, progress: impl FnMut(f64)) -> Result<(), ExportError> {
    Exporter::default().write_tmx(world, region, path, progress).map(drop)
}

/// Generates a region and writes it to `path` as a map in Tiled's JSON, with any tilesets that it needs beside it.
///
/// `progress` is told the share that is done, from 0 to 1.
/// This is [`Exporter::write_tmj`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_tmj`].
pub fn write_tmj(world: &mut World, region: Region, path: &Path, progress: impl FnMut(f64)) -> Result<(), ExportError> {
    Exporter::default().write_tmj(world, region, path, progress).map(drop)
}

/// Generates a region and writes a CSV file for each layer, at or beside `path`. Returns them in the layers' order.
///
/// `progress` is told the share that is done, from 0 to 1.
/// This is [`Exporter::write_csv`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_csv`].
pub fn write_csv(
    world: &mut World,
    region: Region,
    path: &Path,
    progress: impl FnMut(f64),
) -> Result<Vec<PathBuf>, ExportError> {
    Ok(Exporter::default().write_csv(world, region, path, progress)?.written)
}

/// Generates a region and writes a picture of it to `path` as a PNG.
///
/// `progress` is told the share that is done, from 0 to 1.
/// This is [`Exporter::write_png`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_png`].
pub fn write_png(
    world: &mut World,
    region: Region,
    path: &Path,
    options: PngOptions,
    progress: impl FnMut(f64),
) -> Result<(), ExportError> {
    Exporter::default().write_png(world, region, path, options, progress).map(drop)
}

/// Generates a region and writes it to `path` in 3D, as binary glTF.
///
/// `progress` is told the share that is done, from 0 to 1.
/// This is [`Exporter::write_glb`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_glb`].
#[cfg(feature = "mesh")]
pub fn write_glb(
    world: &mut World,
    region: Region,
    path: &Path,
    options: GlbOptions,
    progress: impl FnMut(f64),
) -> Result<(), ExportError> {
    Exporter::default().write_glb(world, region, path, options, progress).map(drop)
}

/// Writes pixels to `path` as an RGB PNG.
///
/// `size` is the width and height. `rgba` has four bytes for each pixel, row by row from the top, and its alpha is
/// dropped. This knows of no world, so it cannot spare one's inputs or check its images:
/// [`Exporter::write_screenshot`] does.
///
/// # Errors
///
/// [`ExportError::Write`] if the pixels do not fit the size or the file cannot be written, and
/// [`ExportError::OtherExport`] if the file is part of another export.
pub fn write_image(path: &Path, size: [u32; 2], rgba: &[u8]) -> Result<(), ExportError> {
    self::png::write_opaque(output::Output::new(&Exporter::default(), Vec::new(), path), size, rgba).map(drop)
}

/// Writes which tiles may stand beside and upon which to `path`, as JSON.
///
/// It needs no world, and so spares only the pack's own files.
/// This is [`Exporter::write_rules`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_rules`].
pub fn write_rules(rules: &Rules, path: &Path) -> Result<(), ExportError> {
    json::write_links(output::Output::new(&Exporter::default(), sources::of_pack(rules), path), rules).map(drop)
}

/// Draws groups of a world's tiles, and writes them to `path` as a PNG.
///
/// Each group has a band of its own.
/// This is [`Exporter::write_contact_sheet`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_contact_sheet`].
pub fn write_contact_sheet(world: &World, groups: &[Vec<TileId>], path: &Path) -> Result<(), ExportError> {
    Exporter::default().write_contact_sheet(world, groups, path).map(drop)
}

/// Writes a pack, with its art and themes, into a folder that is new or empty.
///
/// It can be edited there, and until then gives the same worlds.
/// This is [`Exporter::write_pack`] by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_pack`].
pub fn write_pack(pack: &Pack, folder: &Path) -> Result<(), ExportError> {
    Exporter::default().write_pack(pack, folder).map(drop)
}

/// The bytes that [`Exporter::write_bundle`] would write by the [default rules](self).
///
/// # Errors
///
/// Those of [`Exporter::write_bundle`].
#[cfg(feature = "bundle")]
pub fn bundle(rules: &Rules) -> Result<Vec<u8>, ExportError> {
    Ok(Exporter::default().bundle(rules, Path::new("<bundle>"))?.0)
}

/// The first of `tileloom-1.png`, `tileloom-2.png` and so on that does not exist in `folder`.
#[doc(hidden)]
pub fn unused_picture_path(folder: &Path) -> PathBuf {
    crate::staging::unused_path(folder, "png")
}
