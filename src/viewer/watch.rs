//! Watches a pack's files for changes. It polls, which works on every file system and with editors that save by
//! replacing a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const PERIOD: Duration = Duration::from_millis(300);

/// When a file was written, and its size. `None` if it is not there.
type FileState = Option<(SystemTime, u64)>;

fn state_of(path: &Path) -> FileState {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(super) struct Watch {
    files: BTreeMap<PathBuf, FileState>,
    looked: Instant,
    /// Whether a change was seen and has not been told yet.
    is_pending: bool,
}

impl Watch {
    pub fn new() -> Self {
        Self { files: BTreeMap::new(), looked: Instant::now(), is_pending: false }
    }

    pub fn add(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        files.into_iter().for_each(|file| _ = self.files.entry(file).or_insert_with_key(|file| state_of(file)));
    }

    /// True once some file has changed, and all have then rested for a moment.
    pub fn has_changed(&mut self) -> bool {
        if self.looked.elapsed() < PERIOD {
            return false;
        }
        self.looked = Instant::now();
        let changes =
            self.files.iter_mut().map(|(file, known)| (state_of(file), known)).filter(|(now, known)| now != *known);
        let is_changing = changes.map(|(now, known)| *known = now).count() > 0;
        std::mem::replace(&mut self.is_pending, is_changing) && !is_changing
    }
}
