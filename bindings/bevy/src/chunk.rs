//! Mirrors the world's resident chunks as entities.

use bevy::prelude::*;
use tileloom::{Cell, Chunk, ChunkSnapshot, Event, Region};

use crate::error::TileloomError;
use crate::layout::Layout;
use crate::world::{Spawned, TileWorld};

/// The tiles of a chunk of 32×32 cells. An edit replaces this component, so `Changed<TileChunk>` finds it.
///
/// The entity lies at the top left corner of its first cell's box. Children that a game gives it despawn with it.
#[derive(Component, Clone, Debug, Deref)]
#[require(Transform, Visibility)]
pub struct TileChunk(ChunkSnapshot);

/// Rectangles of cells that cover exactly the solid cells of a [`TileChunk`], without overlap.
/// `Changed<Solids>` finds only the chunks in which they differ.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref)]
pub struct Solids(Vec<Solid>);

/// A rectangle of solid cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid {
    /// Its cells.
    pub cells: Region,
    /// Its corners, anticlockwise, relative to the chunk's entity.
    ///
    /// They make a parallelogram where the grid's axes slant. That is only about the shape of a block of hexes, and it
    /// has both triangles of a cell, so use [`TileWorld::tile_at`] where those must be exact.
    pub corners: [Vec2; 4],
}

impl Solid {
    /// The box around its corners. On a square grid, this is its very shape.
    pub fn rect(&self) -> Rect {
        self.corners.into_iter().fold(Rect::EMPTY, |rect, corner| rect.union_point(corner))
    }
}

impl Solids {
    fn new(snapshot: &ChunkSnapshot, layout: Layout) -> Self {
        let local = Layout { origin: snapshot.chunk().origin(), ..layout };
        let solid = |cells: Region| {
            let (first, end) = (cells.first(), cells.last() + Cell::new(1, 1));
            let corners = [[first.x, first.y], [first.x, end.y], [end.x, end.y], [end.x, first.y]];
            Solid { cells, corners: corners.map(|point| local.position(point.map(f64::from))) }
        };
        Self(snapshot.collision_rects().into_iter().map(solid).collect())
    }
}

/// What has happened to a chunk and its entity. There is one `Spawned`, then at most one `Changed` in each frame, and
/// then one `Despawned`.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkMessage {
    /// It can be read. Its meshes may follow some frames later.
    Spawned(Chunk, Entity),
    /// An edit has changed its tiles.
    Changed(Chunk, Entity),
    /// No focus is near it any more, or the world has become another.
    Despawned(Chunk, Entity),
}

pub(crate) fn stream(
    mut commands: Commands,
    mut world: If<ResMut<TileWorld>>,
    mut solids: Query<&mut Solids>,
    mut messages: MessageWriter<ChunkMessage>,
    mut errors: MessageWriter<TileloomError>,
) {
    let events = world.update().unwrap_or_else(|error| {
        errors.write(error.into());
        Vec::new()
    });
    errors.write_batch(world.take_refused_pins().into_iter().map(TileloomError::from));

    let layout = world.layout();
    for event in events {
        match event {
            Event::Ready(chunk) | Event::Changed(chunk) => {
                // This is how it is after all the events, so any later one finds nothing new.
                let Some(snapshot) = world.chunk(chunk).cloned() else { continue };
                let revision = snapshot.revision();
                match world.spawned.get_mut(&chunk) {
                    None => {
                        let transform = Transform::from_translation(layout.translation(chunk));
                        // The game's `Update` comes before transforms propagate.
                        let place = (transform, GlobalTransform::from(transform));
                        let entity = commands.spawn((Solids::new(&snapshot, layout), TileChunk(snapshot), place)).id();
                        world.spawned.insert(chunk, Spawned { entity, revision });
                        messages.write(ChunkMessage::Spawned(chunk, entity));
                    }
                    Some(spawned) if spawned.revision != revision => {
                        spawned.revision = revision;
                        if let Ok(mut solids) = solids.get_mut(spawned.entity) {
                            solids.set_if_neq(Solids::new(&snapshot, layout));
                        }
                        commands.entity(spawned.entity).try_insert(TileChunk(snapshot));
                        messages.write(ChunkMessage::Changed(chunk, spawned.entity));
                    }
                    Some(_) => {}
                }
            }
            Event::Dropped(chunk) => {
                let Some(Spawned { entity, .. }) = world.spawned.remove(&chunk) else { continue };
                commands.entity(entity).try_despawn();
                messages.write(ChunkMessage::Despawned(chunk, entity));
            }
            _ => {}
        }
    }
}

pub(crate) fn despawn_all(
    mut commands: Commands,
    chunks: Query<(Entity, &TileChunk)>,
    mut messages: MessageWriter<ChunkMessage>,
) {
    for (entity, tiles) in &chunks {
        commands.entity(entity).try_despawn();
        messages.write(ChunkMessage::Despawned(tiles.chunk(), entity));
    }
}
