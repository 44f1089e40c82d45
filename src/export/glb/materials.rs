//! Writes each picture, sampler and material once.

use std::io;
use std::sync::{Arc, Weak};

use glam::Vec3;
use gltf::json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;

use super::document::Document;
use crate::{Primitive, Texture};

const UNLIT: &str = "KHR_materials_unlit";
const WATER_OPACITY: f32 = 0.72;
const WATER_ROUGHNESS: f32 = 0.35;

/// A material, but for its tint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Surface {
    texture: Option<Index<json::Texture>>,
    has_holes: bool,
    is_two_sided: bool,
    glows: bool,
    pub is_water: bool,
}

/// The address of a picture, and the bits of its brightening.
type ImageKey = (usize, [u32; 3]);

#[derive(Default)]
pub(super) struct Materials {
    /// The weak pointer keeps another picture from getting that address.
    images: FxHashMap<ImageKey, (Weak<Texture>, Index<json::Image>)>,
    textures: FxHashMap<(Index<json::Image>, bool), Index<json::Texture>>,
    /// The one that clamps, and the one that repeats.
    samplers: [Option<Index<Sampler>>; 2],
    materials: FxHashMap<(Surface, [u32; 3]), Index<json::Material>>,
}

impl Materials {
    /// Writes a primitive's texture, if it has one, with its sRGB colours multiplied by `brightening`.
    pub fn surface(
        &mut self,
        document: &mut Document,
        primitive: &Primitive,
        brightening: Vec3,
    ) -> io::Result<Surface> {
        let material = &primitive.material;
        let mut surface = Surface {
            texture: None,
            has_holes: false,
            is_two_sided: material.is_two_sided,
            glows: material.glows,
            is_water: false,
        };
        if let Some(picture) = &material.texture {
            surface.has_holes = picture.rgba.as_chunks().0.iter().any(|&[_, _, _, alpha]| alpha < 128);
            let source = self.image(document, picture, surface.has_holes, brightening)?;
            // Filtering would otherwise bring the far side of a picture in at its edge.
            let repeats = primitive.vertices.iter().flat_map(|vertex| vertex.uv).any(|at| !(0.0..=1.0).contains(&at));
            let sampler =
                *self.samplers[usize::from(repeats)].get_or_insert_with(|| document.root.push(sampler(repeats)));
            let texture = json::Texture {
                name: None,
                sampler: Some(sampler),
                source,
                extensions: None,
                extras: Default::default(),
            };
            surface.texture =
                Some(*self.textures.entry((source, repeats)).or_insert_with(|| document.root.push(texture)));
        }
        Ok(surface)
    }

    fn image(
        &mut self,
        document: &mut Document,
        picture: &Arc<Texture>,
        has_holes: bool,
        brightening: Vec3,
    ) -> io::Result<Index<json::Image>> {
        let key = (Arc::as_ptr(picture).addr(), brightening.to_array().map(f32::to_bits));
        if let Some(&(_, image)) = self.images.get(&key) {
            return Ok(image);
        }
        let image = json::Image {
            buffer_view: Some(document.view(&encode(picture, has_holes, brightening)?, None)),
            mime_type: Some(json::image::MimeType("image/png".to_owned())),
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        };
        let image = document.root.push(image);
        self.images.insert(key, (Arc::downgrade(picture), image));
        Ok(image)
    }

    /// `tint` has factors on sRGB, of up to 1.
    pub fn material(&mut self, document: &mut Document, surface: Surface, tint: Vec3) -> Index<json::Material> {
        if surface.glows && document.root.extensions_used.is_empty() {
            document.root.extensions_used.push(UNLIT.to_owned());
        }
        let key = (surface, tint.to_array().map(f32::to_bits));
        *self.materials.entry(key).or_insert_with(|| document.root.push(material(surface, tint)))
    }
}

fn material(surface: Surface, tint: Vec3) -> json::Material {
    let (alpha_mode, opacity, roughness) = match surface {
        Surface { is_water: true, .. } => (AlphaMode::Blend, WATER_OPACITY, WATER_ROUGHNESS),
        Surface { has_holes: true, .. } => (AlphaMode::Mask, 1.0, 1.0),
        _ => (AlphaMode::Opaque, 1.0, 1.0),
    };
    let info = |index| Info { index, tex_coord: 0, extensions: None, extras: Default::default() };
    let unlit = || json::extensions::material::Material { unlit: Some(Default::default()), ..Default::default() };
    json::Material {
        alpha_mode: Valid(alpha_mode),
        double_sided: surface.is_two_sided,
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(linear(tint).extend(opacity).into()),
            base_color_texture: surface.texture.map(info),
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(roughness),
            ..Default::default()
        },
        extensions: surface.glows.then(unlit),
        ..Default::default()
    }
}

fn sampler(repeats: bool) -> Sampler {
    let wrap = Valid(if repeats { WrappingMode::Repeat } else { WrappingMode::ClampToEdge });
    Sampler {
        mag_filter: Some(Valid(MagFilter::Linear)),
        min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
        wrap_s: wrap,
        wrap_t: wrap,
        ..Default::default()
    }
}

fn encode(picture: &Texture, has_holes: bool, brightening: Vec3) -> io::Result<Vec<u8>> {
    let mut pixels = Vec::with_capacity(picture.rgba.len());
    for &[red, green, blue, alpha] in picture.rgba.as_chunks().0 {
        let color = Vec3::from([red, green, blue].map(f32::from)) * brightening + 0.5;
        pixels.extend(color.to_array().map(|channel| channel as u8));
        pixels.extend(has_holes.then_some(alpha));
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size[0], picture.size[1]);
    encoder.set_color(if has_holes { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_deflate_compression(crate::export::png::ATLAS_DEFLATE);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// An sRGB colour as glTF's factors and vertices have it. Neither may pass 1.
pub(super) fn linear(srgb: Vec3) -> Vec3 {
    let decode = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    srgb.map(|value| if value >= 1.0 { 1.0 } else { decode(value.max(0.0)) })
}
