//! The material of every batch.

use bevy::asset::{AssetPath, embedded_asset, embedded_path};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, BlendState, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin};

use super::mesh::ATTRIBUTES;

/// Has the two [`Textures`](super::Textures) of an atlas.
#[derive(Asset, TypePath, AsBindGroup, Clone, Debug)]
pub(crate) struct TileMaterial {
    #[texture(0)]
    #[sampler(1)]
    pub pictures: Handle<Image>,
    #[texture(2, sample_type = "u_int", visibility(vertex))]
    pub table: Handle<Image>,
}

pub(crate) fn add_material(app: &mut App) {
    embedded_asset!(app, "material.wgsl");
    app.add_plugins(Material2dPlugin::<TileMaterial>::default());
}

impl Material2d for TileMaterial {
    fn vertex_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("material.wgsl")).with_source("embedded").into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let attributes = (0..).zip(ATTRIBUTES).map(|(location, attribute)| attribute.at_shader_location(location));
        descriptor.vertex.buffers = vec![layout.0.get_layout(&Vec::from_iter(attributes))?];
        for target in descriptor.fragment.iter_mut().flat_map(|fragment| &mut fragment.targets).flatten() {
            target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        }
        Ok(())
    }
}
