//! Makes a chunk's patch pin by pin, and takes over each step of an old patch that would come out the same.

use std::sync::Arc;

use super::drift::Drift;
use super::misfit::conflict;
use super::patch::{Basis, Patch, Step, paired};
use super::search::{Demand, Failure, Square};
use super::{Column, Edit, Misfit, PIN_REACH, Pin};
use crate::grid::{CHUNK_CELLS, Cell, Chunk};
use crate::solve::cpu::SyncSolver;

/// The squares that are tried around a pin. Even the last keeps two patches of one pass apart.
const RADII: [u32; 8] = [0, 1, 2, 3, 4, 6, 9, PIN_REACH];

/// A patch in the making.
pub(super) struct Work<'a> {
    sync_solver: &'a mut SyncSolver,
    patch: Patch,
}

impl<'a> Work<'a> {
    pub fn new(sync_solver: &'a mut SyncSolver, chunk: Chunk, earlier: Vec<Arc<Patch>>) -> Self {
        Self { sync_solver, patch: Patch::empty(chunk, earlier) }
    }

    /// The patch for these sorted pins. `old` is any other patch of the chunk, and only saves time.
    pub fn finish(mut self, pins: &[Arc<Pin>], old: Option<&Patch>) -> Patch {
        self.patch.steps.reserve_exact(pins.len());
        match old.filter(|old| !old.steps.is_empty()) {
            Some(old) => self.follow(old, pins),
            None => {
                for pin in pins {
                    let step = self.step(pin);
                    self.take(Arc::new(step));
                }
            }
        }
        self.patch
    }

    fn follow(&mut self, old: &Patch, pins: &[Arc<Pin>]) {
        let settings = self.sync_solver.settings.clone();
        let kinds = settings.rules.kinds();
        let mut drift = self.drift_beneath(old);
        for (old_step, pin) in paired(&old.steps, pins, |pin| pin) {
            match old_step.filter(|step| pin.is_some() && drift.spares(step, kinds, |cell| self.column(cell))) {
                Some(step) => self.take(step.clone()),
                None => self.replace(old_step.map(|step| &**step), pin, &mut drift),
            }
        }
    }

    /// How the earlier patches differ from those that `old` lay upon.
    fn drift_beneath(&mut self, old: &Patch) -> Drift {
        let mut drift = Drift::default();
        for chunk in old.chunk.neighbourhood() {
            let find = |patch: &Patch| patch.earlier.iter().find(|own| own.chunk == chunk).cloned();
            let (before, after) = (find(old), find(&self.patch));
            if before.as_ref().map(Arc::as_ptr) == after.as_ref().map(Arc::as_ptr) {
                continue;
            }
            let [before, after] =
                [before, after].map(|patch| patch.unwrap_or_else(|| Arc::new(Patch::empty(chunk, Vec::new()))));
            for cell in before.cells.differences(&after.cells) {
                let old_column = old.beneath(cell).copied().unwrap_or_else(|| self.generated(cell));
                drift.note_cell(cell, old_column, self.column(cell));
            }
            for (before, after) in paired(&before.steps, &after.steps, |step| &step.pin) {
                drift.note_held(before.map(|step| &**step), after.map(|step| &**step));
            }
        }
        drift
    }

    /// Takes a new step for `pin` where the old patch took `old`. A new pin has no old step, and a removed one no new.
    fn replace(&mut self, old: Option<&Step>, pin: Option<&Arc<Pin>>, drift: &mut Drift) {
        let new = pin.map(|pin| self.step(pin));
        drift.note_held(old, new.as_ref());
        let mut old_columns = Vec::new();
        for &(cell, _) in new.iter().flat_map(|step| &step.changes) {
            old_columns.push((cell, drift.old_cells.get(&cell).copied().unwrap_or_else(|| self.column(cell))));
        }
        // These come last, so they count for a cell that both steps change.
        old_columns.extend(old.iter().flat_map(|step| &step.changes));
        if let Some(step) = new {
            self.take(Arc::new(step));
        }
        for (cell, old_column) in old_columns {
            drift.note_cell(cell, old_column, self.column(cell));
        }
    }

    fn take(&mut self, step: Arc<Step>) {
        self.patch.cells.extend(&step.changes);
        if let Err(reason) = &step.outcome {
            self.patch.misfits.push(Misfit { edit: Edit::Pin(Pin::clone(&step.pin)), reason: reason.clone() });
        }
        self.patch.steps.push(step);
    }

    fn column(&mut self, cell: Cell) -> Column {
        let changed = self.patch.cells.get(cell).or_else(|| self.patch.beneath(cell));
        changed.copied().unwrap_or_else(|| self.generated(cell))
    }

    fn generated(&mut self, cell: Cell) -> Column {
        let tiles = self.sync_solver.tiles(cell.chunk());
        std::array::from_fn(|plane| tiles.get(plane * CHUNK_CELLS + cell.index_in_chunk()).copied().unwrap_or(0))
    }

    fn step(&mut self, pin: &Arc<Pin>) -> Step {
        let step = |outcome, changes, basis| Step { pin: pin.clone(), outcome, changes, basis };
        let demand = match self.demand(pin) {
            Ok(demand) => demand,
            Err(reason) => return step(Err(reason), Vec::new(), Basis::Nothing),
        };
        if self.column(pin.cell)[demand.layer] == demand.tile.0 {
            return step(Ok(demand), Vec::new(), Basis::OwnCell);
        }
        match self.search(demand, true) {
            Some((changes, basis)) => step(Ok(demand), changes, basis),
            None => step(Err(self.obstacle(demand)), Vec::new(), Basis::WholeReach),
        }
    }

    fn demand(&self, pin: &Pin) -> Result<Demand, String> {
        let rules = &*self.sync_solver.settings.rules;
        let (layer, tile) =
            pin.resolve(rules).ok_or_else(|| format!("the pack has no such tile in a layer `{}`", pin.layer))?;
        rules.kinds().of_tile[tile.index()].ok_or("that tile can never be placed; `tileloom check` says why")?;
        Ok(Demand { cell: pin.cell, layer, tile })
    }

    /// The changes in the smallest square around a demand that meet it and, with `keeps_held`, the pins before it.
    fn search(&mut self, demand: Demand, keeps_held: bool) -> Option<(Vec<(Cell, Column)>, Basis)> {
        let settings = self.sync_solver.settings.clone();
        let mut has_given_up = false;
        for radius in RADII {
            let held = self.patch.held_near(demand.cell, radius).filter(|_| keeps_held);
            let held: Vec<_> = held.map(|(demand, _)| demand).collect();
            match Square::new(&settings, demand, radius, |cell| self.column(cell)).solve(&held) {
                Ok(solution) => {
                    let is_direct = !has_given_up && solution.attempt == 0;
                    return Some((solution.changes, Basis::Squares { radius, is_direct }));
                }
                Err(Failure::Impossible) => {}
                Err(Failure::GaveUp) => has_given_up = true,
            }
        }
        None
    }

    /// Why a demand cannot be met: the nearest pin that it would upset, or else the land.
    fn obstacle(&mut self, demand: Demand) -> String {
        let is_alone = self.patch.held_near(demand.cell, PIN_REACH).next().is_none();
        let unhindered = if is_alone { None } else { self.search(demand, false) };
        let changes = unhindered.map_or(Vec::new(), |(changes, _)| changes);
        let upsets =
            |own: &Demand| changes.iter().any(|(cell, column)| *cell == own.cell && column[own.layer] != own.tile.0);
        let upset = self.patch.held_near(demand.cell, PIN_REACH).filter(|(own, _)| upsets(own));
        match upset.min_by_key(|(own, _)| own.cell.distance(demand.cell)) {
            Some((_, other)) => conflict(other),
            None => format!(
                "no tiles within {PIN_REACH} cells were found that join it to the land around; `tileloom check` lists missing transitions"
            ),
        }
    }
}
