//! Plans `[rectangles]`: each chunk is cut into lots, and a lot may hold one.
//!
//! None leaves its chunk, so one block solves it whole. Tiles without inner corners could not join its parts later.

use super::geometry::chance;
use super::{Extent, LandmarkPlanner, Square};
use crate::fields::{BlockStamps, NO_STAMP, ZONE_STRIDE};
use crate::grid::{BLOCK_SIDE, CHUNK_SIDE, Cell, Chunk};
use crate::hash::fold;
use crate::rules::Rectangles;

/// The least share of its lot that one fills, on average. A lower cover leaves lots empty.
const LEAST_FILL: f64 = 0.4;
/// A lot is cut if it is wider than some number between these, times the usual side.
const WIDEST_LOT: [f64; 2] = [1.1, 3.1];
/// One of this width is never cut, so that each part has room for a rectangle.
const LEAST_CUT: f64 = 11.0;

/// Some corners of cells.
#[derive(Clone, Copy, Debug)]
struct Area {
    first: Cell,
    size: [i32; 2],
}

impl Area {
    fn corners(self, margin: i32) -> impl Iterator<Item = Cell> {
        let [across, down] = self.size.map(|side| -margin..side + margin);
        down.flat_map(move |y| across.clone().map(move |x| self.first.offset(x, y)))
    }

    /// Adds its lots, each with a key.
    fn cut(self, usual: [f64; 2], key: u32, lots: &mut Vec<(Self, u32)>) {
        let widest = WIDEST_LOT[0] + (WIDEST_LOT[1] - WIDEST_LOT[0]) * chance(fold(key, u32::MAX));
        let excess = [0, 1].map(|axis| f64::from(self.size[axis]) / (usual[axis] * widest).max(LEAST_CUT));
        let axis = usize::from(excess[1] > excess[0]);
        if excess[axis] <= 1.0 {
            return lots.push((self, key));
        }
        let at = (f64::from(self.size[axis]) * (0.33 + 0.34 * chance(fold(key, 0)))).round() as i32;
        let [mut near, mut far] = [self; 2];
        near.size[axis] = at;
        far.size[axis] -= at;
        far.first = if axis == 0 { self.first.offset(at, 0) } else { self.first.offset(0, at) };
        near.cut(usual, fold(key, 1), lots);
        far.cut(usual, fold(key, 2), lots);
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangle {
    area: Area,
    stamp: usize,
    /// For each corner, the share of half of each side that is rounded off.
    rounding: [[f64; 2]; 4],
}

impl Rectangle {
    fn holds(&self, corner: Cell) -> bool {
        let at = [corner.x - self.area.first.x, corner.y - self.area.first.y];
        // From -1 to 1 across it.
        let at = [0, 1].map(|axis| f64::from(2 * at[axis] + 1) / f64::from(self.area.size[axis]) - 1.0);
        let rounding = self.rounding[usize::from(at[0] > 0.0) + 2 * usize::from(at[1] > 0.0)];
        let [x, y] = [0, 1].map(|axis| (at[axis].abs() + rounding[axis] - 1.0).max(0.0) / rounding[axis].max(1e-9));
        x * x + y * y <= 1.0
    }
}

impl LandmarkPlanner<'_> {
    /// Lays them on the corners of a block that have no stamp yet.
    pub(super) fn lay_rectangles(&mut self, chunk: Chunk, stamps: &mut Option<BlockStamps>) {
        let Some(plan) = &self.preset.rectangles else { return };
        let (origin, stamps) = (chunk.block_origin(), stamps.get_or_insert([NO_STAMP; _]));
        for [dx, dy] in (0..9).map(|index| [index % 3 - 1, index / 3 - 1]) {
            let first = chunk.origin().offset(dx * CHUNK_SIDE, dy * CHUNK_SIDE);
            for rectangle in &*self.cache.rectangles.recall(first, || self.rectangles_from(plan, first).into()) {
                let (at, [width, height]) = (rectangle.area.first - origin, rectangle.area.size);
                let within = |first: i32, cells: i32| first.max(0)..(first + cells).min(BLOCK_SIDE as i32 + 1);
                for y in within(at.y, height) {
                    for x in within(at.x, width) {
                        let stamp = &mut stamps[y as usize * ZONE_STRIDE + x as usize];
                        if *stamp == NO_STAMP && rectangle.holds(origin.offset(x, y)) {
                            *stamp = rectangle.stamp as u8;
                        }
                    }
                }
            }
        }
    }

    /// Those of the chunk with this top left cell.
    fn rectangles_from(&mut self, plan: &Rectangles, first: Cell) -> Vec<Rectangle> {
        let mut lots = Vec::new();
        let key = Square(first.x, first.y).key(self.notes.rectangle_key);
        Area { first, size: [CHUNK_SIDE; 2] }.cut(plan.size, key, &mut lots);
        lots.into_iter().filter_map(|(lot, key)| self.rectangle_in(plan, lot, key)).collect()
    }

    fn rectangle_in(&mut self, plan: &Rectangles, lot: Area, key: u32) -> Option<Rectangle> {
        let draw = |index: usize| chance(fold(key, 3 + index as u32));
        let biome = self.notes.probe.biome(self.fields, lot.first.offset(lot.size[0] / 2, lot.size[1] / 2));
        let mut kinds = plan.kinds.iter().filter(|kind| kind.ground.is_none_or(|ground| ground.has(biome)));
        let fill = kinds.clone().map(|kind| kind.cover).sum::<f64>().max(LEAST_FILL);
        let mut left = draw(0) * fill;
        let kind = kinds.find(|kind| {
            left -= kind.cover;
            left < 0.0
        })?;

        // A corner stays free all around, so that two never touch.
        let room = lot.size.map(|side| side - 2);
        let side = |axis: usize| f64::from(lot.size[axis]) * fill.sqrt() * (0.8 + 0.4 * draw(1 + axis));
        let size = [0, 1].map(|axis| (side(axis).round() as i32).max(2).min(room[axis]));
        let [dx, dy] = [0, 1].map(|axis| 1 + (f64::from(room[axis] - size[axis] + 1) * draw(3 + axis)) as i32);
        let area = Area { first: lot.first.offset(dx, dy), size };

        let extent = Extent::between(area.first.into(), area.first.offset(size[0], size[1]).into()).grown(2.0);
        let is_crossed = self.strokes_around(area.first.into()).has_within(extent, |_| true);
        let mut fits = |corner: Cell| {
            self.is_on(None, corner.into())
                && kind.ground.is_none_or(|ground| ground.has(self.notes.probe.biome_at_corner(self.fields, corner)))
        };
        let rounding = std::array::from_fn(|corner| {
            [5, 9].map(|index| if kind.rounded[corner] { 0.4 + 0.6 * draw(index + corner) } else { 0.0 })
        });
        (!is_crossed && area.corners(1).all(&mut fits)).then_some(Rectangle { area, stamp: kind.stamp, rounding })
    }
}
