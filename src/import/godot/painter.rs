//! Paints a scene's tile layers onto one grid.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::scene::Layer;
use super::tileset::TileSet;
use crate::grid::{Form, Grid};
use crate::import::canvas::{Canvas, LEAST_OPACITY, Stroke};
use crate::import::collection::flipped;
use crate::import::tiled::Painting;
use crate::pack::{PackError, Problem};

/// The bits of a cell's alternative that transpose it, and flip it horizontally and vertically.
const FLIP_BITS: [u16; 3] = [1 << 14, 1 << 12, 1 << 13];
/// A layer has no size, so the example is the squares of this many cells a side that have any tile.
const CHUNK: i32 = 16;
/// A layer whose scale or rotation is off by no more than this was dragged by accident.
const SLIP: f64 = 0.05;

/// `layers` come with the positions of their TileSets. The fullest gives the grid. `None` if nothing is painted.
pub(super) fn paint(
    layers: &[(Layer, usize)],
    tile_sets: &mut [TileSet],
    notes: &mut Vec<Problem>,
) -> Result<Option<(Grid, Vec<Painting>)>, PackError> {
    let Some((main, main_set)) = layers.iter().rev().max_by_key(|(layer, _)| layer.cells.len()) else {
        return Ok(None);
    };
    let shape = tile_sets[*main_set].layout.shape;
    let mut canvas = Canvas::new(shape);
    let mut positions = FxHashMap::default();
    let mut unknown = Vec::new();
    let mut askew = Vec::new();
    for (layer, tile_set) in layers.iter().filter(|(layer, _)| !layer.cells.is_empty()) {
        let TileSet { tiles, layout, alternatives } = &mut tile_sets[*tile_set];
        let [own, grid] = [layer.drawing, main.drawing];
        let [wider, taller] = [0, 1].map(|axis| own.scale[axis] / grid.scale[axis] - 1.0);
        if ![own.rotation - grid.rotation, wider, taller].iter().all(|difference| difference.abs() <= SLIP) {
            askew.push(layer);
            continue;
        }
        let origin = [0, 1].map(|axis| {
            let moved = ((own.position[axis] - grid.position[axis]) / grid.scale[axis]).round();
            let excess = f64::from(layout.shape.pixels[axis]) - f64::from(shape.pixels[axis]);
            excess / 2.0 + if moved.is_finite() { moved } else { 0.0 }
        });
        let position = *positions
            .entry((layer.tier, &layer.name, own.z_index))
            .or_insert_with(|| canvas.layer(&layer.name, &layer.node.place()));
        for &(cell, [source, column, row, number]) in &layer.cells {
            let mut turns = FLIP_BITS.map(|bit| number & bit != 0);
            turns[0] &= shape.hex().is_none();
            let Some(tile) = alternatives.get(&[source, column, row, number & !FLIP_BITS.iter().sum::<u16>()]) else {
                unknown.push(layer);
                continue;
            };
            if tile.opacity * own.opacity < LEAST_OPACITY {
                continue;
            }
            // The cell's flips come after the tile's own.
            let [diagonally, horizontally, vertically] = tile.flips;
            let flips = if turns[0] { [diagonally, vertically, horizontally] } else { tile.flips };
            let middle = layout.middle(cell);
            let stroke = Stroke {
                id: tile.id,
                flips: [0, 1, 2].map(|at| flips[at] ^ turns[at]),
                anchor: [0, 1].map(|axis| origin[axis] + middle[axis]),
                own_cell: layout.shape.pixels,
                shift: flipped(tile.shift, turns),
                is_loose: false,
            };
            canvas.paint(position, tiles, &stroke)?;
        }
    }
    if let Some(first) = unknown.first() {
        let message = format!(
            "{} cells are left empty, as in `{}`, because they hold scenes or tiles that are in no atlas",
            unknown.len(),
            first.name
        );
        notes.push(first.node.place().problem(message, "paint them with tiles of an atlas"));
    }
    if let Some(first) = askew.first() {
        let names: BTreeSet<_> = askew.iter().map(|layer| format!("`{}`", layer.name)).collect();
        let message = format!(
            "layers that are scaled or rotated unlike `{}` are left out: {}",
            main.name,
            Vec::from_iter(names).join(", ")
        );
        notes.push(first.node.place().problem(message, "give them the same scale and rotation"));
    }
    let area = area(&canvas, shape);
    Ok(Some((shape, canvas.finish(area, notes)?)).filter(|(_, paintings)| !paintings.is_empty()))
}

/// The cells of the chunks in use, within the rectangle around all tiles. Diamonds and hexes may fill a rectangle on
/// the screen instead, so there the diagonals bound it too.
fn area(canvas: &Canvas, shape: Grid) -> impl Iterator<Item = (i32, i32)> + use<> {
    let slants: &[[i32; 2]] = match shape.form {
        Form::Isometric => &[[1, 1], [1, -1]],
        Form::Hex { .. } => &[[1, 1], [1, 2], [2, 1]],
        _ => &[],
    };
    let bounds = Vec::from_iter([[1, 0], [0, 1]].iter().chain(slants).map(|&[down, across]| {
        let lines = canvas.cells().map(|(y, x)| down * y + across * x);
        (down, across, lines.clone().min().unwrap_or(0)..=lines.max().unwrap_or(0))
    }));
    let chunks: BTreeSet<_> = canvas.cells().map(|(y, x)| [y, x].map(|at| at - at.rem_euclid(CHUNK))).collect();
    let cells =
        chunks.into_iter().flat_map(|[y, x]| (0..CHUNK * CHUNK).map(move |at| (y + at / CHUNK, x + at % CHUNK)));
    cells.filter(move |(y, x)| bounds.iter().all(|(down, across, range)| range.contains(&(down * y + across * x))))
}
