//! Cells and chunks, with their arithmetic and conversions.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::{CHUNK_SIDE, MARGIN, RegionError, WORLD_LIMIT};

/// A place in the world, with all its layers. x grows right and y grows down.
///
/// It also serves as a step between two places. Its arithmetic saturates, so it never panics or wraps round. It converts
/// to and from `[i32; 2]`, `(i32, i32)` and, with the feature `glam`, `glam::IVec2`.
///
/// ```
/// use tileloom::Cell;
///
/// let east = Cell::new(1, 0);
/// assert_eq!(Cell::new(3, -7) + east * 2, Cell::from([5, -7]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    /// Grows to the right.
    pub x: i32,
    /// Grows downward.
    pub y: i32,
}

impl Cell {
    /// The cell at (`x`, `y`).
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell at (`x`, `y`), if that lies within [`WORLD_LIMIT`](crate::WORLD_LIMIT).
    pub fn checked(x: i64, y: i64) -> Result<Self, RegionError> {
        let inside = |v: i64| v.unsigned_abs() <= WORLD_LIMIT as u64;
        if inside(x) && inside(y) { Ok(Self::new(x as i32, y as i32)) } else { Err(RegionError::OutsideWorld { x, y }) }
    }

    pub(crate) fn within_limit(self) -> Result<Self, RegionError> {
        Self::checked(self.x.into(), self.y.into())
    }

    pub(crate) fn step_from(self, other: Self) -> [f64; 2] {
        [f64::from(self.x) - f64::from(other.x), f64::from(self.y) - f64::from(other.y)]
    }

    /// The steps to another cell, where a diagonal one counts once.
    pub(crate) fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The chunk that holds this cell.
    pub const fn chunk(self) -> Chunk {
        Chunk::new(self.x.div_euclid(CHUNK_SIDE), self.y.div_euclid(CHUNK_SIDE))
    }

    /// Row-major position within its chunk.
    pub(crate) const fn index_in_chunk(self) -> usize {
        (self.y.rem_euclid(CHUNK_SIDE) * CHUNK_SIDE + self.x.rem_euclid(CHUNK_SIDE)) as usize
    }

    pub(crate) const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, step: Self) -> Self {
        Self::new(self.x.saturating_add(step.x), self.y.saturating_add(step.y))
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, step: Self) -> Self {
        Self::new(self.x.saturating_sub(step.x), self.y.saturating_sub(step.y))
    }
}

impl Mul<i32> for Cell {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self::new(self.x.saturating_mul(times), self.y.saturating_mul(times))
    }
}

impl Neg for Cell {
    type Output = Self;

    fn neg(self) -> Self {
        Self::default() - self
    }
}

impl AddAssign for Cell {
    fn add_assign(&mut self, step: Self) {
        *self = *self + step;
    }
}

impl SubAssign for Cell {
    fn sub_assign(&mut self, step: Self) {
        *self = *self - step;
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl From<(i32, i32)> for Cell {
    fn from((x, y): (i32, i32)) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for (i32, i32) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

#[cfg(feature = "glam")]
impl From<glam::IVec2> for Cell {
    fn from(vector: glam::IVec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}

#[cfg(feature = "glam")]
impl From<Cell> for glam::IVec2 {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x, cell.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A square of 32×32 cells: the unit in which a world spawns and despawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Chunk {
    /// Counts chunks to the right.
    pub x: i32,
    /// Counts chunks downward.
    pub y: i32,
}

impl Chunk {
    /// The chunk at (`x`, `y`), counted in chunks.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Its top left cell.
    pub const fn origin(self) -> Cell {
        Cell::new(self.x.saturating_mul(CHUNK_SIDE), self.y.saturating_mul(CHUNK_SIDE))
    }

    /// The top left cell of its block.
    pub(crate) const fn block_origin(self) -> Cell {
        self.origin().offset(-MARGIN, -MARGIN)
    }

    /// When its block is solved. Blocks of one pass never touch.
    pub(crate) const fn pass(self) -> usize {
        ((self.x & 1) + 2 * (self.y & 1)) as usize
    }

    /// This chunk and the eight around it, row by row.
    pub(crate) fn neighbourhood(self) -> [Chunk; 9] {
        std::array::from_fn(|i| Self::new(self.x + i as i32 % 3 - 1, self.y + i as i32 / 3 - 1))
    }
}

/// The steps that are `radius` long on one axis, and no longer on the other, row by row.
pub(crate) fn ring(radius: i32) -> impl Iterator<Item = [i32; 2]> {
    (-radius..=radius).flat_map(move |dy| {
        let gap = if dy.abs() == radius { 1 } else { 2 * radius as usize };
        (-radius..=radius).step_by(gap).map(move |dx| [dx, dy])
    })
}
