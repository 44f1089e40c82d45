//! Tracks how a patch in the making differs from an old one, to tell which of the old steps would come out the same.

use rustc_hash::FxHashMap;

use super::patch::{Basis, Step};
use super::search::Demand;
use super::{Column, PIN_REACH};
use crate::grid::Cell;
use crate::rules::Kinds;

/// The differences that a step would meet, between the old patch and the new one, when its turn comes.
#[derive(Default)]
pub(super) struct Drift {
    /// The cells that differ, as they were in the old patch.
    pub old_cells: FxHashMap<Cell, Column>,
    /// The demands that only the new patch holds.
    gained: Vec<Demand>,
    /// The cells of those that only the old one held.
    lost: Vec<Cell>,
    /// The first and last corner of a box around all that has differed so far.
    bounds: Option<[Cell; 2]>,
}

impl Drift {
    pub fn note_cell(&mut self, cell: Cell, old: Column, new: Column) {
        if old == new {
            self.old_cells.remove(&cell);
        } else {
            self.old_cells.insert(cell, old);
            self.include(cell);
        }
    }

    /// Compares the demands that two steps of one pin hold.
    pub fn note_held(&mut self, old: Option<&Step>, new: Option<&Step>) {
        match (old.and_then(Step::held), new.and_then(Step::held)) {
            (None, Some(demand)) => {
                self.gained.push(demand);
                self.include(demand.cell);
            }
            (Some(demand), None) => {
                self.lost.push(demand.cell);
                self.include(demand.cell);
            }
            _ => {}
        }
    }

    fn include(&mut self, cell: Cell) {
        let [first, last] = self.bounds.get_or_insert([cell; 2]);
        *first = Cell::new(first.x.min(cell.x), first.y.min(cell.y));
        *last = Cell::new(last.x.max(cell.x), last.y.max(cell.y));
    }

    fn may_be_near(&self, cell: Cell, radius: u32) -> bool {
        self.bounds.is_some_and(|[first, last]| {
            Cell::new(cell.x.clamp(first.x, last.x), cell.y.clamp(first.y, last.y)).distance(cell) <= radius
        })
    }

    /// Whether an old step is certain to come out the same among the tiles that `column` gives.
    pub fn spares(&self, step: &Step, kinds: &Kinds, mut column: impl FnMut(Cell) -> Column) -> bool {
        let centre = step.pin.cell;
        let (radius, is_direct) = match step.basis {
            Basis::Nothing => return true,
            Basis::OwnCell => return !self.old_cells.contains_key(&centre),
            Basis::Squares { radius, is_direct } => (radius, is_direct),
            // Its ring counts as inside, since nothing is known of what that allows.
            Basis::WholeReach => (PIN_REACH + 1, false),
        };
        if !self.may_be_near(centre, radius + 1) {
            return true;
        }
        let is_inside = |cell: Cell| cell.distance(centre) <= radius;
        if self.old_cells.keys().chain(&self.lost).any(|&cell| is_inside(cell)) {
            return false;
        }
        // The first attempt settles which old tiles stay, in a fixed order, before it draws any other. To hold one
        // that stayed anyway only cuts off branches that failed, and leaves the same candidates for the draws.
        for Demand { cell, layer, tile } in self.gained.iter().filter(|demand| is_inside(demand.cell)) {
            let stays = step.changes.iter().all(|(own, column)| own != cell || column[*layer] == tile.0);
            if !is_direct || !stays || column(*cell)[*layer] != tile.0 {
                return false;
            }
        }
        let mut ring = self.old_cells.iter().filter(|(cell, _)| cell.distance(centre) == radius + 1);
        ring.all(|(&cell, old)| is_alike_in_ring(kinds, centre, cell, old, &mut column))
    }
}

/// Whether a cell of the ring around `centre` allows the same within as it did with the tiles of `old`, and agrees
/// with the rest of the ring. A search sees no more of it than that.
fn is_alike_in_ring(
    kinds: &Kinds,
    centre: Cell,
    cell: Cell,
    old: &Column,
    mut column: impl FnMut(Cell) -> Column,
) -> bool {
    let kind = |tile: u16| kinds.of_tile[usize::from(tile)].map_or(0, |(kind, _)| kind);
    let new = column(cell);
    let mut changed = kinds.layers.iter().enumerate().filter(|&(layer, _)| old[layer] != new[layer]);
    changed.all(|(layer, own)| {
        own.links.iter().all(|link| {
            let target = cell.offset(link.offset[0], link.offset[1]);
            let allowed = &link.allowed[kind(new[layer])];
            match target.distance(centre).cmp(&cell.distance(centre)) {
                std::cmp::Ordering::Less => *allowed == link.allowed[kind(old[layer])],
                std::cmp::Ordering::Equal => !link.is_rule || allowed[kind(column(target)[link.to])],
                std::cmp::Ordering::Greater => true,
            }
        })
    })
}
