//! Reads files from the disk, or from any other source of bytes.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind, Read};
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) const MAX_FILE_MIB: u64 = 64;

/// Where packs, imported files, themes and height maps are read from: the disk, memory, or a game's own archive.
///
/// Each function that takes a path has a twin, such as [`Pack::open_from`](crate::Pack::open_from), that takes
/// `Files` too. Whatever that file names is then read from the same `Files`, and nothing from anywhere else.
/// Clones share their data. No file may be larger than 64 MiB.
///
/// ```
/// use tileloom::{Files, Pack};
///
/// let manifest = r##"
///     format = 1
///     id = "pond"
///     version = "1.0.0"
///     license = "CC0-1.0"
///     layers = [{ name = "ground", tiles = [{ name = "water", sprite = "#3070c0" }] }]
/// "##;
/// let files = Files::in_memory([("packs/pond/pack.toml", manifest)]);
/// let rules = Pack::open_from(&files, "packs/pond")?.compile()?;
/// assert_eq!(rules.id(), "pond");
/// # Ok::<(), tileloom::PackError>(())
/// ```
#[derive(Clone)]
pub struct Files(Option<Arc<Archive>>);

type Reader = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

struct Archive {
    /// Each file's [`normal`] path, with the path that `read` knows it by.
    paths: BTreeMap<String, String>,
    read: AssertUnwindSafe<Box<Reader>>,
}

impl fmt::Debug for Files {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            None => formatter.write_str("Files(disk)"),
            Some(archive) => write!(formatter, "Files({} files)", archive.paths.len()),
        }
    }
}

impl Files {
    /// The machine's own file system. Relative paths start from the current folder.
    pub fn disk() -> Self {
        Self(None)
    }

    /// Just these files, each given as its path and its bytes. Paths may have either kind of slash.
    pub fn in_memory(files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Self {
        let files: BTreeMap<String, Vec<u8>> =
            files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect();
        let paths: Vec<_> = files.keys().cloned().collect();
        Self::from_reader(paths, move |path| files.get(path).cloned().ok_or_else(not_found))
    }

    /// The files at these paths, which `read` fetches when they are needed, as from a zip file or an engine's assets.
    ///
    /// `read` is only ever given one of `paths`, spelt as it is there. It may be called from any thread, and
    /// more than once for a file.
    pub fn from_reader(
        paths: impl IntoIterator<Item = impl Into<String>>,
        read: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        // An archive may list its folders too, with a slash at the end.
        let files = paths.into_iter().map(Into::into).filter(|path: &String| !path.ends_with(['/', '\\']));
        let paths = files.filter_map(|path| Some((normal(Path::new(&path))?, path))).collect();
        Self(Some(Arc::new(Archive { paths, read: AssertUnwindSafe(Box::new(read)) })))
    }

    pub(crate) fn none() -> Self {
        Self::in_memory(Vec::<(String, String)>::new())
    }

    pub(crate) fn is_disk(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.0 {
            None => _ = std::fs::File::open(path)?.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)?,
            Some(archive) => bytes = (archive.read.0)(archive.file(path).ok_or_else(not_found)?)?,
        }
        check_size(&bytes).map(|()| bytes)
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.0.as_ref().map_or_else(|| path.is_file(), |archive| archive.file(path).is_some())
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.0.as_ref().map_or_else(|| path.is_dir(), |archive| archive.names_in(path).next().is_some())
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.find_exactly(path).is_ok()
    }

    /// `path` itself, if anything is there.
    pub(crate) fn find_exactly(&self, path: &Path) -> io::Result<PathBuf> {
        if self.is_disk() {
            path.metadata()?;
        } else if !self.is_file(path) && !self.is_folder(path) {
            return Err(not_found());
        }
        Ok(path.to_owned())
    }

    /// The file at `path` or, if there is none, the only one whose path differs just in case or Unicode form.
    /// Windows and macOS ignore such differences, so files that were made there often have them.
    #[cfg(feature = "art")]
    pub(crate) fn find_loosely(&self, path: &Path) -> io::Result<PathBuf> {
        let missing = match self.find_exactly(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => error,
            found => return found,
        };
        // Unicode's forms take 40 kB of tables, which a WebAssembly module that imports no files is spared.
        let is_alike = match cfg!(all(target_family = "wasm", not(feature = "import"))) {
            true => caseless::default_caseless_match_str,
            false => caseless::canonical_caseless_match_str,
        };
        let mut found = PathBuf::new();
        for part in path.components() {
            let exact = found.join(part);
            if self.exists(&exact) {
                found = exact;
                continue;
            }
            let wanted = part.as_os_str().to_string_lossy();
            let mut alike = self.names_in(&found);
            alike.retain(|name| is_alike(&name.to_string_lossy(), &wanted));
            match &Vec::from_iter(alike)[..] {
                [] => return Err(missing),
                [only] => found.push(only),
                [one, other, ..] => {
                    let [one, other] = [one.display(), other.display()];
                    return Err(io::Error::other(format!("`{wanted}` could mean `{one}` or `{other}`")));
                }
            }
        }
        Ok(found)
    }

    #[cfg(feature = "art")]
    pub(crate) fn names_in(&self, folder: &Path) -> std::collections::BTreeSet<std::ffi::OsString> {
        match &self.0 {
            Some(archive) => archive.names_in(folder).map(Into::into).collect(),
            None => {
                let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
                entries.map(|entry| entry.file_name()).collect()
            }
        }
    }
}

impl Archive {
    fn file(&self, path: &Path) -> Option<&str> {
        self.paths.get(&normal(path)?).map(String::as_str)
    }

    /// The files and folders in a folder. A folder comes once for each file within it.
    fn names_in(&self, folder: &Path) -> impl Iterator<Item = &str> {
        normal(folder).into_iter().flat_map(|folder| {
            let prefix = if folder.is_empty() { folder } else { folder + "/" };
            let within = self.paths.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix));
            within.filter_map(|rest| rest.split('/').next())
        })
    }
}

/// The path from an archive's root, with forward slashes and no `.` or `..`. `None` if it leads outside.
pub(crate) fn normal(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.to_str()?.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub(crate) fn check_size(bytes: &[u8]) -> io::Result<()> {
    if bytes.len() as u64 > MAX_FILE_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than the limit of {MAX_FILE_MIB} MiB")));
    }
    Ok(())
}

fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "it is not among the files that were given")
}
