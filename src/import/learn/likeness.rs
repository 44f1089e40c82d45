//! Measures how much a sample of a world is like its example.

use std::collections::BTreeMap;

use super::example::{Example, Frame};
use crate::pack::Likeness;

/// A layer with fewer cells that are not plain says nothing.
const FEWEST_CELLS: usize = 12;

/// Half the summed difference of two sets of shares.
fn distance<K: Ord + Copy>(keys: [&mut dyn Iterator<Item = K>; 2]) -> f64 {
    let (mut counts, mut totals) = (BTreeMap::<K, [f64; 2]>::new(), [0.0; 2]);
    for (side, key) in keys.into_iter().enumerate().flat_map(|(side, keys)| keys.map(move |key| (side, key))) {
        counts.entry(key).or_default()[side] += 1.0;
        totals[side] += 1.0;
    }
    if totals.contains(&0.0) {
        return 1.0;
    }
    counts.values().map(|[a, b]| (a / totals[0] - b / totals[1]).abs()).sum::<f64>() / 2.0
}

/// `planes` has the sample's tiles as the example numbers them. Each layer counts by how much it has that is not plain.
pub(super) fn measure(example: &Example, frame: &Frame, planes: &[Vec<usize>]) -> Likeness {
    let (mut sums, mut total) = ([0.0; 4], 0.0);
    for (layer, plane) in example.layers.iter().zip(planes) {
        let mut counts = vec![0; layer.tiles.len()];
        example.frame.cells().for_each(|cell| counts[layer.cells[cell]] += 1);
        let plain = (0..counts.len()).max_by_key(|&tile| counts[tile]).unwrap_or(0);
        let busy = example.frame.cells().count() - counts[plain];
        if busy < FEWEST_CELLS && total > 0.0 || busy == 0 {
            continue;
        }
        let both = [(&example.frame, &layer.cells), (frame, plane)];
        let [mut wanted, mut found] =
            both.map(|(frame, tiles)| frame.cells().map(|cell| tiles[cell]).filter(|&tile| tile != plain));
        let shares =
            [busy as f64 / example.frame.cells().count() as f64, found.clone().count() as f64 / plane.len() as f64];
        let tiles = distance([&mut wanted, &mut found]);
        let [mut wanted, mut found] = both.map(|(frame, tiles)| {
            let pairs = move |step| {
                frame.cells().filter_map(move |cell| Some((step, tiles[cell], tiles[frame.step(cell, step)?])))
            };
            example.steps().into_iter().flat_map(pairs).filter(|&(_, a, b)| a != plain || b != plain)
        });
        let figures = [
            1.0 - tiles,
            1.0 - distance([&mut wanted, &mut found]),
            shares[0].min(shares[1]) / shares[0].max(shares[1]),
            1.0,
        ];
        // By its root, so that a few trees are not lost among much ground.
        let weight = (busy as f64).sqrt();
        sums = std::array::from_fn(|at| sums[at] + weight * figures[at]);
        total += weight;
    }
    let [tiles, pairs, amount, _] = sums.map(|sum| if total > 0.0 { sum / total } else { 1.0 });
    Likeness { tiles, pairs, amount }
}
