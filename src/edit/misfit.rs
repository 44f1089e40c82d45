//! An edit that has no effect, and why.

use super::Pin;
use crate::fields::Dab;
use crate::grid::Cell;
use crate::route::Route;

/// Something that a user has changed in a world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// A fixed tile.
    Pin(Pin),
    /// A tile that was [set](crate::World::set).
    Set(Pin),
    /// A touch of a brush.
    Dab(Dab),
    /// The height map.
    Heightmap,
    /// A road or a river between two cells.
    Route(Route),
}

/// An edit that cannot take effect in a world. It changes nothing there.
#[derive(Clone, Debug, PartialEq, thiserror::Error, miette::Diagnostic)]
#[error("{} does not fit: {reason}", describe(edit))]
#[non_exhaustive]
pub struct Misfit {
    /// The edit.
    pub edit: Edit,
    /// Why, in words.
    pub reason: String,
}

impl Misfit {
    /// Where the edit is, unless it is the height map.
    pub fn cell(&self) -> Option<Cell> {
        match &self.edit {
            Edit::Pin(pin) | Edit::Set(pin) => Some(pin.cell),
            Edit::Dab(dab) => Some(dab.centre),
            Edit::Route(route) => Some(route.from),
            Edit::Heightmap => None,
        }
    }
}

/// The reason of a pin that cannot stand beside `other`.
pub(crate) fn conflict(other: &Pin) -> String {
    format!("it conflicts with {}", describe(&Edit::Pin(other.clone())))
}

fn describe(edit: &Edit) -> String {
    match edit {
        Edit::Pin(pin) => format!("the pin `{}` at {}", pin.tile, pin.cell),
        Edit::Set(pin) => format!("the tile `{}` that is set at {}", pin.tile, pin.cell),
        Edit::Dab(dab) => format!("the paint at {}", dab.centre),
        Edit::Route(route) => format!("the {} from {} to {}", route.kind, route.from, route.to),
        Edit::Heightmap => "the height map".to_owned(),
    }
}
