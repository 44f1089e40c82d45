//! Tracks the places that a world streams around, and lists the chunks that they want, nearest first.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::grid::{CHUNK_SIDE, Cell, Chunk, ChunkRect, Region};

/// A chunk despawns only this many cells outside every focus, so that pacing to and fro is free.
const HYSTERESIS_CELLS: u32 = 2 * CHUNK_SIDE as u32;
/// Loading favours where a focus would be after this many more moves like its last.
const LEAD_MOVES: i64 = 20;

/// Foci that have not moved for this many updates are at rest.
pub(crate) const STILL_UPDATES: u32 = 8;

/// Names a focus of one [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FocusId(u64);

/// Keeps the chunks on a screen resident, for as long as it lives. [`World::add_view`](crate::World::add_view) makes one.
///
/// Unlike a game's focus, it can be moved without the world, and a GPU's tiles are not read back for it. Those chunks
/// stay on the device, and raise no events until a game's focus or a pin makes them readable.
#[derive(Debug)]
pub struct ViewFocus(Arc<Mutex<Option<Focus>>>);

impl ViewFocus {
    /// Wants the chunks within `reach_cells` of `centre`, along x and along y, from the world's next update on.
    pub fn place(&self, centre: Cell, reach_cells: [u32; 2]) {
        let mut placed = lock(&self.0);
        let focus = placed.get_or_insert(Focus { centre, reach: reach_cells, on_host: false, step: [0; 2] });
        focus.move_to(centre);
        focus.reach = reach_cells;
    }

    /// Wants no chunks, until it is placed again.
    pub fn clear(&self) {
        *lock(&self.0) = None;
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy, Debug)]
struct Focus {
    centre: Cell,
    /// Cells to each side, along x and y.
    reach: [u32; 2],
    /// Whether the game reads its tiles, rather than just drawing them.
    on_host: bool,
    /// Its last move, in cells.
    step: [i64; 2],
}

impl Focus {
    fn move_to(&mut self, centre: Cell) {
        self.step = [i64::from(centre.x) - i64::from(self.centre.x), i64::from(centre.y) - i64::from(self.centre.y)];
        self.centre = centre;
    }

    /// All that decides which chunks it wants, and how.
    fn demand(&self) -> (ChunkRect, bool) {
        (self.chunks(0), self.on_host)
    }

    fn chunks(&self, margin_cells: u32) -> ChunkRect {
        Region::around(self.centre, self.reach).grown([margin_cells; 2]).chunks()
    }

    /// The square of a chunk's distance from a little ahead of the focus.
    fn remoteness(&self, chunk: Chunk) -> i64 {
        let middle = chunk.origin().offset(CHUNK_SIDE / 2, CHUNK_SIDE / 2);
        let along = |axis: usize, chunk: i32, centre: i32| {
            let most = i64::from(self.reach[axis]) / 2;
            (i64::from(chunk) - i64::from(centre) - (self.step[axis] * LEAD_MOVES).clamp(-most, most)).pow(2)
        };
        along(0, middle.x, self.centre.x) + along(1, middle.y, self.centre.y)
    }
}

/// What the foci want at one moment.
pub(super) struct Wanted {
    /// Nearest first, each with whether the host needs its tiles.
    pub chunks: IndexMap<Chunk, bool, FxBuildHasher>,
    kept: Vec<ChunkRect>,
}

impl Wanted {
    /// Whether a resident chunk is near enough to stay.
    pub fn keeps(&self, chunk: Chunk) -> bool {
        self.kept.iter().any(|area| area.contains(chunk))
    }
}

pub(super) struct Foci {
    of_game: BTreeMap<FocusId, Focus>,
    views: Mutex<Vec<Weak<Mutex<Option<Focus>>>>>,
    /// Each focus's demand at the last [`wanted`](Self::wanted). `None` if that has to be asked again anyway.
    listed: Option<Vec<(ChunkRect, bool)>>,
    /// Each focus's centre and reach at the last update, and for how many updates they have been so.
    places: Vec<(Cell, [u32; 2])>,
    still_updates: u32,
}

impl Foci {
    pub fn new() -> Self {
        Self {
            of_game: BTreeMap::new(),
            views: Mutex::default(),
            listed: Some(Vec::new()),
            places: Vec::new(),
            still_updates: 0,
        }
    }

    fn all(&self) -> Vec<Focus> {
        let mut views = lock(&self.views);
        views.retain(|view| view.strong_count() > 0);
        let placed = views.iter().filter_map(|view| *lock(&*view.upgrade()?));
        self.of_game.values().copied().chain(placed).collect()
    }

    pub fn add(&mut self, centre: Cell, radius_cells: u32) -> FocusId {
        // No two worlds share an id, so one that is kept across a rebuild moves nothing.
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = FocusId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        self.of_game.insert(id, Focus { centre, reach: [radius_cells; 2], on_host: true, step: [0; 2] });
        id
    }

    pub fn move_to(&mut self, id: FocusId, centre: Cell) {
        if let Some(focus) = self.of_game.get_mut(&id) {
            focus.move_to(centre);
        }
    }

    pub fn remove(&mut self, id: FocusId) {
        self.of_game.remove(&id);
    }

    pub fn add_view(&self) -> ViewFocus {
        let view = ViewFocus(Arc::default());
        lock(&self.views).push(Arc::downgrade(&view.0));
        view
    }

    pub fn has_view(&self, view: &ViewFocus) -> bool {
        lock(&self.views).iter().any(|own| own.as_ptr() == Arc::as_ptr(&view.0))
    }

    #[cfg(feature = "gpu")]
    pub fn end_views(&mut self) {
        lock(&self.views).clear();
    }

    pub fn count_update(&mut self) {
        let places: Vec<_> = self.all().iter().map(|focus| (focus.centre, focus.reach)).collect();
        self.still_updates = if places == self.places { self.still_updates.saturating_add(1) } else { 1 };
        self.places = places;
    }

    pub fn are_still(&self) -> bool {
        self.still_updates >= STILL_UPDATES
    }

    /// Whether they may want other chunks than at the last [`wanted`](Self::wanted).
    pub fn have_changed(&self) -> bool {
        self.listed.as_ref().is_none_or(|listed| !self.all().iter().map(Focus::demand).eq(listed.iter().copied()))
    }

    pub fn forget_wanted(&mut self) {
        self.listed = None;
    }

    /// The `most` nearest chunks in any focus.
    pub fn wanted(&mut self, most: usize) -> Wanted {
        let all = self.all();
        self.listed = Some(all.iter().map(Focus::demand).collect());
        let mut ranked = Vec::new();
        for focus in &all {
            // A focus far larger than the pool is cut down before its chunks are listed.
            let thinnest = focus.chunks(0).size().into_iter().min().unwrap_or(1) as usize;
            let far = (most / thinnest).max(most.isqrt()).saturating_mul(CHUNK_SIDE as usize);
            let near = Focus { reach: focus.reach.map(|cells| (cells as usize).min(far) as u32), ..*focus };
            ranked.extend(near.chunks(0).iter().map(|chunk| (near.remoteness(chunk), chunk, focus.on_host)));
        }
        ranked.sort_unstable();
        let mut chunks = IndexMap::default();
        for (_, chunk, on_host) in ranked {
            if chunks.len() < most || chunks.contains_key(&chunk) {
                *chunks.entry(chunk).or_default() |= on_host;
            }
        }
        Wanted { chunks, kept: all.iter().map(|focus| focus.chunks(HYSTERESIS_CELLS)).collect() }
    }
}
