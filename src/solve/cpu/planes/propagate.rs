//! Narrows planes until they support each other, by the turns of `cpu::propagate`.
//!
//! A turn visits all cells of its shade. To one that is not pending, a visit does nothing.

use super::plane::{Half, PAIRS, Plane, UPPER, combine, is_empty, planes_in, remove, union};
use super::state::Planes;
use crate::rules::{FAN, Support};
use crate::simd::dispatch;
use crate::solve::cpu::cells::{ROW, bits};

/// The cells at an offset from some of one shade.
#[inline(always)]
fn moved(cells: Half, shade: usize, offset: [i32; 2]) -> Half {
    let (upper, mut beside) = (UPPER[shade % 2], [0; PAIRS]);
    match offset {
        [0, 0] => cells,
        [1, 0] => combine(cells, &beside, |own, _| own << 1),
        [-1, 0] => combine(cells, &beside, |own, _| own >> 1),
        [0, 1] => {
            beside[1..].copy_from_slice(&cells[..PAIRS - 1]);
            combine(cells, &beside, |own, above| own & upper | above & !upper)
        }
        _ => {
            beside[..PAIRS - 1].copy_from_slice(&cells[1..]);
            combine(cells, &beside, |own, below| own & !upper | below & upper)
        }
    }
}

/// One shade's turn.
struct Turn<'a> {
    planes: &'a mut [Plane],
    present: u64,
    shade: usize,
    visited: Half,
}

impl Turn<'_> {
    /// Takes each support's targets from beside the visited cells that have none of its sources.
    /// It passes over those whose sources have not `changed`, and returns the classes that it has taken.
    #[inline(always)]
    fn apply(&mut self, supports: &[Support], offset: [i32; 2], changed: u64) -> u64 {
        let (other, mut taken) = (self.shade ^ usize::from(offset != [0, 0]), 0);
        for support in supports {
            let targets = support.targets & self.present;
            if support.sources & changed == 0 || targets == 0 || support.rivals & self.present == 0 {
                continue;
            }
            let sources = union(self.planes, support.sources & self.present, self.shade);
            let barred =
                moved(combine(sources, &self.visited, |sources, visited| visited & !sources), self.shade, offset);
            let mut losing = 0;
            for class in bits(targets) {
                let lost = combine(barred, &self.planes[class][other % 2], |barred, own| barred & own);
                losing |= u64::from(!is_empty(&lost)) << class;
            }
            remove(self.planes, losing, other, barred);
            taken |= losing;
        }
        taken
    }
}

impl<const W: usize> Planes<'_, W> {
    pub(super) fn propagate(&mut self) {
        dispatch(
            #[inline(always)]
            || {
                let mut shade = 0;
                while self.pending != [0, 0] {
                    if self.pending[shade] != 0 {
                        self.turn(shade);
                    }
                    shade ^= 1;
                }
            },
        );
    }

    #[inline(always)]
    fn turn(&mut self, shade: usize) {
        let (planes, rules) = (planes_in(&mut self.lines), self.rules);
        let mut changed = std::mem::take(&mut self.pending[shade]);
        for class in bits(changed & self.present) {
            let [even, odd] = &planes[class];
            self.present &= !(u64::from(is_empty(&combine(*even, odd, |even, odd| even | odd))) << class);
        }
        let mut turn = Turn { planes, present: self.present, shade, visited: [ROW; _] };
        changed |= turn.apply(&rules.inward, [0, 0], changed);
        for layer in rules.layers.iter().filter(|&layer| layer & changed != 0) {
            let living = union(turn.planes, self.present & layer, shade);
            self.dead[shade] = combine(self.dead[shade], &living, |dead, living| dead | ROW & !living);
        }
        turn.visited = combine(turn.visited, &self.dead[shade], |visited, dead| visited & !dead);
        // Each call is compiled for its own offset.
        self.pending[shade ^ 1] |= turn.apply(&rules.outward[0], FAN[0], changed)
            | turn.apply(&rules.outward[1], FAN[1], changed)
            | turn.apply(&rules.outward[2], FAN[2], changed)
            | turn.apply(&rules.outward[3], FAN[3], changed);
    }
}
