//! Makes meshes of a chunk's draw list: one for its ground, and one for each row of what stands upright.
//!
//! Bevy sorts the rows of all chunks together with the game's sprites, so soft edges and shadows blend properly, which
//! a depth buffer would not allow.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat};
use bevy::prelude::*;
use tileloom::{Atlas, ChunkSnapshot, DrawItem};

use crate::layout::Layout;
use crate::place::Batch;

// The ids are arbitrary, and only have to differ from those of other attributes.
const TINT: MeshVertexAttribute = MeshVertexAttribute::new("Tile_Tint", 0x711e_1001, VertexFormat::Float32x3);
const SPRITE: MeshVertexAttribute = MeshVertexAttribute::new("Tile_Sprite", 0x711e_1002, VertexFormat::Uint32);
const FLAGS: MeshVertexAttribute = MeshVertexAttribute::new("Tile_Flags", 0x711e_1003, VertexFormat::Uint8x4);
/// In the order of the shader's `Vertex`, which says what each means.
pub(super) const ATTRIBUTES: [MeshVertexAttribute; 4] = [Mesh::ATTRIBUTE_POSITION, TINT, SPRITE, FLAGS];

/// Whether each corner of a quad is on its right, and at its bottom.
const CORNERS: [[u8; 2]; 4] = [[0, 0], [0, 1], [1, 1], [1, 0]];
const TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub(super) fn batches(atlas: &Atlas, tiles: &ChunkSnapshot, layout: Layout) -> Vec<(Batch, Mesh, Aabb)> {
    let batch = |items: &[DrawItem]| {
        let DrawItem { pass, cell, .. } = items[0];
        let batch = match pass {
            0 => Batch::Ground,
            _ => Batch::Row { cell, passes_below_last: atlas.last_pass() - pass },
        };
        let (mesh, bounds) = quads(atlas, items, pass == 0 && !layout.is_rectangular());
        (batch, mesh, bounds)
    };
    let is_one_batch = |a: &DrawItem, b: &DrawItem| a.pass == b.pass && (a.pass == 0 || a.foot == b.foot);
    let mut items = atlas.draw_chunk(tiles);
    if !layout.is_rectangular() {
        // Cut ground overlaps its neighbours a little, so cell by cell a low layer would show along a high one's edges.
        let ground = items.partition_point(|item| item.pass == 0);
        items[..ground].sort_by_key(|item| item.layer.index());
    }
    items.chunk_by(is_one_batch).map(batch).collect()
}

fn quads(atlas: &Atlas, items: &[DrawItem], is_cut: bool) -> (Mesh, Aabb) {
    let vertices = items.len() * CORNERS.len();
    let mut positions = Vec::with_capacity(vertices);
    let mut tints = Vec::with_capacity(vertices);
    let mut sprites = Vec::with_capacity(vertices);
    let mut flags = Vec::with_capacity(vertices);
    let mut indices = Vec::with_capacity(items.len() * TRIANGLES.len());
    let mut bounds = Rect::EMPTY;
    for item in items {
        let [_, _, width, height] = atlas.sprites()[item.sprite as usize].frames[0].rect;
        indices.extend(TRIANGLES.map(|corner| positions.len() as u32 + corner));
        for [right, bottom] in CORNERS {
            let x = item.x + f32::from(right) * width as f32 * item.scale;
            let y = item.y + f32::from(bottom) * height as f32 * item.scale;
            bounds = bounds.union_point(Vec2::new(x, -y));
            positions.push([x, -y, 0.0]);
            tints.push(item.tint);
            sprites.push(item.sprite);
            flags.push([right, bottom, is_cut.into(), atlas.is_pixel_art().into()]);
        }
    }
    // The vertices leave the host once they are on the device.
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(TINT, tints)
        .with_inserted_attribute(SPRITE, sprites)
        .with_inserted_attribute(FLAGS, VertexAttributeValues::Uint8x4(flags))
        .with_inserted_indices(Indices::U32(indices));
    (mesh, Aabb::from_min_max(bounds.min.extend(0.0), bounds.max.extend(0.0)))
}
