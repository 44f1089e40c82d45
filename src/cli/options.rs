//! The options that subcommands share: arguments in, rules, worlds and cameras out.

use std::path::{Path, PathBuf};

use tileloom::{Camera, Cell, Gpu, Heightmap, ImportOptions, Pack, PackError, Rules, World, WorldBuilder, WorldFile};

use super::{output, values};

const DEFAULT_ZOOM: f64 = 20.0;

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
    /// A world file, which gives the pack, the edits, and whatever no other option does
    #[arg(long = "world", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Open the world file even if its pack or height map has changed, which gives other tiles
    #[arg(long)]
    accept_changes: bool,
    /// A number or any text [default: 1]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// One of the pack's presets [default: its first]
    #[arg(long)]
    pub preset: Option<String>,
    /// Set one of the pack's knobs, which `tileloom packs` lists. Repeat it for several
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = values::setting)]
    knobs: Vec<(String, f64)>,
    /// One of the pack's themes, or a folder with a theme.toml [default: the pack's first]
    #[arg(long)]
    theme: Option<PathBuf>,
    /// A grey image to lay over the field `elevation`: black is -1 and white is 1
    #[arg(long, value_name = "IMAGE")]
    heightmap: Option<PathBuf>,
    /// The cell under the middle of that image [default: 0,0]
    #[arg(long, value_name = "X,Y", requires = "heightmap", allow_hyphen_values = true, value_parser = values::point)]
    heightmap_at: Option<[i64; 2]>,
    /// The size of that image [default: 4]
    #[arg(long, value_name = "CELLS_PER_PIXEL", requires = "heightmap")]
    heightmap_scale: Option<f64>,
    /// Where tiles are solved. All give the same tiles
    #[arg(long, value_enum, default_value_t = Solver::Auto)]
    pub solver: Solver,
}

impl WorldOptions {
    /// Reads a world file. Unless it is `needed`, one that does not exist is no error.
    pub fn open_file(&self, path: Option<&Path>, needed: bool) -> miette::Result<Option<WorldFile>> {
        let file = path.filter(|path| needed || path.symlink_metadata().is_ok()).map(WorldFile::open).transpose()?;
        Ok(if self.accept_changes { file.map(WorldFile::accepting_changes) } else { file })
    }

    /// Loads the pack that is named, or else the file's, and prints its warnings.
    pub fn rules(&self, pack: Option<&Path>, file: Option<&WorldFile>) -> Result<Rules, PackError> {
        let rules = match (pack, file) {
            (None, Some(file)) => file.pack()?,
            _ => self.pack.open(pack.unwrap_or(Path::new(Pack::DEFAULT)))?,
        }
        .compile()?;
        output::warn(rules.warnings());
        Ok(rules)
    }

    /// Starts a world on the CPU.
    pub fn builder(&self, pack: Option<&Path>) -> miette::Result<WorldBuilder> {
        self.builder_from(pack, self.open_file(self.file.as_deref(), true)?.as_ref())
    }

    pub fn builder_from(&self, pack: Option<&Path>, file: Option<&WorldFile>) -> miette::Result<WorldBuilder> {
        let rules = self.rules(pack, file)?;
        let mut builder = file.map_or_else(|| Ok(World::builder(rules.clone())), |file| file.builder(rules.clone()))?;
        builder = self.seed.as_deref().into_iter().fold(builder, WorldBuilder::seed);
        builder = self.preset.iter().fold(builder, WorldBuilder::preset);
        builder = self.theme.iter().fold(builder, WorldBuilder::theme);
        if let Some(image) = &self.heightmap {
            let [x, y] = self.heightmap_at.unwrap_or_default();
            let scale = self.heightmap_scale.unwrap_or(Heightmap::DEFAULT_SCALE);
            builder = builder.heightmap(Heightmap::load(image)?.placed(Cell::checked(x, y)?, scale)?);
        }
        Ok(self.knobs.iter().fold(builder, |builder, (name, value)| builder.knob(name, *value)))
    }

    /// An output never replaces the world file or the height map.
    pub fn spare(&self, world: &World, output: &Path) -> miette::Result<()> {
        let (target, image) = (output.canonicalize().ok(), world.heightmap().and_then(Heightmap::file));
        match self
            .file
            .as_deref()
            .into_iter()
            .chain(image)
            .find(|input| target.is_some() && input.canonicalize().ok() == target)
        {
            Some(input) => {
                Err(miette::miette!("writing this would replace `{}`, which the world is made from", input.display()))
            }
            None => Ok(()),
        }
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
    /// The cell in the middle of the view [default: 0,0]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::point)]
    at: Option<[i64; 2]>,
    /// From 1/64 to 256 [default: 20]
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = values::zoom)]
    zoom: Option<f64>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
}

impl ViewOptions {
    pub fn centre(&self) -> miette::Result<Cell> {
        let [x, y] = self.at.unwrap_or_default();
        Ok(Cell::checked(x, y)?)
    }

    /// What the options leave open comes from the world file, if there is one.
    pub fn camera(&self, file: Option<&WorldFile>) -> miette::Result<Camera> {
        let saved = file.and_then(WorldFile::view);
        let mut camera = Camera::new(self.centre()?, self.zoom.or(saved.map(|view| view.zoom)).unwrap_or(DEFAULT_ZOOM));
        saved.filter(|_| self.at.is_none()).into_iter().for_each(|view| camera.look_at(view.centre));
        Ok(camera)
    }
}
