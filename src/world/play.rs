//! A world's methods for edits during play, which never hold up a frame.

use super::edit_log::{Change, change_pins, replacing};
use super::pin_queue::Tried;
use super::{World, WorldError};
use crate::edit::{Misfit, Pin};
use crate::grid::Cell;
use crate::solve::SolveError;

/// Edits during play. They are saved and undone like any other.
///
/// ```
/// use tileloom::{Cell, Pack, World};
///
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).build()?;
/// world.add_focus(Cell::new(0, 0), 16);
/// world.set(Cell::new(2, 3), "tree_stump_1")?; // Just this tile.
/// world.queue_pin(Cell::new(-9, 0), "water")?; // This one grows a shore, in a later update.
/// world.settle()?;
/// assert!(world.tile(Cell::new(2, 3)).unwrap().names().any(|name| name == "tree_stump_1"));
/// assert_eq!(world.tile(Cell::new(-9, 0)).unwrap().terrain(), "water");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl World {
    /// Replaces one tile and mends nothing, so it may break the rules. It is for a felled tree or an opened door.
    ///
    /// `tile` is named as for [`pin`](Self::pin). It lies over whatever is generated or pinned in that layer, and shows
    /// in [`tile`](Self::tile) at once. The time that it takes does not grow with the number of edits.
    pub fn set(&mut self, cell: Cell, tile: &str) -> Result<(), WorldError> {
        let set = self.named(cell, tile)?;
        if self.edit_log.sets.in_place_of(&set) == Some(&set) {
            return Ok(());
        }
        let changes = replacing(&self.edit_log.sets, &set, Change::AddSet);
        change_pins(&mut self.edit_log.sets, changes.iter().filter_map(Change::set));
        self.edit_log.record(changes);
        let write = |planes: &mut [u16]| set.write(&self.generation.settings.rules, planes);
        if !self.streaming.amend(cell.chunk(), &mut *self.pipeline.solver, write) {
            self.show([cell.chunk()]);
        }
        Ok(())
    }

    /// Takes back the tiles that are set in a cell, and returns whether there were any. The caller's thread solves its chunk.
    pub fn unset(&mut self, cell: Cell) -> bool {
        let changes = Vec::from_iter(self.edit_log.sets.at(cell).cloned().map(Change::RemoveSet));
        let had_any = !changes.is_empty();
        if had_any {
            self.edit(changes);
        }
        had_any
    }

    /// Every tile that is set.
    pub fn set_tiles(&self) -> impl Iterator<Item = &Pin> + Clone {
        self.edit_log.sets.iter()
    }

    /// Like [`pin`](Self::pin), but the executor solves its surroundings, and a later [`update`](Self::update) shows it.
    ///
    /// Queued pins take effect in their order, after any edit that is made directly meanwhile. One that is refused goes to
    /// [`take_refused_pins`](Self::take_refused_pins). [`settle`](Self::settle) and [`generate`](Self::generate) wait for
    /// them, and a world file has them too. An [inline](crate::Executor::inline) executor solves one in each update.
    pub fn queue_pin(&mut self, cell: Cell, tile: &str) -> Result<(), WorldError> {
        self.pin_queue.waiting.push_back(self.named(cell, tile)?);
        self.edit_log.edition += 1;
        Ok(())
    }

    /// The pins that are queued and have not taken effect yet, in their order.
    pub fn queued_pins(&self) -> impl ExactSizeIterator<Item = &Pin> + Clone {
        self.pin_queue.waiting.iter()
    }

    /// The queued pins that have been refused since the last call, up to the latest 1,024.
    pub fn take_refused_pins(&mut self) -> Vec<Misfit> {
        std::mem::take(&mut self.pin_queue.refused).into()
    }

    /// Shows the queued pins that have been tried, and starts on the next.
    pub(super) fn advance_pin_queue(&mut self, wait: bool) -> Result<(), WorldError> {
        let settings = &self.generation.settings;
        let tried = self.pin_queue.take(settings, &self.edit_log.pins, wait).map_err(SolveError::from)?;
        if let Some(Tried { pins, patches, steps, chunks, .. }) = tried {
            self.edit_log.pins = pins;
            self.patches.join(patches);
            for changes in steps {
                self.edit_log.record(changes);
            }
            for (chunk, mut tiles) in chunks {
                self.edit_log.sets.lay_over(&settings.rules, chunk, &mut tiles);
                self.streaming.replace(chunk, &mut *self.pipeline.solver, || tiles);
            }
        }
        self.pin_queue.start(settings, &self.edit_log.pins, &self.patches, &self.pipeline.workers);
        Ok(())
    }

    pub(super) fn finish_pin_queue(&mut self) -> Result<(), WorldError> {
        while !self.pin_queue.waiting.is_empty() {
            self.advance_pin_queue(true)?;
        }
        Ok(())
    }
}
