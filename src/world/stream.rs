//! A world's methods for streaming chunks around foci, and for reading them.

use super::focus::{FocusId, ViewFocus};
use super::snapshot::ChunkSnapshot;
use super::store::Event;
use super::{Stack, World, WorldError};
use crate::grid::{Cell, Chunk, Region};
use crate::solve::SolveError;

/// Streaming.
impl World {
    /// Keeps the chunks within `radius_cells` of `centre`, on both axes, resident and readable. A world may have
    /// several foci.
    ///
    /// The pool never grows. If the foci want more than [`pool_chunks`](crate::WorldBuilder::pool_chunks), the
    /// nearest are kept.
    pub fn add_focus(&mut self, centre: Cell, radius_cells: u32) -> FocusId {
        self.streaming.foci.add(centre, radius_cells)
    }

    /// Moves a focus. Chunks ahead of its motion load first. A removed focus, or another world's, is ignored.
    pub fn move_focus(&mut self, focus: FocusId, centre: Cell) {
        self.streaming.foci.move_to(focus, centre);
    }

    /// Removes a focus. Its chunks despawn unless another one holds them.
    pub fn remove_focus(&mut self, focus: FocusId) {
        self.streaming.foci.remove(focus);
    }

    /// A focus for a renderer, which wants nothing until it is [placed](ViewFocus::place).
    pub fn add_view(&self) -> ViewFocus {
        self.streaming.foci.add_view()
    }

    /// Whether it streams for a view: that is, whether it gave that view out, and has kept its solver since.
    pub fn has_view(&self, view: &ViewFocus) -> bool {
        self.streaming.foci.has_view(view)
    }

    /// Takes in what the solver has finished, and gives it more to do. Call it every frame: it never waits.
    ///
    /// It returns the events since the last call, in their order. A chunk may have despawned again by the end of them.
    pub fn update(&mut self) -> Result<Vec<Event>, WorldError> {
        self.streaming.foci.count_update();
        self.advance_pin_queue(false)?;
        self.take_in(false)?;
        self.advance_survey(false)?;
        if self.pipeline.is_idle() {
            let capacity = self.pipeline.solver.capacity();
            self.request(if self.streaming.foci.are_still() { capacity.still_jobs } else { capacity.frame_jobs })?;
        }
        Ok(std::mem::take(&mut self.streaming.store.events))
    }

    /// Like [`update`](Self::update), but waits until all that the foci want is ready.
    pub fn settle(&mut self) -> Result<Vec<Event>, WorldError> {
        self.wait_until_settled()?;
        Ok(std::mem::take(&mut self.streaming.store.events))
    }

    /// Like [`settle`](Self::settle), and leaves the events for the next [`update`](Self::update).
    pub fn wait_until_settled(&mut self) -> Result<(), WorldError> {
        self.finish_pin_queue()?;
        while !self.is_settled() {
            self.finish_batch()?;
            self.advance_survey(true)?;
            self.request(self.pipeline.solver.capacity().batch_jobs)?;
        }
        Ok(())
    }

    /// Whether all that the foci want, and the pool can hold, is ready, and no pin is queued.
    pub fn is_settled(&self) -> bool {
        self.pipeline.is_idle() && self.streaming.is_planned() && self.pin_queue.waiting.is_empty()
    }

    /// A resident chunk. Clone it to keep it.
    pub fn chunk(&self, chunk: Chunk) -> Option<&ChunkSnapshot> {
        self.streaming.store.get(chunk)
    }

    /// Every resident chunk, in no particular order.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = &ChunkSnapshot> {
        self.streaming.store.iter()
    }

    /// What stands in a cell: `None` until its chunk is ready, and after it despawns.
    pub fn tile(&self, cell: Cell) -> Option<Stack<'_>> {
        self.chunk(cell.chunk())?.tile(cell)
    }

    /// Rectangles that cover exactly the solid cells of a chunk, without overlap: `None` unless it is ready.
    pub fn collision_rects(&self, chunk: Chunk) -> Option<Vec<Region>> {
        self.chunk(chunk).filter(|snapshot| snapshot.planes().is_some()).map(ChunkSnapshot::collision_rects)
    }

    /// Waits for any batches that are running, and takes them in.
    pub(super) fn finish_batch(&mut self) -> Result<(), WorldError> {
        while !self.pipeline.is_idle() {
            self.take_in(true)?;
        }
        Ok(())
    }

    fn advance_survey(&mut self, wait: bool) -> Result<(), SolveError> {
        Ok(self.streaming.advance_survey(&self.pipeline.workers, wait)?)
    }

    fn take_in(&mut self, wait: bool) -> Result<(), WorldError> {
        if let Some(finished) = self.collect(wait)? {
            self.streaming.take_in(finished, &mut *self.pipeline.solver);
        }
        if self.streaming.ends_age() {
            let settings = self.settings().clone();
            self.pipeline.workers.spawn(move || settings.age_landmarks());
        }
        Ok(())
    }

    fn request(&mut self, most_jobs: usize) -> Result<(), WorldError> {
        let batch = self.streaming.plan(&mut self.pipeline.planner, &self.generation.settings, most_jobs);
        if batch.is_empty() { Ok(()) } else { self.submit(batch) }
    }
}
