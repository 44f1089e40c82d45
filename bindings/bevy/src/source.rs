//! Says which world to open, and opens it off the frame.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::asset::AssetPath;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use tileloom::{Cell, Pack, Rules, Seed, WorldBuilder, WorldFile};

use crate::error::TileloomError;
use crate::world::TileWorld;

/// Each resident chunk has meshes, so this is fewer than the library keeps.
const POOL_CHUNKS: usize = 1024;

/// The world to open. Whenever this resource is inserted or changed, its pack is compiled off the frame, and the world
/// then replaces [`TileWorld`]. If that fails, there is a [`TileloomError`], and the last world stays.
///
/// ```
/// use bevy_tileloom::WorldSource;
///
/// let source = WorldSource::pack("overworld").seed(42).preset("forest").configure(|world| world.threads(2));
/// ```
#[derive(Resource, Clone)]
pub struct WorldSource {
    start: Start,
    choices: Vec<Arc<dyn Fn(WorldBuilder) -> WorldBuilder + Send + Sync>>,
    origin: Cell,
}

#[derive(Clone)]
enum Start {
    Pack(PathBuf),
    Bundle(Arc<[u8]>),
    Asset(String),
    Rules(Box<Rules>),
    File(PathBuf),
}

/// Says that there is a new [`TileWorld`].
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldOpened;

impl WorldSource {
    /// A built-in pack by its name, or else the path of a pack's folder or of a bundle. With the feature `import`, it
    /// may be a foreign file too. A relative path starts from the current folder.
    pub fn pack(name_or_path: impl Into<PathBuf>) -> Self {
        Self::new(Start::Pack(name_or_path.into()))
    }

    /// The bytes of a bundle, such as those of `include_bytes!`.
    pub fn bundle(bytes: impl AsRef<[u8]>) -> Self {
        Self::new(Start::Bundle(bytes.as_ref().into()))
    }

    /// A bundle among the game's assets, by a path such as `AssetServer::load` takes.
    pub fn asset(path: impl Into<String>) -> Self {
        Self::new(Start::Asset(path.into()))
    }

    /// A pack that is compiled already.
    pub fn rules(rules: Rules) -> Self {
        Self::new(Start::Rules(rules.into()))
    }

    /// A [saved](TileWorld::save) world, with the pack that it names.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Start::File(path.into()))
    }

    /// A number or any text. The default is 1.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        let seed = seed.into();
        self.configure(move |world| world.seed(seed.clone()))
    }

    /// One of the pack's presets. The default is its first.
    pub fn preset(self, name: impl Into<String>) -> Self {
        let name = name.into();
        self.configure(move |world| world.preset(&name))
    }

    /// One of the pack's themes, or a folder with a `theme.toml`. The default is its first.
    pub fn theme(self, name_or_path: impl Into<PathBuf>) -> Self {
        let theme = name_or_path.into();
        self.configure(move |world| world.theme(&theme))
    }

    /// Makes any other choice: knobs, a finite level, threads, or more resident chunks than 1,024.
    /// The solver has to stay the CPU's.
    pub fn configure(mut self, choose: impl Fn(WorldBuilder) -> WorldBuilder + Send + Sync + 'static) -> Self {
        self.choices.push(Arc::new(choose));
        self
    }

    /// The cell that starts at Bevy's 0,0. The default is the cell 0,0.
    pub fn origin(self, origin: Cell) -> Self {
        Self { origin, ..self }
    }

    fn new(start: Start) -> Self {
        Self { start, choices: Vec::new(), origin: Cell::default() }
    }

    async fn open(self, assets: Option<AssetServer>, is_3d: bool) -> Result<TileWorld, TileloomError> {
        let compiled = |pack: Pack| pack.compile().map(tileloom::World::builder);
        let mut file = None;
        let builder = match self.start {
            Start::Pack(name_or_path) => compiled(Pack::open(name_or_path)?)?,
            Start::Bundle(bytes) => compiled(Pack::from_bundle(&*bytes)?)?,
            Start::Asset(path) => match read_asset(assets, &path).await {
                Ok(bytes) => compiled(Pack::from_bundle(bytes)?)?,
                Err(reason) => return Err(TileloomError::Asset { path, reason: reason.to_string() }),
            },
            Start::Rules(rules) => tileloom::World::builder(*rules),
            Start::File(path) => {
                let file = file.insert(WorldFile::open(path)?);
                file.builder(file.pack()?.compile()?)?
            }
        };
        let builder = self.choices.iter().fold(builder.pool_chunks(POOL_CHUNKS), |builder, choose| choose(builder));
        Ok(TileWorld::new(builder.build()?, self.origin, is_3d, file))
    }
}

impl fmt::Debug for WorldSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("WorldSource").field("origin", &self.origin).finish_non_exhaustive()
    }
}

async fn read_asset(assets: Option<AssetServer>, path: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let assets = assets.ok_or("the app has no `AssetPlugin`")?;
    let path = AssetPath::try_parse(path)?;
    if path.is_unapproved() {
        return Err("it lies outside the folder of assets".into());
    }
    let mut reader = assets.get_source(path.source())?.reader().read(path.path()).await?;
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

#[derive(Resource, Default)]
pub(crate) struct Opening {
    /// The world that was last asked for, until it is open.
    task: Option<Task<Result<TileWorld, TileloomError>>>,
    /// How each world is laid out.
    pub is_3d: bool,
}

/// Whether the world has become another, or none.
pub(crate) fn is_replaced() -> impl SystemCondition<()> {
    IntoSystem::into_system(on_message::<WorldOpened>.or_eager(resource_removed::<TileWorld>))
}

pub(crate) fn start_opening(source: Res<WorldSource>, assets: Option<Res<AssetServer>>, mut opening: ResMut<Opening>) {
    let open = source.clone().open(assets.as_deref().cloned(), opening.is_3d);
    opening.task = Some(AsyncComputeTaskPool::get().spawn(open));
}

pub(crate) fn finish_opening(
    mut commands: Commands,
    mut opening: ResMut<Opening>,
    mut opened: MessageWriter<WorldOpened>,
    mut errors: MessageWriter<TileloomError>,
) {
    let Some(outcome) = opening.task.as_mut().and_then(check_ready) else { return };
    opening.task = None;
    match outcome {
        Ok(world) => {
            commands.insert_resource(world);
            opened.write(WorldOpened);
        }
        Err(error) => _ = errors.write(error),
    }
}
