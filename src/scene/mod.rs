//! A world in 3D, for any engine: its land, the meshes that stand on it, and its colliders.

mod colliders;
mod drape;
mod ground;
mod instances;
mod land_mesh;
mod model;
mod models;
mod picking;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use colliders::{Colliders, HeightField, Solid};
use drape::Drape;
use ground::Ground;
#[cfg(feature = "render")]
pub(crate) use ground::{CLIFF_STEPS, STEEP};
pub use instances::Instance;
pub use model::Model;
pub(crate) use models::Models;
#[cfg(feature = "render")]
pub(crate) use models::{Floor, Variant};

use crate::art::Art;
use crate::compile::Rules;
use crate::land::Land;
use crate::mesh::Mesh;
use crate::pack::PackError;
use crate::solve::Settings;
use crate::world::{ChunkSnapshot, Map, World};

const DEFAULT_GROUND_PIXELS: u32 = 16;
const MOST_GROUND_PIXELS: u32 = 128;

/// A world's meshes under one theme, and the land that they stand on.
///
/// Places are in *space*: x runs east, y up and z south, in cells. [`Grid::to_ground`](crate::Grid::to_ground) leads
/// there. A clone is cheap, and can go to another thread. It follows the world's seed, preset, knobs and edits.
///
/// ```
/// use tileloom::{Cell, Event, Pack, Scene, World};
///
/// let mut world = World::builder(Pack::builtin("meadow")?.compile()?).build()?;
/// let scene = Scene::new(&world)?;
/// world.add_focus(Cell::new(0, 0), 16);
/// for event in world.settle()? {
///     if let Event::Ready(chunk) | Event::Changed(chunk) = event
///         && let Some(scenery) = world.chunk(chunk).and_then(|snapshot| scene.of_chunk(snapshot))
///     {
///         assert_eq!(scenery.land.triangle_count(), 2 * 32 * 32);
///         for instance in scenery.instances {
///             println!("{} at {:?}", scene.models()[instance.model].name(), instance.position);
///         }
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Scene {
    pub(crate) art: Arc<Art>,
    pub(crate) models: Arc<Models>,
    /// For the settings that were last asked about.
    land: Arc<Mutex<Arc<Land>>>,
    ground_pixels: u32,
    drape: Arc<OnceLock<Drape>>,
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Scene").field("models", &self.models().len()).finish_non_exhaustive()
    }
}

/// All that shows in a chunk or a map. Its meshes and instances count from its origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenery {
    /// In space: the top left corner of its first cell, at the height 0.
    pub origin: [f64; 3],
    /// The ground, with its tiles draped over it as a texture. It leaves out the cells that a mesh fills.
    pub land: Mesh,
    /// The surface of its water, which should be translucent.
    pub water: Mesh,
    /// What stands on it.
    pub instances: Vec<Instance>,
}

impl Scene {
    /// Loads the art and the meshes of the world's present theme.
    pub fn new(world: &World) -> Result<Self, PackError> {
        Self::loader(world)()
    }

    /// Like [`new`](Self::new), but leaves the work to a function that needs no world, so another thread can do it.
    pub fn loader(world: &World) -> impl FnOnce() -> Result<Self, PackError> + Send + use<> {
        let (rules, settings, theme) = (world.rules().clone(), world.settings().clone(), world.themes.chosen.clone());
        move || Self::load(&rules, &settings, Arc::new(Art::load(&rules, &theme)?))
    }

    pub(crate) fn load(rules: &Rules, settings: &Arc<Settings>, art: Arc<Art>) -> Result<Self, PackError> {
        Ok(Self {
            models: Arc::new(Models::load(rules, &art)?),
            land: Arc::new(Mutex::new(Arc::new(Land::new(settings, &art.appearance)))),
            ground_pixels: DEFAULT_GROUND_PIXELS,
            drape: Arc::default(),
            art,
        })
    }

    /// Whether it has this world's pack and present theme. If not, make a new one.
    pub fn is_for(&self, world: &World) -> bool {
        Arc::ptr_eq(&self.art.theme, &world.themes.chosen)
    }

    /// The same with this many texels to a cell in the land's texture, from 1 to 128. The default is 16.
    #[must_use]
    pub fn with_ground_pixels(&self, pixels: u32) -> Self {
        Self { ground_pixels: pixels.clamp(1, MOST_GROUND_PIXELS), drape: Arc::default(), ..self.clone() }
    }

    /// The width of a cell in the units of the pack's own files. Scale all by it to get those.
    pub fn cell_size(&self) -> f64 {
        self.art.appearance.cell_size
    }

    /// The meshes that instances share.
    pub fn models(&self) -> &[Model] {
        &self.models.all
    }

    /// `None` if the chunk's tiles are only on the device, or are of another pack. It takes some milliseconds.
    pub fn of_chunk(&self, snapshot: &ChunkSnapshot) -> Option<Scenery> {
        Some(self.scenery(&Ground::of_chunk(self.land(&snapshot.settings)?, snapshot)?))
    }

    /// The land of a map has one texture, so ask for a large region in parts. A map of another pack shows nothing.
    pub fn of_map(&self, map: &Map) -> Scenery {
        match self.land(&map.settings) {
            Some(land) => self.scenery(&Ground::of_map(land, map)),
            None => Scenery { origin: [0.0; 3], land: Mesh::default(), water: Mesh::default(), instances: Vec::new() },
        }
    }

    /// Simple shapes for a physics library, which are the same on every machine. `None` as for
    /// [`of_chunk`](Self::of_chunk).
    pub fn colliders(&self, snapshot: &ChunkSnapshot) -> Option<Colliders> {
        let ground = Ground::of_chunk(self.land(&snapshot.settings)?, snapshot)?;
        Some(colliders::of(&ground, &self.art, &self.models))
    }

    /// The height of the land at an x and z, or of the water over it. It is exact where the chunk is readable, and
    /// elsewhere needs nothing solved.
    pub fn height(&self, world: &World, place: [f64; 2]) -> f64 {
        self.land(world.settings()).map_or(0.0, |land| picking::surface(&land, world, place).top())
    }

    /// The height that water has at an x and z, or would have.
    pub fn water(&self, world: &World, place: [f64; 2]) -> f64 {
        self.land(world.settings()).map_or(0.0, |land| picking::surface(&land, world, place).water)
    }

    /// Where a ray first comes down to that [`height`](Self::height), within 20,000 cells. It passes through meshes.
    pub fn pick(&self, world: &World, from: [f64; 3], direction: [f64; 3]) -> Option<[f64; 3]> {
        picking::pick(&self.land(world.settings())?, world, from.into(), direction.into()).map(Into::into)
    }

    /// `None` for the settings of another pack.
    pub(crate) fn land(&self, settings: &Arc<Settings>) -> Option<Arc<Land>> {
        let mut land = self.land.lock().unwrap_or_else(PoisonError::into_inner);
        if !Arc::ptr_eq(&land.settings.rules, &settings.rules) {
            return None;
        }
        if !Arc::ptr_eq(&land.settings, settings) {
            *land = Arc::new(land.under(settings));
        }
        Some(land.clone())
    }

    fn scenery(&self, ground: &Ground) -> Scenery {
        let drape = self.drape.get_or_init(|| Drape::new(&self.art, self.ground_pixels));
        let (mut instances, mut filled) = (Vec::new(), Vec::new());
        for cell in ground.region.cells() {
            let mut halves = [false; 3];
            for (layer, standing) in instances::in_cell(ground, &self.art, &self.models, cell) {
                halves[ground.rules().layers[layer].half as usize] |= standing.variant.fills;
                instances.push(standing.instance);
            }
            filled.push(halves);
        }
        let texture = || drape.paint(ground, &self.art);
        Scenery {
            origin: ground.origin(),
            land: land_mesh::land(ground, &filled, self.art.appearance.land.rock, texture),
            water: land_mesh::water(ground),
            instances,
        }
    }
}
