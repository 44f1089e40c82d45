//! Works out each chunk's colliders and scenery off the frame, and spawns its children.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use tileloom::{CHUNK_SIDE, Cell, ChunkSnapshot, Colliders, Instance, TileId};

use super::Tileloom3dPlugin;
use super::convert::{Converted, Kind, Part, Stores};
use super::scene::{Loading, Models, TileScene};
use crate::chunk::TileChunk;
use crate::focus::Focus;
use crate::world::TileWorld;

/// The most chunks in the works, and so the most whose children spawn in one frame.
const MOST_TASKS: usize = 4;

/// A chunk's height field, boxes and capsules, relative to its entity.
///
/// They follow some frames after its [`TileChunk`] spawns or changes, and `Changed<ChunkColliders>` finds them then.
#[derive(Component, Clone, Debug, Deref)]
pub struct ChunkColliders(Colliders);

/// Marks a child of a chunk that shows a tile's mesh. A mesh has one for each of its materials.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileInstance {
    /// Where the tile is.
    pub cell: Cell,
    /// Which tile it is.
    pub tile: TileId,
}

/// What a chunk is built from.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    revision: u64,
    scene: u64,
}

#[derive(Component)]
pub(super) struct Building(Version, Task<Option<Outcome>>);

#[derive(Component)]
pub(super) struct Built {
    version: Version,
    /// The game's own children are not among them.
    children: Vec<Entity>,
}

struct Outcome {
    colliders: Colliders,
    /// The land and the water, and what stands there.
    scenery: Option<(Converted, Vec<Instance>)>,
}

fn work_out(scene: &tileloom::Scene, snapshot: &ChunkSnapshot, draws: bool) -> Option<Outcome> {
    let scenery = draws.then(|| scene.of_chunk(snapshot)).flatten().map(|scenery| {
        (Converted::new([(&scenery.land, Kind::Plain), (&scenery.water, Kind::Water)]), scenery.instances)
    });
    Some(Outcome { colliders: scene.colliders(snapshot)?, scenery })
}

pub(super) fn start(
    mut commands: Commands,
    mut world: If<ResMut<TileWorld>>,
    scene: If<Res<TileScene>>,
    loading: Res<Loading>,
    plugin: Res<Tileloom3dPlugin>,
    chunks: Query<(Entity, &TileChunk, Option<&Built>, Has<Building>)>,
    foci: Query<&GlobalTransform, With<Focus>>,
) {
    let (mut backlog, mut tasks) = (Vec::new(), 0);
    for (entity, tiles, built, is_building) in &chunks {
        // Paint can move the land and leave the tiles as they are, and then only the world's own snapshot is new.
        let Some(snapshot) = world.chunk(tiles.chunk()) else { continue };
        let version = Version { revision: snapshot.scene_revision(), scene: scene.number };
        if is_building {
            tasks += 1;
        } else if built.is_none_or(|built| built.version != version) {
            backlog.push((entity, version, snapshot.clone()));
        }
    }
    world.is_drawn = backlog.is_empty() && tasks == 0 && loading.task.is_none() && world.is_settled();

    let layout = world.layout();
    backlog.sort_by_cached_key(|(.., snapshot)| {
        let middle = layout.middle(snapshot.chunk().origin() + Cell::new(CHUNK_SIDE / 2, CHUNK_SIDE / 2));
        foci.iter().map(|focus| focus.translation().xz().distance(middle) as u64).min()
    });
    for (entity, version, snapshot) in backlog.into_iter().take(MOST_TASKS.saturating_sub(tasks)) {
        let (scene, draws) = (tileloom::Scene::clone(&scene), plugin.draws);
        let task = AsyncComputeTaskPool::get().spawn(async move { work_out(&scene, &snapshot, draws) });
        commands.entity(entity).try_insert(Building(version, task));
    }
}

pub(super) fn finish(
    mut commands: Commands,
    scene: If<Res<TileScene>>,
    mut models: Option<ResMut<Models>>,
    mut stores: Option<Stores>,
    mut chunks: Query<(Entity, &mut Building, Option<&Built>)>,
) {
    for (chunk, mut building, built) in &mut chunks {
        let Building(version, task) = &mut *building;
        let Some(outcome) = check_ready(task) else { continue };
        commands.entity(chunk).try_remove::<Building>();
        // Another theme has other models.
        let Some(Outcome { colliders, scenery }) = outcome.filter(|_| version.scene == scene.number) else { continue };
        for &child in built.iter().flat_map(|built| &built.children) {
            commands.entity(child).try_despawn();
        }
        let mut children = Vec::new();
        if let (Some((sheets, instances)), Some(models), Some(stores)) = (scenery, &mut models, &mut stores) {
            children.extend(spawn_sheets(&mut commands, chunk, sheets, stores));
            children.extend(spawn_instances(&mut commands, chunk, &instances, models, stores));
        }
        commands.entity(chunk).try_insert((ChunkColliders(colliders), Built { version: *version, children }));
    }
}

fn spawn_sheets(commands: &mut Commands, chunk: Entity, sheets: Converted, stores: &mut Stores) -> Vec<Entity> {
    let mut spawned = Vec::new();
    for Part { mesh, material } in sheets.store(stores).into_iter().flatten() {
        let is_water = material.alpha_mode == AlphaMode::Blend;
        let mut sheet = commands.spawn((Mesh3d(mesh), MeshMaterial3d(stores.materials.add(material)), ChildOf(chunk)));
        spawned.push(sheet.insert_if(NotShadowCaster, || is_water).id());
    }
    spawned
}

fn spawn_instances(
    commands: &mut Commands,
    chunk: Entity,
    instances: &[Instance],
    models: &mut Models,
    stores: &mut Stores,
) -> Vec<Entity> {
    let mut spawned = Vec::new();
    for instance in instances {
        let place = Transform {
            translation: instance.position.into(),
            rotation: Quat::from_rotation_y(instance.turn),
            scale: Vec3::splat(instance.scale),
        };
        let mark = TileInstance { cell: instance.cell, tile: instance.tile };
        for looks in models.looks(instance, &mut stores.materials) {
            spawned.push(commands.spawn((looks, place, mark, ChildOf(chunk))).id());
        }
    }
    spawned
}
