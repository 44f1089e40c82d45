//! Writes a region, or a pack's rules, as JSON.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::output::Output;
use super::spool::{Spool, Word, each_strip, unstaggered};
use super::{ExportError, Exporter, Report};
use crate::{Link, Region, Rules, Stats, World};

const FORMAT: u32 = 1;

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
        write_map(Output::of_tiles(self, world, path), world, region, progress)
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

fn write_map(
    mut output: Output,
    world: &mut World,
    region: Region,
    progress: impl FnMut(f64),
) -> Result<Report, ExportError> {
    let path = &output.main.clone();
    output.stage(output.claim_main()?, |file| {
        let rules = world.rules().clone();
        let before = world.stats();
        let mut spools = rules.layers().map(|_| Spool::beside(path)).collect::<Result<Vec<_>, _>>()?;
        let positions = rules.layers().flat_map(|layer| rules.tiles(layer).enumerate());
        let words: Vec<_> = positions.map(|(position, _)| Word::new(position)).collect();
        each_strip(world, unstaggered(region), progress, |map, _| {
            for (layer, spool) in rules.layers().zip(&mut spools) {
                spool.start_item(",")?;
                spool.push_words(map.layer(layer).iter().map(|tile| &words[tile.index()]))?;
            }
            Ok(())
        })?;
        write!(file, "{{")?;
        for (key, value) in heading(world, region, &before) {
            write!(file, "\"{key}\":{value},")?;
        }
        write!(file, "\"layers\":[")?;
        for (layer, spool) in rules.layers().zip(spools) {
            let comma = if layer.index() > 0 { "," } else { "" };
            let name = json!(rules.layer_name(layer));
            let tiles = Value::from_iter(rules.tiles(layer).map(|tile| rules.tile_name(tile)));
            write!(file, "{comma}{{\"name\":{name},\"tiles\":{tiles},\"cells\":[")?;
            spool.copy_to(file)?;
            write!(file, "]}}")?;
        }
        Ok(writeln!(file, "]}}")?)
    })?;
    output.commit_unless_interrupted(world)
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
