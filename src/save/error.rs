//! Why a world file cannot be opened or saved.

use std::path::PathBuf;

use crate::{HeightmapError, PackError};

/// Why a world file cannot be opened or saved. The file is as it was.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum SaveError {
    /// The file cannot be read.
    #[error("cannot read the world file `{}`: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The file cannot be written.
    #[error("cannot write the world file `{}`: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The file is cut short, or is no world file.
    #[error("{}:{line}: the world file is damaged: {cause}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A later tileloom wrote the file.
    #[error("`{}` is from a newer tileloom: its {what} is {found}, and this one knows {known}", path.display())]
    #[diagnostic(help("upgrade tileloom to open it"))]
    #[non_exhaustive]
    Newer {
        /// The file.
        path: PathBuf,
        /// `format` or `generator`.
        what: &'static str,
        /// The version in the file.
        found: u64,
        /// The latest that this crate has.
        known: u64,
    },
    /// The pack or the height map is not the one that the world was saved with.
    #[error("`{}` would not give the world that was saved: {cause}", path.display())]
    #[diagnostic(help("restore it, or open the world with --accept-changes, which keeps all edits"))]
    #[non_exhaustive]
    Mismatch {
        /// The file.
        path: PathBuf,
        /// What differs.
        cause: String,
    },
    /// Saving would replace what something else has written.
    #[error("`{}` was written by something else meanwhile, so it was not replaced", path.display())]
    #[non_exhaustive]
    Overtaken {
        /// The file.
        path: PathBuf,
    },
    /// The file's pack cannot be opened.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Pack(#[from] PackError),
    /// The file's height map cannot be loaded.
    #[error(transparent)]
    Heightmap(#[from] HeightmapError),
}
