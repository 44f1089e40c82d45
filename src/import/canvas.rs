//! Puts tiles that an editor draws at any pixel, in any size and on top of each other, into the cells of layers.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::collection::{Collection, Piece, flipped, offset};
use super::draft::{Names, Place};
use super::tiled::{MAX_CELLS, Painting};
use crate::grid::{Form, Grid};
use crate::pack::{PackError, Problem};
use crate::rules::MAX_LAYERS;
use crate::tiled::FLIP_BITS;

/// A sprite has no opacity. What is fainter than this, such as a shadow, is better left out than drawn in full.
pub(super) const LEAST_OPACITY: f64 = 0.5;
/// In cells from the origin.
const MAX_COORDINATE: f64 = (1 << 24) as f64;

/// A tile as it is drawn. Pixels count from the middle of the cell at the origin.
pub(super) struct Stroke {
    pub id: u32,
    pub flips: [bool; 3],
    /// The middle of the cell that it has in its own layer.
    pub anchor: [f64; 2],
    /// The size of that cell.
    pub own_cell: [u32; 2],
    /// From there to the middle of its picture.
    pub shift: [f64; 2],
    /// Whether it lies off its layer's grid. It then stays out of the lowest sheet, which so keeps its pattern.
    pub is_loose: bool,
}

/// The tiles at one height in the stacks of a layer, by y and x.
type Sheet = FxHashMap<(i32, i32), u32>;

struct Layer {
    name: String,
    place: Place,
    sheets: Vec<Sheet>,
}

pub(super) struct Canvas {
    shape: Grid,
    layers: Vec<Layer>,
    painted_count: usize,
}

/// The pixels of one step across and one down. On diamonds and hexes, a cell is where the steps have an even sum.
pub(super) fn step_pixels(shape: Grid) -> [f64; 2] {
    let [width, height] = shape.pixels.map(f64::from);
    match shape.form {
        Form::Square | Form::Triangle => [width, height],
        Form::Isometric => [width / 2.0, height / 2.0],
        Form::Hex { is_flat: false, side } => [width / 2.0, (height + f64::from(side)) / 2.0],
        Form::Hex { is_flat: true, side } => [(width + f64::from(side)) / 2.0, height / 2.0],
    }
}

impl Canvas {
    pub fn new(shape: Grid) -> Self {
        Self { shape, layers: Vec::new(), painted_count: 0 }
    }

    /// Adds a layer above the others, and gives its position.
    pub fn layer(&mut self, name: &str, place: &Place) -> usize {
        self.layers.push(Layer { name: name.to_owned(), place: place.clone(), sheets: Vec::new() });
        self.layers.len() - 1
    }

    /// The y and x of each tile.
    pub fn cells(&self) -> impl Iterator<Item = (i32, i32)> + Clone {
        self.layers.iter().flat_map(|layer| &layer.sheets).flat_map(|sheet| sheet.keys().copied())
    }

    /// A still tile that just fills a cell of a coarser grid is cut into pieces, so that it has neighbours.
    pub fn paint(&mut self, layer: usize, tiles: &mut Collection, stroke: &Stroke) -> Result<(), PackError> {
        let Some((_, rect @ [x, y, width, height])) = tiles.tileset.cut(stroke.id) else { return Ok(()) };
        let [cell_width, cell_height] = self.shape.pixels;
        let is_cut = self.shape.form == Form::Square
            && stroke.own_cell == [width, height]
            && (width % cell_width, height % cell_height) == (0, 0)
            && (!stroke.flips[0] || cell_width == cell_height)
            && tiles.tileset.tiles[&stroke.id].animation.is_empty();
        if !is_cut {
            return self.put(layer, tiles, stroke, rect, [0.0; 2]);
        }
        let from_middle = |start: u32, piece: u32, whole: u32| f64::from(start) - f64::from(whole - piece) / 2.0;
        for top in (0..height).step_by(cell_height as usize) {
            for left in (0..width).step_by(cell_width as usize) {
                let aside = [from_middle(left, cell_width, width), from_middle(top, cell_height, height)];
                let piece = [x + left, y + top, cell_width, cell_height];
                self.put(layer, tiles, stroke, piece, flipped(aside, stroke.flips))?;
            }
        }
        Ok(())
    }

    /// Stacks the part `rect` of a tile on the cell nearest to `aside` from its anchor.
    fn put(
        &mut self,
        layer: usize,
        tiles: &mut Collection,
        stroke: &Stroke,
        rect: [u32; 4],
        aside: [f64; 2],
    ) -> Result<(), PackError> {
        let (cell, rest) = self.nearest([0, 1].map(|axis| stroke.anchor[axis] + aside[axis]));
        let shift = [0, 1].map(|axis| rest[axis] + stroke.shift[axis]);
        let mut piece = Piece { rect, offset: offset(self.shape, [rect[2], rect[3]], stroke.flips, shift) };
        let Layer { place, sheets, .. } = &mut self.layers[layer];
        // The tiles of a finer grid would soon fill a cell's stack, but most are parts of one picture.
        if stroke.own_cell[0] < self.shape.pixels[0] && stroke.flips == [false; 3] {
            while let Some(sheet) = sheets.iter_mut().rfind(|sheet| sheet.contains_key(&cell))
                && let Some(whole) = tiles.joined(stroke.id, piece, sheet[&cell])
            {
                sheet.remove(&cell);
                piece = whole;
            }
        }
        let id = tiles.adjusted(stroke.id, piece);
        self.painted_count += 1;
        let id = id.filter(|_| self.painted_count <= MAX_CELLS).ok_or_else(|| too_large(place))?;
        let flips: u32 = FLIP_BITS.iter().zip(stroke.flips).map(|(bit, is_set)| bit * u32::from(is_set)).sum();
        let above = sheets.iter().rposition(|sheet| sheet.contains_key(&cell)).map_or(0, |top| top + 1);
        let height = above.clamp(usize::from(stroke.is_loose), MAX_LAYERS - 1);
        sheets.resize_with(sheets.len().max(height + 1), Sheet::default);
        sheets[height].insert(cell, (tiles.tileset.first_gid + id) | flips);
        Ok(())
    }

    /// The y and x of the cell at a pixel, and the way from its middle to there.
    fn nearest(&self, pixel: [f64; 2]) -> ((i32, i32), [f64; 2]) {
        let step = step_pixels(self.shape);
        let exact = [0, 1].map(|axis| (pixel[axis] / step[axis]).clamp(-MAX_COORDINATE, MAX_COORDINATE));
        let round = |steps: f64| (steps + 0.5).floor() as i32;
        let [mut across, mut down] = exact.map(round);
        let cell = match self.shape.form {
            Form::Square | Form::Triangle => (down, across),
            Form::Hex { is_flat: true, .. } => {
                let y = round((exact[1] - f64::from(across)) / 2.0);
                down = 2 * y + across;
                (y, across)
            }
            form => {
                let x = round((exact[0] - f64::from(down)) / 2.0);
                across = 2 * x + down;
                if form == Form::Isometric { (-x, x + down) } else { (down, x) }
            }
        };
        (cell, [pixel[0] - f64::from(across) * step[0], pixel[1] - f64::from(down) * step[1]])
    }

    /// A painting for each height of each layer's stacks, over the cells of `area`.
    pub fn finish(
        self,
        area: impl Iterator<Item = (i32, i32)>,
        notes: &mut Vec<Problem>,
    ) -> Result<Vec<Painting>, PackError> {
        let all = self.layers.iter().flat_map(|layer| layer.sheets.iter().map(move |sheet| (layer, sheet)));
        let mut sheets = Vec::from_iter(all.filter(|(_, sheet)| !sheet.is_empty()).enumerate());
        sheets.sort_by_key(|(_, (_, sheet))| Reverse(sheet.len()));
        if let Some((_, (layer, _))) = sheets.get(MAX_LAYERS) {
            let count: usize = sheets[MAX_LAYERS..].iter().map(|(_, (_, sheet))| sheet.len()).sum();
            let message = format!(
                "the layers and their stacked tiles are past the limit of {MAX_LAYERS} layers, \
                so {count} tiles of the emptiest are left out, as in `{}`",
                layer.name
            );
            notes.push(layer.place.problem(message, "hide the layers that matter least"));
        }
        sheets.truncate(MAX_LAYERS);
        sheets.sort_by_key(|&(position, _)| position);
        let area = Vec::from_iter(area.take(MAX_CELLS / sheets.len().max(1) + 1));
        if area.len() * sheets.len() > MAX_CELLS {
            return Err(too_large(&sheets[0].1.0.place));
        }
        let mut names = Names::default();
        let paintings = sheets.into_iter().map(|(_, (layer, sheet))| Painting {
            name: names.unique(&layer.name),
            place: layer.place.clone(),
            gids: area.iter().map(|cell| (*cell, sheet.get(cell).copied().unwrap_or(0))).collect(),
        });
        Ok(paintings.collect())
    }
}

pub(super) fn too_large(place: &Place) -> PackError {
    place.error(
        format!("what is painted is past the limit of {MAX_CELLS} cells in all layers"),
        "learn from a part of it",
    )
}
