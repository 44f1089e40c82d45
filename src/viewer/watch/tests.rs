//! Tests on real files, with the system's own events.

use std::fs;
use std::path::Path;

use notify_debouncer_full::notify::{self, RecursiveMode};

use super::*;

const DEADLINE: Duration = Duration::from_secs(60);

/// A detector that is run by hand, so that a test can tell that an event has come and has meant nothing.
struct Bench {
    folder: tempfile::TempDir,
    detector: Detector<RecommendedWatcher>,
    events: Receiver<DebounceEventResult>,
    writes: usize,
}

impl Bench {
    fn new() -> Self {
        let (sender, events) = mpsc::channel();
        let detector = Detector::new(move |events| _ = sender.send(events));
        Self { folder: tempfile::tempdir().unwrap(), detector, events, writes: 0 }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Each write has a size of its own, since two may get the same time.
    fn write(&mut self, name: &str) {
        self.writes += 1;
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), "x".repeat(self.writes)).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    #[cfg(unix)]
    fn link(&self, name: &str, target: &str) {
        let _ = fs::remove_file(self.path(name));
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    fn add(&mut self, snapshot: Snapshot) {
        self.detector.snapshot.merge(snapshot);
        assert!(!self.detector.look());
    }

    fn watch(&mut self, name: &str) {
        self.add(Snapshot::of_files([self.path(name)]));
    }

    /// Waits for events, and returns whether they meant a change.
    #[track_caller]
    fn next_events_are_a_change(&mut self) -> bool {
        self.detector.folders.note(self.events.recv_timeout(DEADLINE).expect("no event came"));
        self.detector.look()
    }

    #[track_caller]
    fn expect_change(&mut self) {
        while !self.next_events_are_a_change() {}
        assert_eq!(self.detector.folders.refusal(), None);
    }
}

#[test]
fn a_file_is_followed_when_it_is_written_replaced_or_deleted() {
    let mut bench = Bench::new();
    bench.write("pack.toml");
    bench.watch("pack.toml");
    for _ in 0..2 {
        bench.write("pack.toml.new");
        bench.rename("pack.toml.new", "pack.toml");
        bench.expect_change();
    }
    bench.write("pack.toml");
    bench.expect_change();
    fs::remove_file(bench.path("pack.toml")).unwrap();
    bench.expect_change();
}

#[test]
fn a_missing_file_is_noticed_when_it_appears() {
    for name in ["grass.png", "art/summer/grass.png"] {
        let mut bench = Bench::new();
        bench.watch(name);
        for _ in 0..2 {
            bench.write(name);
            bench.expect_change();
        }
    }
}

#[test]
fn folders_that_appear_one_by_one_are_no_change_until_the_file_does() {
    let mut bench = Bench::new();
    bench.watch("art/summer/grass.png");
    for folder in ["art", "art/summer"] {
        fs::create_dir(bench.path(folder)).unwrap();
        assert!(!bench.next_events_are_a_change());
    }
    bench.write("art/summer/grass.png");
    bench.expect_change();
}

#[test]
#[cfg(unix)]
fn a_folder_that_takes_the_place_of_another_is_watched() {
    let mut bench = Bench::new();
    bench.write("pack/pack.toml");
    bench.watch("pack/pack.toml");
    let removals: [fn(&Bench); 2] =
        [|bench| bench.rename("pack", "old"), |bench| fs::remove_dir_all(bench.path("pack")).unwrap()];
    for remove in removals {
        remove(&bench);
        for _ in 0..3 {
            bench.write("pack/pack.toml");
            bench.expect_change();
        }
    }
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_may_be_turned_elsewhere() {
    let mut bench = Bench::new();
    for name in ["first/pack.toml", "second/grass.png", "art/grass.png"] {
        bench.write(name);
    }
    bench.link("first/grass.png", "../art/grass.png");
    bench.link("pack", "first");
    bench.link("circle", "circle");
    bench.watch("circle");
    bench.watch("pack/grass.png");
    bench.write("art/grass.png");
    bench.expect_change();

    bench.link("first/grass.png", "../later/grass.png");
    bench.expect_change();
    bench.write("later/grass.png");
    bench.expect_change();

    bench.link("pack", "second");
    bench.expect_change();
    bench.write("second/grass.png");
    bench.expect_change();
}

#[test]
#[cfg(unix)]
fn a_path_may_be_relative() {
    let mut bench = Bench::new();
    let to_root = "../".repeat(std::env::current_dir().unwrap().components().count() - 1);
    let relative = Path::new(&to_root).join(bench.path("pack.toml").strip_prefix("/").unwrap());
    bench.add(Snapshot::of_files([relative]));
    bench.write("pack.toml");
    bench.expect_change();
}

#[test]
fn reading_a_file_or_writing_another_is_no_change() {
    let mut bench = Bench::new();
    bench.write("pack.toml");
    bench.watch("pack.toml");
    for other in ["notes.txt", "island.world", "tileloom-1.png"] {
        fs::read(bench.path("pack.toml")).unwrap();
        bench.write(other);
        assert!(!bench.next_events_are_a_change(), "{other}");
    }
}

#[test]
fn a_listing_changes_with_any_new_file_but_the_viewers_own_until_it_is_forgotten() {
    let mut bench = Bench::new();
    bench.write("log.txt");
    bench.watch("pack.toml");
    bench.add(Snapshot::of_listings([bench.path("")]));
    for own in ["log.txt", "island.world", "tileloom-1.png", ".tileloom-a1b2c3"] {
        bench.write(own);
        assert!(!bench.next_events_are_a_change(), "{own}");
    }
    bench.write("land.tsx");
    bench.expect_change();
    bench.detector.snapshot.forget_listings();
    bench.write("sea.tsx");
    assert!(!bench.next_events_are_a_change());
}

#[test]
fn several_writes_in_a_row_are_one_change() {
    let mut bench = Bench::new();
    bench.watch("pack.toml");
    bench.watch("grass.png");
    bench.write("pack.toml");
    let mut later_writes = vec![bench.path("grass.png"), bench.path("pack.toml")];
    let write_during_rest = || {
        if let Some(file) = later_writes.pop() {
            fs::write(file, "longer than before").unwrap();
        }
    };
    assert!(bench.detector.look_until_rested(write_during_rest));
    assert!(later_writes.is_empty());
    assert!(!bench.next_events_are_a_change());
}

#[test]
fn the_thread_tells_of_each_change_and_ends_with_its_watch() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pack.toml");
    let mut watch = Watch::new();
    watch.add_files([file.clone()]);
    for text in ["first", "the second"] {
        assert_eq!(watch.news().next(), None);
        fs::write(&file, text).unwrap();
        assert_eq!(watch.news.recv_timeout(DEADLINE), Ok(News::Changed));
    }
    let news = std::mem::replace(&mut watch.news, mpsc::channel().1);
    drop(watch);
    assert_eq!(news.recv_timeout(DEADLINE), Err(mpsc::RecvTimeoutError::Disconnected));
}

/// A system that has no watches left or, unless it `STARTS`, no watchers either.
struct Exhausted<const STARTS: bool>;

impl<const STARTS: bool> Watcher for Exhausted<STARTS> {
    fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
        if STARTS { Ok(Self) } else { Err(notify::Error::generic("none left")) }
    }

    fn watch(&mut self, _: &Path, _: RecursiveMode) -> notify::Result<()> {
        Err(notify::Error::generic("none left"))
    }

    fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
        Ok(())
    }

    fn kind() -> notify::WatcherKind {
        notify::WatcherKind::NullWatcher
    }
}

#[test]
fn a_refusal_is_told_once() {
    for watch in [Watch::with_watcher::<Exhausted<true>>(), Watch::with_watcher::<Exhausted<false>>()] {
        let folders = [tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap()];
        let [first, second] = folders.each_ref().map(|folder| folder.path().join("pack.toml"));
        watch.add_files([first.clone()]);
        assert_eq!(watch.news.recv_timeout(DEADLINE), Ok(News::Refused("none left".to_owned())));

        // Adding a file makes it look. A second refusal would come before the change that it then finds.
        fs::write(first, "changed").unwrap();
        watch.add_files([second]);
        assert_eq!(watch.news.recv_timeout(DEADLINE), Ok(News::Changed));
    }
}
