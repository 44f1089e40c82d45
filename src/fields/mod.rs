//! Computes the fields, and from them the biome and the stamp at any corner of a cell.
//!
//! Long waves come from the `noise` crate, which `lattice` samples coarsely and rounds to integers.
//! `sample` interpolates those and adds the short waves, and `zones` classes the result. Both work
//! in integers, and have WGSL twins.

mod block_levels;
mod heightmap;
#[cfg(feature = "art")]
mod heightmap_image;
mod lattice;
mod level;
mod painting;
mod patch;
mod probe;
mod sample;
#[cfg(feature = "gpu")]
mod shader;
mod source;
mod zones;

pub(crate) use block_levels::{BLOCK_SPAN, ZONE_STRIDE};
use bytemuck::{Pod, Zeroable};
pub use heightmap::{Heightmap, HeightmapError};
use lattice::LongWaves;
pub(crate) use lattice::{LATTICE_SHIFT, Lattice, Window};
pub use level::Level;
pub(crate) use level::{Coast, Frame, MENDING_CELLS};
pub use painting::{Brush, Dab};
pub(crate) use painting::{Coat, Painting};
pub(crate) use patch::Patch;
pub(crate) use probe::Probe;
pub(crate) use sample::{NODE_STEP, wiggle};
#[cfg(feature = "render")]
pub(crate) use shader::base_shader;
pub(crate) use source::FieldSource;
#[cfg(feature = "gpu")]
pub(crate) use zones::BlockPaint;
pub(crate) use zones::{BlockStamps, BlockZones, NO_STAMP};

use crate::grid::{Cell, Grid};
use crate::hash::{Seed, fold};
use crate::rules::{Bounds, Compiled, LONG_WAVE_SHIFT, MAX_FIELDS, MAX_OCTAVES, NoiseWave, Preset};

/// A field's value of 1.
pub(crate) const ONE: i32 = 1 << 16;
/// Bounds are rounded to this many steps between -1 and 1.
pub(crate) const LEVELS: usize = 2048;
/// In [`FieldTable::slopes`], a field that is no slope.
const NO_FIELD: u32 = u32::MAX;

/// A short wave.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Octave {
    /// log₂ of the wavelength in cells.
    pub shift: u32,
    /// 4096 is 1, or 256 cells of warp.
    pub amplitude: i32,
    pub key: u32,
    /// For the warp, the axis.
    pub field: u32,
    pub ridged: u32,
}

/// The part of [`Fields`] that both solvers read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FieldTable {
    pub field_count: u32,
    /// The warp's octaves come first, and then each field's.
    pub warp_count: u32,
    pub octave_count: u32,
    /// The seed's streams: for jitter, for the solver's choices, and for the members of a class.
    pub blend_key: u32,
    pub solve_key: u32,
    pub member_key: u32,
    pub biome_rows: u32,
    pub stamp_count: u32,
    /// A mask like those of [`Fields::fitting`], of all that the fields can choose. Low word first.
    pub candidates: [u32; 2],
    /// 1 for the axis that the straight rows of a hex or triangle grid run along, else 0.
    pub slant: [i32; 2],
    /// Half of each field's jitter, in units of [`ONE`].
    pub blends: [i32; MAX_FIELDS],
    /// For each field, the one whose slope is added to it.
    pub slopes: [u32; MAX_FIELDS],
    pub octaves: [Octave; (MAX_FIELDS + 1) * MAX_OCTAVES],
}

/// The levels of one field that a biome or a stamp fits.
#[derive(Clone, Debug)]
struct Span {
    field: usize,
    first: i16,
    last: i16,
}

/// A biome or a stamp that the fields can choose.
#[derive(Clone, Debug)]
struct Choice {
    index: i16,
    /// For each field that it does not fit throughout.
    spans: Vec<Span>,
}

impl Choice {
    /// From its bit in [`Fields::fitting`]. It is `None` if no level of some field fits.
    fn new(index: usize, bit: u64, fitting: &[u64]) -> Option<Self> {
        let mut spans = Vec::new();
        for (field, levels) in fitting.chunks(LEVELS).enumerate() {
            let fits = |bits: &u64| bits & bit != 0;
            let [first, last] = [levels.iter().position(fits)?, levels.iter().rposition(fits)?];
            spans.extend((last - first + 1 < LEVELS).then_some(Span { field, first: first as i16, last: last as i16 }));
        }
        Some(Self { index: index as i16, spans })
    }
}

/// One world's fields.
#[derive(Debug)]
pub(crate) struct Fields {
    pub table: FieldTable,
    /// For each field, for each level: a bit for each biome that fits, from the lowest up, and for
    /// each stamp, from the highest down. The outermost bits that are set in all masks win.
    pub fitting: Vec<u64>,
    /// The same for biomes and for stamps, each in their order.
    choices: [Vec<Choice>; 2],
    pub coat: Coat,
    grid: Grid,
    long_waves: Vec<LongWaves>,
    long_warp: [LongWaves; 2],
}

fn wave_key(key: u32, wave: &NoiseWave) -> u32 {
    fold(key, wave.shift + 32 * u32::from(wave.ridged))
}

impl FieldTable {
    fn add_short_waves(&mut self, key: u32, field: usize, waves: &[NoiseWave], unit: f64) {
        for wave in waves.iter().filter(|wave| wave.shift < LONG_WAVE_SHIFT) {
            self.octaves[self.octave_count as usize] = Octave {
                shift: wave.shift,
                amplitude: (wave.amplitude * unit).round() as i32,
                key: wave_key(key, wave),
                field: field as u32,
                ridged: wave.ridged.into(),
            };
            self.octave_count += 1;
        }
    }
}

impl Fields {
    pub fn new(rules: &Compiled, preset: &Preset, seed: &Seed, painting: &Painting) -> Self {
        let biomes = rules.biomes.iter().enumerate().map(|(index, biome)| (1 << index, &biome.bounds));
        let stamps = rules
            .stamps
            .iter()
            .enumerate()
            .filter_map(|(index, stamp)| Some((1 << (63 - index), stamp.bounds.as_ref()?)));
        let choices: Vec<(u64, _)> = biomes.chain(stamps).filter(|_| !preset.is_plain).collect();
        // Without biomes, the first zone lies everywhere.
        let everywhere = u64::from(rules.biomes.is_empty() || preset.is_plain);
        let candidates = choices.iter().fold(everywhere, |bits, (bit, _)| bits | bit);
        let mut table = FieldTable {
            field_count: preset.fields.len() as u32,
            blend_key: seed.key("blend"),
            solve_key: seed.key("solve"),
            member_key: seed.key("member"),
            biome_rows: rules.biome_rows() as u32,
            stamp_count: rules.stamps.len() as u32,
            candidates: [candidates as u32, (candidates >> 32) as u32],
            slant: [0, 1].map(|axis| rules.shape.slant().is_some_and(|[along, _]| along == axis).into()),
            ..FieldTable::zeroed()
        };
        let long_warp = [0, 1].map(|axis| {
            let key = fold(seed.key("warp"), axis as u32);
            table.add_short_waves(key, axis, &rules.warp, 16.0);
            LongWaves::new(key, 0.0, &rules.warp)
        });
        table.warp_count = table.octave_count;
        let (mut fitting, mut long_waves) = (Vec::new(), Vec::new());
        for (index, field) in preset.fields.iter().enumerate() {
            let key = seed.key(&format!("field {}", field.name));
            long_waves.push(LongWaves::new(key, field.offset, &field.waves));
            table.add_short_waves(key, index, &field.waves, 4096.0);
            table.blends[index] = (field.blend * f64::from(ONE / 2)).round() as i32;
            table.slopes[index] = field.slope_of.map_or(NO_FIELD, |source| source as u32);
            fitting.extend((0..LEVELS).map(|level| {
                let value = (level as f64 + 0.5) / (LEVELS / 2) as f64 - 1.0;
                let fits = choices.iter().filter(|(_, bounds)| bounds.allows(index, value));
                fits.fold(everywhere, |bits, (bit, _)| bits | bit)
            }));
        }
        let choice = |index: usize, bit: u64| Choice::new(index, bit, &fitting).filter(|_| candidates & bit != 0);
        let mut fields = Self {
            table,
            choices: [
                (0..rules.biome_rows()).filter_map(|index| choice(index, 1 << index)).collect(),
                (0..rules.stamps.len()).filter_map(|index| choice(index, 1 << (63 - index))).collect(),
            ],
            fitting,
            coat: Coat::new(rules, preset, seed, &Painting::default()),
            grid: rules.shape,
            long_waves,
            long_warp,
        };
        rules.landmarks.spawn.iter().filter(|_| !preset.is_plain).for_each(|spawn| fields.ease_origin(&spawn.bounds));
        Self { coat: Coat::new(rules, preset, seed, painting), ..fields }
    }

    /// The same under another coat. Its tables would take milliseconds to make again.
    pub fn with_coat(&self, coat: Coat) -> Self {
        let (fitting, choices) = (self.fitting.clone(), self.choices.clone());
        Self { coat, fitting, choices, long_waves: self.long_waves.clone(), long_warp: self.long_warp.clone(), ..*self }
    }

    /// Raises or lowers the land around the origin until the fields there lie within `bounds`.
    fn ease_origin(&mut self, bounds: &Bounds) {
        // Smoothing and ridges change what a lift yields, so it is found by steps.
        for &(field, [above, below]) in std::iter::repeat_n(&bounds.0, 8).flatten() {
            let value = Probe::default().node(self, field, Cell::default());
            self.long_waves[field].lift += value.clamp(above, below) - value;
        }
    }

    pub fn count(&self) -> usize {
        self.table.field_count as usize
    }

    fn warp_octaves(&self) -> &[Octave] {
        &self.table.octaves[..self.table.warp_count as usize]
    }

    /// Where the short waves of some fields lie in the table.
    pub fn octave_range(&self, fields: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let first = self.table.warp_count as usize;
        let own = &self.table.octaves[first..self.table.octave_count as usize];
        let start_of = |field| first + own.partition_point(|octave| (octave.field as usize) < field);
        start_of(fields.start)..start_of(fields.end)
    }

    fn slope_source(&self, field: usize) -> Option<usize> {
        Some(self.table.slopes[field]).filter(|&source| source != NO_FIELD).map(|source| source as usize)
    }
}
