//! `tileloom pin`.

use std::path::PathBuf;

use miette::miette;
use tileloom::{Cell, SaveError, WorldFile};

use super::options::WorldOptions;
use super::{output, progress, values};

/// How often it starts again because another process has saved the file meanwhile.
const MOST_RETRIES: u32 = 100;

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.hide(true).conflicts_with("path")))]
pub struct Pin {
    /// The world file. If it does not exist, it is made from --pack, --seed and the other options
    #[arg(value_name = "WORLD")]
    path: PathBuf,
    /// The cell
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::point)]
    at: [i64; 2],
    /// The tile or terrain to fix there
    #[arg(long, value_name = "[LAYER/]NAME", required_unless_present = "remove")]
    tile: Option<String>,
    /// Remove the cell's pins instead
    #[arg(long, conflicts_with = "tile")]
    remove: bool,
    /// A built-in pack's name, a pack folder, a Tiled tileset or map, or an mxgmn tileset [default: the file's, or else overworld]
    #[arg(long)]
    pack: Option<PathBuf>,
    #[command(flatten)]
    world: WorldOptions,
}

impl Pin {
    pub fn run(self) -> miette::Result<()> {
        let is_overtaken = |result: &miette::Result<()>| {
            matches!(result.as_ref().err().and_then(|error| error.downcast_ref()), Some(SaveError::Overtaken { .. }))
        };
        (0..MOST_RETRIES).map(|_| self.attempt()).find(|result| !is_overtaken(result)).unwrap_or_else(|| self.attempt())
    }

    fn attempt(&self) -> miette::Result<()> {
        let (cell, file) =
            (Cell::checked(self.at[0], self.at[1])?, self.world.open_file(Some(&self.path), self.remove)?);
        let mut world =
            self.world.builder_from(self.pack.as_deref(), file.as_ref())?.pool_chunks(1).threads(1).build()?;
        let done = progress::during("solving around the pin", |_| match &self.tile {
            Some(tile) => Ok(world.pin(cell, tile).map(|()| format!("pinned `{tile}` at {cell}"))?),
            None if world.unpin(cell)? => Ok(format!("unpinned {cell}")),
            None => Err(miette!("there is no pin at {cell}")),
        })?;
        match file {
            Some(mut file) => file.save(&world, file.view())?,
            None => drop(WorldFile::create(&self.path, &world, None)?),
        }
        output::warn_of_misfits(&world);
        output::result(format_args!("{done} in {}", self.path.display()))
    }
}
