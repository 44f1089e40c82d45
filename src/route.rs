//! A road or a river that a user lays between two cells.

use std::fmt;
use std::str::FromStr;

use crate::grid::Cell;

/// What a [`Route`] lays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RouteKind {
    /// It keeps to the ground that the pack's roads do, where it can, and crosses rivers straight.
    Road,
    /// It keeps to low ground.
    River,
}

impl fmt::Display for RouteKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Road => "road",
            Self::River => "river",
        })
    }
}

impl FromStr for RouteKind {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::Road, Self::River]
            .into_iter()
            .find(|kind| kind.to_string() == text)
            .ok_or("a route is a `road` or a `river`")
    }
}

/// A road or a river between two cells. It finds its own way, and the land mends around it.
///
/// ```
/// use tileloom::{Cell, Pack, Route, RouteKind, World};
///
/// let mut world = World::builder(Pack::builtin("overworld")?.compile()?).build()?;
/// world.add_route(Route::new(Cell::new(0, 0), Cell::new(-90, 40), RouteKind::Road))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// Where it starts. A river widens from there.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
    /// What it is.
    pub kind: RouteKind,
    /// What it is made of: a terrain, a tile, or the start of the names of some edge tiles. Without this, it is like the
    /// pack's own roads or rivers. If the pack has none, it takes the tiles whose names say what they are.
    pub tile: Option<String>,
}

impl Route {
    /// The furthest that its ends may lie apart on either axis, in cells.
    pub const MAX_SPAN: u32 = 2048;

    /// A route for [`World::add_route`](crate::World::add_route).
    pub fn new(from: Cell, to: Cell, kind: RouteKind) -> Self {
        Self { from, to, kind, tile: None }
    }

    /// Chooses its [`tile`](Self::tile).
    #[must_use]
    pub fn made_of(self, tile: impl Into<String>) -> Self {
        Self { tile: Some(tile.into()), ..self }
    }

    /// Why it cannot be laid in any world.
    pub(crate) fn flaw(&self) -> Option<String> {
        if let Err(error) = self.from.within_limit().and(self.to.within_limit()) {
            return Some(error.to_string());
        }
        match self.from.distance(self.to) {
            1..=Self::MAX_SPAN => None,
            span => Some(format!("its ends are {span} cells apart, and the limit is 1 to {}", Self::MAX_SPAN)),
        }
    }
}
