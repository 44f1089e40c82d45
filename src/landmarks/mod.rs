//! Plans the spawn, rivers, sites, roads, routes and prefabs, and lays their stamps and tiles.
//!
//! Each belongs to a square of some grid, and is a function of that square and of a bounded area
//! around it. Rivers read only the fields, sites also read rivers, roads read both, and scattered
//! prefabs all three. This runs on the CPU for both solvers.

mod block_plan;
mod cache;
mod connectivity;
mod course;
mod fixed;
mod floor;
mod geometry;
mod lanes;
mod listing;
mod memo;
mod paths;
mod prefabs;
mod raster;
mod recent;
mod rectangles;
mod riverbeds;
mod rivers;
mod roads;
mod routes;
mod scatter;
mod search;
mod sites;
mod spline_roads;
mod wiggles;

pub(crate) use cache::{LandmarkCache, Notes};
pub(crate) use connectivity::GROUP;
use course::Course;
pub(crate) use fixed::{FREE, FixedTiles};
pub(crate) use geometry::{Extent, Kind, Point, Stroke};
pub use listing::{LandmarkId, Site, Way};
#[cfg(feature = "mesh")]
pub(crate) use memo::Memo;
pub(crate) use prefabs::Placed;
use recent::Recent;

use crate::fields::{Fields, MENDING_CELLS};
use crate::generator::Generator;
use crate::grid::Cell;
use crate::hash::fold_xy;
use crate::route::Route;
use crate::rules::{Bands, Bounds, Compiled, Ground, Path, Preset, Surface};

/// A square of a grid. The one at (0, 0) has the origin in its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Square(i32, i32);

impl Square {
    fn of(point: Point, side: f64) -> Self {
        let cell = Point::new(point.x / side, point.y / side).corner();
        Self(cell.x, cell.y)
    }

    fn touching(area: Extent, side: f64) -> impl Iterator<Item = Self> {
        let (first, last) = (Self::of(area.low, side), Self::of(area.high, side));
        (first.1..=last.1).flat_map(move |y| (first.0..=last.0).map(move |x| Self(x, y)))
    }

    fn middle(self, side: f64) -> Point {
        Point::new(self.0.into(), self.1.into()) * side
    }

    fn extent(self, side: f64) -> Extent {
        Extent::between(self.middle(side), self.middle(side)).grown(side / 2.0)
    }

    fn key(self, stream: u32) -> u32 {
        fold_xy(stream, self.0, self.1)
    }
}

pub(crate) struct LandmarkPlanner<'a> {
    pub rules: &'a Compiled,
    pub preset: &'a Preset,
    pub fields: &'a Fields,
    /// Those that have an effect.
    pub routes: &'a [(Route, Surface)],
    pub cache: &'a LandmarkCache,
    pub notes: &'a mut Notes,
}

impl<'a> LandmarkPlanner<'a> {
    /// Looks in the caller's own notes first.
    #[inline]
    fn noted<V: Clone, const SIDE: usize>(
        &mut self,
        recent: impl Fn(&mut Notes) -> &mut Recent<V, SIDE>,
        square: Square,
        work_out: impl FnOnce(&mut Self) -> V,
    ) -> V {
        if let Some(known) = recent(self.notes).get(square) {
            return known.clone();
        }
        let result = work_out(self);
        recent(self.notes).insert(square, result.clone());
        result
    }

    fn field(&mut self, field: usize, at: Point) -> f64 {
        self.notes.probe.node(self.fields, field, at.corner())
    }

    fn misfit(&mut self, bounds: &Bounds, at: Point) -> f64 {
        self.notes.probe.misfit(self.fields, bounds, at.corner())
    }

    fn is_first_generator(&self) -> bool {
        self.rules.generator == Generator::V1
    }

    /// Whether a point is on the right ground, and clear of a level's edge.
    fn is_on(&mut self, ground: Option<Ground>, at: Point) -> bool {
        self.fields.coat.coast.as_ref().is_none_or(|coast| coast.depth(at.cell()) > 2.0 * MENDING_CELLS)
            && ground.is_none_or(|ground| ground.has(self.notes.probe.biome(self.fields, at.corner())))
    }

    fn suits(&mut self, bounds: &Bounds, ground: Option<Ground>, at: Point) -> bool {
        self.notes.probe.fits(self.fields, bounds, at.corner()) && self.is_on(ground, at)
    }

    /// A finite level leaves out a spawn that would lie at its edge.
    fn has_spawn(&self) -> bool {
        let landmarks = &self.rules.landmarks;
        landmarks.spawn.as_ref().is_some_and(|spawn| {
            let home = spawn.home.map_or(0.0, |(kind, distance)| distance + 2.0 * landmarks.sites[kind].radius);
            let needed = spawn.bands.widest() + home + 2.0 * MENDING_CELLS;
            self.fields.coat.coast.as_ref().is_none_or(|coast| coast.depth(Cell::default()) > needed)
        })
    }

    /// The edge tiles that strokes of a kind are made of, if they are one tile wide.
    pub fn path(&self, kind: Kind) -> Option<&'a Path> {
        let landmarks = &self.rules.landmarks;
        match kind {
            Kind::River => landmarks.rivers.as_ref()?.path.as_ref(),
            Kind::Road => landmarks.roads.as_ref()?.path.as_ref(),
            Kind::Route(index) => match &self.routes[index].1 {
                Surface::Path(path) => Some(path),
                _ => None,
            },
            _ => None,
        }
    }

    /// The stamps that strokes of a kind lay, each with its reach.
    pub fn bands(&self, kind: Kind) -> &'a [(usize, f64)] {
        let landmarks = &self.rules.landmarks;
        let bands: Option<&Bands> = match kind {
            Kind::Spawn => landmarks.spawn.as_ref().map(|spawn| &spawn.bands),
            Kind::Site(kind) => Some(&landmarks.sites[kind].bands),
            Kind::Route(_) => None,
            Kind::River | Kind::Mouth | Kind::Lake => landmarks.rivers.as_ref().map(|rivers| &rivers.bands),
            Kind::Road => landmarks.roads.as_ref().map(|roads| &roads.bands),
        };
        bands.map_or(&[], |bands| if kind == Kind::Mouth { &bands.0[..1] } else { &bands.0 })
    }

    /// How far past its edge a stroke of this kind lays any stamp.
    pub fn reach(&self, kind: Kind) -> f64 {
        self.bands(kind).last().map_or(0.0, |band| band.1)
    }

    /// No stroke lays a stamp or keeps ground free further than this past its edge.
    pub fn widest_reach(&self) -> f64 {
        let sites = self.rules.landmarks.sites.iter().map(|site| site.radius.max(site.bands.widest()));
        sites.chain([Kind::Spawn, Kind::River, Kind::Road].map(|kind| self.reach(kind))).fold(MENDING_CELLS, f64::max)
    }

    /// Every stroke that may lay a stamp in an area.
    pub fn strokes(&mut self, area: Extent) -> Vec<Stroke> {
        [self.waters(area), self.sites(area), self.roads(area), self.other_routes(area)].concat()
    }
}
