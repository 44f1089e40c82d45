//! Turns the library's meshes into Bevy's meshes, images and materials. All but the last step is for another thread.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureDimension, TextureFormat};
use tileloom::{Primitive, Texture};

const WATER_OPACITY: f32 = 0.72;
const WATER_ROUGHNESS: f32 = 0.35;
const ANISOTROPY: u16 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Plain,
    /// It is crossed with a second one, so that it need not turn to any camera.
    Billboard,
    Water,
}

#[derive(SystemParam)]
pub(super) struct Stores<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    pub materials: ResMut<'w, Assets<StandardMaterial>>,
}

/// A primitive among the assets, and its material without any tint.
pub(super) struct Part {
    pub mesh: Handle<Mesh>,
    pub material: StandardMaterial,
}

/// Meshes that are not among the assets yet.
pub(super) struct Converted {
    /// The primitives of each, with the position of any texture among `images`.
    meshes: Vec<Vec<(Mesh, StandardMaterial, Option<usize>)>>,
    images: Vec<Image>,
}

impl Converted {
    pub fn new<'a>(sources: impl IntoIterator<Item = (&'a tileloom::Mesh, Kind)>) -> Self {
        let (mut meshes, mut images, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for (source, kind) in sources {
            let mut primitives = Vec::new();
            for primitive in &source.primitives {
                // Filtering would otherwise bring the far side of a picture in at its edge.
                let repeats = primitive.vertices.iter().flat_map(|own| own.uv).any(|at| !(0.0..=1.0).contains(&at));
                let texture = primitive.material.texture.as_ref().map(|texture| {
                    *known.entry((Arc::as_ptr(texture), repeats)).or_insert_with(|| {
                        images.push(image(texture, repeats));
                        images.len() - 1
                    })
                });
                primitives.push((mesh(primitive, kind), material(&primitive.material, kind), texture));
            }
            meshes.push(primitives);
        }
        Self { meshes, images }
    }

    /// The parts of each mesh, in order.
    pub fn store(self, stores: &mut Stores) -> Vec<Vec<Part>> {
        let images = Vec::from_iter(self.images.into_iter().map(|image| stores.images.add(image)));
        let mut part = |(mesh, material, texture): (Mesh, StandardMaterial, Option<usize>)| {
            let base_color_texture = texture.map(|texture| images[texture].clone());
            Part { mesh: stores.meshes.add(mesh), material: StandardMaterial { base_color_texture, ..material } }
        };
        self.meshes.into_iter().map(|primitives| primitives.into_iter().map(&mut part).collect()).collect()
    }
}

fn mesh(primitive: &Primitive, kind: Kind) -> Mesh {
    let turns: &[f32] = if kind == Kind::Billboard { &[0.0, FRAC_PI_2] } else { &[0.0] };
    let (mut positions, mut normals, mut uvs, mut colors, mut indices) = (vec![], vec![], vec![], vec![], vec![]);
    for &turn in turns {
        let (turn, first) = (Quat::from_rotation_y(turn), positions.len() as u32);
        indices.extend(primitive.triangles.as_flattened().iter().map(|index| first + index));
        for vertex in &primitive.vertices {
            positions.push(turn * Vec3::from(vertex.position));
            normals.push(turn * Vec3::from(vertex.normal));
            uvs.push(vertex.uv);
            colors.push(LinearRgba::from(Srgba::from_u8_array_no_alpha(vertex.color)).to_f32_array());
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_indices(Indices::U32(indices))
}

fn material(source: &tileloom::Material, kind: Kind) -> StandardMaterial {
    let has_holes = |texture: &Arc<Texture>| texture.rgba.as_chunks().0.iter().any(|&[_, _, _, alpha]| alpha < 128);
    let matt = StandardMaterial {
        alpha_mode: if source.texture.iter().any(has_holes) { AlphaMode::Mask(0.5) } else { AlphaMode::Opaque },
        double_sided: source.is_two_sided,
        cull_mode: (!source.is_two_sided).then_some(Face::Back),
        unlit: source.glows,
        perceptual_roughness: 1.0,
        reflectance: 0.0,
        ..default()
    };
    match kind {
        Kind::Plain | Kind::Billboard => matt,
        Kind::Water => StandardMaterial {
            base_color: Color::WHITE.with_alpha(WATER_OPACITY),
            alpha_mode: AlphaMode::Blend,
            perceptual_roughness: WATER_ROUGHNESS,
            reflectance: 0.35,
            ..matt
        },
    }
}

/// Bevy makes no mipmaps, and land would shimmer without them.
fn image(texture: &Texture, repeats: bool) -> Image {
    let [width, height] = texture.size;
    let extent = Extent3d { width, height, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut image = Image::new_uninit(extent, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let mut levels = vec![texture.clone()];
    while let Some(last) = levels.last().filter(|last| last.size != [1, 1]) {
        levels.push(halved(last));
    }
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(Vec::from_iter(levels.into_iter().map(|level| level.rgba)).concat());
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_anisotropic_filter(ANISOTROPY);
    sampler.set_address_mode(if repeats { ImageAddressMode::Repeat } else { ImageAddressMode::ClampToEdge });
    Image { sampler: ImageSampler::Descriptor(sampler), ..image }
}

/// Each pixel is the mean of four, in which holes have no colour.
fn halved(texture: &Texture) -> Texture {
    let [width, height] = texture.size;
    let size = texture.size.map(|side| (side / 2).max(1));
    let pixels = texture.rgba.as_chunks::<4>().0;
    let mut rgba = Vec::with_capacity(texture.rgba.len() / 4);
    for y in 0..size[1] {
        for x in 0..size[0] {
            let (mut red, mut green, mut blue, mut alpha) = (0, 0, 0, 0);
            for (x, y) in [(2 * x, 2 * y), (2 * x + 1, 2 * y), (2 * x, 2 * y + 1), (2 * x + 1, 2 * y + 1)] {
                let pixel = pixels[(y.min(height - 1) * width + x.min(width - 1)) as usize];
                let weight = u32::from(pixel[3]);
                red += u32::from(pixel[0]) * weight;
                green += u32::from(pixel[1]) * weight;
                blue += u32::from(pixel[2]) * weight;
                alpha += weight;
            }
            let mean = |sum: u32| (sum + alpha / 2).checked_div(alpha).unwrap_or(0) as u8;
            rgba.extend_from_slice(&[mean(red), mean(green), mean(blue), (alpha / 4) as u8]);
        }
    }
    Texture { size, rgba }
}
