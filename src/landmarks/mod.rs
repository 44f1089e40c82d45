//! Plans the spawn, rivers, sites, roads, routes and prefabs, and lays their stamps and tiles.
//!
//! Each belongs to a square of some grid, and is a function of that square and of a bounded area
//! around it. Rivers read only the fields, sites also read rivers, roads read both, and scattered
//! prefabs all three. This runs on the CPU for both solvers.

mod block_plan;
mod connectivity;
mod fixed;
mod geometry;
mod lanes;
mod paths;
mod prefabs;
mod raster;
mod rectangles;
mod riverbeds;
mod rivers;
mod roads;
mod routes;
mod scatter;
mod search;
mod sites;
mod spline_roads;

use std::hash::Hash;
use std::sync::Arc;

pub(crate) use connectivity::GROUP;
pub(crate) use fixed::{FREE, FixedTiles};
pub(crate) use geometry::{Extent, Kind, Point, Stroke};
pub(crate) use prefabs::Placed;
use rustc_hash::FxHashMap;
use sites::Site;

use crate::fields::{Fields, MENDING_CELLS, Probe};
use crate::generator::Generator;
use crate::grid::Cell;
use crate::hash::{Seed, fold_xy};
use crate::route::Route;
use crate::rules::{Bands, Bounds, Compiled, Ground, Path, Preset, Surface};

/// The squares whose results each cache keeps. Anything forgotten comes out the same again.
const MOST_KEPT: usize = 4096;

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

/// Strokes, with the rectangle around them.
#[derive(Clone, Debug)]
struct Course {
    strokes: Arc<[Stroke]>,
    extent: Option<Extent>,
}

impl Course {
    fn new(strokes: Vec<Stroke>) -> Self {
        Self { extent: strokes.iter().map(Stroke::extent).reduce(Extent::with), strokes: strokes.into() }
    }

    fn within(&self, area: Extent) -> impl Iterator<Item = Stroke> {
        let strokes = if self.extent.is_some_and(|own| own.touches(area)) { &self.strokes[..] } else { &[] };
        strokes.iter().copied().filter(move |stroke| stroke.extent().touches(area))
    }
}

/// What has been worked out so far for one world.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub probe: Probe,
    river_key: u32,
    site_key: u32,
    road_key: u32,
    connectivity_key: u32,
    prefab_key: u32,
    quilt_key: u32,
    rectangle_key: u32,
    plots: FxHashMap<Square, connectivity::Plot>,
    knots: FxHashMap<Square, rivers::Knot>,
    /// By the square of their source.
    rivers: FxHashMap<Square, Course>,
    sites: FxHashMap<Square, Option<Site>>,
    /// By the square of the site that they leave.
    roads: FxHashMap<Square, Course>,
    /// The cells of rivers that are one tile wide, before and after they have joined others.
    streams: FxHashMap<(Square, bool), paths::Cells>,
    /// Those of such roads, by the square that they leave and their direction.
    lanes: FxHashMap<(Square, usize), paths::Cells>,
    scattered: FxHashMap<Square, Arc<[Placed]>>,
    /// By the top left cell of their chunk.
    rectangles: FxHashMap<Cell, Vec<rectangles::Rectangle>>,
    /// By their position among the routes.
    routes: FxHashMap<usize, Course>,
    /// All that can reach the blocks of each patch of chunks.
    patches: FxHashMap<Square, Course>,
}

impl Notes {
    pub fn new(seed: &Seed) -> Self {
        // These names are hashed, so they are part of every world.
        let [river_key, site_key, road_key, connectivity_key, prefab_key, quilt_key, rectangle_key] =
            ["rivers", "sites", "roads", "warren", "prefabs", "quilt", "rectangles"].map(|stream| seed.key(stream));
        Self {
            river_key,
            site_key,
            road_key,
            connectivity_key,
            prefab_key,
            quilt_key,
            rectangle_key,
            ..Self::default()
        }
    }
}

pub(crate) struct LandmarkPlanner<'a> {
    pub rules: &'a Compiled,
    pub preset: &'a Preset,
    pub fields: &'a Fields,
    /// Those that have an effect.
    pub routes: &'a [(Route, Surface)],
    pub notes: &'a mut Notes,
}

impl<'a> LandmarkPlanner<'a> {
    fn recall<K: Copy + Eq + Hash, T: Clone>(
        &mut self,
        cache: fn(&mut Notes) -> &mut FxHashMap<K, T>,
        square: K,
        work_out: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if let Some(known) = cache(self.notes).get(&square) {
            return known.clone();
        }
        let result = work_out(self);
        if cache(self.notes).len() >= MOST_KEPT {
            cache(self.notes).clear();
        }
        cache(self.notes).insert(square, result.clone());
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
        self.misfit(bounds, at) == 0.0 && self.is_on(ground, at)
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

    /// Every stroke that may lay a stamp in an area.
    pub fn strokes(&mut self, area: Extent) -> Vec<Stroke> {
        [self.waters(area), self.sites(area), self.roads(area), self.other_routes(area)].concat()
    }
}
