//! Holds the tiles of a region together with the heights of its corners.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Chunk, Grid, Half, Region};
use crate::land::{Land, Levels, STEPS};
use crate::rules::Compiled;
use crate::world::{ChunkSnapshot, Map};

/// A cell whose terraces differ by more than this has hard edges.
pub(crate) const CLIFF_STEPS: i32 = 96;
/// Ground is half rock where the y of its normal is this.
pub(crate) const STEEP: f32 = 0.68;

enum Tiles<'a> {
    Chunk(&'a [u16]),
    Map(&'a Map),
}

pub(super) struct Ground<'a> {
    pub land: Arc<Land>,
    pub region: Region,
    tiles: Tiles<'a>,
    levels: FxHashMap<Chunk, Arc<Levels>>,
}

/// The heights at a corner, in [`STEPS`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub level: i32,
    pub terrace: i32,
    /// Of the land itself, which under the sea is deeper than those two.
    pub height: i32,
}

pub(super) fn cells(steps: i32) -> f32 {
    steps as f32 / STEPS as f32
}

/// A value within a cell, from those at its corners. The cell is split from its top right to its bottom left.
pub(super) fn within([top_left, top_right, bottom_left, bottom_right]: [f32; 4], [x, y]: [f32; 2]) -> f32 {
    if x + y <= 1.0 {
        top_left + (top_right - top_left) * x + (bottom_left - top_left) * y
    } else {
        bottom_right + (bottom_left - bottom_right) * (1.0 - x) + (top_right - bottom_right) * (1.0 - y)
    }
}

/// A cell's two triangles, by its corners: as usual, and where it [is flipped](Ground::is_flipped).
pub(super) const SPLITS: [[[usize; 3]; 2]; 2] = [[[0, 2, 1], [3, 1, 2]], [[0, 2, 3], [3, 1, 0]]];

/// Like [`within`], for a cell that may be [flipped](Ground::is_flipped).
pub(super) fn within_split(corners: [f32; 4], [x, y]: [f32; 2], is_flipped: bool) -> f32 {
    if is_flipped { within([1, 0, 3, 2].map(|corner| corners[corner]), [1.0 - x, y]) } else { within(corners, [x, y]) }
}

impl<'a> Ground<'a> {
    pub fn of_chunk(land: Arc<Land>, snapshot: &'a ChunkSnapshot) -> Option<Self> {
        // The world's last chunks reach past its edge.
        let middle = snapshot.chunk().origin();
        let last = Region::around(middle, [CHUNK_SIDE as u32 - 1; 2]).last();
        Some(Self::new(land, Region::try_from(middle..last.offset(1, 1)).ok()?, Tiles::Chunk(snapshot.planes()?)))
    }

    pub fn of_map(land: Arc<Land>, map: &'a Map) -> Self {
        Self::new(land, map.region(), Tiles::Map(map))
    }

    fn new(land: Arc<Land>, region: Region, tiles: Tiles<'a>) -> Self {
        let levels = region.chunks().iter().map(|chunk| (chunk, land.chunk(chunk))).collect();
        Self { land, region, tiles, levels }
    }

    pub fn rules(&self) -> &Compiled {
        &self.land.settings.rules
    }

    pub fn grid(&self) -> Grid {
        self.rules().shape
    }

    pub fn origin(&self) -> [f64; 3] {
        let [x, z] = self.grid().to_ground([self.region.first().x, self.region.first().y].map(f64::from));
        [x, 0.0, z]
    }

    /// From the origin to a point that counts from the top left corner of a cell.
    pub fn position(&self, cell: Cell, point: [f32; 2], height: f32) -> Vec3 {
        let [x, y] = cell.step_from(self.region.first());
        let [x, z] = self.grid().to_ground([x + f64::from(point[0]), y + f64::from(point[1])]);
        Vec3::new(x as f32, height, z as f32)
    }

    /// A cell's tile in a layer, or past the last layer its zone.
    pub fn plane(&self, cell: Cell, plane: usize) -> u16 {
        match self.tiles {
            Tiles::Chunk(planes) => planes[plane * CHUNK_CELLS + cell.index_in_chunk()],
            Tiles::Map(map) => map.plane(plane)[map.index(cell)],
        }
    }

    /// The levels of a cell's chunk, and where the cell's top left corner lies among them.
    pub fn levels(&self, cell: Cell) -> (&Levels, [i32; 2]) {
        (&self.levels[&cell.chunk()], [cell.x, cell.y].map(|along| along & (CHUNK_SIDE - 1)))
    }

    /// A cell's four corners, by its layers before `end`.
    pub fn corners_beneath(&self, cell: Cell, end: usize) -> [Corner; 4] {
        let (levels, [x, y]) = self.levels(cell);
        let terraces = self.land.terraces.of_cell(end, |layer| self.plane(cell, layer));
        std::array::from_fn(|index| {
            let (corner, terrace) = ([x + index as i32 % 2, y + index as i32 / 2], terraces[index]);
            let sunk = if terrace < self.land.terraces.water { levels.sunk(corner) } else { 0 };
            Corner { level: levels.level(corner), terrace, height: levels.level(corner) + terrace - sunk }
        })
    }

    /// The cell that decides a corner of the region, and which of its corners that is. Cells agree on their corners,
    /// unless a tile was set against the rules.
    fn owner(&self, corner: Cell) -> (Cell, usize) {
        let cell = Cell::new(corner.x.min(self.region.last().x), corner.y.min(self.region.last().y));
        (cell, (corner.x - cell.x + 2 * (corner.y - cell.y)) as usize)
    }

    /// The top left corner of a cell, which may lie just past the region.
    pub fn corner(&self, corner: Cell) -> Corner {
        let (cell, index) = self.owner(corner);
        self.corners_beneath(cell, self.rules().layers.len())[index]
    }

    /// Top left, top right, bottom left and bottom right.
    pub fn corners(&self, cell: Cell) -> [Corner; 4] {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| self.corner(cell.offset(dx, dy)))
    }

    /// Whether a cell with these corners is split from its top left to its bottom right. It takes its more level
    /// diagonal, which rounds off cliffs and shores. A triangle grid has no choice.
    pub fn is_flipped(&self, corners: &[Corner; 4]) -> bool {
        let rise = |from: usize, to: usize| corners[from].terrace.abs_diff(corners[to].terrace);
        self.grid().halves() == [Half::Whole] && rise(0, 3) < rise(1, 2)
    }

    /// Of the level at such a corner, so it is the same from either side of a border.
    pub fn normal(&self, corner: Cell) -> Vec3 {
        let (cell, index) = self.owner(corner);
        let (levels, [x, y]) = self.levels(cell);
        let level = |dx: i32, dy: i32| cells(levels.level([x + index as i32 % 2 + dx, y + index as i32 / 2 + dy]));
        self.grid().ground_normal([level(1, 0) - level(-1, 0), level(0, 1) - level(0, -1)].map(|rise| rise / 2.0))
    }
}
