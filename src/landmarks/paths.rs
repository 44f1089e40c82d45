//! Turns lines into chains of cells, for roads and rivers that are one tile wide.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Point, Stroke, geometry};
use crate::grid::{Cell, Grid, Half};

/// Each shares a side with the next.
pub(super) type Cells = Arc<[Cell]>;

fn beside(grid: Grid, cell: Cell) -> impl Iterator<Item = Cell> {
    grid.neighbours(cell, Half::Whole).map(|(other, _)| other)
}

/// Goes from each point to the next along the longer axis first. Wherever that comes back beside itself it takes the
/// short cut, so no cell touches any but the one before it and the one after.
pub(super) fn through(grid: Grid, points: &[Point]) -> Vec<Cell> {
    let mut cells = Vec::from_iter(points.first().map(|point| point.cell()));
    for [from, to] in points.array_windows().map(|pair: &[Point; 2]| pair.map(Point::cell)) {
        let is_wide = (to.x - from.x).abs() >= (to.y - from.y).abs();
        let mut at = from;
        for goal in [if is_wide { Cell::new(to.x, from.y) } else { Cell::new(from.x, to.y) }, to] {
            while at != goal {
                at = at.offset((goal.x - at.x).signum(), (goal.y - at.y).signum());
                cells.push(at);
            }
        }
    }
    let last_visit: FxHashMap<_, _> = cells.iter().enumerate().map(|(index, &cell)| (cell, index)).collect();
    let next = |&index: &usize| {
        beside(grid, cells[index])
            .filter_map(|other| last_visit.get(&other).copied())
            .max()
            .filter(|&next| next > index)
    };
    std::iter::successors(cells.first().map(|first| last_visit[first]), next).map(|index| cells[index]).collect()
}

/// The cells up to the first that touches `others`, and then the one that it touches.
pub(super) fn until(grid: Grid, cells: &[Cell], others: &FxHashSet<Cell>) -> Vec<Cell> {
    if cells.first().is_some_and(|first| others.contains(first)) {
        return Vec::new();
    }
    for (index, &cell) in cells.iter().enumerate() {
        let mut ways_on = cells.get(index + 1).copied().into_iter().chain(beside(grid, cell));
        if let Some(junction) = ways_on.find(|other| others.contains(other)) {
            return [&cells[..=index], &[junction]].concat();
        }
    }
    cells.to_vec()
}

/// One from the middle of each cell to that of the next.
pub(super) fn strokes(cells: &[Cell], kind: Kind) -> Vec<Stroke> {
    geometry::strokes(&Vec::from_iter(cells.iter().copied().map(Point::middle_of)), kind)
}
