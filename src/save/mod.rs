//! Saves a world's choices and edits in a small text file, which gives the same world anywhere.

mod error;
mod fingerprint;
mod format;

use std::io;
use std::path::{Path, PathBuf};

pub use error::SaveError;
use format::{
    At, CameraRecord, DabRecord, FORMAT, GENERATOR, HeightmapRecord, PackRecord, PinRecord, Record, SeedText,
};

use crate::files::{self, folder_of, link_target};
use crate::pack::source::read_limited;
use crate::{Heightmap, ImportOptions, Pack, Pin, Rules, Seed, WORLD_LIMIT, World, WorldBuilder};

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
#[derive(Clone, Debug)]
pub struct WorldFile {
    path: PathBuf,
    /// What was last read or written.
    bytes: Vec<u8>,
    record: Record,
    accepts_changes: bool,
}

impl WorldFile {
    /// Reads and checks a world file.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, SaveError> {
        let path = path.into();
        let bytes = read_limited(&path).map_err(|cause| SaveError::Read { path: path.clone(), cause })?;
        Ok(Self { record: Record::parse(&path, &bytes)?, path, bytes, accepts_changes: false })
    }

    /// Saves a world in a file that does not exist yet.
    pub fn create(path: impl Into<PathBuf>, world: &World, view: Option<Viewpoint>) -> Result<Self, SaveError> {
        let path = path.into();
        let (record, bytes) = write(&path, None, world, view)?;
        Ok(Self { path, bytes, record, accepts_changes: false })
    }

    /// Replaces the file in one step, unless something else has changed it since it was opened.
    pub fn save(&mut self, world: &World, view: Option<Viewpoint>) -> Result<(), SaveError> {
        (self.record, self.bytes) = write(&self.path, Some(&self.bytes), world, view)?;
        Ok(())
    }

    /// Lets [`builder`](Self::builder) take a pack or a height map that differs from the saved one, and so
    /// gives other tiles. A preset or knob that the pack no longer has is left out. All edits are kept.
    #[must_use]
    pub fn accepting_changes(self) -> Self {
        Self { accepts_changes: true, ..self }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the camera was, if that was saved.
    pub fn view(&self) -> Option<Viewpoint> {
        self.record.camera.map(|camera| camera.0)
    }

    /// Opens the pack that it names.
    pub fn pack(&self) -> Result<Pack, crate::PackError> {
        let PackRecord { id, wangset, subset, learn, .. } = &self.record.pack;
        match self.pack_path() {
            None => Pack::builtin(id),
            Some(path) if Pack::is_foreign(&path) => {
                Pack::import(path, &ImportOptions { wangset: wangset.clone(), subset: subset.clone(), learn: *learn })
            }
            Some(path) => Pack::load(path),
        }
    }

    /// The folder or the imported file of the pack that it names. `None` if that is built in.
    pub fn pack_path(&self) -> Option<PathBuf> {
        self.record.pack.path.as_ref().map(|path| self.resolve(path))
    }

    /// Starts the saved world. `rules` come from [`pack`](Self::pack), or from the same pack in another place.
    pub fn builder(&self, rules: Rules) -> Result<WorldBuilder, SaveError> {
        let Record { seed, preset, theme, theme_folder, knobs, heightmap, paint, pins, pack, .. } = &self.record;
        self.expect(fingerprint::of_pack(&rules.0) == pack.hash, || match (rules.id(), rules.version()) {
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
            .pins(pins.iter().map(|pin| Pin::new(pin.at.0, &pin.layer, &pin.tile)))
            .dabs(paint.iter().map(|dab| dab.0.clone()));
        builder.needed_sources = self.record.field_sources.clone();
        builder.inputs.push(self.path.clone());
        if !self.accepts_changes || rules.presets().any(|own| own == preset) {
            builder = builder.preset(preset);
        }
        for (name, value) in knobs {
            if !self.accepts_changes
                || rules.knobs().iter().any(|knob| knob.name() == name && knob.range().contains(value))
            {
                builder = builder.knob(name, *value);
            }
        }
        // A theme changes no tile, so a pack may drop one.
        let own_theme = theme.as_deref().filter(|name| rules.themes().any(|own| own == *name)).map(PathBuf::from);
        builder = theme_folder
            .as_ref()
            .map(|folder| self.resolve(folder))
            .or(own_theme)
            .into_iter()
            .fold(builder, WorldBuilder::theme);
        if let Some(HeightmapRecord { image, at, scale, hash }) = heightmap {
            let heightmap = self.heightmap(image, hash)?.placed(at.0, *scale)?;
            builder.inputs.extend(heightmap.file.clone());
            builder = builder.heightmap(heightmap);
        }
        Ok(builder)
    }

    /// A world may have been saved with its image's EXIF orientation applied or ignored. The hash tells which.
    fn heightmap(&self, image: &str, hash: &str) -> Result<Heightmap, SaveError> {
        let is_saved = |heightmap: &Heightmap| fingerprint::of_heightmap(heightmap) == hash;
        let oriented = Heightmap::load(self.resolve(image))?;
        if is_saved(&oriented) {
            return Ok(oriented);
        }
        let as_stored = Heightmap::load_as_stored(&self.resolve(image))?;
        if is_saved(&as_stored) {
            return Ok(as_stored);
        }
        self.expect(false, || format!("the height map `{image}` has changed")).map(|()| oriented)
    }

    fn expect(&self, is_same: bool, cause: impl FnOnce() -> String) -> Result<(), SaveError> {
        if is_same || self.accepts_changes {
            Ok(())
        } else {
            Err(SaveError::Mismatch { path: self.path.clone(), cause: cause() })
        }
    }

    /// Paths start from where the file really is.
    fn resolve(&self, relative: &str) -> PathBuf {
        folder_of(&link_target(&self.path)).join(relative.replace('\\', "/"))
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
    let record = describe(folder_of(&target), world, view).map_err(failed)?;
    let bytes = record.text().map_err(|error| failed(io::Error::other(error)))?.into_bytes();
    // Two savers take turns between the comparison and the renaming.
    let _turn = files::lock_folder(folder_of(&target));
    match read_limited(&target) {
        Ok(present) if Some(&present[..]) != expected => return Err(SaveError::Overtaken { path: path.to_owned() }),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(failed(cause)),
        _ => {}
    }
    files::stage(&target, |file| file.write_all(&bytes)).and_then(files::Staged::commit).map_err(failed)?;
    Ok((record, bytes))
}

fn describe(folder: &Path, world: &World, view: Option<Viewpoint>) -> io::Result<Record> {
    let rules = world.rules();
    let relative = |path: &Path| files::relative_path(path, folder);
    let heightmap = world.heightmap().map(|heightmap| {
        let file =
            heightmap.file.as_deref().ok_or_else(|| io::Error::other("its height map was not loaded from a file"))?;
        let hash = fingerprint::of_heightmap(heightmap);
        io::Result::Ok(HeightmapRecord {
            image: relative(file)?,
            at: At(heightmap.centre),
            scale: heightmap.cells_per_pixel,
            hash,
        })
    });
    let address = rules.0.address.clone();
    Ok(Record {
        format: FORMAT,
        generator: GENERATOR,
        seed: SeedText::Text(world.seed().to_string()),
        preset: world.preset().to_owned(),
        theme: world.theme().filter(|_| world.theme_folder().is_none()).map(str::to_owned),
        theme_folder: world.theme_folder().map(relative).transpose()?,
        knobs: world.knobs().map(|(knob, value)| (knob.name().to_owned(), value)).collect(),
        field_sources: world.settings().painting.sources.iter().map(|source| source.field.clone()).collect(),
        camera: view.filter(Viewpoint::is_usable).map(CameraRecord),
        heightmap: heightmap.transpose()?,
        paint: world.dabs().iter().cloned().map(DabRecord).collect(),
        pins: world.pins().map(PinRecord::from).collect(),
        pack: PackRecord {
            id: rules.id().to_owned(),
            version: rules.version().to_owned(),
            path: address.path.as_deref().map(relative).transpose()?,
            wangset: address.wangset,
            subset: address.subset,
            learn: address.learn,
            hash: fingerprint::of_pack(&rules.0),
        },
    })
}
