//! Guesses what the colours of a Wang set stand for, from their names, pixels and collisions.

use super::{overlay, surround};
use crate::grid::Grid;
use crate::import::base;
use crate::import::tiled::{File, WangSet};
use crate::import::wang_layer::Layer;
use crate::import::words::has_word;

const WATER: &[&str] = &["water", "sea", "seawater", "ocean", "lake", "river", "pond", "shallow"];
const ROAD: &[&str] = &["road", "path", "pathway", "street", "track", "trail", "rail", "asphalt"];
const SHORE: &[&str] = &["sand", "beach", "shore"];
/// The likeliest first.
const BEDS: [&str; 4] = ["grass", "ground", "dirt", "sand"];
const WALL: &[&str] = &["wall", "ceiling", "fence"];
const FLOOR: &[&str] = &["floor", "room", "corridor"];
const INDOORS: &[&str] = &["dungeon", "cave", "interior", "indoor", "maze", "carpet"];
const OUTDOORS: &[&str] = &["grass", "sand", "snow", "tree", "forest", "cliff", "hill", "mountain"];
const STANDING: &[&str] = &["tree", "forest", "bush", "hedge", "cliff", "hill", "mountain", "tall"];
const PLATFORM: &[&str] = &["platform", "platformer", "ledge"];

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    /// It shows nothing, and others lie on it.
    pub is_blank: bool,
    /// Its plain tile lies beneath all the others, so it needs no patches.
    pub is_bed: bool,
    pub is_water: bool,
    pub is_shore: bool,
    pub is_road: bool,
    pub is_wall: bool,
    pub is_floor: bool,
    pub is_solid: bool,
    pub is_indoors: bool,
    pub is_outdoors: bool,
    /// It is no ground, however green it is.
    pub stands_on_land: bool,
    /// It is seen from the side.
    pub is_platform: bool,
}

/// Whether all that a set has is the walls of buildings.
pub(super) fn is_all_walls(set: &WangSet) -> bool {
    set.colors.iter().all(|color| has_word(&color.name, WALL))
}

/// How many of its colours are a kind of grass.
pub(super) fn grasses(set: &WangSet) -> usize {
    set.colors.iter().filter(|color| has_word(&color.name, &["grass"])).count()
}

pub(super) fn is_water(name: &str) -> bool {
    has_word(name, WATER)
}

/// Many tilesets draw every terrain on nothing, to be laid over each other. Of just two, only grass is surely the lower.
fn bed(file: &File, shape: Grid, layer: &Layer) -> Option<u8> {
    let plain = |color: u8| Some((color, layer.tiles[layer.full_tile(color)?].placed?));
    let plain = Vec::from_iter((1..layer.colors.len() as u8).filter_map(plain));
    let is_only_set =
        file.tilesets.iter().flat_map(|own| &own.wangsets).filter(|set| !set.tiles.is_empty()).count() == 1;
    let is_apart = |color: u8| {
        let mixes = layer.tiles.iter().map(|tile| layer.colors_of(tile.labels));
        mixes.filter(|mix| mix.contains(&color)).flatten().all(|own| own == 0 || own == color)
    };
    let called = |word| {
        let mut named = plain.iter().filter(|(color, _)| has_word(layer.color_name(*color), &[word]));
        named.find(|&&(color, tile)| base::is_opaque(file, shape, tile) && is_apart(color)).map(|&(color, _)| color)
    };
    let words = &BEDS[..if plain.len() > 2 { BEDS.len() } else { plain.len() / 2 }];
    let is_on_nothing = is_only_set && layer.has_corners && surround::color(file, shape, layer).is_none();
    words.iter().copied().filter(|_| is_on_nothing).find_map(called)
}

/// For each colour of a layer. Those of a set with one colour, or with a name of one word, go by that too.
pub(super) fn of_colors(file: &File, shape: Grid, layer: &Layer, may_have_bed: bool) -> Vec<Meaning> {
    let blank = overlay::blank(file, shape, layer).filter(|_| !layer.lies_in_sea);
    let bed = blank.filter(|&blank| blank == 0 && may_have_bed).and_then(|_| bed(file, shape, layer));
    let meaning = |color: u8| {
        let is_kind = blank.is_some_and(|blank| blank != color) && !layer.set.name.contains([' ', '_', '-']);
        let has_sets_name = is_kind || color == 1 && layer.colors.len() == 2;
        let is = |words| has_word(layer.color_name(color), words) || has_sets_name && has_word(&layer.set.name, words);
        let set_is = |words| has_word(&layer.set.name, words) || has_word(&file.tilesets[layer.tileset].name, words);
        let tile = layer.full_tile(color).and_then(|at| layer.tiles[at].placed);
        let properties = || layer.set.colors[usize::from(color) - 1].properties.clone();
        Meaning {
            is_blank: blank == Some(color),
            is_water: is(WATER)
                || color == 0 && layer.lies_in_sea
                || ![WALL, FLOOR, ROAD, OUTDOORS].into_iter().any(is) && base::is_watery(file, shape, layer, color),
            is_bed: bed == Some(color),
            is_shore: is(SHORE),
            is_road: is(ROAD),
            is_wall: is(WALL),
            is_floor: is(FLOOR),
            is_solid: color != 0 && tile.is_some_and(|tile| file.is_solid(tile, properties())),
            is_indoors: set_is(INDOORS),
            is_outdoors: is(OUTDOORS),
            stands_on_land: is(STANDING),
            is_platform: is(PLATFORM) || set_is(PLATFORM),
        }
    };
    (0..layer.colors.len() as u8).map(meaning).collect()
}
