//! Narrows domains until they support each other. `shaders/solve/propagate.wgsl` is the twin.
//!
//! Shades take turns. In a shade's turn, each of its pending cells applies the links between its
//! own layers and then, unless it is dead, narrows its neighbours. Cells of one shade are never
//! neighbours, so the order within a turn cannot matter.
//!
//! A neighbour that changes becomes pending. With three layers or more, so does a living cell that changed itself.

use super::block::{ROW, STRIDE, Wave, bits, place};
use super::domain::{Domain, both, same};
use crate::grid::BLOCK_SIDE;
use crate::simd::dispatch;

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
                match simple {
                    true => dispatch(
                        #[inline(always)]
                        || self.turn::<true>(columns),
                    ),
                    false => self.turn::<false>(columns),
                }
            }
        }
    }

    /// Spares the visits that could change nothing: those of a cell whose domain supports itself
    /// on every side, and is also its neighbours'. Most cells start that way, inside a biome.
    #[inline(always)]
    pub(super) fn skip_settled(&mut self) {
        let mut known = ([0; W], false, false);
        for y in (0..BLOCK_SIDE).filter(|_| self.others.is_empty()) {
            let [above, row, below] = [place(0, y) - STRIDE, place(0, y) - 1, place(0, y) + STRIDE]
                .map(|start| &self.domains[start..][..STRIDE]);
            let mut alike = 0_u64;
            for x in 0..BLOCK_SIDE {
                let domain = &row[x + 1];
                alike |= u64::from(
                    same(domain, &row[x])
                        & same(domain, &row[x + 2])
                        & same(domain, &above[x])
                        & same(domain, &below[x]),
                ) << x;
            }
            while alike != 0 {
                // Adding the lowest bit clears the run that it starts.
                let run = alike & !(alike + (alike & alike.wrapping_neg()));
                let domain = row[run.trailing_zeros() as usize + 1];
                if !same(&domain, &known.0) {
                    let narrowed = self.fan.support(&domain).into_iter().fold(self.close(domain), both);
                    known = (
                        domain,
                        same(&domain, &narrowed) && !self.layout.is_dead(&domain),
                        self.layout.is_open(&domain),
                    );
                }
                if let (_, true, is_open) = known {
                    self.pending[y + 1] &= !(run << 1);
                    self.open[y + 1] = self.open[y + 1] & !(run << 1) | if is_open { run << 1 } else { 0 };
                }
                alike &= !run;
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
    #[inline(always)]
    fn turn<const SIMPLE: bool>(&mut self, columns: [u64; 2]) {
        let (fan, layout) = (self.fan, self.layout);
        let (mut busy_rows, mut any_dead, mut visits) = (0, 0, 0);
        for y in bits(self.busy_rows >> 1) {
            let row = y + 1;
            let cells = self.pending[row] & columns[y % 2];
            self.pending[row] &= !cells;
            let [mut beside, mut below, mut above, mut open, mut dead] = [0; 5];
            for x in bits(cells >> 1) {
                let (column, place) = (x + 1, row * STRIDE + x + 1);
                let before = self.domains[place];
                let domain = self.close(before);
                self.domains[place] = domain;
                visits += 1;
                if layout.is_dead(&domain) {
                    dead |= 1 << column;
                    continue;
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
            }
            self.open[row] = self.open[row] & !cells | open;
            self.dead[row] |= dead;
            any_dead |= dead;
            self.pending[row - 1] |= above;
            self.pending[row] |= beside;
            self.pending[row + 1] |= below;
            busy_rows |=
                (u64::from(above != 0) | u64::from(self.pending[row] != 0) << 1 | u64::from(below != 0) << 2) << y;
        }
        self.busy_rows = busy_rows;
        self.any_dead |= any_dead != 0;
        self.report.visits += visits;
    }
}
