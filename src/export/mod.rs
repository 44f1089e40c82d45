//! Writes regions of a world, and packs, to files. Nothing here needs a GPU.

mod catalog;
mod csv;
mod json;
mod pack;
mod png;
mod sheet;
mod spool;
mod tiled;
mod xml;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use csv::write_csv;
pub use json::{write_json, write_rules};
pub use pack::{write_pack, write_starter_pack};
pub use sheet::write_contact_sheet;
pub use tiled::{write_tmj, write_tmx};

pub use self::png::{PngOptions, write_image, write_png};
use crate::files::{self, Staged, folder_of};
use crate::{PackError, Rules, WorldError};

/// Why a file was not written. Whatever was at its path before is still there.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum ExportError {
    /// The file system refused.
    #[error("cannot write `{}`: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The picture would be too large.
    #[error("the picture would be {width}×{height} pixels, and the limit is {most} a side")]
    #[diagnostic(help("lower the scale, or write the region in parts; they join exactly"))]
    #[non_exhaustive]
    TooLarge {
        /// In pixels.
        width: u64,
        /// In pixels.
        height: u64,
        /// The longest side allowed.
        most: u64,
    },
    /// The region, or the art that goes with a map, is too large for one file.
    #[error("the export would have {count} {what}, which is past the limit of {most}")]
    #[diagnostic(help("a region can be written in parts, which join exactly"))]
    #[non_exhaustive]
    Limit {
        /// What there would be too many of.
        what: &'static str,
        /// How many.
        count: u64,
        /// The most allowed.
        most: u64,
    },
    /// A file that a map would bring along has the name of one that the pack reads.
    #[error("writing this would replace `{}`, which the pack reads", path.display())]
    #[diagnostic(help("choose another name"))]
    #[non_exhaustive]
    WouldReplace {
        /// The pack's file.
        path: PathBuf,
    },
    /// A tile is not one of the world's.
    #[error("{tile:?} belongs to other rules")]
    #[non_exhaustive]
    ForeignTile {
        /// The tile given.
        tile: crate::TileId,
    },
    /// Tiled has no maps of triangles.
    #[error("Tiled has no maps of triangles")]
    #[diagnostic(help("write .json, .csv or .png"))]
    NoTriangles,
    /// The scale is zero or too large.
    #[error("the scale cannot be {scale}; the limit is 1 to {most} pixels a cell")]
    #[non_exhaustive]
    Scale {
        /// The scale given.
        scale: u32,
        /// The largest allowed.
        most: u32,
    },
    /// The pack's art cannot be loaded.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Pack(#[from] PackError),
    /// The region cannot be generated.
    #[error(transparent)]
    #[diagnostic(transparent)]
    World(#[from] WorldError),
}

/// The first of `tileloom-1.png`, `tileloom-2.png` and so on that does not exist in `folder`.
#[doc(hidden)]
pub fn unused_picture_path(folder: &Path) -> PathBuf {
    files::unused_path(folder, "png")
}

/// What can stop a writer: the file, or anything else.
enum Interruption {
    File(std::io::Error),
    Other(ExportError),
}

impl Interruption {
    fn by(error: impl Into<ExportError>) -> Self {
        Self::Other(error.into())
    }
}

fn at_most(what: &'static str, count: u64, most: u64) -> Result<(), ExportError> {
    if count > most { Err(ExportError::Limit { what, count, most }) } else { Ok(()) }
}

/// `path` with `_suffix` after its stem, and this extension.
fn sibling(path: &Path, suffix: &str, extension: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{suffix}.{extension}"));
    path.with_file_name(name)
}

/// An export never replaces the files that its world is made from.
fn spare_sources(rules: &Rules, path: &Path) -> Result<(), ExportError> {
    let target = path.canonicalize().ok();
    match rules.files().into_iter().find(|file| target.is_some() && file.canonicalize().ok() == target) {
        Some(path) => Err(ExportError::WouldReplace { path }),
        None => Ok(()),
    }
}

impl<E: Into<std::io::Error>> From<E> for Interruption {
    fn from(error: E) -> Self {
        Self::File(error.into())
    }
}

fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Interruption>,
) -> Result<(), ExportError> {
    commit([stage(path, write)?])
}

/// Files that belong together take their places only once all are written, so a failure leaves the old set whole.
fn commit(files: impl IntoIterator<Item = Staged>) -> Result<(), ExportError> {
    files.into_iter().try_for_each(|file| {
        let path = file.path.clone();
        file.commit().map_err(|cause| ExportError::Write { path, cause })
    })
}

fn stage(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<(), Interruption>) -> Result<Staged, ExportError> {
    files::stage(path, write).map_err(|interruption| match interruption {
        Interruption::File(cause) => ExportError::Write { path: path.to_owned(), cause },
        Interruption::Other(error) => error,
    })
}
