//! Finds the prefabs in an area, and tells whether one may lie in a place.

use super::{Extent, Kind, LandmarkPlanner, Point, Square};
use crate::fields::{MENDING_CELLS, NODE_STEP};
use crate::grid::Cell;
use crate::hash::{fold, fold_xy};

/// Prefabs are scattered in squares of this many cells, each on its own.
pub(super) const SCATTER_SIDE: usize = 128;

/// A prefab in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placed {
    pub prefab: usize,
    /// Its top left cell.
    pub first: Cell,
}

impl Placed {
    /// Where one of its own cells lies.
    pub fn at(self, cell: Cell) -> Cell {
        self.first.offset(cell.x, cell.y)
    }
}

impl LandmarkPlanner<'_> {
    pub fn extent_of(&self, placed: Placed) -> Extent {
        let [width, height] = self.rules.prefabs[placed.prefab].size;
        Extent::between(placed.first.into(), placed.first.offset(width, height).into())
    }

    pub(super) fn middle_of(&self, placed: Placed) -> Point {
        let Extent { low, high } = self.extent_of(placed);
        low.towards(high, 0.5)
    }

    pub(super) fn centred(&self, prefab: usize, at: Point) -> Placed {
        let [width, height] = self.rules.prefabs[prefab].size;
        Placed { prefab, first: at.corner().offset(-width / 2, -height / 2) }
    }

    /// The nodes of the fields under a prefab, and the nearest ones around it.
    pub(super) fn ground_points(&self, placed: Placed) -> impl Iterator<Item = Point> + use<> {
        let ([width, height], step) = (self.rules.prefabs[placed.prefab].size, NODE_STEP as i32);
        let along = move |first: i32, cells: i32| ((first + 1) & -step..first + cells + step - 1).step_by(NODE_STEP);
        along(placed.first.y, height)
            .flat_map(move |y| along(placed.first.x, width).map(move |x| Cell::new(x, y).into()))
    }

    /// Every prefab that touches an area.
    pub fn prefabs(&mut self, area: Extent) -> Vec<Placed> {
        let mut all = Vec::new();
        if self.preset.is_plain || self.rules.prefabs.is_empty() {
            return all;
        }
        for square in Square::touching(area, self.rules.landmarks.site_spacing) {
            all.extend(self.site(square).and_then(|site| site.prefab));
        }
        all.retain(|&placed| self.extent_of(placed).touches(area));
        for square in Square::touching(area, SCATTER_SIDE as f64)
            .filter(|_| self.rules.prefabs.iter().any(|own| own.cover.is_some()))
        {
            all.extend(self.scattered(square).iter().filter(|&&placed| self.extent_of(placed).touches(area)));
        }
        all
    }

    /// The panels of the quilt that touch the cells from `first` to `last`.
    pub(super) fn panels(&self, first: Cell, last: Cell) -> Vec<Placed> {
        let Some(quilt) = self.rules.quilt.as_ref().filter(|_| !self.preset.is_plain) else { return Vec::new() };
        let [shift_key, color_key, panel_key] = [0, 1, 2].map(|stream| fold(self.notes.quilt_key, stream));
        let [dx, dy] = [0, 1].map(|axis| (fold(shift_key, axis as u32) % quilt.size[axis] as u32) as i32);
        let [width, height] = quilt.size;
        let along = |first: i32, last: i32, side: i32| first.div_euclid(side)..=last.div_euclid(side);
        let mut all = Vec::new();
        for y in along(first.y - dy, last.y - dy, height) {
            for x in along(first.x - dx, last.x - dx, width) {
                let color = |corner: i32| fold_xy(color_key, x + corner % 2, y + corner / 2) as usize % quilt.colors;
                let panels = quilt.panels([0, 1, 2, 3].map(color));
                let prefab = panels[fold_xy(panel_key, x, y) as usize % panels.len()];
                all.push(Placed { prefab, first: Cell::new(x * width + dx, y * height + dy) });
            }
        }
        all
    }

    pub(super) fn is_on_its_ground(&mut self, placed: Placed) -> bool {
        let prefab = &self.rules.prefabs[placed.prefab];
        self.ground_points(placed).all(|at| self.suits(&prefab.bounds, prefab.ground, at))
    }

    /// Whether no other landmark comes near it.
    pub(super) fn is_clear(&mut self, placed: Placed) -> bool {
        let (middle, radius) = (self.middle_of(placed), self.rules.prefabs[placed.prefab].radius());
        let area = Extent::between(middle, middle).grown(radius + self.widest_reach() + 2.0);
        !self.strokes_around(middle).has_within(area, |stroke| {
            let reach = match stroke.kind {
                Kind::Site(kind) => self.rules.landmarks.sites[kind].radius,
                // A route that is filled in stops where the land mends around a prefab.
                Kind::Route(_) => MENDING_CELLS,
                kind => self.reach(kind),
            };
            stroke.distance(middle) <= radius + reach + 1.0
        })
    }
}
