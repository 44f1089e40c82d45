//! A world's methods for what a user changes by hand: pins, dabs of a brush, routes and a height map, with undo.

use super::edit_log::{Change, change_pins, repainted};
use super::{World, WorldError};
use crate::edit::{Edit, Misfit, Pin};
use crate::fields::{Dab, Heightmap, Painting};
use crate::grid::{Cell, Chunk};
use crate::route::Route;
use crate::rules::Surface;

/// Edits. None waits for the solver. One that cannot take effect returns [`WorldError::Misfit`], and changes nothing.
/// A readable chunk whose tiles change raises [`Event::Changed`](crate::Event::Changed).
impl World {
    /// Fixes a tile in a cell, and changes as few of the cells around it as the rules allow: none further than
    /// [`PIN_REACH`](crate::PIN_REACH) from a pin.
    ///
    /// `tile` is a tile's or a terrain's name, or `LAYER/NAME` if several layers have it. The caller's thread solves
    /// the pin's surroundings, so it shows in [`tile`](Self::tile) at once. It is refused if it does not fit, or if
    /// another pin then would not. That may take milliseconds, which [`queue_pin`](Self::queue_pin) spares a frame.
    pub fn pin(&mut self, cell: Cell, tile: &str) -> Result<(), WorldError> {
        let pin = self.named(cell, tile)?;
        let (changes, altered) = self.patches.add(&mut self.edit_log.pins, pin)?;
        if !changes.is_empty() {
            self.show(altered);
            self.edit_log.record(changes);
        }
        Ok(())
    }

    /// Removes the pins of a cell, and returns whether it had any. The world is then as if they had never been there.
    pub fn unpin(&mut self, cell: Cell) -> Result<bool, WorldError> {
        let changes: Vec<_> = self.pins_at(cell).cloned().map(Change::RemovePin).collect();
        let had_any = !changes.is_empty();
        if had_any {
            self.edit(changes);
        }
        Ok(had_any)
    }

    /// Paints a biome, or raises or lowers a field. It solves nothing itself: later updates solve the chunks that it
    /// has reached, and each keeps its old tiles until then.
    pub fn paint(&mut self, dab: Dab) -> Result<(), WorldError> {
        if let Err(reason) = dab.effect(self.rules().compiled(), self.settings().preset()) {
            return Err(Box::new(Misfit { edit: Edit::Dab(dab), reason }).into());
        }
        self.edit(vec![Change::AddDab(dab)]);
        Ok(())
    }

    /// Lays a road or a river between two cells, as one edit. Chunks follow as they do for [`paint`](Self::paint).
    pub fn add_route(&mut self, route: Route) -> Result<(), WorldError> {
        if let Some(misfit) = self.route_misfit(&route) {
            return Err(Box::new(misfit).into());
        }
        if !self.routes().contains(&route) {
            self.edit(vec![Change::AddRoute(self.routes().len(), route)]);
        }
        Ok(())
    }

    /// Takes away the routes between two cells, whichever way they run. Returns whether there were any.
    pub fn remove_routes(&mut self, ends: [Cell; 2]) -> bool {
        let between = self
            .routes()
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, own)| [[own.from, own.to], [own.to, own.from]].contains(&ends));
        let changes: Vec<_> = between.map(|(index, route)| Change::RemoveRoute(index, route.clone())).collect();
        let had_any = !changes.is_empty();
        if had_any {
            self.edit(changes);
        }
        had_any
    }

    /// Every route, from the first that was laid.
    pub fn routes(&self) -> &[Route] {
        &self.settings().painting.routes
    }

    fn route_misfit(&self, route: &Route) -> Option<Misfit> {
        let reason = Surface::of(route, self.rules().compiled(), self.settings().preset()).err()?;
        Some(Misfit { edit: Edit::Route(route.clone()), reason })
    }

    /// Lays an image over the field `elevation`, or takes it away. Later updates solve every resident chunk again.
    pub fn set_heightmap(&mut self, heightmap: Option<Heightmap>) -> Result<(), WorldError> {
        if let Some(reason) = heightmap.as_ref().and(Painting::elevation(self.settings().preset()).err()) {
            return Err(Box::new(Misfit { edit: Edit::Heightmap, reason }).into());
        }
        if self.heightmap() != heightmap.as_ref() {
            self.edit(vec![Change::Heightmap {
                from: self.heightmap().cloned().map(Box::new),
                to: heightmap.map(Box::new),
            }]);
        }
        Ok(())
    }

    /// Takes back the latest edit or group of edits, exactly. Returns whether there was one.
    pub fn undo(&mut self) -> Result<bool, WorldError> {
        Ok(self.edit_log.undo().map(|changes| self.apply(&changes)).is_some())
    }

    /// Makes the latest edit that was undone again. Returns whether there was one.
    pub fn redo(&mut self) -> Result<bool, WorldError> {
        Ok(self.edit_log.redo().map(|changes| self.apply(&changes)).is_some())
    }

    /// With `true`, starts a group of edits that are undone as one, such as a drag. `false` ends it.
    pub fn group_edits(&mut self, grouped: bool) {
        self.edit_log.set_grouped(grouped);
    }

    /// Every pin, whether it fits or not.
    pub fn pins(&self) -> impl Iterator<Item = &Pin> + Clone {
        self.edit_log.pins.iter()
    }

    /// The pins of one cell: at most one in each layer.
    pub fn pins_at(&self, cell: Cell) -> impl Iterator<Item = &Pin> {
        self.edit_log.pins.at(cell)
    }

    /// Every dab, from the first that was painted.
    pub fn dabs(&self) -> &[Dab] {
        &self.settings().painting.dabs
    }

    /// The image that lies over its elevation, if any does.
    pub fn heightmap(&self) -> Option<&Heightmap> {
        self.settings().painting.heightmap.as_ref()
    }

    /// The edits that have no effect with this seed, preset and pack. They are kept, since they may fit again.
    ///
    /// A pin is tried only when its chunk is generated, or by [`try_all_pins`](Self::try_all_pins).
    pub fn misfits(&self) -> Vec<Misfit> {
        let preset = self.settings().preset();
        let mut misfits = Vec::new();
        if let Some(reason) = self.heightmap().and(Painting::elevation(preset).err()) {
            misfits.push(Misfit { edit: Edit::Heightmap, reason });
        }
        for dab in self.dabs() {
            if let Err(reason) = dab.effect(self.rules().compiled(), preset) {
                misfits.push(Misfit { edit: Edit::Dab(dab.clone()), reason });
            }
        }
        misfits.extend(self.routes().iter().filter_map(|route| self.route_misfit(route)));
        misfits.extend(self.patches.misfits().cloned());
        for set in self.set_tiles().filter(|set| set.resolve(self.rules().compiled()).is_none()) {
            let reason = format!("the pack has no such tile in a layer `{}`", set.layer);
            misfits.push(Misfit { edit: Edit::Set(set.clone()), reason });
        }
        misfits
    }

    /// Solves around every pin on the caller's thread, however far away, so that [`misfits`](Self::misfits) is complete.
    pub fn try_all_pins(&mut self) -> Result<(), WorldError> {
        self.patches.try_all(&self.edit_log.pins);
        Ok(())
    }

    /// Grows with every edit, undo and redo, so a game can tell whether there is anything to save.
    pub fn edition(&self) -> u64 {
        self.edit_log.edition
    }

    pub(super) fn named(&self, cell: Cell, tile: &str) -> Result<Pin, WorldError> {
        Pin::named(self.rules().compiled(), cell.within_limit()?, tile)
            .map_err(|reason| WorldError::UnknownTile { name: tile.to_owned(), reason })
    }

    pub(super) fn edit(&mut self, changes: Vec<Change>) {
        self.apply(&changes);
        self.edit_log.record(changes);
    }

    fn apply(&mut self, changes: &[Change]) {
        let mut altered = self.patches.change(&mut self.edit_log.pins, changes);
        change_pins(&mut self.edit_log.sets, changes.iter().filter_map(Change::set));
        altered.extend(changes.iter().filter_map(|change| Some(change.set()?.0.cell.chunk())));
        self.show(altered);
        if let Some(painting) = repainted(&self.settings().painting, changes) {
            let generation = self.generation.repainted(painting);
            if changes.iter().any(|change| matches!(change, Change::Heightmap { .. })) {
                self.replace_generation(generation);
            } else {
                self.repaint(generation);
            }
        }
    }

    /// Makes some chunks again with their pins and set tiles, if they are resident or being solved.
    pub(super) fn show(&mut self, chunks: impl IntoIterator<Item = Chunk>) {
        for chunk in chunks {
            self.streaming.replace(chunk, &mut *self.pipeline.solver, || {
                let mut tiles = self.patches.tiles(&self.edit_log.pins, chunk);
                self.edit_log.sets.lay_over(&self.generation.settings.rules, chunk, &mut tiles);
                tiles
            });
        }
    }
}
