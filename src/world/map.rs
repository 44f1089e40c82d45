//! A finished region: chunks in, tiles by cell out.

use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Chunk, Region};
use crate::rules::{LayerId, Rules, TileId};

/// What stands in one cell.
#[derive(Clone, Copy, Debug)]
pub struct Stack<'a> {
    pub(super) rules: &'a Rules,
    /// A plane for each layer, then the biomes.
    pub(super) planes: &'a [u16],
    pub(super) index: usize,
    pub(super) has_biomes: bool,
}

impl<'a> Stack<'a> {
    fn plane(&self, plane: usize) -> u16 {
        self.planes[self.planes.len() / (self.rules.0.layers.len() + 1) * plane + self.index]
    }

    /// The tile in one layer.
    pub fn get(&self, layer: LayerId) -> TileId {
        TileId(self.plane(layer.index()))
    }

    /// The tile in each layer, from the bottom up.
    pub fn tiles(self) -> impl Iterator<Item = TileId> + use<'a> {
        self.rules.layers().map(move |layer| self.get(layer))
    }

    /// The names of those tiles.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.tiles().map(move |tile| self.rules.tile_name(tile))
    }

    /// The cell's biome. The preset `plain` has none.
    pub fn biome(&self) -> Option<&'a str> {
        let biome = self.rules.0.biomes.get(usize::from(self.plane(self.rules.0.layers.len())));
        biome.filter(|_| self.has_biomes).map(|biome| biome.name.as_str())
    }
}

/// The tiles of a region, as [`World::generate`](crate::World::generate) returns them.
#[derive(Clone, Debug)]
pub struct Map {
    rules: Rules,
    region: Region,
    has_biomes: bool,
    /// A row-major plane for each layer, then the biomes.
    planes: Vec<u16>,
}

impl Map {
    pub(super) fn new(rules: Rules, region: Region, has_biomes: bool) -> Self {
        let planes = vec![0; region.width() as usize * region.height() as usize * (rules.0.layers.len() + 1)];
        Self { rules, region, has_biomes, planes }
    }

    fn cells(&self) -> usize {
        self.region.width() as usize * self.region.height() as usize
    }

    fn index(&self, cell: Cell) -> usize {
        let first = self.region.first();
        (cell.y - first.y) as usize * self.region.width() as usize + (cell.x - first.x) as usize
    }

    /// Copies in the part of a chunk that lies in the region.
    pub(super) fn fill(&mut self, chunk: Chunk, tiles: &[u16]) {
        let (origin, first, last, cells) = (chunk.origin(), self.region.first(), self.region.last(), self.cells());
        let left = origin.x.max(first.x);
        let width = ((origin.x + CHUNK_SIDE - 1).min(last.x) - left + 1) as usize;
        for y in origin.y.max(first.y)..=(origin.y + CHUNK_SIDE - 1).min(last.y) {
            let (from, to) = (Cell::new(left, y).index_in_chunk(), self.index(Cell::new(left, y)));
            for (source, plane) in tiles.chunks(CHUNK_CELLS).zip(self.planes.chunks_mut(cells)) {
                plane[to..][..width].copy_from_slice(&source[from..][..width]);
            }
        }
    }

    /// The cells that it holds.
    pub fn region(&self) -> Region {
        self.region
    }

    /// The rules that name its tiles.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// One layer's tiles, row by row from the top left.
    pub fn layer(&self, layer: LayerId) -> &[TileId] {
        bytemuck::cast_slice(&self.planes[layer.index() * self.cells()..][..self.cells()])
    }

    /// What stands in a cell, if it is in the region.
    pub fn tile(&self, cell: Cell) -> Option<Stack<'_>> {
        let stack =
            || Stack { rules: &self.rules, planes: &self.planes, index: self.index(cell), has_biomes: self.has_biomes };
        self.region.contains(cell).then(stack)
    }
}

/// Maps are equal if they hold the same tile ids and biomes for the same region.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.region == other.region && self.planes == other.planes
    }
}
