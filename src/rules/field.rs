//! Reads and checks a manifest's fields, warp and shading.

use std::ops::RangeInclusive;

use super::reader::Reader;
use crate::pack::manifest::{FieldSpec, Manifest, Octaves, ShadingSpec};

pub(crate) const MAX_FIELDS: usize = 8;
/// In one field, ridges included, and in the warp.
pub(crate) const MAX_OCTAVES: usize = 16;
pub(crate) const MAX_RAMP_STOPS: usize = 8;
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
}

/// Light and dark over the ground, from one field.
#[derive(Debug)]
pub(crate) struct Shading {
    pub field: usize,
    pub relief: f32,
    pub flat_below: f32,
    /// Field value and brightness, in rising order of value. Never empty.
    pub ramp: Vec<[f32; 2]>,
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

    pub fn shading(&mut self, spec: &ShadingSpec, fields: &[Field]) -> Shading {
        let field = self.find_field(&spec.field);
        if field.is_some_and(|field| fields[field].slope_of.is_some()) {
            self.problems.add(
                spec.field.span(),
                "shading cannot read a slope",
                "name the field that it is the slope of",
            );
        }
        let mut ramp = vec![[0.0; 2]];
        if let Some(stops) = &spec.ramp {
            let mut read = |number| self.problems.within("a ramp's number", number, -1.0..=1.0) as f32;
            ramp = stops.get_ref().iter().map(|stop| stop.0.each_ref().map(&mut read)).collect();
            if !(1..=MAX_RAMP_STOPS).contains(&ramp.len()) || !ramp.is_sorted_by(|a, b| a[0] < b[0]) {
                let fix = format!("give 1 to {MAX_RAMP_STOPS} stops, in rising order of their first number");
                self.problems.add(stops.span(), "this ramp cannot be used", fix);
            }
        }
        Shading {
            field: field.unwrap_or(0),
            relief: self.problems.number("relief", spec.relief.as_ref(), 0.0..=100.0, 0.0) as f32,
            flat_below: self.problems.number("flat_below", spec.flat_below.as_ref(), -2.0..=2.0, -2.0) as f32,
            ramp,
        }
    }
}
