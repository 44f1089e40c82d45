//! Narrows domains until they support each other. `shaders/solve/propagate.wgsl` is the twin.
//!
//! Shades take turns. In a shade's turn, each of its pending cells applies the links between its
//! own layers and then, unless it is dead, narrows its neighbours. Cells of one shade are never
//! neighbours, so the order within a turn cannot matter.

use super::block::{ROW, STRIDE, Wave, each_bit};
use super::domain::{Domain, both, same};

const EVEN_COLUMNS: u64 = 0xaaaa_aaaa_aaaa_aaaa & ROW;
const ODD_COLUMNS: u64 = ROW & !EVEN_COLUMNS;

/// For each shade, its columns in even and in odd rows.
const TWO_SHADES: [[u64; 2]; 2] = [[EVEN_COLUMNS, ODD_COLUMNS], [ODD_COLUMNS, EVEN_COLUMNS]];
const FOUR_SHADES: [[u64; 2]; 4] = [[EVEN_COLUMNS, 0], [ODD_COLUMNS, 0], [0, EVEN_COLUMNS], [0, ODD_COLUMNS]];

impl<const W: usize> Wave<'_, W> {
    pub(super) fn propagate(&mut self) {
        let component = self.task.component;
        let shades: &[[u64; 2]] = if component.shades() == 2 { &TWO_SHADES } else { &FOUR_SHADES };
        let simple = self.others.is_empty() && component.closes_at_once();
        while self.busy_rows != 0 {
            for &columns in shades {
                if simple { self.turn::<true>(columns) } else { self.turn::<false>(columns) }
            }
        }
    }

    /// Applies the links between a cell's own layers, once.
    #[inline(always)]
    pub(super) fn close(&self, domain: Domain<W>) -> Domain<W> {
        self.inward.iter().fold(domain, |closed, table| both(closed, table.support(&domain)[0]))
    }

    /// Returns 1 if that changed the domain.
    #[inline(always)]
    fn narrow(&mut self, place: usize, support: Domain<W>) -> u64 {
        let before = self.domains[place];
        self.domains[place] = both(before, support);
        u64::from(!same(&before, &both(before, support)))
    }

    /// `SIMPLE` leaves out what only diagonal links and three or more layers need.
    fn turn<const SIMPLE: bool>(&mut self, columns: [u64; 2]) {
        let (fan, layout) = (self.fan, self.layout);
        let (mut busy_rows, mut any_dead, mut visits) = (0, 0, 0);
        each_bit(self.busy_rows >> 1, |y| {
            let row = y + 1;
            let cells = self.pending[row] & columns[y % 2];
            self.pending[row] &= !cells;
            let [mut beside, mut below, mut above, mut open, mut dead] = [0; 5];
            each_bit(cells >> 1, |x| {
                let (column, place) = (x + 1, row * STRIDE + x + 1);
                let before = self.domains[place];
                let domain = self.close(before);
                self.domains[place] = domain;
                visits += 1;
                if layout.is_dead(&domain) {
                    dead |= 1 << column;
                    return;
                }
                open |= u64::from(layout.is_open(&domain)) << column;
                let [east, west, south, north] = fan.support(&domain);
                beside |= (self.narrow(place + 1, east) << 2 | self.narrow(place - 1, west)) << x;
                below |= self.narrow(place + STRIDE, south) << column;
                above |= self.narrow(place - STRIDE, north) << column;
                if !SIMPLE {
                    beside |= u64::from(!self.task.component.closes_at_once() && !same(&before, &domain)) << column;
                    for index in 0..self.others.len() {
                        let ([dx, dy], table) = self.others[index];
                        let (column, row) =
                            (column.wrapping_add_signed(dx as isize), row.wrapping_add_signed(dy as isize));
                        let changed = self.narrow(row * STRIDE + column, table.support(&domain)[0]);
                        self.pending[row] |= changed << column;
                        busy_rows |= changed << row;
                    }
                }
            });
            self.open[row] = self.open[row] & !cells | open;
            self.dead[row] |= dead;
            any_dead |= dead;
            self.pending[row - 1] |= above;
            self.pending[row] |= beside;
            self.pending[row + 1] |= below;
            busy_rows |=
                (u64::from(above != 0) | u64::from(self.pending[row] != 0) << 1 | u64::from(below != 0) << 2) << y;
        });
        self.busy_rows = busy_rows;
        self.any_dead |= any_dead != 0;
        self.report.visits += visits;
    }
}
