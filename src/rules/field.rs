//! Reads and checks a manifest's fields and warp.

use std::ops::RangeInclusive;

use super::reader::Reader;
use crate::pack::manifest::{FieldSpec, Manifest, Octaves};

pub(crate) const MAX_FIELDS: usize = 8;
/// In one field, ridges included, and in the warp.
pub(crate) const MAX_OCTAVES: usize = 16;
/// Octaves of at least this log₂ wavelength are long waves.
pub(crate) const LONG_WAVE_SHIFT: u32 = 10;
/// Wavelengths are powers of two within these.
const WAVELENGTH_SHIFTS: RangeInclusive<u32> = 3..=20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct NoiseWave {
    /// log₂ of the wavelength in cells.
    pub shift: u32,
    pub amplitude: f64,
    /// Folded into sharp crests, and only as strong as the field is high.
    pub ridged: bool,
}

/// A smooth number over the world, about -1 to 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub name: String,
    /// Ridges come last.
    pub waves: Vec<NoiseWave>,
    pub offset: f64,
    /// How far a cell's value is jittered before it picks a biome, which mixes biomes at a border.
    pub blend: f64,
    /// An earlier field, whose steepness is added to this one.
    pub slope_of: Option<usize>,
    /// If `cover` has made it: the share and the `patch` that its waves were fitted to.
    pub fitted_to: Option<[f64; 2]>,
    /// The factor on those waves, if a preset has widened or narrowed its bands.
    pub gain: Option<f64>,
}

impl Reader<'_, '_> {
    pub fn fields(&mut self, manifest: &Manifest) -> Vec<Field> {
        self.at_most("fields", MAX_FIELDS, manifest.fields.keys());
        let mut fields: Vec<Field> = Vec::new();
        for (name, spec) in &manifest.fields {
            let mut field = self.field(Field { name: name.get_ref().clone(), ..Field::default() }, spec);
            if let Some(source) = &spec.slope_of {
                let plain = fields.iter().filter(|field| field.slope_of.is_none()).map(|field| field.name.as_str());
                self.problems.find("earlier, ordinary field called", source.get_ref(), source.span(), plain);
                field.slope_of = fields.iter().position(|field| field.name == *source.get_ref());
            }
            fields.push(field);
        }
        fields
    }

    /// `base`, with whatever `spec` gives in place of its own.
    pub fn field(&mut self, base: Field, spec: &FieldSpec) -> Field {
        let mut waves = Vec::new();
        for (own, ridged) in [(&spec.octaves, false), (&spec.ridges, true)] {
            match own {
                Some(own) => waves.extend(self.waves(own, ridged, |_| 2.0)),
                None => waves.extend(base.waves.iter().filter(|wave| wave.ridged == ridged)),
            }
        }
        if let Some(last) = spec.octaves.iter().chain(&spec.ridges).flat_map(Octaves::keys).next_back()
            && waves.len() > MAX_OCTAVES
        {
            self.problems.add(
                last.span(),
                format!("this field is past the limit of {MAX_OCTAVES} octaves"),
                "remove some",
            );
        }
        Field {
            waves,
            offset: self.problems.number("an offset", spec.offset.as_ref(), -2.0..=2.0, base.offset),
            blend: self.problems.number("a blend", spec.blend.as_ref(), 0.0..=0.5, base.blend),
            ..base
        }
    }

    /// Amplitudes are in cells, up to half the wavelength.
    pub fn warp(&mut self, spec: &Octaves) -> Vec<NoiseWave> {
        self.at_most("octaves of warp", MAX_OCTAVES / 2, spec.keys());
        self.waves(spec, false, |shift| f64::from(1 << shift) / 2.0)
    }

    fn waves(&mut self, octaves: &Octaves, ridged: bool, most: impl Fn(u32) -> f64) -> Vec<NoiseWave> {
        let mut waves = Vec::new();
        for (size, amplitude) in octaves {
            let shift = size.get_ref().parse::<u32>().ok().filter(|size| size.is_power_of_two()).map(u32::ilog2);
            let Some(shift) = shift.filter(|shift| WAVELENGTH_SHIFTS.contains(shift)) else {
                let [least, most] = [WAVELENGTH_SHIFTS.start(), WAVELENGTH_SHIFTS.end()].map(|shift| 1 << shift);
                let fix = format!("use a power of two from {least} to {most}");
                self.problems.add(size.span(), format!("an octave cannot have the size `{size}`"), fix);
                continue;
            };
            let amplitude = self.problems.within("an amplitude", amplitude, -most(shift)..=most(shift));
            waves.push(NoiseWave { shift, amplitude, ridged });
        }
        waves
    }
}
