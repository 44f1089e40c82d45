//! Lays ponds and rivers into the hills. A river's level is the lowest that it has met, so it never runs uphill.

use std::sync::Arc;

use super::grading::{Grade, Pull, ease};
use super::hills::NODE_CELLS;
use super::{Sampler, Stage};
use crate::grid::Cell;
use crate::landmarks::{Extent, Kind, Point, Stroke};
use crate::route::RouteKind;

/// A river is level for this many cells past its edge, which holds its shore's tiles.
const BANK: f64 = 1.5;
const VALLEY: f64 = 14.0;
/// Where two rivers meet, one that lies up to this many cells higher falls to the other.
const HIGHEST_FALL: f64 = 24.0;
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
        let rivers = lowest(&self.grades(Stage::Rivers, at, Self::river_grades), at);
        let height = rivers.on(ponds.on(hill, 1.0), 1.0);
        // Nothing lifts the sea.
        let height = height.min(hill + (height - hill) * ashore);
        Watered { height, dryness: ashore * ease(ponds.gap.min(rivers.gap) / HOLD) }
    }

    pub(super) fn river_grades(&mut self, area: Extent) -> Vec<Grade> {
        let mut grades = Vec::new();
        for (course, (id, own)) in (0..).zip(self.planner.courses(RouteKind::River, area.grown(BANK + VALLEY))) {
            let whole = self.land.rivers.recall(id, || self.descend(own.strokes()));
            grades.extend(whole.iter().filter(|grade| grade.reaches(area)).map(|&grade| Grade { course, ..grade }));
        }
        grades
    }

    /// The levels of a river's strokes, from its source on.
    fn descend(&mut self, strokes: &[Stroke]) -> Arc<[Grade]> {
        let mut level = strokes.first().map_or(0.0, |first| self.still_level(first.from));
        let grade = |stroke: &Stroke| {
            let before = level;
            if stroke.kind != Kind::Lake {
                level = level.min(self.still_level(stroke.to));
            }
            let stroke = Stroke { radius: stroke.radius + BANK, ..*stroke };
            Grade { stroke, heights: [before, level], verge: VALLEY, course: 0 }
        };
        strokes.iter().map(grade).collect()
    }

    /// That of the pond at a point, or else of the hills.
    fn still_level(&mut self, at: Point) -> f64 {
        let node = (at * (1.0 / f64::from(NODE_CELLS))).corner();
        let pond = self.pond(Cell::new(node.x * NODE_CELLS, node.y * NODE_CELLS));
        pond.unwrap_or_else(|| self.hill(at).max(0.0))
    }
}

/// The pull of several rivers, of which the lowest wins where they run together.
fn lowest(grades: &[Grade], at: Point) -> Pull {
    let pulls = Vec::from_iter(grades.chunk_by(|a, b| a.course == b.course).map(|river| Pull::of(river, at)));
    let pulls = pulls.iter().filter(|pull| pull.strength > 0.0);
    let strength = pulls.clone().map(|pull| pull.strength).fold(0.0, f64::max);
    let target =
        pulls.clone().map(|pull| pull.target + (1.0 - pull.strength / strength) * HIGHEST_FALL).reduce(f64::min);
    Pull { target: target.unwrap_or(0.0), strength, gap: pulls.map(|pull| pull.gap).fold(f64::INFINITY, f64::min) }
}
