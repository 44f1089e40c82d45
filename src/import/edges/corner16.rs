//! Recognises the 16 corner tiles of a dual grid, in any order.

use std::collections::BTreeSet;

use super::marks::{Marks, on_corners};
use super::swatch::{Rgba, Swatch, corner, distance, mean};

/// `None` unless these are just such tiles. One of the two plain ones may be blank or missing.
pub(in crate::import) fn find(tiles: &[Swatch]) -> Option<Marks> {
    if !(15..=16).contains(&tiles.len()) {
        return None;
    }
    // Large samples see through a texture, and small ones see a thin rim.
    [4, 2, 1].into_iter().find_map(|size| {
        let corners = Vec::from_iter(tiles.iter().map(|tile| [0, 1, 2, 3].map(|at| tile.mean(corner(at, size)))));
        let looks = two_means(corners.as_flattened());
        let patterns = Vec::from_iter(corners.iter().map(|own| own.map(|color| nearer(looks, color))));
        let mixed = BTreeSet::from_iter(patterns.iter().filter(|own| own.contains(&0) && own.contains(&1)));
        (mixed.len() == 14 && BTreeSet::from_iter(&patterns).len() == tiles.len()).then(|| {
            let mut marks = Marks::new("the corner tiles of a dual grid");
            let colors = [0, 1].map(|own| if patterns.contains(&[own; 4]) { marks.terrain(looks[own]) } else { 0 });
            let labels = patterns.iter().map(|pattern| on_corners(pattern.map(|own| colors[own])));
            marks.tiles.extend(tiles.iter().map(|tile| tile.id).zip(labels));
            marks
        })
    })
}

fn nearer([first, second]: [Rgba; 2], color: Rgba) -> usize {
    usize::from(distance(second, color) < distance(first, color))
}

fn two_means(colors: &[Rgba]) -> [Rgba; 2] {
    let farthest = |from| colors.iter().copied().max_by_key(|&color| distance(color, from)).unwrap_or(from);
    let first = farthest(mean(colors.iter().copied()));
    let mut means = [first, farthest(first)];
    for _ in 0..8 {
        means = [0, 1].map(|own| mean(colors.iter().copied().filter(|&color| nearer(means, color) == own)));
    }
    means
}
