//! Shapes a river as generator 2 does: it meanders, widens, and ends where it meets the sea.

use rustc_hash::FxHashSet;

use super::geometry::spline;
use super::paths::{self, Cells};
use super::search::Lattice;
use super::wiggles::{MOST_WIGGLE, wiggles};
use super::{Extent, Kind, LandmarkPlanner, Point, Square, Stroke};
use crate::hash::fold;
use crate::rules::Rivers;

/// Rivers that are one tile wide run halfway between the lines that such roads do, so they only ever cross.
pub(super) const RIVER_PHASE: i32 = 2;
/// The most that bends and width take a river from the line of its knots, in cells.
pub(super) const MOST_STRAY: f64 = 96.0;
const DEFAULT_MEANDER: f64 = 13.0;
/// log₂ of the length of each kind of bend, and its share of the `meander`.
const BENDS: [(u32, f64); 3] = [(5, 1.0), (4, 0.65), (3, 0.12)];
const STROKE_CELLS: f64 = 3.0;
/// A shorter course is no river.
const FEWEST_CELLS: f64 = 30.0;
/// A river has its full radius after this many cells, or at its `reach`.
const GROWING_CELLS: f64 = 384.0;
/// Over its last cells, a river widens by this share.
const ESTUARY: (f64, f64) = (20.0, 0.6);
const MOST_RADIUS: f64 = 12.0;

/// A river's strokes, but for its lake, lie within this many cells of the rectangle around its knots.
pub(super) fn stray(rivers: &Rivers) -> f64 {
    let shares: f64 = BENDS.iter().map(|(_, share)| share).sum();
    let swing = MOST_WIGGLE * shares * rivers.meander.unwrap_or(DEFAULT_MEANDER);
    // At its end it runs on: by twice its last step, or through its banks.
    let run_on = if rivers.path.is_some() { 4.0 * (swing + STROKE_CELLS) } else { rivers.bands.widest() + 1.0 };
    swing + run_on + MOST_RADIUS
}

impl LandmarkPlanner<'_> {
    /// Where bends move each point, for a `meander` of 1. That depends on nothing else, so rivers that meet run on together.
    pub(super) fn swings(&self, points: &[Point]) -> Vec<Point> {
        let corners = Vec::from_iter(points.iter().map(|point| point.corner()));
        let mut swings = vec![Point::default(); points.len()];
        for (shift, share) in BENDS {
            let [across, down] = [0, 1].map(|axis| {
                wiggles(shift, fold(self.notes.river_key, axis + 2 * shift), corners.len(), |at| corners[at])
            });
            for (swing, (x, y)) in swings.iter_mut().zip(across.zip(down)) {
                *swing = *swing + Point::new(x, y) * share;
            }
        }
        swings
    }

    fn is_in_sea(&mut self, rivers: &Rivers, point: Point) -> bool {
        self.notes.probe.corner(self.fields, rivers.downhill, point.corner()) < rivers.sea_level
    }

    /// A river's middle line up to its first point in the sea, or else up to its last knot.
    fn line(&mut self, rivers: &Rivers, square: Square) -> Vec<Point> {
        let knots: Vec<_> = self.descent(rivers, square).iter().map(|knot| knot.at).collect();
        let Some(&mouth) = knots.last().filter(|_| knots.len() > 1) else { return Vec::new() };
        let straight = spline(&knots, STROKE_CELLS);
        let mut points = Vec::with_capacity(straight.len() + 1);
        for (&point, swing) in straight.iter().zip(self.swings(&straight)) {
            // The bends die away at the mouth, which must stay where the ground is low.
            let bent = point + swing * rivers.meander.unwrap_or(DEFAULT_MEANDER).min((point - mouth).length() / 2.0);
            points.push(bent);
            // One node tells cheaply that most points are far above the sea.
            if self.field(rivers.downhill, bent) < rivers.sea_level + 0.1 && self.is_in_sea(rivers, bent) {
                break;
            }
        }
        let near_spawn = |(at, radius): (Point, f64)| {
            points
                .iter()
                .any(|&point| (point - at).length() < radius + rivers.radius[1] + rivers.bands.widest() + STROKE_CELLS)
        };
        // The spawn cannot move out of a river's way, so the river does not rise.
        let is_left_out =
            points.len() as f64 * STROKE_CELLS < FEWEST_CELLS || self.spawn_ground().is_some_and(near_spawn);
        if is_left_out { Vec::new() } else { points }
    }

    pub(super) fn shaped_river(&mut self, rivers: &Rivers, square: Square) -> Vec<Stroke> {
        if rivers.path.is_some() {
            return paths::strokes(&self.stream(rivers, square, true), Kind::River);
        }
        let mut line = self.line(rivers, square);
        let [.., before, end] = line[..] else { return Vec::new() };
        if !self.is_in_sea(rivers, end) {
            let lake = self.lake(rivers, end);
            let near_spawn =
                |(at, radius): (Point, f64)| lake.iter().any(|own| own.distance(at) < radius + rivers.bands.widest());
            return if self.spawn_ground().is_some_and(near_spawn) {
                Vec::new()
            } else {
                [self.bed(rivers, &line), lake].concat()
            };
        }
        // It runs on through the ends of its own banks.
        line.push(end + (end - before) * ((rivers.bands.widest() + 1.0) / (end - before).length().max(1e-9)));
        self.bed(rivers, &line)
    }

    /// The strokes along a line. Those in the sea, or whose banks would reach it, have none.
    pub(super) fn bed(&mut self, rivers: &Rivers, line: &[Point]) -> Vec<Stroke> {
        let ends_in_sea = line.last().is_some_and(|&end| self.is_in_sea(rivers, end));
        let [narrow, wide] = rivers.radius;
        let mut strokes = Vec::with_capacity(line.len());
        let noise = wiggles(5, !self.notes.river_key, line.len(), |at| line[at].corner());
        for (index, (&[from, to], noise)) in line.array_windows().zip(noise).enumerate() {
            let [run, left] = [index, line.len() - 2 - index].map(|count| count as f64 * STROKE_CELLS);
            let grown = (run / rivers.reach.min(GROWING_CELLS)).min(1.0).sqrt();
            let flare = if ends_in_sea { ESTUARY.1 * (1.0 - left / ESTUARY.0).max(0.0) } else { 0.0 };
            let varied = 1.0 + flare + 0.6 * noise;
            let radius = ((narrow + (wide - narrow) * grown) * varied).clamp(1.0, MOST_RADIUS);
            let is_mouth = ends_in_sea && left <= radius + rivers.bands.widest() + STROKE_CELLS
                || self.field(rivers.downhill, from) < rivers.sea_level;
            strokes.push(Stroke { from, to, radius, kind: if is_mouth { Kind::Mouth } else { Kind::River } });
        }
        strokes
    }

    /// A river that is one tile wide. Once `joined`, it ends where it first touches one whose source has a lower hash.
    fn stream(&mut self, rivers: &Rivers, square: Square, joined: bool) -> Cells {
        let cache = self.cache;
        let work_out = || if joined { self.tributary(rivers, square) } else { self.snapped(rivers, square) };
        cache.streams.recall((square, joined), work_out)
    }

    fn snapped(&mut self, rivers: &Rivers, square: Square) -> Cells {
        let lattice = Lattice { is_fine: true, phase: RIVER_PHASE };
        let mut line = self.line(rivers, square);
        // The nearest node to its end may lie on land.
        if let [.., before, end] = line[..] {
            line.push(end + (end - before) * 2.0);
        }
        let nodes: Vec<_> = line.iter().map(|point| Point::middle_of(lattice.nearest(point.cell()))).collect();
        let mut cells = paths::through(self.rules.shape, &nodes);
        let is_in_sea = |index: &usize| self.is_in_sea(rivers, Point::middle_of(cells[*index]));
        if let Some(mouth) = (cells.len().saturating_sub(FEWEST_CELLS as usize)..cells.len()).find(is_in_sea) {
            cells.truncate(mouth + 1);
        }
        cells.into()
    }

    fn tributary(&mut self, rivers: &Rivers, square: Square) -> Cells {
        let own = self.stream(rivers, square, false);
        let Some(area) = own.iter().map(|&cell| Extent::between(cell.into(), cell.into())).reduce(Extent::with) else {
            return own;
        };
        let grid = self.rules.shape;
        let key = self.notes.river_key;
        let rank = |square: Square| (square.key(key), square.0, square.1);
        let cells: FxHashSet<_> = own.iter().copied().collect();
        let mut others = FxHashSet::default();
        for other in Square::touching(area.grown(rivers.reach + MOST_STRAY), rivers.spacing)
            .filter(|&other| rank(other) < rank(square))
        {
            // Both keep to one lattice, so two that touch share a cell.
            if self.stream(rivers, other, false).iter().any(|cell| cells.contains(cell)) {
                others.extend(self.stream(rivers, other, true).iter());
            }
        }
        paths::until(grid, &own, &others).into()
    }
}
