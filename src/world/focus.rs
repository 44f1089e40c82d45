//! Tracks the places that a world streams around, and lists the chunks that they want, nearest first.

use std::collections::BTreeMap;
use std::sync::Weak;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::grid::{CHUNK_SIDE, Cell, Chunk, ChunkRect, Region};

/// A chunk despawns only this many cells outside every focus, so that pacing to and fro is free.
const HYSTERESIS_CELLS: u32 = 2 * CHUNK_SIDE as u32;
/// Loading favours where a focus would be after this many more moves like its last.
const LEAD_MOVES: i64 = 20;

/// Foci that have not moved for this many updates are at rest.
const STILL_UPDATES: u32 = 8;

/// Names a focus of one [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FocusId(u64);

#[derive(Clone, Copy, Debug)]
pub(super) struct Focus {
    pub centre: Cell,
    /// Cells to each side, along x and y.
    pub reach: [u32; 2],
    /// Whether the game reads its tiles, rather than just drawing them.
    pub on_host: bool,
    /// Its last move, in cells.
    pub step: [i64; 2],
}

impl Focus {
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

#[derive(Default)]
pub(super) struct Foci {
    all: BTreeMap<FocusId, Focus>,
    /// Foci that end with their owners.
    leases: BTreeMap<FocusId, Weak<()>>,
    /// Whether the set of wanted chunks may differ from the last [`Foci::wanted`].
    pub changed: bool,
    /// Updates since a focus last moved or changed its size.
    pub still_updates: u32,
}

impl Foci {
    pub fn add(&mut self, focus: Focus) -> FocusId {
        // No two worlds share an id, so one that is kept across a rebuild moves nothing.
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = FocusId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        self.all.insert(id, focus);
        (self.still_updates, self.changed) = (0, true);
        id
    }

    #[cfg(feature = "render")]
    pub fn add_leased(&mut self, focus: Focus, lease: &std::sync::Arc<()>) -> FocusId {
        let id = self.add(focus);
        self.leases.insert(id, std::sync::Arc::downgrade(lease));
        id
    }

    pub fn is_still(&self) -> bool {
        !self.all.is_empty() && self.still_updates >= STILL_UPDATES
    }

    pub fn remove_abandoned(&mut self) {
        while let Some((&id, _)) = self.leases.iter().find(|(_, lease)| lease.strong_count() == 0) {
            self.remove(id);
        }
    }

    pub fn edit(&mut self, id: FocusId, edit: impl FnOnce(&mut Focus)) {
        if let Some(focus) = self.all.get_mut(&id) {
            let before = *focus;
            edit(focus);
            self.changed |= focus.chunks(0) != before.chunks(0);
            if (focus.centre, focus.reach) != (before.centre, before.reach) {
                self.still_updates = 0;
            }
        }
    }

    pub fn remove(&mut self, id: FocusId) {
        self.leases.remove(&id);
        self.changed |= self.all.remove(&id).is_some();
    }

    /// Whether a resident chunk is near enough to stay.
    pub fn keeper(&self) -> impl Fn(Chunk) -> bool + use<> {
        let areas: Vec<_> = self.all.values().map(|focus| focus.chunks(HYSTERESIS_CELLS)).collect();
        move |chunk| areas.iter().any(|area| area.contains(chunk))
    }

    /// The `most` nearest chunks in any focus, each with whether the host needs its tiles.
    pub fn wanted(&mut self, most: usize) -> indexmap::IndexMap<Chunk, bool, rustc_hash::FxBuildHasher> {
        self.changed = false;
        let mut ranked = Vec::new();
        for focus in self.all.values() {
            // A focus far larger than the pool is cut down before its chunks are listed.
            let thinnest = focus.chunks(0).size().into_iter().min().unwrap_or(1) as usize;
            let far = (most / thinnest).max(most.isqrt()).saturating_mul(CHUNK_SIDE as usize);
            let near = Focus { reach: focus.reach.map(|cells| (cells as usize).min(far) as u32), ..*focus };
            ranked.extend(near.chunks(0).iter().map(|chunk| (near.remoteness(chunk), chunk, focus.on_host)));
        }
        ranked.sort_unstable();
        let mut wanted = indexmap::IndexMap::default();
        for (_, chunk, on_host) in ranked {
            if wanted.len() < most || wanted.contains_key(&chunk) {
                *wanted.entry(chunk).or_default() |= on_host;
            }
        }
        wanted
    }
}
