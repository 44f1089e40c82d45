//! Finds and reads the images that a manifest names.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::source::{BUILTIN, Home, Source, no_files};
use crate::files::{Files, normal};

/// An image that is not built in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageFile {
    pub path: PathBuf,
    /// Whether one of Tiled's files names it. Those may point anywhere.
    #[cfg_attr(not(feature = "export"), allow(dead_code, reason = "only exports confine images"))]
    pub is_from_tiled: bool,
}

enum Location<'a> {
    File(&'a Files, ImageFile),
    Builtin(&'static [u8]),
}

impl Source {
    /// Reads an image that the manifest names, with either kind of slash.
    pub fn read_image(&self, name: &str) -> io::Result<Cow<'static, [u8]>> {
        match self.locate(name)? {
            Location::File(files, file) => files.read(&file.path).map(Cow::Owned),
            Location::Builtin(bytes) => Ok(bytes.into()),
        }
    }

    /// The file that [`read_image`](Self::read_image) would read. `None` unless it is on the disk.
    #[cfg(feature = "export")]
    pub fn image_file(&self, name: &str) -> Option<ImageFile> {
        match self.locate(name).ok()? {
            Location::File(files, file) => files.is_disk().then_some(file),
            Location::Builtin(_) => None,
        }
    }

    /// Its own folder and those of its bases, where they are on the disk.
    #[cfg(feature = "export")]
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.chain().filter(|own| own.files.is_disk()).filter_map(|own| match &own.home {
            Home::Folder(folder) => Some(&**folder),
            #[cfg(feature = "import")]
            Home::Imported { folder, .. } => folder.as_deref(),
            Home::Builtin(_) | Home::Nowhere => None,
        })
    }

    /// An exact name in any base wins over one that is spelt another way.
    fn locate(&self, name: &str) -> io::Result<Location<'_>> {
        let name = name.replace('\\', "/");
        let mut missing = ErrorKind::NotFound.into();
        for find in [Files::find_exactly, Files::find_loosely] {
            for own in self.chain() {
                match own.locate_at_home(&name, find) {
                    Err(error) if error.kind() == ErrorKind::NotFound => missing = error,
                    found => return found,
                }
            }
        }
        Err(missing)
    }

    fn locate_at_home(&self, name: &str, find: fn(&Files, &Path) -> io::Result<PathBuf>) -> io::Result<Location<'_>> {
        let in_files = |named: &Path, is_from_tiled| {
            self.note_file(named);
            let path = find(&self.files, named)?;
            self.note_file(&path);
            Ok(Location::File(&self.files, ImageFile { path, is_from_tiled }))
        };
        match &self.home {
            Home::Folder(folder) => in_files(&folder.join(name), false),
            #[cfg(feature = "import")]
            Home::Imported { images, folder } => {
                in_files(images.get(name).ok_or(ErrorKind::NotFound)?, folder.is_none())
            }
            Home::Builtin(pack) => {
                let path = normal(Path::new(&format!("{pack}/{name}")));
                let file = path.and_then(|path| BUILTIN.get_file(path)).ok_or(ErrorKind::NotFound)?;
                Ok(Location::Builtin(file.contents()))
            }
            Home::Nowhere => Err(no_files()),
        }
    }
}
