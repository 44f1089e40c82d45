//! Numbers the versions of the algorithms that decide tiles.

use std::fmt;
use std::str::FromStr;

/// A version of the algorithms that turn a pack and a seed into tiles.
///
/// A released generator gives the same tiles in every later release. A new world gets the newest, unless
/// [`WorldBuilder::generator`](crate::WorldBuilder::generator) names another. A world file keeps its own.
///
/// ```
/// use tileloom::Generator;
///
/// assert_eq!("1".parse(), Ok(Generator::V1));
/// assert!(Generator::new(1000).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Generator(pub(crate) u8);

impl Generator {
    /// The generator of release 0.1.0.
    pub const V1: Self = Self(1);
    /// Follows a pack's weights and `cover`, and has prefabs, paths, routes and finite levels.
    /// Until it is released, its tiles may change.
    pub const V2: Self = Self(2);
    /// The highest that this release has.
    pub const NEWEST: Self = Self::V2;

    /// The generator of this number, counted from 1.
    pub fn new(number: u64) -> Result<Self, UnknownGenerator> {
        let known = u8::try_from(number).ok().filter(|number| (1..=Self::NEWEST.0).contains(number));
        known.map(Self).ok_or_else(|| UnknownGenerator { given: number.to_string() })
    }

    /// Its number, as world files and `--generator` spell it.
    pub fn number(self) -> u64 {
        self.0.into()
    }
}

impl Default for Generator {
    fn default() -> Self {
        Self::NEWEST
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for Generator {
    type Err = UnknownGenerator;

    fn from_str(text: &str) -> Result<Self, UnknownGenerator> {
        Self::new(text.parse().map_err(|_| UnknownGenerator { given: crate::text::printable(text) })?)
    }
}

/// This release has no generator of that number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
#[error("there is no generator {given}; they count from 1, and the newest is {}", Generator::NEWEST)]
pub struct UnknownGenerator {
    given: String,
}
