//! Solved blocks, and which of them a cell comes from. `shaders/solve/sources.wgsl` is the twin.

use crate::fields::{BlockZones, ZONE_STRIDE};
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE, CHUNK_SIDE, Chunk, MARGIN, PASSES};
use crate::landmarks::FixedTiles;
use crate::rules::{Background, Compiled, Slice};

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
        for pass in (0..PASSES).rev() {
            let differs = (pass ^ self.chunk.pass()) as i32;
            let (dx, dy) = ((differs & 1) * towards(x), (differs >> 1) * towards(y));
            let (x, y) = (x - dx * CHUNK_SIDE, y - dy * CHUNK_SIDE);
            if let Some(block) = self.blocks[(4 + dx + 3 * dy) as usize]
                && (0..side).contains(&x)
                && (0..side).contains(&y)
            {
                return Some((block, (y * side + x) as usize));
            }
        }
        None
    }

    /// The classes that one layer of a component had before this block, in a line of cells from `first` on, each a
    /// `step` of 1 along one axis. They are an earlier block's, or else the background's.
    pub fn classes_before(
        &self,
        background: &Background,
        (layer, slice): (usize, &Slice),
        first: [i32; 2],
        step: [i32; 2],
        classes: &mut [u16],
    ) {
        const OVERLAP: i32 = 2 * MARGIN;
        let (mut rest, [mut x, mut y]) = (classes, first);
        while !rest.is_empty() {
            // Up to each of these, the same blocks cover the line.
            let along = x * step[0] + y * step[1];
            let end = [0, OVERLAP, CHUNK_SIDE, CHUNK_SIDE + OVERLAP].into_iter().find(|&end| end > along);
            let length = end.map_or(1, |end| end - along).min(rest.len() as i32);
            let (stretch, after) = rest.split_at_mut(length as usize);
            match self.cover(x, y) {
                Some((block, cell)) => {
                    let (earlier, stride) =
                        (&block.classes[slice.plane][cell..], step[0] + step[1] * BLOCK_SIDE as i32);
                    for (steps, class) in stretch.iter_mut().enumerate() {
                        *class = earlier[steps * stride as usize];
                    }
                }
                None if background.period == [1, 1] => stretch.fill(background.classes[layer]),
                None => {
                    for (class, steps) in stretch.iter_mut().zip(0..) {
                        let cell = self.chunk.block_origin().offset(x + steps * step[0], y + steps * step[1]);
                        *class = background.at(cell)[layer];
                    }
                }
            }
            (rest, x, y) = (after, x + length * step[0], y + length * step[1]);
        }
    }
}

// A chunk's cells come in whole sectors from one block each.
const _: () = assert!((MARGIN as usize).is_multiple_of(crate::solve::SECTOR_SIDE));
