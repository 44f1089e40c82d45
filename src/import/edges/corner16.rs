//! Recognises the 16 corner tiles of a dual grid, in any order.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::{Marks, on_corners};
use super::swatch::{Rgba, Swatch, corner, distance, mean};

/// Terrains of two blocks are one if their colours lie this near.
const SAME: u32 = 24;
const MOST_BLOCKS: usize = 16;

/// The tiles between two terrains.
struct Block {
    looks: [Rgba; 2],
    /// Each with the terrains at its corners.
    tiles: Vec<(u32, [usize; 4])>,
}

/// `None` unless these are just such tiles. One of the two plain ones may be blank or missing.
pub(in crate::import) fn find(tiles: &[Swatch]) -> Option<Marks> {
    Some(mark(&[Block::read(&Vec::from_iter(tiles))?]))
}

/// `None` unless most of a sheet is squares of 4×4 such tiles.
pub(in crate::import) fn in_blocks(tiles: &[Swatch]) -> Option<Marks> {
    let mut squares = BTreeMap::<_, Vec<_>>::new();
    for tile in tiles {
        squares.entry([tile.cell[1] / 4, tile.cell[0] / 4]).or_default().push(tile);
    }
    let blocks = Vec::from_iter(squares.values().filter_map(|tiles| Block::read(tiles)));
    (2 * blocks.len() > squares.len()).then(|| mark(&blocks[..blocks.len().min(MOST_BLOCKS)]))
}

impl Block {
    fn read(tiles: &[&Swatch]) -> Option<Self> {
        if !(15..=16).contains(&tiles.len()) {
            return None;
        }
        // Large samples see through a texture, and small ones see a thin rim.
        [4, 2, 1].into_iter().find_map(|size| {
            let corners = Vec::from_iter(tiles.iter().map(|tile| [0, 1, 2, 3].map(|at| tile.mean(corner(at, size)))));
            let looks = two_means(corners.as_flattened());
            let patterns = Vec::from_iter(corners.iter().map(|own| own.map(|color| nearer(looks, color))));
            let mixed = BTreeSet::from_iter(patterns.iter().filter(|own| own.contains(&0) && own.contains(&1)));
            (mixed.len() == 14 && BTreeSet::from_iter(&patterns).len() == tiles.len())
                .then(|| Self { looks, tiles: tiles.iter().map(|tile| tile.id).zip(patterns).collect() })
        })
    }
}

fn mark(blocks: &[Block]) -> Marks {
    let mut marks = Marks::new("the corner tiles of a dual grid");
    let mut known = Vec::<(Rgba, u8)>::new();
    for Block { looks, tiles } in blocks {
        let colors = [0, 1].map(|own| {
            let same = known.iter().find(|(look, _)| distance(*look, looks[own]) < SAME).map(|&(_, color)| color);
            let has_plain = tiles.iter().any(|(_, pattern)| *pattern == [own; 4]);
            same.unwrap_or_else(|| if has_plain { marks.terrain(looks[own]) } else { 0 })
        });
        known.extend(looks.iter().copied().zip(colors));
        marks.tiles.extend(tiles.iter().map(|(id, pattern)| (*id, on_corners(pattern.map(|own| colors[own])))));
    }
    marks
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
