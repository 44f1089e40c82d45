//! Works out what a world's pins do to its tiles: at once for an edit, and beside the solver for a batch.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::edit_log::{Change, change_pins, inverse, replacing};
use crate::edit::{Edit, Misfit, Patch, Pin, PinSolver, Pins, conflict};
use crate::executor::{Pending, Workers};
use crate::grid::Chunk;
use crate::solve::{Batch, ChunkTiles, Settings};

/// What a change of pins does to the patch of one chunk.
struct Revision {
    before: Arc<Patch>,
    after: Arc<Patch>,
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

    /// A copy for another thread, to be [joined](Self::join) again.
    pub fn fork(&self) -> Self {
        Self { solver: self.solver.clone(), misfits: BTreeMap::new() }
    }

    pub fn join(&mut self, fork: Self) {
        self.solver = fork.solver;
        self.misfits.extend(fork.misfits);
    }

    /// Adds a pin, unless it does not fit or another then would not. Returns the changes, which are none if it was
    /// there already, and the chunks whose tiles they alter.
    pub fn add(&mut self, pins: &mut Arc<Pins>, pin: Pin) -> Result<(Vec<Change>, BTreeSet<Chunk>), Box<Misfit>> {
        let is_known = pins.in_place_of(&pin) == Some(&pin);
        let changes = replacing(pins, &pin, Change::AddPin);
        let revisions = self.revise(pins, &changes);
        if let Some(misfit) = objection(&pin, &revisions) {
            self.revise(pins, &inverse(&changes));
            return Err(Box::new(misfit));
        }
        Ok(if is_known { Default::default() } else { (changes, altered(&revisions)) })
    }

    /// Adds and removes the pins among some changes. Returns the chunks whose tiles that alters.
    pub fn change(&mut self, pins: &mut Arc<Pins>, changes: &[Change]) -> BTreeSet<Chunk> {
        altered(&self.revise(pins, changes))
    }

    fn revise(&mut self, pins: &mut Arc<Pins>, changes: &[Change]) -> Vec<Revision> {
        let changed = changes.iter().filter_map(|change| Some(change.pin()?.0.cell.chunk()));
        let chunks = PinSolver::dependents(pins, changed);
        let patches_before: Vec<_> = chunks.iter().map(|&chunk| self.solver.patch(pins, chunk)).collect();
        if !chunks.is_empty() {
            change_pins(Arc::make_mut(pins), changes.iter().filter_map(Change::pin));
        }
        let patches_after = self.solver.revise(pins, &patches_before);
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

fn altered(revisions: &[Revision]) -> BTreeSet<Chunk> {
    revisions.iter().flat_map(|own| own.before.differences(&own.after)).collect()
}

/// Why a new pin is refused: because it does not fit, or because another no longer does.
fn objection(pin: &Pin, revisions: &[Revision]) -> Option<Misfit> {
    let edit = Edit::Pin(pin.clone());
    if let Some(own) = revisions.iter().flat_map(|own| &own.after.misfits).find(|misfit| misfit.edit == edit) {
        return Some(own.clone());
    }
    for Revision { before, after } in revisions {
        for misfit in &after.misfits {
            if let Edit::Pin(other) = &misfit.edit
                && before.misfits.iter().all(|known| known.edit != misfit.edit)
            {
                return Some(Misfit { edit, reason: conflict(other) });
            }
        }
    }
    None
}
