//! Keeps the landmarks that have been planned: for one world, and for each thread.

use std::sync::{Arc, Mutex, PoisonError, TryLockError};

use super::course::Course;
use super::floor::Floor;
use super::memo::Memo;
use super::recent::Recent;
use super::sites::Site;
use super::{Extent, Placed, Square, connectivity, paths, rectangles, rivers};
use crate::fields::Probe;
use crate::grid::Cell;
use crate::hash::Seed;

/// What each kind of result may keep. That holds all that the rows of a batch share, even 1,000 chunks wide.
const KEPT_BYTES: usize = 12 << 20;
/// This many threads can each have notes of their own that last from call to call.
const MOST_NOTES: usize = 256;

/// What one caller keeps for itself, since it is cheap to work out or is asked for all the time.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub probe: Probe,
    pub(super) river_key: u32,
    pub(super) site_key: u32,
    pub(super) road_key: u32,
    pub(super) connectivity_key: u32,
    pub(super) prefab_key: u32,
    pub(super) quilt_key: u32,
    pub(super) rectangle_key: u32,
    pub(super) plots: Recent<connectivity::Plot, 32>,
    pub(super) knots: Recent<rivers::Knot, 64>,
    pub(super) sites: Recent<Option<Site>, 16>,
    pub(super) patches: Recent<Arc<Course>, 4>,
    pub(super) floors: Recent<Arc<Floor>, 4>,
    pub(super) scattered: Recent<Arc<[Placed]>, 4>,
}

impl Notes {
    fn new(seed: &Seed) -> Self {
        // These names are hashed, so they are part of every world.
        let [river_key, site_key, road_key, connectivity_key, prefab_key, quilt_key, rectangle_key] =
            ["rivers", "sites", "roads", "warren", "prefabs", "quilt", "rectangles"].map(|stream| seed.key(stream));
        Self {
            river_key,
            site_key,
            road_key,
            connectivity_key,
            prefab_key,
            quilt_key,
            rectangle_key,
            ..Self::default()
        }
    }
}

// No two locks share a cache line.
#[derive(Debug, Default)]
#[repr(align(64))]
struct NotesSlot(Mutex<Option<Box<Notes>>>);

/// What has been worked out so far for one world. Any number of threads may use it at once.
#[derive(Debug)]
pub(crate) struct LandmarkCache {
    notes: Box<[NotesSlot]>,
    /// By the square of a source, the rectangle that its river cannot leave.
    pub(super) valleys: Memo<Square, Option<Extent>>,
    /// The valleys that touch each square of a coarse grid.
    pub(super) basins: Memo<Square, Arc<[(Square, Extent)]>>,
    /// By the square of their source.
    pub(super) rivers: Memo<Square, Arc<Course>>,
    pub(super) sites: Memo<Square, Option<Site>>,
    /// By the square of the site that they leave, and their direction.
    pub(super) roads: Memo<(Square, usize), Arc<Course>>,
    /// The cells of rivers that are one tile wide, before and after they have joined others.
    pub(super) streams: Memo<(Square, bool), paths::Cells>,
    /// Those of such roads, by the square that they leave and their direction.
    pub(super) lanes: Memo<(Square, usize), paths::Cells>,
    pub(super) scattered: Memo<Square, Arc<[Placed]>>,
    /// By the top left cell of their chunk.
    pub(super) rectangles: Memo<Cell, Arc<[rectangles::Rectangle]>>,
    /// By their position among the routes.
    pub(super) routes: Memo<usize, Arc<Course>>,
    /// All that can reach the blocks of each patch of chunks.
    pub(super) patches: Memo<Square, Arc<Course>>,
    pub(super) floors: Memo<Square, Arc<Floor>>,
}

fn slice_bytes<T>(slice: &Arc<[T]>) -> usize {
    size_of_val(&**slice)
}

impl Default for LandmarkCache {
    fn default() -> Self {
        Self {
            notes: (0..MOST_NOTES).map(|_| NotesSlot::default()).collect(),
            valleys: Memo::new(KEPT_BYTES / 2, |_| 0),
            basins: Memo::new(KEPT_BYTES / 2, slice_bytes),
            // A river is long, so many rows of a batch need it.
            rivers: Memo::new(2 * KEPT_BYTES, |course| course.bytes()),
            sites: Memo::new(KEPT_BYTES / 2, |_| 0),
            roads: Memo::new(KEPT_BYTES, |course| course.bytes()),
            streams: Memo::new(KEPT_BYTES, slice_bytes),
            lanes: Memo::new(KEPT_BYTES, slice_bytes),
            scattered: Memo::new(KEPT_BYTES, slice_bytes),
            rectangles: Memo::new(KEPT_BYTES, slice_bytes),
            // A world has only so many.
            routes: Memo::new(usize::MAX, |_| 0),
            patches: Memo::new(KEPT_BYTES, |course| course.bytes()),
            floors: Memo::new(KEPT_BYTES, |_| size_of::<Floor>()),
        }
    }
}

impl LandmarkCache {
    /// Lends notes that nobody else is using. A thread of a pool gets the same ones each time, which know where it was.
    pub fn with_notes<T>(&self, seed: &Seed, ask: impl FnOnce(&mut Notes) -> T) -> T {
        let own = rayon::current_thread_index().map_or(0, |index| index + 1);
        let free = (own..own + MOST_NOTES).find_map(|index| match self.notes[index % MOST_NOTES].0.try_lock() {
            Ok(notes) => Some(notes),
            Err(TryLockError::Poisoned(error)) => Some(error.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        });
        match free {
            Some(mut notes) => ask(notes.get_or_insert_with(|| Box::new(Notes::new(seed)))),
            None => ask(&mut Notes::new(seed)),
        }
    }

    /// It waits for all notes to come back, so the caller must hold none.
    pub fn clear(&self) {
        for slot in &self.notes {
            *slot.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
        }
        for _ in 0..2 {
            self.age();
            self.routes.age();
        }
    }

    /// Forgets what has not been asked for since the last call, but for routes.
    pub fn age(&self) {
        let Self {
            notes: _,
            routes: _,
            valleys,
            basins,
            floors,
            rivers,
            sites,
            roads,
            streams,
            lanes,
            scattered,
            rectangles,
            patches,
        } = self;
        valleys.age();
        basins.age();
        floors.age();
        rivers.age();
        sites.age();
        roads.age();
        streams.age();
        lanes.age();
        scattered.age();
        rectangles.age();
        patches.age();
    }
}
