//! Records what the pins of one chunk do, a step for each pin.

use std::cmp::Ordering;
use std::sync::Arc;

use super::overlay::Overlay;
use super::search::Demand;
use super::{Column, Misfit, Pin};
use crate::grid::{Cell, Chunk};

/// What a step has looked at. It comes out the same for as long as that does.
#[derive(Clone, Copy, Debug)]
pub(super) enum Basis {
    /// The pack cannot place the pin's tile at all.
    Nothing,
    /// The pin's own cell, where its tile already stood.
    OwnCell,
    /// The squares up to the one that had a solution, with their rings and the demands that were held in them.
    Squares {
        radius: u32,
        /// Whether each smaller square was impossible, and the last was solved by the first attempt.
        is_direct: bool,
    },
    /// Every square, of which none had a solution.
    WholeReach,
}

/// What one pin does to the tiles that the pins before it have left.
#[derive(Debug)]
pub(super) struct Step {
    pub pin: Arc<Pin>,
    /// The demand that later pins keep, or why the pin does not fit.
    pub outcome: Result<Demand, String>,
    pub changes: Vec<(Cell, Column)>,
    pub basis: Basis,
}

impl Step {
    pub fn held(&self) -> Option<Demand> {
        self.outcome.as_ref().ok().copied()
    }
}

/// What the pins of one chunk do.
#[derive(Debug)]
pub(crate) struct Patch {
    pub(super) chunk: Chunk,
    /// The patches that it lies upon, in the order of their passes.
    pub(super) earlier: Vec<Arc<Patch>>,
    /// In the order of their pins.
    pub(super) steps: Vec<Arc<Step>>,
    pub(super) cells: Overlay,
    pub misfits: Vec<Misfit>,
}

impl Patch {
    pub(super) fn empty(chunk: Chunk, earlier: Vec<Arc<Patch>>) -> Self {
        Self { chunk, earlier, steps: Vec::new(), cells: Overlay::new(chunk), misfits: Vec::new() }
    }

    /// The chunks in which two patches differ.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Chunk> {
        self.cells.differences(&other.cells).map(Cell::chunk)
    }

    /// A cell as the earlier patches have left it, if any has changed it.
    pub(super) fn beneath(&self, cell: Cell) -> Option<&Column> {
        self.earlier.iter().rev().find_map(|patch| patch.cells.get(cell))
    }

    /// The satisfied pins within `radius` of a cell: those of the earlier patches, then its own.
    pub(super) fn held_near(&self, cell: Cell, radius: u32) -> impl Iterator<Item = (Demand, &Pin)> {
        let patches = self.earlier.iter().map(|patch| &**patch).chain([self]);
        let steps = patches.flat_map(move |Patch { steps, .. }| {
            // Pins are sorted by x first.
            let left_of = |x| steps.partition_point(|step| step.pin.cell.x < x);
            &steps[left_of(cell.x - radius as i32)..left_of(cell.x + radius as i32 + 1)]
        });
        let held = steps.filter_map(|step| Some((step.held()?, &*step.pin)));
        held.filter(move |(demand, _)| demand.cell.distance(cell) <= radius)
    }
}

/// Goes through some steps and a list that is sorted by pin together. Those with the same pin come as a pair.
pub(super) fn paired<'a, T>(
    mut steps: &'a [Arc<Step>],
    mut items: &'a [T],
    pin_of: impl Fn(&T) -> &Arc<Pin>,
) -> impl Iterator<Item = (Option<&'a Arc<Step>>, Option<&'a T>)> {
    std::iter::from_fn(move || {
        let order = match (steps.first(), items.first().map(&pin_of)) {
            (None, None) => return None,
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(step), Some(pin)) if Arc::ptr_eq(&step.pin, pin) => Ordering::Equal,
            (Some(step), Some(pin)) => step.pin.cmp(pin),
        };
        let step = if order.is_le() { steps.split_off_first() } else { None };
        let item = if order.is_ge() { items.split_off_first() } else { None };
        Some((step, item))
    })
}
