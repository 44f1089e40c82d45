//! Where the cells of a block are stored, and sets of them.

use crate::grid::BLOCK_SIDE;

/// Cells are stored inside a border of empty ones, which nothing can narrow.
pub(super) const STRIDE: usize = BLOCK_SIDE + 2;
/// Above any cell's place. A remainder by it tells the compiler so, and then indexing needs no checks.
pub(super) const PLACES: usize = 2048;
/// Room for the neighbours of any such place.
pub(super) const STORED: usize = PLACES + 2 * STRIDE + 12;
/// The bits of a row that are cells. Bit `x` is column `x`.
pub(super) const ROW: u64 = (1 << BLOCK_SIDE) - 1;

/// A bit for each cell.
pub(super) type Rows = [u64; BLOCK_SIDE];

/// Where a cell is stored.
#[inline(always)]
pub(super) fn place(x: usize, y: usize) -> usize {
    (y + 1) * STRIDE + x + 1
}

/// The column and row of the cell that is stored there.
#[inline(always)]
pub(super) fn cell_at(place: usize) -> (usize, usize) {
    (place % STRIDE - 1, place / STRIDE - 1)
}

/// The place in every sector that a lattice round collapses. Successive places lie far apart,
/// and the first four fix every corner of a terrain.
pub(super) fn lattice_place(attempt_key: u32, collapses: u32) -> (usize, usize) {
    let (coarse, fine) = (collapses & 3, collapses >> 2 & 3);
    let x = ((coarse ^ coarse >> 1) & 1) * 2 + ((fine ^ fine >> 1) & 1);
    let y = (coarse & 1) * 2 + (fine & 1);
    (((x + (attempt_key & 3)) & 3) as usize, ((y + (attempt_key >> 2 & 3)) & 3) as usize)
}

/// The position of each set bit, in rising order.
#[inline(always)]
pub(super) fn bits(mut rest: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (rest != 0).then_some(rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        bit
    })
}

/// Places, or other small numbers. Adding one only if some test holds takes no branch, which would often be mispredicted.
pub(super) struct List {
    entries: [u16; PLACES],
    pub len: usize,
}

impl List {
    pub fn new() -> Self {
        Self { entries: [0; _], len: 0 }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> usize {
        usize::from(self.entries[index % PLACES]) % PLACES
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, entry: usize) {
        self.entries[index % PLACES] = entry as u16;
    }

    #[inline(always)]
    pub fn push_if(&mut self, entry: usize, is_wanted: bool) {
        self.set(self.len, entry);
        self.len += usize::from(is_wanted);
    }

    /// Becomes the places of some cells, row by row.
    #[inline(always)]
    pub fn list(&mut self, cells: &Rows) {
        let mut len = 0;
        for (y, &row) in cells.iter().enumerate() {
            let (mut rest, end) = (row, len + row.count_ones() as usize);
            // Most rows take one turn of this loop. What it writes past the end does no harm.
            while len < end {
                for ahead in 0..8 {
                    self.set(len + ahead, place(rest.trailing_zeros() as usize, y));
                    rest &= rest.wrapping_sub(1);
                }
                len += 8;
            }
            len = end;
        }
        self.len = len;
    }
}
