//! Finds the part of a map that its owner has worked on.

use super::example::{EMPTY, Example};
use super::kinds::Kinds;
use super::windows;

/// Unpainted cells beside plain ground are no part of a map. In a map of few tiles, that holds only below this share.
const MOST_UNPAINTED: f64 = 0.4;
/// A map is mostly unused if it has this many cells, and all that is not plain lies in this share of them.
const LEAST_CELLS: usize = 48 * 48;
const MOST_USED: f64 = 0.2;
/// The share of a map at which a stack of tiles counts as plain.
const LEAST_PLAIN: f64 = 0.1;
/// The plain cells that stay around that, and the least side of what stays.
const MARGIN: usize = 4;
const LEAST_SIDE: usize = 24;

/// A map need not fill its rectangle. But where walls face the unpainted cells, those are the space between rooms.
pub(super) fn leave_out_unpainted(example: &mut Example, kinds: &[Kinds]) -> bool {
    let (frame, layers) = (&example.frame, &example.layers);
    let is_plain = |cell: usize| {
        layers
            .iter()
            .zip(kinds)
            .any(|(layer, kinds)| layer.cells[cell] != EMPTY && kinds.area_of(layer.cells[cell]).is_some())
    };
    let groups = frame.groups(frame.cells().filter(|&cell| example.is_unpainted(cell)), |_, _, _| true);
    let outer = groups.into_iter().filter(|group| group.iter().any(|&cell| frame.is_on_rim(cell))).flatten();
    let outer = Vec::from_iter(outer);
    let beside =
        Vec::from_iter(outer.iter().flat_map(|&cell| frame.beside(cell)).filter(|&cell| !example.is_unpainted(cell)));
    let is_small = (outer.len() as f64) < MOST_UNPAINTED * frame.cells().count() as f64;
    let is_outside = (is_small || windows::best_side(example, kinds) == 1)
        && 2 * beside.iter().filter(|&&cell| is_plain(cell)).count() > beside.len();
    for cell in outer.into_iter().filter(|_| is_outside) {
        example.frame.is_inside[cell] = false;
    }
    is_outside
}

/// The part in use, if the rest is a much larger stretch of plain ground. That would leave the world nearly blank.
pub(super) fn used_part(example: &Example, kinds: &[Kinds]) -> Option<Example> {
    let (frame, (stacks, cells)) = (&example.frame, windows::stacks(example, kinds));
    let mut counts = vec![0; stacks.len()];
    for cell in frame.cells() {
        counts[cells[cell]] += 1;
    }
    let all = frame.cells().count();
    let around = |least: usize| {
        let used = frame.cells().filter(|&cell| counts[cells[cell]] < least);
        let range = |axis: usize| {
            let along = used.clone().map(|cell| frame.xy(cell)[axis] as usize);
            let (first, last) = along.clone().min().zip(along.max())?;
            let side = (last - first + 1 + 2 * MARGIN).max(LEAST_SIDE).min(frame.size[axis]);
            Some(((first + last + 1).saturating_sub(side).div_ceil(2).min(frame.size[axis] - side), side))
        };
        let [(left, width), (top, height)] = [range(0)?, range(1)?];
        (all >= LEAST_CELLS && (width * height) as f64 <= MOST_USED * all as f64)
            .then(|| example.cropped([left, top], [width, height]))
    };
    // The commonest stack is plain. Failing that, so are all that fill wide stretches, such as a sea beside a forest.
    around(*counts.iter().max()?).or_else(|| around((LEAST_PLAIN * all as f64) as usize))
}
