//! Plans one road as generator 1 does: a spline whose legs swerve. Stored worlds depend on every detail.
//!
//! A road that cannot keep to its bounds, or cannot cross each river on a short, straight bridge, is not built at all.

use super::geometry::{chance, spline};
use super::lanes::{BANK_CELLS, STROKE_CELLS, Waters};
use super::{Course, Extent, Kind, LandmarkPlanner, Point, Stroke};
use crate::hash::fold;
use crate::rules::Roads;

/// A route is halved until its legs are at most this many cells.
const LONGEST_LEG: f64 = 28.0;
/// Where a leg's middle may go: to the side, in shares of its length.
const SWERVES: [f64; 5] = [-0.26, -0.13, 0.0, 0.13, 0.26];
/// From a bridge's middle to either end, at most.
const LONGEST_HALF_SPAN: u32 = 9;
/// The road runs straight for this many cells before and after.
const APPROACH_CELLS: f64 = 6.0;
const MOST_BRIDGES: usize = 3;
/// How far bridges may push a road outside the squares of its two sites.
pub(super) const OVERREACH: f64 = 2.0 * LONGEST_HALF_SPAN as f64 + APPROACH_CELLS;

impl Waters {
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
    pub(super) fn spline_road(
        &mut self,
        roads: &Roads,
        ends: [Point; 2],
        area: Extent,
        key: u32,
    ) -> Option<Vec<Point>> {
        let waters = Waters(Course::new(self.waters(area.grown(OVERREACH + BANK_CELLS))));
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
                let mut fits = |&point: &Point| self.notes.probe.fits(self.fields, &roads.bounds, point.corner());
                return (line.iter().all(|&point| limit.contains(point)) && line.iter().step_by(2).all(&mut fits))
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
