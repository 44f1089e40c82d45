//! Plans one road as generator 2 does: the cheapest way over fit ground, around lakes and prefabs.

use rustc_hash::FxHashMap;

use super::geometry::spline;
use super::search::{Footing, Lattice};
use super::sites::Site;
use super::{Course, Extent, Kind, LandmarkPlanner, Point, Square, Stroke};
use crate::grid::Cell;
use crate::rules::{Entrance, Path, Roads};

pub(super) const STROKE_CELLS: f64 = 3.0;
/// A road counts as wet this many cells from the water, which leaves room for its width and the bank.
pub(super) const BANK_CELLS: f64 = 2.5;
/// What a cell of bridge costs, and one that only a route may cross, in cells of road.
const BRIDGE_TOLL: f64 = 3.0;
const TRESPASS_TOLL: f64 = 12.0;
/// A route follows a road that comes this many cells near, since that costs it less.
const SHARED: (f64, f64) = (2.0, -0.9);
/// How far a road may run outside the squares of its sites.
const LEEWAY: f64 = 12.0;
/// A search looks up what is in its way for squares of this many cells.
const OBSTACLE_SIDE: f64 = 96.0;
const SMOOTHING_PASSES: usize = 2;

/// The water that a road has to reckon with.
pub(super) struct Waters(pub Course);

impl Waters {
    /// The nearest stroke, if it is within `reach`.
    pub fn near(&self, point: Point, reach: f64) -> Option<&Stroke> {
        let (mut nearest, mut least) = (None, reach);
        self.0.within(Extent::between(point, point).grown(reach), |stroke| {
            let distance = stroke.distance(point);
            if distance < least {
                (nearest, least) = (Some(stroke), distance);
            }
        });
        nearest
    }
}

/// What a road has to keep to.
#[derive(Clone, Copy)]
pub(super) enum Limits {
    /// It stays in this area and off all that is unfit, or is not built.
    Within(Extent),
    /// It gets there in any case.
    Free,
    /// The same, along the world's own roads where those lead the right way. It keeps this many cells from prefabs.
    Route { clearance: f64 },
}

/// Where a road starts or ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    /// The cell of a prefab from which it runs straight out.
    pub entrance: Option<Cell>,
    /// The last cell of that prefab on its way, or else its end.
    cell: Cell,
    heading: [i32; 2],
}

impl End {
    pub fn at(cell: Cell) -> Self {
        Self { entrance: None, cell, heading: [0; 2] }
    }

    /// Where the search starts or ends, which is clear of its prefab.
    fn node(&self, lattice: &Lattice) -> Cell {
        lattice.nearest(self.beyond(lattice.step() + 1))
    }

    fn beyond(&self, cells: i32) -> Cell {
        self.cell.offset(self.heading[0] * cells, self.heading[1] * cells)
    }
}

/// Rounds off the corners of a way, except at its ends and its bridges.
pub(super) fn smoothed(mut controls: Vec<(Point, bool)>) -> Vec<Point> {
    for _ in 0..SMOOTHING_PASSES {
        let before = controls.clone();
        for (control, &[(a, a_is_set), (own, is_set), (b, b_is_set)]) in
            controls.iter_mut().skip(1).zip(before.array_windows())
        {
            if !(is_set || a_is_set || b_is_set) {
                control.0 = own.towards(a.towards(b, 0.5), 0.5);
            }
        }
    }
    spline(&Vec::from_iter(controls.into_iter().map(|(point, _)| point)), STROKE_CELLS)
}

/// The controls of a way between two ends, each with whether it has to stay where it is.
pub(super) fn controls(lattice: &Lattice, ends: [End; 2], mut nodes: Vec<(Cell, bool)>) -> Vec<(Point, bool)> {
    let lead = |end: End| match end.entrance {
        // It steps aside along a line of the lattice, where other roads can join it.
        Some(entrance) if lattice.is_fine => {
            let node = end.node(lattice);
            vec![
                (entrance, true),
                (if end.heading[0] == 0 { Cell::new(entrance.x, node.y) } else { Cell::new(node.x, entrance.y) }, true),
            ]
        }
        Some(entrance) => vec![(entrance, true), (end.beyond(lattice.step() / 2 + 1), false)],
        None => vec![(end.cell, false)],
    };
    // A wide road needs no detour to the nearest node.
    if !lattice.is_fine {
        nodes.retain(|&(node, is_wet)| {
            is_wet || ends.iter().all(|end| end.entrance.is_some() || node != lattice.nearest(end.cell))
        });
    }
    let all = lead(ends[0]).into_iter().chain(nodes).chain(lead(ends[1]).into_iter().rev());
    all.map(|(cell, is_set)| (Point::middle_of(cell), is_set)).collect()
}

impl LandmarkPlanner<'_> {
    /// A site's middle, or the entrance of its prefab that is nearest to where the road goes.
    pub(super) fn end_at(&self, site: Site, toward: Point) -> End {
        let ends = site.prefab.into_iter().flat_map(|placed| {
            let prefab = &self.rules.prefabs[placed.prefab];
            prefab.entrances.iter().map(move |&own @ Entrance { cell, heading }| End {
                entrance: Some(placed.at(cell)),
                cell: placed.at(prefab.rim(own)),
                heading,
            })
        });
        let distance = |end: &End| (Point::from(end.beyond(4)) - toward).length();
        ends.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(End::at(site.at.cell()))
    }

    /// The ground that the prefabs of sites keep free around an area, with a margin.
    pub(super) fn built_on(&mut self, area: Extent, margin: f64) -> Vec<Extent> {
        let mut all = Vec::new();
        let squares = Square::touching(area.grown(margin), self.rules.landmarks.site_spacing);
        for square in squares.filter(|_| !self.preset.is_plain) {
            let placed = self.site(square).and_then(|site| site.prefab);
            all.extend(placed.map(|placed| self.extent_of(placed).grown(margin)));
        }
        all
    }

    /// Points along the road, or for a `path` its corners.
    pub(super) fn search_road(
        &mut self,
        roads: Option<&Roads>,
        path: Option<&Path>,
        ends: [End; 2],
        limits: Limits,
    ) -> Option<Vec<Point>> {
        let area = if let Limits::Within(area) = limits { Some(area) } else { None };
        let clearance = if let Limits::Route { clearance } = limits { clearance } else { 0.0 };
        let lattice = Lattice { is_fine: path.is_some(), phase: 0 };
        let nodes = ends.map(|end| end.node(&lattice));
        let mut suits = |cell: Cell| roads.is_none_or(|roads| self.suits(&roads.bounds, roads.ground, cell.into()));
        let legs = if area.is_some() {
            nodes.into()
        } else {
            lattice.legs(nodes, |cell| if suits(cell) { 0.0 } else { TRESPASS_TOLL })
        };
        let wet_cells = if lattice.is_fine { BANK_CELLS } else { BANK_CELLS + 2.0 };
        let mut obstacles = FxHashMap::default();
        // Two paths of one layer need a tile in which they cross.
        let is_bridged = match (path, self.path(Kind::River)) {
            (Some(road), Some(river)) if road.layer == river.layer => road.crosses(self.rules, river),
            _ => true,
        };
        let key = self.notes.road_key;
        let ground = |cell: Cell| {
            let point = Point::middle_of(cell);
            let is_on_fit_ground = area.is_none_or(|area| area.grown(LEEWAY).contains(point))
                && roads.is_none_or(|roads| self.suits(&roads.bounds, roads.ground, cell.into()));
            if !is_on_fit_ground && area.is_some() {
                return None;
            }
            let square = Square::of(point, OBSTACLE_SIDE);
            let (waters, prefabs) = obstacles.entry(square).or_insert_with(|| {
                let area = square.extent(OBSTACLE_SIDE).grown(wet_cells);
                (Waters(Course::new(self.waters(area))), self.built_on(area, f64::from(lattice.step() / 2) + clearance))
            });
            let water = waters.near(point, wet_cells);
            let is_fit = is_on_fit_ground
                && water.is_none_or(|water| water.kind == Kind::River && is_bridged)
                && !prefabs.iter().any(|prefab| prefab.contains(point));
            let around = Extent::between(point, point).grown(SHARED.0);
            let is_shared = is_fit
                && matches!(limits, Limits::Route { .. })
                && self.planned_roads(around).iter().any(|road| road.distance(point) < SHARED.0);
            (is_fit || area.is_none()).then(|| Footing {
                toll: match (is_shared, is_fit, water) {
                    (true, ..) => SHARED.1,
                    (_, false, _) => TRESPASS_TOLL,
                    (.., Some(_)) => BRIDGE_TOLL,
                    _ => 0.0,
                },
                height: roads.and_then(|roads| roads.level).map_or(0.0, |field| self.field(field, cell.into())),
                is_wet: water.is_some() && is_fit,
            })
        };
        let way = lattice.search(&legs, key, ground).or(area.is_none().then(Vec::new))?;
        let controls = controls(&lattice, ends, way);
        Some(if lattice.is_fine { controls.into_iter().map(|(point, _)| point).collect() } else { smoothed(controls) })
    }
}
