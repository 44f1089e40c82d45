//! What a user changes in a world by hand: pins, dabs of a brush and a height map, with undo.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::history::{Change, inverse};
use super::{World, WorldError};
use crate::edit::{Edit, Misfit, Patch, Pin, PinSolver, conflict};
use crate::fields::{Dab, Heightmap, Painting};
use crate::grid::{Cell, Chunk};

/// A chunk with its patch before and after a change of pins.
type Revision = (Chunk, Arc<Patch>, Arc<Patch>);

impl World {
    /// Fixes a tile in a cell, and changes as few of the cells around it as the rules allow.
    ///
    /// `tile` is a tile's or a terrain's name, or `LAYER/NAME` if several layers have it. This waits
    /// until the pin shows in [`tile`](Self::tile). If it cannot be satisfied, nothing changes.
    pub fn pin(&mut self, cell: Cell, tile: &str) -> Result<(), WorldError> {
        let pin = Pin::named(&self.rules().0, cell.within_limit()?, tile)
            .map_err(|reason| WorldError::UnknownTile { name: tile.to_owned(), reason })?;
        let replaced = self.pins_at(cell).find(|other| other.layer == pin.layer).cloned();
        let changes: Vec<_> =
            replaced.iter().cloned().map(Change::RemovePin).chain([Change::AddPin(pin.clone())]).collect();
        self.take_in(true)?;
        let revisions = self.revise(&changes);
        let edit = Edit::Pin(pin.clone());
        let mut misfits =
            revisions.iter().flat_map(|(_, before, after)| after.misfits.iter().map(move |own| (own, &before.misfits)));
        let own = misfits.clone().find(|(own, _)| own.edit == edit).map(|(own, _)| own.reason.clone());
        let upset = misfits.find_map(|(own, before)| match &own.edit {
            Edit::Pin(other) if before.iter().all(|known| known.edit != own.edit) => Some(conflict(other)),
            _ => None,
        });
        if let Some(reason) = own.or(upset) {
            self.revise(&inverse(&changes));
            return Err(Box::new(Misfit { edit, reason }).into());
        }
        if replaced != Some(pin) {
            self.show(&revisions);
            self.history.record(changes);
        }
        Ok(())
    }

    /// Removes the pins of a cell, and returns whether it had any. The world is then as if they had never been there.
    pub fn unpin(&mut self, cell: Cell) -> Result<bool, WorldError> {
        self.edit(self.pins_at(cell).cloned().map(Change::RemovePin).collect())
    }

    /// Paints a biome, or raises or lowers a field. Resident chunks keep their tiles until they are solved again.
    pub fn paint(&mut self, dab: Dab) -> Result<(), WorldError> {
        match dab.effect(&self.rules().0, self.settings.preset()) {
            Ok(_) => self.edit(vec![Change::AddDab(dab)]).map(drop),
            Err(reason) => Err(Box::new(Misfit { edit: Edit::Dab(dab), reason }).into()),
        }
    }

    /// Lays an image over the field `elevation`, or takes it away. Chunks follow as they do for [`paint`](Self::paint).
    pub fn set_heightmap(&mut self, heightmap: Option<Heightmap>) -> Result<(), WorldError> {
        if let Some(reason) = heightmap.as_ref().and(Painting::elevation(self.settings.preset()).err()) {
            return Err(Box::new(Misfit { edit: Edit::Heightmap, reason }).into());
        }
        let both = [self.heightmap().cloned(), heightmap];
        self.edit(Vec::from_iter((both[0] != both[1]).then(|| Change::Heightmap(Box::new(both))))).map(drop)
    }

    /// Takes back the latest edit or group of edits, exactly. Returns whether there was one.
    pub fn undo(&mut self) -> Result<bool, WorldError> {
        self.retrace(false)
    }

    /// Makes the latest edit that was undone again. Returns whether there was one.
    pub fn redo(&mut self) -> Result<bool, WorldError> {
        self.retrace(true)
    }

    /// With `true`, starts a group of edits that are undone as one, such as a drag. `false` ends it.
    pub fn group_edits(&mut self, grouped: bool) {
        self.history.group = grouped.then_some(false);
    }

    /// Every pin, whether it fits or not.
    pub fn pins(&self) -> impl Iterator<Item = &Pin> + Clone {
        self.mending.pins.iter()
    }

    /// The pins of one cell.
    pub fn pins_at(&self, cell: Cell) -> impl Iterator<Item = &Pin> {
        self.mending.pins.within(cell.chunk()).iter().filter(move |pin| pin.cell == cell)
    }

    /// Every dab, from the first that was painted.
    pub fn dabs(&self) -> &[Dab] {
        &self.settings.painting.dabs
    }

    /// Its height map.
    pub fn heightmap(&self) -> Option<&Heightmap> {
        self.settings.painting.heightmap.as_ref()
    }

    /// The edits that have no effect with this seed, preset and pack. They are kept, since they may fit again.
    ///
    /// A pin is tried only when its chunk is generated, or by [`try_all_pins`](Self::try_all_pins).
    pub fn misfits(&self) -> Vec<Misfit> {
        let (rules, preset) = (&self.rules().0, self.settings.preset());
        let heightmap = self
            .heightmap()
            .and(Painting::elevation(preset).err())
            .map(|reason| Misfit { edit: Edit::Heightmap, reason });
        let dabs = self
            .dabs()
            .iter()
            .filter_map(|dab| Some(Misfit { reason: dab.effect(rules, preset).err()?, edit: Edit::Dab(dab.clone()) }));
        heightmap.into_iter().chain(dabs).chain(self.mending.misfits.values().flatten().cloned()).collect()
    }

    /// Solves around every pin, however far away, so that [`misfits`](Self::misfits) is complete.
    pub fn try_all_pins(&mut self) -> Result<(), WorldError> {
        self.take_in(true)?;
        let (mut pin_solver, pins) = (self.mending.take_pin_solver(&self.settings), &self.mending.pins);
        self.mending.misfits =
            pins.chunks().map(|chunk| (chunk, pin_solver.patch(pins, chunk).misfits.clone())).collect();
        self.mending.pin_solver = Some(pin_solver);
        Ok(())
    }

    /// Grows with every edit, undo and redo, so a game can tell whether there is anything to save.
    pub fn edition(&self) -> u64 {
        self.store.edition
    }

    fn retrace(&mut self, forward: bool) -> Result<bool, WorldError> {
        self.take_in(true)?;
        Ok(self.history.step(forward).map(|changes| self.apply(&changes)).is_some())
    }

    fn edit(&mut self, changes: Vec<Change>) -> Result<bool, WorldError> {
        let is_edit = !changes.is_empty();
        if is_edit {
            self.take_in(true)?;
            self.apply(&changes);
            self.history.record(changes);
        }
        Ok(is_edit)
    }

    /// No batch is running.
    fn apply(&mut self, changes: &[Change]) {
        let revisions = self.revise(changes);
        self.show(&revisions);
        if changes.iter().all(|change| change.pin().is_some()) {
            return;
        }
        let mut painting = self.settings.painting.clone();
        for change in changes {
            match change {
                Change::AddDab(dab) => painting.dabs.push(dab.clone()),
                Change::RemoveDab(_) => drop(painting.dabs.pop()),
                Change::Heightmap(both) => painting.heightmap = both[1].clone(),
                Change::AddPin(_) | Change::RemovePin(_) => {}
            }
        }
        // A field steers rivers and roads far away, so no chunk is safe.
        self.replace_settings(self.settings.repainted(painting));
        self.store.outdate();
    }

    /// Changes the set of pins, and solves what depends on that. No batch is running.
    fn revise(&mut self, changes: &[Change]) -> Vec<Revision> {
        let (mut pin_solver, pins) =
            (self.mending.take_pin_solver(&self.settings), Arc::make_mut(&mut self.mending.pins));
        let chunks = PinSolver::dependents(pins, changes.iter().filter_map(|change| Some(change.pin()?.cell.chunk())));
        let before: Vec<_> = chunks.iter().map(|&chunk| (chunk, pin_solver.patch(pins, chunk))).collect();
        chunks.into_iter().for_each(|chunk| pin_solver.forget(chunk));
        for change in changes {
            match change {
                Change::AddPin(pin) => drop(pins.insert(pin.clone())),
                Change::RemovePin(pin) => pins.remove(pin),
                _ => {}
            }
        }
        let revisions =
            before.into_iter().map(|(chunk, before)| (chunk, before, pin_solver.patch(pins, chunk))).collect();
        self.mending.pin_solver = Some(pin_solver);
        revisions
    }

    /// Brings the resident chunks up to date with a change of pins.
    fn show(&mut self, revisions: &[Revision]) {
        self.store.edition += 1;
        self.mending.misfits.extend(revisions.iter().map(|(chunk, _, after)| (*chunk, after.misfits.clone())));
        let changed: BTreeSet<_> = revisions.iter().flat_map(|(_, before, after)| before.differences(after)).collect();
        for chunk in changed {
            if let (Some(resident), Some(pin_solver)) = (self.store.get(chunk), &mut self.mending.pin_solver) {
                let tiles = pin_solver.tiles(&self.mending.pins, chunk);
                self.solver.overwrite(resident.slot, &tiles);
                self.store.admit(chunk, resident.slot, Some(tiles), true);
            }
        }
    }
}
