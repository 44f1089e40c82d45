//! Draws chunks: `textures` holds an atlas, `mesh` makes batches of a draw list, and `material` shades them.

mod material;
mod mesh;
mod textures;

use bevy::camera::visibility::NoAutoAabb;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use material::TileMaterial;
pub(crate) use material::add_material;
use textures::Textures;
use tileloom::{Atlas, CHUNK_SIDE, Cell};

use crate::chunk::TileChunk;
use crate::error::TileloomError;
use crate::focus::Focus;
use crate::layout::Layout;
use crate::world::TileWorld;

#[derive(Resource)]
pub(crate) struct MeshedPerFrame(pub usize);

/// The world's art. That of the last theme stays until the next has loaded.
#[derive(Resource, Default)]
pub(crate) struct Art {
    /// [`TileWorld::theme_key`], when loading last began.
    asked: Option<(Option<String>, u64)>,
    loading: Option<Task<Result<(Atlas, Textures), TileloomError>>>,
    loaded: Option<(Atlas, Handle<TileMaterial>)>,
}

/// A chunk's batches, and what they were made of.
#[derive(Component)]
pub(crate) struct Meshed {
    batches: Vec<Entity>,
    revision: u64,
    material: AssetId<TileMaterial>,
}

pub(crate) fn forget_art(mut art: ResMut<Art>) {
    *art = Art::default();
}

pub(crate) fn load_art(
    world: If<Res<TileWorld>>,
    mut art: ResMut<Art>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<TileMaterial>>,
    mut errors: MessageWriter<TileloomError>,
) {
    let wanted = Some(world.theme_key());
    if art.asked != wanted {
        art.asked = wanted;
        let load = Atlas::loader(&world);
        art.loading = Some(AsyncComputeTaskPool::get().spawn(async {
            let atlas = load()?;
            let textures = Textures::new(&atlas)?;
            Ok((atlas, textures))
        }));
    }
    let Some(outcome) = art.loading.as_mut().and_then(check_ready) else { return };
    art.loading = None;
    match outcome {
        Ok((atlas, Textures { pictures, table })) => {
            let material = TileMaterial { pictures: images.add(pictures), table: images.add(table) };
            art.loaded = Some((atlas, materials.add(material)));
        }
        Err(error) => _ = errors.write(error),
    }
}

/// Finds the chunks whose meshes are missing or out of date.
#[derive(SystemParam)]
pub(crate) struct Backlog<'w, 's> {
    chunks: Query<'w, 's, (Entity, &'static TileChunk, Option<&'static Meshed>)>,
    foci: Query<'w, 's, &'static GlobalTransform, With<Focus>>,
}

impl Backlog<'_, '_> {
    fn nearest_first(
        &self,
        layout: Layout,
        material: AssetId<TileMaterial>,
    ) -> Vec<(Entity, &TileChunk, Option<&Meshed>)> {
        let mut backlog = Vec::from_iter(self.chunks.iter().filter(|(_, tiles, meshed)| {
            meshed.is_none_or(|meshed| meshed.revision != tiles.revision() || meshed.material != material)
        }));
        backlog.sort_by_cached_key(|(_, tiles, _)| {
            let middle = layout.middle(tiles.chunk().origin() + Cell::new(CHUNK_SIDE / 2, CHUNK_SIDE / 2));
            self.foci.iter().map(|focus| focus.translation().truncate().distance(middle) as u64).min()
        });
        backlog
    }
}

pub(crate) fn build_meshes(
    mut commands: Commands,
    mut world: If<ResMut<TileWorld>>,
    art: Res<Art>,
    most: Res<MeshedPerFrame>,
    backlog: Backlog,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let Some((atlas, material)) = &art.loaded else { return };
    let layout = world.layout();
    let backlog = backlog.nearest_first(layout, material.id());
    world.is_drawn = backlog.len() <= most.0 && art.loading.is_none() && world.is_settled();
    for (entity, tiles, meshed) in backlog.into_iter().take(most.0) {
        for &batch in meshed.iter().flat_map(|meshed| &meshed.batches) {
            commands.entity(batch).try_despawn();
        }
        let mut batches = Vec::new();
        for (batch, mesh, bounds) in mesh::batches(atlas, tiles, layout) {
            let looks = (Mesh2d(meshes.add(mesh)), MeshMaterial2d(material.clone()), bounds, NoAutoAabb);
            let place = (Transform::from_xyz(0.0, 0.0, batch.depth(layout)), ChildOf(entity));
            batches.push(commands.spawn((batch, looks, place)).id());
        }
        commands.entity(entity).try_insert(Meshed { batches, revision: tiles.revision(), material: material.id() });
    }
}
