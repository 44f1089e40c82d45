//! Scatters the prefabs that have a `cover` over one square.
//!
//! Each prefab draws as many random cells as its cover asks for. For each that lies on its ground, it takes the first
//! place in the square that fits and is still free. So its share holds however rare such places are, until they run out.

use std::sync::Arc;

use super::geometry::chance;
use super::prefabs::SCATTER_SIDE as SIDE;
use super::{LandmarkPlanner, Placed, Square};
use crate::fields::Patch;
use crate::grid::Cell;
use crate::hash::fold;
use crate::rules::Prefab;

/// The places that are tried for a prefab, and for one that matches the land, which is quicker to test and rarer.
const TRIES: [u32; 2] = [128, 4096];
const SAMPLED: i32 = 16;

/// A bit for each cell of a square that no more prefabs may take.
struct Taken([u128; SIDE]);

impl Taken {
    fn is_free(&self, prefab: &Prefab, at: Cell) -> bool {
        prefab.rows.iter().zip(&self.0[at.y as usize..]).all(|(&row, taken)| u128::from(row) << at.x & taken == 0)
    }

    fn take(&mut self, prefab: &Prefab, at: Cell) {
        for (y, &row) in (at.y..).zip(&prefab.rows) {
            let wide = (0..prefab.gap).fold(u128::from(row) << at.x, |row, _| row | row << 1 | row >> 1);
            for y in (y - prefab.gap).max(0)..=(y + prefab.gap).min(SIDE as i32 - 1) {
                self.0[y as usize] |= wide;
            }
        }
    }
}

impl LandmarkPlanner<'_> {
    pub(super) fn scattered(&mut self, square: Square) -> Arc<[Placed]> {
        let shared = |own: &mut Self| own.cache.scattered.recall(square, || own.scatter(square, &mut |_| ()).into());
        self.noted(|notes| &mut notes.scattered, square, shared)
    }

    /// For each prefab, how often it is drawn and how often placed, in some squares that lie apart.
    pub fn sample_scatter(&mut self) -> Vec<[u32; 2]> {
        let mut counts = vec![[0; 2]; self.rules.prefabs.len()];
        for square in (0..SAMPLED).map(|index| Square(index % 4 * 7, index / 4 * 7)) {
            for placed in self.scatter(square, &mut |prefab| counts[prefab][0] += 1) {
                counts[placed.prefab][1] += 1;
            }
        }
        counts
    }

    /// `on_draw` is told of each prefab that looks for a place.
    fn scatter(&mut self, square: Square, on_draw: &mut dyn FnMut(usize)) -> Vec<Placed> {
        let first = square.extent(SIDE as f64).low.corner();
        let (mut all, mut taken, mut land) = (Vec::new(), Taken([0; SIDE]), Patch::new(first, SIDE));
        for (index, prefab) in self.rules.prefabs.iter().enumerate() {
            let key = square.key(fold(self.notes.prefab_key, index as u32));
            let wanted = prefab.cover.unwrap_or(0.0) * (SIDE * SIDE) as f64 / prefab.area.max(1) as f64;
            // Each miss halves them, so a square that is full costs little.
            let mut tries = TRIES[usize::from(!prefab.corners.is_empty())];
            let within = |key: u32, size: [i32; 2], gap: i32| {
                let [x, y] =
                    [0, 1].map(|axis| (fold(key, axis as u32) % (SIDE as i32 - size[axis] - gap + 1) as u32) as i32);
                Cell::new(x, y)
            };
            for key in (0..(wanted + chance(key)) as u32).map(|draw| fold(key, draw)) {
                let drawn = within(key, [1; 2], 0);
                let drawn = first.offset(drawn.x, drawn.y);
                let is_on_its_ground = match prefab.ground.filter(|_| !prefab.corners.is_empty()) {
                    Some(ground) => ground.has(land.biome(&mut self.notes.probe, self.fields, drawn)),
                    None => self.suits(&prefab.bounds, prefab.ground, drawn.into()),
                };
                if !is_on_its_ground {
                    continue;
                }
                on_draw(index);
                let placed = |at: Cell| Placed { prefab: index, first: first.offset(at.x, at.y) };
                let mut places = (2..2 + tries).map(|turn| within(fold(key, turn), prefab.size, prefab.gap));
                let Some(at) = places.find(|&at| taken.is_free(prefab, at) && self.fits(placed(at), &mut land)) else {
                    tries /= 2;
                    continue;
                };
                taken.take(prefab, at);
                all.push(placed(at));
            }
        }
        all
    }

    fn fits(&mut self, placed: Placed, land: &mut Patch) -> bool {
        let prefab = &self.rules.prefabs[placed.prefab];
        let is_on_its_ground = if prefab.corners.is_empty() {
            self.is_on_its_ground(placed)
        } else {
            (prefab.corners.iter())
                .all(|&(corner, ground)| ground.has(land.biome(&mut self.notes.probe, self.fields, placed.at(corner))))
                && self.ground_points(placed).all(|at| self.suits(&prefab.bounds, None, at))
        };
        is_on_its_ground && self.is_clear(placed)
    }
}
