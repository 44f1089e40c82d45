//! The shaders of the 3D view against their Rust structs.

use super::super::shaders::Shaders;
use super::clusters::{Looks, PackedLod as Lod, PackedTile as Tile, PackedVariant as Variant};
use super::eye::EyeUniform as Eye;
use super::patches::LandPatch;
use super::shaders::assemble;
use crate::gpu::inspect::layout;
use crate::{Pack, Scene, World};

#[test]
fn shaders_match_their_structs_and_fit_the_default_limits() {
    for (pack, is_textured) in [("island", false), ("hexworld", true)] {
        let world = World::builder(Pack::builtin(pack).unwrap().compile().unwrap()).build().unwrap();
        let scene = Scene::new(&world).unwrap();
        let flat = Shaders { rules: world.rules().compiled(), art: &scene.art, cell_texels: 64, pages_across: 9 };
        let looks = Looks { has_textures: is_textured, has_sprites: is_textured, has_holes: is_textured };
        let [cull, draw] = assemble(&flat, &scene, &scene.land(world.settings()).unwrap().terraces, looks);
        cull.inspect(&[
            layout!(Tile: first_variant variant_count terraces),
            layout!(Lod: first_cluster clusters error),
            layout!(Variant: middle turn flags unit low high radius size lod_count lods),
        ]);
        draw.inspect(&[
            layout!(LandPatch: first level quadrants relief colors parent_relief parent_colors in_parent fade low high needs_raising stacks),
            layout!(Eye: clip_from_space shadows_from_space planes position altitude right focal_pixels up tile_distance forward view_distance ambient fill_distance rock water steps anchor pattern_origin screen seconds coarseness shadow_texels shadow_patches patch_count fill_drop padding),
        ]);
    }
}
