//! Composes a chunk's final tiles from solved blocks. `shaders/solve/compose.wgsl` is the twin.

use super::Sources;
use super::block::bits;
use crate::fields::ZONE_STRIDE;
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE, CHUNK_CELLS, CHUNK_SIDE, Cell, MARGIN};
use crate::hash::{fold, fold_xy};
use crate::landmarks::FREE;
use crate::rules::{Layer, MAX_SPACING};
use crate::simd::dispatch;
use crate::solve::{ChunkTiles, Settings, chunk_len};

const SIDE: usize = CHUNK_SIDE as usize;
const EDGE: usize = MARGIN as usize;
/// Along each axis, the stretches of a chunk that one block covers throughout: start and length.
const STRETCHES: [(usize, usize); 3] = [(0, EDGE), (EDGE, SIDE - 2 * EDGE), (SIDE - EDGE, EDGE)];

/// `sources` holds the chunk's own block and its neighbours of higher passes.
pub(crate) fn compose(settings: &Settings, sources: &Sources) -> ChunkTiles {
    let rules = &settings.rules;
    let mut tiles = vec![0; chunk_len(rules)].into_boxed_slice();
    let Some((zones, planes)) = tiles.as_chunks_mut::<CHUNK_CELLS>().0.split_last_mut() else { return tiles };
    if let Some(own) = sources.blocks[4] {
        for (y, row) in zones.chunks_mut(SIDE).enumerate() {
            row.copy_from_slice(&own.zones[(y + EDGE) * ZONE_STRIDE + EDGE..][..SIDE]);
        }
    }
    // For each cell, the needs that its layers so far do not meet.
    let mut failed = [0; CHUNK_CELLS];
    for (index, (layer, plane)) in rules.layers.iter().zip(planes).enumerate() {
        if let Some(stored) = layer.plane {
            copy_classes(sources, stored, plane);
        }
        draw_members(settings, index, sources.chunk.origin(), zones, plane);
        if let Some(fixed) = sources.blocks[4].and_then(|own| own.fixed.plane(index)) {
            fix_members(&rules.tile_classes, fixed, plane);
        }
        let stand_ins = &rules.stand_ins[..];
        for (tile, failed) in plane.iter_mut().zip(&failed).filter(|_| layer.follows) {
            while stand_ins[usize::from(*tile)].needs & failed != 0 {
                *tile = stand_ins[usize::from(*tile)].otherwise as u16;
            }
        }
        if stand_ins[layer.tiles.clone()].iter().any(|own| own.fails != 0) {
            failed.iter_mut().zip(&*plane).for_each(|(failed, &tile)| *failed |= stand_ins[usize::from(tile)].fails);
        }
    }
    tiles
}

/// A fixed tile takes the place of any other of its class. Its block may have fallen back, and hold another class.
fn fix_members(tile_classes: &[u16], fixed: &[u16; BLOCK_CELLS], plane: &mut [u16; CHUNK_CELLS]) {
    for (y, row) in plane.chunks_mut(SIDE).enumerate() {
        for (tile, &own) in row.iter_mut().zip(&fixed[(y + EDGE) * BLOCK_SIDE + EDGE..]) {
            if own != FREE && tile_classes[usize::from(own)] == tile_classes[usize::from(*tile)] {
                *tile = own;
            }
        }
    }
}

/// Turns each class of a plane into one of its tiles: by the zone's shares, or the first in a crowded cell.
fn draw_members(
    settings: &Settings,
    index: usize,
    origin: Cell,
    zones: &[u16; CHUNK_CELLS],
    plane: &mut [u16; CHUNK_CELLS],
) {
    let (rules, key) = (&settings.rules, fold(settings.fields.table.member_key, index as u32));
    let Layer { classes, crowding, spots, .. } = &rules.layers[index];
    let firsts: Vec<_> = classes.iter().map(|class| (class.members[0].0, class.members.len() > 1)).collect();
    let roomy = dispatch(
        #[inline(always)]
        || match spots {
            Some(spots) => std::array::from_fn(|y| spots.row(!key, origin.offset(0, y as i32))),
            None => roomy(crowding, !key, origin),
        },
    );
    for (y, row) in plane.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        let (row_classes, row_key, mut mixed) = (*row, fold(key, (origin.y + y as i32) as u32), 0);
        for (x, entry) in row.iter_mut().enumerate() {
            let (first, has_others) = firsts[usize::from(*entry)];
            (*entry, mixed) = (first, mixed | u32::from(has_others) << x);
        }
        for x in bits((mixed & roomy[y]).into()) {
            let members = &classes[usize::from(row_classes[x])].members;
            let shares = &settings.weights.shares[usize::from(zones[y * SIDE + x]) * rules.tiles.len()..];
            let random = fold(row_key, (origin.x + x as i32) as u32) >> 16;
            row[x] = members[members.partition_point(|tile| shares[tile.index()] <= random)].0;
        }
    }
}

/// For each row, a bit for each cell whose hash is above all those at `offsets`. This is how generator 1
/// scatters.
#[inline(always)]
fn roomy(offsets: &[[i32; 2]], key: u32, origin: Cell) -> [u32; SIDE] {
    const GROWN: usize = SIDE + 2 * MAX_SPACING;
    if offsets.is_empty() {
        return [u32::MAX; SIDE];
    }
    let (mut hashes, first) = ([[0; GROWN]; GROWN], origin.offset(-(MAX_SPACING as i32), -(MAX_SPACING as i32)));
    for (y, row) in (first.y..).zip(&mut hashes) {
        for (x, hash) in row.iter_mut().enumerate() {
            *hash = fold_xy(key, first.x + x as i32, y);
        }
    }
    let mut roomy = [0; SIDE];
    for (y, row) in roomy.iter_mut().enumerate() {
        let (mut highest, own) = ([0; SIDE], &hashes[y + MAX_SPACING][MAX_SPACING..][..SIDE]);
        for offset in offsets {
            let [left, top] = offset.map(|step| MAX_SPACING.wrapping_add_signed(step as isize));
            let beside = &hashes[top + y][left..][..SIDE];
            highest = std::array::from_fn(|x| highest[x].max(beside[x]));
        }
        *row = (0..SIDE).fold(0, |bits, x| bits | u32::from(own[x] > highest[x]) << x);
    }
    roomy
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
