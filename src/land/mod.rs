//! Works out the height of the land at any corner of a cell.
//!
//! The *level* needs no tile. `hills` takes it from a field and `erosion` weathers it. Then `waters` flattens it under
//! ponds and rivers, and `earthworks` under sites and roads. `terraces` has what tiles add to it.
//!
//! The floats use only + − × ÷, rounding and square roots, and heights are rounded to whole steps, so every machine
//! gets the same land.

mod earthworks;
mod erosion;
mod grading;
mod hills;
mod ponds;
mod terraces;
mod waters;

use std::sync::Arc;

use grading::Grade;
use rustc_hash::FxHashMap;
pub(crate) use terraces::Terraces;
use terraces::ZoneTerraces;

use crate::appearance::{Appearance, LandShape};
use crate::grid::{CHUNK_SIDE, Cell, Chunk};
use crate::landmarks::{Extent, LandmarkId, LandmarkPlanner, Memo, Point};
use crate::solve::Settings;

/// Heights are whole numbers of this share of a cell.
pub(crate) const STEPS: f64 = 256.0;
/// The corners along a side of [`Levels`]: a chunk's, and one more beyond each edge for slopes.
pub(crate) const LEVELS_SIDE: usize = CHUNK_SIDE as usize + 3;
/// The deepest that the field sinks the bed of the sea, in cells.
const DEEPEST: f64 = 12.0;
/// What each cache may keep.
const KEPT_BYTES: usize = 1 << 20;
/// Corners up to this many cells apart still show ponds and rivers.
const WATERS_STEP: i32 = 2;

/// The level of a square of corners, in [`STEPS`]. Below 0 it stands for a level of 0, over a sea that is so much deeper.
#[derive(Debug)]
pub(crate) struct Levels(Box<[i32]>);

impl Levels {
    fn signed(&self, [x, y]: [i32; 2]) -> i32 {
        self.0[(y + 1) as usize * LEVELS_SIDE + (x + 1) as usize]
    }

    /// `corner` counts from the first, and runs from -1 to 33.
    pub fn level(&self, corner: [i32; 2]) -> i32 {
        self.signed(corner).max(0)
    }

    /// How much deeper a bed lies there.
    pub fn sunk(&self, corner: [i32; 2]) -> i32 {
        -self.signed(corner).min(0)
    }
}

/// The land of one world, under one painting.
#[derive(Debug)]
pub(crate) struct Land {
    pub settings: Arc<Settings>,
    appearance: Arc<Appearance>,
    pub terraces: Arc<Terraces>,
    zones: Arc<ZoneTerraces>,
    erosion_key: u32,
    chunks: Memo<Chunk, Arc<Levels>>,
    /// What each stage flattens in a tract.
    grades: Memo<(Stage, Tract), Arc<[Grade]>>,
    /// Whole rivers: as if each were alone, and then as they are.
    lone_rivers: Memo<LandmarkId, Arc<[Grade]>>,
    rivers: Memo<LandmarkId, Arc<[Grade]>>,
}

/// Each reads only those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    Ponds,
    /// Each river as if it were alone.
    LoneRivers,
    Rivers,
    Crossings,
    Sites,
    Roads,
}

/// A square of a chunk's size around a corner of chunks, so that a chunk and its margin touch only four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Tract(Chunk);

impl Tract {
    fn of(point: Point) -> Self {
        Self(point.cell().offset(CHUNK_SIDE / 2, CHUNK_SIDE / 2).chunk())
    }

    fn extent(self) -> Extent {
        let middle = Point::from(self.0.origin());
        Extent::between(middle, middle).grown(f64::from(CHUNK_SIDE / 2))
    }
}

impl Land {
    pub fn new(settings: &Arc<Settings>, appearance: &Arc<Appearance>) -> Self {
        let terraces = Arc::new(Terraces::new(&settings.rules, &appearance.land));
        Self::with(settings, appearance, terraces, Arc::new(ZoneTerraces::new(&settings.rules)))
    }

    /// The land of the same pack under other settings.
    pub fn under(&self, settings: &Arc<Settings>) -> Self {
        match self.settings.is_akin_to(settings) {
            true => Self::with(settings, &self.appearance, self.terraces.clone(), self.zones.clone()),
            false => Self::new(settings, &self.appearance),
        }
    }

    fn with(
        settings: &Arc<Settings>,
        appearance: &Arc<Appearance>,
        terraces: Arc<Terraces>,
        zones: Arc<ZoneTerraces>,
    ) -> Self {
        Self {
            settings: settings.clone(),
            appearance: appearance.clone(),
            terraces,
            zones,
            erosion_key: settings.seed.key("erosion"),
            chunks: Memo::new(2 * KEPT_BYTES, |levels| size_of_val(&*levels.0)),
            grades: Memo::new(KEPT_BYTES, |grades| size_of_val(&**grades)),
            lone_rivers: Memo::new(4 * KEPT_BYTES, |grades| size_of_val(&**grades)),
            rivers: Memo::new(4 * KEPT_BYTES, |grades| size_of_val(&**grades)),
        }
    }

    fn shape(&self) -> &LandShape {
        &self.appearance.land
    }

    /// `None` if the land is level.
    fn field(&self) -> Option<usize> {
        self.shape().field.filter(|_| !self.settings.preset().is_plain && self.shape().heights.len() > 1)
    }

    fn sample<T>(&self, ask: impl FnOnce(&mut Sampler) -> T) -> T {
        self.settings.with_landmarks(|planner| {
            ask(&mut Sampler {
                land: self,
                planner,
                nodes: FxHashMap::default(),
                slopes: FxHashMap::default(),
                ponds: FxHashMap::default(),
                grades: FxHashMap::default(),
            })
        })
    }

    pub fn chunk(&self, chunk: Chunk) -> Arc<Levels> {
        self.chunks.recall(chunk, || Arc::new(self.levels(chunk.origin(), 1)))
    }

    /// The corners that are `step` cells apart, from `first` on. What is too small for the step is left out.
    pub fn levels(&self, first: Cell, step: i32) -> Levels {
        let corners = corners(first, step);
        if self.field().is_none() {
            return Levels(corners.map(|_| 0).collect());
        }
        self.sample(|sampler| {
            let height = |corner: Cell| match step {
                1 => sampler.finished(corner.into()),
                ..=WATERS_STEP => sampler.watered(corner.into()).height,
                _ => sampler.weathered(corner, step),
            };
            Levels(corners.map(height).map(|height| (height.max(-DEEPEST) * STEPS).round() as i32).collect())
        })
    }

    /// For the same corners as some [`levels`](Self::levels): about what their tiles would add, in [`STEPS`].
    #[cfg(feature = "render")]
    pub fn likely_terraces(&self, first: Cell, step: i32, levels: &Levels) -> Vec<i32> {
        /// Further out, ponds and cliffs would only be speckle beside the hills.
        const TERRACES_STEP: i32 = 8;
        if step > TERRACES_STEP && self.field().is_some() {
            let bed = self.terraces.range[0];
            return levels.0.iter().map(|&level| if level < 0 { bed } else { 0 }).collect();
        }
        self.sample(|sampler| corners(first, step).map(|corner| sampler.zone(corner).height).collect())
    }

    /// Lends `ask` a function from a point to about its level, and to about what tiles would add, in cells. No landmark
    /// is planned for that.
    pub fn roughly<T>(&self, ask: impl FnOnce(&mut dyn FnMut([f64; 2]) -> [f64; 2]) -> T) -> T {
        self.sample(|sampler| {
            ask(&mut |[x, y]| {
                let point = Point::new(x, y);
                let level = if self.field().is_some() { sampler.hill(point).max(0.0) } else { 0.0 };
                [level, f64::from(sampler.zone(point.corner()).height) / STEPS]
            })
        })
    }
}

fn corners(first: Cell, step: i32) -> impl Iterator<Item = Cell> {
    let along = move || (-1..LEVELS_SIDE as i32 - 1).map(move |index| index * step);
    along().flat_map(move |y| along().map(move |x| first.offset(x, y)))
}

/// Answers one caller's questions, and remembers what they share.
struct Sampler<'a, 'p> {
    land: &'a Land,
    planner: &'a mut LandmarkPlanner<'p>,
    /// The weathered height of each node.
    nodes: FxHashMap<Cell, f64>,
    slopes: FxHashMap<Cell, Point>,
    /// The level of the pond at each node, if it lies in one.
    ponds: FxHashMap<Cell, Option<f64>>,
    grades: FxHashMap<(Stage, Tract), Arc<[Grade]>>,
}

impl Sampler<'_, '_> {
    /// What a stage flattens near a point. `find` lists all that may touch an area.
    fn grades(&mut self, stage: Stage, at: Point, find: fn(&mut Self, Extent) -> Vec<Grade>) -> Arc<[Grade]> {
        let key = (stage, Tract::of(at));
        if let Some(known) = self.grades.get(&key) {
            return known.clone();
        }
        let grades = self.land.grades.recall(key, || {
            let area = key.1.extent();
            find(self, area).into_iter().filter(|grade| grade.reaches(area)).collect()
        });
        self.grades.insert(key, grades.clone());
        grades
    }

    fn zone(&mut self, corner: Cell) -> terraces::ZoneTerrace {
        let zone = self.planner.notes.probe.zone(self.planner.fields, corner);
        self.land.zones.get(&self.land.settings, &self.land.terraces, zone)
    }
}
