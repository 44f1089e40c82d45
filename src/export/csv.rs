//! Writes a region as a CSV file for each layer.

use std::path::Path;

use super::output::{Claim, Output};
use super::spool::{Spool, Word, each_strip, unstaggered};
use super::{ExportError, Exporter, Report};
use crate::{LayerId, Region, Rules, World};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet that does not split at commas may start a cell after any of these, whatever the quotes.
const OTHER_SEPARATORS: [char; 4] = [';', '\t', '\n', '\r'];

impl Exporter {
    /// Generates a region and writes a row of cells to a line: to `path` for a pack of one layer,
    /// and otherwise to a file beside it for each layer, as in `map_ground.csv`.
    ///
    /// A layer that comes from one Tiled tileset has its tiles' numbers, as Tiled's own CSV does, with
    /// -1 for none. Any other has their names, with an apostrophe before any that would be a formula.
    ///
    /// `progress` is told the share that is done, from 0 to 1. The report lists the files in the order of the layers.
    ///
    /// # Errors
    ///
    /// [`ExportError::Limit`] for a region of more than 2³² cells, or 2²² in a row, and
    /// [those of any export](super#errors).
    pub fn write_csv(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        let mut output = Output::of_tiles(self, world, path);
        let rules = world.rules().clone();
        let mut claims = claim_layers(&output, &rules)?;
        let words: Vec<_> = rules.layers().flat_map(|layer| words(&rules, layer)).map(Word::new).collect();
        let mut spools: Vec<_> = rules.layers().map(|_| Spool::within(output.folder().as_deref())).collect();
        output.stage(claims.remove(0), |file| {
            each_strip(world, unstaggered(region), progress, |map, _| {
                for (layer, spool) in rules.layers().zip(&mut spools) {
                    for row in map.layer(layer).chunks(region.width() as usize) {
                        spool.push_words(row.iter().map(|tile| &words[tile.index()]))?;
                        spool.push(b"\n")?;
                    }
                }
                Ok(())
            })?;
            Ok(spools.remove(0).copy_to(file)?)
        })?;
        for (claim, spool) in claims.into_iter().zip(spools) {
            output.stage(claim, |file| Ok(spool.copy_to(file)?))?;
        }
        output.commit_unless_interrupted(world)
    }
}

/// A file for each layer. Their names differ even where case does not count.
fn claim_layers(output: &Output, rules: &Rules) -> Result<Vec<Claim>, ExportError> {
    if rules.layers().len() == 1 {
        return Ok(vec![output.claim_main()?]);
    }
    let mut claims = Vec::new();
    let mut taken = rustc_hash::FxHashSet::default();
    for layer in rules.layers() {
        let mut name = rules.layer_name(layer).replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
        while !taken.insert(name.to_lowercase()) {
            name.push('_');
        }
        claims.push(output.claim_beside(format!("{name}.csv"))?);
    }
    Ok(claims)
}

/// What stands for each tile of a layer.
fn words(rules: &Rules, layer: LayerId) -> Vec<String> {
    let names = rules.tiles(layer).map(|tile| rules.tile_name(tile));
    let origins: Vec<_> = names
        .clone()
        .map(|name| rules.pack().origin.tiles.get(&(rules.layer_name(layer).to_owned(), name.to_owned())))
        .collect();
    let mut tilesets = origins.iter().flatten().map(|(tileset, _)| tileset);
    if tilesets.next().is_some_and(|first| tilesets.all(|other| other == first)) {
        return origins.iter().map(|origin| origin.map_or(-1, |(_, number)| *number as i32).to_string()).collect();
    }
    names.map(text_field).collect()
}

/// A name as a field that every spreadsheet keeps as text.
fn text_field(name: &str) -> String {
    if !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return name.to_owned();
    }
    let mut text = String::new();
    for part in name.split_inclusive(OTHER_SEPARATORS) {
        // Apostrophes are passed over too, so that `=a` and `'=a` stay two names.
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\'' | '"'));
        if start.starts_with(FORMULA_SIGNS) || (text.is_empty() && part.starts_with(['\t', '\r'])) {
            text.push('\'');
        }
        text.push_str(part);
    }
    format!("\"{}\"", text.replace('"', "\"\""))
}
