//! Assembles the renderer's shaders, each specialised by constants for a pack's art.

use super::atlas::{LAYER_CELLS, MODELLED, NO_TILE, OPAQUE, UPRIGHT};
use super::frame::Kind;
use crate::appearance::MAX_RAMP_STOPS;
use crate::art::{Art, BACKDROP, MOST_RELIEF, PIVOT, SHADE_COLOR, WARMTH};
use crate::fields::{Fields, base_shader};
use crate::gpu::{Shader, wgsl};
use crate::grid::{CHUNK_SIDE, Form, Half};
use crate::rules::{Compiled, Layer, MAX_BIOMES, MAX_LAYERS};
use crate::solve::{NO_SLOT, chunk_len};

/// A page's texels along a side, with a border that makes filtering seamless.
pub(super) const PAGE_TEXELS: u32 = CHUNK_SIDE as u32 + 2;
/// Invocations in a workgroup of the culling kernels.
pub(super) const CULL_GROUP: u32 = 64;

pub(super) struct Shaders<'a> {
    pub rules: &'a Compiled,
    pub art: &'a Art,
    pub cell_texels: u32,
    pub pages_across: u32,
}

impl Shaders<'_> {
    /// A bit for each layer that has a tile which passes the test.
    fn layers_with(&self, test: impl Fn(&crate::art::TileArt) -> bool) -> usize {
        let skin_tables = self.art.tiles.chunks(self.rules.tiles.len());
        let has = |layer: &Layer| skin_tables.clone().any(|tiles| tiles[layer.tiles.clone()].iter().any(&test));
        self.rules.layers.iter().rev().fold(0, |bits, layer| bits << 1 | usize::from(has(layer)))
    }

    fn ground_layers(&self) -> usize {
        self.layers_with(|tile| (!tile.upright && !tile.variants.is_empty()) || tile.underlay.is_some())
    }

    /// The most pictures that can lie on one cell's ground.
    pub fn stack_depth(&self) -> u32 {
        (self.ground_layers().count_ones() + self.layers_with(|tile| tile.underlay.is_some()).count_ones()).max(1)
    }

    /// How often culling goes through the rows of sprites.
    pub fn sweeps(&self) -> u32 {
        if self.art.appearance.layer_by_layer { self.rules.layers.len() as u32 } else { 1 }
    }

    pub fn common(&self, base: Shader) -> Shader {
        let constants = [
            ("MAX_LAYERS", MAX_LAYERS),
            ("MAX_BIOMES", MAX_BIOMES),
            ("MAX_ZONES", super::style::MAX_ZONES),
            ("MAX_RAMP_STOPS", MAX_RAMP_STOPS),
            ("CULL_GROUP", CULL_GROUP as usize),
            ("NO_SLOT", NO_SLOT as usize),
            ("NO_TILE", NO_TILE as usize),
            ("UPRIGHT", UPRIGHT as usize),
            ("MODELLED", MODELLED as usize),
            ("OPAQUE", OPAQUE as usize),
            ("KIND_OVERVIEW", Kind::Overview as usize),
            ("KIND_COLORS", Kind::Colors as usize),
            ("KIND_GROUND", Kind::Ground as usize),
            ("KIND_SPRITE", Kind::Sprite as usize),
            ("CHUNK_WORDS", chunk_len(self.rules) / 2),
            ("GROUND_LAYERS", self.ground_layers()),
            ("SPRITE_LAYERS", self.layers_with(|tile| tile.upright && !tile.variants.is_empty())),
            ("HEXES", self.rules.shape.hex().is_some().into()),
            ("FLAT_TOP", (self.rules.shape.slant() == Some([1, 0])).into()),
            ("TRIANGLES", (self.rules.shape.form == Form::Triangle).into()),
            (
                "UP_LAYERS",
                self.rules.layers.iter().rev().fold(0, |bits, layer| bits << 1 | usize::from(layer.half == Half::Up)),
            ),
            ("HAS_UNDERLAYS", self.art.tiles.iter().any(|tile| tile.underlay.is_some()).into()),
            ("PIXEL_ART", self.art.appearance.pixel_art.into()),
            ("STACKS_ACROSS", super::view::STACKS_ACROSS as usize),
            ("LAYERS", self.rules.layers.len()),
            ("SWEEPS", self.sweeps() as usize),
            ("BIOME_ROWS", self.rules.biome_rows()),
            ("HAS_SKIN_TABLES", (self.art.tiles.len() > self.rules.tiles.len()).into()),
            ("LAYER_CELLS", LAYER_CELLS as usize),
            ("CELL_TEXELS", self.cell_texels as usize),
            ("NODES", super::frame::MOST_NODES),
            ("PAGE_TEXELS", PAGE_TEXELS as usize),
            ("PAGES_ACROSS", self.pages_across as usize),
            ("REACH_X", self.art.reach[0] as usize),
            ("REACH_Y", self.art.reach[1] as usize),
        ];
        let vector = |[r, g, b]: [f32; 3]| format!("vec3f({r:?}, {g:?}, {b:?})");
        base.numbers(constants)
            .add(format_args!(
                "const BACKDROP = {};",
                vector([0, 1, 2].map(|channel| f32::from(BACKDROP[channel]) / 255.0))
            ))
            .add(format_args!("const SHADE_COLOR = {};", vector(SHADE_COLOR)))
            .add(format_args!("const MOST_RELIEF = {MOST_RELIEF:?};"))
            .add(format_args!("const HEX_TIP = {:?};", self.rules.shape.hex().map_or(0.5, |(_, tip)| tip)))
            .add(format_args!("const WARMTH = {};", vector(WARMTH)))
            .add(format_args!("const PIVOT = vec2f({:?}, {:?});", PIVOT[0], PIVOT[1]))
            .add(wgsl!("render/common"))
    }

    /// Equal for two sets of art if, and only if, their shaders are.
    pub fn signature(&self) -> (String, u32) {
        (self.common(Shader::default()).source, self.stack_depth())
    }

    /// The entry point and shader for overview pages, then for chunks.
    pub fn paint(&self) -> [(&'static str, Shader); 2] {
        let shared = self
            .common(Fields::shader())
            .add(wgsl!("render/tiles"))
            .add(wgsl!("render/art"))
            .add(wgsl!("render/paint"));
        [
            ("paint_overview", shared.clone().add(wgsl!("render/paint_overview"))),
            ("paint_chunk", shared.add(wgsl!("render/paint_chunk"))),
        ]
    }

    pub fn cull(&self) -> Shader {
        self.common(base_shader())
            .add(wgsl!("render/tiles"))
            .add(wgsl!("render/art"))
            .add(wgsl!("render/cull"))
            .add(wgsl!("render/ground"))
    }

    pub fn draw(&self) -> Shader {
        self.common(base_shader()).add(wgsl!("render/grid")).add(wgsl!("render/draw"))
    }
}
