//! Lays pins over the chunks that a solver finishes. They are worked out on a thread of their own, while the solver
//! runs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use crate::edit::{Misfit, PinSolver, Pins};
use crate::grid::Chunk;
use crate::solve::{Batch, ChunkTiles, Outcome, Settings, SolveError, Solver};

struct Mended {
    pin_solver: PinSolver,
    /// Each with its position in the batch, and its slot.
    chunks: Vec<(usize, u32, ChunkTiles)>,
    misfits: Vec<(Chunk, Vec<Misfit>)>,
}

#[derive(Default)]
pub(super) struct Mending {
    pub pins: Arc<Pins>,
    /// For each chunk whose pins have been tried, those that do not fit.
    pub misfits: BTreeMap<Chunk, Vec<Misfit>>,
    /// Away while a batch runs.
    pub pin_solver: Option<PinSolver>,
    running: Option<JoinHandle<Mended>>,
    /// Its batch never ends, so every later call reports this again.
    pub failure: Option<SolveError>,
}

impl Mending {
    pub fn take_pin_solver(&mut self, settings: &Arc<Settings>) -> PinSolver {
        self.pin_solver
            .take()
            .filter(|pin_solver| Arc::ptr_eq(pin_solver.settings(), settings))
            .unwrap_or_else(|| PinSolver::new(settings.clone()))
    }

    pub fn start(&mut self, batch: &Batch) -> Result<(), SolveError> {
        let near =
            batch.chunks.iter().copied().enumerate().filter(|(_, job)| self.pins.around(job.chunk()).next().is_some());
        let jobs: Vec<_> = near.collect();
        if jobs.is_empty() {
            return Ok(());
        }
        let (pins, pin_solver) = (self.pins.clone(), self.take_pin_solver(&batch.settings));
        let mend = move || {
            let mut mended = Mended { pin_solver, chunks: Vec::new(), misfits: Vec::new() };
            for (index, job) in jobs {
                if mended.pin_solver.alters(&pins, job.chunk()) {
                    mended.chunks.push((index, job.slot, mended.pin_solver.tiles(&pins, job.chunk())));
                }
                if !pins.within(job.chunk()).is_empty() {
                    mended.misfits.push((job.chunk(), mended.pin_solver.patch(&pins, job.chunk()).misfits.clone()));
                }
            }
            mended
        };
        let thread = std::thread::Builder::new().name("tileloom-pins".to_owned()).spawn(mend);
        self.running =
            Some(thread.map_err(|error| self.failure.insert(SolveError::Threads(error.to_string())).clone())?);
        Ok(())
    }

    #[cfg(feature = "gpu")]
    pub fn abandon(&mut self) {
        (self.running, self.failure) = (None, None);
    }

    pub fn is_busy(&self) -> bool {
        self.running.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Waits for the batch's pins, and puts them in its outcome. `settings` are the world's by now.
    pub fn finish(
        &mut self,
        settings: &Arc<Settings>,
        solver: &mut dyn Solver,
        outcome: &mut Outcome,
    ) -> Result<(), SolveError> {
        let Some(thread) = self.running.take() else { return Ok(()) };
        let Mended { pin_solver, chunks, misfits } =
            thread.join().map_err(|_| self.failure.insert(SolveError::Stopped).clone())?;
        for (index, slot, tiles) in chunks {
            solver.overwrite(slot, &tiles);
            outcome.tiles[index] = Some(tiles);
        }
        if Arc::ptr_eq(pin_solver.settings(), settings) {
            self.misfits.extend(misfits);
            self.pin_solver = Some(pin_solver);
        }
        Ok(())
    }
}
