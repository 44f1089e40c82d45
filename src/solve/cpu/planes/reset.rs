//! Gives cells of the planes their starting classes, as `cpu::repair` does for domains.

use super::plane::{EMPTY, PAIRS, Plane, UPPER, combine, of_rows, planes_in, remove, union};
use super::state::{Planes, classes_of};
use crate::grid::BLOCK_SIDE;
use crate::landmarks::FREE;
use crate::simd::{dispatch, mask};
use crate::solve::cpu::cells::{ROW, Rows, bits};
use crate::solve::cpu::freeing::{Reset, facing_background};

const LAST: usize = BLOCK_SIDE - 1;

impl<const W: usize> Planes<'_, W> {
    pub(super) fn reset(&mut self, cells: &Rows, reset: Reset) {
        dispatch(
            #[inline(always)]
            || {
                let bound = std::array::from_fn(|y| cells[y] & !facing_background(self.task.sources.chunk, y));
                self.fit_to_zones(cells, if reset.is_strict { cells } else { &bound }, reset.is_strict);
                if let Some(weighted) = self.task.component.weighted.as_ref().filter(|_| reset.avoids_weightless) {
                    self.keep_only(classes_of(weighted), &of_rows(|y| bound[y]));
                }
                self.fix(&bound);
                self.fit_to_ring();
            },
        );
        (self.pending, self.undecided, self.dead) = ([u64::MAX; _], self.rules.layers.iter().sum(), EMPTY);
    }

    /// Gives `cells` all classes, but the `zoned` among them only what their corners want or allow.
    #[inline(always)]
    fn fit_to_zones(&mut self, cells: &Rows, zoned: &Rows, is_strict: bool) {
        let (planes, weights) = (planes_in(&mut self.lines), self.task.weights);
        let table = if is_strict { &weights.wanted } else { &weights.allowed };
        let at = |zone: u16, corner: usize| classes_of(&table[(4 * usize::from(zone) + corner) * W..][..W]);
        let mut possible = u64::MAX >> (64 - planes.len());
        for corner in (0..4).filter(|_| is_strict) {
            possible &= self.zones.iter().fold(0, |any, &(zone, _)| any | at(zone, corner));
        }
        self.present |= possible;
        let cells = of_rows(|y| cells[y]);
        for class in bits(possible) {
            for (half, cells) in planes[class].iter_mut().zip(&cells) {
                *half = combine(*half, cells, |own, freed| own | freed);
            }
        }
        for (zone, corners) in self.zones.iter().filter(|_| !table.is_empty()) {
            for corner in 0..4 {
                let (barred, corners) = (possible & !at(*zone, corner), &corners[corner / 2..][..BLOCK_SIDE]);
                if barred != 0 {
                    let [even, odd] = of_rows(|y| zoned[y] & corners[y] >> (corner % 2));
                    remove(planes, barred, 0, even);
                    remove(planes, barred, 1, odd);
                }
            }
        }
    }

    /// Leaves just some classes in each of these cells that has one of them in every layer.
    #[inline(always)]
    fn keep_only(&mut self, classes: u64, cells: &Plane) {
        let planes = planes_in(&mut self.lines);
        for (shade, &(mut cells)) in cells.iter().enumerate() {
            for layer in &self.rules.layers {
                cells =
                    combine(cells, &union(planes, self.present & layer & classes, shade), |own, living| own & living);
            }
            remove(planes, self.present & !classes, shade, cells);
        }
    }

    #[inline(always)]
    fn fix(&mut self, cells: &Rows) {
        let planes = planes_in(&mut self.lines);
        for (slice, layer) in self.task.component.slices.iter().zip(&self.rules.layers) {
            let Some(tiles) = self.fixed.plane(slice.layer) else { continue };
            let (tiles, mut fixed) = (tiles.as_chunks::<BLOCK_SIDE>().0, *cells);
            for y in 0..BLOCK_SIDE {
                fixed[y] &= mask::<BLOCK_SIDE>(|x| tiles[y][x] != FREE);
            }
            for (shade, half) in of_rows(|y| fixed[y]).into_iter().enumerate() {
                remove(planes, self.present & layer, shade, half);
            }
            for y in 0..BLOCK_SIDE {
                for x in bits(fixed[y]) {
                    let class = slice.bits.start + usize::from(self.task.tile_classes[usize::from(tiles[y][x])]);
                    planes[class][(x ^ y) & 1][y / 2] |= 1 << x;
                    self.present |= 1 << class;
                }
            }
        }
    }

    #[inline(always)]
    fn fit_to_ring(&mut self) {
        let planes = planes_in(&mut self.lines);
        let mut edges = [[0; BLOCK_SIDE]; 4];
        for (classes, allowed) in edges.as_flattened_mut().iter_mut().zip(self.rim.0.as_flattened()) {
            *classes = classes_of(allowed);
        }
        let [left, right, top, bottom] = &edges;
        // For each shade, what its cells of the left and the right edge may have.
        let mut sides = [EMPTY; 2];
        for pair in 0..PAIRS {
            sides[0][0][pair] = left[2 * pair];
            sides[0][1][pair] = right[2 * pair + 1];
            sides[1][0][pair] = left[2 * pair + 1];
            sides[1][1][pair] = right[2 * pair];
        }
        for class in bits(self.present) {
            let top = mask::<BLOCK_SIDE>(|x| top[x] >> class & 1 == 0);
            let bottom = mask::<BLOCK_SIDE>(|x| bottom[x] >> class & 1 == 0);
            for (shade, [left, right]) in sides.iter().enumerate() {
                let half = &mut planes[class][shade];
                let kept =
                    combine(*left, right, |left, right| left >> class & 1 | right >> class << LAST | ROW >> 2 << 1);
                *half = combine(*half, &kept, |own, kept| own & kept);
                half[0] &= !(top & UPPER[shade]);
                half[PAIRS - 1] &= !(bottom & !UPPER[shade]);
            }
        }
    }
}
