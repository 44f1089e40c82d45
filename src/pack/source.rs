//! Where a pack's files are: in a folder, or in the crate itself.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use include_dir::{Dir, include_dir};

use super::{PackError, Problem, Span};
use crate::text::{masked, printable};

pub(crate) static BUILTIN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/packs");

pub(crate) const MANIFEST: &str = "pack.toml";
const THEME: &str = "theme.toml";
const MAX_FILE_MIB: u64 = 64;

pub(super) fn builtin_names() -> Vec<&'static str> {
    let packs = BUILTIN.dirs().filter(|dir| dir.contains(dir.path().join(MANIFEST)));
    packs.filter_map(|dir| dir.path().to_str()).collect()
}

#[derive(Debug)]
pub(crate) enum Home {
    Folder(PathBuf),
    Builtin(String),
    /// The manifest was written for a foreign file.
    #[cfg(feature = "import")]
    Imported {
        /// The file that each image's name stands for.
        images: indexmap::IndexMap<String, PathBuf>,
        /// Where its images belong. `None` for Tiled's files, which may name any image.
        folder: Option<PathBuf>,
    },
    Nowhere,
}

/// From this byte of a generated manifest on, its faults are those of a place in another file.
pub(crate) type Mapping = (usize, Arc<Source>, Span);

#[derive(Debug)]
pub(crate) struct Source {
    pub home: Home,
    /// The manifest's name in messages.
    name: String,
    manifest: Arc<str>,
    /// The manifest as errors quote it.
    quoted: OnceLock<Arc<str>>,
    /// In rising order.
    pub mappings: Vec<Mapping>,
    /// The pack that it extends. Its places follow on from the end of `manifest`, and it has the files that this one lacks.
    pub base: Option<Box<Source>>,
    /// The files that were read or looked for. A pack's themes share its list.
    files: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Source {
    pub fn new(home: Home, name: String, text: &str) -> Self {
        Self {
            home,
            name,
            manifest: text.trim_start_matches('\u{feff}').into(),
            quoted: OnceLock::new(),
            mappings: Vec::new(),
            base: None,
            files: Arc::default(),
        }
    }

    pub fn note_file(&self, path: &Path) {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.chain().flat_map(|own| own.files.lock().unwrap_or_else(PoisonError::into_inner).clone()).collect()
    }

    /// Itself, the pack that it extends, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |own| own.base.as_deref())
    }

    /// A pack that the manifest names: a built-in one, or a folder.
    pub(super) fn pack_within(&self, name: &str) -> Result<Self, PackError> {
        match &self.home {
            Home::Folder(home) if !builtin_names().contains(&name) => Self::folder(&home.join(name.replace('\\', "/"))),
            _ => Self::builtin(name),
        }
    }

    pub(super) fn folder(path: &Path) -> Result<Self, PackError> {
        if !path.exists() {
            return Err(PackError::NotFound { path: path.to_owned(), builtin: builtin_names() });
        }
        Self::on_disk(path, MANIFEST)
    }

    /// A theme's folder, or the `theme.toml` in one.
    pub fn theme_at(&self, path: &Path) -> Result<Self, PackError> {
        self.note_file(&if path.is_file() { path.to_owned() } else { path.join(THEME) });
        Ok(Self { files: self.files.clone(), ..Self::on_disk(path, THEME)? })
    }

    /// A theme's folder that the manifest names.
    pub fn theme_within(&self, folder: &str) -> Result<Self, PackError> {
        let folder = folder.replace('\\', "/");
        let own = match &self.home {
            Home::Folder(home) => self.theme_at(&home.join(&folder)),
            Home::Builtin(home) => Self::embedded(&format!("{home}/{folder}"), THEME),
            _ => Err(PackError::Read { path: folder.as_str().into(), cause: no_files() }),
        };
        own.or_else(|error| self.base.as_ref().and_then(|base| base.theme_within(&folder).ok()).ok_or(error))
    }

    fn on_disk(path: &Path, manifest: &str) -> Result<Self, PackError> {
        let file = if path.is_dir() { path.join(manifest) } else { path.to_owned() };
        let not_text = |_| io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text; save it as UTF-8");
        let text = read_limited(&file)
            .and_then(|bytes| String::from_utf8(bytes).map_err(not_text))
            .map_err(|cause| PackError::Read { path: file.clone(), cause })?;
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        let source = Self::new(Home::Folder(folder), file.display().to_string(), &text);
        source.note_file(&file);
        Ok(source)
    }

    pub(super) fn builtin(name: &str) -> Result<Self, PackError> {
        Self::embedded(name, MANIFEST)
    }

    fn embedded(name: &str, manifest: &str) -> Result<Self, PackError> {
        let file = format!("{name}/{manifest}");
        match BUILTIN.get_file(&file).and_then(|file| file.contents_utf8()) {
            Some(text) => Ok(Self::new(Home::Builtin(name.to_owned()), file, text)),
            None => Err(PackError::NotFound { path: name.into(), builtin: builtin_names() }),
        }
    }

    pub(super) fn text(text: &str) -> Self {
        Self::new(Home::Nowhere, MANIFEST.to_owned(), text)
    }

    pub fn manifest(&self) -> &str {
        &self.manifest
    }

    pub fn problem(&self, span: Span, message: String, fix: Option<String>) -> Problem {
        if let (Some(base), Some(start)) = (&self.base, span.start.checked_sub(self.manifest.len() + 1)) {
            return base.problem(start..start + span.len(), message, fix);
        }
        if let Some((_, source, span)) =
            self.mappings[..self.mappings.partition_point(|mapping| mapping.0 <= span.start)].last()
        {
            return source.problem(span.clone(), message, fix);
        }
        let quoted = self.quoted.get_or_init(|| masked(&self.manifest).into());
        Problem::new(miette::NamedSource::new(printable(&self.name), quoted.clone()), span, message, fix)
    }

    pub fn error(&self, span: Span, message: impl Into<String>, fix: Option<&str>) -> PackError {
        PackError::Invalid { problems: vec![self.problem(span, message.into(), fix.map(str::to_owned))] }
    }
}

pub(super) fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "a pack made from text has no files")
}

pub(crate) fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than the limit of {MAX_FILE_MIB} MiB")));
    }
    Ok(bytes)
}
