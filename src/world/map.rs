//! Holds the tiles of a finished region.

use std::sync::Arc;

use super::Stack;
use super::generation::Generation;
use crate::compile::Rules;
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Chunk, Half, Region};
use crate::rules::{LayerId, TileId};
use crate::solve::Settings;

/// The tiles of a region, as [`World::generate`](crate::World::generate) returns them.
///
/// ```
/// use tileloom::{Cell, Pack, World};
///
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).build()?;
/// let map = world.generate(Cell::new(-8, -8)..Cell::new(8, 8))?;
/// for layer in map.rules().layers() {
///     assert_eq!(map.layer(layer).len(), 16 * 16);
/// }
/// println!("{}", map.tile(Cell::new(3, -7)).unwrap().terrain());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Map {
    rules: Rules,
    pub(crate) settings: Arc<Settings>,
    region: Region,
    /// A row-major plane for each layer, then the zones.
    planes: Vec<u16>,
}

impl Map {
    pub(super) fn new(Generation { rules, settings }: &Generation, region: Region) -> Self {
        let planes = vec![0; region.width() as usize * region.height() as usize * (rules.layers().len() + 1)];
        Self { rules: rules.clone(), settings: settings.clone(), region, planes }
    }

    fn cells(&self) -> usize {
        self.region.width() as usize * self.region.height() as usize
    }

    /// Where a cell of the region lies in each plane.
    pub(crate) fn index(&self, cell: Cell) -> usize {
        let first = self.region.first();
        (cell.y - first.y) as usize * self.region.width() as usize + (cell.x - first.x) as usize
    }

    /// A layer's tiles or, after the last layer, the zones.
    pub(crate) fn plane(&self, plane: usize) -> &[u16] {
        &self.planes[plane * self.cells()..][..self.cells()]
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

    /// One layer's tiles, row by row from the top left. It is empty if its rules have no such layer.
    pub fn layer(&self, layer: LayerId) -> &[TileId] {
        if layer.index() >= self.rules.layers().len() {
            return &[];
        }
        bytemuck::cast_slice(self.plane(layer.index()))
    }

    /// What stands in a cell, if it is in the region.
    pub fn tile(&self, cell: Cell) -> Option<Stack<'_>> {
        let stack = || Stack {
            settings: &self.settings,
            planes: &self.planes,
            index: self.index(cell),
            cell,
            half: Half::Whole,
        };
        self.region.contains(cell).then(stack)
    }

    /// Rectangles that cover exactly its solid cells, without overlap.
    pub fn collision_rects(&self) -> Vec<Region> {
        super::collision::merge(self.region, |cell| self.tile(cell).is_some_and(|stack| stack.is_solid()))
    }

    /// Puts a tile in a cell, whatever the rules say.
    #[cfg(test)]
    pub(crate) fn overwrite(&mut self, cell: Cell, layer: LayerId, tile: TileId) {
        let index = layer.index() * self.cells() + self.index(cell);
        self.planes[index] = tile.0;
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Map").field("pack", &self.rules().id()).field("region", &self.region).finish_non_exhaustive()
    }
}

/// Maps are equal if they hold the same tile ids, biomes and stamps for the same region.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.region == other.region && self.planes == other.planes
    }
}
