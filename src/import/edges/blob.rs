//! Recognises the 47 tiles of a blob, in any order.
//!
//! Each side is joined in 34 of the tiles and has a border in 13. Each corner lies between two joined sides in 26, of
//! which 13 have a notch there. So it is enough to rank the tiles by how far they are from joined.

use std::collections::BTreeSet;

use super::marks::Marks;
use super::swatch::{MIDDLE, Rgba, Swatch, WHOLE, corner, distance, line, mean};

/// With room for plain tiles and copies.
const MOST_TILES: usize = 64;
/// In columns and rows.
const SHAPES: [[u32; 2]; 4] = [[12, 4], [11, 5], [8, 6], [7, 7]];
/// Thick borders leave only a narrow way between them, and textures need a wide and deep look.
const PROBES: [Probe; 4] = [
    Probe { inset: 7, depth: 1 },
    Probe { inset: 7, depth: 3 },
    Probe { inset: 5, depth: 2 },
    Probe { inset: 6, depth: 5 },
];
/// Artists leave out or misdraw a few of the 47.
const LEAST_PATTERNS: usize = 44;

/// The part of a swatch's side in which a border is looked for.
struct Probe {
    /// From each end.
    inset: usize,
    depth: usize,
}

/// `None` unless these are just such tiles, with any plain tiles.
pub(in crate::import) fn find(swatches: &[Swatch]) -> Option<Marks> {
    among(swatches.iter().collect())
}

/// A blob in one of the usual shapes at the top left of a sheet that has other tiles too.
pub(super) fn at_start(swatches: &[Swatch]) -> Option<Marks> {
    let within =
        |[columns, rows]: [u32; 2]| swatches.iter().filter(move |own| own.cell[0] < columns && own.cell[1] < rows);
    SHAPES.into_iter().find_map(|shape| among(within(shape).collect()))
}

fn among(tiles: Vec<&Swatch>) -> Option<Marks> {
    if !(46..=MOST_TILES).contains(&tiles.len()) {
        return None;
    }
    let readings = PROBES.into_iter().filter_map(|probe| joins(&tiles, probe));
    let patterns = |joined: &[[bool; 8]]| BTreeSet::from_iter(joined).len();
    let (joined, full) = readings.max_by_key(|(joined, _)| patterns(joined))?;
    (patterns(&joined) >= LEAST_PATTERNS).then(|| mark(&tiles, &joined, full))
}

/// Where each tile joins its neighbours, in the order of a Wang tile's labels, and the tile that joins all round.
fn joins<'a>(tiles: &[&'a Swatch], Probe { inset, depth }: Probe) -> Option<(Vec<[bool; 8]>, &'a Swatch)> {
    let mut joined = vec![[false; 8]; tiles.len()];
    for side in 0..4 {
        let profile = |tile: &&Swatch| Vec::from_iter((0..depth).map(|depth| tile.mean(line(side, depth, inset))));
        let profiles = Vec::from_iter(tiles.iter().map(profile));
        let usual = profiles.iter().min_by_key(|own| profiles.iter().map(|other| apart(own, other)).sum::<u32>())?;
        for index in nearest(profiles.iter().map(|own| apart(own, usual)).enumerate().collect(), 32)? {
            joined[index][2 * side] = true;
        }
    }
    let crosses = tiles.iter().zip(&joined).filter(|(_, own)| own.iter().step_by(2).all(|&side| side));
    let (&full, _) = crosses.min_by_key(|(tile, _)| {
        let whole = tile.mean(WHOLE);
        (0..4).flat_map(|at| [2, 4].map(|size| distance(tile.mean(corner(at, size)), whole))).sum::<u32>()
    })?;
    for at in 0..4 {
        let profile = |tile: &Swatch| Vec::from_iter((1..=depth).map(|size| tile.mean(corner(at, size))));
        let between = (0..tiles.len()).filter(|&index| joined[index][2 * at] && joined[index][(2 * at + 2) % 8]);
        let distances = between.map(|index| (index, apart(&profile(tiles[index]), &profile(full))));
        for index in nearest(distances.collect(), 11)? {
            joined[index][2 * at + 1] = true;
        }
    }
    Some((joined, full))
}

fn mark(tiles: &[&Swatch], joined: &[[bool; 8]], full: &Swatch) -> Marks {
    let mut marks = Marks::new("a 47-tile blob");
    let inside = marks.shown(full.mean(MIDDLE));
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
    marks
        .tiles
        .extend(parts.iter().map(|(tile, own)| (tile.id, own.map(|is_in| if is_in { inside } else { outside }))));
    marks
}

fn apart(a: &[Rgba], b: &[Rgba]) -> u32 {
    a.iter().zip(b).map(|(&a, &b)| distance(a, b)).sum()
}

/// The tiles before the widest gap in their distances that leaves at least `least` before it, and 11 after it.
fn nearest(mut distances: Vec<(usize, u32)>, least: usize) -> Option<impl Iterator<Item = usize>> {
    distances.sort_by_key(|&(_, distance)| distance);
    let gap = |count: usize| distances[count].1 - distances[count - 1].1;
    let count = (least..=distances.len().checked_sub(11)?).max_by_key(|&count| gap(count))?;
    (gap(count) > 0).then(|| distances.into_iter().take(count).map(|(index, _)| index))
}
