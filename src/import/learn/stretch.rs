//! Makes longer and shorter forms of an object, where its rows or its columns repeat.

use super::kinds::Kinds;
use super::model::{Part, Rows};
use crate::hash::fold;
use crate::rules::MAX_PREFAB_SIDE;

const MOST_FORMS: u32 = 8;
/// Smaller objects keep their shapes.
const LEAST_CELLS: usize = 16;

/// The object itself and others, which take up `room` among the prefabs.
pub(super) fn forms(rows: Rows, kinds: &[Kinds], room: &mut usize) -> Vec<Rows> {
    let mut all = vec![rows.clone()];
    for form in (1..MOST_FORMS).filter(|_| rows.iter().flatten().flatten().count() >= LEAST_CELLS) {
        let other = (0..2).fold(rows.clone(), |rows, axis| transposed(&stretched(&rows, kinds, fold(form, axis))));
        if *room > 0 && other.len().max(other[0].len()) <= MAX_PREFAB_SIDE && !all.contains(&other) {
            *room -= 1;
            all.push(other);
        }
    }
    all
}

/// Each run of equal rows gets from a half to one and a half times its length.
fn stretched(rows: &Rows, kinds: &[Kinds], key: u32) -> Rows {
    let kinds_of = |part: &Option<Part>| {
        part.as_ref().map(|part| {
            (
                part.node,
                Vec::from_iter(part.tiles.iter().zip(kinds).map(|(tile, kinds)| tile.map(|tile| kinds.of[tile]))),
            )
        })
    };
    let runs = rows.chunk_by(|a, b| a.iter().map(kinds_of).eq(b.iter().map(kinds_of)));
    let resized = (0..).zip(runs).flat_map(|(index, run)| {
        // A run of two may be the width of a road or a wall.
        let reach = if run.len() > 2 { run.len() / 2 } else { 0 };
        run.iter().cycle().take(run.len() - reach + fold(key, index) as usize % (2 * reach + 1))
    });
    resized.cloned().collect()
}

fn transposed(rows: &Rows) -> Rows {
    (0..rows[0].len()).map(|x| rows.iter().map(|row| row[x].clone()).collect()).collect()
}
