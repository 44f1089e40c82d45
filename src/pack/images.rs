//! Finds and reads the images that a manifest names.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::builtin::BUILTIN;
use super::source::{Home, Source, no_files};
use crate::files::{Files, normal};

/// An image that is not built in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageFile {
    pub path: PathBuf,
    #[cfg_attr(not(feature = "export"), allow(dead_code, reason = "only exports confine images"))]
    pub namer: Namer,
}

/// What names an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "import"), allow(dead_code, reason = "only importers read Tiled's files"))]
pub(crate) enum Namer {
    Pack,
    /// One of Tiled's files that the user has named. It may point anywhere.
    TiledFile,
    /// One that a pack names.
    TiledFileOfPack,
}

enum Location<'a> {
    File(&'a Files, ImageFile),
    /// Built in, or made by an importer.
    Bytes(&'a [u8]),
}

impl Source {
    /// Reads an image that the manifest names, with either kind of slash.
    pub fn read_image(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        match self.locate(name)? {
            Location::File(files, file) => files.read(&file.path).map(Cow::Owned),
            Location::Bytes(bytes) => Ok(bytes.into()),
        }
    }

    /// Whether a name in the manifest, taken as it is spelt, stays within the pack's folder.
    #[cfg(feature = "mesh")]
    pub fn is_inside(name: &str) -> bool {
        !Path::new(name).has_root() && normal(Path::new(name)).is_some()
    }

    /// Reads a glTF piece, or a file that it names. No link may lead out of the pack's folders or, if the manifest
    /// takes the piece from elsewhere, out of the piece's own.
    #[cfg(feature = "mesh")]
    pub fn read_for_piece(&self, piece: &str, name: &str) -> io::Result<Cow<'_, [u8]>> {
        if let Location::File(files, file) = self.locate(name)?
            && files.is_disk()
        {
            let mut folders = self.folders();
            if let (false, Location::File(_, piece)) = (Self::is_inside(piece), self.locate(piece)?) {
                folders.extend(piece.path.parent().and_then(|folder| folder.canonicalize().ok()));
            }
            let real = file.path.canonicalize()?;
            if !folders.iter().any(|folder| real.starts_with(folder)) {
                return Err(io::Error::other("a link leads from it to a place outside its kit or pack"));
            }
            if !real.is_file() {
                return Err(io::Error::other("it is not a file"));
            }
        }
        self.read_image(name)
    }

    /// The file that [`read_image`](Self::read_image) would read. `None` unless it is on the disk.
    #[cfg(feature = "export")]
    pub fn image_file(&self, name: &str) -> Option<ImageFile> {
        match self.locate(name).ok()? {
            Location::File(files, file) => files.is_disk().then_some(file),
            Location::Bytes(_) => None,
        }
    }

    /// Where an image is among its files, on the disk or not.
    #[cfg(feature = "import")]
    pub fn image_path(&self, name: &str) -> Option<PathBuf> {
        match self.locate(name).ok()? {
            Location::File(_, file) => Some(file.path),
            Location::Bytes(_) => None,
        }
    }

    /// The folders on the disk that its images may come from: its own, and those of its bases.
    ///
    /// A Tiled file that came with the pack adds none, or any pack could reach outside through one. One that lies
    /// elsewhere is the user's own, and adds the folder above its own, since tilesets and their art often lie side by side.
    #[cfg(any(feature = "export", feature = "mesh"))]
    pub fn folders(&self) -> Vec<PathBuf> {
        // The current folder may be named by an empty path.
        let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        let (mut folders, mut tiled_files) = (Vec::new(), Vec::<PathBuf>::new());
        for own in self.chain().filter(|own| own.files.is_disk()) {
            match &own.home {
                Home::Folder(folder) => folders.extend(real(folder)),
                #[cfg(feature = "import")]
                Home::Imported { folder, named_files, .. } => {
                    folders.extend(folder.as_deref().and_then(real));
                    tiled_files.extend(named_files.iter().flatten().filter_map(|file| real(file)));
                }
                _ => {}
            }
        }
        tiled_files.retain(|file| !folders.iter().any(|folder| file.starts_with(folder)));
        folders.extend(tiled_files.iter().filter_map(|file| file.ancestors().nth(2)).map(Path::to_owned));
        folders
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
        let in_files = |named: &Path, namer| {
            self.note_file(named);
            let path = find(&self.files, named)?;
            self.note_file(&path);
            Ok(Location::File(&self.files, ImageFile { path, namer }))
        };
        match &self.home {
            Home::Folder(folder) => in_files(&folder.join(name), Namer::Pack),
            #[cfg(feature = "import")]
            Home::Imported { images, composed, folder, named_files } => {
                if let Some(png) = composed.get(name) {
                    return Ok(Location::Bytes(png));
                }
                let namer = match (folder, named_files) {
                    (Some(_), _) => Namer::Pack,
                    (None, None) => Namer::TiledFile,
                    (None, Some(_)) => Namer::TiledFileOfPack,
                };
                in_files(images.get(name).ok_or(ErrorKind::NotFound)?, namer)
            }
            Home::Builtin(pack) => {
                let path = normal(Path::new(&format!("{pack}/{name}")));
                let file = path.and_then(|path| BUILTIN.get_file(path)).ok_or(ErrorKind::NotFound)?;
                Ok(Location::Bytes(file.contents()))
            }
            #[cfg(feature = "bundle")]
            Home::Bundled { bundle, theme } => {
                in_files(bundle.image(theme.as_deref(), name).ok_or(ErrorKind::NotFound)?, Namer::Pack)
            }
            Home::Nowhere => Err(no_files()),
        }
    }
}

/// The file and the node in a mesh's name. The names of both, and of folders, may hold a `#` too.
#[cfg(any(feature = "export", feature = "mesh"))]
pub(crate) fn split_mesh_name(name: &str) -> (&str, Option<&str>) {
    let lower = name.to_ascii_lowercase();
    let ends = [".glb#", ".gltf#"].into_iter().filter_map(|end| Some(lower.find(end)? + end.len() - 1));
    ends.min().map_or((name, None), |hash| (&name[..hash], Some(&name[hash + 1..])))
}
