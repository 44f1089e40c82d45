//! The options that subcommands share: arguments in, rules, worlds and cameras out.

use std::path::{Path, PathBuf};

use tileloom::{Camera, Cell, Gpu, ImportOptions, Pack, PackError, World, WorldBuilder};

use super::{output, values};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Solver {
    /// A hardware GPU if there is one, else the CPU
    Auto,
    /// Compute shaders on any adapter, a software one included
    Gpu,
    /// Rust on all cores
    Cpu,
}

#[derive(clap::Args)]
pub struct PackOptions {
    /// The Wang set of a Tiled file, or several to stack from the bottom up [default: the richest]
    #[arg(long, value_name = "NAME[,NAME]")]
    wangset: Option<String>,
    /// The subset of an mxgmn tileset [default: all its tiles]
    #[arg(long, value_name = "NAME", conflicts_with = "wangset")]
    subset: Option<String>,
    /// Take neighbours and weights from a map's painted layers, even if it has a Wang set
    #[arg(long, conflicts_with_all = ["wangset", "subset"])]
    learn: bool,
}

impl PackOptions {
    pub fn is_given(&self) -> bool {
        self.wangset.is_some() || self.subset.is_some() || self.learn
    }

    pub fn open(&self, path: &Path) -> Result<Pack, PackError> {
        if self.is_given() && Pack::is_foreign(path) {
            let mut options = ImportOptions::default();
            (options.wangset, options.subset, options.learn) = (self.wangset.clone(), self.subset.clone(), self.learn);
            return Pack::import(path, &options);
        }
        let pack = Pack::open(path)?;
        if self.is_given() {
            output::note("warning: --wangset, --subset and --learn are only for Tiled and mxgmn files");
        }
        Ok(pack)
    }
}

#[derive(clap::Args)]
pub struct WorldOptions {
    #[command(flatten)]
    pack: PackOptions,
    /// A number or any text
    #[arg(long, default_value = "1", allow_hyphen_values = true)]
    seed: String,
    /// One of the pack's presets [default: its first]
    #[arg(long)]
    pub preset: Option<String>,
    /// Set one of the pack's knobs, which `tileloom packs` lists. Repeat it for several
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = values::setting)]
    knobs: Vec<(String, f64)>,
    /// One of the pack's themes, or a folder with a theme.toml [default: the pack's first]
    #[arg(long)]
    theme: Option<PathBuf>,
    /// Where tiles are solved. All give the same tiles
    #[arg(long, value_enum, default_value_t = Solver::Auto)]
    pub solver: Solver,
}

impl WorldOptions {
    /// Loads a pack, prints its warnings, and starts a world on the CPU.
    pub fn builder(&self, pack: Option<&Path>) -> Result<WorldBuilder, PackError> {
        let rules = self.pack.open(pack.unwrap_or(Path::new(Pack::DEFAULT)))?.compile()?;
        output::warn(rules.warnings());
        let builder = World::builder(rules).seed(self.seed.as_str());
        let builder =
            self.theme.iter().fold(self.preset.iter().fold(builder, WorldBuilder::preset), WorldBuilder::theme);
        Ok(self.knobs.iter().fold(builder, |builder, (name, value)| builder.knob(name, *value)))
    }

    /// Moves the solving to a device that is open anyway, if `--solver` says so.
    pub fn on(&self, gpu: &Gpu, builder: WorldBuilder) -> WorldBuilder {
        let wanted = self.solver == Solver::Gpu || (self.solver == Solver::Auto && !gpu.is_software());
        if wanted { builder.gpu(gpu.clone()) } else { builder }
    }

    /// Opens a device only if `--solver` may want one.
    pub fn device(&self) -> miette::Result<Option<Gpu>> {
        Ok(match self.solver {
            Solver::Cpu => None,
            Solver::Auto => Gpu::request().ok(),
            Solver::Gpu => Some(Gpu::request()?),
        })
    }

    /// Like [`on`](Self::on), for a command that has no device open.
    pub fn on_any(&self, builder: WorldBuilder) -> miette::Result<WorldBuilder> {
        Ok(match self.device()? {
            Some(gpu) => self.on(&gpu, builder),
            None => builder,
        })
    }
}

#[derive(clap::Args)]
pub struct ViewOptions {
    /// The cell in the middle of the view
    #[arg(long, value_name = "X,Y", default_value = "0,0", allow_hyphen_values = true, value_parser = values::point)]
    at: [i64; 2],
    /// From 1/64 to 256
    #[arg(long, value_name = "PIXELS_PER_CELL", default_value = "20", value_parser = values::zoom)]
    zoom: f64,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
}

impl ViewOptions {
    pub fn centre(&self) -> miette::Result<Cell> {
        Ok(Cell::checked(self.at[0], self.at[1])?)
    }

    pub fn camera(&self) -> miette::Result<Camera> {
        Ok(Camera::new(self.centre()?, self.zoom))
    }
}
