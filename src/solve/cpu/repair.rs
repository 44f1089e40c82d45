//! Gives cells their starting domains: all of them for an attempt, or those around a contradiction.
//! `shaders/solve/repair.wgsl` is the twin.

use super::block::{ROW, Rows, Wave, bits, place};
use super::domain::{self, Domain, both};
use crate::fields::ZONE_STRIDE;
use crate::grid::{BLOCK_SIDE, MARGIN};
use crate::landmarks::FREE;
use crate::rules::FAN;
use crate::solve::{MAX_REPAIR_RADIUS, SECTOR_SIDE, SECTORS_ACROSS};

const EDGE: usize = MARGIN as usize;
const LAST: usize = BLOCK_SIDE - 1;
const EDGE_COLUMNS: u64 = 1 << 1 | 1 << BLOCK_SIDE;

/// What the zones at all four corners of a cell have in a table of domains. `zones` starts at the cell's row.
#[inline(always)]
fn at_corners<const W: usize>(table: &[[Domain<W>; 4]], zones: &[u16], x: usize) -> Domain<W> {
    let at = |corner: usize| table[usize::from(zones[x + corner % 2 + corner / 2 * ZONE_STRIDE])][corner];
    both(both(at(0), at(1)), both(at(2), at(3)))
}

impl<const W: usize> Wave<'_, W> {
    /// Whether a cell lies in a margin that faces the background. A later pass solves those cells again.
    #[inline(always)]
    fn faces_background(&self, x: usize, y: usize) -> bool {
        let chunk = self.task.sources.chunk;
        let along = |at: usize, chunk: i32| chunk & 1 == 0 && !(EDGE..BLOCK_SIDE - EDGE).contains(&at);
        along(x, chunk.x) || along(y, chunk.y)
    }

    /// The classes that stamps allow in a cell. They are waived towards the background, which knows nothing of them.
    #[inline(always)]
    fn allowed(&self, x: usize, y: usize) -> Domain<W> {
        let table = &self.task.weights.allowed;
        if table.is_empty() || self.faces_background(x, y) {
            self.layout.all
        } else {
            at_corners(bytemuck::cast_slice(table), &self.zones[y * ZONE_STRIDE..], x)
        }
    }

    /// With `strict`, each cell starts from only the classes that the zones at its corners want.
    #[inline(always)]
    pub(super) fn start(&mut self, strict: bool) {
        let wanted = bytemuck::cast_slice(&self.task.weights.wanted);
        let mut cells = [0; _];
        cells[1..=BLOCK_SIDE].fill(ROW);
        for y in 0..BLOCK_SIDE {
            if !strict {
                (0..BLOCK_SIDE).for_each(|x| self.domains[place(x, y)] = self.allowed(x, y));
                continue;
            }
            let zones = &self.zones[y * ZONE_STRIDE..][..2 * ZONE_STRIDE];
            let row = &mut self.domains[place(0, y)..][..BLOCK_SIDE];
            // Most rows lie in one zone throughout.
            let apart =
                (0..=BLOCK_SIDE).fold(0, |bits, x| bits | (zones[x] ^ zones[0]) | (zones[x + ZONE_STRIDE] ^ zones[0]));
            match apart {
                0 => row.fill(at_corners(wanted, zones, 0)),
                _ => row.iter_mut().enumerate().for_each(|(x, domain)| *domain = at_corners(wanted, zones, x)),
            }
        }
        if strict {
            self.avoid_weightless(&cells);
        }
        self.strikes.fill(0);
        self.pending.fill(0);
        self.restart(&cells, &cells);
        self.skip_settled();
    }

    /// Frees the cells around each sector's dead ones, whatever the biomes want.
    pub(super) fn repair(&mut self, avoids_weightless: bool) {
        let (mut reset, mut woken): (Rows, Rows) = ([0; _], [0; _]);
        for top in (0..BLOCK_SIDE).step_by(SECTOR_SIDE) {
            let band = &self.dead[top + 1..][..SECTOR_SIDE];
            let mut columns = band.iter().fold(0, |any, row| any | row) >> 1;
            while columns != 0 {
                let left = columns.trailing_zeros() as usize / SECTOR_SIDE * SECTOR_SIDE;
                let xs = columns & 0xf << left;
                let ys = (0..SECTOR_SIDE).fold(0_u64, |ys, y| ys | u64::from(band[y] >> 1 & xs != 0) << (top + y));
                let strikes = &mut self.strikes[top / SECTOR_SIDE * SECTORS_ACROSS + left / SECTOR_SIDE];
                let radius = (*strikes % MAX_REPAIR_RADIUS + 1) as usize;
                *strikes += 1;
                mark(&mut reset, xs, ys, radius);
                // The cells just outside must narrow the freed ones again.
                mark(&mut woken, xs, ys, radius + 1);
                columns &= !xs;
                self.report.repairs += 1;
            }
        }
        for y in 0..BLOCK_SIDE {
            bits(reset[y + 1] >> 1).for_each(|x| self.domains[place(x, y)] = self.allowed(x, y));
        }
        if avoids_weightless {
            self.avoid_weightless(&reset);
        }
        self.restart(&reset, &woken);
    }

    /// Takes the classes whose weight is 0 from each of these cells that has others in every layer.
    /// They stay towards the background, which it may take them to reach.
    fn avoid_weightless(&mut self, cells: &Rows) {
        let Some(words) = &self.task.component.weighted else { return };
        let weighted: Domain<W> = std::array::from_fn(|word| words[word]);
        for y in 0..BLOCK_SIDE {
            for x in bits(cells[y + 1] >> 1) {
                let narrowed = both(self.domains[place(x, y)], weighted);
                if !self.layout.is_dead(&narrowed) && !self.faces_background(x, y) {
                    self.domains[place(x, y)] = narrowed;
                }
            }
        }
    }

    /// Leaves just the class of each fixed tile among these cells, whatever their zones want. Like stamps, fixed tiles
    /// are waived towards the background.
    fn fix(&mut self, cells: &Rows) {
        for (index, slice) in self.task.component.slices.iter().enumerate() {
            let Some(plane) = self.fixed.plane(slice.layer) else { continue };
            for y in 0..BLOCK_SIDE {
                for x in bits(cells[y + 1] >> 1) {
                    let tile = plane[y * BLOCK_SIDE + x];
                    if tile != FREE && !self.faces_background(x, y) {
                        let bit = slice.bits.start + usize::from(self.task.tile_classes[usize::from(tile)]);
                        let domain = &mut self.domains[place(x, y)];
                        *domain = std::array::from_fn(|word| domain[word] & !self.layers[index][word]);
                        domain[bit / 32] |= 1 << (bit % 32);
                    }
                }
            }
        }
    }

    /// Fits the `reset` cells to what is fixed and to the ring, and has propagation visit the `woken` ones.
    fn restart(&mut self, reset: &Rows, woken: &Rows) {
        self.fix(reset);
        for y in 0..BLOCK_SIDE {
            let edge = if y == 0 || y == LAST { ROW } else { EDGE_COLUMNS };
            bits((reset[y + 1] & edge) >> 1).for_each(|x| {
                self.domains[place(x, y)] = both(self.domains[place(x, y)], self.ring_support(x as i32, y as i32));
            });
            self.pending[y + 1] |= woken[y + 1];
            self.busy_rows |= u64::from(woken[y + 1] != 0) << (y + 1);
        }
        self.dead.fill(0);
        self.any_dead = false;
    }

    /// What the fixed cells around the block allow in a cell at its edge.
    fn ring_support(&self, x: i32, y: i32) -> Domain<W> {
        let component = self.task.component;
        let offsets = FAN.into_iter().chain(self.others.iter().map(|(offset, _)| *offset));
        let mut allowed = self.layout.all;
        for ([dx, dy], channel) in offsets.zip(&component.outward) {
            if ((x - dx) as usize).max((y - dy) as usize) <= LAST {
                continue;
            }
            let class = self.task.before(x - dx, y - dy);
            let rows: &[Domain<W>] = bytemuck::cast_slice(&channel.rows);
            let mut support: Domain<W> = std::array::from_fn(|word| channel.untouched[word]);
            for (layer, slice) in component.slices.iter().enumerate() {
                let row = rows[slice.bits.start + usize::from(class(layer))];
                support = std::array::from_fn(|word| support[word] | row[word]);
            }
            allowed = domain::both(allowed, support);
        }
        allowed
    }
}

/// Marks the box around the columns `xs` and the rows `ys`, grown by `radius`.
fn mark(cells: &mut Rows, xs: u64, ys: u64, radius: usize) {
    let span = |bits: u64| {
        ((bits.trailing_zeros() as usize).saturating_sub(radius), (bits.ilog2() as usize + radius).min(LAST))
    };
    let ((left, right), (top, bottom)) = (span(xs), span(ys));
    cells[top + 1..=bottom + 1].iter_mut().for_each(|row| *row |= (4 << right) - (2 << left));
}
