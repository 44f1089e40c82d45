//! Lays levels out on one canvas.

use super::levels::Found;
use crate::import::canvas::too_large;
use crate::import::tiled::MAX_CELLS;
use crate::pack::{PackError, Problem};
use crate::rules::MAX_LAYERS;

/// Cells between levels in rows, so that none seems to touch another.
const GAP: u32 = 4;
const ROW_CELLS: u32 = 512;
/// Of all levels, if there are several. They then fit however many layers they have.
const MOST_CELLS: u64 = (MAX_CELLS / MAX_LAYERS) as u64;

/// The left, top, width and height in cells of as many levels as fit.
pub(super) fn rectangles(levels: &[Found], cell: u32, notes: &mut Vec<Problem>) -> Result<Vec<[u32; 4]>, PackError> {
    as_in_world(levels, cell).map_or_else(|| in_rows(levels, cell, notes), Ok)
}

fn size(level: &Found, cell: u32) -> [u32; 2] {
    level.pixels.map(|pixels| pixels.div_ceil(cell).max(1))
}

/// A road or a wall then goes on from one level to the next. `None` if any overlap, or they lie too far apart.
fn as_in_world(levels: &[Found], cell: u32) -> Option<Vec<[u32; 4]>> {
    let first = [0, 1].map(|axis| levels.iter().map(|level| level.corner[axis]).min().unwrap_or(0));
    let rectangle = |level: &Found| {
        let [left, top] = [0, 1].map(|axis| level.corner[axis].abs_diff(first[axis]) / cell);
        let [width, height] = size(level, cell);
        [left, top, width, height]
    };
    let rectangles = Vec::from_iter(levels.iter().map(rectangle));
    let end = |axis: usize| rectangles.iter().map(|own| u64::from(own[axis]) + u64::from(own[2 + axis])).max();
    let columns = end(0)?;
    let cells = columns.checked_mul(end(1)?).filter(|&cells| cells <= MOST_CELLS)?;
    let mut is_taken = vec![false; cells as usize];
    for &[left, top, width, height] in &rectangles {
        for row in top..top + height {
            let own = &mut is_taken[row as usize * columns as usize + left as usize..][..width as usize];
            if own.contains(&true) {
                return None;
            }
            own.fill(true);
        }
    }
    Some(rectangles)
}

fn in_rows(levels: &[Found], cell: u32, notes: &mut Vec<Problem>) -> Result<Vec<[u32; 4]>, PackError> {
    let mut rectangles = Vec::new();
    let [mut left, mut top, mut next_row] = [0; 3];
    let mut total = 0;
    for level in levels {
        let [width, height] = size(level, cell);
        let cells = u64::from(width) * u64::from(height);
        total += cells;
        if total > MOST_CELLS && !rectangles.is_empty() {
            let message = format!(
                "the levels are past the limit of {MOST_CELLS} cells, so only the first {} are learnt from",
                rectangles.len()
            );
            notes.push(level.place.problem(message, "put the levels that matter most first"));
            break;
        }
        if cells > MAX_CELLS as u64 {
            return Err(too_large(&level.place));
        }
        if left + width > ROW_CELLS {
            [left, top] = [0, next_row];
        }
        rectangles.push([left, top, width, height]);
        left += width + GAP;
        next_row = next_row.max(top + height + GAP);
    }
    Ok(rectangles)
}
