//! Saves a world's choices and edits in a small text file, which gives the same world anywhere.

mod describe;
mod error;
mod fingerprint;
mod format;

use std::io;
use std::path::{Path, PathBuf};

use describe::describe;
pub use error::SaveError;
use format::{HeightmapRecord, Record, SeedText};

use crate::files::{self, Files};
use crate::staging::{self, folder_of, link_target};
use crate::{Generator, Heightmap, Pack, PackError, Pin, Rules, Seed, WORLD_LIMIT, World, WorldBuilder};

/// What messages call a world file that has no path.
const NO_PATH: &str = "<text>";

/// Where a camera looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// The point in the middle of the view, in cells.
    pub centre: [f64; 2],
    /// Pixels to a cell.
    pub zoom: f64,
}

impl Viewpoint {
    /// Looks at a point, with `zoom` pixels to a cell.
    pub fn new(centre: [f64; 2], zoom: f64) -> Self {
        Self { centre, zoom }
    }

    fn is_usable(&self) -> bool {
        self.centre.iter().all(|cells| cells.abs() <= WORLD_LIMIT.into()) && self.zoom > 0.0 && self.zoom.is_finite()
    }
}

/// A file that holds all that a world depends on, and no tiles.
///
/// ```
/// use tileloom::{Cell, Pack, World, WorldFile};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("lake.world");
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).seed(7).build()?;
/// world.pin(Cell::new(3, -7), "water")?;
/// WorldFile::create(&path, &world, None)?;
///
/// let file = WorldFile::open(&path)?;
/// let again = file.builder(file.pack()?.compile()?)?.build()?;
/// assert!(again.pins().eq(world.pins()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Without a disk, [`to_text`](Self::to_text) and [`parse`](Self::parse) do the same:
///
/// ```
/// # use tileloom::{Pack, World, WorldFile};
/// # let world = World::builder(Pack::builtin("meadow")?.compile()?).seed(7).build()?;
/// let text = WorldFile::to_text(&world, None)?;
/// let again = WorldFile::parse(&text)?.builder(world.rules().clone())?.build()?;
/// assert_eq!(again.seed(), world.seed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct WorldFile {
    /// `None` if it was parsed from text.
    path: Option<PathBuf>,
    /// Where its pack, its theme and its height map are.
    files: Files,
    /// What was last read or written.
    bytes: Vec<u8>,
    record: Record,
    accepts_changes: bool,
}

impl WorldFile {
    /// Reads and checks a world file. The paths in it start from its own folder.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, SaveError> {
        let path = path.into();
        let bytes = Files::disk().read(&path).map_err(|cause| SaveError::Read { path: path.clone(), cause })?;
        Ok(Self::on_disk(Record::parse(&path, &bytes)?, path, bytes))
    }

    /// Reads and checks the text of a world file. Unless its pack is built in and it names no other file, go on with
    /// [`reading_from`](Self::reading_from): by itself it reads nothing.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, SaveError> {
        files::check_size(text.as_ref()).map_err(|cause| SaveError::Read { path: NO_PATH.into(), cause })?;
        let record = Record::parse(Path::new(NO_PATH), text.as_ref())?;
        Ok(Self { path: None, files: Files::none(), bytes: Vec::new(), record, accepts_changes: false })
    }

    /// Saves a world, and where its camera is, in a file that does not exist yet.
    ///
    /// A height map can be saved only if it was loaded from an image.
    pub fn create(path: impl Into<PathBuf>, world: &World, view: Option<Viewpoint>) -> Result<Self, SaveError> {
        let path = path.into();
        let (record, bytes) = write(&path, None, world, view)?;
        Ok(Self::on_disk(record, path, bytes))
    }

    fn on_disk(record: Record, path: PathBuf, bytes: Vec<u8>) -> Self {
        Self { path: Some(path), files: Files::disk(), bytes, record, accepts_changes: false }
    }

    /// The text that [`create`](Self::create) would write, with each path in it as that was given.
    pub fn to_text(world: &World, view: Option<Viewpoint>) -> Result<String, SaveError> {
        let text = describe(world, view, None).and_then(|record| record.text().map_err(io::Error::other));
        text.map_err(|cause| SaveError::Write { path: NO_PATH.into(), cause })
    }

    /// Replaces the file in one step, unless something else has changed it since it was opened.
    /// One that was [parsed](Self::parse) has no file to replace.
    pub fn save(&mut self, world: &World, view: Option<Viewpoint>) -> Result<(), SaveError> {
        let Some(path) = &self.path else {
            let cause = io::Error::other("it was parsed from text; use `WorldFile::to_text` or `create`");
            return Err(SaveError::Write { path: NO_PATH.into(), cause });
        };
        (self.record, self.bytes) = write(path, Some(&self.bytes), world, view)?;
        Ok(())
    }

    /// Has it find its pack, its theme's folder and its height map in these files, by the paths that they were
    /// loaded from.
    #[must_use]
    pub fn reading_from(self, files: &Files) -> Self {
        Self { files: files.clone(), ..self }
    }

    /// Lets [`builder`](Self::builder) take a pack or a height map that differs from the saved one, and so
    /// gives other tiles. A preset or knob that the pack no longer has is left out. All edits are kept.
    #[must_use]
    pub fn accepting_changes(self) -> Self {
        Self { accepts_changes: true, ..self }
    }

    /// Where it is, or `<text>` if it was [parsed](Self::parse).
    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(NO_PATH))
    }

    /// The generator of its world, which saving never changes.
    pub fn generator(&self) -> Generator {
        self.record.generator.0
    }

    /// Where the camera was, if that was saved.
    pub fn view(&self) -> Option<Viewpoint> {
        self.record.camera.map(|camera| camera.0)
    }

    /// Opens the pack that it names, for its generator. One that was imported needs the feature `import`.
    pub fn pack(&self) -> Result<Pack, PackError> {
        let pack = match self.pack_path() {
            None => {
                let format::PackRecord { id, version, .. } = &self.record.pack;
                Pack::builtin(&format!("{id}@{}", version.split('.').next().unwrap_or_default()))
            }
            #[cfg(feature = "import")]
            Some(path) if crate::import::is_foreign(&self.files, &path) => {
                let format::PackRecord {
                    wangset, subset, learn, pattern, symmetry, no_wrap, layout, tile_size, ..
                } = self.record.pack.clone();
                let generator = self.generator();
                let options = crate::ImportOptions {
                    wangset,
                    subset,
                    learn,
                    pattern,
                    symmetry,
                    no_wrap,
                    layout,
                    tile_size,
                    generator,
                };
                Pack::import_from(&self.files, path, &options)
            }
            Some(path) => Pack::load_from(&self.files, path),
        };
        Ok(pack?.generator(self.generator()))
    }

    /// The folder or the imported file of the pack that it names. `None` if that is built in.
    pub fn pack_path(&self) -> Option<PathBuf> {
        self.record.pack.path.as_ref().map(|path| self.resolve(path))
    }

    /// Starts the saved world. `rules` come from [`pack`](Self::pack), or from the same pack in another place, which a
    /// pack from [`Pack::from_toml`] needs. If they were compiled for another generator, they are compiled again.
    ///
    /// It fails if the pack or the height map would now give other tiles. A height map needs the feature `art`.
    pub fn builder(&self, rules: Rules) -> Result<WorldBuilder, SaveError> {
        let Record { format, seed, preset, knobs, heightmap, paint, routes, level, pins, pack, .. } = &self.record;
        let rules = rules.for_generator(self.generator())?;
        self.expect(fingerprint::of_pack(&rules, *format) == pack.hash, || match (rules.id(), rules.version()) {
            (id, version) if id == pack.id && version == pack.version => {
                format!("the rules of the pack `{id}` have changed")
            }
            (id, version) => format!("it needs the pack `{}` {}, and not `{id}` {version}", pack.id, pack.version),
        })?;
        let seed = match seed {
            SeedText::Text(text) => Seed::from(text.as_str()),
            SeedText::Number(number) => Seed::from(*number),
        };
        let mut builder = World::builder(rules.clone())
            .seed(seed)
            .pins(pins.iter().map(Pin::from))
            .set_tiles(self.record.set_tiles.iter().map(Pin::from))
            .dabs(paint.iter().map(|dab| dab.0.clone()))
            .routes(routes.iter().map(|route| route.0.clone()));
        if let Some(level) = level {
            builder = builder.level(level.0.clone());
        }
        builder.saved.generator = Some(self.generator());
        builder.saved.field_sources = self.record.field_sources.clone();
        #[cfg(feature = "export")]
        builder.saved.inputs.extend(self.path.clone());
        if !self.accepts_changes || rules.presets().any(|own| own == preset) {
            builder = builder.preset(preset);
        }
        for (name, value) in knobs {
            let fits = rules.knobs().iter().any(|knob| knob.name() == name && knob.range().contains(value));
            if fits || !self.accepts_changes {
                builder = builder.knob(name, *value);
            }
        }
        if let Some(theme) = self.theme(&rules) {
            builder = builder.theme_from(&self.files, theme);
        }
        if let Some(HeightmapRecord { image, at, scale, hash }) = heightmap {
            let heightmap = self.heightmap(image, hash)?.placed(at.0, *scale)?;
            #[cfg(feature = "export")]
            builder.saved.inputs.extend(heightmap.file.clone().filter(|_| heightmap.is_on_disk));
            builder = builder.heightmap(heightmap);
        }
        Ok(builder)
    }

    /// Its folder or its name. A theme changes no tile, so a pack may drop one.
    fn theme(&self, rules: &Rules) -> Option<PathBuf> {
        let of_pack = self.record.theme.as_deref().filter(|name| rules.themes().any(|own| own == *name));
        self.record.theme_folder.as_ref().map(|folder| self.resolve(folder)).or(of_pack.map(PathBuf::from))
    }

    /// A world may have been saved with its image's EXIF orientation applied or ignored. The hash tells which.
    #[cfg(feature = "art")]
    fn heightmap(&self, image: &str, hash: &str) -> Result<Heightmap, SaveError> {
        let is_saved = |heightmap: &Heightmap| fingerprint::of_heightmap(heightmap) == hash;
        let oriented = Heightmap::load_from(&self.files, self.resolve(image))?;
        if is_saved(&oriented) {
            return Ok(oriented);
        }
        let as_stored = Heightmap::decode(&self.files, &self.resolve(image), false)?;
        if is_saved(&as_stored) {
            return Ok(as_stored);
        }
        self.expect(false, || format!("the height map `{image}` has changed")).map(|()| oriented)
    }

    #[cfg(not(feature = "art"))]
    fn heightmap(&self, image: &str, _: &str) -> Result<Heightmap, SaveError> {
        let cause = "tileloom was built without its `art` feature".to_owned();
        Err(crate::HeightmapError::Read { path: self.resolve(image), cause }.into())
    }

    fn expect(&self, is_same: bool, cause: impl FnOnce() -> String) -> Result<(), SaveError> {
        if is_same || self.accepts_changes {
            Ok(())
        } else {
            Err(SaveError::Mismatch { path: self.path().to_owned(), cause: cause() })
        }
    }

    /// On the disk, paths start from where the file really is.
    fn resolve(&self, stored: &str) -> PathBuf {
        let stored = PathBuf::from(stored.replace('\\', "/"));
        match self.path.as_deref().filter(|_| self.files.is_disk()) {
            Some(path) => folder_of(&link_target(path)).join(stored),
            None => stored,
        }
    }
}

/// `expected` is what the file must still hold, if it exists.
fn write(
    path: &Path,
    expected: Option<&[u8]>,
    world: &World,
    view: Option<Viewpoint>,
) -> Result<(Record, Vec<u8>), SaveError> {
    let (target, failed) = (link_target(path), |cause| SaveError::Write { path: path.to_owned(), cause });
    let record = describe(world, view, Some(folder_of(&target))).map_err(failed)?;
    let bytes = record.text().map_err(|error| failed(io::Error::other(error)))?.into_bytes();
    // Two savers take turns between the comparison and the renaming.
    let _turn = staging::lock_folder(folder_of(&target));
    match Files::disk().read(&target) {
        Ok(present) if Some(&present[..]) != expected => return Err(SaveError::Overtaken { path: path.to_owned() }),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(failed(cause)),
        _ => {}
    }
    staging::stage(&target, |file| file.write_all(&bytes)).and_then(staging::Staged::commit).map_err(failed)?;
    Ok((record, bytes))
}
