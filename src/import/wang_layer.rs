//! Expands one Wang set into the named and weighted tiles of a layer.

use std::collections::{BTreeMap, BTreeSet};

use toml::Table;

use super::draft::{Draft, Entries, LayerDraft, Names, Place, tile_entry};
use super::tiled::{File, Labels, Placed, Tileset, WangSet, WangTile};
use crate::pack::{PackError, Problem};
use crate::rules::MAX_WEIGHT;

/// The name of colour 0, and of the tile that has no other.
pub(super) const EMPTY: &str = "empty";
/// Starts the names of tiles in which an edge has a colour that neither of its corners has.
pub(super) const THIN: &str = "thin";
/// How the edges of one colour cross a tile, in an edge set. These follow the colour in the tile's name.
pub(super) const COURSES: [&str; 4] = ["end", "straight", "bend", "fork"];

#[derive(Clone)]
pub(super) struct Tile {
    pub name: String,
    /// `None` for the empty tile.
    pub placed: Option<Placed>,
    pub labels: Labels,
    pub weight: f64,
    place: Place,
}

/// What a layer is to the others, from generator 2 on.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// The colour that fills whatever the pack does not speak of.
    pub main: u8,
    pub opts_in: bool,
    /// Whether `main` shows nothing.
    pub is_overlay: bool,
}

/// A Wang set with every flip of its tiles that it allows.
#[derive(Clone)]
pub(super) struct Layer<'a> {
    pub name: String,
    pub set: &'a WangSet,
    pub tileset: usize,
    /// From colour 0 on, fit to be parts of sockets.
    pub colors: Vec<String>,
    /// Whether any tile has a colour on an edge.
    pub has_edges: bool,
    /// Whether any tile has a colour on a corner.
    pub has_corners: bool,
    pub tiles: Vec<Tile>,
    pub role: Option<Role>,
    /// Whether water shows where it is empty.
    pub lies_in_sea: bool,
    /// For some colours, the keys that say where their terrains lie.
    pub layout: BTreeMap<u8, Table>,
}

/// The colours of a tile after its flips.
fn flipped(labels: Labels, flips: [bool; 3]) -> Labels {
    let axes = [6, 8, 4].into_iter().zip(flips).filter(|(_, flipped)| *flipped);
    axes.fold(labels, |labels, (axis, _)| std::array::from_fn(|at| labels[(axis + 8 - at) % 8]))
}

/// The three colours of a side, clockwise.
pub(super) fn side(labels: Labels, side: usize) -> [u8; 3] {
    [7, 0, 1].map(|at| labels[(at + 2 * side) % 8])
}

impl<'a> Layer<'a> {
    pub fn new(
        file: &File,
        tileset: usize,
        set: &'a WangSet,
        name: String,
        notes: &mut Vec<Problem>,
    ) -> Result<Self, PackError> {
        Ok(Self::of_tiles(file, tileset, set, name, &painted_tiles(&file.tilesets[tileset], set, notes)?))
    }

    /// With `painted` in place of the set's own tiles.
    pub fn of_tiles(file: &File, tileset: usize, set: &'a WangSet, name: String, painted: &[WangTile]) -> Self {
        let mut names = Names::default();
        let wanted = (1..).zip(&set.colors).map(|(number, color)| match color.name.trim() {
            "" => format!("colour {number}"),
            name => name.replace(['/', '*'], "-"),
        });
        let colors = [EMPTY.to_owned()].into_iter().chain(wanted).map(|name| names.unique(&name)).collect();
        let [has_edges, has_corners] = [0, 1]
            .map(|first| painted.iter().any(|tile| tile.labels[first..].iter().step_by(2).any(|&color| color != 0)));
        let mut layer = Self {
            name,
            set,
            tileset,
            colors,
            has_edges,
            has_corners,
            tiles: Vec::new(),
            role: None,
            lies_in_sea: false,
            layout: BTreeMap::new(),
        };

        if painted.iter().any(|tile| (0..4).any(|at| side(tile.labels, at) == [0; 3])) {
            layer.tiles.push(Tile {
                name: EMPTY.to_owned(),
                placed: None,
                labels: [0; 8],
                weight: 1.0,
                place: set.place.clone(),
            });
        }
        layer.add_with_flips(file, painted, &mut names);
        layer.limit_weights();
        if has_corners {
            // A terrain's own tile has its name.
            for color in 1..layer.colors.len() as u8 {
                if let Some(full) = layer.full_tile(color) {
                    layer.tiles[full].name = layer.color_name(color).to_owned();
                }
            }
        }
        layer
    }

    fn add_with_flips(&mut self, file: &File, painted: &[WangTile], names: &mut Names) {
        let set = self.set;
        let tileset = &file.tilesets[self.tileset];
        let mut patterns: BTreeSet<_> = painted.iter().map(|tile| tile.labels).collect();
        for flips in allowed_flips(set, file.shape.unwrap_or(tileset.shape).is_square()) {
            let is_transformed = flips.contains(&true);
            for tile in painted {
                let labels = flipped(tile.labels, flips);
                if is_transformed
                    && (tile.flips.contains(&true) || set.prefers_untransformed && !patterns.insert(labels))
                {
                    continue;
                }
                let flips = if is_transformed { flips } else { tile.flips };
                let placed = Placed { tileset: self.tileset, id: tile.id, flips, is_turned: false };
                let chances = labels
                    .iter()
                    .filter(|&&color| color != 0)
                    .map(|&color| set.colors[usize::from(color) - 1].probability);
                let own_chance = tileset.tiles.get(&tile.id).and_then(|tile| tile.probability).unwrap_or(1.0);
                let weight = chances.product::<f64>() * own_chance;
                let name = names.unique(&format!("{}_{}", self.kind(labels), placed.label()));
                self.tiles.push(Tile { name, placed: Some(placed), labels, weight, place: tile.place.clone() });
            }
        }
    }

    /// Scales all weights down alike, if any is past a pack's limit.
    fn limit_weights(&mut self) {
        let heaviest = self.tiles.iter().map(|tile| tile.weight).fold(MAX_WEIGHT, f64::max);
        if heaviest > MAX_WEIGHT {
            for tile in &mut self.tiles {
                tile.weight = (tile.weight / heaviest * MAX_WEIGHT).min(MAX_WEIGHT);
            }
        }
    }

    pub fn color_name(&self, color: u8) -> &str {
        &self.colors[usize::from(color)]
    }

    /// The colours that count for its regions: those of the corners, or in an edge set those of the edges.
    pub fn colors_of(&self, labels: Labels) -> BTreeSet<u8> {
        labels[usize::from(self.has_corners)..].iter().step_by(2).copied().collect()
    }

    /// The labels of a tile that has only this colour.
    pub fn only(&self, color: u8) -> Labels {
        let is_used = |at: usize| if at.is_multiple_of(2) { self.has_edges } else { self.has_corners };
        std::array::from_fn(|at| if is_used(at) { color } else { 0 })
    }

    /// The position of the likeliest tile that has only this colour.
    pub fn full_tile(&self, color: u8) -> Option<usize> {
        let wanted = self.only(color);
        let full = (0..self.tiles.len()).rev().filter(|&at| self.tiles[at].labels == wanted);
        full.max_by(|&a, &b| self.tiles[a].weight.total_cmp(&self.tiles[b].weight))
    }

    /// The start of a tile's name, by which biomes and presets tell tiles apart.
    pub fn kind(&self, labels: Labels) -> String {
        let colors = self.colors_of(labels);
        let names: Vec<_> = colors
            .iter()
            .filter(|&&color| color != 0 || self.has_corners)
            .map(|&color| self.color_name(color))
            .collect();
        let sides = [0, 1, 2, 3].map(|at| side(labels, at));
        let names = names.join("+");
        if self.has_corners {
            let is_thin = self.has_edges && sides.iter().any(|[a, edge, b]| edge != a && edge != b);
            return if is_thin { format!("{THIN}_{names}") } else { names };
        }
        let open = sides.map(|[_, edge, _]| edge != 0);
        let [end, straight, bend, fork] = COURSES;
        let course = match open.iter().filter(|&&open| open).count() {
            1 => end,
            2 if open[0] == open[2] => straight,
            2 => bend,
            _ => fork,
        };
        format!("{names}_{course}")
    }

    pub fn write(&self, file: &File, draft: &mut Draft, upright: bool) {
        let terrains = self.has_corners.then(|| self.terrains(file, draft));
        let mut tiles = Vec::new();
        for tile in self.tiles.iter().filter(|tile| !(self.has_corners && self.colors.contains(&tile.name))) {
            let mut entry = tile_entry(&tile.name, tile.weight);
            self.add_sockets(&mut entry, tile.labels);
            self.describe(file, draft, &mut entry, tile);
            tiles.push((entry, &tile.place));
        }
        draft.layer(LayerDraft {
            comment: "A Wang set. A tile's name ends with its number in the tileset, and the letters of its flips.",
            name: &self.name,
            upright,
            opt_in: self.role.is_some_and(|role| role.opts_in),
            place: &self.set.place,
            terrains,
            tiles,
        });
    }

    /// An entry for each colour in use, which is also its full tile if it has one.
    fn terrains(&self, file: &File, draft: &mut Draft) -> Entries<'_> {
        let used: BTreeSet<_> = self.tiles.iter().flat_map(|tile| self.colors_of(tile.labels)).collect();
        let mut used = Vec::from_iter(used);
        used.sort_by_key(|&color| self.role.is_some_and(|role| role.opts_in && role.main != color));
        let mut terrains = Vec::new();
        for color in used {
            if let Some(tile) = self.full_tile(color).map(|at| &self.tiles[at]) {
                let mut entry = tile_entry(&tile.name, tile.weight);
                entry.extend(self.layout.get(&color).cloned().unwrap_or_default());
                self.describe(file, draft, &mut entry, tile);
                terrains.push((entry, &tile.place));
            } else {
                let mut entry = tile_entry(self.color_name(color), 1.0);
                entry.insert("tile".into(), false.into());
                terrains.push((entry, &self.set.place));
            }
        }
        terrains
    }

    fn add_sockets(&self, entry: &mut Table, labels: Labels) {
        if self.has_corners {
            entry.insert("corners".into(), [7, 1, 5, 3].map(|at| self.color_name(labels[at])).to_vec().into());
        }
        if self.has_edges {
            for (at, key) in ["north", "east", "south", "west"].into_iter().enumerate() {
                let parts @ [_, edge, _] = side(labels, at).map(|color| self.color_name(color));
                entry.insert(key.into(), if self.has_corners { parts.join("/") } else { edge.to_owned() }.into());
            }
        }
    }

    /// Adds a tile's sprite and gameplay data.
    fn describe(&self, file: &File, draft: &mut Draft, entry: &mut Table, tile: &Tile) {
        // A thin tile shows its edges, whatever its corners are.
        if let (Some(role), [only]) = (self.role, &Vec::from_iter(self.colors_of(tile.labels))[..])
            && tile.labels == self.only(*only)
        {
            // The pack's props can then ask for a colour with `down`, or for a layer to be empty.
            let is_bare = *only == 0 || role.is_overlay && *only == role.main;
            entry.insert("up".into(), if is_bare { "bare" } else { self.color_name(*only) }.into());
            if is_bare {
                entry.insert("empty".into(), true.into());
                return;
            }
        }
        let Some(placed) = tile.placed else { return };
        // A colour's properties go to the tiles that have no other.
        let properties = match Vec::from_iter(self.colors_of(tile.labels))[..] {
            [only @ 1..=u8::MAX] => self.set.colors[usize::from(only) - 1].properties.clone(),
            _ => Table::new(),
        };
        file.describe(draft, &self.name, entry, placed, properties);
    }
}

/// The tiles of a set that its tileset has pictures for. There is at least one.
pub(super) fn painted_tiles(
    tileset: &Tileset,
    set: &WangSet,
    notes: &mut Vec<Problem>,
) -> Result<Vec<WangTile>, PackError> {
    let (painted, missing): (Vec<_>, Vec<_>) =
        set.tiles.iter().cloned().partition(|tile| tileset.cut(tile.id).is_some());
    if painted.is_empty() {
        let fix = if missing.is_empty() {
            "paint its colours on some tiles, in Tiled's Terrain Sets view"
        } else {
            "check the image's size"
        };
        return Err(set.place.error(format!("the Wang set `{}` has no tiles", set.name), fix));
    }
    if let Some(tile) = missing.first() {
        let message = format!(
            "{} tiles of `{}` are left out, because the image ends before tile {}",
            missing.len(),
            set.name,
            tile.id
        );
        notes.push(tile.place.problem(message, "check the image, and the tileset's tile size, margin and spacing"));
    }
    Ok(painted)
}

/// No flips come first. A cell that is not square cannot be turned by a quarter.
fn allowed_flips(set: &WangSet, is_square: bool) -> impl Iterator<Item = [bool; 3]> {
    let [turns, mirrors, overturns] = set.transformations;
    (0..8).map(|bits| [4, 1, 2].map(|bit| bits & bit != 0)).filter(move |&[diagonally, horizontally, vertically]| {
        // An even number of flips makes a turn.
        let allowed = match turns {
            true => mirrors || overturns || !(diagonally ^ horizontally ^ vertically),
            false => !diagonally && (mirrors || !horizontally) && (overturns || !vertically),
        };
        allowed && (is_square || !diagonally)
    })
}
