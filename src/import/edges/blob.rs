//! Recognises the 47 tiles of a blob, in any order.
//!
//! Each side is joined in 34 of the tiles and has a border in 13. Each corner lies between two joined sides in 26, of
//! which 13 have a notch there. So it is enough to rank the tiles by how far they are from joined.

use std::collections::BTreeSet;

use super::marks::Marks;
use super::swatch::{MIDDLE, Rgba, Swatch, WHOLE, corner, distance, line, mean};

/// With room for plain tiles and copies.
pub(in crate::import) const MOST_TILES: usize = 64;
/// How far into a swatch a border is looked for.
const DEPTH: usize = 5;
/// Artists leave out or misdraw a few of the 47.
const LEAST_PATTERNS: usize = 44;

/// `None` unless these are just such tiles, with any blanks and plain tiles.
pub(in crate::import) fn find(swatches: &[Swatch]) -> Option<Marks> {
    let tiles = Vec::from_iter(swatches.iter().filter(|swatch| !swatch.is_blank()));
    if !(46..=MOST_TILES).contains(&tiles.len()) {
        return None;
    }
    // In the order of a Wang tile's labels.
    let mut joined = vec![[false; 8]; tiles.len()];
    for side in 0..4 {
        let profile = |tile: &Swatch| std::array::from_fn(|depth| tile.mean(line(side, depth, 6)));
        let profiles: Vec<[Rgba; DEPTH]> = tiles.iter().map(|tile| profile(tile)).collect();
        let usual = profiles.iter().min_by_key(|&&own| profiles.iter().map(|&other| apart(own, other)).sum::<u32>())?;
        for index in nearest(profiles.iter().map(|&own| apart(own, *usual)).enumerate().collect(), 32)? {
            joined[index][2 * side] = true;
        }
    }
    let crosses = tiles.iter().zip(&joined).filter(|(_, own)| own.iter().step_by(2).all(|&side| side));
    let (full, _) = crosses.min_by_key(|(tile, _)| {
        let whole = tile.mean(WHOLE);
        (0..4).flat_map(|at| [2, 4].map(|size| distance(tile.mean(corner(at, size)), whole))).sum::<u32>()
    })?;
    for at in 0..4 {
        let profile = |tile: &Swatch| std::array::from_fn(|size| tile.mean(corner(at, size + 1)));
        let between = (0..tiles.len()).filter(|&index| joined[index][2 * at] && joined[index][(2 * at + 2) % 8]);
        for index in nearest(between.map(|index| (index, apart(profile(tiles[index]), profile(full)))).collect(), 11)? {
            joined[index][2 * at + 1] = true;
        }
    }
    (BTreeSet::from_iter(&joined).len() >= LEAST_PATTERNS).then(|| mark(&tiles, &joined, full))
}

fn mark(tiles: &[&Swatch], joined: &[[bool; 8]], full: &Swatch) -> Marks {
    let mut marks = Marks::new("a 47-tile blob");
    let inside = marks.terrain(full.mean(MIDDLE)).max(1);
    if marks.colors.is_empty() {
        marks.named("blob");
    }
    let (alone, parts): (Vec<_>, Vec<_>) = tiles.iter().zip(joined).partition(|(_, own)| **own == [false; 8]);
    let tips = parts.iter().flat_map(|(tile, own)| {
        (0..4).filter(|at| !own[2 * at] && !own[(2 * at + 2) % 8]).map(|at| tile.mean(corner(at, 1)))
    });
    let around = mean(tips);
    // The lone blob has the same labels as the ground around it, so it is left out.
    let unlikeness = |tile: &Swatch| distance(tile.mean(MIDDLE), around);
    let ground = alone.iter().map(|(tile, _)| **tile).min_by_key(|tile| unlikeness(tile));
    let ground = ground.filter(|tile| 3 * unlikeness(tile) < unlikeness(full));
    let outside = ground.map_or(0, |tile| marks.terrain(tile.mean(WHOLE)));
    marks.tiles.extend(ground.map(|tile| (tile.id, [outside; 8])));
    marks.tiles.extend(parts.iter().map(|(tile, own)| (tile.id, own.map(|is_in| if is_in { inside } else { outside }))));
    marks
}

fn apart(a: [Rgba; DEPTH], b: [Rgba; DEPTH]) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| distance(a, b)).sum()
}

/// The tiles before the widest gap in their distances that leaves at least `least` before it, and 11 after it.
fn nearest(mut distances: Vec<(usize, u32)>, least: usize) -> Option<impl Iterator<Item = usize>> {
    distances.sort_by_key(|&(_, distance)| distance);
    let gap = |count: usize| distances[count].1 - distances[count - 1].1;
    let count = (least..=distances.len().checked_sub(11)?).max_by_key(|&count| gap(count))?;
    (gap(count) > 0).then(|| distances.into_iter().take(count).map(|(index, _)| index))
}
