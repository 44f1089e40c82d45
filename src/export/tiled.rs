//! Writes a region as a finite map for Tiled, in TMX or TMJ.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::catalog::{Catalog, is_object};
use super::output::Output;
use super::spelling::{Spellings, Syntax};
use super::spool::{Spool, each_strip};
use super::xml::XmlWriter;
use super::{ExportError, Exporter, Report};
use crate::art::{Art, Layout};
use crate::grid::Form;
use crate::solve::Settings;
use crate::tiled::{Origin, tiled_property};
use crate::{Cell, Map, Region, World};

/// The version of Tiled's formats that is written.
pub(super) const VERSION: &str = "1.10";
/// Some loaders refuse a map that names no release of Tiled.
const TILED_VERSION: &str = "1.10.2";

impl Exporter {
    /// Generates a region and writes it to `path` as a finite map in Tiled's XML.
    ///
    /// The map refers to the tilesets that its pack was imported from. For any other tiles, tilesets and their images
    /// are written beside it, as in `map_tiles.tsx` and `map_tiles.png`, unless they are [shared](Self::share_tilesets) or
    /// [embedded](Self::embed_tilesets). Shading and jitter are left out, since Tiled
    /// has neither. `progress` is told the share that is done, from 0 to 1.
    ///
    /// # Errors
    ///
    /// - [`ExportError::NoTriangles`] for a world of triangles.
    /// - [`ExportError::Limit`] for a region of more than 2³² cells, or 2²² in a row, or for too much art.
    /// - [Those of any export with art](super#errors).
    pub fn write_tmx(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        write(self, path, world, region, Syntax::Xml, progress)
    }

    /// Like [`write_tmx`](Self::write_tmx), in Tiled's JSON. Its tilesets end in `.tsj`.
    ///
    /// # Errors
    ///
    /// Those of [`write_tmx`](Self::write_tmx).
    pub fn write_tmj(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        write(self, path, world, region, Syntax::Json, progress)
    }
}

/// A tile layer of the map.
struct Plane {
    name: String,
    layer: usize,
    /// Whether it has the terrains that show through the layer's borders.
    is_beneath: bool,
    gids: Spool,
}

/// A cell of the row that is being written.
struct Place {
    cell: Cell,
    /// Within each plane of its strip's map.
    index: usize,
    /// Where the tiles of its zone start in [`Art::tiles`].
    skin_table: usize,
}

struct Writer {
    syntax: Syntax,
    region: Region,
    art: Art,
    catalog: Catalog,
    spellings: Spellings,
    planes: Vec<Plane>,
    /// The layers that can have objects.
    object_layers: Vec<usize>,
    objects: Spool,
    object_count: i64,
}

fn write(
    exporter: &Exporter,
    path: &Path,
    world: &mut World,
    region: Region,
    syntax: Syntax,
    progress: impl FnMut(f64),
) -> Result<Report, ExportError> {
    let mut output = Output::of_art(exporter, world, path)?;
    let settings = world.settings().clone();
    let art = Art::load(world.rules(), &world.themes.chosen)?;
    let layout = Layout { region, shape: art.shape };
    if art.shape.form == Form::Triangle {
        return Err(ExportError::NoTriangles);
    }
    let claim = output.claim_main()?;
    let folder = output.folder();
    let folder = folder.as_deref();
    // A map in memory has no way to a tileset on the disk.
    let origin = if folder.is_some() { &world.rules().pack().origin } else { &Origin::default() };
    let (mut catalog, atlases) = Catalog::new(&settings, &art, origin)?;
    // A map that refers to Tiled's own tilesets copies nothing from them.
    if !catalog.tilesets.is_empty() {
        output.copied.clear();
    }
    catalog.tilesets.extend(exporter.stage_atlases(&mut output, atlases, syntax)?);
    output.stage(claim, |file| {
        let planes = planes(&settings, &art, &catalog, folder);
        let rules = &settings.rules;
        let skin_tables: Vec<_> = (0..rules.zones()).map(|zone| art.skin_table(&settings, zone as u16)).collect();
        let spellings = Spellings::new(syntax, &rules.tiles, &art, &catalog);
        let object_layers = object_layers(&settings, &art, &spellings);
        let objects = Spool::within(folder);
        let mut writer =
            Writer { syntax, region, art, catalog, spellings, planes, object_layers, objects, object_count: 0 };
        let mut places = Vec::new();
        each_strip(world, layout, progress, |map, rows| {
            let zones = map.plane(rules.layers.len());
            for row in rows {
                places.clear();
                places.extend((0..region.width()).map(|column| {
                    let [x, y] = layout.cell(column.into(), row.into());
                    let cell = Cell::new(x as i32, y as i32);
                    let index = map.index(cell);
                    Place { cell, index, skin_table: skin_tables[usize::from(zones[index])] }
                }));
                writer.add_tiles(&map, &places)?;
                writer.add_objects(&map, &places)?;
            }
            Ok(())
        })?;
        let tilesets = writer.catalog.tilesets.iter().map(|tileset| exporter.listed(tileset, folder));
        let heading = writer.heading(world, tilesets.collect::<io::Result<_>>()?);
        Ok(writer.finish(&heading, file)?)
    })?;
    output.commit_unless_interrupted(world)
}

/// The tile layers that can have anything in them, from the bottom up.
fn planes(settings: &Settings, art: &Art, catalog: &Catalog, folder: Option<&Path>) -> Vec<Plane> {
    let rules = &settings.rules;
    let mut planes = Vec::new();
    for (index, layer) in rules.layers.iter().enumerate() {
        let tiles = || {
            art.tiles
                .chunks(rules.tiles.len())
                .flat_map(|skin_table| skin_table[layer.tiles.clone()].iter().zip(layer.tiles.clone()))
        };
        if tiles().any(|(tile, _)| tile.underlay.is_some()) {
            let name = format!("{} (beneath)", layer.name);
            planes.push(Plane { name, layer: index, is_beneath: true, gids: Spool::within(folder) });
        }
        let has_tiles = tiles().any(|(tile, id)| {
            tile.variant(0).is_none_or(|_| !is_object(art, tile)) && catalog.entry(id, tile.variant(0)).gid != 0
        });
        if has_tiles {
            planes.push(Plane {
                name: layer.name.clone(),
                layer: index,
                is_beneath: false,
                gids: Spool::within(folder),
            });
        }
    }
    planes
}

fn object_layers(settings: &Settings, art: &Art, spellings: &Spellings) -> Vec<usize> {
    let rules = &settings.rules;
    let is_ever_object = |id| (id..art.tiles.len()).step_by(rules.tiles.len()).any(|tile| spellings.has_object(tile));
    (0..rules.layers.len()).filter(|&layer| rules.layers[layer].tiles.clone().any(is_ever_object)).collect()
}

impl Writer {
    fn add_tiles(&mut self, map: &Map, row: &[Place]) -> io::Result<()> {
        let Self { art, spellings, planes, .. } = self;
        for Plane { layer, is_beneath, gids, .. } in planes {
            let ids = map.plane(*layer);
            let tile = |place: &Place| place.skin_table + usize::from(ids[place.index]);
            let gid = |tile, place: &Place| &spellings.get(tile, || Art::hash(&map.settings, *layer, place.cell)).gid;
            gids.start_item(",\n")?;
            if *is_beneath {
                let beneath = |place| Some(gid(art.tiles[tile(place)].underlay?, place));
                gids.push_words(row.iter().map(|place| beneath(place).unwrap_or(&spellings.nothing)))?;
            } else {
                gids.push_words(row.iter().map(|place| gid(tile(place), place)))?;
            }
        }
        Ok(())
    }

    fn add_objects(&mut self, map: &Map, row: &[Place]) -> io::Result<()> {
        let layout = Layout { region: self.region, shape: map.settings.rules.shape };
        let layers: Vec<_> = self.object_layers.iter().map(|&layer| (layer, map.plane(layer))).collect();
        for &Place { cell, index, skin_table } in row {
            for &(layer, ids) in &layers {
                let tile = skin_table + usize::from(ids[index]);
                if let Some(object) = &self.spellings.get(tile, || Art::hash(&map.settings, layer, cell)).object {
                    self.object_count += 1;
                    object.push_to(&mut self.objects, self.object_count, layout.corner(cell))?;
                }
            }
        }
        Ok(())
    }

    /// All of the map but its layers.
    fn heading(&self, world: &World, tilesets: Vec<Value>) -> Value {
        let first = self.region.first();
        let shape = self.art.shape;
        let [tile_width, tile_height] = world.rules().pack().origin.map_tile_size.unwrap_or(shape.pixels);
        let settings = [
            ("pack", json!(world.rules().id())),
            ("seed", json!(world.seed().to_string())),
            ("preset", json!(world.preset())),
        ];
        let named = settings
            .into_iter()
            .chain([("x", json!(first.x)), ("y", json!(first.y))])
            .map(|(name, value)| (name.to_owned(), value));
        let knobs = world.knobs().map(|(knob, value)| (format!("knobs.{}", knob.name()), json!(value)));
        let places = ["spawn", "exit"].into_iter().zip(world.spawn_and_exit().into_iter().flatten());
        let places =
            places.flat_map(|(name, at)| [(format!("{name}.x"), json!(at.x)), (format!("{name}.y"), json!(at.y))]);
        let mut heading = json!({
            "type": "map", "version": VERSION, "tiledversion": TILED_VERSION,
            "orientation": if shape.is_isometric() { "isometric" } else { "orthogonal" },
            "renderorder": "right-down", "infinite": false, "width": self.region.width(), "height": self.region.height(),
            "tilewidth": tile_width, "tileheight": tile_height,
            "nextlayerid": self.planes.len() + 2, "nextobjectid": self.object_count + 1,
            "properties": Vec::from_iter(named.chain(knobs).chain(places).map(|(name, value)| tiled_property(&name, value))),
            "tilesets": tilesets,
        });
        if let Form::Hex { is_flat, side } = shape.form {
            let (axis, line) = if is_flat { ("x", first.x) } else { ("y", first.y) };
            heading["orientation"] = "hexagonal".into();
            heading["hexsidelength"] = side.into();
            heading["staggeraxis"] = axis.into();
            heading["staggerindex"] = if line & 1 == 0 { "odd" } else { "even" }.into();
        }
        heading
    }

    fn finish(self, heading: &Value, file: &mut dyn Write) -> io::Result<()> {
        let mut layers = Vec::new();
        for plane in self.planes {
            let keys = json!({
                "id": layers.len() + 1, "name": plane.name, "type": "tilelayer",
                "width": self.region.width(), "height": self.region.height(),
            });
            layers.push(MapLayer { keys, has_tiles: true, content: plane.gids });
        }
        if self.object_count > 0 {
            // Objects are listed in the order that they are drawn in.
            let keys = json!({"id": layers.len() + 1, "name": "objects", "type": "objectgroup", "draworder": "index"});
            layers.push(MapLayer { keys, has_tiles: false, content: self.objects });
        }
        match self.syntax {
            Syntax::Xml => write_xml(heading, layers, file),
            Syntax::Json => write_json(heading, layers, file),
        }
    }
}

/// A layer that is ready to be written.
struct MapLayer {
    /// In Tiled's JSON form.
    keys: Value,
    /// Otherwise it has objects.
    has_tiles: bool,
    content: Spool,
}

fn write_xml(heading: &Value, layers: Vec<MapLayer>, file: &mut dyn Write) -> io::Result<()> {
    let mut xml = XmlWriter::document(file)?;
    xml.start_map(heading)?;
    for MapLayer { keys, has_tiles, content } in layers {
        if has_tiles {
            xml.tile_layer(&keys, |file| content.copy_to(file))?;
        } else {
            xml.object_layer(&keys, |file| content.copy_to(file))?;
        }
    }
    xml.end_map()
}

fn write_json(heading: &Value, layers: Vec<MapLayer>, file: &mut dyn Write) -> io::Result<()> {
    // An object, up to the start of one more member, which is a list.
    let unclosed = |object: &Value, key: &str| {
        format!("{},\"{key}\":[\n", object.to_string().strip_suffix('}').unwrap_or_default())
    };
    write!(file, "{}", unclosed(heading, "layers"))?;
    for (index, MapLayer { mut keys, has_tiles, content }) in layers.into_iter().enumerate() {
        keys["x"] = 0.into();
        keys["y"] = 0.into();
        keys["opacity"] = 1.into();
        keys["visible"] = true.into();
        let comma = if index > 0 { "," } else { "" };
        write!(file, "{comma}{}", unclosed(&keys, if has_tiles { "data" } else { "objects" }))?;
        content.copy_to(file)?;
        writeln!(file, "]}}")?;
    }
    writeln!(file, "]}}")
}
