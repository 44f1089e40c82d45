//! Gives characters their z, and moves chunks when the origin moves.

use bevy::prelude::*;
use tileloom::Cell;

use crate::chunk::TileChunk;
use crate::layout::{GROUND_Z, Layout};
use crate::world::TileWorld;

/// Sets its entity's z in each frame of a 2D game, so that it walks behind trees and in front of them, as it does with
/// other such entities.
///
/// A row of tiles takes only 1/256 of a unit of z. A child that is to go with the entity needs a z of 0, or a few steps
/// of 0.00003 to lie in front.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct YSort {
    /// How far its feet are below its translation.
    pub feet_below: f32,
}

/// Which of a chunk's sprites one mesh draws.
#[derive(Component, Clone, Copy, Debug)]
pub(crate) enum Batch {
    Ground,
    /// Those of one pass that stand in the row of a cell.
    Row {
        cell: Cell,
        passes_below_last: u8,
    },
}

impl Batch {
    pub fn depth(self, layout: Layout) -> f32 {
        match self {
            Self::Ground => GROUND_Z,
            Self::Row { cell, passes_below_last } => layout.row_depth(cell, passes_below_last),
        }
    }
}

pub(crate) fn follow_origin(
    world: If<Res<TileWorld>>,
    mut placed: Local<Option<Layout>>,
    mut chunks: Query<(&TileChunk, &mut Transform)>,
    mut batches: Query<(&Batch, &mut Transform, &mut Mesh2d), Without<TileChunk>>,
) {
    let layout = world.layout();
    if placed.replace(layout) == Some(layout) {
        return;
    }
    for (tiles, mut transform) in &mut chunks {
        transform.translation = layout.translation(tiles.chunk());
    }
    for (batch, mut transform, mut mesh) in &mut batches {
        transform.translation.z = batch.depth(layout);
        // Bevy keeps the z by which it sorts a mesh until this component changes.
        mesh.set_changed();
    }
}

pub(crate) fn sort(
    world: If<Res<TileWorld>>,
    sorted: Query<(Entity, &YSort)>,
    parents: Query<&ChildOf>,
    children: Query<&Children>,
    mut transforms: Query<&mut Transform>,
    mut meshes: Query<&mut Mesh2d>,
) {
    let layout = world.layout();
    for (entity, sort) in &sorted {
        // `GlobalTransform` is still that of the last frame.
        let ancestors = transforms.iter_many(parents.iter_ancestors(entity));
        let parent = ancestors.fold(Transform::IDENTITY, |inner, outer| *outer * inner);
        let Ok(mut transform) = transforms.get_mut(entity) else { continue };
        let feet_y = parent.transform_point(transform.translation).y - sort.feet_below;
        let z = (layout.depth(feet_y) - parent.translation.z) / parent.scale.z;
        if transform.translation.z == z || !z.is_finite() {
            continue;
        }
        transform.translation.z = z;
        for part in children.iter_descendants(entity).chain([entity]) {
            if let Ok(mut mesh) = meshes.get_mut(part) {
                mesh.set_changed();
            }
        }
    }
}
