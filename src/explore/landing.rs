//! Finds somewhere for a walker to stand.

use crate::{Cell, Half, Region, Stack, World};

/// How far it looks, in cells. A walker keeps that much readable.
pub(crate) const REACH: u32 = 48;
/// A place with fewer open cells than this around it is a trap.
const LEAST_ROOM: usize = 24;

pub(crate) enum Landing {
    /// Some of the cells within reach are not solved yet.
    Unknown,
    Nowhere,
    At(#[cfg_attr(not(feature = "viewer"), expect(dead_code, reason = "only the figure of 2D reads it"))] [f64; 2]),
}

pub(crate) fn stack_at(world: &World, (cell, half): (Cell, Half)) -> Option<Stack<'_>> {
    Some(world.tile(cell.within_limit().ok()?)?.half(half))
}

pub(crate) fn is_open(world: &World, place: (Cell, Half)) -> bool {
    stack_at(world, place).is_some_and(|stack| !stack.is_solid())
}

fn has_room(world: &World, start: (Cell, Half)) -> bool {
    let mut found = Vec::new();
    let mut next = vec![start];
    while let Some(place @ (cell, half)) = next.pop().filter(|_| found.len() < LEAST_ROOM) {
        if is_open(world, place) && !found.contains(&place) {
            found.push(place);
            next.extend(world.rules().grid().neighbours(cell, half));
        }
    }
    found.len() == LEAST_ROOM
}

/// The middle of the nearest open cell that `fits`. One with room around it comes before any without.
pub(crate) fn find(world: &World, here: Cell, mut fits: impl FnMut([f64; 2]) -> bool) -> Landing {
    let grid = world.rules().grid();
    let around = Region::around(here, [REACH; 2]);
    if around.cells().any(|cell| world.tile(cell).is_none()) {
        return Landing::Unknown;
    }
    let places = around.cells().flat_map(|cell| grid.halves().iter().map(move |&half| (cell, half)));
    let mut open: Vec<_> = places.filter(|&place| is_open(world, place)).collect();
    open.sort_by_key(|(cell, _)| (cell.x - here.x).pow(2) + (cell.y - here.y).pow(2));
    let roomy = open.iter().filter(|&&place| has_room(world, place));
    let mut middles = roomy.chain(&open).map(|&(cell, half)| grid.middle(cell, half));
    middles.find(|&middle| fits(middle)).map_or(Landing::Nowhere, Landing::At)
}
