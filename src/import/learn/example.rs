//! A painted example: layers of tiles on a rectangle of cells.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::looks::{self, Look};
use crate::grid::{Form, Grid, Half};
use crate::import::Reading;
use crate::import::draft::{Names, Place};
use crate::import::tiled::{File, Painting, Placed, tile_objects};
use crate::import::tree::Document;
use crate::pack::{PackError, Problem};
use crate::rules::{MAX_LAYERS, MAX_TILES_IN_LAYER};

/// In the rectangle around all that is painted.
pub(super) const MAX_CELLS: usize = 1 << 20;
/// The first tile of every layer.
pub(super) const EMPTY: usize = 0;
/// North, east, south and west.
pub(super) const SIDES: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Paint {
    Nothing,
    Tile(Placed),
    /// A bitmap's pixel.
    Color([u8; 4]),
}

#[derive(Clone)]
pub(super) struct Tile {
    pub paint: Paint,
    pub look: Look,
    /// How often it is painted.
    pub count: usize,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub name: String,
    pub place: Place,
    pub tiles: Vec<Tile>,
    /// Positions among its tiles, row by row.
    pub cells: Vec<usize>,
}

/// Which cells of a rectangle there are. They are known by their positions, row by row.
#[derive(Clone)]
pub(super) struct Frame {
    pub size: [usize; 2],
    pub is_inside: Vec<bool>,
    /// For each axis, whether opposite edges are neighbours.
    pub wraps: [bool; 2],
}

#[derive(Clone)]
pub(super) struct Example {
    pub shape: Grid,
    pub frame: Frame,
    pub layers: Vec<Layer>,
}

impl Frame {
    pub fn whole(size: [usize; 2]) -> Self {
        Self { size, is_inside: vec![true; size[0] * size[1]], wraps: [false; 2] }
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.is_inside.len()).filter(|&cell| self.is_inside[cell])
    }

    pub fn xy(&self, cell: usize) -> [i32; 2] {
        [cell % self.size[0], cell / self.size[0]].map(|at| at as i32)
    }

    pub fn step(&self, cell: usize, by: [i32; 2]) -> Option<usize> {
        let along = |axis: usize| {
            let (at, side) = (self.xy(cell)[axis] + by[axis], self.size[axis] as i32);
            (self.wraps[axis] || (0..side).contains(&at)).then(|| at.rem_euclid(side) as usize)
        };
        Some(along(1)? * self.size[0] + along(0)?).filter(|&other| self.is_inside[other])
    }

    pub fn beside(&self, cell: usize) -> impl Iterator<Item = usize> {
        SIDES.into_iter().filter_map(move |side| self.step(cell, side))
    }

    pub fn is_on_rim(&self, cell: usize) -> bool {
        self.beside(cell).count() < 4
    }

    pub fn is_in_margin(&self, cell: usize, margin: usize) -> bool {
        (0..2).any(|axis| !(margin..self.size[axis] - margin).contains(&(self.xy(cell)[axis] as usize)))
    }

    /// The cells up to `reach` away along both axes, with the cell itself.
    pub fn around(&self, cell: usize, reach: i32) -> impl Iterator<Item = usize> {
        (-reach..=reach).flat_map(move |y| (-reach..=reach).filter_map(move |x| self.step(cell, [x, y])))
    }

    /// The square whose top left cell this is, if it lies inside.
    pub fn window(&self, cell: usize, side: usize) -> Option<Vec<usize>> {
        (0..side * side).map(|at| self.step(cell, [at % side, at / side].map(|by| by as i32))).collect()
    }

    /// Sorts cells into groups that hang together. `joins` is given a cell, one of its [`SIDES`], and the cell there.
    pub fn groups(
        &self,
        cells: impl IntoIterator<Item = usize>,
        joins: impl Fn(usize, usize, usize) -> bool,
    ) -> Vec<Vec<usize>> {
        let (mut left, mut groups) = (std::collections::BTreeSet::from_iter(cells), Vec::new());
        while let Some(first) = left.pop_first() {
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&cell) = group.get(next) {
                next += 1;
                for (side, other) in (0..4).filter_map(|side| Some((side, self.step(cell, SIDES[side])?))) {
                    if left.contains(&other) && joins(cell, side, other) {
                        left.remove(&other);
                        group.push(other);
                    }
                }
            }
            groups.push(group);
        }
        groups
    }
}

impl Example {
    pub fn of_map(document: &Document, reading: &Reading, notes: &mut Vec<Problem>) -> Result<Self, PackError> {
        let (file, place) = (&reading.file, Place::of(document, &document.root));
        let shape = file.shape.unwrap_or(Grid::square(1));
        let objects = objects(document, shape, &reading.layers)?;
        let mut paintings = Vec::from_iter(reading.layers.iter().chain(&objects));
        let painted = |layer: &Painting| layer.gids.values().filter(|&&gid| gid != 0).count();
        while paintings.len() > MAX_LAYERS {
            let least = paintings.remove((1..paintings.len()).min_by_key(|&at| painted(paintings[at])).unwrap_or(0));
            let message = format!("the layer `{}` is left out, since a world has at most {MAX_LAYERS}", least.name);
            notes.push(least.place.problem(message, "merge some layers, or hide those that do not matter"));
        }
        let cells =
            || paintings.iter().flat_map(|layer| &layer.gids).filter(|(_, gid)| **gid != 0).map(|(&(y, x), _)| [x, y]);
        let bounds = [0, 1].map(|axis| cells().map(|at| at[axis]).min().zip(cells().map(|at| at[axis]).max()));
        let [Some((left, right)), Some((top, bottom))] = bounds else {
            return Err(place.error("the map has no visible layer with tiles", "paint an example, or show its layers"));
        };
        let size = [right.abs_diff(left), bottom.abs_diff(top)].map(|cells| cells as usize + 1);
        if size[0].saturating_mul(size[1]) > MAX_CELLS {
            let message = format!("the paint spans {}×{} cells, and the limit is {MAX_CELLS}", size[0], size[1]);
            return Err(place.error(message, "learn from a part of it"));
        }

        let mut frame = Frame { is_inside: vec![false; size[0] * size[1]], ..Frame::whole(size) };
        let (mut names, mut layers) = (Names::default(), Vec::new());
        for painting in paintings {
            let mut gids = vec![0; frame.is_inside.len()];
            for (&(y, x), &gid) in painting.gids.range((top, left)..=(bottom, right)) {
                if (left..=right).contains(&x) {
                    let cell = y.abs_diff(top) as usize * size[0] + x.abs_diff(left) as usize;
                    (gids[cell], frame.is_inside[cell]) = (gid, true);
                }
            }
            layers.push(Layer::of_tiles(names.unique(&painting.name), &painting.place, file, shape, &gids)?);
        }
        Ok(Self { shape, frame, layers })
    }

    pub fn is_unpainted(&self, cell: usize) -> bool {
        self.layers.iter().all(|layer| layer.cells[cell] == EMPTY)
    }

    /// `stack` has a tile for each layer.
    pub fn look(&self, stack: &[usize]) -> Look {
        self.layers.iter().zip(stack).fold(Look::default(), |look, (layer, &tile)| look.under(&layer.tiles[tile].look))
    }

    /// The steps to the neighbours that lie after a cell.
    pub fn steps(&self) -> Vec<[i32; 2]> {
        self.shape.sides(Half::Whole).map(|side| side.offset).filter(|&offset| offset > [0, 0]).collect()
    }

    /// The part with this top left cell and this size.
    pub fn cropped(&self, [left, top]: [usize; 2], size: [usize; 2]) -> Self {
        let cells =
            || (top..top + size[1]).flat_map(|y| (left..left + size[0]).map(move |x| y * self.frame.size[0] + x));
        let crop = |layer: &Layer| {
            let looks = FxHashMap::from_iter(layer.tiles.iter().map(|tile| (tile.paint, tile.look)));
            let paints = cells().map(|cell| layer.tiles[layer.cells[cell]].paint);
            Layer::new(layer.name.clone(), &layer.place, paints, |paint| looks[&paint])
        };
        let frame = Frame { is_inside: cells().map(|cell| self.frame.is_inside[cell]).collect(), ..Frame::whole(size) };
        Self { shape: self.shape, frame, layers: self.layers.iter().map(crop).collect() }
    }

    /// With a margin of cells that hold one stack of tiles. Cells that were outside hold it too.
    pub fn padded(&self, stack: &[usize], margin: usize) -> Self {
        let frame = Frame::whole(self.frame.size.map(|side| side + 2 * margin));
        let mut layers = self.layers.clone();
        for (layer, &tile) in layers.iter_mut().zip(stack) {
            let mut cells = vec![tile; frame.is_inside.len()];
            for cell in self.frame.cells() {
                let [x, y] = self.frame.xy(cell).map(|at| at as usize + margin);
                cells[y * frame.size[0] + x] = layer.cells[cell];
            }
            layer.cells = cells;
        }
        Self { shape: self.shape, frame, layers }
    }
}

impl Layer {
    pub fn new(name: String, place: &Place, paints: impl Iterator<Item = Paint>, look: impl Fn(Paint) -> Look) -> Self {
        let (mut counts, mut cells) = (IndexMap::from([(Paint::Nothing, 0)]), Vec::new());
        for paint in paints {
            let entry = counts.entry(paint);
            cells.push(entry.index());
            *entry.or_default() += 1;
        }
        let tiles = counts.into_iter().map(|(paint, count)| Tile { paint, look: look(paint), count }).collect();
        Self { name, place: place.clone(), tiles, cells }
    }

    /// Where a picture of a level was cut into tiles, most are the same as another. Those then count as one.
    fn of_tiles(name: String, place: &Place, file: &File, shape: Grid, gids: &[u32]) -> Result<Self, PackError> {
        let mut tiles = FxHashMap::default();
        let mut firsts = FxHashMap::default();
        for &gid in gids.iter().filter(|&&gid| gid != 0) {
            if let std::collections::hash_map::Entry::Vacant(entry) = tiles.entry(gid) {
                let tile = file.placed(gid).ok_or_else(|| {
                    let message = format!(
                        "the layer `{name}` has the tile {}, which is in no tileset",
                        gid & Placed::NUMBER_BITS
                    );
                    place.error(message, "add its tileset to the map, or restore that tileset's image")
                })?;
                entry.insert([tile, *firsts.entry(looks::identity(file, tile)).or_insert(tile)]);
            }
        }
        let merges = 2 * firsts.len() <= tiles.len();
        if (if merges { firsts.len() } else { tiles.len() }) >= MAX_TILES_IN_LAYER {
            let message = format!("the layer `{name}` is past the limit of {MAX_TILES_IN_LAYER} different tiles");
            return Err(place.error(message, "learn from a part of it"));
        }
        let paints =
            gids.iter().map(|gid| tiles.get(gid).map_or(Paint::Nothing, |own| Paint::Tile(own[usize::from(merges)])));
        let look = |paint| if let Paint::Tile(tile) = paint { Look::of(file, shape, tile) } else { Look::default() };
        Ok(Self::new(name, place, paints, look))
    }
}

/// A Tiled map's tile objects as one more layer, each in the nearest cell.
fn objects(document: &Document, shape: Grid, layers: &[Painting]) -> Result<Option<Painting>, PackError> {
    let mut painting = None;
    if document.kind() == Some("map") && shape.form == Form::Square {
        for (gid, at, node) in tile_objects(document, &document.root) {
            // An object stands on its bottom left corner, as a tile does on that of its cell.
            let [x, y] = [0, 1].map(|axis| (at[axis] / f64::from(shape.pixels[axis])).round() as i32);
            if layers.iter().any(|layer| layer.gids.contains_key(&(y - 1, x))) {
                let new = || Painting { name: "objects".to_owned(), place: Place::of(document, node), gids: [].into() };
                painting.get_or_insert_with(new).gids.insert((y - 1, x), gid);
            }
        }
    }
    document.check().map(|()| painting)
}
