//! Lays out a region's cells in a picture or a Tiled map.
//!
//! The axes of a hex or triangle grid slant, so its rows are staggered into a rectangle, as Tiled
//! has them. The first cell is the region's, and every second row starts one cell further back.

use crate::grid::{Cell, Form, Grid, Region};

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub region: Region,
    pub shape: Grid,
}

impl Layout {
    /// How far back a cell's row starts, along x and y.
    fn stagger(&self, cell: [i64; 2]) -> [i64; 2] {
        let (first, mut back) = ([self.region.first().x, self.region.first().y].map(i64::from), [0; 2]);
        self.shape.slant().into_iter().for_each(|[along, down]| back[along] = (cell[down] >> 1) - (first[down] >> 1));
        back
    }

    /// The x and y of the cell in a column and a row.
    #[cfg(feature = "export")]
    pub fn cell(&self, column: i64, row: i64) -> [i64; 2] {
        let plain = [i64::from(self.region.first().x) + column, i64::from(self.region.first().y) + row];
        [0, 1].map(|axis| plain[axis] - self.stagger(plain)[axis])
    }

    /// The column and the row of a cell.
    fn place(&self, cell: Cell) -> [i64; 2] {
        let (own, first) =
            ([cell.x, cell.y].map(i64::from), [self.region.first().x, self.region.first().y].map(i64::from));
        [0, 1].map(|axis| own[axis] + self.stagger(own)[axis] - first[axis])
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let [column, row] = self.place(cell);
        (0..self.region.width().into()).contains(&column) && (0..self.region.height().into()).contains(&row)
    }

    /// The least region that holds some rows, of which there is at least one.
    #[cfg(feature = "export")]
    pub fn around(&self, rows: std::ops::Range<u32>) -> Result<Region, crate::RegionError> {
        let corners = [0, self.region.width() - 1]
            .map(|column| [rows.start, rows.end - 1].map(|row| self.cell(column.into(), row.into())));
        let along = |axis: usize| corners.as_flattened().iter().map(move |corner| corner[axis]);
        let ([x, y], [right, bottom]) =
            ([0, 1].map(|axis| along(axis).min().unwrap_or(0)), [0, 1].map(|axis| along(axis).max().unwrap_or(0)));
        Region::new(x, y, right - x + 1, bottom - y + 1)
    }

    /// The pixels from one column to the next, and from one row to the next. An isometric picture has neither.
    pub fn pitch(&self) -> [i64; 2] {
        [0, 1].map(|axis| self.shape.steps()[axis][axis] as i64)
    }

    /// The picture's width and height.
    pub fn size(&self) -> [u64; 2] {
        let (counts, pixels) =
            ([self.region.width(), self.region.height()].map(u64::from), self.shape.pixels.map(u64::from));
        if self.shape.is_isometric() {
            return pixels.map(|side| ((counts[0] + counts[1]) * side).div_ceil(2));
        }
        let mut size = [0, 1].map(|axis| (counts[axis] - 1) * self.pitch()[axis] as u64 + pixels[axis]);
        if let Some([along, down]) = self.shape.slant() {
            size[along] +=
                pixels[along] / 2 * if self.shape.form == Form::Triangle { 2 } else { u64::from(counts[down] > 1) };
        }
        size
    }

    /// Puts cells that are listed row by row in the order in which they are drawn: from the top of the picture down.
    pub fn sort(&self, cells: &mut [Cell]) {
        if self.shape.steps()[0][1] != 0.0 {
            cells.sort_by_cached_key(|&cell| (self.corner(cell)[1], cell.x));
        }
    }

    /// The top left of a cell's box.
    pub fn corner(&self, cell: Cell) -> [i64; 2] {
        let ([column, row], [width, height]) = (self.place(cell), self.shape.pixels.map(i64::from));
        if self.shape.is_isometric() {
            return [(column - row + i64::from(self.region.height()) - 1) * width / 2, (column + row) * height / 2];
        }
        let mut corner = [column * self.pitch()[0], row * self.pitch()[1]];
        self.shape.slant().into_iter().for_each(|[along, down]| {
            corner[along] += i64::from([cell.x, cell.y][down] & 1) * [width, height][along] / 2
        });
        corner
    }
}
