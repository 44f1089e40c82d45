//! Writes what was learnt as a pack.
//!
//! Each node is a tile of the lowest layer, once for each variant. Where higher layers are part of the nodes, it offers a
//! socket for their tiles. The tiles of objects have no weight, and only prefabs place them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use toml::Table;
use toml_edit::{Array, value};

use super::example::{Example, Paint};
use super::kinds::Kinds;
use super::model::{Model, Part, Rows};
use crate::grid::Half;
use crate::import::Imported;
use crate::import::draft::{Draft, LayerDraft, Names, join, sockets, tile_entry};
use crate::import::tiled::File;
use crate::import::toml_style::{inline, insert_dotted, push_section, section};
use crate::import::tree::Document;
use crate::pack::PackError;
use crate::rules::MAX_TILES_IN_LAYER;
use crate::text::line_for_each;

const GROUND: &str = "This was learnt from an example. A tile's sockets allow the neighbours that it has there,\n\
    and its corners lead it to the terrains' edges.";
const WINDOWS: &str = "This was learnt from an example. Each tile is the top left cell of one window of it, and its\n\
    sockets allow the windows that overlap it. The weights were fitted to give the example's mix.";
const QUILT: &str = "This was quilted from an example. The tiles with a weight are its plain ground, and the panels\n\
    below place all others.";
/// The characters of legends. The last are twice as wide in most fonts.
const SYMBOLS: [RangeInclusive<char>; 6] = ['a'..='z', 'A'..='Z', '0'..='9', 'Ā'..='ʯ', 'Ѐ'..='ҁ', '一'..=char::MAX];
const LADDERS: [[&str; 8]; 2] = [
    ["lattice", "scatter", "sweep", "grow", "lattice", "scatter", "grow", "sweep"],
    ["grow", "grow", "sweep", "scatter", "grow", "sweep", "grow", "scatter"],
];

/// A tile of the pack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    /// Among those of the example's layer.
    pub tile: usize,
    /// In the lowest layer, the node whose rules it has. In others, any node that it is part of.
    pub node: Option<usize>,
}

/// For each layer, its tiles with their weights.
pub(super) type Entries = Vec<IndexMap<Entry, f64>>;

pub(super) struct Writer<'a> {
    pub document: &'a Document,
    /// A bitmap has none.
    pub file: Option<&'a File>,
    pub example: &'a Example,
    pub kinds: &'a [Kinds],
}

impl Writer<'_> {
    /// Whether a layer's tiles differ between the nodes.
    fn is_solved(model: &Model, layer: usize) -> bool {
        model.nodes.iter().any(|node| node.stack[layer] != model.nodes[0].stack[layer])
    }

    fn entry(model: &Model, layer: usize, node: usize, tile: usize) -> Entry {
        Entry { tile, node: if layer == 0 { Some(node) } else { Self::is_solved(model, layer).then_some(0) } }
    }

    fn entry_of(model: &Model, layer: usize, part: &Part) -> Entry {
        match part.tiles[layer] {
            None => Self::entry(model, layer, part.node, model.nodes[part.node].stack[layer]),
            Some(tile) => Entry { tile, node: (layer == 0).then_some(part.node) },
        }
    }

    pub fn entries(&self, model: &Model) -> Entries {
        let most_variants = (MAX_TILES_IN_LAYER / 2 / model.nodes.len().max(1)).max(1);
        let parts = model.parts();
        let of_layer = |layer: usize| {
            let (tiles, mut entries) = (&self.example.layers[layer].tiles, IndexMap::new());
            let mut variants = vec![Vec::new(); tiles.len()];
            (0..tiles.len()).for_each(|tile| variants[self.kinds[layer].of[tile]].push(tile));
            for (kind, own) in variants.iter_mut().enumerate() {
                own.sort_by_key(|&tile| (tile != kind, std::cmp::Reverse(tiles[tile].count)));
                own.truncate(if layer == 0 && model.is_overlapping() { most_variants } else { usize::MAX });
            }
            for (index, node) in model.nodes.iter().enumerate() {
                let own = &variants[node.stack[layer]];
                let total: usize = own.iter().map(|&tile| tiles[tile].count.max(1)).sum();
                for &tile in own {
                    let share = tiles[tile].count.max(1) as f64 / total as f64;
                    entries
                        .entry(Self::entry(model, layer, index, tile))
                        .or_insert(share * if layer == 0 { node.weight } else { 1.0 });
                }
            }
            for part in &parts {
                entries.entry(Self::entry_of(model, layer, part)).or_insert(0.0);
            }
            entries
        };
        (0..self.kinds.len()).map(of_layer).collect()
    }

    fn name(&self, layer: usize, tile: usize) -> String {
        match (self.example.layers[layer].tiles[tile].paint, self.file) {
            (Paint::Tile(tile), Some(file)) => {
                format!("{}_{}", file.tilesets[tile.tileset].name.replace('/', "-"), tile.label())
            }
            (Paint::Color(color), _) => hex(color),
            _ => "empty".to_owned(),
        }
    }

    pub fn pack(&self, model: &Model) -> Result<Imported, PackError> {
        let (shape, entries) = (self.example.shape, self.entries(model));
        let overhangs =
            |paint| matches!((paint, self.file), (Paint::Tile(tile), Some(file)) if file.overhangs(tile, shape));
        let first_upright =
            self.example.layers.iter().position(|layer| layer.tiles.iter().any(|tile| overhangs(tile.paint)));
        let id = self.document.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut draft = match self.file {
            Some(file) => file.draft(self.document, &id, shape, first_upright.is_some()),
            None => Draft::new(self.document, &id, shape, false),
        };
        let terrains = Vec::from_iter((1..=model.terrains.len()).map(|number| format!("terrain_{number}")));
        let (rules, mut names) = (self.rules(model, &terrains), Vec::new());
        for (index, (layer, own)) in self.example.layers.iter().zip(&entries).enumerate() {
            let mut unique = Names::default();
            names.push(Vec::from_iter(own.keys().map(|entry| unique.unique(&self.name(index, entry.tile)))));
            let mut tiles = Vec::new();
            for ((entry, &weight), name) in own.iter().zip(&names[index]) {
                let mut table = tile_entry(name, rounded(weight));
                match entry.node {
                    Some(node) if index == 0 => table.extend(rules[node].clone()),
                    Some(_) => _ = table.insert("down".into(), socket(index, self.kinds[index].of[entry.tile]).into()),
                    None => {}
                }
                match (layer.tiles[entry.tile].paint, self.file) {
                    (Paint::Tile(tile), Some(file)) => {
                        file.describe(&mut draft, &layer.name, &mut table, tile, Table::new())
                    }
                    (Paint::Color(color), _) => _ = table.insert("sprite".into(), format!("#{}", hex(color)).into()),
                    _ => {}
                }
                tiles.push((table, &layer.place));
            }
            let terrain = |(own, name): (&super::model::Terrain, &String)| {
                let mut table = tile_entry(name, 1.0);
                table.insert("tile".into(), false.into());
                table.insert("cover".into(), rounded(own.cover).into());
                table.insert("patch".into(), rounded(own.patch).into());
                (table, &layer.place)
            };
            draft.layer(LayerDraft {
                comment: if index > 0 {
                    ""
                } else if !model.panels.is_empty() {
                    QUILT
                } else if terrains.is_empty() {
                    WINDOWS
                } else {
                    GROUND
                },
                name: &layer.name,
                upright: first_upright.is_some_and(|first| index >= first),
                opt_in: false,
                place: &layer.place,
                terrains: (index == 0 && !terrains.is_empty())
                    .then(|| model.terrains.iter().zip(&terrains).map(terrain).collect()),
                tiles,
            });
        }
        let name = |layer: usize, entry: Entry| names[layer][entries[layer].get_index_of(&entry).unwrap_or(0)].as_str();
        self.solver(&mut draft, model, name);
        self.prefabs(&mut draft, model, name);
        draft.finish()
    }

    /// The corners and sockets of each node.
    fn rules(&self, model: &Model, terrains: &[String]) -> Vec<Table> {
        let mut tables = vec![Table::new(); model.nodes.len()];
        let solved = Vec::from_iter((1..self.kinds.len()).filter(|&layer| Self::is_solved(model, layer)));
        for (table, node) in tables.iter_mut().zip(&model.nodes) {
            if let Some(corners) = node.corners {
                table.insert("corners".into(), corners.map(|terrain| terrains[terrain].as_str()).to_vec().into());
            }
            if !solved.is_empty() {
                table.insert(
                    "up".into(),
                    sockets(solved.iter().map(|&layer| socket(layer, node.stack[layer])).collect()),
                );
            }
        }
        let sides = Vec::from_iter(self.example.shape.sides(Half::Whole));
        for ((side, pairs), prefix) in
            sides.iter().filter(|side| side.offset > [0, 0]).zip(&model.pairs).zip(["x", "y", "z"])
        {
            join(&mut tables, [side.name, sides[side.facing].name], prefix, pairs);
        }
        for table in tables.iter_mut().filter(|_| self.example.shape.hex().is_some()) {
            let edges = Vec::from_iter(sides.iter().filter_map(|side| table.remove(side.name)));
            table.insert("edges".into(), edges.into());
        }
        tables
    }

    fn solver<'n>(&self, draft: &mut Draft, model: &Model, name: impl Fn(usize, Entry) -> &'n str) {
        let mut solver = section("");
        solver["ladder"] = value(Array::from_iter(LADDERS[usize::from(model.is_overlapping())]));
        let layers = self.example.layers.iter().enumerate().filter(|_| !model.background.is_empty());
        for (index, layer) in layers.filter(|(index, _)| *index == 0 || Self::is_solved(model, *index)) {
            let tile = |&node: &usize| name(index, Self::entry(model, index, node, model.nodes[node].stack[index]));
            let mut rows = Array::from_iter(model.background.iter().map(|row| Array::from_iter(row.iter().map(tile))));
            line_for_each(&mut rows);
            insert_dotted(&mut solver, &["background"], &layer.name, rows);
        }
        draft.section("solver", solver, &self.example.layers[0].place);
    }

    fn prefabs<'n>(&self, draft: &mut Draft, model: &Model, name: impl Fn(usize, Entry) -> &'n str) {
        let parts = model.parts();
        let symbols = Vec::from_iter(SYMBOLS.into_iter().flatten().take(parts.len()));
        let solved =
            BTreeSet::from_iter((0..self.kinds.len()).filter(|&layer| layer == 0 || Self::is_solved(model, layer)));
        let mut legend = section("What each character of the prefabs stands for.");
        for (part, symbol) in parts.iter().zip(&symbols) {
            let layers = self.example.layers.iter().enumerate();
            let tiles = layers
                .filter(|(index, _)| solved.contains(index) || part.tiles[*index].is_some())
                .map(|(index, layer)| format!("{}/{}", layer.name, name(index, Self::entry_of(model, index, part))));
            let entry = Table::from_iter([("tiles".to_owned(), Vec::from_iter(tiles).into())]);
            legend[&symbol.to_string()] = value(inline(entry));
        }
        if !parts.is_empty() {
            draft.section("legend", legend, &self.example.layers[0].place);
        }

        let mut add = |comment: &str, number: usize, name: &str, keys: &[(&str, toml_edit::Value)], rows: &Rows| {
            let mut prefab = section(if number == 1 { comment } else { "" });
            prefab["name"] = value(format!("{name}_{number}"));
            keys.iter().for_each(|(key, own)| prefab[key] = value(own.clone()));
            let symbol = |part: &Option<Part>| part.as_ref().and_then(|part| parts.get_index_of(part));
            let line =
                |row: &Vec<_>| String::from_iter(row.iter().map(|part| symbol(part).map_or(' ', |at| symbols[at])));
            let mut rows = Array::from_iter(rows.iter().map(line));
            line_for_each(&mut rows);
            prefab["rows"] = value(rows);
            push_section(&mut draft.manifest, "prefabs", prefab);
        };
        for (number, (rows, cover)) in (1..).zip(&model.objects) {
            let comment = "The example's objects, each as often as it is painted there, and on the same ground.";
            add(comment, number, "object", &[("cover", rounded(*cover).into()), ("matches", true.into())], rows);
        }
        for (number, (colors, rows)) in (1..).zip(&model.panels) {
            let comment = "Panels fit where their corners have the same numbers. Edit them within their rims.";
            add(comment, number, "panel", &[("quilt", colors.iter().map(|&own| own as i64).collect())], rows);
        }
    }
}

fn socket(layer: usize, kind: usize) -> String {
    format!("{}.{kind}", layer + 1)
}

fn hex([r, g, b, a]: [u8; 4]) -> String {
    if a == 255 { format!("{r:02x}{g:02x}{b:02x}") } else { format!("{r:02x}{g:02x}{b:02x}{a:02x}") }
}

/// To four digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}
