//! A region in, a CSV file for each layer out.

use std::path::{Path, PathBuf};

use super::spool::{Spool, each_strip, unstaggered};
use super::{ExportError, commit, sibling, spare_sources, stage};
use crate::{LayerId, Region, Rules, World};

/// Generates a region and writes a row of cells to a line. Returns the files: `path` for a pack of
/// one layer, and otherwise one beside it for each layer, as in `map_ground.csv`.
///
/// A layer that comes from one Tiled tileset has its tiles' numbers, as Tiled's own CSV does, with
/// -1 for none. Any other has their names.
pub fn write_csv(
    world: &mut World,
    region: Region,
    path: &Path,
    progress: impl FnMut(f64),
) -> Result<Vec<PathBuf>, ExportError> {
    let (rules, mut paths) = (world.rules().clone(), Vec::<PathBuf>::new());
    for layer in rules.layers() {
        let name = rules.layer_name(layer).replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
        let is_taken = |own: &PathBuf| paths.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(own));
        let mut choices = (0..).map(|extra| sibling(path, &format!("{name}{}", "_".repeat(extra)), "csv"));
        paths.extend(if rules.layers().len() == 1 {
            Some(path.to_owned())
        } else {
            choices.find(|own| !is_taken(own))
        });
    }
    paths.iter().try_for_each(|path| spare_sources(&rules, path))?;
    let words: Vec<_> = rules.layers().flat_map(|layer| words(&rules, layer)).collect();
    let mut spools = Vec::new();
    let first = stage(&paths[0], |file| {
        spools = paths.iter().map(|path| Spool::beside(path)).collect::<Result<_, _>>()?;
        each_strip(world, unstaggered(region), progress, |map, _| {
            for (layer, spool) in rules.layers().zip(&mut spools) {
                for row in map.layer(layer).chunks(region.width() as usize) {
                    spool.push(
                        "",
                        Vec::from_iter(row.iter().map(|tile| words[tile.index()].as_str())).join(",") + "\n",
                    )?;
                }
            }
            Ok(())
        })?;
        Ok(spools.remove(0).copy_to(file)?)
    })?;
    let others = paths[1..].iter().zip(spools).map(|(path, spool)| stage(path, |file| Ok(spool.copy_to(file)?)));
    commit(others.collect::<Result<Vec<_>, _>>()?.into_iter().chain([first]))?;
    Ok(paths)
}

/// What stands for each tile of a layer.
fn words(rules: &Rules, layer: LayerId) -> Vec<String> {
    let names = rules.tiles(layer).map(|tile| rules.tile_name(tile));
    let origins: Vec<_> = names
        .clone()
        .map(|name| rules.0.origin.tiles.get(&(rules.layer_name(layer).to_owned(), name.to_owned())))
        .collect();
    let mut tilesets = origins.iter().flatten().map(|(tileset, _)| tileset);
    if tilesets.next().is_some_and(|first| tilesets.all(|other| other == first)) {
        return origins.iter().map(|origin| origin.map_or(-1, |(_, number)| *number as i32).to_string()).collect();
    }
    let is_bare = |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    names
        .map(|name| if is_bare(name) { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) })
        .collect()
}
