//! Plans roads as splines from a site to its neighbours. A road that cannot keep to its bounds, or cannot cross each
//! river on a short, straight bridge, is not built at all, so none just stops.

use super::geometry::{chance, spline};
use super::sites::{ORIGIN, Site};
use super::{Course, Extent, Kind, LandmarkPlanner, Point, Square, Stroke};
use crate::hash::fold;
use crate::rules::Roads;

/// A route is halved until its legs are at most this many cells.
const LONGEST_LEG: f64 = 28.0;
/// Where a leg's middle may go: to the side, in shares of its length.
const SWERVES: [f64; 5] = [-0.26, -0.13, 0.0, 0.13, 0.26];
const STROKE_CELLS: f64 = 3.0;
/// A road counts as wet this many cells from the water, which leaves room for its width and the bank.
const BANK_CELLS: f64 = 2.5;
/// From a bridge's middle to either end, at most.
const LONGEST_HALF_SPAN: u32 = 9;
/// The road runs straight for this many cells before and after.
const APPROACH_CELLS: f64 = 6.0;
const MOST_BRIDGES: usize = 3;
/// How far bridges may push a road outside the squares of its two sites.
const OVERREACH: f64 = 2.0 * LONGEST_HALF_SPAN as f64 + APPROACH_CELLS;

/// The water that a road has to reckon with.
struct Waters(Vec<Stroke>);

impl Waters {
    /// The nearest stroke, if it is within `reach`.
    fn near(&self, point: Point, reach: f64) -> Option<&Stroke> {
        let area = Extent::between(point, point).grown(reach);
        let near =
            self.0.iter().filter(|stroke| stroke.extent().touches(area)).map(|stroke| (stroke.distance(point), stroke));
        near.filter(|(distance, _)| *distance < reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, stroke)| stroke)
    }

    /// The two ends of a bridge along an axis, for a road that meets a river at `point`.
    fn bridge(&self, point: Point, heading: Point) -> Option<[Point; 2]> {
        let river = self.near(point, BANK_CELLS).filter(|stroke| stroke.kind == Kind::River)?;
        let across = (river.to - river.from).across();
        let across = across * across.dot(heading).signum();
        let axis = match across.x.abs() > across.y.abs() {
            true => Point::new(across.x.signum(), 0.0),
            false => Point::new(0.0, across.y.signum()),
        };
        // Through the middle of cells, a road has the same width on both sides.
        let middle = Point::from(river.from.towards(river.to, 0.5).cell()) + Point::new(0.5, 0.5);
        let end = |sign: f64| {
            let mut steps = (1..=LONGEST_HALF_SPAN).map(|cells| middle + axis * (sign * f64::from(cells)));
            steps.find(|&point| self.near(point, BANK_CELLS).is_none())
        };
        Some([end(-1.0)?, end(1.0)?])
    }
}

impl LandmarkPlanner<'_> {
    /// The strokes of roads that may lay a stamp in an area.
    pub fn roads(&mut self, area: Extent) -> Vec<Stroke> {
        let Some(roads) = self.rules.landmarks.roads.as_ref().filter(|_| !self.preset.is_plain) else {
            return Vec::new();
        };
        let (area, side, mut strokes) =
            (area.grown(roads.bands.widest()), self.rules.landmarks.site_spacing, Vec::new());
        for square in Square::touching(area.grown(side + OVERREACH), side) {
            let own = self.recall(
                |notes| &mut notes.roads,
                square,
                |landmarks| Course::new(landmarks.roads_from(roads, square)),
            );
            strokes.extend(own.within(area));
        }
        strokes
    }

    fn terminus(&mut self, square: Square) -> Option<Site> {
        self.site(square).filter(|site| self.rules.landmarks.sites[site.kind].has_roads)
    }

    /// A site is joined to those east and south of it, and to one at a slant if both squares between are empty.
    fn roads_from(&mut self, roads: &Roads, square: Square) -> Vec<Stroke> {
        let Some(start) = self.terminus(square) else { return Vec::new() };
        let (side, key, mut lines) = (self.rules.landmarks.site_spacing, square.key(self.notes.road_key), Vec::new());
        if square == ORIGIN && self.rules.landmarks.spawn.is_some() {
            let bend = start.at * 0.5 + start.at.across() * (0.4 * chance(key) - 0.2);
            lines.push(spline(&[Point::default(), bend, start.at], STROKE_CELLS));
        }
        for (link, (dx, dy)) in (0..).zip([(1, 0), (0, 1), (1, 1), (-1, 1)]) {
            let (other, key) = (Square(square.0 + dx, square.1 + dy), fold(key, link));
            let between = [Square(other.0, square.1), Square(square.0, other.1)];
            if chance(key) < roads.chance
                && let Some(end) = self.terminus(other)
                && (dx == 0 || dy == 0 || between.into_iter().all(|square| self.terminus(square).is_none()))
            {
                lines.extend(self.road(roads, [start.at, end.at], square.extent(side).with(other.extent(side)), key));
            }
        }
        let legs = lines.iter().flat_map(|line| line.array_windows());
        legs.map(|&[from, to]| Stroke { from, to, radius: 0.0, kind: Kind::Road }).collect()
    }

    fn road(&mut self, roads: &Roads, ends: [Point; 2], area: Extent, key: u32) -> Option<Vec<Point>> {
        let waters = Waters(self.waters(area.grown(OVERREACH + BANK_CELLS)));
        let mut controls = ends.to_vec();
        while let Some(leg) = controls.array_windows().position(|&[from, to]| (to - from).length() > LONGEST_LEG) {
            let key = fold(key, controls.len() as u32);
            controls.insert(leg + 1, self.waypoint(roads, [controls[leg], controls[leg + 1]], area, &waters, key));
        }
        let mut bridges: Vec<Stroke> = Vec::new();
        loop {
            let line = spline(&controls, STROKE_CELLS);
            let is_wet = |&&[point, _]: &&[Point; 2]| {
                waters.near(point, BANK_CELLS).is_some() && bridges.iter().all(|bridge| bridge.distance(point) > 0.0)
            };
            let Some(&[point, next]) = line.array_windows().find(is_wet) else {
                let limit = area.grown(OVERREACH);
                let mut fits = |&point: &Point| self.misfit(&roads.bounds, point) == 0.0;
                return (line.iter().all(|&point| limit.nearest(point) == point)
                    && line.iter().step_by(2).all(&mut fits))
                .then_some(line);
            };
            let [from, to] = waters.bridge(point, next - point).filter(|_| bridges.len() < MOST_BRIDGES)?;
            bridges.push(Stroke { from, to, radius: 0.1, kind: Kind::Road });
            lead_over(&mut controls, [from, to]);
        }
    }

    /// The middle of a leg, moved aside to where the ground is fit, level and away from water.
    fn waypoint(&mut self, roads: &Roads, [from, to]: [Point; 2], area: Extent, waters: &Waters, key: u32) -> Point {
        let level = roads.level.map(|field| (field, (self.field(field, from) + self.field(field, to)) / 2.0));
        let costed = (0..).zip(SWERVES).map(|(index, swerve)| {
            let point = area.nearest(from.towards(to, 0.5) + (to - from).across() * swerve);
            let climb = level.map_or(0.0, |(field, mean)| (self.field(field, point) - mean).abs());
            let wet = f64::from(u8::from(waters.near(point, 4.0 * BANK_CELLS).is_some()));
            (100.0 * self.misfit(&roads.bounds, point) + wet + 10.0 * climb + 0.1 * chance(fold(key, index)), point)
        });
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(from, |(_, point)| point)
    }
}

/// Puts a straight run over a bridge in place of the controls near it. The route keeps its ends.
fn lead_over(controls: &mut Vec<Point>, [from, to]: [Point; 2]) {
    let approach = (to - from) * (APPROACH_CELLS / (to - from).length());
    let (middle, clearance) = (from.towards(to, 0.5), (to - from).length() / 2.0 + 2.0 * APPROACH_CELLS);
    let distance = |leg: usize| {
        Stroke { from: controls[leg], to: controls[leg + 1], radius: 0.0, kind: Kind::Road }.distance(middle)
    };
    let leg = (0..controls.len() - 1).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let is_far = |&index: &usize| (controls[index] - middle).length() > clearance;
    let before = (1..=leg).rfind(is_far).unwrap_or(0);
    let after = (leg + 1..controls.len()).find(is_far).unwrap_or(controls.len() - 1);
    // A spline is straight between the middles of legs that lie in line.
    controls.splice(before + 1..after, [from - approach, from, to, to + approach]);
}
