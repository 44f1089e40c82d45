//! Writes a region, or a pack's rules, as JSON.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;

use super::output::Output;
use super::spool::{Spool, each_strip, unstaggered};
use super::{ExportError, Exporter, Report};
use crate::{Link, Region, Rules, World};

const FORMAT: u32 = 1;

impl Exporter {
    /// Generates a region and writes it in the format of `docs/commands.md`.
    /// `progress` is told the share that is done, from 0 to 1.
    pub fn write_json(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        write_map(Output::of_tiles(self, world, path), world, region, progress)
    }

    /// Writes the [`Rules::links`] of a world's pack by name, in the format of `docs/commands.md`.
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
        let (rules, before) = (world.rules().clone(), world.stats());
        let mut spools = rules.layers().map(|_| Spool::beside(path)).collect::<Result<Vec<_>, _>>()?;
        each_strip(world, unstaggered(region), progress, |map, _| {
            rules.layers().zip(&mut spools).try_for_each(|(layer, spool)| {
                let first = rules.compiled().layers[layer.index()].tiles.start;
                map.layer(layer).iter().try_for_each(|tile| spool.push(",", tile.index() - first))
            })
        })?;
        let (after, first) = (world.stats(), region.first());
        let knobs: IndexMap<_, _> = world.knobs().map(|(knob, value)| (knob.name(), value)).collect();
        let members = [
            ("format", json!(FORMAT)),
            ("pack", json!(rules.id())),
            ("seed", json!(world.seed().to_string())),
            ("preset", json!(world.preset())),
            ("knobs", json!(knobs)),
            ("topology", json!(rules.grid().topology())),
            ("region", json!({"x": first.x, "y": first.y, "width": region.width(), "height": region.height()})),
            ("solver", json!(world.solver_name())),
            (
                "stats",
                json!({"blocks": after.blocks - before.blocks, "fallback_blocks": after.fallback_blocks - before.fallback_blocks}),
            ),
        ];
        write!(file, "{{")?;
        for (key, value) in members.into_iter().filter(|(key, _)| *key != "knobs" || !knobs.is_empty()) {
            write!(file, "\"{key}\":{value},")?;
        }
        write!(file, "\"layers\":[")?;
        for (layer, spool) in rules.layers().zip(spools) {
            let (comma, tiles) =
                (if layer.index() > 0 { "," } else { "" }, rules.tiles(layer).map(|tile| rules.tile_name(tile)));
            write!(
                file,
                "{comma}{{\"name\":{},\"tiles\":{},\"cells\":[",
                json!(rules.layer_name(layer)),
                json!(Vec::from_iter(tiles))
            )?;
            spool.copy_to(file)?;
            write!(file, "]}}")?;
        }
        Ok(writeln!(file, "]}}")?)
    })?;
    output.commit_unless_interrupted(world)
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
