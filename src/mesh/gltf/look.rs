//! Turns a glTF material into vertex colours, texture coordinates and a [`Material`].
//!
//! Kits are matched by colour, so only arithmetic that is the same on every machine is used.

use gltf::json::material::AlphaMode;
use gltf::json::mesh::Semantic;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index, Root};

use super::fault::{Fault, compressed, entry};
use super::file::File;
use super::store::Store;
use super::textures::{Textures, Treatment};
use crate::mesh::{Material, Primitive};

/// The weakest emission that is meant as a glow, and not as a little ambient light.
const LEAST_GLOW: f32 = 0.5;
/// A blended material with less alpha is meant to be unseen, as the colliders in some kits are.
const LEAST_ALPHA: f32 = 0.02;

/// What shows of a glTF material.
pub(super) struct Look<'a> {
    /// Linear.
    factor: [f32; 3],
    texture: Option<&'a Info>,
    cutoff: u8,
    is_two_sided: bool,
    glows: bool,
}

impl<'a> Look<'a> {
    /// `None` if it cannot be seen.
    pub fn of(material: Option<&'a json::Material>, unlit_glows: bool) -> Option<Self> {
        let Some(material) = material else {
            return Some(Self { factor: [1.0; 3], texture: None, cutoff: 0, is_two_sided: false, glows: false });
        };
        let extensions = material.extensions.as_ref();
        let metallic = &material.pbr_metallic_roughness;
        let ([red, green, blue, alpha], texture) = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref())
        {
            Some(specular) => (specular.diffuse_factor.0, specular.diffuse_texture.as_ref()),
            None => (metallic.base_color_factor.0, metallic.base_color_texture.as_ref()),
        };
        let cutoff = match material.alpha_mode {
            Valid(AlphaMode::Mask) => material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0) / alpha,
            Valid(AlphaMode::Blend) if alpha < LEAST_ALPHA => return None,
            Valid(AlphaMode::Blend) => 0.5,
            _ => 0.0,
        };
        let mut look = Self {
            factor: [red, green, blue],
            texture,
            cutoff: (cutoff * 255.0).ceil() as u8,
            is_two_sided: material.double_sided,
            glows: unlit_glows && is_unlit(material),
        };
        let strength =
            extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |own| own.emissive_strength.0);
        let emission = material.emissive_factor.0.map(|channel| channel * strength);
        let brightest = emission.into_iter().fold(0.0, f32::max);
        let is_black = look.factor == [0.0; 3];
        // An emissive texture lights only parts of a surface, unless it is all that shows.
        if brightest >= LEAST_GLOW && (material.emissive_texture.is_none() || is_black) {
            look.factor = emission.map(|channel| channel / brightest.max(1.0));
            look.texture = material.emissive_texture.as_ref().or(texture);
            look.glows = material.emissive_texture.is_none();
        }
        (cutoff <= 1.0 || cutoff.is_nan()).then_some(look)
    }

    /// The attribute that its texture is placed by.
    pub fn coordinates(&self) -> Option<Semantic> {
        let info = self.texture?;
        let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref());
        Some(Semantic::TexCoords(transform.and_then(|own| own.tex_coord).unwrap_or(info.tex_coord)))
    }

    /// The sRGB of a vertex with this linear colour.
    pub fn color(&self, linear: [f64; 3]) -> [u8; 3] {
        [0, 1, 2].map(|channel| srgb(linear[channel] * f64::from(self.factor[channel])))
    }

    /// Gives a primitive its material, and moves its `uv` to suit a texture that simply repeats.
    pub fn apply(
        &self,
        primitive: &mut Primitive,
        file: &File,
        textures: &mut Textures,
        store: &mut Store,
    ) -> Result<(), Fault> {
        primitive.material = Material { texture: None, is_two_sided: self.is_two_sided, glows: self.glows };
        let Some(info) = self.texture else { return Ok(()) };
        let texture = entry(&file.root.textures, info.index, "texture")?;
        let Some(image) = image_of(texture)? else { return Ok(()) };
        transform(primitive, info);
        let sampler = texture.sampler.and_then(|sampler| file.root.samplers.get(sampler.value()));
        let wraps = sampler.map_or([Checked::Invalid; 2], |sampler| [sampler.wrap_s, sampler.wrap_t]);
        let mirrors = [0, 1].map(|axis| {
            let leaves = primitive.vertices.iter().any(|vertex| !(0.0..=1.0).contains(&vertex.uv[axis]));
            leaves && wraps[axis] == Valid(WrappingMode::MirroredRepeat)
        });
        let texture = textures.get(file, image, Treatment { cutoff: self.cutoff, mirrors }, store)?;
        for axis in
            [0, 1].into_iter().filter(|&axis| matches!(wraps[axis], Valid(wrap) if wrap != WrappingMode::Repeat))
        {
            // Within half a texel of the edge, the far side would bleed in.
            let margin = 0.5 / texture.size[axis] as f32;
            for vertex in &mut primitive.vertices {
                let along = vertex.uv[axis];
                vertex.uv[axis] = if mirrors[axis] { along / 2.0 } else { along.clamp(margin, 1.0 - margin) };
            }
        }
        primitive.material.texture = Some(texture);
        Ok(())
    }
}

fn is_unlit(material: &json::Material) -> bool {
    material.extensions.as_ref().is_some_and(|all| all.unlit.is_some())
}

/// Whole kits are exported unlit, so that means a glow only in a file where most vertices are lit.
pub(super) fn unlit_glows(root: &Root) -> bool {
    let mut lead = 0i128;
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions)).and_then(|&index| root.get(index));
        let count = positions.map_or(0, |accessor| i128::from(accessor.count.0));
        lead += if primitive.material.and_then(|index| root.get(index)).is_some_and(is_unlit) { -count } else { count };
    }
    lead > 0
}

fn image_of(texture: &json::Texture) -> Result<Option<Index<json::Image>>, Fault> {
    // The crate's mark for a texture without a `source`.
    if texture.source.value() != u32::MAX as usize {
        return Ok(Some(texture.source));
    }
    let source = |extension: &str| texture.extensions.as_ref()?.others.get(extension)?["source"].as_u64();
    match source("EXT_texture_webp") {
        None if source("KHR_texture_basisu").is_some() => Err(compressed("KTX2")),
        webp => Ok(webp.map(|index| Index::new(index as u32))),
    }
}

/// Applies `KHR_texture_transform`.
fn transform(primitive: &mut Primitive, info: &Info) {
    let Some(by) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()) else { return };
    let [sine, cosine] = sine_and_cosine(by.rotation.0.into());
    for vertex in &mut primitive.vertices {
        let [u, v] = [vertex.uv[0] * by.scale.0[0], vertex.uv[1] * by.scale.0[1]];
        let moved = [by.offset.0[0] + cosine * u + sine * v, by.offset.0[1] - sine * u + cosine * v];
        vertex.uv = moved.map(|along| if along.is_finite() { along } else { 0.0 });
    }
}

/// By their series.
fn sine_and_cosine(radians: f64) -> [f32; 2] {
    let radians = radians % std::f64::consts::TAU;
    let mut sums = [0.0; 4];
    let mut term = 1.0;
    for power in 0..40 {
        sums[power % 4] += term;
        term *= radians / (power + 1) as f64;
    }
    [(sums[1] - sums[3]) as f32, (sums[0] - sums[2]) as f32]
}

fn srgb(linear: f64) -> u8 {
    let linear = linear.clamp(0.0, 1.0);
    if linear < 0.003_130_8 {
        return (linear * 12.92 * 255.0).round() as u8;
    }
    // The power of 1 / 2.4 is the cube root of `cube`, on which these square roots close in.
    let cube = linear * linear.sqrt().sqrt();
    let mut root = linear.sqrt();
    for _ in 0..8 {
        root = (root * cube).sqrt().sqrt();
    }
    ((1.055 * root - 0.055) * 255.0).round() as u8
}
