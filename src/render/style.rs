//! A world's settings in, the colours that shaders draw it with out.

use bytemuck::{Pod, Zeroable};

use crate::art::Painter;
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Chunk, Region};
use crate::rules::{MAX_BIOMES, MAX_LAYERS, MAX_RAMP_STOPS, TileId};
use crate::solve::Settings;
use crate::solve::cpu::{Block, Sources, compose, solve_block};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Style {
    pub look_key: u32,
    pub shade_field: u32,
    pub relief: f32,
    pub flat_below: f32,
    /// Zero if there is no shading.
    pub ramp_stops: u32,
    /// The short waves of the shaded field.
    pub first_shade_octave: u32,
    pub end_shade_octave: u32,
    pub padding: u32,
    pub ramp: [[f32; 4]; MAX_RAMP_STOPS],
    pub tints: [[f32; 4]; MAX_LAYERS],
    pub biome_colors: [[f32; 4]; MAX_BIOMES],
}

impl Style {
    /// `painter` draws one pixel to a cell.
    pub fn new(settings: &Settings, painter: &Painter) -> Self {
        let mut style = Self { look_key: !settings.fields.table.member_key, ..Self::zeroed() };
        style.tints.iter_mut().zip(&settings.preset().tints).for_each(|(tint, own)| tint[..3].copy_from_slice(own));
        if let Some(shading) = settings.shading() {
            let octaves_before =
                |field| settings.fields.octaves().partition_point(|octave| (octave.field as usize) < field) as u32;
            (style.first_shade_octave, style.end_shade_octave) =
                (octaves_before(shading.field), octaves_before(shading.field + 1));
            (style.shade_field, style.ramp_stops) = (shading.field as u32, shading.ramp.len() as u32);
            (style.relief, style.flat_below) = (shading.relief, shading.flat_below);
            style.ramp.iter_mut().zip(&shading.ramp).for_each(|(stop, own)| stop[..2].copy_from_slice(own));
        }
        let biomes = if settings.preset().is_plain { 1 } else { settings.rules.0.biome_rows() };
        for (biome, color) in style.biome_colors.iter_mut().enumerate().take(biomes) {
            *color = mean_color(settings, painter, biome as u8);
        }
        style
    }
}

/// Solves and draws a chunk of just one biome, so that the overview agrees with the tiles that replace it.
fn mean_color(settings: &Settings, painter: &Painter, biome: u8) -> [f32; 4] {
    let chunk = Chunk::new(0, 0);
    let mut block = Block::new(&settings.rules.0);
    block.biomes.fill(biome);
    solve_block(settings, &Sources { chunk, blocks: [None; 9] }, &mut block, &mut ());
    let tiles =
        compose(settings, &Sources { chunk, blocks: std::array::from_fn(|index| (index == 4).then_some(&block)) });
    // The chunk repeats for ever, so sprites overhang into it as much as out of it.
    let tile = |cell: Cell, layer| Some(TileId(tiles[layer * CHUNK_CELLS + cell.index_in_chunk()]));
    let image = painter.paint(settings, Region::around(Cell::new(0, 0), [CHUNK_SIDE as u32 / 2; 2]), false, tile);
    let pixels = (image.width() * image.height()) as f32;
    std::array::from_fn(|channel| image.pixels().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / pixels / 255.0)
}
