//! Keeps rooms and ways as a bit for each cell, and gives the cells of a block their roles a row at a time.

use std::ops::RangeInclusive;

use super::Square;
use crate::fields::{BlockStamps, NO_STAMP, ZONE_STRIDE};
use crate::grid::{BLOCK_SIDE, Cell, MARGIN};
use crate::rules::Role;

/// The room that is left around a hollow.
pub(super) const RIM: i32 = 2;
/// A role depends on cells this far away: an edge on a spot, which depends on a hollow.
const APRON: i32 = 4;
const SHEET_SIDE: usize = BLOCK_SIDE + 1 + 2 * APRON as usize;
const FLOOR_SIDE: i32 = u128::BITS as i32;
/// Floors start where the sheets of blocks do, so that most sheets lie on just one.
const SHIFT: i32 = MARGIN + APRON;

#[derive(Clone, Copy)]
pub(super) enum Flag {
    Way,
    Room,
    HasDoors,
    HasHollow,
    MaybeSpot,
}

const FLAGS: usize = Flag::MaybeSpot as usize + 1;

/// The flags of one square of the world. The lowest bit of a row is its leftmost cell.
#[derive(Debug)]
pub(super) struct Floor {
    first: Cell,
    rows: [[u128; FLOOR_SIDE as usize]; FLAGS],
}

impl Floor {
    pub fn new(square: Square) -> Self {
        Self { first: Cell::new(square.0 * FLOOR_SIDE - SHIFT, square.1 * FLOOR_SIDE - SHIFT), rows: [[0; _]; _] }
    }

    /// Its top left and bottom right cells.
    #[inline(always)]
    pub fn corners(&self) -> [Cell; 2] {
        [self.first, self.first.offset(FLOOR_SIDE - 1, FLOOR_SIDE - 1)]
    }

    /// Whether it has any of the cells from `low` to `high`.
    #[inline(always)]
    pub fn touches(&self, low: Cell, high: Cell) -> bool {
        let [first, last] = self.corners();
        low.x <= last.x && first.x <= high.x && low.y <= last.y && first.y <= high.y
    }

    /// The bits of those cells of a row that it has. There are at most 64, from `left` on.
    #[inline(always)]
    pub fn bits(&self, left: i32, cells: u64) -> u128 {
        match left - self.first.x {
            at @ 0..FLOOR_SIDE => u128::from(cells) << at,
            at @ -63..0 => u128::from(cells >> -at),
            _ => 0,
        }
    }

    /// The same for all cells from `left` to `right`.
    #[inline(always)]
    pub fn span(&self, left: i32, right: i32) -> u128 {
        let [left, right] = [(left - self.first.x).max(0), (right - self.first.x).min(FLOOR_SIDE - 1)];
        if left <= right { u128::MAX >> (FLOOR_SIDE - 1 - right + left) << left } else { 0 }
    }

    #[inline(always)]
    pub fn mark(&mut self, flag: Flag, rows: RangeInclusive<i32>, bits: u128) {
        for row in (rows.start() - self.first.y).max(0)..(rows.end() + 1 - self.first.y).min(FLOOR_SIDE) {
            self.rows[flag as usize][row as usize] |= bits;
        }
    }
}

type Rows = [u64; SHEET_SIDE];

/// The cells whose eight neighbours are set too.
#[inline(always)]
fn shrunk(rows: &Rows) -> Rows {
    let mut shrunk = [0; _];
    for y in 1..SHEET_SIDE - 1 {
        let column = rows[y - 1] & rows[y] & rows[y + 1];
        shrunk[y] = column & column << 1 & column >> 1;
    }
    shrunk
}

/// For each byte, a word whose bytes are its bits.
static BYTES_OF_BITS: [u64; 256] = {
    let (mut words, mut bits) = ([0; 256], 1);
    while bits < 256 {
        words[bits] = words[bits >> 1] << 8 | bits as u64 & 1;
        bits += 1;
    }
    words
};

/// The flags of a block and its apron.
pub(super) struct Sheet {
    first: Cell,
    rows: [Rows; FLAGS],
}

impl Sheet {
    /// An empty one for the block whose top left cell is `origin`.
    pub fn new(origin: Cell) -> Self {
        Self { first: origin.offset(-APRON, -APRON), rows: [[0; _]; _] }
    }

    /// The squares of the floors that it lies on.
    pub fn floors(&self) -> impl Iterator<Item = Square> + use<> {
        let [across, down] = [self.first.x + SHIFT, self.first.y + SHIFT]
            .map(|first| first.div_euclid(FLOOR_SIDE)..(first + SHEET_SIDE as i32 - 1).div_euclid(FLOOR_SIDE) + 1);
        down.flat_map(move |y| across.clone().map(move |x| Square(x, y)))
    }

    /// Takes its part of one of those.
    pub fn copy(&mut self, floor: &Floor) {
        let Cell { x, y } = self.first - floor.first;
        for (own, rows) in self.rows.iter_mut().zip(&floor.rows) {
            let pairs = own[(-y).max(0) as usize..].iter_mut().zip(&rows[y.max(0) as usize..]);
            for (own, &row) in pairs {
                *own |= if x < 0 { (row as u64) << -x } else { (row >> x) as u64 };
            }
        }
    }

    /// Whether a cell of it belongs to a room or a way.
    pub fn is_open(&self, cell: Cell) -> bool {
        let Cell { x, y } = cell - self.first;
        (self.rows[Flag::Way as usize][y as usize] | self.rows[Flag::Room as usize][y as usize]) >> x & 1 != 0
    }

    /// `stamps` has one for each [`Role`].
    pub fn stamps(&self, stamps: [u8; 8]) -> BlockStamps {
        crate::simd::dispatch(
            #[inline(always)]
            || {
                let (roles, mut all) = (self.roles(), [NO_STAMP; _]);
                for (role, stamp) in (0..).zip(stamps) {
                    for (own, &own_role) in all.iter_mut().zip(&roles) {
                        *own = if own_role == role { stamp } else { *own };
                    }
                }
                all
            },
        )
    }

    /// The number of each cell's role, laid out as stamps are. The padding has no role's number.
    #[inline(always)]
    fn roles(&self) -> BlockStamps {
        let [ways, rooms, doors, may_be_hollow, may_be_spot] = &self.rows;
        let (mut hollows, mut solid) = (*rooms, *rooms);
        for _ in 0..RIM {
            hollows = shrunk(&hollows);
        }
        for y in 0..SHEET_SIDE {
            hollows[y] &= may_be_hollow[y];
            solid[y] &= !hollows[y];
        }
        let roomy = shrunk(&solid);
        let mut all = [u8::MAX; _];
        for (row, y) in all.as_chunks_mut::<ZONE_STRIDE>().0[..=BLOCK_SIDE].iter_mut().zip(APRON as usize..) {
            let [above, open, below] = [ways[y - 1] | rooms[y - 1], ways[y] | rooms[y], ways[y + 1] | rooms[y + 1]];
            let [left, right] = [open << 1, open >> 1];
            let way = ways[y] & !rooms[y];
            let spot = may_be_spot[y] & roomy[y] & !ways[y];
            // Spots and hollows have room all around, so what is open beside an edge is surely walkable.
            let beside_open = left | right | above | below;
            let door_x = way & left & right & !(above | below) & (doors[y] << 1 | doors[y] >> 1);
            let door_y = way & above & below & !(left | right) & (doors[y - 1] | doors[y + 1]);
            let mut planes = [0; 3];
            for (role, cells) in [
                (Role::Way, way & !door_x & !door_y),
                (Role::DoorX, door_x),
                (Role::DoorY, door_y),
                (Role::Room, solid[y] & !spot),
                (Role::Spot, spot),
                (Role::Hollow, hollows[y]),
                (Role::Edge, !open & beside_open),
                (Role::Rest, !open & !beside_open),
            ] {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    *plane |= if role as usize >> bit & 1 != 0 { cells >> APRON } else { 0 };
                }
            }
            for (word, cells) in row[..=BLOCK_SIDE].chunks_mut(8).enumerate() {
                let bytes = |bit: usize| BYTES_OF_BITS[(planes[bit] >> (8 * word)) as usize % 256] << bit;
                cells.copy_from_slice(&(bytes(0) | bytes(1) | bytes(2)).to_le_bytes()[..cells.len()]);
            }
        }
        all
    }
}
