//! Plans a river's course from its source down to the sea or a lake.
//!
//! Water moves between the knots of a jittered grid. Where it goes next depends only on the knot,
//! so rivers that meet run on together.

use std::sync::Arc;

use super::geometry::{chance, spline};
use super::riverbeds::{MOST_STRAY, stray};
use super::wiggles::{MOST_WIGGLE, wiggles};
use super::{Course, Extent, Kind, LandmarkPlanner, Point, Square, Stroke};
use crate::fields::NODE_STEP;
use crate::hash::fold;
use crate::route::RouteKind;
use crate::rules::Rivers;

/// Cells between knots.
const KNOT_SPACING: f64 = 32.0;
/// In a hollow, a river looks this many knots away for lower ground before it ends in a lake.
const BREACH_KNOTS: i32 = 3;
/// A course with fewer knots is no river.
const FEWEST_KNOTS: usize = 5;
const MOST_KNOTS: usize = 256;
/// Bends of 2 to this many cells long move the course by about this many cells.
const MEANDER: (u32, f64) = (5, 13.0);
const STROKE_CELLS: f64 = 4.0;
const LAKE_DISCS: u32 = 5;
/// Squares of this many cells share the search for the rivers that may reach them.
const BASIN_SIDE: f64 = 256.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    square: Square,
    pub at: Point,
    height: f64,
}

impl LandmarkPlanner<'_> {
    /// The strokes of rivers and lakes that may lay a stamp in an area.
    pub fn waters(&mut self, area: Extent) -> Vec<Stroke> {
        let Some(rivers) = self.rules.landmarks.rivers.as_ref().filter(|_| self.preset.has_rivers()) else {
            return Vec::new();
        };
        let area = area.grown(rivers.bands.widest());
        let mut strokes = self.landmark_routes(RouteKind::River, area);
        strokes.extend(Course::strokes_within(self.river_courses(rivers, area), area));
        strokes
    }

    /// Those that may touch an area, each with the square of its source.
    pub(super) fn river_courses(&mut self, rivers: &Rivers, area: Extent) -> Vec<(Square, Arc<Course>)> {
        let mut sources = Vec::new();
        for square in Square::touching(area, BASIN_SIDE) {
            let basin = self.cache.basins.recall(square, || self.basin(rivers, square));
            sources.extend(basin.iter().filter(|(_, valley)| valley.touches(area)).map(|&(source, _)| source));
        }
        // Row by row, since the first of two strokes that are equally near counts.
        sources.sort_unstable_by_key(|source| (source.1, source.0));
        sources.dedup();
        self.cache.rivers.recall_all(sources.into_iter(), |square| {
            let own =
                if self.is_first_generator() { self.river(rivers, square) } else { self.shaped_river(rivers, square) };
            Arc::new(Course::new(own))
        })
    }

    /// The valleys that touch a square, each with the square of its source.
    fn basin(&mut self, rivers: &Rivers, square: Square) -> Arc<[(Square, Extent)]> {
        // A source lies up to a knot outside its square, and bends and lakes reach past a course's knots.
        let reach =
            rivers.reach + KNOT_SPACING + 2.0 * (MEANDER.1 + rivers.lake_radius + rivers.radius[0] + rivers.radius[1]);
        let reach = if self.is_first_generator() { reach } else { reach + MOST_STRAY };
        let area = square.extent(BASIN_SIDE);
        let sources = Square::touching(area.grown(reach), rivers.spacing);
        let all = self.cache.valleys.recall_all(sources, |source| self.valley(rivers, source));
        all.into_iter().filter_map(|(source, valley)| Some((source, valley.filter(|own| own.touches(area))?))).collect()
    }

    /// A rectangle that a source's river cannot leave. It takes far less work than the river's shape.
    fn valley(&mut self, rivers: &Rivers, square: Square) -> Option<Extent> {
        let knots = Some(self.descent(rivers, square)).filter(|knots| knots.len() > 1)?;
        let around = knots.iter().map(|knot| Extent::between(knot.at, knot.at)).reduce(Extent::with)?;
        let stray = match self.is_first_generator() {
            true => MOST_WIGGLE * MEANDER.1 + 2.0 * rivers.radius[0] + rivers.radius[1],
            false => stray(rivers),
        };
        Some(around.grown(stray + 2.0 * rivers.lake_radius))
    }

    fn knot(&mut self, rivers: &Rivers, square: Square) -> Knot {
        self.noted(|notes| &mut notes.knots, square, |landmarks| landmarks.tie_knot(rivers, square))
    }

    fn tie_knot(&mut self, rivers: &Rivers, square: Square) -> Knot {
        let moved =
            square.middle(KNOT_SPACING) + Point::random(square.key(!self.notes.river_key)) * (0.35 * KNOT_SPACING);
        // On a node, the height is exactly what the solvers see.
        let at = Point::from((moved * (1.0 / NODE_STEP as f64)).corner()) * NODE_STEP as f64;
        Knot { square, at, height: self.field(rivers.downhill, at) }
    }

    /// The steepest way down, within the nearest ring of knots that has any.
    fn downstream(&mut self, rivers: &Rivers, from: Knot) -> Option<Knot> {
        (1..=BREACH_KNOTS).find_map(|ring| {
            let mut steepest: Option<(f64, Knot)> = None;
            for dy in -ring..=ring {
                for dx in (-ring..ring + 1).step_by(if dy.abs() == ring { 1 } else { 2 * ring as usize }) {
                    let knot = self.knot(rivers, Square(from.square.0 + dx, from.square.1 + dy));
                    if knot.height < from.height {
                        let rise = (knot.height - from.height) / (knot.at - from.at).length();
                        steepest = steepest.filter(|&(least, _)| least <= rise).or(Some((rise, knot)));
                    }
                }
            }
            steepest.map(|(_, knot)| knot)
        })
    }

    /// Knots of falling height from a square's source, if it has one.
    pub(super) fn descent(&mut self, rivers: &Rivers, square: Square) -> Vec<Knot> {
        let source =
            square.middle(rivers.spacing) + Point::random(square.key(self.notes.river_key)) * (rivers.spacing / 2.0);
        let mut last = self.knot(rivers, Square::of(source, KNOT_SPACING));
        if !self.suits(&rivers.bounds, rivers.ground, last.at) {
            return Vec::new();
        }
        let (mut knots, area) = (vec![last], Extent::between(last.at, last.at).grown(rivers.reach));
        while last.height >= rivers.sea_level
            && knots.len() < MOST_KNOTS
            && let Some(next) = self.downstream(rivers, last).filter(|next| area.contains(next.at))
        {
            knots.push(next);
            last = next;
        }
        knots
    }

    /// Around a knot.
    pub(super) fn lake(&self, rivers: &Rivers, at: Point) -> Vec<Stroke> {
        let key = Square::of(at, KNOT_SPACING).key(self.notes.river_key);
        let disc = |key: u32| Stroke {
            from: at,
            to: at + Point::random(key) * rivers.lake_radius,
            radius: rivers.lake_radius * (0.4 + 0.6 * chance(fold(key, 0))),
            kind: Kind::Lake,
        };
        (0..LAKE_DISCS).map(|index| disc(fold(key, index))).collect()
    }

    /// As generator 1 shapes it.
    fn river(&mut self, rivers: &Rivers, square: Square) -> Vec<Stroke> {
        let knots = self.descent(rivers, square);
        let Some(&mouth) = knots.last().filter(|_| knots.len() >= FEWEST_KNOTS) else { return Vec::new() };
        let key = self.notes.river_key;
        let controls: Vec<_> = knots.iter().map(|knot| knot.at).collect();
        let line = spline(&controls, STROKE_CELLS);
        let corners = Vec::from_iter(line.iter().map(|point| point.corner()));
        let [across, down] = [1, 2].map(|axis| wiggles(MEANDER.0, fold(key, axis), line.len(), |at| corners[at]));
        let meander = |(&point, (x, y)): (&Point, (f64, f64))| {
            // The bends die away at the mouth, which must stay where the ground is low.
            point + Point::new(x, y) * (MEANDER.1 * ((point - mouth.at).length() / KNOT_SPACING).min(1.0))
        };
        let points: Vec<_> = line.iter().zip(across.zip(down)).map(meander).collect();
        let [narrow, wide] = rivers.radius;
        let mut strokes = vec![Stroke::disc(points[0], 2.0 * narrow, Kind::Lake)];
        strokes.extend((0..).zip(points.array_windows()).map(|(index, &[from, to])| {
            let grown = (f64::from(index) * STROKE_CELLS / rivers.reach).min(1.0).sqrt();
            Stroke { from, to, radius: narrow + (wide - narrow) * grown, kind: Kind::River }
        }));
        if mouth.height >= rivers.sea_level {
            strokes.extend(self.lake(rivers, mouth.at));
        }
        // The spawn cannot move out of a river's way, so the river does not rise.
        let near_spawn = |(at, radius): (Point, f64)| {
            strokes.iter().any(|stroke| stroke.distance(at) < radius + rivers.bands.widest())
        };
        if self.spawn_ground().is_some_and(near_spawn) { Vec::new() } else { strokes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pack;
    use crate::solve::Settings;

    #[test]
    fn rivers_run_downhill_and_end_in_the_sea_or_a_lake() {
        let rules = Pack::builtin("overworld").unwrap().generator(crate::Generator::V1).compile().unwrap();
        let (rivers, knobs) = (rules.compiled().landmarks.rivers.as_ref().unwrap(), rules.knobs().iter());
        let settings = Settings::new(
            rules.compiled(),
            0,
            5.into(),
            knobs.map(|knob| knob.default_value()).collect(),
            Default::default(),
        );
        let mut endings = [0, 0];
        for square in (0..900).map(|index| Square(index % 30, index / 30)) {
            let (knots, strokes) = settings
                .with_landmarks(|landmarks| (landmarks.descent(rivers, square), landmarks.river(rivers, square)));
            let Some(last) = strokes.last() else { continue };
            let height = |point: Point| settings.field("elevation", point.corner()).unwrap();
            assert!(knots.is_sorted_by(|a, b| height(a.at) > height(b.at)));
            assert!(strokes.iter().filter(|stroke| stroke.kind == Kind::River).is_sorted_by(|a, b| a.to == b.from));
            assert!(last.kind == Kind::Lake || height(last.to) < 0.0);
            endings[usize::from(last.kind == Kind::Lake)] += 1;
        }
        assert!(endings.iter().all(|&count| count > 5), "{endings:?}");
    }
}
