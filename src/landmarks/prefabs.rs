//! Places prefabs: on the sites that name them, and scattered over ground that fits.

use super::geometry::chance;
use super::{Extent, Kind, LandmarkPlanner, Point, Square};
use crate::fields::{MENDING_CELLS, NODE_STEP};
use crate::grid::Cell;
use crate::hash::fold;
use crate::rules::PREFAB_GAP;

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
        for prefab in 0..self.rules.prefabs.len() {
            for placed in self.candidates(prefab, area) {
                let room = self.extent_of(placed).grown(f64::from(PREFAB_GAP) - 0.5);
                // An earlier prefab keeps its place even if it is itself left out, so this looks no further.
                if (0..prefab).all(|earlier| self.candidates(earlier, room).is_empty()) {
                    all.push(placed);
                }
            }
        }
        all.retain(|&placed| self.extent_of(placed).touches(area));
        all
    }

    /// Where a scattered prefab would lie if it were the only one.
    fn candidates(&mut self, prefab: usize, area: Extent) -> Vec<Placed> {
        let Some(scatter) = &self.rules.prefabs[prefab].scatter else { return Vec::new() };
        let mut all = Vec::new();
        for square in Square::touching(area.grown(1.0), scatter.side.into()) {
            let key = square.key(fold(self.notes.prefab_key, prefab as u32));
            if chance(key) < scatter.chance {
                let placed = self.in_square(prefab, square, scatter.side, key);
                if self.extent_of(placed).touches(area) {
                    let work_out = |landmarks: &mut Self| {
                        (landmarks.is_on_its_ground(placed) && landmarks.is_clear(placed)).then_some(placed)
                    };
                    all.extend(self.recall(|notes| &mut notes.scattered, (square, prefab), work_out));
                }
            }
        }
        all
    }

    fn in_square(&self, prefab: usize, square: Square, side: i32, key: u32) -> Placed {
        let size = self.rules.prefabs[prefab].size;
        let [dx, dy] = [0, 1].map(|axis| (fold(key, axis as u32) % (side - size[axis] - PREFAB_GAP + 1) as u32) as i32);
        Placed { prefab, first: square.extent(side.into()).low.corner().offset(dx, dy) }
    }

    fn is_on_its_ground(&mut self, placed: Placed) -> bool {
        let prefab = &self.rules.prefabs[placed.prefab];
        self.ground_points(placed).all(|at| self.suits(&prefab.bounds, prefab.ground, at))
    }

    /// Whether no other landmark comes near it.
    fn is_clear(&mut self, placed: Placed) -> bool {
        let (middle, radius) = (self.middle_of(placed), self.rules.prefabs[placed.prefab].radius());
        self.strokes_around(middle).strokes.iter().all(|stroke| {
            let reach = match stroke.kind {
                Kind::Site(kind) => self.rules.landmarks.sites[kind].radius,
                // A route that is filled in stops where the land mends around a prefab.
                Kind::Route(_) => MENDING_CELLS,
                kind => self.reach(kind),
            };
            stroke.distance(middle) > radius + reach + 1.0
        })
    }

    /// Of the places whose middle suits a prefab, the share that suits all of it.
    pub fn share_that_fits(&mut self, prefab: usize, places: impl Iterator<Item = Point>) -> f64 {
        let (own, mut tried, mut fitting) = (&self.rules.prefabs[prefab], 0, 0);
        for at in places {
            if self.suits(&own.bounds, own.ground, at) {
                tried += 1;
                fitting += u32::from(self.is_on_its_ground(self.centred(prefab, at)));
            }
        }
        f64::from(fitting) / f64::from(tried.max(1))
    }
}
