//! A map in, the places where a wall, a cliff or another tagged line just stops out.

use super::Tally;
use crate::grid::Cell;
use crate::rules::FAN;
use crate::world::Map;

pub(super) fn check(map: &Map, tally: &mut Tally) {
    for tag in &map.rules().0.line_tags {
        // Past the map's edge, a line may go on.
        let carries = |cell: Cell| map.tile(cell).is_none_or(|stack| stack.tags().any(|own| own == tag));
        for cell in map.region().cells().filter(|&cell| carries(cell)) {
            let sides = FAN.into_iter().filter(|&[dx, dy]| carries(cell.offset(dx, dy))).count();
            tally.count(sides >= 2, cell, || format!("a line of `{tag}` just stops"));
        }
    }
}
