//! Decides which chunks are solved next for the foci, and which despawn. It knows nothing of edits or art.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::focus::Foci;
use super::pipeline::{Finished, FinishedChunk};
use super::plan::Planner;
use super::snapshot::Validity;
use super::store::{Arrival, Store};
use super::survey::Survey;
use crate::executor::{Stopped, Workers};
use crate::grid::Chunk;
use crate::solve::{Batch, ChunkTiles, Settings, Solver};

/// Landmarks that no chunk has needed are forgotten after this many chunks, or twice as many as are resident.
const LEAST_CHUNKS_TO_AN_AGE: usize = 1024;

pub(super) struct Streaming {
    pub foci: Foci,
    pub store: Store,
    survey: Survey,
    /// Wanted chunks that are not ready, nearest first, each with whether the host needs it.
    missing: VecDeque<(Chunk, bool)>,
    /// The chunks that are awaited from the running batch. Any others that it brings are dropped.
    /// One that was [replaced](Self::replace) meanwhile has its tiles here, which count in place of the batch's.
    awaited: FxHashMap<Chunk, Option<ChunkTiles>>,
    /// Those that have been taken in since the landmarks were last aged.
    chunks_of_age: usize,
}

impl Streaming {
    pub fn new(slots: usize, settings: Arc<Settings>) -> Self {
        Self {
            foci: Foci::new(),
            store: Store::new(slots, settings),
            survey: Survey::default(),
            missing: VecDeque::new(),
            awaited: FxHashMap::default(),
            chunks_of_age: 0,
        }
    }

    /// Despawns every chunk.
    pub fn clear(&mut self) {
        self.store.clear();
        self.missing.clear();
        self.awaited.clear();
        self.foci.forget_wanted();
    }

    /// Has every resident chunk solved again with these settings, in its place.
    pub fn outdate(&mut self, settings: &Arc<Settings>) {
        self.store.outdate(settings, |_, _| Validity::Outdated);
        self.survey = Survey::default();
        self.foci.forget_wanted();
    }

    /// The same for only those that are `pinned`, and those that the dabs and routes which differ have reached.
    pub fn repaint(&mut self, before_and_after: [&Arc<Settings>; 2], pinned: impl Fn(Chunk) -> bool) {
        self.survey.begin(&mut self.store, before_and_after, pinned);
        self.foci.forget_wanted();
    }

    pub fn advance_survey(&mut self, workers: &Workers, wait: bool) -> Result<(), Stopped> {
        if self.survey.advance(&mut self.store, workers, wait)? {
            self.foci.forget_wanted();
        }
        Ok(())
    }

    /// Whether all that the foci want has been asked for.
    pub fn is_planned(&self) -> bool {
        !self.foci.have_changed() && self.missing.is_empty() && self.survey.is_done()
    }

    /// Gives other tiles to a chunk that is resident or awaited. For any other, `tiles` is not called.
    pub fn replace(&mut self, chunk: Chunk, solver: &mut dyn Solver, tiles: impl FnOnce() -> ChunkTiles) {
        self.store.note_change();
        let (slot, awaited) = (self.store.get(chunk).map(|resident| resident.slot), self.awaited.get_mut(&chunk));
        if slot.is_none() && awaited.is_none() {
            return;
        }
        let tiles = tiles();
        if let Some(awaited) = awaited {
            *awaited = Some(tiles.clone());
        }
        if let Some(slot) = slot {
            solver.overwrite(slot, &tiles);
            self.store.admit(chunk, slot, Some(tiles), Arrival::Edited);
        }
    }

    /// Changes the tiles that the host has of a chunk, with nothing solved. Returns false if it is resident without any.
    pub fn amend(&mut self, chunk: Chunk, solver: &mut dyn Solver, change: impl Fn(&mut [u16])) -> bool {
        self.store.note_change();
        if let Some(Some(replaced)) = self.awaited.get_mut(&chunk) {
            change(replaced);
        }
        let Some(resident) = self.store.get(chunk) else { return true };
        let Some(mut tiles) = resident.planes().map(ChunkTiles::from) else { return false };
        change(&mut tiles);
        solver.overwrite(resident.slot, &tiles);
        self.store.admit(chunk, resident.slot, Some(tiles), Arrival::Kept(resident.validity));
        true
    }

    pub fn take_in(&mut self, finished: Finished, solver: &mut dyn Solver) {
        let arrival = if finished.is_outdated { Arrival::Kept(Validity::Outdated) } else { Arrival::Solved };
        self.chunks_of_age += finished.chunks.len();
        for FinishedChunk { chunk, slot, tiles } in finished.chunks {
            match self.awaited.remove(&chunk) {
                None => {}
                Some(None) => self.store.admit(chunk, slot, tiles, arrival),
                Some(Some(replaced)) => {
                    solver.overwrite(slot, &replaced);
                    // The device may have been drawn from while the slot held the batch's own tiles.
                    let arrival = if finished.is_outdated { arrival } else { Arrival::Edited };
                    self.store.admit(chunk, slot, Some(replaced), arrival);
                }
            }
        }
    }

    /// Whether it is time to forget the landmarks that the foci have left behind. Their caches are sized for huge
    /// regions, and would otherwise grow for an hour of flight.
    pub fn ends_age(&mut self) -> bool {
        let has_ended = self.chunks_of_age >= LEAST_CHUNKS_TO_AN_AGE.max(2 * self.store.iter().len());
        if has_ended {
            self.chunks_of_age = 0;
        }
        has_ended
    }

    /// The nearest missing chunks that fit in `most_jobs` blocks. No batch is running.
    pub fn plan(&mut self, planner: &mut Planner, settings: &Arc<Settings>, most_jobs: usize) -> Batch {
        if self.foci.have_changed() {
            self.refocus();
        }
        let mut batch = planner.begin_batch(settings);
        while let Some(&(chunk, on_host)) = self.missing.front() {
            // A resident chunk is composed again in place: to be read back, or because it is outdated.
            let resident = self.store.get(chunk);
            let on_host = on_host || resident.is_some_and(|resident| resident.tiles.is_some());
            let own_slot = resident.map(|resident| resident.slot);
            let Some(slot) = own_slot.or(self.store.free_slots.last().copied()) else { break };
            if !planner.add_chunk(&mut batch, chunk, slot, on_host, most_jobs) {
                break;
            }
            self.missing.pop_front();
            self.store.free_slots.pop_if(|_| own_slot.is_none());
            self.awaited.insert(chunk, None);
        }
        batch
    }

    fn refocus(&mut self) {
        let store = &mut self.store;
        let wanted = self.foci.wanted(store.slots);
        let is_unwanted = |chunk| !wanted.chunks.contains_key(&chunk);
        store.despawn(
            |own| !wanted.keeps(own.chunk) || own.validity == Validity::Outdated && is_unwanted(own.chunk),
            usize::MAX,
        );
        let absent = wanted.chunks.keys().filter(|&&chunk| store.get(chunk).is_none()).count();
        if absent > store.free_slots.len() {
            store.despawn(|own| is_unwanted(own.chunk), absent - store.free_slots.len());
        }
        let is_ready = |chunk, on_host: bool| {
            store.get(chunk).is_some_and(|resident| {
                resident.validity != Validity::Outdated && (!on_host || resident.tiles.is_some())
            })
        };
        self.missing = wanted.chunks.into_iter().filter(|&(chunk, on_host)| !is_ready(chunk, on_host)).collect();
    }
}
