//! Records edits as changes that can be undone and redone. It holds the pins and the set tiles, and solves nothing.

use std::sync::Arc;

use crate::edit::{Pin, Pins};
use crate::fields::{Dab, Heightmap, Painting};
use crate::route::Route;

#[derive(Clone, Debug)]
pub(super) enum Change {
    AddPin(Pin),
    RemovePin(Pin),
    AddSet(Pin),
    RemoveSet(Pin),
    AddDab(Dab),
    /// It is the last one.
    RemoveDab(Dab),
    /// Each with its position among the routes.
    AddRoute(usize, Route),
    RemoveRoute(usize, Route),
    Heightmap {
        from: Option<Box<Heightmap>>,
        to: Option<Box<Heightmap>>,
    },
}

impl Change {
    /// The pin that it changes, and whether it adds that.
    pub fn pin(&self) -> Option<(&Pin, bool)> {
        match self {
            Self::AddPin(pin) => Some((pin, true)),
            Self::RemovePin(pin) => Some((pin, false)),
            _ => None,
        }
    }

    /// The same for a set tile.
    pub fn set(&self) -> Option<(&Pin, bool)> {
        match self {
            Self::AddSet(set) => Some((set, true)),
            Self::RemoveSet(set) => Some((set, false)),
            _ => None,
        }
    }

    fn inverse(self) -> Self {
        match self {
            Self::AddPin(pin) => Self::RemovePin(pin),
            Self::RemovePin(pin) => Self::AddPin(pin),
            Self::AddSet(set) => Self::RemoveSet(set),
            Self::RemoveSet(set) => Self::AddSet(set),
            Self::AddDab(dab) => Self::RemoveDab(dab),
            Self::RemoveDab(dab) => Self::AddDab(dab),
            Self::AddRoute(index, route) => Self::RemoveRoute(index, route),
            Self::RemoveRoute(index, route) => Self::AddRoute(index, route),
            Self::Heightmap { from, to } => Self::Heightmap { from: to, to: from },
        }
    }
}

/// The changes that put a pin or a set tile in the place of any other, where `add` makes the kind of change.
pub(super) fn replacing(pins: &Pins, pin: &Pin, add: fn(Pin) -> Change) -> Vec<Change> {
    pins.in_place_of(pin).map(|old| add(old.clone()).inverse()).into_iter().chain([add(pin.clone())]).collect()
}

/// Adds or removes each in turn.
pub(super) fn change_pins<'a>(pins: &mut Pins, changes: impl IntoIterator<Item = (&'a Pin, bool)>) {
    for (pin, is_added) in changes {
        if is_added { pins.insert(pin.clone()) } else { pins.remove(pin) }
    }
}

/// What takes some changes back.
pub(super) fn inverse(changes: &[Change]) -> Vec<Change> {
    changes.iter().rev().cloned().map(Change::inverse).collect()
}

/// A painting after some changes, or `None` if they only change pins and set tiles.
pub(super) fn repainted(painting: &Painting, changes: &[Change]) -> Option<Painting> {
    let mut painting =
        changes.iter().any(|change| change.pin().or(change.set()).is_none()).then(|| painting.clone())?;
    for change in changes {
        match change {
            Change::AddDab(dab) => painting.dabs.push(dab.clone()),
            Change::RemoveDab(_) => _ = painting.dabs.pop(),
            Change::AddRoute(index, route) => painting.routes.insert(*index, route.clone()),
            Change::RemoveRoute(index, _) => _ = painting.routes.remove(*index),
            Change::Heightmap { to, .. } => painting.heightmap = to.as_deref().cloned(),
            Change::AddPin(_) | Change::RemovePin(_) | Change::AddSet(_) | Change::RemoveSet(_) => {}
        }
    }
    Some(painting)
}

/// Whether the next edit joins the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Group {
    #[default]
    None,
    /// A group is open, and has no step yet.
    Empty,
    /// The last step belongs to the open group.
    Started,
}

#[derive(Clone, Debug, Default)]
pub(super) struct EditLog {
    /// A running batch shares these, as they were when it started.
    pub pins: Arc<Pins>,
    /// The tiles that lie over all else.
    pub sets: Pins,
    /// Counts edits, undos and redos.
    pub edition: u64,
    done: Vec<Vec<Change>>,
    undone: Vec<Vec<Change>>,
    group: Group,
}

impl EditLog {
    pub fn new(pins: Pins, sets: Pins) -> Self {
        Self { pins: Arc::new(pins), sets, ..Self::default() }
    }

    pub fn set_grouped(&mut self, is_grouped: bool) {
        self.group = if is_grouped { Group::Empty } else { Group::None };
    }

    /// Notes changes that have been made.
    pub fn record(&mut self, changes: Vec<Change>) {
        self.edition += 1;
        self.undone.clear();
        match self.done.last_mut().filter(|_| self.group == Group::Started) {
            Some(step) => step.extend(changes),
            None => self.done.push(changes),
        }
        if self.group == Group::Empty {
            self.group = Group::Started;
        }
    }

    /// The changes that take back the latest step.
    pub fn undo(&mut self) -> Option<Vec<Change>> {
        let changes = inverse(&self.done.pop()?);
        self.undone.push(changes.clone());
        self.end_step();
        Some(changes)
    }

    /// The changes that make the latest step that was taken back again.
    pub fn redo(&mut self) -> Option<Vec<Change>> {
        let changes = inverse(&self.undone.pop()?);
        self.done.push(changes.clone());
        self.end_step();
        Some(changes)
    }

    fn end_step(&mut self) {
        self.edition += 1;
        self.set_grouped(self.group != Group::None);
    }
}
