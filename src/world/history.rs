//! Records edits as changes that can be undone and redone.

use crate::edit::Pin;
use crate::fields::{Dab, Heightmap};

#[derive(Clone, Debug)]
pub(super) enum Change {
    AddPin(Pin),
    RemovePin(Pin),
    AddDab(Dab),
    /// It is the last one.
    RemoveDab(Dab),
    /// From the first to the second.
    Heightmap(Box<[Option<Heightmap>; 2]>),
}

impl Change {
    pub fn pin(&self) -> Option<&Pin> {
        match self {
            Self::AddPin(pin) | Self::RemovePin(pin) => Some(pin),
            _ => None,
        }
    }

    fn inverse(self) -> Self {
        match self {
            Self::AddPin(pin) => Self::RemovePin(pin),
            Self::RemovePin(pin) => Self::AddPin(pin),
            Self::AddDab(dab) => Self::RemoveDab(dab),
            Self::RemoveDab(dab) => Self::AddDab(dab),
            Self::Heightmap(mut both) => {
                both.reverse();
                Self::Heightmap(both)
            }
        }
    }
}

/// What takes some changes back.
pub(super) fn inverse(changes: &[Change]) -> Vec<Change> {
    changes.iter().rev().cloned().map(Change::inverse).collect()
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    done: Vec<Vec<Change>>,
    undone: Vec<Vec<Change>>,
    /// While edits are grouped, whether the last step belongs to the group.
    pub group: Option<bool>,
}

impl History {
    pub fn record(&mut self, changes: Vec<Change>) {
        self.undone.clear();
        match self.done.last_mut().filter(|_| self.group == Some(true)) {
            Some(step) => step.extend(changes),
            None => self.done.push(changes),
        }
        self.group = self.group.map(|_| true);
    }

    /// The changes that take back the latest step or, with `forward`, make the latest that was taken back again.
    pub fn step(&mut self, forward: bool) -> Option<Vec<Change>> {
        let (from, to) = if forward { (&mut self.undone, &mut self.done) } else { (&mut self.done, &mut self.undone) };
        let changes = inverse(&from.pop()?);
        to.push(changes.clone());
        self.group = self.group.map(|_| false);
        Some(changes)
    }
}
