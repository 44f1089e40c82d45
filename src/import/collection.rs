//! Gathers parts of images as one of Tiled's collections, for editors whose tiles do not fit its sheets.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::draft::Place;
use super::tiled::{TileInfo, Tileset};
use crate::grid::Grid;

/// In one collection, with the frames of animations.
pub(super) const MAX_TILES: u32 = 1 << 17;
/// Each collection has this many tile numbers, for its tiles and their copies.
const NUMBERS: u32 = 1 << 19;

pub(super) struct Collection {
    pub tileset: Tileset,
    /// The number that the next tile gets.
    pub next_id: u32,
    /// The number of each copy, by its original, its part of the image and its offset.
    copies: FxHashMap<(u32, [u32; 4], [i32; 2]), u32>,
}

impl Collection {
    /// `position` is among the tilesets of its file.
    pub fn new(position: usize, name: &str, place: Place, shape: Grid) -> Self {
        let tileset = Tileset {
            name: name.to_owned(),
            place,
            file: None,
            first_gid: 1 + position as u32 * NUMBERS,
            tile_size: shape.pixels,
            margin: 0,
            spacing: 0,
            offset: [0; 2],
            sheet: None,
            size_warning: None,
            shape,
            tiles: BTreeMap::new(),
            wangsets: Vec::new(),
        };
        Self { tileset, next_id: 0, copies: FxHashMap::default() }
    }

    pub fn add(&mut self, tile: TileInfo) -> u32 {
        self.tileset.tiles.insert(self.next_id, tile);
        self.next_id += 1;
        self.next_id - 1
    }

    /// A tile like `id` that shows `rect` at `offset`. `None` if there is no number left for one.
    pub fn adjusted(&mut self, id: u32, rect: [u32; 4], offset: [i32; 2]) -> Option<u32> {
        let tile = &self.tileset.tiles[&id];
        let (picture, own_rect) = tile.picture.as_ref()?;
        if (*own_rect, tile.offset) == (rect, offset) {
            return Some(id);
        }
        if let Some(&copy) = self.copies.get(&(id, rect, offset)) {
            return Some(copy);
        }
        if self.next_id == NUMBERS {
            return None;
        }
        let copy = self.add(TileInfo { picture: Some((picture.clone(), rect)), offset, ..tile.clone() });
        self.copies.insert((id, rect, offset), copy);
        Some(copy)
    }

    /// The commonest offset becomes the tileset's, where an export to Tiled can keep it.
    pub fn finish(self) -> Tileset {
        let mut tileset = self.tileset;
        let mut counts = BTreeMap::<_, usize>::new();
        for tile in tileset.tiles.values() {
            *counts.entry(tile.offset).or_default() += 1;
        }
        tileset.offset = counts.into_iter().max_by_key(|&(_, count)| count).map_or([0; 2], |(offset, _)| offset);
        for tile in tileset.tiles.values_mut() {
            tile.offset = [0, 1].map(|axis| tile.offset[axis] - tileset.offset[axis]);
        }
        tileset
    }
}

/// The offset of a picture of `size`, before its flips, whose middle is `shift` pixels from its cell's.
pub(super) fn offset(shape: Grid, size: [u32; 2], flips: [bool; 3], shift: [f64; 2]) -> [i32; 2] {
    let [width, height] = if flips[0] { [size[1], size[0]] } else { size }.map(f64::from);
    let [cell_width, cell_height] = shape.pixels.map(f64::from);
    let exact = [shift[0] + (cell_width - width) / 2.0, shift[1] + (height - cell_height) / 2.0];
    exact.map(|pixels| pixels.floor().clamp(-1e6, 1e6) as i32)
}

/// Where flips take a point, about the origin.
pub(super) fn flipped(point: [f64; 2], [diagonally, horizontally, vertically]: [bool; 3]) -> [f64; 2] {
    let [x, y] = if diagonally { [point[1], point[0]] } else { point };
    [if horizontally { -x } else { x }, if vertically { -y } else { y }]
}
