//! Writes a region, or a pack's rules, as JSON.

use std::io::{BufWriter, Write};
use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::atlas::DrawList;
use super::error::Interruption;
use super::output::Output;
use super::spool::{Spool, Word, each_strip, unstaggered};
use super::{ExportError, Exporter, Report};
use crate::text::printable;
use crate::{Link, Region, Rules, Stats, World};

const FORMAT: u32 = 1;

/// What a JSON map has beside its tiles. Start from the default, and set what should differ.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct JsonOptions {
    /// Add the list `draw`, of the sprites of [`Exporter::write_atlas`] that a picture of the region shows.
    pub draw: bool,
    /// Leave the jitter out of that, as [`PngOptions::flat`](super::PngOptions::flat) does.
    pub flat: bool,
}

impl Exporter {
    /// Generates a region and writes it to `path` as one JSON object, in the format of `docs/commands.md`.
    ///
    /// That has the world's pack, seed, preset and knobs. For each layer it has the names of its tiles, and row by
    /// row each cell's position among those. `progress` is told the share that is done, from 0 to 1.
    ///
    /// # Errors
    ///
    /// [`ExportError::Limit`] for a region of more than 2³² cells, or 2²² in a row, and
    /// [those of any export](super#errors).
    pub fn write_json(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        self.write_json_with(world, region, path, JsonOptions::default(), progress)
    }

    /// Like [`write_json`](Self::write_json), with options.
    ///
    /// # Errors
    ///
    /// With a draw list, also [`ExportError::Limit`] for more than 2²² cells, or as many pixels a side, and
    /// [`ExportError::Pack`] if the art cannot be loaded.
    pub fn write_json_with(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        options: JsonOptions,
        progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        let mut output = Output::of_tiles(self, world, path);
        let folder = output.folder();
        output
            .stage(output.claim_main()?, |file| write_map(file, folder.as_deref(), world, region, options, progress))?;
        output.commit_unless_interrupted(world)
    }

    /// Writes the same to any stream, with its scratch files in the system's temporary folder.
    ///
    /// # Errors
    ///
    /// Those of [`write_json_with`](Self::write_json_with). [`ExportError::Write`] then has the path `-`.
    pub fn stream_json(
        &self,
        world: &mut World,
        region: Region,
        stream: &mut dyn Write,
        options: JsonOptions,
        progress: impl FnMut(f64),
    ) -> Result<(), ExportError> {
        let mut stream = BufWriter::new(stream);
        let written = write_map(&mut stream, Some(&std::env::temp_dir()), world, region, options, progress);
        written.and_then(|()| Ok(stream.flush()?)).map_err(|interruption| interruption.at(Path::new("-")))
    }

    /// Writes the [`Rules::links`] of a world's pack to `path` as JSON, in the format of `docs/commands.md`.
    ///
    /// Each link has two layers, the offset between their cells, and the pairs of tile names that may stand there.
    ///
    /// # Errors
    ///
    /// [Those of any export](super#errors).
    pub fn write_rules(&self, world: &World, path: &Path) -> Result<Report, ExportError> {
        write_links(Output::of_tiles(self, world, path), world.rules())
    }
}

/// Its scratch files lie in `folder`. It may go to a terminal, so all control characters are escaped.
fn write_map(
    file: &mut dyn Write,
    folder: Option<&Path>,
    world: &mut World,
    region: Region,
    options: JsonOptions,
    progress: impl FnMut(f64),
) -> Result<(), Interruption> {
    let draw_list = options.draw.then(|| DrawList::new(world, region, options.flat));
    let draw_list = draw_list.transpose().map_err(Interruption::by)?;
    let (rules, before) = (world.rules().clone(), world.stats());
    let mut spools: Vec<_> = rules.layers().map(|_| Spool::within(folder)).collect();
    let positions = rules.layers().flat_map(|layer| rules.tiles(layer).enumerate());
    let words: Vec<_> = positions.map(|(position, _)| Word::new(position)).collect();
    // A region with a draw list is no more than one strip.
    let mut strip = None;
    each_strip(world, unstaggered(region), progress, |map, _| {
        for (layer, spool) in rules.layers().zip(&mut spools) {
            spool.start_item(",")?;
            spool.push_words(map.layer(layer).iter().map(|tile| &words[tile.index()]))?;
        }
        strip = options.draw.then_some(map);
        Ok(())
    })?;
    write!(file, "{{")?;
    for (key, value) in heading(world, region, &before) {
        write!(file, "\"{key}\":{},", printable(value))?;
    }
    write!(file, "\"layers\":[")?;
    for (layer, spool) in rules.layers().zip(spools) {
        let comma = if layer.index() > 0 { "," } else { "" };
        let name = printable(json!(rules.layer_name(layer)));
        let tiles = printable(Value::from_iter(rules.tiles(layer).map(|tile| rules.tile_name(tile))));
        write!(file, "{comma}{{\"name\":{name},\"tiles\":{tiles},\"cells\":[")?;
        spool.copy_to(file)?;
        write!(file, "]}}")?;
    }
    if let Some(list) = draw_list {
        write!(file, "],\"draw\":[")?;
        list.write(world, strip, file)?;
    }
    Ok(writeln!(file, "]}}")?)
}

/// The members that come before the layers. `before` is from before the region was generated.
fn heading(world: &World, region: Region, before: &Stats) -> Vec<(&'static str, Value)> {
    let first = region.first();
    let knobs: IndexMap<_, _> = world.knobs().map(|(knob, value)| (knob.name(), value)).collect();
    let after = world.stats();
    let blocks = after.blocks - before.blocks;
    let fallback_blocks = after.fallback_blocks - before.fallback_blocks;
    let members = [
        ("format", json!(FORMAT)),
        ("pack", json!(world.rules().id())),
        ("seed", json!(world.seed().to_string())),
        ("preset", json!(world.preset())),
        ("knobs", json!(knobs)),
        ("topology", json!(world.rules().grid().topology())),
        ("region", json!({"x": first.x, "y": first.y, "width": region.width(), "height": region.height()})),
        ("solver", json!(world.solver_name())),
        ("stats", json!({"blocks": blocks, "fallback_blocks": fallback_blocks})),
    ];
    let mut members: Vec<_> = members.into_iter().filter(|(key, _)| *key != "knobs" || !knobs.is_empty()).collect();
    members.extend(world.level().map(|level| ("edge", json!(level.edge))));
    let places = ["spawn", "exit"].into_iter().zip(world.spawn_and_exit().into_iter().flatten());
    members.extend(places.map(|(key, cell)| (key, json!({"x": cell.x, "y": cell.y}))));
    members
}

pub(super) fn write_links(mut output: Output, rules: &Rules) -> Result<Report, ExportError> {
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
    output.stage(output.claim_main()?, |file| {
        let links: Vec<_> = rules.links().into_iter().map(named).collect();
        serde_json::to_writer(&mut *file, &IndexMap::from([("links", links)]))?;
        Ok(writeln!(file)?)
    })?;
    output.commit()
}
