//! Asks the system for the events of a changing set of folders.
//!
//! Folders are watched in place of files, since a watch on a file ends when an editor replaces it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify_debouncer_full::notify::{self, RecursiveMode, Watcher};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

/// Events come in batches, at most one in this time, however busy a folder is.
const BATCH_TIME: Duration = Duration::from_millis(100);

pub(super) struct Folders<W: Watcher> {
    debouncer: notify::Result<Debouncer<W, NoCache>>,
    /// With those that were refused, so that they are not tried again and again.
    watched: BTreeSet<PathBuf>,
    refusal: Option<String>,
}

impl<W: Watcher> Folders<W> {
    pub fn new(on_events: impl FnMut(DebounceEventResult) + Send + 'static) -> Self {
        let config = Config::default().with_timeout(BATCH_TIME).with_tick_rate(BATCH_TIME);
        Self { debouncer: new_debouncer_opt(config, on_events, NoCache), watched: BTreeSet::new(), refusal: None }
    }

    /// Returns whether the set is a new one.
    pub fn watch_only(&mut self, wanted: BTreeSet<PathBuf>) -> bool {
        if wanted == self.watched {
            return false;
        }
        self.unwatch_where(|folder| !wanted.contains(folder));
        for folder in &wanted - &self.watched {
            if let Err(why) = self.watch(&folder) {
                // One that has just been deleted is no refusal.
                if !folder.is_dir() {
                    continue;
                }
                self.refusal.get_or_insert(why);
            }
            self.watched.insert(folder);
        }
        true
    }

    /// Gives up the watches that these events may have ended, so that [`watch_only`](Self::watch_only) renews them.
    /// A watch ends when its folder is moved or deleted, even if another takes its name.
    pub fn note(&mut self, events: DebounceEventResult) {
        match events {
            Ok(events) => self.unwatch_where(|folder| {
                events
                    .iter()
                    .any(|event| event.need_rescan() || event.paths.iter().any(|path| folder.starts_with(path)))
            }),
            Err(errors) => {
                if let Some(error) = errors.first() {
                    self.refusal.get_or_insert_with(|| error.to_string());
                }
            }
        }
    }

    /// The first reason that the system gave for not watching a folder.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    fn watch(&mut self, folder: &Path) -> Result<(), String> {
        let debouncer = self.debouncer.as_mut().map_err(|error| error.to_string())?;
        debouncer.watch(folder, RecursiveMode::NonRecursive).map_err(|error| error.to_string())
    }

    fn unwatch_where(&mut self, is_done: impl Fn(&Path) -> bool) {
        for folder in self.watched.extract_if(.., |folder| is_done(folder)) {
            if let Ok(debouncer) = &mut self.debouncer {
                // The watch may have ended by itself.
                let _ = debouncer.unwatch(folder);
            }
        }
    }
}
