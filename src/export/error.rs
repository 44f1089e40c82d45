//! Why an export is refused, or fails.

use std::path::PathBuf;

use crate::staging::folder_of;
use crate::{PackError, WorldError};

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
    /// The export would replace an input: a file of the pack, the height map or the world file.
    #[error("writing this would replace `{}`, which the world is made from", path.display())]
    #[diagnostic(help("choose another name"))]
    #[non_exhaustive]
    WouldReplace {
        /// The input.
        path: PathBuf,
    },
    /// A file is in the way that no earlier export to the same place wrote, or that has changed since.
    #[error("writing this would replace `{}`, which {}", path.display(), if *was_changed {
        "has been changed since it was exported"
    } else {
        "is not from an earlier export of that name"
    })]
    #[diagnostic(help("choose another name, or pass --force to replace it"))]
    #[non_exhaustive]
    InTheWay {
        /// The file.
        path: PathBuf,
        /// Whether such an export once wrote a file there.
        was_changed: bool,
    },
    /// The export would replace a file that another export needs.
    #[error("writing this would replace `{}`, which is part of the export `{}`", path.display(), owner.display())]
    #[diagnostic(help("choose another name, or pass --force to replace it"))]
    #[non_exhaustive]
    OtherExport {
        /// The file.
        path: PathBuf,
        /// The path that the other export was given.
        owner: PathBuf,
    },
    /// A file of the shared tilesets is there already, and differs.
    #[error("`{}` is not what this map needs, and other maps may use it", path.display())]
    #[diagnostic(help("maps share tilesets within one pack, theme and preset; choose another name, or pass --force"))]
    #[non_exhaustive]
    OtherTilesets {
        /// The file.
        path: PathBuf,
    },
    /// The export would hold an image from outside the pack's folder and those of its bases.
    #[error("the pack reads the image `{}`, which is outside its folder", path.display())]
    #[diagnostic(help("if exports may copy it, pass --allow-read with the folder `{}`", folder_of(path).display()))]
    #[non_exhaustive]
    OutsideImage {
        /// Where the image really is.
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

/// What can stop a writer: the file, or anything else.
pub(super) enum Interruption {
    File(std::io::Error),
    Other(ExportError),
}

impl Interruption {
    pub fn by(error: impl Into<ExportError>) -> Self {
        Self::Other(error.into())
    }

    /// As the error of writing to a path.
    pub fn at(self, path: &std::path::Path) -> ExportError {
        match self {
            Self::File(cause) => ExportError::Write { path: path.to_owned(), cause },
            Self::Other(error) => error,
        }
    }
}

impl<E: Into<std::io::Error>> From<E> for Interruption {
    fn from(error: E) -> Self {
        Self::File(error.into())
    }
}

pub(super) fn at_most(what: &'static str, count: u64, most: u64) -> Result<(), ExportError> {
    if count > most { Err(ExportError::Limit { what, count, most }) } else { Ok(()) }
}
