//! What the commands that edit a world file share.

use std::path::PathBuf;

use tileloom::{SaveError, World, WorldFile};

use super::options::WorldOptions;
use super::output;

/// How often an edit starts again because another process has saved the file meanwhile.
const MOST_RETRIES: u32 = 100;

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.hide(true).conflicts_with("path")))]
pub struct Target {
    /// The world file. If it does not exist, it is made from --pack, --seed and the other options
    #[arg(value_name = "WORLD")]
    path: PathBuf,
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import [default: the file's, or else overworld]
    #[arg(long)]
    pack: Option<PathBuf>,
    #[command(flatten)]
    world: WorldOptions,
}

impl Target {
    /// Opens the world, has `edit` change it, and saves it. `edit` returns what it has done.
    pub fn edit(&self, must_exist: bool, edit: impl Fn(&mut World) -> miette::Result<String>) -> miette::Result<()> {
        let attempt = || self.attempt(must_exist, &edit);
        let is_overtaken = |result: &miette::Result<()>| {
            matches!(result.as_ref().err().and_then(|error| error.downcast_ref()), Some(SaveError::Overtaken { .. }))
        };
        (0..MOST_RETRIES).map(|_| attempt()).find(|result| !is_overtaken(result)).unwrap_or_else(attempt)
    }

    fn attempt(&self, must_exist: bool, edit: impl Fn(&mut World) -> miette::Result<String>) -> miette::Result<()> {
        let path = &self.path;
        let file = self.world.open_file(Some(path), must_exist)?;
        let mut world =
            self.world.builder_from(self.pack.as_deref(), file.as_ref())?.pool_chunks(1).threads(1).build()?;
        let done = edit(&mut world)?;
        match file {
            Some(mut file) => file.save(&world, file.view())?,
            None => drop(WorldFile::create(path, &world, None)?),
        }
        output::warn_of_misfits(&world);
        output::result(format_args!("{done} in {}", path.display()))
    }
}
