//! A region or a pack's rules in, its tiles by name as JSON out.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{ExportError, Interruption, write_atomically};
use crate::{Link, Region, Rules, TileId, World};

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    pack: &'a str,
    seed: String,
    preset: &'a str,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    knobs: IndexMap<&'a str, f64>,
    topology: &'a str,
    region: serde_json::Value,
    solver: &'a str,
    stats: serde_json::Value,
    layers: Vec<Layer<'a>>,
}

#[derive(Serialize)]
struct Layer<'a> {
    name: &'a str,
    tiles: Vec<&'a str>,
    cells: Cells<'a>,
}

/// Positions within the layer's tiles, written without a copy.
struct Cells<'a> {
    tiles: &'a [TileId],
    first: usize,
}

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.tiles.iter().map(|tile| tile.index() - self.first))
    }
}

/// Generates a region and writes it in the format of `docs/commands.md`.
/// `progress` is told the share that is done, from 0 to 1.
pub fn write_json(
    world: &mut World,
    region: Region,
    path: &Path,
    progress: impl FnMut(f64),
) -> Result<(), ExportError> {
    write_atomically(path, |file| {
        let before = world.stats();
        let map = world.generate_with_progress(region, progress).map_err(Interruption::World)?;
        let (rules, after) = (world.rules(), world.stats());
        let layer = |layer| Layer {
            name: rules.layer_name(layer),
            tiles: rules.tiles(layer).map(|tile| rules.tile_name(tile)).collect(),
            cells: Cells { tiles: map.layer(layer), first: rules.tiles(layer).next().map_or(0, TileId::index) },
        };
        let document = Document {
            format: FORMAT,
            pack: rules.id(),
            seed: world.seed().to_string(),
            preset: world.preset(),
            knobs: world.knobs().map(|(knob, value)| (knob.name(), value)).collect(),
            topology: rules.topology(),
            region: json!({"x": region.first().x, "y": region.first().y, "width": region.width(), "height": region.height()}),
            solver: world.solver_name(),
            stats: json!({"blocks": after.blocks - before.blocks, "fallback_blocks": after.fallback_blocks - before.fallback_blocks}),
            layers: rules.layers().map(layer).collect(),
        };
        serde_json::to_writer(&mut *file, &document)?;
        Ok(writeln!(file)?)
    })
}

/// Writes [`Rules::links`] by name, in the format of `docs/commands.md`.
pub fn write_rules(rules: &Rules, path: &Path) -> Result<(), ExportError> {
    #[derive(Serialize)]
    struct Named<'a> {
        a: &'a str,
        b: &'a str,
        dx: i32,
        dy: i32,
        pairs: Vec<[&'a str; 2]>,
    }

    let named = |link: Link| Named {
        a: rules.layer_name(link.a),
        b: rules.layer_name(link.b),
        dx: link.offset[0],
        dy: link.offset[1],
        pairs: link.pairs.iter().map(|pair| pair.map(|tile| rules.tile_name(tile))).collect(),
    };
    write_atomically(path, |file| {
        let links: Vec<_> = rules.links().into_iter().map(named).collect();
        serde_json::to_writer(&mut *file, &IndexMap::from([("links", links)]))?;
        Ok(writeln!(file)?)
    })
}
