//! The sockets on a tile's sides, top and bottom.

use crate::pack::Span;
use crate::pack::manifest::Names;

pub(super) const NORTH: usize = 0;
pub(super) const EAST: usize = 1;
pub(super) const SOUTH: usize = 2;
pub(super) const WEST: usize = 3;

/// The socket of a side that names none.
const OPEN: &str = "open";

/// What a side shows its neighbour, read clockwise around the tile. It fits its own reverse.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Socket {
    Parts(Vec<String>),
    /// A joint inside a prop, which no authored socket can fit.
    Private(String),
}

impl Socket {
    pub fn from_parts(parts: &[&str]) -> Self {
        let uniform = parts.iter().all(|part| *part == parts[0]);
        Self::Parts(parts.iter().take(if uniform { 1 } else { parts.len() }).map(|part| part.to_string()).collect())
    }

    pub fn private(name: String) -> Self {
        Self::Private(name)
    }

    pub fn partner(&self) -> Self {
        match self {
            Self::Parts(parts) => Self::Parts(parts.iter().rev().cloned().collect()),
            Self::Private(_) => self.clone(),
        }
    }
}

impl std::fmt::Display for Socket {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Parts(parts) => f.write_str(&parts.join("/")),
            Self::Private(_) => f.write_str("a joint of its prop"),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Sockets {
    /// In the order of [`Grid::sides`], which may have fewer. A side fits if any of its sockets does.
    pub sides: [Vec<Socket>; 6],
    /// What the tile offers to higher layers.
    pub up: Vec<String>,
    /// What it needs from lower ones.
    pub down: Vec<String>,
    pub down_span: Span,
}

impl Sockets {
    /// Open on all sides.
    pub fn stacked(up: Option<&Names>, down: Option<&Names>) -> Self {
        let names = |names: Option<&Names>| names.map(|names| names.get_ref().0.clone()).unwrap_or_default();
        Self {
            sides: std::array::from_fn(|_| vec![Socket::from_parts(&[OPEN])]),
            up: names(up),
            down: names(down),
            down_span: down.map_or(0..0, Names::span),
        }
    }
}
