//! Keeps the outcomes of trial solves in the user's cache folder. Whatever fails here only costs time.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;

use tileloom::FitCache;

/// Names another folder. If it is empty, nothing is kept.
const VARIABLE: &str = "TILELOOM_CACHE";
const EXTENSION: &str = "tileloom-fit";
/// Past this many entries, the oldest go.
const MOST_ENTRIES: usize = 512;

pub struct Folder {
    path: PathBuf,
    /// Tells builds of one version apart.
    build: u64,
}

impl Folder {
    pub fn find() -> Option<Self> {
        let path = match std::env::var_os(VARIABLE) {
            Some(path) if path.is_empty() => return None,
            Some(path) => path.into(),
            None => directories::ProjectDirs::from("", "", "tileloom")?.cache_dir().to_owned(),
        };
        let program = std::env::current_exe().and_then(fs::metadata).ok()?;
        let mut hasher = DefaultHasher::new();
        (program.len(), program.modified().ok()?).hash(&mut hasher);
        Some(Self { path, build: hasher.finish() })
    }

    fn file(&self, key: &str) -> PathBuf {
        self.path.join(format!("{key}-{:016x}.{EXTENSION}", self.build))
    }

    fn write(&self, key: &str, entry: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.path)?;
        draft.write_all(entry)?;
        draft.persist(self.file(key))?;
        let own = fs::read_dir(&self.path)?
            .flatten()
            .filter(|file| file.path().extension().is_some_and(|own| own == EXTENSION));
        let mut files: Vec<_> =
            own.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path()))).collect();
        files.sort();
        files.iter().rev().skip(MOST_ENTRIES).try_for_each(|(_, path)| fs::remove_file(path))
    }
}

impl FitCache for Folder {
    fn load(&mut self, key: &str) -> Option<Vec<u8>> {
        fs::read(self.file(key)).ok()
    }

    fn store(&mut self, key: &str, entry: &[u8]) {
        _ = self.write(key, entry);
    }
}
