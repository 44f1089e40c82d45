//! A world's methods for where things are. They solve nothing.

use super::{World, WorldError};
use crate::grid::{Cell, Region, ring};
use crate::landmarks::{Site, Way};
use crate::pack::suggest;
use crate::route::RouteKind;

/// The longest side of a region whose landmarks are listed.
const MAX_LISTED_SIDE: u32 = 8192;
/// How many rings of the sites' squares are searched.
const SITE_RINGS: i32 = 64;
/// Places are tried in rings of this many steps, and then the step doubles.
const BIOME_RINGS: i32 = 64;
const LONGEST_BIOME_STEP: i32 = 2048;
/// On a slanted grid, a step may be only this share as long as it is on its longer axis.
const LEAST_STRETCH: f64 = 0.85;

/// Where things are, anywhere and with nothing solved. These run on the caller's thread. The preset `plain` has no
/// biomes and no landmarks.
///
/// ```
/// use tileloom::{Cell, Pack, Region, World};
///
/// let world = World::builder(Pack::builtin("overworld")?.compile()?).build()?;
/// let village = world.nearest_sites("village", Cell::new(500, 0), 1)?.remove(0);
/// println!("{} lies at {} in {:?}", village.id, village.cell, world.biome(village.cell));
/// for road in world.roads(Region::new(0, 0, 512, 512)?)? {
///     println!("{} joins {:?}", road.id, road.sites);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl World {
    /// The biome of any cell, as [`Stack::biome`](crate::Stack::biome) gives it once the cell is solved.
    pub fn biome(&self, cell: Cell) -> Option<&str> {
        let settings = self.settings();
        let cell = cell.within_limit().ok().filter(|_| self.has_biomes())?;
        let biome = settings.with_landmarks(|own| own.notes.probe.biome_at_corner(&settings.fields, cell));
        Some(&settings.rules.biomes.get(biome)?.name)
    }

    /// The sites whose middles lie in a region of up to 8,192 cells a side.
    pub fn sites(&self, region: Region) -> Result<Vec<Site>, WorldError> {
        check_listed(region)?;
        Ok(self.settings().with_landmarks(|landmarks| landmarks.sites_in(region)))
    }

    /// The roads, and the routes that are roads, which pass through a region of up to 8,192 cells a side or right beside it.
    pub fn roads(&self, region: Region) -> Result<Vec<Way>, WorldError> {
        check_listed(region)?;
        Ok(self.settings().with_landmarks(|landmarks| landmarks.ways_in(RouteKind::Road, region)))
    }

    /// The same for rivers. Two that meet run on together, and both are listed whole.
    pub fn rivers(&self, region: Region) -> Result<Vec<Way>, WorldError> {
        check_listed(region)?;
        Ok(self.settings().with_landmarks(|landmarks| landmarks.ways_in(RouteKind::River, region)))
    }

    /// Up to `count` sites of a kind, the nearest first. It looks as far as 64 times the sites' `spacing`.
    pub fn nearest_sites(&self, kind: &str, near: Cell, count: usize) -> Result<Vec<Site>, WorldError> {
        let (near, landmarks) = (near.within_limit()?, &self.settings().rules.landmarks);
        check_name("site", kind, self.rules().site_kinds())?;
        let mut found = Vec::<Site>::new();
        for ring in 0..=SITE_RINGS {
            let least = LEAST_STRETCH * f64::from(ring - 2) * landmarks.site_spacing;
            if found.len() == count && found.last().is_none_or(|last| self.distance(last.cell, near) <= least) {
                break;
            }
            let sites = self.settings().with_landmarks(|landmarks| landmarks.sites_in_ring(near, ring));
            found.extend(sites.into_iter().filter(|site| site.kind == kind));
            found.sort_by(|a, b| self.distance(a.cell, near).total_cmp(&self.distance(b.cell, near)));
            found.truncate(count);
        }
        Ok(found)
    }

    /// The nearest cell of a biome, within 131,072 cells on both axes.
    ///
    /// Up to 64 cells away it tries every cell. Further out, the cells that it tries lie up to 1/32 of their distance
    /// apart, so it may pass over a patch that is smaller than that.
    pub fn nearest_biome(&self, name: &str, near: Cell) -> Result<Option<Cell>, WorldError> {
        let (near, settings) = (near.within_limit()?, self.settings());
        let biomes = &settings.rules.biomes;
        check_name("biome", name, biomes.iter().map(|own| own.name.as_str()))?;
        let steps = (0..=LONGEST_BIOME_STEP.ilog2()).map(|shift| 1 << shift).filter(|_| self.has_biomes());
        let rings = steps.flat_map(|step| {
            (if step == 1 { 0 } else { BIOME_RINGS / 2 + 1 }..=BIOME_RINGS).map(move |radius| (step, radius))
        });
        Ok(settings.with_landmarks(|landmarks| {
            let mut best = (f64::INFINITY, None);
            for (step, radius) in rings {
                if best.0 <= LEAST_STRETCH * f64::from(step * radius) {
                    break;
                }
                for cell in ring(radius).flat_map(|[dx, dy]| near.offset(dx * step, dy * step).within_limit()) {
                    let distance = self.distance(cell, near);
                    if distance < best.0
                        && biomes[landmarks.notes.probe.biome_at_corner(&settings.fields, cell)].name == name
                    {
                        best = (distance, Some(cell));
                    }
                }
            }
            best.1
        }))
    }

    fn has_biomes(&self) -> bool {
        !self.settings().preset().is_plain && !self.settings().rules.biomes.is_empty()
    }

    /// In a straight line, in cells.
    fn distance(&self, one: Cell, other: Cell) -> f64 {
        let [x, y] = self.rules().grid().unslanted(one.step_from(other));
        (x * x + y * y).sqrt()
    }
}

fn check_listed(region: Region) -> Result<(), WorldError> {
    match region.width().max(region.height()) {
        ..=MAX_LISTED_SIDE => Ok(()),
        side => Err(WorldError::OutOfRange {
            option: "the side of a region to list",
            value: side as usize,
            most: MAX_LISTED_SIDE as usize,
        }),
    }
}

fn check_name<'a>(what: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> Result<(), WorldError> {
    let known = indexmap::IndexSet::<_>::from_iter(known);
    if known.contains(name) {
        return Ok(());
    }
    Err(WorldError::UnknownPlace { what, name: name.to_owned(), advice: suggest(name, known.iter().copied()) })
}
