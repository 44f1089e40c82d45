//! Decides whether the watched files have changed.
//!
//! The system's events only say when to look, and the files' own states decide. So it makes no difference how an editor
//! saves, and neither reading a file nor writing another one beside it counts.

use notify_debouncer_full::DebounceEventResult;
use notify_debouncer_full::notify::Watcher;

use super::folders::Folders;
use super::snapshot::Snapshot;

pub(super) struct Detector<W: Watcher> {
    pub snapshot: Snapshot,
    pub folders: Folders<W>,
}

impl<W: Watcher> Detector<W> {
    /// `on_events` is called, on another thread, when it is time to look.
    pub fn new(on_events: impl FnMut(DebounceEventResult) + Send + 'static) -> Self {
        Self { snapshot: Snapshot::default(), folders: Folders::new(on_events) }
    }

    /// Returns whether anything has changed since the last look.
    pub fn look(&mut self) -> bool {
        // A folder that is made before its parent is watched gives no event, so this goes on until none is new.
        while self.folders.watch_only(self.snapshot.folders()) {}
        // Second, so that each change is either seen now or gives an event.
        self.snapshot.refresh()
    }

    /// Like [`look`](Self::look), but after a change it returns only once a whole `rest` has brought no further one.
    pub fn look_until_rested(&mut self, mut rest: impl FnMut()) -> bool {
        let mut has_changed = false;
        while self.look() {
            has_changed = true;
            rest();
        }
        has_changed
    }
}
