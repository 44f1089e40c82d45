//! Cuts a scene's models into *clusters* of a fixed number of triangles, and packs them for the device.
//!
//! A vertex has four words: x and y; z and the normal, whose lowest bit says that it glows; the colour and the texture;
//! and its place in that. For a billboard, the colour is its layer of the atlas.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};
use image::RgbaImage;
use image::imageops::{FilterType, resize};

use super::super::RenderError;
use super::super::atlas::{Atlas, LAYER_CELLS, mipmapped_array, upload};
use crate::gpu::Gpu;
use crate::land::{STEPS, Terraces};
use crate::mesh::{Mesh, Texture, Vertex};
use crate::scene::{Floor, Model, Scene, Variant};

pub(super) const CLUSTER_VERTICES: usize = 3 * 16;
pub(super) const MOST_LODS: usize = 8;
/// Steps in one repeat of a texture.
pub(super) const UV_STEPS: f32 = 4096.0;
/// In place of a texture, which counts from 1: the atlas.
pub(super) const SPRITE_TEXTURE: u32 = 255;
const LARGEST_TEXTURE: u32 = 1024;
/// In all layers together.
const MOST_TEXELS: usize = 32 << 20;

pub(super) const FILLS: u32 = 1;
pub(super) const SPINS: u32 = 2;
pub(super) const IS_LOOSE: u32 = 4;
pub(super) const FLOATS_AT_LEVEL: u32 = 8;
pub(super) const FLOATS_AT_WATER: u32 = 16;

/// `shaders/render3d/instances.wgsl` mirrors the next three.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedTile {
    pub first_variant: u32,
    pub variant_count: u32,
    /// The least number stands for none.
    pub terraces: [i16; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedLod {
    pub first_cluster: u32,
    pub clusters: u32,
    pub error: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedVariant {
    pub middle: [f32; 2],
    pub turn: f32,
    pub flags: u32,
    /// The cells in one step of a vertex's position.
    pub unit: f32,
    /// The cylinder around it.
    pub low: f32,
    pub high: f32,
    pub radius: f32,
    /// How large it is, for the distance at which it is missed no more.
    pub size: f32,
    pub lod_count: u32,
    pub lods: [PackedLod; MOST_LODS],
}

pub(super) struct Clusters {
    pub tiles: wgpu::Buffer,
    pub variants: wgpu::Buffer,
    pub vertices: wgpu::Buffer,
    pub textures: wgpu::TextureView,
    pub looks: Looks,
    /// How far any model reaches from its origin.
    pub overhang: f32,
}

/// What the shaders have to be able to draw.
#[derive(Clone, Copy)]
pub(super) struct Looks {
    pub has_textures: bool,
    pub has_sprites: bool,
    /// Whether any texture has transparent texels.
    pub has_holes: bool,
}

struct Packer<'a> {
    scene: &'a Scene,
    atlas: &'a Atlas,
    vertices: Vec<[u32; 4]>,
    textures: Vec<Arc<Texture>>,
}

impl Clusters {
    pub fn new(gpu: &Gpu, scene: &Scene, terraces: &Terraces, atlas: &Atlas) -> Result<Self, RenderError> {
        let mut packer = Packer { scene, atlas, vertices: Vec::new(), textures: Vec::new() };
        let models = Vec::from_iter(scene.models().iter().map(|model| packer.model(model)));
        let Packer { vertices, textures, .. } = packer;
        if textures.len() >= SPRITE_TEXTURE as usize {
            return Err(RenderError::TooManyTextures { most: SPRITE_TEXTURE as usize - 1 });
        }
        let mut variants = Vec::from_iter(scene.models.variants.iter().map(|own| placed(own, models[own.model])));
        let mut tiles = Vec::new();
        for (range, heights) in scene.models.tiles.iter().zip(terraces.tiles.iter().cycle()) {
            let terraces = heights.map(|height| height.unwrap_or(i16::MIN));
            tiles.push(PackedTile { first_variant: range.start as u32, variant_count: range.len() as u32, terraces });
            // The land can stand in for all of a filling mesh that does not rise above it.
            let top = heights.iter().flatten().max().map_or(0.0, |&steps| f32::from(steps) / STEPS as f32);
            for variant in variants[range.clone()].iter_mut().filter(|variant| variant.flags & FILLS != 0) {
                variant.size = 2.0 * (variant.high - top);
            }
        }
        let has_sprites = scene.models().iter().any(Model::is_billboard);
        let has_holes = |texture: &Arc<Texture>| texture.rgba.as_chunks::<4>().0.iter().any(|pixel| pixel[3] < 128);
        Ok(Self {
            overhang: models.iter().map(|model| 1.5 * model.radius.max(model.high)).fold(0.0, f32::max),
            tiles: filled(gpu, "tiles of models", &tiles),
            variants: filled(gpu, "variants of models", &variants),
            vertices: filled(gpu, "vertices of models", &vertices),
            textures: texture_array(gpu, &textures),
            looks: Looks {
                has_textures: !textures.is_empty(),
                has_sprites,
                has_holes: has_sprites || textures.iter().any(has_holes),
            },
        })
    }
}

fn filled<T: Pod>(gpu: &Gpu, label: &str, items: &[T]) -> wgpu::Buffer {
    let buffer = gpu.storage(label, items.len().max(1) * size_of::<T>());
    gpu.write(&buffer, 0, items);
    buffer
}

fn placed(variant: &Variant, model: PackedVariant) -> PackedVariant {
    let flags = [
        (variant.fills, FILLS),
        (variant.spins, SPINS),
        (variant.is_loose, IS_LOOSE),
        (variant.floats_at == Some(Floor::Level), FLOATS_AT_LEVEL),
        (variant.floats_at == Some(Floor::Water), FLOATS_AT_WATER),
    ];
    let flags = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum();
    PackedVariant { middle: variant.middle, turn: variant.turn, flags, ..model }
}

impl Packer<'_> {
    fn model(&mut self, model: &Model) -> PackedVariant {
        let places = model.levels().flat_map(Mesh::vertices).map(|vertex| Vec3::from(vertex.position));
        let reach = places.clone().map(|place| place.abs().max_element()).fold(1e-3, f32::max);
        let [low, high] = model.bounds.map(Vec3::from);
        let mut own = PackedVariant {
            unit: reach / f32::from(i16::MAX),
            low: low.y,
            high: high.y,
            // A billboard leans back.
            radius: places
                .map(|place| if model.is_billboard() { place } else { place.with_y(0.0) }.length())
                .fold(0.0, f32::max),
            size: (high - low).length(),
            lod_count: model.lods.len().min(MOST_LODS) as u32,
            ..PackedVariant::zeroed()
        };
        // Of too many forms, those next to the finest are missed least.
        let coarser = model.lods.iter().skip(1 + model.lods.len().saturating_sub(MOST_LODS));
        for (packed, lod) in own.lods.iter_mut().zip(model.lods.iter().take(1).chain(coarser)) {
            let first_cluster = self.vertices.len() / CLUSTER_VERTICES;
            self.add_mesh(&lod.mesh, own.unit, model.sprite);
            self.vertices.resize(self.vertices.len().next_multiple_of(CLUSTER_VERTICES), [0; 4]);
            let clusters = (self.vertices.len() / CLUSTER_VERTICES - first_cluster) as u32;
            *packed = PackedLod { first_cluster: first_cluster as u32, clusters, error: lod.error };
        }
        own
    }

    fn add_mesh(&mut self, mesh: &Mesh, unit: f32, sprite: Option<(usize, [i32; 4])>) {
        for primitive in &mesh.primitives {
            let material = &primitive.material;
            let texture = material.texture.as_ref().filter(|_| sprite.is_none()).map_or(0, |own| self.texture(own));
            for triangle in &primitive.triangles {
                let front = triangle.map(|index| primitive.vertices[index as usize]);
                let back = [0, 2, 1].map(|at| Vertex { normal: front[at].normal.map(|along| -along), ..front[at] });
                // Textures repeat, so a triangle may move by whole repeats to where it can be packed.
                let shift = (front.iter().map(|vertex| Vec2::from(vertex.uv)).sum::<Vec2>() / 3.0).floor();
                let sides = if material.is_two_sided && sprite.is_none() { &[front, back][..] } else { &[front] };
                for vertex in sides.as_flattened() {
                    let [x, y, z] = vertex.position.map(|along| half_word(along / unit));
                    let [u, v] = ((Vec2::from(vertex.uv) - shift) * UV_STEPS).to_array().map(half_word);
                    let [r, g, b] = vertex.color;
                    let look = [u32::from_le_bytes([r, g, b, texture as u8]), u | v << 16];
                    let [color, uv] = sprite.map_or(look, |sprite| self.in_atlas(sprite, vertex.uv));
                    let normal = octahedral(vertex.normal.into()) & !1 | u32::from(material.glows);
                    self.vertices.push([x | y << 16, z | normal << 16, color, uv]);
                }
            }
        }
    }

    /// Its number, from 1.
    fn texture(&mut self, texture: &Arc<Texture>) -> usize {
        let known = self.textures.iter().position(|other| Arc::ptr_eq(other, texture));
        1 + known.unwrap_or_else(|| {
            self.textures.push(texture.clone());
            self.textures.len() - 1
        })
    }

    /// The last two words of a billboard's vertex.
    fn in_atlas(&self, (variant, [left, top, right, bottom]): (usize, [i32; 4]), uv: [f32; 2]) -> [u32; 2] {
        let variant = &self.scene.art.variants[variant];
        let place = self.atlas.places[variant.frames.start];
        let pixels =
            [(left, right, uv[0]), (top, bottom, uv[1])].map(|(from, to, share)| from + (to - from) * share as i32);
        let point = self.scene.art.shape.to_cells(pixels.map(f64::from));
        let first = [place % LAYER_CELLS, place / LAYER_CELLS % LAYER_CELLS];
        let [u, v] = [0, 1].map(|axis| {
            let cells = f64::from(first[axis]) + point[axis] - f64::from(variant.origin[axis]);
            u32::from((cells / f64::from(LAYER_CELLS) * f64::from(u16::MAX)).round() as u16)
        });
        [(place / LAYER_CELLS.pow(2)) | (SPRITE_TEXTURE << 24), u | v << 16]
    }
}

fn half_word(number: f32) -> u32 {
    u32::from(number.round() as i16 as u16)
}

/// Two signed bytes: a point of an octahedron whose lower half is folded out.
fn octahedral(normal: Vec3) -> u32 {
    let flat = normal.xz() / normal.abs().element_sum().max(1e-6);
    let unfolded = if normal.y >= 0.0 { flat } else { (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum() };
    let [x, z] = unfolded.to_array().map(|along| (along * 127.0).round() as i8 as u8);
    u16::from_le_bytes([x, z]).into()
}

/// All at one size.
fn texture_array(gpu: &Gpu, textures: &[Arc<Texture>]) -> wgpu::TextureView {
    let wanted = textures.iter().flat_map(|texture| texture.size).max().unwrap_or(1).next_power_of_two();
    let room = 1 << (MOST_TEXELS / textures.len().max(1)).isqrt().ilog2();
    let side = wanted.min(LARGEST_TEXTURE).min(room);
    let view = mipmapped_array(gpu, "textures of models", side, textures.len().max(1) as u32, side.ilog2() + 1);
    for (layer, texture) in (0..).zip(textures) {
        let [width, height] = texture.size;
        let Some(image) = RgbaImage::from_raw(width, height, texture.rgba.clone()) else { continue };
        // A small texture is a palette, whose colours must not run together.
        let filter = if width.max(height) <= side { FilterType::Nearest } else { FilterType::Triangle };
        upload(gpu, view.texture(), layer, resize(&image, side, side, filter));
    }
    view
}
