//! Keeps the chunks around some entities resident.

use bevy::prelude::*;
use tileloom::{CHUNK_SIDE, Cell};

use crate::layout::Layout;
use crate::world::TileWorld;

/// Cells beyond a camera's view. Their sprites may reach into it, and they have to be ready before they come in.
const MARGIN_CELLS: u32 = CHUNK_SIDE as u32 / 2;
/// A 3D camera sees to the horizon, which would take too many chunks.
const VIEW_CELLS_3D: u32 = 64;

/// Keeps the chunks around its entity spawned. There may be several. If they want more chunks than the world
/// [holds](crate::WorldSource::configure), the nearest are kept.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform)]
pub enum Focus {
    /// All that the entity's 2D camera sees, and 16 cells around that. Without a camera, it is those 16 cells.
    /// In 3D, it is 64 cells to each side.
    #[default]
    View,
    /// This many cells to each side.
    Radius(u32),
}

pub(crate) fn follow(
    mut world: If<ResMut<TileWorld>>,
    foci: Query<(Entity, &Focus, &GlobalTransform, Option<&Camera>)>,
) {
    let layout = world.layout();
    world.foci.retain(|&entity, _| foci.contains(entity));
    for (entity, focus, transform, camera) in &foci {
        let place = transform.translation();
        let centre = layout.cell_at(if layout.is_3d { place.xz() } else { place.xy() });
        let reach = match *focus {
            Focus::Radius(cells) => [cells; 2],
            Focus::View if layout.is_3d => [VIEW_CELLS_3D; 2],
            Focus::View => camera
                .map_or([0; 2], |camera| seen_around(centre, layout, camera, transform))
                .map(|cells| cells.saturating_add(MARGIN_CELLS)),
        };
        if !world.foci.contains_key(&entity) {
            let view = world.add_view();
            world.foci.insert(entity, view);
        }
        world.foci[&entity].place(centre, reach);
    }
}

/// How many cells a camera sees from its own, along x and y.
fn seen_around(centre: Cell, layout: Layout, camera: &Camera, transform: &GlobalTransform) -> [u32; 2] {
    let mut reach = UVec2::ZERO;
    for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
        // A camera sees nothing until it knows the size of its target.
        let Some(corner) = camera.ndc_to_world(transform, Vec3::new(x, y, 1.0)) else { continue };
        let cell = layout.cell_at(corner.truncate());
        reach = reach.max(UVec2::new(cell.x.abs_diff(centre.x), cell.y.abs_diff(centre.y)));
    }
    reach.into()
}
