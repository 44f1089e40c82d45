//! Converts between the cells of any grid and Bevy's positions, and decides the z of all that is sorted.

use std::ops::Range;

use bevy::math::DVec2;
use bevy::prelude::*;
use tileloom::{Cell, Chunk, Grid, Half, WORLD_LIMIT};

/// Within this many cells of the [origin](Layout::origin) along each axis, sorting is exact, and for cells of up to
/// 128 pixels an `f32` places things to an eighth of a pixel. [Move the origin](crate::TileWorld::move_origin) to go
/// further.
pub const ORIGIN_REACH: u32 = 8192;
/// The z of the ground.
pub const GROUND_Z: f32 = -1.0;
/// The z of upright tiles and of all that has [`YSort`](crate::YSort).
///
/// In a pack that is drawn `layer_by_layer`, this is the top layer's, and the others lie between 0 and its start.
pub const UPRIGHT_Z: Range<f32> = 256.0..512.0;

// An `f32` has 2²³ values from one power of two to the next. They are shared out among the rows, and each row gives
// half of its share to its tiles, from left to right, and half to the characters between it and the next row.
const ROWS: i64 = 1 << 16;
const SLOTS: i64 = 64;
const _: () = assert!(ROWS * 2 * SLOTS == 1 << (f32::MANTISSA_DIGITS - 1));
// Flat hexes have the most rows: one for a step along x, and two for a step along y.
const _: () = assert!(3 * ORIGIN_REACH as i64 <= ROWS / 2);

/// The point of a cell at which its tile stands: about where a trunk meets the ground.
const TRUNK: [f64; 2] = [0.5, 0.7];

/// Where a world's cells lie in Bevy's space. One unit is one pixel of the art, and y grows up.
///
/// In 3D, one unit is one cell, and a position is x and z, as `translation.xz()` gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(crate) grid: Grid,
    pub(crate) origin: Cell,
    pub(crate) is_3d: bool,
}

impl Layout {
    /// The cell whose box has its top left corner at Bevy's 0,0.
    pub fn origin(self) -> Cell {
        self.origin
    }

    /// Where a [point](Grid) of the grid lies.
    pub fn position(self, point: [f64; 2]) -> Vec2 {
        let from_origin = (DVec2::from(point) - self.origin_point()).into();
        if self.is_3d {
            return DVec2::from(self.grid.to_ground(from_origin)).as_vec2();
        }
        let [right, down] = self.grid.to_pixels(from_origin);
        Vec2::new(right as f32, -down as f32)
    }

    /// The [point](Grid) of the grid at a position.
    pub fn point(self, position: Vec2) -> [f64; 2] {
        let from_origin = if self.is_3d {
            self.grid.to_point(position.as_dvec2().into())
        } else {
            self.grid.to_cells([position.x, -position.y].map(f64::from))
        };
        (DVec2::from(from_origin) + self.origin_point()).into()
    }

    /// The middle of a cell.
    pub fn middle(self, cell: Cell) -> Vec2 {
        self.position(self.grid.middle(cell, Half::Whole))
    }

    /// The square, hex or triangle at a position. Beyond the world's edge, this is the nearest cell of that edge.
    pub fn locate(self, position: Vec2) -> (Cell, Half) {
        let (cell, half) = self.grid.locate(self.point(position));
        (within_world(cell), half)
    }

    /// The cell at a position.
    pub fn cell_at(self, position: Vec2) -> Cell {
        self.locate(position).0
    }

    /// The z that sorts something among the upright tiles, if its feet are at this y.
    pub fn depth(self, feet_y: f32) -> f32 {
        let rows = (f64::from(-feet_y) - self.grid.to_pixels(TRUNK)[1]) / self.row_height();
        let slot = SLOTS + ((rows - rows.floor()) * SLOTS as f64) as i64;
        depth(rows.floor() as i64, slot.min(2 * SLOTS - 1))
    }

    /// The z of those upright tiles of a cell's chunk that are in its row, some passes below the last.
    pub(crate) fn row_depth(self, cell: Cell, passes_below: u8) -> f32 {
        let row = (self.offset(cell).y / self.row_height()).round() as i64;
        // Along a row of any grid, x only rises and y only falls.
        let rightward = |cell: Cell| i64::from(cell.chunk().x) - i64::from(cell.chunk().y);
        let slot = (rightward(cell) - rightward(self.origin) + SLOTS / 2).rem_euclid(SLOTS);
        depth(row, slot) / 2_f32.powi(passes_below.into())
    }

    /// The top left corner of a cell's box or, in 3D, of the cell.
    pub(crate) fn corner(self, cell: Cell) -> Vec2 {
        if self.is_3d {
            return self.position([cell.x.into(), cell.y.into()]);
        }
        self.offset(cell).as_vec2() * Vec2::new(1.0, -1.0)
    }

    /// The translation of a chunk's entity.
    pub(crate) fn translation(self, chunk: Chunk) -> Vec3 {
        let corner = self.corner(chunk.origin());
        if self.is_3d { Vec3::new(corner.x, 0.0, corner.y) } else { corner.extend(0.0) }
    }

    /// Whether ground tiles fill their boxes, and are not cut to a diamond, a hex or a triangle.
    pub(crate) fn is_rectangular(self) -> bool {
        let [along, down] = self.steps();
        along.y == 0.0 && down.x == 0.0
    }

    fn origin_point(self) -> DVec2 {
        DVec2::new(self.origin.x.into(), self.origin.y.into())
    }

    /// The pixels right and down for a step along x, and for one along y.
    fn steps(self) -> [DVec2; 2] {
        let pixels = |point| DVec2::from(self.grid.to_pixels(point));
        [[1.0, 0.0], [0.0, 1.0]].map(|step| pixels(step) - pixels([0.0; 2]))
    }

    /// The pixels right and down from the origin to a cell.
    fn offset(self, cell: Cell) -> DVec2 {
        let [along, down] = self.steps();
        let cells = DVec2::new(cell.x.into(), cell.y.into()) - self.origin_point();
        along * cells.x + down * cells.y
    }

    fn row_height(self) -> f64 {
        let [along, down] = self.steps();
        if along.y > 0.0 { along.y } else { down.y }
    }
}

pub(crate) fn within_world(cell: Cell) -> Cell {
    Cell::from([cell.x, cell.y].map(|cells| cells.clamp(-WORLD_LIMIT, WORLD_LIMIT)))
}

fn depth(row: i64, slot: i64) -> f32 {
    let rank = (row.clamp(-ROWS / 2, ROWS / 2 - 1) + ROWS / 2) * 2 * SLOTS + slot;
    f32::from_bits(UPRIGHT_Z.start.to_bits() + rank as u32)
}
