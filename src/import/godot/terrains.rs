//! Turns terrain sets into Wang sets.
//!
//! Peering bits match between neighbours as Wang colours do. Godot also gives each tile a centre terrain, which is
//! what the brush paints. Wang sets have none, so it only decides what the bits leave open.

use std::collections::{BTreeMap, BTreeSet};

use super::resource::Object;
use crate::grid::Grid;
use crate::import::draft::Place;
use crate::import::tiled::{Color, Labels, MAX_COLORS, Tileset, WangSet, WangTile};
use crate::pack::PackError;
use crate::rules::MAX_TILES_IN_LAYER;

/// The peering bits in the order of [`Labels`].
const SQUARE_BITS: [&str; 8] = [
    "top_side",
    "top_right_corner",
    "right_side",
    "bottom_right_corner",
    "bottom_side",
    "bottom_left_corner",
    "left_side",
    "top_left_corner",
];
const ISOMETRIC_BITS: [&str; 8] = [
    "top_right_side",
    "right_corner",
    "bottom_right_side",
    "bottom_corner",
    "bottom_left_side",
    "left_corner",
    "top_left_side",
    "top_corner",
];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    CornersAndSides,
    Corners,
    Sides,
}

impl Mode {
    /// Whether it matches this position of [`Labels`].
    fn matches(self, position: usize) -> bool {
        self != if position.is_multiple_of(2) { Self::Corners } else { Self::Sides }
    }
}

#[derive(Clone)]
struct Tile {
    id: u32,
    flips: [bool; 3],
    centre: u8,
    labels: Labels,
    place: Place,
}

struct TerrainSet {
    mode: Mode,
    place: Place,
    names: Vec<String>,
    tiles: Vec<Tile>,
}

/// The terrain sets of a TileSet, by their numbers.
pub(super) struct Terrains {
    bits: [&'static str; 8],
    sets: BTreeMap<u16, TerrainSet>,
}

/// The numbers that follow `prefix` in keys.
fn numbered(object: &Object, prefix: &str) -> BTreeSet<u16> {
    object.under(prefix).filter_map(|(rest, _)| rest.split('/').next()?.parse().ok()).collect()
}

impl Terrains {
    /// A Wang set has four sides, so hexes get none.
    pub fn read(tileset: &Object, shape: Grid) -> Self {
        let mut sets = BTreeMap::new();
        for number in numbered(tileset, "terrain_set_").into_iter().filter(|_| shape.hex().is_none()) {
            let key = |name: &str| format!("terrain_set_{number}/{name}");
            let count = numbered(tileset, &key("terrain_")).last().map_or(0, |&last| usize::from(last) + 1);
            if count > MAX_COLORS {
                tileset.complain(
                    &key("mode"),
                    format!("this terrain set is past the limit of {MAX_COLORS} terrains"),
                    "split it",
                );
                continue;
            }
            let name = |terrain| {
                let name =
                    tileset.text(&key(&format!("terrain_{terrain}/name"))).filter(|name| !name.trim().is_empty());
                name.map_or_else(|| format!("Terrain {terrain}"), str::to_owned)
            };
            let mode = tileset.number(&key("mode"), 0.0..=2.0).unwrap_or(0.0) as usize;
            let mode = [Mode::CornersAndSides, Mode::Corners, Mode::Sides][mode];
            let names = (0..count).map(name).collect();
            sets.insert(number, TerrainSet { mode, place: tileset.place_of(&key("mode")), names, tiles: Vec::new() });
        }
        Self { bits: if shape.is_isometric() { ISOMETRIC_BITS } else { SQUARE_BITS }, sets }
    }

    /// Adds the tile whose keys start with `prefix` to its set, if it has one.
    pub fn add(&mut self, source: &Object, prefix: &str, id: u32, flips: [bool; 3]) {
        let number = |key: &str| source.number(&format!("{prefix}{key}"), -1.0..=65535.0).filter(|&own| own >= 0.0);
        let Some(set) = number("terrain_set").and_then(|number| self.sets.get_mut(&(number as u16))) else { return };
        // Godot leaves bits behind when a terrain goes or the mode changes, and ignores them.
        let color = |key: &str| number(key).filter(|&own| own < set.names.len() as f64).map_or(0, |own| own as u8 + 1);
        let bit = |at| if set.mode.matches(at) { color(&format!("terrains_peering_bit/{}", self.bits[at])) } else { 0 };
        let place = source.place_of(&format!("{prefix}terrain_set"));
        let tile = Tile { id, flips, centre: color("terrain"), labels: std::array::from_fn(bit), place };
        set.tiles.push(tile);
    }

    /// Those with tiles.
    pub fn into_wangsets(self, tileset: &mut Tileset) -> Result<Vec<WangSet>, PackError> {
        let mut wangsets = Vec::new();
        for (number, mut set) in self.sets {
            set.settle_centres();
            set.keep_needed_tiles(tileset);
            if set.mode == Mode::Sides && set.tiles.len() <= MAX_TILES_IN_LAYER {
                set.add_corners(tileset);
            }
            if set.tiles.len() > MAX_TILES_IN_LAYER {
                return Err(set
                    .place
                    .error(format!("this terrain set is past the limit of {MAX_TILES_IN_LAYER} tiles"), "split it"));
            }
            let color = |name| Color { name, probability: 1.0, properties: toml::Table::new() };
            let tile = |Tile { id, flips, labels, place, .. }| WangTile { id, flips, labels, place };
            wangsets.extend((!set.tiles.is_empty()).then(|| WangSet {
                name: format!("terrain_set_{number}"),
                place: set.place,
                colors: set.names.into_iter().map(color).collect(),
                tiles: set.tiles.into_iter().map(tile).collect(),
                transformations: [false; 3],
                prefers_untransformed: false,
            }));
        }
        Ok(wangsets)
    }
}

impl TerrainSet {
    fn full(&self, color: u8) -> Labels {
        std::array::from_fn(|at| if self.mode.matches(at) { color } else { 0 })
    }

    /// A terrain with no peering bits at all is plain ground. Any other tile with just its centre is an islet, which
    /// by its bits would pass for the terrain around it and speckle that.
    fn settle_centres(&mut self) {
        let in_bits: BTreeSet<_> = self.tiles.iter().flat_map(|tile| tile.labels).collect();
        let is_plain = |tile: &Tile| tile.labels == self.full(tile.centre);
        let has_plain: BTreeSet<_> = self.tiles.iter().filter(|tile| is_plain(tile)).map(|tile| tile.centre).collect();
        for mut tile in std::mem::take(&mut self.tiles) {
            if tile.labels == [0; 8] && !in_bits.contains(&tile.centre) {
                tile.labels = self.full(tile.centre);
            }
            let around = tile.labels.into_iter().max().unwrap_or(0);
            let is_islet = tile.labels == self.full(around) && ![0, around].contains(&tile.centre);
            // A set of corners has no islets, and there the centre is often just the terrain that was last in hand.
            if around != 0 && !(is_islet && (self.mode != Mode::Corners || has_plain.contains(&around))) {
                self.tiles.push(tile);
            }
        }
    }

    /// Godot takes a tile of probability 0 where no other fits.
    fn keep_needed_tiles(&self, tileset: &mut Tileset) {
        let likely = self.tiles.iter().filter(|tile| tileset.tiles[&tile.id].probability != Some(0.0));
        let mut patterns: BTreeSet<_> = likely.map(|tile| tile.labels).collect();
        for tile in self.tiles.iter().filter(|tile| patterns.insert(tile.labels)) {
            tileset.tiles.entry(tile.id).or_default().probability = None;
        }
    }

    /// Sides alone make mazes, which suits roads but not ground. So a set of ground gets the corners that its tiles
    /// have in painted areas. Between two sides of the centre's terrain, a corner may be of a terrain around it too.
    fn add_corners(&mut self, tileset: &Tileset) {
        if self.tiles.iter().any(|tile| tile.centre == 0) || !self.is_ground(tileset) {
            return;
        }
        let mut terrains = BTreeMap::<_, BTreeSet<_>>::new();
        for tile in &self.tiles {
            terrains
                .entry(tile.centre)
                .or_default()
                .extend(tile.labels.iter().step_by(2).copied().chain([tile.centre]));
        }
        let mut tiles = self.tiles.clone();
        for corner in [1, 3, 5, 7] {
            let with_corner = |tile: &Tile| {
                let sides = [tile.labels[corner - 1], tile.labels[(corner + 1) % 8]];
                let outer: BTreeSet<_> = sides.into_iter().filter(|&side| side != tile.centre).collect();
                let colors = if outer.is_empty() { &terrains[&tile.centre] } else { &outer };
                let labels = |color| std::array::from_fn(|at| if at == corner { color } else { tile.labels[at] });
                Vec::from_iter(colors.iter().map(|&color| Tile { labels: labels(color), ..tile.clone() }))
            };
            tiles = tiles.iter().flat_map(with_corner).take(MAX_TILES_IN_LAYER + 1).collect();
        }
        if tiles.len() <= MAX_TILES_IN_LAYER {
            self.tiles = tiles;
        }
    }

    /// Whether most terrains fill the corners of their four-way tiles. A road's crossing has the same corner as its bend.
    fn is_ground(&self, tileset: &Tileset) -> bool {
        let mut votes = 0;
        for color in 1..=self.names.len() as u8 {
            let find = |sides: [bool; 4]| {
                let fits = |tile: &&Tile| (0..4).all(|side| (tile.labels[2 * side] == color) == sides[side]);
                self.tiles.iter().filter(|tile| tile.centre == color).find(fits)
            };
            let (Some(crossing), Some(bend)) = (find([true; 4]), find([false, true, true, false])) else { continue };
            let corner = patch(tileset, crossing, 0.0);
            let distance =
                |other: [f64; 4]| (0..4).map(|channel| (corner[channel] - other[channel]).abs()).sum::<f64>();
            votes += if distance(patch(tileset, crossing, 0.4)) < distance(patch(tileset, bend, 0.0)) { 1 } else { -1 };
        }
        votes > 0
    }
}

/// The mean colour of a fifth of a tile's cell each way, which starts `inset` of the way from its top left corner.
fn patch(tileset: &Tileset, tile: &Tile, inset: f64) -> [f64; 4] {
    let Some((picture, [left, top, width, height])) = tileset.still(tile.id) else { return [0.0; 4] };
    let mut mean = [0.0; 4];
    for index in 0..16 {
        let point = [index % 4, index / 4].map(|step| inset + (f64::from(step) + 0.5) / 20.0);
        let pixel = tileset.shape.to_pixels(point);
        let mut shares = [0, 1].map(|axis| pixel[axis] / f64::from(tileset.shape.pixels[axis]));
        shares = [0, 1].map(|axis| if tile.flips[1 + axis] { 1.0 - shares[axis] } else { shares[axis] });
        if tile.flips[0] {
            shares.reverse();
        }
        let at = |share: f64, length: u32| ((share * f64::from(length)) as u32).min(length - 1);
        let color = picture.pixels[(left + at(shares[0], width), top + at(shares[1], height))];
        mean = std::array::from_fn(|channel| mean[channel] + f64::from(color[channel]) / 16.0);
    }
    mean
}
