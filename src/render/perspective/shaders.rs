//! Assembles the shaders of the 3D view, each specialised by constants for a scene.

use super::super::shaders::Shaders;
use super::clusters::{self, Looks};
use super::eye::{self, SUN};
use super::reliefs::{DEEPEST_SLOPE, RELIEFS_ACROSS};
use crate::fields::base_shader;
use crate::gpu::{Shader, wgsl};
use crate::land::{STEPS, Terraces};
use crate::scene::{CLIFF_STEPS, STEEP, Scene, Variant};

/// For culling, and for drawing. `flat` are those of the 2D view.
pub(super) fn assemble(flat: &Shaders, scene: &Scene, terraces: &Terraces, looks: Looks) -> [Shader; 2] {
    let layers_with = |test: fn(&Variant) -> bool| {
        let passes =
            |(_, own): &(usize, &std::ops::Range<usize>)| scene.models.variants[(*own).clone()].iter().any(test);
        let entries = scene.models.tiles.iter().enumerate().filter(passes);
        entries.fold(0, |bits, (entry, _)| bits | 1 << flat.rules.layer_of(entry % flat.rules.tiles.len()))
    };
    let numbers = [
        ("MODEL_LAYERS", layers_with(|_| true)),
        ("FILL_LAYERS", layers_with(|variant| variant.fills)),
        ("TERRACE_LAYERS", terraces.layers.iter().map(|layer| 1 << layer).sum()),
        ("HAS_SPRITES", looks.has_sprites.into()),
        ("HAS_TEXTURES", looks.has_textures.into()),
        ("HAS_HOLES", looks.has_holes.into()),
        ("CASCADES", eye::CASCADES),
        ("STEPS", STEPS as usize),
        ("CLIFF_STEPS", CLIFF_STEPS as usize),
        ("RELIEFS_ACROSS", RELIEFS_ACROSS as usize),
        ("CLUSTER_VERTICES", clusters::CLUSTER_VERTICES),
        ("MOST_LODS", clusters::MOST_LODS),
        ("UV_STEPS", clusters::UV_STEPS as usize),
        ("SPRITE_TEXTURE", clusters::SPRITE_TEXTURE as usize),
        ("FILLS", clusters::FILLS as usize),
        ("SPINS", clusters::SPINS as usize),
        ("IS_LOOSE", clusters::IS_LOOSE as usize),
        ("FLOATS_AT_LEVEL", clusters::FLOATS_AT_LEVEL as usize),
        ("FLOATS_AT_WATER", clusters::FLOATS_AT_WATER as usize),
    ];
    let floats = [
        ("LONGEST_SHADOW", eye::LONGEST_SHADOW),
        ("PATTERN_CELLS", eye::PATTERN_CELLS),
        ("MORPH_START", eye::MORPH_START),
        ("DEEPEST_SLOPE", DEEPEST_SLOPE.into()),
        ("STEEP", STEEP.into()),
    ];
    let mut common = flat.common(base_shader()).numbers(numbers);
    for (name, value) in floats {
        common = common.add(format_args!("const {name} = {value:?};"));
    }
    let common = common
        .add(format_args!("const SUN = vec3f({:?}, {:?}, {:?});", SUN.x, SUN.y, SUN.z))
        .add(wgsl!("render3d/common"));
    let cull = [wgsl!("render/tiles"), wgsl!("render3d/terraces"), wgsl!("render3d/instances"), wgsl!("render3d/cull")];
    let draw = [wgsl!("render/grid"), wgsl!("render3d/place"), wgsl!("render3d/air"), wgsl!("render3d/draw")];
    [cull, draw].map(|files| common.clone().add(files.concat()))
}
