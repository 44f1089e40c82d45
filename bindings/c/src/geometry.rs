//! Cells and regions, which are checked on their way in.

use tileloom::RegionError;

/// Cells along each side of a chunk.
pub const CHUNK_SIDE: i32 = 32;

// cbindgen needs the number itself.
const _: () = assert!(CHUNK_SIDE == tileloom::CHUNK_SIDE);

/// A cell, up to 2^30 from 0,0 on each axis. x grows right and y grows down.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

/// A rectangle of cells, from its top left one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Region {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

/// A place or a step that need not be whole.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Cell {
    pub(crate) fn checked(self) -> Result<tileloom::Cell, RegionError> {
        tileloom::Cell::checked(self.x.into(), self.y.into())
    }
}

impl Region {
    pub(crate) fn checked(self) -> Result<tileloom::Region, RegionError> {
        tileloom::Region::new(self.x.into(), self.y.into(), self.width.into(), self.height.into())
    }
}

impl From<tileloom::Cell> for Cell {
    fn from(cell: tileloom::Cell) -> Self {
        Self { x: cell.x, y: cell.y }
    }
}

impl From<tileloom::Region> for Region {
    fn from(region: tileloom::Region) -> Self {
        Self { x: region.first().x, y: region.first().y, width: region.width(), height: region.height() }
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}
