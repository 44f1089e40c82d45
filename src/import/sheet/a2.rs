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
/// The blocks across and down one of RPG Maker's own pages.
const PAGE: [u32; 2] = [8, 4];
/// The sizes of its tiles, in VX and in MV.
const PAGE_TILES: [[u32; 2]; 2] = [[32; 2], [48; 2]];
/// The percentage of a sheet's blocks that must look like autotiles. A page has many that are plain, and needs fewer.
const LEAST_LIKELIHOOD: usize = 40;
const LEAST_LIKELIHOOD_OF_PAGE: usize = 12;
const MOST_IN_ONE_SET: usize = 8;
/// A border differs by at least this from what it surrounds.
const LEAST_CONTRAST: u32 = 24;
/// Art is often a little short of fully opaque.
const OPAQUE: u8 = 240;
/// A block whose fill is less opaque is a fence or a stain, and covers no areas.
const DENSE: u8 = 204;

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

/// What a block may lie on: another's fill, or a flat colour.
#[derive(Clone, Copy)]
struct Ground<'a> {
    look: swatch::Rgba,
    color: u8,
    block: Option<&'a Block>,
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

    /// The ground that matches its rim, or the first block if its rim is transparent.
    fn lies_on<'a>(&self, grounds: &[Ground<'a>]) -> Option<Ground<'a>> {
        let mut opaque = grounds.iter().copied().filter(|ground| ground.look[3] >= OPAQUE);
        if self.around[3] == 0 {
            return opaque.find(|ground| ground.block.is_some());
        }
        let apart = |ground: &Ground| distance(ground.look, self.around);
        opaque.min_by_key(apart).filter(|ground| apart(ground) < 2 * LEAST_CONTRAST)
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
        let mut blocks =
            Vec::from_iter((0..columns * rows).filter_map(|index| Block::new(image, start(index), tile_size)));
        if blocks.len() > MOST_IN_ONE_SET {
            blocks.retain(|block| block.fill[3] >= DENSE);
        }
        (!blocks.is_empty()).then_some(Self { image, tile_size, blocks })
    }

    /// The percentage of its blocks that look like autotiles.
    pub fn likelihood(&self) -> usize {
        100 * self.blocks.iter().filter(|block| block.is_likely).count() / self.blocks.len()
    }

    pub fn is_likely(&self) -> bool {
        let page = [0, 1].map(|axis| self.tile_size[axis] * BLOCK[axis] * PAGE[axis]);
        let is_page = page == <[u32; 2]>::from(self.image.dimensions()) && PAGE_TILES.contains(&self.tile_size);
        self.likelihood() >= if is_page { LEAST_LIKELIHOOD_OF_PAGE } else { LEAST_LIKELIHOOD }
    }

    /// A row of 16 corner tiles for each block, premultiplied, and their marks.
    ///
    /// A large sheet has a kind of land in each row of blocks, so each row gets marks of its own.
    pub fn compose(&self) -> (RgbaImage, Vec<Marks>) {
        let [width, height] = self.tile_size;
        let mut tiles = RgbaImage::new(16 * width, self.blocks.len() as u32 * height);
        let mut sets = Vec::new();
        let mut first_row = 0;
        for blocks in self.blocks.chunk_by(|a, b| self.blocks.len() <= MOST_IN_ONE_SET || a.start[1] == b.start[1]) {
            sets.push(self.compose_set(blocks, first_row, &mut tiles));
            first_row += blocks.len() as u32;
        }
        (tiles, sets)
    }

    fn compose_set(&self, blocks: &[Block], first_row: u32, tiles: &mut RgbaImage) -> Marks {
        let [width, height] = self.tile_size;
        let mut marks = Marks::new("RPG Maker's A2 autotiles");
        let mut grounds = Vec::<Ground>::new();
        for (row, block) in (first_row..).zip(blocks) {
            let own = Ground { look: block.fill, color: marks.shown(block.fill), block: Some(block) };
            let is_plain = !block.has_border && block.around[3] != 0 && self.blocks.len() > 1;
            let (outer, first_pattern) = match block.lies_on(&grounds) {
                _ if is_plain => (own, 15),
                Some(known) => (known, 1),
                None => {
                    let flat = Ground { look: block.around, color: marks.terrain(block.around), block: None };
                    grounds.push(flat);
                    (flat, 0)
                }
            };
            grounds.push(own);
            for pattern in first_pattern..16 {
                let is_in = [1, 2, 4, 8].map(|bit| pattern & bit != 0);
                for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                    let beneath = outer.block.map_or(outer.look, |outer| self.pixel(outer, [true; 4], x, y));
                    let above = self.pixel(block, is_in, x, y);
                    let channel =
                        |at: usize| above[at] + (u32::from(beneath[at]) * u32::from(255 - above[3]) / 255) as u8;
                    tiles[(pattern * width + x, row * height + y)] = Rgba(std::array::from_fn(channel));
                }
                let colors = is_in.map(|is_in| if is_in { own.color } else { outer.color });
                marks.tiles.push((16 * row + pattern, on_corners(colors)));
            }
        }
        marks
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
