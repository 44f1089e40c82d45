//! Holds the resident chunks in a fixed pool of slots, and notes an event for each that a game can read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::snapshot::{ChunkSnapshot, Validity};
use crate::grid::Chunk;
use crate::solve::{ChunkTiles, Settings};

/// What [`World::update`](crate::World::update) has to tell of the chunks that [`World::tile`](crate::World::tile) can
/// read. A chunk has one `Ready`, then any number of `Changed`, then one `Dropped`, and may then start again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The chunk has spawned, and can now be read.
    Ready(Chunk),
    /// An edit has changed the chunk's tiles.
    Changed(Chunk),
    /// The chunk has despawned.
    Dropped(Chunk),
}

/// Where a chunk's new tiles come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    Solved,
    /// Changed by a pin or a set tile.
    Edited,
    /// From tiles of this validity, which the paint may have left behind.
    Kept(Validity),
}

pub(super) struct Store {
    resident: FxHashMap<Chunk, ChunkSnapshot>,
    pub free_slots: Vec<u32>,
    pub slots: usize,
    pub events: Vec<Event>,
    settings: Arc<Settings>,
    /// The latest that was given out. It stays 0 until the world is first changed, so that a renderer paints no chunk
    /// again merely because a neighbour has come back.
    revision: u64,
}

impl Store {
    pub fn new(slots: usize, settings: Arc<Settings>) -> Self {
        let free_slots = (0..slots as u32).rev().collect();
        Self { resident: FxHashMap::default(), free_slots, slots, events: Vec::new(), settings, revision: 0 }
    }

    pub fn get(&self, chunk: Chunk) -> Option<&ChunkSnapshot> {
        self.resident.get(&chunk)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &ChunkSnapshot> {
        self.resident.values()
    }

    /// Despawns every chunk, and frees every slot.
    pub fn clear(&mut self) {
        self.despawn(|_| true, usize::MAX);
        self.free_slots = (0..self.slots as u32).rev().collect();
    }

    /// Notes that from now on a chunk may come back with other tiles than it had.
    pub fn note_change(&mut self) {
        self.revision += 1;
    }

    /// Goes on with other settings. `becomes` tells how valid each resident chunk then is.
    pub fn outdate(&mut self, settings: &Arc<Settings>, mut becomes: impl FnMut(Chunk, Validity) -> Validity) {
        self.note_change();
        self.settings = settings.clone();
        for resident in self.resident.values_mut() {
            resident.validity = becomes(resident.chunk, resident.validity);
            resident.settings = settings.clone();
            resident.scene_revision = self.revision;
        }
    }

    /// Returns false, and changes nothing, unless the chunk still has the tiles of that base.
    pub fn resolve_doubt(&mut self, chunk: Chunk, base: u64, validity: Validity) -> bool {
        let resident = self.resident.get_mut(&chunk).filter(|resident| resident.validity == Validity::InDoubt(base));
        resident.map(|resident| resident.validity = validity).is_some()
    }

    /// Takes in a chunk's tiles, which are `None` if they are only on the device.
    pub fn admit(&mut self, chunk: Chunk, slot: u32, tiles: Option<ChunkTiles>, arrival: Arrival) {
        let before = self.resident.get(&chunk);
        match (before.and_then(ChunkSnapshot::planes), tiles.as_deref()) {
            (None, Some(_)) => self.events.push(Event::Ready(chunk)),
            (Some(old), Some(new)) if old != new => self.events.push(Event::Changed(chunk)),
            _ => {}
        }
        let revision = match before {
            // It was composed again only to be read back.
            Some(before) if before.validity == Validity::Current && arrival == Arrival::Solved => before.revision,
            _ => {
                self.revision += u64::from(self.revision > 0);
                self.revision
            }
        };
        let snapshot = ChunkSnapshot {
            chunk,
            slot,
            revision,
            scene_revision: before.map_or(revision, |before| before.scene_revision.max(revision)),
            tiles: tiles.map(Arc::new),
            settings: self.settings.clone(),
            validity: if let Arrival::Kept(validity) = arrival { validity } else { Validity::Current },
        };
        self.resident.insert(chunk, snapshot);
    }

    /// Drops up to `most` chunks that pass the test, in a fixed order.
    pub fn despawn(&mut self, test: impl Fn(&ChunkSnapshot) -> bool, most: usize) {
        let mut leaving: Vec<_> = self.iter().filter(|resident| test(resident)).map(ChunkSnapshot::chunk).collect();
        leaving.sort_unstable();
        for gone in leaving.iter().take(most).filter_map(|chunk| self.resident.remove(chunk)) {
            self.free_slots.push(gone.slot);
            if gone.tiles.is_some() {
                self.events.push(Event::Dropped(gone.chunk));
            }
        }
    }
}
