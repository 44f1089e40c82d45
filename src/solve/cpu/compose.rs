//! Composes a chunk's final tiles from solved blocks. `shaders/solve/compose.wgsl` is the twin.

use super::Sources;
use super::cells::bits;
use crate::fields::ZONE_STRIDE;
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE, CHUNK_CELLS, CHUNK_SIDE, Cell, MARGIN};
use crate::hash::{fold, fold_xy};
use crate::landmarks::FREE;
use crate::rules::{Layer, MAX_SPACING, StandIn};
use crate::simd::{dispatch, mask};
use crate::solve::{ChunkTiles, Settings, chunk_len};

const SIDE: usize = CHUNK_SIDE as usize;
const EDGE: usize = MARGIN as usize;
/// Along each axis, the stretches of a chunk that one block covers throughout: start and length.
const STRETCHES: [(usize, usize); 3] = [(0, EDGE), (EDGE, SIDE - 2 * EDGE), (SIDE - EDGE, EDGE)];

/// `sources` holds the chunk's own block and its neighbours of higher passes.
pub(crate) fn compose(settings: &Settings, sources: &Sources) -> ChunkTiles {
    compose_in(None, settings, sources)
}

/// The same in the memory of a `spare` result.
pub(super) fn compose_in(spare: Option<ChunkTiles>, settings: &Settings, sources: &Sources) -> ChunkTiles {
    let rules = &settings.rules;
    let mut tiles = Vec::from(spare.unwrap_or_default());
    tiles.clear();
    tiles.reserve_exact(chunk_len(rules));
    tiles.resize(chunk_len(rules), 0);
    let mut tiles = tiles.into_boxed_slice();
    let Some((zones, planes)) = tiles.as_chunks_mut::<CHUNK_CELLS>().0.split_last_mut() else { return tiles };
    if let Some(own) = sources.blocks[4] {
        for (y, row) in zones.chunks_mut(SIDE).enumerate() {
            row.copy_from_slice(&own.zones[(y + EDGE) * ZONE_STRIDE + EDGE..][..SIDE]);
        }
    }
    for (index, layer) in rules.layers.iter().enumerate() {
        let (lower, [plane, ..]) = planes.split_at_mut(index) else { break };
        if let Some(stored) = layer.plane {
            copy_classes(sources, stored, plane);
        }
        dispatch(
            #[inline(always)]
            || draw_members(settings, index, sources.chunk.origin(), zones, plane),
        );
        if let Some(fixed) = sources.blocks[4].and_then(|own| own.fixed.plane(index)) {
            fix_members(&rules.tile_classes, fixed, plane);
        }
        if layer.follows {
            dispatch(
                #[inline(always)]
                || take_stand_ins(&rules.stand_ins, layer.tiles.start, lower, plane),
            );
        }
    }
    tiles
}

/// A bit for each entry of a row that is not `usual`.
#[inline(always)]
fn unusual(row: &[u16; SIDE], usual: u16) -> u32 {
    mask::<SIDE>(|x| row[x] != usual) as u32
}

/// Swaps each tile for its stand-in until one fits the `lower` layers. Most cells hold the layer's `first` tile.
#[inline(always)]
fn take_stand_ins(stand_ins: &[StandIn], first: usize, lower: &[[u16; CHUNK_CELLS]], plane: &mut [u16; CHUNK_CELLS]) {
    let free = if stand_ins[first].needs == 0 { first as u16 } else { FREE };
    for (y, row) in plane.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        for x in bits(unusual(row, free).into()) {
            let failed =
                lower.iter().fold(0, |failed, plane| failed | stand_ins[usize::from(plane[y * SIDE + x])].fails);
            while stand_ins[usize::from(row[x])].needs & failed != 0 {
                row[x] = stand_ins[usize::from(row[x])].otherwise as u16;
            }
        }
    }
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
#[inline(always)]
fn draw_members(
    settings: &Settings,
    index: usize,
    origin: Cell,
    zones: &[u16; CHUNK_CELLS],
    plane: &mut [u16; CHUNK_CELLS],
) {
    let (rules, key) = (&settings.rules, fold(settings.fields.table.member_key, index as u32));
    let Layer { classes, crowding, spots, .. } = &rules.layers[index];
    let (shares, tile_count) = (&settings.weights.shares[..], rules.tiles.len());
    let first_of = |class: u16| {
        let members = &classes[usize::from(class)].members;
        (members[0].0, members.len() > 1)
    };
    let roomy = match spots {
        Some(spots) => std::array::from_fn(|y| spots.row(!key, origin.offset(0, y as i32))),
        None => roomy(crowding, !key, origin),
    };
    for (y, row) in plane.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        // Most of a row has the class of its first cell.
        let (row_classes, (first, has_others)) = (*row, first_of(row[0]));
        let others = unusual(row, row[0]);
        let mut mixed = if has_others { !others } else { 0 };
        row.fill(first);
        for x in bits(others.into()) {
            let (first, has_others) = first_of(row_classes[x]);
            row[x] = first;
            mixed |= u32::from(has_others) << x;
        }
        if mixed & roomy[y] == 0 {
            continue;
        }
        let (row_key, mut randoms) = (fold(key, (origin.y + y as i32) as u32), [0; SIDE]);
        for (x, random) in randoms.iter_mut().enumerate() {
            *random = fold(row_key, (origin.x + x as i32) as u32) >> 16;
        }
        // The first member mostly wins, so only the other cells are searched for.
        let first_share = |x: usize| usize::from(zones[y * SIDE + x % SIDE]) * tile_count;
        let mut past_first = 0;
        for x in bits((mixed & roomy[y]).into()).map(|x| x % SIDE) {
            past_first |= u64::from(shares[first_share(x) + usize::from(row[x])] <= randoms[x]) << x;
        }
        for x in bits(past_first) {
            let (members, shares) = (&classes[usize::from(row_classes[x])].members, &shares[first_share(x)..]);
            row[x] = members[members.partition_point(|tile| shares[tile.index()] <= randoms[x])].0;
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
            for (highest, beside) in highest.iter_mut().zip(beside) {
                *highest = (*highest).max(*beside);
            }
        }
        *row = mask::<SIDE>(|x| own[x] > highest[x]) as u32;
    }
    roomy
}

fn copy_classes(sources: &Sources, stored: usize, plane: &mut [u16; CHUNK_CELLS]) {
    for (top, height) in STRETCHES {
        for (left, width) in STRETCHES {
            let Some((block, first)) = sources.cover(left as i32 + MARGIN, top as i32 + MARGIN) else { continue };
            for y in 0..height {
                let from = &block.classes[stored][first + y * BLOCK_SIDE..];
                let to = &mut plane[(top + y) * SIDE + left..];
                to[..EDGE].copy_from_slice(&from[..EDGE]);
                // Copies of a constant length need no call, which in WebAssembly would leave the module.
                if width > EDGE {
                    to[EDGE..SIDE - 2 * EDGE].copy_from_slice(&from[EDGE..SIDE - 2 * EDGE]);
                }
            }
        }
    }
}
