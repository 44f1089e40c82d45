//! Works out what a world's pins do to its tiles: at once for an edit, and beside the solver for a batch.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::edit_log::{Change, EditLog};
use crate::edit::{Misfit, Patch, PinSolver, Pins};
use crate::executor::{Pending, Workers};
use crate::grid::Chunk;
use crate::solve::{Batch, ChunkTiles, Settings};

/// What a change of pins does to the patch of one chunk.
pub(super) struct Revision {
    pub before: Arc<Patch>,
    pub after: Arc<Patch>,
}

/// What the pins do to a batch.
pub(super) struct PatchedBatch {
    /// The chunks that they alter, each by its position in the batch.
    pub chunks: Vec<(usize, ChunkTiles)>,
    misfits: Vec<(Chunk, Vec<Misfit>)>,
    pins: Arc<Pins>,
    solver: PinSolver,
}

/// For one set of settings.
pub(super) struct Patches {
    solver: PinSolver,
    /// For each chunk whose pins have been tried, those that do not fit.
    misfits: BTreeMap<Chunk, Vec<Misfit>>,
}

impl Patches {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { solver: PinSolver::new(settings), misfits: BTreeMap::new() }
    }

    pub fn misfits(&self) -> impl Iterator<Item = &Misfit> {
        self.misfits.values().flatten()
    }

    pub fn try_all(&mut self, pins: &Pins) {
        self.misfits = pins.chunks().map(|chunk| (chunk, self.solver.patch(pins, chunk).misfits.clone())).collect();
    }

    /// A chunk's final tiles.
    pub fn tiles(&mut self, pins: &Pins, chunk: Chunk) -> ChunkTiles {
        self.solver.tiles(pins, chunk)
    }

    /// Changes the log's pins, and solves what depends on that.
    pub fn revise(&mut self, log: &mut EditLog, changes: &[Change]) -> Vec<Revision> {
        let changed = changes.iter().filter_map(|change| Some(change.pin()?.cell.chunk()));
        let chunks = PinSolver::dependents(&log.pins, changed);
        let patches_before: Vec<_> = chunks.iter().map(|&chunk| self.solver.patch(&log.pins, chunk)).collect();
        log.change_pins(changes);
        let patches_after = self.solver.revise(&log.pins, &patches_before);
        let mut revisions = Vec::new();
        for ((chunk, before), after) in chunks.into_iter().zip(patches_before).zip(patches_after) {
            self.misfits.insert(chunk, after.misfits.clone());
            revisions.push(Revision { before, after });
        }
        revisions
    }

    /// `None` if no pin is near the batch. The work has its own copy of the solver, so that no edit waits for it.
    pub fn start(&self, pins: &Arc<Pins>, batch: &Batch, workers: &Workers) -> Option<Pending<PatchedBatch>> {
        let chunks = batch.chunks.iter().map(|job| job.chunk()).enumerate();
        let near: Vec<_> = chunks.filter(|&(_, chunk)| pins.around(chunk).next().is_some()).collect();
        if near.is_empty() {
            return None;
        }
        let (pins, mut solver) = (pins.clone(), self.solver.clone());
        Some(workers.spawn(move || {
            let (mut chunks, mut misfits) = (Vec::new(), Vec::new());
            for (index, chunk) in near {
                if solver.alters(&pins, chunk) {
                    chunks.push((index, solver.tiles(&pins, chunk)));
                }
                if !pins.within(chunk).is_empty() {
                    misfits.push((chunk, solver.patch(&pins, chunk).misfits.clone()));
                }
            }
            PatchedBatch { chunks, misfits, pins, solver }
        }))
    }

    /// Keeps what a batch has found out, as far as that still holds. `pins` are the world's by now.
    pub fn learn_from(&mut self, batch: PatchedBatch, pins: &Arc<Pins>) {
        if !Arc::ptr_eq(batch.solver.settings(), self.solver.settings()) {
            return;
        }
        for (chunk, misfits) in batch.misfits {
            // An edit since then has already entered each chunk that it changed.
            self.misfits.entry(chunk).or_insert(misfits);
        }
        if Arc::ptr_eq(&batch.pins, pins) {
            self.solver = batch.solver;
        }
    }
}
