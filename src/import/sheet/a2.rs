//! Recognises RPG Maker's A2 autotiles, and composes corner tiles from their quarters.
//!
//! A block is 2×3 tiles: a preview, a tile with the four inner corners, and beneath them a 2×2 patch. RPG Maker draws
//! each quarter of a cell by the three cells that touch its outer corner. So the four quarters around that corner
//! depend only on those four cells, and make a tile of a dual grid.

use image::{Rgba, RgbaImage};

use crate::import::edges::marks::{Marks, on_corners};
use crate::import::edges::swatch::{self, MIDDLE, Swatch, WHOLE, average, corner, distance, line, mean};

/// In tiles.
const BLOCK: [u32; 2] = [2, 3];
const MAX_BLOCKS: u32 = 64;
/// A border differs by at least this from what it surrounds.
const LEAST_CONTRAST: u32 = 24;

struct Block {
    /// Its top left pixel.
    start: [u32; 2],
    fill: swatch::Rgba,
    /// What lies just outside its patch.
    around: swatch::Rgba,
    has_border: bool,
    /// Whether its pixels are as those of such a block are.
    is_likely: bool,
}

pub(super) struct Sheet<'a> {
    /// Premultiplied.
    image: &'a RgbaImage,
    tile_size: [u32; 2],
    blocks: Vec<Block>,
}

impl Block {
    /// `None` if its patch is blank.
    fn new(image: &RgbaImage, start: [u32; 2], [width, height]: [u32; 2]) -> Option<Self> {
        // In quarters, which are half a tile wide.
        let cut = |x, y, size| {
            let rect = [start[0] + x * width / 2, start[1] + y * height / 2, size * width / 2, size * height / 2];
            Swatch::new(0, image, rect, None)
        };
        let [patch, fill, notched] = [cut(0, 2, 4), cut(1, 3, 2), cut(2, 0, 2)];
        let look = fill.mean(WHOLE);
        let off = |tile: &Swatch, zones: [swatch::Zone; 4]| zones.map(|zone| distance(tile.mean(zone), look));
        let sides = [0, 1, 2, 3];
        let rim = average(off(&patch, sides.map(|side| line(side, 0, 4))));
        let notches = average(off(&notched, sides.map(|at| corner(at, 2))));
        let joins = average(off(&notched, sides.map(|side| line(side, 0, 7))));
        let is_filled = 2 * distance(notched.mean(MIDDLE), look) < rim && fill.unevenness() < 16 + fill.grain();
        let tips = sides.map(|at| patch.mean(corner(at, 1)));
        let is_cut_out = tips.iter().any(|tip| tip[3] < 128);
        (!patch.is_blank()).then(|| Self {
            start,
            fill: look,
            around: if is_cut_out { [0; 4] } else { mean(tips) },
            has_border: rim >= LEAST_CONTRAST,
            is_likely: rim >= LEAST_CONTRAST && is_filled && 3 * notches > rim && 3 * joins < 2 * notches,
        })
    }
}

impl<'a> Sheet<'a> {
    /// `None` unless the image is whole blocks of tiles that can be quartered, and not all blank.
    pub fn new(image: &'a RgbaImage, tile_size: [u32; 2]) -> Option<Self> {
        let [width, height] = [0, 1].map(|axis| tile_size[axis] * BLOCK[axis]);
        let [columns, rows] = [image.width() / width, image.height() / height];
        let is_whole = (columns * width, rows * height) == image.dimensions();
        if !is_whole || tile_size.iter().any(|side| side % 2 == 1) || columns * rows > MAX_BLOCKS {
            return None;
        }
        let start = |index| [index % columns * width, index / columns * height];
        let blocks = Vec::from_iter((0..columns * rows).filter_map(|index| Block::new(image, start(index), tile_size)));
        (!blocks.is_empty()).then_some(Self { image, tile_size, blocks })
    }

    /// The percentage of its blocks that look like autotiles.
    pub fn likelihood(&self) -> usize {
        100 * self.blocks.iter().filter(|block| block.is_likely).count() / self.blocks.len()
    }

    /// The block that each is drawn on, which comes before it. `None` for one that lies on no other.
    fn parents(&self) -> Vec<Option<usize>> {
        let mut parents = Vec::<Option<usize>>::new();
        for (index, block) in self.blocks.iter().enumerate() {
            let opaque = (0..index).filter(|&other| self.blocks[other].fill[3] == 255);
            let apart = |other: usize| distance(self.blocks[other].fill, block.around);
            let parent = match block.around {
                [.., 0] => opaque.min(),
                _ => opaque.min_by_key(|&other| apart(other)).filter(|&other| apart(other) < 2 * LEAST_CONTRAST),
            };
            parents.push(parent.filter(|_| block.has_border || block.around[3] == 0));
        }
        parents
    }

    /// A row of 16 corner tiles for each block, premultiplied, and their marks.
    pub fn compose(&self) -> (RgbaImage, Marks) {
        let [width, height] = self.tile_size;
        let mut tiles = RgbaImage::new(16 * width, self.blocks.len() as u32 * height);
        let mut marks = Marks::new("RPG Maker's A2 autotiles");
        let mut colors = Vec::new();
        for (row, (block, parent)) in (0..).zip(self.blocks.iter().zip(self.parents())) {
            let inner = marks.shown(block.fill);
            colors.push(inner);
            // With no block to lie on, one with a border lies on the flat colour around it.
            let is_plain = parent.is_none() && !block.has_border && self.blocks.len() > 1;
            let outer = match parent {
                Some(parent) => colors[parent],
                None if is_plain => inner,
                None => marks.terrain(block.around),
            };
            let first = if is_plain { 15 } else { u32::from(parent.is_some()) };
            for pattern in first..16 {
                let is_in = [1, 2, 4, 8].map(|bit| pattern & bit != 0);
                for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                    let beneath = parent.map_or(block.around, |own| self.pixel(&self.blocks[own], [true; 4], x, y));
                    let own = self.pixel(block, is_in, x, y);
                    let shown = |at: usize| (u32::from(beneath[at]) * u32::from(255 - own[3]) / 255) as u8;
                    tiles[(pattern * width + x, row * height + y)] =
                        Rgba(std::array::from_fn(|at| own[at] + shown(at)));
                }
                marks
                    .tiles
                    .push((16 * row + pattern, on_corners(is_in.map(|is_in| if is_in { inner } else { outer }))));
            }
        }
        (tiles, marks)
    }

    /// A pixel of the corner tile that has the block at these corners, clockwise from the top right.
    fn pixel(&self, block: &Block, is_in: [bool; 4], x: u32, y: u32) -> swatch::Rgba {
        let [width, height] = self.tile_size.map(|side| side / 2);
        let [right, low] = [x / width, y / height];
        let has = |right: u32, low: u32| is_in[[[3, 0], [2, 1]][low as usize][right as usize]];
        if !has(right, low) {
            return [0; 4];
        }
        // The tile's left half is the right half of a cell, and so on.
        let in_patch = |half: u32, is_joined| if is_joined { 1 + half } else { 3 - 3 * half };
        let [column, row] = match [has(1 - right, low), has(right, 1 - low), has(1 - right, 1 - low)] {
            [true, true, false] => [3 - right, 1 - low],
            [across, down, _] => [in_patch(right, across), 2 + in_patch(low, down)],
        };
        self.image[(block.start[0] + column * width + x % width, block.start[1] + row * height + y % height)].0
    }
}
