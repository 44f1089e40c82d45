//! Lays ponds and rivers into the hills. A river's level is the lowest that it has met, in the land, a pond or another
//! river, so it does not run uphill.

use std::sync::Arc;

use super::grading::{Grade, Pull, ease};
use super::hills::NODE_CELLS;
use super::{Sampler, Stage};
use crate::grid::Cell;
use crate::landmarks::{Extent, Kind, LandmarkId, Memo, Point, Stroke};
use crate::route::RouteKind;

/// A river is level for this many cells past its edge, which holds its shore's tiles.
const BANK: f64 = 1.5;
const VALLEY: f64 = 14.0;
/// A river falls towards a lower one by at most this many cells for each that it comes nearer. Its course is planned
/// with a gentler fall, so that the land finds it already down there, and it does not rise again beyond.
const FALL: f64 = 4.0;
const PLANNED_FALL: f64 = 1.0;
/// In strokes.
const LONGEST_BEND: usize = 32;
/// Water holds the land to its level, less and less for this many cells from its bank.
const HOLD: f64 = 3.0;
/// Land that is less high counts more and more as the sea.
const SHORE_HEIGHT: f64 = 0.25;

#[derive(Clone, Copy)]
pub(super) struct Watered {
    pub height: f64,
    /// 0 where it carries water, so that nothing else may move it, and 1 away from that.
    pub dryness: f64,
}

impl Sampler<'_, '_> {
    pub(super) fn watered(&mut self, at: Point) -> Watered {
        let hill = self.hill(at);
        if hill <= 0.0 {
            return Watered { height: hill, dryness: 0.0 };
        }
        let ashore = ease(hill / SHORE_HEIGHT);
        let ponds = Pull::of(&self.grades(Stage::Ponds, at, Self::pond_grades), at);
        let rivers = lowest(&self.grades(Stage::Rivers, at, Self::river_grades), at, FALL);
        let height = rivers.on(ponds.on(hill, 1.0), 1.0);
        // Nothing lifts the sea.
        let height = height.min(hill + (height - hill) * ashore);
        Watered { height, dryness: ashore * ease(ponds.gap.min(rivers.gap) / HOLD) }
    }

    pub(super) fn river_grades(&mut self, area: Extent) -> Vec<Grade> {
        self.rivers_in(area, &self.land.rivers, Self::lowest_lone_river)
    }

    /// The level at a point, if no river had heeded any other.
    fn lowest_lone_river(&mut self, at: Point) -> f64 {
        lowest(&self.grades(Stage::LoneRivers, at, Self::lone_river_grades), at, PLANNED_FALL).target
    }

    fn lone_river_grades(&mut self, area: Extent) -> Vec<Grade> {
        self.rivers_in(area, &self.land.lone_rivers, Self::still_level)
    }

    /// `highest` tells how high a river may lie at a point.
    fn rivers_in(
        &mut self,
        area: Extent,
        kept: &Memo<LandmarkId, Arc<[Grade]>>,
        highest: fn(&mut Self, Point) -> f64,
    ) -> Vec<Grade> {
        let mut grades = Vec::new();
        for (course, (id, own)) in (0..).zip(self.planner.courses(RouteKind::River, area.grown(BANK + VALLEY))) {
            let whole = kept.recall(id, || descend(own.strokes(), |at| highest(self, at)));
            // A river falls to its own lake as it does to another river.
            let numbered =
                |&grade: &Grade| Grade { course: 2 * course + u32::from(grade.stroke.kind == Kind::Lake), ..grade };
            grades.extend(whole.iter().filter(|grade| grade.reaches(area)).map(numbered));
        }
        grades
    }

    /// That of the pond at a point, or else of the hills.
    fn still_level(&mut self, at: Point) -> f64 {
        let node = (at * (1.0 / f64::from(NODE_CELLS))).corner();
        let pond = self.pond(Cell::new(node.x * NODE_CELLS, node.y * NODE_CELLS));
        pond.unwrap_or_else(|| self.hill(at).max(0.0))
    }
}

/// The levels of a river's strokes, from its source on.
fn descend(strokes: &[Stroke], mut highest: impl FnMut(Point) -> f64) -> Arc<[Grade]> {
    let course = Vec::from_iter(strokes.iter().filter(|stroke| stroke.kind != Kind::Lake));
    let ends = Vec::from_iter(course.iter().map(|stroke| highest(stroke.to)));
    let (mut level, mut index) = (strokes.first().map_or(0.0, |first| highest(first.from)), 0);
    let grade = |stroke: &Stroke| {
        let before = level;
        if stroke.kind != Kind::Lake {
            level = ends[index..][..pooled(&course[index..])].iter().copied().fold(level, f64::min);
            index += 1;
        }
        let stroke = Stroke { radius: stroke.radius + BANK, ..*stroke };
        Grade { stroke, heights: [before, level], verge: VALLEY, course: 0 }
    };
    strokes.iter().map(grade).collect()
}

/// How many of some strokes share the first one's level. Where a bend comes back to touch the river, it is one pool.
fn pooled(strokes: &[&Stroke]) -> usize {
    let (first, mut run, mut count) = (strokes[0], 0.0, 1);
    for (index, stroke) in strokes.iter().enumerate().take(LONGEST_BEND).skip(1) {
        run += (stroke.to - stroke.from).length();
        let apart = (stroke.to - first.to).length();
        if apart < first.radius + stroke.radius + 2.0 * BANK + HOLD && run > 1.5 * apart {
            count = index + 1;
        }
    }
    count
}

/// The pull of several rivers, of which the lowest wins where they run together.
fn lowest(grades: &[Grade], at: Point, fall: f64) -> Pull {
    let pulls = Vec::from_iter(grades.chunk_by(|a, b| a.course == b.course).map(|river| Pull::of(river, at)));
    let pulls = pulls.iter().filter(|pull| pull.strength > 0.0);
    let strength = pulls.clone().map(|pull| pull.strength).fold(0.0, f64::max);
    let gap = pulls.clone().map(|pull| pull.gap).fold(f64::INFINITY, f64::min);
    let target = pulls.map(|pull| pull.target + (pull.gap - gap) * fall).reduce(f64::min);
    Pull { target: target.unwrap_or(0.0), strength, gap }
}
