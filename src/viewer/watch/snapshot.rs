//! Remembers the state of files, and finds the folders in which a change to them would show.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Ends a circle of links. Linux follows no more than this in one path.
const MOST_LINKS: usize = 40;

#[derive(PartialEq)]
struct FileState {
    /// With all links resolved.
    real_path: PathBuf,
    modified: Option<SystemTime>,
    bytes: u64,
}

/// When each entry of a folder was made, which tells one that was replaced. Writing to an entry changes nothing here,
/// or a log of the reloads that is kept in the folder would cause the next one.
type Listing = BTreeMap<OsString, Option<SystemTime>>;

/// Its paths are absolute, with their links as they were given.
#[derive(Default)]
pub(super) struct Snapshot {
    /// `None` for a file that is not there.
    files: BTreeMap<PathBuf, Option<FileState>>,
    listings: BTreeMap<PathBuf, Listing>,
}

impl Snapshot {
    pub fn of_files(files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { files: read_each(files, state_of), ..Self::default() }
    }

    pub fn of_listings(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { listings: read_each(folders, listing_of), ..Self::default() }
    }

    /// A path that is in both keeps its earlier state, so that a change between the two is not lost.
    pub fn merge(&mut self, later: Self) {
        for (file, state) in later.files {
            self.files.entry(file).or_insert(state);
        }
        for (folder, listing) in later.listings {
            self.listings.entry(folder).or_insert(listing);
        }
    }

    pub fn forget_listings(&mut self) {
        self.listings.clear();
    }

    /// Reads every state again. Returns whether any differs.
    pub fn refresh(&mut self) -> bool {
        let now = Self {
            files: read_each(self.files.keys().cloned(), state_of),
            listings: read_each(self.listings.keys().cloned(), listing_of),
        };
        let differs = now.files != self.files || now.listings != self.listings;
        *self = now;
        differs
    }

    /// The folders to watch, as things now lie on the disk. All exist, and have their links resolved.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        for file in self.files.keys() {
            let target = follow_links(file, &mut folders);
            folders.extend(target.parent().and_then(nearest_folder));
        }
        folders.extend(self.listings.keys().filter_map(|folder| nearest_folder(folder)));
        folders
    }
}

fn read_each<T>(paths: impl IntoIterator<Item = PathBuf>, read: fn(&Path) -> T) -> BTreeMap<PathBuf, T> {
    let mut states = BTreeMap::new();
    for path in paths.into_iter().filter_map(|path| std::path::absolute(path).ok()) {
        states.entry(path).or_insert_with_key(|path| read(path));
    }
    states
}

fn state_of(file: &Path) -> Option<FileState> {
    let metadata = file.metadata().ok()?;
    let real_path = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    Some(FileState { real_path, modified: metadata.modified().ok(), bytes: metadata.len() })
}

fn listing_of(folder: &Path) -> Listing {
    let Ok(entries) = folder.read_dir() else { return Listing::new() };
    entries
        .flatten()
        .filter(|entry| !is_viewers_own(&entry.file_name().to_string_lossy()))
        .map(|entry| (entry.file_name(), entry.metadata().and_then(|metadata| metadata.created()).ok()))
        .collect()
}

/// A screenshot, a saved world, or the hidden file that is about to become one.
fn is_viewers_own(name: &str) -> bool {
    name.starts_with("tileloom-") || name.starts_with(".tileloom-") || name.ends_with(".world")
}

/// Returns where `path` leads, even if nothing is there. Adds the folder of each link on the way, since the link itself
/// may be changed.
fn follow_links(path: &Path, folders: &mut BTreeSet<PathBuf>) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let outermost = path.ancestors().filter_map(|link| Some((link, link.read_link().ok()?))).last();
        let Some((link, target)) = outermost else { break };
        let Some(folder) = link.parent() else { break };
        // Links in the root, such as `/tmp` on macOS, stay as they are. Watching it there means hearing the whole disk.
        if folder.parent().is_some() {
            folders.extend(nearest_folder(folder));
        }
        let rest = path.components().skip(link.components().count());
        path = folder.join(target).components().chain(rest).collect();
    }
    path
}

/// The folder itself or, until that is made, the one in which the next part of its path will appear.
fn nearest_folder(folder: &Path) -> Option<PathBuf> {
    let nearest = folder.ancestors().find(|folder| folder.is_dir())?;
    Some(nearest.canonicalize().unwrap_or_else(|_| nearest.to_owned()))
}
