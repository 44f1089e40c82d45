//! `tileloom atlas`.

use std::path::PathBuf;

use super::options::{WorldOptions, WriteOptions};
use super::{output, progress, signals};

#[derive(clap::Args)]
pub struct Atlas {
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import [default: the world file's, or else overworld]
    pack: Option<PathBuf>,
    /// The folder for atlas.json and its pages. It is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    writing: WriteOptions,
    #[command(flatten)]
    world: WorldOptions,
}

impl Atlas {
    pub fn run(self) -> miette::Result<()> {
        let world = self.world.builder(self.pack.as_deref())?.pool_chunks(1).threads(1).build()?;
        // A signal now lets the files be finished, and leaves no temporary one.
        signals::raise_on_any_unless_ignored(&Default::default());
        let write = |_: &_| self.writing.exporter().write_atlas(&world, &self.output);
        output::list_files(&progress::during("writing the atlas", write)?);
        Ok(())
    }
}
