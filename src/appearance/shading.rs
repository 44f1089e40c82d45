//! Reads and checks a manifest's shading.

use crate::pack::manifest::ShadingSpec;
use crate::rules::{Field, Reader};

pub(crate) const MAX_RAMP_STOPS: usize = 8;

/// Light and dark over the ground, from one field.
#[derive(Debug)]
pub(crate) struct Shading {
    pub field: usize,
    pub relief: f32,
    pub flat_below: f32,
    /// Field value and brightness, in rising order of value. Never empty.
    pub ramp: Vec<[f32; 2]>,
}

pub(super) fn read(spec: &ShadingSpec, fields: &[Field], reader: &mut Reader) -> Shading {
    let field = reader.find_field(&spec.field);
    if field.is_some_and(|field| fields[field].slope_of.is_some()) {
        reader.problems.add(spec.field.span(), "shading cannot read a slope", "name the field that it is the slope of");
    }
    let mut ramp = vec![[0.0; 2]];
    if let Some(stops) = &spec.ramp {
        let mut read = |number| reader.problems.within("a ramp's number", number, -1.0..=1.0) as f32;
        ramp = stops.get_ref().iter().map(|stop| stop.0.each_ref().map(&mut read)).collect();
        if !(1..=MAX_RAMP_STOPS).contains(&ramp.len()) || !ramp.is_sorted_by(|a, b| a[0] < b[0]) {
            let fix = format!("give 1 to {MAX_RAMP_STOPS} stops, in rising order of their first number");
            reader.problems.add(stops.span(), "this ramp cannot be used", fix);
        }
    }
    Shading {
        field: field.unwrap_or(0),
        relief: reader.problems.number("relief", spec.relief.as_ref(), 0.0..=100.0, 0.0) as f32,
        flat_below: reader.problems.number("flat_below", spec.flat_below.as_ref(), -2.0..=2.0, -2.0) as f32,
        ramp,
    }
}
