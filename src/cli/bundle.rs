//! `tileloom bundle`.

use std::path::PathBuf;

use tileloom::{Generator, Pack};

use super::options::{self, PackOptions, WriteOptions};
use super::{output, progress, signals, values};

#[derive(clap::Args)]
pub struct Bundle {
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import
    #[arg(default_value = Pack::DEFAULT)]
    pack: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "NAME.tileloom", value_parser = values::file(&["tileloom"]))]
    output: PathBuf,
    /// The version of the algorithms that it is fitted for, and that its worlds get [default: the newest]
    #[arg(long, value_name = "N")]
    generator: Option<Generator>,
    #[command(flatten)]
    options: PackOptions,
    #[command(flatten)]
    writing: WriteOptions,
}

impl Bundle {
    pub fn run(self) -> miette::Result<()> {
        let rules = options::compile(&self.options.open(&self.pack, self.generator)?)?;
        // A signal now lets the file be finished, and leaves no temporary one.
        signals::raise_on_any_unless_ignored(&Default::default());
        let write = |_: &_| self.writing.exporter().write_bundle(&rules, &self.output);
        output::list_files(&progress::during("writing the bundle", write)?);
        Ok(())
    }
}
