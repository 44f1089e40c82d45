//! `tileloom new`.

use std::path::PathBuf;

use tileloom::export;

use super::options::PackOptions;
use super::output;

#[derive(clap::Args)]
pub struct New {
    /// A folder that is new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A Tiled tileset or map, an mxgmn tileset, or a pack to start from [default: a small starter pack]
    #[arg(long, value_name = "PACK")]
    from: Option<PathBuf>,
    #[command(flatten)]
    options: PackOptions,
}

impl New {
    pub fn run(self) -> miette::Result<()> {
        match &self.from {
            Some(path) => {
                let pack = self.options.open(path)?;
                // A pack that does not compile is still written, so that it can be mended.
                match pack.compile() {
                    Ok(rules) => output::warn(rules.warnings()),
                    Err(error) => {
                        output::note(format_args!("warning: the pack needs mending before it makes a world:\n{error}"))
                    }
                }
                export::write_pack(&pack, &self.folder)?;
            }
            None if self.options.is_given() => {
                return Err(miette::miette!("--wangset, --subset and --learn need --from"));
            }
            None => export::write_starter_pack(&self.folder)?,
        }
        output::result(format_args!("wrote {}", self.folder.join("pack.toml").display()))
    }
}
