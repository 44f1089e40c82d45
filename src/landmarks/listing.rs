//! Tells a game which sites, roads and rivers there are.

use std::fmt;
use std::sync::Arc;

use super::roads::linked;
use super::{Course, Extent, Kind, LandmarkPlanner, Point, Square};
use crate::grid::{Cell, Region};
use crate::route::RouteKind;

/// Names a site, a road or a river within its world. It is the same in every run, from whichever area it is found.
///
/// Its text, such as `site:3,-2`, is as lasting, and suits a saved game. Paint may move or remove what it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LandmarkId(Name);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Name {
    Site(Square),
    /// Between the sites of two squares. That of the spawn stays in one.
    Road([Square; 2]),
    /// By the square of its source.
    River(Square),
    Route(RouteKind, [Cell; 2]),
}

impl fmt::Display for LandmarkId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Name::Site(Square(x, y)) => write!(formatter, "site:{x},{y}"),
            Name::Road([from, to]) => write!(formatter, "road:{},{}:{},{}", from.0, from.1, to.0, to.1),
            Name::River(Square(x, y)) => write!(formatter, "river:{x},{y}"),
            Name::Route(kind, [from, to]) => write!(formatter, "route:{kind}:{from}:{to}"),
        }
    }
}

/// A village, a ruin or any other of a pack's `[[sites]]`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// What names it.
    pub id: LandmarkId,
    /// The name of its kind.
    pub kind: String,
    /// Its middle.
    pub cell: Cell,
    /// How far it reaches from there, in cells.
    pub radius: f64,
}

/// A whole road or river.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// What names it.
    pub id: LandmarkId,
    /// Its middle line, in cells. A river's runs downstream.
    pub points: Vec<[f64; 2]>,
    /// The sites that it joins: two for a road, one for that of the spawn, and none for a river or a route.
    pub sites: Vec<LandmarkId>,
}

fn extent(region: Region) -> Extent {
    Extent::between(region.first().into(), region.last().offset(1, 1).into())
}

/// `None` unless it touches the area.
fn way(name: Name, course: &Course, area: Extent) -> Option<Way> {
    let mut sites =
        if let Name::Road(ends) = name { ends.map(|end| LandmarkId(Name::Site(end))).into() } else { Vec::new() };
    sites.dedup();
    course.has_within(area, |stroke| stroke.kind != Kind::Lake).then(|| Way {
        id: LandmarkId(name),
        points: course.line().into_iter().map(|point| [point.x, point.y]).collect(),
        sites,
    })
}

impl LandmarkPlanner<'_> {
    fn listed_site(&mut self, square: Square) -> Option<Site> {
        let kinds = &self.rules.landmarks.sites;
        let site = (!self.preset.is_plain && !kinds.is_empty()).then(|| self.site(square))??;
        let (kind, cell) = (&kinds[site.kind], site.at.cell().within_limit().ok()?);
        Some(Site { id: LandmarkId(Name::Site(square)), kind: kind.name.clone(), cell, radius: kind.radius })
    }

    /// Those whose middles lie in a region, row by row of their squares.
    pub fn sites_in(&mut self, region: Region) -> Vec<Site> {
        let side = self.rules.landmarks.site_spacing;
        // A home or a prefab may lie a little outside its square.
        let squares = Square::touching(extent(region).grown(side), side);
        squares.filter_map(|square| self.listed_site(square)).filter(|site| region.contains(site.cell)).collect()
    }

    /// The sites of the squares that lie `ring` squares from that of a cell. None is nearer to it than `ring - 2` squares.
    pub fn sites_in_ring(&mut self, cell: Cell, ring: i32) -> Vec<Site> {
        let middle = Square::of(Point::from(cell), self.rules.landmarks.site_spacing);
        let squares = crate::grid::ring(ring).map(|[dx, dy]| Square(middle.0 + dx, middle.1 + dy));
        squares.filter_map(|square| self.listed_site(square)).collect()
    }

    /// The pack's own, and then the routes.
    pub fn ways_in(&mut self, kind: RouteKind, region: Region) -> Vec<Way> {
        let area = extent(region);
        self.courses(kind, area).into_iter().filter_map(|(id, course)| way(id.0, &course, area)).collect()
    }

    /// The same as strokes, with some that only come near the area.
    pub fn courses(&mut self, kind: RouteKind, area: Extent) -> Vec<(LandmarkId, Arc<Course>)> {
        let mut courses = Vec::new();
        match (kind, self.rules.landmarks.rivers.as_ref().filter(|_| self.preset.has_rivers())) {
            (RouteKind::Road, _) => {
                let ends = |(from, link): (Square, usize)| [from, linked(from, link)];
                courses.extend(self.road_courses(area).into_iter().map(|(key, own)| (Name::Road(ends(key)), own)));
            }
            (RouteKind::River, Some(rivers)) => {
                courses.extend(self.river_courses(rivers, area).into_iter().map(|(key, own)| (Name::River(key), own)));
            }
            (RouteKind::River, None) => {}
        }
        for (index, course) in self.route_courses(area, |route, _| route.kind == kind) {
            let route = &self.routes[index].0;
            courses.push((Name::Route(kind, [route.from, route.to]), course));
        }
        courses.into_iter().map(|(name, course)| (LandmarkId(name), course)).collect()
    }
}
