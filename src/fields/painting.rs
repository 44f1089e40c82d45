//! Works out how dabs, a height map and a game's own noise change the fields, and which biome they force.
//!
//! This runs on the CPU for both solvers, in floats that every machine computes alike. A solver
//! gets only the resulting integers, with each block that they touch.

use rustc_hash::FxHashMap;

use super::{Coast, FieldSource, Heightmap, Level, ONE, wiggle};
use crate::grid::{Cell, Grid};
use crate::hash::Seed;
use crate::pack::suggest;
use crate::route::Route;
use crate::rules::{Compiled, Preset};

/// In a block's painted biomes, a corner that has none.
pub(crate) const NO_BIOME: u8 = u8::MAX;
/// The field that a height map replaces.
const ELEVATION: &str = "elevation";
/// log₂ of the side of the squares that dabs are looked up by.
const SQUARE_SHIFT: u32 = 8;
/// The share of its radius by which noise may pull in the rim of a dab of biome.
const RAGGEDNESS: f64 = 0.3;
/// A touch has the field's share that is hidden in its low bits, where this is all, and what is added above them.
const FULL_COVER: i32 = 2048;
const MOST_ADDED: f64 = 4.0;

/// What a [`Dab`] does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Brush {
    /// Sets the biome of this name. Only rivers, roads and sites lie over it.
    Biome(String),
    /// Adds to a field: all of `by` in the middle, and less and less towards the rim.
    Raise {
        /// The field's name.
        field: String,
        /// From -2 to 2.
        by: f64,
    },
}

/// One round touch of a brush. Later dabs lie over earlier ones.
///
/// ```
/// use tileloom::{Brush, Cell, Dab, Pack, World};
///
/// let mut world = World::builder(Pack::builtin("overworld")?.compile()?).build()?;
/// world.paint(Dab::new(Cell::new(-80, 0), 40, Brush::Raise { field: "elevation".into(), by: -0.3 }))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// [`Rules::biomes`](crate::Rules::biomes) and [`Rules::fields`](crate::Rules::fields) list the names that a brush takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dab {
    /// The cell that it is painted around.
    pub centre: Cell,
    /// From 1 to [`Dab::MAX_RADIUS`].
    pub radius_cells: u32,
    /// What it does.
    pub brush: Brush,
}

impl Dab {
    /// The largest radius, in cells.
    pub const MAX_RADIUS: u32 = 2048;

    /// A dab for [`World::paint`](crate::World::paint).
    pub fn new(centre: Cell, radius_cells: u32, brush: Brush) -> Self {
        Self { centre, radius_cells, brush }
    }

    /// How far from its centre it changes anything, on each axis. Along a slanted one, a disc is up to a sixth wider.
    pub(crate) fn reach_cells(&self) -> u32 {
        self.radius_cells.min(Self::MAX_RADIUS) * 6 / 5 + 1
    }

    /// Why it cannot be painted on any world.
    pub(crate) fn flaw(&self) -> Option<String> {
        match self.brush {
            Brush::Raise { by, .. } if !(-2.0..=2.0).contains(&by) => {
                Some(format!("it raises by {by}, and the limit is ±2"))
            }
            _ if !(1..=Self::MAX_RADIUS).contains(&self.radius_cells) => {
                Some(format!("its radius is {}, and the limit is 1 to {} cells", self.radius_cells, Self::MAX_RADIUS))
            }
            _ => self.centre.within_limit().err().map(|error| error.to_string()),
        }
    }

    /// What it does under one preset, or why it does nothing.
    pub(crate) fn effect(&self, rules: &Compiled, preset: &Preset) -> Result<Effect, String> {
        self.flaw().map_or(Ok(()), Err)?;
        match &self.brush {
            Brush::Raise { field, by } => Ok(Effect::Raise(find_field(preset, field)?, *by)),
            Brush::Biome(_) if preset.is_plain => Err(format!("the preset `{}` has no biomes", preset.name)),
            // Of several entries with one name, the last is the biome's ordinary form.
            Brush::Biome(name) => match rules.biomes.iter().rposition(|biome| biome.name == *name) {
                Some(biome) => Ok(Effect::Biome(biome as u8)),
                None => {
                    let names =
                        indexmap::IndexSet::<_>::from_iter(rules.biomes.iter().map(|biome| biome.name.as_str()));
                    Err(format!("the pack has no biome `{name}`; {}", suggest(name, names.iter().copied())))
                }
            },
        }
    }
}

fn find_field(preset: &Preset, name: &str) -> Result<usize, String> {
    let names = preset.fields.iter().map(|field| field.name.as_str());
    let unknown = || format!("the preset `{}` has no field `{name}`; {}", preset.name, suggest(name, names.clone()));
    names.clone().position(|own| own == name).ok_or_else(unknown)
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    Biome(u8),
    Raise(usize, f64),
}

/// All that a user has added to the solvers' input, by name, so that it outlasts a change of preset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Painting {
    pub sources: Vec<FieldSource>,
    pub dabs: Vec<Dab>,
    pub heightmap: Option<Heightmap>,
    pub routes: Vec<Route>,
    pub level: Option<Level>,
}

impl Painting {
    /// The field that a height map would replace, or why there is none.
    pub fn elevation(preset: &Preset) -> Result<usize, String> {
        find_field(preset, ELEVATION)
    }
}

#[derive(Clone, Copy, Debug)]
struct Disc {
    centre: Cell,
    radius: u32,
    effect: Effect,
}

impl Disc {
    /// The square of a cell's distance from the middle, where 1 is the rim.
    fn remoteness(&self, grid: Grid, cell: Cell) -> f64 {
        let [dx, dy] = grid.unslanted(cell.step_from(self.centre));
        (dx * dx + dy * dy) / f64::from(self.radius * self.radius)
    }

    fn holds(&self, grid: Grid, cell: Cell) -> bool {
        let (remoteness, shift) = (self.remoteness(grid, cell), self.radius.ilog2().clamp(2, 9));
        let rim = || {
            1.0 - RAGGEDNESS * (0.5 + 0.7 * wiggle(shift, 1, cell) + 0.3 * wiggle(shift - 1, 2, cell)).clamp(0.0, 1.0)
        };
        remoteness <= 1.0 && remoteness.sqrt() <= rim()
    }
}

/// The part of a [`Painting`] that has an effect under one preset.
#[derive(Debug)]
pub(crate) struct Coat {
    pub coast: Option<Coast>,
    grid: Grid,
    /// The discs that reach into each square, in order.
    squares: FxHashMap<[i32; 2], Vec<Disc>>,
    heightmap: Option<(usize, Heightmap)>,
    /// Each with its field, and that field's offset.
    sources: Vec<(usize, f64, FieldSource)>,
}

fn square_of(cell: Cell) -> [i32; 2] {
    [cell.x >> SQUARE_SHIFT, cell.y >> SQUARE_SHIFT]
}

impl Coat {
    pub fn new(rules: &Compiled, preset: &Preset, seed: &Seed, painting: &Painting) -> Self {
        let sourced = |source: &FieldSource| {
            find_field(preset, &source.field).ok().map(|field| (field, preset.fields[field].offset, source.clone()))
        };
        let mut coat = Self {
            sources: painting.sources.iter().filter_map(sourced).collect(),
            heightmap: Painting::elevation(preset).ok().zip(painting.heightmap.clone()),
            coast: painting.level.as_ref().and_then(|level| Coast::new(level, rules, preset, seed.key("coast")).ok()),
            grid: rules.shape,
            squares: FxHashMap::default(),
        };
        for dab in &painting.dabs {
            let Ok(effect) = dab.effect(rules, preset) else { continue };
            let reach = dab.reach_cells() as i32;
            let [[left, top], [right, bottom]] = [-reach, reach].map(|by| square_of(dab.centre.offset(by, by)));
            for square in (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])) {
                coat.squares.entry(square).or_default().push(Disc {
                    centre: dab.centre,
                    radius: dab.radius_cells,
                    effect,
                });
            }
        }
        coat
    }

    /// Whether it may change anything from `first` to `span_cells` further, on both axes.
    pub fn reaches(&self, first: Cell, span_cells: i32) -> bool {
        let last = first.offset(span_cells, span_cells);
        let [[left, top], [right, bottom]] = [first, last].map(square_of);
        let mut squares = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
        !self.sources.is_empty()
            || self.coast.as_ref().is_some_and(|coast| coast.reaches(first, last))
            || self.heightmap.as_ref().is_some_and(|(_, map)| {
                map.reaches([first, last].map(|cell| self.grid.unslanted(cell.step_from(map.centre))))
            })
            || !self.squares.is_empty() && squares.any(|square| self.squares.contains_key(&square))
    }

    /// Whether it changes nothing anywhere.
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.coast.is_none() && self.squares.is_empty() && self.heightmap.is_none() && self.sources.is_empty()
    }

    fn discs(&self, cell: Cell) -> &[Disc] {
        self.squares.get(&square_of(cell)).map_or(&[], Vec::as_slice)
    }

    /// What [`touched`] does to a field at a cell's top left corner. Zero does nothing.
    pub fn touch(&self, field: usize, cell: Cell) -> i32 {
        let [mut cover, mut added] = self
            .heightmap
            .as_ref()
            .filter(|(own, _)| *own == field)
            .map_or([0.0; 2], |(_, map)| map.at(self.grid.unslanted(cell.step_from(map.centre))));
        if let Some((_, offset, source)) = self.sources.iter().rfind(|(own, ..)| *own == field) {
            (cover, added) = (
                1.0,
                added + (1.0 - cover) * (offset + source.at(self.grid.unslanted(cell.step_from(Cell::default())))),
            );
        }
        for disc in self.discs(cell) {
            if let Effect::Raise(own, by) = disc.effect
                && own == field
            {
                let near = (1.0 - disc.remoteness(self.grid, cell)).max(0.0);
                added += by * near * near;
            }
        }
        if let Some([pull, target]) = self.coast.as_ref().and_then(|coast| coast.pull(field, cell)) {
            cover += (1.0 - cover) * pull;
            added += (target - added) * pull;
        }
        ((added.clamp(-MOST_ADDED, MOST_ADDED) * f64::from(ONE)).round() as i32) << 12
            | (cover * f64::from(FULL_COVER)).round() as i32
    }

    /// For each of `fields` in turn, the touches of a square grid of points, row by row.
    pub fn touches(&self, fields: usize, first: Cell, step: i32, side: i32) -> Vec<i32> {
        let points = (0..side * side).map(|point| first.offset(point % side * step, point / side * step));
        (0..fields).flat_map(|field| points.clone().map(move |cell| self.touch(field, cell))).collect()
    }

    /// The biome that is painted on a cell's top left corner.
    pub fn biome(&self, cell: Cell) -> Option<u8> {
        self.discs(cell).iter().rev().find_map(|disc| match disc.effect {
            Effect::Biome(biome) if disc.holds(self.grid, cell) => Some(biome),
            _ => None,
        })
    }
}

/// A field's value under a [`Coat::touch`]. `shaders/fields/sample.wgsl` has the twin.
#[inline(always)]
pub(super) fn touched(value: i32, touch: i32) -> i32 {
    value - ((value.clamp(-8 * ONE, 8 * ONE) * (touch & 0xfff)) >> 11) + (touch >> 12)
}
