//! Paints the layers of levels onto a canvas.

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::levels::{Found, SAVE_AGAIN};
use super::schema::{Definitions, Layer, Tile};
use super::tileset::{Atlas, Palette};
use crate::import::canvas::{Canvas, LEAST_OPACITY, Stroke};
use crate::import::collection::flipped;
use crate::import::draft::Place;
use crate::import::tiled::Tileset;
use crate::import::tree::Document;
use crate::pack::{PackError, Problem};

/// Where a level lies on the canvas.
pub(super) struct Frame {
    /// In pixels.
    pub cell: u32,
    /// Left, top, width and height, in cells.
    pub rectangle: [u32; 4],
}

impl Frame {
    /// A tile in the cell of `layer` that has this top left pixel, unless that is outside the level.
    fn stroke(&self, layer: &Layer, corner: [f64; 2], id: u32) -> Option<Stroke> {
        let [cell, grid] = [self.cell, layer.grid_size].map(f64::from);
        let [left, top, width, height] = self.rectangle.map(|cells| f64::from(cells) * cell);
        let [x, y] = [corner[0] + layer.offset_x, corner[1] + layer.offset_y].map(|pixels| pixels + grid / 2.0);
        ((0.0..width).contains(&x) && (0.0..height).contains(&y)).then(|| Stroke {
            id,
            flips: [false; 3],
            anchor: [left + x - cell / 2.0, top + y - cell / 2.0],
            own_cell: [layer.grid_size; 2],
            shift: [0.0; 2],
            is_loose: corner.iter().any(|pixels| pixels % grid != 0.0),
        })
    }
}

/// What is painted in a cell: a tileset with a pixel of its image, or a layer with an IntGrid value.
pub(super) type Mark = (Option<usize>, [u32; 2]);

/// Paints layers, and makes their tiles as they are needed.
pub(super) struct Painter<'a> {
    document: &'a Document,
    definitions: &'a Definitions,
    /// Whether any layer has tiles. If none has, IntGrid values are painted in their colours.
    has_art: bool,
    /// By the position of the tileset's definition.
    atlases: IndexMap<usize, Option<Atlas<'a>>>,
    /// By the position of the layer's definition.
    palettes: IndexMap<usize, Palette>,
}

impl<'a> Painter<'a> {
    pub fn new(document: &'a Document, definitions: &'a Definitions, levels: &[Found]) -> Self {
        let mut own =
            Self { document, definitions, has_art: true, atlases: IndexMap::new(), palettes: IndexMap::new() };
        own.has_art = levels.iter().flat_map(|level| &level.layers).any(|(layer, _)| own.count(layer) > 0);
        own
    }

    /// The position of a layer's definition.
    fn definition(&self, layer: &Layer) -> Option<usize> {
        self.definitions.layers.iter().position(|own| own.uid == layer.layer_def_uid)
    }

    /// The position of a layer's tileset.
    fn tileset(&self, layer: &Layer) -> Option<usize> {
        let definition = self.definition(layer).map(|at| &self.definitions.layers[at]);
        let uid = layer.tileset_uid.or(definition.and_then(|own| own.tileset_def_uid.or(own.auto_tileset_def_uid)));
        self.definitions.tilesets.iter().position(|own| Some(own.uid) == uid)
    }

    /// How many tiles or values of a layer are to be painted.
    pub fn count(&self, layer: &Layer) -> usize {
        self.marks(layer).len()
    }

    pub fn marks(&self, layer: &Layer) -> Vec<Mark> {
        match self.tileset(layer) {
            _ if !self.has_art => {
                let definition = self.definition(layer);
                layer.int_grid_csv.iter().filter(|&&value| value != 0).map(|&value| (definition, [value, 0])).collect()
            }
            Some(at) if self.definitions.tilesets[at].rel_path.is_none() => Vec::new(),
            tileset => plain_tiles(layer).map(|tile| (tileset, tile.src)).collect(),
        }
    }

    /// The canvas has a layer for each definition.
    pub fn paint(&mut self, canvas: &mut Canvas, frame: &Frame, layer: &Layer, place: &Place) -> Result<(), PackError> {
        let unknown = |what| place.error(format!("the project lacks the {what} of this layer"), SAVE_AGAIN);
        let position = self.definition(layer).ok_or_else(|| unknown("definition"))?;
        let definition = &self.definitions.layers[position];
        let height = self.definitions.layers.len() - 1 - position;
        if !self.has_art {
            let count = self.palettes.len();
            let palette = match self.palettes.entry(position) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(Palette::new(self.document, definition, layer.grid_size, place, count)?)
                }
            };
            for (index, value) in (0..).zip(&layer.int_grid_csv) {
                let cell: [u32; 2] = [index % layer.columns, index / layer.columns];
                let corner = cell.map(|cells| f64::from(cells) * f64::from(layer.grid_size));
                if let Some(stroke) = palette.ids.get(value).and_then(|&id| frame.stroke(layer, corner, id)) {
                    canvas.paint(height, &mut palette.tiles, &stroke)?;
                }
            }
            return Ok(());
        }
        let tileset = self.tileset(layer).ok_or_else(|| unknown("tileset"))?;
        let Some(atlas) = self.atlas(tileset)? else { return Ok(()) };
        let [side, grid] = [atlas.definition.tile_grid_size, layer.grid_size].map(f64::from);
        let pivot = [definition.tile_pivot_x, definition.tile_pivot_y];
        for tile in plain_tiles(layer) {
            let Some((id, size)) = atlas.tile(tile.src) else { continue };
            let Some(stroke) = frame.stroke(layer, tile.px, id) else { continue };
            let flips = [false, tile.flips & 1 != 0, tile.flips & 2 != 0];
            let shift = [0, 1].map(|axis| pivot[axis] * (grid - side) + (f64::from(size[axis]) - grid) / 2.0);
            canvas.paint(height, &mut atlas.tiles, &Stroke { flips, shift: flipped(shift, flips), ..stroke })?;
        }
        Ok(())
    }

    pub fn finish(self, notes: &mut Vec<Problem>) -> Vec<Tileset> {
        let atlases = self.atlases.into_values().flatten().map(|atlas| atlas.finish(notes));
        atlases.chain(self.palettes.into_values().map(|palette| palette.tiles.finish())).collect()
    }

    fn atlas(&mut self, position: usize) -> Result<Option<&mut Atlas<'a>>, PackError> {
        if !self.atlases.contains_key(&position) {
            let root = &self.document.root;
            let node = root.child("defs").and_then(|defs| defs.list("tilesets", "").nth(position));
            let place = Place::of(self.document, node.unwrap_or(root));
            let atlas = Atlas::read(self.document, &self.definitions.tilesets[position], place, self.atlases.len())?;
            self.atlases.insert(position, atlas);
        }
        Ok(self.atlases[&position].as_mut())
    }
}

/// A layer's tiles that are not too faint, from the bottom up.
fn plain_tiles(layer: &Layer) -> impl Iterator<Item = &Tile> {
    layer.grid_tiles.iter().chain(&layer.auto_layer_tiles).filter(|tile| tile.opacity * layer.opacity >= LEAST_OPACITY)
}
