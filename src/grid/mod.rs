//! Coordinates: cells, chunks, blocks and regions. x grows right and y grows down.

mod cell;
mod ground;
#[cfg_attr(not(feature = "export"), expect(dead_code, reason = "most of it serves pictures"))]
mod pixels;
mod topology;

use std::ops::Range;

pub(crate) use cell::ring;
pub use cell::{Cell, Chunk};
pub(crate) use topology::{Form, Side};
pub use topology::{Grid, Half};

/// The side of a chunk, in cells.
pub const CHUNK_SIDE: i32 = 32;
/// How far the world reaches from the origin along each axis, in cells.
pub const WORLD_LIMIT: i32 = 1 << 30;

pub(crate) const CHUNK_CELLS: usize = (CHUNK_SIDE * CHUNK_SIDE) as usize;
/// How far a block reaches past its chunk on each side, in cells.
pub(crate) const MARGIN: i32 = 4;
pub(crate) const BLOCK_SIDE: usize = (CHUNK_SIDE + 2 * MARGIN) as usize;
pub(crate) const BLOCK_CELLS: usize = BLOCK_SIDE * BLOCK_SIDE;
pub(crate) const PASSES: usize = 4;

/// Why some coordinates name no part of the world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum RegionError {
    /// A cell lies past [`WORLD_LIMIT`].
    #[error("cell {x},{y} is outside the world, whose limit is ±{WORLD_LIMIT} cells on each axis")]
    #[non_exhaustive]
    OutsideWorld {
        /// The cell's x.
        x: i64,
        /// The cell's y.
        y: i64,
    },
    /// A region has no cells.
    #[error("a region needs a width and a height of at least 1, not {width}×{height}")]
    #[non_exhaustive]
    Empty {
        /// The width given.
        width: i64,
        /// The height given.
        height: i64,
    },
}

/// A rectangle of at least one cell, all within [`WORLD_LIMIT`].
///
/// ```
/// use tileloom::{Cell, Region};
///
/// let region = Region::new(-8, -8, 16, 16)?; // x, y, width, height
/// assert_eq!(region, (Cell::new(-8, -8)..Cell::new(8, 8)).try_into()?);
/// assert_eq!(region.last(), Cell::new(7, 7));
/// # Ok::<(), tileloom::RegionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    first: Cell,
    last: Cell,
}

impl Region {
    /// The `width`×`height` cells whose top left one is (`x`, `y`).
    pub fn new(x: i64, y: i64, width: i64, height: i64) -> Result<Self, RegionError> {
        if width < 1 || height < 1 {
            return Err(RegionError::Empty { width, height });
        }
        let first = Cell::checked(x, y)?;
        let last = Cell::checked(x.saturating_add(width - 1), y.saturating_add(height - 1))?;
        Ok(Self { first, last })
    }

    /// The cells within `reach` (along x, along y) of `centre`, cut off at the world's edge.
    pub fn around(centre: Cell, reach: [u32; 2]) -> Self {
        Self { first: centre, last: centre }.grown(reach)
    }

    pub(crate) fn grown(self, reach: [u32; 2]) -> Self {
        let limit = i64::from(WORLD_LIMIT);
        let step = |v: i32, by: i64| (i64::from(v) + by).clamp(-limit, limit) as i32;
        let [dx, dy] = reach.map(i64::from);
        Self {
            first: Cell::new(step(self.first.x, -dx), step(self.first.y, -dy)),
            last: Cell::new(step(self.last.x, dx), step(self.last.y, dy)),
        }
    }

    /// The top left cell.
    pub fn first(self) -> Cell {
        self.first
    }

    /// The bottom right cell.
    pub fn last(self) -> Cell {
        self.last
    }

    /// Cells in a row.
    pub fn width(self) -> u32 {
        self.last.x.abs_diff(self.first.x) + 1
    }

    /// Cells in a column.
    pub fn height(self) -> u32 {
        self.last.y.abs_diff(self.first.y) + 1
    }

    /// Whether `cell` lies in the region.
    pub fn contains(self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x) && (self.first.y..=self.last.y).contains(&cell.y)
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.first.y..=self.last.y).flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Cell::new(x, y)))
    }

    /// The chunks that it touches.
    pub(crate) fn chunks(self) -> ChunkRect {
        ChunkRect { first: self.first.chunk(), last: self.last.chunk() }
    }
}

impl TryFrom<Range<Cell>> for Region {
    type Error = RegionError;

    fn try_from(Range { start, end }: Range<Cell>) -> Result<Self, RegionError> {
        let (x, y) = (i64::from(start.x), i64::from(start.y));
        Self::new(x, y, i64::from(end.x) - x, i64::from(end.y) - y)
    }
}

/// A rectangle of chunks, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ChunkRect {
    pub first: Chunk,
    pub last: Chunk,
}

impl ChunkRect {
    pub fn contains(self, chunk: Chunk) -> bool {
        (self.first.x..=self.last.x).contains(&chunk.x) && (self.first.y..=self.last.y).contains(&chunk.y)
    }

    pub fn size(self) -> [u32; 2] {
        [self.last.x.abs_diff(self.first.x) + 1, self.last.y.abs_diff(self.first.y) + 1]
    }

    /// Row by row.
    pub fn iter(self) -> impl Iterator<Item = Chunk> {
        (self.first.y..=self.last.y).flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Chunk::new(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_cells_belong_to_the_chunk_on_their_left() {
        assert_eq!(Cell::new(-1, -32).chunk(), Chunk::new(-1, -1));
        assert_eq!(Cell::new(-33, 31).chunk(), Chunk::new(-2, 0));
        assert_eq!(Cell::new(-1, -32).index_in_chunk(), 31);
    }

    #[test]
    fn neighbours_never_share_a_pass() {
        for chunk in Chunk::new(0, 0).neighbourhood() {
            let same = chunk.neighbourhood().into_iter().filter(|other| other.pass() == chunk.pass());
            assert_eq!(same.collect::<Vec<_>>(), [chunk]);
        }
    }

    #[test]
    fn regions_end_at_the_limit() {
        let limit = i64::from(WORLD_LIMIT);
        assert_eq!(Region::new(-limit, 0, 2 * limit + 1, 1).map(Region::width), Ok((1 << 31) + 1));
        assert_eq!(Region::new(limit, 0, 2, 1), Err(RegionError::OutsideWorld { x: limit + 1, y: 0 }));
        assert!(Region::new(i64::MIN, 5, i64::MAX, i64::MAX).is_err());
        assert_eq!(Region::new(0, 0, 0, 3), Err(RegionError::Empty { width: 0, height: 3 }));
    }
}
