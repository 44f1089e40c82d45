//! Reads and checks how a pack's land stands up: its `[land]`, and the heights of its terrains.

use super::sprite;
use crate::pack::manifest::{Manifest, TerrainSpec};
use crate::rules::{Compiled, Reader};

const MAX_STOPS: usize = 16;
/// In cells, as are the next four.
const MAX_HEIGHT: f64 = 2000.0;
const MAX_TERRAIN_HEIGHT: f64 = 32.0;
const DEFAULT_WATER: f64 = -0.2;
/// Of a terrain that is tagged as water.
const DEFAULT_BED: f64 = -0.7;
/// How far the land rises as its field does by 1.
const DEFAULT_RISE: f64 = 30.0;
const DEFAULT_ROCK: [u8; 3] = [0x8d, 0x85, 0x7a];

#[derive(Debug)]
pub(crate) struct LandShape {
    /// Without one, the land is level.
    pub field: Option<usize>,
    /// Field value and height in cells, in rising order of value. Never empty.
    pub heights: Vec<[f64; 2]>,
    pub erosion: f64,
    /// The surface of water, in cells above the land's level.
    pub water: f64,
    /// The colour of steep ground.
    pub rock: [u8; 3],
    /// For each layer, for each terrain: how far its corners lie above the land's level, in cells.
    pub terrain_heights: Vec<Vec<Option<f64>>>,
}

pub(super) fn read(manifest: &Manifest, rules: &Compiled, reader: &mut Reader) -> LandShape {
    let spec = &manifest.land;
    let field = match &spec.field {
        Some(name) => reader.find_field(name),
        None => rules.fields().iter().position(|field| field.name == "elevation"),
    };
    let rivers = rules.landmarks.rivers.as_ref().filter(|rivers| Some(rivers.downhill) == field);
    let sea = rivers.map_or(0.0, |rivers| rivers.sea_level);
    let mut heights = vec![[sea - 1.0, -DEFAULT_RISE], [sea + 1.0, DEFAULT_RISE]];
    if let Some(stops) = &spec.heights {
        let mut read = |[value, height]: &[_; 2]| {
            let value = reader.problems.within("a field's value", value, -2.0..=2.0);
            [value, reader.problems.within("a height", height, -MAX_HEIGHT..=MAX_HEIGHT)]
        };
        heights = stops.get_ref().iter().map(|stop| read(&stop.0)).collect();
        if !(1..=MAX_STOPS).contains(&heights.len()) || !heights.is_sorted_by(|a, b| a[0] < b[0] && a[1] <= b[1]) {
            let fix = format!("give 1 to {MAX_STOPS} stops of a value and a height, which both rise");
            reader.problems.add(stops.span(), "these heights cannot be used", fix);
        }
    }
    let problems = &mut *reader.problems;
    let mut height_of = |terrain: &TerrainSpec| match &terrain.height {
        Some(height) => Some(problems.within("a terrain's height", height, -MAX_TERRAIN_HEIGHT..=MAX_TERRAIN_HEIGHT)),
        None => {
            let is_water = terrain.gameplay.tags.iter().flat_map(|tags| &tags.0).any(|tag| tag == "water");
            (is_water && !terrain.is_empty()).then_some(DEFAULT_BED)
        }
    };
    let specs = (0..rules.layers.len()).map(|layer| &manifest.layers.get_ref()[layer / rules.shape.halves().len()]);
    let terrain_heights = specs.map(|layer| layer.terrains.iter().map(&mut height_of).collect()).collect();
    let rock = spec.rock.as_ref().map(|text| sprite::color(text.get_ref(), text.span(), problems));
    LandShape {
        field,
        heights,
        erosion: problems.number("erosion", spec.erosion.as_ref(), 0.0..=2.0, 1.0),
        water: problems.number("the water's height", spec.water.as_ref(), -MAX_TERRAIN_HEIGHT..=-0.01, DEFAULT_WATER),
        rock: rock.map_or(DEFAULT_ROCK, |[r, g, b, _]| [r, g, b]),
        terrain_heights,
    }
}
