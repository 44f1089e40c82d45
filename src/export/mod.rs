//! Writes regions of a world to files. Nothing here needs a GPU.

mod json;
mod png;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub use json::{write_json, write_rules};

pub use self::png::{PngOptions, write_image, write_png};
use crate::{PackError, WorldError};

/// Why a file was not written. Whatever was at its path before is still there.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum ExportError {
    /// The file system refused.
    #[error("cannot write `{}`: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The picture would be too large.
    #[error("the picture would be {width}×{height} pixels, and the limit is {most} a side")]
    #[diagnostic(help("lower the scale, or write the region in parts; they join exactly"))]
    TooLarge {
        /// In pixels.
        width: u64,
        /// In pixels.
        height: u64,
        /// The longest side allowed.
        most: u64,
    },
    /// The scale is zero or too large.
    #[error("the scale cannot be {scale}; the limit is 1 to {most} pixels a cell")]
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
pub fn unused_picture_path(folder: &Path) -> PathBuf {
    let mut paths = (1_u64..).map(|number| folder.join(format!("tileloom-{number}.png")));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// What can stop a writer: the file, or the world.
enum Interruption {
    File(std::io::Error),
    World(WorldError),
}

impl<E: Into<std::io::Error>> From<E> for Interruption {
    fn from(error: E) -> Self {
        Self::File(error.into())
    }
}

/// Writes beside `path` and renames, so that no reader ever sees half a file.
fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Interruption>,
) -> Result<(), ExportError> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made by hand, since `tempfile`'s own files are private to their owner.
        let mut file =
            tempfile::Builder::new().prefix(".tileloom-").make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut writer = BufWriter::new(file.as_file_mut());
        write(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(|interruption| match interruption {
        Interruption::File(cause) => ExportError::Write { path: path.to_owned(), cause },
        Interruption::World(error) => error.into(),
    })
}
