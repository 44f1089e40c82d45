//! Writing files so that no reader, and no crash, ever leaves half of one.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// The folder that a file is in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A whole file on the disk, hidden beside its place. It is removed if it is dropped.
pub(crate) struct Staged {
    file: tempfile::NamedTempFile,
    pub path: PathBuf,
}

impl Staged {
    /// Replaces whatever is at its path, in one step.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.file.persist(self.path).map(drop)?)
    }
}

pub(crate) fn stage<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<Staged, E> {
    // Made by hand, since `tempfile`'s own files are private to their owner.
    let mut file = tempfile::Builder::new()
        .prefix(".tileloom-")
        .make_in(folder_of(path), |path| std::fs::File::create_new(path))?;
    let mut writer = BufWriter::new(file.as_file_mut());
    write(&mut writer)?;
    let written = writer.into_inner().map_err(io::Error::from)?;
    if let Some(before) = path.metadata().ok().filter(|before| before.is_file()) {
        written.set_permissions(before.permissions())?;
    }
    written.sync_all()?;
    Ok(Staged { file, path: path.to_owned() })
}

/// The first of `tileloom-1`, `tileloom-2` and so on, with this extension, that does not exist in `folder`.
pub(crate) fn unused_path(folder: &Path, extension: &str) -> PathBuf {
    let mut paths = (1_u64..).map(|number| folder.join(format!("tileloom-{number}.{extension}")));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
