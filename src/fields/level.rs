//! Closes a region as a finite level: works out its coast, and bends the fields towards the biome of its edge.

use super::wiggle;
use crate::grid::{Cell, Region};
use crate::rules::{Biome, Compiled, Fill, Preset, Role};

/// Cells that the solver gets to mend the land beside tiles that are fixed over an area.
pub(crate) const MENDING_CELLS: f64 = 4.0;
/// Cells between the squares of `[connect]` and that.
const WALL_CELLS: i32 = 3;
/// How far inside its bounds a biome's fields are taken, if the biomes before it leave that much.
const DEPTHS: [f64; 6] = [0.12, 0.06, 0.03, 0.01, 0.004, 0.001];

/// Makes a world finite. One terrain or tile lies all round the rim of a region, and everywhere outside it.
///
/// ```
/// use tileloom::{Level, Pack, Region, World};
///
/// let region = Region::new(0, 0, 64, 48)?;
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).level(Level::new(region, "water")).build()?;
/// assert_eq!(world.generate(region)?.tile(region.last()).unwrap().terrain(), "water");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// Its cells.
    pub region: Region,
    /// The terrain or tile, as `NAME` or `LAYER/NAME`.
    pub edge: String,
    /// On a hex or triangle grid, whether `region` is staggered into a rectangle, as pictures and Tiled's maps are.
    pub is_staggered: bool,
}

impl Level {
    /// A level for [`WorldBuilder::level`](crate::WorldBuilder::level).
    pub fn new(region: Region, edge: impl Into<String>) -> Self {
        Self { region, edge: edge.into(), is_staggered: false }
    }

    /// Sets [`is_staggered`](Self::is_staggered).
    #[must_use]
    pub fn staggered(self, is_staggered: bool) -> Self {
        Self { is_staggered, ..self }
    }
}

/// The squares of `[connect]` that fit in a level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// The top left cell of the first.
    pub first: Cell,
    pub squares: [i32; 2],
}

/// A level under one preset.
#[derive(Debug)]
pub(crate) struct Coast {
    pub fill: Fill,
    pub frame: Option<Frame>,
    /// Stamps that would keep out the edge's tile are dropped up to this [`depth`](Self::depth).
    pub mending: f64,
    /// The values that fields have at the rim.
    targets: Vec<(usize, f64)>,
    region: Region,
    /// The axis that staggered rows run along, and the other.
    stagger: Option<[usize; 2]>,
    key: u32,
    /// In cells: how far bays reach in, the radius of the corners, and the width over which fields bend.
    bays: f64,
    rounding: f64,
    slope: f64,
}

impl Coast {
    /// An error says why the pack cannot have this level.
    pub fn new(level: &Level, rules: &Compiled, preset: &Preset, key: u32) -> Result<Self, String> {
        if !rules.fixes_tiles() {
            return Err("generator 1 has no finite levels".to_owned());
        }
        let fill = Fill::named(rules, &level.edge)?;
        let side = f64::from(level.region.width().min(level.region.height()));
        let mut coast = Self {
            targets: if preset.is_plain { Vec::new() } else { targets(rules, fill.tiles[0]) },
            fill,
            frame: None,
            mending: MENDING_CELLS,
            region: level.region,
            stagger: rules.shape.slant().filter(|_| level.is_staggered),
            key,
            bays: (side / 5.0).min(128.0),
            rounding: (side / 2.8).min(384.0),
            slope: (side / 7.0).clamp(4.0, 128.0),
        };
        if let Some(connect) = rules.connect(preset) {
            // Rooms and ways give it its outline.
            (coast.bays, coast.rounding, coast.targets) = (0.0, 0.0, Vec::new());
            let rest = connect.stamps[Role::Rest as usize].map(|stamp| &rules.stamps[stamp]);
            if rest.is_some_and(|rest| {
                coast.fill.tiles.iter().all(|&(layer, id)| rest.tolerates(layer, id, &rules.tiles[id]))
            }) {
                coast.mending = 0.0;
            }
            coast.frame = Some(coast.frame(connect.spacing)?);
        }
        Ok(coast)
    }

    fn frame(&self, spacing: i32) -> Result<Frame, String> {
        let mut size = [self.region.width(), self.region.height()].map(i64::from);
        if let Some([along, down]) = self.stagger {
            size[along] -= size[down] / 2 + 1;
        }
        let walls = 2 * (i64::from(WALL_CELLS) + self.mending as i64);
        let squares = size.map(|cells| (cells - walls).max(0) / i64::from(spacing));
        if squares[0] * squares[1] < 2 {
            let [wide, high] = [2, 1].map(|squares| squares * i64::from(spacing) + walls);
            return Err(format!("it has no space for two of the pack's rooms; make it at least {wide}×{high} cells"));
        }
        let [dx, dy] = [0, 1].map(|axis| ((size[axis] - squares[axis] * i64::from(spacing)) / 2) as i32);
        Ok(Frame { first: self.region.first().offset(dx, dy), squares: squares.map(|count| count as i32) })
    }

    /// Cells from the nearest side of the region, on each axis. On the rim that is 0.
    fn within(&self, cell: Cell) -> [f64; 2] {
        let (first, mut at) = (self.region.first(), cell.step_from(self.region.first()));
        if let Some([along, down]) = self.stagger {
            at[along] += f64::from(([cell.x, cell.y][down] >> 1) - ([first.x, first.y][down] >> 1));
        }
        let size = [self.region.width(), self.region.height()];
        [0, 1].map(|axis| at[axis].min(f64::from(size[axis] - 1) - at[axis]))
    }

    /// About how many cells it lies inland. At 0 or less it holds the edge's tile.
    pub fn depth(&self, cell: Cell) -> f64 {
        let [x, y] = self.within(cell);
        let [dx, dy] = [x, y].map(|cells| (self.rounding - cells).max(0.0));
        let rounded = if dx * dy > 0.0 { self.rounding - (dx * dx + dy * dy).sqrt() } else { x.min(y) };
        let shift = (self.bays as u32 + 1).ilog2().clamp(2, 7) + 1;
        let wave = |(shorter, share): (u32, f64)| share * wiggle(shift - shorter, self.key.wrapping_add(shorter), cell);
        let noise = 0.4 + [(0, 0.6), (1, 0.35), (2, 0.15)].into_iter().map(wave).sum::<f64>();
        rounded.min(x).min(y) - self.bays * noise.clamp(0.0, 1.0)
    }

    /// Whether it changes anything from `first` to `last`.
    pub fn reaches(&self, first: Cell, last: Cell) -> bool {
        let corners = [first, Cell::new(first.x, last.y), Cell::new(last.x, first.y), last];
        let least = corners.into_iter().flat_map(|corner| self.within(corner)).fold(f64::INFINITY, f64::min);
        least <= self.rounding + self.bays + self.slope + MENDING_CELLS
    }

    /// The share of a field that the edge replaces at a cell, and what by.
    pub fn pull(&self, field: usize, cell: Cell) -> Option<[f64; 2]> {
        let &(_, target) = self.targets.iter().find(|(own, _)| *own == field)?;
        let near = (1.0 - self.depth(cell) / self.slope).clamp(0.0, 1.0);
        Some([near * near, target])
    }
}

/// Values of fields that give a biome which is full of a tile. The simplest such biome is taken.
fn targets(rules: &Compiled, (layer, tile): (usize, usize)) -> Vec<(usize, f64)> {
    let is_full = |biome: &Biome| match rules.tiles[tile].corners {
        Some([terrain, ..]) => biome.has_only(&[(layer, terrain)]),
        None => {
            let weight = |id: usize| rules.tiles[id].weight * biome.overrides.factors[id].unwrap_or(1.0);
            2.0 * weight(tile) > rules.layers[layer].tiles.clone().map(weight).sum()
        }
    };
    let mut biomes: Vec<_> = rules.biomes.iter().filter(|biome| is_full(biome) && !biome.is_margin).collect();
    biomes.sort_by_key(|biome| biome.bounds.0.len());
    let inside = |(biome, depth): (&Biome, f64)| {
        let value = |[above, below]: [f64; 2]| match (above.is_finite(), below.is_finite()) {
            (true, true) => (above + below) / 2.0,
            (true, false) => above + depth,
            _ => below - depth,
        };
        let values: Vec<_> = biome
            .bounds
            .0
            .iter()
            .filter(|(_, range)| range.iter().any(|end| end.is_finite()))
            .map(|&(field, range)| (field, value(range)))
            .collect();
        let holds = |(field, [above, below]): &(usize, [f64; 2])| {
            values.iter().any(|(own, value)| own == field && (above..below).contains(&value))
        };
        rules.biomes.iter().find(|other| other.bounds.0.iter().all(holds)).is_some_and(is_full).then_some(values)
    };
    biomes.into_iter().flat_map(|biome| DEPTHS.map(|depth| (biome, depth))).find_map(inside).unwrap_or_default()
}
