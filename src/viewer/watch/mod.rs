//! Watches a pack's files for changes, on a thread of its own so that no frame waits for the disk.

mod detector;
mod folders;
mod snapshot;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use detector::Detector;
use notify_debouncer_full::DebounceEventResult;
use notify_debouncer_full::notify::{RecommendedWatcher, Watcher};
use snapshot::Snapshot;

/// How long all the files must stay the same before a change is told.
const REST: Duration = Duration::from_millis(300);

/// What the watching thread has to tell.
#[derive(Debug, PartialEq)]
pub(super) enum News {
    /// Files have changed, and have then rested.
    Changed,
    /// Why the system does not watch some or all of the files. It comes at most once.
    Refused(String),
}

/// What the watching thread waits for.
enum Input {
    Add(Snapshot),
    ForgetListings,
    Events(DebounceEventResult),
    Stop,
}

pub(super) struct Watch {
    inputs: Sender<Input>,
    news: Receiver<News>,
}

impl Watch {
    pub fn new() -> Self {
        Self::with_watcher::<RecommendedWatcher>()
    }

    fn with_watcher<W: Watcher>() -> Self {
        let (inputs, received_inputs) = mpsc::channel();
        let (sent_news, news) = mpsc::channel();
        let work = {
            let inputs = inputs.clone();
            let sent_news = sent_news.clone();
            move || {
                serve(
                    Detector::<W>::new(move |events| _ = inputs.send(Input::Events(events))),
                    received_inputs,
                    sent_news,
                )
            }
        };
        if let Err(error) = std::thread::Builder::new().name("tileloom watch".to_owned()).spawn(work) {
            let _ = sent_news.send(News::Refused(error.to_string()));
        }
        Self { inputs, news }
    }

    /// Watches these files from now on. They need not exist, nor need their folders.
    pub fn add_files(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.send(Input::Add(Snapshot::of_files(files)));
    }

    /// Also counts it as a change when any file comes to one of these folders or leaves it, unless the viewer wrote it.
    pub fn add_listings(&self, folders: impl IntoIterator<Item = PathBuf>) {
        self.send(Input::Add(Snapshot::of_listings(folders)));
    }

    pub fn forget_listings(&self) {
        self.send(Input::ForgetListings);
    }

    /// What has happened since the last call. It never waits.
    pub fn news(&self) -> impl Iterator<Item = News> {
        self.news.try_iter()
    }

    fn send(&self, input: Input) {
        // This fails only if the thread could not start, which has been told.
        let _ = self.inputs.send(input);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        // The thread's own watcher keeps the channel open.
        self.send(Input::Stop);
    }
}

fn serve<W: Watcher>(mut detector: Detector<W>, inputs: Receiver<Input>, news: Sender<News>) {
    let mut has_told_refusal = false;
    while let Ok(first) = inputs.recv() {
        for input in std::iter::once(first).chain(inputs.try_iter()) {
            match input {
                Input::Add(snapshot) => detector.snapshot.merge(snapshot),
                Input::ForgetListings => detector.snapshot.forget_listings(),
                Input::Events(events) => detector.folders.note(events),
                Input::Stop => return,
            }
        }
        let has_changed = detector.look_until_rested(|| std::thread::sleep(REST));
        if !has_told_refusal && let Some(why) = detector.folders.refusal() {
            has_told_refusal = true;
            let _ = news.send(News::Refused(why.to_owned()));
        }
        if has_changed {
            let _ = news.send(News::Changed);
        }
    }
}
