//! Expands one Wang set into the named and weighted tiles of a layer.

use std::collections::BTreeSet;

use super::draft::{Draft, LayerDraft, Names, Place, tile_entry};
use super::tiled::{File, Labels, Placed, WangSet};
use crate::pack::PackError;
use crate::rules::MAX_WEIGHT;

/// The name of colour 0, and of the tile that has no other.
pub(super) const EMPTY: &str = "empty";
/// Starts the names of tiles in which an edge has a colour that neither of its corners has.
pub(super) const THIN: &str = "thin";
/// How the edges of one colour cross a tile, in an edge set. These follow the colour in the tile's name.
pub(super) const COURSES: [&str; 4] = ["end", "straight", "bend", "fork"];

pub(super) struct Tile {
    pub name: String,
    /// `None` for the empty tile.
    pub placed: Option<Placed>,
    pub labels: Labels,
    weight: f64,
    place: Place,
}

/// A Wang set with every flip of its tiles that it allows.
pub(super) struct Layer<'a> {
    pub name: String,
    pub set: &'a WangSet,
    pub tileset: usize,
    /// From colour 0 on, fit to be parts of sockets.
    pub colors: Vec<String>,
    /// Whether any tile has a colour on an edge, and on a corner.
    pub uses: [bool; 2],
    pub tiles: Vec<Tile>,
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
        notes: &mut Vec<crate::Problem>,
    ) -> Result<Self, PackError> {
        let (own, mut names) = (&file.tilesets[tileset], Names::default());
        let (painted, missing): (Vec<_>, Vec<_>) = set.tiles.iter().partition(|tile| own.cut(tile.id).is_some());
        if painted.is_empty() {
            let fix = if missing.is_empty() {
                "paint its colours on some tiles, in Tiled's Terrain Sets view"
            } else {
                "check the image's size"
            };
            return Err(set.place.error(format!("the Wang set `{}` has no tiles", set.name), fix));
        }
        notes.extend(missing.first().map(|tile| {
            let message = format!(
                "{} tiles of `{}` are left out, because the image ends before tile {}",
                missing.len(),
                set.name,
                tile.id
            );
            tile.place.problem(message, "check the image, and the tileset's tile size, margin and spacing")
        }));
        let wanted = (1..).zip(&set.colors).map(|(number, color)| match color.name.trim() {
            "" => format!("colour {number}"),
            name => name.replace(['/', '*'], "-"),
        });
        let colors = [EMPTY.to_owned()].into_iter().chain(wanted).map(|name| names.unique(&name)).collect();
        let uses = [0, 1]
            .map(|first| painted.iter().any(|tile| tile.labels[first..].iter().step_by(2).any(|&color| color != 0)));
        let mut layer = Self { name, set, tileset, colors, uses, tiles: Vec::new() };

        if painted.iter().any(|tile| (0..4).any(|at| side(tile.labels, at) == [0; 3])) {
            layer.tiles.push(Tile {
                name: EMPTY.to_owned(),
                placed: None,
                labels: [0; 8],
                weight: 1.0,
                place: set.place.clone(),
            });
        }
        let mut patterns: BTreeSet<_> = painted.iter().map(|tile| tile.labels).collect();
        let is_square = file.shape.unwrap_or(own.shape).is_square();
        for (flips, tile) in
            allowed_flips(set, is_square).flat_map(|flips| painted.iter().map(move |&tile| (flips, tile)))
        {
            let (labels, is_transformed) = (flipped(tile.labels, flips), flips.contains(&true));
            if is_transformed && (tile.flips.contains(&true) || set.prefers_untransformed && !patterns.insert(labels)) {
                continue;
            }
            let placed = Placed {
                tileset,
                id: tile.id,
                flips: if is_transformed { flips } else { tile.flips },
                is_turned: false,
            };
            let chances =
                labels.iter().filter(|&&color| color != 0).map(|&color| set.colors[usize::from(color) - 1].probability);
            let weight =
                chances.product::<f64>() * own.tiles.get(&tile.id).and_then(|tile| tile.probability).unwrap_or(1.0);
            let name = names.unique(&format!("{}_{}", layer.kind(labels), placed.label()));
            layer.tiles.push(Tile { name, placed: Some(placed), labels, weight, place: tile.place.clone() });
        }
        let heaviest = layer.tiles.iter().map(|tile| tile.weight).fold(MAX_WEIGHT, f64::max);
        layer
            .tiles
            .iter_mut()
            .filter(|_| heaviest > MAX_WEIGHT)
            .for_each(|tile| tile.weight = (tile.weight / heaviest * MAX_WEIGHT).min(MAX_WEIGHT));
        // A terrain's own tile has its name.
        for color in 1..layer.colors.len() as u8 {
            if let Some(full) = layer.full_tile(color).filter(|_| layer.uses[1]) {
                layer.tiles[full].name = layer.colors[usize::from(color)].clone();
            }
        }
        Ok(layer)
    }

    /// The colours that count for its regions: those of the corners, or in an edge set those of the edges.
    pub fn colors_of(&self, labels: Labels) -> BTreeSet<u8> {
        labels[usize::from(self.uses[1])..].iter().step_by(2).copied().collect()
    }

    /// The position of the likeliest tile that has only this colour.
    pub fn full_tile(&self, color: u8) -> Option<usize> {
        let wanted: Labels = std::array::from_fn(|at| if self.uses[at % 2] { color } else { 0 });
        let full = (0..self.tiles.len()).rev().filter(|&at| self.tiles[at].labels == wanted);
        full.max_by(|&a, &b| self.tiles[a].weight.total_cmp(&self.tiles[b].weight))
    }

    /// The start of a tile's name, by which biomes and presets tell tiles apart.
    fn kind(&self, labels: Labels) -> String {
        let colors = self.colors_of(labels);
        let names: Vec<_> = colors
            .iter()
            .filter(|&&color| color != 0 || self.uses[1])
            .map(|&color| self.colors[usize::from(color)].as_str())
            .collect();
        let sides = [0, 1, 2, 3].map(|at| side(labels, at));
        match (self.uses, sides.map(|[_, edge, _]| edge != 0)) {
            ([true, true], _) if sides.iter().any(|[a, edge, b]| edge != a && edge != b) => {
                format!("{THIN}_{}", names.join("+"))
            }
            ([_, true], _) => names.join("+"),
            (_, open) => {
                let course = match open.iter().filter(|&&open| open).count() {
                    1 => 0,
                    2 => 1 + usize::from(open[0] != open[2]),
                    _ => 3,
                };
                format!("{}_{}", names.join("+"), COURSES[course])
            }
        }
    }

    pub fn write(&self, file: &File, draft: &mut Draft, upright: bool) {
        let name = |color: u8| self.colors[usize::from(color)].as_str();
        let entry = |draft: &mut Draft, tile: &Tile, is_terrain: bool| {
            let (mut entry, labels) = (tile_entry(&tile.name, tile.weight), tile.labels);
            if self.uses[1] && !is_terrain {
                entry.insert("corners".into(), [7, 1, 5, 3].map(|at| name(labels[at])).to_vec().into());
            }
            for (at, key) in
                ["north", "east", "south", "west"].into_iter().enumerate().filter(|_| self.uses[0] && !is_terrain)
            {
                let parts = side(labels, at).map(name);
                entry.insert(key.into(), if self.uses[1] { parts.join("/") } else { parts[1].to_owned() }.into());
            }
            // A colour's properties go to the tiles that have no other.
            let only = Some(self.colors_of(labels))
                .filter(|colors| colors.len() == 1)
                .and_then(|colors| colors.first()?.checked_sub(1));
            let properties =
                only.map(|color| self.set.colors[usize::from(color)].properties.clone()).unwrap_or_default();
            tile.placed
                .into_iter()
                .for_each(|placed| file.describe(draft, &self.name, &mut entry, placed, properties.clone()));
            entry
        };
        let used: BTreeSet<_> =
            self.tiles.iter().flat_map(|tile| self.colors_of(tile.labels)).filter(|_| self.uses[1]).collect();
        let terrain = |&color: &u8| match self.full_tile(color).map(|at| &self.tiles[at]) {
            Some(tile) => (entry(draft, tile, true), &tile.place),
            None => (
                tile_entry(name(color), 1.0).into_iter().chain([("tile".to_owned(), false.into())]).collect(),
                &self.set.place,
            ),
        };
        let terrains: Vec<_> = used.iter().map(terrain).collect();
        let rest = self.tiles.iter().filter(|tile| !(self.uses[1] && self.colors.contains(&tile.name)));
        let tiles: Vec<_> = rest.map(|tile| (entry(draft, tile, false), &tile.place)).collect();
        draft.layer(LayerDraft {
            comment: "A Wang set. A tile's name ends with its number in the tileset, and the letters of its flips.",
            name: &self.name,
            upright,
            place: &self.set.place,
            terrains: self.uses[1].then_some(terrains),
            tiles,
        });
    }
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
