//! Where a pack's files are: in a folder of some [`Files`], in a bundle, or in the crate itself.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::builtin::{self, BUILTIN};
#[cfg(feature = "bundle")]
use super::bundle::Bundle;
use super::{MANIFEST, PackError, Problem, Span};
use crate::files::Files;
use crate::generator::Generator;
use crate::text::{is_binary, masked, printable};

const THEME: &str = "theme.toml";

#[derive(Clone, Debug)]
pub(crate) enum Home {
    Folder(PathBuf),
    Builtin(String),
    /// The manifest was written for a foreign file.
    #[cfg(feature = "import")]
    Imported {
        /// The file that each image's name stands for.
        images: indexmap::IndexMap<String, PathBuf>,
        /// The PNG of each image that the importer made, by its name.
        composed: indexmap::IndexMap<String, Arc<[u8]>>,
        /// Where its images belong. `None` for Tiled's files, which may name any image.
        folder: Option<PathBuf>,
        /// If a pack names Tiled's files, and not the user: those files. Their images are then confined.
        named_files: Option<Vec<PathBuf>>,
    },
    #[cfg(feature = "bundle")]
    Bundled {
        bundle: Arc<Bundle>,
        /// For a theme: the folder that it had.
        theme: Option<String>,
    },
    Nowhere,
}

/// From this byte of a generated manifest on, its faults are those of a place in another file.
pub(crate) type Mapping = (usize, Arc<Source>, Span);

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub home: Home,
    /// What the paths of its `home` are paths in.
    pub files: Files,
    /// The manifest's name in messages.
    name: String,
    manifest: Arc<str>,
    /// The manifest as errors quote it.
    quoted: OnceLock<Arc<str>>,
    /// In rising order.
    pub mappings: Vec<Mapping>,
    /// The pack that it extends. Its places follow on from the end of `manifest`, and it has the files that this one lacks.
    pub base: Option<Box<Source>>,
    /// Whether it holds what was read from the maps of prefabs. It then ends the chain, but is merged last.
    pub is_supplement: bool,
    /// The name without a version that a built-in pack was asked for by.
    pub bare_name: Option<String>,
    /// The files that were read or looked for, each with whether it is on the disk. A pack's themes share its list.
    noted: Arc<Mutex<BTreeSet<(PathBuf, bool)>>>,
}

impl Source {
    pub fn new(files: Files, home: Home, name: String, text: &str) -> Self {
        Self {
            home,
            files,
            name,
            manifest: text.trim_start_matches('\u{feff}').into(),
            quoted: OnceLock::new(),
            mappings: Vec::new(),
            base: None,
            is_supplement: false,
            bare_name: None,
            noted: Arc::default(),
        }
    }

    pub fn note_file(&self, path: &Path) {
        self.note(&self.files, path);
    }

    fn note(&self, files: &Files, path: &Path) {
        self.noted.lock().unwrap_or_else(PoisonError::into_inner).insert((path.to_owned(), files.is_disk()));
    }

    /// The files that it and its bases have read or looked for: those on the disk, or else all the others.
    pub fn noted_files(&self, on_disk: bool) -> Vec<PathBuf> {
        let noted = self.chain().flat_map(|own| own.noted.lock().unwrap_or_else(PoisonError::into_inner).clone());
        noted.filter_map(|(path, is_on_disk)| (is_on_disk == on_disk).then_some(path)).collect()
    }

    /// Itself, the pack that it extends, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |own| own.base.as_deref())
    }

    /// The source in its chain that a place lies in.
    #[cfg(feature = "import")]
    pub fn holder(&self, span: &Span) -> &Self {
        match (&self.base, span.start.checked_sub(self.manifest.len() + 1)) {
            (Some(base), Some(start)) => base.holder(&(start..start)),
            _ => self,
        }
    }

    /// Where a path that its manifest names leads, unless it has no folder.
    pub fn path_to(&self, name: &str) -> Option<PathBuf> {
        let Home::Folder(home) = &self.home else { return None };
        Some(home.join(name.replace('\\', "/")))
    }

    /// The folders among its files where a licence of its art would lie.
    #[cfg(all(feature = "bundle", feature = "export"))]
    pub fn folders_of_notices(&self) -> Vec<&Path> {
        match &self.home {
            Home::Folder(folder) => vec![folder],
            #[cfg(feature = "import")]
            Home::Imported { images, folder, .. } => {
                images.values().take(1).filter_map(|image| image.parent()).chain(folder.as_deref()).collect()
            }
            Home::Bundled { .. } => vec![Path::new("")],
            Home::Builtin(_) | Home::Nowhere => Vec::new(),
        }
    }

    /// A pack's folder, the manifest in one, or a bundle.
    pub fn folder(files: &Files, path: &Path) -> Result<Self, PackError> {
        if !files.exists(path) {
            return Err(PackError::NotFound { path: path.to_owned(), builtin: builtin::names() });
        }
        if super::is_bundle(path) && files.is_file(path) {
            return Self::bundled(files, path);
        }
        Self::read(files, path, MANIFEST)
    }

    #[cfg(feature = "bundle")]
    fn bundled(files: &Files, path: &Path) -> Result<Self, PackError> {
        let bytes = files.read(path).map_err(|cause| PackError::Read { path: path.to_owned(), cause })?;
        Self::of_bundle(bytes, path).inspect(|source| source.note(files, path))
    }

    #[cfg(not(feature = "bundle"))]
    fn bundled(_: &Files, path: &Path) -> Result<Self, PackError> {
        let cause = io::Error::other("tileloom was built without its `bundle` feature");
        Err(PackError::Read { path: path.to_owned(), cause })
    }

    /// A theme's folder, or the `theme.toml` in one.
    pub fn theme_at(&self, files: &Files, path: &Path) -> Result<Self, PackError> {
        self.note(files, &if files.is_file(path) { path.to_owned() } else { path.join(THEME) });
        Ok(Self { noted: self.noted.clone(), ..Self::read(files, path, THEME)? })
    }

    /// A theme's folder that the manifest names.
    pub fn theme_within(&self, folder: &str) -> Result<Self, PackError> {
        let folder = folder.replace('\\', "/");
        let own = match &self.home {
            Home::Folder(home) => self.theme_at(&self.files, &home.join(&folder)),
            Home::Builtin(home) => Self::embedded(&format!("{home}/{folder}"), THEME),
            #[cfg(feature = "bundle")]
            Home::Bundled { bundle, .. } => Self::bundled_theme(bundle, &folder),
            _ => Err(PackError::Read { path: folder.as_str().into(), cause: no_files() }),
        };
        match own {
            Ok(own) => Ok(Self { base: self.base.as_ref().map(|base| Box::new(base.within(&folder))), ..own }),
            Err(error) => self.base.as_ref().and_then(|base| base.theme_within(&folder).ok()).ok_or(error),
        }
    }

    /// One of its folders and that of each base, as places to look for images.
    fn within(&self, folder: &str) -> Self {
        let home = match &self.home {
            Home::Folder(home) => Home::Folder(home.join(folder)),
            Home::Builtin(home) => Home::Builtin(format!("{home}/{folder}")),
            #[cfg(feature = "bundle")]
            Home::Bundled { bundle, .. } => Home::Bundled { bundle: bundle.clone(), theme: Some(folder.to_owned()) },
            _ => Home::Nowhere,
        };
        let base = self.base.as_ref().map(|base| Box::new(base.within(folder)));
        Self { base, noted: self.noted.clone(), ..Self::new(self.files.clone(), home, String::new(), "") }
    }

    fn read(files: &Files, path: &Path, manifest: &str) -> Result<Self, PackError> {
        let file = if files.is_folder(path) { path.join(manifest) } else { path.to_owned() };
        let not_text = |error: std::string::FromUtf8Error| {
            let cause = match is_binary(&String::from_utf8_lossy(error.as_bytes())) {
                true => format!("it is a binary file, and no {manifest}"),
                false => "it is not UTF-8 text; save it as UTF-8".to_owned(),
            };
            io::Error::new(io::ErrorKind::InvalidData, cause)
        };
        let text = files
            .read(&file)
            .and_then(|bytes| String::from_utf8(bytes).map_err(not_text))
            .map_err(|cause| PackError::Read { path: file.clone(), cause })?;
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        let source = Self::new(files.clone(), Home::Folder(folder), file.display().to_string(), &text);
        source.note_file(&file);
        Ok(source)
    }

    pub fn builtin(name: &str, generator: Generator) -> Result<Self, PackError> {
        let source = Self::embedded(&builtin::folder(name, generator), MANIFEST)?;
        Ok(Self { bare_name: (!name.contains('@')).then(|| name.to_owned()), ..source })
    }

    fn embedded(name: &str, manifest: &str) -> Result<Self, PackError> {
        let file = format!("{name}/{manifest}");
        match BUILTIN.get_file(&file).and_then(|file| file.contents_utf8()) {
            Some(text) => Ok(Self::new(Files::none(), Home::Builtin(name.to_owned()), file, text)),
            None => Err(PackError::NotFound { path: name.into(), builtin: builtin::names() }),
        }
    }

    /// Marks a generated manifest as one to merge over a pack.
    #[cfg(feature = "import")]
    pub fn supplement(self) -> Self {
        Self { is_supplement: true, ..self }
    }

    pub fn text(text: &str) -> Self {
        Self::new(Files::none(), Home::Nowhere, MANIFEST.to_owned(), text)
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

#[cfg(feature = "bundle")]
impl Source {
    /// The pack in a bundle, with all that it extends.
    pub fn of_bundle(bytes: Vec<u8>, path: &Path) -> Result<Self, PackError> {
        let chain = Bundle::read(bytes, path).and_then(|bundle| {
            let mut chain = None;
            for file in bundle.index.manifests.iter().rev() {
                let mut own = Self::in_bundle(&bundle, file, None)?;
                (own.base, own.is_supplement) = (chain.map(Box::new), bundle.index.supplements.contains(file));
                chain = Some(own);
            }
            chain.ok_or_else(|| io::Error::other("it lists no manifest"))
        });
        chain.map_err(|cause| PackError::Read { path: path.to_owned(), cause })
    }

    pub fn bundle(&self) -> Option<&Bundle> {
        if let Home::Bundled { bundle, .. } = &self.home { Some(bundle) } else { None }
    }

    fn bundled_theme(bundle: &Arc<Bundle>, folder: &str) -> Result<Self, PackError> {
        let theme = bundle.index.themes.get(folder).ok_or_else(|| io::Error::other("it is not in the bundle"));
        let source = theme.and_then(|theme| Self::in_bundle(bundle, &theme.manifest, Some(folder)));
        source.map_err(|cause| PackError::Read { path: folder.into(), cause })
    }

    fn in_bundle(bundle: &Arc<Bundle>, file: &str, theme: Option<&str>) -> io::Result<Self> {
        let home = Home::Bundled { bundle: bundle.clone(), theme: theme.map(str::to_owned) };
        Ok(Self::new(bundle.files.clone(), home, format!("{}/{file}", bundle.name), &bundle.text(file)?))
    }
}

pub(super) fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "a pack made from text has no files")
}
