//! Solved blocks, and which of them a cell comes from. `shaders/solve/sources.wgsl` is the twin.

use crate::fields::{BlockZones, ZONE_STRIDE};
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE, CHUNK_SIDE, Chunk, MARGIN, PASSES};
use crate::landmarks::FixedTiles;
use crate::rules::Compiled;

#[derive(Clone)]
pub(crate) struct Block {
    pub zones: BlockZones,
    pub fixed: FixedTiles,
    /// For each plane, a class for each cell.
    pub classes: Vec<[u16; BLOCK_CELLS]>,
}

impl Block {
    pub fn new(rules: &Compiled) -> Self {
        Self {
            zones: [0; ZONE_STRIDE * ZONE_STRIDE],
            fixed: FixedTiles::default(),
            classes: vec![[0; BLOCK_CELLS]; rules.planes()],
        }
    }

    pub fn bytes(rules: &Compiled) -> usize {
        size_of::<BlockZones>() + rules.planes() * BLOCK_CELLS * size_of::<u16>()
    }
}

/// The blocks around a chunk that a job may read, in the order of [`Chunk::neighbourhood`].
pub(crate) struct Sources<'a> {
    pub chunk: Chunk,
    pub blocks: [Option<&'a Block>; 9],
}

impl<'a> Sources<'a> {
    /// The highest-pass source that covers a cell, and the cell's index in it.
    /// `x` and `y` count from the corner of this chunk's block, and run from -1 to its side.
    pub fn cover(&self, x: i32, y: i32) -> Option<(&'a Block, usize)> {
        let side = BLOCK_SIDE as i32;
        let towards = |v: i32| if v < side / 2 { -1 } else { 1 };
        (0..PASSES).rev().find_map(|pass| {
            let differs = (pass ^ self.chunk.pass()) as i32;
            let (dx, dy) = ((differs & 1) * towards(x), (differs >> 1) * towards(y));
            let (x, y) = (x - dx * CHUNK_SIDE, y - dy * CHUNK_SIDE);
            let block = self.blocks[(4 + dx + 3 * dy) as usize]?;
            ((0..side).contains(&x) && (0..side).contains(&y)).then(|| (block, (y * side + x) as usize))
        })
    }
}

// A chunk's cells come in whole sectors from one block each.
const _: () = assert!((MARGIN as usize).is_multiple_of(crate::solve::SECTOR_SIDE));
