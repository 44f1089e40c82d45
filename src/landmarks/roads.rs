//! Chooses the sites that roads join. A road that finds no way is not built at all, so none just stops.

use std::sync::Arc;

use super::geometry::{chance, spline, strokes};
use super::lanes::{End, Limits, STROKE_CELLS};
use super::paths::{self, Cells};
use super::sites::{ORIGIN, Site};
use super::spline_roads::OVERREACH;
use super::{Course, Extent, Kind, LandmarkPlanner, Point, Square, Stroke};
use crate::hash::fold;
use crate::route::RouteKind;
use crate::rules::Roads;

/// The squares that a site's own roads lead to. The last road is that of the spawn, which stays in its square.
const LINKS: [(i32, i32); 5] = [(1, 0), (0, 1), (1, 1), (-1, 1), (0, 0)];
const SPAWN_LINK: usize = 4;

/// The square that one of a square's roads leads to.
pub(super) fn linked(square: Square, link: usize) -> Square {
    Square(square.0 + LINKS[link].0, square.1 + LINKS[link].1)
}

/// Of two roads that are one tile wide and share a site, the one with the lower rank is laid whole. No two of one rank
/// share a site.
fn rank(square: Square, link: usize) -> usize {
    let along = if LINKS[link].0 == 0 { square.1 } else { square.0 };
    2 * ((link + 1) % LINKS.len()) + (along & 1) as usize
}

impl LandmarkPlanner<'_> {
    /// The strokes of roads that may lay a stamp in an area.
    pub fn roads(&mut self, area: Extent) -> Vec<Stroke> {
        [self.planned_roads(area), self.landmark_routes(RouteKind::Road, area.grown(self.reach(Kind::Road)))].concat()
    }

    /// The same without routes.
    pub(super) fn planned_roads(&mut self, area: Extent) -> Vec<Stroke> {
        let area = area.grown(self.rules.landmarks.roads.as_ref().map_or(0.0, |own| own.bands.widest()));
        Course::strokes_within(self.road_courses(area), area)
    }

    /// Those that may touch an area, each with the square that it starts in and its position among [`LINKS`].
    pub(super) fn road_courses(&mut self, area: Extent) -> Vec<((Square, usize), Arc<Course>)> {
        let Some(roads) = self.rules.landmarks.roads.as_ref().filter(|_| !self.preset.is_plain) else {
            return Vec::new();
        };
        let side = self.rules.landmarks.site_spacing;
        let may_reach = |&(square, link): &(Square, usize)| {
            let other = linked(square, link);
            let stays_within = square.extent(side).with(other.extent(side)).grown(OVERREACH);
            if link == SPAWN_LINK { square == ORIGIN } else { stays_within.touches(area) }
        };
        let squares = Square::touching(area.grown(side + OVERREACH), side);
        let links = squares.flat_map(|square| [SPAWN_LINK, 0, 1, 2, 3].map(|link| (square, link))).filter(may_reach);
        let cache = self.cache;
        let work_out = |(square, link)| Arc::new(Course::new(self.road_strokes(roads, square, link)));
        cache.roads.recall_all(links, work_out)
    }

    fn terminus(&mut self, square: Square) -> Option<Site> {
        self.site(square).filter(|site| self.rules.landmarks.sites[site.kind].has_roads)
    }

    fn road_strokes(&mut self, roads: &Roads, square: Square, link: usize) -> Vec<Stroke> {
        match roads.path {
            Some(_) => paths::strokes(&self.lane(roads, square, link), Kind::Road),
            None => strokes(&self.road(roads, square, link).unwrap_or_default(), Kind::Road),
        }
    }

    /// A site is joined to those east and south of it, and to one at a slant if both squares between are empty.
    fn road(&mut self, roads: &Roads, square: Square, link: usize) -> Option<Vec<Point>> {
        let start = self.terminus(square)?;
        let (side, key) = (self.rules.landmarks.site_spacing, square.key(self.notes.road_key));
        if link == SPAWN_LINK {
            return (square == ORIGIN && self.has_spawn()).then(|| self.spawn_road(roads, start, key));
        }
        let (dx, dy) = LINKS[link];
        let (other, key) = (Square(square.0 + dx, square.1 + dy), fold(key, link as u32));
        let between = [Square(other.0, square.1), Square(square.0, other.1)];
        let end = self.terminus(other).filter(|_| chance(key) < roads.chance)?;
        if dx != 0 && dy != 0 && between.into_iter().any(|square| self.terminus(square).is_some()) {
            return None;
        }
        let area = square.extent(side).with(other.extent(side));
        if self.is_first_generator() {
            return self.spline_road(roads, [start.at, end.at], area, key);
        }
        let ends = [self.end_at(start, end.at), self.end_at(end, start.at)];
        self.search_road(Some(roads), roads.path.as_ref(), ends, Limits::Within(area))
    }

    /// It is built whatever the ground is like.
    fn spawn_road(&mut self, roads: &Roads, home: Site, key: u32) -> Vec<Point> {
        if home.prefab.is_some_and(|placed| self.rules.prefabs[placed.prefab].spawn.is_some()) {
            return Vec::new();
        }
        if let Some(entrance) = self.end_at(home, Point::default()).entrance {
            return vec![Point::new(0.5, 0.5), Point::middle_of(entrance)];
        }
        if roads.path.is_some() {
            let ends = [End::at(Default::default()), End::at(home.at.cell())];
            return self.search_road(Some(roads), roads.path.as_ref(), ends, Limits::Free).unwrap_or_default();
        }
        let bend = home.at * 0.5 + home.at.across() * (0.4 * chance(key) - 0.2);
        spline(&[Point::default(), bend, home.at], STROKE_CELLS)
    }

    /// A road that is one tile wide. It branches from those of lower rank where it last touches them, so that it makes
    /// no loop with them and never runs beside them.
    fn lane(&mut self, roads: &Roads, square: Square, link: usize) -> Cells {
        let work_out = |landmarks: &mut Self| {
            let Some(line) = landmarks.road(roads, square, link) else { return Cells::default() };
            let grid = landmarks.rules.shape;
            let [at_start, at_end] = [square, linked(square, link)].map(|site| {
                let leaving = LINKS
                    .into_iter()
                    .enumerate()
                    .flat_map(|(own, (dx, dy))| [(site, own), (Square(site.0 - dx, site.1 - dy), own)]);
                let earlier = leaving.filter(|&(from, own)| rank(from, own) < rank(square, link));
                earlier.flat_map(|(from, own)| landmarks.lane(roads, from, own).to_vec()).collect()
            });
            let mut cells = paths::until(grid, &paths::through(grid, &line), &at_end);
            cells.reverse();
            paths::until(grid, &cells, &at_start).into()
        };
        self.cache.lanes.recall((square, link), || work_out(self))
    }
}
