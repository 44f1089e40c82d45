//! Finds the places where a wall, a cliff or another tagged line just stops.

use super::Tally;
use crate::world::Map;

pub(super) fn check(map: &Map, tally: &mut Tally) {
    let grid = map.rules().grid();
    for tag in &map.rules().compiled().line_tags {
        // Past the map's edge, a line may go on.
        let carries =
            |&(cell, half): &_| map.tile(cell).is_none_or(|stack| stack.half(half).tags().any(|own| own == tag));
        for (cell, half) in
            map.region().cells().flat_map(|cell| grid.halves().iter().map(move |&half| (cell, half))).filter(carries)
        {
            tally.count(grid.neighbours(cell, half).filter(carries).count() >= 2, cell, || {
                format!("a line of `{tag}` just stops")
            });
        }
    }
}
