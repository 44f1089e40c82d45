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

/// A part of an image, and where it is drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Piece {
    pub rect: [u32; 4],
    /// Of its bottom left corner, from that of its cell.
    pub offset: [i32; 2],
}

impl Piece {
    /// Where the top left corner of its image would be drawn.
    fn image_corner(self) -> [i32; 2] {
        let [left, top, _, height] = self.rect.map(|pixels| pixels as i32);
        [self.offset[0] - left, self.offset[1] - top - height]
    }

    /// One that draws just what both do, if `before` lies to the left or above.
    fn after(self, before: Self) -> Option<Self> {
        let ([left, top, width, height], [x, y, across, down]) = (before.rect, self.rect);
        let beside = ([x, y, down] == [left + width, top, height]).then_some([left, top, width + across, height]);
        let below = ([x, y, across] == [left, top + height, width]).then_some([left, top, width, height + down]);
        let rect = beside.or(below)?;
        (self.image_corner() == before.image_corner())
            .then_some(Self { rect, offset: [before.offset[0], self.offset[1]] })
    }
}

pub(super) struct Collection {
    pub tileset: Tileset,
    /// The number that the next tile gets.
    pub next_id: u32,
    /// The number of each copy, by its original.
    copies: FxHashMap<(u32, Piece), u32>,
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

    /// A piece of the tile `id` together with the tile `gid` beneath it, if they differ only in their parts of one image.
    pub fn joined(&self, id: u32, piece: Piece, gid: u32) -> Option<Piece> {
        let [own, other] =
            [&self.tileset.tiles[&id], self.tileset.tiles.get(&gid.checked_sub(self.tileset.first_gid)?)?];
        let ((picture, _), (other_picture, rect)) = own.picture.as_ref().zip(other.picture.as_ref())?;
        let is_alike = picture.path == other_picture.path
            && own.animation.is_empty()
            && other.animation.is_empty()
            && (&own.class, &own.properties, own.has_collision_shapes)
                == (&other.class, &other.properties, other.has_collision_shapes);
        piece.after(Piece { rect: *rect, offset: other.offset }).filter(|_| is_alike)
    }

    /// A tile like `id` that shows this piece. `None` if there is no number left for one.
    pub fn adjusted(&mut self, id: u32, piece @ Piece { rect, offset }: Piece) -> Option<u32> {
        let tile = &self.tileset.tiles[&id];
        let (picture, own_rect) = tile.picture.as_ref()?;
        if (*own_rect, tile.offset) == (rect, offset) {
            return Some(id);
        }
        if let Some(&copy) = self.copies.get(&(id, piece)) {
            return Some(copy);
        }
        if self.next_id == NUMBERS {
            return None;
        }
        let copy = self.add(TileInfo { picture: Some((picture.clone(), rect)), offset, ..tile.clone() });
        self.copies.insert((id, piece), copy);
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
