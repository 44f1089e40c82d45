//! Reads a bundle: a zip file with a pack's manifests, its art and what fitting chose. `docs/bundles.md` has the format.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Likeness, MOST_DEPTH};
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
    pub name: String,
    pub files: Files,
}

impl Bundle {
    pub fn read(bytes: Vec<u8>, path: &Path) -> io::Result<Arc<Self>> {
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
        // Each pack of the longest chain may have a supplement.
        let most = 2 * (MOST_DEPTH + 1);
        if index.manifests.len() > most {
            return Err(io::Error::other(format!("it is past the limit of {most} manifests")));
        }
        let generator = Generator::new(index.generator).map_err(io::Error::other)?;
        Ok(Arc::new(Self { index, generator, bytes, name: path.display().to_string(), files }))
    }

    pub fn text(&self, file: &str) -> io::Result<String> {
        let text = self.files.read(Path::new(file)).and_then(|bytes| io::read_to_string(&bytes[..]));
        text.map_err(|error| io::Error::other(format!("{file}: {error}")))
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
