//! Fields and biomes: a preset and a seed in, a biome for any corner of a cell out.
//!
//! Long waves come from the `noise` crate, which `lattice` samples coarsely and rounds to integers.
//! `sample` interpolates those and adds the short waves, all in integers, and has a WGSL twin.

mod lattice;
mod sample;
#[cfg(feature = "gpu")]
mod shader;

use bytemuck::{Pod, Zeroable};
pub(crate) use lattice::{LATTICE_SHIFT, Lattice, Window};
#[cfg(feature = "art")]
pub(crate) use sample::NODE_STEP;
pub(crate) use sample::{BIOME_STRIDE, BlockBiomes};
#[cfg(feature = "render")]
pub(crate) use shader::base_shader;

use crate::hash::{Seed, fold};
use crate::rules::{Compiled, MAX_FIELDS, MAX_OCTAVES, Preset};

/// A field's value of 1.
pub(crate) const ONE: i32 = 1 << 16;
/// Biome bounds are rounded to this many steps between -1 and 1.
pub(crate) const LEVELS: usize = 2048;
/// Octaves of at least this log₂ wavelength are long waves: four lattice points or more to a wave.
const LONG_WAVE_SHIFT: u32 = LATTICE_SHIFT + 2;

/// A short wave.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Octave {
    /// log₂ of the wavelength in cells.
    pub shift: u32,
    /// 4096 is 1.
    pub amplitude: i32,
    pub key: u32,
    pub field: u32,
}

/// The part of [`Fields`] that both solvers read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FieldTable {
    pub field_count: u32,
    pub octave_count: u32,
    /// The seed's streams: for jitter, for the solver's choices, and for the members of a class.
    pub blend_key: u32,
    pub solve_key: u32,
    pub member_key: u32,
    pub padding: u32,
    /// Half of each field's jitter, in units of [`ONE`].
    pub blends: [i32; MAX_FIELDS],
    pub octaves: [Octave; MAX_FIELDS * MAX_OCTAVES],
}

/// One world's fields.
#[derive(Debug)]
pub(crate) struct Fields {
    pub table: FieldTable,
    /// For each field, for each level: a bit for each biome that fits. The lowest bit in all wins.
    pub fitting: Vec<u64>,
    long_waves: Vec<lattice::LongWaves>,
}

impl Fields {
    pub fn new(rules: &Compiled, preset: &Preset, seed: &Seed) -> Self {
        let mut table = FieldTable {
            field_count: preset.fields.len() as u32,
            blend_key: seed.key("blend"),
            solve_key: seed.key("solve"),
            member_key: seed.key("member"),
            ..FieldTable::zeroed()
        };
        let (mut fitting, mut long_waves) = (Vec::new(), Vec::new());
        for (index, field) in preset.fields.iter().enumerate() {
            let key = seed.key(&format!("field {}", field.name));
            let (long, short): (Vec<_>, Vec<_>) =
                field.octaves.iter().partition(|(shift, _)| *shift >= LONG_WAVE_SHIFT);
            long_waves.push(lattice::LongWaves::new(key, field.offset, &long));
            for (shift, amplitude) in short {
                let amplitude = (amplitude * 4096.0).round() as i32;
                table.octaves[table.octave_count as usize] =
                    Octave { shift, amplitude, key: fold(key, shift), field: index as u32 };
                table.octave_count += 1;
            }
            table.blends[index] = (field.blend * f64::from(ONE / 2)).round() as i32;
            fitting.extend((0..LEVELS).map(|level| {
                let value = (level as f64 + 0.5) / (LEVELS / 2) as f64 - 1.0;
                let fits =
                    rules.biomes.iter().map(|biome| (biome.bounds[index][0]..biome.bounds[index][1]).contains(&value));
                // A pack without biomes has one nameless biome everywhere.
                fits.enumerate()
                    .fold(u64::from(rules.biomes.is_empty()), |bits, (biome, fits)| bits | u64::from(fits) << biome)
            }));
        }
        Self { table, fitting, long_waves }
    }

    pub fn count(&self) -> usize {
        self.table.field_count as usize
    }
}
