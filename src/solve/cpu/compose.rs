//! Solved blocks in, a chunk's final tiles out. `shaders/solve/compose.wgsl` is the twin.

use super::Sources;
use crate::fields::BIOME_STRIDE;
use crate::grid::{BLOCK_SIDE, CHUNK_CELLS, CHUNK_SIDE, MARGIN};
use crate::hash::{fold, fold_xy};
use crate::solve::{ChunkTiles, Settings, chunk_len};

const SIDE: usize = CHUNK_SIDE as usize;
const EDGE: usize = MARGIN as usize;
/// Along each axis, the stretches of a chunk that one block covers throughout: start and length.
const STRETCHES: [(usize, usize); 3] = [(0, EDGE), (EDGE, SIDE - 2 * EDGE), (SIDE - EDGE, EDGE)];

/// `sources` holds the chunk's own block and its neighbours of higher passes.
pub(crate) fn compose(settings: &Settings, sources: &Sources) -> ChunkTiles {
    let rules = &*settings.rules.0;
    let mut tiles = vec![0; chunk_len(rules)].into_boxed_slice();
    let Some((biomes, planes)) = tiles.as_chunks_mut::<CHUNK_CELLS>().0.split_last_mut() else { return tiles };
    if let Some(own) = sources.blocks[4] {
        for (y, row) in biomes.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let corners = &own.biomes[(y + EDGE) * BIOME_STRIDE + EDGE..][..SIDE];
            *row = std::array::from_fn(|x| corners[x].into());
        }
    }
    for (index, (layer, plane)) in rules.layers.iter().zip(planes).enumerate() {
        if let Some(stored) = layer.plane {
            copy_classes(sources, stored, plane);
        }
        let (key, origin) = (fold(settings.fields.table.member_key, index as u32), sources.chunk.origin());
        for (cell, entry) in plane.iter_mut().enumerate() {
            let members = &layer.classes[usize::from(*entry)].members;
            let mut member = 0;
            if members.len() > 1 {
                let shares = &settings.weights.shares[usize::from(biomes[cell]) * rules.tiles.len()..];
                let random = fold_xy(key, origin.x + (cell % SIDE) as i32, origin.y + (cell / SIDE) as i32) >> 16;
                member = members.partition_point(|tile| shares[tile.index()] <= random);
            }
            *entry = members[member].0;
        }
    }
    tiles
}

fn copy_classes(sources: &Sources, stored: usize, plane: &mut [u16; CHUNK_CELLS]) {
    for (top, height) in STRETCHES {
        for (left, width) in STRETCHES {
            let Some((block, first)) = sources.cover(left as i32 + MARGIN, top as i32 + MARGIN) else { continue };
            for y in 0..height {
                plane[(top + y) * SIDE + left..][..width]
                    .copy_from_slice(&block.classes[stored][first + y * BLOCK_SIDE..][..width]);
            }
        }
    }
}
