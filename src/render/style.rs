//! Works out the colours that shaders draw a world with.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::appearance::MAX_RAMP_STOPS;
use crate::art::{BACKDROP, Canvas, Painter, Pass};
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Region};
use crate::rules::{MAX_BIOMES, MAX_LAYERS};
use crate::solve::Settings;
use crate::solve::cpu::chunk_of_zone;

/// Biomes and stamps share their limit, and make the most zones when they are about as many.
pub(super) const MAX_ZONES: usize = MAX_BIOMES / 2 * (MAX_BIOMES / 2 + 1);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Style {
    pub variant_key: u32,
    pub shade_field: u32,
    pub relief: f32,
    pub flat_below: f32,
    /// Zero if there is no shading.
    pub ramp_stops: u32,
    /// The short waves of the shaded field.
    pub first_shade_octave: u32,
    pub end_shade_octave: u32,
    /// 1 if meshes take the place of pictures, and the sun that of hill shading.
    pub is_3d: u32,
    /// Where variants, frames and mean colours start in the art's table.
    pub table_starts: [u32; 4],
    pub ramp: [[f32; 4]; MAX_RAMP_STOPS],
    pub tints: [[f32; 4]; MAX_LAYERS],
    /// Tint, scale and offset.
    pub jitters: [[f32; 4]; MAX_LAYERS],
    /// For each biome, where its skin table starts.
    pub skin_tables: [u32; MAX_BIOMES],
    /// For each zone, its mean colour, and then how much of it trees hide.
    pub colors: [[u8; 4]; MAX_ZONES],
}

impl Style {
    /// `painter` draws one pixel to a cell.
    pub fn new(settings: &Settings, painter: &Painter, table_starts: [usize; 3], is_3d: bool) -> Self {
        let (rules, mut style) =
            (&settings.rules, Self { variant_key: !settings.fields.table.member_key, ..Self::zeroed() });
        style.is_3d = is_3d.into();
        style.table_starts[..3].copy_from_slice(&table_starts.map(|start| start as u32));
        for (index, layer) in painter.art.appearance.layers.iter().enumerate() {
            style.tints[index][..3].copy_from_slice(&painter.art.tint(settings, index));
            style.jitters[index] = [layer.jitter.tint, layer.jitter.scale, layer.jitter.offset, 0.0];
        }
        if let Some(shading) = painter.art.shading(settings) {
            let octaves = settings.fields.octave_range(shading.field..shading.field + 1);
            (style.first_shade_octave, style.end_shade_octave) = (octaves.start as u32, octaves.end as u32);
            (style.shade_field, style.ramp_stops) = (shading.field as u32, shading.ramp.len() as u32);
            (style.relief, style.flat_below) = (if is_3d { 0.0 } else { shading.relief }, shading.flat_below);
            style.ramp.iter_mut().zip(&shading.ramp).for_each(|(stop, own)| stop[..2].copy_from_slice(own));
        }
        let zones = settings.fields.likely_zones();
        let colors: Vec<_> = zones.par_iter().map(|&zone| mean_color(settings, painter, zone)).collect();
        for (&zone, color) in zones.iter().zip(colors) {
            // A biome alone comes before its zones with stamps, and stands in for those that are unlikely.
            let (biome, stamp) = rules.zone_parts(zone);
            let entries = style.colors[usize::from(zone)..].iter_mut().step_by(rules.biome_rows());
            entries.take(if stamp.is_some() { 1 } else { MAX_ZONES }).for_each(|entry| *entry = color);
            style.skin_tables[biome] = painter.art.skin_table(settings, zone) as u32;
        }
        style
    }
}

/// Solves and draws a chunk of just one zone, so that the overview agrees with the tiles that replace it. In place of
/// an opacity, it gives about the share that tall sprites hide from a slant.
pub(super) fn mean_color(settings: &Settings, painter: &Painter, zone: u16) -> [u8; 4] {
    let planes = chunk_of_zone(settings, zone);
    // The chunk repeats for ever, so sprites overhang into it as much as out of it. Its rim is left
    // out, where the background may show.
    let plane = |cell: Cell, plane| Some(planes[plane * CHUNK_CELLS + cell.index_in_chunk()]);
    let middle = Region::around(Cell::new(CHUNK_SIDE / 2, CHUNK_SIDE / 2), [CHUNK_SIDE as u32 * 3 / 8; 2]);
    let (cells, layer_by_layer) = (middle.grown(painter.art.reach), painter.art.appearance.layer_by_layer);
    let canvas =
        Canvas { region: middle, rows: 0..middle.height(), cells, layer_by_layer, shaded: false, jittered: false };
    let image = painter.paint(settings, &canvas, plane);
    let pixels = (image.width() * image.height()) as f32;
    let mean = |channel: usize| image.pixels().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / pixels / 255.0;
    let [r, g, b] =
        [0, 1, 2].map(|channel| (255.0 * mean(channel) + f32::from(BACKDROP[channel]) * (1.0 - mean(3))).round() as u8);
    let (mut hidden, upright) = (0, Pass { layers: 0..settings.rules.layers.len(), upright: true });
    for cell in middle.cells() {
        painter.art.show(settings, &upright, (cell, |layer| plane(cell, layer).unwrap_or(0)), false, |shown| {
            let [width, height] = painter.art.variants[shown.variant].size;
            hidden += if height > 1 { width * height } else { 0 };
        });
    }
    [r, g, b, (255.0 * hidden as f32 / pixels) as u8]
}
