//! Learns a pack from a painted map as generator 1 does, with the neighbours and the weights that the map shows.

use std::collections::{BTreeMap, BTreeSet};

use toml::Table;

use crate::generator::Generator;
use crate::grid::{Grid, Half};
use crate::import::Imported;
use crate::import::draft::{Draft, LayerDraft, Names, Place, join, sockets, tile_entry};
use crate::import::tiled::{File, Painting, Placed, painted_layers};
use crate::import::toml_style::{inline, section};
use crate::import::tree::Document;
use crate::pack::PackError;
use crate::rules::{MAX_LAYERS, MAX_NAMED_PERIOD};
use crate::text::line_for_each;

const COMMENT: &str = "These rules were learnt from a map. A tile's weight is how often it is painted there, and its\n\
    sockets allow just the neighbours that it has there, beside it and in the layers beneath.";

/// What a map's cells hold. Tiles are named by their positions in their layers.
struct Example {
    /// For each layer.
    tiles: Vec<Vec<Painted>>,
    /// By y and x, a tile for each layer.
    cells: BTreeMap<(i32, i32), Vec<usize>>,
    /// The first and the last of the rows, and of the columns, that have any paint.
    bounds: [[i32; 2]; 2],
}

struct Painted {
    /// `None` is an empty cell.
    tile: Option<Placed>,
    /// How often it is painted in its layer.
    count: usize,
}

pub(super) fn import(document: &Document, file: &File) -> Result<Imported, PackError> {
    let mut layers = painted_layers(document);
    let place = Place::of(document, &document.root);
    document.check()?;
    layers.retain(|layer| layer.gids.values().any(|&gid| gid != 0));
    if !(1..=MAX_LAYERS).contains(&layers.len()) {
        let message = format!("the map has {} visible layers with tiles, and no Wang set is in use", layers.len());
        return Err(place.error(message, format!("paint an example in 1 to {MAX_LAYERS} layers")));
    }
    let example = Example::new(file, &layers)?;
    let as_painted = write(document, file, &layers, &example, false)?;
    if crate::fit::rules_of(&as_painted.pack, Generator::V1).is_ok() || !example.can_wrap() {
        return Ok(as_painted);
    }
    let mut wrapped = write(document, file, &layers, &example, true)?;
    let message = "the example cannot go on for ever as it is painted, so its opposite edges count as neighbours";
    wrapped
        .pack
        .notes
        .push(place.problem(message, "paint a patch of plain ground, and surround everything else with it"));
    Ok(wrapped)
}

impl Example {
    fn new(file: &File, layers: &[Painting]) -> Result<Self, PackError> {
        let painted =
            || layers.iter().flat_map(|layer| &layer.gids).filter(|(_, gid)| **gid != 0).map(|(&(y, x), _)| [y, x]);
        let bounds = [0, 1].map(|axis| {
            painted().fold([i32::MAX, i32::MIN], |[low, high], cell| [low.min(cell[axis]), high.max(cell[axis])])
        });
        let is_inside =
            |&&(y, x): &&(i32, i32)| [y, x].iter().zip(bounds).all(|(at, [low, high])| (low..=high).contains(at));
        let stored = layers.iter().flat_map(|layer| layer.gids.keys()).filter(is_inside);
        let mut cells: BTreeMap<_, _> = stored.map(|&cell| (cell, Vec::new())).collect();
        let mut tiles = Vec::new();
        let mut problems = Vec::new();
        for layer in layers {
            let mut counts = indexmap::IndexMap::<_, usize>::new();
            for (cell, stack) in &mut cells {
                let entry = counts.entry(layer.gids.get(cell).copied().unwrap_or(0));
                stack.push(entry.index());
                *entry.or_default() += 1;
            }
            if let Some(gid) = counts.keys().find(|&&gid| gid != 0 && file.placed(gid).is_none()) {
                let message = format!(
                    "the layer `{}` has the tile {}, which is in no tileset",
                    layer.name,
                    gid & Placed::NUMBER_BITS
                );
                let fix = "add its tileset to the map, or restore that tileset's image";
                problems.push(layer.place.problem(message, fix));
            }
            tiles.push(counts.into_iter().map(|(gid, count)| Painted { tile: file.placed(gid), count }).collect());
        }
        if problems.is_empty() { Ok(Self { tiles, cells, bounds }) } else { Err(PackError::Invalid { problems }) }
    }

    fn size(&self) -> [usize; 2] {
        self.bounds.map(|[low, high]| high.abs_diff(low) as usize + 1)
    }

    /// Whether it is a whole rectangle that can be a background.
    fn can_wrap(&self) -> bool {
        self.size().iter().all(|&side| side <= MAX_NAMED_PERIOD)
            && self.size().iter().product::<usize>() == self.cells.len()
    }

    /// Gives a layer's tiles the sockets that allow just what they lie on in the lower layers.
    fn join_layers(&self, layer: usize, entries: &mut [Table]) {
        let socket = |(layer, tile): (usize, usize)| format!("{}.{}", layer + 1, tile + 1);
        let mut beneath = vec![BTreeSet::new(); entries.len()];
        for stack in self.cells.values() {
            beneath[stack[layer]].extend(stack[..layer].iter().copied().enumerate());
        }
        for (position, (entry, beneath)) in entries.iter_mut().zip(beneath).enumerate() {
            if layer + 1 < self.tiles.len() {
                entry.insert("up".into(), socket((layer, position)).into());
            }
            if layer > 0 {
                entry.insert("down".into(), sockets(beneath.into_iter().map(socket).collect()));
            }
        }
    }

    /// Gives a layer's tiles the sockets that allow just the neighbours that they have within it.
    fn join_sides(&self, layer: usize, entries: &mut [Table], shape: Grid, wraps: bool) {
        let sides: Vec<_> = shape.sides(Half::Whole).collect();
        for (side, prefix) in sides.iter().filter(|side| side.offset > [0, 0]).zip(["x", "y", "z"]) {
            let [x, y] = side.offset;
            join(entries, [side.name, sides[side.facing].name], prefix, &self.pairs(layer, [y, x], wraps));
        }
        if shape.hex().is_some() {
            for entry in entries {
                let edges: Vec<_> = sides.iter().filter_map(|side| entry.remove(side.name)).collect();
                entry.insert("edges".into(), edges.into());
            }
        }
    }

    /// The names of a layer's tiles, with a line for each row.
    fn background(&self, layer: usize, entries: &[Table]) -> toml_edit::Array {
        let names: Vec<_> = self.cells.values().map(|stack| entries[stack[layer]]["name"].clone()).collect();
        let mut rows = names.chunks(self.size()[1]).map(|row| inline(row.to_vec())).collect();
        line_for_each(&mut rows);
        rows
    }

    /// The pairs of a layer's tiles that lie one step apart, along y and x.
    fn pairs(&self, layer: usize, step: [i32; 2], wraps: bool) -> BTreeSet<(usize, usize)> {
        let next = |axis: usize, at: i32| {
            let [low, high] = self.bounds[axis];
            if wraps { low + (at + step[axis] - low).rem_euclid(high - low + 1) } else { at + step[axis] }
        };
        let pair = |(&(y, x), stack): (_, &Vec<usize>)| {
            Some((stack[layer], self.cells.get(&(next(0, y), next(1, x)))?[layer]))
        };
        self.cells.iter().filter_map(pair).collect()
    }
}

fn write(
    document: &Document,
    file: &File,
    layers: &[Painting],
    example: &Example,
    wraps: bool,
) -> Result<Imported, PackError> {
    let shape = file.shape.unwrap_or(Grid::square(1));
    let overhangs =
        |tiles: &Vec<Painted>| tiles.iter().flat_map(|own| own.tile).any(|tile| file.overhangs(tile, shape));
    let first_upright = example.tiles.iter().position(overhangs);
    let id = document.path.file_stem().unwrap_or_default().to_string_lossy();
    let mut draft = file.draft(document, &id, shape, first_upright.is_some());
    let mut layer_names = Names::default();
    let mut backgrounds = section("The example itself, which is legal when it repeats.");
    for (index, layer) in layers.iter().enumerate() {
        let layer_name = layer_names.unique(&layer.name);
        let mut entries = entries(file, &mut draft, &layer_name, &example.tiles[index]);
        example.join_layers(index, &mut entries);
        example.join_sides(index, &mut entries, shape, wraps);
        if wraps {
            backgrounds[&layer_name] = toml_edit::value(example.background(index, &entries));
        }
        draft.layer(LayerDraft {
            comment: if index == 0 { COMMENT } else { "" },
            name: &layer_name,
            upright: first_upright.is_some_and(|first| index >= first),
            opt_in: false,
            place: &layer.place,
            terrains: None,
            tiles: entries.into_iter().map(|entry| (entry, &layer.place)).collect(),
        });
    }
    if wraps {
        let mut solver = toml_edit::Table::new();
        solver.set_implicit(true);
        solver["background"] = backgrounds.into();
        draft.manifest["solver"] = solver.into();
    }
    draft.finish()
}

/// A layer's tiles, without their sockets.
fn entries(file: &File, draft: &mut Draft, layer: &str, tiles: &[Painted]) -> Vec<Table> {
    let mut names = Names::default();
    let mut entries = Vec::new();
    for &Painted { tile, count } in tiles {
        let name =
            tile.map_or("empty".to_owned(), |tile| format!("{}_{}", file.tilesets[tile.tileset].name, tile.label()));
        let mut entry = tile_entry(&names.unique(&name), count as f64);
        if let Some(tile) = tile {
            file.describe(draft, layer, &mut entry, tile, Table::new());
        }
        entries.push(entry);
    }
    entries
}
