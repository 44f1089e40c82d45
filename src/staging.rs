//! Writes files so that no reader, and no crash, ever meets half of one. Also finds the paths that files store.

use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

/// Linux follows no more links than this in one path.
const MOST_LINKS: usize = 40;

/// The folder that a file is in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a file really is, or will be: `path` itself, unless that is a symbolic link.
pub(crate) fn link_target(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = target.read_link() else { break };
        target = target.with_file_name(next);
    }
    target
}

/// Fails unless the path holds nothing, or a plain file that may be written.
pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(present) if !present.is_file() => Err(io::Error::other("it is not a plain file")),
        Ok(present) if present.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

/// While this is held, other writers to the folder wait, wherever a folder can be locked.
pub(crate) fn lock_folder(folder: &Path) -> Option<std::fs::File> {
    std::fs::File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// A whole file on the disk, hidden beside its place. It is removed if it is dropped.
pub(crate) struct Staged {
    file: tempfile::NamedTempFile,
    target: PathBuf,
}

impl Staged {
    /// Where it is until it is committed.
    #[cfg(feature = "export")]
    pub fn temporary_path(&self) -> &Path {
        self.file.path()
    }

    /// Replaces whatever is in its place, in one step.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.file.persist(self.target).map(drop)?)
    }
}

/// Writes what is to become the file at `path`. A link stays a link, and a file keeps its permissions.
pub(crate) fn stage<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<Staged, E> {
    check_replaceable(path)?;
    let target = link_target(path);
    // Made by hand, since `tempfile`'s own files are private to their owner.
    let mut file = tempfile::Builder::new()
        .prefix(".tileloom-")
        .make_in(folder_of(&target), |path| std::fs::File::create_new(path))?;
    if let Ok(before) = target.metadata() {
        file.as_file().set_permissions(before.permissions())?;
    }
    let mut writer = BufWriter::new(file.as_file_mut());
    write(&mut writer)?;
    writer.into_inner().map_err(io::Error::from)?.sync_all()?;
    Ok(Staged { file, target })
}

/// The first of `tileloom-1`, `tileloom-2` and so on, with this extension, that does not exist in `folder`.
#[cfg(feature = "export")]
pub(crate) fn unused_path(folder: &Path, extension: &str) -> PathBuf {
    let mut paths = (1_u64..).map(|number| folder.join(format!("tileloom-{number}.{extension}")));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// The way from `folder` to `target`, with forward slashes, for a file in that folder to store.
///
/// It leads through the links that `target` does, and `target` need not exist. If there is no way,
/// as between two drives, it is the whole path.
pub(crate) fn relative_path(target: &Path, folder: &Path) -> io::Result<String> {
    let (target, folder) = (without_parent_steps(&std::path::absolute(target)?), folder.canonicalize()?);
    let way_through = |shared: &Path| {
        let steps_up = folder.strip_prefix(shared.canonicalize().ok()?).ok()?.components().count();
        let rest = target.strip_prefix(shared).ok()?.components();
        Some(PathBuf::from_iter(std::iter::repeat_n(Component::ParentDir, steps_up).chain(rest)))
    };
    let shortest = target.ancestors().filter_map(way_through).min_by_key(|way| way.components().count());
    portable_path(&shortest.unwrap_or(target))
}

/// A path as a file stores it.
pub(crate) fn portable_path(path: &Path) -> io::Result<String> {
    let text =
        path.to_str().ok_or_else(|| io::Error::other(format!("the path `{}` is not Unicode", path.display())))?;
    Ok(portable(text, std::path::MAIN_SEPARATOR))
}

/// Resolves each `..` as the system does, which from a link leads to the parent of its target.
fn without_parent_steps(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir {
            plain.push(part);
            continue;
        }
        if plain.is_symlink() {
            plain = plain.canonicalize().unwrap_or(plain);
        }
        plain.pop();
    }
    plain
}

/// With forward slashes, and without the prefix of Windows' verbatim paths, which other programs do not read.
fn portable(path: &str, separator: char) -> String {
    let path = path.replace(separator, "/");
    match path.strip_prefix("//?/") {
        Some(rest) => rest.strip_prefix("UNC/").map_or_else(|| rest.to_owned(), |share| format!("//{share}")),
        None if path.is_empty() => ".".to_owned(),
        None => path,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn windows_paths_are_stored_as_other_programs_read_them() {
        let paths = [r"\\?\D:\art\land.tsx", r"\\?\UNC\server\art\land.tsx", r"D:\land.tsx", r"..\land.tsx", ""];
        let stored = ["D:/art/land.tsx", "//server/art/land.tsx", "D:/land.tsx", "../land.tsx", "."];
        assert_eq!(paths.map(|path| super::portable(path, '\\')), stored);
    }
}
