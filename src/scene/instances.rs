//! Stands the models of a cell's tiles on the land. `shaders/render3d/instances.wgsl` is the twin.

use super::ground::{Ground, cells, within, within_split};
use super::models::{Floor, Models, Variant};
use crate::appearance::Jitter;
use crate::art::{Art, Pose};
use crate::grid::{CHUNK_SIDE, Cell};
use crate::hash::mix;
use crate::rules::TileId;

/// One [`Model`](crate::Model) in one place. It is scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Its position among the scene's [models](crate::Scene::models).
    pub model: usize,
    /// From the origin of its [`Scenery`](crate::Scenery).
    pub position: [f32; 3],
    /// Radians about +y, which is anticlockwise from above.
    pub turn: f32,
    /// The same along each axis.
    pub scale: f32,
    /// Factors on its red, green and blue, in sRGB.
    pub tint: [f32; 3],
    /// The cell that it belongs to.
    pub cell: Cell,
    /// The tile that it shows.
    pub tile: TileId,
}

pub(super) struct Standing<'a> {
    pub instance: Instance,
    pub variant: &'a Variant,
}

/// Each with its layer, from the bottom up.
pub(super) fn in_cell<'a>(
    ground: &'a Ground,
    art: &'a Art,
    models: &'a Models,
    cell: Cell,
) -> impl Iterator<Item = (usize, Standing<'a>)> {
    let (settings, layers) = (&ground.land.settings, ground.rules().layers.len());
    let skin_table = art.skin_table(settings, ground.plane(cell, layers));
    (0..layers).filter_map(move |layer| {
        let tile = TileId(ground.plane(cell, layer));
        let variants = &models.variants[models.tiles[skin_table + tile.index()].clone()];
        let hash = Art::hash(settings, layer, cell);
        let variant = &variants[(hash as usize).checked_rem(variants.len())?];
        let jitter = art.appearance.layers[layer].jitter;
        let pose =
            Pose::new(if variant.fills { Jitter { tint: jitter.tint, ..Jitter::default() } } else { jitter }, hash);
        let point = [0, 1].map(|axis| variant.middle[axis] + pose.offset[axis]);
        let spin = if variant.spins { (mix(!hash) >> 16) as f32 * (std::f32::consts::TAU / 65536.0) } else { 0.0 };
        let own_tint = art.tint(settings, layer);
        let instance = Instance {
            model: variant.model,
            position: ground.position(cell, point, foot(ground, cell, layer, variant, point)).into(),
            turn: variant.turn + spin,
            scale: pose.scale,
            tint: [0, 1, 2].map(|channel| own_tint[channel] * pose.tint[channel]),
            cell,
            tile,
        };
        Some((layer, Standing { instance, variant }))
    })
}

/// The height of a variant's origin, which lies at `point` from the top left corner of its cell.
fn foot(ground: &Ground, cell: Cell, layer: usize, variant: &Variant, point: [f32; 2]) -> f32 {
    // The middle of a prop may lie in the next chunk, whose level the renderer does not have at hand.
    let (levels, corner) = ground.levels(cell);
    let at = [0, 1].map(|axis| (corner[axis] as f32 + point[axis]).clamp(0.0, CHUNK_SIDE as f32));
    let [x, y] = at.map(|along| (along as i32).min(CHUNK_SIDE - 1));
    let around = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|corner| cells(levels.level(corner)));
    let level = within(around, [at[0] - x as f32, at[1] - y as f32]);

    let lifts = ground.corners_beneath(cell, layer).map(|corner| cells(corner.height - corner.level));
    let lift = match variant.is_loose {
        true => within_split(lifts, point.map(|along| along.clamp(0.0, 1.0)), ground.is_flipped(&ground.corners(cell))),
        false => {
            ground.rules().layers[layer].half.corners().iter().map(|&corner| lifts[corner]).fold(f32::MAX, f32::min)
        }
    };
    level
        + match variant.floats_at {
            Some(Floor::Level) => lift.max(0.0),
            Some(Floor::Water) => lift.max(cells(ground.land.terraces.water)),
            None => lift,
        }
}
