//! Covers solid cells with a few rectangles.

use crate::grid::{Cell, Region};

/// Each rectangle takes the longest run from its first cell, then as many whole rows as it can.
pub(super) fn merge(area: Region, is_solid: impl Fn(Cell) -> bool) -> Vec<Region> {
    let (width, mut left) = (area.width() as usize, area.cells().map(is_solid).collect::<Vec<_>>());
    let mut rects = Vec::new();
    for (index, cell) in area.cells().enumerate() {
        let across = left[index..][..width - index % width].iter().take_while(|&&solid| solid).count();
        let mut down = 0;
        for row in left[index..].chunks_mut(width).take_while(|row| across > 0 && !row[..across].contains(&false)) {
            row[..across].fill(false);
            down += 1;
        }
        // Where no run starts, this is no region.
        rects.extend(Region::new(cell.x.into(), cell.y.into(), across as i64, down));
    }
    rects
}
