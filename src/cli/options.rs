//! The options that subcommands share, and the rules, worlds and cameras that they ask for.

use std::path::{Path, PathBuf};

use tileloom::export::Exporter;
use tileloom::viewer::Perspective;
use tileloom::{
    Camera, Cell, Generator, Heightmap, ImportOptions, Layout, Pack, PackError, Rules, World, WorldBuilder, WorldFile,
};

use super::solver::Solver;
use super::{cache, output, progress, values};

const DEFAULT_ZOOM: f64 = 20.0;

#[derive(clap::Args)]
pub struct PackOptions {
    /// The Wang set of a Tiled file, or several to stack from the bottom up [default: those that fit together]
    #[arg(long, value_name = "NAME[,NAME]")]
    wangset: Option<String>,
    /// The subset of an mxgmn tileset, or the levels of an LDtk project, as A,B
    #[arg(long, value_name = "NAME", conflicts_with = "wangset")]
    subset: Option<String>,
    /// Learn from a map's painted layers. Only generator 1 needs this
    #[arg(long, conflicts_with_all = ["wangset", "subset"])]
    learn: bool,
    /// Learn windows of this many cells a side from a bitmap or a map [default: 3 for a bitmap]
    #[arg(long, value_name = "N", conflicts_with_all = ["wangset", "subset"], value_parser = clap::value_parser!(u32).range(2..=5))]
    pattern: Option<u32>,
    /// How many of each window's turns and mirrors count too [default: 8 for a bitmap or 2 if it is upright, 1 for a map]
    #[arg(long, value_name = "1..8", conflicts_with_all = ["wangset", "subset"], value_parser = clap::value_parser!(u32).range(1..=8))]
    symmetry: Option<u32>,
    /// A bitmap ends at its edges, and does not wrap
    #[arg(long)]
    no_wrap: bool,
    /// What an image is: corner16, blob47, a2, tiles or bitmap [default: what its pixels tell]
    #[arg(long, value_name = "NAME")]
    layout: Option<Layout>,
    /// The size of a tile in an image, in pixels [default: what its pixels tell]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    tile_size: Option<[u32; 2]>,
}

impl PackOptions {
    pub fn is_given(&self) -> bool {
        self.import_options() != ImportOptions::default()
    }

    fn import_options(&self) -> ImportOptions {
        let mut options = ImportOptions::default();
        (options.wangset, options.subset, options.learn) = (self.wangset.clone(), self.subset.clone(), self.learn);
        (options.pattern, options.symmetry, options.no_wrap) = (self.pattern, self.symmetry, self.no_wrap);
        (options.layout, options.tile_size) = (self.layout, self.tile_size);
        options
    }

    /// Opens the pack that the user has named.
    pub fn open(&self, path: &Path, generator: Option<Generator>) -> Result<Pack, PackError> {
        let builtin = path.to_str().filter(|name| Pack::builtin_names().contains(name));
        let is_imported = Pack::is_foreign(path) && (self.is_given() || builtin.is_none());
        if let Some(name) = builtin
            && !is_imported
            && (path.join("pack.toml").is_file() || Pack::is_foreign(path))
        {
            output::note(format_args!(
                "warning: `{name}` means the built-in pack; write `./{name}` for the one in this folder"
            ));
        }
        self.import_or(is_imported.then_some(path), generator, || Pack::open(path))
    }

    /// Imports a foreign file with these options, or else calls `open`.
    fn import_or(
        &self,
        foreign: Option<&Path>,
        generator: Option<Generator>,
        open: impl FnOnce() -> Result<Pack, PackError>,
    ) -> Result<Pack, PackError> {
        let mut options = self.import_options();
        options.generator = generator.unwrap_or_default();
        let pack =
            progress::during("reading the pack", |_| foreign.map_or_else(open, |path| Pack::import(path, &options)))?;
        if self.is_given() && foreign.is_none() {
            output::note("warning: --wangset, --subset, --learn and the like are only for files that are imported");
        }
        Ok(generator.into_iter().fold(pack, Pack::generator))
    }
}

/// Compiles a pack, and prints its warnings.
pub fn compile(pack: &Pack) -> Result<Rules, PackError> {
    let rules = progress::during("compiling the pack", |task| match cache::Folder::find() {
        Some(mut folder) => pack.compile_with_cache(&mut folder, |share| task.set(share)),
        None => pack.compile_with_progress(|share| task.set(share)),
    })?;
    output::warn(rules.warnings());
    Ok(rules)
}

#[derive(clap::Args)]
pub struct ReadOptions {
    /// Let outputs copy a pack's images from this folder, outside the pack's own. Repeat it for several
    #[arg(long, value_name = "DIR", value_parser = values::existing())]
    allow_read: Vec<PathBuf>,
}

impl ReadOptions {
    pub fn exporter(&self) -> Exporter {
        self.allow_read.iter().fold(Exporter::default(), Exporter::allow_read)
    }
}

#[derive(clap::Args)]
pub struct WriteOptions {
    /// Replace files that are in the way, although no earlier export of that name wrote them. Inputs are still spared
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: ReadOptions,
}

impl WriteOptions {
    pub fn exporter(&self) -> Exporter {
        self.reading.exporter().force(self.force)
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
    /// The version of the algorithms, for a new world. A world file keeps its own [default: the newest, or a bundle's]
    #[arg(long, value_name = "N")]
    generator: Option<Generator>,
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
        let generator = file.map(WorldFile::generator).or(self.generator);
        let pack = match (pack, file) {
            (Some(path), _) => self.pack.open(path, generator)?,
            (None, Some(file)) => {
                let foreign = file.pack_path().filter(|path| self.pack.is_given() && Pack::is_foreign(path));
                self.pack.import_or(foreign.as_deref(), generator, || file.pack())?
            }
            (None, None) => self.pack.import_or(None, generator, || Pack::builtin(Pack::DEFAULT))?,
        };
        compile(&pack)
    }

    /// Starts a world on the CPU.
    pub fn builder(&self, pack: Option<&Path>) -> miette::Result<WorldBuilder> {
        self.builder_from(pack, self.open_file(self.file.as_deref(), true)?.as_ref())
    }

    pub fn builder_from(&self, pack: Option<&Path>, file: Option<&WorldFile>) -> miette::Result<WorldBuilder> {
        let rules = self.rules(pack, file)?;
        let mut builder = match file {
            Some(file) => progress::during("opening the world", |_| file.builder(rules.clone()))?,
            None => World::builder(rules.clone()),
        };
        if let Some(theme) = self.theme.as_ref().filter(|theme| theme.join("theme.toml").is_file())
            && let Some(name) = rules.themes().find(|name| theme.as_os_str() == *name)
        {
            output::note(format_args!("warning: `{name}` means the pack's theme; write `./{name}` for the folder"));
        }
        if let Some(generator) = self.generator {
            builder = builder.generator(generator);
        }
        if let Some(seed) = &self.seed {
            builder = builder.seed(seed.as_str());
        }
        if let Some(preset) = &self.preset {
            builder = builder.preset(preset);
        }
        if let Some(theme) = &self.theme {
            builder = builder.theme(theme);
        }
        if let Some(image) = &self.heightmap {
            let [x, y] = self.heightmap_at.unwrap_or_default();
            let scale = self.heightmap_scale.unwrap_or(Heightmap::DEFAULT_SCALE);
            let heightmap = progress::during("reading the height map", |_| Heightmap::load(image))?;
            builder = builder.heightmap(heightmap.placed(Cell::checked(x, y)?, scale)?);
        }
        Ok(self.knobs.iter().fold(builder, |builder, (name, value)| builder.knob(name, *value)))
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum View {
    #[value(name = "2d")]
    Flat,
    #[value(name = "3d")]
    Perspective,
}

#[derive(clap::Args)]
pub struct ViewOptions {
    /// In the window, V switches it [default: 3d for a kit or with --heading, --tilt or --distance, or else 2d]
    #[arg(long, value_enum)]
    view: Option<View>,
    /// The cell in the middle of the view [default: 0,0]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::point)]
    at: Option<[i64; 2]>,
    /// From 1/64 to 256 [default: 20]
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = values::zoom)]
    zoom: Option<f64>,
    /// Where a 3D view faces, clockwise from north [default: what is up in 2D]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::within(-360.0..=360.0))]
    heading: Option<f64>,
    /// From 0, which is straight down, to 88, at the horizon [default: 60]
    #[arg(long, value_name = "DEGREES", value_parser = values::within(Perspective::TILTS))]
    tilt: Option<f64>,
    /// From the eye to the middle of a 3D view, from 3 to 8,192 [default: what gives the zoom there]
    #[arg(long, value_name = "CELLS", conflicts_with = "zoom", value_parser = values::within(Perspective::DISTANCES))]
    distance: Option<f64>,
    /// In pixels. A window grows with the screen's scale factor
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
}

impl ViewOptions {
    pub fn centre(&self) -> miette::Result<Cell> {
        let [x, y] = self.at.unwrap_or_default();
        Ok(Cell::checked(x, y)?)
    }

    pub fn perspective(&self) -> Perspective {
        let mut perspective = Perspective::default();
        perspective.is_3d = self.view.map(|view| view == View::Perspective);
        perspective.heading = self.heading;
        perspective.tilt = self.tilt;
        perspective.distance = self.distance;
        perspective
    }

    /// Whether neither the options nor the world file choose the zoom.
    pub fn has_default_zoom(&self, file: Option<&WorldFile>) -> bool {
        self.zoom.is_none() && file.and_then(WorldFile::view).is_none()
    }

    /// What the options leave open comes from the world file, if there is one.
    pub fn camera(&self, file: Option<&WorldFile>) -> miette::Result<Camera> {
        let saved = file.and_then(WorldFile::view);
        let mut camera = Camera::new(self.centre()?, self.zoom.or(saved.map(|view| view.zoom)).unwrap_or(DEFAULT_ZOOM));
        if let Some(view) = saved.filter(|_| self.at.is_none()) {
            camera.look_at(view.centre);
        }
        Ok(camera)
    }
}
