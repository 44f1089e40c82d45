//! `tileloom new`.

use std::path::PathBuf;

use tileloom::export;

use super::options::{self, PackOptions, ReadOptions};
use super::{output, progress, signals};

#[derive(clap::Args)]
pub struct New {
    /// A folder that is new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A tileset, a map, a picture, a kit or a pack to start from [default: a small starter pack]
    #[arg(long, value_name = "PACK")]
    from: Option<PathBuf>,
    #[command(flatten)]
    options: PackOptions,
    #[command(flatten)]
    reading: ReadOptions,
}

impl New {
    pub fn run(self) -> miette::Result<()> {
        let manifest = self.folder.join("pack.toml");
        match &self.from {
            Some(path) => {
                let pack = self.options.open(path, Default::default())?;
                // A pack that does not compile is still written, so that it can be mended.
                if let Err(error) = options::compile(&pack) {
                    output::note("warning: the pack needs mending before it makes a world:");
                    error.to_string().lines().for_each(output::note);
                }
                // A signal now lets the folder be finished, and leaves no temporary one.
                signals::raise_on_any_unless_ignored(&Default::default());
                let write = |_: &_| self.reading.exporter().write_pack(&pack, &self.folder);
                let mut report = progress::during("writing the pack", write)?;
                report.written.retain(|file| *file != manifest);
                output::list_files(&report);
            }
            None if self.options.is_given() => {
                return Err(miette::miette!("--wangset, --subset, --learn and the like need --from"));
            }
            None => export::write_starter_pack(&self.folder)?,
        }
        output::result(format_args!("wrote {}", manifest.display()))
    }
}
