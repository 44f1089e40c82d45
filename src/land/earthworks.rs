//! Flattens the land under bridges, sites, the spawn and roads.

use super::grading::{Grade, Pull};
use super::waters::Watered;
use super::{Sampler, Stage};
use crate::landmarks::{Extent, Kind, Point, Stroke};

/// A river is level for this many cells past its banks around a crossing, so that the bridge is.
const ABUTMENT: f64 = 2.5;
const CROSSING_VERGE: f64 = 6.0;
/// No river's bank is further from its middle, in cells.
const WIDEST_RIVER: f64 = 14.0;
const SITE_VERGE: f64 = 18.0;
/// A site looks for water at points this many cells apart.
const SOUNDING: f64 = 3.0;
/// A road is flat for this many cells past its narrowest stamp, which holds all the corners of its tiles.
const SHOULDER: f64 = 1.0;
const ROAD_VERGE: f64 = 6.0;

impl Sampler<'_, '_> {
    /// The level with all that flattens it.
    pub(super) fn finished(&mut self, at: Point) -> f64 {
        let Watered { height, dryness } = self.settled(at);
        if dryness == 0.0 {
            return height;
        }
        Pull::of(&self.grades(Stage::Roads, at, Self::road_grades), at).on(height, dryness)
    }

    /// Without roads.
    fn settled(&mut self, at: Point) -> Watered {
        let mut land = self.watered(at);
        let sites = Pull::of(&self.grades(Stage::Sites, at, Self::site_grades), at);
        if land.height <= 0.0 {
            // A site that reaches into the sea stands on a shoal.
            land.height *= 1.0 - sites.strength;
        } else {
            land.height = Pull::of(&self.grades(Stage::Crossings, at, Self::crossing_grades), at).on(land.height, 1.0);
            land.height = sites.on(land.height, land.dryness);
        }
        land
    }

    fn crossing_grades(&mut self, area: Extent) -> Vec<Grade> {
        let area = area.grown(WIDEST_RIVER + ABUTMENT + CROSSING_VERGE);
        let roads = self.planner.roads(area);
        let rivers = if roads.is_empty() { Vec::new() } else { self.river_grades(area) };
        let mut grades = Vec::new();
        for road in &roads {
            for river in rivers.iter().map(|grade| &grade.stroke).filter(|stroke| stroke.kind != Kind::Lake) {
                if let Some(at) = crossing(road, river) {
                    let disc = Stroke::disc(at, river.radius + ABUTMENT, Kind::River);
                    grades.push(Grade::flat(disc, self.watered(at).height.max(0.0), CROSSING_VERGE));
                }
            }
        }
        grades
    }

    fn site_grades(&mut self, area: Extent) -> Vec<Grade> {
        let (area, landmarks) = (area.grown(SITE_VERGE), &self.planner.rules.landmarks);
        let mut discs = self.planner.sites(area.grown(self.planner.widest_reach()));
        for disc in &mut discs {
            disc.radius = if let Kind::Site(kind) = disc.kind {
                landmarks.sites[kind].radius
            } else {
                self.planner.reach(disc.kind)
            };
        }
        for placed in self.planner.prefabs(area) {
            let Extent { low, high } = self.planner.extent_of(placed);
            discs.push(Stroke::disc(low.towards(high, 0.5), (high - low).length() / 2.0, Kind::Site(0)));
        }
        discs.retain(|disc| disc.extent().touches(area));
        let spawn_ground = self.planner.spawn_ground();
        let grade = |disc: Stroke| {
            // The spawn and its home lie too near each other to differ.
            let shared = spawn_ground.filter(|&(middle, radius)| (disc.from - middle).length() <= radius);
            let (middle, radius) = shared.unwrap_or((disc.from, disc.radius));
            Grade::flat(disc, self.site_level(middle, radius), SITE_VERGE)
        };
        discs.into_iter().map(grade).collect()
    }

    /// That of its middle. Water cannot move, so a site that holds any lies at the level of the lowest.
    fn site_level(&mut self, middle: Point, radius: f64) -> f64 {
        let steps = (radius / SOUNDING).ceil() as i32;
        let mut lowest_water: Option<f64> = None;
        for (x, y) in (-steps..=steps).flat_map(|y| (-steps..=steps).map(move |x| (x, y))) {
            let offset = Point::new(x.into(), y.into()) * SOUNDING;
            let land = (offset.length() <= radius).then(|| self.watered(middle + offset));
            if let Some(Watered { height, .. }) = land.filter(|land| land.dryness < 1.0) {
                lowest_water = Some(lowest_water.map_or(height, |lowest| lowest.min(height)));
            }
        }
        lowest_water.unwrap_or_else(|| self.watered(middle).height).max(0.0)
    }

    fn road_grades(&mut self, area: Extent) -> Vec<Grade> {
        let radius = self.planner.bands(Kind::Road).first().map_or(0.0, |band| band.1) + SHOULDER;
        let strokes = self.planner.roads(area.grown(radius + ROAD_VERGE));
        let grade = |stroke: Stroke| Grade {
            heights: [stroke.from, stroke.to].map(|end| self.settled(end).height.max(0.0)),
            stroke: Stroke { radius, ..stroke },
            verge: ROAD_VERGE,
            course: 0,
        };
        strokes.into_iter().map(grade).collect()
    }
}

/// Where the middle lines of two strokes meet.
fn crossing(a: &Stroke, b: &Stroke) -> Option<Point> {
    let (along_a, along_b, between) = (a.to - a.from, b.to - b.from, b.from - a.from);
    let area = along_a.dot(along_b.across());
    let shares = [between.dot(along_b.across()) / area, between.dot(along_a.across()) / area];
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| a.from.towards(a.to, shares[0]))
}
