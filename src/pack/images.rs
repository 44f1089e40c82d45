//! Finds and reads the images that a manifest names.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::source::{BUILTIN, Home, Source, no_files, read_limited};

/// An image on the disk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageFile {
    pub path: PathBuf,
    /// Whether one of Tiled's files names it. Those may point anywhere.
    pub is_from_tiled: bool,
}

enum Location {
    Disk(ImageFile),
    Builtin(&'static [u8]),
}

impl Source {
    /// Reads an image that the manifest names, with either kind of slash.
    pub fn read_image(&self, name: &str) -> io::Result<Cow<'static, [u8]>> {
        match self.locate(name)? {
            Location::Disk(file) => read_limited(&file.path).map(Cow::Owned),
            Location::Builtin(bytes) => Ok(bytes.into()),
        }
    }

    /// The file that [`read_image`](Self::read_image) would read. `None` if the image is built in or missing.
    pub fn image_file(&self, name: &str) -> Option<ImageFile> {
        match self.locate(name).ok()? {
            Location::Disk(file) => Some(file),
            Location::Builtin(_) => None,
        }
    }

    /// Its own folder and those of its bases.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.chain().filter_map(|own| match &own.home {
            Home::Folder(folder) => Some(&**folder),
            #[cfg(feature = "import")]
            Home::Imported { folder, .. } => folder.as_deref(),
            Home::Builtin(_) | Home::Nowhere => None,
        })
    }

    /// An exact name in any base wins over one that is spelt another way.
    fn locate(&self, name: &str) -> io::Result<Location> {
        let name = name.replace('\\', "/");
        let mut missing = ErrorKind::NotFound.into();
        for find in [find_exactly, find_loosely] {
            for own in self.chain() {
                match own.locate_at_home(&name, find) {
                    Err(error) if error.kind() == ErrorKind::NotFound => missing = error,
                    found => return found,
                }
            }
        }
        Err(missing)
    }

    fn locate_at_home(&self, name: &str, find: fn(&Path) -> io::Result<PathBuf>) -> io::Result<Location> {
        let on_disk = |named: &Path, is_from_tiled| {
            self.note_file(named);
            let path = find(named)?;
            self.note_file(&path);
            Ok(Location::Disk(ImageFile { path, is_from_tiled }))
        };
        match &self.home {
            Home::Folder(folder) => on_disk(&folder.join(name), false),
            #[cfg(feature = "import")]
            Home::Imported { images, folder } => {
                on_disk(images.get(name).ok_or(ErrorKind::NotFound)?, folder.is_none())
            }
            Home::Builtin(pack) => {
                let file = BUILTIN.get_file(without_dots(&format!("{pack}/{name}"))).ok_or(ErrorKind::NotFound)?;
                Ok(Location::Builtin(file.contents()))
            }
            Home::Nowhere => Err(no_files()),
        }
    }
}

fn find_exactly(path: &Path) -> io::Result<PathBuf> {
    path.metadata().map(|_| path.to_owned())
}

/// The file at `path` or, if there is none, the only one whose path differs just in case or Unicode form.
/// Windows and macOS ignore such differences, so files that were made there often have them.
pub(crate) fn find_loosely(path: &Path) -> io::Result<PathBuf> {
    let missing = match find_exactly(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => error,
        found => return found,
    };
    let mut found = PathBuf::new();
    for part in path.components() {
        let exact = found.join(part);
        if exact.exists() {
            found = exact;
            continue;
        }
        let wanted = part.as_os_str().to_string_lossy();
        let entries = std::fs::read_dir(Path::new(".").join(&found)).into_iter().flatten().flatten();
        let mut alike: Vec<_> = entries
            .map(|entry| entry.file_name())
            .filter(|name| caseless::canonical_caseless_match_str(&name.to_string_lossy(), &wanted))
            .collect();
        alike.sort();
        match &alike[..] {
            [] => return Err(missing),
            [only] => found.push(only),
            [one, other, ..] => {
                let (one, other) = (one.display(), other.display());
                return Err(io::Error::other(format!("`{wanted}` could mean `{one}` or `{other}`")));
            }
        }
    }
    Ok(found)
}

/// Built-in files have no file system to resolve `..` for them.
fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
