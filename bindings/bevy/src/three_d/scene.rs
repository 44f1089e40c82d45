//! Loads the models of the world's theme off the frame, and shares them among all chunks.

use bevy::math::DVec3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use tileloom::{Instance, Model, PackError};

use super::Tileloom3dPlugin;
use super::convert::{Converted, Kind, Part, Stores};
use crate::error::TileloomError;
use crate::world::TileWorld;

/// Tints are rounded to this many steps in 1, so that many instances share a material and a draw.
const TINT_STEPS: f32 = 20.0;

/// The world's meshes in its present theme. It dereferences to a [`tileloom::Scene`].
///
/// It exists once they have loaded, so ask for `If<Res<TileScene>>`. That of the last theme stays until the next is there.
#[derive(Resource, Debug, Deref)]
pub struct TileScene {
    #[deref]
    scene: tileloom::Scene,
    /// How many have loaded for this world, up to this one.
    pub(super) number: u64,
}

impl TileScene {
    /// The y of the land, or of the water above it, at an x and z. No chunk has to be there.
    pub fn height_at(&self, world: &TileWorld, place: Vec2) -> f32 {
        self.scene.height(world, (origin(world).xz() + place.as_dvec2()).into()) as f32
    }

    /// Where a ray, such as that of `Camera::viewport_to_world`, meets the land or the water.
    pub fn cast_ray(&self, world: &TileWorld, ray: Ray3d) -> Option<Vec3> {
        let from = origin(world) + ray.origin.as_dvec3();
        let hit = self.scene.pick(world, from.into(), ray.direction.as_dvec3().into())?;
        Some((DVec3::from(hit) - origin(world)).as_vec3())
    }
}

/// The place in the library's space that is at Bevy's 0,0,0.
fn origin(world: &TileWorld) -> DVec3 {
    let cell = world.layout().origin();
    let [east, south] = world.rules().grid().to_ground([cell.x.into(), cell.y.into()]);
    DVec3::new(east, 0.0, south)
}

/// The assets of the [`TileScene`]'s models.
#[derive(Resource)]
pub(super) struct Models {
    parts: Vec<Vec<Part>>,
    /// By model and rounded tint, a material for each part.
    tinted: HashMap<(usize, [u8; 3]), Vec<Handle<StandardMaterial>>>,
}

impl Models {
    /// What shows each part of an instance.
    pub fn looks(
        &mut self,
        instance: &Instance,
        materials: &mut Assets<StandardMaterial>,
    ) -> impl Iterator<Item = impl Bundle> {
        let parts = &self.parts[instance.model];
        let steps = instance.tint.map(|factor| (factor * TINT_STEPS).round() as u8);
        let tinted = self.tinted.entry((instance.model, steps)).or_insert_with(|| {
            let base_color = Color::srgb_from_array(steps.map(|steps| f32::from(steps) / TINT_STEPS));
            parts.iter().map(|part| materials.add(StandardMaterial { base_color, ..part.material.clone() })).collect()
        });
        parts.iter().zip(tinted).map(|(part, material)| (Mesh3d(part.mesh.clone()), MeshMaterial3d(material.clone())))
    }
}

type Loaded = (tileloom::Scene, Option<Converted>);

#[derive(Resource, Default)]
pub(super) struct Loading {
    /// [`TileWorld::theme_key`], when loading last began.
    asked: Option<(Option<String>, u64)>,
    pub task: Option<Task<Result<Loaded, PackError>>>,
}

pub(super) fn forget(mut commands: Commands, mut loading: ResMut<Loading>) {
    *loading = Loading::default();
    commands.remove_resource::<TileScene>();
    commands.remove_resource::<Models>();
}

pub(super) fn start_loading(world: If<Res<TileWorld>>, plugin: Res<Tileloom3dPlugin>, mut loading: ResMut<Loading>) {
    let wanted = Some(world.theme_key());
    if loading.asked == wanted {
        return;
    }
    let (load, plugin) = (tileloom::Scene::loader(&world), *plugin);
    let task = AsyncComputeTaskPool::get().spawn(async move {
        let scene = load()?.with_ground_pixels(plugin.ground_pixels);
        let kind = |model: &Model| if model.is_billboard() { Kind::Billboard } else { Kind::Plain };
        let nothing = tileloom::Mesh::default();
        let finest = scene.models().iter().map(|model| (model.levels().next().unwrap_or(&nothing), kind(model)));
        let converted = plugin.draws.then(|| Converted::new(finest));
        Ok((scene, converted))
    });
    *loading = Loading { asked: wanted, task: Some(task) };
}

pub(super) fn finish_loading(
    mut commands: Commands,
    mut loading: ResMut<Loading>,
    last: Option<Res<TileScene>>,
    stores: Option<Stores>,
    mut errors: MessageWriter<TileloomError>,
) {
    let Some(outcome) = loading.task.as_mut().and_then(check_ready) else { return };
    loading.task = None;
    match outcome {
        Ok((scene, converted)) => {
            commands.insert_resource(TileScene { scene, number: last.map_or(0, |last| last.number) + 1 });
            if let Some((converted, mut stores)) = converted.zip(stores) {
                commands.insert_resource(Models { parts: converted.store(&mut stores), tinted: default() });
            }
        }
        Err(error) => _ = errors.write(error.into()),
    }
}
