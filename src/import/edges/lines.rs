//! Finds tiles that join at their sides, such as roads and pipes, and marks those sides.

use indexmap::IndexSet;

use super::family::{self, Candidate};
use super::ground::Ground;
use super::marks::Marks;
use super::swatch::{SIDE, Swatch, average, line, mean};

/// Both straights and the four bends. Bits count clockwise from the top.
const NEEDED: &[usize] = &[5, 10, 3, 6, 12, 9];
/// A corner or side that differs more than this from a ground is not that ground.
const MOST_MISFIT: u32 = 24;
const MOST_SEAM: u32 = 30;
/// The most kinds of edge among tiles that match pixel for pixel.
const MOST_EDGES: usize = 32;
const MOST_MATCHING: usize = 256;

/// The best line across any ground, or across nothing.
pub(super) fn find(swatches: &[Swatch], grounds: &[Ground]) -> Option<Marks> {
    let nothing = Ground::nothing(swatches);
    let across = |ground: &Ground| {
        let candidates = swatches.iter().zip(&ground.misfits).filter_map(|(tile, misfit)| {
            if misfit.corners.iter().any(|&corner| corner > MOST_MISFIT) {
                return None;
            }
            let is_crossed = [0, 1, 2, 3].map(|side| ground.misfit(tile, line(side, 0, 6)) > MOST_MISFIT);
            let pattern = (0..4).map(|side| usize::from(is_crossed[side]) << side).sum();
            let bare = (0..4).filter(|&side| !is_crossed[side]).map(|side| misfit.sides[side]);
            let crossings = is_crossed.map(|is_crossed| is_crossed.then_some(true));
            let fits = pattern != 0 && bare.clone().all(|side| side <= MOST_MISFIT);
            fits.then(|| Candidate { tile, pattern, cost: average(bare), crossings })
        });
        family::best(candidates.collect(), &[NEEDED], MOST_SEAM + ground.grain / 2)
    };
    let family = grounds.iter().chain([&nothing]).filter_map(across).max_by_key(|family| family.merit())?;
    let mut marks = Marks::new("a path that joins at sides");
    let path = marks.named("path");
    for Candidate { tile, pattern, .. } in family.members {
        let labels = std::array::from_fn(|at| if at % 2 == 0 && pattern >> (at / 2) & 1 == 1 { path } else { 0 });
        marks.tiles.push((tile.id, labels));
    }
    Some(marks)
}

/// Gives each kind of edge a colour, if most tiles have a neighbour on every side that matches pixel for pixel.
pub(super) fn matching(swatches: &[Swatch]) -> Option<Marks> {
    let mut tiles = Vec::from_iter(swatches);
    let all = tiles.len();
    if all > MOST_MATCHING {
        return None;
    }
    loop {
        let count = tiles.len();
        let edges = [0, 1, 2, 3].map(|side| IndexSet::<_>::from_iter(tiles.iter().map(|tile| tile.edge(side))));
        tiles.retain(|tile| (0..4).all(|side| edges[side ^ 2].contains(&tile.edge(side))));
        if tiles.len() == count {
            break;
        }
    }
    // Plain tiles and props match only their own kind, and so make no world.
    let turning = tiles.iter().filter(|tile| (0..2).any(|side| tile.edge(side) != tile.edge(side ^ 2))).count();
    let edges = IndexSet::<_>::from_iter(tiles.iter().flat_map(|tile| [0, 1, 2, 3].map(|side| tile.edge(side))));
    if 4 * tiles.len() < 3 * all || turning < 4.max(tiles.len() / 3) || edges.len() > MOST_EDGES.min(tiles.len() / 2) {
        return None;
    }
    let mut marks = Marks::new("tiles whose edges match exactly");
    let colors =
        Vec::from_iter(edges.iter().map(|&edge| if edge == [[0; 4]; SIDE] { 0 } else { marks.shown(mean(edge)) }));
    for tile in tiles {
        let color = |side| edges.get_index_of(&tile.edge(side)).map_or(0, |index| colors[index]);
        marks.tiles.push((tile.id, std::array::from_fn(|at| if at % 2 == 0 { color(at / 2) } else { 0 })));
    }
    Some(marks)
}
