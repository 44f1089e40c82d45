//! Gives cells their starting domains: all of them for an attempt, or those around a contradiction.
//! `shaders/solve/repair.wgsl` is the twin.

use super::block::Wave;
use super::cells::{ROW, Rows, bits, place};
use super::domain::{Domain, both};
use super::freeing::{Freed, Reset, facing_background};
use crate::fields::ZONE_STRIDE;
use crate::grid::BLOCK_SIDE;
use crate::landmarks::FREE;
use crate::simd::{dispatch, mask};

const LAST: usize = BLOCK_SIDE - 1;
const FILL_STRIDE: usize = 8;

/// What the zones at all four corners of a cell have in a table of domains. `zones` starts at the cell's row.
#[inline(always)]
fn at_corners<const W: usize>(table: &[[Domain<W>; 4]], zones: &[u16], x: usize) -> Domain<W> {
    let at = |corner: usize| table[usize::from(zones[x + corner % 2 + corner / 2 * ZONE_STRIDE])][corner];
    both(both(at(0), at(1)), both(at(2), at(3)))
}

impl<const W: usize> Wave<'_, W> {
    /// Begins an attempt, with every cell reset.
    pub(super) fn start(&mut self, is_strict: bool) {
        self.strikes.fill(0);
        self.states.fill(0);
        for queue in &mut self.queues {
            queue.len = 0;
        }
        self.reset(&[ROW; _], Reset { is_strict, avoids_weightless: is_strict });
        let unsettled = self.settle();
        self.wake(&unsettled);
    }

    /// Frees the cells around each sector's dead ones, whatever the biomes want.
    pub(super) fn repair(&mut self, avoids_weightless: bool) {
        let Freed { reset, woken, repairs } = Freed::around(&self.dead, &mut self.strikes);
        self.report.repairs += repairs;
        self.reset(&reset, Reset { is_strict: false, avoids_weightless });
        self.wake(&woken);
    }

    fn reset(&mut self, cells: &Rows, reset: Reset) {
        dispatch(
            #[inline(always)]
            || {
                let mut row = [[0; W]; _];
                for (y, &cells) in cells.iter().enumerate().filter(|(_, cells)| **cells != 0) {
                    self.reset_row(y, cells, reset, &mut row);
                }
                self.fix(cells);
                self.fit_to_ring(cells);
            },
        );
        self.dead.fill(0);
        self.any_dead = false;
    }

    /// It works out a domain once for each run of cells that start alike. `row` is room to work in.
    #[inline(always)]
    fn reset_row(&mut self, y: usize, cells: u64, reset: Reset, row: &mut [Domain<W>; BLOCK_SIDE + FILL_STRIDE]) {
        let (weights, zones) = (self.task.weights, &self.zones[y * ZONE_STRIDE..]);
        let weighted = self.task.component.weighted.as_ref().filter(|_| reset.avoids_weightless);
        let table: &[[Domain<W>; 4]] =
            bytemuck::cast_slice(if reset.is_strict { &weights.wanted } else { &weights.allowed });
        let waived =
            if reset.is_strict && weighted.is_none() { 0 } else { facing_background(self.task.sources.chunk, y) };
        let changes = |bits: u64| bits ^ bits << 1;
        let zoned = if table.is_empty() {
            0
        } else if reset.is_strict {
            ROW
        } else {
            !waived
        };
        let breaks = self.breaks[y] & zoned | changes(waived) | changes(cells);
        for x in bits(breaks & cells) {
            let mut domain = if zoned >> x & 1 != 0 { at_corners(table, zones, x) } else { self.layout.all };
            if let Some(weighted) = weighted.filter(|_| waived >> x & 1 == 0) {
                let narrowed = both(domain, std::array::from_fn(|word| weighted[word]));
                domain = if self.layout.is_dead(&narrowed) { domain } else { narrowed };
            }
            // Whole strides cost less than an exact length. The next run writes over the rest.
            let length = 1 + (breaks >> x >> 1).trailing_zeros() as usize;
            for stride in row[x..].as_chunks_mut::<FILL_STRIDE>().0.iter_mut().take(length.div_ceil(FILL_STRIDE)) {
                *stride = [domain; _];
            }
        }
        let (domains, row) = (&mut self.domains[place(0, y)..][..BLOCK_SIDE], &row[..BLOCK_SIDE]);
        if cells == ROW {
            return domains.copy_from_slice(row);
        }
        for x in bits(cells) {
            domains[x] = row[x];
        }
    }

    /// Leaves just the class of each fixed tile among these cells, whatever their zones want.
    #[inline(always)]
    fn fix(&mut self, cells: &Rows) {
        for (index, slice) in self.task.component.slices.iter().enumerate() {
            let Some(plane) = self.fixed.plane(slice.layer) else { continue };
            for (y, row) in plane.as_chunks::<BLOCK_SIDE>().0.iter().enumerate().filter(|(y, _)| cells[*y] != 0) {
                let fixed = mask::<BLOCK_SIDE>(|x| row[x] != FREE);
                for x in bits(cells[y] & fixed & !facing_background(self.task.sources.chunk, y)) {
                    let bit = slice.bits.start + usize::from(self.task.tile_classes[usize::from(row[x])]);
                    let domain = &mut self.domains[place(x, y)];
                    *domain = std::array::from_fn(|word| domain[word] & !self.layers[index][word]);
                    domain[bit / 32] |= 1 << (bit % 32);
                }
            }
        }
    }

    /// Other cells of the edge already fit it, so they are narrowed too.
    #[inline(always)]
    fn fit_to_ring(&mut self, cells: &Rows) {
        let columns = cells.iter().fold(0, |any, row| any | row);
        let sides = [
            (columns & 1, [0, 0], place(0, 1) - place(0, 0)),
            (columns >> LAST, [LAST, 0], place(0, 1) - place(0, 0)),
            (cells[0], [0, 0], 1),
            (cells[LAST], [0, LAST], 1),
        ];
        for ((reset, [x, y], step), edge) in sides.into_iter().zip(&self.rim.0) {
            if reset == 0 {
                continue;
            }
            let domains = &mut self.domains[place(x, y)..];
            for (along, &allowed) in edge.iter().enumerate() {
                let domain = &mut domains[along * step];
                *domain = both(*domain, allowed);
            }
        }
    }
}
