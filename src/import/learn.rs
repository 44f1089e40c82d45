//! Learns a pack from a painted map, with the neighbours and the weights that the map shows.

use std::collections::{BTreeMap, BTreeSet};

use toml::Table;

use super::Imported;
use super::draft::{LayerDraft, Names, Place, join, sockets, tile_entry};
use super::tiled::{File, Painting, Placed, painted_layers};
use super::toml_style::{inline, line_for_each, section};
use super::tree::Document;
use crate::generator::Generator;
use crate::grid::Half;
use crate::pack::PackError;
use crate::rules::{MAX_LAYERS, MAX_NAMED_PERIOD};

const COMMENT: &str = "These rules were learnt from a map. A tile's weight is how often it is painted there, and its\n\
    sockets allow just the neighbours that it has there, beside it and in the layers beneath.";

/// What a map's cells hold. Tiles are named by their positions in their layers.
struct Example {
    /// For each layer, its tiles and how often each is painted. `None` is an empty cell.
    tiles: Vec<Vec<(Option<Placed>, usize)>>,
    /// By y and x, a tile for each layer.
    cells: BTreeMap<(i32, i32), Vec<usize>>,
    /// The first and the last of the rows, and of the columns, that have any paint.
    bounds: [[i32; 2]; 2],
}

pub(super) fn import(document: &Document, file: &File) -> Result<Imported, PackError> {
    let (mut layers, place) = (painted_layers(document), Place::of(document, &document.root));
    document.check()?;
    layers.retain(|layer| layer.gids.values().any(|&gid| gid != 0));
    if !(1..=MAX_LAYERS).contains(&layers.len()) {
        let message = format!("the map has {} visible layers with tiles, and no Wang set is in use", layers.len());
        return Err(place.error(message, format!("paint an example in 1 to {MAX_LAYERS} layers")));
    }
    let example = Example::new(file, &layers)?;
    let as_painted = write(document, file, &layers, &example, false)?;
    if crate::fit::has_a_world(&as_painted.pack, Generator::V1) || !example.can_wrap() {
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
        let (mut cells, mut tiles) = (stored.map(|&cell| (cell, Vec::new())).collect::<BTreeMap<_, _>>(), Vec::new());
        let mut problems = Vec::new();
        for layer in layers {
            let mut counts = indexmap::IndexMap::<_, usize>::new();
            for (cell, stack) in &mut cells {
                let entry = counts.entry(layer.gids.get(cell).copied().unwrap_or(0));
                stack.push(entry.index());
                *entry.or_default() += 1;
            }
            let unknown = counts.keys().find(|&&gid| gid != 0 && file.placed(gid).is_none());
            problems.extend(unknown.map(|gid| {
                let message = format!(
                    "the layer `{}` has the tile {}, which is in no tileset",
                    layer.name,
                    gid & Placed::NUMBER_BITS
                );
                layer.place.problem(message, "add its tileset to the map, or restore that tileset's image")
            }));
            tiles.push(counts.into_iter().map(|(gid, count)| (file.placed(gid), count)).collect());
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
    let shape = file.shape.unwrap_or(crate::grid::Grid::square(1));
    let overhangs = |tiles: &Vec<(Option<Placed>, usize)>| {
        tiles.iter().flat_map(|tile| tile.0).any(|tile| file.overhangs(tile, shape))
    };
    let first_upright = example.tiles.iter().position(overhangs);
    let id = document.path.file_stem().unwrap_or_default().to_string_lossy();
    let mut draft = file.draft(document, &id, shape, first_upright.is_some());
    let mut layer_names = Names::default();
    let mut backgrounds = section("The example itself, which is legal when it repeats.");
    // For each layer, for each tile, the tiles of lower layers that it lies on.
    let mut beneath: Vec<Vec<BTreeSet<(usize, usize)>>> =
        example.tiles.iter().map(|tiles| vec![BTreeSet::new(); tiles.len()]).collect();
    for stack in example.cells.values().collect::<BTreeSet<_>>() {
        (0..layers.len())
            .for_each(|layer| beneath[layer][stack[layer]].extend(stack[..layer].iter().copied().enumerate()));
    }
    for (index, (layer, tiles)) in layers.iter().zip(&example.tiles).enumerate() {
        let (layer_name, mut names) = (layer_names.unique(&layer.name), Names::default());
        let socket = |&(layer, tile): &(usize, usize)| format!("{}.{}", layer + 1, tile + 1);
        let mut entries: Vec<Table> = Vec::new();
        for (position, &(tile, count)) in tiles.iter().enumerate() {
            let name = tile
                .map_or("empty".to_owned(), |tile| format!("{}_{}", file.tilesets[tile.tileset].name, tile.label()));
            let mut entry = tile_entry(&names.unique(&name), count as f64);
            tile.into_iter().for_each(|tile| file.describe(&mut draft, &layer_name, &mut entry, tile, Table::new()));
            entry.extend((index + 1 < layers.len()).then(|| ("up".to_owned(), socket(&(index, position)).into())));
            entry.extend(
                (index > 0)
                    .then(|| ("down".to_owned(), sockets(beneath[index][position].iter().map(socket).collect()))),
            );
            entries.push(entry);
        }
        let sides: Vec<_> = shape.sides(Half::Whole).collect();
        for (side, prefix) in sides.iter().filter(|side| side.offset > [0, 0]).zip(["x", "y", "z"]) {
            join(
                &mut entries,
                [side.name, sides[side.facing].name],
                prefix,
                &example.pairs(index, [side.offset[1], side.offset[0]], wraps),
            );
        }
        for entry in entries.iter_mut().filter(|_| file.is_hex()) {
            let edges: Vec<_> = sides.iter().filter_map(|side| entry.remove(side.name)).collect();
            entry.insert("edges".into(), edges.into());
        }
        if wraps {
            backgrounds[&layer_name] = toml_edit::value(example.background(index, &entries));
        }
        draft.layer(LayerDraft {
            comment: if index == 0 { COMMENT } else { "" },
            name: &layer_name,
            upright: first_upright.is_some_and(|first| index >= first),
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
