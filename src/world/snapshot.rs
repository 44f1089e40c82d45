//! Holds one resident chunk, in the form that any renderer or engine reads.

use std::fmt;
use std::sync::Arc;

use super::Stack;
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Chunk, Half, Region, WORLD_LIMIT};
use crate::rules::{LayerId, TileId};
use crate::solve::{ChunkTiles, Settings};

/// A chunk's tiles at one moment, as [`World::chunk`](crate::World::chunk) gives them.
///
/// A clone is cheap, never changes, and can go to another thread, for instance to be meshed there.
///
/// ```
/// use tileloom::{Cell, Event, Pack, World};
///
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).build()?;
/// let ground = world.rules().layers().next().unwrap();
/// world.add_focus(Cell::new(0, 0), 16);
/// for event in world.settle()? {
///     if let Event::Ready(chunk) | Event::Changed(chunk) = event
///         && let Some(snapshot) = world.chunk(chunk)
///     {
///         assert_eq!(snapshot.layer(ground).len(), 32 * 32);
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ChunkSnapshot {
    pub(super) chunk: Chunk,
    pub(super) slot: u32,
    pub(super) revision: u64,
    pub(super) scene_revision: u64,
    pub(super) tiles: Option<Arc<ChunkTiles>>,
    /// The world's present ones.
    pub(crate) settings: Arc<Settings>,
    pub(super) validity: Validity,
}

/// Whether a chunk has the tiles of the world's present paint.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Validity {
    Current,
    /// It has those of a survey's base of this id, which may be the same.
    InDoubt(u64),
    /// It is to be solved again.
    Outdated,
}

impl ChunkSnapshot {
    /// Which chunk it is of.
    pub fn chunk(&self) -> Chunk {
        self.chunk
    }

    /// Tells two snapshots of one chunk of a world apart: if its tiles may have changed, this has risen.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The same for all that it shows in 3D. Paint can move a chunk's land and leave its tiles, which raises no event.
    pub fn scene_revision(&self) -> u64 {
        self.scene_revision
    }

    /// Its place in the world's pool, below [`Stats::pool_chunks`](crate::Stats::pool_chunks). No other resident chunk
    /// has the same, and it keeps this one until it despawns.
    pub fn slot(&self) -> u32 {
        self.slot
    }

    /// All its numbers: a plane of [`TileId`]s for each layer from the bottom up, then a plane whose numbers stand
    /// for each cell's biome and stamp. A plane has 32×32 entries, row by row.
    ///
    /// This is `None` only if a GPU has solved the chunk for a [`ViewFocus`](crate::ViewFocus) alone. Its planes are
    /// then on the device, and the methods below find nothing.
    pub fn planes(&self) -> Option<&[u16]> {
        self.tiles.as_deref().map(|tiles| &**tiles)
    }

    /// One layer's 32×32 tiles, row by row. It is empty if its rules have no such layer.
    pub fn layer(&self, layer: LayerId) -> &[TileId] {
        let planes = self.planes().filter(|_| layer.index() < self.settings.rules.layers.len());
        planes.map_or(&[], |planes| bytemuck::cast_slice(&planes[layer.index() * CHUNK_CELLS..][..CHUNK_CELLS]))
    }

    /// What stands in a cell, if that lies in this chunk.
    pub fn tile(&self, cell: Cell) -> Option<Stack<'_>> {
        let planes = self.planes().filter(|_| cell.chunk() == self.chunk)?;
        Some(Stack { settings: &self.settings, planes, index: cell.index_in_chunk(), cell, half: Half::Whole })
    }

    /// Rectangles that cover exactly its solid cells, without overlap.
    pub fn collision_rects(&self) -> Vec<Region> {
        let first = self.chunk.origin();
        let side = |from: i32| -> i64 { if from == WORLD_LIMIT { 1 } else { CHUNK_SIDE.into() } };
        let is_solid = |cell| self.tile(cell).is_some_and(|stack| stack.is_solid());
        Region::new(first.x.into(), first.y.into(), side(first.x), side(first.y))
            .map_or(Vec::new(), |area| super::collision::merge(area, is_solid))
    }
}

impl fmt::Debug for ChunkSnapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { chunk, slot, revision, .. } = self;
        formatter
            .debug_struct("ChunkSnapshot")
            .field("chunk", chunk)
            .field("slot", slot)
            .field("revision", revision)
            .finish_non_exhaustive()
    }
}
