//! Streaming: spawns the chunks that the foci want into a fixed pool, and despawns the rest.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Event, World, WorldError};
use crate::grid::Chunk;
use crate::solve::{Batch, ChunkTiles};

const STILL_BUDGET_SCALE: usize = 4;

pub(crate) struct Resident {
    pub slot: u32,
    /// Absent while they are only on the device.
    pub tiles: Option<ChunkTiles>,
    /// Higher than any before it whenever an edit may have changed these tiles.
    pub revision: u64,
    /// Whether it was solved before the latest painting.
    is_outdated: bool,
}

pub(super) struct Store {
    resident: FxHashMap<Chunk, Resident>,
    free_slots: Vec<u32>,
    slots: usize,
    /// Wanted chunks that are not ready, nearest first, each with whether the host needs it.
    missing: VecDeque<(Chunk, bool)>,
    /// The chunks and slots of the running batch. Emptied if its result goes stale.
    running: Option<Vec<(Chunk, u32)>>,
    events: Vec<Event>,
    pub edition: u64,
    revision: u64,
}

impl Store {
    pub fn new(slots: usize) -> Self {
        Self {
            resident: FxHashMap::default(),
            free_slots: (0..slots as u32).rev().collect(),
            slots,
            missing: VecDeque::new(),
            running: None,
            events: Vec::new(),
            edition: 0,
            revision: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.resident.len()
    }

    pub fn get(&self, chunk: Chunk) -> Option<&Resident> {
        self.resident.get(&chunk)
    }

    pub fn clear(&mut self) {
        self.despawn(|_| true, usize::MAX);
        self.missing.clear();
        self.free_slots = (0..self.slots as u32).rev().collect();
        if let Some(running) = &mut self.running {
            running.clear();
        }
    }

    /// Empties it for another solver, which knows nothing of the running batch.
    #[cfg(feature = "gpu")]
    pub fn restart(&mut self, slots: usize) {
        (self.slots, self.running) = (slots, None);
        self.clear();
    }

    /// Takes over a running batch that nobody waits for, and drops its result when it comes.
    pub fn discard_batch(&mut self) {
        self.running = Some(Vec::new());
    }

    /// Has every resident chunk solved again, in its place.
    pub fn outdate(&mut self) {
        self.resident.values_mut().for_each(|resident| resident.is_outdated = true);
    }

    /// Takes in a chunk's tiles. If it is resident, they may differ only if it is outdated or `is_edited`.
    pub fn admit(&mut self, chunk: Chunk, slot: u32, tiles: Option<ChunkTiles>, is_edited: bool) {
        let event = match self.resident.get(&chunk) {
            Some(before) if before.tiles.is_some() && before.tiles == tiles => None,
            Some(before) if (before.is_outdated || is_edited) && (before.tiles.is_some() || tiles.is_none()) => {
                Some(Event::Changed(chunk))
            }
            _ => Some(Event::Ready(chunk)),
        };
        self.events.extend(event);
        let unchanged =
            self.resident.get(&chunk).filter(|before| !before.is_outdated && !is_edited).map(|before| before.revision);
        self.revision += u64::from(self.edition > 0);
        self.resident
            .insert(chunk, Resident { slot, tiles, revision: unchanged.unwrap_or(self.revision), is_outdated: false });
    }

    /// Drops up to `most` chunks that pass the test, in a fixed order.
    fn despawn(&mut self, test: impl Fn(Chunk) -> bool, most: usize) {
        let mut leaving: Vec<_> = self.resident.keys().copied().filter(|&chunk| test(chunk)).collect();
        leaving.sort_unstable();
        for chunk in leaving.into_iter().take(most) {
            self.free_slots.extend(self.resident.remove(&chunk).map(|resident| resident.slot));
            self.events.push(Event::Dropped(chunk));
        }
    }
}

impl World {
    /// Takes in what the solver has finished, and gives it more to do. Call it every frame: it never waits.
    pub fn update(&mut self) -> Result<Vec<Event>, WorldError> {
        self.foci.remove_abandoned();
        self.foci.still_updates = self.foci.still_updates.saturating_add(1);
        if self.take_in(false)? {
            let capacity = self.solver.capacity();
            self.request((capacity.frame_jobs * self.budget_scale()).min(capacity.batch_jobs))?;
        }
        Ok(std::mem::take(&mut self.store.events))
    }

    /// The factor on a frame's share of background work. A slow frame shows only in motion.
    pub(crate) fn budget_scale(&self) -> usize {
        if self.foci.is_still() { STILL_BUDGET_SCALE } else { 1 }
    }

    /// Like [`update`](Self::update), but waits until all that the foci want is ready.
    pub fn settle(&mut self) -> Result<Vec<Event>, WorldError> {
        self.catch_up()?;
        Ok(std::mem::take(&mut self.store.events))
    }

    /// Settles, and leaves the events for the game.
    pub(crate) fn catch_up(&mut self) -> Result<(), WorldError> {
        self.foci.remove_abandoned();
        while !self.is_settled() {
            self.take_in(true)?;
            self.request(self.solver.capacity().batch_jobs)?;
        }
        Ok(())
    }

    /// Whether all that the foci want, and the pool can hold, is ready.
    pub fn is_settled(&self) -> bool {
        !self.foci.changed && self.store.missing.is_empty() && self.store.running.is_none()
    }

    /// Returns whether the solver is now idle.
    pub(super) fn take_in(&mut self, wait: bool) -> Result<bool, WorldError> {
        if self.store.running.is_none() {
            return Ok(true);
        }
        let outcome = loop {
            match self.collect(wait)? {
                Some(outcome) => break outcome,
                None if wait && self.solving.is_some() => {}
                None => return Ok(false),
            }
        };
        for ((chunk, slot), tiles) in self.store.running.take().into_iter().flatten().zip(outcome.tiles) {
            self.store.admit(chunk, slot, tiles, false);
        }
        Ok(true)
    }

    fn request(&mut self, most_jobs: usize) -> Result<(), WorldError> {
        if self.foci.changed {
            self.refocus();
        }
        let store = &mut self.store;
        let mut batch = Batch::new(self.settings.clone());
        self.planner.begin_batch();
        while let Some(&(chunk, on_host)) = store.missing.front() {
            // A resident chunk is composed again in place: to be read back, or because it is outdated.
            let resident = store.resident.get(&chunk);
            let (own, on_host) = (
                resident.map(|resident| resident.slot),
                on_host || resident.is_some_and(|resident| resident.tiles.is_some()),
            );
            let Some(slot) = own.or(store.free_slots.last().copied()) else { break };
            if !self.planner.add_chunk(&mut batch, chunk, slot, on_host, most_jobs) {
                break;
            }
            store.missing.pop_front();
            store.free_slots.pop_if(|_| own.is_none());
        }
        if !batch.is_empty() {
            store.running = Some(batch.chunks.iter().map(|job| (job.chunk(), job.slot)).collect());
            self.submit(batch)?;
        }
        Ok(())
    }

    fn refocus(&mut self) {
        let (store, keeps) = (&mut self.store, self.foci.keeper());
        let wanted = self.foci.wanted(store.slots);
        let outdated: FxHashSet<_> =
            store.resident.iter().filter(|(_, resident)| resident.is_outdated).map(|(chunk, _)| *chunk).collect();
        store.despawn(|chunk| !keeps(chunk) || outdated.contains(&chunk) && !wanted.contains_key(&chunk), usize::MAX);
        let absent = wanted.keys().filter(|chunk| !store.resident.contains_key(chunk)).count();
        if absent > store.free_slots.len() {
            store.despawn(|chunk| !wanted.contains_key(&chunk), absent - store.free_slots.len());
        }
        let is_ready = |chunk, on_host: bool| {
            store
                .resident
                .get(&chunk)
                .is_some_and(|resident| !resident.is_outdated && (!on_host || resident.tiles.is_some()))
        };
        store.missing = wanted.into_iter().filter(|&(chunk, on_host)| !is_ready(chunk, on_host)).collect();
    }
}
