//! Finds the true cell of a map whose grid is finer than its tiles, to let things stand between them.

use std::collections::BTreeMap;

use super::{File, Painting};
use crate::grid::{Form, Grid};
use crate::import::Reading;

/// The share of a map's tiles that must have one size, and of those that stand free, one place in a grid of that size.
const MOST: f64 = 0.8;
/// Fewer free tiles show no grid.
const FEWEST: usize = 16;

/// The value that nearly all have.
fn usual<T: Ord>(all: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<_, usize>::new();
    for own in all {
        *counts.entry(own).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    counts.into_iter().find(|&(_, count)| count >= FEWEST && count as f64 >= MOST * total as f64).map(|(own, _)| own)
}

/// A tile's size in cells, if that is several whole ones each way.
fn span(file: &File, cell: [u32; 2], gid: u32) -> Option<[i32; 2]> {
    let tile = file.placed(gid)?;
    let (_, [.., width, height]) = file.tilesets[tile.tileset].cut(tile.id)?;
    let cells = [width / cell[0], height / cell[1]];
    let is_whole = [cells[0] * cell[0], cells[1] * cell[1]] == [width, height] && cells.iter().all(|&own| own > 1);
    is_whole.then_some(cells.map(|own| own as i32))
}

/// The x and y of the tiles with none to their left or right. A layer that is filled has tiles in every cell.
fn free_tiles(layer: &Painting) -> impl Iterator<Item = [i32; 2]> {
    let has = |x: i32, y: i32| layer.gids.get(&(y, x)).is_some_and(|&gid| gid != 0);
    let painted = layer.gids.iter().filter(|(_, gid)| **gid != 0).map(|(&(y, x), _)| [x, y]);
    painted.filter(move |&[x, y]| !has(x - 1, y) && !has(x + 1, y))
}

/// Moves each tile to the nearest such cell.
pub(super) fn coarsen(Reading { file, layers, notes }: &mut Reading) {
    let Some(shape) = file.shape.filter(|shape| shape.form == Form::Square) else { return };
    let gids = layers.iter().flat_map(|layer| layer.gids.values()).filter(|&&gid| gid != 0);
    let Some(cells) = usual(gids.map(|&gid| span(file, shape.pixels, gid))).flatten() else { return };
    let phase_of = |at: [i32; 2]| [0, 1].map(|axis| at[axis].rem_euclid(cells[axis]));
    let Some(phase) = usual(layers.iter().flat_map(free_tiles).map(phase_of)) else { return };
    // A tile stands on its bottom left corner, which is where the new cell has it too.
    let moved = |x: i32, y: i32| {
        let nearest = |at: i32, axis: usize| (at - phase[axis] + cells[axis] / 2).div_euclid(cells[axis]);
        (nearest(y, 1), nearest(x, 0))
    };
    for Painting { gids, .. } in layers.iter_mut() {
        let mut coarse = BTreeMap::new();
        for (&(y, x), &gid) in &*gids {
            let own = coarse.entry(moved(x, y)).or_default();
            if *own == 0 || gid != 0 && phase_of([x, y]) == phase {
                *own = gid;
            }
        }
        // The finer cells at the map's edge fill no whole one.
        coarse.retain(|&(y, x), _| gids.contains_key(&(y * cells[1] + phase[1], x * cells[0] + phase[0])));
        *gids = coarse;
    }
    let pixels @ [width, height] = [0, 1].map(|axis| shape.pixels[axis] * cells[axis] as u32);
    (file.shape, file.stated_size) = (Some(Grid { pixels, ..shape }), Some(pixels));
    let message =
        format!("this map's tiles are larger than its grid, so the world has cells of {width}×{height} pixels");
    notes.push(layers[0].place.problem(message, "tiles that lay between those have moved to the nearest"));
}
