//! Diagnoses packs and validates worlds.
//!
//! The validators read finished tiles, the pack as authored and the planned landmarks. None uses
//! the solver's tables.

mod courses;
mod cover;
mod diagnose;
mod lines;
mod pairs;
mod prefabs;
mod reach;
mod spawn;
mod stamps;
#[cfg(test)]
mod tests;

use std::fmt;

pub use diagnose::{Finding, neighbours};

use crate::compile::Rules;
use crate::grid::{Cell, Chunk, Region};
use crate::hash::fold;
use crate::landmarks::{Extent, Kind, Point, Stroke};
use crate::rules::LayerId;
use crate::world::{Map, World, WorldError};

/// Cells to each side of the places that are looked at. The spawn's reaches past its home.
const REACH: u32 = 80;
/// The second place is the best of this many, up to this many cells from the origin.
const FAR_PLACES: (u32, f64) = (24, 40_000.0);

/// A finite level is looked at whole up to this many cells to each side of its middle.
const LEVEL_REACH: u32 = 512;

/// What [`diagnose`] finds. [`Rules::warnings`] also says why each lost tile is lost, and whether a layer is frozen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Those of [`findings`], and then one for each `cover` that the world misses.
    pub findings: Vec<Finding>,
    /// The blocks that were solved for the samples.
    pub blocks: u64,
    /// Those of them that fell back.
    pub fallback_blocks: u64,
    /// For each layer, the share of each terrain, and of each tile that is none, from the largest down.
    pub cover: Vec<(LayerId, Vec<(String, f64)>)>,
}

/// What can be told from the rules alone, at once: of the tiles from the bottom layer up, and then of the landmarks.
pub fn findings(rules: &Rules) -> Vec<Finding> {
    diagnose::of_tiles(rules.compiled())
        .chain(stamps::findings(rules.compiled()))
        .chain(prefabs::findings(rules.compiled()))
        .collect()
}

/// Looks at a world's rules, and at squares spread over it.
pub fn diagnose(world: &mut World) -> Result<Diagnosis, WorldError> {
    let (rules, before) = (world.rules().clone(), world.stats());
    let sample = cover::Sample::take(world)?;
    let mut findings = findings(&rules);
    // Covers speak of the endless world, with the first preset and the knobs as they come. Its own rooms hide them.
    let is_as_authored =
        world.settings().preset == 0 && world.knobs().all(|(knob, value)| value == knob.default_value());
    if is_as_authored && world.level().is_none() && world.settings().preset().connect.is_none() {
        findings.extend(sample.findings(rules.compiled()));
    }
    Ok(Diagnosis {
        findings,
        blocks: world.stats().blocks - before.blocks,
        fallback_blocks: world.stats().fallback_blocks - before.fallback_blocks,
        cover: rules
            .layers()
            .map(|id| (id, sample.cover(rules.compiled(), &rules.compiled().layers[id.index()])))
            .collect(),
    })
}

/// A promise that a world can break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Promise {
    /// Neighbouring tiles obey the pack's sockets.
    Rules,
    /// Nothing solid stands on the spawn.
    ClearSpawn,
    /// The spawn's site, or else some site or road, can be reached from it on foot.
    WayOut,
    /// What a river's stamp forces runs unbroken along it.
    Rivers,
    /// The same holds for roads, and nothing solid stands on them.
    Roads,
    /// Every prefab has all its tiles.
    Prefabs,
    /// A tile with a tag of `check.lines` has such tiles on two sides or more.
    Lines,
    /// Every tile of the class that `[connect]` declares can be reached on foot.
    Connected,
    /// So can a neighbour of each tile with a tag of `check.reached`.
    Reached,
    /// No block falls back.
    Solved,
}

impl Promise {
    /// Every promise.
    pub const ALL: &[Self] = &[
        Self::Rules,
        Self::ClearSpawn,
        Self::WayOut,
        Self::Rivers,
        Self::Roads,
        Self::Prefabs,
        Self::Lines,
        Self::Connected,
        Self::Reached,
        Self::Solved,
    ];

    /// A name for scripts, what breaks it, and what is counted as looked at.
    #[doc(hidden)]
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Rules => ["broken_rules", "broken rules", "pairs of tiles"],
            Self::ClearSpawn => ["blocked_spawn_cells", "solid cells on the spawn", "cells"],
            Self::WayOut => ["stranded_spawns", "spawns with no way to a road or site", "spawns"],
            Self::Rivers => ["river_cuts", "cuts in rivers", "points"],
            Self::Roads => ["road_cuts", "cuts in roads", "points"],
            Self::Prefabs => ["broken_prefab_tiles", "tiles missing from prefabs", "such tiles"],
            Self::Lines => ["loose_ends", "lines that just stop", "cells of lines"],
            Self::Connected => ["cut_off_cells", "walkable cells that are cut off", "walkable cells"],
            Self::Reached => ["unreached_tiles", "doors and the like out of reach", "such tiles"],
            Self::Solved => ["fallback_blocks", "blocks that fell back", "blocks"],
        }
    }
}

/// How one promise has fared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many things were looked at.
    pub checked: u64,
    /// How many of them break the promise.
    pub faults: u64,
    /// Where the first of those is, and what is wrong.
    pub first: Option<String>,
}

impl Tally {
    fn count(&mut self, holds: bool, cell: Cell, fault: impl FnOnce() -> String) {
        self.checked += 1;
        if !holds {
            self.faults += 1;
            self.first.get_or_insert_with(|| format!("at {cell}, {}", fault()));
        }
    }
}

/// Validates worlds of one pack, and adds up the faults that `tileloom check --seeds` reports.
///
/// ```
/// use tileloom::{Pack, World, check::Validator};
///
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).build()?;
/// let mut validator = Validator::new(world.rules());
/// validator.validate(&mut world)?;
/// assert!(validator.tallies().all(|(_, tally)| tally.faults == 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Validator {
    pairs: pairs::Pairs,
    rules: Rules,
    tallies: [Tally; Promise::ALL.len()],
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.tallies()).finish()
    }
}

impl Validator {
    /// One that has looked at nothing yet.
    pub fn new(rules: &Rules) -> Self {
        Self { pairs: pairs::Pairs::new(rules), rules: rules.clone(), tallies: Default::default() }
    }

    /// Generates and looks at two squares of a world: one around its spawn, and one far away that
    /// has rivers and roads if any can be found. A finite level is looked at whole. A world of other rules starts the count afresh.
    pub fn validate(&mut self, world: &mut World) -> Result<(), WorldError> {
        if !std::sync::Arc::ptr_eq(self.rules.compiled(), world.rules().compiled()) {
            *self = Self::new(world.rules());
        }
        let was_clean = self.tallies.each_ref().map(|tally| tally.first.is_none());
        let spawn = self.rules.compiled().landmarks.spawn.as_ref();
        let home = spawn.and_then(|spawn| spawn.home).map_or(0.0, |(_, distance)| distance);
        let margin = reach::margin(world.settings());
        let around = |centre, reach| Region::around(centre, [reach + margin; 2]);
        let regions = match world.level().map(|level| level.region) {
            Some(region) if region.width().max(region.height()) <= 2 * LEVEL_REACH => vec![region],
            Some(region) => vec![around(Point::from(region.first()).towards(region.last().into(), 0.5).cell(), REACH)],
            None => vec![around(Cell::default(), REACH + home as u32), around(far_place(world), REACH)],
        };
        for region in regions {
            let (before, known) = (world.stats(), world.fallback_chunks().len());
            self.look_at(&world.generate(region)?);
            let place = world.fallback_chunks().nth(known).map_or(region.first(), Chunk::origin);
            let (after, solved) = (world.stats(), &mut self.tallies[Promise::Solved as usize]);
            for block in 0..after.blocks - before.blocks {
                let fault = || "the block of the chunk that starts there found no solution".to_owned();
                solved.count(block >= after.fallback_blocks - before.fallback_blocks, place, fault);
            }
        }
        let new = self.tallies.iter_mut().zip(was_clean).filter(|(_, was_clean)| *was_clean);
        for fault in new.filter_map(|(tally, _)| tally.first.as_mut()) {
            *fault = format!("seed {}, preset {}: {fault}", world.seed(), world.preset());
        }
        Ok(())
    }

    fn look_at(&mut self, map: &Map) {
        let [rules, clear_spawn, way_out, rivers, roads, prefabs, lines, connected, reached, _] = &mut self.tallies;
        let strokes = map.settings.with_landmarks(|landmarks| landmarks.strokes(extent(map.region())));
        self.pairs.check(map, rules);
        spawn::check(map, &strokes, clear_spawn, way_out);
        courses::check(map, &strokes, rivers, roads);
        prefabs::check(map, prefabs);
        lines::check(map, lines);
        reach::check(map, connected, reached);
    }

    /// Each promise, with how it has fared so far.
    pub fn tallies(&self) -> impl Iterator<Item = (Promise, &Tally)> {
        Promise::ALL.iter().copied().zip(&self.tallies)
    }
}

/// Loads the art of each of a world's themes, which generating tiles never does. With the feature `mesh`, that includes
/// their meshes.
#[cfg(feature = "art")]
pub fn art(world: &World) -> Result<(), crate::PackError> {
    for theme in world.themes.all() {
        #[cfg_attr(not(feature = "mesh"), expect(unused_variables, reason = "only meshes need it further"))]
        let art = crate::art::Art::load(world.rules(), theme)?;
        #[cfg(feature = "mesh")]
        crate::scene::Models::load(world.rules(), &art)?;
    }
    Ok(())
}

fn extent(region: Region) -> Extent {
    Extent::between(region.first().into(), region.last().into())
}

fn far_place(world: &World) -> Cell {
    let (settings, key) = (world.settings(), world.seed().key("check"));
    let places = (0..FAR_PLACES.0).map(|place| (Point::random(fold(key, place)) * FAR_PLACES.1).cell());
    let interest = |place: &Cell| {
        let strokes =
            settings.with_landmarks(|landmarks| landmarks.strokes(extent(Region::around(*place, [REACH; 2]))));
        let count = |kind| strokes.iter().filter(|stroke: &&Stroke| stroke.kind == kind).count() + 1;
        count(Kind::River) * count(Kind::Road)
    };
    places.max_by_key(interest).unwrap_or_default()
}
