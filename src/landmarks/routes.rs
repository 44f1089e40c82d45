//! Plans the roads and rivers that a user has laid between two cells.

use std::sync::Arc;

use super::geometry::strokes;
use super::lanes::{End, Limits, controls, smoothed};
use super::riverbeds::RIVER_PHASE;
use super::search::{Footing, Lattice};
use super::{Course, Extent, Kind, LandmarkPlanner, Point, Square, Stroke, paths};
use crate::fields::{MENDING_CELLS, wiggle};
use crate::grid::Cell;
use crate::route::{Route, RouteKind};
use crate::rules::Surface;

/// A line of cells whose middles lie this near to a curve has no gaps.
const FILL_RADIUS: f64 = 0.75;
/// What a river that is filled with a tile adds to that at its widest.
const FILL_WIDENING: f64 = 1.2;
/// What a cell costs a river for lying a whole unit of the field above its ends, and for lying on the ground of the spawn or a prefab.
const HEIGHT_TOLL: f64 = 8.0;
const SITE_TOLL: f64 = 20.0;
/// How far a river's bends swing, in cells.
const MEANDER: f64 = 11.0;

impl LandmarkPlanner<'_> {
    /// The routes of one kind that are like the pack's own roads or rivers.
    pub(super) fn landmark_routes(&mut self, kind: RouteKind, area: Extent) -> Vec<Stroke> {
        self.routes_within(area, |route, surface| route.kind == kind && *surface == Surface::Landmark)
    }

    /// The routes that have tiles of their own.
    pub(super) fn other_routes(&mut self, area: Extent) -> Vec<Stroke> {
        self.routes_within(area.grown(2.0 * MENDING_CELLS), |_, surface| *surface != Surface::Landmark)
    }

    fn routes_within(&mut self, area: Extent, is_wanted: impl Fn(&Route, &Surface) -> bool) -> Vec<Stroke> {
        Course::strokes_within(self.route_courses(area, is_wanted), area)
    }

    /// Those that may touch an area, each with its position among the routes.
    pub(super) fn route_courses(
        &mut self,
        area: Extent,
        is_wanted: impl Fn(&Route, &Surface) -> bool,
    ) -> Vec<(usize, Arc<Course>)> {
        let mut all = Vec::new();
        for (index, (route, surface)) in self.routes.iter().enumerate() {
            // An end may move to the entrance of a prefab.
            let slack = Lattice::slack([route.from, route.to]) + 256.0;
            if is_wanted(route, surface)
                && Extent::between(route.from.into(), route.to.into()).grown(slack).touches(area)
            {
                all.push((index, self.cache.routes.recall(index, || Arc::new(Course::new(self.route(index))))));
            }
        }
        all
    }

    fn route(&mut self, index: usize) -> Vec<Stroke> {
        let (route, surface) = &self.routes[index];
        let landmarks = Some(&self.rules.landmarks).filter(|_| !self.preset.is_plain);
        let kind = match (surface, route.kind) {
            (Surface::Landmark, RouteKind::Road) => Kind::Road,
            (Surface::Landmark, RouteKind::River) => Kind::River,
            _ => Kind::Route(index),
        };
        let path = self.path(kind);
        // A fill stops where the land mends around a prefab, so it has to pass further off.
        let clearance = if matches!(surface, Surface::Fill(_)) { MENDING_CELLS } else { 0.0 };
        let line = match route.kind {
            RouteKind::Road => {
                let ends =
                    [[route.from, route.to], [route.to, route.from]].map(|[own, other]| self.route_end(own, other));
                self.search_road(landmarks.and_then(|own| own.roads.as_ref()), path, ends, Limits::Route { clearance })
                    .unwrap_or_default()
            }
            RouteKind::River => self.search_river(route, kind, clearance),
        };
        if path.is_some() {
            return paths::strokes(&paths::through(self.rules.shape, &line), kind);
        }
        if let Some(rivers) = landmarks.and_then(|own| own.rivers.as_ref()).filter(|_| kind == Kind::River) {
            return self.bed(rivers, &line);
        }
        let mut all = strokes(&line, kind);
        for stroke in all.iter_mut().filter(|_| kind != Kind::Road) {
            let widening = if route.kind == RouteKind::River { FILL_WIDENING } else { 0.0 };
            stroke.radius =
                FILL_RADIUS + widening * (0.4 + wiggle(4, self.notes.river_key, stroke.from.cell())).clamp(0.0, 1.0);
        }
        all
    }

    /// A road into the prefab of a site ends at an entrance.
    fn route_end(&mut self, cell: Cell, other: Cell) -> End {
        let square = Square::of(cell.into(), self.rules.landmarks.site_spacing);
        let site = if self.preset.is_plain { None } else { self.site(square) };
        let holds = |placed| self.extent_of(placed).contains(Point::middle_of(cell));
        site.filter(|site| site.prefab.is_some_and(holds)).map_or(End::at(cell), |site| self.end_at(site, other.into()))
    }

    /// Sites and roads make way for one that is like the pack's own, so that reads only the fields.
    fn search_river(&mut self, route: &Route, kind: Kind, clearance: f64) -> Vec<Point> {
        let is_fine = self.path(kind).is_some();
        let lattice = Lattice { is_fine, phase: if is_fine { RIVER_PHASE } else { 0 } };
        let rivers = self.rules.landmarks.rivers.as_ref().filter(|_| self.preset.has_rivers());
        let (ends, key) = ([route.from, route.to], self.notes.river_key);
        let spawn = if self.preset.is_plain { None } else { self.spawn_ground() };
        let height = |own: &mut Self, cell: Cell| rivers.map_or(0.0, |rivers| own.field(rivers.downhill, cell.into()));
        let lowest = height(self, route.from).min(height(self, route.to));
        let margin = clearance + f64::from(lattice.step()) + if is_fine { 0.0 } else { MEANDER };
        let mut toll = |cell: Cell| {
            let is_at_spawn =
                spawn.is_some_and(|(at, radius)| (at - cell.into()).length() < radius + 2.0 * MENDING_CELLS);
            let is_built_on = kind != Kind::River
                && self
                    .built_on(Extent::between(cell.into(), cell.into()), margin)
                    .iter()
                    .any(|own| own.contains(cell.into()));
            HEIGHT_TOLL * (height(self, cell) - lowest).abs() + if is_at_spawn || is_built_on { SITE_TOLL } else { 0.0 }
        };
        let legs = lattice.legs(ends.map(|end| lattice.nearest(end)), &mut toll);
        let nodes = lattice
            .search(&legs, key, |cell| Some(Footing { toll: toll(cell), ..Footing::default() }))
            .unwrap_or_default();
        let controls = controls(&lattice, ends.map(End::at), nodes);
        if is_fine {
            return controls.into_iter().map(|(point, _)| point).collect();
        }
        let bent = |(&point, swing): (&Point, Point)| {
            let to_end =
                ends.map(|end| (point - Point::middle_of(end)).length()).into_iter().fold(f64::INFINITY, f64::min);
            point + swing * MEANDER.min(to_end / 2.0)
        };
        let line = smoothed(controls);
        line.iter().zip(self.swings(&line)).map(bent).collect()
    }
}
