//! Runs the first attempt at a narrow component with a *plane* of bits for each class, in place of a domain for each cell.
//!
//! One instruction then works on whole rows, and a class that the block lacks costs nothing. That pays for `lattice`,
//! whose few rounds each touch cells all over the block. Turns, repairs and draws are those of any other attempt,
//! and so are the tiles.

mod collapse;
mod plane;
mod propagate;
mod reset;
mod state;
#[cfg(test)]
mod tests;

pub(super) use state::Planes;
