//! Reads the Tiled maps of a pack's prefabs, and writes their `rows` and `legend`.
//!
//! A painted tile that the pack has is that tile, so the land mends around it. Any other is added to a layer above all
//! of the pack's. So is one that breaks the pack's rules where it is painted, and the map looks as it does in Tiled.

mod known;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use known::{Known, identity};
use toml::Table;

use super::draft::{Draft, Names, Place, tile_entry};
use super::tiled::{File, Placed, painted_layers, tile_objects};
use super::toml_style::inline;
use super::tree::Document;
use crate::grid::Form;
use crate::pack::manifest::{Name, PrefabSpec};
use crate::pack::{PackError, ParsedPack, Source};
use crate::rules::{Entry, MAX_PREFAB_SIDE};
use crate::tiled::{Origin, TilesetHome};

/// Legends take their characters from here on, where Unicode has a long run of plain ones.
const FIRST_SYMBOL: u32 = 0x4e00;

/// A tile as it is painted.
struct Painted {
    tile: Placed,
    /// The position of its layer in the map. Objects come last.
    depth: usize,
    /// In pixels, for an object that lies off the grid.
    offset: [i32; 2],
    /// The pack's tile that it is, with its layer.
    known: Option<(usize, usize)>,
}

/// By y and x, from the bottom up.
type Cells = BTreeMap<(i32, i32), Vec<Painted>>;

struct Writer<'a> {
    pack: &'a ParsedPack,
    known: Known,
    /// For each added layer, its name and its tiles by theirs.
    layers: Vec<(String, IndexMap<String, Table>)>,
    layer_names: Names,
    prefabs: Vec<Table>,
}

/// A manifest to merge over the pack, unless it has no such prefab. `origin` gains the tiles that are added.
pub(crate) fn maps(pack: &ParsedPack, origin: &mut Origin) -> Result<Option<Source>, PackError> {
    let path_of = |map: &Name| pack.source.holder(&map.span()).path_to(map.get_ref());
    let specs =
        pack.manifest.prefabs.iter().filter_map(|spec| Some((spec, spec.map.as_ref()?, path_of(spec.map.as_ref()?)?)));
    let (mut draft, mut writer) = (None, None);
    for (spec, map, path) in specs {
        let (files, fix) = (&pack.source.files, "give a Tiled map, from the folder of this pack.toml");
        let refuse = |message: String| pack.source.error(map.span(), message, Some(fix));
        let found = files.find_loosely(&path).map_err(|cause| PackError::Read { path, cause });
        let mut document = found.and_then(|path| Document::read(files, &path)).map_err(|error| match error {
            PackError::Invalid { .. } => error,
            _ => refuse(error.to_string()),
        })?;
        if document.kind() != Some("map") {
            return Err(refuse(format!("`{map}` is no map")));
        }
        document.image_folder = Some("prefabs");
        let file = File::read(&document)?;
        let writer = writer.get_or_insert_with(|| Writer::new(pack));
        let shape = writer.known.rules.shape;
        if let Some(own) = file.shape.filter(|own| *own != shape) {
            let [own, wanted] = [own, shape]
                .map(|grid| format!("{} cells of {}×{} pixels", grid.topology(), grid.pixels[0], grid.pixels[1]));
            let message = if own == wanted {
                "the map lays out its cells in another way than the pack".to_owned()
            } else {
                format!("the map has {own}, and the pack {wanted}")
            };
            return Err(pack.source.error(
                map.span(),
                message,
                Some("paint it on the pack's grid, with the same orientation"),
            ));
        }
        let draft = draft.get_or_insert_with(|| Draft::new(&document, "", shape, false));
        draft.note_file(&document.path);
        file.note_files(&document, draft);
        let cells = writer.read(&document, &file)?;
        writer.write(spec, &file, &cells, draft);
        take_origin(pack, draft, origin);
    }
    let Some((mut draft, writer)) = draft.zip(writer) else { return Ok(None) };
    draft.manifest = writer.manifest();
    Ok(Some(Source::supplement(draft.into_source()?)))
}

/// Moves what one map has added to `origin`, where each tileset is listed once.
fn take_origin(pack: &ParsedPack, draft: &mut Draft, origin: &mut Origin) {
    let own = std::mem::take(&mut draft.origin);
    draft.tilesets.clear();
    let mut positions = Vec::new();
    for (home, count) in own.tilesets {
        let is_same = |(other, _): &(TilesetHome, u32)| match (&other.file, &home.file) {
            (Some(a), Some(b)) => identity(&pack.source.files, a) == identity(&pack.source.files, b),
            (None, None) => other.content == home.content,
            _ => false,
        };
        positions.push(origin.tilesets.iter().position(is_same).unwrap_or_else(|| {
            origin.tilesets.push((home.clone(), count));
            origin.tilesets.len() - 1
        }));
    }
    origin.tiles.extend(own.tiles.into_iter().map(|(key, (tileset, number))| (key, (positions[tileset], number))));
}

impl<'a> Writer<'a> {
    fn new(pack: &'a ParsedPack) -> Self {
        let mut layer_names = Names::default();
        for layer in pack.manifest.layers.get_ref() {
            layer_names.unique(layer.name.get_ref());
        }
        Self { pack, known: Known::new(pack), layers: Vec::new(), layer_names, prefabs: Vec::new() }
    }

    fn read(&self, document: &Document, file: &File) -> Result<Cells, PackError> {
        let (layers, objects) = (painted_layers(document), tile_objects(document, &document.root));
        document.check()?;
        let placed = |gid: u32, place: &Place| {
            let message = format!("the tile {} is in no tileset", gid & Placed::NUMBER_BITS);
            file.placed(gid)
                .ok_or_else(|| place.error(message, "add its tileset to the map, or restore that tileset's image"))
        };
        let (mut cells, shape) = (Cells::new(), self.known.rules.shape);
        for (depth, layer) in layers.iter().enumerate() {
            let mut known = BTreeMap::new();
            for (&cell, &gid) in layer.gids.iter().filter(|(_, gid)| **gid != 0) {
                let tile = placed(gid, &layer.place)?;
                let known =
                    *known.entry(gid).or_insert_with(|| self.known.tile(document.files(), file, tile, &layer.name));
                cells.entry(cell).or_default().push(Painted { tile, depth, offset: [0; 2], known });
            }
        }
        for (gid, at, node) in objects {
            let place = Place::of(document, node);
            if shape.form != Form::Square {
                return Err(
                    place.error("only a map of plain squares can have tile objects", "paint this in a tile layer")
                );
            }
            // An object stands on its bottom left corner, as a tile does on that of its cell.
            let [x, y] = [0, 1].map(|axis| (at[axis] / f64::from(shape.pixels[axis])).round());
            let offset = [0, 1].map(|axis| (at[axis] - [x, y][axis] * f64::from(shape.pixels[axis])).round() as i32);
            let stack = cells.entry((y as i32 - 1, x as i32)).or_default();
            let depth = stack.last().map_or(0, |own| own.depth + 1).max(layers.len());
            stack.push(Painted { tile: placed(gid, &place)?, depth, offset, known: None });
        }
        let span = |along: fn(&(i32, i32)) -> i32| cells.keys().map(along).max().zip(cells.keys().map(along).min());
        let sides = [span(|cell| cell.1), span(|cell| cell.0)]
            .map(|span| span.map_or(0, |(high, low)| high.abs_diff(low) as usize + 1));
        if sides.iter().any(|side| !(1..=MAX_PREFAB_SIDE).contains(side)) {
            let message = format!("this prefab has paint on {}×{} cells", sides[0], sides[1]);
            return Err(Place::of(document, &document.root)
                .error(message, format!("the limit is 1 to {MAX_PREFAB_SIDE} cells a side")));
        }
        self.settle(&mut cells);
        Ok(cells)
    }

    /// Leaves a tile the pack's only where it is drawn in the same order, and fits the pack's others around it.
    fn settle(&self, cells: &mut Cells) {
        for stack in cells.values_mut() {
            // A full tile beneath a border of its layer is drawn by that border.
            let is_underlay = |index: usize| {
                let (Some((layer, tile)), Some((above, border))) =
                    (stack[index].known, stack.get(index + 1).and_then(|own| own.known))
                else {
                    return false;
                };
                layer == above
                    && matches!(self.known.rules.tiles[border].entry, Entry::Border { outer, .. } if self.known.rules.layers[layer].tiles.start + outer == tile)
            };
            let mut kept = Vec::from_iter((0..stack.len()).map(|index| !is_underlay(index))).into_iter();
            stack.retain(|_| kept.next().unwrap_or(true));
            let mut lowest = 0;
            for own in stack {
                own.known = own.known.filter(|&(layer, _)| layer >= lowest);
                lowest = own.known.map_or(usize::MAX, |(layer, _)| layer + 1);
            }
        }
        let mut clashing = Vec::new();
        for (&(y, x), stack) in cells.iter() {
            let other = |layer: usize, [dx, dy]: [i32; 2]| {
                cells
                    .get(&(y + dy, x + dx))?
                    .iter()
                    .find_map(|own| own.known.filter(|(own, _)| *own == layer))
                    .map(|(_, tile)| tile)
            };
            for own in stack.iter().filter_map(|own| own.known) {
                for (layer, [dx, dy]) in self.known.clashes(own, other) {
                    clashing.extend([((y, x), own.0), ((y + dy, x + dx), layer)]);
                }
            }
        }
        for (cell, layer) in clashing {
            for own in cells.get_mut(&cell).into_iter().flatten() {
                own.known = own.known.filter(|&(own, _)| own < layer);
            }
        }
    }

    fn write(&mut self, spec: &PrefabSpec, file: &File, cells: &Cells, draft: &mut Draft) {
        let mut depths =
            Vec::from_iter(cells.values().flatten().filter(|own| own.known.is_none()).map(|own| own.depth));
        depths.sort_unstable();
        depths.dedup();
        let (top, left) = cells.keys().fold((i32::MAX, i32::MAX), |(top, left), &(y, x)| (top.min(y), left.min(x)));
        let (mut rows, mut stacks) = (Vec::<Vec<char>>::new(), IndexSet::new());
        let symbol = |index: usize| char::from_u32(FIRST_SYMBOL + index as u32).unwrap_or_default();
        for (&(y, x), stack) in cells {
            let names = stack.iter().map(|own| match own.known {
                Some((layer, tile)) => {
                    format!("{}/{}", self.known.rules.layers[layer].name, self.known.rules.tiles[tile].name)
                }
                None => self.add(depths.partition_point(|&depth| depth < own.depth), own, file, draft),
            });
            let (index, _) = stacks.insert_full(names.collect::<Vec<_>>());
            let [row, column] = [y - top, x - left].map(|cells| cells as usize);
            rows.resize(row + 1, Vec::new());
            rows[row].resize(column, ' ');
            rows[row].push(symbol(index));
        }
        let entry = |(index, tiles): (usize, Vec<String>)| {
            (symbol(index).to_string(), Table::from_iter([("tiles".to_owned(), tiles.into())]).into())
        };
        self.prefabs.push(Table::from_iter([
            ("name".to_owned(), spec.name.get_ref().as_str().into()),
            ("rows".to_owned(), Vec::from_iter(rows.into_iter().map(String::from_iter)).into()),
            ("legend".to_owned(), Table::from_iter(stacks.into_iter().enumerate().map(entry)).into()),
        ]));
    }

    /// Adds a tile to the added layer at this position, unless that has it. Returns its full name.
    fn add(&mut self, position: usize, painted: &Painted, file: &File, draft: &mut Draft) -> String {
        while self.layers.len() <= position {
            self.layers.push((
                self.layer_names.unique("prefabs"),
                IndexMap::from([("none".to_owned(), tile_entry("none", 1.0))]),
            ));
        }
        let (layer, tiles) = &mut self.layers[position];
        let wanted = format!("{}_{}", file.tilesets[painted.tile.tileset].name, painted.tile.label());
        // Two tilesets may share a name, and two objects a tile.
        for name in std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted} {number}"))) {
            let mut entry = tile_entry(&name, 0.0);
            file.describe(draft, layer, &mut entry, painted.tile, Table::new());
            let key = (layer.clone(), name.clone());
            if let Some(toml::Value::Table(sprite)) = entry.get_mut("sprite").filter(|_| painted.offset != [0; 2]) {
                let own =
                    |axis: usize| sprite.get("offset").and_then(|offset| offset.get(axis)?.as_integer()).unwrap_or(0);
                sprite.insert(
                    "offset".into(),
                    [0, 1].map(|axis| own(axis) + i64::from(painted.offset[axis])).to_vec().into(),
                );
                draft.origin.tiles.remove(&key);
            }
            if *tiles.entry(name).or_insert_with(|| entry.clone()) == entry {
                return format!("{}/{}", key.0, key.1);
            }
            draft.origin.tiles.remove(&key);
        }
        wanted
    }

    fn manifest(self) -> toml_edit::DocumentMut {
        // Over upright tiles, only upright ones are drawn in the order of their layers.
        let upright = self.pack.manifest.layer_by_layer;
        let layer = |(name, tiles): (String, IndexMap<_, Table>)| {
            let keys = [
                ("name", name.into()),
                ("follows", true.into()),
                ("upright", upright.into()),
                ("tiles", Vec::from_iter(tiles.into_values()).into()),
            ];
            Table::from_iter(keys.map(|(key, value): (_, toml::Value)| (key.to_owned(), value)))
        };
        let mut manifest = toml_edit::DocumentMut::new();
        manifest["layers"] = inline(Vec::from_iter(self.layers.into_iter().map(layer))).into();
        manifest["prefabs"] = inline(self.prefabs).into();
        manifest
    }
}
