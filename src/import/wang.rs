//! Turns Wang sets into a pack with a layer for each.

use std::collections::BTreeSet;

use toml::Table;

use super::Imported;
use super::draft::{Draft, LayerDraft, Names, Place, tile_entry};
use super::tiled::{File, Labels, Placed, WangSet};
use super::tree::Document;
use super::{base, regions};
use crate::pack::{PackError, suggest};
use crate::rules::{MAX_LAYERS, MAX_WEIGHT};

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

pub(super) fn import(document: &Document, file: &File, wanted: Option<&str>) -> Result<Imported, PackError> {
    let all: Vec<_> = (0..)
        .zip(&file.tilesets)
        .flat_map(|(index, tileset)| tileset.wangsets.iter().map(move |set| (index, set)))
        .collect();
    let (chosen, mut names) = (choose(document, &all, wanted)?, Names::default());
    let (mut layers, mut notes) = (Vec::new(), Vec::new());
    for &(tileset, set) in &chosen {
        layers.push(Layer::new(file, tileset, set, names.unique(&set.name), &mut notes)?);
    }
    let others =
        all.iter().filter(|(_, set)| !set.tiles.is_empty() && chosen.iter().all(|(_, own)| !std::ptr::eq(*own, *set)));
    if wanted.is_none() && others.clone().count() > 0 {
        let list: Vec<_> = others.clone().map(|(_, set)| format!("`{}`", set.name)).collect();
        let message = format!("the richest Wang set, `{}`, is in use, and not {}", layers[0].name, list.join(", "));
        notes.push(
            layers[0].set.place.problem(message, "choose one with --wangset NAME, or stack some with --wangset A,B"),
        );
    }
    let others: Vec<_> = others
        .filter_map(|&(tileset, set)| Layer::new(file, tileset, set, String::new(), &mut Vec::new()).ok())
        .collect();

    let tileset = &file.tilesets[layers[0].tileset];
    let shape = file.shape.unwrap_or(tileset.shape);
    let base = base::choose(file, shape, &layers[0], &others);
    let overhangs =
        |layer: &Layer| layer.tiles.iter().flat_map(|tile| tile.placed).any(|tile| file.overhangs(tile, shape));
    let mut upright = matches!(base, Some(base::Base::Tile(tile)) if file.overhangs(tile, shape));
    let mut draft = file.draft(document, &tileset.name, shape, upright || layers.iter().any(overhangs));
    draft.notes.extend(notes);
    file.refer(&mut draft, layers[0].tileset);
    if let Some(base) = base {
        let (name, mut entry) = (names.unique("base"), tile_entry("base", 1.0));
        match base {
            base::Base::Tile(tile) => file.describe(&mut draft, &name, &mut entry, tile, Table::new()),
            base::Base::Color([r, g, b]) => {
                drop(entry.insert("sprite".into(), format!("#{r:02x}{g:02x}{b:02x}").into()))
            }
        }
        draft.layer(LayerDraft {
            comment: "This shows wherever the layers above are empty or transparent.",
            name: &name,
            upright,
            place: &tileset.place,
            terrains: None,
            tiles: vec![(entry, &tileset.place)],
        });
    }
    for layer in &layers {
        upright |= overhangs(layer);
        layer.write(file, &mut draft, upright);
    }
    regions::write(&mut draft, file, &layers);
    let mut pack = draft.finish()?;
    // A world file names its Wang set, so that it keeps to it when a richer one is added.
    let name = &chosen[0].1.name;
    let is_named = |found: Vec<Found>| matches!(found[..], [(_, set)] if std::ptr::eq(set, chosen[0].1));
    pack.wangset = choose(document, &all, Some(name)).is_ok_and(is_named).then(|| name.clone());
    Ok(pack)
}

type Found<'a> = (usize, &'a WangSet);

fn choose<'a>(document: &Document, all: &[Found<'a>], wanted: Option<&str>) -> Result<Vec<Found<'a>>, PackError> {
    let (root, names) = (Place::of(document, &document.root), all.iter().map(|(_, set)| set.name.as_str()));
    let Some(wanted) = wanted else {
        let none = || {
            root.error(
                "this tileset has no Wang set",
                "add one with Tiled's Terrain Sets view, or give a map that is painted with it",
            )
        };
        return Ok(vec![*all.iter().rev().max_by_key(|(_, set)| set.richness()).ok_or_else(none)?]);
    };
    let find = |name: &str| all.iter().find(|(_, set)| set.name == name).copied();
    // A name may itself have a comma.
    let parts = if find(wanted).is_some() { vec![wanted] } else { wanted.split(',').map(str::trim).collect() };
    if parts.len() >= MAX_LAYERS {
        return Err(root.error(
            format!("{} Wang sets cannot be stacked", parts.len()),
            format!("the limit is {}", MAX_LAYERS - 1),
        ));
    }
    let unknown = |name| root.error(format!("there is no Wang set `{name}`"), suggest(name, names.clone()));
    parts.into_iter().map(|name| find(name).ok_or_else(|| unknown(name))).collect()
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
    fn new(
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

    fn write(&self, file: &File, draft: &mut Draft, upright: bool) {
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
