//! `tileloom pin`.

use miette::miette;
use tileloom::Cell;

use super::editing::Target;
use super::{progress, values};

#[derive(clap::Args)]
pub struct Pin {
    /// The cell
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::point)]
    at: [i64; 2],
    /// The tile or terrain to fix there
    #[arg(long, value_name = "[LAYER/]NAME", required_unless_present = "remove")]
    tile: Option<String>,
    /// Remove the cell's pins instead
    #[arg(long, conflicts_with = "tile")]
    remove: bool,
    #[command(flatten)]
    target: Target,
}

impl Pin {
    pub fn run(self) -> miette::Result<()> {
        let cell = Cell::checked(self.at[0], self.at[1])?;
        self.target.edit(self.remove, |world| {
            progress::during("solving around the pin", |_| match &self.tile {
                Some(tile) => Ok(world.pin(cell, tile).map(|()| format!("pinned `{tile}` at {cell}"))?),
                None if world.unpin(cell)? => Ok(format!("unpinned {cell}")),
                None => Err(miette!("there is no pin at {cell}")),
            })
        })
    }
}
