//! Reads a bundle: a zip file with a pack's manifests, its art and what fitting chose. `docs/bundles.md` has the format.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::extend::MOST_DEPTH;
use super::source::Home;
use super::{Likeness, PackError, Source};
use crate::files::{Files, MAX_FILE_MIB, check_size};
use crate::generator::Generator;

/// The version of the format that this crate reads and writes.
pub(crate) const FORMAT: u32 = 1;
pub(crate) const INDEX: &str = "bundle.json";
pub(crate) const FIT: &str = "fit.txt";

/// What is where in a bundle.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Index {
    pub format: u32,
    pub generator: u64,
    /// The pack's own, then that of the pack that it extends, and so on.
    pub manifests: Vec<String>,
    /// Those of them that hold what was read from the maps of prefabs.
    pub supplements: Vec<String>,
    /// For each name in the manifests, its file.
    pub images: BTreeMap<String, String>,
    /// By the folders that the manifests name.
    pub themes: BTreeMap<String, ThemeIndex>,
    pub likeness: Option<Likeness>,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct ThemeIndex {
    pub manifest: String,
    pub images: BTreeMap<String, String>,
}

#[derive(Debug)]
pub(crate) struct Bundle {
    pub index: Index,
    pub generator: Generator,
    #[cfg_attr(not(feature = "export"), expect(dead_code, reason = "only a pack that is written out copies them"))]
    pub bytes: Arc<[u8]>,
    /// What messages call it.
    name: String,
    files: Files,
}

/// The pack in a bundle, with all that it extends.
pub(crate) fn open(bytes: Vec<u8>, path: &Path) -> Result<Source, PackError> {
    Bundle::read(bytes, path).and_then(Bundle::source).map_err(|cause| PackError::Read { path: path.to_owned(), cause })
}

impl Bundle {
    fn read(bytes: Vec<u8>, path: &Path) -> io::Result<Arc<Self>> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }

        check_size(&bytes)?;
        let bytes = Arc::<[u8]>::from(bytes);
        let damaged = |cause: &dyn std::fmt::Display| io::Error::other(format!("it is no whole bundle: {cause}"));
        let archive = zip::ZipArchive::new(Cursor::new(bytes.clone())).map_err(|error| damaged(&error))?;
        let names: Vec<_> = archive.file_names().map(String::from).collect();
        let files = Files::from_reader(names, move |name| {
            let mut content = Vec::new();
            archive.clone().by_name(name)?.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut content)?;
            Ok(content)
        });
        let text = files.read(Path::new(INDEX)).map_err(|error| damaged(&format!("{INDEX}: {error}")))?;
        // A newer format would otherwise fail on its first change.
        let Header { format } = serde_json::from_slice(&text).map_err(|error| damaged(&error))?;
        if format != FORMAT {
            return Err(io::Error::other(format!("it has format {format}, and this tileloom reads format {FORMAT}")));
        }
        let index: Index = serde_json::from_slice(&text).map_err(|error| damaged(&error))?;
        let generator = Generator::new(index.generator).map_err(io::Error::other)?;
        Ok(Arc::new(Self { index, generator, bytes, name: path.display().to_string(), files }))
    }

    fn source(self: Arc<Self>) -> io::Result<Source> {
        // Each pack of the longest chain may have a supplement.
        let most = 2 * (MOST_DEPTH + 1);
        if self.index.manifests.len() > most {
            return Err(io::Error::other(format!("it is past the limit of {most} manifests")));
        }
        let mut chain = None;
        for file in self.index.manifests.iter().rev() {
            let mut own = self.manifest(file, None)?;
            (own.base, own.is_supplement) = (chain.map(Box::new), self.index.supplements.contains(file));
            chain = Some(own);
        }
        chain.ok_or_else(|| io::Error::other("it lists no manifest"))
    }

    fn manifest(self: &Arc<Self>, file: &str, theme: Option<&str>) -> io::Result<Source> {
        let text = self.files.read(Path::new(file)).and_then(|bytes| io::read_to_string(&bytes[..]));
        let text = text.map_err(|error| io::Error::other(format!("{file}: {error}")))?;
        let home = Home::Bundled { bundle: self.clone(), theme: theme.map(str::to_owned) };
        Ok(Source::new(self.files.clone(), home, format!("{}/{file}", self.name), &text))
    }

    /// The theme that its manifests name by this folder.
    pub fn theme(self: &Arc<Self>, folder: &str) -> Result<Source, PackError> {
        let theme = self.index.themes.get(folder).ok_or_else(|| io::Error::other("it is not in the bundle"));
        let source = theme.and_then(|theme| self.manifest(&theme.manifest, Some(folder)));
        source.map_err(|cause| PackError::Read { path: folder.into(), cause })
    }

    /// The file of an image that its manifests name, or that of one of its themes.
    pub fn image(&self, theme: Option<&str>, name: &str) -> Option<&Path> {
        let images = match theme {
            Some(folder) => &self.index.themes.get(folder)?.images,
            None => &self.index.images,
        };
        images.get(name).map(Path::new)
    }

    /// What fitting chose, as an entry of a [`FitCache`](crate::FitCache).
    pub fn fit(&self) -> Option<Vec<u8>> {
        self.files.read(Path::new(FIT)).ok()
    }
}
