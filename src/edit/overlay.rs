//! Holds the cells that the pins of one chunk have changed.

use super::{Column, PIN_REACH};
use crate::grid::{CHUNK_SIDE, Cell, Chunk};

const SIDE: usize = CHUNK_SIDE as usize + 2 * PIN_REACH as usize;
const UNCHANGED: u16 = u16::MAX;

/// A table and not a hash map, because every edit lays all of a chunk's changes into a new one.
#[derive(Debug)]
pub(super) struct Overlay {
    /// The top left of the cells that the chunk's pins can reach.
    first: Cell,
    /// For each of those, row by row, its position in `columns`.
    positions: Vec<u16>,
    columns: Vec<(Cell, Column)>,
}

impl Overlay {
    pub fn new(chunk: Chunk) -> Self {
        let first = chunk.origin().offset(-(PIN_REACH as i32), -(PIN_REACH as i32));
        Self { first, positions: vec![UNCHANGED; SIDE * SIDE], columns: Vec::new() }
    }

    fn place(&self, cell: Cell) -> Option<usize> {
        let x = cell.x.wrapping_sub(self.first.x) as usize;
        let y = cell.y.wrapping_sub(self.first.y) as usize;
        (x < SIDE && y < SIDE).then(|| y * SIDE + x)
    }

    pub fn get(&self, cell: Cell) -> Option<&Column> {
        let (_, column) = self.columns.get(usize::from(self.positions[self.place(cell)?]))?;
        Some(column)
    }

    pub fn extend(&mut self, changes: &[(Cell, Column)]) {
        for change in changes {
            let place = self.place(change.0).expect("a pin changes only cells within its reach");
            match self.columns.get_mut(usize::from(self.positions[place])) {
                Some(own) => *own = *change,
                None => {
                    self.positions[place] = self.columns.len() as u16;
                    self.columns.push(*change);
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Cell, Column)> {
        self.columns.iter()
    }

    /// The cells that only one of two overlays has, or that they have with other tiles.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Cell> {
        let own = self.iter().filter(|(cell, column)| other.get(*cell) != Some(column));
        own.chain(other.iter().filter(|(cell, _)| self.get(*cell).is_none())).map(|(cell, _)| *cell)
    }
}
